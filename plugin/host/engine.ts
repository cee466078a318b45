// The Python engine as a child process: JSON-RPC on its standard streams, restarted when it dies.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { EngineFault, Progress } from "../shared/api";
import { engineCommand, engineEnvironment } from "./launch";
import { causeOf } from "./refusal";

const RESULT = /^\{"jsonrpc":"2\.0","id":(\d+),"result":/;
// The last one repeats, so it is also the longest wait after `dshkeep install` has mended the engine.
const RESTART_DELAYS_MS = [100, 1000, 3000];
const EXIT_PATIENCE_MS = 3000;

interface Waiting {
  settle(reply: string): void;
  onProgress?(progress: Progress): void;
}

export class Engine {
  fault: EngineFault | null = null;
  #child?: ChildProcessWithoutNullStreams;
  #exited: Promise<unknown> = Promise.resolve();
  #waiting = new Map<number, Waiting>();
  #serial = 0;
  #failures = 0;
  #restart?: NodeJS.Timeout;
  #stopped = false;

  constructor(
    private readonly home: string,
    private readonly onRestart: () => void,
  ) {}

  /** Resolves to the reply as JSON text. It is passed on unparsed, so a huge one cannot stall DSH. */
  call(method: string, params: object, onProgress?: Waiting["onProgress"]): Promise<string> {
    return new Promise((settle) => {
      const id = ++this.#serial;
      this.#waiting.set(id, { settle, onProgress });
      if (!this.#child) this.#start();
      this.#child?.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    });
  }

  /** Awaited by the disposer: a child that nobody waits for stays a zombie. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#restart);
    const child = this.#child;
    child?.stdin.end();
    const impatience = setTimeout(() => child?.kill("SIGKILL"), EXIT_PATIENCE_MS);
    await this.#exited;
    clearTimeout(impatience);
  }

  #start(): void {
    clearTimeout(this.#restart);
    try {
      if (this.#stopped) throw new Error("the plugin was switched off");
      const [program = "", ...rest] = engineCommand();
      const options = { cwd: this.home, env: engineEnvironment(), windowsHide: true };
      this.#watch(spawn(program, [...rest, "serve"], options));
    } catch (error) {
      this.#fail({ code: "engine-missing", detail: causeOf(error) });
    }
  }

  #watch(child: ChildProcessWithoutNullStreams): void {
    let said = "";
    let unstarted: Error | undefined;
    this.#child = child;
    child.on("error", (error) => (unstarted = error));
    child.stdin.on("error", () => {}); // "close" reports it.
    child.stderr.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-600)));
    createInterface({ input: child.stdout }).on("line", (line) => this.#hear(line));
    this.#exited = new Promise((done) => child.on("close", done)).then(() => {
      this.#child = undefined;
      const ending = child.signalCode ?? `exit code ${child.exitCode}`;
      const detail = unstarted?.message ?? [ending, said.trim().split("\n").at(-1)].filter(Boolean).join(": ");
      this.#fail({ code: unstarted ? "engine-missing" : "engine-stopped", detail });
    });
  }

  #hear(line: string): void {
    const result = RESULT.exec(line);
    if (result) {
      this.fault = null;
      this.#failures = 0;
      this.#waiting.get(Number(result[1]))?.settle(line.slice(result[0].length, -1));
      this.#waiting.delete(Number(result[1]));
    } else if (line.startsWith('{"jsonrpc":"2.0","method":"progress"')) {
      const { id, done, total } = JSON.parse(line).params;
      this.#waiting.get(id)?.onProgress?.({ done, total });
    }
  }

  #fail(fault: EngineFault): void {
    this.fault = fault;
    const reply = JSON.stringify({ ok: false, error: { code: fault.code, message: fault.detail, hint: null } });
    for (const { settle } of this.#waiting.values()) settle(reply);
    this.#waiting.clear();
    if (this.#stopped) return;
    const delay = RESTART_DELAYS_MS[Math.min(this.#failures++, RESTART_DELAYS_MS.length - 1)];
    this.#restart = setTimeout(this.onRestart, delay).unref();
  }
}
