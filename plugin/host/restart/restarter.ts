// The one course of a restart or shutdown, whichever entrance asked for it.

import { setTimeout as pause } from "node:timers/promises";
import type { Power } from "../../shared/api";
import type { Busy, Status } from "../../shared/documents";
import type { Core } from "../core";
import { type Agent, alertTabs, type Context, holdQueue, internals } from "../dsh";
import { asRefusal, Refusal } from "../refusal";
import { queuedIn, workOf } from "../residents";
import {
  armGoal,
  type Continuations,
  carry,
  continueSessions,
  disarmGoal,
  interrupt,
  notice,
  recent,
  save,
  wasStopped,
} from "./carry";
import { canReplaceProcess, exit, relaunchOnExit } from "./relaunch";
import { trialBoot } from "./trial";

/** Names this start of DSH. Tabs reload when it changes, so it must outlast this component. */
const BOOT = `${process.pid}-${performance.timeOrigin}`;
const POLL_MS = 100;
/** Long enough for open tabs to ask what is happening. */
const FAREWELL_MS = 300;
const MOST_RESTARTS_BY_A_MODEL = 3;
/** The work that a restart waits for. Goals are carried over, and a terminal would never end. */
const WAITED_FOR = ["turn", "job", "subagent"];

export interface Wish {
  reason?: string;
  now?: boolean;
  /** The session whose model asked. */
  asker?: string;
}

export class Restarter {
  private readonly ctx: Context;
  private readonly continuations: Continuations = {};
  private phase: Power["phase"] = "idle";
  private failure: Refusal | undefined;
  private deadline = 0;
  private stopWaiting = false;
  private abort = new AbortController();
  /** Work has been interrupted, so there is no way back. */
  private committed = false;
  private readonly askers = new Set<string>();
  private readonly goals = new Set<string>();

  constructor(private readonly core: Core) {
    this.ctx = core.ctx;
  }

  continueSessions(): Promise<void> {
    return continueSessions(this.ctx, this.core.stateFolder, this.continuations);
  }

  async running(): Promise<Busy[]> {
    const all = this.ctx.agents
      .list()
      .map(async (agent: Agent) => ({ id: agent.id, work: await workOf(this.ctx, agent) }));
    return (await Promise.all(all)).filter(({ work }) => work.length > 0);
  }

  async status(): Promise<Power> {
    return {
      boot: BOOT,
      ready: this.core.ready,
      pid: process.pid,
      phase: this.phase,
      same_process: canReplaceProcess(),
      running: await this.running(),
      held: this.ctx.agents.list().filter((agent: Agent) => queuedIn(agent) > 0 && wasStopped(agent)).length,
      wait_minutes: this.core.settings().restartWaitMinutes,
      seconds_left: this.phase === "waiting" ? Math.ceil((this.deadline - Date.now()) / 1000) : null,
      failure: this.failure ? { code: this.failure.code, details: this.failure.details } : null,
    };
  }

  /** Throws if this DSH cannot be restarted at all, or not for this session. */
  async admit({ asker }: Wish = {}): Promise<void> {
    const profile = this.ctx.get("profileContext").name;
    if (profile === "desktop") throw new Refusal("restart-desktop");
    if (!this.ctx.get("webServer")?.port) throw new Refusal("restart-no-server", { profile });
    if (asker && recent(this.continuations[asker]).length >= MOST_RESTARTS_BY_A_MODEL)
      throw new Refusal("restart-loop");
    await this.require("restart");
    if (canReplaceProcess()) return;
    const launcher = await this.core.ask<string | null>("restart", "launcher", { pid: process.pid });
    if (!launcher.ok) throw new Refusal("host-failed", { cause: launcher.error.message });
    if (launcher.value) throw new Refusal("restart-under-launcher", { name: launcher.value });
  }

  /** Throws if this DSH lacks a member that the feature needs. The engine is asked only if some member is missing. */
  private async require(name: string): Promise<void> {
    if (Object.values(internals(this.ctx)).every(Boolean)) return;
    const status = await this.core.ask<Status>("core", "status");
    if (!status.ok) throw new Refusal("host-failed", { cause: status.error.message });
    const lacks = status.value.hosts.find(({ pid }) => pid === process.pid)?.features[name] ?? [];
    if (lacks.length > 0) throw new Refusal("internal-missing", { name: lacks, feature: name });
  }

  /** Resolves once the profile is known to boot. The waiting and the restart follow by themselves. */
  async restart(wish: Wish): Promise<Power> {
    if (this.phase === "idle" && this.abort.signal.aborted) this.abort = new AbortController();
    const { signal } = this.abort;
    await this.admit(wish);
    if (this.phase !== "idle" && this.phase !== "waiting") throw new Refusal("restart-under-way");
    signal.throwIfAborted();
    if (wish.asker) this.askers.add(wish.asker);
    this.stopWaiting ||= wish.now === true;
    if (this.phase === "waiting") return this.status();
    this.failure = undefined;
    this.enter("checking");
    await trialBoot(this.ctx, signal).catch((error) => {
      this.askers.clear(); // The thrown refusal reaches the model as its tool's result, so it needs no notice.
      throw this.giveUp(error);
    });
    this.deadline = Date.now() + this.core.settings().restartWaitMinutes * 60_000;
    this.enter("waiting");
    this.core.inBackground(this.finish(wish.reason ?? "", signal).catch((error) => this.giveUp(error)));
    return this.status();
  }

  /** Resolves to the state that was cancelled. Throws if it is too late. */
  async cancel(): Promise<Power> {
    if (this.committed || this.phase === "stopping") throw new Refusal("restart-too-late");
    const phase = this.phase === "restarting" ? "waiting" : this.phase;
    this.abandon();
    return { ...(await this.status()), phase };
  }

  /** Ends a restart at whichever stage it is, from its admission to the moment before work is interrupted. */
  abandon(): void {
    this.abort.abort(new Refusal("restart-cancelled"));
  }

  async shutDown(): Promise<Power> {
    if (this.ctx.get("profileContext").name === "desktop") throw new Refusal("restart-desktop");
    await this.require("shutdown");
    if (this.phase === "restarting") throw new Refusal("restart-under-way");
    this.askers.clear();
    this.goals.clear();
    this.abandon();
    this.enter("stopping");
    this.core.inBackground(
      pause(FAREWELL_MS)
        .then(() => {
          for (const agent of this.ctx.agents.list()) holdQueue(agent);
          return interrupt(this.ctx, this.goals);
        })
        .finally(exit),
    );
    return this.status();
  }

  private async finish(reason: string, signal: AbortSignal): Promise<void> {
    // Work that ran during the wait may have changed the profile, so check again that it boots.
    while (await this.waitForWork(signal)) await trialBoot(this.ctx, signal);
    signal.throwIfAborted();
    this.enter("restarting");
    await pause(FAREWELL_MS);
    signal.throwIfAborted();
    this.committed = true;
    const { goals, askers } = this;
    // Before we stop the others ourselves.
    const stopped = new Set<string>(
      this.ctx.agents.list().flatMap((agent: Agent) => (wasStopped(agent) ? [agent.id] : [])),
    );
    const work = await interrupt(this.ctx, goals);
    save(this.core.stateFolder, carry(work, { goals, askers, stopped }, reason), this.continuations);
    relaunchOnExit(this.ctx, this.ctx.get("webServer").port);
    exit();
  }

  /** Whether there was anything to wait for. */
  private async waitForWork(signal: AbortSignal): Promise<boolean> {
    for (let waited = false; !this.stopWaiting; waited = true) {
      signal.throwIfAborted();
      // An armed goal would start turn after turn.
      for (const agent of this.ctx.agents.list()) if (disarmGoal(this.ctx, agent)) this.goals.add(agent.id);
      if (!(await this.running()).some(({ work }) => work.some(({ kind }) => WAITED_FOR.includes(kind)))) return waited;
      if (Date.now() > this.deadline)
        throw new Refusal("restart-gave-up", { minutes: this.core.settings().restartWaitMinutes });
      await pause(POLL_MS);
    }
    return false;
  }

  private giveUp(error: unknown): Refusal {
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

  private async tellFailure(agent: Agent, failure: Refusal): Promise<void> {
    const { message } = await this.core.word(failure, "en");
    agent[wasStopped(agent) ? "inject" : "followup"](
      notice("DSH was not restarted", `DSH was not restarted. ${message}`),
    );
  }

  private enter(phase: Power["phase"]): void {
    this.phase = phase;
    alertTabs(this.ctx);
  }
}
