// The open dialogs, and the toast of the latest change.

import { useEffect } from "react";
import type { Applied } from "../../shared/documents";
import { focusToastAction, ui } from "../dsh";
import { useStore } from "../store";
import { ChangeDialog } from "./dialog";
import { dialogs } from "./run";
import { subjectOf } from "./subject";
import { runChange, toast } from "./verbs";
import { t } from "./words";

const UNDO_MS = 10_000;
const NOTICE_MS = 3000;

export function ChangeOverlay() {
  const open = useStore(dialogs);
  const latest = useStore(toast);
  return (
    <>
      {[...open].map(([serial, dialog]) => (
        <ChangeDialog key={serial} dialog={dialog} />
      ))}
      {latest && <ResultToast key={latest.operation} result={latest} />}
    </>
  );
}

function ResultToast({ result: { plan, operation, unreached, undoable } }: { result: Applied }) {
  useEffect(() => {
    // The deleted row had the focus, and a keyboard user would have to tab through the whole page to reach Undo.
    const frame = requestAnimationFrame(() => undoable && focusToastAction(t("undo")));
    return () => cancelAnimationFrame(frame);
  }, [undoable]);
  function undo() {
    toast.set(null);
    if (operation) void runChange("core", { verb: "undo", operation });
  }
  const done = plan.words?.done ?? t(`done.${plan.action}`, { what: subjectOf(plan) });
  // `done` names the plan's items. That stays true if others were skipped, but not if some of these failed.
  const shortfall = unreached.length > 0 ? t("partly") : plan.skipped.length > 0 ? t("partly.done", { done }) : null;
  return (
    <ui.Toast
      text={shortfall ?? done}
      tone={shortfall === null ? "success" : undefined}
      icon={<ui.IconWarningOutlineRegular />}
      holdMs={undoable ? UNDO_MS : NOTICE_MS}
      actions={undoable ? [{ label: t("undo"), onClick: undo }] : []}
      onDone={() => toast.set(null)}
    />
  );
}
