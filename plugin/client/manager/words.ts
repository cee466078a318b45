import { translator, type Words } from "../locale";

const en = {
  title: "Session manager",
  tabs: "Views",
  loading: "Loading…",
};

const zh: Words<typeof en> = {
  title: "会话管理器",
  tabs: "视图",
  loading: "正在加载…",
};

export const t = translator(en, zh);
