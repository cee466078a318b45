// Marking what a search matched, in a message that has been drawn. The browser paints it, and no element changes.

import { uncoloured } from "../format";
import type { Dispose } from "../store";

const NAME = "dshkeep-match";
const MOST = 200;
/** Markdown whose letters and digits are not drawn as text: a link's address, a list's number, a tick, a fence's language. */
const UNDRAWN = /\]\((?:[^()]|\([^()]*\))*(?:\)|$)|^(?:[\s>*+-]|\d+[.)](?=\s)|\[[xX]\]|```\w*)+/gm;

export function* textNodes(element: Element): Generator<Text> {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode as Text;
}

/** Drawing takes marks and line breaks out of a text, so failing all else only letters and digits are compared. */
export function rangesOf(element: Element, match: string): Range[] {
  const nodes = [...textNodes(element)];
  const text = nodes.map((node) => node.data).join("");
  const exact = match.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = (words: string) => (words.match(/[\p{L}\p{N}]/gu) ?? []).join("[^\\p{L}\\p{N}]*");
  for (const pattern of [exact, loose(match), loose(uncoloured(match).replace(UNDRAWN, ""))].filter(Boolean)) {
    const ranges: Range[] = [];
    for (const found of text.matchAll(new RegExp(pattern, "gu"))) {
      if (ranges.push(rangeIn(nodes, found.index, found.index + found[0].length)) === MOST) break;
    }
    if (ranges.length > 0) return ranges;
  }
  return [];
}

function rangeIn(nodes: Text[], start: number, end: number): Range {
  const range = new Range();
  let passed = 0;
  for (const node of nodes) {
    if (start >= passed && start < passed + node.length) range.setStart(node, start - passed);
    if (end <= passed + node.length) {
      range.setEnd(node, end - passed);
      break;
    }
    passed += node.length;
  }
  return range;
}

/** Keeps the match painted while the element's insides change. */
export function highlight(element: Element, match: string): Dispose {
  const paint = () => CSS.highlights?.set(NAME, new Highlight(...rangesOf(element, match)));
  const observer = new MutationObserver(paint);
  observer.observe(element, { childList: true, characterData: true, subtree: true });
  paint();
  return () => {
    observer.disconnect();
    CSS.highlights?.delete(NAME);
  };
}
