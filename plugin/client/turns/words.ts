import { translator, type Words } from "../locale";

const en = {
  delete: "Delete turn",
  notices: {
    one: "Also delete the notice that followed it",
    other: "Also delete the {count} notices that followed it",
  },
  subagents: {
    one: "Also delete the subagent that it started",
    other: "Also delete the {count} subagents that it started",
  },
  covered: {
    one: "A summary covers this turn, so the model may still know what was said.",
    other: "{count} summaries cover this turn, so the model may still know what was said.",
  },
  summary: "Summary up to turn {turn}",
  keep: { one: "Keep the summary", other: "Keep the summaries" },
  edit: { one: "Edit the summary", other: "Edit each summary" },
  drop: {
    one: "Drop the summary; the turns that only it covers return to the model",
    other: "Drop the summaries; the turns that only they cover return to the model",
  },
};

const zh: Words<typeof en> = {
  delete: "删除此轮",
  notices: "同时删除随后的 {count} 条通知",
  subagents: "同时删除它启动的 {count} 个子智能体",
  covered: "有 {count} 份摘要涵盖此轮，模型可能仍知道其中的内容。",
  summary: "截至第 {turn} 轮的摘要",
  keep: "保留摘要",
  edit: "编辑摘要",
  drop: "丢弃摘要，仅由其涵盖的轮次会回到模型的上下文",
};

export const t = translator(en, zh);
