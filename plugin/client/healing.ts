// DSH's page takes it that a log only grows and that a subagent never goes. These correct what it shows when not.
// The members of DSH that they use are in the table of `dsh.ts`.

import { type Announced, type Context, revive, type SessionList } from "./dsh";
import type { Dispose } from "./store";

const CATALOG = "subagentCatalog";

interface CatalogEntry {
  id: string;
  mode?: string;
}

/** Shows a session that DSH does not hold open, such as an idle subagent, as its log now is. */
export async function reloadChanged(ctx: Context, { sessionId, projections }: Announced): Promise<void> {
  const session = ctx.sessions.binding?.(sessionId)?.session;
  if (session?.getSnapshot().removed) return revive(ctx, sessionId);
  // The tab keeps a value, such as the title, until one comes from a later row. An edit adds no row.
  const known = ctx.sessions.manager?.projectionStores?.get(sessionId);
  known?.clear?.();
  known?.applyCached?.(projections?.values ?? {});
  await session?.resync?.();
}

/** DSH never tries again to load a conversation that has failed. */
export async function retryFailedViews({ sessions }: Context): Promise<void> {
  const views = Object.keys(sessions.list?.getSnapshot().byId ?? {}).map((id) => sessions.binding?.(id)?.session);
  await Promise.all(views.map((view) => view?.getSnapshot().openState === "error" && view.resync?.()));
}

/** Takes each subagent that the host no longer lists off the screen, and out of its parent's menu. */
export function followDeletedSubagents(ctx: Context): Dispose {
  const { list } = ctx.sessions;
  const filterCatalogs = catalogFilter(ctx);
  let before: string[] = [];
  // Until it has listed one, this may be a DSH whose list leaves all subagents out.
  let listsSubagents = false;
  let awaited: string | undefined;

  function follow() {
    const { ids = [], byId = {} } = list?.getSnapshot() ?? {};
    const listed = new Set(ids);
    const gone = before.filter((id) => !listed.has(id));
    before = ids.filter((id) => byId[id]?.origin === "subagent");
    listsSubagents ||= before.length > 0;
    // An external subagent has no session of its own.
    if (listsSubagents) filterCatalogs(({ id, mode }) => mode === "external" || listed.has(id));
    for (const id of gone) awaited = leave(ctx, id, byId) ?? awaited;
    // The parent is off the list for a moment while its log is edited, so it is opened once it is back.
    if (awaited && gone.length === 0 && ids.some((id) => id !== awaited && byId[id]?.retainedBy?.mainView))
      awaited = undefined;
    if (awaited && listed.has(awaited)) {
      const parent = awaited;
      awaited = undefined;
      ctx.uiWorkspace.openSession(parent);
    }
  }

  const unsubscribe = list?.subscribe?.(follow);
  follow();
  return () => {
    unsubscribe?.();
    filterCatalogs(() => true);
  };
}

/** Empties its view; one in the side pane fills again after an undo. Returns the parent, if that is to be shown. */
function leave(ctx: Context, id: string, byId: NonNullable<SessionList["byId"]>): string | undefined {
  const session = ctx.sessions.binding?.(id)?.session;
  if (!session) return undefined;
  session.handleRemoved?.();
  session.eventSource?.replace?.([], false);
  session.projections?.clear?.();
  const { parentId, retainedBy } = byId[id] ?? {};
  if (!retainedBy?.mainView) return undefined;
  ctx.uiWorkspace.clearMain?.();
  return parentId;
}

/** A parent's log names its subagents, and cannot be edited while it is busy. So the tab's copy is filtered. */
function catalogFilter({ sessions }: Context): (keep: (entry: CatalogEntry) => boolean) => void {
  const unfiltered = new WeakMap<CatalogEntry[], CatalogEntry[]>();
  return (keep) => {
    for (const projections of sessions.manager?.projectionStores?.values() ?? []) {
      const row = projections.rows?.get(CATALOG);
      if (!row || !Array.isArray(row.value)) continue;
      const shown: CatalogEntry[] = row.value;
      const all = unfiltered.get(shown) ?? shown;
      const kept = all.filter(keep);
      if (kept.length === shown.length && kept.every((entry, index) => entry === shown[index])) continue;
      unfiltered.set(kept, all);
      row.value = kept;
      projections.changed?.(CATALOG);
    }
  };
}
