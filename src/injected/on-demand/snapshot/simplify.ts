// Makes a node short: nothing is said twice, and a wrapper that says nothing is left out.
import { DATETIME, letters } from "../letters.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { withoutMarks } from "../names/caption.ts";
import { descendants, type OutlineNode, wordsOf } from "../../../core/shared/outline.ts";
import { NAMED_BY_CONTENT } from "../../aria/accessible-name.ts";

/** Beyond this, a name made of content is shown as that content. */
export const LONGEST_NAME = 150;
const ONLY_WRAPS = /^(group|region|form|figure|cell|gridcell|columnheader|rowheader|item|document|application)$/;
const LABELLED = /box$|^(radio|radiogroup|switch|slider|spinbutton|group|progressbar|meter|list|table|grid)$/;
const SPEAKS_WHEN_EMPTY = /^(progressbar|meter|dialog|alertdialog)$/;

function isText(node: OutlineNode | undefined): boolean {
  return node?.role === "text" && !node.unread;
}

function hasRef(node: OutlineNode): boolean {
  return node.id !== undefined || (node.children?.some(hasRef) ?? false);
}

export function allWords(nodes: OutlineNode[]): string {
  return [...descendants(nodes)].map(wordsOf).filter(Boolean).join(" ");
}

function isCaptionOf({ caption }: OutlineNode, text: string): boolean {
  return withoutMarks(withoutIcons(text)) === withoutMarks(caption!);
}

/** Drops a text that only repeats the name of its neighbour, as the label of a field does. */
export function withoutRepeatedLabels(nodes: OutlineNode[]): OutlineNode[] {
  if (nodes.length < 2) return nodes;
  return nodes.filter((node, index) => {
    const neighbours = [nodes[index - 1], nodes[index + 1]];
    if (isText(node)) {
      // A line of help may stand between a caption and its field.
      const captioned = [...neighbours, nodes[index + 2]].some(
        (each) => each?.caption && isCaptionOf(each, node.text!),
      );
      return !captioned && !neighbours.some((each) => each && each.name === node.text && LABELLED.test(each.role));
    }
    return (
      node.role !== "img" ||
      hasRef(node) ||
      !neighbours.some((each) => each && each.role !== "img" && wordsOf(each) === node.name)
    );
  });
}

/** A row's cells, in order. Neighbours that hold only text share a line. */
function joinCells(cells: OutlineNode[]): OutlineNode[] {
  const joined: OutlineNode[] = [];
  let run: OutlineNode | undefined;
  // In a form that is laid out as a table, a caption has a cell to itself.
  const [label] = cells.length === 2 && cells[0]!.children?.length === 1 ? cells[0]!.children : [];
  const field = cells[1]?.children?.[0];
  const startsWithCaption = isText(label) && field?.caption && isCaptionOf(field, label!.text!);
  for (const cell of startsWithCaption ? cells.slice(1) : cells) {
    const isCell =
      /cell$|header$/.test(cell.role) && cell.id === undefined && !cell.states && !cell.name && !cell.unread;
    const children = cell.children ?? [];
    if (isCell && children.every(isText)) {
      const text = children.map(wordsOf).join(" ").replaceAll("|", "\\|");
      if (run) run.text += ` | ${text}`;
      else joined.push((run = { role: "text", text, inView: cell.inView }));
      run.inView ||= cell.inView;
    } else {
      run = undefined;
      joined.push(isCell && children.length === 1 ? children[0]! : liftText(cell));
    }
  }
  for (const node of joined) if (isText(node)) node.text = node.text!.replace(/ {2,}/g, " ").trim();
  if (joined.at(-1)?.text === "") joined.pop();
  // An empty cell keeps those after it in their columns.
  return joined.map((node) => (node.text === "" ? { role: "cell", inView: node.inView } : node));
}

function liftText(node: OutlineNode): OutlineNode {
  if (node.text === undefined && isText(node.children?.[0])) node.text = node.children!.shift()!.text;
  if (node.children?.length === 0) delete node.children;
  return node;
}

/** Leaves either the name or the content that repeats it. */
function dropRepeatedName(node: OutlineNode, children: OutlineNode[]): OutlineNode[] {
  const name = letters(node.name!);
  const isInName = (each: OutlineNode): boolean =>
    !hasRef(each) && name.includes(letters(withoutIcons(allWords([each]))));
  if (!NAMED_BY_CONTENT.test(node.role) && node.id === undefined) {
    const title = children.slice(0, 2).find((each) => each.role === "heading" && letters(allWords([each])) === name);
    if (title && !node.role.endsWith("dialog")) delete node.name;
    return children.filter((each) => !isText(each) || letters(each.text!) !== name);
  }
  // What a field holds is its value, even if the name has the same words.
  if (/^(textbox|searchbox|editable)$/.test(node.role)) return children;
  if (node.caption) {
    const worded = children.filter((each) => !isText(each) || /[\p{L}\p{N}]/u.test(each.text!));
    return worded.map((each) => (isText(each) ? { ...each, text: withoutIcons(each.text!) } : each));
  }
  if (node.role.endsWith("dialog") || node.role === "combobox" || node.states?.scrollable) {
    return children.filter((each) => !isText(each) || letters(each.text!) !== name);
  }
  const isContent = children.length > 0 && name === letters(allWords(children));
  if (isContent && (node.name!.length > LONGEST_NAME || (node.id === undefined && children.some(hasRef)))) {
    delete node.name;
    return children;
  }
  // A lone sign, such as a cross or an arrow, adds nothing to a name.
  return children.filter((each) => !isInName(each) && !(isText(each) && /^[^\p{L}\p{N}]\ufe0f?$/u.test(each.text!)));
}

/** The lines for an element. `inRow` leaves a cell for its row to lay out. */
export function simplify(
  node: OutlineNode,
  content: OutlineNode[],
  inRow: boolean,
  isOneLine: () => boolean,
): OutlineNode[] {
  let children = node.role === "row" ? joinCells(content) : withoutRepeatedLabels(content);
  if (node.name) {
    const datetime = node.id === undefined ? undefined : DATETIME.exec(allWords(children))?.[1];
    children = dropRepeatedName(node, children);
    if (datetime && !DATETIME.test(allWords(children))) node.states = { ...node.states, datetime };
  }
  node.children = children;
  if (inRow && /cell$|header$/.test(node.role)) return [node];
  if (node.id === undefined && !node.name && !node.states) {
    if (children.length === 0) return SPEAKS_WHEN_EMPTY.test(node.role) ? [liftText(node)] : [];
    // In a grid of plain elements, each cell of a row may take clicks.
    const isRow = (): boolean =>
      [...descendants(children)].filter(({ role }) => role === "clickable").length > 2 && isOneLine();
    const isItem =
      node.role === "item" && children.length > 1 && children.some(hasRef) && (!children.every(hasRef) || isRow());
    const wrapsOne =
      children.length === 1 &&
      (node.role === "listitem" ? !isText(children[0]) : node.role === "row" && children[0]!.role === "table");
    if ((ONLY_WRAPS.test(node.role) && !isItem && node.role !== "form") || wrapsOne) return children;
  }
  if (node.role === "heading" && !node.name && children.length === 0) return [];
  return [liftText(node)];
}
