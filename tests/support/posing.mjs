// A plugin that gives the running profile another name and port on request.

export const inject = ["connection"];

export function apply(ctx) {
  const service = (name) => ctx.get(name)[Symbol.for("cordis.original")] ?? ctx.get(name);
  async function fetch(request) {
    const { name, port } = await request.json();
    Object.defineProperty(service("profileContext"), "name", { value: name, configurable: true });
    Object.defineProperty(service("webServer"), "port", { value: port, configurable: true });
    return Response.json({});
  }
  ctx.connection.fetch.register({ path: "/api/pose", methods: ["POST"], requestBody: "buffered", fetch });
}
