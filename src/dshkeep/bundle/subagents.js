// host/rows/subagents.ts
var inject = ["dshkeep", "connection"];
function apply(ctx) {
  const core = ctx.dshkeep.core();
  core.offer(ctx, "subagents");
}
export {
  apply,
  inject
};
