// The manager's Reclaim tab: what nothing needs any more, by category.

import { useCallback, useState } from "react";
import type { Category } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { size } from "../format";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { Problem } from "../parts";
import { t } from "./words";

export function GcTab() {
  const [chosen, choose] = useState<string[]>([]);
  const removedByHand = chosen.includes("missing");
  const loaded = useLoaded(
    useCallback(
      (options: CallOptions) =>
        call("sessions", "plan", { request: { verb: "gc", chosen: removedByHand ? ["missing"] : [] } }, options),
      [removedByHand],
    ),
  );
  const plan = loaded.error ? undefined : loaded.value;
  const goes = (each: Category) => !each.optional || chosen.includes(each.kind);
  const toggle = (kind: string) =>
    choose(chosen.includes(kind) ? chosen.filter((each) => each !== kind) : [...chosen, kind]);
  const state = (
    <>
      <LoadState loaded={loaded} />
      {(removedByHand || loaded.error?.waivable) && (
        <label className="dshkeep-bar">
          <input type="checkbox" checked={removedByHand} onChange={() => toggle("missing")} />
          <span className="dshkeep-grow">{t("removedByHand")}</span>
        </label>
      )}
    </>
  );
  if (!plan) return state;
  return (
    <>
      {state}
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
      {[...plan.spared, ...plan.remarks].map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      <div className="dshkeep-bar dshkeep-actions">
        <ui.Button
          variant="outline"
          className="dshkeep-end"
          disabled={!plan.categories.some(goes)}
          onClick={() => runChange("sessions", { verb: "gc", chosen, purge: true })}
        >
          {t("forGood")}
        </ui.Button>
        <ui.Button
          variant="primary"
          disabled={!plan.categories.some(goes)}
          onClick={() => runChange("sessions", { verb: "gc", chosen })}
        >
          {t("go")}
        </ui.Button>
      </div>
    </>
  );
}
