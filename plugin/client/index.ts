// The plugin in DSH's page. DSH loads one script for all components, so this one follows their switches.

import type { State } from "../shared/api";
import { mountBackupNotice, mountBackupSettings } from "./backup";
import { mountChanges } from "./change";
import { type Context, services } from "./dsh";
import { mountFaultNotice } from "./fault";
import { mountRetention } from "./gc/retention";
import { mountImages } from "./images";
import { followLanguage } from "./locale";
import { mountManager, mountManagerButton } from "./manager";
import css from "./parts.css";
import { mountPowerNotice, mountRestart } from "./restart";
import { mountScratch } from "./scratch";
import { mountMenuItem } from "./sessions/menu";
import { mountSettings } from "./settings";
import { followState, state } from "./state";
import { type Dispose, together } from "./store";
import { addStyle } from "./style";
import { mountSubagents } from "./subagents";
import { followOtherTabs } from "./tabs";
import { mountTurns } from "./turns";

interface View {
  shown(state: State): boolean;
  mount(ctx: Context): Dispose;
}

const VIEWS: View[] = [
  { mount: mountScratch, shown: (now) => now.components.includes("scratch") },
  { mount: mountRestart, shown: (now) => now.components.includes("restart") },
  { mount: mountRetention, shown: (now) => now.components.includes("sessions") },
  { mount: mountBackupSettings, shown: (now) => now.components.includes("sessions") },
  { mount: mountBackupNotice, shown: (now) => now.components.includes("sessions") && now.settings.backupFolder !== "" },
  { mount: mountTurns, shown: (now) => now.components.includes("turns") },
  { mount: mountImages, shown: (now) => now.components.includes("images") },
  { mount: mountMenuItem, shown: (now) => now.components.includes("sessions") && now.settings.showMenuItem },
  { mount: mountManager, shown: (now) => now.components.includes("sessions") },
  { mount: mountManagerButton, shown: (now) => now.components.includes("sessions") && now.settings.showManager },
  { mount: mountSubagents, shown: (now) => now.components.includes("subagents") && now.settings.showSubagentChip },
];

export const inject = services;

export function apply(ctx: Context): void {
  ctx.effect(() =>
    together(
      followLanguage(ctx),
      addStyle(css),
      followState(ctx),
      followOtherTabs(ctx),
      mountChanges(ctx),
      mountSettings(ctx),
      mountFaultNotice(ctx),
      mountPowerNotice(ctx),
      followSwitches(ctx),
    ),
  );
}

function followSwitches(ctx: Context): Dispose {
  const mounted = new Map<View, Dispose>();
  // A view that this DSH cannot hold must not take the others with it. Diagnostics says what it lacks.
  function mount(view: View): Dispose {
    try {
      return view.mount(ctx);
    } catch (error) {
      console.warn("dshkeep:", error);
      return () => {};
    }
  }
  function arrange(now: State | null) {
    for (const view of VIEWS) {
      if (now && view.shown(now)) {
        if (!mounted.has(view)) mounted.set(view, mount(view));
      } else {
        mounted.get(view)?.();
        mounted.delete(view);
      }
    }
  }
  return together(
    () => arrange(null),
    state.subscribe(() => arrange(state.getSnapshot())),
  );
}
