// Putting a view into one of DSH's slots.

import { Component, type ComponentType, type ReactNode } from "react";
import { remarkOf } from "./api";
import type { Context, Placement, Slots } from "./dsh";
import { language } from "./locale";
import { type Dispose, useStore } from "./store";
import { t } from "./words";

export function seat<Name extends keyof Slots>(
  ctx: Context,
  name: Name,
  placement: Placement,
  View: ComponentType<Slots[Name]>,
): Dispose {
  function Seated(props: Slots[Name]) {
    useStore(language);
    return (
      <Boundary>
        <View {...props} />
      </Boundary>
    );
  }
  return ctx.slots.inject(name, () => ctx.slots.register({ name, ...placement }, Seated));
}

/** DSH draws nothing for a view that throws. Our message avoids DSH's components, which may be the cause. */
export class Boundary extends Component<{ children: ReactNode }, { cause: string | null }> {
  override state: { cause: string | null } = { cause: null };

  static getDerivedStateFromError(error: unknown) {
    return { cause: remarkOf(error).message };
  }

  override render() {
    if (this.state.cause === null) return this.props.children;
    return (
      <div className="dshkeep-problem dshkeep-view-fault" role="alert">
        {t("viewFailed", { detail: this.state.cause })}{" "}
        <button type="button" onClick={() => this.setState({ cause: null })}>
          {t("retry")}
        </button>
      </div>
    );
  }
}
