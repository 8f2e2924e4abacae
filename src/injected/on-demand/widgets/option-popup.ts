// Finds the options of a custom dropdown: by their roles or, without any, as the lines of text that have appeared.
import type { Blocked } from "../../../core/blocked.ts";
import { hasArea, meets } from "../../../core/shared/geometry.ts";
import type { Labelled } from "../../../core/shared/option-matching.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { invitesPointer } from "../../dom/states.ts";
import {
  flatContains,
  flatParent,
  focusedElement,
  preview,
  referencedElements,
  selfAndAncestors,
} from "../../dom/tree.ts";
import { clipsContent, isVisible, shownElements, textRect } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { unusable } from "../../input/forms.ts";
import { takesTags } from "../../input/leaving.ts";
import { changesInAFrame } from "../../pending-work.ts";
import { boxOf, isConfirmation, isNear, liesOn, LISTS, OPTIONS, SHUT_LISTS, surfaceOf, layerOf } from "../popups.ts";
import { isChip, triggerOf, TRIGGERS } from "./dropdown.ts";
import { describeOptions, isOneOfSeveral, type ListOption } from "./options.ts";

export interface OptionList {
  options: ListOption[];
  isMultiple: boolean;
  /** A field in which typing narrows the list. */
  searchId?: number;
  /** The small fields and selects that have appeared, as those for the parts of a time are. */
  inputIds: number[];
  /** The pop-up's OK. */
  confirmId?: number;
  /** For a list that scrolls: where it is, its window, and its greatest offset. */
  scroll?: { offset: number; window: number; end: number };
}

const SEARCHES =
  ":is(input:not([type=password],[type=number],[type*=date],[type=time]),textarea,[contenteditable]):read-write:not([inputmode=none])";
/** To click one of these would do more than open a list. */
const NO_DROPDOWNS =
  "textarea,:is(a[href]:not([href^='#']),button[type=submit]):not([aria-haspopup],[aria-expanded]),input:is([type=checkbox],[type=radio],[type=file],[type=submit])";
const OPENS_LIST = "input,:read-write,[role=combobox],[aria-haspopup],[aria-expanded]";
/** A dropdown may hide its value and its placeholder as it opens. */
const MOST_REPLACED = 4;
const NEAR_PX = 80;
const WIDEST_PART_PX = 110;
/** How many frames a list may take to draw the options that have come into view. */
const DRAWING_FRAMES = 20;
/** What a list says in place of options. */
const NOTICE =
  /^(no (options?|results?|data|match(es)?|items?)\b|no (\w+ ){1,2}found|nothing found|(loading|searching)\W*$)/i;

let shownBefore = new Set<Element>();
let scroller: Element | undefined;
let drawnRows: Element[] = [];
let hasExpanded = false;
let hasOptionRoles = false;
let hasFloated = false;

function controlledBy(field: Element): Element[] {
  const owners = [field, field.closest("[role=combobox]") ?? field];
  return owners.flatMap((each) => ["aria-controls", "aria-owns"].flatMap((name) => referencedElements(each, name)));
}

export interface Dropdown {
  id: number;
  surfaceId: number;
  isOpen: boolean;
  /** It is the list itself, with nothing to open or close. */
  isList: boolean;
  /** It is a field, which shows what is chosen. A button may not. */
  showsValue: boolean;
  /** It looks like a field that makes a tag of any text. */
  takesTags: boolean;
  /** Set for an input with a `<datalist>`. */
  suggestions?: Labelled[];
}

/** A button fits its words. A field has a border, and room for a longer value. */
function looksLikeField(field: Element): boolean {
  if (field.matches(`[role=combobox],[aria-haspopup=listbox],input,:read-write,:is(${LISTS}):has([aria-selected])`))
    return true;
  const words = shownElements(field).find(ownText);
  // An empty one may be drawn by what is around it.
  if (!words) return field.clientWidth > 2 * NEAR_PX;
  const hasRoom = field.clientWidth > textRect(words).width + NEAR_PX;
  const isFrame = (each: Element): boolean =>
    each.clientWidth > field.clientWidth - 8 && parseFloat(getComputedStyle(each).borderBottomWidth) > 0;
  return hasRoom && getComputedStyle(field).textAlign !== "center" && shownElements(boxOf(field)).some(isFrame);
}

/** From here on, what appears counts as its pop-up. */
export function beginChoosing(elementId: number, force?: boolean): Dropdown | Blocked {
  const field = triggerOf(elementOf(elementId));
  if (field.matches(NO_DROPDOWNS)) throw new Error(`${preview(field)} is not a <select>, a dropdown or a menu`);
  const obstacle = unusable(isVisible(field) ? field : (flatParent(field) ?? field), force);
  if (obstacle) return obstacle;
  const surfaceId = idOf(surfaceOf(field));
  shownBefore = new Set(shownElements());
  hasExpanded = false;
  hasOptionRoles = false;
  hasFloated = false;
  const datalist = field instanceof HTMLInputElement ? field.list : null;
  const isList = field.matches(LISTS) && !field.matches(`${SHUT_LISTS},[aria-expanded=false]`);
  const expandable = field.closest("[aria-expanded]");
  return {
    id: idOf(field),
    surfaceId,
    isOpen: isList || (expandable?.ariaExpanded === "true" && expandable.matches(TRIGGERS)),
    isList,
    showsValue: looksLikeField(field),
    takesTags: takesTags(field),
    suggestions: datalist
      ? [...datalist.options].map(({ value, label }) => ({ label: value, aliases: [label] }))
      : undefined,
  };
}

/** The line that a text belongs to. */
function rowOf(holder: Element, within: Set<Element>): Element {
  const around = [...selfAndAncestors(holder)].filter((each) => within.has(each));
  const lineHeight = textRect(holder).height * 1.8;
  return (
    around.slice(0, 4).find((each) => each.matches("li,a,button,label,tr,[aria-selected],[data-value]")) ??
    around.findLast((each, index) => index < 4 && hasArea(textRect(each)) && textRect(each).height < lineHeight) ??
    holder
  );
}

/** A button may as well sort a table or turn a page, whose new lines take the place of others and are no options. */
function arePopup(rows: Element[], field: Element, shown: Element[]): boolean {
  const list = selfAndAncestors(rows[0]).find((each) => flatContains(each, rows.at(-1)));
  if (!list || (rows.length > 1 && layerOf(list, field))) return true;
  return [...shownBefore.difference(new Set(shown))].filter(ownText).length < MOST_REPLACED;
}

function findRows(field: Element, shown: Element[]): Map<Element, Element> {
  const lists = [...controlledBy(field), field];
  const isOpen = field.closest("[aria-expanded]")?.ariaExpanded === "true";
  // Once it has closed again, text that has appeared is its new value. Some fields never say that they are open.
  if (hasExpanded && !isOpen) return new Map();
  hasExpanded ||= isOpen;
  // What it names may be only a stand-in for screen readers, beside the list that is drawn.
  const layers = isOpen ? controlledBy(field).flatMap((list) => layerOf(list, field, 4) ?? []) : [];
  const belongs = (each: Element, roots: Element[]): boolean =>
    !shownBefore.has(each) || roots.some((root) => flatContains(root, each));
  const stated = shown.filter(
    (each) =>
      each.matches(OPTIONS) &&
      each !== field &&
      (each.role !== "tab" || field.role === "tablist") &&
      !isChip(each, field) &&
      !(each.role === "option" && each.closest("[role=treeitem]")),
  );
  const own = stated.filter((each) => belongs(each, lists));
  // Options around an input are the chips of another field.
  const mayBeOpenAlready = (row: Element): unknown =>
    (row.role === "option" && !row.closest(LISTS)?.querySelector("input:read-write")) ||
    (field.localName === "button" && layerOf(row, field, isOpen ? 10 : 4));
  const found =
    own.length > 0 || controlledBy(field).length > 0
      ? own
      : stated.filter((each) => mayBeOpenAlready(each) && isNear(each.closest(LISTS) ?? each, field, NEAR_PX));
  // Where options have roles, other text that appears later is not one: it may be a dialog that a choice has opened.
  hasOptionRoles ||= own.length > 0;
  if (found.length > 0 || hasOptionRoles) return new Map(found.map((each) => [each, each]));
  const appeared = new Set(shown.filter((each) => belongs(each, layers)));
  const box = boxOf(field);
  const rows = new Map<Element, Element>();
  const redrawn = new Set([...shownBefore].flatMap((each) => (each.isConnected ? [] : ownText(each))));
  for (const holder of appeared) {
    if (
      !/[\p{L}\p{N}]/u.test(ownText(holder)) ||
      holder.localName === "slot" ||
      NOTICE.test(ownText(holder)) ||
      isConfirmation(holder.closest("button") ?? holder) ||
      holder.closest("[role=status],[role=alert],[aria-live]:not([aria-live=off])") ||
      // Some libraries call every pop-up a tooltip.
      (holder.closest("[role=tooltip]") && !invitesPointer(getComputedStyle(holder)))
    )
      continue;
    const popup = [...selfAndAncestors(holder)].findLast((each) => appeared.has(each))!;
    const layer = layerOf(holder, field);
    // A value or a label may float over the field itself.
    const floats = layer && flatContains(box, layer) && liesOn(holder, box) ? undefined : layer;
    // A value or a chip stands beside the input, or on a line above it.
    const own = holder.getBoundingClientRect();
    const input = field.getBoundingClientRect();
    const isInField = !floats && (meets(own, input) || (flatContains(box, holder) && own.bottom <= input.bottom + 4));
    const row = rowOf(holder, appeared);
    const isBeside = floats ?? [popup, flatParent(popup) ?? popup].find((each) => isNear(each, field, NEAR_PX));
    // A toast or a bar may come up meanwhile, far from the field.
    if (floats && popup.textContent.trim() === row.textContent.trim() && !isNear(floats, field, NEAR_PX)) continue;
    // A choice may bring further fields into the form, whose labels are no options.
    if (isInField || !isBeside || (!layer && (hasFloated || redrawn.has(ownText(holder))))) continue;
    if (box.getBoundingClientRect().width > 0 && !rows.has(row)) rows.set(row, holder);
  }
  if (!field.matches(OPENS_LIST) && !arePopup([...rows.keys()], field, shown)) return new Map();
  hasFloated ||= rows.size > 1 && rows.values().every((holder) => layerOf(holder, field));
  return rows;
}

function isForTwoDigits(field: Element): boolean {
  if (field instanceof HTMLSelectElement)
    return [...field.options].every(({ label }) => /^\s*[\d-]{0,2}\s*$/.test(label));
  const isSmall = field.matches("input:read-write") && field.clientWidth < WIDEST_PART_PX;
  return isSmall && /^[\d-]{0,2}$/.test((field as HTMLInputElement).value);
}

export function readOptions(fieldId: number): OptionList {
  const given = elementOf(fieldId);
  // A click may replace the field with an input.
  const field = given.isConnected ? given : (focusedElement() ?? given);
  const shown = shownElements();
  const rows = findRows(field, shown);
  drawnRows = [...rows.keys()];
  // The first may be a chip that has the role of an option.
  const first = drawnRows[0];
  const last = drawnRows.at(-1);
  scroller = selfAndAncestors(first && flatParent(first), 6).find(
    (each) =>
      each.scrollHeight > each.clientHeight + 8 &&
      !flatContains(each, flatParent(field)) &&
      clipsContent(each, getComputedStyle(each)),
  );
  const searches = [
    focusedElement(),
    field,
    field.querySelector(SEARCHES),
    ...shown.filter((each) => !shownBefore.has(each)),
  ];
  const search = searches.find(
    (each) => each?.matches(SEARCHES) && (flatContains(boxOf(field), each) || !shownBefore.has(each)),
  );
  const inputs = shown.filter((each) => !shownBefore.has(each) && isForTwoDigits(each));
  const popup = [...selfAndAncestors(first ?? inputs[0])].findLast(
    (each) => !shownBefore.has(each) && !flatContains(each, field),
  );
  const isOk = (each: Element): boolean => isConfirmation(each) && !each.closest(OPTIONS) && flatContains(popup!, each);
  const confirm = popup && shown.find(isOk);
  return {
    options: describeOptions(rows, field, new Set(shown)),
    inputIds: inputs.map(idOf),
    confirmId: confirm && idOf(confirm),
    isMultiple: [first, last].some((row) => row && isOneOfSeveral(row)),
    searchId: search ? idOf(search) : undefined,
    scroll: scroller && {
      offset: scroller.scrollTop,
      window: scroller.clientHeight,
      end: scroller.scrollHeight - scroller.clientHeight,
    },
  };
}

function coversWindow(list: Element): boolean {
  const { top, bottom } = list.getBoundingClientRect();
  const boxes = drawnRows.map((row) => row.getBoundingClientRect());
  return (
    boxes.some((box) => box.top < top + NEAR_PX && box.height > 0) && boxes.some((box) => box.bottom > bottom - NEAR_PX)
  );
}

export async function scrollOptions(offset: number): Promise<void> {
  scroller?.scrollTo({ top: offset, behavior: "instant" });
  for (let frames = 1; !(await changesInAFrame()) && frames < DRAWING_FRAMES; frames++)
    if (frames >= 2 && (!scroller || coversWindow(scroller))) return;
}

/** Whether several texts have gone since the start, and if so, counts what is shown now as the start. */
export function hasClosedSomething(): boolean {
  const shown = new Set(shownElements());
  const gone = [...shownBefore.difference(shown)].filter((each) => ownText(each));
  shownBefore = shown;
  return gone.length > 1;
}
