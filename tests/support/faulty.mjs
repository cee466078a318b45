// A plugin that spoils one of DSH's methods on request, and mends the one that it spoiled before.

export const inject = ["connection"];

const FAULTS = {
  remove: undefined,
  throw: () => Promise.reject(new Error("spoiled")),
  hang: () => new Promise(() => {}),
};

export function apply(ctx) {
  const service = (name) => ctx.get(name)[Symbol.for("cordis.original")] ?? ctx.get(name);
  const owners = {
    agent: () => Object.getPrototypeOf(service("agents").list()[0]),
    cache: () => service("storageDomain").get("session_projcache").table("sessions"),
    manager: () => service("subagents").manager,
    tasks: () => service("storageDomain").get("schedule").table("tasks"),
  };
  const mends = [];
  function spoil(member, fault) {
    const [name, method] = member.split(".");
    const owner = owners[name]?.() ?? service(name);
    const own = Object.getOwnPropertyDescriptor(owner, method);
    if (typeof owner[method] !== "function") throw new Error(`DSH has no ${member}`);
    Object.defineProperty(owner, method, { value: FAULTS[fault], configurable: true, writable: true });
    mends.push(() => (own ? Object.defineProperty(owner, method, own) : delete owner[method]));
  }
  async function fetch(request) {
    const { members, fault } = await request.json();
    for (const mend of mends.splice(0)) mend();
    for (const member of members) spoil(member, fault);
    return Response.json({});
  }
  ctx.connection.fetch.register({ path: "/api/spoil", methods: ["POST"], requestBody: "buffered", fetch });
}
