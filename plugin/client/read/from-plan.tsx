// Reading what a plan would change, before agreeing to it.

import { useState } from "react";
import { Modal } from "../parts";
import { state } from "../state";
import { useStore } from "../store";
import { Pane } from "./pane";
import type { Target } from "./target";
import { t } from "./words";

/** The pane lies over the plan, and offers no change of its own. */
export function ReadFromPlan({ target, title }: { target: Target; title: string }) {
  const [shown, show] = useState<Target>();
  if (!useStore(state)?.components.includes("sessions")) return null;
  return (
    <>
      <button
        type="button"
        className="dshkeep-row-button"
        aria-label={t("readTitle", { title })}
        aria-haspopup="dialog"
        onClick={() => show({ ...target, focus: true })}
      >
        {t("read")}
      </button>
      {shown && (
        <Modal className="dshkeep-read-dialog" title={t("read")} onClose={() => show(undefined)}>
          <Pane target={shown} />
        </Modal>
      )}
    </>
  );
}
