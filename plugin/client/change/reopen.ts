// A session that was deleted while on screen returns to the screen when it is brought back.

import type { Applied, Item } from "../../shared/documents";
import { type Context, refreshSessions, sessionOnScreen } from "../dsh";

let left: string | null = null;

const sessionIn = (items: Item[], id: string | null) =>
  items.find((each) => each.content === "session" && each.id === id);

/** Call it before applying, since DSH leaves a session as soon as its deletion begins. */
export function noteScreen(items: Item[]): void {
  left = sessionIn(items, sessionOnScreen())?.id ?? left;
}

export async function reopenIfBack(ctx: Context, { plan, unreached }: Applied): Promise<void> {
  const back = plan.action === "restore" && unreached.length === 0 && sessionIn(plan.items, left);
  if (!back || back.archived) return;
  left = null;
  await refreshSessions(ctx); // The reply can arrive before DSH has told this tab of the session.
  ctx.uiWorkspace.openSession(back.id);
}
