import { useCallback } from "react";
import type { Busy } from "../../shared/documents";
import { call } from "../api";
import { titleOf } from "../format";
import { useLoaded } from "../loading";

/** The sessions at work, as the engine words them. */
export function Running({ running }: { running: Busy[] }) {
  const key = JSON.stringify(running);
  const rows = useLoaded(useCallback(() => call("restart", "describe", { running: JSON.parse(key) }), [key])).value;
  return (
    <ul className="dshkeep-running">
      {(rows ?? []).map((row) => (
        <li key={row.id}>
          {titleOf(row)} <span className="dshkeep-quiet">{row.work}</span>
        </li>
      ))}
    </ul>
  );
}
