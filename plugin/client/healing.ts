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

  function follow() {
    const { ids = [], byId = {} } = list?.getSnapshot() ?? {};
    const listed = new Set(ids);
    const gone = before.filter((id) => !listed.has(id));
    before = ids.filter((id) => byId[id]?.origin === "subagent");
    listsSubagents ||= before.length > 0;
    // An external subagent has no session of its own.
    if (listsSubagents) filterCatalogs(({ id, mode }) => mode === "external" || listed.has(id));
    for (const id of gone) leave(ctx, id, byId, listed);
  }

  const unsubscribe = list?.subscribe?.(follow);
  follow();
  return () => {
    unsubscribe?.();
    filterCatalogs(() => true);
  };
}

/** The main view goes to the parent. A view in the side pane is emptied, and fills again after an undo. */
function leave(ctx: Context, id: string, byId: NonNullable<SessionList["byId"]>, listed: Set<string>): void {
  const session = ctx.sessions.binding?.(id)?.session;
  if (!session) return;
  session.handleRemoved?.();
  session.eventSource?.replace?.([], false);
  session.projections?.clear?.();
  const { parentId, retainedBy } = byId[id] ?? {};
  if (!retainedBy?.mainView) return;
  if (parentId && listed.has(parentId)) ctx.uiWorkspace.openSession(parentId);
  else ctx.uiWorkspace.clearMain?.();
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
