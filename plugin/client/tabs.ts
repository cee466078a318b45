// Keeping this tab true to changes made in another tab or on the command line.

import { type Context, refreshSessions, revive, stillLists } from "./dsh";
import { type Dispose, together } from "./store";

const BURST_MS = 50;

export function followOtherTabs(ctx: Context): Dispose {
  const removed: string[] = [];
  let burst: ReturnType<typeof setTimeout> | undefined;

  function dropRemoved() {
    burst = undefined;
    if (removed.splice(0).some((id) => stillLists(ctx, id))) refreshSessions(ctx).catch(console.error);
  }

  return together(
    ctx.remote.$on("api-session/removed", (id) => {
      removed.push(id);
      burst ??= setTimeout(dropRemoved, BURST_MS);
    }),
    ctx.remote.$on("api-session/added", ({ sessionId, agentAvailable }) => {
      if (agentAvailable) revive(ctx, sessionId).catch(console.error);
    }),
    () => clearTimeout(burst),
  );
}
