// The Python engine as a child process: JSON-RPC on its standard streams, restarted when it dies.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { EngineFault, Progress } from "../shared/api";
import { engineCommand, engineEnvironment } from "./launch";
import { causeOf } from "./refusal";

const RESULT = /^\{"jsonrpc":"2\.0","id":(\d+),"result":/;
const PART = /^\{"jsonrpc":"2\.0","method":"part","params":\{"id":(\d+),"value":/;
// The last one repeats, so it is also the longest wait after `dshkeep install` has mended the engine.
const RESTART_DELAYS_MS = [100, 1000, 3000];
const EXIT_PATIENCE_MS = 3000;

export interface Listener {
  onProgress?(progress: Progress): void;
  /** A piece of the answer, as JSON text. */
  onPart?(part: string): void;
  /** Tells the engine that nobody waits any more. It stops a search, and never a change. */
  signal?: AbortSignal;
}

interface Waiting extends Listener {
  settle(reply: string): void;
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
  call(method: string, params: object, listener: Listener = {}): Promise<string> {
    const id = ++this.#serial;
    const cancel = () => this.#send({ method: "cancel", params: { id } });
    return new Promise<string>((settle) => {
      this.#waiting.set(id, { ...listener, settle });
      if (!this.#child) this.#start();
      this.#send({ id, method, params });
      if (listener.signal?.aborted) cancel();
      listener.signal?.addEventListener("abort", cancel);
    }).finally(() => listener.signal?.removeEventListener("abort", cancel));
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

  #send(message: object): void {
    this.#child?.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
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
    const part = PART.exec(line);
    if (result) {
      this.fault = null;
      this.#failures = 0;
      this.#waiting.get(Number(result[1]))?.settle(line.slice(result[0].length, -1));
      this.#waiting.delete(Number(result[1]));
    } else if (part) {
      this.#waiting.get(Number(part[1]))?.onPart?.(line.slice(part[0].length, -2));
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
