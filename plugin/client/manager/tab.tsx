// What the manager's tabs share.

import type { Conversation } from "../../shared/documents";
import { ui } from "../dsh";
import type { Loaded } from "../loading";
import { Problem, Working } from "../parts";
import { t as read } from "../read/words";
import { t } from "./words";

export interface TabProps {
  /** Closes the manager and shows the session, at that turn or else at its end. */
  openInDsh(id: string, turn: number | null): void;
  /** Goes to the Search tab, limited to this session. */
  searchIn(session: Conversation): void;
}

export function LoadState({ loaded }: { loaded: Loaded<unknown> }) {
  if (loaded.error) return <Problem remark={loaded.error} />;
  return loaded.value === undefined ? <Working label={t("loading")} progress={loaded.progress} /> : null;
}

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** It has the focus when the manager opens. */
  first?: true;
}

/** Narrows a list as the user types. Compare its value and the rows' words when both are `folded`. */
export function SearchField({ label, value, onChange, first }: FieldProps) {
  return (
    <div className="dshkeep-grow">
      <ui.Input
        data-modal-autofocus={first}
        icon={<ui.IconSearchOutlineRegular size={14} />}
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

/** Follows a subagent's name and tags. */
export function ParentName({ title }: { title: string | null }) {
  return title && <span className="dshkeep-clipped dshkeep-quiet dshkeep-parent">{read("parent", { title })}</span>;
}

export const folded = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

export const folderName = (path: string | null): string => path?.match(/[^\\/]+(?=[\\/]*$)/)?.[0] ?? path ?? "";

/** As in `dshkeep ls`: each folder's name, with as many of those above it as tell it from the others. */
export function folderNames(rows: { workspace: string | null }[]): Map<string | null, string> {
  const paths = [...new Set(rows.flatMap((row) => row.workspace ?? []))];
  const endings = (path: string) =>
    (path.match(/[^\\/]+/g) ?? []).map((_, at, names) => names.slice(-1 - at).join("/"));
  const counts = new Map<string, number>();
  for (const ending of paths.flatMap(endings)) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return new Map(paths.map((path) => [path, endings(path).find((ending) => counts.get(ending) === 1) ?? path]));
}
