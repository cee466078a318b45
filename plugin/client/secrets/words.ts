import { translator, type Words } from "../locale";

const en = {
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
  "kind.foreign": "Other file",
};

const zh: Words<typeof en> = {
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
  "kind.foreign": "其他文件",
};

export const t = translator(en, zh);
