// DSH as the host side uses it: the table of all that we call, and every use of what DSH does not document.

import { probe } from "../shared/probe";

// biome-ignore lint/suspicious/noExplicitAny: DSH publishes no types for its services.
export type Loose = any;
export type Context = Loose;
export type Agent = Loose;

const unwrapped = (service: Loose): Loose => service?.[Symbol.for("cordis.original")] ?? service;
const hasMethods = (owner: Loose, ...names: string[]) => names.every((name) => typeof owner?.[name] === "function");

/**
 * By owner, each member of DSH that we use, public or not. `a()` is a method, and `a|b` is satisfied by either.
 * The engine decides which features need which, in `engine/hosts/features.py`.
 */
const USED: Record<string, string[]> = {
  ctx: ["emit()", "parallel()", "waterfall()", "fiber._disposables", "registry.values()", "reflect.store"],
  agents: ["currentInitiator()", "get()", "list()"],
  agent: [
    "cancel()",
    "followup()",
    "inbox.nextStep",
    "inbox.nextTurn",
    "inject()",
    "runMaintenance()",
    "send()",
    "session.append()",
    "session.deriveEventMessage()",
    "session.eventAt()",
    "session.header",
    "session.snapshotEvents()",
    "session.surface.nodes",
    "whenIdle()",
  ],
  // A DSH that has `createTask` but no `listMembers` treats teammates as plain subagents, so either will do.
  agentTeams: ["listMembers()|createTask()"],
  approval: ["effectivePolicy()"],
  appReady: ["onReady()"],
  attachments: ["imageHostPath()", "saveFile()", "saveFileStream()", "saveImage()", "saveImages()"],
  cache: ["delete()", "put()"],
  commands: ["register()"],
  connection: ["fetch.register()"],
  fileUploads: ["stagedFiles"],
  fileReferences: ["config", "list()"],
  fs: ["readText()", "resolve()", "writeText()"],
  goals: ["disarm()", "get()", "resume()"],
  jobs: ["list()"],
  launchEnvironment: ["get()"],
  loader: ["entries()", "import()"],
  profileContext: ["home", "name"],
  sandboxPolicy: ["defaultMode", "overrideOf()", "resolve()"],
  schedule: ["serialize()|edit()|delete()", "runtime.requestDrive()"],
  sessionController: ["listState.summarizeCold()|list()", "resolveAgent()"],
  sessionPersistence: ["list()", "root|rootPath", "stat()"],
  sessionProjectionCache: ["coldSnapshot()"],
  sessionProjections: ["register()"],
  sessionQuery: ["observeSession()"],
  sessions: ["flush()", "get()"],
  "storage.backend.json": ["root"],
  storageDomain: ["get()"],
  subagents: ["drainChildren()|manager.dispose()", "drainDescendants()", "manager.resident"],
  subprocess: ["spawn()"],
  systemPrompt: ["context()"],
  tasks: ["delete()", "entries()", "get()", "put()"],
  terminals: ["list()"],
  tools: ["get()", "register()"],
  workingDirectory: ["get()"],
  workspace: ["mutate()"],
  workspaceFiles: ["locateFile()"],
  workspaceRegistry: [
    "archiveSession()",
    "create()",
    "createCanonical()",
    "delete()",
    "enqueueOperation()",
    "get()",
    "indexHeaders()",
    "insertBefore()",
    "list()",
    "requireState()",
    "setState()",
  ],
};

/** Services that a sound profile may be without. */
const OPTIONAL = [
  "agentTeams",
  "approval",
  "attachments",
  "fileUploads",
  "fileReferences",
  "fs",
  "goals",
  "jobs",
  "launchEnvironment",
  "sandboxPolicy",
  "schedule",
  "subprocess",
  "workspaceFiles",
];

/** How to find the owners in `USED` that are not services. There may be no instance to inspect yet. */
const INSTANCES: Record<string, (ctx: Context) => Loose[]> = {
  ctx: (ctx) => [ctx],
  agent: (ctx) => ctx.agents.list().slice(0, 1),
  cache: (ctx) => [cacheTable(ctx)],
  tasks: (ctx) => (ctx.get("schedule") ? [taskTable(ctx)] : []),
  terminals: terminalServices,
  workspace: (ctx) => ctx.workspaceRegistry.list().slice(0, 1),
};

/** Optional services are absent in some profiles, and refuse some agents. */
export function attempt(read: () => Loose): Loose {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function ownersNamed(ctx: Context, name: string): Loose[] {
  if (INSTANCES[name]) return attempt(() => INSTANCES[name]?.(ctx)) ?? [];
  const service = unwrapped(ctx.get(name));
  return service === undefined && OPTIONAL.includes(name) ? [] : [service];
}

/** Whether this DSH has each member of the table. Those with no owner to look at are left out. */
export function internals(ctx: Context): Record<string, boolean> {
  const found = probe(USED, (name) => ownersNamed(ctx, name));
  if (found["sandboxPolicy.resolve"]) found["sandboxPolicy.resolve"] = hasSandboxSeam(ctx);
  return found;
}

export function ownRoots(ctx: Context): { sessions?: string; storages?: string } {
  const { root, rootPath } = unwrapped(ctx.sessionPersistence);
  return { sessions: root ?? rootPath, storages: ctx.get("storage.backend.json")?.root };
}

export async function dshVersion(ctx: Context): Promise<string | null> {
  try {
    return (await ctx.get("loader").import("@deepseek-ai/dsh-app-boot")).getDshRuntimeVersion();
  } catch {
    return null;
  }
}

export async function eventTypes(ctx: Context): Promise<string[] | null> {
  try {
    return [...(await ctx.get("loader").import("@deepseek-ai/dsh-session")).KNOWN_SESSION_EVENT_TYPES];
  } catch {
    return null;
  }
}

/** The folder for oversized tool output, if the profile sets one. Otherwise DSH makes a temp folder at each start. */
export function spillRoot(ctx: Context): string | undefined {
  const store = unwrapped(ctx.get("spillStore"));
  return store?.config?.root === undefined ? undefined : store.root;
}

function table(ctx: Context, domain: string, name: string): Loose {
  try {
    return ctx.storageDomain.get(domain)?.table(name);
  } catch {
    return undefined;
  }
}

export const cacheTable = (ctx: Context): Loose => table(ctx, "session_projcache", "sessions");
export const taskTable = (ctx: Context): Loose => table(ctx, "schedule", "tasks");

/** Waits for DSH's queued cache writes, by queueing the deletion of a key that does not exist. */
export const cacheWritten = (ctx: Context): Promise<unknown> => cacheTable(ctx).delete("dshkeep-none");

export function driveSchedules(ctx: Context): void {
  ctx.emit("schedule/changed");
  unwrapped(ctx.get("schedule"))?.runtime?.requestDrive();
}

/** Whether tasks name their session in a `target`, as they do from version 2 of the store. */
export const hasTaskTargets = (ctx: Context): boolean => hasMethods(ctx.get("schedule"), "edit");

export async function deleteTask(ctx: Context, id: string): Promise<void> {
  const schedule = unwrapped(ctx.get("schedule"));
  // `edit` copies the task's title into other sessions' logs. Deleting within the service's write queue does not.
  if (hasMethods(schedule, "serialize")) await schedule.serialize(() => taskTable(ctx).delete(id));
  else if (hasTaskTargets(ctx)) await schedule.edit({ id, action: "delete" });
  else await schedule.delete({ id, sessionId: taskTable(ctx).get(id)?.sessionId });
}

/** DSH has no public way to unload a top-level session, but its loop is an effect that can be disposed. */
export function lifecycleOf(ctx: Context, id: string): (() => Promise<void>) | undefined {
  for (const runtime of ctx.registry.values())
    for (const fiber of runtime.fibers)
      for (const dispose of fiber._disposables ?? [])
        if (dispose[Symbol.for("cordis.effect")]?.label === `agentLoop.lifecycle(${id})`) return dispose;
  return undefined;
}

/** By receipt, the files attached to drafts that are not sent yet. DSH forgets them when it unloads the session. */
export type DraftFiles = Map<string, unknown>;

const draftFileTable = (ctx: Context): WeakMap<object, DraftFiles> | undefined =>
  unwrapped(ctx.get("fileUploads"))?.stagedFiles;

export const draftFilesOf = (ctx: Context, agent: Agent): DraftFiles =>
  draftFileTable(ctx)?.get(agent.session) ?? new Map();

export function addDraftFiles(ctx: Context, agent: Agent, files: DraftFiles): void {
  if (files.size > 0) draftFileTable(ctx)?.set(agent.session, new Map([...files, ...draftFilesOf(ctx, agent)]));
}

/** The images that the session's next request would carry, each with the path of its stored copy. */
export function imagesInContext(ctx: Context, agent: Agent): { seq: number; index: number; path: string }[] {
  return [...agent.session.surface.nodes].flatMap((seq: number) => {
    const event = agent.session.eventAt(seq);
    if (event.type !== "user/message" && event.type !== "tool/result") return [];
    const blocks: Loose[] = agent.session.deriveEventMessage(event)?.content ?? [];
    return blocks
      .filter((block) => block.type === "image")
      .flatMap(({ offloaded, attachment }, index) => {
        const path = !offloaded && ctx.get("attachments")?.imageHostPath(attachment);
        return path ? [{ seq, index, path }] : [];
      });
  });
}

const activations = (ctx: Context): Loose => unwrapped(ctx.subagents).manager?.resident;

/** Keeps a subagent from waking its parent when it ends, by marking it as never announced. Returns the undo. */
export function silence(ctx: Context, id: string): () => void {
  const activation = activations(ctx)?.get(id) ?? {};
  // Versions of DSH differ in which of these two flags they read.
  const { announced, accepted } = activation;
  Object.assign(activation, { announced: false, accepted: false });
  return () => Object.assign(activation, { announced, accepted });
}

/** Unloads one subagent. A newer DSH leaves its children running, so call this for each of them too. */
export async function releaseSubagent(ctx: Context, agent: Agent): Promise<void> {
  const parent = ctx.agents.get(agent.session.header.parentSession);
  if (parent && hasMethods(ctx.subagents, "drainChildren")) return ctx.subagents.drainChildren(parent, [agent.id]);
  const activation = activations(ctx).get(agent.id);
  if (activation) await unwrapped(ctx.subagents).manager.dispose(activation);
}

/** The public call refuses a folder that is gone, as a moved project's is. */
export async function putWorkspace(ctx: Context, path: string, title?: string, next?: string): Promise<void> {
  const registry = unwrapped(ctx.workspaceRegistry);
  const { id } = await registry.enqueueOperation(() => registry.createCanonical(path, title));
  await registry.insertBefore(id, next && registry.get(next) ? next : undefined);
}

export async function dropWorkspace(ctx: Context, path: string): Promise<void> {
  const registry = unwrapped(ctx.workspaceRegistry);
  const found = registry.list().find((each: Loose) => each.path === path);
  if (found && !found.sessionIds?.length) await registry.delete(found.id);
}

export type ListEdit = (name: string, ids: string[]) => string[];

/** The public calls write the whole registry once per session. This writes it once per list. */
export async function editLists(ctx: Context, headers: Loose[], edit: ListEdit): Promise<void> {
  const registry = unwrapped(ctx.workspaceRegistry);
  // A workspace drops any member whose header it has not seen.
  await registry.indexHeaders(headers);
  const same = (a: string[], b: string[]) => a.length === b.length && a.every((id, index) => id === b[index]);
  for (const workspace of registry.list())
    await workspace.mutate((record: Loose) => {
      const sessionIds = edit(`workspace:${record.path}`, record.sessionIds);
      return same(sessionIds, record.sessionIds) ? record : { ...record, sessionIds };
    });
  await registry.enqueueOperation(async () => {
    const state = registry.requireState();
    const pinnedSessionIds = edit("pinned", state.pinnedSessionIds);
    const archivedSessionIds = edit("archived", state.archivedSessionIds);
    if (!same(pinnedSessionIds, state.pinnedSessionIds) || !same(archivedSessionIds, state.archivedSessionIds))
      await registry.setState({ ...state, pinnedSessionIds, archivedSessionIds });
  });
}

/** The rows that DSH's session list shows for these stored sessions. */
export async function summaries(ctx: Context, stored: Loose[]): Promise<Loose[]> {
  const list = unwrapped(ctx.sessionController).listState;
  if (hasMethods(list, "summarizeCold")) return stored.map((record) => list.summarizeCold(record));
  const ids = new Set(stored.map((record) => record.header.id));
  return (await ctx.sessionController.list({})).items.filter((row: Loose) => ids.has(row.sessionId));
}

/** Each agent preset has a private terminal service that `ctx.get` cannot see, so all providers are searched. */
function terminalServices(ctx: Context): Loose[] {
  const provided = ctx.reflect.store;
  return Reflect.ownKeys(provided)
    .filter((key) => provided[key].name === "terminals")
    .map((key) => provided[key].value);
}

export function terminalsOf(ctx: Context, agent: Agent): { sessionId: string; name?: string }[] {
  return terminalServices(ctx)
    .flatMap((terminals) => terminals.list(agent))
    .filter((terminal) => terminal.status.kind === "running");
}

/** Makes every tab reload our state. DSH forwards only its own events to the page, so we borrow one. */
export function alertTabs(ctx: Context): void {
  ctx.emit("plugin-manager/changed");
}

/** Where a variable of the environment came from: "process", or a file that DSH loaded. */
export const launchSource = (ctx: Context, name: string): string =>
  ctx.get("launchEnvironment")?.get(name)?.source ?? "process";

export interface RowState {
  id: string;
  /** The package or file that it loads. */
  name: string;
  error: string | null;
}

/** Each row of the profile that is switched on. A trial boot runs this function's source, so it may use nothing else. */
export async function rowStates(ctx: Context): Promise<RowState[]> {
  const active = 2;
  const failed = 3;
  const rows = [];
  for (const entry of ctx.get("loader").entries()) {
    let error = null;
    try {
      if (entry.disabled) continue;
      if (!entry.fiber) await entry.parent.tree.import(entry.options.name);
      if (entry.fiber?.state === failed) await entry.fiber.await();
      if (entry.fiber?.state !== active) error = "it did not start";
    } catch (thrown) {
      error = String(thrown);
    }
    rows.push({ id: entry.options.id, name: entry.options.name, error });
  }
  return rows;
}

/** The session's sandbox mode. It avoids `resolve`, because our wrapper of that creates the scratch folder. */
export function modeOf(ctx: Context, agent: Agent): string | undefined {
  const policy = ctx.get("sandboxPolicy");
  return policy?.overrideOf?.(agent.session) ?? policy?.defaultMode;
}

export function hasSandboxSeam(ctx: Context): boolean {
  const service = unwrapped(ctx.get("sandboxPolicy"));
  return hasMethods(service, "resolve") && Reflect.set(service, "resolve", service.resolve);
}

/** Every confined tool asks this one method where it may write. Returns the disposer. */
export function wrapSandbox(ctx: Context, narrow: (session: Loose, policy: Loose) => Loose): () => void {
  const service = unwrapped(ctx.get("sandboxPolicy"));
  const inner = service.resolve;
  let active = true;
  function resolve(this: Loose, request: Loose = {}) {
    const policy = inner.call(this, request);
    return active && request.session ? narrow(request.session, policy) : policy;
  }
  service.resolve = resolve;
  return () => {
    active = false; // Another plugin may have wrapped ours in turn.
    if (service.resolve === resolve) service.resolve = inner;
  };
}

/** Puts `around` in the place of a service's method, if it has that method. Returns the disposer. */
function wrapMethod(service: Loose, name: string, around: (inner: Loose, ...given: Loose[]) => Loose): () => void {
  const inner = service[name];
  let active = true;
  function wrapper(this: Loose, ...given: Loose[]) {
    return active ? around(inner.bind(this), ...given) : inner.apply(this, given);
  }
  if (hasMethods(service, name)) service[name] = wrapper;
  return () => {
    active = false;
    if (service[name] === wrapper) service[name] = inner;
  };
}

/**
 * Passes each storing of images or files through `track`. A save calls `mayStore` before it may touch a stored object.
 * For a stream that is after its last byte, so that a slow upload holds nobody up. Returns the disposer.
 */
export function wrapSaving(ctx: Context, track: (save: (mayStore: () => Promise<void>) => Loose) => Loose): () => void {
  const service = unwrapped(ctx.get("attachments"));
  async function* followedBy(data: AsyncIterable<Uint8Array>, last: () => Promise<void>) {
    yield* data;
    await last();
  }
  const wrappers = [
    ...["saveFile", "saveImage", "saveImages"].map((name) =>
      wrapMethod(service, name, (inner, ...given) => track((mayStore) => mayStore().then(() => inner(...given)))),
    ),
    wrapMethod(service, "saveFileStream", (inner, input, ...rest) =>
      track((mayStore) => inner({ ...input, data: followedBy(input.data, mayStore) }, ...rest)),
    ),
  ];
  return () => {
    for (const unwrap of wrappers) unwrap();
  };
}

export const isFromUser = (message: Loose): boolean => message.source?.kind === "user";

/**
 * DSH empties a session's queue when it stops or unloads it. With this, the queue stays in the log, and is there again,
 * held, when the session is next loaded. Nothing may wake the agent meanwhile, such as the notice of a job that is being
 * stopped, since that would use a message up. Returns the disposer.
 */
export function holdQueue(agent: Agent): () => void {
  const wrappers = [
    wrapMethod(agent, "cancel", (inner, cause, options) => inner(cause, { ...options, keepInbox: true })),
    wrapMethod(agent, "send", (inner, message, target) => isFromUser(message) && inner(message, target, false)),
  ];
  return () => {
    for (const unwrap of wrappers) unwrap();
  };
}

/** Lets `find` say which file the page gets when it opens a path of a session. Returns the disposer. */
export function wrapFileOpening(ctx: Context, find: (session: string, project: string, path: string) => string) {
  return wrapMethod(unwrapped(ctx.get("workspaceFiles")), "locateFile", (inner, scope, path, ...rest) =>
    inner(scope, attempt(() => find(scope.sessionId, scope.workspaceRoot, path)) ?? path, ...rest),
  );
}

/** Has `@` offer the files of a second folder too, found by DSH's own search. Returns the disposer. */
export function wrapMentions(ctx: Context, folderOf: (agent: Agent) => string | undefined): () => void {
  const service = unwrapped(ctx.get("fileReferences"));
  async function search(agent: Agent, query: string, signal: AbortSignal): Promise<Loose[]> {
    const folder = folderOf(agent);
    if (!folder) return [];
    const { WorkspaceFileSearch } = await ctx.get("loader").import("@deepseek-ai/dsh-file-reference-local");
    return new WorkspaceFileSearch(folder, service.config).list(query, signal);
  }
  return wrapMethod(service, "list", async (inner, agent, query, signal) => {
    const found = await Promise.all([search(agent, query, signal).catch(() => []), inner(agent, query, signal)]);
    return [...new Map(found.flat().map((each) => [each.path, each])).values()];
  });
}

export const takesArgument = (ctx: Context, call: Loose, name: string): boolean =>
  ctx.tools.get(call.name, call.agent)?.parameters?.properties?.[name] !== undefined;

/**
 * Copies a text file for the tool call that will edit the copy. DSH's sandbox does the writing, so a link cannot lead it
 * astray. Like the edit, this throws unless the session has read the file.
 */
export async function copyForEditing(ctx: Context, call: Loose, from: string, to: string): Promise<void> {
  const [source, copy] = await Promise.all([from, to].map((path) => ctx.get("fs").resolve(path)));
  await ctx.waterfall("fs/edit-intent", source, call, () => undefined);
  const text = await ctx.get("fs").readText(source, call.signal);
  const policy = ctx.get("sandboxPolicy").resolve({ session: call.agent.session });
  const { version } = await ctx.get("fs").writeText(copy, text, { kind: "createIfAbsent" }, call.signal, policy);
  ctx.emit("fs/observed", copy, { kind: "present", version }, call);
}

/** The session on whose behalf the present code runs. */
export const initiatorOf = (ctx: Context): string | undefined => attempt(() => ctx.agents.currentInitiator().id);

/** Tells of each process that a session starts, and whose output may go to a file. Returns the disposer. */
export function watchSpawns(ctx: Context, seen: (session: string, child: Loose) => void): () => void {
  const service = unwrapped(ctx.get("subprocess"));
  const inner = service.spawn;
  let active = true;
  function spawn(this: Loose, spec: Loose, ...rest: Loose[]) {
    const child = inner.call(this, spec, ...rest);
    const spills = spec.stdio?.stdout?.spill ?? spec.stdio?.stderr?.spill;
    const session = active && spills ? initiatorOf(ctx) : undefined;
    if (session) attempt(() => seen(session, child));
    return child;
  }
  service.spawn = spawn;
  return () => {
    active = false;
    if (service.spawn === spawn) service.spawn = inner;
  };
}

/** The files that hold a process's output. Reading past the end gives the path without consuming any output. */
export const outputFilesOf = (child: Loose): string[] =>
  Object.values<Loose>(child.collected).flatMap((stream) => stream.readFrom(Number.MAX_SAFE_INTEGER).spillPath ?? []);

export function defaultWorkspace(ctx: Context): string | undefined {
  const registry = unwrapped(ctx.workspaceRegistry);
  return registry.get(registry.requireState?.().defaultWorkspaceId)?.path;
}
