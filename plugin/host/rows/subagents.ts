import type { Core } from "../core";
import type { Context } from "../dsh";

export const inject = ["dshkeep", "connection"];

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  core.offer(ctx, "subagents");
}
