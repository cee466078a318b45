// The open dialogs, and the toast of the latest change.

import { useEffect } from "react";
import type { Applied } from "../../shared/documents";
import { focusToastAction, rescueFocus, ui } from "../dsh";
import { useStore } from "../store";
import { ChangeDialog } from "./dialog";
import { dialogs } from "./run";
import { outcomeOf } from "./subject";
import { latest, toast, undo } from "./verbs";
import { t } from "./words";

const UNDO_MS = 10_000;
const NOTICE_MS = 3000;

export function ChangeOverlay() {
  const open = useStore(dialogs);
  const result = useStore(toast);
  return (
    <>
      {[...open].map(([serial, dialog]) => (
        <ChangeDialog key={serial} dialog={dialog} />
      ))}
      {result && <ResultToast key={result.operation} result={result} />}
    </>
  );
}

function ResultToast({ result }: { result: Applied }) {
  const { undoable } = result;
  useEffect(() => {
    // The deleted row had the focus, and a keyboard user would have to tab through the whole page to reach Undo.
    const frame = requestAnimationFrame(() => undoable && focusToastAction(t("undo")));
    rescueFocus();
    return () => {
      cancelAnimationFrame(frame);
      rescueFocus();
    };
  }, [undoable]);
  const { text, complete } = outcomeOf(result);
  return (
    <ui.Toast
      text={text}
      tone={complete ? "success" : undefined}
      icon={<ui.IconWarningOutlineRegular />}
      holdMs={undoable || !complete ? UNDO_MS : NOTICE_MS}
      actions={undoable ? [{ label: t("undo"), onClick: () => undo(result) }] : []}
      onDone={() => toast.set(null)}
    />
  );
}

/** For a dialog that stays open after a change: it holds the focus, so keys cannot reach the toast. */
export function UndoLatest() {
  const result = useStore(latest);
  if (!result?.undoable) return null;
  return (
    <ui.Button size="sm" variant="outline" title={outcomeOf(result).text} onClick={() => undo(result)}>
      {t("undoLatest")}
    </ui.Button>
  );
}
