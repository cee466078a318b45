// One entry of a conversation.

import { type ReactNode, useState } from "react";
import type { Message } from "../../shared/documents";
import { ui } from "../dsh";
import { dateTime, titleOf, uncoloured } from "../format";
import { Attachments } from "./attachments";
import type { Entry } from "./entries";
import { Markdown } from "./markdown";
import { endingOf, t } from "./words";

const PREVIEW = 160;

interface Props {
  entry: Entry;
  /** The message that a search found, if it is in this entry. */
  found: Message | undefined;
  onSubagent(id: string, seq: number): void;
}

export function EntryView({ entry, found, onSubagent }: Props) {
  const { message, outputs } = entry;
  const { subagent } = message;
  return (
    <div
      className="dshkeep-read-message"
      data-key={entry.key}
      data-index={entry.index}
      data-seq={message.seq}
      data-turn={message.turn}
      data-role={message.role}
      aria-current={found ? true : undefined}
    >
      <Body message={message} outputs={outputs} found={found} />
      <Attachments attachments={[message, ...outputs].flatMap((each) => each.attachments)} />
      {subagent && (
        <ui.Button size="sm" variant="outline" onClick={() => onSubagent(subagent.id, message.seq)}>
          <span className="dshkeep-clipped">
            {message.role === "subagent" ? t("subagent", { title: titleOf({ title: subagent.label }) }) : t("sender")}
          </span>
          <ui.IconChevronRightOutlineRegular size={12} />
        </ui.Button>
      )}
    </div>
  );
}

function Body({ message, outputs, found }: { message: Message; outputs: Message[]; found: Message | undefined }) {
  const { role, text, tool, error } = message;
  const said = (part: Message, drawn: ReactNode, key?: number) =>
    part.text && (
      <div key={key} data-found={part === found || undefined}>
        {drawn}
        {part.omitted > 0 && <div className="dshkeep-quiet">{t("omitted", { count: part.omitted })}</div>}
      </div>
    );
  switch (role) {
    case "turn":
      return (
        <div className="dshkeep-read-turn dshkeep-quiet">
          {t("turn", { turn: message.turn ?? "" })} · {dateTime(message.time)}
        </div>
      );
    case "prompt":
      return said(message, <div className="dshkeep-read-prompt dshkeep-read-plain">{text}</div>);
    case "reply":
      return said(message, <Markdown text={text} />);
    case "reasoning":
    case "notice":
    case "summary":
      return (
        <Fold name={t(role)} preview={text} unfolded={found !== undefined}>
          {said(message, <Markdown text={text} compact />)}
        </Fold>
      );
    case "tool-input":
    case "tool-output":
      return (
        <Fold
          name={`${tool?.parent ? "↳ " : ""}${tool?.name ?? t("output")}`}
          preview={tool?.summary ?? ""}
          failed={[message, ...outputs].some((each) => each.tool?.failed)}
          unfolded={found !== undefined}
        >
          {[message, ...outputs].map((part, index) =>
            said(part, <pre className="dshkeep-code">{uncoloured(part.text)}</pre>, index),
          )}
        </Fold>
      );
    case "error":
      return (
        <div className={error?.kind === "aborted" ? "dshkeep-quiet" : "dshkeep-problem"}>
          {[endingOf(error?.kind ?? ""), text, error?.code && `(${error.code})`].filter(Boolean).join(" ")}
        </div>
      );
    case "deleted":
    case "inherited":
    case "damage":
      return <div className={role === "damage" ? "dshkeep-problem" : "dshkeep-quiet"}>{t(role)}</div>;
    case "subagent":
      return null;
  }
}

interface FoldProps {
  name: string;
  preview: string;
  failed?: boolean;
  /** At first. */
  unfolded: boolean;
  children: ReactNode;
}

function Fold({ name, preview, failed, unfolded, children }: FoldProps) {
  const [open, setOpen] = useState(unfolded);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  return (
    <>
      <button type="button" className="dshkeep-read-fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron size={12} />
        <span>{name}</span>
        {failed && <ui.Tag tone="danger">{t("failed")}</ui.Tag>}
        {!open && <span className="dshkeep-clipped dshkeep-quiet">{preview.slice(0, PREVIEW)}</span>}
      </button>
      {open && <div className="dshkeep-read-unfolded">{children}</div>}
    </>
  );
}
