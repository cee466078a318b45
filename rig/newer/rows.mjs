// A plugin that stands in for the features which write the added event types. Lines in a prompt steer it:
//
//   DURING <type> <json>   append this row inside the prompt's turn
//   AFTER <type> <json>    append it once that turn has ended

export function apply(ctx) {
  const waiting = new Map();
  // A listener may not append to the session that is calling it.
  const append = (session, rows) =>
    queueMicrotask(() => {
      for (const [, type, data] of rows) session.append(type, JSON.parse(data));
    });
  ctx.on(
    "session/event",
    (session, { type, data }) => {
      if (type === "user/message" && data.source.kind === "user") {
        const text = data.content.map((block) => block.text ?? "").join("\n");
        append(session, text.matchAll(/^DURING (\S+) (.*)$/gm));
        waiting.set(session.id, text.matchAll(/^AFTER (\S+) (.*)$/gm));
      }
      if (type === "turn/end") append(session, waiting.get(session.id) ?? []);
    },
    { global: true },
  );
}
