// DSH's schedule tasks, in both versions of their store. The engine decides which go and which return.

import { type Context, deleteTask, driveSchedules, hasTaskTargets, type Loose, taskTable } from "./dsh";

type Tasks = Record<string, Loose>;

/** The keys of the tasks that wake one of these sessions, as the host's memory has them. */
export function tasksOf(ctx: Context, sessions: string[]): string[] {
  const wanted = new Set(sessions);
  const wakes = ({ target, sessionId }: Loose) => (target ? target.kind === "session" && target.sessionId : sessionId);
  return [...(taskTable(ctx)?.entries() ?? [])].filter(([, task]) => wanted.has(wakes(task))).map(([key]) => key);
}

export async function dropTasks(ctx: Context, keys: string[]): Promise<void> {
  const present = [...new Set(keys)].filter((key) => taskTable(ctx)?.get(key));
  for (const key of present) await deleteTask(ctx, key);
  if (present.length > 0) driveSchedules(ctx);
}

/** Adds the tasks that are missing. */
export const returnTasks = (ctx: Context, tasks: Tasks): Promise<void> => put(ctx, tasks, false);

/** Overwrites the tasks that still exist. */
export const replaceTasks = (ctx: Context, tasks: Tasks): Promise<void> => put(ctx, tasks, true);

async function put(ctx: Context, tasks: Tasks, present: boolean): Promise<void> {
  const table = taskTable(ctx);
  const wanted = Object.entries(tasks).filter(([key]) => table && Boolean(table.get(key)) === present);
  for (const [key, task] of wanted) await table.put(key, asHostKeepsIt(ctx, task));
  if (wanted.length > 0) driveSchedules(ctx);
}

/** Converts a task to this DSH's store version. DSH does that when it loads the file, but not on `put`. */
function asHostKeepsIt(ctx: Context, task: Loose): Loose {
  if (!hasTaskTargets(ctx)) {
    if (task.target) throw new Error("a newer DSH made this schedule, and this one could not load it");
    return task;
  }
  const { sessionId, ...rest } = task;
  const target = task.target ?? { kind: "session", sessionId };
  const addressed = (receipt: Loose) => ({ targetSessionId: target.sessionId, ...receipt });
  const last = task.lastDelivery ? [task.lastDelivery] : [];
  const history = task.deliveryHistory ?? { records: last, earlierRecordsUnavailable: true };
  return {
    ...rest,
    target,
    involvedSessionIds: task.involvedSessionIds ?? (target.sessionId ? [target.sessionId] : []),
    status: task.status === "inactive" ? "ended" : (task.status ?? "active"),
    ...(task.lastDelivery && { lastDelivery: addressed(task.lastDelivery) }),
    deliveryHistory: { earlierRecordsPruned: false, ...history, records: history.records.map(addressed) },
  };
}
