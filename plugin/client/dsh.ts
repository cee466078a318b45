// DSH's page as we use it. Only this module and `healing.ts` touch anything that DSH does not document.

import * as primitives from "@deepseek-ai/dsh-client-ui-primitives";
import type { ComponentType } from "react";
import type { Settings } from "../shared/documents";
import { probe } from "../shared/probe";
import type { Dispose, Source } from "./store";

export const ui = primitives;

/** What each slot hands to its view. */
export interface Slots {
  "conversation.chat.assistant-actions": SessionProps;
  "conversation.chat.turnTail": SessionProps & { turn: { turn: number } };
  "conversation.input.dock": SessionProps;
  "conversation.session.header.actions": SessionProps;
  main: object;
  "plugins.bundle.config": object;
  "settings.section": { close(): void };
  "shell.overlay": object;
  "sidebar.footer.action": { wide: boolean };
  "sidebar.panellist": { size: number; active: boolean };
  "sidebar.right.pane.tab": SessionProps;
  "sidebar.workspaces.session.menu.item": {
    sessionId: string;
    useMenuOpenState(): [boolean, (open: boolean) => void];
  };
}

export interface SessionProps {
  sessionId: string;
  useProjection<Value>(key: string): Value | undefined;
}

/** List slots take an `id`, keyed ones a `key`. */
export type Placement = ({ id: string } | { key: string }) & { order?: number; label?: () => string };

export interface Announced {
  sessionId: string;
  agentAvailable?: boolean;
  projections?: { values: object };
  /** Our host's mark on a session that DSH does not hold open, and whose log has changed on disk. */
  dshkeepChanged?: boolean;
}

interface Events {
  "api-session/added": [session: Announced];
  "api-session/removed": [id: string];
  "api-session/status": [id: string, running: boolean];
  "plugin-manager/changed": [];
  "settings/document-updated": [];
}

export interface Context {
  effect(start: () => Dispose): Dispose;
  on(event: "connection/reset", listener: () => void): Dispose;
  remote: { $on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): Dispose };
  locale: Source<{ active: string }>;
  slots: {
    inject(name: string, register: () => Dispose): Dispose;
    register<Props>(options: Placement & { name: string }, view: ComponentType<Props>): Dispose;
  };
  configForms: { get(row: string): SettingsForm };
  sidebarRightTabs: { register(type: TabType): Dispose };
  uiWorkspace: { openSession(id: string): unknown; clearMain?(): void };
  sessions: SessionsInternals;
}

/** A kind of tab in the right pane. `guide` lists it on the pane's start page. */
interface TabType {
  id: string;
  kind: string;
  title(): string;
  guide: {
    id: string;
    order: number;
    title(): string;
    description(): string;
    icon: ComponentType<{ size?: number }>;
  }[];
}

export interface SettingsForm extends Source<{ value?: Settings; writable?: boolean }> {
  /** Resolves false if the host refuses the value. */
  set<Field extends keyof Settings>(field: Field, value: Settings[Field]): Promise<boolean>;
}

export const services = ["slots", "locale", "remote", "configForms", "sessions", "sidebarRightTabs", "uiWorkspace"];

interface SessionsInternals {
  refresh?(): Promise<unknown>;
  binding?(id: string): { session?: OpenSession; eventSource?: Source<EventWindow> } | undefined;
  list?: Source<SessionList>;
  manager?: { projectionStores?: Map<string, Projections> };
}

export interface SessionList {
  /** The sessions that the host lists. `byId` also has those that only a parent's log or an open view names. */
  ids?: string[];
  byId?: Record<string, { origin?: string; parentId?: string; retainedBy?: { mainView?: number } } | undefined>;
}

/** What the tab knows of a session besides its events: its title, its subagents and so on. */
export interface Projections {
  rows?: Map<string, { value: unknown }>;
  applyCached?(values: object): void;
  changed?(key: string): void;
  clear?(): void;
}

/** The part of a session's log that this tab holds. */
interface EventWindow {
  change?: { kind: string; entries?: { event?: { type: string; data?: unknown } }[] };
}

interface OpenSession {
  removed: boolean;
  projections?: Projections;
  eventSource?: { replace?(entries: never[], hasMore: boolean): void };
  getSnapshot(): { removed?: boolean; openState?: string };
  handleRemoved?(): void;
  resync?(): Promise<void>;
  baseSeq?: number;
  loadThrough?(seq: number): Promise<void>;
}

/** By owner, each member of DSH's page that we use. `a()` is a method. The engine says which features need which. */
const USED: Record<string, string[]> = {
  ui: [
    "Button",
    "Checkbox",
    "IconChevronDownOutlineRegular",
    "IconChevronLeftOutlineRegular",
    "IconChevronRightOutlineRegular",
    "IconCloseOutlineRegular",
    "IconDatabaseOutlineRegular",
    "IconDownloadOutlineRegular",
    "IconFullscreenOutlineRegular",
    "IconSearchOutlineRegular",
    "IconTrashOutlineRegular",
    "IconWarningOutlineRegular",
    "Input",
    "MarkdownText",
    "MenuItemButton",
    "Modal",
    "SegmentedControl",
    "StateDot",
    "Switch",
    "Tag",
    "Toast",
    "Tooltip",
    "writeClipboard()",
  ],
  configForms: ["get()"],
  form: ["getSnapshot()", "set()", "subscribe()"],
  locale: ["getSnapshot()", "subscribe()"],
  remote: ["$on()"],
  session: [
    "baseSeq",
    "eventSource.replace()",
    "getSnapshot()",
    "handleRemoved()",
    "loadThrough()",
    "projections.applyCached()",
    "projections.changed()",
    "projections.clear()",
    "projections.rows",
    "resync()",
  ],
  sessions: ["binding()", "list.getSnapshot()", "list.subscribe()", "manager.projectionStores", "refresh()"],
  sidebarRightTabs: ["register()"],
  slots: ["inject()", "register()"],
  uiWorkspace: ["clearMain()", "openSession()"],
};

export function sessionOnScreen(): string | null {
  return document.querySelector("[data-conversation-session]")?.getAttribute("data-conversation-session") ?? null;
}

/** Whether this page has each member of the table. A session's are left out while none is open. */
export function internals(ctx: Context, settingsRow: string): Record<string, boolean> {
  const shown = sessionOnScreen();
  const session = shown && ctx.sessions.binding?.(shown)?.session;
  const others: Record<string, unknown[]> = {
    ui: [ui],
    form: [ctx.configForms.get(settingsRow)],
    session: session ? [session] : [],
  };
  return probe(USED, (name) => others[name] ?? [ctx[name as keyof Context]]);
}

/** Whether the tab's list still has the session, as happens to a removed subagent. True if this DSH cannot say. */
export function stillLists({ sessions }: Context, id: string): boolean {
  const byId = sessions.list?.getSnapshot().byId;
  return byId === undefined || byId[id] !== undefined;
}

export async function refreshSessions({ sessions }: Context): Promise<void> {
  await sessions.refresh?.();
}

/** Reconnect this tab to a session that the host unloaded and loaded again. Otherwise it needs a reload. */
export async function revive({ sessions }: Context, id: string): Promise<void> {
  const session = sessions.binding?.(id)?.session;
  const stores = sessions.manager?.projectionStores;
  if (!session?.getSnapshot().removed || !session.resync || !session.projections?.clear || !stores) return;
  session.removed = false;
  // Removal unhooked the projections; left so, the title and the counts would freeze.
  stores.set(id, session.projections);
  session.projections.clear();
  await session.resync();
}

/** The chat box of a reloaded session takes the focus, even from a dialog, and would send what is typed there. */
export function keepFocusInDialogs(): Dispose {
  function giveBack({ target, relatedTarget }: FocusEvent) {
    const top = [...document.querySelectorAll<HTMLElement>("[role=dialog][aria-modal=true]")].at(-1);
    if (!top || !(target instanceof HTMLElement) || !target.isContentEditable || top.contains(target)) return;
    const before = relatedTarget instanceof HTMLElement && top.contains(relatedTarget) ? relatedTarget : null;
    // Wait until the chat box has set its selection, which would take the focus again.
    queueMicrotask(() => (before ?? top.querySelector<HTMLElement>("[data-modal-autofocus], button"))?.focus());
  }
  document.addEventListener("focusin", giveBack);
  return () => document.removeEventListener("focusin", giveBack);
}

/** Fires when an open session's images may have changed; if its events cannot be read, when a turn starts or ends. */
export function imageEvents({ sessions, remote }: Context, id: string): Source<unknown> {
  function subscribe(listener: () => void): Dispose {
    const events = sessions.binding?.(id)?.eventSource;
    if (!events) return remote.$on("api-session/status", (session) => session === id && listener());
    return events.subscribe(() => {
      const { kind, entries = [] } = events.getSnapshot().change ?? {};
      if (kind === "replace" || (kind === "append" && entries.some(({ event }) => event && movesImages(event))))
        listener();
    });
  }
  return { subscribe, getSnapshot: () => undefined };
}

function movesImages({ type, data }: { type: string; data?: unknown }): boolean {
  if (type === "user/message" || type === "tool/result") return JSON.stringify(data ?? null).includes('"type":"image"');
  return type === "image/offload" || type === "compaction/end" || type === "turn/end";
}

/** The parts of a session's chat, if this tab shows it. */
export function chatOnScreen(id: string) {
  const flow = document.querySelector<HTMLElement>(`[data-conversation-session="${CSS.escape(id)}"] [data-chat-flow]`);
  const scroller = flow?.closest<HTMLElement>("[data-conversation-scroll]");
  if (!flow || !scroller) return undefined;
  const rows = () => [...flow.querySelectorAll<HTMLElement>("[data-chat-anchor-key]")];
  return {
    flow,
    scroller,
    followsTheEnd: flow.closest("[data-chat-following-tail]") !== null,
    scrollBy(top: number) {
      // While it loads history, DSH takes back any scrolling that no input of the reader's has announced.
      scroller.dispatchEvent(new Event("beforematch"));
      scroller.scrollBy({ top, behavior: "instant" });
    },
    rows: () => new Map(rows().map((row) => [row.dataset.chatAnchorKey ?? "", row])),
    startOfTurn: (turn: number) =>
      [...flow.querySelectorAll<HTMLElement>(`[data-chat-turn="${turn}"]`)].find((row) => row.offsetHeight > 0),
  };
}

export function wasUnloaded({ sessions }: Context, id: string): boolean {
  return sessions.binding?.(id)?.session?.getSnapshot().removed === true;
}

/** Notes how far back this tab has loaded a session, so that it can load as far again. */
export function earlierHistory({ sessions }: Context, id: string) {
  const session = sessions.binding?.(id)?.session;
  const first = session?.baseSeq ?? 0;
  return { isMissing: () => (session?.baseSeq ?? 0) > first, load: async () => session?.loadThrough?.(first) };
}

export function hasLoaded({ sessions }: Context, id: string): boolean {
  return sessions.binding?.(id)?.session?.getSnapshot().openState === "open";
}

/** A chat opens with only its newest turns. */
export async function loadBackTo({ sessions }: Context, id: string, turn: number): Promise<void> {
  const session = sessions.binding?.(id)?.session;
  const outline = session?.projections?.rows?.get("turnOutline")?.value as { turn: number; seq: number }[] | undefined;
  const start = outline?.find((each) => each.turn === turn);
  if (start) await session?.loadThrough?.(start.seq);
}

/** The turn that an element lies in, read from the page since DSH does not pass it. Zero, which is no turn, if none. */
export function turnAround(element: Element): number {
  return Number(element.closest("[data-turn-tail]")?.getAttribute("data-turn-tail"));
}

/** DSH draws a line in the chat and a mark in the rail for every turn, even an empty one. `marks` count from 0. */
export function ruleHidingTurns(session: string, turns: number[], marks: number[]): string {
  const chat = `[data-conversation-session="${CSS.escape(session)}"]`;
  return [
    ...turns.map((turn) => `[data-chat-turn="${Number(turn)}"]`),
    ...marks.map((index) => `nav button[data-index="${index}"]`),
  ]
    .map((selector) => `${chat} ${selector} { display: none !important; }`)
    .join("\n");
}

/** Once when a dialog has gone, and again when the lists behind it have reloaded. */
const RESCUE_MS = [150, 1000];
const FOOTHOLDS = ["[role=tabpanel]:not([hidden]) [role=listbox]", "[role=tab][aria-selected=true]", "button:enabled"];

/** If what had the focus has gone or is disabled, gives it to the top dialog's list, or else to the chat box. */
export function rescueFocus(): void {
  function rescue() {
    const active = document.activeElement;
    if (active && active !== document.body && !active.matches(":disabled")) return;
    if (document.getSelection()?.type === "Range") return; // The user is selecting text.
    const top = [...document.querySelectorAll("[role=dialog][aria-modal=true]")].at(-1);
    const places = top
      ? FOOTHOLDS.map((selector) => top.querySelector<HTMLElement>(selector))
      : [document.querySelector<HTMLElement>("[contenteditable=true][role=textbox]")];
    places.find(Boolean)?.focus({ preventScroll: true });
  }
  for (const delay of RESCUE_MS) setTimeout(rescue, delay);
}

/** Focuses a toast's button, unless the user is typing or in a dialog. DSH gives no ref, so it is found by label. */
export function focusToastAction(label: string): void {
  if (document.activeElement?.closest("input, textarea, [contenteditable=true], [role=dialog]")) return;
  const buttons = document.querySelectorAll<HTMLElement>("body > [role=alert] button");
  [...buttons].find((button) => button.textContent === label)?.focus();
}
