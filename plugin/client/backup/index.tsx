// The daily backup: its setting, how each backup stands, and a notice while the daily one fails.

import { useState } from "react";
import type { BackupRow } from "../../shared/documents";
import { type CallOptions, call, remarkOf } from "../api";
import { type Context, type SettingsForm, ui } from "../dsh";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { Problem } from "../parts";
import { seat } from "../seat";
import { addSettingsPart } from "../settings";
import { FolderRow, Group } from "../settings/fields";
import { SETTINGS_ROW, state } from "../state";
import { type Dispose, useStore } from "../store";
import { t } from "./words";

const load = (options: CallOptions) => call("sessions", "backups", {}, options);

export function mountBackupSettings(ctx: Context): Dispose {
  return addSettingsPart("backup", () => <Settings form={ctx.configForms.get(SETTINGS_ROW)} />);
}

export function mountBackupNotice(ctx: Context): Dispose {
  return seat(ctx, "shell.overlay", { id: "dshkeep.backup" }, LatestFailure);
}

function Settings({ form }: { form: SettingsForm }) {
  const loaded = useLoaded(load, state);
  const folder = useStore(state)?.settings.backupFolder;
  const [running, setRunning] = useState(false);
  const [refusal, setRefusal] = useState<BackupRow["failure"]>(null);
  async function run() {
    setRunning(true);
    setRefusal(await call("sessions", "backUp", { now: true }).then(() => null, remarkOf));
    setRunning(false);
  }
  return (
    <Group title={t("backup")}>
      <FolderRow form={form} field="backupFolder" placeholder={t("off")} />
      <LoadState loaded={loaded} />
      {loaded.value?.map((backup) => (
        <div key={backup.path}>
          <p className="dshkeep-quiet">
            {backup.last_success
              ? t("succeeded", { path: backup.path, time: new Date(backup.last_success).toLocaleString() })
              : t("never", { path: backup.path })}
          </p>
          {backup.failure && <Problem remark={backup.failure} />}
        </div>
      ))}
      {refusal && <Problem remark={refusal} />}
      {folder && (
        <p>
          <ui.Button size="sm" variant="outline" disabled={running} onClick={run}>
            {t(running ? "running" : "now")}
          </ui.Button>
        </p>
      )}
    </Group>
  );
}

function LatestFailure() {
  const failure = useLoaded(load).value?.find((backup) => backup.daily)?.failure;
  // A dismissal lasts until the backup succeeds or fails in another way.
  return failure ? <Notice key={failure.code} failure={failure} /> : null;
}

function Notice({ failure }: { failure: NonNullable<BackupRow["failure"]> }) {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return (
    <section className="dshkeep-fault" aria-label={t("failed")}>
      <div>
        <strong>{t("failed")}</strong>
        <Problem remark={failure} />
      </div>
      <ui.Button size="sm" variant="outline" onClick={() => setDismissed(true)}>
        {t("dismiss")}
      </ui.Button>
    </section>
  );
}
