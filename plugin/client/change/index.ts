// The one way in which the page changes anything: plan, show, apply, offer to undo.

import type { Context } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { ChangeOverlay } from "./overlay";
import { dismissAll } from "./run";
import css from "./style.css";

export { type ChangeOptions, type OptionsProps, runChange } from "./run";

export function mountChanges(ctx: Context): Dispose {
  return together(addStyle(css), seat(ctx, "shell.overlay", { id: "dshkeep.change" }, ChangeOverlay), dismissAll);
}
