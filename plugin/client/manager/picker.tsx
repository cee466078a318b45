// A list of rows to choose from. Only the rows in view exist, so ten thousand scroll like ten.

import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";

const ROW_HEIGHT = 52;
const SPARE_ROWS = 6;

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  keyOf(row: Row): string;
  chosen: ReadonlySet<string>;
  onChoose(chosen: ReadonlySet<string>): void;
  /** Enter, or a double click. */
  onOpen?(row: Row): void;
  children(row: Row): ReactNode;
}

export function Picker<Row>({ label, rows, keyOf, chosen, onChoose, onOpen, children }: Props<Row>) {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const anchor = useRef(0);
  const [first, setFirst] = useState(0);
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, rows.length - 1);
  const follow = () => setFirst(Math.floor((box.current?.scrollTop ?? 0) / ROW_HEIGHT));
  useLayoutEffect(follow);

  function toggle(index: number, asRange: boolean) {
    const from = asRange ? anchor.current : index;
    const keys = rows.slice(Math.min(from, index), Math.max(from, index) + 1).map(keyOf);
    const next = new Set(chosen);
    for (const key of keys) if (asRange || !next.delete(key)) next.add(key);
    anchor.current = from;
    setCursor(index);
    onChoose(next);
  }

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>) {
    const list = event.currentTarget;
    const page = Math.floor(list.clientHeight / ROW_HEIGHT);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: rows.length,
      Home: -rows.length,
    };
    const move = moves[event.key];
    const row = rows[active];
    if (!row || (move === undefined && event.key !== " " && event.key !== "Enter")) return;
    event.preventDefault();
    if (move === undefined) return event.key === " " ? toggle(active, event.shiftKey) : onOpen?.(row);
    const next = Math.max(0, Math.min(rows.length - 1, active + move));
    if (event.shiftKey) toggle(next, true);
    else anchor.current = next;
    setCursor(next);
    list.scrollTop = Math.min(next * ROW_HEIGHT, Math.max(list.scrollTop, (next + 1) * ROW_HEIGHT - list.clientHeight));
  }

  const start = Math.max(0, first - SPARE_ROWS);
  const inView = rows.slice(start, first + Math.ceil(window.innerHeight / ROW_HEIGHT) + SPARE_ROWS);
  return (
    <div
      ref={box}
      className="dshkeep-picker"
      role="listbox"
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      onScroll={follow}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.length * ROW_HEIGHT }}>
        {inView.map((row, offset) => {
          const index = start + offset;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
            <div
              key={index}
              id={`${id}-${index}`}
              className="dshkeep-picker-row"
              role="option"
              aria-selected={chosen.has(keyOf(row))}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              data-active={index === active || undefined}
              style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
              onClick={(event) => toggle(index, event.shiftKey)}
              onDoubleClick={() => onOpen?.(row)}
            >
              <span className="dshkeep-picker-box" />
              {children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** The usual inside of a row: a name with tags, a line of facts, and a figure at the end. */
export function RowText({
  name,
  tags,
  facts,
  figure,
}: {
  name: string;
  tags?: ReactNode;
  facts: ReactNode;
  figure?: string;
}) {
  return (
    <>
      <div className="dshkeep-picker-text">
        <div className="dshkeep-picker-name">
          <span className="dshkeep-clipped">{name}</span>
          {tags}
        </div>
        <div className="dshkeep-clipped dshkeep-quiet">{facts}</div>
      </div>
      <span className="dshkeep-figure">{figure}</span>
    </>
  );
}
