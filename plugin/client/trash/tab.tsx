// The Trash tab: restore or purge what was deleted, and the history of operations.

import { useDeferredValue, useId, useMemo, useState } from "react";
import type { HistoryEntry, Item, TrashRow, Verbs } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { ago, dateTime, isSubagent, shortId, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { folded, folderName, folderNames, LoadState, ParentName, SearchField, type TabProps } from "../manager/tab";
import { LiveList } from "../paged";
import { Picker, RowButton, RowText } from "../picker";
import { Split, useReader } from "../read/split";
import { isConversation } from "../read/target";
import { t as read } from "../read/words";
import { t as sessions } from "../sessions/words";
import { giveUp } from "./give-up";
import { t } from "./words";

const loadTrash = async (options: CallOptions) =>
  (await call("sessions", "trash", {}, options)).sort(
    (a, b) => Date.parse(b.deleted ?? "") - Date.parse(a.deleted ?? ""),
  );
const loadHistory = (options: CallOptions) => call("sessions", "history", {}, options);
const keyOf = (item: Item) => item.item ?? item.id;
const wordsOf = (item: TrashRow) =>
  folded([item.title, item.label, item.id, item.what, item.parent_title, folderName(item.workspace)].join(" "));

const SHELVES = ["deletions", "replaced"] as const;
const shelfOf = (item: Item) => (item.is_deletion ? "deletions" : "replaced");

export function TrashTab(manager: TabProps) {
  const reader = useReader();
  const trash = useLoaded(loadTrash);
  const history = useLoaded(loadHistory);
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [shelf, setShelf] = useState<(typeof SHELVES)[number]>("deletions");
  const [typed, setTyped] = useState("");
  const query = folded(useDeferredValue(typed));
  const tabs = useId();
  const all = trash.value ?? [];
  const folders = useMemo(() => folderNames(all), [trash.value]);
  const matches = useMemo(() => all.filter((item) => !query || wordsOf(item).includes(query)), [trash.value, query]);
  const items = useMemo(() => matches.filter((item) => shelfOf(item) === shelf), [matches, shelf]);
  const ids = all.map(keyOf).filter((key) => chosen.has(key));
  const hidden = ids.length - items.filter((item) => chosen.has(keyOf(item))).length;
  const run = async (request: Verbs["sessions"]) => (await runChange("sessions", request)) && setChosen(new Set());
  const show = (item: Item, focus = false) =>
    isConversation(item) && reader.show({ session: item.id, item: item.item, focus });
  return (
    <Split reader={reader} manager={manager}>
      <div className="dshkeep-bar">
        <SearchField label={t("search")} value={typed} onChange={setTyped} />
        <ui.SegmentedControl
          id={tabs}
          label={t("shelf")}
          value={shelf}
          options={SHELVES.map((value) => ({
            value,
            label: t(value, { count: matches.filter((item) => shelfOf(item) === value).length }),
          }))}
          onChange={(next) => {
            setShelf(next);
            setChosen(new Set());
          }}
        />
      </div>
      <div className="dshkeep-bar">
        <span className="dshkeep-quiet">{sessions("select")}</span>
        <ui.Button size="sm" onClick={() => setChosen(new Set(items.map(keyOf)))}>
          {sessions("select.all")}
        </ui.Button>
        <ui.Button size="sm" disabled={ids.length === 0} onClick={() => setChosen(new Set())}>
          {sessions("select.none")}
        </ui.Button>
        {ids.length > 0 && <span className="dshkeep-quiet">{t("selected", { count: ids.length })}</span>}
        <span className="dshkeep-quiet dshkeep-clipped dshkeep-tally">
          {t("items", { count: items.length, size: size(items.reduce((sum, item) => sum + item.bytes, 0)) })}
        </span>
      </div>
      <LoadState loaded={trash} />
      <div className="dshkeep-shelf" role="tabpanel" id={`${tabs}-${shelf}-panel`} aria-label={t("shelf")}>
        {shelf === "replaced" && <span className="dshkeep-quiet">{t("replaced.lead")}</span>}
        {trash.value && items.length === 0 && (
          <p className="dshkeep-quiet">{t(all.length === 0 ? "emptyTrash" : query ? "noMatch" : "nothing")}</p>
        )}
        <Picker<TrashRow>
          label={t("tab")}
          rows={items}
          keyOf={keyOf}
          chosen={chosen}
          onChoose={setChosen}
          onOpen={(item) => show(item, true)}
          onShow={reader.target && show}
          isShown={({ item }) => item === reader.target?.item}
        >
          {(item) => (
            <>
              <RowView item={item} folder={folders.get(item.workspace)} />
              {!reader.target && (
                <RowButton label={read("read")} onClick={isConversation(item) ? () => show(item, true) : undefined} />
              )}
            </>
          )}
        </Picker>
      </div>
      {hidden > 0 && (
        <span role="status" className="dshkeep-quiet">
          {t("hidden", { count: hidden })}
        </span>
      )}
      <div className="dshkeep-bar dshkeep-actions">
        <ui.Button
          className="dshkeep-danger"
          disabled={all.length === 0}
          onClick={() => run({ verb: "purge", everything: true })}
        >
          {t("purgeAll")}
        </ui.Button>
        <ui.Button
          variant="outline"
          className="dshkeep-end"
          disabled={ids.length === 0}
          onClick={() => run({ verb: "purge", ids })}
        >
          {t("purge")}
        </ui.Button>
        <ui.Button variant="primary" disabled={ids.length === 0} onClick={() => run({ verb: "restore", ids })}>
          {t("restore")}
        </ui.Button>
      </div>
      <section className="dshkeep-history">
        <h3>{t("history")}</h3>
        <LoadState loaded={history} />
        {history.value?.length === 0 && <p className="dshkeep-quiet">{t("noHistory")}</p>}
        <LiveList rows={history.value ?? []} idOf={(entry) => entry.id} label={t("history")}>
          {(entry) => <HistoryRow key={entry.id} entry={entry} />}
        </LiveList>
      </section>
    </Split>
  );
}

function RowView({ item, folder }: { item: TrashRow; folder: string | undefined }) {
  const facts = [
    item.kind !== "data" && shortId(item.id),
    folder,
    item.deleted && t(item.is_deletion ? "deleted" : "changed", { when: ago(item.deleted) }),
  ];
  const tags = (
    <>
      {isSubagent(item) && <ui.Tag>{sessions("kind.subagent")}</ui.Tag>}
      {item.what && <ui.Tag tone="info">{item.what}</ui.Tag>}
      <ParentName title={item.parent_title} />
    </>
  );
  return (
    <RowText name={titleOf(item)} tags={tags} facts={facts.filter(Boolean).join(" · ")} figure={size(item.bytes)} />
  );
}

function HistoryRow({ entry }: { entry: HistoryEntry }) {
  const others = entry.sessions.length > 1 ? t("others", { count: entry.sessions.length - 1 }) : "";
  const what = `${entry.what} ${entry.sessions.length > 0 ? titleOf(entry) : (entry.title ?? "")}${others}`.trim();
  return (
    <li className="dshkeep-bar">
      <span className="dshkeep-clipped dshkeep-grow">{what}</span>
      {entry.reason && (
        <span className="dshkeep-clipped dshkeep-quiet" title={entry.reason.message}>
          {entry.reason.message}
        </span>
      )}
      {entry.automatic && <ui.Tag>{t("automatic")}</ui.Tag>}
      <span className="dshkeep-quiet">{dateTime(entry.time)}</span>
      {entry.state === "undoable" ? (
        <ui.Button
          size="sm"
          aria-label={t("undoOperation", { what })}
          onClick={() =>
            runChange("sessions", { verb: "undo", operation: entry.id }, { alwaysAsk: entry.verb !== "rm" })
          }
        >
          {t("undo")}
        </ui.Button>
      ) : (
        <ui.Tag>{t(entry.state)}</ui.Tag>
      )}
      {entry.state === "unfinished" && (
        <ui.Button size="sm" aria-label={t("giveUpOperation", { what })} onClick={() => giveUp(entry, what)}>
          {t("askGiveUp")}
        </ui.Button>
      )}
    </li>
  );
}
