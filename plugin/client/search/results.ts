// The latest search and its hits. They outlast the manager, in this tab's memory only.

import type { Progress } from "../../shared/api";
import type { Hit, Remark, Search } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { latest } from "../change";
import type { Context } from "../dsh";
import { titleOf } from "../format";
import { changes } from "../state";
import { createStore, type Dispose, together } from "../store";

export const LIMIT = 1000;

export interface Query {
  text: string;
  regex: boolean;
  trash: boolean;
  /** The one session to look in. */
  within: { id: string; title: string } | null;
}

export interface Results {
  query: Query;
  hits: Hit[];
  remarks: Remark[];
  searching: boolean;
  progress?: Progress;
  error?: Remark;
}

const BLANK: Query = { text: "", regex: false, trash: false, within: null };

/** What the form holds. */
export const draft = createStore(BLANK);
export const results = createStore<Results | null>(null);

interface Run {
  stop: AbortController;
  /** Tests for hits that changes have overtaken since it began. */
  overtaken: ((hit: Hit) => boolean)[];
  outdated: boolean;
}

let run: Run | undefined;
let watched = false;

/** Searches for the draft, in place of any search under way. */
export function find(): void {
  const query = draft.getSnapshot();
  stop();
  results.set(query.text.trim() ? { query, hits: [], remarks: [], searching: true } : null);
  void search();
}

/** Looks for all hits in one session, or with null in every session again. */
export function searchIn(session: Pick<Hit, "id" | "title" | "item"> | null): void {
  const query = draft.getSnapshot();
  const within = session && { id: session.id, title: titleOf(session) };
  draft.set({ ...query, within, trash: query.trash || Boolean(session?.item) });
  find();
}

/** After an erase, any hit may hold the string, and so may the query. */
export function forgetSearch(): void {
  draft.set(BLANK);
  find();
}

/** While the hits are on screen, each change has them looked for again. */
export function watch(): Dispose {
  watched = true;
  refresh();
  return together(changes.subscribe(refresh), () => {
    watched = false;
  });
}

/** On screen or not, hits whose text may have gone are dropped at once. The next search brings back the rest. */
export function followLosses({ remote }: Context): Dispose {
  const dropSession = (id: string) => drop((hit) => hit.id === id || hit.parent === id);
  return together(
    remote.$on("api-session/removed", dropSession),
    remote.$on("api-session/added", ({ sessionId, dshkeepChanged }) => dshkeepChanged && dropSession(sessionId)),
    latest.subscribe(() => drop((hit) => hit.item !== null)),
    forgetSearch,
  );
}

function drop(isOvertaken: (hit: Hit) => boolean): void {
  run?.overtaken.push(isOvertaken);
  update({ hits: results.getSnapshot()?.hits.filter((hit) => !isOvertaken(hit)) ?? [] });
}

function refresh(): void {
  if (run) run.outdated = true;
  else void search();
}

function stop(): void {
  run?.stop.abort();
  run = undefined;
}

function update(more: Partial<Results>): void {
  const now = results.getSnapshot();
  if (now) results.set({ ...now, ...more });
}

/** A first search shows its hits as they come. A repeated one leaves the old hits in place until it is through. */
async function search(): Promise<void> {
  const before = results.getSnapshot();
  if (!before) return;
  const { query, searching } = before;
  const own: Run = { stop: new AbortController(), overtaken: [], outdated: false };
  run = own;
  const current = (hits: Hit[]) => hits.filter((hit) => !own.overtaken.some((isOvertaken) => isOvertaken(hit)));
  const outcome = await call("sessions", "search", requestFor(query), {
    signal: own.stop.signal,
    onProgress: (progress) => searching && update({ progress }),
    onPartial: ({ hits }) => searching && update({ hits: [...(results.getSnapshot()?.hits ?? []), ...current(hits)] }),
  }).then(
    ({ hits, remarks }) => ({ hits: current(hits), remarks }),
    (error: unknown) => ({ hits: [], remarks: [], error: remarkOf(error) }),
  );
  if (run !== own) return;
  run = undefined;
  results.set({ query, searching: false, ...outcome });
  if (own.outdated && watched) void search();
}

function requestFor({ within, ...words }: Query): Search {
  return within ? { ...words, session: within.id, per_session: null } : { ...words, limit: LIMIT };
}
