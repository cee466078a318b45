// host/rows/images.ts
import { existsSync } from "node:fs";
import { dirname } from "node:path";

// host/dsh.ts
function imagesInContext(ctx, agent) {
  return [...agent.session.surface.nodes].flatMap((seq) => {
    const event = agent.session.eventAt(seq);
    if (event.type !== "user/message" && event.type !== "tool/result") return [];
    const blocks = agent.session.deriveEventMessage(event)?.content ?? [];
    return blocks.filter((block) => block.type === "image").flatMap(({ offloaded, attachment }, index) => {
      const path = !offloaded && ctx.get("attachments")?.imageHostPath(attachment);
      return path ? [{ seq, index, path }] : [];
    });
  });
}

// host/refusal.ts
var Refusal = class extends Error {
  constructor(code, details = {}) {
    super(code);
    this.code = code;
    this.details = details;
  }
  code;
  details;
  name = "dshkeep refusal";
};
var causeOf = (error) => error instanceof Error ? error.message : String(error);

// host/rows/images.ts
var inject = ["dshkeep", "connection", "agents", "sessions"];
async function offload(ctx, { id, targets }) {
  const agent = ctx.agents.get(id);
  if (!agent) throw new Refusal("stale-plan");
  try {
    return await agent.runMaintenance(async () => {
      const { seq, time } = agent.session.append("image/offload", { targets });
      await ctx.sessions.flush(agent.session);
      return { seq, time };
    });
  } catch (error) {
    throw new Refusal("offload-failed", { cause: causeOf(error) });
  }
}
function offloadLostImages(ctx, agent) {
  if (!agent.session.header.isSeeded) return;
  const lost = /* @__PURE__ */ new Map();
  for (const { seq, index, path } of imagesInContext(ctx, agent)) {
    if (!existsSync(path) && existsSync(dirname(dirname(path)))) lost.set(seq, [...lost.get(seq) ?? [], index]);
  }
  const targets = [...lost].map(([seq, imageIndexes]) => ({ seq, imageIndexes }));
  if (targets.length > 0) agent.session.append("image/offload", { targets });
}
async function picture(core, request) {
  const query = new URL(request.url).searchParams;
  const wanted = { attachment: query.get("attachment"), size: query.get("size") ?? "full" };
  const reply = await core.ask("images", "picture", wanted);
  if (!reply.ok) {
    const status = { "no-picture": 404, "bad-request": 400 }[reply.error.code] ?? 503;
    return new Response(reply.error.message, { status, headers: { "cache-control": "no-store" } });
  }
  const headers = {
    "content-type": reply.value.type,
    "x-content-type-options": "nosniff",
    // The id is a hash of the content, so the answer never changes.
    "cache-control": "private, max-age=86400, immutable"
  };
  return new Response(Buffer.from(reply.value.data, "base64"), { headers });
}
function apply(ctx) {
  const core = ctx.dshkeep.core();
  core.offer(ctx, "images", { adapter: { offload: (params) => offload(ctx, params) } });
  ctx.on("agent/created", ({ agent }) => {
    try {
      offloadLostImages(ctx, agent);
    } catch (error) {
      ctx.logger.warn(`dshkeep: ${causeOf(error)}`);
    }
  });
  ctx.connection.fetch.register({
    path: "/api/dshkeep/image",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request) => picture(core, request)
  });
}
export {
  apply,
  inject
};
