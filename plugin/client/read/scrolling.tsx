// Where the pane's entries lie in relation to its view, and keeping them there while others come and go.

import { Component, type ReactNode, type RefObject } from "react";
import { rangesOf } from "./highlight";
import type { Side } from "./pages";
import type { Place } from "./target";

/** The next page is fetched this many pixels ahead. Pages are let go further out, or they would be fetched again. */
const NEAR = 1000;
const FAR = 3 * NEAR;

const entriesIn = (box: HTMLElement) => [...box.querySelectorAll<HTMLElement>(":scope > [data-key]")];
const bottomOf = (entry: HTMLElement) => entry.offsetTop + entry.offsetHeight;

export function entriesInView(box: HTMLElement): HTMLElement[] {
  const { scrollTop, clientHeight } = box;
  return entriesIn(box).filter(
    (entry) => bottomOf(entry) > scrollTop + 1 && entry.offsetTop < scrollTop + clientHeight,
  );
}

export function isNear(box: HTMLElement, side: Side): boolean {
  const room = side === "before" ? box.scrollTop : box.scrollHeight - box.scrollTop - box.clientHeight;
  return box.clientHeight > 0 && room < NEAR;
}

/** Of `total` messages, how many lie far behind a reader who is moving towards `side`. */
export function farBehind(box: HTMLElement, side: Side, total: number): number {
  const entries = entriesIn(box);
  if (side === "after") return Number(entries.find((each) => bottomOf(each) > box.scrollTop - FAR)?.dataset.index ?? 0);
  const beyond = entries.find((each) => each.offsetTop > box.scrollTop + box.clientHeight + FAR);
  return total - Number(beyond?.dataset.index ?? total);
}

export function scrollTo(box: HTMLElement, { around, turn, end }: Place, match: string | undefined): void {
  const entries = entriesIn(box);
  if (around != null) {
    const found = box.querySelector<HTMLElement>(":scope > [aria-current]");
    const entry = found ?? entries.findLast((each) => Number(each.dataset.seq) <= around);
    box.scrollTop = (entry?.offsetTop ?? 0) - box.clientHeight / 4;
    const text = found?.querySelector("[data-found]");
    const [range] = text && match ? rangesOf(text, match) : [];
    if (range) reveal(box, range);
  } else if (turn != null) {
    box.scrollTop = entries.find((each) => Number(each.dataset.turn) >= turn)?.offsetTop ?? box.scrollHeight;
  } else box.scrollTop = end ? box.scrollHeight : 0;
}

/** A tool's text scrolls by itself, inside the pane. */
function reveal(box: HTMLElement, range: Range): void {
  for (const scroller of [range.startContainer.parentElement?.closest("pre"), box]) {
    if (!scroller) continue;
    const below = range.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    if (below > scroller.clientHeight * 0.75) scroller.scrollTop += below - scroller.clientHeight / 2;
  }
}

type Tops = Map<string | undefined, number>;

/** A class, since no hook runs just before React changes the page. Browsers do not anchor at the very top. */
export class Steady extends Component<{ box: RefObject<HTMLElement | null>; children: ReactNode }> {
  override getSnapshotBeforeUpdate(): Tops {
    const box = this.props.box.current;
    return new Map(box ? entriesInView(box).map((each) => [each.dataset.key, each.offsetTop - box.scrollTop]) : []);
  }

  override componentDidUpdate(_props: unknown, _state: unknown, tops: Tops) {
    const box = this.props.box.current;
    const anchor = box && entriesIn(box).find((each) => tops.has(each.dataset.key));
    if (!box || !anchor) return;
    const top = anchor.offsetTop - (tops.get(anchor.dataset.key) ?? 0);
    if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
  }

  override render() {
    return this.props.children;
  }
}
