// A stored text, drawn by DSH's own Markdown view if this DSH has one.

import { useLayoutEffect, useMemo, useRef } from "react";
import { ui } from "../dsh";
import { language } from "../locale";
import { useStore } from "../store";
import { textNodes } from "./highlight";
import { t } from "./words";

/** Parsing more than this would stall the page. */
const LONGEST = 100_000;

/**
 * DSH's view shows HTML as text and drops unsafe links, but it fetches images. Every image starts with `![`, so this
 * invisible character between the two makes it a link, with no second parser to agree with.
 */
const WEDGE = "\u2060";

export function Markdown({ text, compact = false }: { text: string; compact?: boolean }) {
  if (!ui.MarkdownText || text.length > LONGEST) return <div className="dshkeep-read-plain">{text}</div>;
  return <Drawn text={text.replaceAll("![", `!${WEDGE}[`)} compact={compact} />;
}

function Drawn({ text, compact }: { text: string; compact: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  // New labels would have the text parsed again.
  const labels = useMemo(
    () => ({
      code: {
        copyLabel: t("code.copy"),
        copiedLabel: t("copied"),
        toolbarLabels: { codeLabel: t("code"), wrapLabel: t("code.wrap"), unwrapLabel: t("code.unwrap") },
      },
      footnotes: t("footnotes"),
    }),
    [useStore(language)],
  );
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !text.includes(WEDGE)) return;
    removeWedges(element);
    // A code block is drawn again once its colours have loaded.
    const observer = new MutationObserver(() => removeWedges(element));
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, [text]);
  return (
    <div ref={box}>
      <ui.MarkdownText text={text} labels={labels} variant={compact ? "compact" : "body"} />
    </div>
  );
}

/** So that code such as `vec![1]` is copied as it was written. */
function removeWedges(element: Element): void {
  for (const node of textNodes(element)) {
    if (!node.data.includes(WEDGE)) continue;
    const wasImage = node.nextSibling?.nodeName === "A" && node.data.endsWith(`!${WEDGE}`);
    node.data = (wasImage ? node.data.slice(0, -2) : node.data).replaceAll(WEDGE, "");
  }
}
