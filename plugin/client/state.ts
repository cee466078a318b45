// What the host says is switched on, and the signal that sessions have changed.

import type { State } from "../shared/api";
import { call, remarkOf } from "./api";
import type { Context } from "./dsh";
import { createStore, type Dispose, together } from "./store";

/** The row that holds the settings. */
export const SETTINGS_ROW = "dshkeep";

/** Null until the host has answered, and while the core component is off. */
export const state = createStore<State | null>(null);

/** Counts changes to sessions, from this tab or elsewhere. Views reload when it moves; see `useLoaded`. */
export const changes = createStore(0);

/** Counts each time that a session starts or stops running. */
export const activity = createStore(0);

const BURST_MS = 100;
const RETRY_MS = 3000;

let burst: ReturnType<typeof setTimeout> | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;
let following = false;
let newest = 0;

/** A bulk delete announces each session, so a burst counts once. */
export function signalChange(): void {
  if (burst) return;
  burst = setTimeout(() => {
    burst = undefined;
    changes.set(changes.getSnapshot() + 1);
  }, BURST_MS);
}

export async function refreshState(): Promise<void> {
  const asked = ++newest;
  const answer = await call("core", "state", {}).catch((error: unknown) =>
    remarkOf(error).code === "switched-off" ? null : undefined,
  );
  if (asked !== newest || !following) return;
  const before = state.getSnapshot();
  if (answer !== undefined && JSON.stringify(answer) !== JSON.stringify(before)) state.set(answer);
  if (before?.fault && answer?.fault === null) signalChange();
  // No event tells us that the host has finished loading, or that the engine is back.
  clearTimeout(retry);
  if (!answer || answer.fault) retry = setTimeout(refreshState, RETRY_MS);
}

export function followState(ctx: Context): Dispose {
  following = true;
  void refreshState();
  // Slash commands answer in the language of the tab that called last.
  window.addEventListener("focus", refreshState);
  return together(
    ctx.remote.$on("plugin-manager/changed", refreshState),
    ctx.remote.$on("plugin-manager/changed", signalChange),
    ctx.remote.$on("settings/document-updated", refreshState),
    ctx.configForms.get(SETTINGS_ROW).subscribe(refreshState),
    ctx.on("connection/reset", refreshState),
    ctx.on("connection/reset", signalChange),
    ctx.remote.$on("api-session/added", signalChange),
    ctx.remote.$on("api-session/removed", signalChange),
    ctx.remote.$on("api-session/status", () => activity.set(activity.getSnapshot() + 1)),
    () => {
      following = false;
      window.removeEventListener("focus", refreshState);
      clearTimeout(retry);
      state.set(null);
    },
  );
}
