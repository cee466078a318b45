// The pages of a conversation that are near the view. Those far from it are let go, so any length scrolls alike.

import type { Read, Reading, Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { createStore, type Source } from "../store";
import type { Place, Target } from "./target";

const PAGE = 60;
/** A refresh replaces every page, so it must fill the view on both sides. */
const REFRESHED_PAGE = 160;
const GONE = ["unknown-id", "not-in-trash"];

export type Side = "before" | "after";

export interface Shown {
  pages: Reading[];
  /** Where the reader last asked to go. It is a new object each time. */
  place?: Place;
  error?: Remark;
  gone?: boolean;
}

export interface Pages extends Source<Shown> {
  go(place: Place): void;
  /** Reads again around a message, and keeps nothing from before. */
  refresh(around: number | undefined): void;
  /** Adds a page. `spare` counts the messages at the other side that are far from the view. */
  extend(side: Side, spare: () => number): void;
  stop(): void;
}

export function pagesOf({ session, item = null, backup }: Target): Pages {
  const shown = createStore<Shown>({ pages: [] });
  let reading: AbortController | undefined;
  let wanted: Place = {};
  let wasLive = false;

  async function read(where: Omit<Read, "session">, arrange: (page: Reading) => Shown): Promise<void> {
    reading?.abort();
    const own = new AbortController();
    reading = own;
    const asked = { session, item, count: PAGE, ...where };
    const options = { signal: own.signal };
    const answer = backup
      ? call("sessions", "backupRead", { ...asked, backup }, options)
      : call("sessions", "read", asked, options);
    const next = await answer.then(
      (page): Shown => {
        wasLive ||= page.session.item === null;
        // The engine follows a session into the trash, but what is deleted must leave the screen.
        return wasLive && page.session.item !== null ? { pages: [], gone: true } : arrange(page);
      },
      (thrown: unknown): Shown => {
        const error = remarkOf(thrown);
        return GONE.includes(error.code) ? { pages: [], gone: true } : { pages: [], error };
      },
    );
    if (own.signal.aborted) return;
    reading = undefined;
    const { pages } = shown.getSnapshot();
    if (next.error?.code === "log-rewritten") refresh(pages[Math.floor(pages.length / 2)]?.messages[0]?.seq);
    else shown.set(next);
  }

  function go(place: Place): void {
    const own = { ...place };
    wanted = own;
    void read(own, (page) => ({ pages: [page], place: own }));
  }

  function refresh(around: number | undefined): void {
    if (around === undefined || shown.getSnapshot().place !== wanted) go(wanted);
    else void read({ around, count: REFRESHED_PAGE }, (page) => ({ pages: [page], place: wanted }));
  }

  function extend(side: Side, spare: () => number): void {
    const { pages } = shown.getSnapshot();
    const cursor = pages.at(side === "before" ? 0 : -1)?.[side];
    if (reading || !cursor) return;
    void read({ cursor }, (page) => {
      const farFirst = side === "after" ? [...pages] : [...pages].reverse();
      let left = spare();
      while (farFirst[0] && farFirst[0].messages.length <= left) left -= farFirst.shift()?.messages.length ?? 0;
      return { pages: side === "after" ? [...farFirst, page] : [page, ...farFirst.reverse()], place: wanted };
    });
  }

  return { ...shown, go, refresh, extend, stop: () => reading?.abort() };
}
