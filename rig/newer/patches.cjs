// By package: `replace` swaps anchors, each of which must occur once, or as often as its third item says.
// `append` is added at the module's end.

const VERSION = "0.2.2-rc.5";
// The last is made up: dshkeep can learn of it only by asking the host.
const ADDED_EVENT_TYPES = ["team/mode", "workspace-root/change", "action-cards/decision", "future/note"];

const before = (anchor, text) => [anchor, text + anchor];
const after = (anchor, text) => [anchor, anchor + text];
const allowSide = (header) => after(`${header}.origin !== void 0`, ` && ${header}.origin !== "side"`);

module.exports = {
  "dsh-app-boot": { replace: [after("function getDshRuntimeVersion() {", `return "${VERSION}";`)] },

  // A host that knows the new row moves a session only by it. A cache from before must not bring back the old moves.
  "dsh-working-directory": {
    replace: [
      ['"working-directory/change"', '"workspace-root/change"', 3],
      ["stateVersion: 1", "stateVersion: 3"],
    ],
  },

  // Event types and the "side" origin. A fork does not name its source.
  "dsh-session": {
    replace: [
      after("KNOWN_SESSION_EVENT_TYPES = new Set([", `...${JSON.stringify(ADDED_EVENT_TYPES)},`),
      allowSide("record"),
      ["parentSession: liveSource.id,", ""],
    ],
  },
  "dsh-session-persistence-jsonl": { replace: [before('value.origin === "subagent"', 'value.origin === "side" || ')] },
  // Later formats reuse this one's header checks.
  "dsh-session-format-v1-to-v2": {
    replace: [[...after('record["origin"] !== void 0', ' && record["origin"] !== "side"'), 2]],
  },
  "dsh-session-format-v3-to-v4": {
    replace: [
      allowSide("header"),
      ["artifact.header.parentSession !== void 0", "artifact.header.isSeeded"],
      after('value["version"] !== 2', ' && value["version"] !== 3'),
    ],
  },
  "dsh-api-session-controller": {
    replace: [
      ["parentSession: source.header.id,", ""],
      ["\tinspect(sessionId, signal) {", "\tremovedInspect(sessionId, signal) {"],
    ],
  },

  // Schedules.
  "dsh-storage-json": {
    replace: [
      [
        'const version = unit["version"];',
        'const version = unit.name === "schedule" && unit.version === 1 ? 2 : unit.version;',
      ],
    ],
  },
  "dsh-schedule": {
    replace: [
      [
        "scheduleDomain = defineDomain(",
        `scheduleDomain = ((domain) => defineDomain({
          ...domain, version: 2, tables: { tasks: domainTable(z$1.unknown().transform(newerDsh.readTask)) },
        }))(`,
      ],
      after(".open(scheduleDomain)", ".then(newerDsh.asVersion1)"),
    ],
    append: "delete ScheduleService.prototype.delete; ScheduleService.prototype.edit = newerDsh.editSchedule;",
  },
  "dsh-tool-schedule": { replace: [["ctx.schedule.delete({", 'ctx.schedule.edit({ action: "delete",']] },

  // Subagents and teams. DSH's own callers keep the removed methods, under other names.
  "dsh-subagent": {
    replace: [
      ['source: { kind: "user" },', ""],
      ["drainChildren(", "removedDrain(", 3],
      ["activation.announced", "activation.accepted", 3],
      ["announced: false", "accepted: false"],
      ["activation.parent.id !== authority.parentSessionId", "false"],
      // Releasing a subagent leaves its own subagents running, so draining must release each.
      ["children.map((child) => this.dispose(child))", "[]"],
      ["!ownedTargets.has(activation.childId)", "true"],
      ["!owned.has(activation.childId)", "true"],
      // Version 3 of the parent's catalog row names the child.
      after(
        "descriptor.mode,\n\t\tlabel: descriptor.label",
        ', ...(descriptor.mode === "continuable" && { version: 3, name: child.id.slice(0, 8) })',
      ),
      after(
        "eventDataSchema = z$1.union([",
        "continuableCatalogSchema.extend({ version: z$1.literal(3), name: z$1.string() }),",
      ),
      ["{ version: _version, childId,", "{ version: _version, name: _name, childId,"],
    ],
  },
  "dsh-experimental-agent-team": {
    replace: [
      [".drainChildren(", ".removedDrain("],
      ["listMembers(agent) {", "removedList(agent) {"],
    ],
  },
  "dsh-experimental-tool-agent-team": {
    replace: [[".listMembers(", ".removedList(", 2]],
  },

  // Worktrees.
  "dsh-experimental-worktree": {
    replace: [
      after('super(ctx, "worktrees");', "newerDsh.removeCheckoutsOnArchive(ctx);"),
      ["return await operation;", "return recorded(agent, await operation);"],
    ],
    append: `
      import { appendPluginRecord } from "@deepseek-ai/dsh-session";
      function recorded(agent, checkout) {
        appendPluginRecord(agent.session, newerDsh.CHECKOUT_ROW, checkout);
        return checkout;
      }`,
  },
  "dsh-workspace": {
    replace: [
      before(
        "if (options.stopActivity === true)",
        'await this.ctx.parallel("workspace/session-archived", { sessionId });',
      ),
    ],
  },
};
