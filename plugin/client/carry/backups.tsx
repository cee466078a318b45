// The Backups tab: look into a backup, read its sessions, restore some, or bring it up to date.

import { type FormEvent, useCallback, useDeferredValue, useMemo, useState } from "react";
import type { Backup, BackupRow, BackupSession } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runFlow } from "../change";
import { Remarks } from "../change/plan";
import { Choice } from "../choice";
import { ui } from "../dsh";
import { ago, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { folded, folderName, LoadState, ParentName, SearchField, type TabProps } from "../manager/tab";
import { Picker, RowButton, RowText } from "../picker";
import { Split, useReader } from "../read/split";
import { t as read } from "../read/words";
import { t as sessions } from "../sessions/words";
import { FolderField } from "./folder";
import { importFrom } from "./import";
import { t } from "./words";

const ANOTHER = "";
const loadKnown = (options: CallOptions) => call("sessions", "backups", {}, options);
const keyOf = (session: BackupSession) => session.id;

export function BackupsTab(manager: TabProps) {
  const loaded = useLoaded(loadKnown);
  const [picked, pick] = useState<string>();
  const [typed, type] = useState("");
  const [opened, open] = useState("");
  const known = loaded.value;
  if (!known) return <LoadState loaded={loaded} />;
  const chosen = picked === undefined ? known[0] : known.find(({ path }) => path === picked);
  const shown = chosen?.path ?? opened;
  const target = chosen?.path ?? typed.trim();

  function submit(event: FormEvent) {
    event.preventDefault();
    open(target);
  }
  async function backUpNow() {
    const done = await backUp(target);
    if (done) pick(done.path);
  }
  return (
    <>
      <form className="dshkeep-bar dshkeep-carry-folders" onSubmit={submit}>
        {known.length > 0 && (
          <Choice
            label={t("backup")}
            value={chosen?.path ?? ANOTHER}
            options={[...known.map(({ path }) => [path, path] as const), [ANOTHER, t("another")]]}
            onChange={pick}
          />
        )}
        {chosen ? (
          <LastSuccess backup={chosen} />
        ) : (
          <>
            <FolderField label={t("backup.folder")} value={typed} onChange={type} />
            <ui.Button type="submit" variant="outline" disabled={!target}>
              {t("open")}
            </ui.Button>
          </>
        )}
        <ui.Button type="button" variant="outline" disabled={!target} onClick={backUpNow}>
          {t("backUp")}
        </ui.Button>
      </form>
      {shown ? (
        <Contents key={shown} backup={shown} manager={manager} />
      ) : (
        <p className="dshkeep-quiet">{t("backup.intro")}</p>
      )}
    </>
  );
}

function LastSuccess({ backup: { last_success } }: { backup: BackupRow }) {
  return (
    <span className="dshkeep-grow dshkeep-quiet">
      {last_success ? t("backup.last", { when: ago(last_success) }) : t("backup.never")}
    </span>
  );
}

/** It asks first, since a mistyped folder would get a copy of every conversation. */
function backUp(backup: string) {
  return runFlow<string, string, Backup>(
    {
      plan: () => call("sessions", "backupFolder", { backup }),
      apply: (path, options) => call("sessions", "backUpTo", { backup: path }, options),
      showsResult: () => true,
      look: ({ plan, result }) => ({
        title: t("backUp"),
        confirm: t("backUp.confirm"),
        applying: t("backUp.busy"),
        permanent: false,
        body: result ? <Outcome result={result} /> : plan && <p>{t("backUp.lead", { path: plan })}</p>,
      }),
    },
    backup,
  );
}

function Outcome({ result: { copied, unreached, remarks } }: { result: Backup }) {
  return (
    <>
      <p className="dshkeep-plan-lead" role="status">
        {t(unreached.length > 0 ? "backUp.partly" : copied > 0 ? "backUp.done" : "backUp.same", { count: copied })}
      </p>
      <Remarks title={t("leftOut")} remarks={unreached} urgent />
      <Remarks title={t("notes")} remarks={remarks} />
    </>
  );
}

function Contents({ backup, manager }: { backup: string; manager: TabProps }) {
  const reader = useReader();
  const loaded = useLoaded(useCallback((options) => call("sessions", "backupList", { backup }, options), [backup]));
  const [text, setText] = useState("");
  const [onlyGone, setOnlyGone] = useState(false);
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const query = folded(useDeferredValue(text));
  const rows = useMemo(
    () =>
      (loaded.value ?? []).filter(
        (row) => !(onlyGone && row.here) && folded(`${titleOf(row)} ${row.workspace ?? ""}`).includes(query),
      ),
    [loaded.value, onlyGone, query],
  );
  if (!loaded.value) return <LoadState loaded={loaded} />;

  const show = ({ id }: BackupSession, focus = false) => reader.show({ session: id, backup, focus });
  const restore = async (ids: string[]) => (await importFrom(backup, ids)) && setChosen(new Set());
  return (
    <Split
      reader={reader}
      manager={manager}
      actions={({ about }) => (
        <ui.Button size="sm" variant="outline" className="dshkeep-end" onClick={() => restore([about.id])}>
          {t("restoreThis")}
        </ui.Button>
      )}
    >
      <div className="dshkeep-bar">
        <SearchField label={t("backup.search")} value={text} onChange={setText} />
        <ui.Checkbox label={t("gone")} checked={onlyGone} onChange={setOnlyGone} />
        <ui.Button size="sm" onClick={() => setChosen(new Set(chosen.size > 0 ? [] : rows.map(keyOf)))}>
          {t(chosen.size > 0 ? "selectNone" : "selectAll")}
        </ui.Button>
      </div>
      <LoadState loaded={loaded} />
      {rows.length === 0 && <p className="dshkeep-quiet">{sessions(loaded.value.length ? "noMatch" : "noSessions")}</p>}
      <Picker
        label={t("backup.sessions")}
        rows={rows}
        keyOf={keyOf}
        chosen={chosen}
        onChoose={setChosen}
        onOpen={(row) => show(row, true)}
        onShow={reader.target && show}
        isShown={(row) => row.id === reader.target?.session}
      >
        {(row) => (
          <>
            <RowView row={row} />
            {!reader.target && <RowButton label={read("read")} onClick={() => show(row, true)} />}
          </>
        )}
      </Picker>
      <div className="dshkeep-bar dshkeep-actions">
        <span role="status" className="dshkeep-grow">
          {chosen.size > 0 ? t("selected", { count: chosen.size }) : t("count", { count: rows.length })}
        </span>
        <ui.Button variant="primary" disabled={chosen.size === 0} onClick={() => restore([...chosen])}>
          {t("restore")}
        </ui.Button>
      </div>
    </Split>
  );
}

function RowView({ row }: { row: BackupSession }) {
  return (
    <RowText
      name={titleOf(row)}
      tags={
        <>
          {row.kind !== "session" && <ui.Tag>{sessions(`kind.${row.kind}`)}</ui.Tag>}
          {!row.here && <ui.Tag tone="info">{t("gone")}</ui.Tag>}
          <ParentName title={row.parent_title} />
        </>
      }
      facts={[folderName(row.workspace), ago(row.last_active)].filter(Boolean).join(" · ")}
      figure={size(row.bytes)}
    />
  );
}
