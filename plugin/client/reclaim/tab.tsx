// The manager's Reclaim tab: what nothing needs any more, by category.

import { useState } from "react";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { size } from "../format";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { Problem } from "../parts";
import { t } from "./words";

const load = (options: CallOptions) => call("sessions", "plan", { request: { verb: "gc", chosen: [] } }, options);

export function ReclaimTab() {
  const loaded = useLoaded(load);
  const [chosen, choose] = useState<string[]>([]);
  const plan = loaded.value;
  if (!plan) return <LoadState loaded={loaded} />;
  const goes = (each: { kind: string; optional: boolean }) => !each.optional || chosen.includes(each.kind);
  const toggle = (kind: string) =>
    choose(chosen.includes(kind) ? chosen.filter((each) => each !== kind) : [...chosen, kind]);
  return (
    <>
      <LoadState loaded={loaded} />
      <p className="dshkeep-quiet">{t(plan.categories.length > 0 ? "lead" : "nothing")}</p>
      {plan.categories.map((each) => (
        <label key={each.kind} className="dshkeep-bar">
          <input type="checkbox" checked={goes(each)} disabled={!each.optional} onChange={() => toggle(each.kind)} />
          <span className="dshkeep-grow">
            {each.name} ({each.count.toLocaleString()})
          </span>
          <span className="dshkeep-figure">{size(each.bytes)}</span>
        </label>
      ))}
      {plan.remarks.map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      <div className="dshkeep-bar dshkeep-actions">
        <ui.Button
          variant="primary"
          className="dshkeep-end"
          disabled={!plan.categories.some(goes)}
          onClick={() => runChange("sessions", { verb: "gc", chosen })}
        >
          {t("go")}
        </ui.Button>
      </div>
    </>
  );
}
