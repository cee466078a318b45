// The one way in which the page changes anything: plan, show, apply, offer to undo.

import type { Context } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { ChangeOverlay } from "./overlay";
import { closeDialogs } from "./run";
import css from "./style.css";
import { toast } from "./verbs";

export { closeDialogs, runFlow } from "./run";
export { type OptionsProps, runChange } from "./verbs";

export function mountChanges(ctx: Context): Dispose {
  return together(addStyle(css), seat(ctx, "shell.overlay", { id: "dshkeep.change" }, ChangeOverlay), dismissAll);
}

function dismissAll(): void {
  closeDialogs();
  toast.set(null);
}
