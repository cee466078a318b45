// Keeping this tab true to changes made in another tab or on the command line.

import { type Context, keepFocusInDialogs, refreshSessions, revive, stillLists } from "./dsh";
import { state } from "./state";
import { type Dispose, together } from "./store";

const BURST_MS = 50;

export function followOtherTabs(ctx: Context): Dispose {
  const removed: string[] = [];
  let burst: ReturnType<typeof setTimeout> | undefined;

  function dropRemoved() {
    burst = undefined;
    if (removed.splice(0).some((id) => stillLists(ctx, id))) refreshSessions(ctx).catch(console.error);
  }

  let repairs = state.getSnapshot()?.repairs;

  /** Before a repair, DSH may have been unable to list anything. */
  function listAfterRepair() {
    const [before, now] = [repairs, state.getSnapshot()?.repairs];
    repairs = now;
    if (now && before !== undefined && now !== before) refreshSessions(ctx).catch(console.error);
  }

  return together(
    keepFocusInDialogs(),
    state.subscribe(listAfterRepair),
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
