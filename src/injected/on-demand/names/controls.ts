// Picks, from the outline of a document, the controls that are shown under a name.
import type { NamedStep } from "../../../core/selectors/locator-steps.ts";
import { meets } from "../../../core/shared/geometry.ts";
import { BEHIND_MODAL, descendants, FIELD, type OutlineNode } from "../../../core/shared/outline.ts";
import { hasWholeWords, normalize, textMatcher, type TextPattern } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { flatContains, selfAndAncestors } from "../../dom/tree.ts";
import { visibleText } from "../../dom/visible-text.ts";
import { handlesOfRange } from "../../input/fields.ts";
import { mayContain } from "../../selectors/text-engine.ts";
import { isOver } from "../modal.ts";
import { iconName } from "../unlabelled-hints.ts";
import { besideLabels } from "./beside-label.ts";
import { withoutMarks } from "./caption.ts";
import { type Match, meantByClick } from "./click-choice.ts";
import { formOf, fullestForm, misfit } from "./form-choice.ts";
import type { NameLookup } from "./name-lookup.ts";
import { captionOfDrawnField } from "./shown-name.ts";
import { isLabelButton } from "./text-runs.ts";
import { controlsWithin } from "./within.ts";

/** From the best way in which a name can match to the worst. */
export const RANK = { exact: 0, whole: 1, wholeOther: 2, besideLabel: 2.75, start: 3, part: 4, partOfOther: 5 };
const TOUCH_PX = 24;
const LEADS_AWAY = "[href]:not([href=''],[href^='#'],[href^='javascript:'],[aria-haspopup],[aria-expanded])";
/** A library may give these a name such as "datepicker", whatever label stands above them. */
const NAMED_BY_KIND = /^(combobox|spinbutton|slider|switch|textbox)$/;
const PRESSED = /^(link|button|tab|menuitem)$/;
const HOLDS_VALUE = /^(textbox|searchbox|editable|scrollable|overlay|dialog|alertdialog)$/;

function loosely(text: string): string {
  return withoutMarks(withoutIcons(normalize(text)).replace(/(…|\.\.\.|[,;])$/, "")).toLowerCase();
}

function visibleLabels(field: Element, { cache, captions }: NameLookup): string[] {
  if (!field.matches("[aria-label],[aria-labelledby]")) return [];
  const labels = cache.labels(field).map(({ textContent }) => textContent);
  const caption = labels.length > 0 ? undefined : captions.of(field, "field", true);
  return caption?.isMarked ? [caption.text] : labels;
}

/** A button that opens a list shows its value, so one who sets it names the words before it. */
function captionOfButton(button: Element, names: NameLookup, isForField: boolean): string | undefined {
  const isDropdown = isForField && button.matches("[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded]");
  return (isDropdown ? names.captions.of(button, "field", true) : captionOfDrawnField(names, button))?.text;
}

/** What else a snapshot shows of a control, or a person could call it. */
function otherNames(node: OutlineNode, names: NameLookup, isForField = false): string[] {
  const { role, id, text, children = [], states = {} } = node;
  const content =
    HOLDS_VALUE.test(role) || id === undefined ? [] : [{ text }, ...children.filter((each) => each.id === undefined)];
  const caption = role === "button" && id !== undefined ? captionOfButton(elementOf(id), names, isForField) : undefined;
  const isRenamed = id !== undefined && PRESSED.test(role) && elementOf(id).matches("[aria-label],[aria-labelledby]");
  return [
    isRenamed && visibleText(elementOf(id)),
    ...(NAMED_BY_KIND.test(role) && id !== undefined ? visibleLabels(elementOf(id), names) : []),
    states.placeholder,
    states.icon,
    // As a part of a name, what the icon stands for gives way to any control that is called so.
    /plus/i.test(`${states.icon}`) && "plus add",
    states.title,
    states.name,
    caption,
    ...content.flatMap((each: Partial<OutlineNode>) => each.name ?? each.text?.split(" | ") ?? []),
  ].filter((each) => typeof each === "string");
}

function ranker(
  pattern: TextPattern,
  names: NameLookup,
  isForField = false,
): (node: OutlineNode) => number | undefined {
  if ("source" in pattern) {
    const test = textMatcher(pattern);
    return (node) => {
      if (node.name && test(node.name)) return RANK.exact;
      return otherNames(node, names).some(test) ? RANK.wholeOther : undefined;
    };
  }
  const exact = normalize(pattern.text);
  const wanted = loosely(exact) || exact;
  return (node) => {
    if (node.name === exact) return RANK.exact;
    if (pattern.exact) return undefined;
    // A colon or an asterisk after a label does not tell one field from another.
    if (isForField && withoutMarks(node.name ?? "") === exact) return RANK.exact;
    const name = loosely(node.name ?? "");
    if (name === wanted) return RANK.whole;
    const others = otherNames(node, names, isForField).map(loosely);
    if (others.includes(wanted)) return RANK.wholeOther;
    if (hasWholeWords(name, wanted)) return isForField && name.startsWith(wanted) ? RANK.start : RANK.part;
    return others.some((each) => hasWholeWords(each, wanted)) ? RANK.partOfOther : undefined;
  };
}

function rankOfCaption(step: Exclude<NamedStep, { kind: "control" }>): (node: OutlineNode) => number | undefined {
  const pattern = step.kind === "role" ? step.name! : step.pattern;
  const test = textMatcher(pattern);
  return ({ role, name = "", caption }) => {
    if (!caption || (step.kind === "role" && role !== step.role) || !(test(name) || test(caption))) return undefined;
    return "text" in pattern && loosely(pattern.text) === loosely(name) ? RANK.whole : RANK.part;
  };
}

/** A link to another page, a site's menu, a form's own button, or a bare icon. A dropdown may be a link to "#". */
function takesNoValue({ role, name, states }: OutlineNode, element: Element): boolean {
  if (role === "link" || element.matches("a[href]")) return element.matches(LEADS_AWAY);
  if (role === "button" && element.closest("nav,[role=navigation]")) return true;
  const isPlain =
    /^(button|clickable)$/.test(role) && !states?.type && !element.matches("[aria-haspopup],[aria-pressed]");
  return (
    isPlain && (element.matches("form button:not([type]),[type=submit]") || (!!name && name === iconName(element)))
  );
}

function isOnlyLabel({ element, node }: Match): boolean {
  return (/label$|^legend$/.test(element.localName) || element.matches("[part~=label]")) && !node.states?.type;
}

/** Whether something clickable is only the label or a drawn part of the field that it touches. */
function isPartOf(part: Match, field: Match): boolean {
  const opensList = field.node.role === "button" && field.element.matches("[aria-haspopup]");
  const isField = FIELD.test(field.node.role) || opensList || field.node.role === "tablist";
  if (!isField) return false;
  if (!isOnlyLabel(part) && /group|tablist/.test(field.node.role)) return false;
  const isNamedAlike = isOnlyLabel(part) ? field.rank < RANK.partOfOther : field.rank <= part.rank;
  const { left, top, right, bottom } = part.element.getBoundingClientRect();
  const reach = { left: left - TOUCH_PX, top: top - TOUCH_PX, right: right + TOUCH_PX, bottom: bottom + TOUCH_PX };
  return isNamedAlike && meets(field.element.getBoundingClientRect(), reach);
}

/** An open list has the name of its dropdown, the parts of a date that of their group, and a slider that of its number. */
function isOwnedBy({ node, element }: Match, owner: Match): unknown {
  if (owner.node.role === "radiogroup") return node.role === "clickable" && flatContains(owner.element, element);
  if (owner.node.role === "group")
    return node.role === "spinbutton" && !element.matches("input") && flatContains(owner.element, element);
  if (node.role !== "slider") return owner.element.ariaControlsElements?.includes(element);
  const isBeside = selfAndAncestors(element, 3).some((each) => flatContains(each, owner.element));
  return isBeside && node.name === owner.node.name && node.states?.value === owner.node.states?.value;
}

function isUpperHandle(element: Element, found: Match[]): boolean {
  const [lower, upper] = handlesOfRange(element);
  return element === upper && found.some((each) => each.element === lower);
}

/** A list's filter and the form below it often have the same names, and one call means the fields of one form. */
function inFullestForm(found: Match[], roots: OutlineNode[], wanted: TextPattern[], names: NameLookup): Match[] {
  if (new Set(found.map(({ element }) => formOf(element))).size < 2) return found;
  const fields = [...descendants(roots)].filter(({ id, role }) => id !== undefined && FIELD.test(role));
  const fieldsByName = wanted.map((pattern) => {
    const rankOf = ranker(pattern, names, true);
    return fields.filter((node) => (rankOf(node) ?? Infinity) <= RANK.wholeOther).map(({ id }) => elementOf(id!));
  });
  const form = fullestForm(fieldsByName);
  const inside = found.filter(
    ({ node, element, rank }) => rank < RANK.start && FIELD.test(node.role) && formOf(element) === form,
  );
  return inside.length > 0 ? inside : found;
}

export interface ControlSearch {
  step: NamedStep;
  names: NameLookup;
  modal?: Element;
  scopes: Element[];
  /** Where the step's `in` is written. */
  mentions?: Element[][];
}

/** The matches as a flat list with their ranks, and the iframes to search next. An iframe has a rank if it is within `in`. */
export function matchingControls(roots: OutlineNode[], search: ControlSearch): OutlineNode[] {
  const { step, names, modal, scopes, mentions } = search;
  const isControl = step.kind === "control";
  const rankOf = isControl ? ranker(step.name, names, step.prefersFields) : rankOfCaption(step);
  const isBehind = (element: Element): boolean => !!modal && !flatContains(modal, element) && !isOver(modal, element);
  const frames: OutlineNode[] = [];
  let found: Match[] = [];
  for (const node of descendants(roots)) {
    const id = node.id ?? node.groupId;
    if (id === undefined) continue;
    const element = elementOf(id);
    if (node.role === "iframe" && isControl && !isBehind(element)) frames.push({ role: "iframe", id });
    const isWanted =
      isControl && step.role ? node.role === step.role : !/^(iframe|overlay|(alert)?dialog)$/.test(node.role);
    let rank = isWanted ? rankOf(node) : undefined;
    if (rank === undefined) continue;
    const { states = {} } = node;
    if (isControl && step.prefersFields && !FIELD.test(node.role) && !node.caption && !states.type) rank += 0.5;
    if (isControl && step.form) rank += misfit(node, element, step.form.value) / 16;
    if (isControl && step.form && takesNoValue(node, element)) rank += RANK.partOfOther;
    // A window's title bar often has the name of its main button.
    const isHandle = node.role === "clickable" && states.draggable;
    if (node.id === undefined || states.inert || states["aria-hidden"] || isHandle) rank += 0.25;
    if (isControl && isBehind(element)) rank += BEHIND_MODAL;
    found.push({ node, element, rank });
  }
  const isForToggle = isControl && typeof step.form?.value === "boolean";
  const isLabel = (match: Match): boolean =>
    (match.node.role === "clickable" && isOnlyLabel(match)) ||
    (isForToggle && /cell$|^link$|^clickable$/.test(match.node.role) && !match.node.states?.type) ||
    isLabelButton(match.element);
  const isDoubtful = (match: Match): boolean => match.rank % BEHIND_MODAL >= RANK.start || isLabel(match);
  if (isControl && !step.role && found.every((each) => step.prefersFields && isDoubtful(each))) {
    const mayMatch = mayContain(step.name);
    const isWholeName = (text: string): boolean =>
      mayMatch(text) && (rankOf({ role: "label", name: normalize(text) }) ?? Infinity) <= RANK.whole;
    const beside = besideLabels(scopes, isWholeName, isForToggle);
    if (beside.size > 0) found = found.filter((each) => !isLabel(each));
    for (const element of beside) {
      const rank = RANK.besideLabel + (isBehind(element) ? BEHIND_MODAL : 0);
      found.push({ node: { role: names.role(element) ?? "clickable", id: idOf(element) }, element, rank });
    }
  }
  const owners = found.filter(({ node }) => /^(combobox|textbox|spinbutton|(radio)?group)$/.test(node.role));
  found = found.filter((each) => !owners.some((owner) => owner.rank <= each.rank + 0.25 && isOwnedBy(each, owner)));
  // Both handles of a range may have its name, and a pair of values is for both.
  if (isControl && step.form && step.form.value === undefined)
    found = found.filter(({ node, element }) => node.role !== "slider" || !isUpperHandle(element, found));
  if (isControl && step.form) found = inFullestForm(found, roots, step.form.names, names);
  if (mentions) {
    const inRow = (elements: Element[]): Set<Element> => controlsWithin(elements, mentions);
    const byRank = Map.groupBy(found, ({ rank }) => rank).values();
    const within = new Set(byRank.flatMap((group) => inRow(group.map(({ element }) => element))));
    found = found.filter(({ element }) => within.has(element));
    const framesWithin = inRow(frames.map(({ id }) => elementOf(id!)));
    for (const frame of frames) if (framesWithin.has(elementOf(frame.id!))) frame.rank = RANK.exact;
  }
  if (isControl && step.prefersFields)
    found = found.filter((each) => each.node.role !== "clickable" || !found.some((other) => isPartOf(each, other)));
  if (isControl && step.prefersFields === false) found = meantByClick(found);
  // A wrapper that has no name, or that of the control inside it, is the same control.
  const matches = found.filter(({ node, element, rank }, index) => {
    const next = found.slice(index + 1).find((each) => each.rank === rank);
    const isInnerField = rank >= RANK.wholeOther && FIELD.test(next?.node.role ?? "");
    const isSame = next?.rank === rank && (next.node.name === node.name || !node.name || isInnerField);
    return !(isSame && flatContains(element, next.element));
  });
  return [
    ...matches.map(({ node: { role, name, id, groupId }, rank }) => ({ role, name, id: id ?? groupId, rank })),
    ...frames,
  ];
}
