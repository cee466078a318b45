// The one way in which the page changes anything: plan, show, apply, offer to undo.

import type { Context } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { ChangeOverlay } from "./overlay";
import { reopenIfBack } from "./reopen";
import { closeDialogs } from "./run";
import css from "./style.css";
import { latest, toast } from "./verbs";

export { UndoLatest } from "./overlay";
export { closeDialogs, runFlow } from "./run";
export { latest, type OptionsProps, runChange } from "./verbs";

export function mountChanges(ctx: Context): Dispose {
  function reopen() {
    const result = latest.getSnapshot();
    if (result) reopenIfBack(ctx, result).catch(console.error);
  }
  return together(
    latest.subscribe(reopen),
    addStyle(css),
    seat(ctx, "shell.overlay", { id: "dshkeep.change" }, ChangeOverlay),
    dismissAll,
  );
}

function dismissAll(): void {
  closeDialogs();
  toast.set(null);
}
