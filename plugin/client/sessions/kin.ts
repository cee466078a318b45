// Widening a selection along family lines. The engine's plan has the last word on what goes.

import type { Session } from "../../shared/api";

export const isSubagent = ({ kind }: Pick<Session, "kind">): boolean => kind === "subagent" || kind === "teammate";

export class Kin {
  readonly byId: Map<string, Session>;
  private readonly children = new Map<string | null, Session[]>();

  constructor(sessions: readonly Session[]) {
    this.byId = new Map(sessions.map((session) => [session.id, session]));
    for (const session of sessions.filter(isSubagent)) {
      const siblings = this.children.get(session.parent) ?? [];
      this.children.set(session.parent, siblings);
      siblings.push(session);
    }
  }

  /** The session, the parent that it belongs to, and so on up to its root. */
  line(session: Session): Session[] {
    const line = new Set([session]);
    for (const member of line) {
      const owner = isSubagent(member) && this.byId.get(member.parent ?? "");
      if (owner) line.add(owner);
    }
    return [...line];
  }

  withSubagents(sessions: Iterable<Session>): Session[] {
    const all = new Set(sessions);
    for (const member of all) for (const child of this.children.get(member.id) ?? []) all.add(child);
    return [...all];
  }

  team(sessions: Session[]): Session[] {
    const parents = new Set(sessions.filter(isSubagent).map((session) => session.parent));
    return [...sessions, ...[...parents].flatMap((parent) => this.children.get(parent) ?? [])];
  }

  family(sessions: Session[]): Session[] {
    return this.withSubagents(this.team(sessions.flatMap((session) => this.line(session))));
  }

  /** Like a filter, a sweeping selection leaves out what is pinned or busy, and what would take it along. */
  unprotected(sessions: Session[]): Session[] {
    const guarded = [...this.byId.values()].filter((session) => session.pinned || session.busy);
    const kept = new Set([...this.withSubagents(guarded), ...guarded.flatMap((session) => this.line(session))]);
    return sessions.filter((session) => !kept.has(session));
  }
}
