// A session's new and changed files as a diff, and copying the chosen ones into the project.

import { type ReactNode, useCallback, useState } from "react";
import type { ScratchFile } from "../../shared/documents";
import { call } from "../api";
import { runChange } from "../change";
import { ui } from "../dsh";
import { size } from "../format";
import { useLoaded } from "../loading";
import { PagedList } from "../paged";
import { Modal, Problem, Working } from "../parts";
import { t } from "./words";

export function KeepButton({ session, tip, children }: { session: string; tip?: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <ui.Tooltip label={tip ?? ""} side="bottom" disabled={!tip || open} portal>
        <span>
          <ui.Button size="sm" aria-haspopup="dialog" onClick={() => setOpen(true)}>
            {children}
          </ui.Button>
        </span>
      </ui.Tooltip>
      {open && <KeepDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}

function KeepDialog({ session, onClose }: { session: string; onClose(): void }) {
  const { value: files, error } = useLoaded(useCallback(() => call("scratch", "files", { session }), [session]));
  const [flipped, setFlipped] = useState<ReadonlySet<string>>(new Set());
  // New files start ticked, and those that would replace a project's file do not.
  const isChosen = (file: ScratchFile) => (file.state === "new") !== flipped.has(file.path);
  const chosen = (files ?? []).filter(isChosen);

  async function keep() {
    const overwrite = chosen.filter((file) => file.state === "changed").map((file) => file.path);
    if (await runChange("scratch", { verb: "keep", session, paths: chosen.map((file) => file.path), overwrite }))
      onClose();
  }

  return (
    <Modal
      className="dshkeep-keep"
      title={t("keepTitle")}
      onClose={onClose}
      footer={
        <ui.Button variant="primary" disabled={chosen.length === 0} onClick={keep}>
          {t("copy", { count: chosen.length })}
        </ui.Button>
      }
    >
      {error && <Problem remark={error} />}
      {!files && !error && <Working label={t("loading")} />}
      {files?.length === 0 && <p className="dshkeep-quiet">{t("nothing")}</p>}
      <PagedList rows={files ?? []} label={t("keepTitle")}>
        {(file) => (
          <li key={file.path}>
            <div className="dshkeep-bar">
              <ui.Checkbox
                label={file.path}
                checked={isChosen(file)}
                disabled={file.state === "blocked"}
                onChange={() =>
                  setFlipped(
                    new Set(
                      flipped.has(file.path)
                        ? [...flipped].filter((each) => each !== file.path)
                        : [...flipped, file.path],
                    ),
                  )
                }
              />
              <ui.Tag tone={file.state === "new" ? "success" : "warning"}>{t(file.state)}</ui.Tag>
              <span className="dshkeep-quiet dshkeep-end">{size(file.bytes)}</span>
            </div>
            {file.diff.length > 0 && (
              <pre className="dshkeep-diff dshkeep-code">
                {file.diff.map((line, at) => (
                  <div key={at} data-sign={line[0]}>
                    {line}
                  </div>
                ))}
              </pre>
            )}
          </li>
        )}
      </PagedList>
    </Modal>
  );
}
