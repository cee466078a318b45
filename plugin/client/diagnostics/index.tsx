// What `dshkeep status` reports, and what this page found in DSH.

import type { ReactNode } from "react";
import type { Status } from "../../shared/api";
import { call } from "../api";
import { type Context, internals, ui } from "../dsh";
import { useLoaded } from "../loading";
import { Problem, Working } from "../parts";
import { Group } from "../settings/fields";
import { state } from "../state";
import { t } from "./words";

const loadStatus = () => call("core", "status", {});

export function Diagnostics({ ctx }: { ctx: Context }) {
  const { value: status, error } = useLoaded(loadStatus, state);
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
        <Internals found={internals(ctx)} />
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
          <Internals found={host.internals} />
        </>
      )}
    </Group>
  );
}

function Internals({ found }: { found: Record<string, boolean> }) {
  return (
    <Fact name={t("internals")}>
      {Object.entries(found).map(([name, present]) => (
        <ui.Tag key={name} tone={present ? "success" : "danger"}>
          {present ? name : t("missing", { name })}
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
