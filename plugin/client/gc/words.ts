import { translator, type Words } from "../locale";

const en = {
  tab: "Reclaim",
  loading: "Looking through the store…",
  lead: "Nothing needs these any more. Move them to the trash, or delete them permanently to free the space now.",
  nothing: "There is nothing to reclaim.",
  removedByHand: "I removed what is missing myself",
  go: "Move to trash…",
  forGood: "Delete permanently…",
  retention: "Retention",
  preview: "Preview",
  trash: {
    one: "With these settings, {count} item would go to the trash now ({size}).",
    other: "With these settings, {count} items would go to the trash now ({size}).",
  },
  purge: {
    one: "{count} item would be deleted for good ({size}).",
    other: "{count} items would be deleted for good ({size}).",
  },
};

const zh: Words<typeof en> = {
  tab: "回收空间",
  loading: "正在检查存储…",
  lead: "以下内容已不再需要。可以移到回收站，也可以永久删除以立即释放空间。",
  nothing: "没有可回收的内容。",
  removedByHand: "缺失的内容是我自己删除的",
  go: "移到回收站…",
  forGood: "永久删除…",
  retention: "保留期限",
  preview: "预览",
  trash: "按当前设置，现在会有 {count} 项移到回收站（{size}）。",
  purge: "{count} 项会被永久删除（{size}）。",
};

export const t = translator(en, zh);
