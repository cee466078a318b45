// The sessions that this DSH holds open: what they are doing, and letting go of them.

import type { Work } from "../shared/documents";
import {
  type Agent,
  addDraftFiles,
  attempt,
  type Context,
  cacheWritten,
  type DraftFiles,
  driveSchedules,
  holdQueue,
  isFromUser,
  type Loose,
  lifecycleOf,
  modeOf,
  releaseSubagent,
  silence,
  taskTable,
  terminalsOf,
} from "./dsh";
import { Refusal } from "./refusal";
import { dropTasks, tasksOf } from "./schedules";
import { tagNow } from "./tags";

/** All that unloading the agent would stop. Queued messages are not work: they stay in its log. */
export async function workOf(ctx: Context, agent: Agent): Promise<Work[]> {
  const activity = await ctx.waterfall("workspace/session-activity", { sessionId: agent.id }, async () => []);
  const work: Work[] = activity
    .filter((entry: Loose) => entry.kind !== "schedule")
    .flatMap(({ kind, items }: Loose) => (items?.length ? items : [{}]).map(({ label }: Loose) => ({ kind, label })));
  if (attempt(() => ctx.get("goals").get(agent).activation) === "armed") work.push({ kind: "goal" });
  // Only terminals that the model can close count. The minimal preset's shell is always open, and DSH reopens it.
  if (attempt(() => ctx.get("tools").get("terminal_close", agent)))
    for (const { name } of attempt(() => terminalsOf(ctx, agent)) ?? []) work.push({ kind: "terminal", label: name });
  return work;
}

/** How many of the user's messages wait in its queue. */
export const queuedIn = (agent: Agent): number =>
  [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromUser).length;

export const isSubagent = (agent: Agent): boolean => agent.session.header.origin === "subagent";

export function residents(ctx: Context): Promise<unknown[]> {
  tagNow();
  return Promise.all(
    ctx.agents.list().map(async (agent: Agent) => ({
      id: agent.id,
      work: await workOf(ctx, agent),
      queued: queuedIn(agent),
      mode: modeOf(ctx, agent),
      team: (attempt(() => ctx.get("agentTeams").listMembers(agent)) ?? []).map((member: Loose) => member.id),
    })),
  );
}

/** The open ones among `ids`. Throws, before anything has changed, if any of them cannot be unloaded. */
async function unloadable(ctx: Context, ids: string[], stop: boolean): Promise<Agent[]> {
  const agents = ids.map((id) => ctx.agents.get(id)).filter(Boolean);
  for (const agent of agents) {
    const work = await workOf(ctx, agent);
    if (work.length > 0 && !stop) throw new Refusal("session-working", { id: agent.id, work });
    if (!isSubagent(agent) && !lifecycleOf(ctx, agent.id)) throw new Refusal("internal-missing", { name: "unload" });
  }
  return agents;
}

async function dispose(ctx: Context, agent: Agent): Promise<void> {
  if (ctx.agents.get(agent.id) !== agent) return; // It went with its parent.
  if (isSubagent(agent)) return releaseSubagent(ctx, agent);
  await ctx.subagents.drainDescendants([agent]);
  await lifecycleOf(ctx, agent.id)?.();
}

export interface Release {
  /** Parents first. */
  ids: string[];
  stop: boolean;
  /** The sessions that may be archived first. Archiving can remove a session's git worktree. */
  archivable: string[];
}

/** Let go of sessions that are about to be deleted. */
export async function release(ctx: Context, { ids, stop, archivable }: Release, givenUp: AbortSignal): Promise<void> {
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

async function stopWork(ctx: Context, sessionId: string, archive: boolean, givenUp: AbortSignal): Promise<void> {
  // Delete its schedules first. DSH would do so on stopping, but may copy their titles into other sessions' logs.
  const active = tasksOf(ctx, [sessionId]).filter((key) => taskTable(ctx).get(key).status === "active");
  await dropTasks(ctx, active);
  givenUp.throwIfAborted();
  // Archiving also makes every tab leave the session instead of sticking at "unavailable".
  if (archive) await ctx.workspaceRegistry.archiveSession(sessionId, { stopActivity: true });
  else await ctx.parallel("workspace/session-stop", { sessionId });
}

/** Let go of an idle session whose log is about to be edited. Archiving would blank it in open tabs. */
export async function unload(ctx: Context, id: string, givenUp: AbortSignal): Promise<void> {
  const agents = await unloadable(ctx, [id], false);
  givenUp.throwIfAborted();
  for (const agent of agents) {
    givenUp.addEventListener("abort", holdQueue(agent));
    await dispose(ctx, agent);
  }
  await cacheWritten(ctx);
}

export async function resume(ctx: Context, id: string, draftFiles: DraftFiles): Promise<void> {
  const { agent, error } = await ctx.sessionController.resolveAgent(id);
  if (agent) addDraftFiles(ctx, agent, draftFiles);
  // A task that fell due while the log was locked would otherwise wait for the next one.
  driveSchedules(ctx);
  if (error) throw new Error(error.message ?? String(error));
}
