// What the pane is asked to show.

import type { Hit, Item, Read } from "../../shared/documents";

/** With none of these, the start. */
export type Place = Pick<Read, "around" | "turn" | "end">;

export interface Target {
  session: string;
  /** Its key in the trash. */
  item?: string | null;
  place?: Place;
  /** The hit to unfold and highlight. */
  hit?: Pick<Hit, "seq" | "role" | "match">;
  /** Whether the pane takes the focus. */
  focus?: boolean;
}

export const isConversation = ({ content }: Item): boolean => content === "session" || content === "turns";
