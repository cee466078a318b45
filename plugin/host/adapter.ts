// What a dshkeep process may ask of this DSH. Each caller has an adapter, which cleans up if the caller dies.

import type { Core, Handlers } from "./core";
import {
  alertTabs,
  type DraftFiles,
  draftFilesOf,
  dropWorkspace,
  dshVersion,
  internals,
  type Loose,
  putWorkspace,
} from "./dsh";
import { isSubagent, release, residents, resume, unload } from "./residents";
import { replaceTasks } from "./schedules";
import { announce, editStores, forget, recache } from "./stores";

declare const PLUGIN_VERSION: string;

/** `givenUp` tells a change that its caller has gone on without it, so that it takes no further step. */
type Changes = Record<string, (params: Loose, givenUp: AbortSignal) => unknown>;

/** Fails a call that hangs inside DSH before the caller's own timeout ends, so that the caller can roll back. */
async function within(seconds: number | undefined, work: (givenUp: AbortSignal) => unknown): Promise<unknown> {
  const givingUp = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise((_, fail) => {
    if (seconds) timer = setTimeout(() => fail(new Error(`no answer in ${seconds} s`)), seconds * 1000).unref();
  });
  try {
    return await Promise.race([work(givingUp.signal), overdue]);
  } catch (error) {
    givingUp.abort();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export interface Adapter {
  call(method: string, params: Loose): Promise<unknown>;
  close(): Promise<void>;
}

export function adapter(core: Core): Adapter {
  const { ctx } = core;
  /** The sessions to open again, with the files of their unsent drafts. */
  const unloaded = new Map<string, DraftFiles>();
  core.unlogged.carried.add(unloaded);
  const caller = {};
  let changing = false;
  const changes: Changes = {
    release(wish, givenUp) {
      core.unlogged.letThrough(wish.ids);
      return release(ctx, wish, givenUp);
    },
    edit: (edit, givenUp) => editStores(ctx, edit, givenUp),
    replaceTasks: ({ tasks }) => replaceTasks(ctx, tasks),
    addWorkspace: async ({ path }) => void (await ctx.workspaceRegistry.create(path)),
    putWorkspace: ({ path, title, next }) => putWorkspace(ctx, path, title, next),
    dropWorkspace: ({ path }) => dropWorkspace(ctx, path),
    forget: ({ ids, keepCache }) => forget(ctx, ids, keepCache),
    announce: ({ caches }) => announce(ctx, caches),
    async unload({ id }, givenUp) {
      const agent = ctx.agents.get(id);
      if (agent && !isSubagent(agent)) unloaded.set(id, draftFilesOf(ctx, agent));
      await unload(ctx, id, givenUp);
    },
    async reload({ id, cache }) {
      const draftFiles = unloaded.get(id);
      if (!draftFiles) return announce(ctx, { [id]: cache });
      unloaded.delete(id);
      await recache(ctx, id, cache);
      await resume(ctx, id, draftFiles);
    },
  };
  const questions: Handlers = {
    residents: () => residents(ctx),
    unlogged: ({ pause }) => core.unlogged.claims(pause ? caller : undefined),
    resumeStoring: () => core.unlogged.resume(caller),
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
      return (await within(params?.patience, (givenUp) => methods[method](params, givenUp))) ?? null;
    },
    async close() {
      // The caller may have been killed midway. Recover now, rather than leave that to the next command.
      core.unlogged.resume(caller);
      try {
        if (changing) await core.settleIfInterrupted();
        for (const [id, draftFiles] of unloaded) await resume(ctx, id, draftFiles);
      } finally {
        core.unlogged.carried.delete(unloaded);
      }
    },
  };
}
