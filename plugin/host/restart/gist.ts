// What a failed trial boot said, cut down to what the user can act on.

import { fileURLToPath } from "node:url";
import { attempt } from "../dsh";

const LONGEST = 1500;
const FRAME = /^\s+at .*(:\d+:\d+\)?|<anonymous>\)?|\(index \d+\))( \{)?$/;
const DSH_OR_NODE = /[\\/]snapshot[\\/]|@deepseek-ai|node:|<anonymous>\)?$|\(index /;

const asPath = (url: string): string => attempt(() => fileURLToPath(url)) ?? url;

/** Names the real home's files rather than the trial's. Of a stack, it keeps the first place in the user's own code. */
export function gist(said: string, trialHome: string, realHome: string): string {
  const lines = said.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("Node.js v"));
  const place = lines.findIndex((line) => FRAME.test(line) && !DSH_OR_NODE.test(line));
  const text = lines.filter((line, at) => at === place || !FRAME.test(line)).join("\n");
  return text
    .replace(/file:\/\/\/[^\s)'"]+/g, asPath)
    .replaceAll(trialHome, realHome)
    .slice(-LONGEST);
}
