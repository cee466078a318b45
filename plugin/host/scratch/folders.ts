// Which folder a session may write in. The sandbox asks synchronously, so this one rule cannot live in the engine.

import { cpSync, lstatSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SCRATCH_MARKER, SCRATCH_PARENT } from "../../shared/documents";
import { attempt, type Context, defaultWorkspace, type Loose } from "../dsh";
import { DefaultIsolation, isThere, writeRecord } from "./default";

/** How the text begins that tells a session its folder. */
export const NOTICE = "This workspace is isolated.";

export interface Place {
  /** The header of the top-level session, whose folder its subagents share. */
  owner: Loose;
  /** The name of the folder that a fork starts with a copy of. */
  source(): string | undefined;
  project: string;
  folder: string;
  isDefault: boolean;
}

/** As DSH names a session's own folder. */
function nameOf(id: string): string {
  const escaped = (unit: string) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return id.replace(/^\.+$/.test(id) ? /./g : /[^A-Za-z0-9._-]/g, escaped);
}

/** The folder name of a fork's source. If the header names no parent, it is read from the inherited `NOTICE`. */
function sourceOf(session: Loose): string | undefined {
  const { parentSession, isSeeded } = session.header;
  if (parentSession || !isSeeded) return parentSession && nameOf(parentSession);
  for (const { type, data } of (session.snapshotEvents?.() ?? []).toReversed()) {
    if (type !== "user/message" || data.source?.kind === "user") continue;
    const told = JSON.stringify(data.content).split(NOTICE)[1];
    const name = told && /session's folder, .*?\.dsh-scratch[\\/]+([\w~-][\w.~-]*)/.exec(told)?.[1];
    if (name) return name;
  }
  return undefined;
}

export class Folders {
  private readonly records: string;
  private readonly firstTurns = new WeakMap<object, number>();
  readonly byDefault: DefaultIsolation;

  constructor(
    private readonly ctx: Context,
    private readonly state: string,
  ) {
    this.records = join(state, "scratch");
    mkdirSync(this.records, { recursive: true, mode: 0o700 });
    this.byDefault = new DefaultIsolation(state);
  }

  /** Undefined if the session is not isolated. */
  placeOf(session: Loose): Place | undefined {
    const owner = this.ownerOf(session.header);
    const project = owner.cwd;
    if (!project) return undefined;
    const isDefault = project === defaultWorkspace(this.ctx);
    const folder = this.folderOf(owner.id, project);
    const source = () =>
      sourceOf(this.ctx.sessions.get(owner.id) ?? (owner.id === session.id ? session : { header: owner }));
    const hasFolder = () => {
      const name = isThere(folder) ? basename(folder) : source();
      return name !== undefined && isThere(join(dirname(folder), name));
    };
    const isIsolated =
      isThere(join(project, SCRATCH_MARKER)) ||
      (isDefault && this.byDefault.covers(project, this.startOf(owner), hasFolder));
    return isIsolated ? { owner, source, project, folder, isDefault } : undefined;
  }

  /** Where the session's folder is or would be, isolated or not. */
  folderOf(id: string, project: string): string {
    return join(project, SCRATCH_PARENT, nameOf(this.ownerOf(this.ctx.sessions.get(id)?.header ?? { id }).id));
  }

  /** The session's folder, if anything is in it. */
  writtenBy({ id, cwd }: Loose): string | undefined {
    const folder = cwd && this.folderOf(id, cwd);
    return attempt(() => readdirSync(folder).length) > 0 ? folder : undefined;
  }

  /** A link here would make whatever it points to writable. */
  isLinked({ folder }: Place): boolean {
    return [dirname(folder), folder].some(
      (path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false,
    );
  }

  /** Makes the folder if it is not there, and says whether it did. Throws if it cannot be used safely. */
  ensure(place: Place): boolean {
    const { owner, project, folder } = place;
    if (this.isLinked(place)) throw new Error(`${folder} is a link, or lies in one`);
    if (isThere(folder)) return false;
    // Record first: a folder with no record is never ours to collect.
    const record = { session: owner.id, workspace: project, folder, home: realpathSync(dirname(this.state)) };
    writeRecord(join(this.records, `${basename(folder)}.json`), record);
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

  /** DSH makes a blank session long before its first prompt, so one that has had no turn is still to start. */
  private startOf({ id, createdAt }: Loose): number {
    const session = this.ctx.sessions.get(id);
    if (!session?.snapshotEvents) return createdAt;
    const first: number | undefined =
      this.firstTurns.get(session) ?? session.snapshotEvents().find(({ type }: Loose) => type === "turn/start")?.time;
    if (first === undefined) return Number.POSITIVE_INFINITY;
    this.firstTurns.set(session, first);
    return Math.max(createdAt, first); // A fork's first turn is its source's.
  }

  private ownerOf(header: Loose): Loose {
    if (header.origin !== "subagent") return header;
    const parent = this.ctx.sessions.get(header.parentSession)?.header;
    return this.ownerOf(parent ?? { ...header, id: header.parentSession, origin: undefined });
  }
}
