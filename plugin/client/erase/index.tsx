// Erasing a string: its plan and its outcome. It always asks, whatever the settings say.

import type { Erase, ErasePlan, EraseResult } from "../../shared/documents";
import { call } from "../api";
import { runFlow } from "../change";
import { Remarks } from "../change/plan";
import { ui } from "../dsh";
import { PagedList } from "../paged";
import { forgetSearch } from "../search/results";
import { fileName, kindName, placeName } from "../secrets/place";
import { t as secrets } from "../secrets/words";
import { t } from "./words";

/** Resolves to whether anything may have changed: an erase that failed can have got halfway. */
export async function erase(erasure: Erase): Promise<boolean> {
  let attempted = false;
  await runFlow<Erase, ErasePlan, EraseResult>(
    {
      plan: (request, options) => call("sessions", "erasePlan", request, options),
      apply({ digest }, options) {
        attempted = true;
        forgetSearch();
        return call("sessions", "erase", { ...erasure, digest }, options);
      },
      showsResult: () => true,
      look: ({ plan, result }) => ({
        title: t("title"),
        confirm: t("erase"),
        planning: t("planning"),
        applying: t("erasing"),
        close: t("done"),
        permanent: true,
        empty: plan?.places.length === 0,
        body: result ? <ResultView result={result} /> : plan && <PlanView plan={plan} />,
      }),
    },
    erasure,
  );
  return attempted;
}

function ResultView({ result }: { result: EraseResult }) {
  return (
    <>
      <p role="status">{t("erased", { count: result.erased })}</p>
      <Remarks title={t("unreached")} remarks={result.unreached} urgent />
      <Remarks title={t("remarks")} remarks={result.remarks} />
    </>
  );
}

function PlanView({ plan }: { plan: ErasePlan }) {
  return (
    <>
      {plan.places.length === 0 ? (
        <p>{t("noMatch")}</p>
      ) : (
        <p>
          {t("plan", { count: plan.matches })} <strong>{t("forGood")}</strong>
        </p>
      )}
      {plan.contexts.length > 0 && (
        <>
          <p>{t("contexts")}</p>
          <ul>
            {plan.contexts.map((context) => (
              <li key={context}>
                <code>{context}</code>
              </li>
            ))}
          </ul>
        </>
      )}
      <PagedList rows={plan.places} label={t("places")}>
        {(place) => (
          <li key={place.path} className="dshkeep-bar" title={place.path}>
            <span className="dshkeep-clipped dshkeep-grow">
              {[fileName(place), placeName(place)].filter(Boolean).join(" · ")}
            </span>
            <ui.Tag>{kindName(place.kind)}</ui.Tag>
            <span className="dshkeep-figure">{secrets("matches", { count: place.matches })}</span>
          </li>
        )}
      </PagedList>
      <Remarks title={t("unreachable")} remarks={plan.unreached} urgent />
    </>
  );
}
