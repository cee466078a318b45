// Narrowing the wall by source, time and state.

import type { Image } from "../../shared/documents";
import { Choice } from "../choice";
import { t } from "./words";

const HOUR = 3_600_000;
const SOURCES = ["anySource", "upload", "tool"] as const;
const STATES = ["anyState", "in-context", "offloaded", "summarised"] as const;
/** By age, in milliseconds. */
const PERIODS = {
  anyTime: () => true,
  lastHour: (age: number) => age < HOUR,
  lastDay: (age: number) => age < 24 * HOUR,
  lastWeek: (age: number) => age < 7 * 24 * HOUR,
  beforeHour: (age: number) => age >= HOUR,
  beforeDay: (age: number) => age >= 24 * HOUR,
  beforeWeek: (age: number) => age >= 7 * 24 * HOUR,
};

interface Filter {
  source: (typeof SOURCES)[number];
  period: keyof typeof PERIODS;
  state: (typeof STATES)[number];
}

export const EVERYTHING: Filter = { source: "anySource", period: "anyTime", state: "anyState" };

export function filtered(images: Image[], { source, period, state }: Filter): Image[] {
  const now = Date.now();
  return images.filter(
    (image) =>
      (source === "anySource" || image.source === source) &&
      (state === "anyState" || image.state === state) &&
      PERIODS[period](now - Date.parse(image.time)),
  );
}

export function Filters({ filter, shown, onChange }: { filter: Filter; shown: number; onChange(to: Filter): void }) {
  return (
    <div className="dshkeep-bar">
      <Choice
        label={t("source")}
        value={filter.source}
        options={SOURCES.map((each) => [each, t(each)])}
        onChange={(source) => onChange({ ...filter, source })}
      />
      <Choice
        label={t("time")}
        value={filter.period}
        options={(Object.keys(PERIODS) as Filter["period"][]).map((each) => [each, t(each)])}
        onChange={(period) => onChange({ ...filter, period })}
      />
      <Choice
        label={t("state")}
        value={filter.state}
        options={STATES.map((each) => [each, t(each)])}
        onChange={(state) => onChange({ ...filter, state })}
      />
      <span className="dshkeep-quiet dshkeep-end">{t("shown", { count: shown })}</span>
    </div>
  );
}
