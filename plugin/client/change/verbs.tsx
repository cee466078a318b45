// The flow of every verb that a component's `plan` and `apply` take.

import type { ComponentType } from "react";
import type { Applied, Proposal, Request, Verbs } from "../../shared/documents";
import { call } from "../api";
import { createStore } from "../store";
import { Copies, PlanView, Remarks } from "./plan";
import { noteScreen } from "./reopen";
import { type Look, runFlow, type Step } from "./run";
import { leaders, subjectOf } from "./subject";
import { t } from "./words";

export type OptionsProps = Pick<Step<Request, Proposal, Applied>, "request" | "plan" | "revise">;

interface ChangeOptions {
  /** Show the plan even if it could be applied unasked. */
  alwaysAsk?: boolean;
  /** Choices shown above the plan. */
  Options?: ComponentType<OptionsProps>;
  /** The code of the refusal that they answer. */
  question?: string;
  reword?(message: string): string;
}

/** The latest result, until its toast has gone. */
export const toast = createStore<Applied | null>(null);

/** The latest result in this tab. */
export const latest = createStore<Applied | null>(null);

export function undo({ operation }: Applied): void {
  toast.set(null);
  if (operation) void runChange("core", { verb: "undo", operation });
}

/** For `rm`, pass `stop: true` to offer stopping work. The engine stops none that the plan did not show. */
export function runChange<Name extends keyof Verbs>(
  name: Name,
  asked: Verbs[Name],
  { alwaysAsk, Options, question, reword }: ChangeOptions = {},
) {
  const component: keyof Verbs = name;
  return runFlow<Request, Proposal, Applied>(
    {
      plan: (request, options) => call(component, "plan", { request }, options),
      async apply({ request, digest, items }, options) {
        noteScreen(items);
        const result = await call(component, "apply", { request, digest }, options);
        toast.set(result);
        latest.set(result);
        return result;
      },
      isHarmless: (plan) => !alwaysAsk && !plan.needs_consent,
      question,
      reword,
      showsResult: (result) => result.has_news,
      look: (step) => look(step, Options),
    },
    asked,
  );
}

function look(
  { phase, request, plan, result, revise }: Step<Request, Proposal, Applied>,
  Options: ChangeOptions["Options"],
): Look {
  const action = plan?.action ?? expectedAction(request);
  const permanent = action === "purge";
  // An undo that is refused has no plan to say what it was about, and taking back kept files restores no session.
  const isUndo = plan ? action === "restore" && plan.items[0]?.content === "placed" : request.verb === "undo";
  const words = isUndo ? { title: t("undo"), confirm: t("undo") } : plan?.words;
  return {
    title: words?.title ?? titleFor(request, plan, action),
    confirm: words?.confirm ?? t(`confirm.${action}`),
    applying: t(`busy.${action}`),
    permanent,
    empty: plan?.items.length === 0,
    aside:
      request.verb === "rm"
        ? {
            label: t(permanent ? "back" : "escalate"),
            danger: !permanent,
            onClick: () => revise({ ...request, purge: !permanent }),
          }
        : undefined,
    body: result ? (
      <>
        <Remarks title={t("unreached")} remarks={result.unreached} urgent />
        <Remarks title={t("pending")} remarks={result.pending} />
        <Copies copies={result.copies} />
      </>
    ) : (
      <>
        {Options && phase !== "applying" && <Options request={request} plan={plan} revise={revise} />}
        {plan && <PlanView plan={plan} turn={request.verb === "turn-rm" ? request.turns[0] : undefined} />}
      </>
    ),
  };
}

function titleFor({ verb }: Request, plan: Proposal | undefined, action: Proposal["action"]): string {
  if (verb !== "rm" && verb !== "undo" && verb !== "restore" && verb !== "purge") return t(`verb.${verb}`);
  return t(`title.${action}`, { count: (plan && leaders(plan).length) || 1, what: plan ? subjectOf(plan) : "" });
}

/** For the title, until the plan says. */
function expectedAction(request: Request): Proposal["action"] {
  if (request.verb === "undo" || request.verb === "restore") return "restore";
  return request.verb === "purge" || ("purge" in request && request.purge) ? "purge" : "trash";
}
