// The command that starts this DSH again, and replacing the process with it.

import { spawn } from "node:child_process";
import { type Context, launchSource } from "../dsh";
import { engineCommand } from "../launch";

// Replaying --from-default-profile would replace the profile, and its plugins with it.
const DROPPED_WITH_VALUE = ["--port", "--from-default-profile"];

export const canReplaceProcess = (): boolean => typeof process.execve === "function" && process.platform !== "win32";

/** This DSH's command line, for `port`. `first` goes before the app's options, since DSH's launcher stops at those. */
export function command(port: number, first: string[] = []): string[] {
  const given = process.argv.slice(2);
  const kept = given.filter(
    (word, at) =>
      word !== "--no-open" &&
      !DROPPED_WITH_VALUE.includes(word.split("=")[0] ?? "") &&
      !DROPPED_WITH_VALUE.includes(given[at - 1] ?? ""),
  );
  // In the single executable, the script is built in.
  const script = "pkg" in process ? [] : [...process.execArgv, process.argv[1] ?? ""];
  const launcher = kept.findIndex((word) => word.startsWith("-") && !/^--(profile|patch)\b/.test(word));
  const split = launcher < 0 ? kept.length : launcher;
  return [
    process.execPath,
    ...script,
    ...kept.slice(0, split),
    ...first,
    ...kept.slice(split),
    "--no-open",
    "--port",
    `${port}`,
  ];
}

/** Our environment, less what DSH loaded from `.env` files: inherited values would override edits to those files. */
export function environment(ctx: Context): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => launchSource(ctx, name) === "process"));
}

/** Arranges for DSH to start again as this process exits. */
export function relaunchOnExit(ctx: Context, port: number): void {
  const again = command(port);
  const env = environment(ctx);
  const [program = "", ...rest] = canReplaceProcess() ? again : engineCommand();
  process.once("exit", () => {
    if (canReplaceProcess()) process.execve?.(program, again, env);
    const handover = [...rest, "hand-over", `${process.pid}`, `${port}`, "--", ...again];
    spawn(program, handover, { env, detached: true, stdio: "inherit" }).unref();
  });
}

/** DSH's own way out: it disposes every plugin, flushes, and exits 0. */
export function exit(): void {
  process.emit("SIGTERM");
}
