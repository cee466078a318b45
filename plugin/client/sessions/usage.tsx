// The Disk usage tab: where the bytes are, and what could be freed.

import type { AttachmentInfo } from "../../shared/documents";
import { type CallOptions, call } from "../api";
import { size, titleOf } from "../format";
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
        title={t("largestSessions")}
        total={usage.bytes}
        shares={usage.largest_sessions.map((each) => [titleOf(each), each.bytes])}
      />
      <Bars
        title={t("largestAttachments")}
        total={usage.bytes}
        shares={usage.largest_attachments.map((each) => [attachmentName(each), each.bytes])}
      />
      <Bars title={t("byUse")} total={usage.bytes} shares={usage.attachments.map((each) => [each.name, each.bytes])} />
      {usage.unreadable > 0 && usage.attachments.length > 0 && <p className="dshkeep-quiet">{t("mayUseAny")}</p>}
      <Bars
        title={t("byWorkspace")}
        total={usage.bytes}
        shares={usage.workspaces.map((each) => [counted(each.workspace ?? "—", each.sessions), each.bytes])}
      />
    </div>
  );
}

function attachmentName({ name, kind, use, title, sessions }: AttachmentInfo) {
  const file = name ?? t(kind === "upload" ? "unnamedUpload" : "unnamedImage");
  return `${file} · ${t(`use.${use}`, { title: titleOf({ title }), sessions })}`;
}

function Bars({ title, total, shares }: { title: string; total: number; shares: [string, number][] }) {
  if (shares.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {shares.map(([name, bytes], place) => (
        <div key={place} className="dshkeep-share">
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
