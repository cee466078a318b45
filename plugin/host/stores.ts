// DSH serves its stores from memory, so while it runs they change only through it. The engine decides what changes.

import { readFile } from "node:fs/promises";
import { type Context, cacheTable, cacheWritten, editLists, type Loose, summaries } from "./dsh";
import { dropTasks, returnTasks, tasksOf } from "./schedules";

// Looking up one session costs DSH about as much as listing this many.
const LISTED_PER_LOOKUP = 20;
// To make a cache record DSH loads the whole log, and does nothing else meanwhile.
const LARGEST_RECACHED = 2_000_000;

export interface StoreEdit {
  /** Sessions to take off every list, with their schedules. */
  drop: string[];
  unarchive: string[];
  unpin: string[];
  /** Sessions to take out of their workspace, before `insert`. */
  moving: string[];
  /** By list, pairs of an id and the id to insert it before (null for the end), last first. */
  insert: Record<string, [string, string | null][]>;
  /** The keys of the dropped sessions' tasks, as far as the disk knows them. */
  dropTasks: string[];
  tasks: Record<string, unknown>;
}

async function stored(ctx: Context, ids: Iterable<string>): Promise<Loose[]> {
  const wanted = new Set(ids);
  if (wanted.size > 1 && wanted.size * LISTED_PER_LOOKUP > cacheTable(ctx).size) {
    const all = await ctx.sessionPersistence.list().catch(() => undefined);
    if (all) return all.filter((record: Loose) => wanted.has(record.header.id));
  }
  const records = [];
  // A log that DSH cannot read is left out, and must not fail the restore of the others.
  for (const id of wanted) records.push(await ctx.sessionPersistence.stat(id).catch(() => undefined));
  return records.filter(Boolean);
}

export async function editStores(ctx: Context, edit: StoreEdit, givenUp: AbortSignal): Promise<void> {
  const dropped = new Set(edit.drop);
  const leaving: Record<string, Set<string>> = { archived: new Set(edit.unarchive), pinned: new Set(edit.unpin) };
  const moving = new Set(edit.moving);
  // Remove before inserting: workspaces are written one by one, and DSH will not start if an id is in two.
  if (moving.size > 0)
    await editLists(ctx, [], (name, ids) => ids.filter((id) => !(name.startsWith("workspace:") && moving.has(id))));
  const arriving = await stored(
    ctx,
    Object.values(edit.insert).flatMap((list) => list.map(([id]) => id)),
  );
  givenUp.throwIfAborted();
  await editLists(
    ctx,
    arriving.map((record) => record.header),
    (name, before) => {
      const ids = before.filter((id) => !dropped.has(id) && !leaving[name]?.has(id));
      for (const [id, next] of edit.insert[name] ?? []) {
        const at = next === null ? -1 : ids.indexOf(next);
        if (!ids.includes(id)) ids.splice(at < 0 ? ids.length : at, 0, id);
      }
      return ids;
    },
  );
  givenUp.throwIfAborted();
  await dropTasks(ctx, [...edit.dropTasks, ...tasksOf(ctx, edit.drop)]);
  await returnTasks(ctx, edit.tasks);
}

export async function forget(ctx: Context, ids: string[], keepCache: boolean): Promise<void> {
  for (const id of ids) ctx.emit("api-session/removed", id);
  if (!keepCache) await Promise.all(ids.map((id) => cacheTable(ctx).delete(id)));
}

/** Take in the cache files as they now are on disk, and tell every tab about the sessions. */
export async function announce(ctx: Context, caches: Record<string, string | null>): Promise<void> {
  const records = await stored(
    ctx,
    Object.keys(caches).filter((id) => !ctx.agents.get(id)),
  );
  for (const { header, sizeBytes } of records) await recache(ctx, header.id, caches[header.id] ?? null, sizeBytes);
  await cacheWritten(ctx);
  // DSH sends this event for other reasons too. The mark tells our page to drop what it holds of the old log.
  for (const row of await summaries(ctx, records))
    if (row.cwd !== undefined) ctx.emit("api-session/added", { ...row, dshkeepChanged: true });
}

export async function recache(ctx: Context, id: string, file: string | null, logBytes = 0): Promise<void> {
  try {
    if (file) return await cacheTable(ctx).put(id, JSON.parse(await readFile(file, "utf8")).record);
    await cacheTable(ctx).delete(id);
    if (logBytes > LARGEST_RECACHED) return;
    // Without a record, DSH lists the session untitled until it is opened.
    const log = await ctx.get("sessionQuery").observeSession(id, { projectionMode: "none" });
    try {
      ctx.sessionProjectionCache.coldSnapshot(log.header, log.inheritedEventCount, log.events);
    } finally {
      log[Symbol.dispose]();
    }
  } catch (error) {
    ctx.logger.warn(`dshkeep: no cached title for ${id}: ${error}`);
  }
}
