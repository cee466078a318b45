// Following the host through a restart or shutdown, in which it cannot be asked for a while.

import type { Power } from "../../shared/api";
import type { Remark } from "../../shared/documents";
import { call } from "../api";
import type { Context } from "../dsh";
import { createStore, type Dispose, together } from "../store";

const POLL_MS = 250;

export const power = createStore<(Power & { away?: boolean }) | null>(null);
export const failure = createStore<Remark | null>(null);

let poll: ReturnType<typeof setTimeout> | undefined;

export async function refreshPower(): Promise<void> {
  const answer = await call("restart", "power", {}).catch(() => null);
  const now = answer?.ready ? answer : null;
  const before = power.getSnapshot();
  // A new process gives DSH's own scripts new versions, and the page breaks if it swaps them all in place.
  if (now && before && now.boot !== before.boot) return location.reload();
  const wasWaiting = before?.phase === "waiting" || before?.phase === "checking";
  // No answer means "away" only if a restart or shutdown was under way.
  const isAway = !now && before !== null && before.phase !== "idle" && !wasWaiting;
  power.set(isAway ? { ...before, away: true } : (now ?? (before && { ...before, phase: "idle" })));
  if (wasWaiting && now?.phase === "idle" && now.failure && now.failure.code !== "restart-cancelled")
    failure.set(await call("core", "word", now.failure).catch(() => null));
  clearTimeout(poll);
  const phase = power.getSnapshot()?.phase ?? "idle";
  if (phase !== "idle") poll = setTimeout(refreshPower, isAway && phase === "stopping" ? 10 * POLL_MS : POLL_MS);
}

export function followPower(ctx: Context): Dispose {
  void refreshPower();
  return together(ctx.remote.$on("plugin-manager/changed", refreshPower), ctx.on("connection/reset", refreshPower));
}
