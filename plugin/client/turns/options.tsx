// What may go along with a turn, and what happens to a summary that covers it.

import { useCallback, useId, useState } from "react";
import type { RemoveTurns } from "../../shared/documents";
import { call } from "../api";
import type { OptionsProps } from "../change";
import { ui } from "../dsh";
import { useLoaded } from "../loading";
import { t } from "./words";

const SUMMARY_CHOICES = ["keep", "edit", "drop"] as const;

export function TurnOptions({ request, revise }: OptionsProps) {
  return request.verb === "turn-rm" && <Options request={request} revise={revise} />;
}

function Options({ request, revise }: { request: RemoveTurns; revise(request: RemoveTurns): void }) {
  const { session, turns } = request;
  const group = useId();
  const choices = useLoaded(
    useCallback(() => call("turns", "choices", { verb: "turn-rm", session, turns }), [session, turns]),
  ).value;
  const [edited, setEdited] = useState<string>();
  if (!choices) return null;
  const text = edited ?? choices.summary ?? "";
  return (
    <div className="dshkeep-turn-options">
      {choices.notices.length > 0 && (
        <ui.Checkbox
          label={t("notices", { count: choices.notices.length })}
          checked={request.with_notices ?? false}
          onChange={(with_notices) => revise({ ...request, with_notices })}
        />
      )}
      {choices.subagents > 0 && (
        <ui.Checkbox
          label={t("subagents", { count: choices.subagents })}
          checked={request.with_subagents ?? false}
          onChange={(with_subagents) => revise({ ...request, with_subagents })}
        />
      )}
      {choices.summary !== null &&
        SUMMARY_CHOICES.map((summary) => (
          <label key={summary}>
            <input
              type="radio"
              name={group}
              checked={request.summary === summary}
              onChange={() => revise({ ...request, summary, summary_text: text })}
            />
            {t(summary)}
          </label>
        ))}
      {request.summary === "edit" && (
        <textarea
          aria-label={t("summary")}
          rows={7}
          value={text}
          onChange={({ target }) => {
            setEdited(target.value);
            revise({ ...request, summary_text: target.value });
          }}
        />
      )}
    </div>
  );
}
