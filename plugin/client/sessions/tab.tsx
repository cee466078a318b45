// The Sessions tab: find, select and delete.

import { useDeferredValue, useMemo, useState } from "react";
import type { SessionRow } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { Choice } from "../choice";
import { ui } from "../dsh";
import { ago, isSubagent, shortId, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { folderName, LoadState, type TabProps } from "../manager/tab";
import { Picker, RowButton, RowText } from "../picker";
import { Split, useReader } from "../read/split";
import { t as read } from "../read/words";
import { activity } from "../state";
import { t } from "./words";

const KINDS = ["all", "session", "fork", "subagent", "teammate", "archived", "leftover"] as const;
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
const folded = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

function isOfKind(session: SessionRow, kind: (typeof KINDS)[number]): boolean {
  if (kind === "archived" || kind === "leftover") return Boolean(session[kind]);
  return kind === "all" || session.kind === kind;
}

export function SessionsTab(manager: TabProps) {
  const reader = useReader();
  const loaded = useLoaded(load, activity);
  const [typed, setTyped] = useState("");
  const [wantedWorkspace, setWorkspace] = useState("");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("all");
  const [order, setOrder] = useState<keyof typeof ORDERS>("newest");
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [spared, setSpared] = useState(0);
  const query = folded(useDeferredValue(typed));

  const { byId, rows, workspaces } = useMemo(() => {
    const sessions = loaded.value ?? [];
    return {
      byId: new Map(sessions.map((session) => [session.id, session])),
      rows: sessions.map((session) => ({
        session,
        time: Date.parse(session.last_active),
        text: folded(`${session.title ?? ""} ${session.label ?? ""} ${session.id}`),
      })),
      workspaces: [...new Set(sessions.flatMap((session) => session.workspace ?? []))].sort(),
    };
  }, [loaded.value]);
  const workspace = workspaces.includes(wantedWorkspace) ? wantedWorkspace : "";
  const shown = useMemo(
    () =>
      rows
        .filter(
          ({ session, text }) =>
            text.includes(query) && isOfKind(session, kind) && (!workspace || session.workspace === workspace),
        )
        .sort(ORDERS[order])
        .map((row) => row.session),
    [rows, query, kind, workspace, order],
  );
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
  async function remove() {
    const request = { verb: "rm" as const, ids: selected.map((session) => session.id), stop: true };
    if (await runChange("sessions", request, { alwaysAsk: selected.length > 1 })) select([]);
  }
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
      <div className="dshkeep-bar">
        <div className="dshkeep-grow">
          <ui.Input
            data-modal-autofocus
            icon={<ui.IconSearchOutlineRegular size={14} />}
            aria-label={t("search")}
            placeholder={t("search")}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </div>
        <Choice
          label={t("workspace")}
          value={workspace}
          onChange={setWorkspace}
          options={[["", t("anyWorkspace")], ...workspaces.map((path) => [path, path] as const)]}
        />
        <Choice
          label={t("kind")}
          value={kind}
          onChange={setKind}
          options={KINDS.map((each) => [each, t(`kinds.${each}`)])}
        />
        <Choice
          label={t("order")}
          value={order}
          onChange={setOrder}
          options={(["newest", "oldest", "largest"] as const).map((each) => [each, t(each)])}
        />
      </div>
      <div className="dshkeep-bar">
        <span className="dshkeep-quiet">{t("select")}</span>
        {selectors.map(([name, onClick, possible]) => (
          <ui.Button key={name} size="sm" disabled={!possible} onClick={onClick}>
            {t(`select.${name}`)}
          </ui.Button>
        ))}
        <span className="dshkeep-quiet dshkeep-end">{t("count", { count: shown.length, size: total(shown) })}</span>
      </div>
      <LoadState loaded={loaded} />
      {loaded.value && shown.length === 0 && (
        <p className="dshkeep-quiet">{t(rows.length ? "noMatch" : "noSessions")}</p>
      )}
      <Picker
        label={t("tab")}
        rows={shown}
        keyOf={(session) => session.id}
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
            <RowView session={session} />
            {!reader.target && <RowButton label={read("read")} onClick={() => show(session, true)} />}
          </>
        )}
      </Picker>
      <div className="dshkeep-bar dshkeep-actions">
        <span role="status" className="dshkeep-grow">
          {t("selected", { count: selected.length, size: total(going) })}
          {going.length > selected.length && t("along", { count: going.length - selected.length })}
          {hidden > 0 && <span className="dshkeep-hint dshkeep-quiet">{t("hidden", { count: hidden })}</span>}
          {spared > 0 && <span className="dshkeep-hint dshkeep-quiet">{t("spared", { count: spared })}</span>}
        </span>
        <ui.Button variant="primary" disabled={selected.length === 0} onClick={remove}>
          {t("delete")}
        </ui.Button>
      </div>
    </Split>
  );
}

const total = (sessions: SessionRow[]) => size(sessions.reduce((sum, session) => sum + session.bytes, 0));

function RowView({ session }: { session: SessionRow }) {
  const facts = [
    shortId(session.id),
    folderName(session.workspace),
    t("paths", { count: session.files }),
    ago(session.last_active),
  ];
  const tags = (
    <>
      {session.kind !== "session" && <ui.Tag>{t(`kind.${session.kind}`)}</ui.Tag>}
      {session.busy ? <ui.Tag tone="success">{t("running")}</ui.Tag> : session.live && <ui.Tag>{t("open")}</ui.Tag>}
      {session.pinned && <ui.Tag>{t("pinned")}</ui.Tag>}
      {session.archived && <ui.Tag>{t("kinds.archived")}</ui.Tag>}
      {session.problem && !session.leftover && (
        <ui.Tag tone="warning">{t(NOT_DAMAGE[session.problem] ?? "damaged")}</ui.Tag>
      )}
      {session.leftover && <ui.Tag tone="warning">{t(`leftover.${session.leftover}`)}</ui.Tag>}
    </>
  );
  return (
    <RowText
      name={titleOf(session)}
      tags={tags}
      facts={facts.filter(Boolean).join(" · ")}
      figure={size(session.bytes)}
    />
  );
}
