// A box at the top of the window that blocks nothing, and that the keyboard reaches even while a dialog is open.

import { type ReactNode, useSyncExternalStore } from "react";
import { createPortal } from "react-dom";

/** DSH keeps the Tab key inside its newest dialog, so the banner must be in there. */
const tabScope = (): Element =>
  [...document.querySelectorAll('[role="dialog"][aria-modal="true"]')].at(-1) ?? document.body;

function watchDialogs(changed: () => void) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { childList: true, subtree: true });
  return () => observer.disconnect();
}

/** As a popover, it is neither clipped nor moved by the dialog that holds it. */
function lift(element: HTMLElement | null) {
  element?.setAttribute("popover", "manual");
  element?.showPopover();
}

export function Banner({ label, children }: { label: string; children: ReactNode }) {
  return createPortal(
    <section ref={lift} className="dshkeep-power" aria-label={label}>
      {children}
    </section>,
    useSyncExternalStore(watchDialogs, tabScope),
  );
}
