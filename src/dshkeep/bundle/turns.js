// host/rows/turns.ts
var inject = ["dshkeep", "connection", "sessionProjections"];
var numbers = { parse: (value) => Array.isArray(value) ? value.map(Number) : [] };
function apply(ctx) {
  const core = ctx.dshkeep.core();
  core.offer(ctx, "turns");
  ctx.sessionProjections.register?.({
    key: "dshkeepDeletedTurns",
    stateVersion: 1,
    stateSchema: numbers,
    init: () => [],
    apply: (turns, { type, data }) => type === "turn/start" && data.dshkeep ? [...turns, data.turn] : turns,
    wire: { viewSchema: numbers, view: (turns) => turns }
  });
}
export {
  apply,
  inject
};
