import type { Picture } from "../../shared/documents";
import type { Core } from "../core";
import type { Context, Loose } from "../dsh";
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
  ctx.connection.fetch.register({
    path: "/api/dshkeep/image",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request: Request) => picture(core, request),
  });
}
