// The confirmation of a restart or shutdown.

import { useCallback, useEffect, useRef, useState } from "react";
import type { Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { useLoaded } from "../loading";
import { Modal, Problem, Working } from "../parts";
import { activity } from "../state";
import { failure, isAsking, refreshPower, steer } from "./power";
import { Running } from "./running";
import { t } from "./words";

const CANCEL_AGAIN_MS = 100;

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
  const isChecking = useRef(false);
  const cancelButton = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    isAsking.set(true);
    return () => {
      failure.set(null);
      isAsking.set(false);
    };
  }, []);

  async function cancel() {
    onClose();
    // A cancel can overtake the request that it is meant for, so repeat it until that has been answered.
    while (isChecking.current) {
      await steer(call("restart", "cancel", {}));
      await new Promise((done) => setTimeout(done, CANCEL_AGAIN_MS));
    }
  }

  async function go() {
    cancelButton.current?.focus(); // The pressed button is about to be disabled, which drops the focus.
    setWorking(true);
    setRefusal(undefined);
    isChecking.current = action === "restart";
    try {
      await (action === "restart" ? call("restart", "restart", { now }) : call("restart", "shutdown", {}));
      onClose();
    } catch (thrown) {
      setRefusal(remarkOf(thrown));
    }
    isChecking.current = false;
    setWorking(false);
    await refreshPower();
  }

  return (
    <Modal
      title={t(action)}
      onClose={cancel}
      footer={
        <>
          <ui.Button ref={cancelButton} variant="outline" data-modal-autofocus onClick={cancel}>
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
            {action === "restart" && power.held > 0 && <p>{t("held")}</p>}
            <ui.Checkbox label={t(`${action}.confirm`)} checked={confirmed} onChange={setConfirmed} />
          </>
        )}
        {working && <Working label={t(action === "restart" ? "checking" : "stopping")} />}
        {problem && <Problem remark={problem} />}
      </div>
    </Modal>
  );
}
