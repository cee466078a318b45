// "Delete session" in a session row's menu.

import { runChange } from "../change";
import { type Context, type Slots, ui } from "../dsh";
import { seat } from "../seat";
import type { Dispose } from "../store";
import { t } from "./words";

const MENU = "sidebar.workspaces.session.menu.item";

export function mountMenuItem(ctx: Context): Dispose {
  return seat(ctx, MENU, { id: "dshkeep.delete", order: 500 }, DeleteItem);
}

function DeleteItem({ sessionId, useMenuOpenState }: Slots[typeof MENU]) {
  const [, setMenuOpen] = useMenuOpenState();
  function select() {
    setMenuOpen(false);
    void runChange("sessions", { verb: "rm", ids: [sessionId], stop: true });
  }
  return (
    <ui.MenuItemButton danger separatorBefore icon={<ui.IconTrashOutlineRegular />} onSelect={select}>
      {t("menuItem")}
    </ui.MenuItemButton>
  );
}
