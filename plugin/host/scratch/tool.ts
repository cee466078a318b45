// The model's tool for isolation. It may turn isolation on, but off only with the user's approval.

import type { Answer } from "../../shared/documents";
import type { Core } from "../core";
import { type Context, modeOf } from "../dsh";
import { isSubagent } from "../residents";
import { asksNobody, beforeTool, registerTool } from "../tools";

const NAME = "session_isolation";
const ACTIONS = ["status", "enable", "disable", "gc"];

export function offerIsolationTool(ctx: Context, core: Core): void {
  registerTool(ctx, {
    name: NAME,
    description:
      "Show or change write isolation for this workspace, under which each session writes only in its own scratch folder. " +
      "disable needs the user's approval. gc moves the folders of long-gone sessions to the trash.",
    properties: { action: { type: "string", enum: ACTIONS } },
    async execute({ action }, agent) {
      const line = { line: action, session: agent.id, host: process.pid, cwd: agent.session.header.cwd };
      const reply = await core.ask<Answer>("scratch", "command", line);
      if (!reply.ok) throw new Error(reply.error.message);
      return reply.value.text;
    },
  });
  beforeTool(ctx, NAME, ({ action }, agent) => {
    // Exactly these words: the engine would also take "Disable", which would then go unasked.
    if (typeof action !== "string" || !ACTIONS.includes(action))
      return { deny: `action must be one of: ${ACTIONS.join(", ")}.` };
    if (action === "status") return null;
    if (isSubagent(agent) || modeOf(ctx, agent) === "read-only")
      return { deny: "This session may only ask for the status." };
    if (action !== "disable") return null;
    if (asksNobody(ctx, agent)) return { deny: "Only the user can turn isolation off here, with /scratch disable." };
    return {
      ask: {
        en: "Let every session in this workspace write in the project?",
        zh: "允许此工作区的所有会话写入项目目录？",
      },
    };
  });
}
