import { translator, type Words } from "../locale";

const en = {
  group: "Scratch isolation",
  explanation:
    "In an isolated workspace, each session and its subagents can write only in .dsh-scratch/<session id>, which git ignores. The project stays readable. You copy results into the project with “Keep files”. The switch is a .dsh-isolate file, so it travels with the folder. Full access lifts the fence.",
  isolate: "Isolate {workspace}",
  offer:
    "Give each session here a scratch folder of its own? Sessions could still read your files, but would change them only when you keep the results. You can switch this in the settings at any time.",
  accept: "Turn on isolation",
  decline: "No, thanks",
  written:
    "This session's files are in its own folder, under .dsh-scratch in the workspace. Keep them to copy them into the workspace itself.",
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
  contents: { one: "1 file, {size}", other: "{count} files, {size}" },
};

const zh: Words<typeof en> = {
  group: "写入隔离",
  explanation:
    "在隔离的工作区中，每个会话及其子智能体只能写入 .dsh-scratch/<会话 ID>（git 会忽略它），项目仍然可读。用“保留文件”把成果复制到项目中。开关是一个 .dsh-isolate 文件，会随文件夹一起移动。完全访问权限不受此限制。",
  isolate: "隔离 {workspace}",
  offer:
    "要让这里的每个会话使用自己的临时文件夹吗？会话仍可读取你的文件，但只有在你保留成果时才会改动它们。可以随时在设置中切换。",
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
  contents: "{count} 个文件，{size}",
};

export const t = translator(en, zh);
