// The dialog of one change, through all its phases.

import { useEffect, useRef } from "react";
import { ui } from "../dsh";
import { Modal, Problem, Working } from "../parts";
import { t as shared } from "../words";
import type { Choice, Dialog, Look } from "./run";
import { t } from "./words";

export function ChangeDialog({ dialog }: { dialog: Dialog }) {
  const { phase, error, progress } = dialog;
  const look = dialog.look();
  return (
    <Modal
      className={phase === "applying" ? "dshkeep-applying" : ""}
      title={look.title}
      onClose={() => dialog.choose("cancel")}
      footer={<Buttons dialog={dialog} look={look} />}
    >
      <div className="dshkeep-plan">
        {dialog.changed && (
          <p className="dshkeep-plan-urgent" role="alert">
            {t("changed")}
          </p>
        )}
        {phase === "planning" && <Working label={look.planning ?? t("planning")} progress={progress} />}
        {phase === "applying" && <Working label={look.applying ?? look.confirm} progress={progress} />}
        {error && <Problem remark={error} />}
        {look.body}
      </div>
    </Modal>
  );
}

function Buttons({ dialog, look }: { dialog: Dialog; look: Look }) {
  const { phase, choose } = dialog;
  const { permanent, aside } = look;
  const start = useRef<HTMLButtonElement>(null);
  // Each question starts on its safe answer, so that a repeated Enter deletes nothing for good.
  useEffect(() => {
    // Changing an option plans again, and must not take the focus from that option.
    if (phase !== "applying" && !document.activeElement?.closest(".dshkeep-plan")) start.current?.focus();
  }, [phase]);

  const button = (choice: Choice, focused: boolean) => ({
    ref: focused ? start : null,
    "data-modal-autofocus": focused || undefined,
    disabled: phase === "applying" || ((phase === "planning" || dialog.undecided === true) && choice !== "cancel"),
    onClick: () => choose(choice),
  });

  if (phase === "failed" || phase === "finished" || look.empty) {
    return (
      <>
        {phase === "failed" && !dialog.error?.lasting && (
          <ui.Button variant="outline" {...button("retry", false)}>
            {shared("retry")}
          </ui.Button>
        )}
        <ui.Button variant="primary" {...button("cancel", true)}>
          {look.close ?? shared("close")}
        </ui.Button>
      </>
    );
  }
  const cautious = permanent || phase === "planning" || dialog.changed === true || dialog.undecided === true;
  return (
    <>
      {aside && (
        <ui.Button
          className={`dshkeep-plan-aside ${aside.danger ? "dshkeep-danger" : ""}`}
          disabled={phase !== "asking"}
          onClick={aside.onClick}
        >
          {aside.label}
        </ui.Button>
      )}
      <ui.Button variant="outline" {...button("cancel", cautious)}>
        {t("cancel")}
      </ui.Button>
      <ui.Button
        variant={permanent ? "outline" : "primary"}
        className={permanent ? "dshkeep-danger" : undefined}
        {...button("apply", !cautious)}
      >
        {look.confirm}
      </ui.Button>
    </>
  );
}
