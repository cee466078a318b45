// The route for stored images. It is the core's, since both the reading pane and the images view show them.

import type { Picture } from "../shared/documents";
import type { Core } from "./core";
import type { Context } from "./dsh";

async function picture(core: Core, request: Request): Promise<Response> {
  const query = new URL(request.url).searchParams;
  const wanted = { attachment: query.get("attachment"), size: query.get("size") ?? "full" };
  const reply = await core.ask<Picture>("core", "picture", wanted);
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

export function servePictures(ctx: Context, core: Core): void {
  ctx.connection.fetch.register({
    path: "/api/dshkeep/image",
    methods: ["GET"],
    requestBody: "buffered",
    fetch: (request: Request) => picture(core, request),
  });
}
