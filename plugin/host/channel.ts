// The private socket (on Windows, named pipe) on which dshkeep processes reach this DSH.

import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Adapter } from "./adapter";
import { isAlive } from "./processes";
import { asRefusal } from "./refusal";

const LONGEST_SOCKET_FOLDER = 70;
const PROOF_PATIENCE_MS = 10_000;

function newAddress(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\dshkeep-${randomUUID()}`;
  const short = [process.env.XDG_RUNTIME_DIR, tmpdir()].find(
    (at) => at && Buffer.byteLength(at) <= LONGEST_SOCKET_FOLDER,
  );
  return join(mkdtempSync(join(short ?? "/tmp", "dshkeep-")), "host");
}

function forgetDeadHosts(folder: string): void {
  for (const name of readdirSync(folder))
    if (/^\d+\.json$/.test(name) && !isAlive(Number.parseInt(name, 10))) rmSync(join(folder, name), { force: true });
}

/** Listens, and says where in `folder`. Returns the disposer. */
export function listen(folder: string, connect: () => Adapter, warn: (error: unknown) => void): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  forgetDeadHosts(folder);
  const address = newAddress();
  const record = join(folder, `${process.pid}.json`);
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    converse(socket, folder, connect).catch(warn);
  });
  server.on("error", warn).listen(address).unref();
  writeFileSync(`${record}.tmp`, JSON.stringify({ format: 1, pid: process.pid, address }), { mode: 0o600 });
  renameSync(`${record}.tmp`, record);
  return () => {
    rmSync(record, { force: true });
    server.close();
    for (const socket of sockets) socket.destroy();
    if (process.platform !== "win32") rmSync(dirname(address), { recursive: true, force: true });
  };
}

async function converse(socket: Socket, folder: string, connect: () => Adapter): Promise<void> {
  const send = (message: unknown) => socket.writable && socket.write(`${JSON.stringify(message)}\n`);
  // A model's sandboxed shell runs as the owner and can read any token, but it cannot write in our folder.
  const proof = `${randomUUID()}.proof`;
  const impatience = setTimeout(() => socket.destroy(), PROOF_PATIENCE_MS).unref();
  const lines = createInterface({ input: socket });
  socket.on("close", () => lines.close());
  let adapter: Adapter | undefined;
  send({ proof });
  try {
    for await (const line of lines) {
      adapter ??= await unlink(join(folder, proof)).then(connect, () => undefined);
      if (!adapter) break;
      clearTimeout(impatience);
      send(await answer(adapter, line));
    }
  } finally {
    socket.destroy();
    await adapter?.close();
  }
}

async function answer(adapter: Adapter, line: string): Promise<unknown> {
  try {
    const { method, params } = JSON.parse(line);
    return { result: await adapter.call(method, params) };
  } catch (error) {
    const refusal = asRefusal(error);
    return { error: { code: refusal.code, details: refusal.details } };
  }
}
