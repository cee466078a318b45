// Booting the profile once beside this DSH, to learn whether a restart would come back.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Context, ownRoots, type RowState, rowStates } from "../dsh";
import { Refusal } from "../refusal";
import { gist } from "./gist";
import { command, environment } from "./relaunch";

const PATIENCE_MS = 60_000;
const MARKER = "dshkeep-trial ";
const PROBE = `export function apply(ctx) {
  ctx.get("appReady").onReady(async () => {
    const rows = await (${rowStates})(ctx);
    process.stdout.write("\\n${MARKER}" + JSON.stringify(rows) + "\\n", () => process.emit("SIGTERM"));
  });
}`;

/** Throws a refusal if DSH would not start, or a row that works now would not. */
export async function trialBoot(ctx: Context, signal: AbortSignal): Promise<void> {
  const home = await realpath(await mkdtemp(join(tmpdir(), "dshkeep-trial-")));
  const refusal = (code: string, said: string) =>
    new Refusal(code, { cause: gist(said, home, ctx.get("profileContext").home) });
  try {
    const { rows, said } = await boot(ctx, home, await furnish(ctx, home), signal);
    if (!rows) throw refusal("would-not-boot", said);
    const working = new Set((await rowStates(ctx)).filter((row) => row.error === null).map((row) => row.id));
    const broken = rows.filter((row) => row.error !== null && working.has(row.id));
    if (broken.length > 0)
      throw refusal("row-would-fail", broken.map(({ id, name, error }) => `${id}: ${error} (${name})`).join("\n"));
  } finally {
    await rm(home, { recursive: true, force: true });
    signal.throwIfAborted(); // A cancelled trial was killed, so its own outcome means nothing.
  }
}

/** A home with the real profiles and none of the real sessions. Returns the patch that adds the probe. */
async function furnish(ctx: Context, home: string): Promise<string> {
  const real: string = ctx.get("profileContext").home;
  await symlink(join(real, "profiles"), join(home, "profiles"), "junction");
  if (existsSync(join(real, "cordis.patch.yml")))
    await copyFile(join(real, "cordis.patch.yml"), join(home, "cordis.patch.yml"));
  // Linked, never copied: it holds keys. Windows may refuse the link, and then the trial goes without.
  await symlink(join(real, ".env"), join(home, ".env")).catch(() => {});
  const { sessions, storages } = ownRoots(ctx);
  // Redirect stores that the profile sets by path, or the trial would open the real ones and run their schedules.
  const elsewhere = [
    sessions !== join(real, "sessions") && {
      id: "session-persistence-jsonl",
      config: { root: join(home, "sessions") },
    },
    storages !== join(real, "storages") && { id: "storage-json", config: { root: join(home, "storages") } },
  ];
  const probe = { insert: [{ id: "dshkeep-trial", name: join(home, "probe.mjs") }] };
  await writeFile(join(home, "probe.mjs"), PROBE);
  await writeFile(join(home, "probe.yml"), JSON.stringify([...elsewhere.filter(Boolean), probe]));
  return join(home, "probe.yml");
}

function boot(
  ctx: Context,
  home: string,
  patch: string,
  signal: AbortSignal,
): Promise<{ rows?: RowState[]; said: string }> {
  signal.throwIfAborted();
  const [program = "", ...rest] = command(0, ["--patch", patch]);
  const options = {
    env: { ...environment(ctx), DSH_HOME: home },
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL" as const,
  };
  return new Promise((done) => {
    // Resolved only once it has exited, so that it leaves no zombie behind the restart.
    const child = execFile(program, rest, options, (error, out, said) => {
      signal.removeEventListener("abort", kill);
      const line = out.split("\n").find((each) => each.startsWith(MARKER));
      done({
        ...(line && !error ? { rows: JSON.parse(line.slice(MARKER.length)) } : {}),
        said: said || `${error?.signal ?? `exit ${error?.code ?? 0}`}`,
      });
    });
    const kill = () => child.kill("SIGKILL");
    signal.addEventListener("abort", kill);
  });
}
