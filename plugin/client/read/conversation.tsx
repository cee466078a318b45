// The scrolling part of the pane.

import { type KeyboardEvent, type RefObject, useContext, useEffect, useLayoutEffect, useMemo } from "react";
import { ui } from "../dsh";
import { language } from "../locale";
import { Problem, Working } from "../parts";
import { activity, changes } from "../state";
import { together, useStore } from "../store";
import { Uploads } from "../uploads/tag";
import { t as shared } from "../words";
import { entriesOf, messageOf } from "./entries";
import { highlight } from "./highlight";
import { EntryView } from "./message";
import type { Pages } from "./pages";
import { entriesInView, farBehind, isNear, Steady, scrollTo } from "./scrolling";
import type { Target } from "./target";
import { InBackup } from "./target";
import { t } from "./words";

interface Props {
  box: RefObject<HTMLDivElement>;
  source: Pages;
  hit: Target["hit"];
  onSubagent(id: string, seq: number): void;
}

export function Conversation({ box, source, hit, onSubagent }: Props) {
  const { pages, place, error, gone } = useStore(source);
  const messages = useMemo(() => pages.flatMap((page) => page.messages), [pages]);
  const entries = useMemo(() => entriesOf(messages), [messages]);
  const found = messageOf(hit, messages);
  const about = pages[0]?.session;
  const backup = useContext(InBackup);
  const hasFiles = messages.some((message) => message.attachments.some((each) => !each.is_image));
  const match = found && hit?.match;

  function fill() {
    const element = box.current;
    if (!element) return;
    for (const side of ["after", "before"] as const)
      if (isNear(element, side)) source.extend(side, () => farBehind(element, side, messages.length));
  }

  function jumpToEnds(event: KeyboardEvent) {
    if (event.target !== box.current || event.shiftKey || (event.key !== "Home" && event.key !== "End")) return;
    event.preventDefault();
    source.go({ end: event.key === "End" });
  }

  useEffect(() => {
    function refresh() {
      const seqs = (box.current ? entriesInView(box.current) : []).map((entry) => Number(entry.dataset.seq));
      source.refresh(seqs.find((seq) => seq >= 0));
    }
    return together(...[changes, activity, language].map((each) => each.subscribe(refresh)));
  }, [box, source]);
  // Only a new place moves the view.
  useLayoutEffect(() => {
    if (box.current && place) scrollTo(box.current, place, match);
  }, [place]);
  useLayoutEffect(() => {
    const entry = found && box.current?.querySelector(":scope > [aria-current]");
    return entry && match ? highlight(entry, match) : undefined;
  }, [box, found, match]);
  useEffect(fill);

  return (
    <Steady box={box}>
      {/* biome-ignore lint/a11y/useSemanticElements: a region that scrolls needs the focus, for its keys. */}
      <div
        ref={box}
        className="dshkeep-read-scroll"
        role="region"
        aria-label={t("messages")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: as above.
        tabIndex={0}
        onScroll={fill}
        onKeyDown={jumpToEnds}
      >
        {error && (
          <>
            <Problem remark={error} />
            <ui.Button size="sm" variant="outline" onClick={() => source.refresh(undefined)}>
              {shared("retry")}
            </ui.Button>
          </>
        )}
        {gone && <p className="dshkeep-quiet">{t("gone")}</p>}
        {!error && !gone && pages.length === 0 && <Working label={t("loading")} />}
        {pages.length > 0 && messages.length === 0 && <p className="dshkeep-quiet">{t("empty")}</p>}
        <Uploads session={about && !about.item && !backup && hasFiles ? about.id : null}>
          {entries.map((entry) => (
            <EntryView
              key={entry.key}
              entry={entry}
              found={[entry.message, ...entry.outputs].find((each) => each === found)}
              onSubagent={onSubagent}
            />
          ))}
        </Uploads>
      </div>
    </Steady>
  );
}
