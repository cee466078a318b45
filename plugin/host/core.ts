// The service that the other components build on: the engine, the settings, and each component's route.

import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Call, Component, Progress, Reply, State } from "../shared/api";
import type { Remark, Settings } from "../shared/documents";
import { type Context, type Loose, ownRoots } from "./dsh";
import { Engine, type Listener } from "./engine";
import { asRefusal, causeOf, Refusal } from "./refusal";
import { Unlogged } from "./unlogged";

const IDLE_SETTLE_MS = 300;
const REPLY_KEPT_MS = 10 * 60_000;
const CHANGING = ["apply", "erase", "backUpTo"];
const CHORE_TICK_MS = 2000;

export type Handlers = Record<string, (params: Loose) => unknown>;

export interface Offer {
  /** Page methods that the host answers itself. Any other goes to the engine. */
  page?: Handlers;
  /** Methods for dshkeep processes on the channel. */
  adapter?: Handlers;
}

export class Core {
  readonly components = new Map<Component, Offer>();
  readonly home: string;
  readonly engine: Engine;
  readonly unlogged: Unlogged;
  /** Whether DSH has finished starting. */
  ready = false;
  repairs = 0;
  /** The language of the tab that called last. Slash commands use it, since they do not say which tab sent them. */
  private language: string | undefined;
  private readonly progress = new Map<string, Progress>();
  private readonly replies = new Map<string, Promise<string>>();
  private settling?: NodeJS.Timeout;

  constructor(
    readonly ctx: Context,
    private readonly config: Record<keyof Settings, { get(): Loose }>,
  ) {
    this.home = ctx.get("profileContext").home;
    this.unlogged = new Unlogged(ctx);
    this.engine = new Engine(this.home, () => this.inBackground(this.settle()));
  }

  get stateFolder(): string {
    return join(this.home, "dshkeep");
  }

  settings(): Settings {
    return Object.fromEntries(Object.entries(this.config).map(([name, value]) => [name, value.get()])) as Settings;
  }

  /** The folders that this DSH uses. Folders that the user typed in the settings are not among them. */
  roots(): { home: string; sessions?: string; storages?: string } {
    const { sessions, storages } = ownRoots(this.ctx);
    return { home: this.home, sessions: sessions && resolve(sessions), storages: storages && resolve(storages) };
  }

  state(): State {
    const { components, engine, repairs } = this;
    return { components: [...components.keys()], settings: this.settings(), fault: engine.fault, repairs };
  }

  progressOf(ticket: string): Progress | null {
    return this.progress.get(ticket) ?? null;
  }

  /** Resolves to the engine's reply as JSON text. */
  async relay(component: Component, call: Partial<Call>, listener: Listener = {}): Promise<string> {
    const { method, params, language, ticket } = call;
    const request = { params, language: language ?? this.language, settings: this.settings(), roots: this.roots() };
    try {
      return await this.engine.call(
        `${component}.${method}`,
        listener.onPart ? { ...request, in_parts: true } : request,
        { onProgress: (now) => ticket && this.progress.set(ticket, now), ...listener },
      );
    } finally {
      this.progress.delete(ticket ?? "");
    }
  }

  async ask<Value>(component: Component, method: string, params: object = {}): Promise<Reply<Value>> {
    return JSON.parse(await this.relay(component, { method, params }));
  }

  /** The engine has the words for every refusal, so that all entrances give the same ones. */
  async word({ code, details }: Refusal, language?: string): Promise<Remark> {
    const reply: Reply<Remark> = JSON.parse(
      await this.relay("core", { method: "word", params: { code, details }, ...(language ? { language } : {}) }),
    );
    return reply.ok ? reply.value : { code, message: [code, details.cause].filter(Boolean).join(": "), hint: null };
  }

  /** DSH exits on a rejection that nothing handles, so no promise of ours may float. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error) => this.ctx.logger.warn(`dshkeep: ${causeOf(error)}`));
  }

  /** Have the engine finish or roll back what was interrupted, and apply pending store edits. */
  async settle(): Promise<void> {
    const reply = await this.ask("core", "settle");
    if (!reply.ok) this.ctx.logger.warn(`dshkeep: ${reply.error.message}`);
  }

  async settleIfInterrupted(): Promise<void> {
    if ((await readdir(join(this.stateFolder, "journal")).catch(() => [])).length > 0) await this.settle();
  }

  settleSoonIfPending(): void {
    clearTimeout(this.settling);
    const settle = () => existsSync(join(this.stateFolder, "pending.json")) && this.inBackground(this.settle());
    this.settling = setTimeout(settle, IDLE_SETTLE_MS).unref();
  }

  /** Have the engine do a chore at intervals, for as long as `ctx` lives. Zero minutes means never. */
  every(ctx: Context, minutes: () => number, component: Component, method: string): void {
    let last = Date.now();
    const tick = () => {
      if (minutes() === 0 || Date.now() - last < minutes() * 60_000) return;
      last = Date.now();
      this.inBackground(this.ask(component, method).then((reply) => reply.ok || Promise.reject(reply.error.message)));
    };
    ctx.effect(() => {
      const timer = setInterval(tick, CHORE_TICK_MS).unref();
      return () => clearInterval(timer);
    });
  }

  /** Serve `component` for as long as `ctx`, its own context, lives. */
  offer(ctx: Context, component: Component, offer: Offer = {}): void {
    ctx.effect(() => {
      this.components.set(component, offer);
      return () => this.components.delete(component);
    });
    // Unlike a route on the web server, one on the connection is behind DSH's sign-in and origin check.
    ctx.connection.fetch.register({
      path: `/api/dshkeep/${component}`,
      methods: ["POST"],
      requestBody: "buffered",
      fetch: (request: Request) => this.respond(component, offer, request),
    });
  }

  /** A plain route for scripts: the answer itself, or an error and a status that says so. */
  offerToScripts(ctx: Context, method: "GET" | "POST", name: string, handle: (body: unknown) => unknown): void {
    const fetch = async (request: Request) => {
      try {
        const body = method === "POST" ? await request.text() : "";
        const given = await Promise.resolve(body.trim() || "{}")
          .then(JSON.parse)
          .catch((error) => {
            throw new Refusal("bad-request", { cause: causeOf(error) });
          });
        return Response.json(await handle(given), { status: method === "POST" ? 202 : 200 });
      } catch (error) {
        const refusal = asRefusal(error);
        return Response.json(
          { error: await this.word(refusal, "en") },
          { status: refusal.code === "bad-request" ? 400 : 409 },
        );
      }
    };
    ctx.connection.fetch.register({
      path: `/api/agent-control/${name}`,
      methods: [method],
      requestBody: "buffered",
      fetch,
    });
  }

  /** A tab that lost the reply to a change sends the same ticket again, and gets that reply instead of a refusal. */
  private relayOnce(component: Component, call: Call, listener: Listener): Promise<string> {
    const { ticket, method } = call;
    if (!ticket || !CHANGING.includes(method)) return this.relay(component, call, listener);
    const reply = this.replies.get(ticket) ?? this.relay(component, call);
    this.replies.set(ticket, reply);
    setTimeout(() => this.replies.delete(ticket), REPLY_KEPT_MS).unref();
    return reply;
  }

  private async respond(component: Component, offer: Offer, request: Request): Promise<Response> {
    const asked = request.json() as Promise<Call>;
    // A request that is collected no longer tells its signal of a closed connection, so the listener holds on to it.
    const listener = { signal: request.signal, request };
    if (!(await asked.catch(() => null))?.stream) {
      const reply = await this.answer(component, offer, asked, listener);
      return new Response(reply, { headers: { "content-type": "application/json" } });
    }
    const body = lineStream((write) =>
      this.answer(component, offer, asked, {
        ...listener,
        onPart: (part) => write(`{"part":${part}}`),
        onProgress: (progress) => write(JSON.stringify({ progress })),
      }),
    );
    // Whatever compressed the lines would hold them back.
    return new Response(body, { headers: { "content-type": "application/x-ndjson", "cache-control": "no-transform" } });
  }

  private async answer(
    component: Component,
    { page = {} }: Offer,
    asked: Promise<Call>,
    listener: Listener,
  ): Promise<string> {
    try {
      const call = await asked;
      if (typeof call.language === "string") this.language = call.language;
      const own = Object.hasOwn(page, call.method) ? page[call.method] : undefined;
      if (!own) return await this.relayOnce(component, call, listener);
      return JSON.stringify({ ok: true, value: (await own(call.params ?? {})) ?? null });
    } catch (error) {
      return JSON.stringify({ ok: false, error: await this.word(asRefusal(error)) });
    }
  }
}

/** The lines that `produce` writes, and last the one that it resolves to. */
function lineStream(produce: (write: (line: string) => void) => Promise<string>): ReadableStream<Uint8Array> {
  let wanted = true;
  return new ReadableStream({
    async start(stream) {
      const write = (line: string) => wanted && stream.enqueue(Buffer.from(`${line}\n`));
      write(await produce(write));
      if (wanted) stream.close();
    },
    cancel() {
      wanted = false;
    },
  });
}
