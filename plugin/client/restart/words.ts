import { translator, type Words } from "../locale";

const en = {
  group: "Restart and shutdown",
  restart: "Restart DSH",
  shutdown: "Shut down",
  "restart.lead":
    "DSH first checks that it can start again, then waits up to {minutes} min for running work. This page reconnects by itself.",
  "shutdown.lead":
    "DSH stops all work, saves every log and exits. Queued messages are kept, and held. You start it again from a terminal.",
  newProcess: "On this system the process id changes.",
  running: "Running now:",
  nothingRunning: "Nothing is running.",
  held: "Messages that are queued in a stopped session stay held.",
  interrupt: "Interrupt it instead of waiting; sessions continue afterwards",
  "restart.confirm": "Yes, restart DSH",
  "shutdown.confirm": "Yes, shut DSH down",
  cancel: "Cancel",
  cancelRestart: "Cancel the restart",
  restartNow: "Restart now",
  checking: "Checking that DSH can start again…",
  waiting: "DSH restarts when this has ended ({seconds} s left):",
  restarting: "DSH is restarting…",
  stopping: "DSH is shutting down…",
  stopped: "DSH has stopped. You can close this page.",
};

const zh: Words<typeof en> = {
  group: "重启与关闭",
  restart: "重启 DSH",
  shutdown: "关闭 DSH",
  "restart.lead": "DSH 会先确认能够再次启动，然后最多等待 {minutes} 分钟让正在进行的工作结束。本页面会自动重新连接。",
  "shutdown.lead": "DSH 会停止所有工作、保存全部日志并退出。排队中的消息会保留，暂不发送。之后需要从终端重新启动。",
  newProcess: "在此系统上，进程 ID 会改变。",
  running: "正在运行：",
  nothingRunning: "没有正在进行的工作。",
  held: "已停止的会话中排队的消息会保留，暂不发送。",
  interrupt: "不等待，直接中断；会话随后会继续",
  "restart.confirm": "是的，重启 DSH",
  "shutdown.confirm": "是的，关闭 DSH",
  cancel: "取消",
  cancelRestart: "取消重启",
  restartNow: "立即重启",
  checking: "正在确认 DSH 能够再次启动…",
  waiting: "以下工作结束后 DSH 将重启（还会等待 {seconds} 秒）：",
  restarting: "DSH 正在重启…",
  stopping: "DSH 正在关闭…",
  stopped: "DSH 已停止，可以关闭此页面。",
};

export const t = translator(en, zh);
