// Every use of a DSH internal on the host side. `internals` says which were found; nothing else may reach for one.

// biome-ignore lint/suspicious/noExplicitAny: DSH publishes no types for its services.
export type Loose = any;
export type Context = Loose;
export type Agent = Loose;

const unwrapped = (service: Loose): Loose => service?.[Symbol.for("cordis.original")] ?? service;
const hasMethods = (owner: Loose, ...names: string[]) => names.every((name) => typeof owner?.[name] === "function");

export function internals(ctx: Context): Record<string, boolean> {
  const registry = unwrapped(ctx.workspaceRegistry);
  return {
    unload: typeof ctx.fiber?._disposables?.[Symbol.iterator] === "function" && hasMethods(ctx.registry, "values"),
    registry:
      hasMethods(registry, "enqueueOperation", "requireState", "setState", "indexHeaders") &&
      registry.list().every((workspace: Loose) => hasMethods(workspace, "mutate")),
    cache: cacheTable(ctx) !== undefined,
    schedules: !ctx.get("schedule") || taskTable(ctx) !== undefined,
    summaries: hasMethods(unwrapped(ctx.sessionController).listState, "summarizeCold"),
    quietSubagents: activations(ctx) instanceof Map,
    sandbox: hasSandboxSeam(ctx),
    terminals: Reflect.ownKeys(ctx.reflect.store ?? {}).length > 0,
    roots: Object.values(ownRoots(ctx)).every(Boolean),
  };
}

export function ownRoots(ctx: Context): { sessions?: string; storages?: string } {
  return { sessions: unwrapped(ctx.sessionPersistence).root, storages: ctx.get("storage.backend.json")?.root };
}

export async function dshVersion(ctx: Context): Promise<string | null> {
  try {
    return (await ctx.get("loader").import("@deepseek-ai/dsh-app-boot")).getDshRuntimeVersion();
  } catch {
    return null;
  }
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

/** Cache writes are queued, so one more that does nothing waits for the rest. */
export const cacheWritten = (ctx: Context): Promise<unknown> => cacheTable(ctx).delete("dshkeep-none");

export function driveSchedules(ctx: Context): void {
  ctx.emit("schedule/changed");
  unwrapped(ctx.get("schedule"))?.runtime?.requestDrive();
}

/** DSH has no public way to unload a top-level session, but its loop is an effect that can be disposed. */
export function lifecycleOf(ctx: Context, id: string): (() => Promise<void>) | undefined {
  for (const runtime of ctx.registry.values())
    for (const fiber of runtime.fibers)
      for (const dispose of fiber._disposables ?? [])
        if (dispose[Symbol.for("cordis.effect")]?.label === `agentLoop.lifecycle(${id})`) return dispose;
  return undefined;
}

const activations = (ctx: Context): Loose => unwrapped(ctx.subagents).manager?.resident;

/** A subagent that was never announced ends without the notice that would wake its parent. */
export function silence(ctx: Context, id: string): void {
  const activation = activations(ctx)?.get(id);
  if (activation) activation.announced = false;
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

/** Each bundle and preset that has terminals keeps the service to itself, so `ctx.get` finds none. */
export function terminalsOf(ctx: Context, agent: Agent): { sessionId: string; name?: string }[] {
  const provided = ctx.reflect.store ?? {};
  return Reflect.ownKeys(provided)
    .filter((key) => provided[key].name === "terminals")
    .flatMap((key) => provided[key].value.list(agent))
    .filter((terminal) => terminal.status.kind === "running");
}

/** DSH forwards only its own events to the page. On this one, our page asks the host how things stand. */
export function alertTabs(ctx: Context): void {
  ctx.emit("plugin-manager/changed");
}

/** Where a variable of the environment came from: "process", or a file that DSH loaded. */
export const launchSource = (ctx: Context, name: string): string =>
  ctx.get("launchEnvironment")?.get(name)?.source ?? "process";

export interface RowState {
  id: string;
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
    rows.push({ id: entry.options.id, error });
  }
  return rows;
}

/** Without `resolve`, which would make a scratch folder for a session that has only been looked at. */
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

export function defaultWorkspace(ctx: Context): string | undefined {
  const registry = unwrapped(ctx.workspaceRegistry);
  return registry.get(registry.requireState?.().defaultWorkspaceId)?.path;
}
