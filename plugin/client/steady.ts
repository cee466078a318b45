// Keeps a list still under the pointer, so that a reload never changes what a click hits.

import { type RefObject, useEffect, useLayoutEffect, useMemo, useReducer, useRef } from "react";

/** Without a row, it is the gap that a row left. */
export interface Spot<Row> {
  id: string;
  row: Row | undefined;
}

/** These are held down for a click. */
const MODIFIERS = ["Shift", "Control", "Meta", "Alt"];

/**
 * While the pointer is in `box`, rows show new facts but keep their places: one that has gone leaves a gap, and a new
 * one goes last. The true order returns when the user is no longer aiming: the pointer leaves, or they scroll or type.
 */
export function useSteady<Row>(
  box: RefObject<HTMLElement | null>,
  rows: readonly Row[],
  idOf: (row: Row) => string,
): Spot<Row>[] {
  const aiming = useRef(false);
  const [round, redraw] = useReducer((count: number) => count + 1, 0);
  const fresh = useMemo(() => spotsOf(rows, idOf), [rows, idOf]);
  const drawn = useRef({ spots: fresh, held: false });
  const spots = useMemo(() => (aiming.current ? inPlace(drawn.current.spots, fresh) : fresh), [fresh, round]);
  useLayoutEffect(() => {
    drawn.current = { spots, held: spots !== fresh };
  }, [spots, fresh]);

  useEffect(() => {
    const list = box.current;
    if (!list) return;
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    function settle() {
      if (!drawn.current.held) return;
      drawn.current = { spots: [], held: false };
      redraw();
    }
    function aim(isAiming: boolean) {
      aiming.current = isAiming;
      if (!isAiming) settle();
    }
    list.addEventListener("pointermove", () => aim(true), options);
    // A finger leaves between the two taps of a double tap.
    list.addEventListener("pointerleave", (event) => aim(event.pointerType === "touch"), { signal: listening.signal });
    list.addEventListener("wheel", settle, options);
    list.addEventListener("touchmove", settle, options);
    window.addEventListener("pointerdown", (event) => aim(list.contains(event.target as Node)), options);
    window.addEventListener("keydown", (event) => MODIFIERS.includes(event.key) || aim(false), options);
    window.addEventListener("input", () => aim(false), options);
    keepClicksOnOneRow(list, listening.signal);
    return () => listening.abort();
  }, [box]);
  return spots;
}

function spotsOf<Row>(rows: readonly Row[], idOf: (row: Row) => string): Spot<Row>[] {
  // Ids can repeat: two folders may hold the same session.
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const id = idOf(row);
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    return { id: `${count} ${id}`, row };
  });
}

/** `fresh` itself, if it moves nothing. */
function inPlace<Row>(before: Spot<Row>[], fresh: Spot<Row>[]): Spot<Row>[] {
  if (before.every(({ id }, index) => id === fresh[index]?.id)) return fresh;
  const rows = new Map(fresh.map(({ id, row }) => [id, row]));
  const placed = new Set(before.map(({ id }) => id));
  return [...before.map(({ id }) => ({ id, row: rows.get(id) })), ...fresh.filter(({ id }) => !placed.has(id))];
}

/** The first half of a double click can move the whole list, by opening the pane. The second then hits its row or nothing. */
function keepClicksOnOneRow(list: HTMLElement, signal: AbortSignal): void {
  let first: Element | null = null;
  function check(event: MouseEvent) {
    const target = event.target as Element;
    if (event.detail <= 1) {
      first = list.contains(target) ? target.closest("li, [role=option]") : null;
    } else if (first && !first.contains(target)) {
      event.stopPropagation();
      event.preventDefault();
    }
  }
  for (const type of ["mousedown", "click", "dblclick"] as const)
    window.addEventListener(type, check, { capture: true, signal });
}
