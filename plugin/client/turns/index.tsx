// The trash button at the end of each finished turn, and the hiding of deleted ones.

import { runChange } from "../change";
import { type Context, ruleHidingTurns, type SessionProps, type Slots, turnAround, ui } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { TurnOptions } from "./options";
import css from "./style.css";
import { t } from "./words";

export function mountTurns(ctx: Context): Dispose {
  return together(
    addStyle(css),
    seat(ctx, "conversation.chat.turnTail", { id: "dshkeep.turn" }, AtTheEnd),
    seat(ctx, "conversation.chat.assistant-actions", { id: "dshkeep.turn", order: 90 }, BesideTheReply),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.deleted-turns" }, HideDeleted),
  );
}

/** For a turn with no reply. Otherwise the style sheet hides this, and `BesideTheReply` shows. */
function AtTheEnd({ sessionId, turn }: Slots["conversation.chat.turnTail"]) {
  return (
    <div className="dshkeep-turn-end">
      <DeleteTurn session={sessionId} turnOf={() => turn.turn} />
    </div>
  );
}

function BesideTheReply({ sessionId }: SessionProps) {
  return (
    <span className="dshkeep-turn-reply">
      <DeleteTurn session={sessionId} turnOf={turnAround} />
    </span>
  );
}

function DeleteTurn({ session, turnOf }: { session: string; turnOf(button: Element): number }) {
  function remove(button: Element) {
    ignoreSecondClick();
    const options = { Options: TurnOptions, question: "summary-covers" };
    void runChange("turns", { verb: "turn-rm", session, turns: [turnOf(button)] }, options);
  }
  return (
    <ui.Tooltip label={t("delete")} portal>
      <button
        type="button"
        className="dshkeep-turn-delete"
        aria-label={t("delete")}
        onClick={(event) => remove(event.currentTarget)}
      >
        <ui.IconTrashOutlineRegular size={16} />
      </button>
    </ui.Tooltip>
  );
}

/** The second click of a double click would land on the dialog that the first has opened, or on its backdrop. */
function ignoreSecondClick(): void {
  const listening = new AbortController();
  function swallow(event: MouseEvent) {
    if (event.detail < 2) return listening.abort();
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"] as const)
    window.addEventListener(type, swallow, { capture: true, signal: listening.signal });
}

function HideDeleted({ sessionId, useProjection }: SessionProps) {
  const turns = useProjection<number[]>("dshkeepDeletedTurns") ?? [];
  const outline = useProjection<{ turn: number }[]>("turnOutline") ?? [];
  const marks = outline.flatMap(({ turn }, index) => (turns.includes(turn) ? [index] : []));
  return turns.length > 0 && <style>{ruleHidingTurns(sessionId, turns, marks)}</style>;
}
