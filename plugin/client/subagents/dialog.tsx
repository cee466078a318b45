// The subagents of one session, or of all, each with its delete button.

import { useCallback, useId, useState } from "react";
import type { SubagentInfo } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { shortId, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { LiveList } from "../paged";
import { Modal, Problem, Working } from "../parts";
import { activity } from "../state";
import { t } from "./words";

interface Props {
  sessionId: string;
  onClose(): void;
}

export function SubagentsDialog({ sessionId, onClose }: Props) {
  const tabs = useId();
  const [scope, setScope] = useState<"own" | "all">("own");
  const [deleting, setDeleting] = useState<ReadonlySet<string>>(new Set());
  const load = useCallback(
    (options: CallOptions) => call("subagents", "list", scope === "own" ? { parent: sessionId } : {}, options),
    [scope, sessionId],
  );
  const { value, error, progress } = useLoaded(load, activity);
  const rows = value?.subagents ?? [];
  const idle = rows.filter((row) => row.idle && !deleting.has(row.id)).map((row) => row.id);

  async function remove(ids: string[], stop: boolean) {
    setDeleting((before) => new Set([...before, ...ids]));
    await runChange("subagents", { verb: "rm", ids, stop, asked_from: sessionId });
    const settled = new Set(ids);
    setDeleting((before) => new Set([...before].filter((id) => !settled.has(id))));
  }

  return (
    <Modal
      title={t("title")}
      onClose={onClose}
      footer={
        <ui.Button variant="outline" disabled={idle.length === 0} onClick={() => remove(idle, false)}>
          {t("deleteIdle", { count: idle.length })}
        </ui.Button>
      }
    >
      <ui.SegmentedControl
        id={tabs}
        className="dshkeep-subagent-tabs"
        label={t("scope")}
        value={scope}
        options={(["own", "all"] as const).map((each) => ({ value: each, label: t(each) }))}
        onChange={setScope}
      />
      <div className="dshkeep-subagents" role="tabpanel" id={`${tabs}-${scope}-panel`} aria-label={t(scope)}>
        {error && <Problem remark={error} />}
        {!value && !error && <Working label={t("loading")} progress={progress} />}
        {value && rows.length === 0 && <p className="dshkeep-quiet">{t("none")}</p>}
        <LiveList key={scope} rows={rows} idOf={(row) => row.id} label={t("title")}>
          {(row) => (
            <Row
              key={row.id}
              row={row}
              showParent={scope === "all" || row.parent !== sessionId}
              deleting={deleting.has(row.id)}
              onDelete={() => remove([row.id], true)}
            />
          )}
        </LiveList>
      </div>
    </Modal>
  );
}

interface RowProps {
  row: SubagentInfo;
  showParent: boolean;
  deleting: boolean;
  onDelete(): void;
}

function Row({ row, showParent, deleting, onDelete }: RowProps) {
  const name = titleOf(row);
  const parent = showParent && t("parent", { title: titleOf({ title: row.parent_title }) });
  return (
    <li className="dshkeep-subagent" aria-busy={deleting}>
      <div className="dshkeep-subagent-text">
        <div className="dshkeep-clipped">{name}</div>
        <div className="dshkeep-clipped dshkeep-quiet">
          <span className="dshkeep-code" title={row.id}>
            {shortId(row.id)}
          </span>
          {[size(row.bytes), parent].filter(Boolean).map((fact) => ` · ${fact}`)}
        </div>
      </div>
      {row.kind === "teammate" && <ui.Tag>{t("teammate")}</ui.Tag>}
      {(row.mode === "one-shot" || row.mode === "continuable") && <ui.Tag>{t(row.mode)}</ui.Tag>}
      <ui.Tag tone={row.busy ? "success" : "neutral"}>{t(row.busy ? "running" : "idle")}</ui.Tag>
      {/* Not `disabled`: focus must be able to return here from a cancelled plan. */}
      <ui.Button
        size="sm"
        aria-label={t("delete", { name })}
        aria-disabled={deleting}
        onClick={deleting ? undefined : onDelete}
      >
        {deleting ? <ui.StateDot state="ongoing" /> : <ui.IconTrashOutlineRegular size={14} />}
      </ui.Button>
    </li>
  );
}
