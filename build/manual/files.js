import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { differences } from "../../tests/differential/differences.js";
import { REFERENCE_FILE } from "../assets.js";
import { root } from "../paths.js";
import { declarations } from "./declarations.js";
import { licenses } from "./licenses.js";
import { apiMarkdown } from "./markdown.js";
import { compatibility, measuredDifferences } from "./playwright.js";
import { readReference } from "./reference.js";

/** An entry a line, so that a changed doc comment is a change of one line. */
function jsonLines(reference) {
  const lines = Object.entries(reference).flatMap(([section, entries]) =>
    Object.entries(entries).map((entry) => `${JSON.stringify([section, ...entry])}\n`),
  );
  return lines.join("");
}

/** Replaces what stands between `<!-- generated: NAME -->` and `<!-- end -->` in a page that is otherwise written by hand. */
async function fillIn(path, parts) {
  const filepath = join(root, path);
  const text = readFileSync(filepath, "utf8").replace(
    /(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs,
    (_, start, name, end) => `${start}\n\n${parts[name]}\n\n${end}`,
  );
  return await format(text, { ...(await resolveConfig(filepath)), filepath });
}

/** The text that each generated file should have, by its path. */
export async function manualFiles() {
  const reference = readReference();
  return {
    [REFERENCE_FILE]: jsonLines(reference),
    "ego-browser.d.ts": declarations(),
    "docs/api.md": apiMarkdown(reference),
    "docs/licenses.md": await licenses(),
    "docs/playwright.md": await fillIn("docs/playwright.md", {
      compatibility: compatibility(reference),
      differences: measuredDifferences(differences),
    }),
  };
}
