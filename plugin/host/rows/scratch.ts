import type { ScratchNotices } from "../../shared/api";
import { slashCommand } from "../commands";
import type { Core } from "../core";
import { type Agent, type Context, defaultWorkspace } from "../dsh";
import { Fence } from "../scratch/fence";
import { Folders } from "../scratch/folders";
import { Overlay } from "../scratch/overlay";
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
  const folders = new Folders(ctx, core.stateFolder);
  const overlay = new Overlay(ctx, folders);
  const fence = new Fence(ctx, folders, overlay);
  fence.raise();
  overlay.lay();
  const fences = () => ctx.agents.list().map((agent: Agent) => fence.stateOf(agent));
  const fencing = ({ session }: { session: string }) =>
    ctx.agents.get(session) ? fence.stateOf(ctx.agents.get(session)) : null;
  function notices({ session }: { session: string }): ScratchNotices {
    const header = ctx.sessions.get(session)?.header;
    if (!header?.cwd) return { offer: null, written: null };
    const isOnOffer = header.cwd === defaultWorkspace(ctx) && folders.byDefault.isOnOffer(header.cwd);
    return { offer: isOnOffer ? header.cwd : null, written: folders.writtenBy(header) ?? null };
  }
  const closeOffer = () => folders.byDefault.closeOffer();
  core.offer(ctx, "scratch", { page: { fencing, notices, closeOffer }, adapter: { fences } });
  for (const name of ["scratch", "isolate"])
    slashCommand(ctx, core, "scratch", {
      name,
      description: "Give each session in this workspace its own folder to write in · 会话写入隔离",
      hint: "status | enable | disable | gc | keep [file…] [--confirm] [--overwrite]",
    });
  offerIsolationTool(ctx, core);
  core.every(ctx, () => core.settings().scratchCollectMinutes, "scratch", "collect");
}
