import { translator, type Words } from "../locale";

const en = {
  title: "Session manager",
  tabs: "Views",
  loading: "Loading…",
  cannotOpen: "DSH does not open an archived session. Unarchive it there first.",
};

const zh: Words<typeof en> = {
  title: "会话管理器",
  tabs: "视图",
  loading: "正在加载…",
  cannotOpen: "DSH 无法打开已归档的会话，请先在 DSH 中取消归档。",
};

export const t = translator(en, zh);
