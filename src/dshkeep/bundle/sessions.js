// host/commands.ts
function slashCommand(ctx, core, component, command) {
  const { name, description, hint } = command;
  ctx.commands.register?.({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }) {
      const reply = await core.ask(component, "command", {
        line: rawInput,
        session: agent.id,
        host: process.pid,
        cwd: agent.session.header.cwd
      });
      if (!reply.ok) return { kind: "error", text: [reply.error.message, reply.error.hint].filter(Boolean).join("\n") };
      const { text, failed, afterwards } = reply.value;
      const apply2 = async (change) => {
        const applied = await core.ask(component, "apply", change);
        if (!applied.ok) throw new Error(`/${name} failed: ${applied.error.message}`);
      };
      if (afterwards) setTimeout(() => core.inBackground(apply2(afterwards)));
      return { kind: failed ? "error" : "success", text };
    }
  });
}

// host/rows/sessions.ts
var inject = ["dshkeep", "connection", "commands"];
var HOUSEKEEPING_MINUTES = 10;
function apply(ctx) {
  const core = ctx.dshkeep.core();
  core.offer(ctx, "sessions");
  core.every(ctx, () => HOUSEKEEPING_MINUTES, "sessions", "keepHouse");
  core.every(ctx, () => core.settings().backupFolder ? HOUSEKEEPING_MINUTES : 0, "sessions", "backUp");
  slashCommand(ctx, core, "sessions", {
    name: "delete-session",
    description: "Move a session to the trash; a dry run without --confirm · 将会话移到回收站",
    hint: "<id> [--confirm] [--stop] [--purge]"
  });
}
export {
  apply,
  inject
};
