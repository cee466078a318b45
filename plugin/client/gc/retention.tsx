// Retention's settings, with a preview of what they would delete.

import { type CallOptions, call } from "../api";
import type { Context, SettingsForm } from "../dsh";
import { shortId, size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { PagedList } from "../paged";
import { addSettingsPart } from "../settings";
import { Group, NumberRow, SwitchRow } from "../settings/fields";
import { SETTINGS_ROW, state } from "../state";
import type { Dispose } from "../store";
import { t } from "./words";

const load = (options: CallOptions) => call("sessions", "retention", {}, options);

export function mountRetention(ctx: Context): Dispose {
  return addSettingsPart("retention", () => <Retention form={ctx.configForms.get(SETTINGS_ROW)} />);
}

function Retention({ form }: { form: SettingsForm }) {
  const loaded = useLoaded(load, state);
  const plans = loaded.value;
  return (
    <Group title={t("retention")}>
      <NumberRow form={form} field="retainSubagentDays" />
      <NumberRow form={form} field="retainArchivedDays" />
      <NumberRow form={form} field="retainTrashDays" />
      <section aria-label={t("preview")} className="dshkeep-quiet">
        <LoadState loaded={loaded} />
        {plans &&
          (["trash", "purge"] as const).map((name) => (
            <div key={name}>
              <p>{t(name, { count: plans[name].items.length, size: size(plans[name].bytes) })}</p>
              <PagedList rows={plans[name].items} label={t("preview")}>
                {(item) => (
                  <li key={item.item ?? item.id} className="dshkeep-clipped">
                    {titleOf(item)} · {item.what ?? shortId(item.id)}
                  </li>
                )}
              </PagedList>
            </div>
          ))}
      </section>
      <SwitchRow form={form} field="retention" />
    </Group>
  );
}
