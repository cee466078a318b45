// What a dshkeep process may ask of this DSH. Each caller gets its own adapter, which mends what it leaves undone.

import type { Core } from "./core";
import { alertTabs, dshVersion, internals, type Loose } from "./dsh";
import { release, residents, resume, unload } from "./residents";
import { announce, editStores, forget, recache, replaceTasks } from "./stores";

declare const PLUGIN_VERSION: string;

export type Methods = Record<string, (params: Loose) => unknown>;

export interface Adapter {
  call(method: string, params: unknown): Promise<unknown>;
  close(): Promise<void>;
}

export function adapter(core: Core): Adapter {
  const { ctx } = core;
  const unloaded = new Set<string>();
  let changing = false;
  const changes: Methods = {
    release: ({ ids, stop }) => release(ctx, ids, stop),
    edit: (edit) => editStores(ctx, edit),
    replaceTasks: ({ tasks }) => replaceTasks(ctx, tasks),
    addWorkspace: async ({ path }) => void (await ctx.workspaceRegistry.create(path)),
    forget: ({ ids, keepCache }) => forget(ctx, ids, keepCache),
    announce: ({ caches }) => announce(ctx, caches),
    async unload({ id }) {
      const wasOpen = ctx.agents.get(id)?.session.header.origin !== "subagent" && ctx.agents.get(id);
      await unload(ctx, id);
      if (wasOpen) unloaded.add(id);
    },
    async reload({ id, cache }) {
      if (!unloaded.delete(id)) return announce(ctx, { [id]: cache });
      await recache(ctx, id, cache);
      await resume(ctx, id);
    },
  };
  const questions: Methods = {
    residents: () => residents(ctx),
    alertTabs({ repaired }) {
      if (repaired) core.repairs++;
      alertTabs(ctx);
    },
    hello: async () => ({
      pid: process.pid,
      profile: ctx.get("profileContext")?.name ?? null,
      dsh_version: await dshVersion(ctx),
      plugin_version: PLUGIN_VERSION,
      components: [...core.components.keys()],
      internals: internals(ctx),
      roots: core.roots(),
      settings: core.settings(),
    }),
  };
  return {
    async call(method, params) {
      const methods = Object.assign(
        {},
        ...[...core.components.values()].map((each) => each.adapter),
        questions,
        changes,
      );
      if (!Object.hasOwn(methods, method)) throw new Error(`this version of the plugin has no "${method}"`);
      changing ||= Object.hasOwn(changes, method);
      return (await methods[method](params)) ?? null;
    },
    async close() {
      // The caller may have been killed midway: its journal is settled before anyone else must notice.
      if (changing) await core.settleIfInterrupted();
      for (const id of unloaded) await resume(ctx, id);
    },
  };
}
