// Tools for the model, and the user's say over them.

import { type Agent, type Context, type Loose, modeOf } from "./dsh";

type Arguments = Record<string, unknown>;
export type Verdict = { deny: string } | { ask: { en: string; zh: string } } | null;

interface Tool {
  name: string;
  description: string;
  /** All are required. DSH does not check the arguments against them. */
  properties: Record<string, object>;
  execute(given: Arguments, agent: Agent): Promise<string>;
}

export function registerTool(ctx: Context, { name, description, properties, execute }: Tool): void {
  ctx.tools.register?.({
    name,
    description,
    parameters: { type: "object", properties, required: Object.keys(properties) },
    output: { schema: { type: "string" }, render: (_: unknown, text: string) => [{ type: "text", text }] },
    execute: (given: Arguments, { agent }: Loose) => execute(given ?? {}, agent),
  });
}

/** Judges calls of the tool `name`, or with null, of any. Another plugin's denial always stands. */
export function beforeTool(
  ctx: Context,
  name: string | null,
  judge: (given: Arguments, agent: Agent, name: string) => Verdict,
): void {
  ctx.on("tools/pre-execute", async (call: Loose, next: () => Promise<Loose>) => {
    const others = await next();
    const verdict =
      (name ?? call.name) === call.name &&
      call.agent &&
      others.kind !== "deny" &&
      judge(call.arguments ?? {}, call.agent, call.name);
    if (!verdict) return others;
    return "deny" in verdict
      ? { kind: "deny", reason: verdict.deny }
      : { kind: "ask", reason: verdict.ask.en, displayReason: verdict.ask };
  });
}

/** Where approvals are off, DSH shows no card and answers every request as if the user had refused. */
export const asksNobody = (ctx: Context, agent: Agent): boolean =>
  (ctx.get("approval")?.effectivePolicy?.(agent.session) ?? "never") === "never";

export const hasFullAccess = (ctx: Context, agent: Agent): boolean => modeOf(ctx, agent) === "danger-full-access";
