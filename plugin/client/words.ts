import { translator, type Words } from "./locale";

const en = {
  "engine-missing": "dshkeep cannot start its Python engine: {detail}",
  "engine-missing.hint": "Run “dshkeep install” in a terminal, then try again. DSH itself is not affected.",
  "engine-stopped": "dshkeep's engine stopped: {detail}",
  "engine-stopped.hint": "It restarts by itself, so try again. If this goes on, run “dshkeep status” in a terminal.",
  unreachable: "DSH did not answer: {detail}",
  "unreachable.hint": "Check that DSH is running, then try again.",
  "signed-out": "This page is no longer signed in to DSH.",
  "signed-out.hint": "Open the address that DSH printed when it started.",
  "switched-off": "The “{detail}” component of dshkeep is switched off.",
  "switched-off.hint": "Switch it on from the Plugins page.",
  viewFailed: "dshkeep could not show this view: {detail}",
  retry: "Try again",
  more: "Show more ({count} left)",
  close: "Close",
  untitled: "Untitled",
  justNow: "just now",
};

const zh: Words<typeof en> = {
  "engine-missing": "dshkeep 无法启动 Python 引擎：{detail}",
  "engine-missing.hint": "请在终端运行“dshkeep install”后重试。DSH 本身不受影响。",
  "engine-stopped": "dshkeep 的引擎已停止：{detail}",
  "engine-stopped.hint": "引擎会自动重启，请重试。若反复出现，请在终端运行“dshkeep status”。",
  unreachable: "DSH 没有响应：{detail}",
  "unreachable.hint": "请确认 DSH 正在运行，然后重试。",
  "signed-out": "此页面的 DSH 登录已失效。",
  "signed-out.hint": "请打开 DSH 启动时输出的地址。",
  "switched-off": "dshkeep 的“{detail}”组件已停用。",
  "switched-off.hint": "请在插件页面启用它。",
  viewFailed: "dshkeep 无法显示此视图：{detail}",
  retry: "重试",
  more: "显示更多（还有 {count} 项）",
  close: "关闭",
  untitled: "未命名",
  justNow: "刚刚",
};

export const t = translator(en, zh);
