// Written by scripts/generate. To change a type, change the class in the Python module named above it.

export type Method<Params, Value> = { params: Params; value: Value };

export type Nothing = Record<string, never>;

export interface EngineMethods {
  core: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    settle: Method<Nothing, null>;
    prepare: Method<Nothing, null>;
    word: Method<Failure, Remark>;
    status: Method<Nothing, Status>;
    sessions: Method<Nothing, Sessions>;
    picture: Method<OfPicture, Picture>;
  };
  sessions: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    list: Method<Nothing, SessionRow[]>;
    usage: Method<Nothing, Usage>;
    trash: Method<Nothing, TrashRow[]>;
    history: Method<Nothing, HistoryEntry[]>;
    giveUp: Method<GiveUp, GivingUp>;
    search: Method<Search, Hits>;
    read: Method<Read, Reading>;
    uploads: Method<OfSession, Upload[]>;
    markdown: Method<Cat, Markdown>;
    doctor: Method<Nothing, Diagnosis>;
    retention: Method<Nothing, Retention>;
    keepHouse: Method<Nothing, null>;
    backups: Method<Nothing, BackupRow[]>;
    backUp: Method<BackingUp, null>;
    secrets: Method<Nothing, Findings>;
    erasePlan: Method<Erase, ErasePlan>;
    erase: Method<Erasing, EraseResult>;
    export: Method<Packing, Packed>;
    workspaces: Method<Nothing, string[]>;
    backupFolder: Method<OfBackup, string>;
    backUpTo: Method<OfBackup, Backup>;
    backupList: Method<OfBackup, BackupSession[]>;
    backupRead: Method<ReadBackup, Reading>;
    backupMarkdown: Method<OfBackupSession, Markdown>;
    backupPicture: Method<OfBackupPicture, Picture>;
    command: Method<Line, Answer>;
  };
  subagents: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    list: Method<OfParent, Subagents>;
  };
  turns: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    choices: Method<RemoveTurns, Choices>;
  };
  images: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    list: Method<OfSession, Images>;
    picture: Method<OfPicture, Picture>;
  };
  scratch: {
    plan: Method<Planning, Proposal>;
    apply: Method<Applying, Applied>;
    workspaces: Method<Nothing, Isolation[]>;
    files: Method<OfScratchFiles, ScratchFile[]>;
    listing: Method<OfSession, ListedFile[]>;
    collect: Method<Nothing, null>;
    command: Method<Line, Answer>;
  };
  restart: {
    launcher: Method<OfProcess, string | null>;
    describe: Method<OfRunning, BusyInWords[]>;
    command: Method<Line, Answer>;
  };
}

export interface Verbs {
  core: Undo;
  sessions: Remove | Undo | Restore | Purge | Gc | Fix | Move | RemoveUploads | Archive | Unarchive | Pin | Unpin | Import;
  subagents: RemoveSubagents | Undo;
  turns: RemoveTurns | Undo;
  images: Offload | PutBack | Undo;
  scratch: Isolate | Keep | Undo;
}

export type Request = Verbs[keyof Verbs];

/** dshkeep.server.slash */
export interface Answer {
  text: string;
  failed: boolean;
  afterwards: Deferred | null;
}

/** dshkeep.present.page */
export interface Applied {
  plan: Plan;
  applied: boolean;
  operation: string | null;
  pending: Remark[];
  unreached: Remark[];
  copies: Copy[];
  error: Remark | null;
  undoable: boolean;
  has_news: boolean;
}

/** dshkeep.server.methods */
export interface Applying {
  request: Request;
  digest?: string;
}

/** dshkeep.operations.sessions.marks */
export interface Archive {
  verb: "archive";
  ids: string[];
  filters?: Filters;
  piped?: boolean;
}

/** dshkeep.dsh.log.messages */
export interface Attachment {
  id: string;
  name: string | null;
  size: number | null;
  is_image: boolean;
}

/** dshkeep.operations.inventory.attached */
export interface AttachmentInfo {
  id: string;
  name: string | null;
  kind: "image" | "upload";
  bytes: number;
  use: "own" | "shared" | "trashed" | "uncited" | "unsent";
  session: string | null;
  title: string | null;
  sessions: number;
}

/** dshkeep.server.methods */
export interface BackingUp {
  now?: boolean;
}

/** dshkeep.present.backup */
export interface Backup {
  path: string;
  sessions: number;
  copied: number;
  bytes: number;
  unreached: Remark[];
  remarks: Remark[];
}

/** dshkeep.present.backup */
export interface BackupRow {
  path: string;
  reachable: boolean;
  sessions: number;
  last_success: string | null;
  failed: string | null;
  failure: Remark | null;
  daily: boolean;
}

/** dshkeep.server.carry */
export interface BackupSession {
  id: string;
  title: string | null;
  kind: "fork" | "session" | "subagent" | "teammate";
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
  leftover: "no-log" | "orphan" | "unreadable" | null;
  problem: string | null;
  cause: string | null;
  label: string | null;
  mode: string | null;
  format: number | null;
  path: string;
  attachment_bytes: number;
  shared_bytes: number;
  parent_title: string | null;
  here: boolean;
}

/** dshkeep.operations.carry.backup.report */
export interface BackupStatus {
  path: string;
  reachable: boolean;
  sessions: number;
  last_success: string | null;
  failed: string | null;
}

/** dshkeep.operations.host.restart */
export interface Busy {
  id: string;
  work: Work[];
  title?: string | null;
}

/** dshkeep.server.methods */
export interface BusyInWords {
  id: string;
  title: string | null;
  work: string;
}

/** dshkeep.operations.read.cat */
export interface Cat {
  session: string;
  item?: string | null;
  turns?: string[];
  tools?: boolean;
  reasoning?: boolean;
  redact?: boolean;
}

/** dshkeep.present.documents */
export interface Category {
  kind: string;
  count: number;
  bytes: number;
  optional: boolean;
  chosen: boolean;
  name: string;
}

/** dshkeep.operations.turns.rm */
export interface Choices {
  notices: number[];
  subagents: number;
  summary: string | null;
  summaries: Summary[];
}

/** dshkeep.operations.read.source */
export interface Conversation {
  id: string;
  title: string | null;
  kind: string;
  parent: string | null;
  parent_title: string | null;
  root: string;
  archived: boolean;
  item: string | null;
  deleted_turns: number[];
  workspace: string | null;
  created: string;
  last_active: string;
}

/** dshkeep.present.documents */
export interface Copy {
  id: string;
  title: string | null;
  relation: "fork" | "parent" | "reference" | "shared" | "source" | "subagent" | "text" | "written";
  trashed: boolean;
}

/** dshkeep.server.slash */
export interface Deferred {
  request: Request;
  digest: string;
}

/** dshkeep.present.page */
export interface Diagnosis {
  fixable: Remark[];
  unfixable: Remark[];
  notes: Remark[];
  moved_from: string | null;
}

/** dshkeep.dsh.log.messages */
export interface Ending {
  kind: string;
  code: string | null;
}

/** dshkeep.operations.erase.erase */
export interface Erase {
  text?: string;
  findings?: string[];
}

/** dshkeep.present.erase */
export interface ErasePlan {
  matches: number;
  places: Holder[];
  contexts: string[];
  unreached: Remark[];
  digest: string;
}

/** dshkeep.present.erase */
export interface EraseResult {
  erased: number;
  unreached: Remark[];
  remarks: Remark[];
}

/** dshkeep.server.methods */
export interface Erasing {
  text?: string;
  findings?: string[];
  digest: string;
}

/** dshkeep.operations.host.restart */
export interface Failure {
  code: string;
  details: Record<string, unknown>;
}

/** dshkeep.operations.scratch.isolation */
export interface Fencing {
  id: string;
  state: "earlier-work" | "fenced" | "full-access" | "linked" | "no-seam" | "off";
  folder: string | null;
  earlier: string[];
  title: string | null;
}

/** dshkeep.operations.common.filters */
export interface Filters {
  workspace?: string | null;
  kinds?: string[];
  parent?: string | null;
  title?: string | null;
  active_before?: number | null;
  larger_than?: number | null;
  archived?: boolean;
  orphans?: boolean;
  leftovers?: boolean;
  active_since?: number | null;
  containing?: string | null;
  pinned?: boolean;
  empty?: boolean;
}

/** dshkeep.operations.secrets.scan */
export interface Finding {
  id: string;
  rule: string;
  masked: string;
  count: number;
  where: Where[];
}

/** dshkeep.server.methods */
export interface Findings {
  findings: Finding[];
  remarks: Remark[];
}

/** dshkeep.operations.doctor.doctor */
export interface Fix {
  verb: "repair";
  ids?: string[];
}

/** dshkeep.operations.scratch.isolation */
export interface Folder {
  id: string;
  title: string | null;
  path: string;
  bytes: number;
  files: number;
  gone: boolean;
}

/** dshkeep.present.documents */
export interface Freeable {
  kind: string;
  bytes: number;
  count: number;
  name: string;
}

/** dshkeep.operations.gc.gc */
export interface Gc {
  verb: "gc";
  chosen?: string[];
  purge?: boolean;
  now?: boolean;
}

/** dshkeep.server.methods */
export interface GiveUp {
  operation: string;
  confirmed?: boolean;
}

/** dshkeep.present.trash */
export interface GivingUp {
  operation: string;
  lead: string;
  items: Item[];
  remarks: Remark[];
}

/** dshkeep.present.documents */
export interface HistoryEntry {
  id: string;
  verb: string;
  time: string;
  state: "blocked" | "final" | "given-up" | "permanent" | "undoable" | "undone" | "unfinished";
  sessions: string[];
  title: string | null;
  bytes: number;
  undoes: string | null;
  automatic: boolean;
  reason: Remark | null;
  what: string;
}

/** dshkeep.operations.search.search */
export interface Hit {
  id: string;
  title: string | null;
  turn: number | null;
  role: "error" | "notice" | "prompt" | "reasoning" | "reply" | "summary" | "title" | "tool-input" | "tool-output";
  excerpt: string;
  highlight: [number, number];
  workspace: string | null;
  root: string;
  archived: boolean;
  item: string | null;
  seq: number | null;
  kind: "fork" | "session" | "subagent" | "teammate";
  parent: string | null;
  parent_title: string | null;
  match: string;
  more: boolean;
}

/** dshkeep.server.methods */
export interface Hits {
  hits: Hit[];
  remarks: Remark[];
}

/** dshkeep.operations.erase.plan */
export interface Holder {
  kind: string;
  path: string;
  id: string | null;
  title: string | null;
  matches: number;
}

/** dshkeep.operations.host.status */
export interface HostStatus {
  pid: number;
  plugin: boolean;
  profile: string | null;
  dsh_version: string | null;
  plugin_version: string | null;
  components: string[];
  internals: Record<string, boolean>;
  open_sessions: number;
  features: Record<string, string[]>;
  plugin_outdated: boolean;
}

/** dshkeep.operations.images.ls */
export interface Image {
  number: number;
  attachment: string;
  name: string | null;
  source: "tool" | "upload";
  path: string | null;
  turn: number | null;
  time: string;
  width: number;
  height: number;
  bytes: number;
  tokens: number;
  state: "in-context" | "offloaded" | "summarised";
  stored: boolean;
}

/** dshkeep.server.methods */
export interface Images {
  images: Image[];
  totals: Totals;
  request_tokens: number | null;
}

/** dshkeep.operations.carry.importing */
export interface Import {
  verb: "import";
  source: string;
  ids?: string[];
  filters?: Filters;
  map?: string[];
  schedules?: boolean;
  piped?: boolean;
  also?: string[];
}

/** dshkeep.operations.scratch.isolation */
export interface Isolate {
  verb: "isolate";
  workspace: string;
  on: boolean;
}

/** dshkeep.operations.scratch.isolation */
export interface Isolation {
  workspace: string;
  isolated: boolean;
  by_default: boolean;
  enforced: boolean | null;
  folders: Folder[];
  sessions: Fencing[];
}

/** dshkeep.present.documents */
export interface Item {
  id: string;
  title: string | null;
  label: string | null;
  kind: "data" | "fork" | "session" | "subagent" | "teammate";
  parent: string | null;
  workspace: string | null;
  bytes: number;
  files: number;
  created: string;
  last_active: string;
  pinned: boolean;
  archived: boolean;
  schedules: number;
  content: string;
  is_deletion: boolean;
  what: string | null;
  item: string | null;
  operation: string | null;
  deleted: string | null;
  paths: Path[];
  attachment_bytes: number;
  session: string | null;
}

/** dshkeep.operations.scratch.keep */
export interface Keep {
  verb: "keep";
  session: string;
  paths?: string[];
  overwrite?: boolean | string[];
  seen?: Record<string, string>;
}

/** dshkeep.operations.sessions.du */
export interface LargeSession {
  id: string;
  title: string | null;
  bytes: number;
  attachment_bytes: number;
  shared_bytes: number;
}

/** dshkeep.server.slash */
export interface Line {
  line: string;
  session: string;
  host: number;
  cwd?: string | null;
}

/** dshkeep.operations.scratch.keep */
export interface ListedFile {
  path: string;
  state: "blocked" | "changed" | "new";
  bytes: number;
  diff: string[];
  unshown: "binary" | "too-large" | null;
  ignored: boolean;
  fingerprint: string;
}

/** dshkeep.server.reading */
export interface Markdown {
  text: string;
  remarks: Remark[];
}

/** dshkeep.dsh.log.messages */
export interface Message {
  seq: number;
  turn: number | null;
  time: string;
  role: "damage" | "deleted" | "error" | "inherited" | "notice" | "prompt" | "reasoning" | "reply" | "subagent" | "summary" | "tool-input" | "tool-output" | "turn";
  text: string;
  source: string | null;
  tool: Tool | null;
  attachments: Attachment[];
  subagent: Subagent | null;
  error: Ending | null;
  omitted: number;
}

/** dshkeep.operations.doctor.mv */
export interface Move {
  verb: "mv";
  old: string;
  new: string;
  ids?: string[];
}

/** dshkeep.server.carry */
export interface OfBackup {
  backup: string;
}

/** dshkeep.server.carry */
export interface OfBackupPicture {
  backup: string;
  attachment: string;
  size: "full" | "thumb";
}

/** dshkeep.server.carry */
export interface OfBackupSession {
  backup: string;
  session: string;
}

/** dshkeep.server.methods */
export interface OfParent {
  parent?: string | null;
}

/** dshkeep.server.methods */
export interface OfPicture {
  attachment: string;
  size: "full" | "thumb";
}

/** dshkeep.server.methods */
export interface OfProcess {
  pid: number;
}

/** dshkeep.server.methods */
export interface OfRunning {
  running: Busy[];
}

/** dshkeep.server.methods */
export interface OfScratchFiles {
  session: string;
  seen?: Record<string, string> | null;
}

/** dshkeep.server.methods */
export interface OfSession {
  session: string;
}

/** dshkeep.operations.images.offload */
export interface Offload {
  verb: "offload";
  session: string;
  images: number[];
  oldest?: number | null;
  keep_newest?: number | null;
  everything?: boolean;
  delete_stored?: boolean;
  even_if_shared?: boolean;
  delete_source?: boolean;
}

/** dshkeep.server.carry */
export interface Packed {
  name: string;
  bytes: number;
  sessions: number;
  scratch: string[];
  warnings: Remark[];
  skipped: Remark[];
  remarks: Remark[];
}

/** dshkeep.server.carry */
export interface Packing {
  ids: string[];
  transfer: string;
  redact?: boolean;
}

/** dshkeep.present.documents */
export interface Path {
  role: string;
  path: string;
  bytes: number;
}

/** dshkeep.operations.images.pictures */
export interface Picture {
  type: string;
  data: string;
}

/** dshkeep.operations.sessions.marks */
export interface Pin {
  verb: "pin";
  ids: string[];
  filters?: Filters;
  piped?: boolean;
}

/** dshkeep.present.documents */
export interface Plan {
  verb: string;
  action: "purge" | "restore" | "trash";
  words: PlanWords | null;
  undoes: string | null;
  bytes: number;
  items: Item[];
  warnings: Remark[];
  stops: Remark[];
  skipped: Remark[];
  spared: Remark[];
  remarks: Remark[];
  copies: Copy[];
  categories: Category[];
  digest: string;
}

/** dshkeep.present.verbs */
export interface PlanWords {
  title: string;
  lead: string;
  confirm: string;
  done: string;
}

/** dshkeep.server.methods */
export interface Planning {
  request: Request;
}

/** dshkeep.operations.install.profiles */
export interface Profile {
  name: string;
  installed: string | null;
}

/** dshkeep.present.page */
export interface Proposal {
  verb: string;
  action: "purge" | "restore" | "trash";
  words: PlanWords | null;
  undoes: string | null;
  bytes: number;
  items: Item[];
  warnings: Remark[];
  stops: Remark[];
  skipped: Remark[];
  spared: Remark[];
  remarks: Remark[];
  copies: Copy[];
  categories: Category[];
  digest: string;
  request: Request;
  needs_consent: boolean;
}

/** dshkeep.operations.trash.purge */
export interface Purge {
  verb: "purge";
  ids?: string[];
  everything?: boolean;
  deleted_before?: number | null;
  now?: boolean;
}

/** dshkeep.operations.images.restore */
export interface PutBack {
  verb: "image-restore";
  session: string;
  images: number[];
  everything?: boolean;
}

/** dshkeep.operations.read.pages */
export interface Read {
  session: string;
  item?: string | null;
  cursor?: string | null;
  around?: number | null;
  turn?: number | null;
  end?: boolean;
  count?: number;
}

/** dshkeep.server.carry */
export interface ReadBackup {
  session: string;
  item?: string | null;
  cursor?: string | null;
  around?: number | null;
  turn?: number | null;
  end?: boolean;
  count?: number;
  backup: string;
}

/** dshkeep.server.reading */
export interface Reading {
  session: Conversation;
  messages: Message[];
  before: string | null;
  after: string | null;
  remarks: Remark[];
}

/** dshkeep.present.problems */
export interface Remark {
  by_name?: boolean;
  code: string;
  count?: number;
  hint: string | null;
  id?: string;
  lasting?: boolean;
  message: string;
  path?: string;
  paths?: string[];
  remedy?: "diagnostics" | "doctor" | "gc" | "sessions" | "settings" | "stop" | "trash";
  suggestion?: string | null;
  title?: string | null;
  waivable?: boolean;
}

/** dshkeep.operations.sessions.rm */
export interface Remove {
  verb: "rm";
  ids: string[];
  filters?: Filters;
  team?: boolean;
  family?: boolean;
  purge?: boolean;
  stop?: boolean;
  asked_from?: string | null;
  now?: boolean;
  piped?: boolean;
}

/** dshkeep.operations.sessions.rm */
export interface RemoveSubagents {
  verb: "rm";
  ids: string[];
  filters?: Filters;
  team?: boolean;
  family?: boolean;
  purge?: boolean;
  stop?: boolean;
  asked_from?: string | null;
  now?: boolean;
  piped?: boolean;
}

/** dshkeep.operations.turns.rm */
export interface RemoveTurns {
  verb: "turn-rm";
  session: string;
  turns: number[];
  summary?: "drop" | "edit" | "keep" | null;
  summary_text?: string | Record<string, string> | null;
  with_notices?: boolean;
  with_subagents?: boolean;
}

/** dshkeep.operations.uploads.rm */
export interface RemoveUploads {
  verb: "upload-rm";
  session: string;
  names: string[];
  even_if_shared?: boolean;
}

/** dshkeep.operations.trash.restore */
export interface Restore {
  verb: "restore";
  ids: string[];
}

/** dshkeep.server.methods */
export interface Retention {
  trash: Plan;
  purge: Plan;
}

/** dshkeep.operations.scratch.keep */
export interface ScratchFile {
  path: string;
  state: "blocked" | "changed" | "new";
  bytes: number;
  diff: string[];
}

/** dshkeep.operations.search.search */
export interface Search {
  text: string;
  regex?: boolean;
  trash?: boolean;
  limit?: number | null;
  per_session?: number | null;
  session?: string | null;
}

/** dshkeep.operations.common.survey */
export interface SessionInfo {
  id: string;
  title: string | null;
  kind: "fork" | "session" | "subagent" | "teammate";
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
  leftover: "no-log" | "orphan" | "unreadable" | null;
  problem: string | null;
  cause: string | null;
  label: string | null;
  mode: string | null;
  format: number | null;
  path: string;
  attachment_bytes: number;
  shared_bytes: number;
}

/** dshkeep.operations.sessions.ls */
export interface SessionRow {
  id: string;
  title: string | null;
  kind: "fork" | "session" | "subagent" | "teammate";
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
  leftover: "no-log" | "orphan" | "unreadable" | null;
  problem: string | null;
  cause: string | null;
  label: string | null;
  mode: string | null;
  format: number | null;
  path: string;
  attachment_bytes: number;
  shared_bytes: number;
  owners: string[];
  team: string | null;
  family: string;
  protected: boolean;
  parent_title: string | null;
  empty: boolean;
  dated: boolean;
}

/** dshkeep.server.methods */
export interface Sessions {
  sessions: SessionInfo[];
}

/** dshkeep.engine.hosts.adapter */
export interface Settings {
  confirmBeforeDelete: boolean;
  stopActivity: boolean;
  blockActive: boolean;
  cleanWorkspaceRegistry: boolean;
  cleanProjectionCache: boolean;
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
  backupFolder: string;
  showMenuItem: boolean;
  showManager: boolean;
  showSubagentChip: boolean;
}

/** dshkeep.present.documents */
export interface Share {
  kind: string;
  bytes: number;
  name: string;
}

/** dshkeep.operations.host.status */
export interface Status {
  version: string;
  python: string;
  home: string;
  sessions_root: string;
  storages_root: string;
  hosts: HostStatus[];
  profiles: Profile[];
  pending: number;
  unfenced: Fencing[];
  sandboxed: boolean;
  missing_engines: Record<string, string>;
  page_needs: Record<string, string[]>;
  backups: BackupStatus[];
}

/** dshkeep.dsh.log.messages */
export interface Subagent {
  id: string;
  label: string | null;
}

/** dshkeep.operations.sessions.ls */
export interface SubagentInfo {
  id: string;
  title: string | null;
  kind: "fork" | "session" | "subagent" | "teammate";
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
  leftover: "no-log" | "orphan" | "unreadable" | null;
  problem: string | null;
  cause: string | null;
  label: string | null;
  mode: string | null;
  format: number | null;
  path: string;
  attachment_bytes: number;
  shared_bytes: number;
  parent_title: string | null;
  idle: boolean;
}

/** dshkeep.server.methods */
export interface Subagents {
  subagents: SubagentInfo[];
}

/** dshkeep.dsh.edit.delete_turns */
export interface Summary {
  id: string;
  last_turn: number;
  text: string;
}

/** dshkeep.dsh.log.messages */
export interface Tool {
  call: string | null;
  name: string | null;
  summary: string;
  parent: string | null;
  failed: boolean;
}

/** dshkeep.operations.images.ls */
export interface Totals {
  count: number;
  bytes: number;
  in_context: number;
  context_bytes: number;
  context_tokens: number;
}

/** dshkeep.present.page */
export interface TrashRow {
  id: string;
  title: string | null;
  label: string | null;
  kind: "data" | "fork" | "session" | "subagent" | "teammate";
  parent: string | null;
  workspace: string | null;
  bytes: number;
  files: number;
  created: string;
  last_active: string;
  pinned: boolean;
  archived: boolean;
  schedules: number;
  content: string;
  is_deletion: boolean;
  what: string | null;
  item: string | null;
  operation: string | null;
  deleted: string | null;
  paths: Path[];
  attachment_bytes: number;
  session: string | null;
  parent_title: string | null;
}

/** dshkeep.operations.sessions.marks */
export interface Unarchive {
  verb: "unarchive";
  ids: string[];
  filters?: Filters;
  piped?: boolean;
}

/** dshkeep.operations.trash.undo */
export interface Undo {
  verb: "undo";
  operation: string | null;
}

/** dshkeep.operations.sessions.marks */
export interface Unpin {
  verb: "unpin";
  ids: string[];
  filters?: Filters;
  piped?: boolean;
}

/** dshkeep.operations.uploads.ls */
export interface Upload {
  number: number;
  name: string;
  attachment: string;
  bytes: number;
  time: string;
  stored: boolean;
}

/** dshkeep.present.documents */
export interface Usage {
  home: string;
  bytes: number;
  sessions: number;
  workspaces: WorkspaceUsage[];
  kinds: Share[];
  freeable: Freeable[];
  attachments: Share[];
  unreadable: number;
  largest_sessions: LargeSession[];
  largest_attachments: AttachmentInfo[];
}

/** dshkeep.operations.secrets.scan */
export interface Where {
  kind: string;
  id: string | null;
  title: string | null;
  path: string | null;
}

/** dshkeep.engine.hosts.adapter */
export interface Work {
  kind: string;
  label?: string | null;
}

/** dshkeep.operations.sessions.du */
export interface WorkspaceUsage {
  workspace: string | null;
  sessions: number;
  bytes: number;
}

export const SETTINGS = {
  confirmBeforeDelete: { type: "boolean", default: true },
  stopActivity: { type: "boolean", default: true },
  blockActive: { type: "boolean", default: false },
  cleanWorkspaceRegistry: { type: "boolean", default: true },
  cleanProjectionCache: { type: "boolean", default: true },
  sessionsRoot: { type: "string", default: "" },
  storagesRoot: { type: "string", default: "" },
  restartWaitMinutes: { type: "number", default: 10, min: 0 },
  scratchCollectMinutes: { type: "number", default: 30, min: 0 },
  scratchEmptyMinutes: { type: "number", default: 5, min: 0 },
  scratchGoneHours: { type: "number", default: 24, min: 0 },
  retention: { type: "boolean", default: false },
  retainSubagentDays: { type: "number", default: 30, min: 0 },
  retainArchivedDays: { type: "number", default: 0, min: 0 },
  retainTrashDays: { type: "number", default: 0, min: 0 },
  backupFolder: { type: "string", default: "" },
  showMenuItem: { type: "boolean", default: true },
  showManager: { type: "boolean", default: true },
  showSubagentChip: { type: "boolean", default: true },
} as const;

export const SCRATCH_MARKER = ".dsh-isolate";
export const SCRATCH_PARENT = ".dsh-scratch";

export const TRANSFERS = "transfers";
export const TRANSFER_FILE = "sessions.zip";

export const NOT_THE_USERS = /^(\.dsh-(isolate|scratch)|\.(DS_Store|_.*|localized|directory)|Icon\r|Thumbs\.db|[Dd]esktop\.ini)$/;
