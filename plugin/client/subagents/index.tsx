// The chip in a session's header that opens its subagents.

import { useCallback, useState } from "react";
import { call } from "../api";
import { type Context, type SessionProps, ui } from "../dsh";
import { useLoaded } from "../loading";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { SubagentsDialog } from "./dialog";
import css from "./style.css";
import { t } from "./words";

export function mountSubagents(ctx: Context): Dispose {
  function Chip({ sessionId }: SessionProps) {
    const [open, setOpen] = useState(false);
    const load = useCallback(() => call("subagents", "list", { parent: sessionId }), [sessionId]);
    const count = useLoaded(load).value?.subagents.length ?? 0;
    return (
      <>
        {count > 0 && (
          <button
            type="button"
            className="dshkeep-chip"
            aria-label={t("chipLabel", { count })}
            aria-haspopup="dialog"
            onClick={() => setOpen(true)}
          >
            <ui.IconTrashOutlineRegular size={14} />
            {t("chip")} {count}
          </button>
        )}
        {open && <SubagentsDialog sessionId={sessionId} onClose={() => setOpen(false)} />}
      </>
    );
  }

  return together(
    addStyle(css),
    // Just after DSH's own count of subagents, whose order is 10.
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.subagents", order: 11 }, Chip),
  );
}
