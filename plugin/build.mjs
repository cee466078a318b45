// Builds src/dshkeep/bundle, a complete DSH package. With --check, only reports the files that are out of date.
//
// To add a component, write host/rows/<name>.ts and give it a title in components.json.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const BUNDLE = "src/dshkeep/bundle";
const here = dirname(fileURLToPath(import.meta.url));
const output = join(here, "..", BUNDLE);
const read = (path) => readFileSync(join(here, path), "utf8");
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const manifest = JSON.parse(read("../package.json"));
const titles = JSON.parse(read("components.json"));
const components = Object.keys(titles);

const HOST = { platform: "node", format: "esm", target: "node22", external: ["@deepseek-ai/*"] };
const CLIENT = {
  platform: "browser",
  format: "cjs",
  target: "es2022",
  external: ["react", "react/jsx-runtime", "react-dom", "@tanstack/react-virtual", "@deepseek-ai/*"],
  loader: { ".css": "text" },
  banner: {
    js: `window.__ModuleLoader__.load({ id: "${manifest.name}", factory(require) {\nconst module = { exports: {} };`,
  },
  footer: { js: "return module.exports;\n} });" },
};

async function compile(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: here,
    entryPoints: [entry],
    bundle: true,
    write: false,
    charset: "utf8",
    define: { PLUGIN_VERSION: JSON.stringify(manifest.version) },
    ...options,
  });
  return outputFiles[0].text;
}

/** The entries that exist, as [file to write, source, options]. */
function entries() {
  const rows = join(here, "host/rows");
  const hosts = (existsSync(rows) ? readdirSync(rows) : [])
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [`${basename(file, ".ts")}.js`, `host/rows/${file}`, HOST]);
  const client = ["client/index.ts", "client/index.tsx"].find((file) => existsSync(join(here, file)));
  return client ? [...hosts, ["client.js", client, CLIENT]] : hosts;
}

/** Everything but code: the manifest, the rows, and what the Plugins page shows for each. */
function descriptions() {
  const { files: _, ...standalone } = JSON.parse(JSON.stringify(manifest).replaceAll(`./${BUNDLE}/`, "./"));
  const files = new Map([
    ["package.json", json(standalone)],
    ["icon.svg", read("icon.svg")],
  ]);
  let patch = "- insert:\n";
  for (const component of components) {
    // DSH loads the client script only for the row that has the bare package name.
    const subpath = component === "core" ? [] : [component];
    const parts = [manifest.name, ...subpath];
    patch += `    - { id: ${parts.join("-")}, name: ${parts.join("/")} }\n`;
    for (const [language, meta] of Object.entries(titles[component])) {
      files.set(join("meta", ...subpath, "locale", `${language}.json`), json({ meta }));
    }
  }
  return files.set("cordis.patch.yml", patch);
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/** A running DSH may read the file at any moment, so it is replaced whole. */
function replace(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text);
  renameSync(draft, path);
}

const files = descriptions();
const expected = new Set(files.keys());
for (const [name, source, options] of entries()) {
  expected.add(name);
  if (options === HOST && !components.includes(basename(name, ".js"))) fail(`${source} is not in components.json`);
  try {
    files.set(name, await compile(source, options));
  } catch (error) {
    if (!error.errors) throw error;
    fail(`${name} was not built`); // esbuild has printed why.
  }
}

const checking = process.argv.includes("--check");
for (const [name, text] of files) {
  const path = join(output, name);
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (checking) fail(`${BUNDLE}/${name} is out of date: run scripts/build-plugin`);
  else replace(path, text);
}
for (const name of readdirSync(output, { recursive: true })) {
  const path = join(output, name);
  if (expected.has(name) || name.endsWith(".tmp") || statSync(path).isDirectory()) continue;
  if (checking) fail(`${BUNDLE}/${name} has no source: run scripts/build-plugin`);
  else rmSync(path);
}
