// Small pieces that several views show.

import { type ComponentProps, createContext, useContext, useEffect, useLayoutEffect } from "react";
import type { Progress } from "../shared/api";
import type { Remark } from "../shared/documents";
import { rescueFocus, ui } from "./dsh";
import { count } from "./format";
import { remedies } from "./remedies";
import { useStore } from "./store";
import { t } from "./words";

export function Modal({ className = "", ...props }: Omit<ComponentProps<typeof ui.Modal>, "open" | "closeLabel">) {
  useLayoutEffect(ignoreRestOfClick, []);
  useEffect(() => rescueFocus, []);
  return <ui.Modal open className={`dshkeep-dialog ${className}`} closeLabel={t("close")} {...props} />;
}

/** The second half of a double click would land on the dialog that the first half opened, and close or confirm it. */
function ignoreRestOfClick(): () => void {
  const listening = new AbortController();
  function ignore(event: MouseEvent) {
    if (event.detail <= 1) return listening.abort();
    event.stopPropagation();
    event.preventDefault();
  }
  for (const type of ["mousedown", "click"] as const)
    window.addEventListener(type, ignore, { capture: true, signal: listening.signal });
  return () => listening.abort();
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

interface WorkingProps {
  label: string;
  progress?: Progress | undefined;
  unit?(value: number): string;
}

export function Working({ label, progress, unit = count }: WorkingProps) {
  return (
    <div className="dshkeep-working" role="status">
      <ui.StateDot state="ongoing" />
      {label}
      {progress && (
        <>
          <progress aria-label={label} value={progress.done} max={progress.total} />
          {unit(progress.done)} / {unit(progress.total)}
        </>
      )}
    </div>
  );
}
