import { slashCommand } from "../commands";
import type { Core } from "../core";
import type { Context } from "../dsh";
import { Refusal } from "../refusal";
import { Restarter, type Wish } from "../restart/restarter";
import { offerRestartTool } from "../restart/tool";

export const inject = ["dshkeep", "connection", "commands", "tools"];

function wishOf(given: unknown): Wish {
  const { reason = "", now = false } = (given ?? {}) as Wish;
  if (typeof reason !== "string" || typeof now !== "boolean" || Array.isArray(given))
    throw new Refusal("bad-request", { cause: "reason must be a string, and now true or false" });
  return { reason: reason.slice(0, 500), now };
}

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  const restarter = new Restarter(core);
  const methods = {
    power: () => restarter.status(),
    admit: () => restarter.admit(),
    restart: (given: unknown) => restarter.restart(wishOf(given)),
    cancel: () => restarter.cancel(),
    shutdown: () => restarter.shutDown(),
  };
  core.offer(ctx, "restart", { page: methods, adapter: methods });
  for (const action of ["restart", "shutdown"] as const) core.offerToScripts(ctx, "POST", action, methods[action]);
  slashCommand(ctx, core, "restart", {
    name: "restart",
    description: "Restart DSH; a dry run without --confirm · 重启 DSH",
    hint: "[reason] [--confirm] [--now] [--cancel]",
  });
  offerRestartTool(ctx, core, restarter);
  ctx.effect(() => ctx.get("appReady").onReady(() => core.inBackground(restarter.continueSessions())));
  ctx.effect(() => () => restarter.abandon());
}
