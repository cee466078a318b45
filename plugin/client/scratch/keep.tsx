// The button that opens "Keep files".

import { type ReactNode, useState } from "react";
import { ui } from "../dsh";
import { KeepDialog } from "./keeping/dialog";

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
