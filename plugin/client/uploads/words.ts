import { translator, type Words } from "../locale";

const en = {
  delete: "Delete {name}",
  gone: "deleted",
  evenIfShared: "Delete it from the sessions that share it too",
};

const zh: Words<typeof en> = {
  delete: "删除 {name}",
  gone: "已删除",
  evenIfShared: "同时从共用它的会话中删除",
};

export const t = translator(en, zh);
