// Version 2 of the schedule store. Its table holds version 2 rows, as outsiders see them; the old service gets a view.
const assert = require("node:assert");

const KEYS = new Set(
  "record target involvedSessionIds status createdAt updatedAt lastDelivery deliveryHistory pendingDelivery".split(" "),
);

/** A stored row of either version, as it is held in memory. A row that DSH would refuse throws. */
function readTask({ sessionId, ...row }) {
  for (const key of Object.keys(row)) assert(KEYS.has(key), `a task has no "${key}"`);
  const target = row.target ?? { kind: "session", sessionId };
  const status = row.status === "inactive" ? "ended" : (row.status ?? "active");
  assert(["session", "new_once", "new"].includes(target.kind) && ["active", "paused", "ended"].includes(status));
  const addressed = (receipt) => ({ targetSessionId: target.sessionId, ...receipt });
  const last = row.lastDelivery && addressed(row.lastDelivery);
  const history = row.deliveryHistory ?? { records: last ? [last] : [], earlierRecordsUnavailable: true };
  return {
    ...row,
    target,
    status,
    involvedSessionIds: row.involvedSessionIds ?? (target.kind === "new" ? [] : [target.sessionId]),
    ...(last && { lastDelivery: last }),
    deliveryHistory: { earlierRecordsPruned: false, ...history, records: history.records.map(addressed) },
  };
}

/** Like 0.2.2, this throws on a version 1 row that someone has `put` into the table as it was. */
const oldRow = (row) => ({
  ...row,
  sessionId: row.target.sessionId,
  status: row.status === "active" ? "active" : "inactive",
});

/** The old service cannot start sessions, so it is shown only the tasks that go to an existing one. */
function asVersion1(domain) {
  const table = domain.table("tasks");
  const entries = () =>
    [...table.entries()].filter(([, row]) => row.target.kind === "session").map(([id, row]) => [id, oldRow(row)]);
  const view = {
    entries,
    get: (id) => new Map(entries()).get(id),
    has: (id) => table.get(id) !== undefined,
    put(id, row) {
      const now = new Date().toISOString();
      return table.put(id, readTask({ createdAt: now, ...row, updatedAt: now }));
    },
    delete: (id) => table.delete(id),
  };
  return { table: () => view, close: () => domain.close() };
}

/** `schedule.edit`, as far as deleting goes. */
function editSchedule({ id, action }) {
  assert.equal(action, "delete");
  return this.serialize(async () => {
    const tasks = (await this.getDomain()).table();
    if (!tasks.has(id)) return { id, deleted: false, code: "schedule_not_found" };
    await tasks.delete(id);
    this.emitChanged();
    this.runtime?.requestDrive();
    return { id, deleted: true };
  });
}

module.exports = { readTask, asVersion1, editSchedule };
