import { slashCommand } from "../commands";
import type { Core } from "../core";
import type { Context } from "../dsh";
import { serveTransfers } from "../transfers";

export const inject = ["dshkeep", "connection", "commands"];

const HOUSEKEEPING_MINUTES = 10;

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  core.offer(ctx, "sessions", { page: serveTransfers(ctx, core, HOUSEKEEPING_MINUTES) });
  core.every(ctx, () => HOUSEKEEPING_MINUTES, "sessions", "keepHouse");
  // The engine knows whether one is due.
  core.every(ctx, () => (core.settings().backupFolder ? HOUSEKEEPING_MINUTES : 0), "sessions", "backUp");
  slashCommand(ctx, core, "sessions", {
    name: "delete-session",
    description: "Move a session to the trash; a dry run without --confirm · 将会话移到回收站",
    hint: "<id> [--confirm] [--stop] [--purge]",
  });
}
