// Playwright's `ariaSnapshot`.
import type { Progress } from "../core/progress.ts";
import type { Box } from "../core/shared/geometry.ts";
import { descendants, type OutlineNode } from "../core/shared/outline.ts";
import { printable } from "../core/text.ts";
import type { AriaJson } from "../injected/on-demand/aria.ts";
import type { World } from "../tab/world.ts";
import { readNamed } from "./on-demand.ts";
import { readTarget, type Target } from "./resolve.ts";
import { assignRefs, readOutline } from "./snapshot/read.ts";

export type { AriaJson };

export interface AriaOptions {
  /** Adds each element's box in the viewport. */
  boxes?: boolean;
  /** How many levels to show below the top one. */
  depth?: number;
  /** `ai` gives the tree of `snapshot()`, with its frames and refs. */
  mode?: "default" | "ai";
}

const STATES = [
  "checked",
  "disabled",
  "expanded",
  "active",
  "invalid",
  "level",
  "pressed",
  "required",
  "selected",
] as const;
const LONGEST_NAME = 900;
/** What YAML would take for something other than this very string. */
const NEEDS_QUOTES =
  /^$|^[\s\-&*[\],?!>|@"'#%]|\s$|:(\s|$)|\s#|[{}`\p{Cc}\u2028\u2029]|^(y|n|yes|no|true|false|on|off|null|~)$/iu;

function fromOutline(node: OutlineNode, boxes: Map<OutlineNode, Box | null>): AriaJson {
  const { role, name, text, states = {}, ref, url, children = [] } = node;
  const value = states.value === undefined ? text : String(states.value);
  const inner = children.map((child) => (child.role === "text" ? child.text! : fromOutline(child, boxes)));
  const fields = {
    role: /^(clickable|editable|scrollable|item|overlay|pdf)$/.test(role) ? "generic" : role,
    name,
    ...Object.fromEntries(STATES.map((state) => [state, states[state === "active" ? "focused" : state]])),
    ref: ref && `e${ref}`,
    cursor: role === "clickable" ? "pointer" : undefined,
    box: boxes.get(node) ?? undefined,
    url,
    placeholder: states.placeholder,
    ...(inner.length > 0 ? { children: value ? [value, ...inner] : inner } : { text: value }),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, each]) => each !== undefined)) as unknown as AriaJson;
}

async function readWithRefs(world: World, rootId: number | undefined, hasBoxes: boolean): Promise<AriaJson[]> {
  const outline = await readOutline(world, { rootId });
  await assignRefs(outline, descendants(outline.nodes));
  const boxes = new Map<OutlineNode, Box | null>();
  for (const [home, nodes] of Map.groupBy(hasBoxes ? outline.worlds.keys() : [], (node) => outline.worlds.get(node)!)) {
    const ids = nodes.map(({ id }) => id!);
    const found = await home.call("capture.uncoveredBoxes", ids);
    nodes.forEach((node, index) => boxes.set(node, found[index]!));
  }
  return outline.nodes.map((node) => fromOutline(node, boxes));
}

function toDepth(node: AriaJson, depth: number): AriaJson {
  const { children, ...rest } = node;
  if (!children || depth <= 0) return rest;
  return {
    ...rest,
    children: children.map((child) => (typeof child === "string" ? child : toDepth(child, depth - 1))),
  };
}

export async function readAriaOf(
  world: World,
  rootId: number | undefined,
  { boxes = false, depth, mode }: AriaOptions = {},
): Promise<AriaJson[]> {
  const nodes =
    mode === "ai"
      ? await readWithRefs(world, rootId, boxes)
      : (await readNamed(world, (answers) => world.callForNodes("aria.tree", rootId ?? null, boxes, answers))).nodes;
  return depth ? nodes.map((node) => toDepth(node, depth)) : nodes;
}

export function readAria(progress: Progress, target: Target, options?: AriaOptions): Promise<AriaJson[]> {
  return readTarget(progress, target, (world, rootId) => readAriaOf(world, rootId, options));
}

function scalar(text: string): string {
  if (!NEEDS_QUOTES.test(text) && Number.isNaN(Number(text))) return text;
  const hex = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return printable(
    `"${text.replace(/["\\]|\p{Cc}/gu, (c) => (/["\\\n\r\t\f\b]/.test(c) ? JSON.stringify(c).slice(1, -1) : hex(c)))}"`,
  );
}

function keyOf(node: AriaJson): string {
  const { role, name, ref, cursor, box } = node;
  let key = name && name.length <= LONGEST_NAME ? `${role} ${printable(JSON.stringify(name))}` : role;
  for (const state of STATES)
    if (node[state]) key += node[state] === true ? ` [${state}]` : ` [${state}=${node[state]}]`;
  if (ref) key += ` [ref=${ref}]`;
  if (cursor) key += ` [cursor=${cursor}]`;
  if (box) key += ` [box=${[box.x, box.y, box.width, box.height].map(Math.round).join()}]`;
  return NEEDS_QUOTES.test(key) ? `'${key.replaceAll("'", "''")}'` : key;
}

export function toYaml(nodes: (AriaJson | string)[], indent = ""): string {
  const lines = nodes.map((node) => {
    if (typeof node === "string") return `${indent}- text: ${scalar(node)}`;
    const { text, children = text === undefined ? [] : [text] } = node;
    const properties = (["url", "placeholder"] as const).flatMap((name) =>
      node[name] === undefined ? [] : `${indent}  - /${name}: ${scalar(node[name])}`,
    );
    const head = `${indent}- ${keyOf(node)}`;
    if (properties.length === 0 && !node.children) return text === undefined ? head : `${head}: ${scalar(text)}`;
    return [`${head}:`, ...properties, toYaml(children, `${indent}  `)].filter(Boolean).join("\n");
  });
  return lines.join("\n");
}
