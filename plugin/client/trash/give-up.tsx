// Giving up an operation that cannot be finished: its plan, and then the deed.

import { useState } from "react";
import type { HistoryEntry, Methods, Remark } from "../../shared/api";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { titleOf } from "../format";
import { t } from "../manager/words";
import { Modal, Problem, RemarkText } from "../parts";
import { signalChange } from "../state";

const MOST_TITLES = 20;

export function GiveUp({ entry }: { entry: HistoryEntry }) {
  const [plan, setPlan] = useState<Methods["sessions"]["giveUp"]["value"]>();
  const [error, setError] = useState<Remark>();
  const title = t("giveUpOperation", { operation: entry.id });
  const close = () => {
    setPlan(undefined);
    setError(undefined);
    signalChange();
  };
  const ask = (confirmed: boolean) =>
    call("sessions", "giveUp", { operation: entry.id, confirmed }).then(confirmed ? close : setPlan, (thrown) =>
      setError(remarkOf(thrown)),
    );
  const titles = plan?.items.map(titleOf) ?? [];
  const shown = titles.length > MOST_TITLES ? [...titles.slice(0, MOST_TITLES), "…"] : titles;
  const footer = (
    <>
      <ui.Button variant="outline" onClick={close}>
        {t("cancel")}
      </ui.Button>
      <ui.Button variant="primary" disabled={!plan} onClick={() => ask(true)}>
        {t("giveUp")}
      </ui.Button>
    </>
  );
  return (
    <>
      <ui.Button size="sm" aria-label={title} onClick={() => ask(false)}>
        {t("askGiveUp")}
      </ui.Button>
      {(plan || error) && (
        <Modal title={title} onClose={close} footer={footer}>
          {entry.reason && <p>{entry.reason.message}</p>}
          {plan && <p>{plan.lead}</p>}
          {shown.length > 0 && <p>{t("staysInTrash", { titles: shown.join(", ") })}</p>}
          {plan?.remarks.map((remark) => (
            <p key={remark.message}>
              <RemarkText remark={remark} />
            </p>
          ))}
          {error && <Problem remark={error} />}
        </Modal>
      )}
    </>
  );
}
