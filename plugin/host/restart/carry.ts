// What a restart carries over: who continues, what each is told, their queued messages and their goals.

import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Work } from "../../shared/documents";
import { type Agent, type Context, type Loose, silence } from "../dsh";
import { isAlive } from "../processes";
import { isSubagent, workOf } from "../residents";

export const NOTICE = "dshkeep-restart";
const LOOP_WINDOW_MS = 10 * 60_000;
/** Past this many continuations in the window, a session is told but not woken. */
const MOST_CONTINUATIONS = 10;

interface Carried {
  id: string;
  /** Empty if there is nothing to tell. */
  text: string;
  wake: boolean;
  goal: boolean;
  nextStep: Loose[];
  nextTurn: Loose[];
}

/** By session, when it was continued. It travels from boot to boot, so that a loop can be seen. */
export type Continuations = Record<string, number[]>;

export const recent = (times: number[] = []): number[] => times.filter((time) => time > Date.now() - LOOP_WINDOW_MS);

export function notice(summary: string, text: string): Loose {
  return {
    id: randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: NOTICE, form: "notice", summary },
  };
}

export function disarmGoal(ctx: Context, agent: Agent): boolean {
  const goals = ctx.get("goals");
  return goals?.get(agent)?.activation === "armed" && Boolean(goals.disarm(agent));
}

export function armGoal(ctx: Context, agent: Agent): void {
  const goal = ctx.get("goals")?.get(agent);
  if (goal?.phase === "active" && goal.activation !== "armed")
    ctx.get("goals").resume(agent, { id: goal.id, revision: goal.revision });
}

/** Whether its last turn was stopped, and none has begun since. Only the user may set it going again. */
export function wasStopped(agent: Agent): boolean {
  const last = agent.session
    .snapshotEvents()
    .findLast(({ type }: Loose) => type === "turn/start" || type === "turn/end");
  return last?.data.reason?.kind === "aborted";
}

/** Ends every turn as aborted rather than leaving it open in the log, and flushes. Returns what each session lost. */
export async function interrupt(ctx: Context, goals: Set<string>): Promise<Map<Agent, Work[]>> {
  const agents: Agent[] = ctx.agents.list();
  const work = new Map(await Promise.all(agents.map(async (agent) => [agent, await workOf(ctx, agent)] as const)));
  for (const agent of agents) {
    silence(ctx, agent.id);
    if (disarmGoal(ctx, agent)) goals.add(agent.id);
  }
  for (const agent of agents) agent.cancel({ kind: "user" }, { keepInbox: true });
  await Promise.allSettled(agents.map((agent) => agent.whenIdle().then(() => ctx.sessions.flush(agent.session))));
  return work;
}

function told(reason: string, asked: boolean, lost: Work[], wake: boolean): string {
  if (!wake && !asked && lost.length === 0) return "";
  const names = lost.map(({ kind, label }) => (label ? `${kind} (${label})` : kind));
  return [
    `DSH was restarted${asked ? ", as you asked" : ""}${reason ? `. Reason: ${reason}` : ""}. The restart is complete.`,
    names.length > 0
      ? `It stopped: ${names.join(", ")}. Check what those left behind before you repeat them.`
      : "Nothing was stopped.",
    ...(wake ? ["Carry on with your task."] : []),
  ].join("\n");
}

/** Sessions by id: those whose goals we hold, those that asked for the restart, and those that the user had stopped. */
export type Roles = Record<"goals" | "askers" | "stopped", Set<string>>;

export function carry(work: Map<Agent, Work[]>, { goals, askers, stopped }: Roles, reason: string): Carried[] {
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

const folderOf = (state: string): string => join(state, "restart");

export function save(state: string, sessions: Carried[], continuations: Continuations): void {
  const file = join(folderOf(state), `${process.pid}.json`);
  mkdirSync(folderOf(state), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, sessions, continuations }), { mode: 0o600, flush: true });
  renameSync(`${file}.tmp`, file);
}

/** Takes the files saved under our pid or a dead one. Each is renamed first, so that no two hosts take the same. */
function claim(state: string): { sessions: Carried[]; continuations: Continuations }[] {
  mkdirSync(folderOf(state), { recursive: true, mode: 0o700 });
  return readdirSync(folderOf(state)).flatMap((name) => {
    const pid = Number(/^(\d+)\.json$/.exec(name)?.[1]);
    if (!pid || (pid !== process.pid && isAlive(pid))) return [];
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

export async function continueSessions(ctx: Context, state: string, continuations: Continuations): Promise<void> {
  for (const left of claim(state)) {
    Object.assign(continuations, left.continuations);
    for (const session of left.sessions) {
      const times = recent(continuations[session.id]);
      const looping = times.length >= MOST_CONTINUATIONS;
      continuations[session.id] = session.wake ? [...times, Date.now()] : times;
      await continueOne(ctx, { ...session, wake: session.wake && !looping, goal: session.goal && !looping }).catch(
        (error) => console.error(`dshkeep: could not continue ${session.id}: ${error}`),
      );
    }
  }
}

async function continueOne(ctx: Context, session: Carried): Promise<void> {
  const { agent, error } = await ctx.sessionController.resolveAgent(session.id);
  if (!agent) throw error;
  // A clean stop empties the queue and a kill does not, so skip what is still there. DSH refuses an id it has seen.
  const waiting = new Set([...agent.inbox.nextStep, ...agent.inbox.nextTurn].map((message) => message.id));
  const renewed = (messages: Loose[]) =>
    messages.filter(({ id }) => !waiting.has(id)).map((each) => ({ ...each, id: randomUUID() }));
  for (const message of renewed(session.nextStep)) agent.inject(message);
  if (session.text) agent[session.wake ? "followup" : "inject"](notice("DSH restarted", session.text));
  // Unless the session is woken, its messages wait in the queue as they did before.
  for (const message of renewed(session.nextTurn)) agent.send(message, "next-turn", session.wake);
  if (session.goal) armGoal(ctx, agent);
}
