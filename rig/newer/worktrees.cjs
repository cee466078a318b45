// With the worktree bundle, archiving a session removes the clean checkout that it made, ignored files included.
const { spawnSync } = require("node:child_process");

const CHECKOUT_ROW = "plugin:worktree/created";

/** 0.2.2 does this in the background. Here it is over when the archive call returns, so that no test wins a race. */
function removeCheckoutsOnArchive(ctx) {
  ctx.on("workspace/session-archived", async ({ sessionId }) => {
    const { events, inheritedEventCount } = await ctx.get("sessionController").removedInspect(sessionId);
    const made = events.slice(inheritedEventCount).find(({ type }) => type === CHECKOUT_ROW)?.data;
    if (made) spawnSync("git", ["worktree", "remove", made.path], { cwd: made.repositoryRoot });
  });
}

module.exports = { CHECKOUT_ROW, removeCheckoutsOnArchive };
