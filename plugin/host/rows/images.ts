import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Core } from "../core";
import { type Agent, type Context, imagesInContext, type Loose } from "../dsh";
import { causeOf, Refusal } from "../refusal";

export const inject = ["dshkeep", "connection", "agents", "sessions"];

/** DSH adds the row itself, so the session stays loaded and its jobs go on. */
async function offload(ctx: Context, { id, targets }: Loose): Promise<{ seq: number; time: number }> {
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

/**
 * A fork copies its source only up to a reply, and so lacks the offloads made since. If they took the stored copies,
 * its every turn would fail. This must happen before the first one, which may start at once.
 */
function offloadLostImages(ctx: Context, agent: Agent): void {
  if (!agent.session.header.isSeeded) return;
  const lost = new Map<number, number[]>();
  for (const { seq, index, path } of imagesInContext(ctx, agent)) {
    // With the whole store out of sight, as on an unmounted drive, nothing is known to be lost.
    if (!existsSync(path) && existsSync(dirname(dirname(path)))) lost.set(seq, [...(lost.get(seq) ?? []), index]);
  }
  const targets = [...lost].map(([seq, imageIndexes]) => ({ seq, imageIndexes }));
  if (targets.length > 0) agent.session.append("image/offload", { targets });
}

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  core.offer(ctx, "images", { adapter: { offload: (params) => offload(ctx, params) } });
  ctx.on("agent/created", ({ agent }: { agent: Agent }) => {
    try {
      offloadLostImages(ctx, agent);
    } catch (error) {
      // Thrown from here, it would keep the session from opening.
      ctx.logger.warn(`dshkeep: ${causeOf(error)}`);
    }
  });
}
