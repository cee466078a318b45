// What isolation says unasked, above the chat box: its one offer, and where a session's files went.

import { type ReactNode, useCallback, useState } from "react";
import { call } from "../api";
import { runChange } from "../change";
import { type SessionProps, ui } from "../dsh";
import { useLoaded } from "../loading";
import { activity, signalChange } from "../state";
import { KeepButton } from "./keep";
import { t } from "./words";

export function Notices({ sessionId }: SessionProps) {
  const load = useCallback(() => call("scratch", "notices", { session: sessionId }), [sessionId]);
  const notices = useLoaded(load, activity).value;
  if (notices?.offer) return <Offer workspace={notices.offer} />;
  return notices?.written ? <Written key={sessionId} session={sessionId} folder={notices.written} /> : null;
}

function Offer({ workspace }: { workspace: string }) {
  // If the host cannot record the answer, the offer stays.
  const close = () => call("scratch", "closeOffer", {}).then(signalChange, signalChange);
  async function accept() {
    if (await runChange("scratch", { verb: "isolate", workspace, on: true })) await close();
  }
  return (
    <Notice text={t("offer")}>
      <ui.Button size="sm" variant="outline" onClick={accept}>
        {t("accept")}
      </ui.Button>
      <ui.Button size="sm" onClick={close}>
        {t("decline")}
      </ui.Button>
    </Notice>
  );
}

function Written({ session, folder }: { session: string; folder: string }) {
  const key = `dshkeep.scratch.told.${session}`;
  const [isTold, setTold] = useState(() => localStorage.getItem(key) !== null);
  function close() {
    setTold(true);
    localStorage.setItem(key, "");
  }
  if (isTold) return null;
  return (
    <Notice text={t("written")} tip={folder}>
      <KeepButton session={session}>{t("review")}</KeepButton>
      <ui.Button size="sm" onClick={close}>
        {t("understood")}
      </ui.Button>
    </Notice>
  );
}

function Notice({ text, tip, children }: { text: string; tip?: string; children: ReactNode }) {
  return (
    <section className="dshkeep-scratch-notice" aria-label={t("group")}>
      <span title={tip}>{text}</span>
      {children}
    </section>
  );
}
