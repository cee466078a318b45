// Preloaded after the shim, this adds what 0.2.3 changes about a session's folder and about where it may write.
// RIG_WRITABLE_ROOT stands in for a plugin that opens one more folder to every session.
const PATCHES = require("./patches.cjs");

const EXTRA = "...(policy.additionalWritableRoots ?? [])";

const REPLACEMENTS = {
  // The writable root follows the session.
  "dsh-sandbox-policy": [
    [
      "workspaceRoot: resolveWorkspaceRoot(session?.header.cwd ?? this.workspaceRoot),",
      `workspaceRoot: session ? this.ctx.get("workingDirectory").get(session) : this.workspaceRoot,
       additionalWritableRoots: [process.env.RIG_WRITABLE_ROOT],`,
    ],
  ],
  "dsh-sandbox": [["\t\tpolicy.workspaceRoot,", `policy.workspaceRoot, ${EXTRA},`]],
  "dsh-sandbox-local": [
    [
      'args.push("--bind", policy.workspaceRoot, policy.workspaceRoot);',
      `for (const root of [policy.workspaceRoot, ${EXTRA}]) args.push("--bind", root, root);`,
    ],
    ['readWrite.push("/tmp", policy.workspaceRoot)', `readWrite.push("/tmp", policy.workspaceRoot, ${EXTRA})`],
  ],
};

for (const [name, replace] of Object.entries(REPLACEMENTS))
  PATCHES[name] = { ...PATCHES[name], replace: [...(PATCHES[name]?.replace ?? []), ...replace] };
