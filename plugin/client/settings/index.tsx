// Settings and diagnostics, shown both in DSH's settings and on the plugin's page.

import { type ComponentType, useId, useState } from "react";
import { closeDialogs } from "../change";
import { Diagnostics } from "../diagnostics";
import diagnosticsCss from "../diagnostics/style.css";
import { type Context, type SettingsForm, ui } from "../dsh";
import { Modal, ShownTab } from "../parts";
import { addRemedy } from "../remedies";
import { Boundary, seat } from "../seat";
import { SETTINGS_ROW } from "../state";
import { createStore, type Dispose, together, useStore } from "../store";
import { addStyle } from "../style";
import { FolderRow, Group, SwitchRow } from "./fields";
import css from "./style.css";
import { t } from "./words";

const NAME = "dshkeep";

const TABS = ["settings", "diagnostics"] as const;
type Tab = (typeof TABS)[number];

const parts = createStore<{ id: string; View: ComponentType }[]>([]);

/** Lets a component show settings of its own, below the common ones, while it is mounted. */
export function addSettingsPart(id: string, View: ComponentType): Dispose {
  parts.set([...parts.getSnapshot(), { id, View }]);
  return () => parts.set(parts.getSnapshot().filter((part) => part.id !== id));
}

export function mountSettings(ctx: Context): Dispose {
  const form = ctx.configForms.get(SETTINGS_ROW);

  const opened = createStore<Tab | null>(null);

  function Page({ first = "settings" }: { first?: Tab }) {
    const tabs = useId();
    const [tab, setTab] = useState(first);
    return (
      <div className="dshkeep-settings">
        <ui.SegmentedControl
          id={tabs}
          label={NAME}
          value={tab}
          options={TABS.map((value) => ({ value, label: t(value) }))}
          onChange={setTab}
        />
        <div role="tabpanel" id={`${tabs}-${tab}-panel`} aria-label={t(tab)}>
          <Boundary key={tab}>
            <ShownTab.Provider value={tab}>
              {tab === "settings" ? <Fields form={form} /> : <Diagnostics ctx={ctx} />}
            </ShownTab.Provider>
          </Boundary>
        </div>
      </div>
    );
  }

  /** For the button beside a problem: DSH gives a plugin no way to open its own settings at a section. */
  function Overlay() {
    const first = useStore(opened);
    if (!first) return null;
    return (
      <Modal className="dshkeep-settings-dialog" title={NAME} onClose={() => opened.set(null)}>
        <Page key={first} first={first} />
      </Modal>
    );
  }

  return together(
    addStyle(css + diagnosticsCss),
    seat(ctx, "settings.section", { id: NAME, order: 90, label: () => NAME }, () => <Page />),
    seat(ctx, "plugins.bundle.config", { key: NAME }, () => <Page />),
    seat(ctx, "shell.overlay", { id: "dshkeep.settings" }, Overlay),
    ...TABS.map((tab) =>
      addRemedy(tab, () => {
        closeDialogs();
        opened.set(tab);
      }),
    ),
  );
}

function Fields({ form }: { form: SettingsForm }) {
  const added = useStore(parts);
  return (
    <>
      <Group title={t("deleting")}>
        <SwitchRow form={form} field="confirmBeforeDelete" />
        <SwitchRow form={form} field="stopActivity" />
        <SwitchRow form={form} field="blockActive" />
        <SwitchRow form={form} field="cleanWorkspaceRegistry" />
        <SwitchRow form={form} field="cleanProjectionCache" />
      </Group>
      <Group title={t("entryPoints")}>
        <SwitchRow form={form} field="showMenuItem" />
        <SwitchRow form={form} field="showManager" />
        <SwitchRow form={form} field="showSubagentChip" />
      </Group>
      <Group title={t("folders")}>
        <FolderRow form={form} field="sessionsRoot" />
        <FolderRow form={form} field="storagesRoot" />
      </Group>
      {added.map(({ id, View }) => (
        <Boundary key={id}>
          <View />
        </Boundary>
      ))}
    </>
  );
}
