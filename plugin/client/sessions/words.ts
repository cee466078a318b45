import { translator } from "../locale";

export const t = translator({ delete: "Delete session" }, { delete: "删除会话" });
