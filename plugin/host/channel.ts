// The private socket (on Windows, named pipe) on which dshkeep processes reach this DSH.

import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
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
const CHECK_EVERY_MS = 500;

function newAddress(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\dshkeep-${randomUUID()}`;
  for (const at of [process.env.XDG_RUNTIME_DIR, tmpdir()]) {
    try {
      if (at && Buffer.byteLength(at) <= LONGEST_SOCKET_FOLDER) return addressIn(at);
    } catch {
      // XDG_RUNTIME_DIR stays set after systemd has removed the folder at logout. Try the next place.
    }
  }
  return addressIn("/tmp");
}

/** In a new folder that only this user can enter. */
const addressIn = (place: string): string => join(mkdtempSync(join(place, "dshkeep-")), "host");

/** If our socket's folder is deleted, another user can make one of the same name. */
function isOurs(path: string): boolean {
  try {
    return lstatSync(path).uid === process.getuid?.();
  } catch {
    return false;
  }
}

function forgetDeadHosts(folder: string): void {
  for (const name of readdirSync(folder))
    if (/^\d+\.json$/.test(name) && !isAlive(Number.parseInt(name, 10))) rmSync(join(folder, name), { force: true });
}

/** Listens, and keeps the address in a file in `folder`. Returns the disposer. */
export function listen(folder: string, connect: () => Adapter, warn: (error: unknown) => void): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  forgetDeadHosts(folder);
  const record = join(folder, `${process.pid}.json`);
  const sockets = new Set<Socket>();
  const accept = (socket: Socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
    converse(socket, folder, connect).catch(warn);
  };
  let listener = open(record, accept, warn);
  // Logging out and temp-folder cleaners take the socket away. The home is no place for it: its path may be too
  // long, its file system may have no sockets, and programs that copy it stumble over one.
  const watch = setInterval(() => {
    if (!listener.isLost() || !existsSync(record)) return;
    try {
      const lost = listener;
      listener = open(record, accept, warn);
      lost.close();
    } catch {
      // Tried again at the next check. Until then, commands treat this DSH as one without the plugin.
    }
  }, CHECK_EVERY_MS).unref();
  return () => {
    clearInterval(watch);
    rmSync(record, { force: true });
    listener.close();
    for (const socket of sockets) socket.destroy();
  };
}

/** Listens at a new address, and writes it in `record`. Closing it does not cut open connections. */
function open(record: string, accept: (socket: Socket) => void, warn: (error: unknown) => void) {
  const address = newAddress();
  const server = createServer(accept).on("error", warn).listen(address).unref();
  const isFile = process.platform !== "win32";
  const wasMade = isFile && isOurs(address);
  const close = () => {
    server.close();
    if (isFile && isOurs(dirname(address))) rmSync(dirname(address), { recursive: true, force: true });
  };
  try {
    writeFileSync(`${record}.tmp`, JSON.stringify({ format: 1, pid: process.pid, address }), { mode: 0o600 });
    renameSync(`${record}.tmp`, record);
  } catch (error) {
    close();
    throw error;
  }
  return { close, isLost: () => wasMade && !isOurs(address) };
}

async function converse(socket: Socket, folder: string, connect: () => Adapter): Promise<void> {
  const send = (message: unknown) => socket.writable && socket.write(`${JSON.stringify(message)}\n`);
  // A caller must first create this file. A model's sandboxed shell could read a token, but cannot write there.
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
