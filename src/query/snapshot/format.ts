// Writes an outline as text. Whatever a page says stays inside its own line and cannot pass for a ref.
import type { OutlineNode } from "../../core/shared/outline.ts";
import { plural, printable } from "../../core/text.ts";

/** A node in its place. */
export interface Line {
  node: OutlineNode;
  depth: number;
  /** In a diff: what has happened to it. */
  sign?: "+" | "-" | "~" | " ";
  /** In a diff: states that tell of the change, such as `moved`. */
  marks?: OutlineNode["states"];
  /** Stands in for the node: all that is left of a line that is gone, or a summary of several. */
  written?: string;
  /** For a summary: the lines that it replaces. */
  standsFor?: Line[];
  /** In a diff: the same for the lines of one element. */
  element?: string;
}

/** Stands in, when lines are measured, for a ref that has not been given yet. */
const UNASSIGNED = "0000";

/** The escapes are JavaScript's, so a quoted name can be pasted into a script. */
export function inert(text: string): string {
  return printable(text.replaceAll("\n", " "))
    .replace(/\[ref=/gi, (found) => `${found.slice(0, -1)}\\u003d`)
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

export function quoted(text: string): string {
  return inert(JSON.stringify(text));
}

function countOf(count: number, role: string): string {
  const noun = /^(row|listitem|option|item|article|link|button|heading|paragraph|cell)$/.test(role) ? role : "item";
  return plural(count, `more ${role === "text" ? "line" : noun}`);
}

function formatFold({ role, unread, hides }: OutlineNode): string {
  const count = `… ${countOf(unread!, role)}`;
  if (!hides || hides.first.length === 0) return count;
  const isWhole = hides.first.length + (hides.last ? 1 : 0) >= unread!;
  const last = hides.last ? quoted(hides.last) : "";
  const names = [...hides.first.map(quoted), isWhole ? last : `… ${last}`.trim()];
  return `${count}: ${names.filter(Boolean).join(", ")}`;
}

function formatPart(part: OutlineNode, isBare: boolean): string {
  return part.role === "text" ? inert(part.text!) : formatNode(part, isBare).trimStart();
}

/** With `isBare`, it has no refs and no focus, which are not what a page says. */
export function formatNode(node: OutlineNode, isBare = false): string {
  const { name, states = {}, url, id, ref, parts = [] } = node;
  const role = node.writtenRole ?? node.role;
  if (node.unread) return formatFold(node);
  let line = name ? `${role} ${quoted(name)}` : role;
  if (id !== undefined && !isBare) line += ` [ref=${ref ?? UNASSIGNED}]`;
  for (const [state, value] of Object.entries(states)) {
    if (isBare && state === "focused") continue;
    const isWord =
      typeof value === "number" ||
      (/^(type|checked|pressed|sort|box|fill|stroke)$/.test(state) && /^[a-z\d#,-]+$/.test(`${value}`));
    line += value === true ? ` [${state}]` : ` [${state}=${isWord ? value : quoted(`${value}`)}]`;
  }
  if (url) line += ` -> ${inert(url).replaceAll(" ", "%20")}`;
  let text = node.text ? inert(node.text) : undefined;
  for (const part of parts) {
    const written = formatPart(part, isBare);
    text = text === undefined ? written : `${text}${part.continuesCell ? "" : " |"}${written && " "}${written}`;
  }
  // Only joined parts are trimmed, since a line of code starts with its indent.
  if (parts.length > 0) text = text?.trimStart();
  return text ? `${line}${url ? " " : ""}: ${text}` : line;
}

export function formatLine({ node, depth, sign, marks, written }: Line): string {
  const marked = marks ? { ...node, states: { ...node.states, ...marks } } : node;
  return `${sign ? `${sign} ` : ""}${"  ".repeat(depth)}${written ?? formatNode(marked)}`;
}

export function sizeOf(lines: Line[]): number {
  return lines.reduce((size, line) => size + formatLine(line).length + 1, 0);
}

/** The nodes that these lines tell of. */
export function nodesOf(lines: Line[]): Set<OutlineNode> {
  return new Set(lines.flatMap((line) => line.standsFor ?? line).map(({ node }) => node));
}

export function toLines(nodes: OutlineNode[], depth = 0, lines: Line[] = []): Line[] {
  for (const node of nodes) {
    lines.push({ node, depth });
    if (node.children) toLines(node.children, depth + 1, lines);
  }
  return lines;
}

/** Each line of the top level, with the lines below it. */
export function blocksOf(lines: Line[]): Line[][] {
  const blocks: Line[][] = [];
  for (const line of lines) {
    if (blocks.length > 0 && line.depth > blocks.at(-1)![0]!.depth) blocks.at(-1)!.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

/** The index of each line's parent, or -1. */
export function parentsOf(lines: Line[]): number[] {
  const open: number[] = [];
  return lines.map(({ depth }, index) => {
    while (open.length > 0 && lines[open.at(-1)!]!.depth >= depth) open.pop();
    open.push(index);
    return open.at(-2) ?? -1;
  });
}
