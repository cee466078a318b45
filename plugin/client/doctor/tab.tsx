// The manager's Doctor tab: the findings, their repair, and re-homing a project that has moved.

import { type FormEvent, useEffect, useState } from "react";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { RemarkText } from "../parts";
import { addStyle } from "../style";
import css from "./style.css";
import { t } from "./words";

const load = (options: CallOptions) => call("sessions", "doctor", {}, options);

export function DoctorTab() {
  useEffect(() => addStyle(css), []);
  const loaded = useLoaded(load);
  const report = loaded.value;
  if (!report) return <LoadState loaded={loaded} />;
  const groups = (["fixable", "unfixable", "notes"] as const).filter((name) => report[name].length > 0);
  const isUnsure = report.notes.some((note) => note.by_name);
  return (
    <div className="dshkeep-doctor">
      <LoadState loaded={loaded} />
      {report.fixable.length + report.unfixable.length === 0 && <p>{t(isUnsure ? "unsure" : "sound")}</p>}
      {groups.map((name) => (
        <section key={name} aria-label={t(name)}>
          <h3>{t(name)}</h3>
          <ul>
            {report[name].map((remark) => (
              <li key={remark.message}>
                <RemarkText remark={remark} />
                {remark.by_name && (
                  <ui.Button
                    variant="outline"
                    onClick={() => runChange("sessions", { verb: "repair", ids: [remark.id ?? ""] })}
                  >
                    {t("repairThis")}
                  </ui.Button>
                )}
              </li>
            ))}
          </ul>
          {name === "fixable" && (
            <ui.Button variant="primary" onClick={() => runChange("sessions", { verb: "repair" })}>
              {t("repair")}
            </ui.Button>
          )}
        </section>
      ))}
      <Move key={report.moved_from} from={report.moved_from ?? ""} />
    </div>
  );
}

function Move({ from }: { from: string }) {
  const [typed, type] = useState({ old: from, new: "", ids: "" });
  function move(event: FormEvent) {
    event.preventDefault();
    void runChange("sessions", { verb: "mv", ...typed, ids: typed.ids.split(/[\s,]+/).filter(Boolean) });
  }
  return (
    <section aria-label={t("moved")}>
      <h3>{t("moved")}</h3>
      <form className="dshkeep-bar" onSubmit={move}>
        {(["old", "new", "ids"] as const).map((name) => (
          <ui.Input
            key={name}
            className="dshkeep-grow"
            aria-label={t(name)}
            placeholder={t(name)}
            value={typed[name]}
            onChange={(event) => type({ ...typed, [name]: event.target.value })}
          />
        ))}
        <ui.Button type="submit" variant="outline" disabled={!typed.old.trim() || !typed.new.trim()}>
          {t("move")}
        </ui.Button>
      </form>
    </section>
  );
}
