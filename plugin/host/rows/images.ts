import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Picture } from "../../shared/documents";
import type { Core } from "../core";
import { type Agent, type Context, imagesInContext, type Loose } from "../dsh";
import { causeOf, Refusal } from "../refusal";

export const inject = ["dshkeep", "connection", "agents", "sessions"];

/** DSH adds the row itself, so the session stays loaded and its jobs go on. */
async function offload(ctx: Context, { id, targets }: Loose): Promise<{ seq: number; time: number }> {
  const agent = ctx.agents.get(id);
  if (!agent) throw new Refusal("stale-plan");
  try {
    return await agent.runMaintenance(async () => {
      const { seq, time } = agent.session.append("image/offload", { targets });
      await ctx.sessions.flush(agent.session);
      return { seq, time };
    });
  } catch (error) {
    throw new Refusal("offload-failed", { cause: causeOf(error) });
  }
}

/**
 * A fork copies its source only up to a reply, and so lacks the offloads made since. If they took the stored copies,
 * its every turn would fail. This must happen before the first one, which may start at once.
 */
function offloadLostImages(ctx: Context, agent: Agent): void {
  if (!agent.session.header.isSeeded) return;
  const lost = new Map<number, number[]>();
  for (const { seq, index, path } of imagesInContext(ctx, agent)) {
    // With the whole store out of sight, as on an unmounted drive, nothing is known to be lost.
    if (!existsSync(path) && existsSync(dirname(dirname(path)))) lost.set(seq, [...(lost.get(seq) ?? []), index]);
  }
  const targets = [...lost].map(([seq, imageIndexes]) => ({ seq, imageIndexes }));
  if (targets.length > 0) agent.session.append("image/offload", { targets });
}

async function picture(core: Core, request: Request): Promise<Response> {
  const query = new URL(request.url).searchParams;
  const wanted = { attachment: query.get("attachment"), size: query.get("size") ?? "full" };
  const reply = await core.ask<Picture>("images", "picture", wanted);
  if (!reply.ok) {
    const status = { "no-picture": 404, "bad-request": 400 }[reply.error.code] ?? 503;
    return new Response(reply.error.message, { status, headers: { "cache-control": "no-store" } });
  }
  const headers = {
    "content-type": reply.value.type,
    "x-content-type-options": "nosniff",
    // The id is a hash of the content, so the answer never changes.
    "cache-control": "private, max-age=86400, immutable",
  };
  return new Response(Buffer.from(reply.value.data, "base64"), { headers });
}

export function apply(ctx: Context): void {
  const core: Core = ctx.dshkeep.core();
  core.offer(ctx, "images", { adapter: { offload: (params) => offload(ctx, params) } });
  ctx.on("agent/created", ({ agent }: { agent: Agent }) => {
    try {
      offloadLostImages(ctx, agent);
    } catch (error) {
      // Thrown from here, it would keep the session from opening.
      ctx.logger.warn(`dshkeep: ${causeOf(error)}`);
    }
  });
  ctx.connection.fetch.register({
    path: "/api/dshkeep/image",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request: Request) => picture(core, request),
  });
}
