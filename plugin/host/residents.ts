// The sessions that this DSH holds open: what they are doing, and letting go of them.

import type { Work } from "../shared/api";
import {
  type Agent,
  type Context,
  cacheWritten,
  driveSchedules,
  type Loose,
  lifecycleOf,
  modeOf,
  silence,
  terminalsOf,
} from "./dsh";
import { Refusal } from "./refusal";

export type { Work };

/** All that unloading the agent would stop or drop. */
export async function workOf(ctx: Context, agent: Agent): Promise<Work[]> {
  const activity = await ctx.waterfall("workspace/session-activity", { sessionId: agent.id }, async () => []);
  const work: Work[] = activity
    .filter((entry: Loose) => entry.kind !== "schedule")
    .flatMap(({ kind, items }: Loose) => (items?.length ? items : [{}]).map(({ label }: Loose) => ({ kind, label })));
  // A notice that waits for the next turn is in the log, but DSH drops the queue when it unloads.
  if (agent.inbox.nextTurn.length + agent.inbox.nextStep.length > 0) work.push({ kind: "queued" });
  if (attempt(() => ctx.get("goals").get(agent).activation) === "armed") work.push({ kind: "goal" });
  // The minimal preset's shell is a terminal too, but it never closes, and comes back by itself.
  if (ctx.get("tools")?.get("terminal_close", agent))
    for (const { name } of attempt(() => terminalsOf(ctx, agent)) ?? []) work.push({ kind: "terminal", label: name });
  return work;
}

/** Optional services are absent in some profiles, and refuse some agents. */
export function attempt(read: () => Loose): Loose {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const isSubagent = (agent: Agent): boolean => agent.session.header.origin === "subagent";

export function residents(ctx: Context): Promise<unknown[]> {
  return Promise.all(
    ctx.agents.list().map(async (agent: Agent) => ({
      id: agent.id,
      work: await workOf(ctx, agent),
      mode: modeOf(ctx, agent),
      team: (attempt(() => ctx.get("agentTeams").listMembers(agent)) ?? []).map((member: Loose) => member.id),
    })),
  );
}

/** Checks first, so that a refusal changes nothing. */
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
  if (isSubagent(agent)) {
    await ctx.subagents.drainChildren(ctx.agents.get(agent.session.header.parentSession), [agent.id]);
  } else {
    await ctx.subagents.drainDescendants([agent]);
    await lifecycleOf(ctx, agent.id)?.();
  }
}

/** Let go of sessions that are about to be deleted, parents first. */
export async function release(ctx: Context, ids: string[], stop: boolean): Promise<void> {
  const agents = await unloadable(ctx, ids, stop);
  for (const agent of agents) silence(ctx, agent.id);
  for (const agent of agents) {
    // Archiving stops its work, and makes every tab leave it instead of sticking at "unavailable".
    if (!isSubagent(agent)) await ctx.workspaceRegistry.archiveSession(agent.id, { stopActivity: true });
    await dispose(ctx, agent);
  }
  await cacheWritten(ctx);
}

/** Let go of an idle session whose log is about to be edited. Archiving would blank it in open tabs. */
export async function unload(ctx: Context, id: string): Promise<void> {
  for (const agent of await unloadable(ctx, [id], false)) await dispose(ctx, agent);
  await cacheWritten(ctx);
}

export async function resume(ctx: Context, id: string): Promise<void> {
  const { error } = await ctx.sessionController.resolveAgent(id);
  // A task that fell due while the log was locked would otherwise wait for the next one.
  driveSchedules(ctx);
  if (error) throw new Error(error.message ?? String(error));
}
