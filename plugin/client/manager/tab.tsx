// What the manager's tabs share.

import type { Loaded } from "../loading";
import { Problem, Working } from "../parts";
import { t } from "./words";

export interface TabProps {
  /** Closes the manager and shows the session. */
  openSession(session: { id: string; archived: boolean }): void;
}

export function LoadState({ loaded }: { loaded: Loaded<unknown> }) {
  if (loaded.error) return <Problem remark={loaded.error} />;
  return loaded.value === undefined ? <Working label={t("loading")} progress={loaded.progress} /> : null;
}

export const folderName = (path: string | null): string => path?.match(/[^\\/]+(?=[\\/]*$)/)?.[0] ?? path ?? "";
