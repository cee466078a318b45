import { translator, type Words } from "../../locale";

const en = {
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
    other: "{count} files changed meanwhile. Look at them, and tick them again.",
  },
  compareAgain: "It has changed meanwhile: compare again",
  diff: "Changes to {path}",
  moreLines: { one: "Show more (1 line left)", other: "Show more ({count} lines left)" },
  empty: "The file is empty.",
  binary: "No diff: it is not text.",
  "too-large": "No diff: it is too large to show.",
};

const zh: Words<typeof en> = {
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
  "too-large": "无法显示差异：文件过大。",
};

export const t = translator(en, zh);
