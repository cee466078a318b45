import { translator, type Words } from "../locale";

const en = {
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
  done: "Done",
};

const zh: Words<typeof en> = {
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
  done: "完成",
};

export const t = translator(en, zh);
