import { slashCommand } from "../commands";
import type { Core } from "../core";
import type { Agent, Context } from "../dsh";
import { Fence } from "../scratch/fence";
import { Folders } from "../scratch/folders";
import { offerIsolationTool } from "../scratch/tool";

export const inject = [
  "dshkeep",
  "agents",
  "commands",
  "connection",
  "sessions",
  "systemPrompt",
  "tools",
  "workspaceRegistry",
];

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  const fence = new Fence(ctx, new Folders(ctx, core.stateFolder));
  fence.raise();
  const fences = () => ctx.agents.list().map((agent: Agent) => fence.stateOf(agent));
  const fencing = ({ session }: { session: string }) =>
    ctx.agents.get(session) ? fence.stateOf(ctx.agents.get(session)) : null;
  core.offer(ctx, "scratch", { page: { fencing }, adapter: { fences } });
  for (const name of ["scratch", "isolate"])
    slashCommand(ctx, core, "scratch", {
      name,
      description: "Give each session in this workspace its own folder to write in · 会话写入隔离",
      hint: "status | enable | disable | gc | keep [file…] [--confirm] [--overwrite]",
    });
  offerIsolationTool(ctx, core);
  core.every(ctx, () => core.settings().scratchCollectMinutes, "scratch", "collect");
}
