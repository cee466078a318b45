// The session manager, and its button in the sidebar's footer.

import { type ComponentType, useId } from "react";
import type { Component } from "../../shared/api";
import { BackupsTab } from "../carry/backups";
import carryCss from "../carry/style.css";
import { t as carry } from "../carry/words";
import { closeDialogs, runChange, UndoLatest } from "../change";
import { DoctorTab } from "../doctor/tab";
import { t as doctor } from "../doctor/words";
import { type Context, ui } from "../dsh";
import { GcTab } from "../gc/tab";
import { t as gc } from "../gc/words";
import { Modal, ShownTab } from "../parts";
import { openAt } from "../place";
import paneCss from "../read/style.css";
import { addRemedy } from "../remedies";
import { followLosses, searchIn } from "../search/results";
import { SearchTab } from "../search/tab";
import { t as search } from "../search/words";
import { Boundary, seat } from "../seat";
import { SecretsTab } from "../secrets/tab";
import { t as secrets } from "../secrets/words";
import { SessionsTab } from "../sessions/tab";
import { UsageTab } from "../sessions/usage";
import { t as sessions } from "../sessions/words";
import { state } from "../state";
import { createStore, type Dispose, together, useStore } from "../store";
import { addStyle } from "../style";
import { TrashTab } from "../trash/tab";
import { t as trash } from "../trash/words";
import css from "./style.css";
import type { TabProps } from "./tab";
import { t } from "./words";

/** One that `stays` keeps its filters and selection while another is shown. */
const TABS: { id: string; label(): string; needs: Component; View: ComponentType<TabProps>; stays?: true }[] = [
  { id: "sessions", label: () => sessions("tab"), needs: "sessions", View: SessionsTab, stays: true },
  { id: "search", label: () => search("tab"), needs: "sessions", View: SearchTab, stays: true },
  { id: "secrets", label: () => secrets("tab"), needs: "sessions", View: SecretsTab },
  { id: "usage", label: () => sessions("usage"), needs: "sessions", View: UsageTab },
  { id: "gc", label: () => gc("tab"), needs: "sessions", View: GcTab },
  { id: "doctor", label: () => doctor("tab"), needs: "sessions", View: DoctorTab },
  { id: "trash", label: () => trash("tab"), needs: "sessions", View: TrashTab },
  { id: "backups", label: () => carry("tab"), needs: "sessions", View: BackupsTab, stays: true },
];

/** The tabs visited since the manager was opened, the current one last. Empty while it is closed. */
const visits = createStore<string[]>([]);
const visit = (tab: string) => visits.set([...visits.getSnapshot(), tab]);
const close = () => visits.set([]);

export function mountManagerButton(ctx: Context): Dispose {
  function Opener({ wide }: { wide: boolean }) {
    return (
      <ui.Tooltip label={t("title")} side="right" disabled={wide} portal>
        <button
          type="button"
          className="dshkeep-manager-opener"
          aria-label={t("title")}
          aria-haspopup="dialog"
          onClick={() => visit("sessions")}
        >
          <ui.IconDatabaseOutlineRegular size={16} />
          {wide && t("title")}
        </button>
      </ui.Tooltip>
    );
  }

  return seat(ctx, "sidebar.footer.action", { id: "dshkeep.manager" }, Opener);
}

/** It is mounted even if its button is hidden, since the button beside a problem may lead to one of its tabs. */
export function mountManager(ctx: Context): Dispose {
  const manager: TabProps = {
    openInDsh(id, turn) {
      close();
      openAt(ctx, id, turn).catch(console.error);
    },
    searchIn(session) {
      searchIn(session);
      visit("search");
    },
  };
  const Overlay = () => (useStore(visits).length > 0 ? <Manager manager={manager} /> : null);

  return together(
    addStyle(css),
    addStyle(paneCss),
    addStyle(carryCss),
    followLosses(ctx),
    seat(ctx, "shell.overlay", { id: "dshkeep.manager" }, Overlay),
    ...(["doctor", "trash", "gc", "sessions"] as const).map((tab) =>
      addRemedy(tab, () => {
        closeDialogs();
        visit(tab);
      }),
    ),
    addRemedy("stop", ({ id = "" }) => {
      closeDialogs();
      void runChange("sessions", { verb: "rm", ids: [id], stop: true });
    }),
    close,
  );
}

function Manager({ manager }: { manager: TabProps }) {
  const id = useId();
  const components = useStore(state)?.components ?? [];
  const tabs = TABS.filter((tab) => components.includes(tab.needs));
  const visited = useStore(visits);
  const chosen = visited.at(-1);
  const tab = tabs.find((each) => each.id === chosen) ?? tabs[0];
  if (!tab) return null;
  return (
    <Modal className="dshkeep-manager" title={t("title")} onClose={close}>
      <div className="dshkeep-manager-head">
        <div className="dshkeep-manager-tabs">
          <ui.SegmentedControl
            id={id}
            label={t("tabs")}
            value={tab.id}
            options={tabs.map((each) => ({ value: each.id, label: each.label() }))}
            onChange={visit}
          />
        </div>
        <UndoLatest />
      </div>
      {tabs
        .filter((each) => each === tab || (each.stays && visited.includes(each.id)))
        .map(({ id: name, label, View }) => (
          <div
            key={name}
            className="dshkeep-manager-panel"
            role="tabpanel"
            id={`${id}-${name}-panel`}
            aria-label={label()}
            hidden={name !== tab.id}
          >
            <Boundary>
              <ShownTab.Provider value={name}>
                <View {...manager} />
              </ShownTab.Provider>
            </Boundary>
          </div>
        ))}
    </Modal>
  );
}
