// Preloading this file makes DSH 0.2.1rc2 behave as 0.2.2 does where dshkeep touches it, by patching modules as they
// load. It is a model made from reading upstream's source, and proves nothing about what it leaves alone.
const fs = require("node:fs");
const modules = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const PATCHES = require("./patches.cjs");

globalThis.newerDsh = { ...require("./schedules.cjs"), ...require("./worktrees.cjs") };

const MODULE = /^(.*?\/node_modules\/@deepseek-ai\/)(?:.*\/@deepseek-ai\/)?([^/]+)\/lib\/index\.js$/;

/** DSH survives a module that fails to load, so an exception would go unseen. */
function fail(name, reason) {
  fs.writeSync(2, `The 0.2.2 shim does not fit ${name}: ${reason}\n`);
  process.exit(70);
}

function patched(name, source) {
  const { replace = [], append = "" } = PATCHES[name];
  for (const [anchor, text, times = 1] of replace) {
    const parts = source.split(anchor);
    if (parts.length - 1 !== times) fail(name, `${JSON.stringify(anchor)} occurs ${parts.length - 1} times`);
    source = parts.join(text);
  }
  return `${source}\n${append}`;
}

/** The folders of DSH's packages, nested ones included. */
function packagesIn(scope) {
  const folders = fs.existsSync(scope) ? fs.readdirSync(scope).map((name) => path.join(scope, name)) : [];
  return folders.flatMap((folder) => [folder, ...packagesIn(path.join(folder, "node_modules", "@deepseek-ai"))]);
}

/** Some modules load late or never. Trying every patch at the start finds a misfit in those too. */
function tryAll(scope) {
  const folders = packagesIn(fileURLToPath(scope));
  for (const name of Object.keys(PATCHES)) {
    const folder = folders.find((each) => path.basename(each) === name) ?? fail(name, "there is no such package");
    patched(name, fs.readFileSync(path.join(folder, "lib", "index.js"), "utf8"));
  }
}

function load(url, context, next) {
  const loaded = next(url, context);
  const [, scope, name] = MODULE.exec(url) ?? [];
  if (!Object.hasOwn(PATCHES, name)) return loaded;
  if (name === "dsh-app-boot") tryAll(scope);
  return { ...loaded, source: patched(name, Buffer.from(loaded.source).toString()) };
}

// The wheel serves its files from a load hook that asks no earlier one, so ours is registered right after it.
const { registerHooks } = modules;
modules.registerHooks = (hooks) => {
  const registration = registerHooks(hooks);
  if (hooks.load) {
    modules.registerHooks = registerHooks;
    registerHooks({ load });
  }
  return registration;
};
