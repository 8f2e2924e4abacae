// Reads the manifests of site packs. Scripts run their tools, and the keeper names them in a note.
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import { kindOf, messageOf } from "../core/errors.ts";
import { checkValue } from "../core/options.ts";
import { describeType, quote } from "../core/text.ts";
import { parseJsonFile } from "./json-file.ts";
import { succeeds } from "./os.ts";
import { readText } from "./text-file.ts";

export interface PackTool {
  description?: string;
  path: string;
  callable?: string;
  args?: object;
  returns?: object;
}

export interface Pack {
  id: string;
  name: string;
  path: string;
  domains: string[];
  notes: string[];
  nodeTools: Record<string, PackTool>;
  browserTools: Record<string, PackTool>;
}

/** A URL's or a bare name's host, in lower case and Punycode. */
export function packHostOf(address: string): string {
  const hasScheme = /^([a-z][\w+.-]*:\/\/|(about|data|blob):)/i.test(address);
  return (URL.parse(hasScheme ? address : `https://${address}`)?.hostname ?? "").replace(/\.$/, "");
}

function covers(domain: string, host: string): boolean {
  return domain.startsWith("*.")
    ? host.endsWith(`.${packHostOf(domain.slice(2))}`)
    : host !== "" && host === packHostOf(domain);
}

/** A path of the manifest, unless it leads out of the pack, be it through a link. */
export function pathInside(folder: string, given: unknown, what: string): string {
  checkValue(what, given, "string");
  const path = resolve(folder, (given as string).replaceAll("\\", "/"));
  const leaves = (from: string, to: string): boolean => /^\.\.(\/|$)/.test(relative(from, to));
  // Reading it will tell if it is missing.
  const isLinkedOut = succeeds(() => leaves(Deno.realPathSync(folder), Deno.realPathSync(path)));
  if (isAbsolute(given as string) || leaves(folder, path) || isLinkedOut)
    throw new Error(`${what} must be a relative path that stays in the pack, not ${quote(given as string)}`);
  return path;
}

function checkKind(what: string, value: unknown, kind: "Object" | "Array"): void {
  if (kindOf(value) !== kind)
    throw new TypeError(`${what} must be an ${kind.toLowerCase()}, not ${describeType(value)}`);
}

function readPack(path: string): Pack {
  const file = join(path, "manifest.json");
  const manifest = parseJsonFile(readText(file), file) as Partial<Pack>;
  checkKind(file, manifest, "Object");
  const { id = basename(path), name = id, domains, notes = [], nodeTools = {}, browserTools = {} } = manifest;
  for (const [key, value] of Object.entries({ id, name })) checkValue(`${file}: ${key}`, value, "string");
  for (const [key, value] of Object.entries({ domains, notes })) checkKind(`${file}: ${key}`, value, "Array");
  domains!.forEach((domain, index) => checkValue(`${file}: domains[${index}]`, domain, "string"));
  for (const [key, tools] of Object.entries({ nodeTools, browserTools })) {
    checkKind(`${file}: ${key}`, tools, "Object");
    for (const [tool, entry] of Object.entries(tools)) checkKind(`${file}: ${key}.${tool}`, entry, "Object");
  }
  const notePaths = notes.map((note, index) => pathInside(path, note, `${file}: notes[${index}]`));
  return { id, name, path, domains: domains!, notes: notePaths, nodeTools, browserTools };
}

export function coversUrl({ domains }: Pack, url: string): boolean {
  return domains.some((domain) => covers(domain.trim(), packHostOf(url)));
}

function folderNames(root: string): string[] {
  try {
    const folders = [...Deno.readDirSync(root)].filter(({ isFile }) => !isFile).map(({ name }) => name);
    return folders.filter((name) => !/^[_.]|^node_modules$/.test(name)).sort();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error;
  }
}

/** `broken` says what is wrong with each of the others, by the name of its folder. */
export function readPacks(root: string): { valid: Pack[]; broken: Map<string, string> } {
  const valid: Pack[] = [];
  const broken = new Map<string, string>();
  for (const name of folderNames(root)) {
    try {
      valid.push(readPack(join(root, name)));
    } catch (error) {
      broken.set(name, `site pack ${quote(name)} is broken: ${messageOf(error)}`);
    }
  }
  return { valid, broken };
}
