// Settings and diagnostics, shown both in DSH's settings and on the plugin's page.

import { type ComponentType, useId, useState } from "react";
import { Diagnostics } from "../diagnostics";
import diagnosticsCss from "../diagnostics/style.css";
import { type Context, type SettingsForm, ui } from "../dsh";
import { Boundary, seat } from "../seat";
import { SETTINGS_ROW } from "../state";
import { createStore, type Dispose, together, useStore } from "../store";
import { addStyle } from "../style";
import { FolderRow, Group, SwitchRow } from "./fields";
import css from "./style.css";
import { t } from "./words";

const NAME = "dshkeep";

const parts = createStore<{ id: string; View: ComponentType }[]>([]);

/** Lets a component show settings of its own, below the common ones, while it is mounted. */
export function addSettingsPart(id: string, View: ComponentType): Dispose {
  parts.set([...parts.getSnapshot(), { id, View }]);
  return () => parts.set(parts.getSnapshot().filter((part) => part.id !== id));
}

export function mountSettings(ctx: Context): Dispose {
  const form = ctx.configForms.get(SETTINGS_ROW);

  function Page() {
    const tabs = useId();
    const [tab, setTab] = useState<"settings" | "diagnostics">("settings");
    return (
      <div className="dshkeep-settings">
        <ui.SegmentedControl
          id={tabs}
          label={NAME}
          value={tab}
          options={(["settings", "diagnostics"] as const).map((value) => ({ value, label: t(value) }))}
          onChange={setTab}
        />
        <div role="tabpanel" id={`${tabs}-${tab}-panel`} aria-label={t(tab)}>
          <Boundary key={tab}>{tab === "settings" ? <Fields form={form} /> : <Diagnostics ctx={ctx} />}</Boundary>
        </div>
      </div>
    );
  }

  return together(
    addStyle(css + diagnosticsCss),
    seat(ctx, "settings.section", { id: NAME, order: 90, label: () => NAME }, Page),
    seat(ctx, "plugins.bundle.config", { key: NAME }, Page),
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
