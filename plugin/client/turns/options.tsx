// What may go along with a turn, and what happens to a summary that covers it.

import { useCallback, useEffect, useId, useState } from "react";
import type { RemoveTurns, Summary } from "../../shared/documents";
import { call } from "../api";
import type { OptionsProps } from "../change";
import { ui } from "../dsh";
import { useLoaded } from "../loading";
import { t } from "./words";

const SUMMARY_CHOICES = ["keep", "edit", "drop"] as const;

interface ChoiceProps {
  request: RemoveTurns;
  revise(request: RemoveTurns): void;
}

export function TurnOptions({ request, revise }: OptionsProps) {
  return request.verb === "turn-rm" && <Options request={request} revise={revise} />;
}

function Options({ request, revise }: ChoiceProps) {
  const { session, turns, with_notices = false } = request;
  const loaded = useLoaded(
    useCallback(
      () => call("turns", "choices", { verb: "turn-rm", session, turns, with_notices }),
      [session, turns, with_notices],
    ),
  ).value;
  // Taking the notices along may reach more summaries. The controls stay in place while that is asked.
  const [choices, setChoices] = useState(loaded);
  if (loaded && loaded !== choices) setChoices(loaded);
  if (!choices) return null;
  return (
    <div className="dshkeep-turn-options">
      {choices.summaries.length > 0 && (
        <SummaryChoice summaries={choices.summaries} request={request} revise={revise} />
      )}
      {choices.notices.length > 0 && (
        <ui.Checkbox
          label={t("notices", { count: choices.notices.length })}
          checked={with_notices}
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
    </div>
  );
}

function SummaryChoice({ summaries, request, revise }: ChoiceProps & { summaries: Summary[] }) {
  const group = useId();
  const count = summaries.length;
  const edited = typeof request.summary_text === "object" ? request.summary_text : null;
  const texts = { ...Object.fromEntries(summaries.map(({ id, text }) => [id, text])), ...edited };
  const isIncomplete = request.summary === "edit" && summaries.some(({ id }) => edited?.[id] === undefined);
  useEffect(() => {
    if (isIncomplete) revise({ ...request, summary_text: texts });
  });
  return (
    <fieldset>
      <legend>{t("covered", { count })}</legend>
      {SUMMARY_CHOICES.map((summary) => (
        <label key={summary}>
          <input
            type="radio"
            name={group}
            checked={request.summary === summary}
            onChange={() => revise({ ...request, summary, summary_text: texts })}
          />
          {t(summary, { count })}
        </label>
      ))}
      {request.summary === "edit" &&
        summaries.map(({ id, last_turn }) => (
          <div key={id} className="dshkeep-turn-summary">
            <label htmlFor={group + id}>{t("summary", { turn: last_turn })}</label>
            <textarea
              id={group + id}
              rows={count > 1 ? 4 : 7}
              defaultValue={texts[id]}
              onChange={({ target }) => revise({ ...request, summary_text: { ...texts, [id]: target.value } })}
            />
          </div>
        ))}
    </fieldset>
  );
}
