// Keeping this tab true to changes made in another tab or on the command line.

import { type Context, keepFocusInDialogs, refreshSessions, revive, stillLists, wasUnloaded } from "./dsh";
import { followDeletedSubagents, reloadChanged, retryFailedViews } from "./healing";
import { keepingPlace } from "./place";
import { state } from "./state";
import { type Dispose, together } from "./store";

const BURST_MS = 50;

export function followOtherTabs(ctx: Context): Dispose {
  const removed: string[] = [];
  let burst: ReturnType<typeof setTimeout> | undefined;

  let listing = Promise.resolve();

  /** One after another: DSH would answer a second request with the first one's list, which may be from before. */
  function listAgain() {
    listing = listing.then(() => refreshSessions(ctx)).catch(console.error);
  }

  function dropRemoved() {
    burst = undefined;
    if (removed.splice(0).some((id) => stillLists(ctx, id))) listAgain();
  }

  let repairs = state.getSnapshot()?.repairs;

  /** Before a repair, DSH may have been unable to list or open anything. */
  function listAfterRepair() {
    const [before, now] = [repairs, state.getSnapshot()?.repairs];
    repairs = now;
    if (!now || before === undefined || now === before) return;
    listAgain();
    retryFailedViews(ctx).catch(console.error);
  }

  return together(
    keepFocusInDialogs(),
    followDeletedSubagents(ctx),
    state.subscribe(listAfterRepair),
    ctx.remote.$on("api-session/removed", (id) => {
      removed.push(id);
      burst ??= setTimeout(dropRemoved, BURST_MS);
    }),
    ctx.remote.$on("api-session/added", (session) => {
      const id = session.sessionId;
      if (session.dshkeepChanged) keepingPlace(ctx, id, () => reloadChanged(ctx, session)).catch(console.error);
      else if (session.agentAvailable && wasUnloaded(ctx, id))
        keepingPlace(ctx, id, () => revive(ctx, id)).catch(console.error);
    }),
    () => clearTimeout(burst),
  );
}
