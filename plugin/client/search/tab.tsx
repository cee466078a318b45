// The Search tab: find text in any conversation, read it where it stands, and delete its session.

import { type FormEvent, useEffect, useRef, useState } from "react";
import type { Hit } from "../../shared/documents";
import { runChange } from "../change";
import { ui } from "../dsh";
import { isSubagent, titleOf, uncoloured } from "../format";
import { ParentName, type TabProps } from "../manager/tab";
import { Problem, Working } from "../parts";
import { Picker, RowButton, RowText } from "../picker";
import { type Reader, Split, useReader } from "../read/split";
import { t as read } from "../read/words";
import { useStore } from "../store";
import { draft, find, LIMIT, type Results, results, searchIn, watch } from "./results";
import { t } from "./words";

// All hits of a session share a key, so they are selected together. Hits in the trash cannot be selected.
const keyOf = (hit: Hit) => (hit.item ? `trash:${hit.item}` : `session:${hit.id}`);
const idOf = (hit: Hit) => `${keyOf(hit)} ${hit.seq} ${hit.role}`;

export function SearchTab(manager: TabProps) {
  const reader = useReader();
  const found = useStore(results);
  const query = useStore(draft);
  const field = useRef<HTMLInputElement>(null);
  const [round, setRound] = useState(0);
  useEffect(watch, []);
  // A new query leaves the old one's hit and selection.
  useEffect(() => {
    reader.show(undefined);
    setRound((before) => before + 1);
  }, [found?.query]);
  useEffect(() => {
    // After a frame, since in a narrow window the pane has been covering the field.
    const frame = requestAnimationFrame(() => query.within && field.current?.focus());
    return () => cancelAnimationFrame(frame);
  }, [query.within]);
  function submit(event: FormEvent) {
    event.preventDefault();
    find();
  }
  return (
    <Split reader={reader} manager={manager}>
      <form className="dshkeep-bar" onSubmit={submit}>
        <div className="dshkeep-grow dshkeep-search-field">
          <ui.Input
            ref={field}
            icon={<ui.IconSearchOutlineRegular size={14} />}
            aria-label={t(query.within ? "fieldWithin" : "field")}
            placeholder={t(query.within ? "fieldWithin" : "field")}
            value={query.text}
            onChange={(event) => draft.set({ ...query, text: event.target.value })}
          />
        </div>
        <ui.Button type="submit" disabled={!query.text.trim()}>
          {t("go")}
        </ui.Button>
        {(["regex", "trash"] as const).map((name) => (
          <ui.Checkbox
            key={name}
            label={t(name)}
            checked={query[name]}
            onChange={(on) => {
              draft.set({ ...query, [name]: on });
              if (found) find();
            }}
          />
        ))}
      </form>
      {query.within && (
        <div className="dshkeep-read-head">
          <span className="dshkeep-clipped dshkeep-quiet">{t("within", { title: query.within.title })}</span>
          <ui.Button
            size="sm"
            onClick={() => {
              searchIn(null);
              field.current?.focus();
            }}
          >
            {t("everywhere")}
          </ui.Button>
        </div>
      )}
      {found ? <Hits key={round} found={found} reader={reader} /> : <p className="dshkeep-quiet">{t("lead")}</p>}
    </Split>
  );
}

function Hits({ found, reader }: { found: Results; reader: Reader }) {
  const { hits, remarks, searching, progress, error, query } = found;
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  if (error) return <Problem remark={error} />;
  const ids = [...new Set(hits.filter((hit) => chosen.has(keyOf(hit))).map((hit) => hit.id))];
  const show = (hit: Hit, focus = false) =>
    reader.show({ session: hit.id, item: hit.item, place: { around: hit.seq }, hit, focus });
  function isShown({ id, item, seq, role }: Hit) {
    const { target } = reader;
    return target?.session === id && target.item === item && target.hit?.seq === seq && target.hit.role === role;
  }
  async function remove() {
    if (await runChange("sessions", { verb: "rm", ids, stop: true })) setChosen(new Set());
  }
  return (
    <>
      {!searching && hits.length === 0 && <p className="dshkeep-quiet">{t("nothing")}</p>}
      <Picker
        label={t("hits")}
        rows={hits}
        keyOf={keyOf}
        idOf={idOf}
        chosen={chosen}
        onChoose={(keys) => setChosen(new Set([...keys].filter((key) => key.startsWith("session:"))))}
        onOpen={(hit) => show(hit, true)}
        onShow={show}
        isShown={isShown}
      >
        {(hit) => <HitRow hit={hit} />}
      </Picker>
      {/* Below the hits, which they would push down when they arrive. */}
      {remarks.map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      {searching && <Working label={t("searching")} progress={progress} />}
      <div className="dshkeep-bar dshkeep-actions">
        <span role="status" className="dshkeep-grow">
          {t("count", { count: hits.length })} · {t("selected", { count: ids.length })}
          {!query.within && hits.length === LIMIT && (
            <span className="dshkeep-hint dshkeep-quiet">{t("cut", { count: LIMIT })}</span>
          )}
        </span>
        <ui.Button variant="primary" disabled={ids.length === 0} onClick={remove}>
          {t("delete")}
        </ui.Button>
      </div>
    </>
  );
}

/** The row is too narrow for all of an excerpt, and must not cut the match off. */
const LEAD_IN = 24;

function HitRow({ hit }: { hit: Hit }) {
  // The offsets count code points, and a string's own indices do not.
  const piece = (from: number, to?: number) => uncoloured([...hit.excerpt].slice(from, to).join(""));
  const [start, end] = hit.highlight;
  return (
    <>
      <RowText
        name={titleOf(hit)}
        tags={
          <>
            {hit.kind !== "session" && <ui.Tag>{read(`kind.${hit.kind}`)}</ui.Tag>}
            {hit.archived && <ui.Tag>{read("archived")}</ui.Tag>}
            {hit.item && <ui.Tag tone="warning">{read("trashed")}</ui.Tag>}
            {isSubagent(hit) && <ParentName title={hit.parent_title} />}
          </>
        }
        facts={
          <>
            {start > LEAD_IN && "…"}
            {piece(Math.max(0, start - LEAD_IN), start)}
            <mark>{piece(start, end)}</mark>
            {piece(end)}
          </>
        }
        figure={[hit.turn && read("turn", { turn: hit.turn }), t(`role.${hit.role}`)].filter(Boolean).join(" · ")}
      />
      {hit.more && <RowButton label={t("more")} onClick={() => searchIn(hit)} />}
    </>
  );
}
