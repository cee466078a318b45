import { join } from "node:path";
import z from "@deepseek-ai/schemastery";
import { SETTINGS } from "../../shared/documents";
import { adapter } from "../adapter";
import { listen } from "../channel";
import { Core } from "../core";
import type { Context, Loose } from "../dsh";
import { servePictures } from "../pictures";
import { recordSighting } from "../sighting";
import { tagChanges, tagOutput } from "../tags";

export const inject = [
  "agents",
  "connection",
  "sessionController",
  "sessionPersistence",
  "sessionProjectionCache",
  "sessions",
  "storageDomain",
  "subagents",
  "workspaceRegistry",
];

function schemaOf(setting: (typeof SETTINGS)[keyof typeof SETTINGS]) {
  if (setting.type === "number") return z.number().min(setting.min).default(setting.default);
  return setting.type === "string" ? z.string().default(setting.default) : z.boolean().default(setting.default);
}

export const Config = z.object(
  Object.fromEntries(Object.entries(SETTINGS).map(([name, setting]) => [name, schemaOf(setting).volatile()])),
);

// The first page load and the engine's first scan would otherwise compete with DSH's own start.
const ENGINE_START_DELAY_MS = 250;

export function apply(ctx: Context, config: Loose): void {
  const core = new Core(ctx, config);
  const warn = (error: unknown) => ctx.logger.warn(`dshkeep: ${error}`);
  ctx.effect(() => {
    const close = listen(join(core.stateFolder, "hosts"), () => adapter(core), warn);
    // The engine goes first: it needs the channel to finish what it has begun.
    return () => core.engine.stop().finally(close);
  });
  function start() {
    core.ready = true;
    core.inBackground(recordSighting(core));
    setTimeout(() => core.inBackground(core.ask("core", "prepare")), ENGINE_START_DELAY_MS).unref();
  }
  ctx.effect(() => ctx.get("appReady").onReady(start));
  ctx.effect(() => tagChanges(ctx));
  ctx.inject(["subprocess"], (scope: Context) => void scope.effect(() => tagOutput(ctx)));
  ctx.inject(["attachments"], (scope: Context) => void scope.effect(() => core.unlogged.watch()));
  ctx.on("session/event", (session: Loose, row: Loose) => core.unlogged.noteRow(session.header.id, row));
  ctx.on("session/disposed", (session: Loose) => core.unlogged.noteClosed(session.header.id));
  ctx.on("agent/status", () => core.settleSoonIfPending());
  ctx.on("agent/disposed", () => core.settleSoonIfPending());
  core.offer(ctx, "core", { page: { state: () => core.state(), progress: ({ ticket }) => core.progressOf(ticket) } });
  core.offerToScripts(ctx, "GET", "sessions", async () => {
    const reply = await core.ask("core", "sessions");
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.value;
  });
  servePictures(ctx, core);
  ctx.provide("dshkeep", { core: () => core });
}
