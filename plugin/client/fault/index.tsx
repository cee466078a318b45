// A notice, over the page, while the engine cannot answer.

import { useState } from "react";
import type { EngineFault } from "../../shared/api";
import { wordFault } from "../api";
import { type Context, ui } from "../dsh";
import { Problem } from "../parts";
import { seat } from "../seat";
import { state } from "../state";
import { type Dispose, together, useStore } from "../store";
import { addStyle } from "../style";
import css from "./style.css";
import { t } from "./words";

export function mountFaultNotice(ctx: Context): Dispose {
  return together(addStyle(css), seat(ctx, "shell.overlay", { id: "dshkeep.fault" }, CurrentFault));
}

function CurrentFault() {
  const fault = useStore(state)?.fault;
  // A dismissal lasts as long as its notice is mounted, so the next fault shows again.
  return fault ? <Notice key={fault.code} {...fault} /> : null;
}

function Notice({ code, detail }: EngineFault) {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return (
    <div className="dshkeep-fault">
      <Problem remark={wordFault(code, detail)} />
      <ui.Button size="sm" variant="outline" onClick={() => setDismissed(true)}>
        {t("dismiss")}
      </ui.Button>
    </div>
  );
}
