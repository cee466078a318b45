// The Search tab: find text in any conversation, then open or delete its session.

import { type FormEvent, useCallback, useState } from "react";
import type { Hit, Search } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { titleOf } from "../format";
import { useLoaded } from "../loading";
import type { TabProps } from "../manager/tab";
import { Problem, Working } from "../parts";
import { Picker, RowText } from "../picker";
import { t } from "./words";

const LIMIT = 1000;

// All hits of a session share a key, so they are selected together. Hits in the trash cannot be selected.
const keyOf = (hit: Hit) => (hit.item ? `trash:${hit.item}` : `session:${hit.id}`);

export function SearchTab({ openSession }: TabProps) {
  const [draft, setDraft] = useState({ text: "", regex: false, trash: false });
  const [asked, ask] = useState<{ search: Search; round: number }>();
  function submit(event: FormEvent) {
    event.preventDefault();
    if (draft.text.trim()) ask({ search: { ...draft, limit: LIMIT }, round: (asked?.round ?? 0) + 1 });
  }
  return (
    <>
      <form className="dshkeep-bar" onSubmit={submit}>
        <div className="dshkeep-grow">
          <ui.Input
            icon={<ui.IconSearchOutlineRegular size={14} />}
            aria-label={t("field")}
            placeholder={t("field")}
            value={draft.text}
            onChange={(event) => setDraft({ ...draft, text: event.target.value })}
          />
        </div>
        {(["regex", "trash"] as const).map((name) => (
          <ui.Checkbox
            key={name}
            label={t(name)}
            checked={draft[name]}
            onChange={(on) => setDraft({ ...draft, [name]: on })}
          />
        ))}
        <ui.Button type="submit" disabled={!draft.text.trim()}>
          {t("go")}
        </ui.Button>
      </form>
      {asked ? (
        <Hits key={asked.round} search={asked.search} openSession={openSession} />
      ) : (
        <p className="dshkeep-quiet">{t("lead")}</p>
      )}
    </>
  );
}

function Hits({ search, openSession }: TabProps & { search: Search }) {
  const loaded = useLoaded(
    useCallback((options: CallOptions) => call("sessions", "search", search, options), [search]),
  );
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  if (loaded.error) return <Problem remark={loaded.error} />;
  if (!loaded.value) return <Working label={t("searching")} progress={loaded.progress} />;
  const { hits, remarks } = loaded.value;
  const selected = hits.filter((hit) => chosen.has(keyOf(hit)));
  const ids = [...new Set(selected.map((hit) => hit.id))];
  const open = (hit: Hit) => !hit.item && openSession({ id: hit.root, archived: hit.archived });
  async function remove() {
    if (await runChange("sessions", { verb: "rm", ids, stop: true }, { alwaysAsk: true })) setChosen(new Set());
  }
  return (
    <>
      {remarks.map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      {hits.length === 0 && <p className="dshkeep-quiet">{t("nothing")}</p>}
      <Picker
        label={t("hits")}
        rows={hits}
        keyOf={keyOf}
        chosen={chosen}
        onChoose={(keys) => setChosen(new Set([...keys].filter((key) => key.startsWith("session:"))))}
        onOpen={open}
      >
        {(hit) => <HitRow hit={hit} />}
      </Picker>
      <div className="dshkeep-bar dshkeep-actions">
        <span role="status" className="dshkeep-grow">
          {t("selected", { count: ids.length })}
          {hits.length === LIMIT && <span className="dshkeep-hint dshkeep-quiet">{t("cut", { count: LIMIT })}</span>}
        </span>
        <ui.Button disabled={ids.length !== 1} onClick={() => selected[0] && open(selected[0])}>
          {t("open")}
        </ui.Button>
        <ui.Button variant="primary" disabled={ids.length === 0} onClick={remove}>
          {t("delete")}
        </ui.Button>
      </div>
    </>
  );
}

function HitRow({ hit }: { hit: Hit }) {
  // The offsets count code points, and a string's own indices do not.
  const piece = (from: number, to?: number) => [...hit.excerpt].slice(from, to).join("");
  const [start, end] = hit.highlight;
  return (
    <RowText
      name={titleOf(hit)}
      tags={
        <>
          {hit.item && <ui.Tag tone="warning">{t("trashed")}</ui.Tag>}
          {hit.more && <ui.Tag>{t("more")}</ui.Tag>}
        </>
      }
      facts={
        <>
          {piece(0, start)}
          <mark>{piece(start, end)}</mark>
          {piece(end)}
        </>
      }
      figure={[hit.turn && t("turn", { turn: hit.turn }), t(`role.${hit.role}`)].filter(Boolean).join(" · ")}
    />
  );
}
