// Messages as the pane lists them: a tool's output goes under its call.

import type { Message } from "../../shared/documents";
import type { Target } from "./target";

export interface Entry {
  /** It stays the same when the conversation is read again, and with it whether the entry is unfolded. */
  key: string;
  /** Of `message`, among all that are loaded. */
  index: number;
  message: Message;
  outputs: Message[];
}

export function entriesOf(messages: Message[]): Entry[] {
  const calls = new Map<string, Entry>();
  const inRow = new Map<number, number>();
  return messages.flatMap((message, index) => {
    const { seq, role, tool } = message;
    const nth = inRow.get(seq) ?? 0;
    inRow.set(seq, nth + 1);
    const caller = role === "tool-output" && tool?.call ? calls.get(tool.call) : undefined;
    caller?.outputs.push(message);
    if (caller) return [];
    const entry = { key: `${seq}.${nth}`, index, message, outputs: [] };
    if (role === "tool-input" && tool?.call) calls.set(tool.call, entry);
    return [entry];
  });
}

/** A row can hold several messages, such as reasoning and then a reply. */
export function messageOf(hit: Target["hit"], messages: Message[]): Message | undefined {
  const row = messages.filter(({ seq }) => seq === hit?.seq);
  const alike = row.filter(({ role }) => role === hit?.role);
  return alike.find(({ text }) => text.includes(hit?.match ?? "")) ?? alike[0] ?? row[0];
}
