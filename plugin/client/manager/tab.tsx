// What the manager's tabs share.

import type { Loaded } from "../loading";
import { Problem, Working } from "../parts";
import { t } from "./words";

export interface TabProps {
  /** Closes the manager and shows the session. */
  openSession(id: string): void;
}

export function LoadState({ loaded }: { loaded: Loaded<unknown> }) {
  if (loaded.error) return <Problem remark={loaded.error} />;
  return loaded.value === undefined ? <Working label={t("loading")} progress={loaded.progress} /> : null;
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: (readonly [Value, string])[];
  onChange(value: NoInfer<Value>): void;
}

export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <select
      className="dshkeep-choice"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const folderName = (path: string | null): string => path?.match(/[^\\/]+(?=[\\/]*$)/)?.[0] ?? path ?? "";
