// The files by folder. Each row has a tick box, and a button that opens its folder or its diff.

import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import type { ListedFile } from "../../../shared/documents";
import { ui } from "../../dsh";
import { size } from "../../format";
import { PagedList } from "../../paged";
import { Diff } from "./diff";
import { t } from "./words";

interface View {
  session: string;
  ticked: ReadonlySet<string>;
  changed: ReadonlySet<string>;
  tick(files: ListedFile[], on: boolean): void;
  compare(): void;
}

/** A file, or a folder, whose name ends in a slash, with all the files below it. */
interface Entry {
  name: string;
  files: ListedFile[];
}

function entriesOf(files: ListedFile[], folder: string): Entry[] {
  const entries = new Map<string, Entry>();
  for (const file of files) {
    const name = file.path.slice(folder.length, file.path.indexOf("/", folder.length) + 1 || undefined);
    const entry = entries.get(name) ?? { name, files: [] };
    entry.files.push(file);
    entries.set(name, entry);
  }
  return [...entries.values()];
}

export function FileTree(props: { label: string; files: ListedFile[]; view: View }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside.
    <div className="dshkeep-keep-tree" onKeyDown={moveByArrow}>
      <Level {...props} folder="" />
    </div>
  );
}

/** Up and down go from tick box to tick box. Right opens a row, and left closes it. */
function moveByArrow(event: KeyboardEvent<HTMLElement>) {
  const row = (event.target as Element).closest(".dshkeep-keep-row");
  if (!row || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  if (event.key === "ArrowLeft" || event.key === "ArrowRight")
    return row.querySelector<HTMLElement>(`[aria-expanded="${event.key === "ArrowLeft"}"]`)?.click();
  const rows = [...event.currentTarget.querySelectorAll(".dshkeep-keep-row:has(:enabled)")];
  const next = rows[rows.indexOf(row) + (event.key === "ArrowDown" ? 1 : -1)];
  (next?.querySelector<HTMLElement>("input:enabled") ?? next?.querySelector("button"))?.focus();
}

function Level({ label, files, folder, view }: { label: string; files: ListedFile[]; folder: string; view: View }) {
  const entries = useMemo(() => entriesOf(files, folder), [files, folder]);
  return (
    <PagedList rows={entries} label={label}>
      {({ name, files: within }) => {
        const path = folder + name;
        const file = name.endsWith("/") ? undefined : within[0];
        return (
          <Row key={name} name={name} path={path} files={within} file={file} view={view}>
            {file ? (
              <Diff key={file.fingerprint} session={view.session} file={file} onStale={view.compare} />
            ) : (
              <Level label={path} files={within} folder={path} view={view} />
            )}
          </Row>
        );
      }}
    </PagedList>
  );
}

interface RowProps extends Entry {
  path: string;
  /** Unless it is a folder. */
  file: ListedFile | undefined;
  view: View;
  children: ReactNode;
}

function Row({ name, path, files, file, view, children }: RowProps) {
  const isIgnored = files.every((each) => each.ignored);
  const copyable = files.filter((each) => each.state !== "blocked");
  const ticked = copyable.filter((each) => view.ticked.has(each.path)).length;
  const [open, setOpen] = useState(file ? file.diff.length > 0 : !isIgnored && copyable.length > 0);
  const Chevron = open ? ui.IconChevronDownOutlineRegular : ui.IconChevronRightOutlineRegular;
  const isBlocked = file?.state === "blocked";
  return (
    <li>
      <div className="dshkeep-keep-row">
        <input
          type="checkbox"
          aria-label={path}
          checked={ticked > 0 && ticked === copyable.length}
          disabled={copyable.length === 0}
          ref={(box) => {
            if (box) box.indeterminate = ticked > 0 && ticked < copyable.length;
          }}
          onChange={(event) => view.tick(files, event.target.checked)}
        />
        <button type="button" aria-expanded={open} disabled={isBlocked} onClick={() => setOpen(!open)}>
          <Chevron size={12} />
          <span className="dshkeep-code">{name}</span>
        </button>
        {file && <ui.Tag tone={file.state === "new" ? "success" : "warning"}>{t(file.state)}</ui.Tag>}
        {isIgnored && <ui.Tag>{t("ignored")}</ui.Tag>}
        {files.some((each) => view.changed.has(each.path)) && <ui.Tag tone="danger">{t("changedAgain")}</ui.Tag>}
        <span className="dshkeep-quiet dshkeep-end">
          {!file && `${t("files", { count: files.length })} · `}
          {size(files.reduce((sum, each) => sum + each.bytes, 0))}
        </span>
      </div>
      {open && !isBlocked && <div className="dshkeep-keep-inside">{children}</div>}
    </li>
  );
}
