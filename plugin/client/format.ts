// Sizes, times and names as the page shows them.

import { language } from "./locale";
import { t } from "./words";

const UNITS = ["KiB", "MiB", "GiB", "TiB"];
const SPANS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** In the command line's units, so that both show the same figure. */
export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  let power = 1;
  while (power < UNITS.length && bytes >= 1000 * 1024 ** power) power += 1;
  return `${(bytes / 1024 ** power).toFixed(1)} ${UNITS[power - 1]}`;
}

export function count(value: number): string {
  return value.toLocaleString(language.getSnapshot());
}

/** Such as "3 days ago". */
export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const span = SPANS.find(([, length]) => seconds >= length);
  if (!span) return t("justNow");
  return new Intl.RelativeTimeFormat(language.getSnapshot()).format(-Math.floor(seconds / span[1]), span[0]);
}

export function dateTime(time: string): string {
  return new Date(time).toLocaleString(language.getSnapshot(), { dateStyle: "medium", timeStyle: "short" });
}

export function titleOf(session: { title: string | null; label?: string | null }): string {
  return session.label || session.title || t("untitled");
}

/** A prefix that the command line accepts. */
export function shortId(id: string): string {
  return id.replace(/^session-/, "").slice(0, 8);
}

export const isSubagent = ({ kind }: { kind: string }): boolean => kind === "subagent" || kind === "teammate";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one.
const COLOURS = /\x1b\[[\d;:]*[mK]/g;

/** Without the colour codes of a command's output. */
export const uncoloured = (text: string) => text.replace(COLOURS, "");
