// Recording this DSH's version and folders, for when it is not running. `engine/hosts/sightings.py` reads it.

import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Core } from "./core";
import { dshVersion, eventTypes, ownRoots, spillRoot } from "./dsh";

const absolute = (path: unknown): string | null => (typeof path === "string" ? resolve(path) : null);

async function earlierTemps(file: string): Promise<string[]> {
  try {
    return JSON.parse(await readFile(file, "utf8")).temps.filter((temp: unknown) => typeof temp === "string");
  } catch {
    return [];
  }
}

/** A trial boot has a home of its own, so it leaves the real one's record alone. */
export async function recordSighting({ ctx, home, stateFolder }: Core): Promise<void> {
  const profile: string = ctx.get("profileContext").name;
  const file = join(stateFolder, "seen", `${encodeURIComponent(profile)}.json`);
  const { sessions, storages } = ownRoots(ctx);
  const sighting = {
    format: 1,
    profile,
    time: Date.now(),
    home: absolute(home),
    dsh_version: await dshVersion(ctx),
    sessions: absolute(sessions),
    storages: absolute(storages),
    spills: absolute(spillRoot(ctx)),
    event_types: await eventTypes(ctx),
    temps: [...new Set([...(await earlierTemps(file)), absolute(tmpdir())])],
  };
  const draft = `${file}.${process.pid}.tmp`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(draft, JSON.stringify(sighting), { mode: 0o600, flush: true });
  await rename(draft, file);
}
