// Giving up an operation that cannot be finished.

import type { GivingUp, HistoryEntry } from "../../shared/documents";
import { call } from "../api";
import { runFlow } from "../change";
import { titleOf } from "../format";
import { RemarkText } from "../parts";
import { t } from "./words";

const MOST_TITLES = 20;

export function giveUp({ id, reason }: HistoryEntry, what: string) {
  return runFlow<string, GivingUp, GivingUp>(
    {
      plan: (operation) => call("sessions", "giveUp", { operation, confirmed: false }),
      apply: ({ operation }) => call("sessions", "giveUp", { operation, confirmed: true }),
      look: ({ plan }) => ({
        title: t("giveUpOperation", { what }),
        confirm: t("giveUp"),
        permanent: true,
        body: (
          <>
            {reason && <p>{reason.message}</p>}
            {plan && <PlanView plan={plan} />}
          </>
        ),
      }),
    },
    id,
  );
}

function PlanView({ plan }: { plan: GivingUp }) {
  const titles = plan.items.map(titleOf);
  const shown = titles.length > MOST_TITLES ? [...titles.slice(0, MOST_TITLES), "…"] : titles;
  return (
    <>
      <p>{plan.lead}</p>
      {shown.length > 0 && <p>{t("staysInTrash", { titles: shown.join(", ") })}</p>}
      {plan.remarks.map((remark) => (
        <p key={remark.message}>
          <RemarkText remark={remark} />
        </p>
      ))}
    </>
  );
}
