// A list that stays quick however long it is.

import { type ReactNode, useState } from "react";
import { ui } from "./dsh";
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
