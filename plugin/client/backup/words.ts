import { translator, type Words } from "../locale";

const en = {
  backup: "Backup",
  off: "Off",
  succeeded: "{path}: last success {time}",
  never: "{path}: no success yet",
  now: "Back up now",
  running: "Backing up…",
  failed: "The daily backup failed",
  dismiss: "Dismiss",
};

const zh: Words<typeof en> = {
  backup: "备份",
  off: "关闭",
  succeeded: "{path}：上次成功于 {time}",
  never: "{path}：尚未成功",
  now: "立即备份",
  running: "正在备份…",
  failed: "每日备份失败",
  dismiss: "知道了",
};

export const t = translator(en, zh);
