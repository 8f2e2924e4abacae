import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { lookup } from "mrmime";
import { filesUnder, root } from "../../build/paths.js";

const folder = join(root, "tests", "libraries");
const bundles = new Map();

/** A page's script and styles. They are kept on disk for as long as the pages and the libraries stay the same. */
async function bundle(name) {
  const pages = filesUnder(join(folder, "pages"));
  const hash = createHash("sha256");
  for (const file of [import.meta.filename, join(folder, "package-lock.json"), ...pages])
    hash.update(readFileSync(file));
  const cached = join(folder, "node_modules", ".cache", hash.digest("hex").slice(0, 12), `${name}.json`);
  if (existsSync(cached)) return JSON.parse(await readFile(cached, "utf8"));
  const { outputFiles } = await build({
    entryPoints: pages.filter((file) => file.endsWith(`/${name}.jsx`)),
    bundle: true,
    write: false,
    minify: true,
    outdir: "out",
    jsx: "automatic",
    loader: { ".ttf": "dataurl", ".woff": "empty", ".woff2": "empty", ".png": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  const [js, css] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end))?.text ?? "");
  // Suites run side by side, and must not read half a file.
  await mkdir(dirname(cached), { recursive: true });
  await writeFile(`${cached}.${process.pid}`, JSON.stringify({ js, css }));
  await rename(`${cached}.${process.pid}`, cached);
  return { js, css };
}

/** Answers for `/library/NAME`, which is the page in libraries/pages, and for the files of the libraries themselves. */
export async function serveLibraries(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  // Chrome keeps the compiled code of a script that it may cache.
  const send = (type, body) =>
    response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "max-age=3600" }).end(body);
  if (pathname.startsWith("/node_modules/")) {
    const file = await readFile(join(folder, pathname)).catch(() => undefined);
    return file ? send(lookup(pathname), file) : response.writeHead(404).end();
  }
  const [, name, part] = /^\/library\/([\w-]+)(?:\.(js|css))?$/.exec(pathname) ?? [];
  if (!name) return response.writeHead(404).end("Not found");
  if (!bundles.has(name)) bundles.set(name, bundle(name));
  const built = await bundles.get(name);
  if (part) return send(lookup(pathname), built[part]);
  send(
    "text/html",
    `<!doctype html><title>${name}</title><link rel=stylesheet href=${name}.css><main id=root></main><script src=${name}.js></script>`,
  );
}

/** Opens a library's page in the current tab. Each page has a global `model`, which holds what the library itself says. */
export function openLibrary({ ego, server }, name) {
  return ego.prepare(async (url) => {
    await page.goto(url, { timeout: 60_000 });
    await page.waitForFunction(() => window.model, undefined, { timeout: 30_000 });
  }, `${server.origin}/library/${name}`);
}
