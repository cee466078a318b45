// host/commands.ts
function slashCommand(ctx, core, component, command) {
  const { name, description, hint } = command;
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

// host/scratch/fence.ts
import { join as join2, sep } from "node:path";

// shared/documents.ts
var SCRATCH_MARKER = ".dsh-isolate";
var SCRATCH_PARENT = ".dsh-scratch";

// host/dsh.ts
var unwrapped = (service) => service?.[/* @__PURE__ */ Symbol.for("cordis.original")] ?? service;
var hasMethods = (owner, ...names) => names.every((name) => typeof owner?.[name] === "function");
function attempt(read) {
  try {
    return read();
  } catch {
    return void 0;
  }
}
async function eventTypes(ctx) {
  try {
    return [...(await ctx.get("loader").import("@deepseek-ai/dsh-session")).KNOWN_SESSION_EVENT_TYPES];
  } catch {
    return null;
  }
}
function terminalServices(ctx) {
  const provided = ctx.reflect.store;
  return Reflect.ownKeys(provided).filter((key) => provided[key].name === "terminals").map((key) => provided[key].value);
}
function terminalsOf(ctx, agent) {
  return terminalServices(ctx).flatMap((terminals) => terminals.list(agent)).filter((terminal) => terminal.status.kind === "running");
}
function modeOf(ctx, agent) {
  const policy = ctx.get("sandboxPolicy");
  return policy?.overrideOf?.(agent.session) ?? policy?.defaultMode;
}
function hasSandboxSeam(ctx) {
  const service = unwrapped(ctx.get("sandboxPolicy"));
  return hasMethods(service, "resolve") && Reflect.set(service, "resolve", service.resolve);
}
function wrapSandbox(ctx, narrow) {
  const service = unwrapped(ctx.get("sandboxPolicy"));
  const inner = service.resolve;
  let active = true;
  function resolve(request = {}) {
    const policy = inner.call(this, request);
    return active && request.session ? narrow(request.session, policy) : policy;
  }
  service.resolve = resolve;
  return () => {
    active = false;
    if (service.resolve === resolve) service.resolve = inner;
  };
}
function defaultWorkspace(ctx) {
  const registry = unwrapped(ctx.workspaceRegistry);
  return registry.get(registry.requireState?.().defaultWorkspaceId)?.path;
}

// host/refusal.ts
var causeOf = (error) => error instanceof Error ? error.message : String(error);

// host/residents.ts
var isSubagent = (agent) => agent.session.header.origin === "subagent";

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

// host/scratch/folders.ts
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync
} from "node:fs";
import { basename, dirname, join } from "node:path";
var NOTICE = "This workspace is isolated.";
var isThere = (path) => lstatSync(path, { throwIfNoEntry: false }) !== void 0;
function nameOf(id) {
  const escaped = (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return id.replace(/^\.+$/.test(id) ? /./g : /[^A-Za-z0-9._-]/g, escaped);
}
function sourceOf(session) {
  const { parentSession, isSeeded } = session.header;
  if (parentSession || !isSeeded) return parentSession && nameOf(parentSession);
  for (const { type, data } of (session.snapshotEvents?.() ?? []).toReversed()) {
    if (type !== "user/message" || data.source?.kind === "user") continue;
    const told = JSON.stringify(data.content).split(NOTICE)[1];
    const name = told && /session's folder, .*?\.dsh-scratch[\\/]+([\w~-][\w.~-]*)/.exec(told)?.[1];
    if (name) return name;
  }
  return void 0;
}
var Folders = class {
  constructor(ctx, state) {
    this.ctx = ctx;
    this.state = state;
    this.records = join(state, "scratch");
    mkdirSync(this.records, { recursive: true, mode: 448 });
    const file = join(state, "scratch-since.json");
    if (!existsSync(file)) this.write(file, { since: Date.now() });
    this.since = JSON.parse(readFileSync(file, "utf8")).since;
  }
  ctx;
  state;
  records;
  since;
  /** Undefined if the session's workspace is not isolated. */
  placeOf(session) {
    let owner = session.header;
    while (owner.origin === "subagent")
      owner = this.ctx.sessions.get(owner.parentSession)?.header ?? {
        ...owner,
        id: owner.parentSession,
        origin: void 0
      };
    const project = owner.cwd;
    if (!project) return void 0;
    const isDefault = project === defaultWorkspace(this.ctx);
    const byDefault = isDefault && owner.createdAt >= this.since && !isThere(join(this.state, "scratch-default-off"));
    if (!byDefault && !isThere(join(project, SCRATCH_MARKER))) return void 0;
    const source = () => sourceOf(this.ctx.sessions.get(owner.id) ?? (owner.id === session.id ? session : { header: owner }));
    return { owner, source, project, folder: join(project, SCRATCH_PARENT, nameOf(owner.id)), isDefault };
  }
  /** A link here would make whatever it points to writable. */
  isLinked({ folder }) {
    return [dirname(folder), folder].some(
      (path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false
    );
  }
  /** Makes the folder if it is not there, and says whether it did. Throws if it cannot be used safely. */
  ensure(place) {
    const { owner, project, folder } = place;
    if (this.isLinked(place)) throw new Error(`${folder} is a link, or lies in one`);
    if (isThere(folder)) return false;
    const record = { session: owner.id, workspace: project, folder, home: realpathSync(dirname(this.state)) };
    this.write(join(this.records, `${basename(folder)}.json`), record);
    if (!isThere(dirname(folder))) mkdirSync(dirname(folder));
    if (!isThere(join(dirname(folder), ".gitignore")))
      writeFileSync(join(dirname(folder), ".gitignore"), "*\n", { flag: "wx" });
    mkdirSync(folder);
    const name = place.source();
    const source = name && join(project, SCRATCH_PARENT, name);
    if (source && source !== folder && lstatSync(source, { throwIfNoEntry: false })?.isDirectory())
      cpSync(source, folder, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    return true;
  }
  write(file, value) {
    writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, ...value }), { mode: 384, flush: true });
    renameSync(`${file}.tmp`, file);
  }
};

// host/scratch/fence.ts
var HARMLESS_TOOLS = [
  "ask_user_question",
  "glob",
  "grep",
  "read",
  "read_image",
  "session_isolation",
  "web_fetch",
  "web_search"
];
var MOVE = "working-directory/change";
var MOVE_ROOT = "workspace-root/change";
var isWithin = (folder, path) => `${path}${sep}`.startsWith(`${folder}${sep}`);
var Fence = class {
  constructor(ctx, folders) {
    this.ctx = ctx;
    this.folders = folders;
  }
  ctx;
  folders;
  /** By agent, the jobs and terminals that were running when its fence went up. They keep their old rights. */
  earlier = /* @__PURE__ */ new WeakMap();
  /** Sessions whose folder is new, and that have not been moved into it yet. */
  fresh = /* @__PURE__ */ new Set();
  standing = false;
  raise() {
    const { ctx } = this;
    ctx.inject(["sandboxPolicy"], (scope) => {
      if (!hasSandboxSeam(ctx)) return;
      scope.effect(() => {
        const unwrap = wrapSandbox(ctx, (session, policy) => this.narrow(session, policy));
        this.standing = true;
        return () => {
          this.standing = false;
          unwrap();
        };
      });
    });
    beforeTool(
      ctx,
      null,
      (_, agent, name) => !this.standing && !HARMLESS_TOOLS.includes(name) && this.folders.placeOf(agent.session) ? { deny: "This workspace is isolated, and this version of DSH gives dshkeep no way to confine writes." } : null
    );
    ctx.on("session/created", (session) => {
      const { parentSession, isSeeded, origin } = session.header;
      if ((parentSession || isSeeded) && origin !== "subagent") attempt(() => this.prepare(session));
    });
    const known = eventTypes(ctx);
    ctx.on("system-prompt/assemble", async (_, { agent }, next) => {
      const types = await known;
      const row = [MOVE_ROOT, MOVE].find((type) => types?.includes(type));
      if (agent) attempt(() => this.enter(agent, row));
      return next();
    });
    ctx.systemPrompt.context?.({
      name: "dshkeep:scratch",
      order: 500,
      text: ({ agent }) => agent ? this.explain(agent) : ""
    });
  }
  stateOf(agent) {
    const place = this.folders.placeOf(agent.session);
    const all = this.runningIn(agent);
    const earlier = [...all].filter(([id]) => this.earlier.get(agent)?.has(id) ?? true).map(([, label]) => label);
    const told = (state) => ({
      id: agent.id,
      state,
      folder: place?.folder ?? null,
      earlier: place ? earlier : []
    });
    if (!place) return told("off");
    if (!this.standing) return told("no-seam");
    if (hasFullAccess(this.ctx, agent)) return told("full-access");
    if (this.folders.isLinked(place)) return told("linked");
    return told(earlier.length > 0 ? "earlier-work" : "fenced");
  }
  narrow(session, policy) {
    const agent = this.ctx.agents.get(session.id);
    try {
      const place = this.prepare(session);
      if (agent && (!place || hasFullAccess(this.ctx, agent))) this.earlier.delete(agent);
      else if (agent && !this.earlier.has(agent)) this.earlier.set(agent, new Set(this.runningIn(agent).keys()));
      if (!place) {
        const project = session.header.cwd;
        const isLeftInside = project && isWithin(join2(project, SCRATCH_PARENT), policy.workspaceRoot);
        return isLeftInside ? { ...policy, workspaceRoot: project } : policy;
      }
      const others = policy.additionalWritableRoots && { additionalWritableRoots: [] };
      return { ...policy, ...others, workspaceRoot: place.folder };
    } catch (error) {
      this.ctx.logger.warn(`dshkeep: writes are refused: ${causeOf(error)}`);
      return policy.mode === "workspace-write" ? { ...policy, mode: "read-only" } : policy;
    }
  }
  prepare(session) {
    const place = this.folders.placeOf(session);
    if (place && this.folders.ensure(place)) this.fresh.add(place.owner.id);
    return place;
  }
  /** Sets the working directory to the session's scratch folder: in the default workspace, or if it is in another's. */
  enter(agent, row) {
    const place = this.prepare(agent.session);
    const isFresh = this.fresh.delete(agent.id);
    if (!row || row === MOVE && isSubagent(agent)) return;
    const project = agent.session.header.cwd;
    const now = this.ctx.get("workingDirectory").get(agent.session);
    const isInScratch = isWithin(join2(project, SCRATCH_PARENT), now);
    let wanted = now;
    if (place && isInScratch && !isWithin(place.folder, now)) wanted = place.folder;
    else if (place?.isDefault && isFresh) wanted = place.folder;
    else if (row === MOVE_ROOT && place?.isDefault && now === project) wanted = place.folder;
    else if (row === MOVE_ROOT && !place && isInScratch) wanted = project;
    if (wanted !== now) agent.session.append(row, { cwd: wanted });
  }
  explain(agent) {
    const place = this.folders.placeOf(agent.session);
    if (!place) return "";
    if (this.folders.isLinked(place))
      return `This workspace is isolated, but ${place.folder} is a link, so all writes are refused.`;
    const startsThere = attempt(() => this.ctx.get("workingDirectory").get(agent.session)) === place.folder;
    return `${NOTICE} Read the project at ${JSON.stringify(place.project)}, but write only in this session's folder, ${JSON.stringify(place.folder)}. To change a project file, write the new version at the same relative path in that folder; the user copies results into the project with /scratch keep.` + (startsThere ? "" : " Relative paths do not lead into that folder, so write with absolute ones.");
  }
  runningIn(agent) {
    const jobs = (attempt(() => this.ctx.get("jobs").list(agent.id)) ?? []).filter(
      (job) => job.status === "running"
    );
    const terminals = attempt(() => terminalsOf(this.ctx, agent)) ?? [];
    return new Map([
      ...jobs.map((job) => [job.id, job.label]),
      ...terminals.map((terminal) => [terminal.sessionId, terminal.name ?? terminal.sessionId])
    ]);
  }
};

// host/scratch/tool.ts
var NAME = "session_isolation";
var ACTIONS = ["status", "enable", "disable", "gc"];
function offerIsolationTool(ctx, core) {
  registerTool(ctx, {
    name: NAME,
    description: "Show or change write isolation for this workspace, under which each session writes only in its own scratch folder. disable needs the user's approval. gc moves the folders of long-gone sessions to the trash.",
    properties: { action: { type: "string", enum: ACTIONS } },
    async execute({ action }, agent) {
      const line = { line: action, session: agent.id, host: process.pid, cwd: agent.session.header.cwd };
      const reply = await core.ask("scratch", "command", line);
      if (!reply.ok) throw new Error(reply.error.message);
      return reply.value.text;
    }
  });
  beforeTool(ctx, NAME, ({ action }, agent) => {
    if (typeof action !== "string" || !ACTIONS.includes(action))
      return { deny: `action must be one of: ${ACTIONS.join(", ")}.` };
    if (action === "status") return null;
    if (isSubagent(agent) || modeOf(ctx, agent) === "read-only")
      return { deny: "This session may only ask for the status." };
    if (action !== "disable") return null;
    if (asksNobody(ctx, agent)) return { deny: "Only the user can turn isolation off here, with /scratch disable." };
    return {
      ask: {
        en: "Let every session in this workspace write in the project?",
        zh: "允许此工作区的所有会话写入项目目录？"
      }
    };
  });
}

// host/rows/scratch.ts
var inject = [
  "dshkeep",
  "agents",
  "commands",
  "connection",
  "sessions",
  "systemPrompt",
  "tools",
  "workspaceRegistry"
];
function apply(ctx) {
  const core = ctx.dshkeep.core();
  const fence = new Fence(ctx, new Folders(ctx, core.stateFolder));
  fence.raise();
  const fences = () => ctx.agents.list().map((agent) => fence.stateOf(agent));
  const fencing = ({ session }) => ctx.agents.get(session) ? fence.stateOf(ctx.agents.get(session)) : null;
  core.offer(ctx, "scratch", { page: { fencing }, adapter: { fences } });
  for (const name of ["scratch", "isolate"])
    slashCommand(ctx, core, "scratch", {
      name,
      description: "Give each session in this workspace its own folder to write in · 会话写入隔离",
      hint: "status | enable | disable | gc | keep [file…] [--confirm] [--overwrite]"
    });
  offerIsolationTool(ctx, core);
  core.every(ctx, () => core.settings().scratchCollectMinutes, "scratch", "collect");
}
export {
  apply,
  inject
};
