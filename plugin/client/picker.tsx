// A list or a wall of things to choose from. Only those in view exist, so ten thousand scroll like ten.

import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { useSteady } from "./steady";
import { t } from "./words";

const ROW_HEIGHT = 52;
const SPARE_PIXELS = 300;

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  keyOf(row: Row): string;
  /** Tells rows apart, where several share a key. */
  idOf?(row: Row): string;
  chosen: ReadonlySet<string>;
  onChoose(chosen: ReadonlySet<string>): void;
  /** Enter, or a double click. */
  onOpen?(row: Row): void;
  /** With this, a plain click or a move shows the row, and only its box, Space or a modifier selects it. */
  onShow?: ((row: Row) => void) | undefined;
  isShown?(row: Row): boolean;
  /** Makes it a wall of squares, each at least this wide. */
  tile?: number;
  children(row: Row): ReactNode;
}

export function Picker<Row>(props: Props<Row>) {
  const { label, rows, keyOf, idOf = keyOf, chosen, onChoose, onOpen, onShow, isShown, tile, children } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const spots = useSteady(box, rows, idOf);
  const indexOf = (wanted: string | undefined) => spots.findIndex((spot) => spot.id === wanted);
  // Where a Shift selection starts. Like the cursor, it goes by id, because rows get sorted and reloaded.
  const anchor = useRef<string | undefined>(undefined);
  const [first, setFirst] = useState(0);
  const [cursor, setCursor] = useState<{ id?: string | undefined; index: number }>({ index: 0 });
  const found = indexOf(cursor.id);
  const active = found < 0 ? Math.min(cursor.index, spots.length - 1) : found;
  const moveTo = (index: number) => setCursor({ id: spots[index]?.id, index: Math.max(0, index) });
  useLayoutEffect(() => {
    if (box.current === document.activeElement) moveTo(active);
  }, [active, spots[active]?.id]);
  const width = useWidth(box);
  const columns = tile ? Math.max(1, Math.floor(width / tile)) : 1;
  const height = tile ? Math.max(tile, Math.floor(width / columns)) : ROW_HEIGHT;
  const topOf = (index: number) => Math.floor(index / columns) * height;
  const follow = () => setFirst(Math.floor((box.current?.scrollTop ?? 0) / height));
  useLayoutEffect(follow);

  function reveal(list: HTMLElement, index: number) {
    list.scrollTop = Math.min(topOf(index), Math.max(list.scrollTop, topOf(index) + height - list.clientHeight));
  }

  function toggle(index: number, asRange: boolean) {
    const anchored = asRange ? indexOf(anchor.current) : -1;
    const from = anchored < 0 ? index : anchored;
    const next = new Set(chosen);
    for (const { row } of spots.slice(Math.min(from, index), Math.max(from, index) + 1))
      if (row && (asRange || !next.delete(keyOf(row)))) next.add(keyOf(row));
    anchor.current = spots[from]?.id;
    onChoose(next);
  }

  function onClick(event: MouseEvent, row: Row, index: number) {
    const selects = event.shiftKey || event.ctrlKey || event.metaKey || isOnBox(event);
    if (!onShow || selects) return toggle(index, event.shiftKey);
    anchor.current = spots[index]?.id;
    onShow(row);
  }

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>) {
    const list = event.currentTarget;
    const page = Math.max(1, Math.floor(list.clientHeight / height)) * columns;
    const moves: Record<string, number> = {
      ...(tile ? { ArrowRight: 1, ArrowLeft: -1 } : {}),
      ArrowDown: columns,
      ArrowUp: -columns,
      PageDown: page,
      PageUp: -page,
      End: spots.length,
      Home: -spots.length,
    };
    const move = moves[event.key];
    const row = spots[active]?.row;
    if (!row || (move === undefined && event.key !== " " && event.key !== "Enter")) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(spots.length - 1, active + (move ?? 0)));
    moveTo(next);
    reveal(list, next);
    if (move === undefined) return event.key === " " ? toggle(active, event.shiftKey) : onOpen?.(row);
    anchor.current = event.shiftKey ? (anchor.current ?? spots[active]?.id) : undefined;
    if (event.shiftKey) toggle(next, true);
    else if (isShown && rows.some(isShown)) onShow?.(spots[next]?.row ?? row);
  }

  const spare = Math.ceil(SPARE_PIXELS / height);
  const start = Math.max(0, first - spare) * columns;
  const inView = spots.slice(start, (first + Math.ceil(window.innerHeight / height) + spare) * columns);
  const across = (index: number) => (tile ? { left: (index % columns) * height, width: height } : {});
  return (
    <div
      ref={box}
      className="dshkeep-picker"
      role="listbox"
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      onFocus={() => moveTo(active)}
      onScroll={follow}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: Math.ceil(spots.length / columns) * height }}>
        {inView.map(({ id: key, row }, offset) => {
          const index = start + offset;
          const style = { top: topOf(index), height, ...across(index) };
          if (!row)
            return (
              <div key={key} className="dshkeep-gap dshkeep-quiet" style={style} aria-hidden>
                {t("gap")}
              </div>
            );
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
            <div
              key={key}
              id={`${id}-${index}`}
              className={tile ? "dshkeep-picker-tile" : "dshkeep-picker-row"}
              role="option"
              aria-selected={chosen.has(keyOf(row))}
              aria-posinset={index + 1}
              aria-setsize={spots.length}
              data-active={index === active || undefined}
              aria-current={isShown?.(row) || undefined}
              style={style}
              onClickCapture={() => moveTo(index)}
              onClick={(event) => onClick(event, row, index)}
              onDoubleClick={(event) => isOnBox(event) || onOpen?.(row)}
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

const isOnBox = ({ target }: MouseEvent) => (target as Element).matches(".dshkeep-picker-box");

function useWidth(box: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [box]);
  return width;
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
  figure?: ReactNode;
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

/** A shortcut for the mouse. The list keeps the focus, so keys need another way to the same thing. */
export function RowButton({ label, onClick }: { label: string; onClick: (() => void) | undefined }) {
  return (
    <button
      type="button"
      className="dshkeep-row-button"
      tabIndex={-1}
      disabled={!onClick}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.stopPropagation();
        onClick?.();
      }}
    >
      {label}
    </button>
  );
}
