// A page as a snapshot shows it: a tree with a node for each line.
import { textMatcher, type TextPattern, truncate } from "../text.ts";
import type { Edges } from "./geometry.ts";

export interface OutlineNode {
  /** An ARIA role, or `text`, `clickable`, `shape`, `pdf`, `editable`, `scrollable`, `item`, `iframe`, `canvas`, `video`, `audio`. */
  role: string;
  name?: string;
  /** The text that it starts with. The rest is in its children. */
  text?: string;
  /** A state or property; `true` stands for one that has no value. */
  states?: Record<string, string | number | true>;
  url?: string;
  children?: OutlineNode[];
  /** The element's number in its document, if it is to have a ref. */
  id?: number;
  ref?: number;
  /** If it was redrawn, the number of the element that first had its ref. */
  formerId?: number;
  /** In a look: its content, which is written on its own line in place of `children`. */
  parts?: OutlineNode[];
  /** A part that is in the same cell as the one before it. */
  continuesCell?: boolean;
  /** For a part in a run of like controls, what is written for its role: `links:` for the first, and then nothing. */
  writtenRole?: string;
  /** A line of code, which is never joined with others. */
  isCode?: boolean;
  /** The same number for a named group of fields, which has no ref. */
  groupId?: number;
  /** The caption as it is written, if the name comes from one. */
  caption?: string;
  /** In a search for a control: how well its name matches. Lower is better. */
  rank?: number;
  inView?: boolean;
  /** It is outside the modal in the document, but drawn over it. */
  isOverModal?: boolean;
  /** It is in a menu or a window that floats above the page. */
  isRaised?: boolean;
  /** Its `class`, by which a diff sees a change that nothing else marks. */
  classes?: string;
  /** In a look: it has a text that the script has entered, so its row is not folded away. */
  isEntered?: boolean;
  /** One of many like it, and not among the first or the last. */
  repeated?: boolean;
  /** It stands for this many elements with its role, which were not read. */
  unread?: number;
  /** With `unread`: the names of some of those elements, and of the last. */
  hides?: { first: string[]; last?: string };
  /** For an iframe: the part of its viewport that shows. */
  view?: Edges;
}

/** Where a frame's viewport lies in the tab's. */
export interface Placement {
  x: number;
  y: number;
  scale: number;
}

/** Added to the rank of a control that a modal covers. */
export const BEHIND_MODAL = 100;
export const ITEM = /^(row|listitem|article|item)$/;
export const FIELD = /box$|^(radio|radiogroup|group|switch|slider|spinbutton|editable)$/;
export const TOGGLE = /^(checkbox|radio|switch)$/;
const LONGEST_ITEM = 30;
const CONTEXT_LENGTH = 60;
const EXCERPT_LENGTH = 400;

export function* descendants(nodes: OutlineNode[] = []): Generator<OutlineNode> {
  for (const node of nodes) {
    yield node;
    if (node.children) yield* descendants(node.children);
  }
}

/** A node and the parts on its line. */
export function membersOf(node: OutlineNode): OutlineNode[] {
  return node.parts ? [node, ...node.parts] : [node];
}

/** A checkbox, a radio button or a switch, also a drawn one. */
export function isToggle({ role, states }: OutlineNode): boolean {
  return TOGGLE.test(String(states?.type ?? role));
}

export function wordsOf({ name, text }: OutlineNode): string {
  return name && text ? `${name} ${text}` : (name ?? text ?? "");
}

/** What can be acted on, in its containers. An item keeps a few words, which tell its controls from its neighbours'. */
export function onlyInteractive(nodes: OutlineNode[] = []): OutlineNode[] {
  return nodes.flatMap((node) => {
    const children = onlyInteractive(node.children);
    if (node.unread || node.role === "alert") return node;
    const hasRef = node.id !== undefined;
    if (!hasRef && children.length === 0) return [];
    const needsWords = !node.name && (hasRef || ITEM.test(node.role));
    const first = descendants(node.children).find((each) => wordsOf(each) !== "");
    const words = needsWords ? (node.text ?? (first && first.id === undefined ? wordsOf(first) : "")) : "";
    const text = hasRef && node.name ? node.text : truncate(words, CONTEXT_LENGTH) || undefined;
    const isPlain = !hasRef && !node.name && !text && /^(list|listitem|item|cell|heading)$/.test(node.role);
    return isPlain ? children : { ...node, text, children };
  });
}

function excerpt(text: string | undefined, pattern: TextPattern): string | undefined {
  if (!text || text.length <= EXCERPT_LENGTH) return text;
  const at =
    "text" in pattern
      ? text.toLowerCase().indexOf(pattern.text.toLowerCase())
      : text.search(new RegExp(pattern.source, pattern.flags));
  const start = Math.max(0, at - EXCERPT_LENGTH / 2);
  return (start > 0 ? "…" : "") + truncate(text.slice(start), EXCERPT_LENGTH).toWellFormed();
}

/** The matches with their ancestors. A match brings its content, and the whole of the row or item that it is in. */
export function onlyMatching(roots: OutlineNode[], pattern: TextPattern): OutlineNode[] {
  const test = textMatcher(pattern);
  const isMatch = (node: OutlineNode): boolean =>
    [node.name, node.text, node.url, node.states?.value, node.states?.placeholder].some(
      (field) => typeof field === "string" && test(field),
    ) ||
    // A line may be looked for as a snapshot shows it.
    (node.name !== undefined && quotes && test(`${node.role} "${node.name}"`));
  const quotes = ("text" in pattern ? pattern.text : pattern.source).includes('"');
  const isSmall = (node: OutlineNode): boolean => descendants(node.children).drop(LONGEST_ITEM).next().done === true;
  const isSentencePart = (node: OutlineNode): boolean => !node.children && /^(text|link|deletion)$/.test(node.role);

  /** A sentence with a link in it is several nodes, so a match may span neighbours. */
  function spanning(nodes: OutlineNode[]): Set<OutlineNode> {
    const found = new Set<OutlineNode>();
    for (const length of [2, 3]) {
      for (let start = 0; start + length <= nodes.length; start++) {
        const run = nodes.slice(start, start + length);
        if (!run.every(isSentencePart) || run.some((node) => found.has(node) || isMatch(node))) continue;
        if (test(run.map(wordsOf).join(" "))) for (const node of run) found.add(node);
      }
    }
    return found;
  }

  function filter(nodes: OutlineNode[], lead?: string): OutlineNode[] {
    const spanned = spanning(lead ? [{ role: "text", text: lead }, ...nodes] : nodes);
    return nodes.flatMap((node) => {
      if (isMatch(node) || spanned.has(node)) {
        return { ...node, text: excerpt(node.text, pattern), repeated: false };
      }
      // What a frame holds is not known yet.
      if (node.role === "iframe") return node;
      const children = filter(node.children ?? [], node.text);
      if (children.length === 0) return [];
      const hasOnlyFrames = !descendants(children).some(({ role, children }) => role !== "iframe" && !children);
      const isWhole = (ITEM.test(node.role) || node.id !== undefined) && isSmall(node) && !hasOnlyFrames;
      const holdsItems = descendants(children).some(({ role }) => ITEM.test(role) || role === "option");
      if (isWhole && !holdsItems) return { ...node, repeated: false };
      return { ...node, text: node.text && truncate(node.text, CONTEXT_LENGTH), children, repeated: false };
    });
  }
  return filter(roots);
}
