// Decides whether an element gets a line of its own and a ref, and what that line says.
import { withoutPasswords } from "../../../core/addresses.ts";
import { hasArea } from "../../../core/shared/geometry.ts";
import { descendants, ITEM, type OutlineNode } from "../../../core/shared/outline.ts";
import { normalize, truncate } from "../../../core/text.ts";
import { drawnToggle, toggleBefore } from "../../dom/drawn-toggle.ts";
import { idOf, refs } from "../../dom/registry.ts";
import { domStates, invitesPointer, isNativeToggle, isReadOnly, UNSTATED_SWITCH } from "../../dom/states.ts";
import { attribute, rootOf } from "../../dom/tree.ts";
import { clipsContent, isVisible } from "../../dom/visibility.ts";
import { editorFrame } from "../../input/editors.ts";
import { isCollapsedHeader } from "../collapsed.ts";
import { isStruck } from "../inline-marks.ts";
import { letters } from "../letters.ts";
import { withoutMarks } from "../names/caption.ts";
import type { NameLookup } from "../names/name-lookup.ts";
import { ownLabel, shownName, type ShownName } from "../names/shown-name.ts";
import { isSelectedByClass, isSelectedByColour } from "../unlabelled-hints.ts";
import type { Context } from "./context.ts";
import { linkTarget, propertiesOf, roleStates } from "./properties.ts";
import { isPainted, shapeOf } from "./shapes.ts";
import { LONGEST_NAME } from "./simplify.ts";

const SPACER = /(^|[\s_-])(spacer|divider)$/i;
const CONTROL =
  /^(button|link|textbox|searchbox|checkbox|radio|switch|combobox|listbox|option|menuitem.*|tab|treeitem|slider|spinbutton)$/;
/** Their content reads as well without them. */
const SILENT =
  /^(generic|none|presentation|paragraph|rowgroup|strong|emphasis|code|mark|time|su(b|per)script|insertion|caption|term|definition|separator|document)$/;
/** A row or a cell is named by its content, which is shown in its place. */
const TABLE_PART = /^(row|cell|gridcell|columnheader|rowheader)$/;
const TAG_WORDS = new Map([
  ["iframe", "iframe"],
  ["frame", "iframe"],
  ["canvas", "canvas"],
  ["video", "video"],
  ["audio", "audio"],
  ["summary", "clickable"],
]);

/** With more than these, an element that listens for clicks is a panel and no card. */
const TALLEST_CELL_PX = 60;
const MOST_INNER_CONTROLS = 8;

export interface Describing {
  names: NameLookup;
  listening: Set<Element | undefined>;
  origin: string;
  focused: Element | undefined;
  modal: Element | undefined;
  /** Editors that draw their own text: the element that takes the keys, by the one that is drawn in. */
  editors: Map<Element, Element>;
  showsShapes: boolean;
}

function giveRef(node: OutlineNode, element: Element): OutlineNode {
  return Object.assign(node, { id: idOf(element), ref: refs.numberOf(element) });
}

/** A toggle's other label has its words, and is enough. */
function isBareLabelOf(toggle: HTMLInputElement, label: Element): boolean {
  const hasWords = (each: Element): boolean => each.textContent.trim() !== "";
  return !hasWords(label) && [...toggle.labels!].some((each) => hasWords(each) && isVisible(each));
}

/** A label without words only draws its toggle, which has a line already. */
function isInBareLabel(element: Element): boolean {
  const label = element.parentElement?.closest("label");
  return !!label?.control && isNativeToggle(label.control) && label.textContent.trim() === "";
}

/** The checkbox or radio button that a label stands in for, as it cannot be seen itself. */
export function hiddenToggleOf(element: Element): HTMLInputElement | undefined {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  return control && isNativeToggle(control) && !isVisible(control) ? control : undefined;
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (!clipsContent(element, style) || element.matches("textarea,select,input")) return false;
  const canScroll = (overflow: string): boolean => overflow === "auto" || overflow === "scroll";
  return (
    (canScroll(style.overflowY) && element.scrollHeight > element.clientHeight + 4) ||
    (canScroll(style.overflowX) && element.scrollWidth > element.clientWidth + 4)
  );
}

function takesClicks(
  element: Element,
  style: CSSStyleDeclaration,
  around: Context,
  { listening }: Describing,
): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if (element instanceof HTMLLabelElement && element.control && isVisible(element.control)) return false;
  if (around.inControl && !ownLabel(element)) return false;
  if (!around.hasPointer && invitesPointer(style)) return true;
  if (attribute(element, "draggable") === "true" || /^\d/.test(attribute(element, "tabindex") ?? "")) return true;
  if (!listening.has(element)) return false;
  // A listener on a large part of the page is there for what is inside.
  const { width, height } = element.getBoundingClientRect();
  return width * height < (innerWidth * innerHeight) / 2 || !element.querySelector("a[href],button,input,select");
}

export function pdfAddress(element: Element): string | undefined {
  if (!/^(embed|object|iframe)$/.test(element.localName)) return undefined;
  const { src, data, type, contentDocument } = element as Partial<HTMLEmbedElement & HTMLObjectElement>;
  const url = src || data || "";
  const isPdf =
    [type, contentDocument?.contentType].includes("application/pdf") ||
    /^[^?#]*\.pdf($|[?#])|^data:application\/pdf/i.test(url);
  if (!isPdf) return undefined;
  return url.startsWith("data:") ? "data:application/pdf,…" : withoutPasswords(url);
}

/** One line for an editor that draws its own text. Its ref is that of the element which takes the keys. */
export function describeEditor(proxy: Element, { names, focused }: Describing): OutlineNode {
  const name = names.name(proxy, "textbox");
  const caption = name ? undefined : names.captions.of(editorFrame(proxy), "field")?.text;
  const node: OutlineNode = { role: "textbox", name: name || (caption && withoutMarks(caption)), caption, states: {} };
  if (isReadOnly(proxy)) node.states!.readonly = true;
  if (proxy === focused) node.states!.focused = true;
  return giveRef(node, proxy);
}

/** An empty cell may turn into a field when it is clicked. */
function fillsCell(element: Element): boolean {
  const cell = element.parentElement;
  if (cell?.childElementCount !== 1 || !cell.parentElement?.textContent.trim()) return false;
  const isFilled = element.clientWidth > cell.clientWidth * 0.8 && element.clientHeight > cell.clientHeight * 0.5;
  return isFilled && cell.clientHeight < TALLEST_CELL_PX && (cell.localName === "td" || isPainted(cell));
}

/** A `clickable` that is only a wrapper, or an area with a listener and nothing to see, needs no line. */
export function isNeedless(
  node: OutlineNode,
  element: Element,
  style: CSSStyleDeclaration,
  content: OutlineNode[],
): boolean {
  // A widget may park the focus on a link that has no size, no words and no target.
  if (node.role === "link" && !node.name && !node.url && content.length === 0)
    return element.clientWidth === 1 && element.clientHeight <= 1;
  const input = node.role === "clickable" && !node.name && toggleBefore(element);
  // The input has its own line, and is large enough to take the click.
  if (input && input.clientWidth > 8) return isVisible(input);
  if (!node.name && content.length === 0 && SPACER.test(attribute(element, "class") ?? "")) return true;
  const [only] = content;
  const isOwn = (state: string): boolean => state !== "focused" && !(content.length === 1 && only!.states?.[state]);
  const hasState = Object.keys(node.states ?? {}).some(isOwn);
  if (node.role !== "clickable" || element.localName === "summary" || hasState) return false;
  if (content.length === 1 && only!.id !== undefined && CONTROL.test(only!.role))
    return !node.name || letters(node.name) === letters(only!.name ?? "");
  if (node.name || invitesPointer(style)) return false;
  if (content.length === 0)
    return (
      /resize$/.test(style.cursor) ||
      style.pointerEvents === "none" ||
      !(isPainted(element) || fillsCell(element)) ||
      element.matches("[aria-hidden=true],[role=presentation]")
    );
  const refs = descendants(content)
    .filter(({ id }) => id !== undefined)
    .take(MOST_INNER_CONTROLS + 1)
    .toArray();
  const hasOwnWords = content.some(({ id, role }) => id === undefined && /^(text|heading|img)$/.test(role));
  const fillsDialog = element.matches(":is(dialog,[role$=dialog])>:only-child");
  return refs.length > MOST_INNER_CONTROLS || (refs.length > 0 && (!hasOwnWords || fillsDialog));
}

/** Measuring every button would slow down a long table, so a button needs a hint in its markup. */
function mayBeDrawnToggle(element: Element, role: string): boolean {
  if (role === "clickable") return element.localName !== "summary";
  if (role === "switch") return element.matches(UNSTATED_SWITCH);
  if (role !== "button" || element.hasAttribute("aria-pressed") || element.hasAttribute("aria-expanded")) return false;
  return (
    /check|switch|toggle|radio|rounded-full/i.test(attribute(element, "class") ?? "") ||
    element.hasAttribute("data-state")
  );
}

function firstThatHolds(conditions: Record<string, unknown>): string | undefined {
  for (const key in conditions) if (conditions[key]) return key;
  return undefined;
}

/** The element's line, without its content. Undefined for an element that is only a wrapper. */
export function describe(
  element: Element,
  style: CSSStyleDeclaration,
  around: Context,
  page: Describing,
): OutlineNode | undefined {
  const tag = element.localName;
  const stated = page.names.role(element);
  const aria = stated && !SILENT.test(stated) && !/frame$/.test(tag) ? stated : undefined;
  const toggle = hiddenToggleOf(element);
  if (toggle && isBareLabelOf(toggle, element)) return undefined;
  const isEditable =
    (element.hasAttribute("contenteditable") || element === document.body) &&
    (element as HTMLElement).isContentEditable;
  const isScrollable = scrolls(element, style);
  const isClickable =
    !(aria && CONTROL.test(aria)) &&
    (toggle !== undefined || (takesClicks(element, style, around, page) && !isInBareLabel(element))) &&
    (style.display === "contents" || hasArea(element.getBoundingClientRect()) || element.childElementCount > 0);
  const pdf = pdfAddress(element);
  const shape = page.showsShapes ? shapeOf(element, style) : undefined;
  const word = pdf ? "pdf" : TAG_WORDS.get(tag);
  const otherRoles = {
    editable: isEditable,
    overlay: element === page.modal,
    scrollable: isScrollable,
    clickable: isClickable,
    shape,
    deletion: isStruck(style),
  };
  const role = aria ?? word ?? firstThatHolds(otherRoles);
  if (!role) return undefined;

  const hasRef =
    CONTROL.test(role) || isClickable || isEditable || isScrollable || !!word || !!shape || element === page.modal;
  const isUnnamed = TABLE_PART.test(role) && (element.ariaLabel ?? role) === role;
  const { name, caption }: ShownName = isUnnamed
    ? { name: "" }
    : shownName(page.names, element, role, around.isAriaHidden);
  const drawn = !toggle && mayBeDrawnToggle(element, role) ? drawnToggle(element) : undefined;
  const states: NonNullable<OutlineNode["states"]> = {
    ...(aria && roleStates(page.names.states(element, aria))),
    ...(toggle && { type: toggle.type, ...roleStates(domStates(toggle, toggle.type)) }),
    ...(drawn && { ...(role !== drawn.type && { type: drawn.type }), ...roleStates({ checked: drawn.checked }) }),
    ...((hasRef || element.hasAttributes()) && propertiesOf(element, name)),
    ...shape,
  };
  const isChoice = hasRef ? !element.matches("input,textarea,select") && !isEditable : ITEM.test(role);
  const declaresState = states.selected ?? states.checked ?? states.pressed ?? states.current ?? states.expanded;
  const looksSelected = (): boolean =>
    isSelectedByClass(element) || (role === "clickable" && isSelectedByColour(element, style));
  if (isChoice && !declaresState && !drawn && looksSelected()) states.selected = true;
  if (hasRef && /^(clickable|heading|button)$/.test(role) && !states.expanded && isCollapsedHeader(element))
    states.collapsed = true;
  if (hasRef && /^(grab|move)$/.test(style.cursor) && !around.hasPointer) states.draggable = true;
  if (isScrollable && role !== "scrollable") states.scrollable = true;
  if (isEditable && role !== "editable" && role !== "textbox") states.editable = true;
  if (role !== "deletion" && isStruck(style)) states.struck = true;
  if (element === page.modal) states.modal = true;
  if (element === page.focused && hasRef && role !== "iframe") states.focused = true;
  if (hasRef && around.isInert) states.inert = true;
  else if (aria && around.isAriaHidden && (hasRef || name) && !page.modal) states["aria-hidden"] = true;

  const node: OutlineNode = { role };
  if (name) node.name = truncate(name, 1000);
  if (caption) node.caption = caption;
  if (name && /^((radio)?group|tablist)$/.test(role)) node.groupId = idOf(element);
  if (Object.keys(states).length > 0) node.states = states;
  if (tag === "a" || tag === "area") node.url = linkTarget(element, page.origin);
  if (pdf) node.url = pdf;
  if (isChoice && element.hasAttribute("class")) node.classes = attribute(element, "class")!;
  return hasRef ? giveRef(node, element) : node;
}

/** The links of an image map, which are not drawn themselves. */
export function describeAreas(image: HTMLImageElement, { origin }: Describing): OutlineNode[] {
  const areas = rootOf(image).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);
  return [...areas].map((area) =>
    giveRef({ role: "clickable", name: normalize(attribute(area, "alt") ?? ""), url: linkTarget(area, origin) }, area),
  );
}

/** Pages hide a file input behind a button of their own, and `setInputFiles` needs the input. */
export function describeHiddenFileInput(input: Element, { names }: Describing): OutlineNode {
  const { name, caption } = shownName(names, input, "button", true);
  return giveRef({ role: "button", name, caption, states: { ...propertiesOf(input, name), hidden: true } }, input);
}

const MOST_OPTIONS = 25;

/** The options of a `<select>`, or the suggestions of an input. */
export function describeOptions(field: Element, isList: boolean, wantsAll: boolean): OutlineNode[] {
  const source = field instanceof HTMLSelectElement ? field : (field as HTMLInputElement).list;
  const all = [...(source?.options ?? [])].filter((option) => getComputedStyle(option).display !== "none");
  const isWhole = wantsAll || all.length <= MOST_OPTIONS + 5;
  const nodes = (isWhole ? all : all.slice(0, MOST_OPTIONS)).map((option) => {
    const states = roleStates({
      disabled: option.matches(":disabled") && !field.matches(":disabled"),
      selected: isList && option.selected,
    });
    const group = option.closest("optgroup")?.label;
    if (group) states.group = truncate(normalize(group), LONGEST_NAME);
    const name = truncate(normalize(source === field ? option.label : option.value), LONGEST_NAME);
    const node = {
      role: "option",
      name,
      states,
      text: source === field || option.label === option.value ? undefined : normalize(option.label),
    };
    return isList ? giveRef(node, option) : node;
  });
  return isWhole ? nodes : [...nodes, { role: "option", unread: all.length - MOST_OPTIONS }];
}
