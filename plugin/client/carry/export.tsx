// Exporting. The host writes the file first, so what the dialog says of it is true of what gets downloaded.

import type { Packed } from "../../shared/documents";
import { call } from "../api";
import { runFlow } from "../change";
import { Remarks, Section } from "../change/plan";
import { ui } from "../dsh";
import { size } from "../format";
import { PagedList } from "../paged";
import { beginTransfer, type Held } from "./transfer";
import { t } from "./words";

interface Wanted {
  ids: string[];
  redact: boolean;
}

export async function exportSessions(ids: string[]): Promise<void> {
  const closing = new AbortController();
  let held: Held | undefined;
  await runFlow<Wanted, Packed, true>(
    {
      async plan(wanted, options) {
        held?.end();
        held = await beginTransfer();
        return call("sessions", "export", { ...wanted, transfer: held.id }, { ...options, signal: closing.signal });
      },
      async apply({ name }) {
        await held?.download(name);
        return true;
      },
      onCancel: () => closing.abort(),
      look: ({ phase, request, plan, revise }) => ({
        title: t("export.title", { count: ids.length }),
        confirm: t("download"),
        planning: t("packing"),
        permanent: false,
        empty: plan?.sessions === 0,
        body: (
          <>
            <div>
              <ui.Checkbox
                label={t("redact")}
                checked={request.redact}
                onChange={(redact) => revise({ ...request, redact })}
              />
              <span className="dshkeep-hint dshkeep-quiet">{t("redact.hint")}</span>
            </div>
            {plan && phase !== "planning" && <Contents packed={plan} />}
          </>
        ),
      }),
    },
    { ids, redact: false },
  );
  held?.end();
}

function Contents({ packed }: { packed: Packed }) {
  const { name, sessions, bytes, scratch } = packed;
  return (
    <>
      <Remarks title={t("warnings")} remarks={packed.warnings} urgent />
      <p className="dshkeep-plan-lead">
        {sessions === 0 ? t("export.nothing") : t("export.lead", { name, count: sessions, size: size(bytes) })}
      </p>
      <Remarks title={t("leftOut")} remarks={packed.skipped} urgent />
      {scratch.length > 0 && (
        <Section title={t("scratch")} urgent={false}>
          <div className="dshkeep-plan-items dshkeep-carry-files">
            <PagedList rows={scratch} label={t("scratch")}>
              {(path) => (
                <li key={path} className="dshkeep-code">
                  {path}
                </li>
              )}
            </PagedList>
          </div>
        </Section>
      )}
      <Remarks title={t("notes")} remarks={packed.remarks} />
    </>
  );
}
