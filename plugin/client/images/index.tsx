// The Images tab in the right pane.

import type { Context, SessionProps } from "../dsh";
import { seat } from "../seat";
import { type Dispose, together } from "../store";
import { addStyle } from "../style";
import { PictureIcon } from "./picture";
import css from "./style.css";
import { ImagesTab } from "./tab";
import { t } from "./words";

const TAB = "dshkeep-images";

export function mountImages(ctx: Context): Dispose {
  const title = () => t("title");
  // Keyed, because a selection means nothing in another session.
  const Tab = ({ sessionId }: SessionProps) => <ImagesTab key={sessionId} ctx={ctx} session={sessionId} />;
  return together(
    addStyle(css),
    seat(ctx, "sidebar.right.pane.tab", { key: TAB }, Tab),
    ctx.sidebarRightTabs.register({
      id: TAB,
      kind: TAB,
      title,
      guide: [{ id: TAB, order: 500, title, description: () => t("description"), icon: PictureIcon }],
    }),
  );
}
