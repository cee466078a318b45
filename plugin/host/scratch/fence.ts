// Narrowing each isolated session's writable root to its own folder, and reporting where that does not hold.

import { join, sep } from "node:path";
import type { FenceState } from "../../shared/api";
import { SCRATCH_PARENT } from "../../shared/documents";
import {
  type Agent,
  attempt,
  type Context,
  eventTypes,
  hasSandboxSeam,
  type Loose,
  terminalsOf,
  wrapSandbox,
} from "../dsh";
import { causeOf } from "../refusal";
import { beforeTool, hasFullAccess } from "../tools";
import { type Folders, NOTICE } from "./folders";
import type { Overlay } from "./overlay";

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

const MOVE = "working-directory/change";
/** A newer DSH ignores `MOVE`, and reads this log row, which moves the working directory and the writable root. */
const MOVE_ROOT = "workspace-root/change";

const isWithin = (folder: string, path: string): boolean => `${path}${sep}`.startsWith(`${folder}${sep}`);

export class Fence {
  /** By agent, the jobs and terminals that were running when its fence went up. They keep their old rights. */
  private readonly earlier = new WeakMap<Agent, Set<string>>();
  /** Agents that have taken a step since they were loaded. */
  private readonly stepped = new WeakSet<Agent>();
  private standing = false;

  constructor(
    private readonly ctx: Context,
    private readonly folders: Folders,
    private readonly overlay: Overlay,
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
      const { parentSession, isSeeded, origin } = session.header;
      if ((parentSession || isSeeded) && origin !== "subagent") attempt(() => this.prepare(session));
    });
    const known = eventTypes(ctx);
    ctx.on("system-prompt/assemble", async (_: unknown, { agent }: Loose, next: () => unknown) => {
      // A row of a type that this DSH does not know would make the log unloadable.
      const types = await known;
      const row = [MOVE_ROOT, MOVE].find((type) => types?.includes(type));
      if (agent) attempt(() => this.leave(agent, row));
      return next();
    });
    ctx.systemPrompt.context?.({
      name: "dshkeep:scratch",
      order: 500,
      text: ({ agent }: Loose) => (agent ? this.explain(agent) : ""),
    });
  }

  stateOf(agent: Agent): FenceState {
    const place = this.folders.placeOf(agent.session);
    const all = this.runningIn(agent);
    const earlier = [...all].filter(([id]) => this.earlier.get(agent)?.has(id) ?? true).map(([, label]) => label);
    const told = (state: FenceState["state"]) => ({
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
      if (!place) {
        // If isolation has just been turned off, a newer DSH's writable root is still the scratch folder.
        const project: string | undefined = session.header.cwd;
        const isLeftInside = project && isWithin(join(project, SCRATCH_PARENT), policy.workspaceRoot);
        return isLeftInside ? { ...policy, workspaceRoot: project } : policy;
      }
      // Other plugins may have opened more folders to the session, the project's among them.
      const others = policy.additionalWritableRoots && { additionalWritableRoots: [] };
      return { ...policy, ...others, workspaceRoot: place.folder };
    } catch (error) {
      this.ctx.logger.warn(`dshkeep: writes are refused: ${causeOf(error)}`);
      return policy.mode === "workspace-write" ? { ...policy, mode: "read-only" } : policy;
    }
  }

  private prepare(session: Loose) {
    const place = this.folders.placeOf(session);
    if (place) this.folders.ensure(place);
    return place;
  }

  /** Moves the working directory out of a scratch folder in which it does not belong. */
  private leave(agent: Agent, row: string | undefined): void {
    const place = this.prepare(agent.session);
    const isFirstStep = !this.stepped.has(agent);
    this.stepped.add(agent);
    const project: string = agent.session.header.cwd;
    const now: string = this.ctx.get("workingDirectory").get(agent.session);
    if (!row || !isWithin(join(project, SCRATCH_PARENT), now)) return;
    // The model may go into its own folder. But dshkeep 0.1.0 started the default workspace's sessions there, where
    // DSH finds no instructions or skills.
    if (place && isWithin(place.folder, now) && !(place.isDefault && isFirstStep)) return;
    // What is left is a session whose isolation has ended, or a fork, which starts where its source was.
    agent.session.append(row, { cwd: place && !place.isDefault ? place.folder : project });
  }

  private explain(agent: Agent): string {
    const place = this.folders.placeOf(agent.session);
    if (!place) {
      const folder = this.folders.writtenBy(agent.session.header);
      return folder ? `Isolation has ended. What this session wrote under it is in ${JSON.stringify(folder)}.` : "";
    }
    if (this.folders.isLinked(place))
      return `This workspace is isolated, but ${place.folder} is a link, so all writes are refused.`;
    const paths = place.isDefault
      ? this.overlay.explain(agent, place)
      : "Paths relative to the project do not lead into that folder, so write with absolute ones.";
    return (
      `${NOTICE} Read the project at ${JSON.stringify(place.project)}, but write only in this session's folder, ` +
      `${JSON.stringify(place.folder)}. To change a project file, write the new version at the same relative path in that ` +
      `folder; the user copies results into the project with /scratch keep. ${paths}`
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
