// What a plan is about, in a few words.

import type { Applied, Item, Plan } from "../../shared/documents";
import { isSubagent, titleOf } from "../format";
import { t } from "./words";

const TITLE_LIMIT = 48;

/** Each once. A plan also has items for attachments, turns and residue, and may hold two copies of a session. */
function sessionsOf({ items }: Plan): Item[] {
  return [...new Map(items.filter((item) => item.content === "session").map((item) => [item.id, item])).values()];
}

/** The sessions that do not merely come along with their parent. */
export function leaders(plan: Plan): Item[] {
  const items = sessionsOf(plan);
  const ids = new Set(items.map((item) => item.id));
  return items.filter((item) => !(isSubagent(item) && item.parent !== null && ids.has(item.parent)));
}

/** Such as: “Tax notes” and 2 subagents. */
export function subjectOf(plan: Plan): string {
  const sessions = sessionsOf(plan);
  const led = leaders(plan);
  const [only] = led;
  if (only && led.length === 1)
    return withSubagents(t("named", { title: clipped(titleOf(only)) }), sessions.length - 1);
  const subagents = sessions.filter(isSubagent).length;
  if (subagents === sessions.length) return t("subagents", { count: subagents });
  return withSubagents(t("sessions", { count: sessions.length - subagents }), subagents);
}

/** What a toast says. The plan's own words stay true if other things were skipped, but not if some of its own failed. */
export function outcomeOf({ plan, applied, unreached }: Applied): { text: string; complete: boolean } {
  const [first] = unreached;
  const count = unreached.length;
  if (first) {
    const failed = t("failed", { reason: first.message, count, more: count - 1 });
    return { text: applied ? t("partly.failed", { failed }) : failed, complete: false };
  }
  if (!applied) return { text: t("nothing"), complete: false };
  const done = plan.words?.done ?? t(`done.${plan.action}`, { what: subjectOf(plan) });
  const [skipped, ...more] = plan.skipped;
  if (!skipped) return { text: done, complete: true };
  const told = { done: done.replace(/[.。]$/, ""), count: more.length + 1, reason: skipped.message };
  return { text: t("partly.done", told), complete: false };
}

function withSubagents(first: string, count: number): string {
  return count === 0 ? first : t("both", { first, second: t("subagents", { count }) });
}

function clipped(title: string): string {
  const characters = [...title];
  return characters.length > TITLE_LIMIT ? `${characters.slice(0, TITLE_LIMIT).join("")}…` : title;
}
