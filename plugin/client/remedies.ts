// The buttons that the engine can put beside a problem. Each is there only while the view that it leads to is mounted.

import type { Remark } from "../shared/documents";
import { createStore, type Dispose } from "./store";

export type Remedy = NonNullable<Remark["remedy"]>;

export const remedies = createStore<Partial<Record<Remedy, (remark: Remark) => void>>>({});

export function addRemedy(name: Remedy, run: (remark: Remark) => void): Dispose {
  remedies.set({ ...remedies.getSnapshot(), [name]: run });
  return () => {
    const { [name]: _, ...rest } = remedies.getSnapshot();
    remedies.set(rest);
  };
}
