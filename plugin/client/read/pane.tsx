// The reading pane: one conversation, and the way into its subagents and back.

import { type FormEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Conversation as About, Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import { ui } from "../dsh";
import { titleOf } from "../format";
import { Problem } from "../parts";
import { useStore } from "../store";
import { Conversation } from "./conversation";
import { pagesOf } from "./pages";
import { entriesInView } from "./scrolling";
import { InBackup, type Place, type Target } from "./target";
import { t } from "./words";

const KINDS = ["fork", "subagent", "teammate"] as const;
const COPIED_MS = 2000;

export interface ActionsProps {
  about: About;
  /** The turn that is being read. Null until the reader has left the start. */
  turn(): number | null;
  /** Shows what went wrong, if anything does. */
}

interface Props {
  target: Target;
  /** Further buttons. */
  actions?(props: ActionsProps): ReactNode;
  /** Without this, whatever holds the pane closes it. */
  onClose?(): void;
}

/** It keeps to its first `target`; give it a new `key` for another. */
export function Pane({ target, ...props }: Props) {
  const [trail, setTrail] = useState([target]);
  const here = trail.at(-1) ?? target;
  const earlier = trail.slice(0, -1);
  return (
    <Stop
      key={trail.length}
      {...props}
      target={here}
      onFollow={(session, place) =>
        setTrail([...earlier, { ...here, place, focus: true }, { session, backup: here.backup, focus: true }])
      }
      onBack={earlier.length > 0 ? () => setTrail(earlier) : undefined}
    />
  );
}

interface StopProps extends Props {
  /** `place` is where to come back to. */
  onFollow(session: string, place: Place): void;
  onBack: (() => void) | undefined;
}

function Stop({ target, actions, onClose, onFollow, onBack }: StopProps) {
  const box = useRef<HTMLDivElement>(null);
  const [source] = useState(() => pagesOf(target));
  const [problem, setProblem] = useState<Remark>();
  const { pages } = useStore(source);
  const about = pages[0]?.session;
  const remarks = new Map(pages.flatMap((page) => page.remarks).map((remark) => [remark.message, remark]));
  useEffect(() => {
    source.go(target.place ?? {});
    if (target.focus) box.current?.focus();
    return source.stop;
  }, [source, target]);

  function reading(): DOMStringMap {
    const entries = box.current ? entriesInView(box.current) : [];
    return (entries.find((entry) => entry.ariaCurrent) ?? entries[0])?.dataset ?? {};
  }
  function turn(): number | null {
    const atStart = !target.hit && !pages[0]?.before && box.current?.scrollTop === 0;
    return (!atStart && Number(reading().turn)) || null;
  }
  function attempt(work: Promise<unknown>) {
    setProblem(undefined);
    work.catch((error: unknown) => setProblem(remarkOf(error)));
  }
  function backOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !onBack) return;
    event.preventDefault();
    onBack();
  }

  const kind = KINDS.find((each) => each === about?.kind);
  const parent = about?.parent;
  return (
    <section className="dshkeep-read" aria-label={t("pane")} onKeyDown={backOnEscape}>
      <div className="dshkeep-read-head">
        {onBack && (
          <ui.Button size="sm" icon={<ui.IconChevronLeftOutlineRegular size={14} />} onClick={onBack}>
            {t("back")}
          </ui.Button>
        )}
        <span className="dshkeep-clipped dshkeep-read-title">{about && titleOf(about)}</span>
        {kind && <ui.Tag>{t(`kind.${kind}`)}</ui.Tag>}
        {about?.archived && <ui.Tag>{t("archived")}</ui.Tag>}
        {target.backup && <ui.Tag tone="info">{t("inBackup")}</ui.Tag>}
        {about?.item && (
          <ui.Tag tone="warning">
            {about.deleted_turns.length > 0 ? t("deletedTurns", { count: about.deleted_turns.length }) : t("trashed")}
          </ui.Tag>
        )}
        {onClose && (
          <ui.Button size="sm" className="dshkeep-end" aria-label={t("close")} title={t("close")} onClick={onClose}>
            <ui.IconCloseOutlineRegular size={14} />
          </ui.Button>
        )}
      </div>
      <div className="dshkeep-read-head">
        {parent && about.parent_title !== null && (
          <button
            type="button"
            className="dshkeep-row-button dshkeep-clipped"
            onClick={() => onFollow(parent, { around: Math.max(0, Number(reading().seq ?? 0)) })}
          >
            {t("parent", { title: about.parent_title })}
          </button>
        )}
        <Jumps go={source.go} />
      </div>
      {[...remarks.values(), ...(problem ? [problem] : [])].map((remark) => (
        <Problem key={remark.message} remark={remark} />
      ))}
      <InBackup.Provider value={target.backup}>
        <Conversation
          box={box}
          source={source}
          hit={target.hit}
          onSubagent={(id, around) => onFollow(id, { around })}
        />
      </InBackup.Provider>
      <div className="dshkeep-bar dshkeep-read-actions">
        {about && <Copy about={about} backup={target.backup} attempt={attempt} />}
        {about && actions?.({ about, turn })}
      </div>
    </section>
  );
}

function Jumps({ go }: { go(place: Place): void }) {
  const [typed, setTyped] = useState("");
  function submit(event: FormEvent) {
    event.preventDefault();
    if (Number(typed) > 0) go({ turn: Number(typed) });
  }
  return (
    <form className="dshkeep-read-head dshkeep-end" onSubmit={submit}>
      <ui.Button type="button" size="sm" onClick={() => go({})}>
        {t("start")}
      </ui.Button>
      <ui.Button type="button" size="sm" onClick={() => go({ end: true })}>
        {t("end")}
      </ui.Button>
      <input
        className="dshkeep-choice dshkeep-read-turn-field"
        inputMode="numeric"
        enterKeyHint="go"
        maxLength={9}
        aria-label={t("goTo")}
        placeholder={t("goTo")}
        value={typed}
        onChange={(event) => setTyped(event.target.value.normalize("NFKC").replace(/\D/g, ""))}
      />
    </form>
  );
}

interface CopyProps extends Pick<ActionsProps, "about">, Pick<Target, "backup"> {
  attempt(work: Promise<unknown>): void;
}

function Copy({ about, backup, attempt }: CopyProps) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    const { text } = await (backup
      ? call("sessions", "backupMarkdown", { session: about.id, backup })
      : call("sessions", "markdown", { session: about.id, item: about.item }));
    if (!(await ui.writeClipboard(text))) throw new Error(t("notCopied"));
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }
  return (
    <ui.Button size="sm" aria-live="polite" onClick={() => attempt(copy())}>
      {t(copied ? "copied" : "copy")}
    </ui.Button>
  );
}
