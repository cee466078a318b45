// Slash commands. The engine parses the line and words the answer.

import type { Component } from "../shared/api";
import type { Answer } from "../shared/documents";
import type { Core } from "./core";
import type { Context, Loose } from "./dsh";

export function slashCommand(
  ctx: Context,
  core: Core,
  component: Component,
  command: { name: string; description: string; hint: string },
): void {
  const { name, description, hint } = command;
  ctx.commands.register?.({
    name,
    description,
    input: { hint },
    async handler({ agent, rawInput }: Loose) {
      const reply = await core.ask<Answer>(component, "command", {
        line: rawInput,
        session: agent.id,
        host: process.pid,
        cwd: agent.session.header.cwd,
      });
      if (!reply.ok) return { kind: "error", text: [reply.error.message, reply.error.hint].filter(Boolean).join("\n") };
      const { text, failed, afterwards } = reply.value;
      const apply = async (change: object) => {
        const applied = await core.ask(component, "apply", change);
        if (!applied.ok) throw new Error(`/${name} failed: ${applied.error.message}`);
      };
      // Deleting the command's own session must wait until DSH has logged this answer in it.
      if (afterwards) setTimeout(() => core.inBackground(apply(afterwards)));
      return { kind: failed ? "error" : "success", text };
    },
  });
}
