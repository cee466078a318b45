import { translator, type Words } from "../locale";

const en = {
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
  move: "Move sessions…",
};

const zh: Words<typeof en> = {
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
  move: "移动会话…",
};

export const t = translator(en, zh);
