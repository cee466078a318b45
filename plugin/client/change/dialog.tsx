// The dialog of one change, through all its phases.

import { useEffect, useRef } from "react";
import type { Plan, Request } from "../../shared/api";
import { ui } from "../dsh";
import { Modal, Problem, Working } from "../parts";
import { t as shared } from "../words";
import { Copies, PlanView, Remarks } from "./plan";
import type { Choice, Dialog } from "./run";
import { leaders } from "./subject";
import { t } from "./words";

export function ChangeDialog({ dialog }: { dialog: Dialog }) {
  const { phase, plan, error, result, Options } = dialog;
  const action = plan?.action ?? expectedAction(dialog.request);
  return (
    <Modal
      title={plan?.words?.title ?? titleFor(dialog, action)}
      onClose={() => dialog.choose("cancel")}
      footer={<Buttons dialog={dialog} action={action} />}
    >
      <div className="dshkeep-plan">
        {dialog.changed && (
          <p className="dshkeep-plan-urgent" role="alert">
            {t("changed")}
          </p>
        )}
        {phase === "planning" && <Working label={t("planning")} progress={dialog.progress} />}
        {phase === "applying" && <Working label={t(`busy.${action}`)} progress={dialog.progress} />}
        {error && <Problem remark={error} />}
        {result && <Remarks title={t("unreached")} remarks={result.unreached} urgent />}
        {result && <Remarks title={t("pending")} remarks={result.pending} />}
        {result && <Copies copies={result.copies} />}
        {Options && !result && phase !== "applying" && (
          <Options request={dialog.request} plan={plan} revise={dialog.revise} />
        )}
        {plan && !result && <PlanView plan={plan} />}
      </div>
    </Modal>
  );
}

function Buttons({ dialog, action }: { dialog: Dialog; action: Plan["action"] }) {
  const { phase, plan, request, choose } = dialog;
  const permanent = action === "purge";
  const start = useRef<HTMLButtonElement>(null);
  // Each question starts on its safe answer, so that a repeated Enter deletes nothing for good.
  useEffect(() => {
    // Unless the user is at the options, each change to which plans again.
    if (phase !== "applying" && !document.activeElement?.closest(".dshkeep-plan")) start.current?.focus();
  }, [phase]);

  const button = (choice: Choice, focused: boolean) => ({
    ref: focused ? start : null,
    "data-modal-autofocus": focused || undefined,
    disabled: phase === "applying" || (phase === "planning" && choice !== "cancel"),
    onClick: () => choose(choice),
  });

  if (phase === "failed" || phase === "finished" || plan?.items.length === 0) {
    return (
      <>
        {phase === "failed" && !dialog.error?.lasting && (
          <ui.Button variant="outline" {...button("retry", false)}>
            {shared("retry")}
          </ui.Button>
        )}
        <ui.Button variant="primary" {...button("cancel", true)}>
          {shared("close")}
        </ui.Button>
      </>
    );
  }
  const cautious = permanent || phase === "planning" || dialog.changed === true;
  return (
    <>
      {request.verb === "rm" && !permanent && (
        <ui.Button className="dshkeep-plan-aside dshkeep-danger" {...button("purge", false)}>
          {t("escalate")}
        </ui.Button>
      )}
      {dialog.escalated && permanent && (
        <ui.Button className="dshkeep-plan-aside" {...button("trash", false)}>
          {t("back")}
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
        {plan?.words?.confirm ?? t(`confirm.${action}`)}
      </ui.Button>
    </>
  );
}

function titleFor({ request: { verb }, plan }: Dialog, action: Plan["action"]): string {
  if (verb !== "rm" && verb !== "undo" && verb !== "restore" && verb !== "purge") return t(`verb.${verb}`);
  return t(`title.${action}`, { count: (plan && leaders(plan).length) || 1 });
}

/** For the title, until the plan says. */
function expectedAction(request: Request): Plan["action"] {
  if (request.verb === "rm") return request.purge ? "purge" : "trash";
  if (request.verb === "undo" || request.verb === "restore") return "restore";
  return request.verb === "purge" ? "purge" : "trash";
}
