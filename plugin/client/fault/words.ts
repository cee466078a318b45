import { translator } from "../locale";

export const t = translator({ dismiss: "Dismiss" }, { dismiss: "知道了" });
