// What the manager's tabs share.

import type { Conversation } from "../../shared/documents";
import type { Loaded } from "../loading";
import { Problem, Working } from "../parts";
import { t } from "./words";

export interface TabProps {
  /** Closes the manager and shows the session, at that turn or else at its end. */
  openInDsh(id: string, turn: number | null): void;
  unarchive(id: string): Promise<void>;
  /** Goes to the Search tab, limited to this session. */
  searchIn(session: Conversation): void;
}

export function LoadState({ loaded }: { loaded: Loaded<unknown> }) {
  if (loaded.error) return <Problem remark={loaded.error} />;
  return loaded.value === undefined ? <Working label={t("loading")} progress={loaded.progress} /> : null;
}

export const folderName = (path: string | null): string => path?.match(/[^\\/]+(?=[\\/]*$)/)?.[0] ?? path ?? "";
