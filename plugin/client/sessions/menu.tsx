// Our items in a session row's menu. "Delete session" is in the session's header too, since DSH's rows take no focus.

import { exportSessions } from "../carry/export";
import { t as carry } from "../carry/words";
import { runChange } from "../change";
import { type Context, type SessionProps, type Slots, ui } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { t } from "./words";

const MENU = "sidebar.workspaces.session.menu.item";

export function mountMenuItem(ctx: Context): Dispose {
  return together(
    seat(ctx, MENU, { id: "dshkeep.export", order: 490 }, ExportItem),
    seat(ctx, MENU, { id: "dshkeep.delete", order: 500 }, DeleteItem),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.delete", order: 500 }, DeleteButton),
  );
}

const remove = (id: string) => void runChange("sessions", { verb: "rm", ids: [id], stop: true });

function DeleteButton({ sessionId }: SessionProps) {
  return (
    <ui.Tooltip label={t("headerButton")} side="bottom" portal>
      <button
        type="button"
        className="dshkeep-header-delete"
        aria-label={t("headerButton")}
        onClick={() => remove(sessionId)}
      >
        <ui.IconTrashOutlineRegular size={14} />
      </button>
    </ui.Tooltip>
  );
}

function ExportItem({ sessionId, useMenuOpenState }: Slots[typeof MENU]) {
  const [, setMenuOpen] = useMenuOpenState();
  function select() {
    setMenuOpen(false);
    void exportSessions([sessionId]);
  }
  return (
    <ui.MenuItemButton icon={<ui.IconDownloadOutlineRegular />} onSelect={select}>
      {carry("menuItem")}
    </ui.MenuItemButton>
  );
}

function DeleteItem({ sessionId, useMenuOpenState }: Slots[typeof MENU]) {
  const [, setMenuOpen] = useMenuOpenState();
  function select() {
    setMenuOpen(false);
    remove(sessionId);
  }
  return (
    <ui.MenuItemButton danger separatorBefore icon={<ui.IconTrashOutlineRegular />} onSelect={select}>
      {t("menuItem")}
    </ui.MenuItemButton>
  );
}
