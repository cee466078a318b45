// The course of every change: plan, ask, apply. A `Flow` supplies the calls, and what the dialog says.

import type { ReactNode } from "react";
import type { Progress } from "../../shared/api";
import type { Remark } from "../../shared/documents";
import { type CallOptions, newTicket, remarkOf } from "../api";
import { refreshState, signalChange } from "../state";
import { createStore } from "../store";
import { t } from "./words";

export interface Flow<Asked, Planned, Done> {
  plan(request: Asked, options: CallOptions): Promise<Planned>;
  apply(plan: Planned, options: CallOptions): Promise<Done>;
  /** Whether the plan may be applied without asking. By default it may not. */
  isHarmless?(plan: Planned): boolean;
  /** The code of a refusal that only means that the user has yet to choose among the dialog's options. */
  question?: string | undefined;
  /** Puts a refusal in terms that only the page knows, such as the name of the file that was chosen. */
  reword?: ((message: string) => string) | undefined;
  /** Whether the dialog stays open to show the result. */
  showsResult?(result: Done): boolean;
  /** Called at once, even while a plan is being made. */
  onCancel?(): void;
  look(step: Step<Asked, Planned, Done>): Look;
}

export interface Step<Asked, Planned, Done> {
  phase: "planning" | "asking" | "applying" | "failed" | "finished";
  request: Asked;
  /** While a revised request is being planned, this is the plan before. */
  plan?: Planned | undefined;
  result?: Done;
  /** Plans again, with another request. */
  revise(request: Asked): void;
}

export interface Look {
  title: string;
  body: ReactNode;
  confirm: string;
  /** The labels of the two waits, and of the last button. */
  planning?: string;
  applying?: string;
  close?: string;
  permanent: boolean;
  /** The plan has nothing to apply. */
  empty?: boolean;
  /** A third button, which revises the request. */
  aside?: { label: string; danger: boolean; onClick(): void } | undefined;
}

export type Choice = "apply" | "retry" | "cancel";

export interface Dialog {
  phase: Step<never, never, never>["phase"];
  progress?: Progress;
  error?: Remark;
  /** The plan replaces one that went stale. */
  changed?: boolean;
  /** There is no plan until the user has chosen an option. */
  undecided?: boolean;
  look(): Look;
  choose(choice: Choice): void;
}

export const dialogs = createStore<ReadonlyMap<number, Dialog>>(new Map());

export function closeDialogs(): void {
  for (const dialog of dialogs.getSnapshot().values()) dialog.choose("cancel");
}

/** A change that asks nothing, and ends sooner than this, shows no dialog. */
const PATIENCE_MS = 400;

let serials = 0;
/** By serial, the request that each unfinished flow began with. */
const underWay = new Map<number, string>();

/** Shows every failure itself, and never rejects. Null if the user cancelled, or has already asked for this. */
export async function runFlow<Asked, Planned, Done>(
  flow: Flow<Asked, Planned, Done>,
  request: Asked,
): Promise<Done | null> {
  type View = Omit<Dialog, "look" | "choose"> & { plan?: Planned | undefined; result?: Done };
  const key = JSON.stringify(request);
  if ([...underWay.values()].includes(key)) return null;
  const serial = ++serials;
  underWay.set(serial, key);
  let view: View = { phase: "planning" };
  let visible = !flow.isHarmless;
  let mustAsk = false;
  let cancelled = false;
  let answer: ((choice: Choice) => void) | undefined;
  const patience = setTimeout(reveal, PATIENCE_MS);
  const watching = { onProgress: (progress: Progress) => show({ ...view, progress }) };

  function show(next: View): void {
    view = next;
    const look = () => flow.look({ ...next, request, revise });
    if (visible) dialogs.set(new Map(dialogs.getSnapshot()).set(serial, { ...next, look, choose }));
  }

  function reveal(): void {
    visible = true;
    show(view);
  }

  function ask(question: View): Promise<Choice> {
    return new Promise((resolve) => {
      answer = resolve;
      view = question;
      reveal();
    });
  }

  function choose(choice: Choice): void {
    if (view.phase === "applying") return;
    cancelled ||= choice === "cancel";
    if (cancelled) {
      close();
      flow.onCancel?.();
    }
    answer?.(choice);
  }

  function revise(revised: Asked): void {
    request = revised;
    mustAsk = true;
    show(view);
    choose("retry");
  }

  function close(): void {
    clearTimeout(patience);
    underWay.delete(serial);
    visible = false;
    const rest = new Map(dialogs.getSnapshot());
    if (rest.delete(serial)) dialogs.set(rest);
  }

  /** Null if the user wants another plan, or none. */
  async function attempt(changed: boolean): Promise<Done | null> {
    const asked = request;
    show({ phase: "planning", plan: view.plan });
    const plan = await flow.plan(asked, watching);
    if (cancelled || asked !== request) return null;
    if ((mustAsk || !flow.isHarmless?.(plan)) && (await ask({ phase: "asking", plan, changed })) !== "apply")
      return null;
    const result = await apply(plan, newTicket());
    if (result && flow.showsResult?.(result)) await ask({ phase: "finished", plan, result });
    return result;
  }

  /** With no reply, the change may have been made. Planning again would then refuse, so the same call is repeated. */
  async function apply(plan: Planned, ticket: string): Promise<Done | null> {
    const asked = request;
    show({ phase: "applying", plan });
    try {
      // A failure may have come halfway, so views reload either way.
      return await flow.apply(plan, { ...watching, ticket }).finally(signalChange);
    } catch (thrown) {
      const error = remarkOf(thrown);
      if (error.code !== "unreachable") throw thrown;
      const choice = await ask({ phase: "failed", error: { ...error, hint: t("replyLost") } });
      return choice === "retry" && asked === request ? apply(plan, ticket) : null;
    }
  }

  let result: Done | null = null;
  let changed = false;
  while (!result && !cancelled) {
    try {
      result = await attempt(changed);
      changed = false;
    } catch (thrown) {
      const said = remarkOf(thrown);
      const error = { ...said, message: flow.reword?.(said.message) ?? said.message };
      changed = error.code === "stale-plan";
      mustAsk = true;
      void refreshState();
      if (changed || cancelled) continue;
      await ask(error.code === flow.question ? { phase: "asking", undecided: true } : { phase: "failed", error });
    }
  }
  close();
  return result;
}
