// Tagging DSH's temp files with their session, which their names do not give. `dsh/spill.py` reads the tags.
// A tag is an empty file that lies with what it tags, so it outlives a crash and goes when that does.

import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import promises from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { attempt, type Context, initiatorOf, type Loose, outputFilesOf, watchSpawns } from "./dsh";

const LOOK_EVERY_MS = 200;
const watched = new Set<() => void>();

const tagOf = (session: string) => `dshkeep-session-${createHash("sha256").update(session).digest("hex").slice(0, 12)}`;
const touch = (path: string) => attempt(() => writeFileSync(path, "", { flag: "wx", mode: 0o600 }));

/** Tags at once, so that a plan which is about to be made finds even the newest output files. */
export function tagNow(): void {
  for (const look of watched) look();
}

/** DSH opens a command's output file once the output outgrows its memory, and tells nobody. */
export function tagOutput(ctx: Context): () => void {
  return watchSpawns(ctx, (session, child) => {
    const tagged = new Set<string>();
    function look() {
      const files: string[] = attempt(() => outputFilesOf(child)) ?? [...tagged];
      for (const file of files.filter((each) => !tagged.has(each))) {
        tagged.add(file);
        touch(`${file}.${tagOf(session)}`);
      }
      // DSH drops a file that grows past its limit.
      for (const file of [...tagged].filter((each) => !files.includes(each))) {
        tagged.delete(file);
        attempt(() => rmSync(`${file}.${tagOf(session)}`));
      }
    }
    const timer = setInterval(look, LOOK_EVERY_MS).unref();
    function end() {
      clearInterval(timer);
      watched.delete(look);
      look();
    }
    child.done.then(end, end);
    watched.add(look);
  });
}

/** DSH does not expose a session's `dsh-workspace-changes-*` folder, so `mkdtemp` is wrapped to see it being made. */
export function tagChanges(ctx: Context): () => void {
  const inner: Loose = promises.mkdtemp;
  let active = true;
  async function mkdtemp(prefix: Loose, ...rest: Loose[]) {
    const session = active && String(prefix).endsWith("dsh-workspace-changes-") ? initiatorOf(ctx) : undefined;
    const folder = await inner(prefix, ...rest);
    if (session) touch(join(folder, `${tagOf(session)}-${process.pid}`));
    return folder;
  }
  promises.mkdtemp = mkdtemp;
  syncBuiltinESMExports();
  return () => {
    active = false; // Another plugin may have wrapped ours in turn.
    if (promises.mkdtemp === mkdtemp) promises.mkdtemp = inner;
    syncBuiltinESMExports();
  };
}
