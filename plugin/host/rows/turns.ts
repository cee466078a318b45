import type { Core } from "../core";
import type { Context, Loose } from "../dsh";

export const inject = ["dshkeep", "connection", "sessionProjections"];

const numbers = { parse: (value: unknown) => (Array.isArray(value) ? value.map(Number) : []) };

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  core.offer(ctx, "turns");
  // Tells every tab which turns to hide. The engine puts `dshkeep` in the `turn/start` row of a deleted turn.
  ctx.sessionProjections.register?.({
    key: "dshkeepDeletedTurns",
    stateVersion: 1,
    stateSchema: numbers,
    init: () => [],
    apply: (turns: number[], { type, data }: Loose) =>
      type === "turn/start" && data.dshkeep ? [...turns, data.turn] : turns,
    wire: { viewSchema: numbers, view: (turns: number[]) => turns },
  });
}
