// What the page and the host exchange. The Python engine makes these documents; times are ISO 8601.

export type Component = "core" | "sessions" | "subagents" | "turns" | "images" | "restart" | "scratch";
export type Kind = "session" | "fork" | "subagent" | "teammate";

/** A refusal or a note, already worded in the page's language. */
export interface Remark {
  code: string;
  message: string;
  hint: string | null;
  id?: string;
  /** Trying again cannot help. */
  lasting?: boolean;
}

/** `by_name`: it is mended only if the user names the session. */
export type Diagnosis = Remark & { path?: string } & ({ by_name: true; id: string } | { by_name?: undefined });

/** Posted to `api/dshkeep/<component>`. `ticket` names the call for `progress`. */
export interface Call {
  method: string;
  params: unknown;
  language: string;
  ticket?: string;
}

export type Reply<Value> = { ok: true; value: Value } | { ok: false; error: Remark };

export interface Settings {
  confirmBeforeDelete: boolean;
  stopActivity: boolean;
  blockActive: boolean;
  cleanWorkspaceRegistry: boolean;
  cleanProjectionCache: boolean;
  /** Empty means the host's own. */
  sessionsRoot: string;
  storagesRoot: string;
  restartWaitMinutes: number;
  scratchCollectMinutes: number;
  scratchEmptyMinutes: number;
  scratchGoneHours: number;
  retention: boolean;
  retainSubagentDays: number;
  retainArchivedDays: number;
  retainTrashDays: number;
  showMenuItem: boolean;
  showManager: boolean;
  showSubagentChip: boolean;
}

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

export interface Session {
  id: string;
  title: string | null;
  kind: Kind;
  parent: string | null;
  workspace: string | null;
  bytes: number;
  files: number;
  created: string;
  last_active: string;
  pinned: boolean;
  archived: boolean;
  live: boolean;
  busy: boolean;
  leftover: "orphan" | "no-log" | "unreadable" | null;
  problem: string | null;
  label: string | null;
  mode: string | null;
}

export interface Item {
  id: string;
  title: string | null;
  label: string | null;
  kind: Kind;
  parent: string | null;
  workspace: string | null;
  bytes: number;
  files: number;
  last_active: string;
  pinned: boolean;
  archived: boolean;
  schedules: number;
  content: string;
  /** False for what a move, a repair or a kept file replaced. */
  is_deletion: boolean;
  /** In words, if it is not a whole session. */
  what: string | null;
  /** Its key in the trash, such as `op-7.2`. */
  item: string | null;
  operation: string | null;
  deleted: string | null;
  paths: { role: string; path: string; bytes: number }[];
}

export interface Plan {
  verb: string;
  action: "trash" | "restore" | "purge";
  /** For a plan that is not about whole sessions, the engine words the dialog's title, lead, button and toast. */
  words: { title: string; lead: string; confirm: string; done: string } | null;
  undoes: string | null;
  bytes: number;
  items: Item[];
  /** Work that would be stopped. */
  stops: Remark[];
  skipped: Remark[];
  spared: Remark[];
  remarks: Remark[];
  copies: {
    id: string;
    title: string | null;
    relation: "fork" | "parent" | "source" | "subagent" | "reference" | "shared" | "text" | "written";
    trashed: boolean;
  }[];
  categories: { kind: string; name: string; count: number; bytes: number; optional: boolean }[];
  digest: string;
}

export interface Result {
  plan: Plan;
  applied: boolean;
  operation: string | null;
  pending: Remark[];
  unreached: Remark[];
  /** The plan's, and those that the check afterwards found. */
  copies: Plan["copies"];
}

export interface HistoryEntry {
  id: string;
  verb: string;
  /** The verb in words. */
  what: string;
  time: string;
  state: "undoable" | "undone" | "permanent" | "final" | "blocked" | "unfinished" | "given-up";
  reason: Remark | null;
  sessions: string[];
  title: string | null;
  bytes: number;
  undoes: string | null;
  automatic: boolean;
}

export interface Usage {
  home: string;
  bytes: number;
  sessions: number;
  workspaces: { workspace: string | null; sessions: number; bytes: number }[];
  kinds: { kind: string; name: string; bytes: number }[];
  freeable: { kind: string; name: string; bytes: number; count: number }[];
}

export interface Status {
  version: string;
  python: string;
  home: string;
  sessions_root: string;
  storages_root: string;
  hosts: {
    pid: number;
    /** False for a DSH that runs without the plugin; the fields below are then empty. */
    plugin: boolean;
    profile: string | null;
    dsh_version: string | null;
    plugin_version: string | null;
    components: string[];
    internals: Record<string, boolean>;
    /** By feature, what it lacks on this DSH. It works if that is nothing. */
    features: Record<string, string[]>;
    open_sessions: number;
  }[];
  profiles: { name: string; installed: string | null }[];
  pending: number;
  /** By feature, what it needs of DSH's page. */
  page_needs: Record<string, string[]>;
}

export interface Image {
  /** Counted from 1, oldest first. */
  number: number;
  attachment: string;
  name: string | null;
  source: "upload" | "tool";
  /** The file that a tool read. */
  path: string | null;
  turn: number | null;
  time: string;
  width: number;
  height: number;
  bytes: number;
  tokens: number;
  /** `summarised`: its message has left the context through a compaction. */
  state: "in-context" | "offloaded" | "summarised";
  /** Whether its object is on disk. */
  stored: boolean;
}

export interface Images {
  images: Image[];
  totals: { count: number; bytes: number; in_context: number; context_bytes: number; context_tokens: number };
}

/** What else a turn's deletion could take, and what the user must choose. */
export interface TurnChoices {
  notices: number[];
  subagents: number;
  /** The text of the summary that covers the turn, if one does. */
  summary: string | null;
}

export interface Work {
  kind: string;
  label?: string;
}

export interface Busy {
  id: string;
  work: Work[];
}

export interface Power {
  /** Differs after each restart. */
  boot: string;
  ready: boolean;
  pid: number;
  phase: "idle" | "checking" | "waiting" | "restarting" | "stopping";
  same_process: boolean;
  running: Busy[];
  wait_minutes: number;
  seconds_left: number | null;
  /** Why the last restart did not happen. */
  failure: { code: string; details: Record<string, unknown> } | null;
}

export interface Fencing {
  id: string;
  state: "off" | "fenced" | "full-access" | "earlier-work" | "linked" | "no-seam";
  folder: string | null;
  /** Jobs and terminals that started before the fence went up. */
  earlier: string[];
}

export interface Isolation {
  workspace: string;
  isolated: boolean;
  folders: { id: string; title: string | null; path: string; bytes: number; files: number; gone: boolean }[];
}

export interface ScratchFile {
  path: string;
  state: "new" | "changed" | "blocked";
  bytes: number;
  diff: string[];
}

/** A likely secret. The value itself is never sent. */
export interface Finding {
  id: string;
  rule: string;
  masked: string;
  count: number;
  /** `path` is given for a place that belongs to no session. */
  where: { kind: string; id: string | null; title: string | null; path: string | null }[];
}

/** The string itself, or the ids of findings. */
export type Erasure = { text: string } | { findings: string[] };

export interface ErasePlan {
  matches: number;
  /** Scratch files and uploads first. `id` and `title` name the session, if there is one. */
  places: { kind: string; path: string; id: string | null; title: string | null; matches: number }[];
  /** What stands around the matches, if the string is ordinary enough to be there by chance. */
  contexts: string[];
  /** Places that hold it and cannot be cleaned. */
  unreached: Remark[];
  digest: string;
}

export interface Search {
  text: string;
  regex?: boolean;
  trash?: boolean;
  limit?: number;
}

export interface Hit {
  id: string;
  title: string | null;
  turn: number | null;
  role: "title" | "prompt" | "reply" | "reasoning" | "tool-input" | "tool-output" | "summary";
  excerpt: string;
  /** In code points of the excerpt. */
  highlight: [number, number];
  workspace: string | null;
  /** The session to open: for a subagent, the top one above it. */
  root: string;
  /** Whether `root` is. */
  archived: boolean;
  /** Its key, if it is in the trash. */
  item: string | null;
  /** Later hits in this session were left out. */
  more: boolean;
}

export type Request =
  | {
      verb: "rm";
      ids: string[];
      team?: boolean;
      family?: boolean;
      purge?: boolean;
      /** Plan with true to learn what would be stopped; apply with true only if the user saw that. */
      stop?: boolean;
      /** The session whose chip or command asks. A read-only one may not delete its subagents. */
      asked_from?: string;
    }
  | {
      verb: "turn-rm";
      session: string;
      turns: number[];
      summary?: "keep" | "edit" | "drop";
      summary_text?: string;
      with_notices?: boolean;
      with_subagents?: boolean;
    }
  | {
      verb: "offload";
      session: string;
      /** `Image.number`s. */
      images: number[];
      delete_stored?: boolean;
      even_if_shared?: boolean;
      delete_source?: boolean;
    }
  | { verb: "isolate"; workspace: string; on: boolean }
  | { verb: "keep"; session: string; paths: string[]; overwrite: string[] }
  | { verb: "gc"; chosen: string[] }
  | { verb: "repair"; ids?: string[] }
  | { verb: "mv"; old: string; new: string; ids: string[] }
  | { verb: "undo"; operation: string }
  | { verb: "restore"; ids: string[] }
  | { verb: "purge"; ids?: string[]; everything?: boolean };

type Method<Params, Value> = { params: Params; value: Value };
type Nothing = Record<string, never>;

/** Each component plans and applies its own verbs: core, `undo`; sessions, all; subagents, `rm` of subagents. */
interface Changes {
  plan: Method<{ request: Request }, Plan>;
  apply: Method<{ request: Request; digest: string }, Result>;
}

/** The components that have `plan` and `apply`. */
export type Changing = { [Name in Component]: Methods[Name] extends Changes ? Name : never }[Component];

export interface Methods {
  core: Changes & {
    state: Method<Nothing, State>;
    progress: Method<{ ticket: string }, { done: number; total: number } | null>;
    status: Method<Nothing, Status>;
    word: Method<NonNullable<Power["failure"]>, Remark>;
  };
  scratch: Changes & {
    fencing: Method<{ session: string }, Fencing | null>;
    workspaces: Method<Nothing, Isolation[]>;
    files: Method<{ session: string }, ScratchFile[]>;
  };
  restart: {
    power: Method<Nothing, Power>;
    /** Refuses if this DSH cannot be restarted at all. */
    admit: Method<Nothing, null>;
    restart: Method<{ reason?: string; now?: boolean }, Power>;
    cancel: Method<Nothing, Power>;
    shutdown: Method<Nothing, Power>;
    describe: Method<{ running: Busy[] }, { id: string; title: string | null; work: string }[]>;
  };
  sessions: Changes & {
    list: Method<Nothing, Session[]>;
    search: Method<Search, { hits: Hit[]; remarks: Remark[] }>;
    usage: Method<Nothing, Usage>;
    trash: Method<Nothing, Item[]>;
    history: Method<Nothing, HistoryEntry[]>;
    giveUp: Method<{ operation: string; confirmed: boolean }, { lead: string; items: Item[]; remarks: Remark[] }>;
    doctor: Method<Nothing, Record<"fixable" | "unfixable" | "notes", Diagnosis[]>>;
    retention: Method<Nothing, { trash: Plan; purge: Plan }>;
    /** `remarks` name the files that could not be read. */
    secrets: Method<Nothing, { findings: Finding[]; remarks: Remark[] }>;
    erasePlan: Method<Erasure, ErasePlan>;
    /** `remarks` say that the key must be rotated. */
    erase: Method<Erasure & { digest: string }, { erased: number; unreached: Remark[]; remarks: Remark[] }>;
  };
  turns: Changes & {
    choices: Method<{ session: string; turns: number[] }, TurnChoices>;
  };
  /** Pictures are at `api/dshkeep/image?attachment=<id>&size=thumb|full`. */
  images: Changes & {
    list: Method<{ session: string }, Images>;
  };
  subagents: Changes & {
    /** The subagents of `parent` at any depth, parents first; without it, those of all sessions. */
    list: Method<{ parent?: string }, { subagents: (Session & { parent_title: string | null })[] }>;
  };
}
