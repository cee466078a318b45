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
  function resolve2(request = {}) {
    const policy = inner.call(this, request);
    return active && request.session ? narrow(request.session, policy) : policy;
  }
  service.resolve = resolve2;
  return () => {
    active = false;
    if (service.resolve === resolve2) service.resolve = inner;
  };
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
function wrapFileOpening(ctx, find) {
  return wrapMethod(
    unwrapped(ctx.get("workspaceFiles")),
    "locateFile",
    (inner, scope, path, ...rest) => inner(scope, attempt(() => find(scope.sessionId, scope.workspaceRoot, path)) ?? path, ...rest)
  );
}
function wrapMentions(ctx, folderOf) {
  const service = unwrapped(ctx.get("fileReferences"));
  async function search(agent, query, signal) {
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
var takesArgument = (ctx, call, name) => ctx.tools.get(call.name, call.agent)?.parameters?.properties?.[name] !== void 0;
async function copyForEditing(ctx, call, from, to) {
  const [source, copy] = await Promise.all([from, to].map((path) => ctx.get("fs").resolve(path)));
  await ctx.waterfall("fs/edit-intent", source, call, () => void 0);
  const text = await ctx.get("fs").readText(source, call.signal);
  const policy = ctx.get("sandboxPolicy").resolve({ session: call.agent.session });
  const { version } = await ctx.get("fs").writeText(copy, text, { kind: "createIfAbsent" }, call.signal, policy);
  ctx.emit("fs/observed", copy, { kind: "present", version }, call);
}
function defaultWorkspace(ctx) {
  const registry = unwrapped(ctx.workspaceRegistry);
  return registry.get(registry.requireState?.().defaultWorkspaceId)?.path;
}

// host/scratch/fence.ts
import { join as join3, sep } from "node:path";

// shared/documents.ts
var SCRATCH_MARKER = ".dsh-isolate";
var SCRATCH_PARENT = ".dsh-scratch";
var NOT_THE_USERS = /^(\.dsh-(isolate|scratch)|\.(DS_Store|_.*|localized|directory)|Icon\r|Thumbs\.db|[Dd]esktop\.ini)$/;

// host/refusal.ts
var causeOf = (error) => error instanceof Error ? error.message : String(error);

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
import { cpSync, lstatSync as lstatSync2, mkdirSync, readdirSync as readdirSync2, realpathSync, writeFileSync as writeFileSync2 } from "node:fs";
import { basename, dirname, join as join2 } from "node:path";

// host/scratch/default.ts
import { lstatSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
var isThere = (path) => attempt(() => lstatSync(path)) !== void 0;
function writeRecord(file, value) {
  writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, ...value }), { mode: 384, flush: true });
  renameSync(`${file}.tmp`, file);
}
var bornAt = (stats) => stats.birthtimeMs || stats.mtimeMs;
function holdsFiles(folder, time = Number.POSITIVE_INFINITY) {
  return readdirSync(folder, { withFileTypes: true }).some((entry) => {
    if (NOT_THE_USERS.test(entry.name)) return false;
    const path = join(folder, entry.name);
    return attempt(() => entry.isDirectory() ? holdsFiles(path, time) : bornAt(lstatSync(path)) < time) ?? true;
  });
}
var DefaultIsolation = class {
  file;
  off;
  constructor(state) {
    this.file = join(state, "scratch-since.json");
    this.off = join(state, "scratch-default-off");
    this.read();
  }
  /** `hasFolder` says whether the session, or the one that it was forked from, has a scratch folder. */
  covers(project, startedAt, hasFolder) {
    if (isThere(this.off)) return false;
    const { since, held_files, had_folders } = this.verdict(project);
    return held_files === false && startedAt >= since || had_folders === true && hasFolder();
  }
  /** Whether isolation was left off for the sake of the user's files, and the user has not been asked yet. */
  isOnOffer(project) {
    const { held_files, offered } = this.verdict(project);
    return held_files === true && !offered && !isThere(this.off) && !isThere(join(project, SCRATCH_MARKER));
  }
  closeOffer() {
    writeRecord(this.file, { ...this.read(), offered: true });
  }
  /** A plugin that was added without `dshkeep install` counts as installed when it first reads. */
  read() {
    if (!isThere(this.file)) writeRecord(this.file, { since: Date.now() });
    return JSON.parse(readFileSync(this.file, "utf8"));
  }
  verdict(project) {
    const stored = this.read();
    if (typeof stored.held_files === "boolean") return stored;
    const { since } = stored;
    const held_files = attempt(() => statSync(project).birthtimeMs < since && holdsFiles(project, since));
    if (held_files === void 0) return stored;
    const verdict = { ...stored, held_files, had_folders: isThere(join(project, SCRATCH_PARENT)) };
    writeRecord(this.file, verdict);
    return verdict;
  }
};

// host/scratch/folders.ts
var NOTICE = "This workspace is isolated.";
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
    this.records = join2(state, "scratch");
    mkdirSync(this.records, { recursive: true, mode: 448 });
    this.byDefault = new DefaultIsolation(state);
  }
  ctx;
  state;
  records;
  firstTurns = /* @__PURE__ */ new WeakMap();
  byDefault;
  /** Undefined if the session is not isolated. */
  placeOf(session) {
    const owner = this.ownerOf(session.header);
    const project = owner.cwd;
    if (!project) return void 0;
    const isDefault = project === defaultWorkspace(this.ctx);
    const folder = this.folderOf(owner.id, project);
    const source = () => sourceOf(this.ctx.sessions.get(owner.id) ?? (owner.id === session.id ? session : { header: owner }));
    const hasFolder = () => {
      const name = isThere(folder) ? basename(folder) : source();
      return name !== void 0 && isThere(join2(dirname(folder), name));
    };
    const isIsolated = isThere(join2(project, SCRATCH_MARKER)) || isDefault && this.byDefault.covers(project, this.startOf(owner), hasFolder);
    return isIsolated ? { owner, source, project, folder, isDefault } : void 0;
  }
  /** Where the session's folder is or would be, isolated or not. */
  folderOf(id, project) {
    return join2(project, SCRATCH_PARENT, nameOf(this.ownerOf(this.ctx.sessions.get(id)?.header ?? { id }).id));
  }
  /** The session's folder, if anything is in it. */
  writtenBy({ id, cwd }) {
    const folder = cwd && this.folderOf(id, cwd);
    return attempt(() => readdirSync2(folder).length) > 0 ? folder : void 0;
  }
  /** A link here would make whatever it points to writable. */
  isLinked({ folder }) {
    return [dirname(folder), folder].some(
      (path) => lstatSync2(path, { throwIfNoEntry: false })?.isDirectory() === false
    );
  }
  /** Makes the folder if it is not there, and says whether it did. Throws if it cannot be used safely. */
  ensure(place) {
    const { owner, project, folder } = place;
    if (this.isLinked(place)) throw new Error(`${folder} is a link, or lies in one`);
    if (isThere(folder)) return false;
    const record = { session: owner.id, workspace: project, folder, home: realpathSync(dirname(this.state)) };
    writeRecord(join2(this.records, `${basename(folder)}.json`), record);
    if (!isThere(dirname(folder))) mkdirSync(dirname(folder));
    if (!isThere(join2(dirname(folder), ".gitignore")))
      writeFileSync2(join2(dirname(folder), ".gitignore"), "*\n", { flag: "wx" });
    mkdirSync(folder);
    const name = place.source();
    const source = name && join2(project, SCRATCH_PARENT, name);
    if (source && source !== folder && lstatSync2(source, { throwIfNoEntry: false })?.isDirectory())
      cpSync(source, folder, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    return true;
  }
  /** DSH makes a blank session long before its first prompt, so one that has had no turn is still to start. */
  startOf({ id, createdAt }) {
    const session = this.ctx.sessions.get(id);
    if (!session?.snapshotEvents) return createdAt;
    const first = this.firstTurns.get(session) ?? session.snapshotEvents().find(({ type }) => type === "turn/start")?.time;
    if (first === void 0) return Number.POSITIVE_INFINITY;
    this.firstTurns.set(session, first);
    return Math.max(createdAt, first);
  }
  ownerOf(header) {
    if (header.origin !== "subagent") return header;
    const parent = this.ctx.sessions.get(header.parentSession)?.header;
    return this.ownerOf(parent ?? { ...header, id: header.parentSession, origin: void 0 });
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
  constructor(ctx, folders, overlay) {
    this.ctx = ctx;
    this.folders = folders;
    this.overlay = overlay;
  }
  ctx;
  folders;
  overlay;
  /** By agent, the jobs and terminals that were running when its fence went up. They keep their old rights. */
  earlier = /* @__PURE__ */ new WeakMap();
  /** Agents that have taken a step since they were loaded. */
  stepped = /* @__PURE__ */ new WeakSet();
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
      if (agent) attempt(() => this.leave(agent, row));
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
        const isLeftInside = project && isWithin(join3(project, SCRATCH_PARENT), policy.workspaceRoot);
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
    if (place) this.folders.ensure(place);
    return place;
  }
  /** Moves the working directory out of a scratch folder in which it does not belong. */
  leave(agent, row) {
    const place = this.prepare(agent.session);
    const isFirstStep = !this.stepped.has(agent);
    this.stepped.add(agent);
    const project = agent.session.header.cwd;
    const now = this.ctx.get("workingDirectory").get(agent.session);
    if (!row || !isWithin(join3(project, SCRATCH_PARENT), now)) return;
    if (place && isWithin(place.folder, now) && !(place.isDefault && isFirstStep)) return;
    agent.session.append(row, { cwd: place && !place.isDefault ? place.folder : project });
  }
  explain(agent) {
    const place = this.folders.placeOf(agent.session);
    if (!place) {
      const folder = this.folders.writtenBy(agent.session.header);
      return folder ? `Isolation has ended. What this session wrote under it is in ${JSON.stringify(folder)}.` : "";
    }
    if (this.folders.isLinked(place))
      return `This workspace is isolated, but ${place.folder} is a link, so all writes are refused.`;
    const paths = place.isDefault ? this.overlay.explain(agent, place) : "Paths relative to the project do not lead into that folder, so write with absolute ones.";
    return `${NOTICE} Read the project at ${JSON.stringify(place.project)}, but write only in this session's folder, ${JSON.stringify(place.folder)}. To change a project file, write the new version at the same relative path in that folder; the user copies results into the project with /scratch keep. ${paths}`;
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

// host/scratch/overlay.ts
import { rmSync } from "node:fs";
import { isAbsolute, join as join4, relative, resolve, sep as sep2 } from "node:path";
var PATHS = /* @__PURE__ */ new Map([
  ["read", ["file_path", "read"]],
  ["read_image", ["file_path", "read"]],
  ["write", ["file_path", "write"]],
  ["edit", ["file_path", "edit"]],
  ["bash", ["workdir", "start"]],
  ["pwsh", ["workdir", "start"]],
  ["terminal_open", ["cwd", "start"]],
  ["glob", ["path", "start"]],
  ["grep", ["path", "start"]]
]);
function nameIn(project, path) {
  const name = relative(project, path);
  return isAbsolute(name) || ["..", SCRATCH_PARENT].includes(name.split(sep2)[0] ?? "") ? void 0 : name;
}
var Overlay = class {
  constructor(ctx, folders) {
    this.ctx = ctx;
    this.folders = folders;
  }
  ctx;
  folders;
  lay() {
    const { ctx, folders } = this;
    ctx.on("tools/execute", (call, next) => {
      const place = call.agent && (PATHS.has(call.name) || call.name === "present") && this.placeOf(call.agent);
      return place ? this.lead(call, place, next) : next();
    });
    ctx.inject(["workspaceFiles"], (scope) => {
      scope.effect(
        () => wrapFileOpening(ctx, (session, project, path) => {
          const name = nameIn(project, resolve(project, path));
          if (!name || isThere(join4(project, name))) return path;
          const own = join4(folders.folderOf(session, project), name);
          return isThere(own) ? own : path;
        })
      );
    });
    ctx.inject(["fileReferences"], (scope) => {
      scope.effect(() => wrapMentions(ctx, (agent) => this.placeOf(agent)?.folder));
    });
  }
  /** What the model must know of this. */
  explain(agent, place) {
    if (hasFullAccess(this.ctx, agent))
      return "With full access, file tools use the project, except for files that this session's folder already holds.";
    const shell = this.startsInFolder(agent, place) ? "Shell commands and searches start in that folder." : "Shell commands and searches start in the project, and see only its versions of files. To run or make files with a command, give that folder as its workdir.";
    return `The write and edit tools put a project path there by themselves, and read prefers the version there. ${shell}`;
  }
  placeOf(agent) {
    const place = this.folders.placeOf(agent.session);
    return place && !this.folders.isLinked(place) ? place : void 0;
  }
  /** A process sees one folder or the other. While the project has no files, it loses nothing by starting in its own. */
  startsInFolder(agent, { project }) {
    return !hasFullAccess(this.ctx, agent) && attempt(() => holdsFiles(project)) === false;
  }
  async lead(call, place, next) {
    const given = call.arguments ?? {};
    const [argument, use] = PATHS.get(call.name) ?? [];
    if (!argument || !use) {
      const led = (file) => ({ ...file, path: this.ownPath(call, place, file?.path, "read") ?? file?.path });
      if (Array.isArray(given.files)) call.arguments = { ...given, files: given.files.map(led) };
      return next();
    }
    const own = this.ownPath(call, place, given[argument] ?? (use === "start" ? "." : void 0), use);
    if (!own || !takesArgument(this.ctx, call, argument)) return next();
    const needsCopy = use === "edit" && !isThere(own);
    if (needsCopy) await copyForEditing(this.ctx, call, join4(place.project, relative(place.folder, own)), own);
    call.arguments = { ...given, [argument]: own };
    const result = await next();
    if (needsCopy && result.isError) rmSync(own, { force: true });
    return result;
  }
  /** The path in the session's folder that stands for `path` in this call, if one does. */
  ownPath({ agent, arguments: given }, place, path, use) {
    if (typeof path !== "string" || !path.trim()) return void 0;
    const name = nameIn(place.project, resolve(this.ctx.get("workingDirectory").get(agent.session), path));
    if (name === void 0) return void 0;
    const own = join4(place.folder, name);
    const isInProject = isThere(join4(place.project, name));
    if (!place.isDefault) return use === "read" && !isInProject && isThere(own) ? own : void 0;
    if (given.sandbox_permissions === "danger-full-access" && !hasFullAccess(this.ctx, agent)) return void 0;
    if (use === "start") return isThere(own) && (!isInProject || this.startsInFolder(agent, place)) ? own : void 0;
    if (isThere(own)) return own;
    if (use === "read" || hasFullAccess(this.ctx, agent)) return void 0;
    return use === "write" || isInProject ? own : void 0;
  }
};

// host/residents.ts
var isSubagent = (agent) => agent.session.header.origin === "subagent";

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
  const folders = new Folders(ctx, core.stateFolder);
  const overlay = new Overlay(ctx, folders);
  const fence = new Fence(ctx, folders, overlay);
  fence.raise();
  overlay.lay();
  const fences = () => ctx.agents.list().map((agent) => fence.stateOf(agent));
  const fencing = ({ session }) => ctx.agents.get(session) ? fence.stateOf(ctx.agents.get(session)) : null;
  function notices({ session }) {
    const header = ctx.sessions.get(session)?.header;
    if (!header?.cwd) return { offer: null, written: null };
    const isOnOffer = header.cwd === defaultWorkspace(ctx) && folders.byDefault.isOnOffer(header.cwd);
    return { offer: isOnOffer ? header.cwd : null, written: folders.writtenBy(header) ?? null };
  }
  const closeOffer = () => folders.byDefault.closeOffer();
  core.offer(ctx, "scratch", { page: { fencing, notices, closeOffer }, adapter: { fences } });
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
