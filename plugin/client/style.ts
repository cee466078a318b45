// Each view adds its own sheet while it is mounted. Classes start with `dshkeep-`; colours are DSH's variables.

import type { Dispose } from "./store";

export function addStyle(css: string): Dispose {
  const sheet = document.createElement("style");
  sheet.textContent = css;
  document.head.append(sheet);
  return () => sheet.remove();
}
