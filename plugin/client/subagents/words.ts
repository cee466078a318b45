import { translator, type Words } from "../locale";

const en = {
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
  deleteIdle: "Delete all idle ({count})",
};

const zh: Words<typeof en> = {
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
  deleteIdle: "删除全部空闲项（{count}）",
};

export const t = translator(en, zh);
