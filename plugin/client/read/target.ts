// What the pane is asked to show.

import { createContext } from "react";
import type { Hit, Item, Read } from "../../shared/documents";

/** With none of these, the start. */
export type Place = Pick<Read, "around" | "turn" | "end">;

export interface Target {
  session: string;
  /** Its key in the trash. */
  item?: string | null;
  /** The folder of the backup that it is in. */
  backup?: string | undefined;
  place?: Place;
  /** The hit to unfold and highlight. */
  hit?: Pick<Hit, "seq" | "role" | "match">;
  /** Whether the pane takes the focus. */
  focus?: boolean;
}

/** The backup that the pane reads from, for whatever loads more than its messages. */
export const InBackup = createContext<string | undefined>(undefined);

export const isConversation = ({ content }: Item): boolean => content === "session" || content === "turns";
