// Each view keeps its words beside it, in `words.ts`: `export const t = translator(en, zh)`.

import type { Context } from "./dsh";
import { createStore, type Dispose } from "./store";

/** `{name}` is filled in. A pair is chosen by the value `count`. */
type Phrase = string | { one: string; other: string };
type Values = Record<string, string | number>;

/** The type of a translation of `English`: the same keys, no more and no fewer. */
export type Words<English> = Record<keyof English, Phrase>;

/** The page's language. Seats render again when it changes; a memoised view must follow it itself. */
export const language = createStore<"en" | "zh">("en");

export function followLanguage({ locale }: Context): Dispose {
  const read = () => language.set(locale.getSnapshot().active.startsWith("zh") ? "zh" : "en");
  read();
  return locale.subscribe(read);
}

export function translator<English extends Record<string, Phrase>>(en: English, zh: Words<NoInfer<English>>) {
  return (key: keyof English, values: Values = {}): string => {
    const words: Words<English> = language.getSnapshot() === "zh" ? zh : en;
    const phrase: Phrase = words[key];
    const text = typeof phrase === "string" ? phrase : values.count === 1 ? phrase.one : phrase.other;
    return text.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
      const value = values[name] ?? placeholder;
      return typeof value === "number" ? value.toLocaleString(language.getSnapshot()) : value;
    });
  };
}
