// Data that a view keeps fresh.

import { useEffect, useState } from "react";
import type { Progress } from "../shared/api";
import type { Remark } from "../shared/documents";
import { type CallOptions, remarkOf } from "./api";
import { language } from "./locale";
import { changes, refreshState } from "./state";
import { type Source, together } from "./store";

export interface Loaded<Value> {
  /** The last answer stays while a newer one loads. */
  value?: Value | undefined;
  error?: Remark;
  progress?: Progress;
}

/**
 * Calls `load` at once, and again after each change to sessions or to `also`, one call at a time.
 * A new `load` starts afresh, so it must be a module's function or come from `useCallback`.
 */
export function useLoaded<Value>(
  load: (options: CallOptions) => Promise<Value>,
  also?: Source<unknown>,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { from?: unknown }>({});
  useEffect(() => {
    let shown = true;
    let loading = false;
    let outdated = false;
    let value: Value | undefined;
    const show = (more: Loaded<Value>) => shown && setLoaded({ from: load, value, ...more });
    async function reload() {
      outdated = loading;
      if (loading) return;
      loading = true;
      try {
        value = await load({ onProgress: (progress) => show({ progress }) });
        show({});
      } catch (error) {
        show({ error: remarkOf(error) });
        void refreshState();
      }
      loading = false;
      if (outdated && shown) void reload();
    }
    void reload();
    const sources = also ? [changes, language, also] : [changes, language];
    return together(...sources.map((source) => source.subscribe(reload)), () => {
      shown = false;
    });
  }, [load, also]);
  return loaded.from === load ? loaded : {};
}
