// A list that stays quick however long it is.

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { ui } from "./dsh";
import { useSteady } from "./steady";
import { t } from "./words";

const FIRST_PAGE = 50;
const NEXT_PAGES = 200;

interface Props<Row> {
  rows: readonly Row[];
  label: string;
  /** Renders one keyed `li`. */
  children(row: Row, index: number): ReactNode;
}

export function PagedList<Row>({ rows, label, children }: Props<Row>) {
  const [shown, setShown] = useState(FIRST_PAGE);
  return (
    <>
      <ul className="dshkeep-list" aria-label={label}>
        {rows.slice(0, shown).map(children)}
      </ul>
      {rows.length > shown && (
        <ui.Button size="sm" onClick={() => setShown(shown + NEXT_PAGES)}>
          {t("more", { count: rows.length - shown })}
        </ui.Button>
      )}
    </>
  );
}

/** For rows that reload while the user may be aiming at one of their buttons. */
export function LiveList<Row>({ rows, label, idOf, children }: Props<Row> & { idOf(row: Row): string }) {
  const box = useRef<HTMLDivElement>(null);
  const spots = useSteady(box, rows, idOf);
  // A gap is as high as its row was.
  const heights = useRef<number[]>([]);
  useLayoutEffect(() => {
    const drawn = box.current?.querySelectorAll(":scope > ul > li") ?? [];
    heights.current = [...drawn].map((each) => each.getBoundingClientRect().height);
  });
  return (
    <div ref={box}>
      <PagedList rows={spots} label={label}>
        {({ id, row }, index) =>
          row ? (
            children(row, index)
          ) : (
            <li key={id} className="dshkeep-gap dshkeep-quiet" style={{ height: heights.current[index] }} aria-hidden>
              {t("gap")}
            </li>
          )
        }
      </PagedList>
    </div>
  );
}
