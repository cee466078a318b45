// What every tab shows during a restart or after a shutdown.

import { createPortal } from "react-dom";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { Problem, Working } from "../parts";
import { useStore } from "../store";
import { t as shared } from "../words";
import { failure, power, refreshPower } from "./power";
import { Running } from "./running";
import { t } from "./words";

const act = (action: Promise<unknown>) => action.catch((error) => failure.set(remarkOf(error))).then(refreshPower);

export function PowerNotice() {
  const now = useStore(power);
  const failed = useStore(failure);
  if (!failed && (!now || now.phase === "idle")) return null;
  // In the body, to lie above DSH's settings, from which it is usually asked for.
  return createPortal(
    <section className="dshkeep-power" aria-label={t("group")}>
      {now?.phase === "stopping" && now.away && <p role="status">{t("stopped")}</p>}
      {now && now.phase !== "idle" && !(now.phase === "stopping" && now.away) && (
        <Working label={t(now.phase, { seconds: now.seconds_left ?? 0 })} />
      )}
      {now?.phase === "waiting" && (
        <>
          <Running running={now.running} />
          <div className="dshkeep-power-buttons">
            <ui.Button size="sm" variant="outline" onClick={() => act(call("restart", "cancel", {}))}>
              {t("cancelRestart")}
            </ui.Button>
            <ui.Button size="sm" variant="outline" onClick={() => act(call("restart", "restart", { now: true }))}>
              {t("restartNow")}
            </ui.Button>
          </div>
        </>
      )}
      {failed && (
        <>
          <Problem remark={failed} />
          <ui.Button size="sm" variant="outline" onClick={() => failure.set(null)}>
            {shared("close")}
          </ui.Button>
        </>
      )}
    </section>,
    document.body,
  );
}
