// The whole diff of one file.

import { useCallback, useState } from "react";
import type { ListedFile } from "../../../shared/documents";
import { call } from "../../api";
import { ui } from "../../dsh";
import { useLoaded } from "../../loading";
import { Problem, Working } from "../../parts";
import { t } from "./words";

/** Drawing many more at once would stall the page. */
const LINES_AT_ONCE = 5000;

export function Diff({ session, file, onStale }: { session: string; file: ListedFile; onStale(): void }) {
  const [drawn, setDrawn] = useState(LINES_AT_ONCE);
  const { path, fingerprint } = file;
  const load = async () =>
    file.diff.length > 0 || file.unshown
      ? file
      : (await call("scratch", "files", { session, seen: { [path]: fingerprint } }))[0];
  const { value, error } = useLoaded(useCallback(load, [session, path, fingerprint]));
  if (!value && error?.code === "keep-changed")
    return (
      <ui.Button size="sm" variant="outline" onClick={onStale}>
        {t("compareAgain")}
      </ui.Button>
    );
  if (!value) return error ? <Problem remark={error} /> : <Working label={t("loading")} />;
  const lines = value.diff;
  if (lines.length === 0) return <p className="dshkeep-quiet">{t(file.unshown ?? "empty")}</p>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <section className="dshkeep-diff dshkeep-code" tabIndex={0} aria-label={t("diff", { path })}>
        {lines.slice(0, drawn).map((line, at) => (
          <div key={at} data-sign={line[0]}>
            {line}
          </div>
        ))}
      </section>
      {lines.length > drawn && (
        <ui.Button size="sm" onClick={() => setDrawn(drawn + LINES_AT_ONCE)}>
          {t("moreLines", { count: lines.length - drawn })}
        </ui.Button>
      )}
    </>
  );
}
