// Which folder a session may write in. The sandbox asks synchronously, so this one rule cannot live in the engine.

import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { SCRATCH_MARKER, SCRATCH_PARENT } from "../../shared/documents";
import { type Context, defaultWorkspace, type Loose } from "../dsh";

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

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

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
  private readonly since: number;

  constructor(
    private readonly ctx: Context,
    private readonly state: string,
  ) {
    this.records = join(state, "scratch");
    mkdirSync(this.records, { recursive: true, mode: 0o700 });
    const file = join(state, "scratch-since.json");
    if (!existsSync(file)) this.write(file, { since: Date.now() });
    this.since = JSON.parse(readFileSync(file, "utf8")).since;
  }

  /** Undefined if the session's workspace is not isolated. */
  placeOf(session: Loose): Place | undefined {
    let owner = session.header;
    while (owner.origin === "subagent")
      owner = this.ctx.sessions.get(owner.parentSession)?.header ?? {
        ...owner,
        id: owner.parentSession,
        origin: undefined,
      };
    const project = owner.cwd;
    if (!project) return undefined;
    const isDefault = project === defaultWorkspace(this.ctx);
    const byDefault = isDefault && owner.createdAt >= this.since && !isThere(join(this.state, "scratch-default-off"));
    if (!byDefault && !isThere(join(project, SCRATCH_MARKER))) return undefined;
    const source = () =>
      sourceOf(this.ctx.sessions.get(owner.id) ?? (owner.id === session.id ? session : { header: owner }));
    return { owner, source, project, folder: join(project, SCRATCH_PARENT, nameOf(owner.id)), isDefault };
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
    this.write(join(this.records, `${basename(folder)}.json`), record);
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

  private write(file: string, value: object): void {
    writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, ...value }), { mode: 0o600, flush: true });
    renameSync(`${file}.tmp`, file);
  }
}
