import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.js";

export const MANUAL_FILE = "manual.json";
export const REFERENCE_FILE = "docs/api.jsonl";

const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** The reference that `npm run manual` has written, as lines of `[section, key, entry]`. */
export function savedReference() {
  const reference = {};
  for (const line of read(REFERENCE_FILE).trim().split("\n")) {
    const [section, key, entry] = JSON.parse(line);
    reference[section] ??= {};
    reference[section][key] = entry;
  }
  return reference;
}

/** Puts all that `help` and `skill` print into one file beside the bundle, which the usual call never reads. */
export function writeManual(bundleFolder) {
  // help() gives the reference a member at a time.
  const guides = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md") && name !== "api.md");
  const manual = {
    ...savedReference(),
    guides: Object.fromEntries(guides.map((name) => [name.slice(0, -3), read("docs", name)])),
    declarations: read("ego-browser.d.ts"),
    skill: read("skills/ego-browser/SKILL.md"),
  };
  writeFileSync(join(bundleFolder, MANUAL_FILE), JSON.stringify(manual));
}
