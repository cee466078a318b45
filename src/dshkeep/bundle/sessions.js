// host/commands.ts
function slashCommand(ctx, core, component, command) {
  const { name, description, hint } = command;
  ctx.commands.register?.({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }) {
      const reply = await core.ask(component, "command", {
        line: rawInput,
        session: agent.id,
        host: process.pid,
        cwd: agent.session.header.cwd
      });
      if (!reply.ok) return { kind: "error", text: [reply.error.message, reply.error.hint].filter(Boolean).join("\n") };
      const { text, failed, afterwards } = reply.value;
      const apply2 = async (change) => {
        const applied = await core.ask(component, "apply", change);
        if (!applied.ok) throw new Error(`/${name} failed: ${applied.error.message}`);
      };
      if (afterwards) setTimeout(() => core.inBackground(apply2(afterwards)));
      return { kind: failed ? "error" : "success", text };
    }
  });
}

// host/transfers.ts
import { randomBytes } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

// shared/documents.ts
var TRANSFERS = "transfers";
var TRANSFER_FILE = "sessions.zip";

// host/processes.ts
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code !== "ESRCH";
  }
}

// host/refusal.ts
var Refusal = class extends Error {
  constructor(code, details = {}) {
    super(code);
    this.code = code;
    this.details = details;
  }
  code;
  details;
  name = "dshkeep refusal";
};
var causeOf = (error) => error instanceof Error ? error.message : String(error);
var asRefusal = (error) => error instanceof Error && error.name === "dshkeep refusal" ? error : new Refusal("host-failed", { cause: causeOf(error) });

// host/transfers.ts
var LARGEST_UPLOAD = 8 * 2 ** 30;
var ABANDONED_MS = 3 * 6e4;
var Transfers = class {
  constructor(core) {
    this.core = core;
    this.root = join(core.stateFolder, TRANSFERS);
  }
  core;
  /** By id, the timer that gives each up. The id names its folder, and starts with our pid. */
  timers = /* @__PURE__ */ new Map();
  root;
  /** The size is checked ahead, since a browser that is still sending does not read a refusal. */
  async begin(bytes) {
    checkSize(bytes);
    const id = `${process.pid}-${randomBytes(12).toString("hex")}`;
    this.timers.set(id, setTimeout(() => this.core.inBackground(this.end(id)), ABANDONED_MS).unref());
    await mkdir(join(this.root, id), { recursive: true, mode: 448 });
    return { id, path: this.fileOf(id) };
  }
  /** A purge or an erase removes every transfer's folder, without telling us. */
  keep(id) {
    if (!this.timers.get(id)?.refresh() || !existsSync(join(this.root, id))) throw new Refusal("transfer-gone");
  }
  async end(id) {
    clearTimeout(this.timers.get(id));
    if (this.timers.delete(id)) await this.remove(id);
  }
  async endAll() {
    await Promise.all([...this.timers.keys()].map((id) => this.end(id)));
  }
  /** Removes what a DSH that was killed has left. Another that runs on this home keeps its own. */
  async sweep() {
    for (const id of await readdir(this.root).catch(() => [])) {
      const pid = Number.parseInt(id, 10);
      if (pid === process.pid ? !this.timers.has(id) : !isAlive(pid)) await this.remove(id);
    }
  }
  async receive(request) {
    const id = idIn(request);
    try {
      const file = createWriteStream(this.fileOf(id), { flags: "wx", mode: 384 });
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
  async send(request) {
    const id = idIn(request);
    const file = this.timers.has(id) ? await open(this.fileOf(id)).catch(() => null) : null;
    if (!file) return new Response((await this.core.word(new Refusal("transfer-gone"))).message, { status: 404 });
    const { size } = await file.stat();
    await this.end(id).catch((error) => this.core.ctx.logger.warn(`dshkeep: ${causeOf(error)}`));
    const headers = {
      "content-type": "application/zip",
      "content-length": String(size),
      "content-disposition": "attachment",
      "cache-control": "no-store, no-transform"
    };
    return new Response(Readable.toWeb(file.createReadStream()), { headers });
  }
  fileOf(id) {
    if (!this.timers.has(id)) throw new Refusal("transfer-gone");
    return join(this.root, id, TRANSFER_FILE);
  }
  remove(id) {
    return rm(join(this.root, id), { recursive: true, force: true, maxRetries: 3 });
  }
};
var idIn = (request) => new URL(request.url).searchParams.get("transfer") ?? "";
function checkSize(bytes) {
  if (bytes > LARGEST_UPLOAD) throw new Refusal("transfer-too-large", { bytes: LARGEST_UPLOAD });
}
async function* limited(blocks) {
  let bytes = 0;
  for await (const block of blocks) {
    bytes += block.length;
    checkSize(bytes);
    yield block;
  }
}
function serveTransfers(ctx, core, sweepMinutes) {
  const transfers = new Transfers(core);
  ctx.effect(() => {
    const sweep = () => core.inBackground(transfers.sweep());
    const timer = setInterval(sweep, sweepMinutes * 6e4).unref();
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
    fetch: (request) => transfers.receive(request)
  });
  ctx.connection.fetch.register({
    path: "/api/dshkeep/download",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request) => transfers.send(request)
  });
  return {
    beginTransfer: ({ bytes }) => transfers.begin(bytes),
    keepTransfer: ({ id }) => transfers.keep(id),
    endTransfer: ({ id }) => transfers.end(id)
  };
}

// host/rows/sessions.ts
var inject = ["dshkeep", "connection", "commands"];
var HOUSEKEEPING_MINUTES = 10;
function apply(ctx) {
  const core = ctx.dshkeep.core();
  core.offer(ctx, "sessions", { page: serveTransfers(ctx, core, HOUSEKEEPING_MINUTES) });
  core.every(ctx, () => HOUSEKEEPING_MINUTES, "sessions", "keepHouse");
  core.every(ctx, () => core.settings().backupFolder ? HOUSEKEEPING_MINUTES : 0, "sessions", "backUp");
  slashCommand(ctx, core, "sessions", {
    name: "delete-session",
    description: "Move a session to the trash; a dry run without --confirm · 将会话移到回收站",
    hint: "<id> [--confirm] [--stop] [--purge]"
  });
}
export {
  apply,
  inject
};
