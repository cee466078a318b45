// What `dshkeep status` reports, and what this page found in DSH.

import type { ReactNode } from "react";
import type { Status } from "../../shared/documents";
import { call } from "../api";
import { type Context, internals, ui } from "../dsh";
import { useLoaded } from "../loading";
import { Problem, Working } from "../parts";
import { Group } from "../settings/fields";
import { SETTINGS_ROW, state } from "../state";
import { featureName, t } from "./words";

const loadStatus = () => call("core", "status", {});

export function Diagnostics({ ctx }: { ctx: Context }) {
  const { value: status, error } = useLoaded(loadStatus, state);
  const found = internals(ctx, SETTINGS_ROW);
  const page = Object.entries(status?.page_needs ?? {}).map(([name, needs]) => [
    name,
    needs.filter((need) => found[need] === false),
  ]);
  return (
    <div>
      {error && <Problem remark={error} />}
      {!status && !error && <Working label={t("loading")} />}
      {status && <Engine status={status} />}
      {status?.hosts.map((host) => (
        <Host key={host.pid} host={host} />
      ))}
      <Group title={t("page")}>
        <Fact name={t("plugin")}>{PLUGIN_VERSION}</Fact>
        <Features lacking={Object.fromEntries(page)} />
        <Internals found={found} />
      </Group>
    </div>
  );
}

function Engine({ status }: { status: Status }) {
  return (
    <>
      <Group title={t("engine")}>
        <Fact name={t("version")}>{status.version}</Fact>
        <Fact name={t("python")}>{status.python}</Fact>
        <Fact name={t("home")}>{status.home}</Fact>
        <Fact name={t("sessionsRoot")}>{status.sessions_root}</Fact>
        <Fact name={t("storagesRoot")}>{status.storages_root}</Fact>
        <Fact name={t("pending")}>{status.pending}</Fact>
      </Group>
      <Group title={t("profiles")}>
        {status.profiles.map(({ name, installed }) => (
          <Fact key={name} name={name}>
            {installed ?? t("notInstalled")}
          </Fact>
        ))}
      </Group>
    </>
  );
}

function Host({ host }: { host: Status["hosts"][number] }) {
  return (
    <Group title={t("host", { pid: String(host.pid) })}>
      <Fact name={t("plugin")}>{host.plugin ? (host.plugin_version ?? t("unknown")) : t("noPlugin")}</Fact>
      {host.plugin && (
        <>
          <Fact name={t("dsh")}>{host.dsh_version ?? t("unknown")}</Fact>
          <Fact name={t("profile")}>{host.profile ?? t("unknown")}</Fact>
          <Fact name={t("components")}>{host.components.join(", ")}</Fact>
          <Fact name={t("openSessions")}>{host.open_sessions}</Fact>
          <Features lacking={host.features} />
          <Internals found={host.internals} />
        </>
      )}
    </Group>
  );
}

function Features({ lacking }: { lacking: Record<string, string[]> }) {
  return (
    <Fact name={t("features")}>
      {Object.entries(lacking).map(([feature, lacks]) => (
        <ui.Tag key={feature} tone={lacks.length > 0 ? "danger" : "success"}>
          {lacks.length > 0
            ? t("broken", { name: featureName(feature), lacks: lacks.join(", ") })
            : featureName(feature)}
        </ui.Tag>
      ))}
    </Fact>
  );
}

function Internals({ found }: { found: Record<string, boolean> }) {
  const names = Object.keys(found);
  const missing = names.filter((name) => !found[name]);
  return (
    <Fact name={t("internals")}>
      {t("found", { count: String(names.length - missing.length), total: String(names.length) })}
      {missing.map((name) => (
        <ui.Tag key={name} tone="danger">
          {t("missing", { name })}
        </ui.Tag>
      ))}
    </Fact>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <dl className="dshkeep-fact">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </dl>
  );
}
