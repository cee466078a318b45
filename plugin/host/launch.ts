// Finding the Python engine.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

function onPath(program: string): string | undefined {
  // The desktop app does not inherit the shell's PATH, so uv's own folder is tried as well.
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), join(homedir(), ".local", "bin")];
  const name = process.platform === "win32" ? `${program}.exe` : program;
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** The interpreter that `dshkeep install` recorded; after `dsh plugin add`, whatever can run the engine. */
export function engineCommand(): string[] {
  if (existsSync(beside("engine.json"))) return JSON.parse(readFileSync(beside("engine.json"), "utf8")).command;
  const installed = onPath("dshkeep");
  if (installed) return [installed];
  const uv = onPath("uv");
  const project = beside("../../..");
  if (uv && existsSync(join(project, "pyproject.toml"))) return [uv, "tool", "run", "--from", project, "dshkeep"];
  throw new Error("neither dshkeep nor uv is on PATH");
}

/** The engine never calls a model, so it is not given the keys. */
export function engineEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/API_?KEY/i.test(name)));
}
