import { build } from "esbuild";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { basename, join, relative } from "node:path";

import { filesUnder, packageFolder, root } from "./paths.js";
import { RUNTIME_FLAGS } from "./runtime-flags.js";

const common = {
  bundle: true,
  minify: true,
  target: "esnext",
  legalComments: "none",
  logLevel: "warning",
  metafile: true,
  absWorkingDir: root,
};

const bundledInputs = ({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));

/** Changes whenever the program does, so that a script can tell that a keeper is of another build. */
function buildId() {
  const hash = createHash("sha256").update(process.env.EGO_BROWSER_BUILD_SALT ?? "");
  for (const file of [...filesUnder(join(root, "src")), join(root, "package.json")]) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 12);
}

const RENAMED_DOM_PROPERTIES = (
  "parentNode parentElement firstChild nextSibling assignedSlot shadowRoot localName nodeName nodeType matches " +
  "closest contains getRootNode hasAttribute querySelector checkVisibility getAnimations"
).split(" ");

/** For the code of our isolated world. src/injected/dom/aliases.ts says why. */
function withDomAliases(define) {
  const aliases = Object.fromEntries(RENAMED_DOM_PROPERTIES.map((name) => [name, `$${name}`]));
  return {
    mangleProps: new RegExp(`^(${RENAMED_DOM_PROPERTIES.join("|")})$`),
    mangleCache: aliases,
    define: { ...define, DOM_ALIASES: JSON.stringify(JSON.stringify(aliases)) },
    inject: [join(root, "src/injected/dom/aliases.ts")],
  };
}

/** The clock's library asks for Node's `util` in any page that has a global named `process`. */
const withoutNodeUtil = {
  name: "no-util",
  setup(plugin) {
    plugin.onResolve({ filter: /^util$/ }, ({ path }) => ({ path, namespace: "empty" }));
    plugin.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

async function buildInline(path, define, inputs) {
  const entryPoints = [join(root, "src", path)];
  const options = /^injected\/(on-demand\/)?index\.ts$/.test(path) ? withDomAliases(define) : { define };
  const { outputFiles, metafile } = await build({
    ...common,
    ...options,
    entryPoints,
    format: "esm",
    write: false,
    plugins: [withoutNodeUtil],
  });
  inputs.push(...bundledInputs(metafile));
  // Turning the export list into a return avoids esbuild's helpers, which lean on built-ins that pages replace.
  const body = outputFiles[0].text.replace(
    /export\{([^}]*)\};\s*$/,
    (_, list) => `return{${list.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}}`,
  );
  return { contents: `(()=>{"use strict";${body}})()`, loader: "text" };
}

/** `import source from "inline:injected/x.ts"` gives an expression whose value is that module's exports. */
function inlineSources(define, inputs) {
  // Several entries import the same ones.
  const builds = new Map();
  return {
    name: "inline",
    setup(plugin) {
      plugin.onResolve({ filter: /^inline:/ }, ({ path }) => ({ path: path.slice(7), namespace: "inline" }));
      plugin.onLoad({ filter: /./, namespace: "inline" }, ({ path }) => {
        if (!builds.has(path)) builds.set(path, buildInline(path, define, inputs));
        return builds.get(path);
      });
    },
  };
}

/** Turns the `require("http")` of bundled CommonJS libraries into imports, which Deno can follow. */
const builtinsAsImports = {
  name: "builtins",
  setup(plugin) {
    plugin.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) => {
      const name = path.replace(/^node:/, "");
      if (!builtinModules.includes(name)) return undefined;
      return kind === "require-call" ? { path: name, namespace: "builtin" } : { path: `node:${name}`, external: true };
    });
    plugin.onResolve({ filter: /^builtin-default:/ }, ({ path }) => ({ path: path.slice(16), namespace: "default" }));
    plugin.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("builtin-default:${path}").default`,
    }));
    plugin.onLoad({ filter: /./, namespace: "default" }, ({ path }) => ({
      contents: `export { default } from "node:${path}"`,
    }));
  },
};

/**
 * esbuild makes a chunk for each set of lazy imports that share a module, and each file slows the start. When every
 * lazy import depends on all that the usual call needs, that comes out as one chunk.
 */
const oneStartUpChunk = (startUp) => ({
  name: "start-up",
  setup(plugin) {
    plugin.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(root, join(resolveDir, path)), namespace: "lazy" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import ${JSON.stringify(startUp)}; export * from ${JSON.stringify(`./${path}`)}`,
      resolveDir: root,
    }));
  },
});

/** Each of these files in src/cli starts a bundle that shares no chunk with the others, so that it loads as one file. */
const ENTRIES = ["main", "commands", "keeper", "runner", "local", "tools"];
const entryPath = (name) => join(root, "src/cli", `${name}.ts`);

const otherEntries = {
  name: "entries",
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\/\w+\.ts$/ }, ({ path, kind, resolveDir }) => {
      const name = kind === "dynamic-import" && ENTRIES.find((each) => entryPath(each) === join(resolveDir, path));
      return name ? { path: `./${name}.mjs`, external: true } : undefined;
    });
  },
};

const PDF_READER_FILE = "pdf-reader.txt";
const AXE_FILE = "axe-core.txt";
export const LIBRARY_FILES = [PDF_READER_FILE, AXE_FILE];

/** It runs in pages as it is published. */
function copyAxe(outdir) {
  const source = join(packageFolder("axe-core"), "axe.min.js");
  copyFileSync(source, join(outdir, AXE_FILE));
  return relative(root, source);
}

/** A script whose value is the exports of src/pdf. */
function bundlePdfReader(outdir) {
  const maps = filesUnder(join(packageFolder("pdfjs-dist"), "cmaps")).filter((file) => file.endsWith(".bcmap"));
  const table = Object.fromEntries(maps.map((file) => [basename(file), readFileSync(file, "base64")]));
  return build({
    ...common,
    entryPoints: [join(root, "src/pdf/index.ts")],
    outfile: join(outdir, PDF_READER_FILE),
    format: "iife",
    globalName: "reader",
    banner: { js: `((process, CHARACTER_MAPS) => {` },
    // Without `process`, pdf.js does not look for Node's canvas.
    footer: { js: `return reader})(undefined, ${JSON.stringify(table)})` },
    define: { "import.meta.url": '""' },
  });
}

/** Writes each entry, and the chunks that it imports lazily, into `outdir`. Gives the files that went in. */
export async function bundle(outdir) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const define = {
    BUILD_ID: JSON.stringify(buildId()),
    VERSION: JSON.stringify(version),
    RUNTIME_FLAGS: JSON.stringify(RUNTIME_FLAGS.join(" ")),
  };
  const options = {
    ...common,
    outdir,
    define,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    outExtension: { ".js": ".mjs" },
    external: ["bufferutil", "utf-8-validate"],
  };
  const inputs = [];
  const inline = inlineSources(define, inputs);
  const pdfReader = bundlePdfReader(outdir);
  const results = await Promise.all(
    ENTRIES.map((name) => {
      const splitting = name !== "main" && name !== "commands";
      const plugins = [
        inline,
        builtinsAsImports,
        otherEntries,
        ...(splitting ? [oneStartUpChunk(entryPath(name))] : []),
      ];
      return build({
        ...options,
        entryPoints: [entryPath(name)],
        chunkNames: `${name}-[name]-[hash]`,
        splitting,
        // cac reads `process` as it loads, for nothing that we use. Deno would load Node's modules, and a call take twice as long.
        define: name === "commands" ? { ...define, process: "undefined" } : define,
        plugins,
      });
    }),
  );
  return [
    copyAxe(outdir),
    ...inputs,
    ...[...results, await pdfReader].flatMap(({ metafile }) => bundledInputs(metafile)),
  ];
}
