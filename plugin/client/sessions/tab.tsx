// The Sessions tab: find and select sessions, then archive, pin or delete them.

import { useDeferredValue, useMemo, useState } from "react";
import type { SessionRow, Verbs } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { exportSessions } from "../carry/export";
import { ImportButton } from "../carry/import";
import { t as carry } from "../carry/words";
import { runChange } from "../change";
import { ui } from "../dsh";
import { ago, isSubagent, shortId, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { folded, folderNames, LoadState, ParentName, type TabProps } from "../manager/tab";
import { Picker, RowButton, RowText } from "../picker";
import { Split, useReader } from "../read/split";
import { t as read } from "../read/words";
import { activity } from "../state";
import { Filters, NO_FILTER, type Order, testOf } from "./filters";
import { t } from "./words";

const NOT_DAMAGE: Record<string, "newer" | "sqlite"> = { "newer-format": "newer", sqlite: "sqlite" };
const ORDERS = {
  newest: (a: Row, b: Row) => b.time - a.time,
  oldest: (a: Row, b: Row) => a.time - b.time,
  largest: (a: Row, b: Row) => b.session.bytes - a.session.bytes,
};

interface Row {
  session: SessionRow;
  time: number;
  text: string;
}

const load = (options: CallOptions) => call("sessions", "list", {}, options);
const keyOf = (session: SessionRow) => session.id;

export function SessionsTab(manager: TabProps) {
  const reader = useReader();
  const loaded = useLoaded(load, activity);
  const [wanted, setFilter] = useState(NO_FILTER);
  const [order, setOrder] = useState<Order>("newest");
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [spared, setSpared] = useState(0);
  const query = folded(useDeferredValue(wanted.text));

  const { byId, rows, workspaces, folders } = useMemo(() => {
    const sessions = loaded.value ?? [];
    return {
      byId: new Map(sessions.map((session) => [session.id, session])),
      rows: sessions.map((session) => ({
        session,
        time: Date.parse(session.last_active),
        text: folded(`${session.title ?? ""} ${session.label ?? ""} ${session.id}`),
      })),
      folders: folderNames(sessions),
      workspaces: [...new Set(sessions.flatMap((session) => session.workspace ?? []))].sort(),
    };
  }, [loaded.value]);
  const filter = { ...wanted, workspace: workspaces.includes(wanted.workspace) ? wanted.workspace : "" };
  const shown = useMemo(() => {
    const passes = testOf(filter);
    return rows
      .filter(({ session, text }) => text.includes(query) && passes(session))
      .sort(ORDERS[order])
      .map((row) => row.session);
  }, [rows, query, order, filter.workspace, filter.kind, filter.state, filter.age, filter.size]);
  const selected = [...chosen].flatMap((id) => byId.get(id) ?? []);
  const hidden = selected.length - shown.filter((session) => chosen.has(session.id)).length;
  const all = [...byId.values()];
  const going = all.filter(({ id, owners }) => chosen.has(id) || owners.some((owner) => chosen.has(owner)));

  function select(sessions: SessionRow[], left = 0) {
    setChosen(new Set(sessions.map((session) => session.id)));
    setSpared(left);
  }
  function sweep(sessions: SessionRow[]) {
    const allowed = sessions.filter((session) => !session.protected);
    select(allowed, sessions.length - allowed.length);
  }
  function widen(group: "team" | "family") {
    const groups = new Set(selected.flatMap((session) => session[group] ?? []));
    select(all.filter((session) => chosen.has(session.id) || groups.has(session[group] ?? "")));
  }
  const ids = selected.map(keyOf);
  const run = async (request: Verbs["sessions"]) => (await runChange("sessions", request)) && select([]);
  const marks = [
    ["archive", selected.some((session) => !session.archived)],
    ["unarchive", selected.some((session) => session.archived)],
    ["pin", selected.some((session) => !session.pinned)],
    ["unpin", selected.some((session) => session.pinned)],
  ] as const;
  const selectors = [
    ["all", () => sweep(shown), true],
    ["none", () => select([]), selected.length > 0],
    ["subagents", () => sweep(shown.filter(isSubagent)), true],
    ["team", () => widen("team"), selected.some(isSubagent)],
    ["family", () => widen("family"), selected.length > 0],
  ] as const;

  const show = ({ id }: SessionRow, focus = false) => reader.show({ session: id, focus });

  return (
    <Split reader={reader} manager={manager}>
      <Filters filter={filter} onFilter={setFilter} order={order} onOrder={setOrder} workspaces={workspaces} />
      <div className="dshkeep-bar">
        <span className="dshkeep-quiet">{t("select")}</span>
        {selectors.map(([name, onClick, possible]) => (
          <ui.Button key={name} size="sm" disabled={!possible} onClick={onClick}>
            {t(`select.${name}`)}
          </ui.Button>
        ))}
        <div className="dshkeep-bar dshkeep-end">
          <ImportButton />
          <ui.Button size="sm" variant="outline" disabled={ids.length === 0} onClick={() => exportSessions(ids)}>
            {carry("export")}
          </ui.Button>
        </div>
      </div>
      <LoadState loaded={loaded} />
      {loaded.value && shown.length === 0 && (
        <p className="dshkeep-quiet">{t(rows.length ? "noMatch" : "noSessions")}</p>
      )}
      <Picker
        label={t("tab")}
        rows={shown}
        keyOf={keyOf}
        chosen={chosen}
        onChoose={(next) => {
          setChosen(next);
          setSpared(0);
        }}
        onOpen={(session) => show(session, true)}
        onShow={reader.target && show}
        isShown={(session) => session.id === reader.target?.session}
      >
        {(session) => (
          <>
            <RowView session={session} folder={folders.get(session.workspace)} />
            {!reader.target && <RowButton label={read("read")} onClick={() => show(session, true)} />}
          </>
        )}
      </Picker>
      <div className="dshkeep-bar dshkeep-actions">
        <span role="status" className="dshkeep-grow">
          {ids.length === 0
            ? t("count", { count: shown.length, size: total(shown) })
            : t("selected", { count: selected.length, size: total(going) })}
          {going.length > selected.length && t("along", { count: going.length - selected.length })}
          {hidden > 0 && <span className="dshkeep-hint dshkeep-quiet">{t("hidden", { count: hidden })}</span>}
          {spared > 0 && <span className="dshkeep-hint dshkeep-quiet">{t("spared", { count: spared })}</span>}
        </span>
        <div className="dshkeep-bar dshkeep-end dshkeep-verbs">
          {marks.map(([verb, possible]) => (
            <ui.Button key={verb} size="sm" variant="outline" disabled={!possible} onClick={() => run({ verb, ids })}>
              {t(verb)}
            </ui.Button>
          ))}
          <ui.Button variant="primary" disabled={ids.length === 0} onClick={() => run({ verb: "rm", ids, stop: true })}>
            {t("delete")}
          </ui.Button>
        </div>
      </div>
    </Split>
  );
}

const total = (sessions: SessionRow[]) => size(sessions.reduce((sum, session) => sum + session.bytes, 0));

function RowView({ session, folder }: { session: SessionRow; folder: string | undefined }) {
  const facts = [shortId(session.id), folder, t("paths", { count: session.files }), ago(session.last_active)];
  const tags = (
    <>
      {session.kind !== "session" && <ui.Tag>{t(`kind.${session.kind}`)}</ui.Tag>}
      {session.busy ? <ui.Tag tone="success">{t("running")}</ui.Tag> : session.live && <ui.Tag>{t("open")}</ui.Tag>}
      {session.pinned && <ui.Tag>{t("pinned")}</ui.Tag>}
      {session.archived && <ui.Tag>{t("archived")}</ui.Tag>}
      {session.empty && <ui.Tag>{t("empty")}</ui.Tag>}
      {session.problem && !session.leftover && (
        <ui.Tag tone="warning">{t(NOT_DAMAGE[session.problem] ?? "damaged")}</ui.Tag>
      )}
      {session.leftover && <ui.Tag tone="warning">{t(`leftover.${session.leftover}`)}</ui.Tag>}
      <ParentName title={session.parent_title} />
    </>
  );
  return (
    <RowText
      name={titleOf(session)}
      tags={tags}
      facts={facts.filter(Boolean).join(" · ")}
      figure={
        <>
          {size(session.bytes)}
          {session.shared_bytes > 0 && (
            <span className="dshkeep-quiet">{t("shared", { size: size(session.shared_bytes) })}</span>
          )}
        </>
      }
    />
  );
}
