// Choosing among a session's new and changed files, and copying them into the project.

import { useCallback, useEffect, useState } from "react";
import type { ListedFile, Remark } from "../../../shared/documents";
import { call, remarkOf } from "../../api";
import { runChange } from "../../change";
import { ui } from "../../dsh";
import { Modal, Problem, Working } from "../../parts";
import { FileTree } from "./tree";
import { t } from "./words";

interface Listing {
  files: ListedFile[];
  ticked: ReadonlySet<string>;
  /** The paths whose content is not what an earlier listing showed. */
  changed: ReadonlySet<string>;
}

/** New files start ticked, unless git ignores them. Later, a file keeps its tick only while it keeps its content. */
function listing(files: ListedFile[], before: Listing | undefined): Listing {
  const shown = new Map(before?.files.map((file) => [file.path, file.fingerprint]));
  const paths = (test: (file: ListedFile) => boolean) => new Set(files.filter(test).map((file) => file.path));
  if (!before) return { files, ticked: paths((file) => file.state === "new" && !file.ignored), changed: new Set() };
  const changed = paths((file) => shown.get(file.path) !== file.fingerprint);
  return { files, ticked: paths(({ path }) => before.ticked.has(path) && !changed.has(path)), changed };
}

export function KeepDialog({ session, onClose }: { session: string; onClose(): void }) {
  const [shown, setShown] = useState<Listing>();
  const [error, setError] = useState<Remark>();
  // Unlike other views, this one does not refresh by itself: a diff must not change under the reader's eyes.
  const compare = useCallback(async () => {
    try {
      const files = await call("scratch", "listing", { session });
      setShown((before) => listing(files, before));
      setError(undefined);
    } catch (thrown) {
      setError(remarkOf(thrown));
    }
  }, [session]);
  useEffect(() => void compare(), [compare]);
  const chosen = shown?.files.filter((file) => shown.ticked.has(file.path)) ?? [];

  function tick(files: ListedFile[], on: boolean) {
    if (!shown) return;
    const ticked = new Set(shown.ticked);
    for (const { path, state } of files) ticked[on && state !== "blocked" ? "add" : "delete"](path);
    setShown({ ...shown, ticked });
  }

  async function keep() {
    const done = await runChange("scratch", {
      verb: "keep",
      session,
      paths: chosen.map((file) => file.path),
      overwrite: chosen.filter((file) => file.state === "changed").map((file) => file.path),
      seen: Object.fromEntries(chosen.map((file) => [file.path, file.fingerprint])),
    });
    if (done) onClose();
    else await compare();
  }

  return (
    <Modal
      className="dshkeep-keep"
      title={t("title")}
      onClose={onClose}
      footer={
        <ui.Button variant="primary" disabled={chosen.length === 0} onClick={keep}>
          {t("copy", { count: chosen.length })}
        </ui.Button>
      }
    >
      {error && <Problem remark={error} />}
      {!shown && !error && <Working label={t("loading")} />}
      {shown?.files.length === 0 && <p className="dshkeep-quiet">{t("nothing")}</p>}
      {shown && shown.files.length > 0 && (
        <>
          <div className="dshkeep-bar">
            <ui.Button size="sm" variant="outline" onClick={() => tick(shown.files, true)}>
              {t("all")}
            </ui.Button>
            <ui.Button size="sm" variant="outline" onClick={() => tick(shown.files, false)}>
              {t("none")}
            </ui.Button>
            <span className="dshkeep-quiet" role="status">
              {shown.changed.size > 0 && t("changedMeanwhile", { count: shown.changed.size })}
            </span>
          </div>
          <FileTree label={t("title")} files={shown.files} view={{ ...shown, session, tick, compare }} />
        </>
      )}
    </Modal>
  );
}
