// In the default workspace, a session sees its own folder laid over the project. Its working directory stays the
// project, where DSH looks for instructions, skills and mentions, and the paths in its tool calls are led to the folder.
// In other isolated workspaces only reading is led there, and only for a name that the project lacks.

import { rmSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { SCRATCH_PARENT } from "../../shared/documents";
import {
  type Agent,
  attempt,
  type Context,
  copyForEditing,
  type Loose,
  takesArgument,
  wrapFileOpening,
  wrapMentions,
} from "../dsh";
import { hasFullAccess } from "../tools";
import { holdsFiles, isThere } from "./default";
import type { Folders, Place } from "./folders";

type Use = "read" | "write" | "edit" | "start";

/** By tool, the argument that holds a path, and what the tool does there. */
const PATHS = new Map<string, [argument: string, use: Use]>([
  ["read", ["file_path", "read"]],
  ["read_image", ["file_path", "read"]],
  ["write", ["file_path", "write"]],
  ["edit", ["file_path", "edit"]],
  ["bash", ["workdir", "start"]],
  ["pwsh", ["workdir", "start"]],
  ["terminal_open", ["cwd", "start"]],
  ["glob", ["path", "start"]],
  ["grep", ["path", "start"]],
]);

/** A path's name within the project. Undefined for one outside it, or among the scratch folders. */
function nameIn(project: string, path: string): string | undefined {
  const name = relative(project, path);
  return isAbsolute(name) || ["..", SCRATCH_PARENT].includes(name.split(sep)[0] ?? "") ? undefined : name;
}

export class Overlay {
  constructor(
    private readonly ctx: Context,
    private readonly folders: Folders,
  ) {}

  lay(): void {
    const { ctx, folders } = this;
    ctx.on("tools/execute", (call: Loose, next: () => Promise<Loose>) => {
      const place = call.agent && (PATHS.has(call.name) || call.name === "present") && this.placeOf(call.agent);
      return place ? this.lead(call, place, next) : next();
    });
    // Links and mentions name a file as the session does, and the page looks for that name in the project.
    ctx.inject(["workspaceFiles"], (scope: Context) => {
      scope.effect(() =>
        wrapFileOpening(ctx, (session, project, path) => {
          const name = nameIn(project, resolve(project, path));
          if (!name || isThere(join(project, name))) return path;
          const own = join(folders.folderOf(session, project), name);
          return isThere(own) ? own : path;
        }),
      );
    });
    ctx.inject(["fileReferences"], (scope: Context) => {
      scope.effect(() => wrapMentions(ctx, (agent) => this.placeOf(agent)?.folder));
    });
  }

  /** What the model must know of this. */
  explain(agent: Agent, place: Place): string {
    if (hasFullAccess(this.ctx, agent))
      return "With full access, file tools use the project, except for files that this session's folder already holds.";
    const shell = this.startsInFolder(agent, place)
      ? "Shell commands and searches start in that folder."
      : "Shell commands and searches start in the project, and see only its versions of files. To run or make files " +
        "with a command, give that folder as its workdir.";
    return `The write and edit tools put a project path there by themselves, and read prefers the version there. ${shell}`;
  }

  private placeOf(agent: Agent): Place | undefined {
    const place = this.folders.placeOf(agent.session);
    return place && !this.folders.isLinked(place) ? place : undefined;
  }

  /** A process sees one folder or the other. While the project has no files, it loses nothing by starting in its own. */
  private startsInFolder(agent: Agent, { project }: Place): boolean {
    return !hasFullAccess(this.ctx, agent) && attempt(() => holdsFiles(project)) === false;
  }

  private async lead(call: Loose, place: Place, next: () => Promise<Loose>): Promise<Loose> {
    const given = call.arguments ?? {};
    const [argument, use] = PATHS.get(call.name) ?? [];
    if (!argument || !use) {
      const led = (file: Loose) => ({ ...file, path: this.ownPath(call, place, file?.path, "read") ?? file?.path });
      if (Array.isArray(given.files)) call.arguments = { ...given, files: given.files.map(led) };
      return next();
    }
    const own = this.ownPath(call, place, given[argument] ?? (use === "start" ? "." : undefined), use);
    if (!own || !takesArgument(this.ctx, call, argument)) return next();
    const needsCopy = use === "edit" && !isThere(own);
    if (needsCopy) await copyForEditing(this.ctx, call, join(place.project, relative(place.folder, own)), own);
    call.arguments = { ...given, [argument]: own };
    const result = await next();
    // An unchanged copy would hide the user's later changes to the project's file.
    if (needsCopy && result.isError) rmSync(own, { force: true });
    return result;
  }

  /** The path in the session's folder that stands for `path` in this call, if one does. */
  private ownPath({ agent, arguments: given }: Loose, place: Place, path: unknown, use: Use): string | undefined {
    if (typeof path !== "string" || !path.trim()) return undefined;
    const name = nameIn(place.project, resolve(this.ctx.get("workingDirectory").get(agent.session), path));
    if (name === undefined) return undefined;
    const own = join(place.folder, name);
    const isInProject = isThere(join(place.project, name));
    if (!place.isDefault) return use === "read" && !isInProject && isThere(own) ? own : undefined;
    // The user has been asked to let this very call out of the fence.
    if (given.sandbox_permissions === "danger-full-access" && !hasFullAccess(this.ctx, agent)) return undefined;
    if (use === "start") return isThere(own) && (!isInProject || this.startsInFolder(agent, place)) ? own : undefined;
    if (isThere(own)) return own;
    if (use === "read" || hasFullAccess(this.ctx, agent)) return undefined;
    return use === "write" || isInProject ? own : undefined;
  }
}
