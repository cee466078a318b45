// ZIP files on their way to or from a browser. They hold conversations, so each lives only while a tab asks to keep it.

import { randomBytes } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Transfer } from "../shared/api";
import { TRANSFER_FILE, TRANSFERS } from "../shared/documents";
import type { Core, Handlers } from "./core";
import type { Context } from "./dsh";
import { isAlive } from "./processes";
import { asRefusal, causeOf, Refusal } from "./refusal";

const LARGEST_UPLOAD = 8 * 2 ** 30;
// A tab in the background may run its timers only once a minute.
const ABANDONED_MS = 3 * 60_000;

class Transfers {
  /** By id, the timer that gives each up. The id names its folder, and starts with our pid. */
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly root: string;

  constructor(private readonly core: Core) {
    this.root = join(core.stateFolder, TRANSFERS);
  }

  /** The size is checked ahead, since a browser that is still sending does not read a refusal. */
  async begin(bytes: number): Promise<Transfer> {
    checkSize(bytes);
    const id = `${process.pid}-${randomBytes(12).toString("hex")}`;
    this.timers.set(id, setTimeout(() => this.core.inBackground(this.end(id)), ABANDONED_MS).unref());
    await mkdir(join(this.root, id), { recursive: true, mode: 0o700 });
    return { id, path: this.fileOf(id) };
  }

  /** A purge or an erase removes every transfer's folder, without telling us. */
  keep(id: string): void {
    if (!this.timers.get(id)?.refresh() || !existsSync(join(this.root, id))) throw new Refusal("transfer-gone");
  }

  async end(id: string): Promise<void> {
    clearTimeout(this.timers.get(id));
    if (this.timers.delete(id)) await this.remove(id);
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.timers.keys()].map((id) => this.end(id)));
  }

  /** Removes what a DSH that was killed has left. Another that runs on this home keeps its own. */
  async sweep(): Promise<void> {
    for (const id of await readdir(this.root).catch(() => [])) {
      const pid = Number.parseInt(id, 10);
      if (pid === process.pid ? !this.timers.has(id) : !isAlive(pid)) await this.remove(id);
    }
  }

  async receive(request: Request): Promise<Response> {
    const id = idIn(request);
    try {
      const file = createWriteStream(this.fileOf(id), { flags: "wx", mode: 0o600 });
      await pipeline(Readable.from(request.body ?? []), limited, file);
      return Response.json({ ok: true, value: null });
    } catch (error) {
      await this.end(id);
      const isOfDisk = error instanceof Error && "syscall" in error;
      const refusal = isOfDisk ? new Refusal("write-failed", { cause: causeOf(error) }) : asRefusal(error);
      return Response.json({ ok: false, error: await this.core.word(refusal) });
    }
  }

  /** Once only: the file loses its name before its first byte is sent, so a broken download leaves nothing. */
  async send(request: Request): Promise<Response> {
    const id = idIn(request);
    const file = this.timers.has(id) ? await open(this.fileOf(id)).catch(() => null) : null;
    if (!file) return new Response((await this.core.word(new Refusal("transfer-gone"))).message, { status: 404 });
    const { size } = await file.stat();
    await this.end(id).catch((error) => this.core.ctx.logger.warn(`dshkeep: ${causeOf(error)}`));
    const headers = {
      "content-type": "application/zip",
      "content-length": String(size),
      "content-disposition": "attachment",
      "cache-control": "no-store, no-transform",
    };
    return new Response(Readable.toWeb(file.createReadStream()) as ReadableStream, { headers });
  }

  private fileOf(id: string): string {
    if (!this.timers.has(id)) throw new Refusal("transfer-gone");
    return join(this.root, id, TRANSFER_FILE);
  }

  private remove(id: string): Promise<void> {
    return rm(join(this.root, id), { recursive: true, force: true, maxRetries: 3 });
  }
}

const idIn = (request: Request) => new URL(request.url).searchParams.get("transfer") ?? "";

function checkSize(bytes: number): void {
  if (bytes > LARGEST_UPLOAD) throw new Refusal("transfer-too-large", { bytes: LARGEST_UPLOAD });
}

async function* limited(blocks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const block of blocks) {
    bytes += block.length;
    checkSize(bytes);
    yield block;
  }
}

/** Serves the two routes for as long as `ctx` lives, and returns the page's methods. */
export function serveTransfers(ctx: Context, core: Core, sweepMinutes: number): Handlers {
  const transfers = new Transfers(core);
  ctx.effect(() => {
    const sweep = () => core.inBackground(transfers.sweep());
    const timer = setInterval(sweep, sweepMinutes * 60_000).unref();
    sweep();
    return () => {
      clearInterval(timer);
      return transfers.endAll();
    };
  });
  ctx.connection.fetch.register({
    path: "/api/dshkeep/upload",
    methods: ["POST"],
    requestBody: "streaming",
    fetch: (request: Request) => transfers.receive(request),
  });
  ctx.connection.fetch.register({
    path: "/api/dshkeep/download",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request: Request) => transfers.send(request),
  });
  return {
    beginTransfer: ({ bytes }) => transfers.begin(bytes),
    keepTransfer: ({ id }) => transfers.keep(id),
    endTransfer: ({ id }) => transfers.end(id),
  };
}
