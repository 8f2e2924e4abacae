// The ways in which a locator could name an element. The script checks which of them do.
import { normalize, truncate } from "../../../core/text.ts";
import { idOf, ids, withNodes, type WithNodes } from "../../dom/registry.ts";
import { attribute, flatParent, isElement, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isHiddenFromAria, isVisible } from "../../dom/visibility.ts";
import { textNodesIn, visibleText } from "../../dom/visible-text.ts";
import { labelTexts } from "../../selectors/text-engine.ts";
import { type Answers, NameLookup } from "../names/name-lookup.ts";
import { shownName } from "../names/shown-name.ts";
import { roleStates } from "../snapshot/properties.ts";

/** An ancestor to start a locator from: by role or else CSS, narrowed by its name or by a text that its siblings lack. */
export interface Container {
  role?: string;
  css?: string;
  name?: string;
  hasText?: string;
}

export interface LocatorCandidates {
  role?: string;
  name: string;
  label?: string;
  placeholder?: string;
  testId?: string;
  text: string;
  /** Short selectors, the best first. */
  css: string[];
  /** A selector by position. */
  path: string;
  containers: Container[];
  /** Words such as `hidden` and `disabled`. */
  states: string[];
  /** The nearest text around it that is not its own. */
  context?: string;
}

const ITEM = /^(row|listitem|article|option|treeitem)$/;
const LANDMARK =
  /^(dialog|alertdialog|navigation|banner|contentinfo|main|complementary|region|form|group|table|menu|tabpanel|search|list|radiogroup|toolbar)$/;
const MOST_CONTAINERS = 4;
const LONGEST_TEXT = 60;

function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, (c) => `\\${c.charCodeAt(0).toString(16)} `)}"`;
}

/** Frameworks make up ids that change with every load. */
function stableId(element: Element): string | undefined {
  const id = attribute(element, "id");
  return id && id.length <= 40 && /^[a-z][\w-]*$/i.test(id) && !/\d{4}/.test(id) ? `#${id}` : undefined;
}

function classSelector(element: Element): string | undefined {
  const name = [...element.classList].find((each) => /^[a-z][\w-]{0,30}$/i.test(each));
  return name && `${CSS.escape(element.localName)}.${name}`;
}

function shortSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const byAttribute = ["name", "title", "type", "href"].flatMap((name) => {
    const value = attribute(element, name);
    return value && value.length <= LONGEST_TEXT ? `${tag}[${name}=${cssString(value)}]` : [];
  });
  return [stableId(element), ...byAttribute, classSelector(element), tag].filter((each) => each !== undefined);
}

/** A form's `children` may be a field of that name. */
function siblingsOf(element: Element): Element[] {
  return [...(element.parentNode?.childNodes ?? [])].filter(isElement);
}

function pathTo(element: Element): string {
  const id = stableId(element);
  if (id && rootOf(element).querySelectorAll(id).length === 1) return id;
  const root = rootOf(element);
  const like = siblingsOf(element).filter(({ localName }) => localName === element.localName);
  const own = CSS.escape(element.localName) + (like.length > 1 ? `:nth-of-type(${like.indexOf(element) + 1})` : "");
  if (element === document.body) return own;
  if (element.parentElement) return `${pathTo(element.parentElement)} > ${own}`;
  return root instanceof ShadowRoot ? `${pathTo(root.host)} > ${own}` : own;
}

/** A text in the container that the siblings around it do not have. */
function distinguishingText(container: Element, names: NameLookup): string | undefined {
  const siblings = siblingsOf(container);
  const at = siblings.indexOf(container);
  const near = siblings.slice(Math.max(0, at - 100), at + 100).filter((each) => each !== container);
  const others = near.map((each) => normalize(names.cache.text(each)).toLowerCase());
  const texts = textNodesIn(container)
    .filter(({ parentElement }) => parentElement?.checkVisibility())
    .map(({ data }) => normalize(data).slice(0, 40).toWellFormed().trim())
    .filter(Boolean)
    .take(20)
    .toArray();
  const unique = texts.filter((text) => !others.some((other) => other.includes(text.toLowerCase())));
  return unique.find((text) => /\p{L}/u.test(text)) ?? unique[0];
}

function containersOf(element: Element, names: NameLookup): Container[] {
  const containers = selfAndAncestors(flatParent(element)).flatMap((each): Container[] => {
    const role = names.role(each) ?? "";
    if (LANDMARK.test(role)) return [{ role, name: names.name(each, role) || undefined }];
    const css = classSelector(each) ?? (each.matches("section,form,fieldset,div") ? each.localName : undefined);
    const hasLike = css && [each.previousElementSibling, each.nextElementSibling].some((other) => other?.matches(css));
    const hasText = ITEM.test(role) || hasLike ? distinguishingText(each, names) : undefined;
    if (hasText) return [ITEM.test(role) ? { role, hasText } : { css, hasText }];
    return stableId(each) ? [{ css: stableId(each) }] : [];
  });
  return containers.take(MOST_CONTAINERS).toArray();
}

function contextOf(element: Element): string | undefined {
  const own = normalize(element.textContent).length;
  const around = selfAndAncestors(flatParent(element))
    .take(5)
    .find((each) => normalize(each.textContent).length > own);
  return around && around.textContent.length < 2000 && around !== document.body
    ? truncate(visibleText(around), LONGEST_TEXT)
    : undefined;
}

function candidatesFor(element: Element, names: NameLookup): LocatorCandidates {
  const stated = names.role(element);
  const role = stated && !/^(generic|none|presentation)$/.test(stated) ? stated : undefined;
  const isEditable = element.hasAttribute("contenteditable");
  const isField = element.matches("input,textarea,select");
  const states = role ? Object.keys(roleStates(names.states(element, role))).filter((state) => state !== "level") : [];
  if (!isVisible(element)) states.unshift("hidden");
  else if (role && isHiddenFromAria(element)) states.unshift("aria-hidden");
  return {
    role: isHiddenFromAria(element) ? undefined : role,
    name: shownName(names, element, role ?? (isEditable ? "editable" : "clickable")).name,
    label: isField || !role ? labelTexts(names.cache, element).map(normalize).find(Boolean) : undefined,
    placeholder: attribute(element, "placeholder") ?? undefined,
    testId: attribute(element, "data-testid") ?? undefined,
    text: isField ? "" : normalize(names.cache.text(element)).slice(0, 200),
    css: shortSelectors(element),
    path: pathTo(element),
    containers: containersOf(element, names),
    states,
    context: contextOf(element),
  };
}

export function locatorCandidates(
  elementIds: number[],
  answers?: Answers,
): WithNodes<{ locatorCandidates: (LocatorCandidates | null)[]; questions: number[] }> {
  const names = new NameLookup(answers);
  const all = elementIds
    .map((id) => ids.element(id))
    .map((element) => (element?.isConnected ? candidatesFor(element, names) : null));
  const questions = answers ? [] : [...names.questions];
  return withNodes({ locatorCandidates: all, questions: questions.map(idOf) }, questions);
}
