// Names what has no name of its own, once its content has been read.
import { normalize, truncate } from "../../../core/text.ts";
import { labelOfRadio, ownLabel } from "../names/shown-name.ts";
import { isToggle, type OutlineNode } from "../../../core/shared/outline.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute } from "../../dom/tree.ts";
import { withoutDatetime } from "../letters.ts";
import { withoutMarks } from "../names/caption.ts";
import type { NameLookup } from "../names/name-lookup.ts";
import { iconName, markupHints } from "../unlabelled-hints.ts";
import { allWords, LONGEST_NAME, withoutRepeatedLabels } from "./simplify.ts";

const MOST_CHOICES = 60;
const TOOLTIPS = ["original-title", "bs-original-title", "bs-title", "tooltip", "tippy-content"].map(
  (name) => `data-${name}`,
);

/** A `clickable` is named by its only words, whatever counts stand beside them, or by the words after its icon. */
function nameFromContent(content: OutlineNode[]): string {
  if (!content.every(({ role, id }) => /^(text|img)$/.test(role) && id === undefined)) return "";
  const worded = content.length === 1 ? content : content.filter((each) => /\p{L}/u.test(each.text ?? ""));
  const startsWithIcon = content[0]?.role === "text" && !/[\p{L}\p{N}]/u.test(content[0].text!);
  const words =
    worded.length === 1 || startsWithIcon ? withoutIcons(withoutDatetime(allWords(worded.slice(0, 1)))) : "";
  return words.length <= LONGEST_NAME ? words : "";
}

/** A library that draws tooltips takes the `title` away, and may keep it on the icon. A wrapper may have it too. */
function tooltipOf(element: Element): string {
  const texts = [element, element.firstElementChild].flatMap((each) =>
    TOOLTIPS.map((name) => each && attribute(each, name)),
  );
  const wrapper = element.parentElement?.childNodes.length === 1 ? element.parentElement : null;
  texts.push(wrapper && attribute(wrapper, "title"));
  return normalize(texts.find((text) => text && /^[^<{]*\p{L}{2}[^<{]*$/u.test(text) && text !== "true") ?? "");
}

/** Gives a control that has no name something to be known by. */
export function nameUnnamed(node: OutlineNode, element: Element, content: OutlineNode[]): void {
  const title = node.name && node.id !== undefined && !/[\p{L}\p{N}]/u.test(node.name) && ownLabel(element);
  if (title && title !== node.name) node.states = { ...node.states, title: truncate(title, LONGEST_NAME) };
  if (node.id === undefined || node.name) return;
  if (node.role === "clickable") node.name = nameFromContent(content) || undefined;
  const isBlank = content.length === 0 || element.localName === "select";
  const tooltip = isBlank && !node.name && tooltipOf(element);
  if (tooltip) node.states = { ...node.states, title: truncate(tooltip, LONGEST_NAME) };
  const icon = isBlank && !tooltip && node.url && iconName(element);
  if (icon) node.states = { ...node.states, icon };
  if (!isBlank || tooltip || node.url || node.states?.placeholder) return;
  // A grid lets the keyboard into every header, also into one that only fills a gap.
  if (node.role === "columnheader" && !node.states && !iconName(element)) delete node.id;
  else node.states = { ...node.states, ...markupHints(element) };
  // A value says more than a class does.
  if (node.states?.value) delete node.states.class;
}

/** A toggle may be all that a clickable line holds. */
function unwrapped(node: OutlineNode): OutlineNode {
  const [only, other] = node.role === "clickable" && !node.name && !node.text ? (node.children ?? []) : [];
  return only && !other && isToggle(only) ? only : node;
}

function isChoice(line: OutlineNode | undefined): boolean {
  const node = line && unwrapped(line);
  return node?.id !== undefined && !node.children && (isToggle(node) || (node.role === "clickable" && !node.caption));
}

/** A group for an element that holds only radio buttons, checkboxes or chips, if they have a caption. */
export function groupOfChoices(
  names: NameLookup,
  element: Element,
  all: OutlineNode[],
  start = 0,
): OutlineNode | undefined {
  const count = all.length - start;
  if (count < 2 || count > MOST_CHOICES * 2 || !(isChoice(all.at(-1)) || isChoice(all.at(-2)))) return undefined;
  const content = withoutRepeatedLabels(all.slice(start));
  const lead = content[0]!.role === "text" ? content[0]!.text : undefined;
  const choices = content.slice(lead === undefined ? 0 : 1).map(unwrapped);
  if (choices.length < 2 || !choices.every(isChoice) || element.closest("fieldset,[role=group],[role=radiogroup]"))
    return undefined;
  const first = elementOf(choices[0]!.id!);
  const sharedName = labelOfRadio(first) && names.name(first, "radio");
  const captioned = element.matches("ul,ol") ? element : first;
  const caption = sharedName ? { text: sharedName, isMarked: true } : names.captions.of(captioned, "group", true);
  const tops = new Set(choices.slice(0, 2).map(({ id }) => Math.round(elementOf(id!).getBoundingClientRect().top)));
  const areChips = tops.size === 1 && choices.some(({ states }) => states?.selected);
  if (!caption || !(caption.isMarked || areChips || choices.every(isToggle))) return undefined;
  const name = withoutMarks(caption.text);
  if (name === choices[0]!.name || (lead !== undefined && withoutMarks(withoutIcons(lead)) !== name)) return undefined;
  const inView = choices.some((each) => each.inView);
  return { role: "group", name, caption: caption.text, groupId: idOf(element), inView, children: choices };
}
