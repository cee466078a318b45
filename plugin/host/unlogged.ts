// The images and uploads that this DSH has stored, or found already stored, and that no log on the disk cites yet.

import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import {
  type Agent,
  attempt,
  type Context,
  type DraftFiles,
  draftFilesOf,
  initiatorOf,
  isFromUser,
  type Loose,
  wrapSaving,
} from "./dsh";

/** As the engine's wait. What no row has cited by then was dropped, as by a prompt that was refused. */
const FORGOTTEN_MS = 86_400_000;
const SAVE_PATIENCE_MS = 10_000;

/** DSH's reference to a stored object. */
type Ref = { attachmentId: string; name?: string };

interface Claim {
  id: string;
  name: string | null;
  session: string | null;
}

const claimOf = (ref: Ref, session?: string): Claim => ({
  id: ref.attachmentId,
  name: ref.name ?? null,
  session: session ?? null,
});

const refsIn = (files: DraftFiles): Ref[] => [...files.values()].map((upload: Loose) => upload.file);

function citedIn(value: Loose): string[] {
  if (typeof value !== "object" || value === null) return [];
  return typeof value.attachmentId === "string" ? [value.attachmentId] : Object.values(value).flatMap(citedIn);
}

export class Unlogged {
  /** For each caller, the drafts of the sessions that it has unloaded and will open again. */
  readonly carried = new Set<Map<string, DraftFiles>>();
  private saves: { ref: Ref; session: string | undefined; time: number }[] = [];
  private readonly saving = new Set<Promise<void>>();
  /** The callers that are about to remove objects. Until they are done, nothing is stored. */
  private readonly removers = new Set<object>();
  private readonly waiting = new Set<() => void>();
  /** The sessions that a remover is deleting. It waits for their tools, so those must not wait for it. */
  private readonly leaving = new Set<string>();
  private readonly seenMessages = new Set<string>();
  /** The sessions that were open before we began to watch, and may have stored anything. */
  private unwatched: { agents: WeakSet<Agent>; since: number } | undefined;

  constructor(private readonly ctx: Context) {}

  /** Returns the disposer. */
  watch(): () => void {
    this.unwatched = { agents: new WeakSet(this.ctx.agents.list()), since: Date.now() };
    const unwrap = wrapSaving(this.ctx, (save) => this.track(save));
    return () => {
      this.unwatched = undefined;
      unwrap();
    };
  }

  /** Null if we cannot tell. With a `remover`, the answer stays true until `resume`. */
  async claims(remover?: object): Promise<Claim[] | null> {
    const { ctx } = this;
    if (!ctx.get("attachments")) return [];
    if (remover) this.removers.add(remover);
    const saved = Promise.all(this.saving).then(() => true);
    if (!(await Promise.race([saved, sleep(SAVE_PATIENCE_MS, false, { ref: false })]))) return null;
    const agents: Agent[] = ctx.agents.list();
    const { unwatched } = this;
    const cutoff = Date.now() - FORGOTTEN_MS;
    if (!unwatched || (unwatched.since > cutoff && agents.some((agent) => unwatched.agents.has(agent)))) return null;
    this.saves = this.saves.filter((save) => save.time > cutoff);
    const drafts: [string, DraftFiles][] = agents.map((agent) => [agent.id, draftFilesOf(ctx, agent)]);
    for (const carried of this.carried) drafts.push(...carried);
    const claims = [
      ...this.saves.map((save) => claimOf(save.ref, save.session)),
      ...drafts.flatMap(([session, files]) => refsIn(files).map((ref) => claimOf(ref, session))),
    ];
    // After the list is made: whatever has left it is in a row, and the caller reads rows from the disk.
    await Promise.all(agents.map((agent) => ctx.sessions.flush(agent.session)));
    return claims;
  }

  resume(remover: object): void {
    this.removers.delete(remover);
    if (this.removers.size === 0) this.leaving.clear();
    this.wake();
  }

  letThrough(sessions: string[]): void {
    if (this.removers.size > 0) for (const id of sessions) this.leaving.add(id);
    this.wake();
  }

  /** A tool's save ends with its own session's row. A prompt's has no session yet, and ends with one new message. */
  noteRow(session: string, row: Loose): void {
    if (row.type === "agent/inbox/spliced")
      for (const message of row.data.inserted ?? []) if (isFromUser(message)) this.notePrompt(message);
    if (row.type === "tool/result" && this.saves.some((save) => save.session === session))
      for (const id of citedIn(row.data.message)) this.settle(id, session);
  }

  /** A session that has closed logs nothing more. */
  noteClosed(session: string): void {
    this.saves = this.saves.filter((save) => save.session !== session);
  }

  private notePrompt(message: Loose): void {
    const ids = citedIn(message.content);
    // Editing the queue logs a message again.
    if (ids.length === 0 || this.seenMessages.has(message.id)) return;
    this.seenMessages.add(message.id);
    for (const id of ids) this.settle(id, undefined);
  }

  /** Only one save: the same bytes may be on their way into another message too. */
  private settle(id: string, session: string | undefined): void {
    const index = this.saves.findIndex((save) => save.ref.attachmentId === id && save.session === session);
    if (index >= 0) this.saves.splice(index, 1);
  }

  private wake(): void {
    for (const wake of this.waiting) wake();
    this.waiting.clear();
  }

  private async track(save: (mayStore: () => Promise<void>) => Promise<Ref | Ref[]>): Promise<Ref | Ref[]> {
    const session = initiatorOf(this.ctx);
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    let refs: Ref[] = [];
    try {
      const saved = await save(async () => {
        while (this.removers.size > 0 && !this.leaving.has(session ?? ""))
          await new Promise<void>((wake) => this.waiting.add(wake));
        this.saving.add(ended);
      });
      refs = [saved].flat();
      this.saves.push(...refs.map((ref) => ({ ref, session, time: Date.now() })));
      return saved;
    } finally {
      // By the next tick DSH has put an upload among its drafts' files, and that table says how long it is needed.
      void nextTick().then(() => {
        this.saving.delete(ended);
        end();
        attempt(() => this.leaveToDrafts(refs));
      });
    }
  }

  private leaveToDrafts(refs: Ref[]): void {
    const drafted = new Set(this.ctx.agents.list().flatMap((agent: Agent) => refsIn(draftFilesOf(this.ctx, agent))));
    this.saves = this.saves.filter((save) => !(refs.includes(save.ref) && drafted.has(save.ref)));
  }
}
