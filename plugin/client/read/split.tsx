// A tab's list, with the reading pane beside it.

import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { TabProps } from "../manager/tab";
import { Boundary } from "../seat";
import { deleteUpload } from "../uploads/delete";
import { DeleteUpload } from "../uploads/tag";
import { Actions } from "./actions";
import { type ActionsProps, Pane } from "./pane";
import type { Target } from "./target";

export interface Reader {
  target: Target | undefined;
  /** Counts the targets, since the same one can be asked for again. */
  round: number;
  show(target: Target | undefined): void;
}

export function useReader(): Reader {
  const [state, setState] = useState<Omit<Reader, "show">>({ target: undefined, round: 0 });
  return { ...state, show: (target) => setState(({ round }) => ({ target, round: round + 1 })) };
}

interface SplitProps {
  reader: Reader;
  manager: TabProps;
  /** The pane's buttons, in place of those for a session of this home. */
  actions?(props: ActionsProps): ReactNode;
  children: ReactNode;
}

export function Split({ reader, manager, actions, children }: SplitProps) {
  const { target, round, show } = reader;
  const list = useRef<HTMLDivElement>(null);
  const closedByUser = useRef(false);
  useLayoutEffect(() => {
    const element = list.current;
    if (closedByUser.current) element?.querySelector<HTMLElement>("[role=listbox]")?.focus();
    closedByUser.current = false;
    const isCovered = element && getComputedStyle(element).visibility === "hidden";
    if (isCovered) element.nextElementSibling?.querySelector<HTMLElement>("[role=region]")?.focus();
  }, [round]);

  function close() {
    closedByUser.current = true;
    show(undefined);
  }
  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !target || event.defaultPrevented || event.nativeEvent.isComposing) return;
    event.preventDefault(); // Or the manager would close too.
    close();
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside it.
    <div className="dshkeep-split" onKeyDown={closeOnEscape}>
      <div ref={list} className="dshkeep-split-list">
        {children}
      </div>
      {target && (
        <Boundary key={round}>
          <DeleteUpload.Provider value={deleteUpload}>
            <Pane
              target={target}
              onClose={close}
              actions={actions ?? ((props) => <Actions {...props} manager={manager} onRestored={close} />)}
            />
          </DeleteUpload.Provider>
        </Boundary>
      )}
    </div>
  );
}
