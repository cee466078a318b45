// The Disk usage tab: where the bytes are, and what could be freed.

import { type CallOptions, call } from "../api";
import { size } from "../format";
import { useLoaded } from "../loading";
import { LoadState } from "../manager/tab";
import { t } from "./words";

const load = (options: CallOptions) => call("sessions", "usage", {}, options);

export function UsageTab() {
  const loaded = useLoaded(load);
  const usage = loaded.value;
  if (!usage) return <LoadState loaded={loaded} />;
  const counted = (name: string, count: number) => `${name} (${count.toLocaleString()})`;
  return (
    <div className="dshkeep-usage">
      <LoadState loaded={loaded} />
      <p>
        <strong>{t("count", { count: usage.sessions, size: size(usage.bytes) })}</strong>{" "}
        <span className="dshkeep-quiet dshkeep-code">{usage.home}</span>
      </p>
      <Bars title={t("byKind")} total={usage.bytes} shares={usage.kinds.map((each) => [each.name, each.bytes])} />
      <Bars
        title={t("freeable")}
        total={usage.bytes}
        shares={usage.freeable.map((each) => [counted(each.name, each.count), each.bytes])}
      />
      <Bars
        title={t("byWorkspace")}
        total={usage.bytes}
        shares={usage.workspaces.map((each) => [counted(each.workspace ?? "—", each.sessions), each.bytes])}
      />
    </div>
  );
}

function Bars({ title, total, shares }: { title: string; total: number; shares: [string, number][] }) {
  if (shares.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {shares.map(([name, bytes]) => (
        <div key={name} className="dshkeep-share">
          <span className="dshkeep-clipped" title={name}>
            {name}
          </span>
          <span className="dshkeep-share-track">
            <span style={{ width: `${(100 * bytes) / total}%` }} />
          </span>
          <span className="dshkeep-figure">{size(bytes)}</span>
        </div>
      ))}
    </section>
  );
}
