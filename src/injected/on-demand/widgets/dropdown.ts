// What a custom dropdown shows as chosen: its value, its chips, and the `<select>` behind it.
import { hasArea, meets, type Point } from "../../../core/shared/geometry.ts";
import { normalize } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { onWhite } from "../../dom/drawn-toggle.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { controlOf, invitesPointer } from "../../dom/states.ts";
import { flatContains, flatParent, selfAndAncestors } from "../../dom/tree.ts";
import { elementAt, isConcealed, isVisible, shownElements, textRect } from "../../dom/visibility.ts";
import { drawnText, ownText, textHolders } from "../../dom/visible-text.ts";
import { type Identity, identityOf } from "../../input/forms.ts";
import { replacementOf } from "../../input/select.ts";
import { shapeName } from "../icon-shapes.ts";
import { boxOf, comboboxBeside, LISTS, OPTIONS, layerOf, SHUT_LISTS } from "../popups.ts";

export const TRIGGERS = "[role=combobox],[aria-haspopup]:not([aria-haspopup=false]),input:not([type=hidden]),button";
const TYPED = "input:read-write,[contenteditable]:read-write";
const MESSAGES = "[role=alert],[role=status],[role=tooltip],[aria-live]:not([aria-live=off],[role=combobox])";
const WORD = /[\p{L}\p{N}]/u;

export interface Chip {
  label: string;
  removeId: number;
}

export interface Choice {
  /** What a person takes for its value or values. */
  values: string[];
  /** All that it shows but a placeholder, in pieces. */
  texts: string[];
  /** The text of its input. */
  typed: string;
  placeholder: string;
  chips: Chip[];
  /** The texts that are drawn alike, as chips are whose remove buttons cannot be found. */
  alike: string[][];
  /** The texts on its line or above it, where no list of options is. */
  nearTexts: string[];
  hasPlaceholder: boolean;
  /** What the form will send, if it stands in for a hidden `<select multiple>`. */
  held?: string[];
  /** The same for a `<select>` of one choice, which may have other labels. */
  heldOne?: string;
  /** That of the `<select>`. */
  identity?: Identity;
}

/** The element that opens the dropdown which `element` is, labels, holds or is hidden behind. */
export function triggerOf(element: Element): Element {
  const control = controlOf(element);
  // A button may draw its value with an input.
  const button = control.matches("input:read-only") && control.closest(`button,${SHUT_LISTS}`);
  if (button) return button;
  if (control instanceof HTMLInputElement && !isVisible(control)) {
    const beside = [control.previousElementSibling, control.nextElementSibling];
    const entry = beside.map((each) => each?.querySelector(TYPED)).find(Boolean);
    if (entry) return entry;
  }
  const widget = (control instanceof HTMLSelectElement && replacementOf(control)) || control;
  if (widget.matches(`${TRIGGERS},${LISTS}`)) return widget;
  // A search field in a pop-up that is closed is no trigger.
  const box = hasArea(widget.getBoundingClientRect()) ? widget.getBoundingClientRect() : textRect(widget);
  const inside = new DomCache(true)
    .queryAll(widget, `${TRIGGERS},${LISTS},${TYPED}`)
    .filter((each) => isVisible(each) && each.ariaHidden !== "true" && meets(each.getBoundingClientRect(), box));
  const kinds = ["[role=combobox]", `input,${TYPED}`, "*"].map((kind) => inside.filter((each) => each.matches(kind)));
  const best = kinds.find(({ length }) => length > 0) ?? [];
  // A small button with words, in a field that takes clicks itself, is a chip.
  const mayBeChip = (each: Element): boolean =>
    each.matches("button:not([role=combobox],[aria-haspopup],[aria-expanded])") &&
    invitesPointer(getComputedStyle(widget)) &&
    each.clientWidth * 2 < box.width &&
    WORD.test(drawnText(each));
  return best.length === 1 && !mayBeChip(best[0]!) ? best[0]! : widget;
}

function hiddenSelectOf(field: Element): HTMLSelectElement | undefined {
  const box = boxOf(field);
  const select = selfAndAncestors(field, 4)
    .filter((each) => flatContains(box, each))
    .flatMap((each) => [...each.querySelectorAll("select"), each.previousElementSibling])
    .find((each) => each instanceof HTMLSelectElement);
  return select && (!isVisible(select) || isConcealed(select)) ? select : undefined;
}

export function heldBy(field: Element): HTMLOptionElement[] | undefined {
  const select = hiddenSelectOf(field);
  const held = select?.multiple ? [...select.selectedOptions] : undefined;
  // Values alone do not say which labels they stand for.
  return held?.every(({ label }) => label !== "") ? held : undefined;
}

/** Some fields give their chips the role of options. */
export function isChip(option: Element | null, field: Element): boolean {
  if (field.localName === "input" && option?.closest(LISTS)?.contains(field)) return true;
  if (!option || !field.matches(`[role=combobox],${SHUT_LISTS}`)) return false;
  if (field.ariaControlsElements?.some((list) => list.role === "listbox" && list.contains(option))) return false;
  const own = option.getBoundingClientRect();
  const { top, bottom } = field.getBoundingClientRect();
  const isInField = flatContains(field, option)
    ? option.ariaSelected === "true"
    : own.top < bottom - 4 && own.bottom > top + 4 && flatContains(boxOf(field), option);
  return isInField && !layerOf(option, field);
}

/** Whether it has text that can be a value: none of a list, a label, a message or an icon font. */
function holdsValue(element: Element, field: Element): boolean {
  const label = element.closest("label");
  const isLabel = label === element || (label !== null && !label.contains(field));
  return (
    WORD.test(ownText(element)) &&
    !isLabel &&
    !ownText(element).endsWith(":") &&
    !element.matches(`${TYPED},kbd,kbd *`) &&
    flatContains(element.closest(MESSAGES) ?? field, field) &&
    (!element.closest(`${OPTIONS},${LISTS}`) || isChip(element.closest(OPTIONS), field)) &&
    !/icon|symbols/i.test(getComputedStyle(element).fontFamily.split(",")[0]!)
  );
}

/** Some libraries draw the value in the placeholder's element, in a stronger colour or in that of typed text. */
function isPlaceholder(element: Element, field: Element): boolean {
  if (element.closest("[data-placeholder=''],[data-placeholder=true],[data-placeholder-shown]")) return true;
  const { color } = getComputedStyle(element);
  if (field.localName === "input" && getComputedStyle(field).color === color) return false;
  const grey = onWhite(color).reduce((sum, channel) => sum + channel / 3, 0);
  const isFaint = Math.abs(grey - 150) < 70;
  return isFaint && element.closest("[class*=placeholder i],.default") !== null;
}

/** The field's own face, without what stands beside it: the nearest element that has its text or draws its border. */
function faceOf(field: Element, box: Element): Element {
  const isFace = (element: Element): boolean => {
    const { borderBottomWidth, boxShadow } = getComputedStyle(element);
    const hasBorder = element.clientWidth > 20 && (parseFloat(borderBottomWidth) > 0 || boxShadow !== "none");
    return element === box || hasBorder;
  };
  const hasValue = shownElements(field).some((each) => holdsValue(each, field));
  return hasValue ? field : selfAndAncestors(field).find(isFace)!;
}

function chipsOf(field: Element, holders: Element[]): Chip[] {
  const isRemover = (each: Element): boolean =>
    /^([^\p{L}\p{N}]*|remove( item)?|cancel|close)$/iu.test(drawnText(each)) &&
    /remove|delete|close|cancel|dismiss|\b(cross|times|xmark)\b|[×✕✖]/i.test(
      [
        each.outerHTML.slice(0, 400),
        each.localName === "svg" && shapeName(each),
        ...["::before", "::after"].map((part) => getComputedStyle(each, part).content),
      ].join(),
    );
  return holders.flatMap((holder) => {
    const label = ownText(holder);
    const isOnlyChip = (chip: Element): boolean =>
      !flatContains(chip, field) &&
      !chip.querySelector("input") &&
      /^([×✕✖]|remove( item)?|cancel|close)?$/i.test(normalize(drawnText(chip).replace(label, "")));
    const remover = selfAndAncestors(holder, 5)
      .filter(isOnlyChip)
      .flatMap((chip) => shownElements(chip))
      .find((each) => !flatContains(each, holder) && !each.querySelector("slot") && isRemover(each));
    return remover && !holder.matches("button,i") ? { label, removeId: idOf(remover) } : [];
  });
}

/** Null if it has left the page. */
export function readChoice(id: number): Choice | null {
  const field = triggerOf(elementOf(id));
  if (!field.isConnected) return null;
  const box = boxOf(field);
  const face = faceOf(field, box);
  const line = field.getBoundingClientRect();
  const holders = textHolders(box).filter((each) => holdsValue(each, field));
  const isOnFace = (each: Element): boolean => {
    const rect = each.getBoundingClientRect();
    const isCaption = field.ariaLabelledByElements?.includes(each) && !flatContains(field, each);
    const isOnLine = face !== box || face === field || (rect.top < line.bottom && rect.bottom > line.top);
    return meets(rect, face.getBoundingClientRect()) && isOnLine && !isCaption && !isPlaceholder(each, field);
  };
  const input = field.matches(`input,${TYPED}`)
    ? field
    : (field.querySelector(field.localName === "button" ? "input[readonly]" : TYPED) ?? comboboxBeside(field));
  // An input that is there only for screen readers may name the option that was last pointed at.
  const isSeen = input && !selfAndAncestors(input, 2).some(isConcealed);
  const typed = isSeen ? normalize(input instanceof HTMLInputElement ? input.value : input.textContent) : "";
  // Beside an input that shows its text or its placeholder, other words are a prefix, a unit or a hint.
  const isPrompting =
    isSeen &&
    input.clientWidth > 1 &&
    input.matches(":read-write:placeholder-shown[placeholder]:not([placeholder=''],[placeholder=' '])");
  const texts = typed || isPrompting ? [] : holders.filter(isOnFace).map(ownText);
  const isByField = (each: Element): boolean => each.getBoundingClientRect().top < line.bottom && !layerOf(each, field);
  const nearTexts = holders.filter(isByField).map(ownText);
  const chips = chipsOf(field, holders);
  const held = heldBy(field)?.map(({ label, value }) =>
    chips.some((chip) => chip.label === value) ? value : normalize(label),
  );
  const single = [texts.join(" ") || typed].filter(Boolean);
  const values = held ?? (chips.length > 0 ? chips.map(({ label }) => label) : single);
  const select = hiddenSelectOf(field);
  const isBlank = select?.value === "" && select.length > 1 && values.length === 0;
  const heldOne = isBlank ? "" : select?.selectedOptions[0]?.label || undefined;
  const identity = select && identityOf(select);
  const lookOf = (each: Element): string => `${each.localName} ${each.className} ${each.parentElement?.className}`;
  const alike = [...Map.groupBy(holders, lookOf).values()].map((group) => group.map(ownText));
  const hasPlaceholder = holders.some((each) => isPlaceholder(each, field));
  const placeholder = isPrompting ? normalize((input as HTMLInputElement).placeholder) : "";
  return { values, texts, typed, placeholder, chips, alike, nearTexts, held, heldOne, identity, hasPlaceholder };
}

/** How many elements have exactly this text, outside lists of options, messages and sentences. */
export function countShown(text: string): number {
  return shownElements().filter(
    (each) =>
      ownText(each) === text && !each.closest(`${OPTIONS},${MESSAGES}`) && !WORD.test(ownText(flatParent(each)!)),
  ).length;
}

/** Where to click a field whose middle is taken by a chip, which a click may remove. Null if the middle will do. */
export function spotBesideChips(fieldId: number, surfaceId: number): Point | null {
  const surface = elementOf(surfaceId);
  const chips = (readChoice(fieldId)?.chips ?? []).map(({ removeId }) => flatParent(elementOf(removeId))!);
  const { left, top, width, height } = surface.getBoundingClientRect();
  const isFree = ({ x, y }: Point): boolean => {
    const around = selfAndAncestors(elementAt(left + x, top + y)).toArray();
    const inside = around.slice(0, around.indexOf(surface));
    return (
      around.includes(surface) && !inside.some((each) => chips.includes(each) || each.matches("button,[role=button]"))
    );
  };
  if (chips.length === 0 || isFree({ x: width / 2, y: height / 2 })) return null;
  const spots = [0.6, 0.7, 0.8, 0.4, 0.3, 0.2].map((share) => ({ x: width * share, y: height / 2 }));
  return [...spots, { x: 2, y: 2 }].find(isFree) ?? null;
}
