// host/commands.ts
function slashCommand(ctx, core, component, command2) {
  const { name, description, hint } = command2;
  ctx.commands.register?.({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }) {
      const reply = await core.ask(component, "command", {
        line: rawInput,
        session: agent.id,
        host: process.pid,
        cwd: agent.session.header.cwd
      });
      if (!reply.ok) return { kind: "error", text: [reply.error.message, reply.error.hint].filter(Boolean).join("\n") };
      const { text, failed, afterwards } = reply.value;
      const apply2 = async (change) => {
        const applied = await core.ask(component, "apply", change);
        if (!applied.ok) throw new Error(`/${name} failed: ${applied.error.message}`);
      };
      if (afterwards) setTimeout(() => core.inBackground(apply2(afterwards)));
      return { kind: failed ? "error" : "success", text };
    }
  });
}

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

// host/restart/restarter.ts
import { setTimeout as pause } from "node:timers/promises";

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
function table(ctx, domain, name) {
  try {
    return ctx.storageDomain.get(domain)?.table(name);
  } catch {
    return void 0;
  }
}
var cacheTable = (ctx) => table(ctx, "session_projcache", "sessions");
var taskTable = (ctx) => table(ctx, "schedule", "tasks");
var activations = (ctx) => unwrapped(ctx.subagents).manager?.resident;
function silence(ctx, id) {
  const activation = activations(ctx)?.get(id) ?? {};
  const { announced, accepted } = activation;
  Object.assign(activation, { announced: false, accepted: false });
  return () => Object.assign(activation, { announced, accepted });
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
var launchSource = (ctx, name) => ctx.get("launchEnvironment")?.get(name)?.source ?? "process";
async function rowStates(ctx) {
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

// host/restart/carry.ts
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// host/processes.ts
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code !== "ESRCH";
  }
}

// host/restart/carry.ts
var NOTICE = "dshkeep-restart";
var LOOP_WINDOW_MS = 10 * 6e4;
var MOST_CONTINUATIONS = 10;
var recent = (times = []) => times.filter((time) => time > Date.now() - LOOP_WINDOW_MS);
function notice(summary, text) {
  return {
    id: randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: NOTICE, form: "notice", summary }
  };
}
function disarmGoal(ctx, agent) {
  const goals = ctx.get("goals");
  return goals?.get(agent)?.activation === "armed" && Boolean(goals.disarm(agent));
}
function armGoal(ctx, agent) {
  const goal = ctx.get("goals")?.get(agent);
  if (goal?.phase === "active" && goal.activation !== "armed")
    ctx.get("goals").resume(agent, { id: goal.id, revision: goal.revision });
}
function wasStopped(agent) {
  const last = agent.session.snapshotEvents().findLast(({ type }) => type === "turn/start" || type === "turn/end");
  return last?.data.reason?.kind === "aborted";
}
async function interrupt(ctx, goals) {
  const agents = ctx.agents.list();
  const work = new Map(await Promise.all(agents.map(async (agent) => [agent, await workOf(ctx, agent)])));
  for (const agent of agents) {
    silence(ctx, agent.id);
    if (disarmGoal(ctx, agent)) goals.add(agent.id);
  }
  for (const agent of agents) agent.cancel({ kind: "user" }, { keepInbox: true });
  await Promise.allSettled(agents.map((agent) => agent.whenIdle().then(() => ctx.sessions.flush(agent.session))));
  return work;
}
function told(reason, asked, lost, wake) {
  if (!wake && !asked && lost.length === 0) return "";
  const names = lost.map(({ kind, label }) => label ? `${kind} (${label})` : kind);
  return [
    `DSH was restarted${asked ? ", as you asked" : ""}${reason ? `. Reason: ${reason}` : ""}. The restart is complete.`,
    names.length > 0 ? `It stopped: ${names.join(", ")}. Check what those left behind before you repeat them.` : "Nothing was stopped.",
    ...wake ? ["Carry on with your task."] : []
  ].join("\n");
}
function carry(work, { goals, askers, stopped }, reason) {
  return [...work].flatMap(([agent, all]) => {
    const { id, inbox } = agent;
    const lost = all.filter(({ kind }) => kind !== "goal");
    const wake = !stopped.has(id) && (askers.has(id) || lost.some(({ kind }) => kind !== "terminal"));
    const goal = !stopped.has(id) && goals.has(id);
    const hasQueue = inbox.nextStep.length + inbox.nextTurn.length > 0;
    if (isSubagent(agent) || !(askers.has(id) || goal || hasQueue || all.length > 0)) return [];
    const text = told(reason, askers.has(id), lost, wake || goal);
    return [{ id, text, wake, goal, nextStep: [...inbox.nextStep], nextTurn: [...inbox.nextTurn] }];
  });
}
var folderOf = (state) => join(state, "restart");
function save(state, sessions, continuations) {
  const file = join(folderOf(state), `${process.pid}.json`);
  mkdirSync(folderOf(state), { recursive: true, mode: 448 });
  writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, sessions, continuations }), { mode: 384, flush: true });
  renameSync(`${file}.tmp`, file);
}
function claim(state) {
  mkdirSync(folderOf(state), { recursive: true, mode: 448 });
  return readdirSync(folderOf(state)).flatMap((name) => {
    const pid = Number(/^(\d+)\.json$/.exec(name)?.[1]);
    if (!pid || pid !== process.pid && isAlive(pid)) return [];
    const claimed = join(folderOf(state), `${name}.claimed`);
    try {
      renameSync(join(folderOf(state), name), claimed);
      return [JSON.parse(readFileSync(claimed, "utf8"))];
    } catch {
      return [];
    } finally {
      rmSync(claimed, { force: true });
    }
  });
}
async function continueSessions(ctx, state, continuations) {
  for (const left of claim(state)) {
    Object.assign(continuations, left.continuations);
    for (const session of left.sessions) {
      const times = recent(continuations[session.id]);
      const looping = times.length >= MOST_CONTINUATIONS;
      continuations[session.id] = session.wake ? [...times, Date.now()] : times;
      await continueOne(ctx, { ...session, wake: session.wake && !looping, goal: session.goal && !looping }).catch(
        (error) => console.error(`dshkeep: could not continue ${session.id}: ${error}`)
      );
    }
  }
}
async function continueOne(ctx, session) {
  const { agent, error } = await ctx.sessionController.resolveAgent(session.id);
  if (!agent) throw error;
  const waiting = new Set([...agent.inbox.nextStep, ...agent.inbox.nextTurn].map((message) => message.id));
  const renewed = (messages) => messages.filter(({ id }) => !waiting.has(id)).map((each) => ({ ...each, id: randomUUID() }));
  for (const message of renewed(session.nextStep)) agent.inject(message);
  if (session.text) agent[session.wake ? "followup" : "inject"](notice("DSH restarted", session.text));
  for (const message of renewed(session.nextTurn)) agent.send(message, "next-turn", session.wake);
  if (session.goal) armGoal(ctx, agent);
}

// host/restart/relaunch.ts
import { spawn } from "node:child_process";

// host/launch.ts
import { existsSync, readFileSync as readFileSync2 } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join as join2 } from "node:path";
import { fileURLToPath } from "node:url";
var beside = (path) => fileURLToPath(new URL(path, import.meta.url));
function onPath(program) {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), join2(homedir(), ".local", "bin")];
  const name = process.platform === "win32" ? `${program}.exe` : program;
  return folders.map((folder) => join2(folder, name)).find(existsSync);
}
function engineCommand() {
  if (existsSync(beside("engine.json"))) return JSON.parse(readFileSync2(beside("engine.json"), "utf8")).command;
  const installed = onPath("dshkeep");
  if (installed) return [installed];
  const uv = onPath("uv");
  const project = beside("../../..");
  if (uv && existsSync(join2(project, "pyproject.toml"))) return [uv, "tool", "run", "--from", project, "dshkeep"];
  throw new Error("neither dshkeep nor uv is on PATH");
}

// host/restart/relaunch.ts
var DROPPED_WITH_VALUE = ["--port", "--from-default-profile"];
var canReplaceProcess = () => typeof process.execve === "function" && process.platform !== "win32";
function command(port, first = []) {
  const given = process.argv.slice(2);
  const kept = given.filter(
    (word, at) => word !== "--no-open" && !DROPPED_WITH_VALUE.includes(word.split("=")[0] ?? "") && !DROPPED_WITH_VALUE.includes(given[at - 1] ?? "")
  );
  const script = "pkg" in process ? [] : [...process.execArgv, process.argv[1] ?? ""];
  const launcher = kept.findIndex((word) => word.startsWith("-") && !/^--(profile|patch)\b/.test(word));
  const split = launcher < 0 ? kept.length : launcher;
  return [
    process.execPath,
    ...script,
    ...kept.slice(0, split),
    ...first,
    ...kept.slice(split),
    "--no-open",
    "--port",
    `${port}`
  ];
}
function environment(ctx) {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => launchSource(ctx, name) === "process"));
}
function relaunchOnExit(ctx, port) {
  const again = command(port);
  const env = environment(ctx);
  const [program = "", ...rest] = canReplaceProcess() ? again : engineCommand();
  process.once("exit", () => {
    if (canReplaceProcess()) process.execve?.(program, again, env);
    const handover = [...rest, "hand-over", `${process.pid}`, `${port}`, "--", ...again];
    spawn(program, handover, { env, detached: true, stdio: "inherit" }).unref();
  });
}
function exit() {
  process.emit("SIGTERM");
}

// host/restart/trial.ts
import { execFile } from "node:child_process";
import { existsSync as existsSync2 } from "node:fs";
import { copyFile, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join as join3 } from "node:path";

// host/restart/gist.ts
import { fileURLToPath as fileURLToPath2 } from "node:url";
var LONGEST = 1500;
var FRAME = /^\s+at .*(:\d+:\d+\)?|<anonymous>\)?|\(index \d+\))( \{)?$/;
var DSH_OR_NODE = /[\\/]snapshot[\\/]|@deepseek-ai|node:|<anonymous>\)?$|\(index /;
var asPath = (url) => attempt(() => fileURLToPath2(url)) ?? url;
function gist(said, trialHome, realHome) {
  const lines = said.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("Node.js v"));
  const place = lines.findIndex((line) => FRAME.test(line) && !DSH_OR_NODE.test(line));
  const text = lines.filter((line, at) => at === place || !FRAME.test(line)).join("\n");
  return text.replace(/file:\/\/\/[^\s)'"]+/g, asPath).replaceAll(trialHome, realHome).slice(-LONGEST);
}

// host/restart/trial.ts
var PATIENCE_MS = 6e4;
var MARKER = "dshkeep-trial ";
var PROBE = `export function apply(ctx) {
  ctx.get("appReady").onReady(async () => {
    const rows = await (${rowStates})(ctx);
    process.stdout.write("\\n${MARKER}" + JSON.stringify(rows) + "\\n", () => process.emit("SIGTERM"));
  });
}`;
async function trialBoot(ctx, signal) {
  const home = await realpath(await mkdtemp(join3(tmpdir(), "dshkeep-trial-")));
  const refusal = (code, said) => new Refusal(code, { cause: gist(said, home, ctx.get("profileContext").home) });
  try {
    const { rows, said } = await boot(ctx, home, await furnish(ctx, home), signal);
    if (!rows) throw refusal("would-not-boot", said);
    const working = new Set((await rowStates(ctx)).filter((row) => row.error === null).map((row) => row.id));
    const broken = rows.filter((row) => row.error !== null && working.has(row.id));
    if (broken.length > 0)
      throw refusal("row-would-fail", broken.map(({ id, name, error }) => `${id}: ${error} (${name})`).join("\n"));
  } finally {
    await rm(home, { recursive: true, force: true });
    signal.throwIfAborted();
  }
}
async function furnish(ctx, home) {
  const real = ctx.get("profileContext").home;
  await symlink(join3(real, "profiles"), join3(home, "profiles"), "junction");
  if (existsSync2(join3(real, "cordis.patch.yml")))
    await copyFile(join3(real, "cordis.patch.yml"), join3(home, "cordis.patch.yml"));
  await symlink(join3(real, ".env"), join3(home, ".env")).catch(() => {
  });
  const { sessions, storages } = ownRoots(ctx);
  const elsewhere = [
    sessions !== join3(real, "sessions") && {
      id: "session-persistence-jsonl",
      config: { root: join3(home, "sessions") }
    },
    storages !== join3(real, "storages") && { id: "storage-json", config: { root: join3(home, "storages") } }
  ];
  const probe2 = { insert: [{ id: "dshkeep-trial", name: join3(home, "probe.mjs") }] };
  await writeFile(join3(home, "probe.mjs"), PROBE);
  await writeFile(join3(home, "probe.yml"), JSON.stringify([...elsewhere.filter(Boolean), probe2]));
  return join3(home, "probe.yml");
}
function boot(ctx, home, patch, signal) {
  signal.throwIfAborted();
  const [program = "", ...rest] = command(0, ["--patch", patch]);
  const options = {
    env: { ...environment(ctx), DSH_HOME: home },
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL"
  };
  return new Promise((done) => {
    const child = execFile(program, rest, options, (error, out, said) => {
      signal.removeEventListener("abort", kill);
      const line = out.split("\n").find((each) => each.startsWith(MARKER));
      done({
        ...line && !error ? { rows: JSON.parse(line.slice(MARKER.length)) } : {},
        said: said || `${error?.signal ?? `exit ${error?.code ?? 0}`}`
      });
    });
    const kill = () => child.kill("SIGKILL");
    signal.addEventListener("abort", kill);
  });
}

// host/restart/restarter.ts
var BOOT = `${process.pid}-${performance.timeOrigin}`;
var POLL_MS = 100;
var FAREWELL_MS = 300;
var MOST_RESTARTS_BY_A_MODEL = 3;
var WAITED_FOR = ["turn", "job", "subagent"];
var Restarter = class {
  constructor(core) {
    this.core = core;
    this.ctx = core.ctx;
  }
  core;
  ctx;
  continuations = {};
  phase = "idle";
  failure;
  deadline = 0;
  stopWaiting = false;
  abort = new AbortController();
  /** Work has been interrupted, so there is no way back. */
  committed = false;
  askers = /* @__PURE__ */ new Set();
  goals = /* @__PURE__ */ new Set();
  continueSessions() {
    return continueSessions(this.ctx, this.core.stateFolder, this.continuations);
  }
  async running() {
    const all = this.ctx.agents.list().map(async (agent) => ({ id: agent.id, work: await workOf(this.ctx, agent) }));
    return (await Promise.all(all)).filter(({ work }) => work.length > 0);
  }
  async status() {
    return {
      boot: BOOT,
      ready: this.core.ready,
      pid: process.pid,
      phase: this.phase,
      same_process: canReplaceProcess(),
      running: await this.running(),
      held: this.ctx.agents.list().filter((agent) => queuedIn(agent) > 0 && wasStopped(agent)).length,
      wait_minutes: this.core.settings().restartWaitMinutes,
      seconds_left: this.phase === "waiting" ? Math.ceil((this.deadline - Date.now()) / 1e3) : null,
      failure: this.failure ? { code: this.failure.code, details: this.failure.details } : null
    };
  }
  /** Throws if this DSH cannot be restarted at all, or not for this session. */
  async admit({ asker } = {}) {
    const profile = this.ctx.get("profileContext").name;
    if (profile === "desktop") throw new Refusal("restart-desktop");
    if (!this.ctx.get("webServer")?.port) throw new Refusal("restart-no-server", { profile });
    if (asker && recent(this.continuations[asker]).length >= MOST_RESTARTS_BY_A_MODEL)
      throw new Refusal("restart-loop");
    await this.require("restart");
    if (canReplaceProcess()) return;
    const launcher = await this.core.ask("restart", "launcher", { pid: process.pid });
    if (!launcher.ok) throw new Refusal("host-failed", { cause: launcher.error.message });
    if (launcher.value) throw new Refusal("restart-under-launcher", { name: launcher.value });
  }
  /** Throws if this DSH lacks a member that the feature needs. The engine is asked only if some member is missing. */
  async require(name) {
    if (Object.values(internals(this.ctx)).every(Boolean)) return;
    const status = await this.core.ask("core", "status");
    if (!status.ok) throw new Refusal("host-failed", { cause: status.error.message });
    const lacks = status.value.hosts.find(({ pid }) => pid === process.pid)?.features[name] ?? [];
    if (lacks.length > 0) throw new Refusal("internal-missing", { name: lacks, feature: name });
  }
  /** Resolves once the profile is known to boot. The waiting and the restart follow by themselves. */
  async restart(wish) {
    if (this.phase === "idle" && this.abort.signal.aborted) this.abort = new AbortController();
    const { signal } = this.abort;
    await this.admit(wish);
    if (this.phase !== "idle" && this.phase !== "waiting") throw new Refusal("restart-under-way");
    signal.throwIfAborted();
    if (wish.asker) this.askers.add(wish.asker);
    this.stopWaiting ||= wish.now === true;
    if (this.phase === "waiting") return this.status();
    this.failure = void 0;
    this.enter("checking");
    await trialBoot(this.ctx, signal).catch((error) => {
      this.askers.clear();
      throw this.giveUp(error);
    });
    this.deadline = Date.now() + this.core.settings().restartWaitMinutes * 6e4;
    this.enter("waiting");
    this.core.inBackground(this.finish(wish.reason ?? "", signal).catch((error) => this.giveUp(error)));
    return this.status();
  }
  /** Resolves to the state that was cancelled. Throws if it is too late. */
  async cancel() {
    if (this.committed || this.phase === "stopping") throw new Refusal("restart-too-late");
    const phase = this.phase === "restarting" ? "waiting" : this.phase;
    this.abandon();
    return { ...await this.status(), phase };
  }
  /** Ends a restart at whichever stage it is, from its admission to the moment before work is interrupted. */
  abandon() {
    this.abort.abort(new Refusal("restart-cancelled"));
  }
  async shutDown() {
    if (this.ctx.get("profileContext").name === "desktop") throw new Refusal("restart-desktop");
    await this.require("shutdown");
    if (this.phase === "restarting") throw new Refusal("restart-under-way");
    this.askers.clear();
    this.goals.clear();
    this.abandon();
    this.enter("stopping");
    this.core.inBackground(
      pause(FAREWELL_MS).then(() => {
        for (const agent of this.ctx.agents.list()) holdQueue(agent);
        return interrupt(this.ctx, this.goals);
      }).finally(exit)
    );
    return this.status();
  }
  async finish(reason, signal) {
    while (await this.waitForWork(signal)) await trialBoot(this.ctx, signal);
    signal.throwIfAborted();
    this.enter("restarting");
    await pause(FAREWELL_MS);
    signal.throwIfAborted();
    this.committed = true;
    const { goals, askers } = this;
    const stopped = new Set(
      this.ctx.agents.list().flatMap((agent) => wasStopped(agent) ? [agent.id] : [])
    );
    const work = await interrupt(this.ctx, goals);
    save(this.core.stateFolder, carry(work, { goals, askers, stopped }, reason), this.continuations);
    relaunchOnExit(this.ctx, this.ctx.get("webServer").port);
    exit();
  }
  /** Whether there was anything to wait for. */
  async waitForWork(signal) {
    for (let waited = false; !this.stopWaiting; waited = true) {
      signal.throwIfAborted();
      for (const agent of this.ctx.agents.list()) if (disarmGoal(this.ctx, agent)) this.goals.add(agent.id);
      if (!(await this.running()).some(({ work }) => work.some(({ kind }) => WAITED_FOR.includes(kind)))) return waited;
      if (Date.now() > this.deadline)
        throw new Refusal("restart-gave-up", { minutes: this.core.settings().restartWaitMinutes });
      await pause(POLL_MS);
    }
    return false;
  }
  giveUp(error) {
    const failure = asRefusal(error);
    if (this.phase === "stopping") return failure;
    for (const agent of this.ctx.agents.list()) {
      if (this.goals.has(agent.id) && (this.committed || !wasStopped(agent))) armGoal(this.ctx, agent);
      if (this.askers.has(agent.id)) this.core.inBackground(this.tellFailure(agent, failure));
    }
    this.goals.clear();
    this.askers.clear();
    this.stopWaiting = false;
    this.committed = false;
    this.failure = failure;
    this.enter("idle");
    return failure;
  }
  async tellFailure(agent, failure) {
    const { message } = await this.core.word(failure, "en");
    agent[wasStopped(agent) ? "inject" : "followup"](
      notice("DSH was not restarted", `DSH was not restarted. ${message}`)
    );
  }
  enter(phase) {
    this.phase = phase;
    alertTabs(this.ctx);
  }
};

// host/tools.ts
function registerTool(ctx, { name, description, properties, execute }) {
  ctx.tools.register?.({
    name,
    description,
    parameters: { type: "object", properties, required: Object.keys(properties) },
    output: { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] },
    execute: (given, { agent }) => execute(given ?? {}, agent)
  });
}
function beforeTool(ctx, name, judge) {
  ctx.on("tools/pre-execute", async (call, next) => {
    const others = await next();
    const verdict = (name ?? call.name) === call.name && call.agent && others.kind !== "deny" && judge(call.arguments ?? {}, call.agent, call.name);
    if (!verdict) return others;
    return "deny" in verdict ? { kind: "deny", reason: verdict.deny } : { kind: "ask", reason: verdict.ask.en, displayReason: verdict.ask };
  });
}
var asksNobody = (ctx, agent) => (ctx.get("approval")?.effectivePolicy?.(agent.session) ?? "never") === "never";
var hasFullAccess = (ctx, agent) => modeOf(ctx, agent) === "danger-full-access";

// host/restart/tool.ts
var NAME = "restart_dsh";
function offerRestartTool(ctx, core, restarter) {
  registerTool(ctx, {
    name: NAME,
    description: "Restart the DSH process, for example to load a changed plugin. It happens once your turn and all other work have ended, so finish your turn after calling it. You are then woken to continue.",
    properties: { reason: { type: "string", description: "Why, in a few words. The user sees it." } },
    async execute({ reason }, agent) {
      try {
        await restarter.restart({ reason: String(reason ?? ""), asker: agent.id });
      } catch (error) {
        throw new Error((await core.word(asRefusal(error), "en")).message);
      }
      return "The profile boots. DSH restarts when this turn and all other work have ended, so end your turn now.";
    }
  });
  beforeTool(ctx, NAME, ({ reason }, agent) => {
    if (isSubagent(agent)) return { deny: "A subagent cannot restart DSH. Tell your parent instead." };
    if (!asksNobody(ctx, agent))
      return { ask: { en: `Restart DSH after this turn? ${reason}`, zh: `在本轮结束后重启 DSH？${reason}` } };
    return hasFullAccess(ctx, agent) ? null : { deny: "A restart needs the user's approval, and approvals are off here." };
  });
}

// host/rows/restart.ts
var inject = ["dshkeep", "connection", "commands", "tools"];
function wishOf(given) {
  const { reason = "", now = false } = given ?? {};
  if (typeof reason !== "string" || typeof now !== "boolean" || Array.isArray(given))
    throw new Refusal("bad-request", { cause: "reason must be a string, and now true or false" });
  return { reason: reason.slice(0, 500), now };
}
function apply(ctx) {
  const core = ctx.dshkeep.core();
  const restarter = new Restarter(core);
  const methods = {
    power: () => restarter.status(),
    admit: () => restarter.admit(),
    restart: (given) => restarter.restart(wishOf(given)),
    cancel: () => restarter.cancel(),
    shutdown: () => restarter.shutDown()
  };
  core.offer(ctx, "restart", { page: methods, adapter: methods });
  for (const action of ["restart", "shutdown"]) core.offerToScripts(ctx, "POST", action, methods[action]);
  slashCommand(ctx, core, "restart", {
    name: "restart",
    description: "Restart DSH; a dry run without --confirm · 重启 DSH",
    hint: "[reason] [--confirm] [--now] [--cancel]"
  });
  offerRestartTool(ctx, core, restarter);
  ctx.effect(() => ctx.get("appReady").onReady(() => core.inBackground(restarter.continueSessions())));
  ctx.effect(() => () => restarter.abandon());
}
export {
  apply,
  inject
};
