// Makes a look dense: a row or a card is one line, and so is a run of short texts.
import { descendants, ITEM, membersOf, type OutlineNode, wordsOf } from "../../core/shared/outline.ts";

/** Their content reads as one thing. */
const ONE_THING = /^(clickable|link|button|option|tab|menuitem.*|treeitem|heading|cell|gridcell|alert|status)$/;
const ONLY_WRAPS = /^(cell|gridcell|columnheader|rowheader|item|listitem|list|row|article|group|figure)$/;
const NEEDS_OWN_LINES =
  /^(table|grid|treegrid|tree|iframe|dialog|alertdialog|form|navigation|main|region|tabpanel|menu|scrollable)$/;
const TEXT_FIELD = /^(textbox|searchbox|combobox|spinbutton|editable)$/;
/** These listen for the controls inside them. */
const CONTAINER = /^(list|table|tablist|toolbar|navigation|form|application)$/;
const OPENS_FIELD = /trigger|spinner|arrow|caret|chevron/i;
/** A grid may give each row its help for screen readers as a name. */
const KEY_HINT = /^press (space|enter)\b/i;
const FEWEST_SCROLLED_ROWS = 5;
const LONGEST_CARD = 600;
const LONGEST_ROW = 2000;
const MOST_PARTS_OF_A_CARD = 24;
const SHORT_TEXT = 60;
const LONGEST_RUN = 200;

function textPart(text: string): OutlineNode {
  return { role: "text", text: text.replaceAll("|", "\\|") };
}

function isWrapper({ role, name, id, states }: OutlineNode): boolean {
  return ONLY_WRAPS.test(role) && !name && id === undefined && !states;
}

/** A node and all that is in it, as the parts of a line. Undefined if something in it needs lines of its own. */
function partsOf(node: OutlineNode, inRow: boolean): OutlineNode[] | undefined {
  if (node.unread || node.isCode || NEEDS_OWN_LINES.test(node.role)) return undefined;
  // The texts of a row have their bars already.
  if (node.role === "text") return [inRow ? node : textPart(node.text!)];
  const inner = node.parts ?? contentOf(node);
  if (!inner) return undefined;
  const saysNothing = node.role === "heading" && wordsOf(node) === "" && node.id === undefined;
  if (saysNothing) return inner;
  if (!isWrapper(node)) return [node, ...inner];
  const lead = node.role === "row" ? { role: "text", text: node.text } : textPart(node.text ?? "");
  const parts = node.text ? [lead, ...inner] : inner;
  return inRow && parts.length === 0 ? [textPart("")] : parts;
}

function contentOf({ role, children = [] }: OutlineNode): OutlineNode[] | undefined {
  const content = children.map((child) => partsOf(child, role === "row"));
  return content.includes(undefined) ? undefined : (content as OutlineNode[][]).flat();
}

function holdsCards({ children = [] }: OutlineNode): boolean {
  return children.filter(({ role, parts }) => ITEM.test(role) && parts).length > 1 || children.some(holdsCards);
}

function joinContent(node: OutlineNode): void {
  const { role, children = [] } = node;
  const isRow = role === "row";
  const isChoice = /^(radio)?group$/.test(role) && children.every((each) => each.id !== undefined && !each.children);
  const isOneThing = ONE_THING.test(role) || (role === "listbox" && node.states?.collapsed);
  if (!(ITEM.test(role) || isOneThing || isChoice) || (!isRow && holdsCards(node))) return;
  const cells = children.map((child) => partsOf(child, isRow));
  if (cells.includes(undefined)) return;
  const parts = (cells as OutlineNode[][]).flat();
  const length = parts.reduce((sum, part) => sum + wordsOf(part).length, node.text?.length ?? 0);
  const isForm = (some: OutlineNode[]): boolean => some.filter((part) => TEXT_FIELD.test(part.role)).length > 2;
  const isSection =
    parts.length > MOST_PARTS_OF_A_CARD ||
    isForm(parts) ||
    parts.some((part) => part.role === role && role === "treeitem");
  if (isRow ? length > LONGEST_ROW || cells.some((cell) => isForm(cell!)) : length > LONGEST_CARD || isSection) return;
  if (isRow) for (const part of cells.flatMap((cell) => cell!.slice(1))) part.continuesCell = true;
  else if (node.text) node.text = textPart(node.text).text;
  for (const part of parts) {
    delete part.parts;
    if (part.role === "heading") delete part.states?.level;
  }
  // A caption may stand apart from its field, and a row needs all of its cells.
  const captions = new Set(parts.map(({ caption }) => caption && textPart(caption).text));
  if (!isRow && captions.has(node.text)) delete node.text;
  node.parts = isRow ? parts : parts.filter((part) => part.role !== "text" || !captions.has(part.text));
  delete node.children;
}

/** The options of a closed list have no refs, so their names are enough. */
function joinOptions(node: OutlineNode): void {
  const { children = [] } = node;
  const isPlain = ({ role, id, states = {}, text }: OutlineNode): boolean =>
    role === "option" &&
    id === undefined &&
    !text &&
    Object.keys(states).every((key) => /^(group|disabled)$/.test(key));
  if (!children.every(isPlain)) return;
  const write = ({ name, unread, states: { group, disabled } = {} }: OutlineNode, at: number): string => {
    if (unread) return `… ${unread} more`;
    const startsGroup = group && group !== children[at - 1]?.states?.group;
    return name ? `${startsGroup ? `(${group}:) ` : ""}${name}${disabled ? " (disabled)" : ""}` : "";
  };
  const options = children.map(write).filter(Boolean);
  if (options.length > 0) node.states = { ...node.states, options: options.join(" | ") };
  delete node.children;
}

function joinTexts(nodes: OutlineNode[]): OutlineNode[] {
  const isShort = (node: OutlineNode | undefined): node is OutlineNode =>
    node?.role === "text" && !node.unread && !node.isCode && !!node.text && node.text.length <= SHORT_TEXT;
  const joined: OutlineNode[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    const isAlike = isShort(last) && isShort(node) && !last.repeated && !node.repeated;
    if (isAlike && membersOf(last).reduce((sum, { text }) => sum + text!.length, node.text!.length) <= LONGEST_RUN) {
      if (!last.parts) last.text = textPart(last.text!).text;
      (last.parts ??= []).push(textPart(node.text!));
      last.inView ||= node.inView;
    } else joined.push(node);
  }
  return joined;
}

function isBlank(node: OutlineNode): boolean {
  const isText = node.role === "text" && !node.isCode;
  return (
    (isText || isWrapper(node)) &&
    !node.unread &&
    /^[ |]*$/.test(node.text ?? "") &&
    (node.children ?? []).every(isBlank)
  );
}

/** Whether a node adds nothing to its parent or its neighbour: a tab's own link, a link's double, a bar between links, a field's arrow. */
function isTrim(node: OutlineNode, parent: OutlineNode, before: OutlineNode | undefined): boolean {
  const { role, name, text, states, children } = node;
  if (children || node.isCode || parent.role === "row") return false;
  // The outline of a field may be a `<fieldset>`, with a gap for its label.
  if (role === "group" && !text && (states?.["aria-hidden"] ?? (name && name === before?.name))) return true;
  // A section may repeat its name as its heading, and as a link to itself.
  const isTitle = role === "heading" || (role === "link" && !node.url);
  if (isTitle && parent.role === "region" && name && name === parent.name && !states?.collapsed) return true;
  // A library draws a face beside the real `<select>`, which has the name and the options.
  const isAfterSelect = before?.role === "combobox" && before.children?.[0]?.role === "option";
  if (isAfterSelect && role === "combobox" && !states?.expanded && name === before.states?.value) return true;
  if (role === "text") return before?.id !== undefined && /^[|·•]$/.test(text ?? "");
  const isSameLink = before?.role === "link" && before.name === name && !!before.url && before.url === node.url;
  if (name) return role === "link" && (isSameLink || (parent.role === "tab" && name === parent.name));
  return !text && TEXT_FIELD.test(before?.role ?? "") && OPENS_FIELD.test(String(states?.class));
}

function withoutTrim(nodes: OutlineNode[], parent: OutlineNode): OutlineNode[] {
  return nodes.flatMap((node, at) => {
    if (isTrim(node, parent, nodes[at - 1])) return [];
    // The face of a drawn field has the field's caption too.
    const isFace = node.role === "clickable" && !node.states && node.caption && node.caption === parent.caption;
    return isFace
      ? [...(node.text ? [{ role: "text", text: node.text, inView: node.inView }] : []), ...(node.children ?? [])]
      : node;
  });
}

/** A cell is known by the control that it holds or, where every cell takes clicks, by its text. */
function dropRefsOfCells({ children = [] }: OutlineNode): void {
  const cells = children.filter(
    ({ role, id, name }) => /^((grid)?cell|columnheader)$/.test(role) && id !== undefined && !name,
  );
  const isEveryCell = cells.length > 1 && cells.length === children.length;
  for (const cell of cells) {
    delete cell.states?.class;
    if (cell.states && Object.keys(cell.states).length === 0) delete cell.states;
    const holdsControl = !cell.text && cell.children?.every(({ id }) => id !== undefined);
    if (holdsControl || (isEveryCell && cell.role !== "columnheader" && (cell.text ?? cell.children))) delete cell.id;
  }
}

/** A table of data starts with its headers, or its fields repeat their names from row to row. */
function laysOutForm({ role, name, children = [] }: OutlineNode): boolean {
  const isField = (node: OutlineNode): boolean => TEXT_FIELD.test(node.role);
  if (role !== "table" || name || !descendants(children.slice(0, 1)).some(isField)) return false;
  const names = [...descendants(children)].filter(isField).map((field) => field.name);
  return names.length > 2 && children.length > 1 && names.every(Boolean) && new Set(names).size > names.length * 0.75;
}

/** The content of a row that has no words of its own, without its cells. */
function unpacked(node: OutlineNode): OutlineNode[] {
  const isBox = /^(row|cell)$/.test(node.role) && isWrapper(node) && isBlank({ ...node, children: [] });
  if (isBox) return (node.children ?? []).flatMap(unpacked);
  return isBlank(node) ? [] : [node];
}

/** Leaves out the tables and lists that only arrange controls, and the targets of links within the page. */
function withoutLayout(node: OutlineNode): OutlineNode[] {
  if (node.name && /^#[^/!]/.test(node.url ?? "")) delete node.url;
  if (node.role === "columnheader" && node.id !== undefined && !node.name && !node.children)
    Object.assign(node, { name: node.text, text: undefined });
  if (!node.children) return [node];
  if (laysOutForm(node)) node.children = node.children.flatMap(unpacked);
  const hadTable = node.children.some(({ role }) => role === "table");
  const holdsControls = descendants(node.children).some(({ id }) => id !== undefined);
  if (CONTAINER.test(node.role) && !node.states && holdsControls) delete node.id;
  if (node.role === "row") dropRefsOfCells(node);
  if (node.role === "row" && KEY_HINT.test(node.name ?? "")) delete node.name;
  node.children = withoutTrim(node.children.flatMap(withoutLayout), node);
  if (node.role === "tab" && node.children.length === 0) return [Object.assign(node, { children: undefined })];
  const content = node.children.filter((child) => !isBlank(child));
  // A panel starts to scroll as it fills, which must not make a change of every line in it.
  if (node.role === "scrollable" && !node.name) {
    const rows = descendants(content).filter(({ role }) => ITEM.test(role));
    const isList = node.text !== undefined || !rows.drop(FEWEST_SCROLLED_ROWS - 1).next().done;
    return isList ? [Object.assign(node, { children: undefined }), ...content] : content;
  }
  const isControl = ({ id, children }: OutlineNode): boolean => id !== undefined && !children;
  if (/^(listitem|menuitem|treeitem)$/.test(node.role) && !node.text && content.length === 1) {
    const [entry] = content as [OutlineNode];
    const isSame = node.name === entry.name || (node.role === "listitem" && !node.name);
    if (isSame && isControl(entry)) return [Object.assign(entry, { states: { ...entry.states, ...node.states } })];
  }
  const isHandle =
    node.role === "clickable" && !node.name && !node.text && Object.keys(node.states ?? {}).join() === "draggable";
  if (isHandle && content.length === 1 && isControl(content[0]!) && /^(link|clickable)$/.test(content[0]!.role))
    return [Object.assign(content[0]!, { states: { ...content[0]!.states, ...node.states } })];
  const isBare = node.role === "clickable" && !node.name && !node.text && !node.states;
  if (isBare && content.length === 1 && content[0]!.role === "clickable") return content;
  const isFrame = node.role === "combobox" && !node.states && !node.text && content.length === 1;
  if (isFrame && content[0]!.role === "textbox" && content[0]!.name === node.name) return content;
  const [group] = content.filter(({ role, name }) => role === "group" && name === node.name);
  if (node.role === "region" && group?.children && !group.states && !group.text)
    node.children = node.children.flatMap((child) => (child === group ? group.children! : child));
  if (node.role === "list" && isWrapper(node) && content.every(isControl)) return content;
  if (node.role === "tabpanel" && !node.name && !node.text && !node.states && node.id === undefined) return content;
  if (node.role === "row" && hadTable && isWrapper(node) && isBlank({ ...node, children: [] })) return content;
  if (node.role !== "table" || node.name || node.states) return [node];
  const [only] = content;
  const cells =
    content.length === 1 && isBlank({ ...only!, children: [] }) ? only!.children!.filter((cell) => !isBlank(cell)) : [];
  if (cells.length === 1 && isControl(cells[0]!)) return cells;
  // The cells of a lone row that holds further tables are the columns of a layout.
  const holdsTable = cells.some(({ children }) => children?.some(({ role }) => role === "table"));
  if (holdsTable && isWrapper(only!) && node.id === undefined)
    return cells.flatMap((cell) => (cell.role === "cell" && isWrapper(cell) && !cell.text ? cell.children! : cell));
  const isLayout = content.length <= 1 || content.some(({ role }) => role !== "row");
  return isLayout && node.id === undefined ? content : [node];
}

function condenseInside(node: OutlineNode): void {
  if (!node.children) return;
  for (const child of node.children) condenseInside(child);
  if (node.children.length > 0) joinOptions(node);
  if (node.children?.length) joinContent(node);
}

function withTextsJoined(nodes: OutlineNode[]): OutlineNode[] {
  // What an editor holds is its value, line for line.
  for (const node of nodes)
    if (node.children && !TEXT_FIELD.test(node.role) && node.role !== "row")
      node.children = withTextsJoined(node.children);
  return joinTexts(nodes);
}

/** It changes the nodes in place, since each one's document is known by its identity. */
export function condense(nodes: OutlineNode[]): OutlineNode[] {
  const content = withoutTrim(nodes.flatMap(withoutLayout), { role: "document" });
  for (const node of content) condenseInside(node);
  return withTextsJoined(content);
}
