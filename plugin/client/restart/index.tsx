// "Restart DSH" and "Shut down" in the settings, and what every tab shows while either happens.

import { useState } from "react";
import type { Context } from "../dsh";
import { ui } from "../dsh";
import { seat } from "../seat";
import { addSettingsPart } from "../settings";
import { Group, NumberRow } from "../settings/fields";
import { SETTINGS_ROW } from "../state";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { PowerDialog } from "./dialog";
import { PowerNotice } from "./notice";
import { followPower } from "./power";
import css from "./style.css";
import { t } from "./words";

export function mountRestart(ctx: Context): Dispose {
  function Buttons() {
    const [asking, setAsking] = useState<"restart" | "shutdown" | null>(null);
    return (
      <Group title={t("group")}>
        <NumberRow form={ctx.configForms.get(SETTINGS_ROW)} field="restartWaitMinutes" />
        <div className="dshkeep-power-buttons">
          {(["restart", "shutdown"] as const).map((action) => (
            <ui.Button key={action} variant="outline" onClick={() => setAsking(action)}>
              {t(action)}
            </ui.Button>
          ))}
        </div>
        {asking && <PowerDialog action={asking} onClose={() => setAsking(null)} />}
      </Group>
    );
  }
  return together(followPower(ctx), addSettingsPart("restart", Buttons));
}

/** Not tied to the restart component, which DSH unloads as it stops: just when this notice must show. */
export function mountPowerNotice(ctx: Context): Dispose {
  return together(addStyle(css), seat(ctx, "shell.overlay", { id: "dshkeep.power" }, PowerNotice));
}
