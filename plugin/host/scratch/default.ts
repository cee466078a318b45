// Whether DSH's default workspace is isolated without being asked. `dshkeep install` judges that if it can see the
// folder. Otherwise it is judged here, since the sandbox cannot wait for the engine.

import { lstatSync, readdirSync, readFileSync, renameSync, type Stats, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NOT_THE_USERS, SCRATCH_MARKER, SCRATCH_PARENT } from "../../shared/documents";
import { attempt } from "../dsh";

/** `Verdict` in `engine/scratch.py` explains the fields. */
interface Verdict {
  since: number;
  held_files?: boolean | null;
  had_folders?: boolean;
  offered?: boolean;
}

export const isThere = (path: string): boolean => attempt(() => lstatSync(path)) !== undefined;

export function writeRecord(file: string, value: object): void {
  writeFileSync(`${file}.tmp`, JSON.stringify({ format: 1, ...value }), { mode: 0o600, flush: true });
  renameSync(`${file}.tmp`, file);
}

/** Not every file system records a birth. */
const bornAt = (stats: Stats): number => stats.birthtimeMs || stats.mtimeMs;

/** Whether the folder holds a file of the user's that was made before `time`. An unreadable subfolder may. */
export function holdsFiles(folder: string, time = Number.POSITIVE_INFINITY): boolean {
  return readdirSync(folder, { withFileTypes: true }).some((entry) => {
    if (NOT_THE_USERS.test(entry.name)) return false;
    const path = join(folder, entry.name);
    return attempt(() => (entry.isDirectory() ? holdsFiles(path, time) : bornAt(lstatSync(path)) < time)) ?? true;
  });
}

export class DefaultIsolation {
  private readonly file: string;
  private readonly off: string;

  constructor(state: string) {
    this.file = join(state, "scratch-since.json");
    this.off = join(state, "scratch-default-off");
    this.read();
  }

  /** `hasFolder` says whether the session, or the one that it was forked from, has a scratch folder. */
  covers(project: string, startedAt: number, hasFolder: () => boolean): boolean {
    if (isThere(this.off)) return false;
    const { since, held_files, had_folders } = this.verdict(project);
    return (held_files === false && startedAt >= since) || (had_folders === true && hasFolder());
  }

  /** Whether isolation was left off for the sake of the user's files, and the user has not been asked yet. */
  isOnOffer(project: string): boolean {
    const { held_files, offered } = this.verdict(project);
    return held_files === true && !offered && !isThere(this.off) && !isThere(join(project, SCRATCH_MARKER));
  }

  closeOffer(): void {
    writeRecord(this.file, { ...this.read(), offered: true });
  }

  /** A plugin that was added without `dshkeep install` counts as installed when it first reads. */
  private read(): Verdict {
    if (!isThere(this.file)) writeRecord(this.file, { since: Date.now() });
    return JSON.parse(readFileSync(this.file, "utf8"));
  }

  private verdict(project: string): Verdict {
    const stored = this.read();
    if (typeof stored.held_files === "boolean") return stored;
    const { since } = stored;
    const held_files = attempt(() => statSync(project).birthtimeMs < since && holdsFiles(project, since));
    // A folder that cannot be seen is not an empty one: it is judged when it is back.
    if (held_files === undefined) return stored;
    const verdict = { ...stored, held_files, had_folders: isThere(join(project, SCRATCH_PARENT)) };
    writeRecord(this.file, verdict);
    return verdict;
  }
}
