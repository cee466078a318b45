// Isolation in the page: the header's badge, the notices, the folders in the settings, and keeping a session's files.

import { useCallback } from "react";
import { call } from "../api";
import { addRemarkAction } from "../change/plan";
import { type Context, type SessionProps, ui } from "../dsh";
import { useLoaded } from "../loading";
import { seat } from "../seat";
import { addSettingsPart } from "../settings";
import { activity, SETTINGS_ROW } from "../state";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { Folders } from "./folders";
import { KeepButton } from "./keep";
import { Notices } from "./notices";
import css from "./style.css";
import { t } from "./words";

export function mountScratch(ctx: Context): Dispose {
  return together(
    addStyle(css),
    seat(ctx, "conversation.session.header.actions", { id: "dshkeep.scratch", order: 12 }, Badge),
    seat(ctx, "conversation.input.dock", { id: "dshkeep.scratch", order: 12 }, Notices),
    addSettingsPart("scratch", () => <Folders form={ctx.configForms.get(SETTINGS_ROW)} />),
    addRemarkAction("scratch-unkept", ({ remark }) => <KeepButton session={remark.id ?? ""}>{t("keep")}</KeepButton>),
  );
}

function Badge({ sessionId, useProjection }: SessionProps) {
  const permissions = JSON.stringify(useProjection("permissions"));
  // A change of permissions can lift the fence.
  const load = useCallback(() => call("scratch", "fencing", { session: sessionId }), [sessionId, permissions]);
  const fencing = useLoaded(load, activity).value;
  if (!fencing || fencing.state === "off") return null;
  const { state, folder, earlier } = fencing;
  const name = state === "fenced" ? "isolated" : state === "linked" || state === "no-seam" ? "refused" : "unfenced";
  return (
    <KeepButton session={sessionId} tip={t(state, { folder: folder ?? "", work: earlier.join(", ") })}>
      <ui.Tag tone={state === "fenced" ? "info" : "warning"}>{t(name)}</ui.Tag>
    </KeepButton>
  );
}
