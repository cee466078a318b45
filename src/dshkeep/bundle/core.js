// host/rows/core.ts
import { join as join6 } from "node:path";
import z from "@deepseek-ai/schemastery";

// shared/documents.ts
var SETTINGS = {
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
  showSubagentChip: { type: "boolean", default: true }
};

// shared/probe.ts
function has(owner, member) {
  let value = owner;
  for (const name of member.replace("()", "").split(".")) value = value?.[name];
  return member.endsWith("()") ? typeof value === "function" : value !== void 0;
}
function probe(table2, owners) {
  const found = {};
  for (const [name, members] of Object.entries(table2)) {
    const all = owners(name);
    for (const member of all.length > 0 ? members : [])
      found[`${name}.${member.replaceAll("()", "")}`] = all.every(
        (owner) => member.split("|").some((either) => has(owner, either))
      );
  }
  return found;
}

// host/dsh.ts
var unwrapped = (service) => service?.[/* @__PURE__ */ Symbol.for("cordis.original")] ?? service;
var hasMethods = (owner, ...names) => names.every((name) => typeof owner?.[name] === "function");
var USED = {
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
    "whenIdle()"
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
    "setState()"
  ]
};
var OPTIONAL = [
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
  "workspaceFiles"
];
var INSTANCES = {
  ctx: (ctx) => [ctx],
  agent: (ctx) => ctx.agents.list().slice(0, 1),
  cache: (ctx) => [cacheTable(ctx)],
  tasks: (ctx) => ctx.get("schedule") ? [taskTable(ctx)] : [],
  terminals: terminalServices,
  workspace: (ctx) => ctx.workspaceRegistry.list().slice(0, 1)
};
function attempt(read) {
  try {
    return read();
  } catch {
    return void 0;
  }
}
function ownersNamed(ctx, name) {
  if (INSTANCES[name]) return attempt(() => INSTANCES[name]?.(ctx)) ?? [];
  const service = unwrapped(ctx.get(name));
  return service === void 0 && OPTIONAL.includes(name) ? [] : [service];
}
function internals(ctx) {
  const found = probe(USED, (name) => ownersNamed(ctx, name));
  if (found["sandboxPolicy.resolve"]) found["sandboxPolicy.resolve"] = hasSandboxSeam(ctx);
  return found;
}
function ownRoots(ctx) {
  const { root, rootPath } = unwrapped(ctx.sessionPersistence);
  return { sessions: root ?? rootPath, storages: ctx.get("storage.backend.json")?.root };
}
async function dshVersion(ctx) {
  try {
    return (await ctx.get("loader").import("@deepseek-ai/dsh-app-boot")).getDshRuntimeVersion();
  } catch {
    return null;
  }
}
async function eventTypes(ctx) {
  try {
    return [...(await ctx.get("loader").import("@deepseek-ai/dsh-session")).KNOWN_SESSION_EVENT_TYPES];
  } catch {
    return null;
  }
}
function spillRoot(ctx) {
  const store = unwrapped(ctx.get("spillStore"));
  return store?.config?.root === void 0 ? void 0 : store.root;
}
function table(ctx, domain, name) {
  try {
    return ctx.storageDomain.get(domain)?.table(name);
  } catch {
    return void 0;
  }
}
var cacheTable = (ctx) => table(ctx, "session_projcache", "sessions");
var taskTable = (ctx) => table(ctx, "schedule", "tasks");
var cacheWritten = (ctx) => cacheTable(ctx).delete("dshkeep-none");
function driveSchedules(ctx) {
  ctx.emit("schedule/changed");
  unwrapped(ctx.get("schedule"))?.runtime?.requestDrive();
}
var hasTaskTargets = (ctx) => hasMethods(ctx.get("schedule"), "edit");
async function deleteTask(ctx, id) {
  const schedule = unwrapped(ctx.get("schedule"));
  if (hasMethods(schedule, "serialize")) await schedule.serialize(() => taskTable(ctx).delete(id));
  else if (hasTaskTargets(ctx)) await schedule.edit({ id, action: "delete" });
  else await schedule.delete({ id, sessionId: taskTable(ctx).get(id)?.sessionId });
}
function lifecycleOf(ctx, id) {
  for (const runtime of ctx.registry.values())
    for (const fiber of runtime.fibers)
      for (const dispose2 of fiber._disposables ?? [])
        if (dispose2[/* @__PURE__ */ Symbol.for("cordis.effect")]?.label === `agentLoop.lifecycle(${id})`) return dispose2;
  return void 0;
}
var draftFileTable = (ctx) => unwrapped(ctx.get("fileUploads"))?.stagedFiles;
var draftFilesOf = (ctx, agent) => draftFileTable(ctx)?.get(agent.session) ?? /* @__PURE__ */ new Map();
function addDraftFiles(ctx, agent, files) {
  if (files.size > 0) draftFileTable(ctx)?.set(agent.session, new Map([...files, ...draftFilesOf(ctx, agent)]));
}
var activations = (ctx) => unwrapped(ctx.subagents).manager?.resident;
function silence(ctx, id) {
  const activation = activations(ctx)?.get(id) ?? {};
  const { announced, accepted } = activation;
  Object.assign(activation, { announced: false, accepted: false });
  return () => Object.assign(activation, { announced, accepted });
}
async function releaseSubagent(ctx, agent) {
  const parent = ctx.agents.get(agent.session.header.parentSession);
  if (parent && hasMethods(ctx.subagents, "drainChildren")) return ctx.subagents.drainChildren(parent, [agent.id]);
  const activation = activations(ctx).get(agent.id);
  if (activation) await unwrapped(ctx.subagents).manager.dispose(activation);
}
async function putWorkspace(ctx, path, title, next) {
  const registry = unwrapped(ctx.workspaceRegistry);
  const { id } = await registry.enqueueOperation(() => registry.createCanonical(path, title));
  await registry.insertBefore(id, next && registry.get(next) ? next : void 0);
}
async function dropWorkspace(ctx, path) {
  const registry = unwrapped(ctx.workspaceRegistry);
  const found = registry.list().find((each) => each.path === path);
  if (found && !found.sessionIds?.length) await registry.delete(found.id);
}
async function editLists(ctx, headers, edit) {
  const registry = unwrapped(ctx.workspaceRegistry);
  await registry.indexHeaders(headers);
  const same = (a, b) => a.length === b.length && a.every((id, index) => id === b[index]);
  for (const workspace of registry.list())
    await workspace.mutate((record) => {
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
async function summaries(ctx, stored2) {
  const list = unwrapped(ctx.sessionController).listState;
  if (hasMethods(list, "summarizeCold")) return stored2.map((record) => list.summarizeCold(record));
  const ids = new Set(stored2.map((record) => record.header.id));
  return (await ctx.sessionController.list({})).items.filter((row) => ids.has(row.sessionId));
}
function terminalServices(ctx) {
  const provided = ctx.reflect.store;
  return Reflect.ownKeys(provided).filter((key) => provided[key].name === "terminals").map((key) => provided[key].value);
}
function terminalsOf(ctx, agent) {
  return terminalServices(ctx).flatMap((terminals) => terminals.list(agent)).filter((terminal) => terminal.status.kind === "running");
}
function alertTabs(ctx) {
  ctx.emit("plugin-manager/changed");
}
function modeOf(ctx, agent) {
  const policy = ctx.get("sandboxPolicy");
  return policy?.overrideOf?.(agent.session) ?? policy?.defaultMode;
}
function hasSandboxSeam(ctx) {
  const service = unwrapped(ctx.get("sandboxPolicy"));
  return hasMethods(service, "resolve") && Reflect.set(service, "resolve", service.resolve);
}
function wrapMethod(service, name, around) {
  const inner = service[name];
  let active = true;
  function wrapper(...given) {
    return active ? around(inner.bind(this), ...given) : inner.apply(this, given);
  }
  if (hasMethods(service, name)) service[name] = wrapper;
  return () => {
    active = false;
    if (service[name] === wrapper) service[name] = inner;
  };
}
function wrapSaving(ctx, track) {
  const service = unwrapped(ctx.get("attachments"));
  async function* followedBy(data, last) {
    yield* data;
    await last();
  }
  const wrappers = [
    ...["saveFile", "saveImage", "saveImages"].map(
      (name) => wrapMethod(service, name, (inner, ...given) => track((mayStore) => mayStore().then(() => inner(...given))))
    ),
    wrapMethod(
      service,
      "saveFileStream",
      (inner, input, ...rest) => track((mayStore) => inner({ ...input, data: followedBy(input.data, mayStore) }, ...rest))
    )
  ];
  return () => {
    for (const unwrap of wrappers) unwrap();
  };
}
var isFromUser = (message) => message.source?.kind === "user";
function holdQueue(agent) {
  const wrappers = [
    wrapMethod(agent, "cancel", (inner, cause, options) => inner(cause, { ...options, keepInbox: true })),
    wrapMethod(agent, "send", (inner, message, target) => isFromUser(message) && inner(message, target, false))
  ];
  return () => {
    for (const unwrap of wrappers) unwrap();
  };
}
var initiatorOf = (ctx) => attempt(() => ctx.agents.currentInitiator().id);
function watchSpawns(ctx, seen) {
  const service = unwrapped(ctx.get("subprocess"));
  const inner = service.spawn;
  let active = true;
  function spawn2(spec, ...rest) {
    const child = inner.call(this, spec, ...rest);
    const spills = spec.stdio?.stdout?.spill ?? spec.stdio?.stderr?.spill;
    const session = active && spills ? initiatorOf(ctx) : void 0;
    if (session) attempt(() => seen(session, child));
    return child;
  }
  service.spawn = spawn2;
  return () => {
    active = false;
    if (service.spawn === spawn2) service.spawn = inner;
  };
}
var outputFilesOf = (child) => Object.values(child.collected).flatMap((stream) => stream.readFrom(Number.MAX_SAFE_INTEGER).spillPath ?? []);

// host/refusal.ts
var Refusal = class extends Error {
  constructor(code, details = {}) {
    super(code);
    this.code = code;
    this.details = details;
  }
  code;
  details;
  name = "dshkeep refusal";
};
var causeOf = (error) => error instanceof Error ? error.message : String(error);
var asRefusal = (error) => error instanceof Error && error.name === "dshkeep refusal" ? error : new Refusal("host-failed", { cause: causeOf(error) });

// host/schedules.ts
function tasksOf(ctx, sessions) {
  const wanted = new Set(sessions);
  const wakes = ({ target, sessionId }) => target ? target.kind === "session" && target.sessionId : sessionId;
  return [...taskTable(ctx)?.entries() ?? []].filter(([, task]) => wanted.has(wakes(task))).map(([key]) => key);
}
async function dropTasks(ctx, keys) {
  const present = [...new Set(keys)].filter((key) => taskTable(ctx)?.get(key));
  for (const key of present) await deleteTask(ctx, key);
  if (present.length > 0) driveSchedules(ctx);
}
var returnTasks = (ctx, tasks) => put(ctx, tasks, false);
var replaceTasks = (ctx, tasks) => put(ctx, tasks, true);
async function put(ctx, tasks, present) {
  const table2 = taskTable(ctx);
  const wanted = Object.entries(tasks).filter(([key]) => table2 && Boolean(table2.get(key)) === present);
  for (const [key, task] of wanted) await table2.put(key, asHostKeepsIt(ctx, task));
  if (wanted.length > 0) driveSchedules(ctx);
}
function asHostKeepsIt(ctx, task) {
  if (!hasTaskTargets(ctx)) {
    if (task.target) throw new Error("a newer DSH made this schedule, and this one could not load it");
    return task;
  }
  const { sessionId, ...rest } = task;
  const target = task.target ?? { kind: "session", sessionId };
  const addressed = (receipt) => ({ targetSessionId: target.sessionId, ...receipt });
  const last = task.lastDelivery ? [task.lastDelivery] : [];
  const history = task.deliveryHistory ?? { records: last, earlierRecordsUnavailable: true };
  return {
    ...rest,
    target,
    involvedSessionIds: task.involvedSessionIds ?? (target.sessionId ? [target.sessionId] : []),
    status: task.status === "inactive" ? "ended" : task.status ?? "active",
    ...task.lastDelivery && { lastDelivery: addressed(task.lastDelivery) },
    deliveryHistory: { earlierRecordsPruned: false, ...history, records: history.records.map(addressed) }
  };
}

// host/tags.ts
import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
var LOOK_EVERY_MS = 200;
var watched = /* @__PURE__ */ new Set();
var tagOf = (session) => `dshkeep-session-${createHash("sha256").update(session).digest("hex").slice(0, 12)}`;
var touch = (path) => attempt(() => writeFileSync(path, "", { flag: "wx", mode: 384 }));
function tagNow() {
  for (const look of watched) look();
}
function tagOutput(ctx) {
  return watchSpawns(ctx, (session, child) => {
    const tagged = /* @__PURE__ */ new Set();
    function look() {
      const files = attempt(() => outputFilesOf(child)) ?? [...tagged];
      for (const file of files.filter((each) => !tagged.has(each))) {
        tagged.add(file);
        touch(`${file}.${tagOf(session)}`);
      }
      for (const file of [...tagged].filter((each) => !files.includes(each))) {
        tagged.delete(file);
        attempt(() => rmSync(`${file}.${tagOf(session)}`));
      }
    }
    const timer = setInterval(look, LOOK_EVERY_MS).unref();
    function end() {
      clearInterval(timer);
      watched.delete(look);
      look();
    }
    child.done.then(end, end);
    watched.add(look);
  });
}
function tagChanges(ctx) {
  const inner = promises.mkdtemp;
  let active = true;
  async function mkdtemp(prefix, ...rest) {
    const session = active && String(prefix).endsWith("dsh-workspace-changes-") ? initiatorOf(ctx) : void 0;
    const folder = await inner(prefix, ...rest);
    if (session) touch(join(folder, `${tagOf(session)}-${process.pid}`));
    return folder;
  }
  promises.mkdtemp = mkdtemp;
  syncBuiltinESMExports();
  return () => {
    active = false;
    if (promises.mkdtemp === mkdtemp) promises.mkdtemp = inner;
    syncBuiltinESMExports();
  };
}

// host/residents.ts
async function workOf(ctx, agent) {
  const activity = await ctx.waterfall("workspace/session-activity", { sessionId: agent.id }, async () => []);
  const work = activity.filter((entry) => entry.kind !== "schedule").flatMap(({ kind, items }) => (items?.length ? items : [{}]).map(({ label }) => ({ kind, label })));
  if (attempt(() => ctx.get("goals").get(agent).activation) === "armed") work.push({ kind: "goal" });
  if (attempt(() => ctx.get("tools").get("terminal_close", agent)))
    for (const { name } of attempt(() => terminalsOf(ctx, agent)) ?? []) work.push({ kind: "terminal", label: name });
  return work;
}
var queuedIn = (agent) => [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromUser).length;
var isSubagent = (agent) => agent.session.header.origin === "subagent";
function residents(ctx) {
  tagNow();
  return Promise.all(
    ctx.agents.list().map(async (agent) => ({
      id: agent.id,
      work: await workOf(ctx, agent),
      queued: queuedIn(agent),
      mode: modeOf(ctx, agent),
      team: (attempt(() => ctx.get("agentTeams").listMembers(agent)) ?? []).map((member) => member.id)
    }))
  );
}
async function unloadable(ctx, ids, stop) {
  const agents = ids.map((id) => ctx.agents.get(id)).filter(Boolean);
  for (const agent of agents) {
    const work = await workOf(ctx, agent);
    if (work.length > 0 && !stop) throw new Refusal("session-working", { id: agent.id, work });
    if (!isSubagent(agent) && !lifecycleOf(ctx, agent.id)) throw new Refusal("internal-missing", { name: "unload" });
  }
  return agents;
}
async function dispose(ctx, agent) {
  if (ctx.agents.get(agent.id) !== agent) return;
  if (isSubagent(agent)) return releaseSubagent(ctx, agent);
  await ctx.subagents.drainDescendants([agent]);
  await lifecycleOf(ctx, agent.id)?.();
}
async function release(ctx, { ids, stop, archivable }, givenUp) {
  const agents = await unloadable(ctx, ids, stop);
  givenUp.throwIfAborted();
  const undos = agents.flatMap((agent) => [silence(ctx, agent.id), holdQueue(agent)]);
  const giveBack = () => {
    for (const each of undos) each();
  };
  givenUp.addEventListener("abort", giveBack);
  for (const agent of agents) {
    if (!isSubagent(agent)) await stopWork(ctx, agent.id, archivable.includes(agent.id), givenUp);
    givenUp.throwIfAborted();
    await dispose(ctx, agent);
  }
  await cacheWritten(ctx);
}
async function stopWork(ctx, sessionId, archive, givenUp) {
  const active = tasksOf(ctx, [sessionId]).filter((key) => taskTable(ctx).get(key).status === "active");
  await dropTasks(ctx, active);
  givenUp.throwIfAborted();
  if (archive) await ctx.workspaceRegistry.archiveSession(sessionId, { stopActivity: true });
  else await ctx.parallel("workspace/session-stop", { sessionId });
}
async function unload(ctx, id, givenUp) {
  const agents = await unloadable(ctx, [id], false);
  givenUp.throwIfAborted();
  for (const agent of agents) {
    givenUp.addEventListener("abort", holdQueue(agent));
    await dispose(ctx, agent);
  }
  await cacheWritten(ctx);
}
async function resume(ctx, id, draftFiles) {
  const { agent, error } = await ctx.sessionController.resolveAgent(id);
  if (agent) addDraftFiles(ctx, agent, draftFiles);
  driveSchedules(ctx);
  if (error) throw new Error(error.message ?? String(error));
}

// host/stores.ts
import { readFile } from "node:fs/promises";
var LISTED_PER_LOOKUP = 20;
var LARGEST_RECACHED = 2e6;
async function stored(ctx, ids) {
  const wanted = new Set(ids);
  if (wanted.size > 1 && wanted.size * LISTED_PER_LOOKUP > cacheTable(ctx).size) {
    const all = await ctx.sessionPersistence.list().catch(() => void 0);
    if (all) return all.filter((record) => wanted.has(record.header.id));
  }
  const records = [];
  for (const id of wanted) records.push(await ctx.sessionPersistence.stat(id).catch(() => void 0));
  return records.filter(Boolean);
}
async function editStores(ctx, edit, givenUp) {
  const dropped = new Set(edit.drop);
  const leaving = { archived: new Set(edit.unarchive), pinned: new Set(edit.unpin) };
  const moving = new Set(edit.moving);
  if (moving.size > 0)
    await editLists(ctx, [], (name, ids) => ids.filter((id) => !(name.startsWith("workspace:") && moving.has(id))));
  const arriving = await stored(
    ctx,
    Object.values(edit.insert).flatMap((list) => list.map(([id]) => id))
  );
  givenUp.throwIfAborted();
  await editLists(
    ctx,
    arriving.map((record) => record.header),
    (name, before) => {
      const ids = before.filter((id) => !dropped.has(id) && !leaving[name]?.has(id));
      for (const [id, next] of edit.insert[name] ?? []) {
        const at = next === null ? -1 : ids.indexOf(next);
        if (!ids.includes(id)) ids.splice(at < 0 ? ids.length : at, 0, id);
      }
      return ids;
    }
  );
  givenUp.throwIfAborted();
  await dropTasks(ctx, [...edit.dropTasks, ...tasksOf(ctx, edit.drop)]);
  await returnTasks(ctx, edit.tasks);
}
async function forget(ctx, ids, keepCache) {
  for (const id of ids) ctx.emit("api-session/removed", id);
  if (!keepCache) await Promise.all(ids.map((id) => cacheTable(ctx).delete(id)));
}
async function announce(ctx, caches) {
  const records = await stored(
    ctx,
    Object.keys(caches).filter((id) => !ctx.agents.get(id))
  );
  for (const { header, sizeBytes } of records) await recache(ctx, header.id, caches[header.id] ?? null, sizeBytes);
  await cacheWritten(ctx);
  for (const row of await summaries(ctx, records))
    if (row.cwd !== void 0) ctx.emit("api-session/added", { ...row, dshkeepChanged: true });
}
async function recache(ctx, id, file, logBytes = 0) {
  try {
    if (file) return await cacheTable(ctx).put(id, JSON.parse(await readFile(file, "utf8")).record);
    await cacheTable(ctx).delete(id);
    if (logBytes > LARGEST_RECACHED) return;
    const log = await ctx.get("sessionQuery").observeSession(id, { projectionMode: "none" });
    try {
      ctx.sessionProjectionCache.coldSnapshot(log.header, log.inheritedEventCount, log.events);
    } finally {
      log[Symbol.dispose]();
    }
  } catch (error) {
    ctx.logger.warn(`dshkeep: no cached title for ${id}: ${error}`);
  }
}

// host/adapter.ts
async function within(seconds, work) {
  const givingUp = new AbortController();
  let timer;
  const overdue = new Promise((_, fail) => {
    if (seconds) timer = setTimeout(() => fail(new Error(`no answer in ${seconds} s`)), seconds * 1e3).unref();
  });
  try {
    return await Promise.race([work(givingUp.signal), overdue]);
  } catch (error) {
    givingUp.abort();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
function adapter(core) {
  const { ctx } = core;
  const unloaded = /* @__PURE__ */ new Map();
  core.unlogged.carried.add(unloaded);
  const caller = {};
  let changing = false;
  const changes = {
    release(wish, givenUp) {
      core.unlogged.letThrough(wish.ids);
      return release(ctx, wish, givenUp);
    },
    edit: (edit, givenUp) => editStores(ctx, edit, givenUp),
    replaceTasks: ({ tasks }) => replaceTasks(ctx, tasks),
    addWorkspace: async ({ path }) => void await ctx.workspaceRegistry.create(path),
    putWorkspace: ({ path, title, next }) => putWorkspace(ctx, path, title, next),
    dropWorkspace: ({ path }) => dropWorkspace(ctx, path),
    forget: ({ ids, keepCache }) => forget(ctx, ids, keepCache),
    announce: ({ caches }) => announce(ctx, caches),
    async unload({ id }, givenUp) {
      const agent = ctx.agents.get(id);
      if (agent && !isSubagent(agent)) unloaded.set(id, draftFilesOf(ctx, agent));
      await unload(ctx, id, givenUp);
    },
    async reload({ id, cache }) {
      const draftFiles = unloaded.get(id);
      if (!draftFiles) return announce(ctx, { [id]: cache });
      unloaded.delete(id);
      await recache(ctx, id, cache);
      await resume(ctx, id, draftFiles);
    }
  };
  const questions = {
    residents: () => residents(ctx),
    unlogged: ({ pause }) => core.unlogged.claims(pause ? caller : void 0),
    resumeStoring: () => core.unlogged.resume(caller),
    alertTabs({ repaired }) {
      if (repaired) core.repairs++;
      alertTabs(ctx);
    },
    hello: async () => ({
      pid: process.pid,
      profile: ctx.get("profileContext")?.name ?? null,
      dsh_version: await dshVersion(ctx),
      plugin_version: "0.1.0",
      components: [...core.components.keys()],
      internals: internals(ctx),
      roots: core.roots(),
      settings: core.settings()
    })
  };
  return {
    async call(method, params) {
      const methods = Object.assign(
        {},
        ...[...core.components.values()].map((each) => each.adapter),
        questions,
        changes
      );
      if (!Object.hasOwn(methods, method)) throw new Error(`this version of the plugin has no "${method}"`);
      changing ||= Object.hasOwn(changes, method);
      return await within(params?.patience, (givenUp) => methods[method](params, givenUp)) ?? null;
    },
    async close() {
      core.unlogged.resume(caller);
      try {
        if (changing) await core.settleIfInterrupted();
        for (const [id, draftFiles] of unloaded) await resume(ctx, id, draftFiles);
      } finally {
        core.unlogged.carried.delete(unloaded);
      }
    }
  };
}

// host/channel.ts
import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync as rmSync2, writeFileSync as writeFileSync2 } from "node:fs";
import { unlink } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join as join2 } from "node:path";
import { createInterface } from "node:readline";

// host/processes.ts
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code !== "ESRCH";
  }
}

// host/channel.ts
var LONGEST_SOCKET_FOLDER = 70;
var PROOF_PATIENCE_MS = 1e4;
var CHECK_EVERY_MS = 500;
function newAddress() {
  if (process.platform === "win32") return `\\\\.\\pipe\\dshkeep-${randomUUID()}`;
  for (const at of [process.env.XDG_RUNTIME_DIR, tmpdir()]) {
    try {
      if (at && Buffer.byteLength(at) <= LONGEST_SOCKET_FOLDER) return addressIn(at);
    } catch {
    }
  }
  return addressIn("/tmp");
}
var addressIn = (place) => join2(mkdtempSync(join2(place, "dshkeep-")), "host");
function isOurs(path) {
  try {
    return lstatSync(path).uid === process.getuid?.();
  } catch {
    return false;
  }
}
function forgetDeadHosts(folder) {
  for (const name of readdirSync(folder))
    if (/^\d+\.json$/.test(name) && !isAlive(Number.parseInt(name, 10))) rmSync2(join2(folder, name), { force: true });
}
function listen(folder, connect, warn) {
  mkdirSync(folder, { recursive: true, mode: 448 });
  forgetDeadHosts(folder);
  const record = join2(folder, `${process.pid}.json`);
  const sockets = /* @__PURE__ */ new Set();
  const accept = (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    converse(socket, folder, connect).catch(warn);
  };
  let listener = open(record, accept, warn);
  const watch = setInterval(() => {
    if (!listener.isLost() || !existsSync(record)) return;
    try {
      const lost = listener;
      listener = open(record, accept, warn);
      lost.close();
    } catch {
    }
  }, CHECK_EVERY_MS).unref();
  return () => {
    clearInterval(watch);
    rmSync2(record, { force: true });
    listener.close();
    for (const socket of sockets) socket.destroy();
  };
}
function open(record, accept, warn) {
  const address = newAddress();
  const server = createServer(accept).on("error", warn).listen(address).unref();
  const isFile = process.platform !== "win32";
  const wasMade = isFile && isOurs(address);
  const close = () => {
    server.close();
    if (isFile && isOurs(dirname(address))) rmSync2(dirname(address), { recursive: true, force: true });
  };
  try {
    writeFileSync2(`${record}.tmp`, JSON.stringify({ format: 1, pid: process.pid, address }), { mode: 384 });
    renameSync(`${record}.tmp`, record);
  } catch (error) {
    close();
    throw error;
  }
  return { close, isLost: () => wasMade && !isOurs(address) };
}
async function converse(socket, folder, connect) {
  const send = (message) => socket.writable && socket.write(`${JSON.stringify(message)}
`);
  const proof = `${randomUUID()}.proof`;
  const impatience = setTimeout(() => socket.destroy(), PROOF_PATIENCE_MS).unref();
  const lines = createInterface({ input: socket });
  socket.on("close", () => lines.close());
  let adapter2;
  send({ proof });
  try {
    for await (const line of lines) {
      adapter2 ??= await unlink(join2(folder, proof)).then(connect, () => void 0);
      if (!adapter2) break;
      clearTimeout(impatience);
      send(await answer(adapter2, line));
    }
  } finally {
    socket.destroy();
    await adapter2?.close();
  }
}
async function answer(adapter2, line) {
  try {
    const { method, params } = JSON.parse(line);
    return { result: await adapter2.call(method, params) };
  } catch (error) {
    const refusal = asRefusal(error);
    return { error: { code: refusal.code, details: refusal.details } };
  }
}

// host/core.ts
import { existsSync as existsSync3 } from "node:fs";
import { readdir } from "node:fs/promises";
import { join as join4, resolve } from "node:path";

// host/engine.ts
import { spawn } from "node:child_process";
import { createInterface as createInterface2 } from "node:readline";

// host/launch.ts
import { existsSync as existsSync2, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join as join3 } from "node:path";
import { fileURLToPath } from "node:url";
var beside = (path) => fileURLToPath(new URL(path, import.meta.url));
function onPath(program) {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), join3(homedir(), ".local", "bin")];
  const name = process.platform === "win32" ? `${program}.exe` : program;
  return folders.map((folder) => join3(folder, name)).find(existsSync2);
}
function engineCommand() {
  if (existsSync2(beside("engine.json"))) return JSON.parse(readFileSync(beside("engine.json"), "utf8")).command;
  const installed = onPath("dshkeep");
  if (installed) return [installed];
  const uv = onPath("uv");
  const project = beside("../../..");
  if (uv && existsSync2(join3(project, "pyproject.toml"))) return [uv, "tool", "run", "--from", project, "dshkeep"];
  throw new Error("neither dshkeep nor uv is on PATH");
}
function engineEnvironment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/API_?KEY/i.test(name)));
}

// host/engine.ts
var RESULT = /^\{"jsonrpc":"2\.0","id":(\d+),"result":/;
var PART = /^\{"jsonrpc":"2\.0","method":"part","params":\{"id":(\d+),"value":/;
var RESTART_DELAYS_MS = [100, 1e3, 3e3];
var EXIT_PATIENCE_MS = 3e3;
var Engine = class {
  constructor(home, onRestart) {
    this.home = home;
    this.onRestart = onRestart;
  }
  home;
  onRestart;
  fault = null;
  #child;
  #exited = Promise.resolve();
  #waiting = /* @__PURE__ */ new Map();
  #serial = 0;
  #failures = 0;
  #restart;
  #stopped = false;
  /** Resolves to the reply as JSON text. It is passed on unparsed, so a huge one cannot stall DSH. */
  call(method, params, listener = {}) {
    const id = ++this.#serial;
    const cancel = () => this.#send({ method: "cancel", params: { id } });
    return new Promise((settle) => {
      this.#waiting.set(id, { ...listener, settle });
      if (!this.#child) this.#start();
      this.#send({ id, method, params });
      if (listener.signal?.aborted) cancel();
      listener.signal?.addEventListener("abort", cancel);
    }).finally(() => listener.signal?.removeEventListener("abort", cancel));
  }
  /** Awaited by the disposer: a child that nobody waits for stays a zombie. */
  async stop() {
    this.#stopped = true;
    clearTimeout(this.#restart);
    const child = this.#child;
    child?.stdin.end();
    const impatience = setTimeout(() => child?.kill("SIGKILL"), EXIT_PATIENCE_MS);
    await this.#exited;
    clearTimeout(impatience);
  }
  #send(message) {
    this.#child?.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}
`);
  }
  #start() {
    clearTimeout(this.#restart);
    try {
      if (this.#stopped) throw new Error("the plugin was switched off");
      const [program = "", ...rest] = engineCommand();
      const options = { cwd: this.home, env: engineEnvironment(), windowsHide: true };
      this.#watch(spawn(program, [...rest, "serve"], options));
    } catch (error) {
      this.#fail({ code: "engine-missing", detail: causeOf(error) });
    }
  }
  #watch(child) {
    let said = "";
    let unstarted;
    this.#child = child;
    child.on("error", (error) => unstarted = error);
    child.stdin.on("error", () => {
    });
    child.stderr.setEncoding("utf8").on("data", (text) => said = (said + text).slice(-600));
    createInterface2({ input: child.stdout }).on("line", (line) => this.#hear(line));
    this.#exited = new Promise((done) => child.on("close", done)).then(() => {
      this.#child = void 0;
      const ending = child.signalCode ?? `exit code ${child.exitCode}`;
      const detail = unstarted?.message ?? [ending, said.trim().split("\n").at(-1)].filter(Boolean).join(": ");
      this.#fail({ code: unstarted ? "engine-missing" : "engine-stopped", detail });
    });
  }
  #hear(line) {
    const result = RESULT.exec(line);
    const part = PART.exec(line);
    if (result) {
      this.fault = null;
      this.#failures = 0;
      this.#waiting.get(Number(result[1]))?.settle(line.slice(result[0].length, -1));
      this.#waiting.delete(Number(result[1]));
    } else if (part) {
      this.#waiting.get(Number(part[1]))?.onPart?.(line.slice(part[0].length, -2));
    } else if (line.startsWith('{"jsonrpc":"2.0","method":"progress"')) {
      const { id, done, total } = JSON.parse(line).params;
      this.#waiting.get(id)?.onProgress?.({ done, total });
    }
  }
  #fail(fault) {
    this.fault = fault;
    const reply = JSON.stringify({ ok: false, error: { code: fault.code, message: fault.detail, hint: null } });
    for (const { settle } of this.#waiting.values()) settle(reply);
    this.#waiting.clear();
    if (this.#stopped) return;
    const delay = RESTART_DELAYS_MS[Math.min(this.#failures++, RESTART_DELAYS_MS.length - 1)];
    this.#restart = setTimeout(this.onRestart, delay).unref();
  }
};

// host/unlogged.ts
import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
var FORGOTTEN_MS = 864e5;
var SAVE_PATIENCE_MS = 1e4;
var claimOf = (ref, session) => ({
  id: ref.attachmentId,
  name: ref.name ?? null,
  session: session ?? null
});
var refsIn = (files) => [...files.values()].map((upload) => upload.file);
function citedIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return typeof value.attachmentId === "string" ? [value.attachmentId] : Object.values(value).flatMap(citedIn);
}
var Unlogged = class {
  constructor(ctx) {
    this.ctx = ctx;
  }
  ctx;
  /** For each caller, the drafts of the sessions that it has unloaded and will open again. */
  carried = /* @__PURE__ */ new Set();
  saves = [];
  saving = /* @__PURE__ */ new Set();
  /** The callers that are about to remove objects. Until they are done, nothing is stored. */
  removers = /* @__PURE__ */ new Set();
  waiting = /* @__PURE__ */ new Set();
  /** The sessions that a remover is deleting. It waits for their tools, so those must not wait for it. */
  leaving = /* @__PURE__ */ new Set();
  seenMessages = /* @__PURE__ */ new Set();
  /** The sessions that were open before we began to watch, and may have stored anything. */
  unwatched;
  /** Returns the disposer. */
  watch() {
    this.unwatched = { agents: new WeakSet(this.ctx.agents.list()), since: Date.now() };
    const unwrap = wrapSaving(this.ctx, (save) => this.track(save));
    return () => {
      this.unwatched = void 0;
      unwrap();
    };
  }
  /** Null if we cannot tell. With a `remover`, the answer stays true until `resume`. */
  async claims(remover) {
    const { ctx } = this;
    if (!ctx.get("attachments")) return [];
    if (remover) this.removers.add(remover);
    const saved = Promise.all(this.saving).then(() => true);
    if (!await Promise.race([saved, sleep(SAVE_PATIENCE_MS, false, { ref: false })])) return null;
    const agents = ctx.agents.list();
    const { unwatched } = this;
    const cutoff = Date.now() - FORGOTTEN_MS;
    if (!unwatched || unwatched.since > cutoff && agents.some((agent) => unwatched.agents.has(agent))) return null;
    this.saves = this.saves.filter((save) => save.time > cutoff);
    const drafts = agents.map((agent) => [agent.id, draftFilesOf(ctx, agent)]);
    for (const carried of this.carried) drafts.push(...carried);
    const claims = [
      ...this.saves.map((save) => claimOf(save.ref, save.session)),
      ...drafts.flatMap(([session, files]) => refsIn(files).map((ref) => claimOf(ref, session)))
    ];
    await Promise.all(agents.map((agent) => ctx.sessions.flush(agent.session)));
    return claims;
  }
  resume(remover) {
    this.removers.delete(remover);
    if (this.removers.size === 0) this.leaving.clear();
    this.wake();
  }
  letThrough(sessions) {
    if (this.removers.size > 0) for (const id of sessions) this.leaving.add(id);
    this.wake();
  }
  /** A tool's save ends with its own session's row. A prompt's has no session yet, and ends with one new message. */
  noteRow(session, row) {
    if (row.type === "agent/inbox/spliced") {
      for (const message of row.data.inserted ?? []) if (isFromUser(message)) this.notePrompt(message);
    }
    if (row.type === "tool/result" && this.saves.some((save) => save.session === session))
      for (const id of citedIn(row.data.message)) this.settle(id, session);
  }
  /** A session that has closed logs nothing more. */
  noteClosed(session) {
    this.saves = this.saves.filter((save) => save.session !== session);
  }
  notePrompt(message) {
    const ids = citedIn(message.content);
    if (ids.length === 0 || this.seenMessages.has(message.id)) return;
    this.seenMessages.add(message.id);
    for (const id of ids) this.settle(id, void 0);
  }
  /** Only one save: the same bytes may be on their way into another message too. */
  settle(id, session) {
    const index = this.saves.findIndex((save) => save.ref.attachmentId === id && save.session === session);
    if (index >= 0) this.saves.splice(index, 1);
  }
  wake() {
    for (const wake of this.waiting) wake();
    this.waiting.clear();
  }
  async track(save) {
    const session = initiatorOf(this.ctx);
    let end = () => {
    };
    const ended = new Promise((resolve3) => {
      end = resolve3;
    });
    let refs = [];
    try {
      const saved = await save(async () => {
        while (this.removers.size > 0 && !this.leaving.has(session ?? ""))
          await new Promise((wake) => this.waiting.add(wake));
        this.saving.add(ended);
      });
      refs = [saved].flat();
      this.saves.push(...refs.map((ref) => ({ ref, session, time: Date.now() })));
      return saved;
    } finally {
      void nextTick().then(() => {
        this.saving.delete(ended);
        end();
        attempt(() => this.leaveToDrafts(refs));
      });
    }
  }
  leaveToDrafts(refs) {
    const drafted = new Set(this.ctx.agents.list().flatMap((agent) => refsIn(draftFilesOf(this.ctx, agent))));
    this.saves = this.saves.filter((save) => !(refs.includes(save.ref) && drafted.has(save.ref)));
  }
};

// host/core.ts
var IDLE_SETTLE_MS = 300;
var REPLY_KEPT_MS = 10 * 6e4;
var CHANGING = ["apply", "erase", "backUpTo"];
var CHORE_TICK_MS = 2e3;
var Core = class {
  constructor(ctx, config) {
    this.ctx = ctx;
    this.config = config;
    this.home = ctx.get("profileContext").home;
    this.unlogged = new Unlogged(ctx);
    this.engine = new Engine(this.home, () => this.inBackground(this.settle()));
  }
  ctx;
  config;
  components = /* @__PURE__ */ new Map();
  home;
  engine;
  unlogged;
  /** Whether DSH has finished starting. */
  ready = false;
  repairs = 0;
  /** The language of the tab that called last. Slash commands use it, since they do not say which tab sent them. */
  language;
  progress = /* @__PURE__ */ new Map();
  replies = /* @__PURE__ */ new Map();
  settling;
  get stateFolder() {
    return join4(this.home, "dshkeep");
  }
  settings() {
    return Object.fromEntries(Object.entries(this.config).map(([name, value]) => [name, value.get()]));
  }
  /** The folders that this DSH uses. Folders that the user typed in the settings are not among them. */
  roots() {
    const { sessions, storages } = ownRoots(this.ctx);
    return { home: this.home, sessions: sessions && resolve(sessions), storages: storages && resolve(storages) };
  }
  state() {
    const { components, engine, repairs } = this;
    return { components: [...components.keys()], settings: this.settings(), fault: engine.fault, repairs };
  }
  progressOf(ticket) {
    return this.progress.get(ticket) ?? null;
  }
  /** Resolves to the engine's reply as JSON text. */
  async relay(component, call, listener = {}) {
    const { method, params, language, ticket } = call;
    const request = { params, language: language ?? this.language, settings: this.settings(), roots: this.roots() };
    try {
      return await this.engine.call(
        `${component}.${method}`,
        listener.onPart ? { ...request, in_parts: true } : request,
        { onProgress: (now) => ticket && this.progress.set(ticket, now), ...listener }
      );
    } finally {
      this.progress.delete(ticket ?? "");
    }
  }
  async ask(component, method, params = {}) {
    return JSON.parse(await this.relay(component, { method, params }));
  }
  /** The engine has the words for every refusal, so that all entrances give the same ones. */
  async word({ code, details }, language) {
    const reply = JSON.parse(
      await this.relay("core", { method: "word", params: { code, details }, ...language ? { language } : {} })
    );
    return reply.ok ? reply.value : { code, message: [code, details.cause].filter(Boolean).join(": "), hint: null };
  }
  /** DSH exits on a rejection that nothing handles, so no promise of ours may float. */
  inBackground(work) {
    work.catch((error) => this.ctx.logger.warn(`dshkeep: ${causeOf(error)}`));
  }
  /** Have the engine finish or roll back what was interrupted, and apply pending store edits. */
  async settle() {
    const reply = await this.ask("core", "settle");
    if (!reply.ok) this.ctx.logger.warn(`dshkeep: ${reply.error.message}`);
  }
  async settleIfInterrupted() {
    if ((await readdir(join4(this.stateFolder, "journal")).catch(() => [])).length > 0) await this.settle();
  }
  settleSoonIfPending() {
    clearTimeout(this.settling);
    const settle = () => existsSync3(join4(this.stateFolder, "pending.json")) && this.inBackground(this.settle());
    this.settling = setTimeout(settle, IDLE_SETTLE_MS).unref();
  }
  /** Have the engine do a chore at intervals, for as long as `ctx` lives. Zero minutes means never. */
  every(ctx, minutes, component, method) {
    let last = Date.now();
    const tick = () => {
      if (minutes() === 0 || Date.now() - last < minutes() * 6e4) return;
      last = Date.now();
      this.inBackground(this.ask(component, method).then((reply) => reply.ok || Promise.reject(reply.error.message)));
    };
    ctx.effect(() => {
      const timer = setInterval(tick, CHORE_TICK_MS).unref();
      return () => clearInterval(timer);
    });
  }
  /** Serve `component` for as long as `ctx`, its own context, lives. */
  offer(ctx, component, offer = {}) {
    ctx.effect(() => {
      this.components.set(component, offer);
      return () => this.components.delete(component);
    });
    ctx.connection.fetch.register({
      path: `/api/dshkeep/${component}`,
      methods: ["POST"],
      requestBody: "buffered",
      fetch: (request) => this.respond(component, offer, request)
    });
  }
  /** A plain route for scripts: the answer itself, or an error and a status that says so. */
  offerToScripts(ctx, method, name, handle) {
    const fetch = async (request) => {
      try {
        const body = method === "POST" ? await request.text() : "";
        const given = await Promise.resolve(body.trim() || "{}").then(JSON.parse).catch((error) => {
          throw new Refusal("bad-request", { cause: causeOf(error) });
        });
        return Response.json(await handle(given), { status: method === "POST" ? 202 : 200 });
      } catch (error) {
        const refusal = asRefusal(error);
        return Response.json(
          { error: await this.word(refusal, "en") },
          { status: refusal.code === "bad-request" ? 400 : 409 }
        );
      }
    };
    ctx.connection.fetch.register({
      path: `/api/agent-control/${name}`,
      methods: [method],
      requestBody: "buffered",
      fetch
    });
  }
  /** A tab that lost the reply to a change sends the same ticket again, and gets that reply instead of a refusal. */
  relayOnce(component, call, listener) {
    const { ticket, method } = call;
    if (!ticket || !CHANGING.includes(method)) return this.relay(component, call, listener);
    const reply = this.replies.get(ticket) ?? this.relay(component, call);
    this.replies.set(ticket, reply);
    setTimeout(() => this.replies.delete(ticket), REPLY_KEPT_MS).unref();
    return reply;
  }
  async respond(component, offer, request) {
    const asked = request.json();
    const listener = { signal: request.signal, request };
    if (!(await asked.catch(() => null))?.stream) {
      const reply = await this.answer(component, offer, asked, listener);
      return new Response(reply, { headers: { "content-type": "application/json" } });
    }
    const body = lineStream(
      (write) => this.answer(component, offer, asked, {
        ...listener,
        onPart: (part) => write(`{"part":${part}}`),
        onProgress: (progress) => write(JSON.stringify({ progress }))
      })
    );
    return new Response(body, { headers: { "content-type": "application/x-ndjson", "cache-control": "no-transform" } });
  }
  async answer(component, { page = {} }, asked, listener) {
    try {
      const call = await asked;
      if (typeof call.language === "string") this.language = call.language;
      const own = Object.hasOwn(page, call.method) ? page[call.method] : void 0;
      if (!own) return await this.relayOnce(component, call, listener);
      return JSON.stringify({ ok: true, value: await own(call.params ?? {}) ?? null });
    } catch (error) {
      return JSON.stringify({ ok: false, error: await this.word(asRefusal(error)) });
    }
  }
};
function lineStream(produce) {
  let wanted = true;
  return new ReadableStream({
    async start(stream) {
      const write = (line) => wanted && stream.enqueue(Buffer.from(`${line}
`));
      write(await produce(write));
      if (wanted) stream.close();
    },
    cancel() {
      wanted = false;
    }
  });
}

// host/pictures.ts
async function picture(core, request) {
  const query = new URL(request.url).searchParams;
  const wanted = { attachment: query.get("attachment"), size: query.get("size") ?? "full" };
  const reply = await core.ask("core", "picture", wanted);
  if (!reply.ok) {
    const status = { "no-picture": 404, "bad-request": 400 }[reply.error.code] ?? 503;
    return new Response(reply.error.message, { status, headers: { "cache-control": "no-store" } });
  }
  const headers = {
    "content-type": reply.value.type,
    "x-content-type-options": "nosniff",
    // The id is a hash of the content, so the answer never changes.
    "cache-control": "private, max-age=86400, immutable"
  };
  return new Response(Buffer.from(reply.value.data, "base64"), { headers });
}
function servePictures(ctx, core) {
  ctx.connection.fetch.register({
    path: "/api/dshkeep/image",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request) => picture(core, request)
  });
}

// host/sighting.ts
import { mkdir, readFile as readFile2, rename, writeFile } from "node:fs/promises";
import { tmpdir as tmpdir2 } from "node:os";
import { dirname as dirname2, join as join5, resolve as resolve2 } from "node:path";
var absolute = (path) => typeof path === "string" ? resolve2(path) : null;
async function earlierTemps(file) {
  try {
    return JSON.parse(await readFile2(file, "utf8")).temps.filter((temp) => typeof temp === "string");
  } catch {
    return [];
  }
}
async function recordSighting({ ctx, home, stateFolder }) {
  const profile = ctx.get("profileContext").name;
  const file = join5(stateFolder, "seen", `${encodeURIComponent(profile)}.json`);
  const { sessions, storages } = ownRoots(ctx);
  const sighting = {
    format: 1,
    profile,
    time: Date.now(),
    home: absolute(home),
    dsh_version: await dshVersion(ctx),
    sessions: absolute(sessions),
    storages: absolute(storages),
    spills: absolute(spillRoot(ctx)),
    event_types: await eventTypes(ctx),
    temps: [.../* @__PURE__ */ new Set([...await earlierTemps(file), absolute(tmpdir2())])]
  };
  const draft = `${file}.${process.pid}.tmp`;
  await mkdir(dirname2(file), { recursive: true, mode: 448 });
  await writeFile(draft, JSON.stringify(sighting), { mode: 384, flush: true });
  await rename(draft, file);
}

// host/rows/core.ts
var inject = [
  "agents",
  "connection",
  "sessionController",
  "sessionPersistence",
  "sessionProjectionCache",
  "sessions",
  "storageDomain",
  "subagents",
  "workspaceRegistry"
];
function schemaOf(setting) {
  if (setting.type === "number") return z.number().min(setting.min).default(setting.default);
  return setting.type === "string" ? z.string().default(setting.default) : z.boolean().default(setting.default);
}
var Config = z.object(
  Object.fromEntries(Object.entries(SETTINGS).map(([name, setting]) => [name, schemaOf(setting).volatile()]))
);
var ENGINE_START_DELAY_MS = 250;
function apply(ctx, config) {
  const core = new Core(ctx, config);
  const warn = (error) => ctx.logger.warn(`dshkeep: ${error}`);
  ctx.effect(() => {
    const close = listen(join6(core.stateFolder, "hosts"), () => adapter(core), warn);
    return () => core.engine.stop().finally(close);
  });
  function start() {
    core.ready = true;
    core.inBackground(recordSighting(core));
    setTimeout(() => core.inBackground(core.ask("core", "prepare")), ENGINE_START_DELAY_MS).unref();
  }
  ctx.effect(() => ctx.get("appReady").onReady(start));
  ctx.effect(() => tagChanges(ctx));
  ctx.inject(["subprocess"], (scope) => void scope.effect(() => tagOutput(ctx)));
  ctx.inject(["attachments"], (scope) => void scope.effect(() => core.unlogged.watch()));
  ctx.on("session/event", (session, row) => core.unlogged.noteRow(session.header.id, row));
  ctx.on("session/disposed", (session) => core.unlogged.noteClosed(session.header.id));
  ctx.on("agent/status", () => core.settleSoonIfPending());
  ctx.on("agent/disposed", () => core.settleSoonIfPending());
  core.offer(ctx, "core", { page: { state: () => core.state(), progress: ({ ticket }) => core.progressOf(ticket) } });
  core.offerToScripts(ctx, "GET", "sessions", async () => {
    const reply = await core.ask("core", "sessions");
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.value;
  });
  servePictures(ctx, core);
  ctx.provide("dshkeep", { core: () => core });
}
export {
  Config,
  apply,
  inject
};
