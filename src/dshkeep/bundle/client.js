window.__ModuleLoader__.load({ id: "dshkeep", factory(require) {
const module = { exports: {} };
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// client/index.ts
var index_exports = {};
__export(index_exports, {
  apply: () => apply,
  inject: () => inject
});
module.exports = __toCommonJS(index_exports);

// client/backup/index.tsx
var import_react22 = require("react");

// client/store.ts
var import_react = require("react");
function createStore(initial) {
  let current = initial;
  const listeners = /* @__PURE__ */ new Set();
  return {
    getSnapshot: () => current,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    set(value) {
      if (Object.is(value, current)) return;
      current = value;
      for (const listener of [...listeners]) listener();
    }
  };
}
function useStore(source) {
  const subscribe = (0, import_react.useCallback)((listener) => source.subscribe(listener), [source]);
  return (0, import_react.useSyncExternalStore)(subscribe, () => source.getSnapshot());
}
function together(...disposers) {
  return () => {
    for (const dispose of disposers.splice(0).reverse()) dispose();
  };
}

// client/locale.ts
var language = createStore("en");
function followLanguage({ locale }) {
  const read = () => language.set(locale.getSnapshot().active.startsWith("zh") ? "zh" : "en");
  read();
  return locale.subscribe(read);
}
function translator(en23, zh23) {
  return (key, values = {}) => {
    const words = language.getSnapshot() === "zh" ? zh23 : en23;
    const phrase = words[key];
    const text = typeof phrase === "string" ? phrase : values.count === 1 ? phrase.one : phrase.other;
    return text.replace(/\{(\w+)\}/g, (placeholder, name) => {
      const value = values[name] ?? placeholder;
      return typeof value === "number" ? value.toLocaleString(language.getSnapshot()) : value;
    });
  };
}

// client/words.ts
var en = {
  "engine-missing": "dshkeep cannot start its Python engine: {detail}",
  "engine-missing.hint": "Install dshkeep again, as you first did, then try again. DSH itself is not affected.",
  "engine-stopped": "dshkeep's engine stopped: {detail}",
  "engine-stopped.hint": "It restarts by itself, so try again. If this goes on, look at the diagnostics.",
  unreachable: "DSH did not answer: {detail}",
  "unreachable.hint": "Check that DSH is running, then try again.",
  "signed-out": "This page is no longer signed in to DSH.",
  "signed-out.hint": "Open the address that DSH printed when it started.",
  "switched-off": "The “{detail}” component of dshkeep is switched off.",
  "switched-off.hint": "Switch it on from the Plugins page.",
  "remedy.doctor": "Open Doctor",
  "remedy.trash": "Open Trash",
  "remedy.gc": "Open Reclaim",
  "remedy.sessions": "Open Sessions",
  "remedy.settings": "Open Settings",
  "remedy.diagnostics": "Open Diagnostics",
  "remedy.stop": "Stop and delete…",
  viewFailed: "dshkeep could not show this view: {detail}",
  retry: "Try again",
  more: "Show more ({count} left)",
  gap: "No longer in this list",
  close: "Close",
  untitled: "Untitled",
  justNow: "just now"
};
var zh = {
  "engine-missing": "dshkeep 无法启动 Python 引擎：{detail}",
  "engine-missing.hint": "请按最初的方式重新安装 dshkeep，然后重试。DSH 本身不受影响。",
  "engine-stopped": "dshkeep 的引擎已停止：{detail}",
  "engine-stopped.hint": "引擎会自动重启，请重试。若反复出现，请查看诊断信息。",
  unreachable: "DSH 没有响应：{detail}",
  "unreachable.hint": "请确认 DSH 正在运行，然后重试。",
  "signed-out": "此页面的 DSH 登录已失效。",
  "signed-out.hint": "请打开 DSH 启动时输出的地址。",
  "switched-off": "dshkeep 的“{detail}”组件已停用。",
  "switched-off.hint": "请在插件页面启用它。",
  "remedy.doctor": "打开诊断修复",
  "remedy.trash": "打开回收站",
  "remedy.gc": "打开回收空间",
  "remedy.sessions": "打开会话列表",
  "remedy.settings": "打开设置",
  "remedy.diagnostics": "打开诊断信息",
  "remedy.stop": "停止并删除…",
  viewFailed: "dshkeep 无法显示此视图：{detail}",
  retry: "重试",
  more: "显示更多（还有 {count} 项）",
  gap: "已不在此列表中",
  close: "关闭",
  untitled: "未命名",
  justNow: "刚刚"
};
var t = translator(en, zh);

// client/api.ts
var newTicket = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
var POLL_MS = 300;
var CallError = class extends Error {
  remark;
  constructor(remark) {
    super(remark.message);
    this.remark = remark;
  }
};
function remarkOf(error) {
  return error instanceof CallError ? error.remark : { code: "unexpected", message: causeOf(error), hint: null };
}
function wordFault(code, detail) {
  const remark = { code, message: t(code, { detail }), hint: t(`${code}.hint`) };
  return code === "engine-stopped" ? { ...remark, remedy: "diagnostics" } : remark;
}
async function call(component, method, params, { onProgress, onPartial, signal, ticket = newTicket() } = {}) {
  const body = { method, params, language: language.getSnapshot() };
  if (onPartial) {
    return post(
      component,
      { ...body, stream: true },
      signal,
      (news) => "part" in news ? onPartial(news.part) : onProgress?.(news.progress)
    );
  }
  if (!onProgress) return post(component, body, signal);
  const stopPolling = pollProgress(ticket, onProgress);
  try {
    return await post(component, { ...body, ticket }, signal);
  } finally {
    stopPolling();
  }
}
async function post(component, body, signal, hear) {
  const response = await fetch(`api/dshkeep/${component}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: signal ?? null
  }).catch((error) => {
    signal?.throwIfAborted();
    throw new CallError(wordFault("unreachable", causeOf(error)));
  });
  const reply = await (hear ? replyAfterNews(response, hear, signal) : response.json()).catch(
    () => null
  );
  signal?.throwIfAborted();
  return unwrapped(component, response.status, reply);
}
function unwrapped(component, status, reply) {
  if (status === 401) throw new CallError(wordFault("signed-out", ""));
  if (status === 404) throw new CallError(wordFault("switched-off", component));
  if (reply?.ok) return reply.value;
  if (!reply?.error) throw new CallError(wordFault("unreachable", `HTTP ${status}`));
  const { code, message } = reply.error;
  throw new CallError(code === "engine-missing" || code === "engine-stopped" ? wordFault(code, message) : reply.error);
}
async function replyAfterNews(response, hear, signal) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      signal?.throwIfAborted();
      const message = JSON.parse(line);
      if ("ok" in message) return message;
      hear(message);
    }
  }
  return null;
}
function pollProgress(ticket, report) {
  let stopped = false;
  let timer = setTimeout(poll2, POLL_MS);
  async function poll2() {
    const progress = await call("core", "progress", { ticket }).catch(() => null);
    if (stopped) return;
    if (progress) report(progress);
    timer = setTimeout(poll2, POLL_MS);
  }
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// client/dsh.ts
var primitives = __toESM(require("@deepseek-ai/dsh-client-ui-primitives"), 1);

// shared/probe.ts
function has(owner, member) {
  let value = owner;
  for (const name of member.replace("()", "").split(".")) value = value?.[name];
  return member.endsWith("()") ? typeof value === "function" : value !== void 0;
}
function probe(table, owners) {
  const found = {};
  for (const [name, members] of Object.entries(table)) {
    const all = owners(name);
    for (const member of all.length > 0 ? members : [])
      found[`${name}.${member.replaceAll("()", "")}`] = all.every(
        (owner) => member.split("|").some((either) => has(owner, either))
      );
  }
  return found;
}

// client/dsh.ts
var ui = primitives;
var services = ["slots", "locale", "remote", "configForms", "sessions", "sidebarRightTabs", "uiWorkspace"];
var USED = {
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
    "writeClipboard()"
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
    "resync()"
  ],
  sessions: ["binding()", "list.getSnapshot()", "list.subscribe()", "manager.projectionStores", "refresh()"],
  sidebarRightTabs: ["register()"],
  slots: ["inject()", "register()"],
  uiWorkspace: ["clearMain()", "openSession()"]
};
function sessionOnScreen() {
  return document.querySelector("[data-conversation-session]")?.getAttribute("data-conversation-session") ?? null;
}
function internals(ctx, settingsRow) {
  const shown = sessionOnScreen();
  const session = shown && ctx.sessions.binding?.(shown)?.session;
  const others = {
    ui: [ui],
    form: [ctx.configForms.get(settingsRow)],
    session: session ? [session] : []
  };
  return probe(USED, (name) => others[name] ?? [ctx[name]]);
}
function stillLists({ sessions }, id) {
  const byId = sessions.list?.getSnapshot().byId;
  return byId === void 0 || byId[id] !== void 0;
}
async function refreshSessions({ sessions }) {
  await sessions.refresh?.();
}
async function revive({ sessions }, id) {
  const session = sessions.binding?.(id)?.session;
  const stores = sessions.manager?.projectionStores;
  if (!session?.getSnapshot().removed || !session.resync || !session.projections?.clear || !stores) return;
  session.removed = false;
  stores.set(id, session.projections);
  session.projections.clear();
  await session.resync();
}
function keepFocusInDialogs() {
  function giveBack({ target, relatedTarget }) {
    const top = [...document.querySelectorAll("[role=dialog][aria-modal=true]")].at(-1);
    if (!top || !(target instanceof HTMLElement) || !target.isContentEditable || top.contains(target)) return;
    const before = relatedTarget instanceof HTMLElement && top.contains(relatedTarget) ? relatedTarget : null;
    queueMicrotask(() => (before ?? top.querySelector("[data-modal-autofocus], button"))?.focus());
  }
  document.addEventListener("focusin", giveBack);
  return () => document.removeEventListener("focusin", giveBack);
}
function imageEvents({ sessions, remote }, id) {
  function subscribe(listener) {
    const events = sessions.binding?.(id)?.eventSource;
    if (!events) return remote.$on("api-session/status", (session) => session === id && listener());
    return events.subscribe(() => {
      const { kind, entries = [] } = events.getSnapshot().change ?? {};
      if (kind === "replace" || kind === "append" && entries.some(({ event }) => event && movesImages(event)))
        listener();
    });
  }
  return { subscribe, getSnapshot: () => void 0 };
}
function movesImages({ type, data }) {
  if (type === "user/message" || type === "tool/result") return JSON.stringify(data ?? null).includes('"type":"image"');
  return type === "image/offload" || type === "compaction/end" || type === "turn/end";
}
function chatOnScreen(id) {
  const flow = document.querySelector(`[data-conversation-session="${CSS.escape(id)}"] [data-chat-flow]`);
  const scroller = flow?.closest("[data-conversation-scroll]");
  if (!flow || !scroller) return void 0;
  const rows = () => [...flow.querySelectorAll("[data-chat-anchor-key]")];
  return {
    flow,
    scroller,
    followsTheEnd: flow.closest("[data-chat-following-tail]") !== null,
    scrollBy(top) {
      scroller.dispatchEvent(new Event("beforematch"));
      scroller.scrollBy({ top, behavior: "instant" });
    },
    rows: () => new Map(rows().map((row) => [row.dataset.chatAnchorKey ?? "", row])),
    startOfTurn: (turn) => [...flow.querySelectorAll(`[data-chat-turn="${turn}"]`)].find((row) => row.offsetHeight > 0)
  };
}
function wasUnloaded({ sessions }, id) {
  return sessions.binding?.(id)?.session?.getSnapshot().removed === true;
}
function earlierHistory({ sessions }, id) {
  const session = sessions.binding?.(id)?.session;
  const first = session?.baseSeq ?? 0;
  return { isMissing: () => (session?.baseSeq ?? 0) > first, load: async () => session?.loadThrough?.(first) };
}
function hasLoaded({ sessions }, id) {
  return sessions.binding?.(id)?.session?.getSnapshot().openState === "open";
}
async function loadBackTo({ sessions }, id, turn) {
  const session = sessions.binding?.(id)?.session;
  const outline = session?.projections?.rows?.get("turnOutline")?.value;
  const start = outline?.find((each) => each.turn === turn);
  if (start) await session?.loadThrough?.(start.seq);
}
function turnAround(element) {
  return Number(element.closest("[data-turn-tail]")?.getAttribute("data-turn-tail"));
}
function ruleHidingTurns(session, turns, marks) {
  const chat = `[data-conversation-session="${CSS.escape(session)}"]`;
  return [
    ...turns.map((turn) => `[data-chat-turn="${Number(turn)}"]`),
    ...marks.map((index) => `nav button[data-index="${index}"]`)
  ].map((selector) => `${chat} ${selector} { display: none !important; }`).join("\n");
}
var RESCUE_MS = [150, 1e3];
var FOOTHOLDS = ["[role=tabpanel]:not([hidden]) [role=listbox]", "[role=tab][aria-selected=true]", "button:enabled"];
function rescueFocus() {
  function rescue() {
    const active = document.activeElement;
    if (active && active !== document.body && !active.matches(":disabled")) return;
    if (document.getSelection()?.type === "Range") return;
    const top = [...document.querySelectorAll("[role=dialog][aria-modal=true]")].at(-1);
    const places = top ? FOOTHOLDS.map((selector) => top.querySelector(selector)) : [document.querySelector("[contenteditable=true][role=textbox]")];
    places.find(Boolean)?.focus({ preventScroll: true });
  }
  for (const delay of RESCUE_MS) setTimeout(rescue, delay);
}
function focusToastAction(label) {
  if (document.activeElement?.closest("input, textarea, [contenteditable=true], [role=dialog]")) return;
  const buttons = document.querySelectorAll("body > [role=alert] button");
  [...buttons].find((button) => button.textContent === label)?.focus();
}

// client/loading.ts
var import_react2 = require("react");

// client/state.ts
var SETTINGS_ROW = "dshkeep";
var state = createStore(null);
var changes = createStore(0);
var activity = createStore(0);
var BURST_MS = 100;
var RETRY_MS = 3e3;
var burst;
var retry;
var following = false;
var newest = 0;
function signalChange() {
  if (burst) return;
  burst = setTimeout(() => {
    burst = void 0;
    changes.set(changes.getSnapshot() + 1);
  }, BURST_MS);
}
async function refreshState() {
  const asked2 = ++newest;
  const answer = await call("core", "state", {}).catch(
    (error) => remarkOf(error).code === "switched-off" ? null : void 0
  );
  if (asked2 !== newest || !following) return;
  const before = state.getSnapshot();
  if (answer !== void 0 && JSON.stringify(answer) !== JSON.stringify(before)) state.set(answer);
  if (before?.fault && answer?.fault === null) signalChange();
  clearTimeout(retry);
  if (!answer || answer.fault) retry = setTimeout(refreshState, RETRY_MS);
}
function followState(ctx) {
  following = true;
  void refreshState();
  window.addEventListener("focus", refreshState);
  return together(
    ctx.remote.$on("plugin-manager/changed", refreshState),
    ctx.remote.$on("plugin-manager/changed", signalChange),
    ctx.remote.$on("settings/document-updated", refreshState),
    ctx.configForms.get(SETTINGS_ROW).subscribe(refreshState),
    ctx.on("connection/reset", refreshState),
    ctx.on("connection/reset", signalChange),
    ctx.remote.$on("api-session/added", signalChange),
    ctx.remote.$on("api-session/removed", signalChange),
    ctx.remote.$on("api-session/status", () => activity.set(activity.getSnapshot() + 1)),
    () => {
      following = false;
      window.removeEventListener("focus", refreshState);
      clearTimeout(retry);
      state.set(null);
    }
  );
}

// client/loading.ts
function useLoaded(load7, also) {
  const [loaded, setLoaded] = (0, import_react2.useState)({});
  (0, import_react2.useEffect)(() => {
    let shown = true;
    let loading = false;
    let outdated = false;
    let value;
    const show = (more) => shown && setLoaded({ from: load7, value, ...more });
    async function reload() {
      outdated = loading;
      if (loading) return;
      loading = true;
      try {
        value = await load7({ onProgress: (progress) => show({ progress }) });
        show({});
      } catch (error) {
        show({ error: remarkOf(error) });
        void refreshState();
      }
      loading = false;
      if (outdated && shown) void reload();
    }
    void reload();
    const sources = also ? [changes, language, also] : [changes, language];
    return together(...sources.map((source) => source.subscribe(reload)), () => {
      shown = false;
    });
  }, [load7, also]);
  return loaded.from === load7 ? loaded : {};
}

// client/parts.tsx
var import_react3 = require("react");

// client/format.ts
var UNITS = ["KiB", "MiB", "GiB", "TiB"];
var SPANS = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60]
];
function size(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  let power2 = 1;
  while (power2 < UNITS.length && bytes >= 1e3 * 1024 ** power2) power2 += 1;
  return `${(bytes / 1024 ** power2).toFixed(1)} ${UNITS[power2 - 1]}`;
}
function count(value) {
  return value.toLocaleString(language.getSnapshot());
}
function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1e3;
  const span = SPANS.find(([, length]) => seconds >= length);
  if (!span) return t("justNow");
  return new Intl.RelativeTimeFormat(language.getSnapshot()).format(-Math.floor(seconds / span[1]), span[0]);
}
function dateTime(time) {
  return new Date(time).toLocaleString(language.getSnapshot(), { dateStyle: "medium", timeStyle: "short" });
}
function titleOf(session) {
  return session.label || session.title || t("untitled");
}
function shortId(id) {
  return id.replace(/^session-/, "").slice(0, 8);
}
var isSubagent = ({ kind }) => kind === "subagent" || kind === "teammate";
var COLOURS = /\x1b\[[\d;:]*[mK]/g;
var uncoloured = (text) => text.replace(COLOURS, "");

// client/remedies.ts
var remedies = createStore({});
function addRemedy(name, run2) {
  remedies.set({ ...remedies.getSnapshot(), [name]: run2 });
  return () => {
    const { [name]: _, ...rest } = remedies.getSnapshot();
    remedies.set(rest);
  };
}

// client/parts.tsx
var import_jsx_runtime = require("react/jsx-runtime");
function Modal({ className = "", ...props }) {
  (0, import_react3.useLayoutEffect)(ignoreRestOfClick, []);
  (0, import_react3.useEffect)(() => rescueFocus, []);
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)(ui.Modal, { open: true, className: `dshkeep-dialog ${className}`, closeLabel: t("close"), ...props });
}
function ignoreRestOfClick() {
  const listening = new AbortController();
  function ignore(event) {
    if (event.detail <= 1) return listening.abort();
    event.stopPropagation();
    event.preventDefault();
  }
  for (const type of ["mousedown", "click"])
    window.addEventListener(type, ignore, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
function RemarkText({ remark }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(import_jsx_runtime.Fragment, { children: [
    remark.message,
    remark.hint && /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { className: "dshkeep-hint", children: remark.hint }),
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)(RemedyButton, { remark })
  ] });
}
var ShownTab = (0, import_react3.createContext)("");
function RemedyButton({ remark }) {
  const { remedy } = remark;
  const offered = useStore(remedies);
  const here = (0, import_react3.useContext)(ShownTab);
  const run2 = remedy && remedy !== here && offered[remedy];
  if (!run2) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { className: "dshkeep-remedy", children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => run2(remark), children: t(`remedy.${remedy}`) }) });
}
function Problem({ remark }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("div", { className: "dshkeep-problem", role: "alert", children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)(RemarkText, { remark }) });
}
function Working({ label, progress, unit = count }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)("div", { className: "dshkeep-working", role: "status", children: [
    /* @__PURE__ */ (0, import_jsx_runtime.jsx)(ui.StateDot, { state: "ongoing" }),
    label,
    progress && /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(import_jsx_runtime.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime.jsx)("progress", { "aria-label": label, value: progress.done, max: progress.total }),
      unit(progress.done),
      " / ",
      unit(progress.total)
    ] })
  ] });
}

// client/read/words.ts
var en2 = {
  pane: "Reading pane",
  messages: "Messages",
  read: "Read",
  readTitle: "Read: {title}",
  loading: "Loading…",
  gone: "This conversation is no longer here.",
  empty: "Nothing has been said in this session.",
  back: "Back",
  close: "Close the pane",
  start: "Start",
  end: "End",
  goTo: "Go to turn",
  turn: "Turn {turn}",
  trashed: "In the trash",
  inBackup: "In the backup",
  deletedTurns: { one: "Deleted turn", other: "Deleted turns" },
  archived: "Archived",
  "kind.fork": "Fork",
  "kind.subagent": "Subagent",
  "kind.teammate": "Team member",
  parent: "From “{title}”",
  subagent: "Subagent: {title}",
  sender: "Read the subagent",
  reasoning: "Reasoning",
  notice: "Notice",
  summary: "Summary",
  output: "Tool output",
  failed: "Failed",
  deleted: "This turn was deleted.",
  inherited: "The turns above were inherited from another session.",
  damage: "The log is damaged here, and something may be missing.",
  omitted: "{count} more characters are not shown.",
  "ending.error": "The turn failed.",
  "ending.aborted": "The turn was stopped.",
  "ending.interrupted": "The turn was interrupted.",
  "ending.max-tokens": "The reply reached its length limit.",
  "ending.blocked": "The turn was blocked.",
  ending: "The turn ended early.",
  image: "Image",
  file: "File",
  noImage: "The image is not available.",
  open: "Open in DSH",
  unarchive: "Unarchive",
  unarchiveParent: "Unarchive its parent",
  restore: "Restore",
  search: "Search in this session",
  copy: "Copy as Markdown",
  copied: "Copied",
  notCopied: "The browser did not allow copying.",
  delete: "Delete",
  purge: "Delete permanently",
  code: "Code",
  "code.copy": "Copy",
  "code.wrap": "Wrap lines",
  "code.unwrap": "Do not wrap lines",
  footnotes: "Footnotes"
};
var zh2 = {
  pane: "阅读窗格",
  messages: "消息",
  read: "阅读",
  readTitle: "阅读：{title}",
  loading: "正在加载…",
  gone: "此对话已不在这里。",
  empty: "此会话还没有内容。",
  back: "返回",
  close: "关闭窗格",
  start: "开头",
  end: "末尾",
  goTo: "跳到轮次",
  turn: "第 {turn} 轮",
  trashed: "在回收站中",
  inBackup: "在备份中",
  deletedTurns: "已删除的轮次",
  archived: "已归档",
  "kind.fork": "分叉",
  "kind.subagent": "子智能体",
  "kind.teammate": "团队成员",
  parent: "来自“{title}”",
  subagent: "子智能体：{title}",
  sender: "阅读该子智能体",
  reasoning: "思考",
  notice: "通知",
  summary: "摘要",
  output: "工具输出",
  failed: "失败",
  deleted: "此轮已删除。",
  inherited: "以上轮次继承自另一个会话。",
  damage: "此处日志已损坏，可能缺少内容。",
  omitted: "另有 {count} 个字符未显示。",
  "ending.error": "此轮失败。",
  "ending.aborted": "此轮已停止。",
  "ending.interrupted": "此轮被中断。",
  "ending.max-tokens": "回复已达到长度上限。",
  "ending.blocked": "此轮被阻止。",
  ending: "此轮提前结束。",
  image: "图片",
  file: "文件",
  noImage: "图片不可用。",
  open: "在 DSH 中打开",
  unarchive: "取消归档",
  unarchiveParent: "取消归档父会话",
  restore: "恢复",
  search: "在此会话中搜索",
  copy: "复制为 Markdown",
  copied: "已复制",
  notCopied: "浏览器不允许复制。",
  delete: "删除",
  purge: "永久删除",
  code: "代码",
  "code.copy": "复制",
  "code.wrap": "自动换行",
  "code.unwrap": "取消换行",
  footnotes: "脚注"
};
var t2 = translator(en2, zh2);
var endingOf = (kind) => t2(`ending.${kind}` in en2 ? `ending.${kind}` : "ending");

// client/manager/words.ts
var en3 = {
  title: "Session manager",
  tabs: "Views",
  loading: "Loading…"
};
var zh3 = {
  title: "会话管理器",
  tabs: "视图",
  loading: "正在加载…"
};
var t3 = translator(en3, zh3);

// client/manager/tab.tsx
var import_jsx_runtime2 = require("react/jsx-runtime");
function LoadState({ loaded }) {
  if (loaded.error) return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Problem, { remark: loaded.error });
  return loaded.value === void 0 ? /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Working, { label: t3("loading"), progress: loaded.progress }) : null;
}
function SearchField({ label, value, onChange, first }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("div", { className: "dshkeep-grow", children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
    ui.Input,
    {
      "data-modal-autofocus": first,
      icon: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(ui.IconSearchOutlineRegular, { size: 14 }),
      "aria-label": label,
      placeholder: label,
      value,
      onChange: (event) => onChange(event.target.value)
    }
  ) });
}
function ParentName({ title }) {
  return title && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("span", { className: "dshkeep-clipped dshkeep-quiet dshkeep-parent", children: t2("parent", { title }) });
}
var folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
var folderName = (path) => path?.match(/[^\\/]+(?=[\\/]*$)/)?.[0] ?? path ?? "";
function folderNames(rows) {
  const paths = [...new Set(rows.flatMap((row) => row.workspace ?? []))];
  const endings = (path) => (path.match(/[^\\/]+/g) ?? []).map((_, at, names) => names.slice(-1 - at).join("/"));
  const counts = /* @__PURE__ */ new Map();
  for (const ending of paths.flatMap(endings)) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return new Map(paths.map((path) => [path, endings(path).find((ending) => counts.get(ending) === 1) ?? path]));
}

// client/seat.tsx
var import_react4 = require("react");
var import_jsx_runtime3 = require("react/jsx-runtime");
function seat(ctx, name, placement, View) {
  function Seated(props) {
    useStore(language);
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Boundary, { children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(View, { ...props }) });
  }
  return ctx.slots.inject(name, () => ctx.slots.register({ name, ...placement }, Seated));
}
var Boundary = class extends import_react4.Component {
  state = { cause: null };
  static getDerivedStateFromError(error) {
    return { cause: remarkOf(error).message };
  }
  render() {
    if (this.state.cause === null) return this.props.children;
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "dshkeep-problem dshkeep-view-fault", role: "alert", children: [
      t("viewFailed", { detail: this.state.cause }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("button", { type: "button", onClick: () => this.setState({ cause: null }), children: t("retry") })
    ] });
  }
};

// client/settings/index.tsx
var import_react21 = require("react");

// client/style.ts
function addStyle(css) {
  const sheet = document.createElement("style");
  sheet.textContent = css;
  document.head.append(sheet);
  return () => sheet.remove();
}

// client/change/overlay.tsx
var import_react19 = require("react");

// client/change/dialog.tsx
var import_react5 = require("react");

// client/change/words.ts
var en4 = {
  "title.trash": { one: "Delete session", other: "Delete {what}" },
  "title.purge": { one: "Delete permanently", other: "Delete {what} permanently" },
  "title.restore": { one: "Restore session", other: "Restore {what}" },
  "verb.turn-rm": "Delete turn",
  "verb.offload": "Offload images",
  "verb.image-restore": "Put images back",
  "verb.isolate": "Isolation",
  "verb.keep": "Keep files",
  "verb.upload-rm": "Delete upload",
  "verb.gc": "Clear away",
  "verb.repair": "Repair",
  "verb.mv": "Move sessions",
  "verb.import": "Import sessions",
  "verb.archive": "Archive",
  "verb.unarchive": "Unarchive",
  "verb.pin": "Pin",
  "verb.unpin": "Unpin",
  final: "This cannot be undone.",
  "lead.trash": "Moves {what} ({size}) to the trash. You can undo this.",
  "lead.purge": "Deletes {what} ({size}) for good. This cannot be undone.",
  "lead.restore": "Brings back {what} ({size}).",
  "confirm.trash": "Move to trash",
  "confirm.purge": "Delete permanently",
  "confirm.restore": "Restore",
  "busy.trash": "Moving to the trash…",
  "busy.purge": "Deleting…",
  "busy.restore": "Restoring…",
  "done.trash": "Moved {what} to the trash",
  "done.purge": "Deleted {what} permanently",
  "done.restore": "Restored {what}",
  failed: { one: "Not done: {reason}", other: "Not done: {reason} And {more} more." },
  replyLost: "The change may have been made. Try again to find out; it will not be made twice.",
  undoLatest: "Undo the last change",
  "partly.done": { one: "{done}; 1 stays: {reason}", other: "{done}; {count} stay. The first: {reason}" },
  "partly.failed": "Only partly done. {failed}",
  named: "“{title}”",
  sessions: { one: "1 session", other: "{count} sessions" },
  subagents: { one: "1 subagent", other: "{count} subagents" },
  both: "{first} and {second}",
  planning: "Working out what would change…",
  changed: "The sessions changed in the meantime, so nothing was done. This is the new plan.",
  nothing: "There is nothing to change.",
  warnings: "Check before you go on",
  stops: "Work that will be stopped",
  skipped: "Skipped",
  spared: "Kept",
  remarks: "Notes",
  "project.mv": "Files in the project stay as they are: only the sessions move.",
  "project.turn-rm": "Files in the project stay as they are: what was done to them is not undone.",
  copies: "Copies that stay in other sessions",
  pending: "Still to be finished",
  unreached: "Not done",
  items: "Sessions",
  files: { one: "1 file", other: "{count} files" },
  schedules: { one: "1 schedule", other: "{count} schedules" },
  pinned: "Pinned",
  archived: "Archived",
  inTrash: "In the trash",
  "kind.fork": "Fork",
  "kind.data": "Data",
  "kind.subagent": "Subagent",
  "kind.teammate": "Team member",
  "relation.fork": "Fork",
  "relation.parent": "Parent",
  "relation.subagent": "Subagent",
  "relation.source": "Forked from",
  "relation.reference": "Mentions it",
  "relation.shared": "Shares a file",
  "relation.text": "Same text",
  "relation.written": "In its scratch folder",
  escalate: "Delete permanently…",
  back: "Back",
  cancel: "Cancel",
  undo: "Undo"
};
var zh4 = {
  "title.trash": { one: "删除会话", other: "删除{what}" },
  "title.purge": { one: "永久删除", other: "永久删除{what}" },
  "title.restore": { one: "恢复会话", other: "恢复{what}" },
  "lead.trash": "将把{what}（{size}）移到回收站，之后可以撤销。",
  "verb.turn-rm": "删除此轮",
  "verb.offload": "将图片移出上下文",
  "verb.image-restore": "将图片放回上下文",
  "verb.isolate": "写入隔离",
  "verb.keep": "保留文件",
  "verb.upload-rm": "删除上传的文件",
  "verb.gc": "清理",
  "verb.repair": "修复",
  "verb.mv": "移动会话",
  "verb.import": "导入会话",
  "verb.archive": "归档",
  "verb.unarchive": "取消归档",
  "verb.pin": "置顶",
  "verb.unpin": "取消置顶",
  final: "此操作无法撤销。",
  "lead.purge": "将永久删除{what}（{size}），无法撤销。",
  "lead.restore": "将恢复{what}（{size}）。",
  "confirm.trash": "移到回收站",
  "confirm.purge": "永久删除",
  "confirm.restore": "恢复",
  "busy.trash": "正在移到回收站…",
  "busy.purge": "正在删除…",
  "busy.restore": "正在恢复…",
  "done.trash": "已将{what}移到回收站",
  "done.purge": "已永久删除{what}",
  "done.restore": "已恢复{what}",
  failed: { one: "未能完成：{reason}", other: "未能完成：{reason}另有 {more} 项。" },
  replyLost: "改动可能已经完成。请重试以确认；它不会被执行两次。",
  undoLatest: "撤销上一项改动",
  "partly.done": { one: "{done}；1 项保持原样：{reason}", other: "{done}；{count} 项保持原样。第一项：{reason}" },
  "partly.failed": "仅完成了一部分。{failed}",
  named: "“{title}”",
  sessions: " {count} 个会话",
  subagents: " {count} 个子智能体",
  both: "{first}和{second}",
  planning: "正在确认将要改动的内容…",
  changed: "会话在此期间有变化，因此未做任何改动。以下是新的计划。",
  nothing: "没有需要改动的内容。",
  warnings: "请先确认",
  stops: "将被停止的工作",
  skipped: "已跳过",
  spared: "保留",
  remarks: "说明",
  "project.mv": "项目中的文件保持原样：只移动会话。",
  "project.turn-rm": "项目中的文件保持原样：对它们做过的改动不会撤销。",
  copies: "其他会话中仍保留的副本",
  pending: "尚待完成",
  unreached: "未能完成",
  items: "会话",
  files: "{count} 个文件",
  schedules: "{count} 个自动化任务",
  pinned: "已置顶",
  archived: "已归档",
  inTrash: "在回收站中",
  "kind.fork": "分叉",
  "kind.data": "数据",
  "kind.subagent": "子智能体",
  "kind.teammate": "团队成员",
  "relation.fork": "分叉",
  "relation.parent": "父会话",
  "relation.subagent": "子智能体",
  "relation.source": "分叉来源",
  "relation.reference": "提到了它",
  "relation.shared": "共用文件",
  "relation.text": "文本相同",
  "relation.written": "在其临时文件夹中",
  escalate: "永久删除…",
  back: "返回",
  cancel: "取消",
  undo: "撤销"
};
var t4 = translator(en4, zh4);

// client/change/dialog.tsx
var import_jsx_runtime4 = require("react/jsx-runtime");
function ChangeDialog({ dialog }) {
  const { phase, error, progress } = dialog;
  const look2 = dialog.look();
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
    Modal,
    {
      className: phase === "applying" ? "dshkeep-applying" : "",
      title: look2.title,
      onClose: () => dialog.choose("cancel"),
      footer: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Buttons, { dialog, look: look2 }),
      children: /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: "dshkeep-plan", children: [
        dialog.changed && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("p", { className: "dshkeep-plan-urgent", role: "alert", children: t4("changed") }),
        phase === "planning" && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Working, { label: look2.planning ?? t4("planning"), progress }),
        phase === "applying" && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Working, { label: look2.applying ?? look2.confirm, progress }),
        error && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Problem, { remark: error }),
        look2.body
      ] })
    }
  );
}
function Buttons({ dialog, look: look2 }) {
  const { phase, choose } = dialog;
  const { permanent, aside } = look2;
  const start = (0, import_react5.useRef)(null);
  (0, import_react5.useEffect)(() => {
    if (phase !== "applying" && !document.activeElement?.closest(".dshkeep-plan")) start.current?.focus();
  }, [phase]);
  const button = (choice, focused) => ({
    ref: focused ? start : null,
    "data-modal-autofocus": focused || void 0,
    disabled: phase === "applying" || (phase === "planning" || dialog.undecided === true) && choice !== "cancel",
    onClick: () => choose(choice)
  });
  if (phase === "failed" || phase === "finished" || look2.empty) {
    return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(import_jsx_runtime4.Fragment, { children: [
      phase === "failed" && !dialog.error?.lasting && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ui.Button, { variant: "outline", ...button("retry", false), children: t("retry") }),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ui.Button, { variant: "primary", ...button("cancel", true), children: look2.close ?? t("close") })
    ] });
  }
  const cautious = permanent || phase === "planning" || dialog.changed === true || dialog.undecided === true;
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(import_jsx_runtime4.Fragment, { children: [
    aside && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      ui.Button,
      {
        className: `dshkeep-plan-aside ${aside.danger ? "dshkeep-danger" : ""}`,
        disabled: phase !== "asking",
        onClick: aside.onClick,
        children: aside.label
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(ui.Button, { variant: "outline", ...button("cancel", cautious), children: t4("cancel") }),
    /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      ui.Button,
      {
        variant: permanent ? "outline" : "primary",
        className: permanent ? "dshkeep-danger" : void 0,
        ...button("apply", !cautious),
        children: look2.confirm
      }
    )
  ] });
}

// client/change/run.ts
var dialogs = createStore(/* @__PURE__ */ new Map());
function closeDialogs() {
  for (const dialog of dialogs.getSnapshot().values()) dialog.choose("cancel");
}
var PATIENCE_MS = 400;
var serials = 0;
var underWay = /* @__PURE__ */ new Map();
async function runFlow(flow, request) {
  const key = JSON.stringify(request);
  if ([...underWay.values()].includes(key)) return null;
  const serial = ++serials;
  underWay.set(serial, key);
  let view = { phase: "planning" };
  let visible = !flow.isHarmless;
  let mustAsk = false;
  let cancelled = false;
  let answer;
  const patience = setTimeout(reveal2, PATIENCE_MS);
  const watching = { onProgress: (progress) => show({ ...view, progress }) };
  function show(next) {
    view = next;
    const look2 = () => flow.look({ ...next, request, revise });
    if (visible) dialogs.set(new Map(dialogs.getSnapshot()).set(serial, { ...next, look: look2, choose }));
  }
  function reveal2() {
    visible = true;
    show(view);
  }
  function ask(question) {
    return new Promise((resolve) => {
      answer = resolve;
      view = question;
      reveal2();
    });
  }
  function choose(choice) {
    if (view.phase === "applying") return;
    cancelled ||= choice === "cancel";
    if (cancelled) {
      close2();
      flow.onCancel?.();
    }
    answer?.(choice);
  }
  function revise(revised) {
    request = revised;
    mustAsk = true;
    show(view);
    choose("retry");
  }
  function close2() {
    clearTimeout(patience);
    underWay.delete(serial);
    visible = false;
    const rest = new Map(dialogs.getSnapshot());
    if (rest.delete(serial)) dialogs.set(rest);
  }
  async function attempt(changed2) {
    const asked2 = request;
    show({ phase: "planning", plan: view.plan });
    const plan = await flow.plan(asked2, watching);
    if (cancelled || asked2 !== request) return null;
    if ((mustAsk || !flow.isHarmless?.(plan)) && await ask({ phase: "asking", plan, changed: changed2 }) !== "apply")
      return null;
    const result2 = await apply2(plan, newTicket());
    if (result2 && flow.showsResult?.(result2)) await ask({ phase: "finished", plan, result: result2 });
    return result2;
  }
  async function apply2(plan, ticket) {
    const asked2 = request;
    show({ phase: "applying", plan });
    try {
      return await flow.apply(plan, { ...watching, ticket }).finally(signalChange);
    } catch (thrown) {
      const error = remarkOf(thrown);
      if (error.code !== "unreachable") throw thrown;
      const choice = await ask({ phase: "failed", error: { ...error, hint: t4("replyLost") } });
      return choice === "retry" && asked2 === request ? apply2(plan, ticket) : null;
    }
  }
  let result = null;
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
  close2();
  return result;
}

// client/change/subject.ts
var TITLE_LIMIT = 48;
function sessionsOf({ items }) {
  return [...new Map(items.filter((item) => item.content === "session").map((item) => [item.id, item])).values()];
}
function leaders(plan) {
  const items = sessionsOf(plan);
  const ids = new Set(items.map((item) => item.id));
  return items.filter((item) => !(isSubagent(item) && item.parent !== null && ids.has(item.parent)));
}
function subjectOf(plan) {
  const sessions = sessionsOf(plan);
  const led = leaders(plan);
  const [only] = led;
  if (only && led.length === 1)
    return withSubagents(t4("named", { title: clipped(titleOf(only)) }), sessions.length - 1);
  const subagents = sessions.filter(isSubagent).length;
  if (subagents === sessions.length) return t4("subagents", { count: subagents });
  return withSubagents(t4("sessions", { count: sessions.length - subagents }), subagents);
}
function outcomeOf({ plan, applied, unreached }) {
  const [first] = unreached;
  const count2 = unreached.length;
  if (first) {
    const failed = t4("failed", { reason: first.message, count: count2, more: count2 - 1 });
    return { text: applied ? t4("partly.failed", { failed }) : failed, complete: false };
  }
  if (!applied) return { text: t4("nothing"), complete: false };
  const done = plan.words?.done ?? t4(`done.${plan.action}`, { what: subjectOf(plan) });
  const [skipped, ...more] = plan.skipped;
  if (!skipped) return { text: done, complete: true };
  const told = { done: done.replace(/[.。]$/, ""), count: more.length + 1, reason: skipped.message };
  return { text: t4("partly.done", told), complete: false };
}
function withSubagents(first, count2) {
  return count2 === 0 ? first : t4("both", { first, second: t4("subagents", { count: count2 }) });
}
function clipped(title) {
  const characters = [...title];
  return characters.length > TITLE_LIMIT ? `${characters.slice(0, TITLE_LIMIT).join("")}…` : title;
}

// client/change/plan.tsx
var import_react18 = require("react");

// client/paged.tsx
var import_react7 = require("react");

// client/steady.ts
var import_react6 = require("react");
var MODIFIERS = ["Shift", "Control", "Meta", "Alt"];
function useSteady(box, rows, idOf2) {
  const aiming = (0, import_react6.useRef)(false);
  const [round, redraw] = (0, import_react6.useReducer)((count2) => count2 + 1, 0);
  const fresh = (0, import_react6.useMemo)(() => spotsOf(rows, idOf2), [rows, idOf2]);
  const drawn = (0, import_react6.useRef)({ spots: fresh, held: false });
  const spots = (0, import_react6.useMemo)(() => aiming.current ? inPlace(drawn.current.spots, fresh) : fresh, [fresh, round]);
  (0, import_react6.useLayoutEffect)(() => {
    drawn.current = { spots, held: spots !== fresh };
  }, [spots, fresh]);
  (0, import_react6.useEffect)(() => {
    const list = box.current;
    if (!list) return;
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    function settle() {
      if (!drawn.current.held) return;
      drawn.current = { spots: [], held: false };
      redraw();
    }
    function aim(isAiming) {
      aiming.current = isAiming;
      if (!isAiming) settle();
    }
    list.addEventListener("pointermove", () => aim(true), options);
    list.addEventListener("pointerleave", (event) => aim(event.pointerType === "touch"), { signal: listening.signal });
    list.addEventListener("wheel", settle, options);
    list.addEventListener("touchmove", settle, options);
    window.addEventListener("pointerdown", (event) => aim(list.contains(event.target)), options);
    window.addEventListener("keydown", (event) => MODIFIERS.includes(event.key) || aim(false), options);
    window.addEventListener("input", () => aim(false), options);
    keepClicksOnOneRow(list, listening.signal);
    return () => listening.abort();
  }, [box]);
  return spots;
}
function spotsOf(rows, idOf2) {
  const seen = /* @__PURE__ */ new Map();
  return rows.map((row) => {
    const id = idOf2(row);
    const count2 = (seen.get(id) ?? 0) + 1;
    seen.set(id, count2);
    return { id: `${count2} ${id}`, row };
  });
}
function inPlace(before, fresh) {
  if (before.every(({ id }, index) => id === fresh[index]?.id)) return fresh;
  const rows = new Map(fresh.map(({ id, row }) => [id, row]));
  const placed = new Set(before.map(({ id }) => id));
  return [...before.map(({ id }) => ({ id, row: rows.get(id) })), ...fresh.filter(({ id }) => !placed.has(id))];
}
function keepClicksOnOneRow(list, signal) {
  let first = null;
  function check(event) {
    const target = event.target;
    if (event.detail <= 1) {
      first = list.contains(target) ? target.closest("li, [role=option]") : null;
    } else if (first && !first.contains(target)) {
      event.stopPropagation();
      event.preventDefault();
    }
  }
  for (const type of ["mousedown", "click", "dblclick"])
    window.addEventListener(type, check, { capture: true, signal });
}

// client/paged.tsx
var import_jsx_runtime5 = require("react/jsx-runtime");
var FIRST_PAGE = 50;
var NEXT_PAGES = 200;
function PagedList({ rows, label, children }) {
  const [shown, setShown] = (0, import_react7.useState)(FIRST_PAGE);
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)(import_jsx_runtime5.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("ul", { className: "dshkeep-list", "aria-label": label, children: rows.slice(0, shown).map(children) }),
    rows.length > shown && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(ui.Button, { size: "sm", onClick: () => setShown(shown + NEXT_PAGES), children: t("more", { count: rows.length - shown }) })
  ] });
}
function LiveList({ rows, label, idOf: idOf2, children }) {
  const box = (0, import_react7.useRef)(null);
  const spots = useSteady(box, rows, idOf2);
  const heights = (0, import_react7.useRef)([]);
  (0, import_react7.useLayoutEffect)(() => {
    const drawn = box.current?.querySelectorAll(":scope > ul > li") ?? [];
    heights.current = [...drawn].map((each) => each.getBoundingClientRect().height);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { ref: box, children: /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(PagedList, { rows: spots, label, children: ({ id, row }, index) => row ? children(row, index) : /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("li", { className: "dshkeep-gap dshkeep-quiet", style: { height: heights.current[index] }, "aria-hidden": true, children: t("gap") }, id) }) });
}

// client/read/from-plan.tsx
var import_react17 = require("react");

// client/read/pane.tsx
var import_react16 = require("react");

// client/read/conversation.tsx
var import_react15 = require("react");

// client/uploads/tag.tsx
var import_react8 = require("react");

// client/uploads/words.ts
var en5 = {
  delete: "Delete {name}",
  gone: "deleted",
  evenIfShared: "Delete it from the sessions that share it too"
};
var zh5 = {
  delete: "删除 {name}",
  gone: "已删除",
  evenIfShared: "同时从共用它的会话中删除"
};
var t5 = translator(en5, zh5);

// client/uploads/tag.tsx
var import_jsx_runtime6 = require("react/jsx-runtime");
var DeleteUpload = (0, import_react8.createContext)(null);
var Listed = (0, import_react8.createContext)(null);
function Uploads({ session, children }) {
  const { value } = useLoaded(
    (0, import_react8.useCallback)(
      async (options) => session ? { session, uploads: await call("sessions", "uploads", { session }, options) } : null,
      [session]
    )
  );
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(Listed.Provider, { value: value?.session === session ? value : null, children });
}
function UploadTag({ file, name }) {
  const listed = (0, import_react8.useContext)(Listed);
  const deleteUpload2 = (0, import_react8.useContext)(DeleteUpload);
  const upload2 = listed?.uploads.find((each) => each.attachment === file.id && each.name === file.name);
  const detail = upload2?.stored === false ? t5("gone") : file.size !== null && size(file.size);
  return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)(import_jsx_runtime6.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(ui.Tag, { className: "dshkeep-clipped", children: [name, detail].filter(Boolean).join(" · ") }),
    deleteUpload2 && listed && upload2?.stored && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
      ui.Button,
      {
        size: "sm",
        title: t5("delete", { name }),
        "aria-label": t5("delete", { name }),
        onClick: () => deleteUpload2(listed.session, upload2, listed.uploads),
        children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(ui.IconTrashOutlineRegular, { size: 14 })
      }
    )
  ] });
}

// client/read/entries.ts
function entriesOf(messages) {
  const calls = /* @__PURE__ */ new Map();
  const inRow = /* @__PURE__ */ new Map();
  return messages.flatMap((message, index) => {
    const { seq, role, tool } = message;
    const nth = inRow.get(seq) ?? 0;
    inRow.set(seq, nth + 1);
    const caller = role === "tool-output" && tool?.call ? calls.get(tool.call) : void 0;
    caller?.outputs.push(message);
    if (caller) return [];
    const entry = { key: `${seq}.${nth}`, index, message, outputs: [] };
    if (role === "tool-input" && tool?.call) calls.set(tool.call, entry);
    return [entry];
  });
}
function messageOf(hit, messages) {
  const row = messages.filter(({ seq }) => seq === hit?.seq);
  const alike = row.filter(({ role }) => role === hit?.role);
  return alike.find(({ text }) => text.includes(hit?.match ?? "")) ?? alike[0] ?? row[0];
}

// client/read/highlight.ts
var NAME = "dshkeep-match";
var MOST = 200;
var UNDRAWN = /\]\((?:[^()]|\([^()]*\))*(?:\)|$)|^(?:[\s>*+-]|\d+[.)](?=\s)|\[[xX]\]|```\w*)+/gm;
function* textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode;
}
function rangesOf(element, match) {
  const nodes = [...textNodes(element)];
  const text = nodes.map((node) => node.data).join("");
  const exact = match.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = (words) => (words.match(/[\p{L}\p{N}]/gu) ?? []).join("[^\\p{L}\\p{N}]*");
  for (const pattern of [exact, loose(match), loose(uncoloured(match).replace(UNDRAWN, ""))].filter(Boolean)) {
    const ranges = [];
    for (const found of text.matchAll(new RegExp(pattern, "gu"))) {
      if (ranges.push(rangeIn(nodes, found.index, found.index + found[0].length)) === MOST) break;
    }
    if (ranges.length > 0) return ranges;
  }
  return [];
}
function rangeIn(nodes, start, end) {
  const range = new Range();
  let passed = 0;
  for (const node of nodes) {
    if (start >= passed && start < passed + node.length) range.setStart(node, start - passed);
    if (end <= passed + node.length) {
      range.setEnd(node, end - passed);
      break;
    }
    passed += node.length;
  }
  return range;
}
function highlight(element, match) {
  const paint = () => CSS.highlights?.set(NAME, new Highlight(...rangesOf(element, match)));
  const observer = new MutationObserver(paint);
  observer.observe(element, { childList: true, characterData: true, subtree: true });
  paint();
  return () => {
    observer.disconnect();
    CSS.highlights?.delete(NAME);
  };
}

// client/read/message.tsx
var import_react13 = require("react");

// client/read/attachments.tsx
var import_react11 = require("react");

// client/images/picture.tsx
var import_react9 = require("react");

// client/images/words.ts
var en6 = {
  title: "Images",
  description: "Review this session's images and take them out of context",
  loading: "Reading the images…",
  empty: "This session has no images yet. Those you upload and those a tool reads will appear here.",
  noMatch: "No image matches these filters.",
  total: "All images",
  tokens: "Tokens in context",
  estimate: "estimate",
  source: "Source",
  anySource: "Any source",
  upload: "Uploaded",
  tool: "From a tool",
  time: "Time",
  anyTime: "Any time",
  lastHour: "Past hour",
  lastDay: "Past day",
  lastWeek: "Past week",
  beforeHour: "Over an hour old",
  beforeDay: "Over a day old",
  beforeWeek: "Over a week old",
  state: "State",
  anyState: "Any state",
  "in-context": "In context",
  offloaded: "Offloaded",
  summarised: "Summarised",
  missing: "Missing",
  unreadable: "Could not load",
  shown: "{count} shown",
  select: "Select",
  all: "All",
  none: "None",
  amount: "How many",
  oldest: "Oldest {count}",
  allBut: "All but the newest {count}",
  selected: "{count} selected ({size})",
  offload: "Offload…",
  putBack: "Put back…",
  saving: "Offloading saves about {count} tokens in each request.",
  afterwards: "Estimate: offloading takes the request from {before} tokens to {after}.",
  numbered: "Image {number}",
  enlarge: "Enlarge",
  previous: "Previous image",
  next: "Next image",
  turn: "Turn {turn}",
  cost: "about {count} tokens",
  deleteStored: "Also move DSH's stored copies to the trash",
  evenIfShared: "Even those used elsewhere: offload them there too",
  deleteSource: "Also move the source files that a tool read to the trash"
};
var zh6 = {
  title: "图片",
  description: "查看本会话的图片，并将其移出上下文",
  loading: "正在读取图片…",
  empty: "本会话还没有图片。你上传的和工具读取的图片会显示在这里。",
  noMatch: "没有符合筛选条件的图片。",
  total: "全部图片",
  tokens: "上下文 token",
  estimate: "估算",
  source: "来源",
  anySource: "全部来源",
  upload: "用户上传",
  tool: "来自工具",
  time: "时间",
  anyTime: "全部时间",
  lastHour: "1 小时内",
  lastDay: "1 天内",
  lastWeek: "1 周内",
  beforeHour: "1 小时前",
  beforeDay: "1 天前",
  beforeWeek: "1 周前",
  state: "状态",
  anyState: "全部状态",
  "in-context": "在上下文中",
  offloaded: "已移出",
  summarised: "已压缩",
  missing: "文件缺失",
  unreadable: "无法加载",
  shown: "显示 {count} 张",
  select: "选择",
  all: "全部",
  none: "清除",
  amount: "数量",
  oldest: "最早 {count} 张",
  allBut: "最新 {count} 张以外",
  selected: "已选 {count} 张（{size}）",
  offload: "移出上下文…",
  putBack: "放回上下文…",
  saving: "移出后，每次请求约节省 {count} token。",
  afterwards: "估算：移出后，请求从 {before} token 降至 {after}。",
  numbered: "图片 {number}",
  enlarge: "查看大图",
  previous: "上一张",
  next: "下一张",
  turn: "第 {turn} 轮",
  cost: "约 {count} token",
  deleteStored: "同时将 DSH 保存的副本移到回收站",
  evenIfShared: "包括别处仍在使用的副本：在那里也一并移出上下文",
  deleteSource: "同时将工具读取的源文件移到回收站"
};
var t6 = translator(en6, zh6);

// client/images/picture.tsx
var import_jsx_runtime7 = require("react/jsx-runtime");
var AT_ONCE = 3;
var waiting = /* @__PURE__ */ new Set();
var running = 0;
function enqueue(job) {
  waiting.add(job);
  advance();
  return () => void waiting.delete(job);
}
function advance() {
  for (const job of waiting) {
    if (running >= AT_ONCE) return;
    waiting.delete(job);
    running += 1;
    void job().finally(() => {
      running -= 1;
      advance();
    });
  }
}
function Picture({ image, size: size2, alt }) {
  if (!image.stored) return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Blank, { label: alt });
  const url = `api/dshkeep/image?${new URLSearchParams({ attachment: image.attachment, size: size2 })}`;
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Fetched, { url, alt, queued: size2 === "thumb" }, url);
}
function Fetched({ url, alt, queued }) {
  const ref = (0, import_react9.useRef)(null);
  const [outcome, setOutcome] = (0, import_react9.useState)();
  (0, import_react9.useEffect)(() => {
    const element = ref.current;
    if (!element) return;
    const load7 = () => new Promise((resolve) => {
      element.onload = () => resolve("loaded");
      element.onerror = () => resolve("failed");
      element.src = url;
    }).then(setOutcome);
    return queued ? enqueue(load7) : void load7();
  }, [url, queued]);
  if (outcome === "failed") return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Blank, { label: alt, note: t6("unreadable") });
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("img", { ref, className: "dshkeep-picture", alt, "data-loaded": outcome, draggable: false, decoding: "async" });
}
function Blank({ label, note }) {
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("span", { className: "dshkeep-picture-blank dshkeep-quiet", role: "img", "aria-label": label, children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(PictureIcon, { size: 24 }),
    note
  ] });
}
function PictureIcon({ size: size2 = 16 }) {
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("svg", { width: size2, height: size2, viewBox: "0 0 24 24", fill: "none", stroke: "currentColor", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("g", { strokeWidth: 1.4, strokeLinejoin: "round", children: [
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("rect", { x: "3", y: "4", width: "18", height: "16", rx: "3.5" }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("circle", { cx: "8.75", cy: "9.5", r: "1.5" }),
    /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("path", { d: "m4 18 5-4 3 2.5 4.5-5 4.5 4.5" })
  ] }) });
}

// client/read/target.ts
var import_react10 = require("react");
var InBackup = (0, import_react10.createContext)(void 0);
var isConversation = ({ content }) => content === "session" || content === "turns";

// client/read/attachments.tsx
var import_jsx_runtime8 = require("react/jsx-runtime");
function Attachments({ attachments }) {
  if (attachments.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("div", { className: "dshkeep-read-files", children: attachments.map(
    (each, index) => each.is_image ? /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Image, { image: each }, `${index}:${each.id}`) : /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(UploadTag, { file: each, name: each.name ?? t2("file") }, index)
  ) });
}
function Image({ image }) {
  const [large, setLarge] = (0, import_react11.useState)(false);
  const [source, setSource] = (0, import_react11.useState)();
  const backup = (0, import_react11.useContext)(InBackup);
  (0, import_react11.useEffect)(() => {
    const wanted = { attachment: image.id, size: large ? "full" : "thumb" };
    return enqueue(
      () => (backup ? call("sessions", "backupPicture", { ...wanted, backup }) : call("core", "picture", wanted)).then(
        ({ type, data }) => setSource(`data:${type};base64,${data}`),
        () => setSource(null)
      )
    );
  }, [image.id, large, backup]);
  const name = image.name ?? t2("image");
  if (source === null) return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(ui.Tag, { className: "dshkeep-clipped", children: `${name} · ${t2("noImage")}` });
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
    "button",
    {
      type: "button",
      className: "dshkeep-read-image",
      title: name,
      "aria-expanded": large,
      onClick: () => setLarge(!large),
      children: source && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("img", { src: source, alt: name })
    }
  );
}

// client/read/markdown.tsx
var import_react12 = require("react");
var import_jsx_runtime9 = require("react/jsx-runtime");
var LONGEST = 1e5;
var WEDGE = "⁠";
function Markdown({ text, compact = false }) {
  if (!ui.MarkdownText || text.length > LONGEST) return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("div", { className: "dshkeep-read-plain", children: text });
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Drawn, { text: text.replaceAll("![", `!${WEDGE}[`), compact });
}
function Drawn({ text, compact }) {
  const box = (0, import_react12.useRef)(null);
  const labels = (0, import_react12.useMemo)(
    () => ({
      code: {
        copyLabel: t2("code.copy"),
        copiedLabel: t2("copied"),
        toolbarLabels: { codeLabel: t2("code"), wrapLabel: t2("code.wrap"), unwrapLabel: t2("code.unwrap") }
      },
      footnotes: t2("footnotes")
    }),
    [useStore(language)]
  );
  (0, import_react12.useLayoutEffect)(() => {
    const element = box.current;
    if (!element || !text.includes(WEDGE)) return;
    removeWedges(element);
    const observer = new MutationObserver(() => removeWedges(element));
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, [text]);
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("div", { ref: box, children: /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(ui.MarkdownText, { text, labels, variant: compact ? "compact" : "body" }) });
}
function removeWedges(element) {
  for (const node of textNodes(element)) {
    if (!node.data.includes(WEDGE)) continue;
    const wasImage = node.nextSibling?.nodeName === "A" && node.data.endsWith(`!${WEDGE}`);
    node.data = (wasImage ? node.data.slice(0, -2) : node.data).replaceAll(WEDGE, "");
  }
}

// client/read/message.tsx
var import_jsx_runtime10 = require("react/jsx-runtime");
var PREVIEW = 160;
function EntryView({ entry, found, onSubagent }) {
  const { message, outputs } = entry;
  const { subagent } = message;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(
    "div",
    {
      className: "dshkeep-read-message",
      "data-key": entry.key,
      "data-index": entry.index,
      "data-seq": message.seq,
      "data-turn": message.turn,
      "data-role": message.role,
      "aria-current": found ? true : void 0,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Body, { message, outputs, found }),
        /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Attachments, { attachments: [message, ...outputs].flatMap((each) => each.attachments) }),
        subagent && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(ui.Button, { size: "sm", variant: "outline", onClick: () => onSubagent(subagent.id, message.seq), children: [
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "dshkeep-clipped", children: message.role === "subagent" ? t2("subagent", { title: titleOf({ title: subagent.label }) }) : t2("sender") }),
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(ui.IconChevronRightOutlineRegular, { size: 12 })
        ] })
      ]
    }
  );
}
function Body({ message, outputs, found }) {
  const { role, text, tool, error } = message;
  const said = (part, drawn, key) => part.text && /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { "data-found": part === found || void 0, children: [
    drawn,
    part.omitted > 0 && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "dshkeep-quiet", children: t2("omitted", { count: part.omitted }) })
  ] }, key);
  switch (role) {
    case "turn":
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { className: "dshkeep-read-turn dshkeep-quiet", children: [
        t2("turn", { turn: message.turn ?? "" }),
        " · ",
        dateTime(message.time)
      ] });
    case "prompt":
      return said(message, /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "dshkeep-read-prompt dshkeep-read-plain", children: text }));
    case "reply":
      return said(message, /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Markdown, { text }));
    case "reasoning":
    case "notice":
    case "summary":
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Fold, { name: t2(role), preview: text, unfolded: found !== void 0, children: said(message, /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Markdown, { text, compact: true })) });
    case "tool-input":
    case "tool-output":
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
        Fold,
        {
          name: `${tool?.parent ? "↳ " : ""}${tool?.name ?? t2("output")}`,
          preview: tool?.summary ?? "",
          failed: [message, ...outputs].some((each) => each.tool?.failed),
          unfolded: found !== void 0,
          children: [message, ...outputs].map(
            (part, index) => said(part, /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("pre", { className: "dshkeep-code", children: uncoloured(part.text) }), index)
          )
        }
      );
    case "error":
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: error?.kind === "aborted" ? "dshkeep-quiet" : "dshkeep-problem", children: [endingOf(error?.kind ?? ""), text, error?.code && `(${error.code})`].filter(Boolean).join(" ") });
    case "deleted":
    case "inherited":
    case "damage":
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: role === "damage" ? "dshkeep-problem" : "dshkeep-quiet", children: t2(role) });
    case "subagent":
      return null;
  }
}
function Fold({ name, preview, failed, unfolded, children }) {
  const [open, setOpen] = (0, import_react13.useState)(unfolded);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("button", { type: "button", className: "dshkeep-read-fold", "aria-expanded": open, onClick: () => setOpen(!open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Chevron, { size: 12 }),
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { children: name }),
      failed && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(ui.Tag, { tone: "danger", children: t2("failed") }),
      !open && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "dshkeep-clipped dshkeep-quiet", children: preview.slice(0, PREVIEW) })
    ] }),
    open && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "dshkeep-read-unfolded", children })
  ] });
}

// client/read/scrolling.tsx
var import_react14 = require("react");
var NEAR = 1e3;
var FAR = 3 * NEAR;
var entriesIn = (box) => [...box.querySelectorAll(":scope > [data-key]")];
var bottomOf = (entry) => entry.offsetTop + entry.offsetHeight;
function entriesInView(box) {
  const { scrollTop, clientHeight } = box;
  return entriesIn(box).filter(
    (entry) => bottomOf(entry) > scrollTop + 1 && entry.offsetTop < scrollTop + clientHeight
  );
}
function isNear(box, side) {
  const room = side === "before" ? box.scrollTop : box.scrollHeight - box.scrollTop - box.clientHeight;
  return box.clientHeight > 0 && room < NEAR;
}
function farBehind(box, side, total2) {
  const entries = entriesIn(box);
  if (side === "after") return Number(entries.find((each) => bottomOf(each) > box.scrollTop - FAR)?.dataset.index ?? 0);
  const beyond2 = entries.find((each) => each.offsetTop > box.scrollTop + box.clientHeight + FAR);
  return total2 - Number(beyond2?.dataset.index ?? total2);
}
function scrollTo(box, { around, turn, end }, match) {
  const entries = entriesIn(box);
  if (around != null) {
    const found = box.querySelector(":scope > [aria-current]");
    const entry = found ?? entries.findLast((each) => Number(each.dataset.seq) <= around);
    box.scrollTop = (entry?.offsetTop ?? 0) - box.clientHeight / 4;
    const text = found?.querySelector("[data-found]");
    const [range] = text && match ? rangesOf(text, match) : [];
    if (range) reveal(box, range);
  } else if (turn != null) {
    box.scrollTop = entries.find((each) => Number(each.dataset.turn) >= turn)?.offsetTop ?? box.scrollHeight;
  } else box.scrollTop = end ? box.scrollHeight : 0;
}
function reveal(box, range) {
  for (const scroller of [range.startContainer.parentElement?.closest("pre"), box]) {
    if (!scroller) continue;
    const below = range.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    if (below > scroller.clientHeight * 0.75) scroller.scrollTop += below - scroller.clientHeight / 2;
  }
}
var Steady = class extends import_react14.Component {
  getSnapshotBeforeUpdate() {
    const box = this.props.box.current;
    return new Map(box ? entriesInView(box).map((each) => [each.dataset.key, each.offsetTop - box.scrollTop]) : []);
  }
  componentDidUpdate(_props, _state, tops) {
    const box = this.props.box.current;
    const anchor = box && entriesIn(box).find((each) => tops.has(each.dataset.key));
    if (!box || !anchor) return;
    const top = anchor.offsetTop - (tops.get(anchor.dataset.key) ?? 0);
    if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
  }
  render() {
    return this.props.children;
  }
};

// client/read/conversation.tsx
var import_jsx_runtime11 = require("react/jsx-runtime");
function Conversation({ box, source, hit, onSubagent }) {
  const { pages, place, error, gone } = useStore(source);
  const messages = (0, import_react15.useMemo)(() => pages.flatMap((page) => page.messages), [pages]);
  const entries = (0, import_react15.useMemo)(() => entriesOf(messages), [messages]);
  const found = messageOf(hit, messages);
  const about = pages[0]?.session;
  const backup = (0, import_react15.useContext)(InBackup);
  const hasFiles = messages.some((message) => message.attachments.some((each) => !each.is_image));
  const match = found && hit?.match;
  function fill() {
    const element = box.current;
    if (!element) return;
    for (const side of ["after", "before"])
      if (isNear(element, side)) source.extend(side, () => farBehind(element, side, messages.length));
  }
  function jumpToEnds(event) {
    if (event.target !== box.current || event.shiftKey || event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    source.go({ end: event.key === "End" });
  }
  (0, import_react15.useEffect)(() => {
    function refresh2() {
      const seqs = (box.current ? entriesInView(box.current) : []).map((entry) => Number(entry.dataset.seq));
      source.refresh(seqs.find((seq) => seq >= 0));
    }
    return together(...[changes, activity, language].map((each) => each.subscribe(refresh2)));
  }, [box, source]);
  (0, import_react15.useLayoutEffect)(() => {
    if (box.current && place) scrollTo(box.current, place, match);
  }, [place]);
  (0, import_react15.useLayoutEffect)(() => {
    const entry = found && box.current?.querySelector(":scope > [aria-current]");
    return entry && match ? highlight(entry, match) : void 0;
  }, [box, found, match]);
  (0, import_react15.useEffect)(fill);
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Steady, { box, children: /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(
    "div",
    {
      ref: box,
      className: "dshkeep-read-scroll",
      role: "region",
      "aria-label": t2("messages"),
      tabIndex: 0,
      onScroll: fill,
      onKeyDown: jumpToEnds,
      children: [
        error && /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Problem, { remark: error }),
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => source.refresh(void 0), children: t("retry") })
        ] }),
        gone && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { className: "dshkeep-quiet", children: t2("gone") }),
        !error && !gone && pages.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Working, { label: t2("loading") }),
        pages.length > 0 && messages.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("p", { className: "dshkeep-quiet", children: t2("empty") }),
        /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Uploads, { session: about && !about.item && !backup && hasFiles ? about.id : null, children: entries.map((entry) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
          EntryView,
          {
            entry,
            found: [entry.message, ...entry.outputs].find((each) => each === found),
            onSubagent
          },
          entry.key
        )) })
      ]
    }
  ) });
}

// client/read/pages.ts
var PAGE = 60;
var REFRESHED_PAGE = 160;
var GONE = ["unknown-id", "not-in-trash"];
function pagesOf({ session, item = null, backup }) {
  const shown = createStore({ pages: [] });
  let reading;
  let wanted = {};
  let wasLive = false;
  async function read(where, arrange) {
    reading?.abort();
    const own = new AbortController();
    reading = own;
    const asked2 = { session, item, count: PAGE, ...where };
    const options = { signal: own.signal };
    const answer = backup ? call("sessions", "backupRead", { ...asked2, backup }, options) : call("sessions", "read", asked2, options);
    const next = await answer.then(
      (page) => {
        wasLive ||= page.session.item === null;
        return wasLive && page.session.item !== null ? { pages: [], gone: true } : arrange(page);
      },
      (thrown) => {
        const error = remarkOf(thrown);
        return GONE.includes(error.code) ? { pages: [], gone: true } : { pages: [], error };
      }
    );
    if (own.signal.aborted) return;
    reading = void 0;
    const { pages } = shown.getSnapshot();
    if (next.error?.code === "log-rewritten") refresh2(pages[Math.floor(pages.length / 2)]?.messages[0]?.seq);
    else shown.set(next);
  }
  function go(place) {
    const own = { ...place };
    wanted = own;
    void read(own, (page) => ({ pages: [page], place: own }));
  }
  function refresh2(around) {
    if (around === void 0 || shown.getSnapshot().place !== wanted) go(wanted);
    else void read({ around, count: REFRESHED_PAGE }, (page) => ({ pages: [page], place: wanted }));
  }
  function extend(side, spare) {
    const { pages } = shown.getSnapshot();
    const cursor = pages.at(side === "before" ? 0 : -1)?.[side];
    if (reading || !cursor) return;
    void read({ cursor }, (page) => {
      const farFirst = side === "after" ? [...pages] : [...pages].reverse();
      let left2 = spare();
      while (farFirst[0] && farFirst[0].messages.length <= left2) left2 -= farFirst.shift()?.messages.length ?? 0;
      return { pages: side === "after" ? [...farFirst, page] : [page, ...farFirst.reverse()], place: wanted };
    });
  }
  return { ...shown, go, refresh: refresh2, extend, stop: () => reading?.abort() };
}

// client/read/pane.tsx
var import_jsx_runtime12 = require("react/jsx-runtime");
var KINDS = ["fork", "subagent", "teammate"];
var COPIED_MS = 2e3;
function Pane({ target, ...props }) {
  const [trail, setTrail] = (0, import_react16.useState)([target]);
  const here = trail.at(-1) ?? target;
  const earlier = trail.slice(0, -1);
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
    Stop,
    {
      ...props,
      target: here,
      onFollow: (session, place) => setTrail([...earlier, { ...here, place, focus: true }, { session, backup: here.backup, focus: true }]),
      onBack: earlier.length > 0 ? () => setTrail(earlier) : void 0
    },
    trail.length
  );
}
function Stop({ target, actions, onClose, onFollow, onBack }) {
  const box = (0, import_react16.useRef)(null);
  const [source] = (0, import_react16.useState)(() => pagesOf(target));
  const [problem, setProblem] = (0, import_react16.useState)();
  const { pages } = useStore(source);
  const about = pages[0]?.session;
  const remarks = new Map(pages.flatMap((page) => page.remarks).map((remark) => [remark.message, remark]));
  (0, import_react16.useEffect)(() => {
    source.go(target.place ?? {});
    if (target.focus) box.current?.focus();
    return source.stop;
  }, [source, target]);
  function reading() {
    const entries = box.current ? entriesInView(box.current) : [];
    return (entries.find((entry) => entry.ariaCurrent) ?? entries[0])?.dataset ?? {};
  }
  function turn() {
    const atStart = !target.hit && !pages[0]?.before && box.current?.scrollTop === 0;
    return !atStart && Number(reading().turn) || null;
  }
  function attempt(work) {
    setProblem(void 0);
    work.catch((error) => setProblem(remarkOf(error)));
  }
  function backOnEscape(event) {
    if (event.key !== "Escape" || !onBack) return;
    event.preventDefault();
    onBack();
  }
  const kind = KINDS.find((each) => each === about?.kind);
  const parent = about?.parent;
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("section", { className: "dshkeep-read", "aria-label": t2("pane"), onKeyDown: backOnEscape, children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshkeep-read-head", children: [
      onBack && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Button, { size: "sm", icon: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.IconChevronLeftOutlineRegular, { size: 14 }), onClick: onBack, children: t2("back") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("span", { className: "dshkeep-clipped dshkeep-read-title", children: about && titleOf(about) }),
      kind && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Tag, { children: t2(`kind.${kind}`) }),
      about?.archived && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Tag, { children: t2("archived") }),
      target.backup && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Tag, { tone: "info", children: t2("inBackup") }),
      about?.item && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Tag, { tone: "warning", children: about.deleted_turns.length > 0 ? t2("deletedTurns", { count: about.deleted_turns.length }) : t2("trashed") }),
      onClose && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Button, { size: "sm", className: "dshkeep-end", "aria-label": t2("close"), title: t2("close"), onClick: onClose, children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.IconCloseOutlineRegular, { size: 14 }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshkeep-read-head", children: [
      parent && about.parent_title !== null && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
        "button",
        {
          type: "button",
          className: "dshkeep-row-button dshkeep-clipped",
          onClick: () => onFollow(parent, { around: Math.max(0, Number(reading().seq ?? 0)) }),
          children: t2("parent", { title: about.parent_title })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Jumps, { go: source.go })
    ] }),
    [...remarks.values(), ...problem ? [problem] : []].map((remark) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Problem, { remark }, remark.message)),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(InBackup.Provider, { value: target.backup, children: /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      Conversation,
      {
        box,
        source,
        hit: target.hit,
        onSubagent: (id, around) => onFollow(id, { around })
      }
    ) }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { className: "dshkeep-bar dshkeep-read-actions", children: [
      about && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Copy, { about, backup: target.backup, attempt }),
      about && actions?.({ about, turn })
    ] })
  ] });
}
function Jumps({ go }) {
  const [typed, setTyped] = (0, import_react16.useState)("");
  function submit(event) {
    event.preventDefault();
    if (Number(typed) > 0) go({ turn: Number(typed) });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("form", { className: "dshkeep-read-head dshkeep-end", onSubmit: submit, children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Button, { type: "button", size: "sm", onClick: () => go({}), children: t2("start") }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Button, { type: "button", size: "sm", onClick: () => go({ end: true }), children: t2("end") }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
      "input",
      {
        className: "dshkeep-choice dshkeep-read-turn-field",
        inputMode: "numeric",
        enterKeyHint: "go",
        maxLength: 9,
        "aria-label": t2("goTo"),
        placeholder: t2("goTo"),
        value: typed,
        onChange: (event) => setTyped(event.target.value.normalize("NFKC").replace(/\D/g, ""))
      }
    )
  ] });
}
function Copy({ about, backup, attempt }) {
  const [copied, setCopied] = (0, import_react16.useState)(false);
  async function copy() {
    const { text } = await (backup ? call("sessions", "backupMarkdown", { session: about.id, backup }) : call("sessions", "markdown", { session: about.id, item: about.item }));
    if (!await ui.writeClipboard(text)) throw new Error(t2("notCopied"));
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ui.Button, { size: "sm", "aria-live": "polite", onClick: () => attempt(copy()), children: t2(copied ? "copied" : "copy") });
}

// client/read/from-plan.tsx
var import_jsx_runtime13 = require("react/jsx-runtime");
function ReadFromPlan({ target, title }) {
  const [shown, show] = (0, import_react17.useState)();
  if (!useStore(state)?.components.includes("sessions")) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(import_jsx_runtime13.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
      "button",
      {
        type: "button",
        className: "dshkeep-row-button",
        "aria-label": t2("readTitle", { title }),
        "aria-haspopup": "dialog",
        onClick: () => show({ ...target, focus: true }),
        children: t2("read")
      }
    ),
    shown && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Modal, { className: "dshkeep-read-dialog", title: t2("read"), onClose: () => show(void 0), children: /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Pane, { target: shown }) })
  ] });
}

// client/change/plan.tsx
var import_jsx_runtime14 = require("react/jsx-runtime");
var remarkActions = /* @__PURE__ */ new Map();
function addRemarkAction(code, View) {
  remarkActions.set(code, View);
  return () => void remarkActions.delete(code);
}
function RemarkAction({ remark }) {
  const View = remarkActions.get(remark.code);
  return View ? /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(View, { remark }) : null;
}
function PlanView({ plan, turn }) {
  const empty = plan.items.length === 0;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)(import_jsx_runtime14.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Remarks, { title: t4("warnings"), remarks: plan.warnings, urgent: true }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "dshkeep-plan-lead", children: empty ? t4("nothing") : plan.words?.lead ?? t4(`lead.${plan.action}`, { what: subjectOf(plan), size: size(plan.bytes) }) }),
    plan.words && plan.action === "purge" && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { className: "dshkeep-plan-urgent", children: t4("final") }),
    !empty && (plan.verb === "mv" || plan.verb === "turn-rm") && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("p", { children: t4(`project.${plan.verb}`) }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Remarks, { title: t4("stops"), remarks: plan.stops, urgent: true }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Remarks, { title: t4("skipped"), remarks: plan.skipped, urgent: true }),
    !empty && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("div", { className: "dshkeep-plan-items", children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(PagedList, { rows: plan.items, label: t4("items"), children: (item, index) => /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ItemRow, { item, turn }, index) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Copies, { copies: plan.copies }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Remarks, { title: t4("spared"), remarks: plan.spared }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Remarks, { title: t4("remarks"), remarks: plan.remarks })
  ] });
}
function Remarks({ title, remarks, urgent = false }) {
  if (remarks.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Section, { title, urgent, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(PagedList, { rows: remarks, label: title, children: (remark, index) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(RemarkText, { remark }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(RemarkAction, { remark })
  ] }, index) }) });
}
function Copies({ copies }) {
  if (copies.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Section, { title: t4("copies"), urgent: false, children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(PagedList, { rows: copies, label: t4("copies"), children: (copy, index) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { className: "dshkeep-plan-line", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "dshkeep-clipped", children: titleOf(copy) }),
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4(`relation.${copy.relation}`) }),
    copy.trashed && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4("inTrash") })
  ] }, index) }) });
}
function Section({ title, urgent, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("section", { className: "dshkeep-plan-section", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("h3", { className: urgent ? "dshkeep-plan-urgent" : void 0, children: [
      urgent && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.IconWarningOutlineRegular, { size: 14 }),
      title
    ] }),
    children
  ] });
}
function ItemRow({ item, turn }) {
  const [open, setOpen] = (0, import_react18.useState)(false);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { className: "dshkeep-plan-item", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("button", { type: "button", className: "dshkeep-plan-line", "aria-expanded": open, onClick: () => setOpen(!open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Chevron, { size: 12 }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "dshkeep-clipped", children: titleOf(item) }),
      item.kind !== "session" && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4(`kind.${item.kind}`) }),
      item.what && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { tone: "info", children: item.what }),
      item.pinned && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4("pinned") }),
      item.archived && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4("archived") }),
      item.schedules > 0 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(ui.Tag, { children: t4("schedules", { count: item.schedules }) }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("span", { className: "dshkeep-quiet dshkeep-plan-size", children: [
        item.files > 0 && `${t4("files", { count: item.files })} · `,
        item.files + item.bytes > 0 && size(item.bytes)
      ] })
    ] }),
    isConversation(item) && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(
      ReadFromPlan,
      {
        title: titleOf(item),
        target: { session: item.id, item: item.item, place: { turn: turn ?? null } }
      }
    ),
    open && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("div", { className: "dshkeep-plan-paths dshkeep-quiet", children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(PagedList, { rows: item.paths, label: titleOf(item), children: ({ path, bytes }) => /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "dshkeep-code", children: path }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { className: "dshkeep-plan-size", children: size(bytes) })
    ] }, path) }) })
  ] });
}

// client/change/reopen.ts
var left = null;
var sessionIn = (items, id) => items.find((each) => each.content === "session" && each.id === id);
function noteScreen(items) {
  left = sessionIn(items, sessionOnScreen())?.id ?? left;
}
async function reopenIfBack(ctx, { plan, unreached }) {
  const back = plan.action === "restore" && unreached.length === 0 && sessionIn(plan.items, left);
  if (!back || back.archived) return;
  left = null;
  await refreshSessions(ctx);
  ctx.uiWorkspace.openSession(back.id);
}

// client/change/verbs.tsx
var import_jsx_runtime15 = require("react/jsx-runtime");
var toast = createStore(null);
var latest = createStore(null);
function undo({ operation }) {
  toast.set(null);
  if (operation) void runChange("core", { verb: "undo", operation });
}
function runChange(name, asked2, { alwaysAsk, Options: Options3, question, reword } = {}) {
  const component = name;
  return runFlow(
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
      look: (step) => look(step, Options3)
    },
    asked2
  );
}
function look({ phase, request, plan, result, revise }, Options3) {
  const action = plan?.action ?? expectedAction(request);
  const permanent = action === "purge";
  const isUndo = plan ? action === "restore" && plan.items[0]?.content === "placed" : request.verb === "undo";
  const words = isUndo ? { title: t4("undo"), confirm: t4("undo") } : plan?.words;
  return {
    title: words?.title ?? titleFor(request, plan, action),
    confirm: words?.confirm ?? t4(`confirm.${action}`),
    applying: t4(`busy.${action}`),
    permanent,
    empty: plan?.items.length === 0,
    aside: request.verb === "rm" ? {
      label: t4(permanent ? "back" : "escalate"),
      danger: !permanent,
      onClick: () => revise({ ...request, purge: !permanent })
    } : void 0,
    body: result ? /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(import_jsx_runtime15.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Remarks, { title: t4("unreached"), remarks: result.unreached, urgent: true }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Remarks, { title: t4("pending"), remarks: result.pending }),
      /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Copies, { copies: result.copies })
    ] }) : /* @__PURE__ */ (0, import_jsx_runtime15.jsxs)(import_jsx_runtime15.Fragment, { children: [
      Options3 && phase !== "applying" && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Options3, { request, plan, revise }),
      plan && /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(PlanView, { plan, turn: request.verb === "turn-rm" ? request.turns[0] : void 0 })
    ] })
  };
}
function titleFor({ verb }, plan, action) {
  if (verb !== "rm" && verb !== "undo" && verb !== "restore" && verb !== "purge") return t4(`verb.${verb}`);
  return t4(`title.${action}`, { count: plan && leaders(plan).length || 1, what: plan ? subjectOf(plan) : "" });
}
function expectedAction(request) {
  if (request.verb === "undo" || request.verb === "restore") return "restore";
  return request.verb === "purge" || "purge" in request && request.purge ? "purge" : "trash";
}

// client/change/overlay.tsx
var import_jsx_runtime16 = require("react/jsx-runtime");
var UNDO_MS = 1e4;
var NOTICE_MS = 3e3;
function ChangeOverlay() {
  const open = useStore(dialogs);
  const result = useStore(toast);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)(import_jsx_runtime16.Fragment, { children: [
    [...open].map(([serial, dialog]) => /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ChangeDialog, { dialog }, serial)),
    result && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ResultToast, { result }, result.operation)
  ] });
}
function ResultToast({ result }) {
  const { undoable } = result;
  (0, import_react19.useEffect)(() => {
    const frame = requestAnimationFrame(() => undoable && focusToastAction(t4("undo")));
    rescueFocus();
    return () => {
      cancelAnimationFrame(frame);
      rescueFocus();
    };
  }, [undoable]);
  const { text, complete } = outcomeOf(result);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(
    ui.Toast,
    {
      text,
      tone: complete ? "success" : void 0,
      icon: /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ui.IconWarningOutlineRegular, {}),
      holdMs: undoable || !complete ? UNDO_MS : NOTICE_MS,
      actions: undoable ? [{ label: t4("undo"), onClick: () => undo(result) }] : [],
      onDone: () => toast.set(null)
    }
  );
}
function UndoLatest() {
  const result = useStore(latest);
  if (!result?.undoable) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(ui.Button, { size: "sm", variant: "outline", title: outcomeOf(result).text, onClick: () => undo(result), children: t4("undoLatest") });
}

// client/change/style.css
var style_default = ".dshkeep-plan {\n  display: flex;\n  flex-direction: column;\n  gap: 12px;\n  font-size: 13px;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n}\n.dshkeep-plan p {\n  margin: 0;\n}\n.dshkeep-plan-lead {\n  font-size: 14px;\n  line-height: 22px;\n}\n.dshkeep-plan-section h3 {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  margin: 0 0 2px;\n  font-size: 13px;\n  font-weight: 500;\n}\n.dshkeep-plan-urgent {\n  color: var(--dsw-alias-state-warn-label);\n}\n.dshkeep-plan-items {\n  max-height: 264px;\n  padding: 4px;\n  overflow-y: auto;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-md);\n}\n.dshkeep-plan-item {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr) auto;\n}\n.dshkeep-plan-line {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  white-space: nowrap;\n}\n.dshkeep-plan-line > :not(.dshkeep-clipped) {\n  flex: none;\n}\nbutton.dshkeep-plan-line {\n  box-sizing: border-box;\n  width: 100%;\n  padding: 6px 8px;\n  border: 0;\n  border-radius: var(--dsw-radius-sm);\n  outline-offset: -2px;\n  background: none;\n  color: inherit;\n  font: inherit;\n  cursor: pointer;\n}\nbutton.dshkeep-plan-line:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.dshkeep-plan-size {\n  flex: none;\n  margin-left: auto;\n  padding-left: 12px;\n}\n.dshkeep-plan-paths {\n  grid-column: 1 / -1;\n  padding: 0 8px 6px 26px;\n}\n.dshkeep-plan-paths li {\n  display: flex;\n  padding: 2px 0;\n}\n.dshkeep-plan-aside {\n  margin: 0 auto 0 -14px;\n}\n/* A change that has begun cannot be cancelled, so the dialog does not offer to close. */\n.dshkeep-applying button[aria-label] {\n  visibility: hidden;\n}\n";

// client/change/index.ts
function mountChanges(ctx) {
  function reopen() {
    const result = latest.getSnapshot();
    if (result) reopenIfBack(ctx, result).catch(console.error);
  }
  return together(
    latest.subscribe(reopen),
    addStyle(style_default),
    seat(ctx, "shell.overlay", { id: "dshkeep.change" }, ChangeOverlay),
    dismissAll
  );
}
function dismissAll() {
  closeDialogs();
  toast.set(null);
}

// client/settings/fields.tsx
var import_react20 = require("react");

// client/settings/words.ts
var en7 = {
  scratchCollectMinutes: "Minutes between collections",
  "scratchCollectMinutes.note": "Zero turns automatic collection off. A running session's folder is never touched.",
  scratchEmptyMinutes: "Minutes before an empty folder is removed",
  "scratchEmptyMinutes.note": "It is made again when it is needed.",
  scratchGoneHours: "Hours before a missing session's folder goes to the trash",
  "scratchGoneHours.note": "Counted from when the session was first found missing.",
  retention: "Delete by age, without asking",
  "retention.note": "Never a pinned, open or scheduled session, or one with scratch files that were never kept.",
  retainSubagentDays: "Days before a finished subagent goes to the trash",
  "retainSubagentDays.note": "Counted from its last activity. Zero means never.",
  retainArchivedDays: "Days before an archived session goes to the trash",
  "retainArchivedDays.note": "Counted from its last activity. Zero means never.",
  retainTrashDays: "Days before what is in the trash is deleted for good",
  "retainTrashDays.note": "This cannot be undone. Zero means never.",
  backupFolder: "Back up daily to",
  "backupFolder.note": "The whole path of a new or empty folder, best on another drive. What is deleted here stays there.",
  restartWaitMinutes: "Minutes to wait for running work",
  "restartWaitMinutes.note": "After that, a restart gives up and says so.",
  settings: "Settings",
  diagnostics: "Diagnostics",
  refused: "DSH did not accept this value.",
  deleting: "Deleting",
  entryPoints: "Show in the page",
  folders: "Folders",
  hostsOwn: "DSH's own",
  confirmBeforeDelete: "Ask before moving to the trash",
  "confirmBeforeDelete.note": "Deleting several sessions, deleting permanently, or stopping running work always asks.",
  stopActivity: "Stop running work",
  "stopActivity.note": "When off, a busy session is refused instead.",
  blockActive: "Protect open sessions",
  "blockActive.note": "Refuse every session that DSH has open, even an idle one.",
  cleanWorkspaceRegistry: "Clean the workspace list",
  "cleanWorkspaceRegistry.note": "Remove a deleted session's place, pin and archive mark. Deleting permanently always does.",
  cleanProjectionCache: "Clean the session cache",
  "cleanProjectionCache.note": "Remove DSH's cached summary of a deleted session. Deleting permanently always does.",
  showMenuItem: "Delete session",
  "showMenuItem.note": "In the menu of each session in the sidebar, and in its header.",
  showManager: "Session manager",
  "showManager.note": "At the foot of the sidebar.",
  showSubagentChip: "Subagent clean-up",
  "showSubagentChip.note": "In the header of a session that has subagents.",
  sessionsRoot: "Sessions folder",
  "sessionsRoot.note": "Where the session logs are.",
  storagesRoot: "Storages folder",
  "storagesRoot.note": "Where the workspace list, schedules and cache are."
};
var zh7 = {
  scratchCollectMinutes: "回收间隔（分钟）",
  "scratchCollectMinutes.note": "设为 0 可关闭自动回收。运行中会话的文件夹不会被改动。",
  scratchEmptyMinutes: "空文件夹保留时间（分钟）",
  "scratchEmptyMinutes.note": "需要时会重新创建。",
  scratchGoneHours: "会话消失多久后将其文件夹移到回收站（小时）",
  "scratchGoneHours.note": "从首次发现会话消失时算起。",
  retention: "按时间自动删除，不再询问",
  "retention.note": "不会删除置顶、已打开、有自动化任务或有未保留临时文件的会话。",
  retainSubagentDays: "已完成的子智能体多少天后移到回收站",
  "retainSubagentDays.note": "从最后活动算起。0 表示从不。",
  retainArchivedDays: "已归档的会话多少天后移到回收站",
  "retainArchivedDays.note": "从最后活动算起。0 表示从不。",
  retainTrashDays: "回收站中的内容多少天后永久删除",
  "retainTrashDays.note": "无法撤销。0 表示从不。",
  backupFolder: "每日备份到",
  "backupFolder.note": "新文件夹或空文件夹的完整路径，最好在另一块硬盘上。此处删除的内容在备份中仍会保留。",
  restartWaitMinutes: "等待正在进行的工作（分钟）",
  "restartWaitMinutes.note": "超过这个时间，重启会放弃并说明原因。",
  settings: "设置",
  diagnostics: "诊断",
  refused: "DSH 未接受这个值。",
  deleting: "删除",
  entryPoints: "在页面中显示",
  folders: "文件夹",
  hostsOwn: "与 DSH 相同",
  confirmBeforeDelete: "移到回收站前先确认",
  "confirmBeforeDelete.note": "删除多个会话、永久删除或需要停止工作时，总会先确认。",
  stopActivity: "停止正在运行的工作",
  "stopActivity.note": "关闭后，将拒绝删除正在工作的会话。",
  blockActive: "保护已打开的会话",
  "blockActive.note": "拒绝删除 DSH 已打开的任何会话，即使它处于空闲状态。",
  cleanWorkspaceRegistry: "清理工作区列表",
  "cleanWorkspaceRegistry.note": "移除已删除会话的位置、置顶和归档标记。永久删除时总会清理。",
  cleanProjectionCache: "清理会话缓存",
  "cleanProjectionCache.note": "移除 DSH 为已删除会话缓存的摘要。永久删除时总会清理。",
  showMenuItem: "删除会话",
  "showMenuItem.note": "位于侧边栏每个会话的菜单中，以及会话标题栏中。",
  showManager: "会话管理",
  "showManager.note": "位于侧边栏底部。",
  showSubagentChip: "子智能体清理",
  "showSubagentChip.note": "位于有子智能体的会话顶部。",
  sessionsRoot: "会话文件夹",
  "sessionsRoot.note": "会话日志所在的位置。",
  storagesRoot: "存储文件夹",
  "storagesRoot.note": "工作区列表、自动化任务和缓存所在的位置。"
};
var t7 = translator(en7, zh7);

// client/settings/fields.tsx
var import_jsx_runtime17 = require("react/jsx-runtime");
function Group({ title, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("section", { className: "dshkeep-group", "aria-label": title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("h3", { children: title }),
    children
  ] });
}
function SwitchRow({ form, field }) {
  const { value, disabled, failure: failure2, save } = useField(form, field);
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Row, { field, failure: failure2, children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ui.Switch, { label: t7(field), checked: value ?? false, disabled, onChange: save }) });
}
function FolderRow({
  form,
  field,
  placeholder = t7("hostsOwn")
}) {
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(TypedRow, { form, field, className: "dshkeep-folder", placeholder, parse: (text) => text });
}
function NumberRow({ form, field }) {
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    TypedRow,
    {
      form,
      field,
      className: "dshkeep-number",
      parse: (text) => text ? Number(text.normalize("NFKC")) : Number.NaN
    }
  );
}
function TypedRow({ form, field, parse, ...looks }) {
  const { value = "", disabled, failure: failure2, save } = useField(form, field);
  const [draft2, setDraft] = (0, import_react20.useState)(null);
  async function commit() {
    if (draft2 !== null && draft2.trim() !== String(value)) await save(parse(draft2.trim()));
    setDraft(null);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Row, { field, failure: failure2, children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
    ui.Input,
    {
      ...looks,
      "aria-label": t7(field),
      spellCheck: false,
      disabled,
      value: draft2 ?? String(value),
      onChange: (event) => setDraft(event.target.value),
      onBlur: commit,
      onKeyDown: (event) => event.key === "Enter" && !event.nativeEvent.isComposing && commit()
    }
  ) });
}
function Row({ field, failure: failure2, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { className: "dshkeep-setting", children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { children: [
      t7(field),
      /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "dshkeep-setting-note", children: t7(`${field}.note`) }),
      failure2 && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("div", { className: "dshkeep-problem", role: "alert", children: failure2 })
    ] }),
    children
  ] });
}
function useField(form, field) {
  const { value, writable } = useStore(form);
  const [failure2, setFailure] = (0, import_react20.useState)(null);
  async function save(next) {
    try {
      setFailure(!Number.isNaN(next) && await form.set(field, next) ? null : t7("refused"));
    } catch (error) {
      setFailure(remarkOf(error).message);
    }
  }
  return { value: value?.[field], disabled: !value || writable === false, failure: failure2, save };
}

// client/diagnostics/words.ts
var en8 = {
  loading: "Asking the engine…",
  engine: "Engine",
  version: "Version",
  python: "Python",
  home: "DSH home",
  sessionsRoot: "Sessions folder",
  storagesRoot: "Storages folder",
  pending: "Unfinished operations",
  profiles: "Profiles",
  notInstalled: "Not installed",
  host: "DSH process {pid}",
  profile: "Profile",
  dsh: "DSH version",
  plugin: "Plugin version",
  noPlugin: "Runs without the plugin",
  components: "Components",
  openSessions: "Open sessions",
  internals: "DSH internals",
  missing: "{name}: missing",
  page: "This page",
  unknown: "Unknown",
  found: "{count} of {total} found",
  features: "Features",
  broken: "{name}: lacks {lacks}",
  "feature:stores": "Updating DSH's lists and tabs",
  "feature:delete-open": "Deleting open sessions",
  "feature:delete-subagents": "Deleting running subagents",
  "feature:edit-open": "Editing open sessions",
  "feature:offload": "Offloading images in open sessions",
  "feature:move": "Moving sessions",
  "feature:titles": "Titles of restored sessions",
  "feature:hide-turns": "Hiding deleted turns",
  "feature:restart": "Restart",
  "feature:shutdown": "Shutdown",
  "feature:scratch": "Scratch isolation",
  "feature:commands": "Slash commands",
  "feature:tools": "Tools for the model",
  "feature:page": "Views in the page",
  "feature:roots": "Finding DSH's folders",
  "feature:settings": "Settings",
  "feature:images": "Images tab",
  "feature:open-session": "Opening a session from the manager",
  "feature:markdown": "Showing and copying Markdown",
  "feature:follow": "Following changes without a reload"
};
var zh8 = {
  loading: "正在询问引擎…",
  engine: "引擎",
  version: "版本",
  python: "Python",
  home: "DSH 主目录",
  sessionsRoot: "会话文件夹",
  storagesRoot: "存储文件夹",
  pending: "未完成的操作",
  profiles: "配置档",
  notInstalled: "未安装",
  host: "DSH 进程 {pid}",
  profile: "配置档",
  dsh: "DSH 版本",
  plugin: "插件版本",
  noPlugin: "运行时未加载插件",
  components: "组件",
  openSessions: "已打开的会话",
  internals: "DSH 内部接口",
  missing: "{name}：缺失",
  page: "当前页面",
  unknown: "未知",
  found: "已找到 {count} 个，共 {total} 个",
  features: "功能",
  broken: "{name}：缺少 {lacks}",
  "feature:stores": "更新 DSH 的列表和标签页",
  "feature:delete-open": "删除已打开的会话",
  "feature:delete-subagents": "删除运行中的子智能体",
  "feature:edit-open": "编辑已打开的会话",
  "feature:offload": "卸载已打开会话中的图片",
  "feature:move": "移动会话",
  "feature:titles": "已恢复会话的标题",
  "feature:hide-turns": "隐藏已删除的轮次",
  "feature:restart": "重启",
  "feature:shutdown": "关闭",
  "feature:scratch": "写入隔离",
  "feature:commands": "斜杠命令",
  "feature:tools": "供模型使用的工具",
  "feature:page": "页面中的视图",
  "feature:roots": "查找 DSH 的文件夹",
  "feature:settings": "设置",
  "feature:images": "图片标签页",
  "feature:open-session": "从管理器打开会话",
  "feature:markdown": "显示和复制 Markdown",
  "feature:follow": "无需刷新即可同步更改"
};
var t8 = translator(en8, zh8);
var featureName = (id) => `feature:${id}` in en8 ? t8(`feature:${id}`) : id;

// client/diagnostics/index.tsx
var import_jsx_runtime18 = require("react/jsx-runtime");
var loadStatus = () => call("core", "status", {});
function Diagnostics({ ctx }) {
  const { value: status, error } = useLoaded(loadStatus, state);
  const found = internals(ctx, SETTINGS_ROW);
  const page = Object.entries(status?.page_needs ?? {}).map(([name, needs]) => [
    name,
    needs.filter((need) => found[need] === false)
  ]);
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("div", { children: [
    error && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Problem, { remark: error }),
    !status && !error && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Working, { label: t8("loading") }),
    status && /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Engine, { status }),
    status?.hosts.map((host) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Host, { host }, host.pid)),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Group, { title: t8("page"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("plugin"), children: "0.1.0" }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Features, { lacking: Object.fromEntries(page) }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Internals, { found })
    ] })
  ] });
}
function Engine({ status }) {
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(import_jsx_runtime18.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Group, { title: t8("engine"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("version"), children: status.version }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("python"), children: status.python }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("home"), children: status.home }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("sessionsRoot"), children: status.sessions_root }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("storagesRoot"), children: status.storages_root }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("pending"), children: status.pending })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Group, { title: t8("profiles"), children: status.profiles.map(({ name, installed }) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name, children: installed ?? t8("notInstalled") }, name)) })
  ] });
}
function Host({ host }) {
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Group, { title: t8("host", { pid: String(host.pid) }), children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("plugin"), children: host.plugin ? host.plugin_version ?? t8("unknown") : t8("noPlugin") }),
    host.plugin && /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(import_jsx_runtime18.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("dsh"), children: host.dsh_version ?? t8("unknown") }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("profile"), children: host.profile ?? t8("unknown") }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("components"), children: host.components.join(", ") }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("openSessions"), children: host.open_sessions }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Features, { lacking: host.features }),
      /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Internals, { found: host.internals })
    ] })
  ] });
}
function Features({ lacking }) {
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Fact, { name: t8("features"), children: Object.entries(lacking).map(([feature, lacks]) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ui.Tag, { tone: lacks.length > 0 ? "danger" : "success", children: lacks.length > 0 ? t8("broken", { name: featureName(feature), lacks: lacks.join(", ") }) : featureName(feature) }, feature)) });
}
function Internals({ found }) {
  const names = Object.keys(found);
  const missing = names.filter((name) => !found[name]);
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Fact, { name: t8("internals"), children: [
    t8("found", { count: String(names.length - missing.length), total: String(names.length) }),
    missing.map((name) => /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(ui.Tag, { tone: "danger", children: t8("missing", { name }) }, name))
  ] });
}
function Fact({ name, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)("dl", { className: "dshkeep-fact", children: [
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("dt", { children: name }),
    /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("dd", { children })
  ] });
}

// client/diagnostics/style.css
var style_default2 = ".dshkeep-fact {\n  display: grid;\n  grid-template-columns: minmax(96px, 30%) 1fr;\n  gap: 16px;\n  margin: 0;\n  padding: 8px 0;\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n  font-size: 13px;\n}\n.dshkeep-fact dt {\n  color: var(--dsw-alias-label-secondary);\n}\n.dshkeep-fact dd {\n  display: flex;\n  flex-wrap: wrap;\n  gap: 4px;\n  min-width: 0;\n  margin: 0;\n  overflow-wrap: anywhere;\n}\n";

// client/settings/style.css
var style_default3 = '.dshkeep-settings {\n  color: var(--dsw-alias-label-primary);\n  font-size: 14px;\n  line-height: 20px;\n}\n.dshkeep-settings > [role="tablist"] {\n  width: fit-content;\n}\n.dshkeep-settings > [role="tabpanel"] {\n  margin-top: 20px;\n}\n.dshkeep-group {\n  margin: 20px 0;\n}\n.dshkeep-group h3 {\n  margin: 0;\n  font-size: 14px;\n  font-weight: 600;\n}\n.dshkeep-setting {\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n  gap: 24px;\n  padding: 14px 0;\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n}\n.dshkeep-setting-note {\n  margin-top: 4px;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 12px;\n  line-height: 18px;\n}\n.dshkeep-folder {\n  flex: none;\n  width: 45%;\n}\n.dshkeep-number {\n  flex: none;\n  width: 72px;\n}\n.dshkeep-settings input::placeholder {\n  color: var(--dsw-alias-label-tertiary);\n}\n.dshkeep-settings-dialog .dshkeep-settings {\n  max-height: 70vh;\n  overflow-y: auto;\n}\n';

// client/settings/index.tsx
var import_jsx_runtime19 = require("react/jsx-runtime");
var NAME2 = "dshkeep";
var TABS = ["settings", "diagnostics"];
var parts = createStore([]);
function addSettingsPart(id, View) {
  parts.set([...parts.getSnapshot(), { id, View }]);
  return () => parts.set(parts.getSnapshot().filter((part) => part.id !== id));
}
function mountSettings(ctx) {
  const form = ctx.configForms.get(SETTINGS_ROW);
  const opened = createStore(null);
  function Page({ first = "settings" }) {
    const tabs = (0, import_react21.useId)();
    const [tab, setTab] = (0, import_react21.useState)(first);
    return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("div", { className: "dshkeep-settings", children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
        ui.SegmentedControl,
        {
          id: tabs,
          label: NAME2,
          value: tab,
          options: TABS.map((value) => ({ value, label: t7(value) })),
          onChange: setTab
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("div", { role: "tabpanel", id: `${tabs}-${tab}-panel`, "aria-label": t7(tab), children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Boundary, { children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(ShownTab.Provider, { value: tab, children: tab === "settings" ? /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Fields, { form }) : /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Diagnostics, { ctx }) }) }, tab) })
    ] });
  }
  function Overlay() {
    const first = useStore(opened);
    if (!first) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Modal, { className: "dshkeep-settings-dialog", title: NAME2, onClose: () => opened.set(null), children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Page, { first }, first) });
  }
  return together(
    addStyle(style_default3 + style_default2),
    seat(ctx, "settings.section", { id: NAME2, order: 90, label: () => NAME2 }, () => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Page, {})),
    seat(ctx, "plugins.bundle.config", { key: NAME2 }, () => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Page, {})),
    seat(ctx, "shell.overlay", { id: "dshkeep.settings" }, Overlay),
    ...TABS.map(
      (tab) => addRemedy(tab, () => {
        closeDialogs();
        opened.set(tab);
      })
    )
  );
}
function Fields({ form }) {
  const added = useStore(parts);
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(import_jsx_runtime19.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Group, { title: t7("deleting"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "confirmBeforeDelete" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "stopActivity" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "blockActive" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "cleanWorkspaceRegistry" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "cleanProjectionCache" })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Group, { title: t7("entryPoints"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "showMenuItem" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "showManager" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(SwitchRow, { form, field: "showSubagentChip" })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Group, { title: t7("folders"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(FolderRow, { form, field: "sessionsRoot" }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(FolderRow, { form, field: "storagesRoot" })
    ] }),
    added.map(({ id, View }) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Boundary, { children: /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(View, {}) }, id))
  ] });
}

// client/backup/words.ts
var en9 = {
  backup: "Backup",
  off: "Off",
  succeeded: "{path}: last success {time}",
  never: "{path}: no success yet",
  now: "Back up now",
  running: "Backing up…",
  failed: "The daily backup failed",
  dismiss: "Dismiss"
};
var zh9 = {
  backup: "备份",
  off: "关闭",
  succeeded: "{path}：上次成功于 {time}",
  never: "{path}：尚未成功",
  now: "立即备份",
  running: "正在备份…",
  failed: "每日备份失败",
  dismiss: "知道了"
};
var t9 = translator(en9, zh9);

// client/backup/index.tsx
var import_jsx_runtime20 = require("react/jsx-runtime");
var load = (options) => call("sessions", "backups", {}, options);
function mountBackupSettings(ctx) {
  return addSettingsPart("backup", () => /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Settings, { form: ctx.configForms.get(SETTINGS_ROW) }));
}
function mountBackupNotice(ctx) {
  return seat(ctx, "shell.overlay", { id: "dshkeep.backup" }, LatestFailure);
}
function Settings({ form }) {
  const loaded = useLoaded(load, state);
  const folder = useStore(state)?.settings.backupFolder;
  const [running2, setRunning] = (0, import_react22.useState)(false);
  const [refusal, setRefusal] = (0, import_react22.useState)(null);
  async function run2() {
    setRunning(true);
    setRefusal(await call("sessions", "backUp", { now: true }).then(() => null, remarkOf));
    setRunning(false);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(Group, { title: t9("backup"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(FolderRow, { form, field: "backupFolder", placeholder: t9("off") }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(LoadState, { loaded }),
    loaded.value?.map((backup) => /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("p", { className: "dshkeep-quiet", children: backup.last_success ? t9("succeeded", { path: backup.path, time: new Date(backup.last_success).toLocaleString() }) : t9("never", { path: backup.path }) }),
      backup.failure && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Problem, { remark: backup.failure })
    ] }, backup.path)),
    refusal && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Problem, { remark: refusal }),
    folder && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("p", { children: /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(ui.Button, { size: "sm", variant: "outline", disabled: running2, onClick: run2, children: t9(running2 ? "running" : "now") }) })
  ] });
}
function LatestFailure() {
  const failure2 = useLoaded(load).value?.find((backup) => backup.daily)?.failure;
  return failure2 ? /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Notice, { failure: failure2 }, failure2.code) : null;
}
function Notice({ failure: failure2 }) {
  const [dismissed, setDismissed] = (0, import_react22.useState)(false);
  if (dismissed) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("section", { className: "dshkeep-fault", "aria-label": t9("failed"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("strong", { children: t9("failed") }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Problem, { remark: failure2 })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => setDismissed(true), children: t9("dismiss") })
  ] });
}

// client/fault/index.tsx
var import_react23 = require("react");

// client/fault/style.css
var style_default4 = ".dshkeep-fault {\n  position: fixed;\n  top: 56px;\n  right: 16px;\n  z-index: 900;\n  display: flex;\n  flex-direction: column;\n  align-items: flex-end;\n  gap: 8px;\n  box-sizing: border-box;\n  max-width: min(400px, 100vw - 32px);\n  max-height: 50vh;\n  padding: 14px 16px;\n  overflow-y: auto;\n  border-radius: var(--dsw-radius-lg);\n  background: var(--dsw-alias-bg-layer-2);\n  box-shadow: var(--dsw-elevation-prominent);\n  pointer-events: auto;\n}\n";

// client/fault/words.ts
var t10 = translator({ dismiss: "Dismiss" }, { dismiss: "知道了" });

// client/fault/index.tsx
var import_jsx_runtime21 = require("react/jsx-runtime");
function mountFaultNotice(ctx) {
  return together(addStyle(style_default4), seat(ctx, "shell.overlay", { id: "dshkeep.fault" }, CurrentFault));
}
function CurrentFault() {
  const fault = useStore(state)?.fault;
  return fault ? /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Notice2, { ...fault }, fault.code) : null;
}
function Notice2({ code, detail }) {
  const [dismissed, setDismissed] = (0, import_react23.useState)(false);
  if (dismissed) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { className: "dshkeep-fault", children: [
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Problem, { remark: wordFault(code, detail) }),
    /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => setDismissed(true), children: t10("dismiss") })
  ] });
}

// client/gc/words.ts
var en10 = {
  tab: "Reclaim",
  loading: "Looking through the store…",
  lead: "Nothing needs these any more. Move them to the trash, or delete them permanently to free the space now.",
  nothing: "There is nothing to reclaim.",
  removedByHand: "I removed what is missing myself",
  go: "Move to trash…",
  forGood: "Delete permanently…",
  retention: "Retention",
  preview: "Preview",
  trash: {
    one: "With these settings, {count} item would go to the trash now ({size}).",
    other: "With these settings, {count} items would go to the trash now ({size})."
  },
  purge: {
    one: "{count} item would be deleted for good ({size}).",
    other: "{count} items would be deleted for good ({size})."
  }
};
var zh10 = {
  tab: "回收空间",
  loading: "正在检查存储…",
  lead: "以下内容已不再需要。可以移到回收站，也可以永久删除以立即释放空间。",
  nothing: "没有可回收的内容。",
  removedByHand: "缺失的内容是我自己删除的",
  go: "移到回收站…",
  forGood: "永久删除…",
  retention: "保留期限",
  preview: "预览",
  trash: "按当前设置，现在会有 {count} 项移到回收站（{size}）。",
  purge: "{count} 项会被永久删除（{size}）。"
};
var t11 = translator(en10, zh10);

// client/gc/retention.tsx
var import_jsx_runtime22 = require("react/jsx-runtime");
var load2 = (options) => call("sessions", "retention", {}, options);
function mountRetention(ctx) {
  return addSettingsPart("retention", () => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Retention, { form: ctx.configForms.get(SETTINGS_ROW) }));
}
function Retention({ form }) {
  const loaded = useLoaded(load2, state);
  const plans = loaded.value;
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(Group, { title: t11("retention"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(NumberRow, { form, field: "retainSubagentDays" }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(NumberRow, { form, field: "retainArchivedDays" }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(NumberRow, { form, field: "retainTrashDays" }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("section", { "aria-label": t11("preview"), className: "dshkeep-quiet", children: [
      /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(LoadState, { loaded }),
      plans && ["trash", "purge"].map((name) => /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("p", { children: t11(name, { count: plans[name].items.length, size: size(plans[name].bytes) }) }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(PagedList, { rows: plans[name].items, label: t11("preview"), children: (item) => /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("li", { className: "dshkeep-clipped", children: [
          titleOf(item),
          " · ",
          item.what ?? shortId(item.id)
        ] }, item.item ?? item.id) })
      ] }, name))
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(SwitchRow, { form, field: "retention" })
  ] });
}

// client/images/style.css
var style_default5 = `.dshkeep-images {
  display: flex;
  flex-direction: column;
  gap: 8px;
  box-sizing: border-box;
  height: 100%;
  padding: 12px;
  overflow-y: auto;
  color: var(--dsw-alias-label-primary);
  font-size: 13px;
  line-height: 20px;
}
.dshkeep-images-empty {
  max-width: 280px;
  margin: auto;
  color: var(--dsw-alias-label-tertiary);
  text-align: center;
}
.dshkeep-images-estimate {
  flex: none;
  min-height: 1lh;
  margin: 0;
}
.dshkeep-images-totals {
  display: grid;
  flex: none;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: 8px;
  margin: 0;
}
.dshkeep-images-totals > div {
  padding: 8px 12px;
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
}
.dshkeep-images-totals dd {
  margin: 0;
  font-size: 16px;
  font-variant-numeric: tabular-nums;
  line-height: 24px;
}
.dshkeep-images-amount {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px;
}
.dshkeep-images-amount input {
  box-sizing: border-box;
  width: 60px;
  height: 28px;
}
/* A scrollbar that came and went would change the tiles' size, and with it the need for a scrollbar. */
.dshkeep-images .dshkeep-picker {
  margin-inline: -4px;
  scrollbar-gutter: stable;
  will-change: scroll-position;
}
.dshkeep-picker-tile {
  position: absolute;
  box-sizing: border-box;
  padding: 4px;
  contain: strict;
  border-radius: calc(var(--dsw-radius-md) + 4px);
  cursor: pointer;
}
.dshkeep-picker-tile > .dshkeep-picker-box {
  position: absolute;
  top: 12px;
  left: 12px;
  z-index: 1;
}
.dshkeep-picker-tile[aria-selected="false"] > .dshkeep-picker-box {
  background: var(--dsw-alias-bg-base);
}
.dshkeep-images-tile {
  position: relative;
  box-sizing: border-box;
  height: 100%;
  overflow: hidden;
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
}
[aria-selected="true"] > .dshkeep-images-tile {
  box-shadow: 0 0 0 2px var(--dsw-alias-brand-primary);
}
.dshkeep-images-tile > button {
  position: absolute;
  top: 4px;
  right: 4px;
  display: grid;
  place-content: center;
  width: 24px;
  height: 24px;
  padding: 0;
  border: 0;
  border-radius: var(--dsw-radius-sm);
  background: var(--dsw-alias-bg-base);
  color: var(--dsw-alias-label-secondary);
  cursor: zoom-in;
}
@media (hover: hover) {
  .dshkeep-images-tile:not(:hover) > button {
    opacity: 0;
  }
}
.dshkeep-images-marks {
  position: absolute;
  inset: auto 6px 6px;
  display: flex;
  flex-wrap: wrap;
  gap: 2px;
}
.dshkeep-images-tile > .dshkeep-images-marks > * {
  background: var(--dsw-alias-bg-base);
}
.dshkeep-picture {
  display: block;
  width: 100%;
  height: 100%;
  object-fit: cover;
}
.dshkeep-picture:not([data-loaded]) {
  opacity: 0;
}
.dshkeep-images-tile:not([data-state="in-context"]) > [data-loaded] {
  opacity: 0.35;
}
.dshkeep-picture-blank {
  display: grid;
  place-content: center;
  place-items: center;
  height: 100%;
}
/* Placed so as not to cover the tags on the tile. */
.dshkeep-images-tile > .dshkeep-picture-blank {
  height: 60%;
}
.dshkeep-dialog.dshkeep-viewer[role="dialog"] {
  width: min(1040px, 100%);
  overflow-wrap: anywhere;
}
.dshkeep-viewer-stage {
  flex: none;
  height: max(120px, 100vh - 280px);
  margin-bottom: 8px;
  overflow: hidden;
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
}
.dshkeep-viewer-stage > img {
  object-fit: scale-down;
}
.dshkeep-viewer .dshkeep-viewer-select {
  margin-right: auto;
}
.dshkeep-offload-options {
  display: grid;
  gap: 8px;
}
.dshkeep-offload-options > .dshkeep-offload-shared {
  margin-left: 22px;
  color: var(--dsw-alias-state-warn-label);
}
`;

// client/images/tab.tsx
var import_react27 = require("react");

// client/picker.tsx
var import_react24 = require("react");
var import_jsx_runtime23 = require("react/jsx-runtime");
var ROW_HEIGHT = 52;
var SPARE_PIXELS = 300;
function Picker(props) {
  const { label, rows, keyOf: keyOf7, idOf: idOf2 = keyOf7, chosen, onChoose, onOpen, onShow, isShown, tile, children } = props;
  const id = (0, import_react24.useId)();
  const box = (0, import_react24.useRef)(null);
  const spots = useSteady(box, rows, idOf2);
  const indexOf = (wanted) => spots.findIndex((spot) => spot.id === wanted);
  const anchor = (0, import_react24.useRef)(void 0);
  const [first, setFirst] = (0, import_react24.useState)(0);
  const [cursor, setCursor] = (0, import_react24.useState)({ index: 0 });
  const found = indexOf(cursor.id);
  const active = found < 0 ? Math.min(cursor.index, spots.length - 1) : found;
  const moveTo = (index) => setCursor({ id: spots[index]?.id, index: Math.max(0, index) });
  (0, import_react24.useLayoutEffect)(() => {
    if (box.current === document.activeElement) moveTo(active);
  }, [active, spots[active]?.id]);
  const width = useWidth(box);
  const columns = tile ? Math.max(1, Math.floor(width / tile)) : 1;
  const height = tile ? Math.max(tile, Math.floor(width / columns)) : ROW_HEIGHT;
  const topOf = (index) => Math.floor(index / columns) * height;
  const follow = () => setFirst(Math.floor((box.current?.scrollTop ?? 0) / height));
  (0, import_react24.useLayoutEffect)(follow);
  function reveal2(list, index) {
    list.scrollTop = Math.min(topOf(index), Math.max(list.scrollTop, topOf(index) + height - list.clientHeight));
  }
  function toggle(index, asRange) {
    const anchored = asRange ? indexOf(anchor.current) : -1;
    const from = anchored < 0 ? index : anchored;
    const next = new Set(chosen);
    for (const { row } of spots.slice(Math.min(from, index), Math.max(from, index) + 1))
      if (row && (asRange || !next.delete(keyOf7(row)))) next.add(keyOf7(row));
    anchor.current = spots[from]?.id;
    onChoose(next);
  }
  function onClick(event, row, index) {
    const selects = event.shiftKey || event.ctrlKey || event.metaKey || isOnBox(event);
    if (!onShow || selects) return toggle(index, event.shiftKey);
    anchor.current = spots[index]?.id;
    onShow(row);
  }
  function onKeyDown(event) {
    const list = event.currentTarget;
    const page = Math.max(1, Math.floor(list.clientHeight / height)) * columns;
    const moves = {
      ...tile ? { ArrowRight: 1, ArrowLeft: -1 } : {},
      ArrowDown: columns,
      ArrowUp: -columns,
      PageDown: page,
      PageUp: -page,
      End: spots.length,
      Home: -spots.length
    };
    const move = moves[event.key];
    const row = spots[active]?.row;
    if (!row || move === void 0 && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    const next = Math.max(0, Math.min(spots.length - 1, active + (move ?? 0)));
    moveTo(next);
    reveal2(list, next);
    if (move === void 0) return event.key === " " ? toggle(active, event.shiftKey) : onOpen?.(row);
    anchor.current = event.shiftKey ? anchor.current ?? spots[active]?.id : void 0;
    if (event.shiftKey) toggle(next, true);
    else if (isShown && rows.some(isShown)) onShow?.(spots[next]?.row ?? row);
  }
  const spare = Math.ceil(SPARE_PIXELS / height);
  const start = Math.max(0, first - spare) * columns;
  const inView = spots.slice(start, (first + Math.ceil(window.innerHeight / height) + spare) * columns);
  const across = (index) => tile ? { left: index % columns * height, width: height } : {};
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
    "div",
    {
      ref: box,
      className: "dshkeep-picker",
      role: "listbox",
      "aria-label": label,
      "aria-multiselectable": true,
      "aria-activedescendant": `${id}-${active}`,
      tabIndex: 0,
      onFocus: () => moveTo(active),
      onScroll: follow,
      onKeyDown,
      children: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("div", { style: { height: Math.ceil(spots.length / columns) * height }, children: inView.map(({ id: key, row }, offset) => {
        const index = start + offset;
        const style = { top: topOf(index), height, ...across(index) };
        if (!row)
          return /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("div", { className: "dshkeep-gap dshkeep-quiet", style, "aria-hidden": true, children: t("gap") }, key);
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
          /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(
            "div",
            {
              id: `${id}-${index}`,
              className: tile ? "dshkeep-picker-tile" : "dshkeep-picker-row",
              role: "option",
              "aria-selected": chosen.has(keyOf7(row)),
              "aria-posinset": index + 1,
              "aria-setsize": spots.length,
              "data-active": index === active || void 0,
              "aria-current": isShown?.(row) || void 0,
              style,
              onClickCapture: () => moveTo(index),
              onClick: (event) => onClick(event, row, index),
              onDoubleClick: (event) => isOnBox(event) || onOpen?.(row),
              children: [
                /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { className: "dshkeep-picker-box" }),
                children(row)
              ]
            },
            key
          )
        );
      }) })
    }
  );
}
var isOnBox = ({ target }) => target.matches(".dshkeep-picker-box");
function useWidth(box) {
  const [width, setWidth] = (0, import_react24.useState)(0);
  (0, import_react24.useLayoutEffect)(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [box]);
  return width;
}
function RowText({
  name,
  tags,
  facts,
  figure
}) {
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("div", { className: "dshkeep-picker-text", children: [
      /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("div", { className: "dshkeep-picker-name", children: [
        /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { className: "dshkeep-clipped", children: name }),
        tags
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("div", { className: "dshkeep-clipped dshkeep-quiet", children: facts })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { className: "dshkeep-figure", children: figure })
  ] });
}
function RowButton({ label, onClick }) {
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
    "button",
    {
      type: "button",
      className: "dshkeep-row-button",
      tabIndex: -1,
      disabled: !onClick,
      onMouseDown: (event) => event.preventDefault(),
      onClick: (event) => {
        event.stopPropagation();
        onClick?.();
      },
      children: label
    }
  );
}

// client/choice.tsx
var import_jsx_runtime24 = require("react/jsx-runtime");
function Choice({ label, value, options, onChange }) {
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(
    "select",
    {
      className: "dshkeep-choice",
      "aria-label": label,
      value,
      onChange: (event) => onChange(event.target.value),
      children: options.map(([each, text]) => /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("option", { value: each, children: text }, each))
    }
  );
}

// client/images/filters.tsx
var import_jsx_runtime25 = require("react/jsx-runtime");
var HOUR = 36e5;
var SOURCES = ["anySource", "upload", "tool"];
var STATES = ["anyState", "in-context", "offloaded", "summarised"];
var PERIODS = {
  anyTime: () => true,
  lastHour: (age) => age < HOUR,
  lastDay: (age) => age < 24 * HOUR,
  lastWeek: (age) => age < 7 * 24 * HOUR,
  beforeHour: (age) => age >= HOUR,
  beforeDay: (age) => age >= 24 * HOUR,
  beforeWeek: (age) => age >= 7 * 24 * HOUR
};
var EVERYTHING = { source: "anySource", period: "anyTime", state: "anyState" };
function filtered(images, { source, period, state: state2 }) {
  const now = Date.now();
  return images.filter(
    (image) => (source === "anySource" || image.source === source) && (state2 === "anyState" || image.state === state2) && PERIODS[period](now - Date.parse(image.time))
  );
}
function Filters({ filter, shown, onChange }) {
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { className: "dshkeep-bar", children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      Choice,
      {
        label: t6("source"),
        value: filter.source,
        options: SOURCES.map((each) => [each, t6(each)]),
        onChange: (source) => onChange({ ...filter, source })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      Choice,
      {
        label: t6("time"),
        value: filter.period,
        options: Object.keys(PERIODS).map((each) => [each, t6(each)]),
        onChange: (period) => onChange({ ...filter, period })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      Choice,
      {
        label: t6("state"),
        value: filter.state,
        options: STATES.map((each) => [each, t6(each)]),
        onChange: (state2) => onChange({ ...filter, state: state2 })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "dshkeep-quiet dshkeep-end", children: t6("shown", { count: shown }) })
  ] });
}

// client/images/options.tsx
var import_jsx_runtime26 = require("react/jsx-runtime");
function OffloadOptions({ request, plan, revise }) {
  if (request.verb !== "offload") return null;
  const { delete_stored = false, even_if_shared = false, delete_source = false } = request;
  const shared = plan?.spared.some((remark) => remark.code === "object-shared");
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { className: "dshkeep-offload-options", children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
      ui.Checkbox,
      {
        label: t6("deleteStored"),
        checked: delete_stored,
        onChange: (on) => revise({ ...request, delete_stored: on, even_if_shared: false })
      }
    ),
    delete_stored && (shared || even_if_shared) && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
      ui.Checkbox,
      {
        className: "dshkeep-offload-shared",
        label: t6("evenIfShared"),
        checked: even_if_shared,
        onChange: (on) => revise({ ...request, even_if_shared: on })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(
      ui.Checkbox,
      {
        label: t6("deleteSource"),
        checked: delete_source,
        onChange: (on) => revise({ ...request, delete_source: on })
      }
    )
  ] });
}

// client/images/selectors.tsx
var import_react25 = require("react");
var import_jsx_runtime27 = require("react/jsx-runtime");
function Selectors({ images, anySelected, onSelect }) {
  const [typed, setTyped] = (0, import_react25.useState)("10");
  const valid = /^\d+$/.test(typed);
  const amount = Number(typed);
  const values = { count: valid ? amount : "N" };
  const sent = images.filter((image) => image.state === "in-context");
  const button = (label, possible, selection) => /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(ui.Button, { size: "sm", disabled: !possible, onClick: () => onSelect(selection), children: label });
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { className: "dshkeep-bar", children: [
    /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { className: "dshkeep-quiet", children: t6("select") }),
    button(t6("all"), sent.length > 0, sent),
    button(t6("none"), anySelected, []),
    /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("span", { className: "dshkeep-images-amount", children: [
      /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
        "input",
        {
          className: "dshkeep-choice",
          type: "number",
          min: 0,
          "aria-label": t6("amount"),
          "aria-invalid": !valid,
          value: typed,
          onChange: (event) => setTyped(event.target.value)
        }
      ),
      button(t6("oldest", values), valid, sent.slice(0, amount)),
      button(t6("allBut", values), valid, sent.slice(0, Math.max(0, sent.length - amount)))
    ] })
  ] });
}

// client/images/tile.tsx
var import_jsx_runtime28 = require("react/jsx-runtime");
function Tile({ image, onOpen }) {
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("div", { className: "dshkeep-images-tile", "data-state": image.state, title: nameOf(image), children: [
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Picture, { image, size: "thumb", alt: nameOf(image) }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("span", { className: "dshkeep-images-marks", children: /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(Marks, { image }) }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
      "button",
      {
        type: "button",
        tabIndex: -1,
        "aria-label": t6("enlarge"),
        onClick: (event) => {
          event.stopPropagation();
          onOpen(image);
        },
        children: /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(ui.IconFullscreenOutlineRegular, { size: 12 })
      }
    )
  ] });
}
function Marks({ image }) {
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)(import_jsx_runtime28.Fragment, { children: [
    image.state !== "in-context" && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(ui.Tag, { children: t6(image.state) }),
    !image.stored && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(ui.Tag, { tone: "warning", children: t6("missing") })
  ] });
}
function nameOf({ number, name }) {
  const numbered = t6("numbered", { number: String(number) });
  return name ? `${numbered} · ${name}` : numbered;
}

// client/images/viewer.tsx
var import_react26 = require("react");
var import_jsx_runtime29 = require("react/jsx-runtime");
function Viewer({ images, number, selected, onSelect, onPutBack, onView }) {
  const index = images.findIndex((each) => each.number === number);
  const [previous, image, next] = index < 0 ? [] : [images[index - 1], images[index], images[index + 1]];
  (0, import_react26.useEffect)(() => {
    function step({ key }) {
      const neighbour = key === "ArrowLeft" ? previous : key === "ArrowRight" ? next : void 0;
      if (neighbour) onView(neighbour);
    }
    document.addEventListener("keydown", step, true);
    return () => document.removeEventListener("keydown", step, true);
  }, [previous, next, onView]);
  if (!image) return null;
  const facts = [
    t6(image.source),
    image.turn !== null && t6("turn", { turn: image.turn }),
    dateTime(image.time),
    `${image.width} × ${image.height}`,
    size(image.bytes),
    t6("cost", { count: image.tokens })
  ];
  const footer = /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
      ui.Checkbox,
      {
        className: "dshkeep-viewer-select",
        label: t6("select"),
        checked: selected.includes(image),
        onChange: (on) => onSelect(on ? [...selected, image] : selected.filter((each) => each !== image))
      }
    ),
    image.state === "offloaded" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
      ui.Button,
      {
        variant: "outline",
        onClick: () => {
          onView(void 0);
          onPutBack(image);
        },
        children: t6("putBack")
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(ui.Button, { variant: "outline", "aria-label": t6("previous"), disabled: !previous, onClick: () => onView(previous), children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(ui.IconChevronLeftOutlineRegular, { size: 14 }) }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(ui.Button, { variant: "outline", "aria-label": t6("next"), disabled: !next, onClick: () => onView(next), children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(ui.IconChevronRightOutlineRegular, { size: 14 }) })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(Modal, { className: "dshkeep-viewer", title: nameOf(image), onClose: () => onView(void 0), footer, children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("div", { className: "dshkeep-viewer-stage", children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Picture, { image, size: "full", alt: nameOf(image) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { className: "dshkeep-quiet", children: facts.filter(Boolean).join(" · ") }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Marks, { image })
    ] }),
    image.path && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("div", { className: "dshkeep-quiet dshkeep-code", children: image.path })
  ] });
}

// client/images/tab.tsx
var import_jsx_runtime30 = require("react/jsx-runtime");
var TILE_WIDTH = 108;
var keyOf = (image) => String(image.number);
function ImagesTab({ ctx, session }) {
  const load7 = (0, import_react27.useCallback)(() => call("images", "list", { session }), [session]);
  const events = (0, import_react27.useMemo)(() => imageEvents(ctx, session), [ctx, session]);
  const { value, error } = useLoaded(load7, events);
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("section", { className: "dshkeep-images", "aria-label": t6("title"), children: [
    error && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Problem, { remark: error }),
    !value && !error && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Working, { label: t6("loading") }),
    value?.images.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("p", { className: "dshkeep-images-empty", children: t6("empty") }),
    value && value.images.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Wall, { session, ...value })
  ] });
}
function Wall({ session, images, totals, request_tokens }) {
  const [filter, setFilter] = (0, import_react27.useState)(EVERYTHING);
  const [marked, setMarked] = (0, import_react27.useState)([]);
  const [viewed, setViewed] = (0, import_react27.useState)();
  const shown = (0, import_react27.useMemo)(() => filtered(images, filter), [images, filter]);
  const identities = new Set(marked.map(identity));
  const selected = shown.filter((image) => identities.has(identity(image)));
  const chosen = new Set(selected.map(keyOf));
  const choose = (keys) => setMarked(shown.filter((image) => keys.has(keyOf(image))));
  const view = (image) => setViewed(image.number);
  async function offload() {
    const request = { verb: "offload", session, images: selected.map((image) => image.number) };
    const options = { alwaysAsk: true, Options: OffloadOptions };
    if (await runChange("images", request, options)) setMarked([]);
  }
  async function putBack(wanted) {
    const request = { verb: "image-restore", session, images: wanted.map((image) => image.number) };
    if (await runChange("images", request, { alwaysAsk: true })) setMarked([]);
  }
  const offloaded = selected.filter((image) => image.state === "offloaded");
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)(import_jsx_runtime30.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Totals, { totals }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Filters, { filter, onChange: setFilter, shown: shown.length }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Selectors, { images: shown, onSelect: setMarked, anySelected: selected.length > 0 }),
    shown.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("p", { className: "dshkeep-quiet", children: t6("noMatch") }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
      Picker,
      {
        label: t6("title"),
        tile: TILE_WIDTH,
        rows: shown,
        keyOf,
        chosen,
        onChoose: choose,
        onOpen: view,
        children: (image) => /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Tile, { image, onOpen: view })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Estimate, { selected, before: request_tokens }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("span", { role: "status", className: "dshkeep-grow", children: t6("selected", { count: selected.length, size: size(selected.reduce((sum, each) => sum + each.bytes, 0)) }) }),
      images.some((image) => image.state === "offloaded") && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(ui.Button, { variant: "outline", disabled: offloaded.length === 0, onClick: () => putBack(offloaded), children: t6("putBack") }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(ui.Button, { variant: "primary", disabled: selected.length === 0, onClick: offload, children: t6("offload") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
      Viewer,
      {
        images: shown,
        number: viewed,
        selected,
        onSelect: setMarked,
        onPutBack: (image) => putBack([image]),
        onView: (image) => setViewed(image?.number)
      }
    )
  ] });
}
var identity = (image) => `${image.number} ${image.attachment} ${image.time}`;
function Estimate({ selected, before }) {
  const saved = selected.reduce((sum, image) => sum + (image.state === "in-context" ? image.tokens : 0), 0);
  const text = before === null ? t6("saving", { count: saved }) : t6("afterwards", { before, after: before - saved });
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("p", { className: "dshkeep-images-estimate dshkeep-quiet", "aria-live": "polite", children: saved > 0 && text });
}
function Totals({ totals }) {
  const figures = [
    ["total", count(totals.count), size(totals.bytes)],
    ["in-context", count(totals.in_context), size(totals.context_bytes)],
    ["tokens", count(totals.context_tokens), t6("estimate")]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("dl", { className: "dshkeep-images-totals", children: figures.map(([name, figure, aside]) => /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("dt", { className: "dshkeep-quiet dshkeep-clipped", children: t6(name) }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("dd", { children: [
      figure,
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("span", { className: "dshkeep-quiet", children: aside })
    ] })
  ] }, name)) });
}

// client/images/index.tsx
var import_jsx_runtime31 = require("react/jsx-runtime");
var TAB = "dshkeep-images";
function mountImages(ctx) {
  const title = () => t6("title");
  const Tab = ({ sessionId }) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(ImagesTab, { ctx, session: sessionId }, sessionId);
  return together(
    addStyle(style_default5),
    seat(ctx, "sidebar.right.pane.tab", { key: TAB }, Tab),
    ctx.sidebarRightTabs.register({
      id: TAB,
      kind: TAB,
      title,
      guide: [{ id: TAB, order: 500, title, description: () => t6("description"), icon: PictureIcon }]
    })
  );
}

// client/manager/index.tsx
var import_react38 = require("react");

// client/carry/backups.tsx
var import_react31 = require("react");

// client/read/split.tsx
var import_react28 = require("react");

// client/uploads/delete.tsx
var import_jsx_runtime32 = require("react/jsx-runtime");
function deleteUpload(session, { name, number }, all) {
  const isEnough = !name.startsWith("#") && all.filter((each) => each.name === name).length === 1;
  const names = [isEnough ? name : `#${number}`];
  void runChange("sessions", { verb: "upload-rm", session, names }, { alwaysAsk: true, Options });
}
function Options({ request, plan, revise }) {
  if (request.verb !== "upload-rm") return null;
  const isShared = plan && [...plan.skipped, ...plan.remarks].some((each) => "ids" in each);
  if (plan && !isShared && !request.even_if_shared) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("label", { className: "dshkeep-bar", children: [
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
      "input",
      {
        type: "checkbox",
        checked: request.even_if_shared ?? false,
        onChange: () => revise({ ...request, even_if_shared: !request.even_if_shared })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("span", { className: "dshkeep-grow", children: t5("evenIfShared") })
  ] });
}

// client/carry/transfer.ts
var KEEP_MS = 3e4;
async function beginTransfer(bytes = 0) {
  const transfer = await call("sessions", "beginTransfer", { bytes });
  const { id } = transfer;
  const timer = setInterval(() => call("sessions", "keepTransfer", { id }).catch(() => {
  }), KEEP_MS);
  let held = true;
  function letGo() {
    held = false;
    clearInterval(timer);
    window.removeEventListener("pagehide", end);
  }
  function end() {
    if (held) navigator.sendBeacon("api/dshkeep/sessions", JSON.stringify({ method: "endTransfer", params: { id } }));
    letGo();
  }
  async function download(name) {
    await call("sessions", "keepTransfer", { id });
    letGo();
    Object.assign(document.createElement("a"), { href: `api/dshkeep/download?transfer=${id}`, download: name }).click();
  }
  window.addEventListener("pagehide", end);
  return { ...transfer, end, download };
}
async function upload({ id }, file, signal, onProgress) {
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open("POST", `api/dshkeep/upload?transfer=${id}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded }) => onProgress({ done: loaded, total: file.size });
  signal.addEventListener("abort", () => request.abort());
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send(file);
  });
  signal.throwIfAborted();
  if (request.status === 0) throw new CallError(wordFault("unreachable", file.name));
  unwrapped("sessions", request.status, request.response);
}

// client/carry/words.ts
var en11 = {
  export: "Export…",
  menuItem: "Export session…",
  "export.title": { one: "Export session", other: "Export {count} sessions" },
  "export.lead": {
    one: "{name} ({size}) holds 1 session, with its attachments.",
    other: "{name} ({size}) holds {count} sessions, with their attachments."
  },
  "export.nothing": "There is nothing to export.",
  packing: "Packing the file…",
  download: "Download",
  redact: "Take likely secrets out of the copy",
  "redact.hint": "The sessions here stay as they are.",
  scratch: "Scratch files that go in",
  warnings: "Check before you share it",
  leftOut: "Left out",
  notes: "Notes",
  import: "Import…",
  "import.title": "Import sessions",
  uploading: "Sending {name}…",
  cancel: "Cancel",
  schedules: "Bring their schedules too",
  "schedules.hint": "Schedules prompt the model by themselves. Take them only from a source that you trust.",
  places: "Workspaces that are not on this computer",
  place: "New place for {path}",
  "place.keep": "Keep this path",
  "place.suggested": "{path} (suggested)",
  "place.folder": "Full path of the workspace",
  use: "Use",
  spared: "Deleted or erased here",
  bringBack: "Import “{title}” all the same",
  another: "Another folder…",
  tab: "Backups",
  backup: "Backup",
  "backup.folder": "Full path of a backup's folder",
  "backup.intro": "Type a folder on the computer that runs DSH. Open it to read and restore the sessions of a backup, or back up to it.",
  "backup.last": "Backed up {when}",
  "backup.never": "No backup here has finished yet",
  "backup.search": "Search the backup",
  "backup.sessions": "Sessions in the backup",
  open: "Open",
  backUp: "Back up now",
  "backUp.lead": "Copies what is new or has changed to {path}. Sessions that you deleted stay in the backup.",
  "backUp.confirm": "Back up",
  "backUp.busy": "Backing up…",
  "backUp.done": { one: "Backed up. 1 session was copied.", other: "Backed up. {count} sessions were copied." },
  "backUp.same": "The backup is up to date.",
  "backUp.partly": {
    one: "Only partly backed up. 1 session was copied.",
    other: "Only partly backed up. {count} sessions were copied."
  },
  gone: "Only in the backup",
  selectAll: "Select all",
  selectNone: "Select none",
  count: { one: "1 session", other: "{count} sessions" },
  selected: "{count} selected",
  restore: "Restore…",
  restoreThis: "Restore this session…"
};
var zh11 = {
  export: "导出…",
  menuItem: "导出会话…",
  "export.title": { one: "导出会话", other: "导出 {count} 个会话" },
  "export.lead": "{name}（{size}）包含 {count} 个会话及其附件。",
  "export.nothing": "没有可导出的内容。",
  packing: "正在打包…",
  download: "下载",
  redact: "从副本中去除疑似密钥",
  "redact.hint": "此处的会话保持不变。",
  scratch: "将一并导出的临时文件",
  warnings: "分享前请检查",
  leftOut: "未包含",
  notes: "备注",
  import: "导入…",
  "import.title": "导入会话",
  uploading: "正在发送 {name}…",
  cancel: "取消",
  schedules: "同时带入自动化任务",
  "schedules.hint": "自动化任务会自行向模型发送提示，请只从可信的来源带入。",
  places: "这台电脑上不存在的工作区",
  place: "{path} 的新位置",
  "place.keep": "保留此路径",
  "place.suggested": "{path}（建议）",
  "place.folder": "工作区的完整路径",
  use: "使用",
  spared: "已在此处删除或抹除",
  bringBack: "仍然导入“{title}”",
  another: "其他文件夹…",
  tab: "备份",
  backup: "备份",
  "backup.folder": "备份文件夹的完整路径",
  "backup.intro": "请输入运行 DSH 的电脑上的文件夹。打开它可阅读并恢复备份中的会话，也可以备份到该文件夹。",
  "backup.last": "上次备份：{when}",
  "backup.never": "此处还没有完成过备份",
  "backup.search": "搜索备份",
  "backup.sessions": "备份中的会话",
  open: "打开",
  backUp: "立即备份",
  "backUp.lead": "将新增或有变化的内容复制到 {path}。已删除的会话仍保留在备份中。",
  "backUp.confirm": "备份",
  "backUp.busy": "正在备份…",
  "backUp.done": "备份完成，复制了 {count} 个会话。",
  "backUp.same": "备份已是最新。",
  "backUp.partly": "备份只完成了一部分，复制了 {count} 个会话。",
  gone: "仅在备份中",
  selectAll: "全选",
  selectNone: "取消选择",
  count: "{count} 个会话",
  selected: "已选 {count} 个",
  restore: "恢复…",
  restoreThis: "恢复此会话…"
};
var t12 = translator(en11, zh11);

// client/carry/export.tsx
var import_jsx_runtime33 = require("react/jsx-runtime");
async function exportSessions(ids) {
  const closing = new AbortController();
  let held;
  await runFlow(
    {
      async plan(wanted, options) {
        held?.end();
        held = await beginTransfer();
        return call("sessions", "export", { ...wanted, transfer: held.id }, { ...options, signal: closing.signal });
      },
      async apply({ name }) {
        await held?.download(name);
        return true;
      },
      onCancel: () => closing.abort(),
      look: ({ phase, request, plan, revise }) => ({
        title: t12("export.title", { count: ids.length }),
        confirm: t12("download"),
        planning: t12("packing"),
        permanent: false,
        empty: plan?.sessions === 0,
        body: /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(import_jsx_runtime33.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)("div", { children: [
            /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
              ui.Checkbox,
              {
                label: t12("redact"),
                checked: request.redact,
                onChange: (redact) => revise({ ...request, redact })
              }
            ),
            /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("span", { className: "dshkeep-hint dshkeep-quiet", children: t12("redact.hint") })
          ] }),
          plan && phase !== "planning" && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Contents, { packed: plan })
        ] })
      })
    },
    { ids, redact: false }
  );
  held?.end();
}
function Contents({ packed }) {
  const { name, sessions, bytes, scratch } = packed;
  return /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(import_jsx_runtime33.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Remarks, { title: t12("warnings"), remarks: packed.warnings, urgent: true }),
    /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("p", { className: "dshkeep-plan-lead", children: sessions === 0 ? t12("export.nothing") : t12("export.lead", { name, count: sessions, size: size(bytes) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Remarks, { title: t12("leftOut"), remarks: packed.skipped, urgent: true }),
    scratch.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Section, { title: t12("scratch"), urgent: false, children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("div", { className: "dshkeep-plan-items dshkeep-carry-files", children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(PagedList, { rows: scratch, label: t12("scratch"), children: (path) => /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("li", { className: "dshkeep-code", children: path }, path) }) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Remarks, { title: t12("notes"), remarks: packed.remarks })
  ] });
}

// client/read/actions.tsx
var import_jsx_runtime34 = require("react/jsx-runtime");
function Actions({ about, turn, manager, onRestored }) {
  const { id, item, root, archived } = about;
  const button = (label, onClick) => /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(ui.Button, { size: "sm", variant: "outline", className: "dshkeep-end", onClick, children: t2(label) });
  function remove2() {
    void runChange("sessions", item ? { verb: "purge", ids: [item] } : { verb: "rm", ids: [id], stop: true });
  }
  function wayBack() {
    if (item)
      return button("restore", async () => {
        if (await runChange("sessions", { verb: "restore", ids: [item] })) onRestored();
      });
    if (archived)
      return button(
        root === id ? "unarchive" : "unarchiveParent",
        () => runChange("sessions", { verb: "unarchive", ids: [root] })
      );
    const isOrphan = isSubagent(about) && root === id;
    return !isOrphan && button("open", () => manager.openInDsh(id, turn()));
  }
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(ui.Button, { size: "sm", onClick: () => manager.searchIn(about), children: t2("search") }),
    !item && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(ui.Button, { size: "sm", onClick: () => exportSessions([id]), children: t12("export") }),
    /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(ui.Button, { size: "sm", className: "dshkeep-danger", onClick: remove2, children: t2(item ? "purge" : "delete") }),
    wayBack()
  ] });
}

// client/read/split.tsx
var import_jsx_runtime35 = (
  // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside it.
  require("react/jsx-runtime")
);
function useReader() {
  const [state2, setState] = (0, import_react28.useState)({ target: void 0, round: 0 });
  return { ...state2, show: (target) => setState(({ round }) => ({ target, round: round + 1 })) };
}
function Split({ reader, manager, actions, children }) {
  const { target, round, show } = reader;
  const list = (0, import_react28.useRef)(null);
  const closedByUser = (0, import_react28.useRef)(false);
  (0, import_react28.useLayoutEffect)(() => {
    const element = list.current;
    if (closedByUser.current) element?.querySelector("[role=listbox]")?.focus();
    closedByUser.current = false;
    const isCovered = element && getComputedStyle(element).visibility === "hidden";
    if (isCovered) element.nextElementSibling?.querySelector("[role=region]")?.focus();
  }, [round]);
  function close2() {
    closedByUser.current = true;
    show(void 0);
  }
  function closeOnEscape(event) {
    if (event.key !== "Escape" || !target || event.defaultPrevented || event.nativeEvent.isComposing) return;
    event.preventDefault();
    close2();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { className: "dshkeep-split", onKeyDown: closeOnEscape, children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("div", { ref: list, className: "dshkeep-split-list", children }),
    target && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Boundary, { children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(DeleteUpload.Provider, { value: deleteUpload, children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
      Pane,
      {
        target,
        onClose: close2,
        actions: actions ?? ((props) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Actions, { ...props, manager, onRestored: close2 }))
      }
    ) }) }, round)
  ] });
}

// client/sessions/words.ts
var en12 = {
  tab: "Sessions",
  usage: "Disk usage",
  search: "Search titles and ids",
  workspace: "Workspace",
  anyWorkspace: "All workspaces",
  kind: "Kind",
  "kinds.all": "All kinds",
  "kinds.session": "Sessions",
  "kinds.fork": "Forks",
  "kinds.subagent": "Subagents",
  "kinds.teammate": "Team members",
  state: "State",
  "states.all": "Any state",
  "states.unarchived": "Not archived",
  "states.leftover": "On disk only",
  age: "Last active",
  "ages.all": "Any age",
  "ages.day": "Last 24 hours",
  "ages.week": "Last 7 days",
  "ages.month": "Last 30 days",
  "ages.overWeek": "Over 7 days",
  "ages.overMonth": "Over 30 days",
  "ages.overQuarter": "Over 90 days",
  "ages.overYear": "Over a year",
  size: "Size",
  "sizes.all": "Any size",
  "sizes.100k": "Over 100 KiB",
  "sizes.1m": "Over 1 MiB",
  "sizes.10m": "Over 10 MiB",
  "sizes.100m": "Over 100 MiB",
  clear: "Clear",
  clearFilters: "Clear the filters",
  "kind.fork": "Fork",
  "kind.subagent": "Subagent",
  "kind.teammate": "Team member",
  "leftover.orphan": "Parent is gone",
  "leftover.no-log": "No log",
  "leftover.unreadable": "Unreadable",
  order: "Order",
  newest: "Newest first",
  oldest: "Oldest first",
  largest: "Largest first",
  select: "Select",
  "select.all": "All",
  "select.none": "None",
  "select.subagents": "Subagents",
  "select.team": "Team",
  "select.family": "Whole family",
  count: { one: "1 session, {size}", other: "{count} sessions, {size}" },
  selected: "{count} selected, {size}",
  along: { one: " with 1 more subagent", other: " with {count} more subagents" },
  spared: "Left out: {count} pinned or running, or related to one. Choose those one by one.",
  hidden: "Of those, the filters hide {count}.",
  newer: "Newer format",
  sqlite: "In SQLite",
  damaged: "Damaged",
  noMatch: "No session matches.",
  noSessions: "There are no sessions.",
  paths: { one: "1 file", other: "{count} files" },
  running: "Running",
  open: "Open",
  pinned: "Pinned",
  archived: "Archived",
  empty: "Empty",
  shared: "+ {size} shared",
  archive: "Archive",
  unarchive: "Unarchive",
  pin: "Pin",
  unpin: "Unpin",
  delete: "Delete…",
  byKind: "By kind of data",
  byWorkspace: "By workspace",
  freeable: "Could be freed",
  largestSessions: "Largest sessions",
  largestAttachments: "Largest attachments",
  byUse: "Images and uploads",
  mayUseAny: "Some logs cannot be read through, and may use any of them.",
  unnamedUpload: "(unnamed upload)",
  unnamedImage: "(unnamed image)",
  "use.own": "{title}",
  "use.shared": "{title}, shared by {sessions} sessions",
  "use.trashed": "{title}, in the trash",
  "use.unsent": "in a draft, not sent yet",
  "use.uncited": "of no session",
  menuItem: "Delete session",
  headerButton: "Delete this session"
};
var zh12 = {
  tab: "会话",
  usage: "磁盘占用",
  search: "搜索标题和 ID",
  workspace: "工作区",
  anyWorkspace: "全部工作区",
  kind: "类型",
  "kinds.all": "全部类型",
  "kinds.session": "普通会话",
  "kinds.fork": "分叉",
  "kinds.subagent": "子智能体",
  "kinds.teammate": "团队成员",
  state: "状态",
  "states.all": "全部状态",
  "states.unarchived": "未归档",
  "states.leftover": "仅存于磁盘",
  age: "最近活动",
  "ages.all": "不限时间",
  "ages.day": "24 小时内",
  "ages.week": "7 天内",
  "ages.month": "30 天内",
  "ages.overWeek": "超过 7 天",
  "ages.overMonth": "超过 30 天",
  "ages.overQuarter": "超过 90 天",
  "ages.overYear": "超过一年",
  size: "大小",
  "sizes.all": "不限大小",
  "sizes.100k": "大于 100 KiB",
  "sizes.1m": "大于 1 MiB",
  "sizes.10m": "大于 10 MiB",
  "sizes.100m": "大于 100 MiB",
  clear: "清除",
  clearFilters: "清除筛选条件",
  "kind.fork": "分叉",
  "kind.subagent": "子智能体",
  "kind.teammate": "团队成员",
  "leftover.orphan": "父会话已不存在",
  "leftover.no-log": "没有日志",
  "leftover.unreadable": "无法读取",
  order: "排序",
  newest: "最新的在前",
  oldest: "最久的在前",
  largest: "最大的在前",
  select: "选择",
  "select.all": "全部",
  "select.none": "无",
  "select.subagents": "子智能体",
  "select.team": "同级",
  "select.family": "整个家族",
  count: "{count} 个会话，{size}",
  selected: "已选 {count} 个，{size}",
  along: "（另含 {count} 个子智能体）",
  spared: "已略过 {count} 个置顶、运行中或与之相关的会话，可逐个选择。",
  hidden: "其中 {count} 个被筛选条件隐藏。",
  newer: "格式较新",
  sqlite: "在 SQLite 中",
  damaged: "已损坏",
  noMatch: "没有符合条件的会话。",
  noSessions: "还没有会话。",
  paths: "{count} 个文件",
  running: "运行中",
  open: "已打开",
  pinned: "已置顶",
  archived: "已归档",
  empty: "空会话",
  shared: "另有 {size} 共用",
  archive: "归档",
  unarchive: "取消归档",
  pin: "置顶",
  unpin: "取消置顶",
  delete: "删除…",
  byKind: "按数据类型",
  byWorkspace: "按工作区",
  freeable: "可释放",
  largestSessions: "最大的会话",
  largestAttachments: "最大的附件",
  byUse: "图片和上传的文件",
  mayUseAny: "有些日志无法完整读取，可能用到其中任何一个。",
  unnamedUpload: "（未命名的文件）",
  unnamedImage: "（未命名的图片）",
  "use.own": "{title}",
  "use.shared": "{title}，{sessions} 个会话共用",
  "use.trashed": "{title}，在回收站中",
  "use.unsent": "在草稿中，尚未发送",
  "use.uncited": "不属于任何会话",
  menuItem: "删除会话",
  headerButton: "删除此会话"
};
var t13 = translator(en12, zh12);

// client/carry/folder.tsx
var import_jsx_runtime36 = require("react/jsx-runtime");
function FolderField(props) {
  const { label, value, onChange } = props;
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("div", { className: "dshkeep-grow", children: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
    ui.Input,
    {
      "aria-label": label,
      placeholder: label,
      spellCheck: false,
      value,
      onChange: (event) => onChange(event.target.value)
    }
  ) });
}

// client/carry/import.tsx
var import_react30 = require("react");

// client/carry/options.tsx
var import_react29 = require("react");
var import_jsx_runtime37 = require("react/jsx-runtime");
var [KEEP, ANOTHER] = ["", "?"];
var loadWorkspaces = (options) => call("sessions", "workspaces", {}, options);
function importOptions() {
  const suggestions = /* @__PURE__ */ new Map();
  const places = /* @__PURE__ */ new Map();
  const spared = /* @__PURE__ */ new Map();
  return function Options3({ request, plan, revise }) {
    const known = useLoaded(loadWorkspaces).value ?? [];
    if (request.verb !== "import") return null;
    for (const { path, suggestion } of plan?.warnings ?? [])
      if (path && suggestion !== void 0) suggestions.set(path, suggestion);
    for (const { id, title } of plan?.spared ?? []) if (id) spared.set(id, title ?? null);
    const also = request.also ?? [];
    const place = (old, folder) => {
      if (folder === KEEP) places.delete(old);
      else places.set(old, folder);
      revise({ ...request, map: [...places].map((pair) => pair.join("=")) });
    };
    const bringBack = (id, on) => revise({ ...request, also: on ? [...also, id] : also.filter((each) => each !== id) });
    if (!plan && places.size + also.length === 0 && !request.schedules) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)(import_jsx_runtime37.Fragment, { children: [
      suggestions.size > 0 && /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Section, { title: t12("places"), urgent: false, children: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(PagedList, { rows: [...suggestions], label: t12("places"), children: ([old, suggestion]) => /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Place, { ...{ old, suggestion, known }, folder: places.get(old) ?? KEEP, onChange: place }, old) }) }),
      spared.size > 0 && /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Section, { title: t12("spared"), urgent: false, children: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(PagedList, { rows: [...spared], label: t12("spared"), children: ([id, title]) => /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
        ui.Checkbox,
        {
          label: t12("bringBack", { title: titleOf({ title }) }),
          checked: also.includes(id),
          onChange: (on) => bringBack(id, on)
        }
      ) }, id) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
          ui.Checkbox,
          {
            label: t12("schedules"),
            checked: request.schedules ?? false,
            onChange: (schedules) => revise({ ...request, schedules })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("span", { className: "dshkeep-hint dshkeep-quiet", children: t12("schedules.hint") })
      ] })
    ] });
  };
}
function Place({ old, folder, suggestion, known, onChange }) {
  const listed = [.../* @__PURE__ */ new Set([...suggestion ? [suggestion] : [], ...known])];
  const [typed, type] = (0, import_react29.useState)();
  function choose(value) {
    type(value === ANOTHER ? "" : void 0);
    onChange(old, value === ANOTHER ? KEEP : value);
  }
  function use(event) {
    event.preventDefault();
    if (typed !== void 0 && typed.trim() !== folder) onChange(old, typed.trim());
  }
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("li", { className: "dshkeep-carry-place", children: [
    /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("span", { className: "dshkeep-code dshkeep-quiet", children: old }),
    /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(
      Choice,
      {
        label: t12("place", { path: old }),
        value: typed === void 0 ? folder : ANOTHER,
        options: [
          [KEEP, t12("place.keep")],
          ...listed.map((path) => [path, path === suggestion ? t12("place.suggested", { path }) : path]),
          ...typed === void 0 && folder && !listed.includes(folder) ? [[folder, folder]] : [],
          [ANOTHER, t12("another")]
        ],
        onChange: choose
      }
    ),
    typed !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("form", { className: "dshkeep-bar", onSubmit: use, onBlur: use, children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(FolderField, { label: t12("place.folder"), value: typed, onChange: type }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(ui.Button, { type: "submit", variant: "outline", children: t12("use") })
    ] })
  ] });
}

// client/carry/import.tsx
var import_jsx_runtime38 = require("react/jsx-runtime");
function importFrom(source, ids, name = source) {
  return runChange(
    "sessions",
    { verb: "import", source, ids },
    { alwaysAsk: true, Options: importOptions(), reword: (message) => message.split(source).join(name) }
  );
}
function ImportButton() {
  const input = (0, import_react30.useRef)(null);
  const stop2 = (0, import_react30.useRef)(void 0);
  const [sending, setSending] = (0, import_react30.useState)();
  (0, import_react30.useEffect)(() => () => stop2.current?.abort(), []);
  async function send({ target }) {
    const file = target.files?.[0];
    target.value = "";
    if (!file) return;
    stop2.current = new AbortController();
    const { signal } = stop2.current;
    const { name } = file;
    let held;
    try {
      setSending({ name });
      held = await beginTransfer(file.size);
      await upload(held, file, signal, (progress) => setSending({ name, progress }));
      setSending(void 0);
      await importFrom(held.path, [], name);
    } catch (error) {
      if (!signal.aborted) setSending({ name, error: remarkOf(error) });
    } finally {
      held?.end();
    }
  }
  function cancel() {
    stop2.current?.abort();
    setSending(void 0);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(import_jsx_runtime38.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => input.current?.click(), children: t12("import") }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("input", { ref: input, type: "file", accept: ".zip,application/zip", hidden: true, onChange: send }),
    sending && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(SendingDialog, { sending, onClose: cancel })
  ] });
}
function SendingDialog({ sending: { name, progress, error }, onClose }) {
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(
    Modal,
    {
      title: t12("import.title"),
      onClose,
      footer: /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(ui.Button, { variant: "outline", "data-modal-autofocus": true, onClick: onClose, children: t12("cancel") }),
      children: error ? /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Problem, { remark: error }) : /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Working, { label: t12("uploading", { name }), progress, unit: size })
    }
  );
}

// client/carry/backups.tsx
var import_jsx_runtime39 = require("react/jsx-runtime");
var ANOTHER2 = "";
var loadKnown = (options) => call("sessions", "backups", {}, options);
var keyOf2 = (session) => session.id;
function BackupsTab(manager) {
  const loaded = useLoaded(loadKnown);
  const [picked, pick] = (0, import_react31.useState)();
  const [typed, type] = (0, import_react31.useState)("");
  const [opened, open] = (0, import_react31.useState)("");
  const known = loaded.value;
  if (!known) return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LoadState, { loaded });
  const chosen = picked === void 0 ? known[0] : known.find(({ path }) => path === picked);
  const shown = chosen?.path ?? opened;
  const target = chosen?.path ?? typed.trim();
  function submit(event) {
    event.preventDefault();
    open(target);
  }
  async function backUpNow() {
    const done = await backUp(target);
    if (done) pick(done.path);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("form", { className: "dshkeep-bar dshkeep-carry-folders", onSubmit: submit, children: [
      known.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        Choice,
        {
          label: t12("backup"),
          value: chosen?.path ?? ANOTHER2,
          options: [...known.map(({ path }) => [path, path]), [ANOTHER2, t12("another")]],
          onChange: pick
        }
      ),
      chosen ? /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LastSuccess, { backup: chosen }) : /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(FolderField, { label: t12("backup.folder"), value: typed, onChange: type }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Button, { type: "submit", variant: "outline", disabled: !target, children: t12("open") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Button, { type: "button", variant: "outline", disabled: !target, onClick: backUpNow, children: t12("backUp") })
    ] }),
    shown ? /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Contents2, { backup: shown, manager }, shown) : /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { className: "dshkeep-quiet", children: t12("backup.intro") })
  ] });
}
function LastSuccess({ backup: { last_success } }) {
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("span", { className: "dshkeep-grow dshkeep-quiet", children: last_success ? t12("backup.last", { when: ago(last_success) }) : t12("backup.never") });
}
function backUp(backup) {
  return runFlow(
    {
      plan: () => call("sessions", "backupFolder", { backup }),
      apply: (path, options) => call("sessions", "backUpTo", { backup: path }, options),
      showsResult: () => true,
      look: ({ plan, result }) => ({
        title: t12("backUp"),
        confirm: t12("backUp.confirm"),
        applying: t12("backUp.busy"),
        permanent: false,
        body: result ? /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Outcome, { result }) : plan && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { children: t12("backUp.lead", { path: plan }) })
      })
    },
    backup
  );
}
function Outcome({ result: { copied, unreached, remarks } }) {
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { className: "dshkeep-plan-lead", role: "status", children: t12(unreached.length > 0 ? "backUp.partly" : copied > 0 ? "backUp.done" : "backUp.same", { count: copied }) }),
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Remarks, { title: t12("leftOut"), remarks: unreached, urgent: true }),
    /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Remarks, { title: t12("notes"), remarks })
  ] });
}
function Contents2({ backup, manager }) {
  const reader = useReader();
  const loaded = useLoaded((0, import_react31.useCallback)((options) => call("sessions", "backupList", { backup }, options), [backup]));
  const [text, setText] = (0, import_react31.useState)("");
  const [onlyGone, setOnlyGone] = (0, import_react31.useState)(false);
  const [chosen, setChosen] = (0, import_react31.useState)(/* @__PURE__ */ new Set());
  const query = folded((0, import_react31.useDeferredValue)(text));
  const rows = (0, import_react31.useMemo)(
    () => (loaded.value ?? []).filter(
      (row) => !(onlyGone && row.here) && folded(`${titleOf(row)} ${row.workspace ?? ""}`).includes(query)
    ),
    [loaded.value, onlyGone, query]
  );
  if (!loaded.value) return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LoadState, { loaded });
  const show = ({ id }, focus = false) => reader.show({ session: id, backup, focus });
  const restore = async (ids) => await importFrom(backup, ids) && setChosen(/* @__PURE__ */ new Set());
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(
    Split,
    {
      reader,
      manager,
      actions: ({ about }) => /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Button, { size: "sm", variant: "outline", className: "dshkeep-end", onClick: () => restore([about.id]), children: t12("restoreThis") }),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { className: "dshkeep-bar", children: [
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(SearchField, { label: t12("backup.search"), value: text, onChange: setText }),
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Checkbox, { label: t12("gone"), checked: onlyGone, onChange: setOnlyGone }),
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Button, { size: "sm", onClick: () => setChosen(new Set(chosen.size > 0 ? [] : rows.map(keyOf2))), children: t12(chosen.size > 0 ? "selectNone" : "selectAll") })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(LoadState, { loaded }),
        rows.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { className: "dshkeep-quiet", children: t13(loaded.value.length ? "noMatch" : "noSessions") }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
          Picker,
          {
            label: t12("backup.sessions"),
            rows,
            keyOf: keyOf2,
            chosen,
            onChoose: setChosen,
            onOpen: (row) => show(row, true),
            onShow: reader.target && show,
            isShown: (row) => row.id === reader.target?.session,
            children: (row) => /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
              /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(RowView, { row }),
              !reader.target && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(RowButton, { label: t2("read"), onClick: () => show(row, true) })
            ] })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { className: "dshkeep-bar dshkeep-actions", children: [
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("span", { role: "status", className: "dshkeep-grow", children: chosen.size > 0 ? t12("selected", { count: chosen.size }) : t12("count", { count: rows.length }) }),
          /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Button, { variant: "primary", disabled: chosen.size === 0, onClick: () => restore([...chosen]), children: t12("restore") })
        ] })
      ]
    }
  );
}
function RowView({ row }) {
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
    RowText,
    {
      name: titleOf(row),
      tags: /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
        row.kind !== "session" && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Tag, { children: t13(`kind.${row.kind}`) }),
        !row.here && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ui.Tag, { tone: "info", children: t12("gone") }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(ParentName, { title: row.parent_title })
      ] }),
      facts: [folderName(row.workspace), ago(row.last_active)].filter(Boolean).join(" · "),
      figure: size(row.bytes)
    }
  );
}

// client/carry/style.css
var style_default6 = ".dshkeep-carry-folders > .dshkeep-choice {\n  max-width: min(420px, 100%);\n}\n.dshkeep-carry-files {\n  max-height: 144px;\n  padding: 4px 10px;\n  font-size: 12px;\n}\n.dshkeep-carry-place {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  margin-top: 6px;\n}\n.dshkeep-carry-place > .dshkeep-choice {\n  max-width: 100%;\n}\n";

// client/doctor/tab.tsx
var import_react32 = require("react");

// client/doctor/style.css
var style_default7 = ".dshkeep-doctor {\n  flex: 1;\n  min-height: 0;\n  overflow-y: auto;\n  overflow-wrap: anywhere;\n}\n\n.dshkeep-doctor h3 {\n  margin: 16px 0 8px;\n  font-size: 14px;\n}\n\n.dshkeep-doctor ul {\n  display: grid;\n  gap: 8px;\n  margin: 0 0 8px;\n  padding-left: 20px;\n}\n";

// client/doctor/words.ts
var en13 = {
  tab: "Doctor",
  sound: "No damage found.",
  unsure: "No certain damage found.",
  repairThis: "Repair this session",
  fixable: "Damage that can be repaired",
  unfixable: "Damage that is left alone",
  notes: "Notes",
  repair: "Repair",
  moved: "A project that has moved",
  old: "Old folder",
  "new": "New folder",
  ids: "Only these ids (optional)",
  move: "Move sessions…"
};
var zh13 = {
  tab: "诊断修复",
  sound: "未发现损坏。",
  unsure: "未发现可以确定的损坏。",
  repairThis: "修复此会话",
  fixable: "可以修复的损坏",
  unfixable: "不会处理的损坏",
  notes: "说明",
  repair: "修复",
  moved: "已移动的项目",
  old: "原文件夹",
  "new": "新文件夹",
  ids: "仅限这些 ID（可选）",
  move: "移动会话…"
};
var t14 = translator(en13, zh13);

// client/doctor/tab.tsx
var import_jsx_runtime40 = require("react/jsx-runtime");
var load3 = (options) => call("sessions", "doctor", {}, options);
function DoctorTab() {
  (0, import_react32.useEffect)(() => addStyle(style_default7), []);
  const loaded = useLoaded(load3);
  const report = loaded.value;
  if (!report) return /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(LoadState, { loaded });
  const groups = ["fixable", "unfixable", "notes"].filter((name) => report[name].length > 0);
  const isUnsure = report.notes.some((note) => note.by_name);
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { className: "dshkeep-doctor", children: [
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(LoadState, { loaded }),
    report.fixable.length + report.unfixable.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("p", { children: t14(isUnsure ? "unsure" : "sound") }),
    groups.map((name) => /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("section", { "aria-label": t14(name), children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("h3", { children: t14(name) }),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("ul", { children: report[name].map((remark) => /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("li", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(RemarkText, { remark }),
        remark.by_name && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          ui.Button,
          {
            variant: "outline",
            onClick: () => runChange("sessions", { verb: "repair", ids: [remark.id ?? ""] }),
            children: t14("repairThis")
          }
        )
      ] }, remark.message)) }),
      name === "fixable" && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(ui.Button, { variant: "primary", onClick: () => runChange("sessions", { verb: "repair" }), children: t14("repair") })
    ] }, name)),
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Move, { from: report.moved_from ?? "" }, report.moved_from)
  ] });
}
function Move({ from }) {
  const [typed, type] = (0, import_react32.useState)({ old: from, new: "", ids: "" });
  function move(event) {
    event.preventDefault();
    void runChange("sessions", { verb: "mv", ...typed, ids: typed.ids.split(/[\s,]+/).filter(Boolean) });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("section", { "aria-label": t14("moved"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("h3", { children: t14("moved") }),
    /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("form", { className: "dshkeep-bar", onSubmit: move, children: [
      ["old", "new", "ids"].map((name) => /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        ui.Input,
        {
          className: "dshkeep-grow",
          "aria-label": t14(name),
          placeholder: t14(name),
          value: typed[name],
          onChange: (event) => type({ ...typed, [name]: event.target.value })
        },
        name
      )),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(ui.Button, { type: "submit", variant: "outline", disabled: !typed.old.trim() || !typed.new.trim(), children: t14("move") })
    ] })
  ] });
}

// client/gc/tab.tsx
var import_react33 = require("react");
var import_jsx_runtime41 = require("react/jsx-runtime");
function GcTab() {
  const [chosen, choose] = (0, import_react33.useState)([]);
  const removedByHand = chosen.includes("missing");
  const loaded = useLoaded(
    (0, import_react33.useCallback)(
      (options) => call("sessions", "plan", { request: { verb: "gc", chosen: removedByHand ? ["missing"] : [] } }, options),
      [removedByHand]
    )
  );
  const plan = loaded.error ? void 0 : loaded.value;
  const goes = (each) => !each.optional || chosen.includes(each.kind);
  const toggle = (kind) => choose(chosen.includes(kind) ? chosen.filter((each) => each !== kind) : [...chosen, kind]);
  const state2 = /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(import_jsx_runtime41.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(LoadState, { loaded }),
    (removedByHand || loaded.error?.waivable) && /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)("label", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("input", { type: "checkbox", checked: removedByHand, onChange: () => toggle("missing") }),
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("span", { className: "dshkeep-grow", children: t11("removedByHand") })
    ] })
  ] });
  if (!plan) return state2;
  return /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(import_jsx_runtime41.Fragment, { children: [
    state2,
    /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("p", { className: "dshkeep-quiet", children: t11(plan.categories.length > 0 ? "lead" : "nothing") }),
    plan.categories.map((each) => /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)("label", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("input", { type: "checkbox", checked: goes(each), disabled: !each.optional, onChange: () => toggle(each.kind) }),
      /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)("span", { className: "dshkeep-grow", children: [
        each.name,
        " (",
        each.count.toLocaleString(),
        ")"
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("span", { className: "dshkeep-figure", children: size(each.bytes) })
    ] }, each.kind)),
    [...plan.spared, ...plan.remarks].map((remark) => /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Problem, { remark }, remark.message)),
    /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)("div", { className: "dshkeep-bar dshkeep-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(
        ui.Button,
        {
          variant: "outline",
          className: "dshkeep-end",
          disabled: !plan.categories.some(goes),
          onClick: () => runChange("sessions", { verb: "gc", chosen, purge: true }),
          children: t11("forGood")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(
        ui.Button,
        {
          variant: "primary",
          disabled: !plan.categories.some(goes),
          onClick: () => runChange("sessions", { verb: "gc", chosen }),
          children: t11("go")
        }
      )
    ] })
  ] });
}

// client/place.ts
var SETTLING_MS = 800;
var OPENING_MS = 1e4;
var MARGIN = 16;
var READER_INPUT = ["wheel", "touchstart", "pointerdown", "keydown"];
async function keepingPlace(ctx, id, reload) {
  const chat = chatOnScreen(id);
  if (!chat || chat.followsTheEnd) return reload();
  const anchors = anchorsOf(chat);
  const history = earlierHistory(ctx, id);
  await reload();
  if (history.isMissing()) {
    chat.flow.style.opacity = "0";
    await history.load().finally(() => chat.flow.style.removeProperty("opacity"));
  }
  hold(chat, () => {
    const present = chat.rows();
    const anchor = anchors.find(({ key }) => present.get(key)?.offsetHeight);
    const row = anchor && present.get(anchor.key);
    return row ? row.getBoundingClientRect().top - anchor.top : 0;
  });
}
async function openAt(ctx, id, turn) {
  ctx.uiWorkspace.openSession(id);
  if (turn === null) return;
  const until = performance.now() + OPENING_MS;
  while (!(hasLoaded(ctx, id) && chatOnScreen(id)) && performance.now() < until)
    await new Promise(requestAnimationFrame);
  await loadBackTo(ctx, id, turn);
  const chat = chatOnScreen(id);
  if (!chat) return;
  hold(chat, () => {
    const row = chat.startOfTurn(turn);
    return row ? row.getBoundingClientRect().top - chat.scroller.getBoundingClientRect().top - MARGIN : 0;
  });
}
function anchorsOf({ scroller, rows }) {
  const view = scroller.getBoundingClientRect();
  return [...rows()].flatMap(([key, row]) => {
    const { top, bottom, height } = row.getBoundingClientRect();
    return height > 0 && bottom > view.top ? [{ key, top: top < view.bottom ? top : view.top }] : [];
  });
}
function hold({ scroller, scrollBy }, drift) {
  const holding = new AbortController();
  const { signal } = holding;
  for (const type of READER_INPUT) scroller.addEventListener(type, () => holding.abort(), { signal, passive: true });
  let until;
  requestAnimationFrame(function align(now) {
    until ??= now + SETTLING_MS;
    if (signal.aborted) return;
    const shift = drift();
    if (Math.abs(shift) >= 1) scrollBy(shift);
    if (now < until) requestAnimationFrame(align);
    else holding.abort();
  });
}

// client/read/style.css
var style_default8 = `.dshkeep-read {
  display: flex;
  flex-direction: column;
  gap: 6px;
  min-width: 0;
  min-height: 0;
  font-size: 14px;
  line-height: 22px;
}

/* A list, and the pane beside it. */
.dshkeep-split {
  position: relative;
  display: flex;
  flex: 1;
  gap: 16px;
  min-height: 0;
}
.dshkeep-split-list {
  display: flex;
  flex: 2 1 0;
  flex-direction: column;
  gap: 8px;
  min-width: 0;
  margin: -2px;
  padding: 2px;
  overflow-y: auto;
}
.dshkeep-split > .dshkeep-read {
  flex: 3 1 0;
  padding-left: 16px;
  border-left: 0.5px solid var(--dsw-alias-border-l2);
}
.dshkeep-dialog.dshkeep-manager[role="dialog"]:has([role="tabpanel"]:not([hidden]) .dshkeep-read) {
  width: min(1320px, 100%);
}
/* With no room for both, the pane covers the list, which keeps its place. */
@media (width < 900px) {
  .dshkeep-split:has(> .dshkeep-read) > .dshkeep-split-list {
    visibility: hidden;
  }
  .dshkeep-split > .dshkeep-read {
    position: absolute;
    inset: 0;
    padding-left: 0;
    border-left: 0;
  }
}
.dshkeep-dialog.dshkeep-read-dialog[role="dialog"] {
  width: min(820px, 100%);
  height: 720px;
}
.dshkeep-read-dialog > :first-child,
.dshkeep-read-dialog > :first-child > :last-child,
.dshkeep-read-dialog .dshkeep-read {
  flex: 1;
}

/* The inside of the pane. */
.dshkeep-read-head {
  display: flex;
  flex: none;
  align-items: center;
  gap: 6px;
  white-space: nowrap;
}
.dshkeep-read-head > :not(.dshkeep-clipped) {
  flex: none;
}
.dshkeep-read-title {
  font-weight: 500;
}
.dshkeep-read-turn-field {
  box-sizing: border-box;
  width: 96px;
  height: 28px;
}
.dshkeep-read-scroll {
  position: relative;
  flex: 1 1 0;
  min-height: 80px;
  padding: 0 8px 12px;
  overflow-y: auto;
  border-block: 0.5px solid var(--dsw-alias-border-l2);
  outline-offset: -2px;
}
.dshkeep-read-scroll:focus-visible {
  outline: 1.5px solid var(--dsw-alias-border-l4);
}
.dshkeep-read-scroll > .dshkeep-working,
.dshkeep-read-scroll > .dshkeep-problem {
  margin-top: 12px;
}
.dshkeep-read-turn {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 16px 0 4px;
}
.dshkeep-read-turn::after {
  content: "";
  flex: 1;
  border-top: 0.5px solid var(--dsw-alias-border-l2);
}
.dshkeep-read-message {
  padding: 4px 6px;
  border-radius: var(--dsw-radius-md);
}
.dshkeep-read-message[aria-current] {
  box-shadow: inset 0 0 0 1px var(--dsw-alias-state-warn-primary);
}
/* In DSH's chat, a wide table reaches beyond the text's column. */
.dshkeep-read-message .md-table-wide {
  overflow-x: auto;
}
.dshkeep-read-plain {
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
.dshkeep-read-prompt {
  box-sizing: border-box;
  width: fit-content;
  max-width: 88%;
  margin-left: auto;
  padding: 10px 16px;
  border-radius: var(--dsw-radius-xl, 16px);
  /* In the dark theme, DSH's own bubble has the colour of a dialog. */
  background: color-mix(in srgb, var(--dsw-specific-bubble-highlight, gray) 50%, transparent);
}
.dshkeep-read-fold {
  display: flex;
  align-items: center;
  gap: 6px;
  max-width: 100%;
  padding: 0;
  border: 0;
  background: none;
  color: var(--dsw-alias-label-secondary);
  font: inherit;
  font-size: 13px;
  white-space: nowrap;
  cursor: pointer;
}
.dshkeep-read-fold > :not(.dshkeep-clipped) {
  flex: none;
}
.dshkeep-read-fold:hover {
  color: var(--dsw-alias-label-primary);
}
.dshkeep-read-unfolded {
  margin: 4px 0 0 5px;
  padding-left: 12px;
  border-left: 1px solid var(--dsw-alias-border-l2);
}
.dshkeep-read-unfolded pre.dshkeep-code {
  max-height: 320px;
  margin: 4px 0;
  padding: 8px 10px;
  overflow-y: auto;
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
  font-size: 12px;
  line-height: 18px;
  white-space: pre-wrap;
}
.dshkeep-read-files {
  display: flex;
  flex-wrap: wrap;
  align-items: end;
  gap: 6px;
  margin: 4px 0;
}
.dshkeep-read-message[data-role="prompt"] .dshkeep-read-files {
  justify-content: end;
}
/* Of a fixed size, so that nothing moves when the pixels arrive. */
.dshkeep-read-image {
  width: 160px;
  height: 120px;
  padding: 0;
  overflow: hidden;
  border: 0.5px solid var(--dsw-alias-border-l3);
  border-radius: var(--dsw-radius-md);
  background: var(--dsw-alias-interactive-bg-hover);
  color: var(--dsw-alias-label-tertiary);
  cursor: zoom-in;
}
.dshkeep-read-image[aria-expanded="true"] {
  width: 100%;
  height: 420px;
  cursor: zoom-out;
}
.dshkeep-read-image img {
  width: 100%;
  height: 100%;
  object-fit: scale-down;
}
::highlight(dshkeep-match) {
  background-color: Mark;
  color: MarkText;
}
.dshkeep-read-actions {
  min-height: 32px;
}
.dshkeep-read-message > button {
  max-width: 100%;
}
`;

// client/search/results.ts
var LIMIT = 1e3;
var BLANK = { text: "", regex: false, trash: false, within: null };
var draft = createStore(BLANK);
var results = createStore(null);
var run;
var watched = false;
function find() {
  const query = draft.getSnapshot();
  stop();
  results.set(query.text.trim() ? { query, hits: [], remarks: [], searching: true } : null);
  void search();
}
function searchIn(session) {
  const query = draft.getSnapshot();
  const within2 = session && { id: session.id, title: titleOf(session) };
  draft.set({ ...query, within: within2, trash: query.trash || Boolean(session?.item) });
  find();
}
function forgetSearch() {
  draft.set(BLANK);
  find();
}
function watch() {
  watched = true;
  refresh();
  return together(changes.subscribe(refresh), () => {
    watched = false;
  });
}
function followLosses({ remote }) {
  const dropSession = (id) => drop((hit) => hit.id === id || hit.parent === id);
  return together(
    remote.$on("api-session/removed", dropSession),
    remote.$on("api-session/added", ({ sessionId, dshkeepChanged }) => dshkeepChanged && dropSession(sessionId)),
    latest.subscribe(() => drop((hit) => hit.item !== null)),
    forgetSearch
  );
}
function drop(isOvertaken) {
  run?.overtaken.push(isOvertaken);
  update({ hits: results.getSnapshot()?.hits.filter((hit) => !isOvertaken(hit)) ?? [] });
}
function refresh() {
  if (run) run.outdated = true;
  else void search();
}
function stop() {
  run?.stop.abort();
  run = void 0;
}
function update(more) {
  const now = results.getSnapshot();
  if (now) results.set({ ...now, ...more });
}
async function search() {
  const before = results.getSnapshot();
  if (!before) return;
  const { query, searching } = before;
  const own = { stop: new AbortController(), overtaken: [], outdated: false };
  run = own;
  const current = (hits) => hits.filter((hit) => !own.overtaken.some((isOvertaken) => isOvertaken(hit)));
  const outcome = await call("sessions", "search", requestFor(query), {
    signal: own.stop.signal,
    onProgress: (progress) => searching && update({ progress }),
    onPartial: ({ hits }) => searching && update({ hits: [...results.getSnapshot()?.hits ?? [], ...current(hits)] })
  }).then(
    ({ hits, remarks }) => ({ hits: current(hits), remarks }),
    (error) => ({ hits: [], remarks: [], error: remarkOf(error) })
  );
  if (run !== own) return;
  run = void 0;
  results.set({ query, searching: false, ...outcome });
  if (own.outdated && watched) void search();
}
function requestFor({ within: within2, ...words }) {
  return within2 ? { ...words, session: within2.id, per_session: null } : { ...words, limit: LIMIT };
}

// client/search/tab.tsx
var import_react34 = require("react");

// client/search/words.ts
var en14 = {
  tab: "Search",
  field: "Search all conversations",
  go: "Find",
  regex: "Regular expression",
  trash: "Include the trash",
  lead: "Looks in prompts, replies, tool calls and titles. Case matters only if you type a capital.",
  searching: "Searching…",
  nothing: "Nothing was found.",
  hits: "Hits",
  cut: "Only the newest {count} hits are shown.",
  more: "More",
  count: { one: "1 hit", other: "{count} hits" },
  fieldWithin: "Search this conversation",
  within: "Only in “{title}”",
  everywhere: "Search everywhere",
  selected: "Sessions selected: {count}",
  delete: "Delete sessions…",
  "role.title": "Title",
  "role.prompt": "Prompt",
  "role.reply": "Reply",
  "role.reasoning": "Reasoning",
  "role.tool-input": "Tool input",
  "role.tool-output": "Tool output",
  "role.summary": "Summary",
  "role.notice": "Notice",
  "role.error": "Error"
};
var zh14 = {
  tab: "搜索",
  field: "搜索所有对话",
  go: "查找",
  regex: "正则表达式",
  trash: "包含回收站",
  lead: "搜索提示词、回复、工具调用和标题。仅当输入含大写字母时才区分大小写。",
  searching: "正在搜索…",
  nothing: "未找到任何内容。",
  hits: "搜索结果",
  cut: "仅显示最新的 {count} 条结果。",
  more: "更多",
  count: "{count} 条结果",
  fieldWithin: "搜索此对话",
  within: "仅限“{title}”",
  everywhere: "搜索全部",
  selected: "已选会话：{count}",
  delete: "删除会话…",
  "role.title": "标题",
  "role.prompt": "提示词",
  "role.reply": "回复",
  "role.reasoning": "思考",
  "role.tool-input": "工具输入",
  "role.tool-output": "工具输出",
  "role.summary": "摘要",
  "role.notice": "通知",
  "role.error": "错误"
};
var t15 = translator(en14, zh14);

// client/search/tab.tsx
var import_jsx_runtime42 = require("react/jsx-runtime");
var keyOf3 = (hit) => hit.item ? `trash:${hit.item}` : `session:${hit.id}`;
var idOf = (hit) => `${keyOf3(hit)} ${hit.seq} ${hit.role}`;
function SearchTab(manager) {
  const reader = useReader();
  const found = useStore(results);
  const query = useStore(draft);
  const field = (0, import_react34.useRef)(null);
  const [round, setRound] = (0, import_react34.useState)(0);
  (0, import_react34.useEffect)(watch, []);
  (0, import_react34.useEffect)(() => {
    reader.show(void 0);
    setRound((before) => before + 1);
  }, [found?.query]);
  (0, import_react34.useEffect)(() => {
    const frame = requestAnimationFrame(() => query.within && field.current?.focus());
    return () => cancelAnimationFrame(frame);
  }, [query.within]);
  function submit(event) {
    event.preventDefault();
    find();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(Split, { reader, manager, children: [
    /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("form", { className: "dshkeep-bar", onSubmit: submit, children: [
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("div", { className: "dshkeep-grow dshkeep-search-field", children: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
        ui.Input,
        {
          ref: field,
          icon: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.IconSearchOutlineRegular, { size: 14 }),
          "aria-label": t15(query.within ? "fieldWithin" : "field"),
          placeholder: t15(query.within ? "fieldWithin" : "field"),
          value: query.text,
          onChange: (event) => draft.set({ ...query, text: event.target.value })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.Button, { type: "submit", disabled: !query.text.trim(), children: t15("go") }),
      ["regex", "trash"].map((name) => /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
        ui.Checkbox,
        {
          label: t15(name),
          checked: query[name],
          onChange: (on) => {
            draft.set({ ...query, [name]: on });
            if (found) find();
          }
        },
        name
      ))
    ] }),
    query.within && /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("div", { className: "dshkeep-read-head", children: [
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("span", { className: "dshkeep-clipped dshkeep-quiet", children: t15("within", { title: query.within.title }) }),
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
        ui.Button,
        {
          size: "sm",
          onClick: () => {
            searchIn(null);
            field.current?.focus();
          },
          children: t15("everywhere")
        }
      )
    ] }),
    found ? /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Hits, { found, reader }, round) : /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("p", { className: "dshkeep-quiet", children: t15("lead") })
  ] });
}
function Hits({ found, reader }) {
  const { hits, remarks, searching, progress, error, query } = found;
  const [chosen, setChosen] = (0, import_react34.useState)(/* @__PURE__ */ new Set());
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Problem, { remark: error });
  const ids = [...new Set(hits.filter((hit) => chosen.has(keyOf3(hit))).map((hit) => hit.id))];
  const show = (hit, focus = false) => reader.show({ session: hit.id, item: hit.item, place: { around: hit.seq }, hit, focus });
  function isShown({ id, item, seq, role }) {
    const { target } = reader;
    return target?.session === id && target.item === item && target.hit?.seq === seq && target.hit.role === role;
  }
  async function remove2() {
    if (await runChange("sessions", { verb: "rm", ids, stop: true })) setChosen(/* @__PURE__ */ new Set());
  }
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
    !searching && hits.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("p", { className: "dshkeep-quiet", children: t15("nothing") }),
    /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
      Picker,
      {
        label: t15("hits"),
        rows: hits,
        keyOf: keyOf3,
        idOf,
        chosen,
        onChoose: (keys) => setChosen(new Set([...keys].filter((key) => key.startsWith("session:")))),
        onOpen: (hit) => show(hit, true),
        onShow: show,
        isShown,
        children: (hit) => /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(HitRow, { hit })
      }
    ),
    remarks.map((remark) => /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Problem, { remark }, remark.message)),
    searching && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Working, { label: t15("searching"), progress }),
    /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("div", { className: "dshkeep-bar dshkeep-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)("span", { role: "status", className: "dshkeep-grow", children: [
        t15("count", { count: hits.length }),
        " · ",
        t15("selected", { count: ids.length }),
        !query.within && hits.length === LIMIT && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("span", { className: "dshkeep-hint dshkeep-quiet", children: t15("cut", { count: LIMIT }) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.Button, { variant: "primary", disabled: ids.length === 0, onClick: remove2, children: t15("delete") })
    ] })
  ] });
}
var LEAD_IN = 24;
function HitRow({ hit }) {
  const piece = (from, to) => uncoloured([...hit.excerpt].slice(from, to).join(""));
  const [start, end] = hit.highlight;
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
      RowText,
      {
        name: titleOf(hit),
        tags: /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
          hit.kind !== "session" && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.Tag, { children: t2(`kind.${hit.kind}`) }),
          hit.archived && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.Tag, { children: t2("archived") }),
          hit.item && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ui.Tag, { tone: "warning", children: t2("trashed") }),
          isSubagent(hit) && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ParentName, { title: hit.parent_title })
        ] }),
        facts: /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
          start > LEAD_IN && "…",
          piece(Math.max(0, start - LEAD_IN), start),
          /* @__PURE__ */ (0, import_jsx_runtime42.jsx)("mark", { children: piece(start, end) }),
          piece(end)
        ] }),
        figure: [hit.turn && t2("turn", { turn: hit.turn }), t15(`role.${hit.role}`)].filter(Boolean).join(" · ")
      }
    ),
    hit.more && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(RowButton, { label: t15("more"), onClick: () => searchIn(hit) })
  ] });
}

// client/secrets/tab.tsx
var import_react35 = require("react");

// client/secrets/words.ts
var en15 = {
  tab: "Secrets",
  lead: "Looks for keys, tokens and passwords in all sessions, caches, scratch folders and the trash. Nothing leaves this computer.",
  scan: "Scan",
  scanning: "Scanning…",
  nothing: "No likely secrets were found.",
  findings: "Likely secrets",
  matches: { one: "{count} match", other: "{count} matches" },
  others: "and {count} more",
  eraseChosen: "Erase selected…",
  field: "Another string to erase",
  eraseTyped: "Erase string…",
  "kind.log": "Log",
  "kind.cache": "Cache",
  "kind.store": "Store",
  "kind.spill": "Spilled output",
  "kind.scratch": "Scratch folder",
  "kind.trash": "Trash",
  "kind.upload": "Upload",
  "kind.foreign": "Other file"
};
var zh15 = {
  tab: "密钥",
  lead: "在所有会话、缓存、临时文件夹和回收站中查找密钥、令牌和密码。不会向本机之外发送任何内容。",
  scan: "扫描",
  scanning: "正在扫描…",
  nothing: "未发现疑似密钥。",
  findings: "疑似密钥",
  matches: "{count} 处匹配",
  others: "及另外 {count} 处",
  eraseChosen: "抹除所选…",
  field: "要抹除的其他字符串",
  eraseTyped: "抹除字符串…",
  "kind.log": "日志",
  "kind.cache": "缓存",
  "kind.store": "存储",
  "kind.spill": "溢出的输出",
  "kind.scratch": "临时文件夹",
  "kind.trash": "回收站",
  "kind.upload": "上传的文件",
  "kind.foreign": "其他文件"
};
var t16 = translator(en15, zh15);

// client/secrets/place.ts
var KINDS2 = ["log", "cache", "store", "spill", "scratch", "trash", "upload", "foreign"];
function kindName(kind) {
  const known = KINDS2.find((each) => each === kind);
  return known ? t16(`kind.${known}`) : kind;
}
function fileName(place) {
  return place.kind === "scratch" || place.kind === "upload" ? place.path.split(/[\\/]/).at(-1) : void 0;
}
function placeName(place) {
  return place.title ?? (place.id ? shortId(place.id) : place.path ?? "");
}

// client/erase/words.ts
var en16 = {
  title: "Erase",
  planning: "Looking for it…",
  erasing: "Erasing…",
  plan: { one: "{count} match will be replaced by [erased].", other: "{count} matches will be replaced by [erased]." },
  noMatch: "There is nothing that can be erased.",
  forGood: "This cannot be undone.",
  places: "Places",
  contexts: "The string is an ordinary one. Check that it is the secret in each of these:",
  unreachable: "Cannot be cleaned",
  unreached: "Not cleaned",
  remarks: "What to do next",
  erased: { one: "Erased {count} match.", other: "Erased {count} matches." },
  erase: "Erase for good",
  done: "Done"
};
var zh16 = {
  title: "抹除",
  planning: "正在查找…",
  erasing: "正在抹除…",
  plan: "{count} 处匹配将被替换为 [erased]。",
  noMatch: "没有可以抹除的内容。",
  forGood: "此操作无法撤销。",
  places: "位置",
  contexts: "这个字符串很普通。请确认以下每一处都是要抹除的内容：",
  unreachable: "无法清理",
  unreached: "未清理",
  remarks: "下一步",
  erased: "已抹除 {count} 处匹配。",
  erase: "永久抹除",
  done: "完成"
};
var t17 = translator(en16, zh16);

// client/erase/index.tsx
var import_jsx_runtime43 = require("react/jsx-runtime");
async function erase(erasure) {
  let attempted = false;
  await runFlow(
    {
      plan: (request, options) => call("sessions", "erasePlan", request, options),
      apply({ digest }, options) {
        attempted = true;
        forgetSearch();
        return call("sessions", "erase", { ...erasure, digest }, options);
      },
      showsResult: () => true,
      look: ({ plan, result }) => ({
        title: t17("title"),
        confirm: t17("erase"),
        planning: t17("planning"),
        applying: t17("erasing"),
        close: t17("done"),
        permanent: true,
        empty: plan?.places.length === 0,
        body: result ? /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(ResultView, { result }) : plan && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(PlanView2, { plan })
      })
    },
    erasure
  );
  return attempted;
}
function ResultView({ result }) {
  return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)(import_jsx_runtime43.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("p", { role: "status", children: t17("erased", { count: result.erased }) }),
    /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Remarks, { title: t17("unreached"), remarks: result.unreached, urgent: true }),
    /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Remarks, { title: t17("remarks"), remarks: result.remarks })
  ] });
}
function PlanView2({ plan }) {
  return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)(import_jsx_runtime43.Fragment, { children: [
    plan.places.length === 0 ? /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("p", { children: t17("noMatch") }) : /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("p", { children: [
      t17("plan", { count: plan.matches }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("strong", { children: t17("forGood") })
    ] }),
    plan.contexts.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)(import_jsx_runtime43.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("p", { children: t17("contexts") }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("ul", { children: plan.contexts.map((context) => /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("code", { children: context }) }, context)) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(PagedList, { rows: plan.places, label: t17("places"), children: (place) => /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("li", { className: "dshkeep-bar", title: place.path, children: [
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("span", { className: "dshkeep-clipped dshkeep-grow", children: [fileName(place), placeName(place)].filter(Boolean).join(" · ") }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(ui.Tag, { children: kindName(place.kind) }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("span", { className: "dshkeep-figure", children: t16("matches", { count: place.matches }) })
    ] }, place.path) }),
    /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Remarks, { title: t17("unreachable"), remarks: plan.unreached, urgent: true })
  ] });
}

// client/secrets/tab.tsx
var import_jsx_runtime44 = require("react/jsx-runtime");
var NAMED_PLACES = 3;
var keyOf4 = (finding) => finding.id;
function SecretsTab() {
  const [{ working, progress, findings, remarks }, setScan] = (0, import_react35.useState)({});
  const [chosen, setChosen] = (0, import_react35.useState)(/* @__PURE__ */ new Set());
  const [text, setText] = (0, import_react35.useState)("");
  const ids = (findings ?? []).map(keyOf4).filter((id) => chosen.has(id));
  async function scan() {
    setScan({ working: true });
    const onProgress = (progress2) => setScan({ working: true, progress: progress2 });
    setScan(await call("sessions", "secrets", {}, { onProgress }).catch((thrown) => ({ remarks: [remarkOf(thrown)] })));
  }
  function eraseTyped(event) {
    event.preventDefault();
    if (text.trim()) void eraseAndScan({ text });
  }
  async function eraseAndScan(erasure) {
    if (!await erase(erasure)) return;
    if ("text" in erasure) setText("");
    if (findings) await scan();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(import_jsx_runtime44.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("span", { className: "dshkeep-quiet dshkeep-grow", children: t16("lead") }),
      /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(ui.Button, { variant: "outline", disabled: working, onClick: scan, children: t16("scan") })
    ] }),
    working && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Working, { label: t16("scanning"), progress }),
    remarks?.map((remark) => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Problem, { remark }, remark.message)),
    findings?.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("p", { className: "dshkeep-quiet", children: t16("nothing") }),
    /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Picker, { label: t16("findings"), rows: findings ?? [], keyOf: keyOf4, chosen, onChoose: setChosen, children: (finding) => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(FindingRow, { finding }) }),
    /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("form", { className: "dshkeep-bar dshkeep-actions", onSubmit: eraseTyped, children: [
      /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("div", { className: "dshkeep-grow", children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
        ui.Input,
        {
          type: "password",
          autoComplete: "off",
          "aria-label": t16("field"),
          placeholder: t16("field"),
          value: text,
          onChange: (event) => setText(event.target.value)
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(ui.Button, { type: "submit", variant: "outline", disabled: !text.trim(), children: t16("eraseTyped") }),
      /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
        ui.Button,
        {
          type: "button",
          variant: "primary",
          disabled: ids.length === 0,
          onClick: () => eraseAndScan({ findings: ids }),
          children: t16("eraseChosen")
        }
      )
    ] })
  ] });
}
function FindingRow({ finding }) {
  const names = [...new Set(finding.where.map(placeName))];
  const kinds = [...new Set(finding.where.map((place) => kindName(place.kind)))];
  const others = names.length > NAMED_PLACES ? [t16("others", { count: names.length - NAMED_PLACES })] : [];
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
    RowText,
    {
      name: finding.masked,
      tags: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(ui.Tag, { children: finding.rule }),
      facts: [kinds.join(", "), ...names.slice(0, NAMED_PLACES), ...others].join(" · "),
      figure: t16("matches", { count: finding.count })
    }
  );
}

// client/sessions/tab.tsx
var import_react36 = require("react");

// client/sessions/filters.tsx
var import_jsx_runtime45 = require("react/jsx-runtime");
var DAY_MS = 864e5;
var MIB = 1024 ** 2;
var any = () => true;
var daysIdle = (session) => (Date.now() - Date.parse(session.last_active)) / DAY_MS;
var within = (days) => (session) => session.dated && daysIdle(session) <= days;
var beyond = (days) => (session) => session.dated && daysIdle(session) > days;
var over = (bytes) => (session) => session.bytes > bytes;
var ofKind = (kind) => (session) => session.kind === kind;
var TESTS = {
  kind: {
    "kinds.all": any,
    "kinds.session": ofKind("session"),
    "kinds.fork": ofKind("fork"),
    "kinds.subagent": ofKind("subagent"),
    "kinds.teammate": ofKind("teammate")
  },
  state: {
    "states.all": any,
    pinned: (session) => session.pinned,
    archived: (session) => session.archived,
    "states.unarchived": (session) => !session.archived,
    empty: (session) => session.empty,
    running: (session) => session.busy,
    open: (session) => session.live,
    "states.leftover": (session) => session.leftover !== null
  },
  age: {
    "ages.all": any,
    "ages.day": within(1),
    "ages.week": within(7),
    "ages.month": within(30),
    "ages.overWeek": beyond(7),
    "ages.overMonth": beyond(30),
    "ages.overQuarter": beyond(90),
    "ages.overYear": beyond(365)
  },
  size: {
    "sizes.all": any,
    "sizes.100k": over(100 * 1024),
    "sizes.1m": over(MIB),
    "sizes.10m": over(10 * MIB),
    "sizes.100m": over(100 * MIB)
  }
};
var NAMES = Object.keys(TESTS);
var NO_FILTER = {
  text: "",
  workspace: "",
  kind: "kinds.all",
  state: "states.all",
  age: "ages.all",
  size: "sizes.all"
};
function testOf(filter) {
  const tests = NAMES.flatMap((name) => TESTS[name][filter[name]] ?? []);
  const { workspace } = filter;
  return (session) => (!workspace || session.workspace === workspace) && tests.every((test) => test(session));
}
function Filters2({ filter, onFilter, order, onOrder, workspaces }) {
  const isNarrowed = Object.keys(filter).some((name) => filter[name] !== NO_FILTER[name]);
  return /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)("div", { className: "dshkeep-bar dshkeep-filters", children: [
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(SearchField, { label: t13("search"), value: filter.text, onChange: (text) => onFilter({ ...filter, text }), first: true }),
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
      Choice,
      {
        label: t13("workspace"),
        value: filter.workspace,
        onChange: (workspace) => onFilter({ ...filter, workspace }),
        options: [["", t13("anyWorkspace")], ...workspaces.map((path) => [path, path])]
      }
    ),
    NAMES.map((name) => /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
      Choice,
      {
        label: t13(name),
        value: filter[name],
        onChange: (option) => onFilter({ ...filter, [name]: option }),
        options: Object.keys(TESTS[name]).map((each) => [each, t13(each)])
      },
      name
    )),
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
      Choice,
      {
        label: t13("order"),
        value: order,
        onChange: onOrder,
        options: ["newest", "oldest", "largest"].map((each) => [each, t13(each)])
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
      ui.Button,
      {
        size: "sm",
        "aria-label": t13("clearFilters"),
        "aria-disabled": !isNarrowed,
        onClick: () => onFilter(NO_FILTER),
        children: t13("clear")
      }
    )
  ] });
}

// client/sessions/tab.tsx
var import_jsx_runtime46 = require("react/jsx-runtime");
var NOT_DAMAGE = { "newer-format": "newer", sqlite: "sqlite" };
var ORDERS = {
  newest: (a, b) => b.time - a.time,
  oldest: (a, b) => a.time - b.time,
  largest: (a, b) => b.session.bytes - a.session.bytes
};
var load4 = (options) => call("sessions", "list", {}, options);
var keyOf5 = (session) => session.id;
function SessionsTab(manager) {
  const reader = useReader();
  const loaded = useLoaded(load4, activity);
  const [wanted, setFilter] = (0, import_react36.useState)(NO_FILTER);
  const [order, setOrder] = (0, import_react36.useState)("newest");
  const [chosen, setChosen] = (0, import_react36.useState)(/* @__PURE__ */ new Set());
  const [spared, setSpared] = (0, import_react36.useState)(0);
  const query = folded((0, import_react36.useDeferredValue)(wanted.text));
  const { byId, rows, workspaces, folders } = (0, import_react36.useMemo)(() => {
    const sessions = loaded.value ?? [];
    return {
      byId: new Map(sessions.map((session) => [session.id, session])),
      rows: sessions.map((session) => ({
        session,
        time: Date.parse(session.last_active),
        text: folded(`${session.title ?? ""} ${session.label ?? ""} ${session.id}`)
      })),
      folders: folderNames(sessions),
      workspaces: [...new Set(sessions.flatMap((session) => session.workspace ?? []))].sort()
    };
  }, [loaded.value]);
  const filter = { ...wanted, workspace: workspaces.includes(wanted.workspace) ? wanted.workspace : "" };
  const shown = (0, import_react36.useMemo)(() => {
    const passes = testOf(filter);
    return rows.filter(({ session, text }) => text.includes(query) && passes(session)).sort(ORDERS[order]).map((row) => row.session);
  }, [rows, query, order, filter.workspace, filter.kind, filter.state, filter.age, filter.size]);
  const selected = [...chosen].flatMap((id) => byId.get(id) ?? []);
  const hidden = selected.length - shown.filter((session) => chosen.has(session.id)).length;
  const all = [...byId.values()];
  const going = all.filter(({ id, owners }) => chosen.has(id) || owners.some((owner) => chosen.has(owner)));
  function select(sessions, left2 = 0) {
    setChosen(new Set(sessions.map((session) => session.id)));
    setSpared(left2);
  }
  function sweep(sessions) {
    const allowed = sessions.filter((session) => !session.protected);
    select(allowed, sessions.length - allowed.length);
  }
  function widen(group) {
    const groups = new Set(selected.flatMap((session) => session[group] ?? []));
    select(all.filter((session) => chosen.has(session.id) || groups.has(session[group] ?? "")));
  }
  const ids = selected.map(keyOf5);
  const run2 = async (request) => await runChange("sessions", request) && select([]);
  const marks = [
    ["archive", selected.some((session) => !session.archived)],
    ["unarchive", selected.some((session) => session.archived)],
    ["pin", selected.some((session) => !session.pinned)],
    ["unpin", selected.some((session) => session.pinned)]
  ];
  const selectors = [
    ["all", () => sweep(shown), true],
    ["none", () => select([]), selected.length > 0],
    ["subagents", () => sweep(shown.filter(isSubagent)), true],
    ["team", () => widen("team"), selected.some(isSubagent)],
    ["family", () => widen("family"), selected.length > 0]
  ];
  const show = ({ id }, focus = false) => reader.show({ session: id, focus });
  return /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(Split, { reader, manager, children: [
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Filters2, { filter, onFilter: setFilter, order, onOrder: setOrder, workspaces }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("span", { className: "dshkeep-quiet", children: t13("select") }),
      selectors.map(([name, onClick, possible]) => /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Button, { size: "sm", disabled: !possible, onClick, children: t13(`select.${name}`) }, name)),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshkeep-bar dshkeep-end", children: [
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ImportButton, {}),
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Button, { size: "sm", variant: "outline", disabled: ids.length === 0, onClick: () => exportSessions(ids), children: t12("export") })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(LoadState, { loaded }),
    loaded.value && shown.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("p", { className: "dshkeep-quiet", children: t13(rows.length ? "noMatch" : "noSessions") }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
      Picker,
      {
        label: t13("tab"),
        rows: shown,
        keyOf: keyOf5,
        chosen,
        onChoose: (next) => {
          setChosen(next);
          setSpared(0);
        },
        onOpen: (session) => show(session, true),
        onShow: reader.target && show,
        isShown: (session) => session.id === reader.target?.session,
        children: (session) => /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(import_jsx_runtime46.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(RowView2, { session, folder: folders.get(session.workspace) }),
          !reader.target && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(RowButton, { label: t2("read"), onClick: () => show(session, true) })
        ] })
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshkeep-bar dshkeep-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("span", { role: "status", className: "dshkeep-grow", children: [
        ids.length === 0 ? t13("count", { count: shown.length, size: total(shown) }) : t13("selected", { count: selected.length, size: total(going) }),
        going.length > selected.length && t13("along", { count: going.length - selected.length }),
        hidden > 0 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("span", { className: "dshkeep-hint dshkeep-quiet", children: t13("hidden", { count: hidden }) }),
        spared > 0 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("span", { className: "dshkeep-hint dshkeep-quiet", children: t13("spared", { count: spared }) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { className: "dshkeep-bar dshkeep-end dshkeep-verbs", children: [
        marks.map(([verb, possible]) => /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Button, { size: "sm", variant: "outline", disabled: !possible, onClick: () => run2({ verb, ids }), children: t13(verb) }, verb)),
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Button, { variant: "primary", disabled: ids.length === 0, onClick: () => run2({ verb: "rm", ids, stop: true }), children: t13("delete") })
      ] })
    ] })
  ] });
}
var total = (sessions) => size(sessions.reduce((sum, session) => sum + session.bytes, 0));
function RowView2({ session, folder }) {
  const facts = [shortId(session.id), folder, t13("paths", { count: session.files }), ago(session.last_active)];
  const tags = /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(import_jsx_runtime46.Fragment, { children: [
    session.kind !== "session" && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { children: t13(`kind.${session.kind}`) }),
    session.busy ? /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { tone: "success", children: t13("running") }) : session.live && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { children: t13("open") }),
    session.pinned && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { children: t13("pinned") }),
    session.archived && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { children: t13("archived") }),
    session.empty && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { children: t13("empty") }),
    session.problem && !session.leftover && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { tone: "warning", children: t13(NOT_DAMAGE[session.problem] ?? "damaged") }),
    session.leftover && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ui.Tag, { tone: "warning", children: t13(`leftover.${session.leftover}`) }),
    /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(ParentName, { title: session.parent_title })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
    RowText,
    {
      name: titleOf(session),
      tags,
      facts: facts.filter(Boolean).join(" · "),
      figure: /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(import_jsx_runtime46.Fragment, { children: [
        size(session.bytes),
        session.shared_bytes > 0 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("span", { className: "dshkeep-quiet", children: t13("shared", { size: size(session.shared_bytes) }) })
      ] })
    }
  );
}

// client/sessions/usage.tsx
var import_jsx_runtime47 = require("react/jsx-runtime");
var load5 = (options) => call("sessions", "usage", {}, options);
function UsageTab() {
  const loaded = useLoaded(load5);
  const usage = loaded.value;
  if (!usage) return /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(LoadState, { loaded });
  const counted = (name, count2) => `${name} (${count2.toLocaleString()})`;
  return /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("div", { className: "dshkeep-usage", children: [
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(LoadState, { loaded }),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("p", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("strong", { children: t13("count", { count: usage.sessions, size: size(usage.bytes) }) }),
      " ",
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("span", { className: "dshkeep-quiet dshkeep-code", children: usage.home })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Bars, { title: t13("byKind"), total: usage.bytes, shares: usage.kinds.map((each) => [each.name, each.bytes]) }),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
      Bars,
      {
        title: t13("freeable"),
        total: usage.bytes,
        shares: usage.freeable.map((each) => [counted(each.name, each.count), each.bytes])
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
      Bars,
      {
        title: t13("largestSessions"),
        total: usage.bytes,
        shares: usage.largest_sessions.map((each) => [titleOf(each), each.bytes])
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
      Bars,
      {
        title: t13("largestAttachments"),
        total: usage.bytes,
        shares: usage.largest_attachments.map((each) => [attachmentName(each), each.bytes])
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Bars, { title: t13("byUse"), total: usage.bytes, shares: usage.attachments.map((each) => [each.name, each.bytes]) }),
    usage.unreadable > 0 && usage.attachments.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("p", { className: "dshkeep-quiet", children: t13("mayUseAny") }),
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
      Bars,
      {
        title: t13("byWorkspace"),
        total: usage.bytes,
        shares: usage.workspaces.map((each) => [counted(each.workspace ?? "—", each.sessions), each.bytes])
      }
    )
  ] });
}
function attachmentName({ name, kind, use, title, sessions }) {
  const file = name ?? t13(kind === "upload" ? "unnamedUpload" : "unnamedImage");
  return `${file} · ${t13(`use.${use}`, { title: titleOf({ title }), sessions })}`;
}
function Bars({ title, total: total2, shares }) {
  if (shares.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("section", { "aria-label": title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("h3", { children: title }),
    shares.map(([name, bytes], place) => /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)("div", { className: "dshkeep-share", children: [
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("span", { className: "dshkeep-clipped", title: name, children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("span", { className: "dshkeep-share-track", children: /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("span", { style: { width: `${100 * bytes / total2}%` } }) }),
      /* @__PURE__ */ (0, import_jsx_runtime47.jsx)("span", { className: "dshkeep-figure", children: size(bytes) })
    ] }, place))
  ] });
}

// client/trash/tab.tsx
var import_react37 = require("react");

// client/trash/words.ts
var en17 = {
  tab: "Trash",
  items: { one: "1 item, {size}", other: "{count} items, {size}" },
  emptyTrash: "The trash is empty.",
  search: "Search the trash",
  shelf: "Deleted or replaced",
  deletions: "Deleted ({count})",
  replaced: "Replaced ({count})",
  "replaced.lead": "What moves, repairs, pins and other changes replaced. Restoring one takes its change back.",
  nothing: "Nothing here.",
  noMatch: "Nothing here matches.",
  selected: "{count} selected",
  hidden: "Of those, the search hides {count}.",
  deleted: "deleted {when}",
  changed: "changed {when}",
  restore: "Restore",
  purge: "Delete permanently…",
  purgeAll: "Empty the trash…",
  history: "History",
  noHistory: "Nothing has been done yet.",
  others: " and {count} more",
  automatic: "Automatic",
  undo: "Undo",
  undoOperation: "Undo: {what}",
  undone: "Undone",
  permanent: "Permanent",
  final: "Done",
  blocked: "Blocked",
  unfinished: "Unfinished",
  "given-up": "Given up",
  giveUp: "Give up",
  askGiveUp: "Give up…",
  giveUpOperation: "Give up: {what}",
  staysInTrash: "In the trash: {titles}"
};
var zh17 = {
  tab: "回收站",
  items: "{count} 个条目，{size}",
  emptyTrash: "回收站是空的。",
  search: "搜索回收站",
  shelf: "已删除或被替换",
  deletions: "已删除（{count}）",
  replaced: "被替换（{count}）",
  "replaced.lead": "移动、修复、置顶等改动所替换的内容。恢复某一项即撤回相应的改动。",
  nothing: "这里没有内容。",
  noMatch: "这里没有符合条件的内容。",
  selected: "已选 {count} 个",
  hidden: "其中 {count} 个被搜索条件隐藏。",
  deleted: "删除于{when}",
  changed: "{when}更改",
  restore: "恢复",
  purge: "永久删除…",
  purgeAll: "清空回收站…",
  history: "历史记录",
  noHistory: "还没有任何操作。",
  others: "等（另有 {count} 个）",
  automatic: "自动",
  undo: "撤销",
  undoOperation: "撤销：{what}",
  undone: "已撤销",
  permanent: "不可撤销",
  final: "已完成",
  blocked: "受阻",
  unfinished: "未完成",
  "given-up": "已放弃",
  giveUp: "放弃",
  askGiveUp: "放弃…",
  giveUpOperation: "放弃：{what}",
  staysInTrash: "回收站中：{titles}"
};
var t18 = translator(en17, zh17);

// client/trash/give-up.tsx
var import_jsx_runtime48 = require("react/jsx-runtime");
var MOST_TITLES = 20;
function giveUp({ id, reason }, what) {
  return runFlow(
    {
      plan: (operation) => call("sessions", "giveUp", { operation, confirmed: false }),
      apply: ({ operation }) => call("sessions", "giveUp", { operation, confirmed: true }),
      look: ({ plan }) => ({
        title: t18("giveUpOperation", { what }),
        confirm: t18("giveUp"),
        permanent: true,
        body: /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(import_jsx_runtime48.Fragment, { children: [
          reason && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("p", { children: reason.message }),
          plan && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(PlanView3, { plan })
        ] })
      })
    },
    id
  );
}
function PlanView3({ plan }) {
  const titles = plan.items.map(titleOf);
  const shown = titles.length > MOST_TITLES ? [...titles.slice(0, MOST_TITLES), "…"] : titles;
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(import_jsx_runtime48.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("p", { children: plan.lead }),
    shown.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("p", { children: t18("staysInTrash", { titles: shown.join(", ") }) }),
    plan.remarks.map((remark) => /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("p", { children: /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(RemarkText, { remark }) }, remark.message))
  ] });
}

// client/trash/tab.tsx
var import_jsx_runtime49 = require("react/jsx-runtime");
var loadTrash = async (options) => (await call("sessions", "trash", {}, options)).sort(
  (a, b) => Date.parse(b.deleted ?? "") - Date.parse(a.deleted ?? "")
);
var loadHistory = (options) => call("sessions", "history", {}, options);
var keyOf6 = (item) => item.item ?? item.id;
var wordsOf = (item) => folded([item.title, item.label, item.id, item.what, item.parent_title, folderName(item.workspace)].join(" "));
var SHELVES = ["deletions", "replaced"];
var shelfOf = (item) => item.is_deletion ? "deletions" : "replaced";
function TrashTab(manager) {
  const reader = useReader();
  const trash = useLoaded(loadTrash);
  const history = useLoaded(loadHistory);
  const [chosen, setChosen] = (0, import_react37.useState)(/* @__PURE__ */ new Set());
  const [shelf, setShelf] = (0, import_react37.useState)("deletions");
  const [typed, setTyped] = (0, import_react37.useState)("");
  const query = folded((0, import_react37.useDeferredValue)(typed));
  const tabs = (0, import_react37.useId)();
  const all = trash.value ?? [];
  const folders = (0, import_react37.useMemo)(() => folderNames(all), [trash.value]);
  const matches = (0, import_react37.useMemo)(() => all.filter((item) => !query || wordsOf(item).includes(query)), [trash.value, query]);
  const items = (0, import_react37.useMemo)(() => matches.filter((item) => shelfOf(item) === shelf), [matches, shelf]);
  const ids = all.map(keyOf6).filter((key) => chosen.has(key));
  const hidden = ids.length - items.filter((item) => chosen.has(keyOf6(item))).length;
  const run2 = async (request) => await runChange("sessions", request) && setChosen(/* @__PURE__ */ new Set());
  const show = (item, focus = false) => isConversation(item) && reader.show({ session: item.id, item: item.item, focus });
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(Split, { reader, manager, children: [
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(SearchField, { label: t18("search"), value: typed, onChange: setTyped }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(
        ui.SegmentedControl,
        {
          id: tabs,
          label: t18("shelf"),
          value: shelf,
          options: SHELVES.map((value) => ({
            value,
            label: t18(value, { count: matches.filter((item) => shelfOf(item) === value).length })
          })),
          onChange: (next) => {
            setShelf(next);
            setChosen(/* @__PURE__ */ new Set());
          }
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { className: "dshkeep-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-quiet", children: t13("select") }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Button, { size: "sm", onClick: () => setChosen(new Set(items.map(keyOf6))), children: t13("select.all") }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Button, { size: "sm", disabled: ids.length === 0, onClick: () => setChosen(/* @__PURE__ */ new Set()), children: t13("select.none") }),
      ids.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-quiet", children: t18("selected", { count: ids.length }) }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-quiet dshkeep-clipped dshkeep-tally", children: t18("items", { count: items.length, size: size(items.reduce((sum, item) => sum + item.bytes, 0)) }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(LoadState, { loaded: trash }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { className: "dshkeep-shelf", role: "tabpanel", id: `${tabs}-${shelf}-panel`, "aria-label": t18("shelf"), children: [
      shelf === "replaced" && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-quiet", children: t18("replaced.lead") }),
      trash.value && items.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("p", { className: "dshkeep-quiet", children: t18(all.length === 0 ? "emptyTrash" : query ? "noMatch" : "nothing") }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(
        Picker,
        {
          label: t18("tab"),
          rows: items,
          keyOf: keyOf6,
          chosen,
          onChoose: setChosen,
          onOpen: (item) => show(item, true),
          onShow: reader.target && show,
          isShown: ({ item }) => item === reader.target?.item,
          children: (item) => /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(import_jsx_runtime49.Fragment, { children: [
            /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(RowView3, { item, folder: folders.get(item.workspace) }),
            !reader.target && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(RowButton, { label: t2("read"), onClick: isConversation(item) ? () => show(item, true) : void 0 })
          ] })
        }
      )
    ] }),
    hidden > 0 && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { role: "status", className: "dshkeep-quiet", children: t18("hidden", { count: hidden }) }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { className: "dshkeep-bar dshkeep-actions", children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(
        ui.Button,
        {
          className: "dshkeep-danger",
          disabled: all.length === 0,
          onClick: () => run2({ verb: "purge", everything: true }),
          children: t18("purgeAll")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(
        ui.Button,
        {
          variant: "outline",
          className: "dshkeep-end",
          disabled: ids.length === 0,
          onClick: () => run2({ verb: "purge", ids }),
          children: t18("purge")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Button, { variant: "primary", disabled: ids.length === 0, onClick: () => run2({ verb: "restore", ids }), children: t18("restore") })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("section", { className: "dshkeep-history", children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("h3", { children: t18("history") }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(LoadState, { loaded: history }),
      history.value?.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("p", { className: "dshkeep-quiet", children: t18("noHistory") }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(LiveList, { rows: history.value ?? [], idOf: (entry) => entry.id, label: t18("history"), children: (entry) => /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(HistoryRow, { entry }, entry.id) })
    ] })
  ] });
}
function RowView3({ item, folder }) {
  const facts = [
    item.kind !== "data" && shortId(item.id),
    folder,
    item.deleted && t18(item.is_deletion ? "deleted" : "changed", { when: ago(item.deleted) })
  ];
  const tags = /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(import_jsx_runtime49.Fragment, { children: [
    isSubagent(item) && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Tag, { children: t13("kind.subagent") }),
    item.what && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Tag, { tone: "info", children: item.what }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ParentName, { title: item.parent_title })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(RowText, { name: titleOf(item), tags, facts: facts.filter(Boolean).join(" · "), figure: size(item.bytes) });
}
function HistoryRow({ entry }) {
  const others = entry.sessions.length > 1 ? t18("others", { count: entry.sessions.length - 1 }) : "";
  const what = `${entry.what} ${entry.sessions.length > 0 ? titleOf(entry) : entry.title ?? ""}${others}`.trim();
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("li", { className: "dshkeep-bar", children: [
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-clipped dshkeep-grow", children: what }),
    entry.reason && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-clipped dshkeep-quiet", title: entry.reason.message, children: entry.reason.message }),
    entry.automatic && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Tag, { children: t18("automatic") }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "dshkeep-quiet", children: dateTime(entry.time) }),
    entry.state === "undoable" ? /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(
      ui.Button,
      {
        size: "sm",
        "aria-label": t18("undoOperation", { what }),
        onClick: () => runChange("sessions", { verb: "undo", operation: entry.id }, { alwaysAsk: entry.verb !== "rm" }),
        children: t18("undo")
      }
    ) : /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Tag, { children: t18(entry.state) }),
    entry.state === "unfinished" && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(ui.Button, { size: "sm", "aria-label": t18("giveUpOperation", { what }), onClick: () => giveUp(entry, what), children: t18("askGiveUp") })
  ] });
}

// client/manager/style.css
var style_default9 = `.dshkeep-manager-opener {
  display: flex;
  align-items: center;
  gap: 8px;
  width: 100%;
  height: 36px;
  padding: 0 10px;
  border: 0;
  border-radius: var(--dsw-radius-md);
  background: none;
  color: var(--dsw-alias-label-primary);
  font: inherit;
  font-size: 14px;
  white-space: nowrap;
  cursor: pointer;
}
.dshkeep-dialog.dshkeep-manager[role="dialog"] {
  width: min(920px, 100%);
  height: 720px;
  font-size: 14px;
  line-height: 20px;
}
.dshkeep-manager > :first-child,
.dshkeep-manager > :first-child > :last-child {
  flex: 1;
}
.dshkeep-manager h3 {
  margin: 12px 0 4px;
  color: var(--dsw-alias-label-secondary);
  font-size: 13px;
  font-weight: 500;
}
.dshkeep-manager-head {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
}
.dshkeep-manager-tabs {
  max-width: 100%;
  overflow-x: auto;
}
.dshkeep-manager-tabs > * {
  width: max-content;
  max-width: none;
}
/* So that "Undo the last change" fits beside the tabs, and the list does not move when it appears. */
.dshkeep-manager-tabs [role="tab"] {
  padding-inline: 8px;
}
.dshkeep-manager-panel {
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 8px;
  min-height: 0;
  padding: 12px 2px 2px;
  overflow-y: auto;
}
.dshkeep-manager-panel[hidden] {
  display: none;
}
.dshkeep-history {
  flex: 0 1 190px;
  min-height: 100px;
  overflow-y: auto;
  font-size: 13px;
}
.dshkeep-history li {
  flex-wrap: nowrap;
  height: 30px;
  white-space: nowrap;
}
.dshkeep-history li > :not(.dshkeep-clipped) {
  flex: none;
}
.dshkeep-filters {
  gap: 6px;
}
/* Each as wide as what it shows, so that all fit beside the reading pane. */
.dshkeep-filters > .dshkeep-choice {
  max-width: 140px;
  field-sizing: content;
}
.dshkeep-filters > [aria-disabled="true"] {
  opacity: 0.4;
  cursor: default;
}
.dshkeep-figure > .dshkeep-quiet {
  display: block;
}
.dshkeep-usage {
  overflow-y: auto;
}
.dshkeep-share {
  display: grid;
  grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 76px;
  align-items: center;
  gap: 12px;
  height: 28px;
}
.dshkeep-share-track {
  height: 8px;
  overflow: hidden;
  border-radius: 4px;
  background: var(--dsw-alias-interactive-bg-hover);
}
.dshkeep-share-track > span {
  display: block;
  min-width: 2px;
  height: 100%;
  background: var(--dsw-alias-state-business-primary, var(--dsw-alias-brand-primary));
}
.dshkeep-manager-opener:hover {
  background: var(--dsw-alias-interactive-bg-hover);
}
.dshkeep-manager input::placeholder {
  color: var(--dsw-alias-label-tertiary);
}
/* In a small window the panel scrolls, and its buttons stay in view. */
.dshkeep-actions {
  position: sticky;
  bottom: -2px;
  padding-block: 2px;
  background: var(--dsw-alias-bg-layer-2);
}
.dshkeep-grow.dshkeep-search-field {
  flex-basis: 300px;
}
/* It never takes a line of its own, which would move the list when its figures change. */
.dshkeep-tally {
  flex: 1 1 0;
  text-align: right;
}
.dshkeep-verbs {
  max-width: 100%;
}
/* It gives way before the subagent's own name does. */
.dshkeep-parent {
  flex: 1 1 0;
}
.dshkeep-shelf {
  display: flex;
  flex: 1 1 0;
  flex-direction: column;
  gap: 8px;
}
`;

// client/manager/index.tsx
var import_jsx_runtime50 = require("react/jsx-runtime");
var TABS2 = [
  { id: "sessions", label: () => t13("tab"), needs: "sessions", View: SessionsTab, stays: true },
  { id: "search", label: () => t15("tab"), needs: "sessions", View: SearchTab, stays: true },
  { id: "secrets", label: () => t16("tab"), needs: "sessions", View: SecretsTab },
  { id: "usage", label: () => t13("usage"), needs: "sessions", View: UsageTab },
  { id: "gc", label: () => t11("tab"), needs: "sessions", View: GcTab },
  { id: "doctor", label: () => t14("tab"), needs: "sessions", View: DoctorTab },
  { id: "trash", label: () => t18("tab"), needs: "sessions", View: TrashTab },
  { id: "backups", label: () => t12("tab"), needs: "sessions", View: BackupsTab, stays: true }
];
var visits = createStore([]);
var visit = (tab) => visits.set([...visits.getSnapshot(), tab]);
var close = () => visits.set([]);
function mountManagerButton(ctx) {
  function Opener({ wide }) {
    return /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(ui.Tooltip, { label: t3("title"), side: "right", disabled: wide, portal: true, children: /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)(
      "button",
      {
        type: "button",
        className: "dshkeep-manager-opener",
        "aria-label": t3("title"),
        "aria-haspopup": "dialog",
        onClick: () => visit("sessions"),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(ui.IconDatabaseOutlineRegular, { size: 16 }),
          wide && t3("title")
        ]
      }
    ) });
  }
  return seat(ctx, "sidebar.footer.action", { id: "dshkeep.manager" }, Opener);
}
function mountManager(ctx) {
  const manager = {
    openInDsh(id, turn) {
      close();
      openAt(ctx, id, turn).catch(console.error);
    },
    searchIn(session) {
      searchIn(session);
      visit("search");
    }
  };
  const Overlay = () => useStore(visits).length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Manager, { manager }) : null;
  return together(
    addStyle(style_default9),
    addStyle(style_default8),
    addStyle(style_default6),
    followLosses(ctx),
    seat(ctx, "shell.overlay", { id: "dshkeep.manager" }, Overlay),
    ...["doctor", "trash", "gc", "sessions"].map(
      (tab) => addRemedy(tab, () => {
        closeDialogs();
        visit(tab);
      })
    ),
    addRemedy("stop", ({ id = "" }) => {
      closeDialogs();
      void runChange("sessions", { verb: "rm", ids: [id], stop: true });
    }),
    close
  );
}
function Manager({ manager }) {
  const id = (0, import_react38.useId)();
  const components = useStore(state)?.components ?? [];
  const tabs = TABS2.filter((tab2) => components.includes(tab2.needs));
  const visited = useStore(visits);
  const chosen = visited.at(-1);
  const tab = tabs.find((each) => each.id === chosen) ?? tabs[0];
  if (!tab) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)(Modal, { className: "dshkeep-manager", title: t3("title"), onClose: close, children: [
    /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)("div", { className: "dshkeep-manager-head", children: [
      /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("div", { className: "dshkeep-manager-tabs", children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(
        ui.SegmentedControl,
        {
          id,
          label: t3("tabs"),
          value: tab.id,
          options: tabs.map((each) => ({ value: each.id, label: each.label() })),
          onChange: visit
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(UndoLatest, {})
    ] }),
    tabs.filter((each) => each === tab || each.stays && visited.includes(each.id)).map(({ id: name, label, View }) => /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(
      "div",
      {
        className: "dshkeep-manager-panel",
        role: "tabpanel",
        id: `${id}-${name}-panel`,
        "aria-label": label(),
        hidden: name !== tab.id,
        children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Boundary, { children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(ShownTab.Provider, { value: name, children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(View, { ...manager }) }) })
      },
      name
    ))
  ] });
}

// client/parts.css
var parts_default = '.dshkeep-quiet {\n  color: var(--dsw-alias-label-tertiary);\n  font-size: 12px;\n  line-height: 18px;\n}\n.dshkeep-clipped {\n  min-width: 0;\n  overflow: hidden;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n}\n.dshkeep-code {\n  font-family: var(--ds-font-family-code, monospace);\n  overflow-wrap: anywhere;\n}\n.dshkeep-problem {\n  color: var(--dsw-alias-state-error-primary);\n  font-size: 13px;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n  white-space: pre-line;\n}\n.dshkeep-hint {\n  display: block;\n  color: var(--dsw-alias-label-secondary);\n}\n.dshkeep-remedy {\n  display: block;\n  margin: 4px 0;\n}\n.dshkeep-view-fault {\n  padding: 4px 8px;\n  background: var(--dsw-alias-bg-layer-2);\n  pointer-events: auto;\n}\n.dshkeep-view-fault button {\n  padding: 0;\n  border: 0;\n  background: none;\n  color: inherit;\n  font: inherit;\n  text-decoration: underline;\n  cursor: pointer;\n}\n.dshkeep-working {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 13px;\n  line-height: 20px;\n}\n.dshkeep-working progress {\n  flex: 1;\n  height: 6px;\n  accent-color: var(--dsw-alias-brand-primary);\n}\n\n/* A dialog that fits any window: its middle scrolls, its buttons stay. */\n.dshkeep-dialog[role="dialog"] {\n  width: min(520px, 100%);\n  max-height: 100%;\n  color: var(--dsw-alias-label-primary);\n}\n.dshkeep-dialog > :first-child {\n  min-height: 0;\n}\n.dshkeep-dialog > :first-child > :not(:first-child) {\n  min-height: 0;\n  margin-top: 0;\n  overflow-y: auto;\n}\n.dshkeep-dialog > :not(:first-child) {\n  flex-wrap: wrap;\n}\n.dshkeep-list {\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n.dshkeep-danger[type="button"] {\n  color: var(--dsw-alias-state-error-primary);\n}\n\n/* A picker, and the bars of filters and buttons around it. */\n.dshkeep-bar {\n  display: flex;\n  flex: none;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 4px 8px;\n}\n.dshkeep-grow {\n  flex: 1 1 160px;\n  min-width: 0;\n}\n.dshkeep-grow > :has(> input) {\n  box-sizing: border-box;\n  width: 100%;\n}\n.dshkeep-end {\n  margin-left: auto;\n}\n.dshkeep-choice {\n  max-width: 180px;\n  height: 32px;\n  padding: 0 6px;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-layer-2);\n  color: inherit;\n  font: inherit;\n  font-size: 13px;\n  text-overflow: ellipsis;\n}\n.dshkeep-figure {\n  flex: none;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 13px;\n  font-variant-numeric: tabular-nums;\n  text-align: right;\n}\n.dshkeep-picker {\n  position: relative;\n  flex: 1 1 0;\n  min-height: 104px;\n  overflow-y: auto;\n  border-block: 0.5px solid var(--dsw-alias-border-l2);\n  outline: none;\n  user-select: none;\n}\n.dshkeep-picker-row {\n  position: absolute;\n  inset-inline: 0;\n  display: flex;\n  align-items: center;\n  gap: 12px;\n  padding: 0 10px;\n  border-radius: var(--dsw-radius-md);\n  cursor: pointer;\n}\n.dshkeep-gap {\n  display: flex;\n  align-items: center;\n  justify-content: center;\n}\n.dshkeep-picker .dshkeep-gap {\n  position: absolute;\n  inset-inline: 0;\n}\n.dshkeep-picker-row:hover,\n.dshkeep-picker-row[aria-current] {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.dshkeep-picker:focus-visible [data-active] {\n  outline: 1.5px solid var(--dsw-alias-brand-primary);\n  outline-offset: -2px;\n}\n.dshkeep-picker-box {\n  display: grid;\n  flex: none;\n  place-content: center;\n  width: 14px;\n  height: 14px;\n  border: 1px solid var(--dsw-alias-label-tertiary);\n  border-radius: 4px;\n}\n/* The whole start of a row counts as its box. */\n.dshkeep-picker-row > .dshkeep-picker-box::before {\n  content: "";\n  position: absolute;\n  inset: 0 auto 0 0;\n  width: 36px;\n}\n[aria-selected="true"] > .dshkeep-picker-box {\n  border-color: var(--dsw-alias-brand-primary);\n  background: var(--dsw-alias-brand-primary);\n}\n[aria-selected="true"] > .dshkeep-picker-box::after {\n  content: "";\n  width: 4px;\n  height: 8px;\n  margin-top: -3px;\n  border: solid var(--dsw-alias-bg-base);\n  border-width: 0 1.5px 1.5px 0;\n  rotate: 45deg;\n}\n.dshkeep-picker-text {\n  flex: 1;\n  min-width: 0;\n}\n.dshkeep-picker-name {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  white-space: nowrap;\n}\n.dshkeep-row-button {\n  flex: none;\n  padding: 4px 8px;\n  border: 0;\n  border-radius: var(--dsw-radius-sm);\n  background: none;\n  color: var(--dsw-alias-label-secondary);\n  font: inherit;\n  font-size: 13px;\n  cursor: pointer;\n}\n.dshkeep-row-button:hover {\n  background: var(--dsw-alias-interactive-bg-hover);\n  color: var(--dsw-alias-label-primary);\n}\n.dshkeep-row-button:disabled {\n  visibility: hidden;\n}\n.dshkeep-row-button.dshkeep-clipped {\n  flex: 0 1 auto;\n  margin-left: -8px;\n}\n.dshkeep-header-delete {\n  display: inline-flex;\n  padding: 7px;\n  border: 0;\n  border-radius: var(--dsw-radius-sm);\n  background: none;\n  color: var(--dsw-alias-label-tertiary);\n  cursor: pointer;\n}\n.dshkeep-header-delete:hover,\n.dshkeep-header-delete:focus-visible {\n  color: var(--dsw-alias-label-primary);\n}\n';

// client/restart/index.tsx
var import_react43 = require("react");

// client/restart/dialog.tsx
var import_react40 = require("react");

// client/restart/power.ts
var POLL_MS2 = 250;
var power = createStore(null);
var failure = createStore(null);
var isAsking = createStore(false);
var asked = 0;
var answered = 0;
var poll;
async function refreshPower() {
  const serial = ++asked;
  const answer = await call("restart", "power", {}).catch(() => null);
  if (serial < answered) return;
  answered = serial;
  const now = answer?.ready ? answer : null;
  const before = power.getSnapshot();
  if (now && before && now.boot !== before.boot) return location.reload();
  const wasWaiting = before?.phase === "waiting" || before?.phase === "checking";
  const isAway = !now && before !== null && before.phase !== "idle" && !wasWaiting;
  power.set(isAway ? { ...before, away: true } : now ?? (before && { ...before, phase: "idle" }));
  if (now && (now.phase !== "idle" || now.failure?.code !== before?.failure?.code)) failure.set(null);
  if (wasWaiting && now?.phase === "idle" && now.failure && now.failure.code !== "restart-cancelled")
    failure.set(await call("core", "word", now.failure).catch(() => null));
  clearTimeout(poll);
  const phase = power.getSnapshot()?.phase ?? "idle";
  if (phase !== "idle") poll = setTimeout(refreshPower, isAway && phase === "stopping" ? 10 * POLL_MS2 : POLL_MS2);
}
async function steer(command) {
  const refusal = await command.then(() => null, remarkOf);
  await refreshPower();
  if (refusal) failure.set(refusal);
}
function followPower(ctx) {
  void refreshPower();
  return together(ctx.remote.$on("plugin-manager/changed", refreshPower), ctx.on("connection/reset", refreshPower));
}

// client/restart/running.tsx
var import_react39 = require("react");
var import_jsx_runtime51 = require("react/jsx-runtime");
function Running({ running: running2 }) {
  const key = JSON.stringify(running2);
  const rows = useLoaded((0, import_react39.useCallback)(() => call("restart", "describe", { running: JSON.parse(key) }), [key])).value;
  return /* @__PURE__ */ (0, import_jsx_runtime51.jsx)("ul", { className: "dshkeep-running", children: (rows ?? []).map((row) => /* @__PURE__ */ (0, import_jsx_runtime51.jsxs)("li", { children: [
    titleOf(row),
    " ",
    /* @__PURE__ */ (0, import_jsx_runtime51.jsx)("span", { className: "dshkeep-quiet", children: row.work })
  ] }, row.id)) });
}

// client/restart/words.ts
var en18 = {
  group: "Restart and shutdown",
  restart: "Restart DSH",
  shutdown: "Shut down",
  "restart.lead": "DSH first checks that it can start again, then waits up to {minutes} min for running work. This page reconnects by itself.",
  "shutdown.lead": "DSH stops all work, saves every log and exits. Queued messages are kept, and held. You start it again from a terminal.",
  newProcess: "On this system the process id changes.",
  running: "Running now:",
  nothingRunning: "Nothing is running.",
  held: "Messages that are queued in a stopped session stay held.",
  interrupt: "Interrupt it instead of waiting; sessions continue afterwards",
  "restart.confirm": "Yes, restart DSH",
  "shutdown.confirm": "Yes, shut DSH down",
  cancel: "Cancel",
  cancelRestart: "Cancel the restart",
  restartNow: "Restart now",
  checking: "Checking that DSH can start again…",
  waiting: "DSH restarts when this has ended ({seconds} s left):",
  restarting: "DSH is restarting…",
  stopping: "DSH is shutting down…",
  stopped: "DSH has stopped. You can close this page."
};
var zh18 = {
  group: "重启与关闭",
  restart: "重启 DSH",
  shutdown: "关闭 DSH",
  "restart.lead": "DSH 会先确认能够再次启动，然后最多等待 {minutes} 分钟让正在进行的工作结束。本页面会自动重新连接。",
  "shutdown.lead": "DSH 会停止所有工作、保存全部日志并退出。排队中的消息会保留，暂不发送。之后需要从终端重新启动。",
  newProcess: "在此系统上，进程 ID 会改变。",
  running: "正在运行：",
  nothingRunning: "没有正在进行的工作。",
  held: "已停止的会话中排队的消息会保留，暂不发送。",
  interrupt: "不等待，直接中断；会话随后会继续",
  "restart.confirm": "是的，重启 DSH",
  "shutdown.confirm": "是的，关闭 DSH",
  cancel: "取消",
  cancelRestart: "取消重启",
  restartNow: "立即重启",
  checking: "正在确认 DSH 能够再次启动…",
  waiting: "以下工作结束后 DSH 将重启（还会等待 {seconds} 秒）：",
  restarting: "DSH 正在重启…",
  stopping: "DSH 正在关闭…",
  stopped: "DSH 已停止，可以关闭此页面。"
};
var t19 = translator(en18, zh18);

// client/restart/dialog.tsx
var import_jsx_runtime52 = require("react/jsx-runtime");
var CANCEL_AGAIN_MS = 100;
function PowerDialog({ action, onClose }) {
  const [confirmed, setConfirmed] = (0, import_react40.useState)(false);
  const [now, setNow] = (0, import_react40.useState)(false);
  const [working, setWorking] = (0, import_react40.useState)(false);
  const [refusal, setRefusal] = (0, import_react40.useState)();
  const load7 = (0, import_react40.useCallback)(async () => {
    if (action === "restart") await call("restart", "admit", {});
    return call("restart", "power", {});
  }, [action]);
  const { value: power2, error } = useLoaded(load7, activity);
  const problem = refusal ?? error;
  const isChecking = (0, import_react40.useRef)(false);
  const cancelButton = (0, import_react40.useRef)(null);
  (0, import_react40.useEffect)(() => {
    isAsking.set(true);
    return () => {
      failure.set(null);
      isAsking.set(false);
    };
  }, []);
  async function cancel() {
    onClose();
    while (isChecking.current) {
      await steer(call("restart", "cancel", {}));
      await new Promise((done) => setTimeout(done, CANCEL_AGAIN_MS));
    }
  }
  async function go() {
    cancelButton.current?.focus();
    setWorking(true);
    setRefusal(void 0);
    isChecking.current = action === "restart";
    try {
      await (action === "restart" ? call("restart", "restart", { now }) : call("restart", "shutdown", {}));
      onClose();
    } catch (thrown) {
      setRefusal(remarkOf(thrown));
    }
    isChecking.current = false;
    setWorking(false);
    await refreshPower();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(
    Modal,
    {
      title: t19(action),
      onClose: cancel,
      footer: /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)(import_jsx_runtime52.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(ui.Button, { ref: cancelButton, variant: "outline", "data-modal-autofocus": true, onClick: cancel, children: t19("cancel") }),
        /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(ui.Button, { variant: "primary", disabled: !confirmed || working || !power2, onClick: go, children: t19(action) })
      ] }),
      children: /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)("div", { className: "dshkeep-power-dialog", children: [
        power2 && /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)(import_jsx_runtime52.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("p", { children: t19(`${action}.lead`, { minutes: power2.wait_minutes }) }),
          action === "restart" && !power2.same_process && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("p", { children: t19("newProcess") }),
          /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("p", { children: t19(power2.running.length > 0 ? "running" : "nothingRunning") }),
          /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Running, { running: power2.running }),
          action === "restart" && power2.running.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(ui.Checkbox, { label: t19("interrupt"), checked: now, onChange: setNow }),
          action === "restart" && power2.held > 0 && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("p", { children: t19("held") }),
          /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(ui.Checkbox, { label: t19(`${action}.confirm`), checked: confirmed, onChange: setConfirmed })
        ] }),
        working && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Working, { label: t19(action === "restart" ? "checking" : "stopping") }),
        problem && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Problem, { remark: problem })
      ] })
    }
  );
}

// client/restart/notice.tsx
var import_react42 = require("react");

// client/restart/banner.tsx
var import_react41 = require("react");
var import_react_dom = require("react-dom");
var import_jsx_runtime53 = require("react/jsx-runtime");
var tabScope = () => [...document.querySelectorAll('[role="dialog"][aria-modal="true"]')].at(-1) ?? document.body;
function watchDialogs(changed) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { childList: true, subtree: true });
  return () => observer.disconnect();
}
function lift(element) {
  element?.setAttribute("popover", "manual");
  element?.showPopover();
}
function Banner({ label, children }) {
  return (0, import_react_dom.createPortal)(
    /* @__PURE__ */ (0, import_jsx_runtime53.jsx)("section", { ref: lift, className: "dshkeep-power", "aria-label": label, children }),
    (0, import_react41.useSyncExternalStore)(watchDialogs, tabScope)
  );
}

// client/restart/notice.tsx
var import_jsx_runtime54 = require("react/jsx-runtime");
function PowerNotice() {
  const now = useStore(power);
  const failed = useStore(failure);
  const phase = now?.phase ?? "idle";
  const isInDialog = useStore(isAsking) && (phase === "idle" || phase === "checking");
  const isShown = !isInDialog && (phase !== "idle" || failed !== null);
  (0, import_react42.useEffect)(() => isShown && phase !== "restarting" ? rescueFocus : void 0, [isShown, phase]);
  if (!isShown) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)(Banner, { label: t19("group"), children: [
    now?.phase === "stopping" && now.away && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("p", { role: "status", children: t19("stopped") }),
    now && now.phase !== "idle" && !(now.phase === "stopping" && now.away) && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Working, { label: t19(now.phase, { seconds: now.seconds_left ?? 0 }) }),
    now?.phase === "waiting" && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Running, { running: now.running }),
    (phase === "checking" || phase === "waiting") && /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("div", { className: "dshkeep-power-buttons", children: [
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => steer(call("restart", "cancel", {})), children: t19("cancelRestart") }),
      phase === "waiting" && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => steer(call("restart", "restart", { now: true })), children: t19("restartNow") })
    ] }),
    failed && /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)(import_jsx_runtime54.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Problem, { remark: failed }),
      /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => failure.set(null), children: t("close") })
    ] })
  ] });
}

// client/restart/style.css
var style_default10 = ".dshkeep-power {\n  position: fixed;\n  inset: 16px auto auto 50%;\n  margin: 0;\n  display: grid;\n  gap: 8px;\n  box-sizing: border-box;\n  width: max-content;\n  max-width: min(520px, 100vw - 32px);\n  max-height: 60vh;\n  padding: 12px 16px;\n  overflow-y: auto;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-lg);\n  background: var(--dsw-alias-bg-layer-2);\n  box-shadow: 0 4px 24px rgb(0 0 0 / 18%);\n  color: var(--dsw-alias-label-primary);\n  font-size: 14px;\n  translate: -50%;\n}\n.dshkeep-power p,\n.dshkeep-power-dialog p,\n.dshkeep-running {\n  margin: 0;\n}\n.dshkeep-running {\n  padding-left: 20px;\n  overflow-wrap: anywhere;\n}\n.dshkeep-running:empty {\n  display: none;\n}\n.dshkeep-power-dialog {\n  display: grid;\n  gap: 10px;\n  font-size: 14px;\n  line-height: 22px;\n}\n.dshkeep-power-buttons {\n  display: flex;\n  flex-wrap: wrap;\n  gap: 8px;\n  padding-top: 8px;\n}\n";

// client/restart/index.tsx
var import_jsx_runtime55 = require("react/jsx-runtime");
function mountRestart(ctx) {
  function Buttons2() {
    const [asking, setAsking] = (0, import_react43.useState)(null);
    return /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)(Group, { title: t19("group"), children: [
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(NumberRow, { form: ctx.configForms.get(SETTINGS_ROW), field: "restartWaitMinutes" }),
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)("div", { className: "dshkeep-power-buttons", children: ["restart", "shutdown"].map((action) => /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(ui.Button, { variant: "outline", onClick: () => setAsking(action), children: t19(action) }, action)) }),
      asking && /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(PowerDialog, { action: asking, onClose: () => setAsking(null) })
    ] });
  }
  return together(followPower(ctx), addSettingsPart("restart", Buttons2));
}
function mountPowerNotice(ctx) {
  return together(addStyle(style_default10), seat(ctx, "shell.overlay", { id: "dshkeep.power" }, PowerNotice));
}

// client/scratch/index.tsx
var import_react49 = require("react");

// client/scratch/keep.tsx
var import_react47 = require("react");

// client/scratch/keeping/dialog.tsx
var import_react46 = require("react");

// client/scratch/keeping/tree.tsx
var import_react45 = require("react");

// client/scratch/keeping/diff.tsx
var import_react44 = require("react");

// client/scratch/keeping/words.ts
var en19 = {
  title: "Keep files",
  copy: { one: "Copy 1 file into the project", other: "Copy {count} files into the project" },
  loading: "Comparing…",
  nothing: "This session has no new or changed files.",
  all: "Select all",
  none: "Select none",
  "new": "New",
  changed: "Replaces the project's",
  blocked: "Cannot be copied",
  ignored: "Ignored by git",
  files: { one: "1 file", other: "{count} files" },
  changedAgain: "Changed meanwhile",
  changedMeanwhile: {
    one: "1 file changed meanwhile. Look at it, and tick it again.",
    other: "{count} files changed meanwhile. Look at them, and tick them again."
  },
  compareAgain: "It has changed meanwhile: compare again",
  diff: "Changes to {path}",
  moreLines: { one: "Show more (1 line left)", other: "Show more ({count} lines left)" },
  empty: "The file is empty.",
  binary: "No diff: it is not text.",
  "too-large": "No diff: it is too large to show."
};
var zh19 = {
  title: "保留文件",
  copy: "将 {count} 个文件复制到项目",
  loading: "正在比较…",
  nothing: "此会话没有新增或修改的文件。",
  all: "全选",
  none: "全不选",
  "new": "新增",
  changed: "将替换项目中的文件",
  blocked: "无法复制",
  ignored: "已被 git 忽略",
  files: "{count} 个文件",
  changedAgain: "期间有变化",
  changedMeanwhile: "{count} 个文件在此期间有变化，请查看后重新勾选。",
  compareAgain: "文件在此期间有变化：重新比较",
  diff: "{path} 的改动",
  moreLines: "显示更多（还有 {count} 行）",
  empty: "文件为空。",
  binary: "无法显示差异：不是文本文件。",
  "too-large": "无法显示差异：文件过大。"
};
var t20 = translator(en19, zh19);

// client/scratch/keeping/diff.tsx
var import_jsx_runtime56 = require("react/jsx-runtime");
var LINES_AT_ONCE = 5e3;
function Diff({ session, file, onStale }) {
  const [drawn, setDrawn] = (0, import_react44.useState)(LINES_AT_ONCE);
  const { path, fingerprint } = file;
  const load7 = async () => file.diff.length > 0 || file.unshown ? file : (await call("scratch", "files", { session, seen: { [path]: fingerprint } }))[0];
  const { value, error } = useLoaded((0, import_react44.useCallback)(load7, [session, path, fingerprint]));
  if (!value && error?.code === "keep-changed")
    return /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: onStale, children: t20("compareAgain") });
  if (!value) return error ? /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Problem, { remark: error }) : /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Working, { label: t20("loading") });
  const lines = value.diff;
  if (lines.length === 0) return /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("p", { className: "dshkeep-quiet", children: t20(file.unshown ?? "empty") });
  return /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(import_jsx_runtime56.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("section", { className: "dshkeep-diff dshkeep-code", tabIndex: 0, "aria-label": t20("diff", { path }), children: lines.slice(0, drawn).map((line, at) => /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("div", { "data-sign": line[0], children: line }, at)) }),
    lines.length > drawn && /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(ui.Button, { size: "sm", onClick: () => setDrawn(drawn + LINES_AT_ONCE), children: t20("moreLines", { count: lines.length - drawn }) })
  ] });
}

// client/scratch/keeping/tree.tsx
var import_jsx_runtime57 = require("react/jsx-runtime");
function entriesOf2(files, folder) {
  const entries = /* @__PURE__ */ new Map();
  for (const file of files) {
    const name = file.path.slice(folder.length, file.path.indexOf("/", folder.length) + 1 || void 0);
    const entry = entries.get(name) ?? { name, files: [] };
    entry.files.push(file);
    entries.set(name, entry);
  }
  return [...entries.values()];
}
function FileTree(props) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside.
    /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("div", { className: "dshkeep-keep-tree", onKeyDown: moveByArrow, children: /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Level, { ...props, folder: "" }) })
  );
}
function moveByArrow(event) {
  const row = event.target.closest(".dshkeep-keep-row");
  if (!row || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  if (event.key === "ArrowLeft" || event.key === "ArrowRight")
    return row.querySelector(`[aria-expanded="${event.key === "ArrowLeft"}"]`)?.click();
  const rows = [...event.currentTarget.querySelectorAll(".dshkeep-keep-row:has(:enabled)")];
  const next = rows[rows.indexOf(row) + (event.key === "ArrowDown" ? 1 : -1)];
  (next?.querySelector("input:enabled") ?? next?.querySelector("button"))?.focus();
}
function Level({ label, files, folder, view }) {
  const entries = (0, import_react45.useMemo)(() => entriesOf2(files, folder), [files, folder]);
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(PagedList, { rows: entries, label, children: ({ name, files: within2 }) => {
    const path = folder + name;
    const file = name.endsWith("/") ? void 0 : within2[0];
    return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Row2, { name, path, files: within2, file, view, children: file ? /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Diff, { session: view.session, file, onStale: view.compare }, file.fingerprint) : /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Level, { label: path, files: within2, folder: path, view }) }, name);
  } });
}
function Row2({ name, path, files, file, view, children }) {
  const isIgnored = files.every((each) => each.ignored);
  const copyable = files.filter((each) => each.state !== "blocked");
  const ticked = copyable.filter((each) => view.ticked.has(each.path)).length;
  const [open, setOpen] = (0, import_react45.useState)(file ? file.diff.length > 0 : !isIgnored && copyable.length > 0);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  const isBlocked = file?.state === "blocked";
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)("li", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)("div", { className: "dshkeep-keep-row", children: [
      /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(
        "input",
        {
          type: "checkbox",
          "aria-label": path,
          checked: ticked > 0 && ticked === copyable.length,
          disabled: copyable.length === 0,
          ref: (box) => {
            if (box) box.indeterminate = ticked > 0 && ticked < copyable.length;
          },
          onChange: (event) => view.tick(files, event.target.checked)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)("button", { type: "button", "aria-expanded": open, disabled: isBlocked, onClick: () => setOpen(!open), children: [
        /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Chevron, { size: 12 }),
        /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("span", { className: "dshkeep-code", children: name })
      ] }),
      file && /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(ui.Tag, { tone: file.state === "new" ? "success" : "warning", children: t20(file.state) }),
      isIgnored && /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(ui.Tag, { children: t20("ignored") }),
      files.some((each) => view.changed.has(each.path)) && /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(ui.Tag, { tone: "danger", children: t20("changedAgain") }),
      /* @__PURE__ */ (0, import_jsx_runtime57.jsxs)("span", { className: "dshkeep-quiet dshkeep-end", children: [
        !file && `${t20("files", { count: files.length })} · `,
        size(files.reduce((sum, each) => sum + each.bytes, 0))
      ] })
    ] }),
    open && !isBlocked && /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("div", { className: "dshkeep-keep-inside", children })
  ] });
}

// client/scratch/keeping/dialog.tsx
var import_jsx_runtime58 = require("react/jsx-runtime");
function listing(files, before) {
  const shown = new Map(before?.files.map((file) => [file.path, file.fingerprint]));
  const paths = (test) => new Set(files.filter(test).map((file) => file.path));
  if (!before) return { files, ticked: paths((file) => file.state === "new" && !file.ignored), changed: /* @__PURE__ */ new Set() };
  const changed = paths((file) => shown.get(file.path) !== file.fingerprint);
  return { files, ticked: paths(({ path }) => before.ticked.has(path) && !changed.has(path)), changed };
}
function KeepDialog({ session, onClose }) {
  const [shown, setShown] = (0, import_react46.useState)();
  const [error, setError] = (0, import_react46.useState)();
  const compare = (0, import_react46.useCallback)(async () => {
    try {
      const files = await call("scratch", "listing", { session });
      setShown((before) => listing(files, before));
      setError(void 0);
    } catch (thrown) {
      setError(remarkOf(thrown));
    }
  }, [session]);
  (0, import_react46.useEffect)(() => void compare(), [compare]);
  const chosen = shown?.files.filter((file) => shown.ticked.has(file.path)) ?? [];
  function tick(files, on) {
    if (!shown) return;
    const ticked = new Set(shown.ticked);
    for (const { path, state: state2 } of files) ticked[on && state2 !== "blocked" ? "add" : "delete"](path);
    setShown({ ...shown, ticked });
  }
  async function keep() {
    const done = await runChange("scratch", {
      verb: "keep",
      session,
      paths: chosen.map((file) => file.path),
      overwrite: chosen.filter((file) => file.state === "changed").map((file) => file.path),
      seen: Object.fromEntries(chosen.map((file) => [file.path, file.fingerprint]))
    });
    if (done) onClose();
    else await compare();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)(
    Modal,
    {
      className: "dshkeep-keep",
      title: t20("title"),
      onClose,
      footer: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(ui.Button, { variant: "primary", disabled: chosen.length === 0, onClick: keep, children: t20("copy", { count: chosen.length }) }),
      children: [
        error && /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Problem, { remark: error }),
        !shown && !error && /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Working, { label: t20("loading") }),
        shown?.files.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime58.jsx)("p", { className: "dshkeep-quiet", children: t20("nothing") }),
        shown && shown.files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)(import_jsx_runtime58.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { className: "dshkeep-bar", children: [
            /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => tick(shown.files, true), children: t20("all") }),
            /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: () => tick(shown.files, false), children: t20("none") }),
            /* @__PURE__ */ (0, import_jsx_runtime58.jsx)("span", { className: "dshkeep-quiet", role: "status", children: shown.changed.size > 0 && t20("changedMeanwhile", { count: shown.changed.size }) })
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(FileTree, { label: t20("title"), files: shown.files, view: { ...shown, session, tick, compare } })
        ] })
      ]
    }
  );
}

// client/scratch/keep.tsx
var import_jsx_runtime59 = require("react/jsx-runtime");
function KeepButton({ session, tip, children }) {
  const [open, setOpen] = (0, import_react47.useState)(false);
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)(import_jsx_runtime59.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(ui.Tooltip, { label: tip ?? "", side: "bottom", disabled: !tip || open, portal: true, children: /* @__PURE__ */ (0, import_jsx_runtime59.jsx)("span", { children: /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(ui.Button, { size: "sm", "aria-haspopup": "dialog", onClick: () => setOpen(true), children }) }) }),
    open && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(KeepDialog, { session, onClose: () => setOpen(false) })
  ] });
}

// client/scratch/words.ts
var en20 = {
  group: "Scratch isolation",
  explanation: "In an isolated workspace, each session and its subagents can write only in .dsh-scratch/<session id>, which git ignores. The project stays readable. You copy results into the project with “Keep files”. The switch is a .dsh-isolate file, so it travels with the folder. Full access lifts the fence.",
  isolate: "Isolate {workspace}",
  offer: "Give each session here a scratch folder of its own? Sessions could still read your files, but would change them only when you keep the results. You can switch this in the settings at any time.",
  accept: "Turn on isolation",
  decline: "No, thanks",
  written: "This session's files are in its own folder, under .dsh-scratch in the workspace. Keep them to copy them into the workspace itself.",
  review: "See and keep them…",
  understood: "Got it",
  isolated: "Isolated",
  unfenced: "Not fenced",
  refused: "Writes refused",
  fenced: "This session writes only in {folder}",
  "full-access": "Full access ignores isolation: this session can write anywhere.",
  "earlier-work": "Started before isolation, and can still write in the project: {work}",
  linked: "{folder} is a link, so all writes are refused.",
  "no-seam": "This version of DSH cannot be fenced, so all writes are refused.",
  keep: "Keep files…",
  gone: "A deleted session",
  contents: { one: "1 file, {size}", other: "{count} files, {size}" }
};
var zh20 = {
  group: "写入隔离",
  explanation: "在隔离的工作区中，每个会话及其子智能体只能写入 .dsh-scratch/<会话 ID>（git 会忽略它），项目仍然可读。用“保留文件”把成果复制到项目中。开关是一个 .dsh-isolate 文件，会随文件夹一起移动。完全访问权限不受此限制。",
  isolate: "隔离 {workspace}",
  offer: "要让这里的每个会话使用自己的临时文件夹吗？会话仍可读取你的文件，但只有在你保留成果时才会改动它们。可以随时在设置中切换。",
  accept: "开启隔离",
  decline: "不用了",
  written: "此会话的文件在它自己的文件夹中，位于工作区的 .dsh-scratch 下。保留这些文件即可将其复制到工作区。",
  review: "查看并保留…",
  understood: "知道了",
  isolated: "已隔离",
  unfenced: "未受限制",
  refused: "写入被拒绝",
  fenced: "此会话只能写入 {folder}",
  "full-access": "完全访问权限不受隔离限制：此会话可以写入任何位置。",
  "earlier-work": "以下工作在隔离之前启动，仍可写入项目：{work}",
  linked: "{folder} 是链接，因此所有写入都被拒绝。",
  "no-seam": "无法在此版本的 DSH 上限制写入，因此所有写入都被拒绝。",
  keep: "保留文件…",
  gone: "已删除的会话",
  contents: "{count} 个文件，{size}"
};
var t21 = translator(en20, zh20);

// client/scratch/folders.tsx
var import_jsx_runtime60 = require("react/jsx-runtime");
var load6 = (options) => call("scratch", "workspaces", {}, options);
function Folders({ form }) {
  const { value: workspaces, error } = useLoaded(load6);
  return /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)(Group, { title: t21("group"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("p", { className: "dshkeep-setting-note", children: t21("explanation") }),
    error && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Problem, { remark: error }),
    workspaces?.map(({ workspace, isolated, folders }) => /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshkeep-workspace", children: [
      /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("div", { className: "dshkeep-bar", children: [
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("span", { className: "dshkeep-grow dshkeep-code", children: workspace }),
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(
          ui.Switch,
          {
            label: t21("isolate", { workspace }),
            checked: isolated,
            onChange: (on) => runChange("scratch", { verb: "isolate", workspace, on })
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(LiveList, { rows: folders, idOf: (folder) => folder.id, label: workspace, children: (folder) => /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)("li", { className: "dshkeep-bar", title: folder.path, children: [
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("span", { className: "dshkeep-grow dshkeep-clipped", children: folder.gone ? t21("gone") : titleOf(folder) }),
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)("span", { className: "dshkeep-quiet", children: t21("contents", { count: folder.files, size: size(folder.bytes) }) }),
        /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(KeepButton, { session: folder.id, children: t21("keep") })
      ] }, folder.id) })
    ] }, workspace)),
    /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(NumberRow, { form, field: "scratchCollectMinutes" }),
    /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(NumberRow, { form, field: "scratchEmptyMinutes" }),
    /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(NumberRow, { form, field: "scratchGoneHours" })
  ] });
}

// client/scratch/notices.tsx
var import_react48 = require("react");
var import_jsx_runtime61 = require("react/jsx-runtime");
function Notices({ sessionId }) {
  const load7 = (0, import_react48.useCallback)(() => call("scratch", "notices", { session: sessionId }), [sessionId]);
  const notices = useLoaded(load7, activity).value;
  if (notices?.offer) return /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(Offer, { workspace: notices.offer });
  return notices?.written ? /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(Written, { session: sessionId, folder: notices.written }, sessionId) : null;
}
function Offer({ workspace }) {
  const close2 = () => call("scratch", "closeOffer", {}).then(signalChange, signalChange);
  async function accept() {
    if (await runChange("scratch", { verb: "isolate", workspace, on: true })) await close2();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime61.jsxs)(Notice3, { text: t21("offer"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(ui.Button, { size: "sm", variant: "outline", onClick: accept, children: t21("accept") }),
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(ui.Button, { size: "sm", onClick: close2, children: t21("decline") })
  ] });
}
function Written({ session, folder }) {
  const key = `dshkeep.scratch.told.${session}`;
  const [isTold, setTold] = (0, import_react48.useState)(() => localStorage.getItem(key) !== null);
  function close2() {
    setTold(true);
    localStorage.setItem(key, "");
  }
  if (isTold) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime61.jsxs)(Notice3, { text: t21("written"), tip: folder, children: [
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(KeepButton, { session, children: t21("review") }),
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(ui.Button, { size: "sm", onClick: close2, children: t21("understood") })
  ] });
}
function Notice3({ text, tip, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime61.jsxs)("section", { className: "dshkeep-scratch-notice", "aria-label": t21("group"), children: [
    /* @__PURE__ */ (0, import_jsx_runtime61.jsx)("span", { title: tip, children: text }),
    children
  ] });
}

// client/scratch/style.css
var style_default11 = '.dshkeep-dialog.dshkeep-keep[role="dialog"] {\n  width: min(720px, 100%);\n}\n.dshkeep-keep-row,\n.dshkeep-keep-row button {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  min-height: 28px;\n  font-size: 13px;\n}\n.dshkeep-keep-row input {\n  accent-color: var(--dsw-alias-brand-primary);\n}\n.dshkeep-keep-row button {\n  padding: 0;\n  border: 0;\n  background: none;\n  color: inherit;\n  text-align: start;\n  cursor: pointer;\n}\n.dshkeep-keep-row > :not(button) {\n  flex: none;\n}\n.dshkeep-keep-inside {\n  padding-left: 20px;\n}\n.dshkeep-diff {\n  max-height: 240px;\n  white-space: pre-wrap;\n  margin: 4px 0 12px;\n  padding: 8px;\n  overflow: auto;\n  border-radius: var(--dsw-radius-sm);\n  background: var(--dsw-alias-interactive-bg-hover);\n  font-size: 12px;\n  line-height: 18px;\n}\n.dshkeep-diff [data-sign="+"] {\n  color: var(--dsw-alias-state-success-primary);\n}\n.dshkeep-diff [data-sign="-"] {\n  color: var(--dsw-alias-state-error-primary);\n}\n.dshkeep-workspace {\n  padding: 12px 0;\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n  font-size: 13px;\n}\n.dshkeep-scratch-notice {\n  display: flex;\n  flex-wrap: wrap;\n  gap: 4px 8px;\n  align-items: center;\n  box-sizing: border-box;\n  width: calc(100% - 64px);\n  max-width: calc(var(--dsh-composer-card-max-width, 760px) - 32px);\n  margin: 0 auto;\n  padding: 8px 12px;\n  border: 0.5px solid var(--dsw-alias-border-l2);\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-layer-1);\n  color: var(--dsw-alias-label-secondary);\n  font-size: 13px;\n  line-height: 20px;\n}\n.dshkeep-scratch-notice > :first-child {\n  flex: 1 1 280px;\n}\n';

// client/scratch/index.tsx
var import_jsx_runtime62 = require("react/jsx-runtime");
function mountScratch(ctx) {
  return together(
    addStyle(style_default11),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.scratch", order: 12 }, Badge),
    seat(ctx, "conversation.input.dock", { id: "dshkeep.scratch", order: 12 }, Notices),
    addSettingsPart("scratch", () => /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Folders, { form: ctx.configForms.get(SETTINGS_ROW) })),
    addRemarkAction("scratch-unkept", ({ remark }) => /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(KeepButton, { session: remark.id ?? "", children: t21("keep") }))
  );
}
function Badge({ sessionId, useProjection }) {
  const permissions = JSON.stringify(useProjection("permissions"));
  const load7 = (0, import_react49.useCallback)(() => call("scratch", "fencing", { session: sessionId }), [sessionId, permissions]);
  const fencing = useLoaded(load7, activity).value;
  if (!fencing || fencing.state === "off") return null;
  const { state: state2, folder, earlier } = fencing;
  const name = state2 === "fenced" ? "isolated" : state2 === "linked" || state2 === "no-seam" ? "refused" : "unfenced";
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(KeepButton, { session: sessionId, tip: t21(state2, { folder: folder ?? "", work: earlier.join(", ") }), children: /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(ui.Tag, { tone: state2 === "fenced" ? "info" : "warning", children: t21(name) }) });
}

// client/sessions/menu.tsx
var import_jsx_runtime63 = require("react/jsx-runtime");
var MENU = "sidebar.workspaces.session.menu.item";
function mountMenuItem(ctx) {
  return together(
    seat(ctx, MENU, { id: "dshkeep.export", order: 490 }, ExportItem),
    seat(ctx, MENU, { id: "dshkeep.delete", order: 500 }, DeleteItem),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.delete", order: 500 }, DeleteButton)
  );
}
var remove = (id) => void runChange("sessions", { verb: "rm", ids: [id], stop: true });
function DeleteButton({ sessionId }) {
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.Tooltip, { label: t13("headerButton"), side: "bottom", portal: true, children: /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(
    "button",
    {
      type: "button",
      className: "dshkeep-header-delete",
      "aria-label": t13("headerButton"),
      onClick: () => remove(sessionId),
      children: /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.IconTrashOutlineRegular, { size: 14 })
    }
  ) });
}
function ExportItem({ sessionId, useMenuOpenState }) {
  const [, setMenuOpen] = useMenuOpenState();
  function select() {
    setMenuOpen(false);
    void exportSessions([sessionId]);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.MenuItemButton, { icon: /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.IconDownloadOutlineRegular, {}), onSelect: select, children: t12("menuItem") });
}
function DeleteItem({ sessionId, useMenuOpenState }) {
  const [, setMenuOpen] = useMenuOpenState();
  function select() {
    setMenuOpen(false);
    remove(sessionId);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.MenuItemButton, { danger: true, separatorBefore: true, icon: /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(ui.IconTrashOutlineRegular, {}), onSelect: select, children: t13("menuItem") });
}

// client/subagents/index.tsx
var import_react51 = require("react");

// client/subagents/dialog.tsx
var import_react50 = require("react");

// client/subagents/words.ts
var en21 = {
  chip: "Clean up",
  chipLabel: "Clean up subagents ({count})",
  title: "Subagents",
  scope: "Whose subagents",
  own: "This session",
  all: "All sessions",
  loading: "Loading…",
  none: "No subagents.",
  "one-shot": "One-shot",
  continuable: "Continuable",
  teammate: "Team member",
  running: "Running",
  idle: "Idle",
  parent: "in {title}",
  delete: "Delete {name}",
  deleteIdle: "Delete all idle ({count})"
};
var zh21 = {
  chip: "清理",
  chipLabel: "清理子智能体（{count}）",
  title: "子智能体",
  scope: "子智能体的范围",
  own: "当前会话",
  all: "全部会话",
  loading: "正在加载…",
  none: "没有子智能体。",
  "one-shot": "一次性",
  continuable: "可继续",
  teammate: "团队成员",
  running: "运行中",
  idle: "空闲",
  parent: "属于 {title}",
  delete: "删除 {name}",
  deleteIdle: "删除全部空闲项（{count}）"
};
var t22 = translator(en21, zh21);

// client/subagents/dialog.tsx
var import_jsx_runtime64 = require("react/jsx-runtime");
function SubagentsDialog({ sessionId, onClose }) {
  const tabs = (0, import_react50.useId)();
  const [scope, setScope] = (0, import_react50.useState)("own");
  const [deleting, setDeleting] = (0, import_react50.useState)(/* @__PURE__ */ new Set());
  const load7 = (0, import_react50.useCallback)(
    (options) => call("subagents", "list", scope === "own" ? { parent: sessionId } : {}, options),
    [scope, sessionId]
  );
  const { value, error, progress } = useLoaded(load7, activity);
  const rows = value?.subagents ?? [];
  const idle = rows.filter((row) => row.idle && !deleting.has(row.id)).map((row) => row.id);
  async function remove2(ids, stop2) {
    setDeleting((before) => /* @__PURE__ */ new Set([...before, ...ids]));
    await runChange("subagents", { verb: "rm", ids, stop: stop2, asked_from: sessionId });
    const settled = new Set(ids);
    setDeleting((before) => new Set([...before].filter((id) => !settled.has(id))));
  }
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(
    Modal,
    {
      title: t22("title"),
      onClose,
      footer: /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.Button, { variant: "outline", disabled: idle.length === 0, onClick: () => remove2(idle, false), children: t22("deleteIdle", { count: idle.length }) }),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
          ui.SegmentedControl,
          {
            id: tabs,
            className: "dshkeep-subagent-tabs",
            label: t22("scope"),
            value: scope,
            options: ["own", "all"].map((each) => ({ value: each, label: t22(each) })),
            onChange: setScope
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("div", { className: "dshkeep-subagents", role: "tabpanel", id: `${tabs}-${scope}-panel`, "aria-label": t22(scope), children: [
          error && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Problem, { remark: error }),
          !value && !error && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Working, { label: t22("loading"), progress }),
          value && rows.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("p", { className: "dshkeep-quiet", children: t22("none") }),
          /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(LiveList, { rows, idOf: (row) => row.id, label: t22("title"), children: (row) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
            Row3,
            {
              row,
              showParent: scope === "all" || row.parent !== sessionId,
              deleting: deleting.has(row.id),
              onDelete: () => remove2([row.id], true)
            },
            row.id
          ) }, scope)
        ] })
      ]
    }
  );
}
function Row3({ row, showParent, deleting, onDelete }) {
  const name = titleOf(row);
  const parent = showParent && t22("parent", { title: titleOf({ title: row.parent_title }) });
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("li", { className: "dshkeep-subagent", "aria-busy": deleting, children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("div", { className: "dshkeep-subagent-text", children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("div", { className: "dshkeep-clipped", children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("div", { className: "dshkeep-clipped dshkeep-quiet", children: [
        /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("span", { className: "dshkeep-code", title: row.id, children: shortId(row.id) }),
        [size(row.bytes), parent].filter(Boolean).map((fact) => ` · ${fact}`)
      ] })
    ] }),
    row.kind === "teammate" && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.Tag, { children: t22("teammate") }),
    (row.mode === "one-shot" || row.mode === "continuable") && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.Tag, { children: t22(row.mode) }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.Tag, { tone: row.busy ? "success" : "neutral", children: t22(row.busy ? "running" : "idle") }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
      ui.Button,
      {
        size: "sm",
        "aria-label": t22("delete", { name }),
        "aria-disabled": deleting,
        onClick: deleting ? void 0 : onDelete,
        children: deleting ? /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.StateDot, { state: "ongoing" }) : /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ui.IconTrashOutlineRegular, { size: 14 })
      }
    )
  ] });
}

// client/subagents/style.css
var style_default12 = '.dshkeep-chip {\n  display: inline-flex;\n  align-items: center;\n  gap: 4px;\n  min-height: 28px;\n  padding: 3px 2px;\n  border: 0;\n  border-radius: var(--dsw-radius-sm);\n  background: none;\n  color: var(--dsw-alias-label-tertiary);\n  font: inherit;\n  font-size: 12px;\n  white-space: nowrap;\n  cursor: pointer;\n}\n.dshkeep-chip:hover,\n.dshkeep-chip:focus-visible {\n  color: var(--dsw-alias-label-primary);\n}\n.dshkeep-subagent-tabs {\n  flex: none;\n  align-self: flex-start;\n}\n.dshkeep-subagents {\n  height: 280px;\n  min-height: 56px;\n  margin-top: 12px;\n  overflow-y: auto;\n}\n.dshkeep-subagent {\n  display: flex;\n  align-items: center;\n  gap: 6px;\n  padding: 8px 2px 8px 0;\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n  font-size: 14px;\n  line-height: 20px;\n}\n.dshkeep-subagent-text {\n  flex: 1;\n  min-width: 0;\n}\n.dshkeep-subagent[aria-busy="true"] .dshkeep-subagent-text {\n  opacity: 0.5;\n}\n';

// client/subagents/index.tsx
var import_jsx_runtime65 = require("react/jsx-runtime");
function mountSubagents(ctx) {
  function Chip({ sessionId }) {
    const [open, setOpen] = (0, import_react51.useState)(false);
    const load7 = (0, import_react51.useCallback)(() => call("subagents", "list", { parent: sessionId }), [sessionId]);
    const count2 = useLoaded(load7).value?.subagents.length ?? 0;
    return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
      count2 > 0 && /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(
        "button",
        {
          type: "button",
          className: "dshkeep-chip",
          "aria-label": t22("chipLabel", { count: count2 }),
          "aria-haspopup": "dialog",
          onClick: () => setOpen(true),
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(ui.IconTrashOutlineRegular, { size: 14 }),
            t22("chip"),
            " ",
            count2
          ]
        }
      ),
      open && /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(SubagentsDialog, { sessionId, onClose: () => setOpen(false) })
    ] });
  }
  return together(
    addStyle(style_default12),
    // Just after DSH's own count of subagents, whose order is 10.
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.subagents", order: 11 }, Chip)
  );
}

// client/healing.ts
var CATALOG = "subagentCatalog";
async function reloadChanged(ctx, { sessionId, projections }) {
  const session = ctx.sessions.binding?.(sessionId)?.session;
  if (session?.getSnapshot().removed) return revive(ctx, sessionId);
  const known = ctx.sessions.manager?.projectionStores?.get(sessionId);
  known?.clear?.();
  known?.applyCached?.(projections?.values ?? {});
  await session?.resync?.();
}
async function retryFailedViews({ sessions }) {
  const views = Object.keys(sessions.list?.getSnapshot().byId ?? {}).map((id) => sessions.binding?.(id)?.session);
  await Promise.all(views.map((view) => view?.getSnapshot().openState === "error" && view.resync?.()));
}
function followDeletedSubagents(ctx) {
  const { list } = ctx.sessions;
  const filterCatalogs = catalogFilter(ctx);
  let before = [];
  let listsSubagents = false;
  let awaited;
  function follow() {
    const { ids = [], byId = {} } = list?.getSnapshot() ?? {};
    const listed = new Set(ids);
    const gone = before.filter((id) => !listed.has(id));
    before = ids.filter((id) => byId[id]?.origin === "subagent");
    listsSubagents ||= before.length > 0;
    if (listsSubagents) filterCatalogs(({ id, mode }) => mode === "external" || listed.has(id));
    for (const id of gone) awaited = leave(ctx, id, byId) ?? awaited;
    if (awaited && gone.length === 0 && ids.some((id) => id !== awaited && byId[id]?.retainedBy?.mainView))
      awaited = void 0;
    if (awaited && listed.has(awaited)) {
      const parent = awaited;
      awaited = void 0;
      ctx.uiWorkspace.openSession(parent);
    }
  }
  const unsubscribe = list?.subscribe?.(follow);
  follow();
  return () => {
    unsubscribe?.();
    filterCatalogs(() => true);
  };
}
function leave(ctx, id, byId) {
  const session = ctx.sessions.binding?.(id)?.session;
  if (!session) return void 0;
  session.handleRemoved?.();
  session.eventSource?.replace?.([], false);
  session.projections?.clear?.();
  const { parentId, retainedBy } = byId[id] ?? {};
  if (!retainedBy?.mainView) return void 0;
  ctx.uiWorkspace.clearMain?.();
  return parentId;
}
function catalogFilter({ sessions }) {
  const unfiltered = /* @__PURE__ */ new WeakMap();
  return (keep) => {
    for (const projections of sessions.manager?.projectionStores?.values() ?? []) {
      const row = projections.rows?.get(CATALOG);
      if (!row || !Array.isArray(row.value)) continue;
      const shown = row.value;
      const all = unfiltered.get(shown) ?? shown;
      const kept = all.filter(keep);
      if (kept.length === shown.length && kept.every((entry, index) => entry === shown[index])) continue;
      unfiltered.set(kept, all);
      row.value = kept;
      projections.changed?.(CATALOG);
    }
  };
}

// client/tabs.ts
var BURST_MS2 = 50;
function followOtherTabs(ctx) {
  const removed = [];
  let burst2;
  let listing2 = Promise.resolve();
  function listAgain() {
    listing2 = listing2.then(() => refreshSessions(ctx)).catch(console.error);
  }
  function dropRemoved() {
    burst2 = void 0;
    if (removed.splice(0).some((id) => stillLists(ctx, id))) listAgain();
  }
  let repairs = state.getSnapshot()?.repairs;
  function listAfterRepair() {
    const [before, now] = [repairs, state.getSnapshot()?.repairs];
    repairs = now;
    if (!now || before === void 0 || now === before) return;
    listAgain();
    retryFailedViews(ctx).catch(console.error);
  }
  return together(
    keepFocusInDialogs(),
    followDeletedSubagents(ctx),
    state.subscribe(listAfterRepair),
    ctx.remote.$on("api-session/removed", (id) => {
      removed.push(id);
      burst2 ??= setTimeout(dropRemoved, BURST_MS2);
    }),
    ctx.remote.$on("api-session/added", (session) => {
      const id = session.sessionId;
      if (session.dshkeepChanged) keepingPlace(ctx, id, () => reloadChanged(ctx, session)).catch(console.error);
      else if (session.agentAvailable && wasUnloaded(ctx, id))
        keepingPlace(ctx, id, () => revive(ctx, id)).catch(console.error);
    }),
    () => clearTimeout(burst2)
  );
}

// client/turns/options.tsx
var import_react52 = require("react");

// client/turns/words.ts
var en22 = {
  delete: "Delete turn",
  notices: {
    one: "Also delete the notice that followed it",
    other: "Also delete the {count} notices that followed it"
  },
  subagents: {
    one: "Also delete the subagent that it started",
    other: "Also delete the {count} subagents that it started"
  },
  covered: {
    one: "A summary covers this turn, so the model may still know what was said.",
    other: "{count} summaries cover this turn, so the model may still know what was said."
  },
  summary: "Summary up to turn {turn}",
  keep: { one: "Keep the summary", other: "Keep the summaries" },
  edit: { one: "Edit the summary", other: "Edit each summary" },
  drop: {
    one: "Drop the summary; the turns that only it covers return to the model",
    other: "Drop the summaries; the turns that only they cover return to the model"
  }
};
var zh22 = {
  delete: "删除此轮",
  notices: "同时删除随后的 {count} 条通知",
  subagents: "同时删除它启动的 {count} 个子智能体",
  covered: "有 {count} 份摘要涵盖此轮，模型可能仍知道其中的内容。",
  summary: "截至第 {turn} 轮的摘要",
  keep: "保留摘要",
  edit: "编辑摘要",
  drop: "丢弃摘要，仅由其涵盖的轮次会回到模型的上下文"
};
var t23 = translator(en22, zh22);

// client/turns/options.tsx
var import_jsx_runtime66 = require("react/jsx-runtime");
var SUMMARY_CHOICES = ["keep", "edit", "drop"];
function TurnOptions({ request, revise }) {
  return request.verb === "turn-rm" && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Options2, { request, revise });
}
function Options2({ request, revise }) {
  const { session, turns, with_notices = false } = request;
  const loaded = useLoaded(
    (0, import_react52.useCallback)(
      () => call("turns", "choices", { verb: "turn-rm", session, turns, with_notices }),
      [session, turns, with_notices]
    )
  ).value;
  const [choices, setChoices] = (0, import_react52.useState)(loaded);
  if (loaded && loaded !== choices) setChoices(loaded);
  if (!choices) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("div", { className: "dshkeep-turn-options", children: [
    choices.summaries.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(SummaryChoice, { summaries: choices.summaries, request, revise }),
    choices.notices.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(
      ui.Checkbox,
      {
        label: t23("notices", { count: choices.notices.length }),
        checked: with_notices,
        onChange: (with_notices2) => revise({ ...request, with_notices: with_notices2 })
      }
    ),
    choices.subagents > 0 && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(
      ui.Checkbox,
      {
        label: t23("subagents", { count: choices.subagents }),
        checked: request.with_subagents ?? false,
        onChange: (with_subagents) => revise({ ...request, with_subagents })
      }
    )
  ] });
}
function SummaryChoice({ summaries, request, revise }) {
  const group = (0, import_react52.useId)();
  const count2 = summaries.length;
  const edited = typeof request.summary_text === "object" ? request.summary_text : null;
  const texts = { ...Object.fromEntries(summaries.map(({ id, text }) => [id, text])), ...edited };
  const isIncomplete = request.summary === "edit" && summaries.some(({ id }) => edited?.[id] === void 0);
  (0, import_react52.useEffect)(() => {
    if (isIncomplete) revise({ ...request, summary_text: texts });
  });
  return /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("fieldset", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime66.jsx)("legend", { children: t23("covered", { count: count2 }) }),
    SUMMARY_CHOICES.map((summary) => /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("label", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(
        "input",
        {
          type: "radio",
          name: group,
          checked: request.summary === summary,
          onChange: () => revise({ ...request, summary, summary_text: texts })
        }
      ),
      t23(summary, { count: count2 })
    ] }, summary)),
    request.summary === "edit" && summaries.map(({ id, last_turn }) => /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)("div", { className: "dshkeep-turn-summary", children: [
      /* @__PURE__ */ (0, import_jsx_runtime66.jsx)("label", { htmlFor: group + id, children: t23("summary", { turn: last_turn }) }),
      /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(
        "textarea",
        {
          id: group + id,
          rows: count2 > 1 ? 4 : 7,
          defaultValue: texts[id],
          onChange: ({ target }) => revise({ ...request, summary_text: { ...texts, [id]: target.value } })
        }
      )
    ] }, id))
  ] });
}

// client/turns/style.css
var style_default13 = '[data-turn-tail]:has(.dshkeep-turn-reply) .dshkeep-turn-end {\n  display: none;\n}\n.dshkeep-turn-delete {\n  display: grid;\n  place-content: center;\n  width: 28px;\n  height: 28px;\n  border: 0;\n  border-radius: var(--dsw-radius-sm);\n  background: none;\n  color: var(--dsw-alias-label-tertiary);\n  cursor: pointer;\n}\n.dshkeep-turn-delete:hover,\n.dshkeep-turn-delete:focus-visible {\n  background: var(--dsw-alias-interactive-bg-hover);\n  color: var(--dsw-alias-state-error-primary);\n}\n.dshkeep-turn-options {\n  display: grid;\n  gap: 8px;\n  font-size: 14px;\n  line-height: 20px;\n}\n.dshkeep-turn-options fieldset,\n.dshkeep-turn-summary {\n  display: grid;\n  gap: 8px;\n  min-width: 0;\n  margin: 0;\n  padding: 0;\n  border: 0;\n}\n.dshkeep-turn-options legend {\n  margin-bottom: 8px;\n  padding: 0;\n}\n.dshkeep-turn-summary label {\n  color: var(--dsw-alias-label-secondary);\n}\n.dshkeep-turn-options:empty {\n  display: none;\n}\n.dshkeep-turn-options input[type="radio"] {\n  margin: 0 8px 0 0;\n  accent-color: var(--dsw-alias-brand-primary);\n  vertical-align: -2px;\n}\n.dshkeep-turn-options textarea {\n  padding: 8px;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-md);\n  background: none;\n  color: inherit;\n  font: inherit;\n  resize: vertical;\n}\n';

// client/turns/index.tsx
var import_jsx_runtime67 = require("react/jsx-runtime");
function mountTurns(ctx) {
  return together(
    addStyle(style_default13),
    seat(ctx, "conversation.chat.turnTail", { id: "dshkeep.turn" }, AtTheEnd),
    seat(ctx, "conversation.chat.assistant-actions", { id: "dshkeep.turn", order: 90 }, BesideTheReply),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.deleted-turns" }, HideDeleted)
  );
}
function AtTheEnd({ sessionId, turn }) {
  return /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("div", { className: "dshkeep-turn-end", children: /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(DeleteTurn, { session: sessionId, turnOf: () => turn.turn }) });
}
function BesideTheReply({ sessionId }) {
  return /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("span", { className: "dshkeep-turn-reply", children: /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(DeleteTurn, { session: sessionId, turnOf: turnAround }) });
}
function DeleteTurn({ session, turnOf }) {
  function remove2(button) {
    ignoreSecondClick();
    const options = { Options: TurnOptions, question: "summary-covers" };
    void runChange("turns", { verb: "turn-rm", session, turns: [turnOf(button)] }, options);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(ui.Tooltip, { label: t23("delete"), portal: true, children: /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(
    "button",
    {
      type: "button",
      className: "dshkeep-turn-delete",
      "aria-label": t23("delete"),
      onClick: (event) => remove2(event.currentTarget),
      children: /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(ui.IconTrashOutlineRegular, { size: 16 })
    }
  ) });
}
function ignoreSecondClick() {
  const listening = new AbortController();
  function swallow(event) {
    if (event.detail < 2) return listening.abort();
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"])
    window.addEventListener(type, swallow, { capture: true, signal: listening.signal });
}
function HideDeleted({ sessionId, useProjection }) {
  const turns = useProjection("dshkeepDeletedTurns") ?? [];
  const outline = useProjection("turnOutline") ?? [];
  const marks = outline.flatMap(({ turn }, index) => turns.includes(turn) ? [index] : []);
  return turns.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime67.jsx)("style", { children: ruleHidingTurns(sessionId, turns, marks) });
}

// client/index.ts
var VIEWS = [
  { mount: mountScratch, shown: (now) => now.components.includes("scratch") },
  { mount: mountRestart, shown: (now) => now.components.includes("restart") },
  { mount: mountRetention, shown: (now) => now.components.includes("sessions") },
  { mount: mountBackupSettings, shown: (now) => now.components.includes("sessions") },
  { mount: mountBackupNotice, shown: (now) => now.components.includes("sessions") && now.settings.backupFolder !== "" },
  { mount: mountTurns, shown: (now) => now.components.includes("turns") },
  { mount: mountImages, shown: (now) => now.components.includes("images") },
  { mount: mountMenuItem, shown: (now) => now.components.includes("sessions") && now.settings.showMenuItem },
  { mount: mountManager, shown: (now) => now.components.includes("sessions") },
  { mount: mountManagerButton, shown: (now) => now.components.includes("sessions") && now.settings.showManager },
  { mount: mountSubagents, shown: (now) => now.components.includes("subagents") && now.settings.showSubagentChip }
];
var inject = services;
function apply(ctx) {
  ctx.effect(
    () => together(
      followLanguage(ctx),
      addStyle(parts_default),
      followState(ctx),
      followOtherTabs(ctx),
      mountChanges(ctx),
      mountSettings(ctx),
      mountFaultNotice(ctx),
      mountPowerNotice(ctx),
      followSwitches(ctx)
    )
  );
}
function followSwitches(ctx) {
  const mounted = /* @__PURE__ */ new Map();
  function mount(view) {
    try {
      return view.mount(ctx);
    } catch (error) {
      console.warn("dshkeep:", error);
      return () => {
      };
    }
  }
  function arrange(now) {
    for (const view of VIEWS) {
      if (now && view.shown(now)) {
        if (!mounted.has(view)) mounted.set(view, mount(view));
      } else {
        mounted.get(view)?.();
        mounted.delete(view);
      }
    }
  }
  return together(
    () => arrange(null),
    state.subscribe(() => arrange(state.getSnapshot()))
  );
}
return module.exports;
} });
