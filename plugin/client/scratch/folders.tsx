// The settings' part: what isolation does, its times, and the folders that exist.

import { type CallOptions, call } from "../api";
import { runChange } from "../change";
import { type SettingsForm, ui } from "../dsh";
import { size, titleOf } from "../format";
import { useLoaded } from "../loading";
import { LiveList } from "../paged";
import { Problem } from "../parts";
import { Group, NumberRow } from "../settings/fields";
import { KeepButton } from "./keep";
import { t } from "./words";

const load = (options: CallOptions) => call("scratch", "workspaces", {}, options);

export function Folders({ form }: { form: SettingsForm }) {
  const { value: workspaces, error } = useLoaded(load);
  return (
    <Group title={t("group")}>
      <p className="dshkeep-setting-note">{t("explanation")}</p>
      {error && <Problem remark={error} />}
      {workspaces?.map(({ workspace, isolated, folders }) => (
        <div key={workspace} className="dshkeep-workspace">
          <div className="dshkeep-bar">
            <span className="dshkeep-grow dshkeep-code">{workspace}</span>
            <ui.Switch
              label={t("isolate", { workspace })}
              checked={isolated}
              onChange={(on) => runChange("scratch", { verb: "isolate", workspace, on })}
            />
          </div>
          <LiveList rows={folders} idOf={(folder) => folder.id} label={workspace}>
            {(folder) => (
              <li key={folder.id} className="dshkeep-bar" title={folder.path}>
                <span className="dshkeep-grow dshkeep-clipped">{folder.gone ? t("gone") : titleOf(folder)}</span>
                <span className="dshkeep-quiet">
                  {t("contents", { count: folder.files, size: size(folder.bytes) })}
                </span>
                <KeepButton session={folder.id}>{t("keep")}</KeepButton>
              </li>
            )}
          </LiveList>
        </div>
      ))}
      <NumberRow form={form} field="scratchCollectMinutes" />
      <NumberRow form={form} field="scratchEmptyMinutes" />
      <NumberRow form={form} field="scratchGoneHours" />
    </Group>
  );
}
