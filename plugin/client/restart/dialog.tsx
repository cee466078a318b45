// The confirmation of a restart or shutdown.

import { useCallback, useState } from "react";
import type { Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { useLoaded } from "../loading";
import { Modal, Problem, Working } from "../parts";
import { activity } from "../state";
import { failure, refreshPower } from "./power";
import { Running } from "./running";
import { t } from "./words";

export function PowerDialog({ action, onClose }: { action: "restart" | "shutdown"; onClose(): void }) {
  const [confirmed, setConfirmed] = useState(false);
  const [now, setNow] = useState(false);
  const [working, setWorking] = useState(false);
  const [refusal, setRefusal] = useState<Remark>();
  const load = useCallback(async () => {
    if (action === "restart") await call("restart", "admit", {});
    return call("restart", "power", {});
  }, [action]);
  const { value: power, error } = useLoaded(load, activity);
  const problem = refusal ?? error;

  async function go() {
    setWorking(true);
    setRefusal(undefined);
    try {
      await (action === "restart" ? call("restart", "restart", { now }) : call("restart", "shutdown", {}));
      onClose();
    } catch (thrown) {
      setRefusal(remarkOf(thrown));
    }
    setWorking(false);
    await refreshPower();
    failure.set(null); // The dialog shows the failure, so the notice need not.
  }

  return (
    <Modal
      title={t(action)}
      onClose={onClose}
      footer={
        <>
          <ui.Button variant="outline" data-modal-autofocus onClick={onClose}>
            {t("cancel")}
          </ui.Button>
          <ui.Button variant="primary" disabled={!confirmed || working || !power} onClick={go}>
            {t(action)}
          </ui.Button>
        </>
      }
    >
      <div className="dshkeep-power-dialog">
        {power && (
          <>
            <p>{t(`${action}.lead`, { minutes: power.wait_minutes })}</p>
            {action === "restart" && !power.same_process && <p>{t("newProcess")}</p>}
            <p>{t(power.running.length > 0 ? "running" : "nothingRunning")}</p>
            <Running running={power.running} />
            {action === "restart" && power.running.length > 0 && (
              <ui.Checkbox label={t("interrupt")} checked={now} onChange={setNow} />
            )}
            <ui.Checkbox label={t(`${action}.confirm`)} checked={confirmed} onChange={setConfirmed} />
          </>
        )}
        {working && <Working label={t(action === "restart" ? "checking" : "stopping")} />}
        {problem && <Problem remark={problem} />}
      </div>
    </Modal>
  );
}
