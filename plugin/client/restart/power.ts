// Following the host through a restart or shutdown, in which it cannot be asked for a while.

import type { Power } from "../../shared/api";
import type { Remark } from "../../shared/documents";
import { call, remarkOf } from "../api";
import type { Context } from "../dsh";
import { createStore, type Dispose, together } from "../store";

const POLL_MS = 250;

export const power = createStore<(Power & { away?: boolean }) | null>(null);
export const failure = createStore<Remark | null>(null);

/** The confirmation dialog is open. It then shows the check and a refusal itself, so the notice does not. */
export const isAsking = createStore(false);

let asked = 0;
let answered = 0;
let poll: ReturnType<typeof setTimeout> | undefined;

export async function refreshPower(): Promise<void> {
  const serial = ++asked;
  const answer = await call("restart", "power", {}).catch(() => null);
  if (serial < answered) return;
  answered = serial;
  const now = answer?.ready ? answer : null;
  const before = power.getSnapshot();
  // A new process gives DSH's own scripts new versions, and the page breaks if it swaps them all in place.
  if (now && before && now.boot !== before.boot) return location.reload();
  const wasWaiting = before?.phase === "waiting" || before?.phase === "checking";
  // No answer means "away" only if a restart or shutdown was under way.
  const isAway = !now && before !== null && before.phase !== "idle" && !wasWaiting;
  power.set(isAway ? { ...before, away: true } : (now ?? (before && { ...before, phase: "idle" })));
  // A refusal is out of date once the next restart has begun.
  if (now && (now.phase !== "idle" || now.failure?.code !== before?.failure?.code)) failure.set(null);
  if (wasWaiting && now?.phase === "idle" && now.failure && now.failure.code !== "restart-cancelled")
    failure.set(await call("core", "word", now.failure).catch(() => null));
  clearTimeout(poll);
  const phase = power.getSnapshot()?.phase ?? "idle";
  if (phase !== "idle") poll = setTimeout(refreshPower, isAway && phase === "stopping" ? 10 * POLL_MS : POLL_MS);
}

/** Sends a command, and shows its refusal in the notice. */
export async function steer(command: Promise<unknown>): Promise<void> {
  const refusal = await command.then(() => null, remarkOf);
  await refreshPower();
  if (refusal) failure.set(refusal);
}

export function followPower(ctx: Context): Dispose {
  void refreshPower();
  return together(ctx.remote.$on("plugin-manager/changed", refreshPower), ctx.on("connection/reset", refreshPower));
}
