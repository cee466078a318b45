// Values that views follow, and the undoing of registrations.

import { useCallback, useSyncExternalStore } from "react";

export type Dispose = () => void;

export interface Source<Value> {
  getSnapshot(): Value;
  subscribe(listener: () => void): Dispose;
}

export interface Store<Value> extends Source<Value> {
  set(value: Value): void;
}

export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    getSnapshot: () => current,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    set(value) {
      if (Object.is(value, current)) return;
      current = value;
      for (const listener of [...listeners]) listener();
    },
  };
}

export function useStore<Value>(source: Source<Value>): Value {
  const subscribe = useCallback((listener: () => void) => source.subscribe(listener), [source]);
  return useSyncExternalStore(subscribe, () => source.getSnapshot());
}

/** One disposer for several, run last to first. */
export function together(...disposers: Dispose[]): Dispose {
  return () => {
    for (const dispose of disposers.splice(0).reverse()) dispose();
  };
}
