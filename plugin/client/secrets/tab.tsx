// The Secrets tab: scan for keys, and erase them or a typed string.

import { type FormEvent, useState } from "react";
import type { Progress } from "../../shared/api";
import type { Erase, Finding, Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { erase } from "../erase";
import { Problem, Working } from "../parts";
import { Picker, RowText } from "../picker";
import { kindName, placeName } from "./place";
import { t } from "./words";

const NAMED_PLACES = 3;
const keyOf = (finding: Finding) => finding.id;

interface Scan {
  working?: boolean;
  progress?: Progress;
  findings?: Finding[];
  remarks?: Remark[];
}

export function SecretsTab() {
  // Not `useLoaded`: a scan reads every log, which is too much to repeat at each change to a session.
  const [{ working, progress, findings, remarks }, setScan] = useState<Scan>({});
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [text, setText] = useState("");
  const ids = (findings ?? []).map(keyOf).filter((id) => chosen.has(id));

  async function scan() {
    setScan({ working: true });
    const onProgress = (progress: Progress) => setScan({ working: true, progress });
    setScan(await call("sessions", "secrets", {}, { onProgress }).catch((thrown) => ({ remarks: [remarkOf(thrown)] })));
  }

  function eraseTyped(event: FormEvent) {
    event.preventDefault();
    if (text.trim()) void eraseAndScan({ text });
  }

  async function eraseAndScan(erasure: Erase) {
    if (!(await erase(erasure))) return;
    if ("text" in erasure) setText("");
    if (findings) await scan();
  }

  return (
    <>
      <div className="dshkeep-bar">
        <span className="dshkeep-quiet dshkeep-grow">{t("lead")}</span>
        <ui.Button variant="outline" disabled={working} onClick={scan}>
          {t("scan")}
        </ui.Button>
      </div>
      {working && <Working label={t("scanning")} progress={progress} />}
      {remarks?.map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      {findings?.length === 0 && <p className="dshkeep-quiet">{t("nothing")}</p>}
      <Picker label={t("findings")} rows={findings ?? []} keyOf={keyOf} chosen={chosen} onChoose={setChosen}>
        {(finding) => <FindingRow finding={finding} />}
      </Picker>
      <form className="dshkeep-bar dshkeep-actions" onSubmit={eraseTyped}>
        <div className="dshkeep-grow">
          {/* It has no name, so that no submission could put it in a URL. */}
          <ui.Input
            type="password"
            autoComplete="off"
            aria-label={t("field")}
            placeholder={t("field")}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </div>
        <ui.Button type="submit" variant="outline" disabled={!text.trim()}>
          {t("eraseTyped")}
        </ui.Button>
        <ui.Button
          type="button"
          variant="primary"
          disabled={ids.length === 0}
          onClick={() => eraseAndScan({ findings: ids })}
        >
          {t("eraseChosen")}
        </ui.Button>
      </form>
    </>
  );
}

function FindingRow({ finding }: { finding: Finding }) {
  const names = [...new Set(finding.where.map(placeName))];
  const kinds = [...new Set(finding.where.map((place) => kindName(place.kind)))];
  const others = names.length > NAMED_PLACES ? [t("others", { count: names.length - NAMED_PLACES })] : [];
  return (
    <RowText
      name={finding.masked}
      tags={<ui.Tag>{finding.rule}</ui.Tag>}
      facts={[kinds.join(", "), ...names.slice(0, NAMED_PLACES), ...others].join(" · ")}
      figure={t("matches", { count: finding.count })}
    />
  );
}
