// The course of one change, from its plan to its toast.

import type { ComponentType } from "react";
import type { Changing, Plan, Remark, Request, Result } from "../../shared/api";
import { call, type Progress, remarkOf } from "../api";
import { refreshState, signalChange, state } from "../state";
import { createStore } from "../store";

export interface ChangeOptions {
  /** Show the plan even if it could be applied unasked. */
  alwaysAsk?: boolean;
  /** Choices shown above the plan. Revising the request plans again. */
  Options?: ComponentType<OptionsProps>;
}

export interface OptionsProps {
  request: Request;
  /** The latest plan. While a revised request is being planned, it is the one before. */
  plan?: Plan | undefined;
  revise(request: Request): void;
}

export type Choice = "apply" | "purge" | "trash" | "retry" | "cancel";

export interface Dialog extends ChangeOptions, OptionsProps {
  phase: "planning" | "asking" | "applying" | "failed" | "finished";
  progress?: Progress;
  error?: Remark;
  result?: Result;
  /** The plan replaces one that went stale. */
  changed?: boolean;
  /** The user came from the plan to trash, and may go back to it. */
  escalated?: boolean;
  choose(choice: Choice): void;
}

export const dialogs = createStore<ReadonlyMap<number, Dialog>>(new Map());
export const toast = createStore<{ serial: number; result: Result } | null>(null);

/** Work that ends sooner than this shows no dialog of its own. */
const PATIENCE_MS = 400;

let serials = 0;

/**
 * Plans `request`, asks if it must, and applies it. It shows every failure itself and never rejects;
 * null means that the user cancelled or gave up. Leave `stop` out: the plan shows what would be stopped.
 */
export async function runChange(
  component: Changing,
  request: Request,
  options: ChangeOptions = {},
): Promise<Result | null> {
  const change = new Change(component, request, options);
  try {
    return await change.run();
  } finally {
    change.close();
  }
}

export function dismissAll(): void {
  for (const dialog of dialogs.getSnapshot().values()) dialog.choose("cancel");
  toast.set(null);
}

type View = Omit<Dialog, "request" | "revise" | "choose" | "escalated">;

class Change {
  private readonly serial = ++serials;
  private readonly component: Changing;
  private readonly options: ChangeOptions;
  private request: Request;
  private view: View = { phase: "planning" };
  private visible = false;
  private mustAsk: boolean;
  private escalated = false;
  private cancelled = false;
  private answer: ((choice: Choice) => void) | undefined;
  private readonly patience = setTimeout(() => this.reveal(), PATIENCE_MS);

  constructor(component: Changing, request: Request, options: ChangeOptions) {
    this.options = options;
    this.component = component;
    this.request = request.verb === "rm" ? { stop: true, ...request } : request;
    this.mustAsk = options.alwaysAsk ?? false;
  }

  async run(): Promise<Result | null> {
    let changed = false;
    while (!this.cancelled) {
      try {
        const asked = this.request;
        const plan = await this.plan();
        if (this.cancelled) break;
        if (asked !== this.request) continue;
        const choice =
          this.mustAsk || needsConsent(plan) ? await this.ask({ phase: "asking", plan, changed }) : "apply";
        changed = false;
        if (choice === "apply") return await this.apply(plan);
        if (choice === "purge" || choice === "trash") this.setPermanent(choice === "purge");
      } catch (thrown) {
        const error = remarkOf(thrown);
        changed = error.code === "stale-plan";
        this.mustAsk = true;
        void refreshState();
        if (!changed && !this.cancelled) await this.ask({ phase: "failed", error });
      }
    }
    return null;
  }

  close(): void {
    clearTimeout(this.patience);
    this.visible = false;
    const rest = new Map(dialogs.getSnapshot());
    if (rest.delete(this.serial)) dialogs.set(rest);
  }

  private plan(): Promise<Plan> {
    const view: View = { phase: "planning", plan: this.view.plan };
    this.show(view);
    const onProgress = (progress: Progress) => this.show({ ...view, progress });
    return call(this.component, "plan", { request: this.request }, { onProgress });
  }

  private async apply(plan: Plan): Promise<Result> {
    const view: View = { phase: "applying", plan };
    this.show(view);
    const onProgress = (progress: Progress) => this.show({ ...view, progress });
    // Work that began after the plan was shown is not ours to stop.
    const request =
      this.request.verb === "rm" && plan.stops.length === 0 ? { ...this.request, stop: false } : this.request;
    const params = { request, digest: plan.digest };
    // A failure may have come halfway, so views reload either way.
    const result = await call(this.component, "apply", params, { onProgress }).finally(signalChange);
    toast.set({ serial: this.serial, result });
    const isNews = result.pending.length + result.unreached.length > 0 || result.copies.length > plan.copies.length;
    if (isNews) await this.ask({ phase: "finished", plan, result });
    return result;
  }

  private setPermanent(purge: boolean): void {
    if (this.request.verb === "rm") this.request = { ...this.request, purge };
    this.escalated = purge;
    this.mustAsk = true;
  }

  private ask(view: View): Promise<Choice> {
    return new Promise((resolve) => {
      this.answer = resolve;
      this.view = view;
      this.reveal();
    });
  }

  private readonly choose = (choice: Choice): void => {
    if (this.view.phase === "applying") return;
    if (choice === "cancel") {
      this.cancelled = true;
      this.close();
    }
    this.answer?.(choice);
    this.answer = undefined;
  };

  private readonly revise = (request: Request): void => {
    this.request = request;
    this.mustAsk = true;
    this.show(this.view);
    this.choose("retry");
  };

  private reveal(): void {
    this.visible = true;
    this.show(this.view);
  }

  private show(view: View): void {
    this.view = view;
    if (!this.visible) return;
    const { options, request, escalated, choose, revise } = this;
    const dialog = { ...options, ...view, request, escalated, choose, revise };
    dialogs.set(new Map(dialogs.getSnapshot()).set(this.serial, dialog));
  }
}

/** Undo takes back neither a purge nor stopped work, and a plan that falls short of the request needs explaining. */
function needsConsent(plan: Plan): boolean {
  if (plan.action === "purge" || plan.items.length === 0 || plan.stops.length + plan.skipped.length > 0) return true;
  if (plan.remarks.some(({ code }) => code === "scratch-unkept" || code.startsWith("lost-"))) return true;
  const onlyDeletions = plan.items.every((item) => item.is_deletion);
  if (plan.verb === "restore" && !onlyDeletions) return true;
  if (plan.action === "restore") return plan.remarks.some(({ code }) => code !== "back-in-context");
  return !onlyDeletions || (state.getSnapshot()?.settings.confirmBeforeDelete ?? true);
}
