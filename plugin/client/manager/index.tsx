// The session manager, and its button in the sidebar's footer.

import { type ComponentType, useId, useState } from "react";
import type { Component } from "../../shared/api";
import { DoctorTab } from "../doctor/tab";
import { t as doctor } from "../doctor/words";
import { type Context, ui } from "../dsh";
import { GcTab } from "../gc/tab";
import { t as gc } from "../gc/words";
import { Modal } from "../parts";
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
];

export function mountManager(ctx: Context): Dispose {
  const shown = createStore(false);

  function Opener({ wide }: { wide: boolean }) {
    return (
      <ui.Tooltip label={t("title")} side="right" disabled={wide} portal>
        <button
          type="button"
          className="dshkeep-manager-opener"
          aria-label={t("title")}
          aria-haspopup="dialog"
          onClick={() => shown.set(true)}
        >
          <ui.IconDatabaseOutlineRegular size={16} />
          {wide && t("title")}
        </button>
      </ui.Tooltip>
    );
  }

  function Overlay() {
    const openSession = (id: string) => {
      shown.set(false);
      ctx.uiWorkspace.openSession(id);
    };
    return useStore(shown) ? <Manager onOpen={openSession} onClose={() => shown.set(false)} /> : null;
  }

  return together(
    addStyle(css),
    seat(ctx, "sidebar.footer.action", { id: "dshkeep.manager" }, Opener),
    seat(ctx, "shell.overlay", { id: "dshkeep.manager" }, Overlay),
  );
}

function Manager({ onClose, onOpen }: { onClose(): void; onOpen(id: string): void }) {
  const [refused, setRefused] = useState(false);
  const openSession: TabProps["openSession"] = ({ id, archived }) => (archived ? setRefused(true) : onOpen(id));
  const id = useId();
  const components = useStore(state)?.components ?? [];
  const tabs = TABS.filter((tab) => components.includes(tab.needs));
  const [visited, setVisited] = useState(["sessions"]);
  const chosen = visited.at(-1);
  const tab = tabs.find((each) => each.id === chosen) ?? tabs[0];
  if (!tab) return null;
  return (
    <Modal className="dshkeep-manager" title={t("title")} onClose={onClose}>
      <div className="dshkeep-manager-tabs">
        <ui.SegmentedControl
          id={id}
          label={t("tabs")}
          value={tab.id}
          options={tabs.map((each) => ({ value: each.id, label: each.label() }))}
          onChange={(next) => setVisited([...visited, next])}
        />
      </div>
      {refused && <ui.Toast text={t("cannotOpen")} holdMs={4000} onDone={() => setRefused(false)} />}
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
              <View openSession={openSession} />
            </Boundary>
          </div>
        ))}
    </Modal>
  );
}
