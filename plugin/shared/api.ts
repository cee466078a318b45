// What the page and the host exchange. Only what the host makes is here; the engine's part is in `documents.ts`.

import type { Busy, EngineMethods, Failure, Fencing, Method, Nothing, Remark, Settings } from "./documents";

export type Component = keyof Methods;

/** Posted to `api/dshkeep/<component>`. `ticket` names the call for `progress`, and makes a change safe to send twice. */
export interface Call {
  method: string;
  params: unknown;
  language: string;
  ticket?: string;
  /** Answer with a line of JSON for each piece of `News`, and then one with the reply. */
  stream?: boolean;
}

export type Reply<Value> = { ok: true; value: Value } | { ok: false; error: Remark };

/** What is known before the reply. A `part` has the shape of the answer, and holds only what is new. */
export type News<Value> = { part: Value } | { progress: Progress };

/** Why the engine cannot answer. The page words these two itself, since the engine cannot. */
export interface EngineFault {
  code: "engine-missing" | "engine-stopped";
  detail: string;
}

export interface State {
  components: Component[];
  settings: Settings;
  fault: EngineFault | null;
  /** Counts the repairs since the plugin was loaded. */
  repairs: number;
}

export interface Progress {
  done: number;
  total: number;
}

export interface Power {
  /** Differs after each restart. */
  boot: string;
  ready: boolean;
  pid: number;
  phase: "idle" | "checking" | "waiting" | "restarting" | "stopping";
  same_process: boolean;
  running: Busy[];
  /** How many stopped sessions have queued messages. */
  held: number;
  wait_minutes: number;
  seconds_left: number | null;
  /** Why the last restart did not happen. */
  failure: Failure | null;
}

/** The engine adds the session's title where it reports one. */
export type FenceState = Omit<Fencing, "title">;

export interface ScratchNotices {
  /** The session's workspace, if isolation is on offer there. */
  offer: string | null;
  /** The session's folder, if anything is in it. */
  written: string | null;
}

/** The place that the host has made for a ZIP file on its way to or from the browser. */
export interface Transfer {
  id: string;
  path: string;
}

/** The engine's methods, and those that the host answers itself. */
export type Methods = EngineMethods & {
  core: {
    state: Method<Nothing, State>;
    progress: Method<{ ticket: string }, Progress | null>;
  };
  sessions: {
    beginTransfer: Method<{ bytes: number }, Transfer>;
    keepTransfer: Method<{ id: string }, null>;
    endTransfer: Method<{ id: string }, null>;
  };
  scratch: {
    fencing: Method<{ session: string }, FenceState | null>;
    notices: Method<{ session: string }, ScratchNotices>;
    closeOffer: Method<Nothing, null>;
  };
  restart: {
    power: Method<Nothing, Power>;
    /** Refuses if this DSH cannot be restarted at all. */
    admit: Method<Nothing, null>;
    restart: Method<{ reason?: string; now?: boolean }, Power>;
    /** Answers with the state that it cancelled, or refuses if it is too late. */
    cancel: Method<Nothing, Power>;
    shutdown: Method<Nothing, Power>;
  };
};
