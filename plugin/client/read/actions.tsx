// What the manager's pane offers to do with a conversation.

import { exportSessions } from "../carry/export";
import { t as carry } from "../carry/words";
import { runChange } from "../change";
import { ui } from "../dsh";
import { isSubagent } from "../format";
import type { TabProps } from "../manager/tab";
import type { ActionsProps } from "./pane";
import { t } from "./words";

interface Props extends ActionsProps {
  manager: TabProps;
  onRestored(): void;
}

export function Actions({ about, turn, manager, onRestored }: Props) {
  const { id, item, root, archived } = about;
  const button = (label: Parameters<typeof t>[0], onClick: () => void) => (
    <ui.Button size="sm" variant="outline" className="dshkeep-end" onClick={onClick}>
      {t(label)}
    </ui.Button>
  );
  function remove() {
    void runChange("sessions", item ? { verb: "purge", ids: [item] } : { verb: "rm", ids: [id], stop: true });
  }
  function wayBack() {
    if (item)
      return button("restore", async () => {
        if (await runChange("sessions", { verb: "restore", ids: [item] })) onRestored();
      });
    if (archived)
      return button(root === id ? "unarchive" : "unarchiveParent", () =>
        runChange("sessions", { verb: "unarchive", ids: [root] }),
      );
    const isOrphan = isSubagent(about) && root === id;
    return !isOrphan && button("open", () => manager.openInDsh(id, turn()));
  }
  return (
    <>
      <ui.Button size="sm" onClick={() => manager.searchIn(about)}>
        {t("search")}
      </ui.Button>
      {!item && (
        <ui.Button size="sm" onClick={() => exportSessions([id])}>
          {carry("export")}
        </ui.Button>
      )}
      <ui.Button size="sm" className="dshkeep-danger" onClick={remove}>
        {t(item ? "purge" : "delete")}
      </ui.Button>
      {wayBack()}
    </>
  );
}
