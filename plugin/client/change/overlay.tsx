// The open dialogs, and the toast of the latest change.

import { useEffect } from "react";
import type { Result } from "../../shared/api";
import { focusToastAction, ui } from "../dsh";
import { useStore } from "../store";
import { ChangeDialog } from "./dialog";
import { dialogs, runChange, toast } from "./run";
import { subjectOf } from "./subject";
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
      {latest && <ResultToast key={latest.serial} result={latest.result} />}
    </>
  );
}

function ResultToast({ result: { plan, operation, unreached } }: { result: Result }) {
  const undoable = operation !== null && plan.action === "trash";
  useEffect(() => {
    // The row that had the focus is gone, and the toast is the page's last stop for Tab.
    const frame = requestAnimationFrame(() => undoable && focusToastAction(t("undo")));
    return () => cancelAnimationFrame(frame);
  }, [undoable]);
  function undo() {
    toast.set(null);
    if (undoable) void runChange("core", { verb: "undo", operation });
  }
  const done = plan.words?.done ?? t(`done.${plan.action}`, { what: subjectOf(plan) });
  // What was skipped is no item of the plan, but what was not reached may be any of them.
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
