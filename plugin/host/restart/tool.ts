// The model's way to restart DSH. It has none to shut it down.

import type { Core } from "../core";
import type { Context } from "../dsh";
import { asRefusal } from "../refusal";
import { isSubagent } from "../residents";
import { asksNobody, beforeTool, hasFullAccess, registerTool } from "../tools";
import type { Restarter } from "./restarter";

const NAME = "restart_dsh";

export function offerRestartTool(ctx: Context, core: Core, restarter: Restarter): void {
  registerTool(ctx, {
    name: NAME,
    description:
      "Restart the DSH process, for example to load a changed plugin. It happens once your turn and all other work " +
      "have ended, so finish your turn after calling it. You are then woken to continue.",
    properties: { reason: { type: "string", description: "Why, in a few words. The user sees it." } },
    async execute({ reason }, agent) {
      try {
        await restarter.restart({ reason: String(reason ?? ""), asker: agent.id });
      } catch (error) {
        throw new Error((await core.word(asRefusal(error), "en")).message);
      }
      return "The profile boots. DSH restarts when this turn and all other work have ended, so end your turn now.";
    },
  });
  beforeTool(ctx, NAME, ({ reason }, agent) => {
    if (isSubagent(agent)) return { deny: "A subagent cannot restart DSH. Tell your parent instead." };
    if (!asksNobody(ctx, agent))
      return { ask: { en: `Restart DSH after this turn? ${reason}`, zh: `在本轮结束后重启 DSH？${reason}` } };
    return hasFullAccess(ctx, agent)
      ? null
      : { deny: "A restart needs the user's approval, and approvals are off here." };
  });
}
