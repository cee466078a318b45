// Narrowing each isolated session's writable root to its own folder, and telling the truth about it.

import { dirname } from "node:path";
import type { Fencing } from "../../shared/api";
import { type Agent, type Context, hasSandboxSeam, type Loose, terminalsOf, wrapSandbox } from "../dsh";
import { causeOf } from "../refusal";
import { attempt } from "../residents";
import { beforeTool, hasFullAccess } from "../tools";
import type { Folders } from "./folders";

/** What may still run in an isolated workspace when there is no way to fence the rest. */
const HARMLESS_TOOLS = [
  "ask_user_question",
  "glob",
  "grep",
  "read",
  "read_image",
  "session_isolation",
  "web_fetch",
  "web_search",
];

export class Fence {
  /** By agent, the jobs and terminals that were running when its fence went up. They keep their old rights. */
  private readonly earlier = new WeakMap<Agent, Set<string>>();
  /** Sessions whose folder is new, and that have not been moved into it yet. */
  private readonly fresh = new Set<string>();
  private standing = false;

  constructor(
    private readonly ctx: Context,
    private readonly folders: Folders,
  ) {}

  raise(): void {
    const { ctx } = this;
    ctx.inject(["sandboxPolicy"], (scope: Context) => {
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
    beforeTool(ctx, null, (_, agent, name) =>
      !this.standing && !HARMLESS_TOOLS.includes(name) && this.folders.placeOf(agent.session)
        ? { deny: "This workspace is isolated, and this version of DSH gives dshkeep no way to confine writes." }
        : null,
    );
    // A fork copies its source's files as they are now, not as they are when it first runs.
    ctx.on("session/created", (session: Loose) => {
      if (session.header.parentSession && session.header.origin !== "subagent") attempt(() => this.prepare(session));
    });
    ctx.on("system-prompt/assemble", (_: unknown, { agent }: Loose, next: () => unknown) => {
      if (agent) attempt(() => this.enter(agent));
      return next();
    });
    ctx.systemPrompt.context({
      name: "dshkeep:scratch",
      order: 500,
      text: ({ agent }: Loose) => (agent ? this.explain(agent) : ""),
    });
  }

  stateOf(agent: Agent): Fencing {
    const place = this.folders.placeOf(agent.session);
    const all = this.runningIn(agent);
    const earlier = [...all].filter(([id]) => this.earlier.get(agent)?.has(id) ?? true).map(([, label]) => label);
    const told = (state: Fencing["state"]) => ({
      id: agent.id,
      state,
      folder: place?.folder ?? null,
      earlier: place ? earlier : [],
    });
    if (!place) return told("off");
    if (!this.standing) return told("no-seam");
    if (hasFullAccess(this.ctx, agent)) return told("full-access");
    if (this.folders.isLinked(place)) return told("linked");
    return told(earlier.length > 0 ? "earlier-work" : "fenced");
  }

  private narrow(session: Loose, policy: Loose): Loose {
    const agent = this.ctx.agents.get(session.id);
    try {
      const place = this.prepare(session);
      if (agent && (!place || hasFullAccess(this.ctx, agent))) this.earlier.delete(agent);
      else if (agent && !this.earlier.has(agent)) this.earlier.set(agent, new Set(this.runningIn(agent).keys()));
      return place ? { ...policy, workspaceRoot: place.folder } : policy;
    } catch (error) {
      this.ctx.logger.warn(`dshkeep: writes are refused: ${causeOf(error)}`);
      return policy.mode === "workspace-write" ? { ...policy, mode: "read-only" } : policy;
    }
  }

  private prepare(session: Loose) {
    const place = this.folders.placeOf(session);
    if (place && this.folders.ensure(place)) this.fresh.add(place.owner.id);
    return place;
  }

  /** The default workspace is no project, so a session starts in its folder. A fork must leave its source's. */
  private enter(agent: Agent): void {
    const place = this.prepare(agent.session);
    if (!place || !this.fresh.delete(agent.id)) return;
    const now: string = this.ctx.get("workingDirectory").get(agent.session);
    if (now !== place.folder && (place.isDefault || now.startsWith(dirname(place.folder))))
      agent.session.append("working-directory/change", { cwd: place.folder });
  }

  private explain(agent: Agent): string {
    const place = this.folders.placeOf(agent.session);
    if (!place) return "";
    if (this.folders.isLinked(place))
      return `This workspace is isolated, but ${place.folder} is a link, so all writes are refused.`;
    return (
      `This workspace is isolated. Read the project at ${JSON.stringify(place.project)}, but write only in this session's folder, ` +
      `${JSON.stringify(place.folder)}. To change a project file, write the new version at the same relative path in that ` +
      "folder; the user copies results into the project with /scratch keep."
    );
  }

  private runningIn(agent: Agent): Map<string, string> {
    const jobs = (attempt(() => this.ctx.get("jobs").list(agent.id)) ?? []).filter(
      (job: Loose) => job.status === "running",
    );
    const terminals = attempt(() => terminalsOf(this.ctx, agent)) ?? [];
    return new Map([
      ...jobs.map((job: Loose) => [job.id, job.label]),
      ...terminals.map((terminal: Loose) => [terminal.sessionId, terminal.name ?? terminal.sessionId]),
    ]);
  }
}
