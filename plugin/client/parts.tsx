// Small pieces that several views show.

import { type ComponentProps, createContext, useContext } from "react";
import type { Progress } from "../shared/api";
import type { Remark } from "../shared/documents";
import { ui } from "./dsh";
import { count } from "./format";
import { remedies } from "./remedies";
import { useStore } from "./store";
import { t } from "./words";

export function Modal({ className = "", ...props }: Omit<ComponentProps<typeof ui.Modal>, "open" | "closeLabel">) {
  return <ui.Modal open className={`dshkeep-dialog ${className}`} closeLabel={t("close")} {...props} />;
}

export function RemarkText({ remark }: { remark: Remark }) {
  return (
    <>
      {remark.message}
      {remark.hint && <span className="dshkeep-hint">{remark.hint}</span>}
      <RemedyButton remark={remark} />
    </>
  );
}

/** The tab that a view is shown in. A button that leads there would do nothing. */
export const ShownTab = createContext("");

function RemedyButton({ remark }: { remark: Remark }) {
  const { remedy } = remark;
  const offered = useStore(remedies);
  const here = useContext(ShownTab);
  const run = remedy && remedy !== here && offered[remedy];
  if (!run) return null;
  return (
    <span className="dshkeep-remedy">
      <ui.Button size="sm" variant="outline" onClick={() => run(remark)}>
        {t(`remedy.${remedy}`)}
      </ui.Button>
    </span>
  );
}

export function Problem({ remark }: { remark: Remark }) {
  return (
    <div className="dshkeep-problem" role="alert">
      <RemarkText remark={remark} />
    </div>
  );
}

export function Working({ label, progress }: { label: string; progress?: Progress | undefined }) {
  return (
    <div className="dshkeep-working" role="status">
      <ui.StateDot state="ongoing" />
      {label}
      {progress && (
        <>
          <progress aria-label={label} value={progress.done} max={progress.total} />
          {count(progress.done)} / {count(progress.total)}
        </>
      )}
    </div>
  );
}
