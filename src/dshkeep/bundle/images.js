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
}
export {
  apply,
  inject
};
