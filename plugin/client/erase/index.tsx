// The confirmation of an erase, and its outcome. It always asks, whatever the settings say.

import { useEffect, useState } from "react";
import type { ErasePlan, Erasure, Methods, Remark } from "../../shared/api";
import { call, type Progress, remarkOf } from "../api";
import { Remarks } from "../change/plan";
import { ui } from "../dsh";
import { PagedList } from "../paged";
import { Modal, Problem, Working } from "../parts";
import { fileName, kindName, placeName } from "../secrets/place";
import { t } from "../secrets/words";
import { signalChange } from "../state";

interface View {
  working?: "planning" | "erasing";
  progress?: Progress;
  plan?: ErasePlan;
  result?: Methods["sessions"]["erase"]["value"];
  error?: Remark;
}

export function EraseDialog({ erasure, onClose }: { erasure: Erasure; onClose(attempted: boolean): void }) {
  const [{ working, progress, plan, result, error }, show] = useState<View>({ working: "planning" });
  const [attempted, setAttempted] = useState(false);
  const close = () => working !== "erasing" && onClose(attempted);

  useEffect(() => {
    const onProgress = (progress: Progress) => show({ working: "planning", progress });
    call("sessions", "erasePlan", erasure, { onProgress }).then(
      (plan) => show({ plan }),
      (thrown) => show({ error: remarkOf(thrown) }),
    );
  }, [erasure]);

  async function erase() {
    if (!plan) return;
    setAttempted(true);
    show({ working: "erasing" });
    const onProgress = (progress: Progress) => show({ working: "erasing", progress });
    try {
      show({ result: await call("sessions", "erase", { ...erasure, digest: plan.digest }, { onProgress }) });
    } catch (thrown) {
      show({ error: remarkOf(thrown) });
    }
    signalChange(); // A failure may have come halfway.
  }

  return (
    <Modal
      title={t("title")}
      onClose={close}
      footer={
        <>
          <ui.Button variant="outline" data-modal-autofocus disabled={working === "erasing"} onClick={close}>
            {t(result || error ? "done" : "cancel")}
          </ui.Button>
          {!result && !error && (
            <ui.Button variant="outline" className="dshkeep-danger" disabled={!plan?.places.length} onClick={erase}>
              {t("erase")}
            </ui.Button>
          )}
        </>
      }
    >
      <div className="dshkeep-plan">
        {plan && <PlanView plan={plan} />}
        {working && <Working label={t(working)} progress={progress} />}
        {result && (
          <>
            <p role="status">{t("erased", { count: result.erased })}</p>
            <Remarks title={t("unreached")} remarks={result.unreached} urgent />
            <Remarks title={t("remarks")} remarks={result.remarks} />
          </>
        )}
        {error && <Problem remark={error} />}
      </div>
    </Modal>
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
            <span className="dshkeep-figure">{t("matches", { count: place.matches })}</span>
          </li>
        )}
      </PagedList>
      <Remarks title={t("unreachable")} remarks={plan.unreached} urgent />
    </>
  );
}
