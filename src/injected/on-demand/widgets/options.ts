// Reads the rows of an open list: their labels, their states and their places in a tree.
import { normalize } from "../../../core/text.ts";
import { computeName } from "../../aria/accessible-name.ts";
import { ligatureOf } from "../../aria/icons.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute, selfAndAncestors } from "../../dom/tree.ts";
import { shownElements, textRect } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { shapeName } from "../icon-shapes.ts";
import { looksDisabled, opensSubmenu } from "../popups.ts";
import { heldBy } from "./dropdown.ts";

export interface ListOption {
  /** What to click. */
  id: number;
  label: string;
  /** Other texts that it answers to: its first line, and its value. */
  aliases: string[];
  /** Some lists also mark the option that is only highlighted as selected. None marks it as checked. */
  isSelected: boolean;
  isChecked: boolean;
  isDisabled: boolean;
  isCommand: boolean;
  hasSubmenu: boolean;
  /** The left edge of its row, which tells the columns of a cascade apart. */
  left: number;
  /** For an item of a tree: the labels from the root down to it, and what opens it if it is collapsed. */
  path?: string[];
  expanderId?: number;
}

const TREE_ITEM = /tree[-_]*(node|item|node-item)( |$)/i;
const EXPANDER = /<button|switch|toggle|expand|collapsed|caret|chevron|arrow/i;
const NO_EXPANDERS = "input,[role=checkbox],[class*=checkbox i],[class*=indent i],[class*=indent i] *";

function holds(row: Element, selector: string): boolean {
  return new DomCache(true).queryAll(row, selector).length > 0;
}

function checkboxOf(row: Element): HTMLInputElement | undefined {
  const control = row instanceof HTMLLabelElement ? row.control : null;
  return control instanceof HTMLInputElement && control.type === "checkbox" ? control : undefined;
}

/** Without icons and what is there only for screen readers, which often change with the option's state. */
function shownLines(row: Element, shown: Set<Element>): string[] {
  let text = (row as HTMLElement).innerText ?? "";
  for (const each of row.querySelectorAll("*")) {
    const isWords = shown.has(each) && !ligatureOf(each);
    const unseen = isWords || !each.checkVisibility({ visibilityProperty: true }) ? "" : ownText(each);
    const at = unseen ? text.lastIndexOf(unseen) : -1;
    if (at !== -1) text = text.slice(0, at) + text.slice(at + unseen.length);
    // Two parts of a line may be set apart by padding alone.
    const next = each.nextSibling;
    if (next?.textContent && each.textContent && textRect(next).left - textRect(each).right > 2)
      text = text.replace(each.textContent + next.textContent, () => `${each.textContent} ${next.textContent}`);
  }
  const lines = row.shadowRoot && !text.trim() ? shownElements(row).map(ownText) : text.split("\n").map(normalize);
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** A column of a cascade may show only by an arrow at a row's end that it leads further. */
function endsInArrow(row: Element): boolean {
  const icon = [...row.querySelectorAll("svg")].at(-1);
  const isAtEnd = icon && icon.getBoundingClientRect().left > textRect(row).left + row.clientWidth / 2;
  return isAtEnd === true && /right/.test(shapeName(icon) ?? "");
}

function describeOption(
  row: Element,
  target: Element,
  field: Element,
  lines: string[],
  held?: HTMLOptionElement[],
): ListOption {
  // An open item of a menu or a tree may hold its children.
  const ownLines = row.querySelector("[role=treeitem],[role=menu],li") ? lines.slice(0, 1) : lines;
  const label = ownLines.join(" ") || computeName(new DomCache(true), row) || normalize(row.textContent);
  const aliases = [lines[0], row.ariaLabel, attribute(row, "data-value"), attribute(row, "value")].flatMap(
    (each) => each || [],
  );
  const isHeld =
    !held ||
    held.some((each) => [label, ...aliases].some((name) => name === each.value || name === normalize(each.label)));
  const isChecked =
    row.ariaChecked === "true" ||
    row.matches(".checked") ||
    checkboxOf(row)?.checked === true ||
    holds(row, "input:checked,[role=checkbox][aria-checked=true]");
  const isMarked = row.ariaSelected === "true" || row.matches("[class*='--selected']:not([role],[aria-selected])");
  const isInMenu =
    row.role === "menuitem" || (row.role !== "option" && !row.ariaChecked && row.closest("[role=menu]") !== null);
  const isInField = field.matches("[role=combobox],input") || row.matches("[class*=cascader i]");
  return {
    id: idOf(target),
    label,
    aliases,
    isSelected: isChecked || (isMarked && row.ariaChecked !== "false" && isHeld),
    isChecked,
    isDisabled: looksDisabled(row),
    isCommand: isInMenu && !isInField && !isOneOfSeveral(row),
    hasSubmenu: opensSubmenu(row) || endsInArrow(row),
    left: Math.round(row.getBoundingClientRect().left),
  };
}

/** Gives the items of a tree their paths, by their levels or their indents, and finds the arrows before those. */
function describeTree(rows: Element[], options: ListOption[]): void {
  const parents: { option: ListOption; indent: number }[] = [];
  const levelOf = (row: Element): number =>
    Number(row.ariaLevel ?? [...selfAndAncestors(row)].filter(({ role }) => role === "treeitem").length);
  const hasLevels = new Set(rows.filter(({ role }) => role === "treeitem").map(levelOf)).size > 1;
  let hasArrows = false;
  rows.forEach((row, index) => {
    const option = options[index]!;
    const around = [...selfAndAncestors(elementOf(option.id))];
    const item =
      around.find((each) => each.matches("[role=treeitem],[role=option][aria-level]")) ??
      around.find((each) => TREE_ITEM.test(attribute(each, "class") ?? ""));
    const parts = item ? shownElements(item) : [];
    const words = parts.find((each) => /[\p{L}\p{N}]/u.test(ownText(each)));
    if (!words) return;
    const textNode = [...words.childNodes].find((node) => node instanceof Text && node.data.trim());
    const { left, bottom } = textRect(textNode ?? words);
    const indent = hasLevels ? levelOf(row) * 10 : left;
    while (parents.length > 0 && parents.at(-1)!.indent > indent - 4) parents.pop();
    option.label = option.label.replace(/^[^\p{L}\p{N}]+ /u, "");
    // It is open if its children are on show, whatever it says.
    if (parents.length > 0) parents.at(-1)!.option.expanderId = undefined;
    parents.push({ option, indent });
    option.path = parents.map((each) => each.option.label);
    option.id = idOf(words);
    const isArrow = (each: Element): boolean => {
      const box = each.getBoundingClientRect();
      const isMark =
        each.matches("svg,i,button,img") || /pointer/.test(getComputedStyle(each).cursor) || ownText(each) !== "";
      return isMark && box.right <= left + 1 && box.top < bottom && !each.matches(NO_EXPANDERS);
    };
    const hasNone = item!.querySelector(":scope [class*=leaf i],:scope [class*=noop i]") !== null;
    const arrow = parts.find(isArrow);
    const mayExpand = arrow && (arrow.closest("button,[class*=switch i]") ?? EXPANDER.test(arrow.outerHTML));
    if ((row.ariaExpanded === "false" || mayExpand) && !hasNone) option.expanderId = idOf(arrow ?? words);
    hasArrows ||= arrow !== undefined;
  });
  // A leaf may call itself collapsed too, and a click on its words would pick it.
  for (const option of hasArrows ? options : []) if (option.expanderId === option.id) option.expanderId = undefined;
}

/** Takes each row with the element to click for it. */
export function describeOptions(rows: Map<Element, Element>, field: Element, shown: Set<Element>): ListOption[] {
  const held = heldBy(field);
  const options = [...rows].map(([row, target]) => describeOption(row, target, field, shownLines(row, shown), held));
  describeTree([...rows.keys()], options);
  return options;
}

export function isOneOfSeveral(row: Element): boolean {
  return (
    checkboxOf(row) !== undefined ||
    (row.role === "menuitemcheckbox" && !row.matches("[class*=cascader i]:not(:has([class*=checkbox i]))")) ||
    selfAndAncestors(row).some((each) => each.ariaMultiSelectable === "true") ||
    (row.matches("[role=option],[role=treeitem],[role=menuitem]:not([aria-haspopup]),li:not([role])") &&
      holds(row, "input[type=checkbox],[role=checkbox],[class*=checkbox i]"))
  );
}
