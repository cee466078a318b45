// What every tab shows during a restart or after a shutdown.

import { useEffect } from "react";
import { call } from "../api";
import { rescueFocus, ui } from "../dsh";
import { Problem, Working } from "../parts";
import { useStore } from "../store";
import { t as shared } from "../words";
import { Banner } from "./banner";
import { failure, isAsking, power, steer } from "./power";
import { Running } from "./running";
import { t } from "./words";

export function PowerNotice() {
  const now = useStore(power);
  const failed = useStore(failure);
  const phase = now?.phase ?? "idle";
  const isInDialog = useStore(isAsking) && (phase === "idle" || phase === "checking");
  const isShown = !isInDialog && (phase !== "idle" || failed !== null);
  // Its buttons go with each phase, and one of them may have had the focus.
  useEffect(() => (isShown && phase !== "restarting" ? rescueFocus : undefined), [isShown, phase]);
  if (!isShown) return null;
  return (
    <Banner label={t("group")}>
      {now?.phase === "stopping" && now.away && <p role="status">{t("stopped")}</p>}
      {now && now.phase !== "idle" && !(now.phase === "stopping" && now.away) && (
        <Working label={t(now.phase, { seconds: now.seconds_left ?? 0 })} />
      )}
      {now?.phase === "waiting" && <Running running={now.running} />}
      {(phase === "checking" || phase === "waiting") && (
        <div className="dshkeep-power-buttons">
          <ui.Button size="sm" variant="outline" onClick={() => steer(call("restart", "cancel", {}))}>
            {t("cancelRestart")}
          </ui.Button>
          {phase === "waiting" && (
            <ui.Button size="sm" variant="outline" onClick={() => steer(call("restart", "restart", { now: true }))}>
              {t("restartNow")}
            </ui.Button>
          )}
        </div>
      )}
      {failed && (
        <>
          <Problem remark={failed} />
          <ui.Button size="sm" variant="outline" onClick={() => failure.set(null)}>
            {shared("close")}
          </ui.Button>
        </>
      )}
    </Banner>
  );
}
