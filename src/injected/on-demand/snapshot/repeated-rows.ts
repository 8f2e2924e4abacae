// Decides which of many like elements need not be read once the budget is spent.
import { mayContain } from "../../selectors/text-engine.ts";
import { FIELDS } from "../names/text-runs.ts";
import type { NamedStep } from "../../../core/selectors/locator-steps.ts";
import { normalize, type TextPattern } from "../../../core/text.ts";
import { MAY_HOST } from "../../dom/cache.ts";
import { selectorForGeneratedText } from "../../dom/generated-content.ts";
import { attribute, isElement, selfAndAncestors, shadowOf } from "../../dom/tree.ts";

const MANY = 10;
const VERY_MANY = 200;
const FIRST_KEPT = 3;
const KINDS_REMEMBERED = 8;
const STATE_ATTRIBUTES = / (aria-[\w-]+|disabled|hidden|href|open|readonly|required)="[^"]*"/g;

/** For each kind of snapshot, the fingerprints of the elements that the latest one did not read. */
const unreadFingerprints = new Map<string, WeakMap<Element, string>>();

export function siblingKind(element: Element): string {
  // A digit mostly starts an id or a hash, but is a library's version in `bp6-cell`.
  const firstClass = /(?:[^\s\d]|(?<=[a-z])\d(?=-[a-z]))+/.exec(attribute(element, "class") ?? "")?.[0] ?? "";
  return /^(tr|li|option)$/.test(element.localName) ? element.localName : `${element.localName}.${firstClass}`;
}

/** `alike` are of one kind with some of their siblings. `repeated` are the middle ones of many. */
export function findRepeats(children: Node[]): { alike: Set<Node>; repeated: Set<Node> } | undefined {
  const elements = children.filter(isElement);
  if (elements.length < 2) return undefined;
  const groups = [...Map.groupBy(elements, siblingKind)];
  return {
    alike: new Set(groups.flatMap(([kind, group]) => (group.length >= (kind.endsWith(".") ? 3 : 2) ? group : []))),
    repeated: new Set(groups.flatMap(([, group]) => (group.length >= MANY ? group.slice(FIRST_KEPT, -1) : []))),
  };
}

/** A test for whether an element may show words that are not in its own markup. `fields` are those that may. */
export function saysMoreThanMarkup(fields: string): (element: Element) => boolean {
  // One search of the document is far quicker than one of each row.
  const findAll = (): Set<Element> => {
    const selector = `${fields},iframe,slot,[aria-labelledby],[aria-owns],${selectorForGeneratedText()}`;
    const hosts = [...document.querySelectorAll(MAY_HOST)].filter(
      (each) => each.localName.includes("-") || shadowOf(each),
    );
    const around = new Set<Element>();
    for (const element of [...hosts, ...document.querySelectorAll(selector)])
      for (let each: Element | null = element; each && !around.has(each); each = each.parentElement) around.add(each);
    return around;
  };
  let found: Set<Element> | undefined;
  return (element) => element.getRootNode() !== document || (found ??= findAll()).has(element);
}

/** A quick test for rows that cannot hold a text: one of its words is nowhere in their markup. */
export function matchRuledOut(pattern: TextPattern): ((element: Element) => boolean) | undefined {
  if (!("text" in pattern) || /["/]/.test(pattern.text)) return undefined;
  const words =
    normalize(pattern.text)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const saysMore = saysMoreThanMarkup("input:not([type=checkbox],[type=radio]),input[id],textarea");
  return (element) => {
    if (!element.matches("tr,li,article,div")) return false;
    const markup = normalize(element.textContent + element.outerHTML + document.baseURI).toLowerCase();
    if (words.every((word) => markup.includes(word))) return false;
    return !saysMore(element);
  };
}

/** The same for a control's name. Where `in` is the text of some rows, the other rows of that list are ruled out too. */
export function controlRuledOut(step: NamedStep, mentions: Element[][] = []): (element: Element) => boolean {
  const own = step.kind === "label" ? step.pattern : step.name!;
  const tests = ((step.kind === "control" && step.form?.names) || [own]).map(mayContain);
  const mayHaveName = (text: string): boolean => tests.some((test) => test(text));
  // A field may have its name from a column's header, or from a label that is elsewhere.
  const isNamedFromAfar = document
    .querySelectorAll("label[for],th,thead td,[role=columnheader]")
    .values()
    .some((each) => mayHaveName(each.textContent));
  const saysMore = saysMoreThanMarkup(isNamedFromAfar ? FIELDS : "input:is([type=submit],[type=reset],[type=file])");
  const mayHoldField = saysMoreThanMarkup(`${FIELDS},[aria-haspopup]`);
  const lacksName = (element: Element): boolean => {
    if (!element.matches("tr,li,article,div")) return false;
    // Only a field has a caption, and to look for a drawn one in each row of a huge list would take seconds.
    if (step.kind !== "control" && element.parentElement?.children[VERY_MANY] && !mayHoldField(element)) return true;
    // A caption may be in the sibling before it.
    const texts = [
      element.localName === "tr" && element.childElementCount > 1 ? "" : element.previousElementSibling?.textContent,
      element.textContent,
      step.kind === "control" ? element.outerHTML : "",
    ];
    return !mayHaveName(texts.join(" ")) && !saysMore(element);
  };
  const around = new Set(mentions.flat().flatMap((mention) => [...selfAndAncestors(mention)]));
  const lists = new Set(
    around
      .values()
      .filter((each) => each.matches("tr,li,[role=row]"))
      .map((row) => row.parentElement),
  );
  return (element) => (lists.has(element.parentElement) && !around.has(element)) || lacksName(element);
}

/** Changes with an element's text and states, and costs far less than reading it. */
function fingerprintOf(element: Element): string {
  const html = element.outerHTML;
  const fields = /<(input|select|textarea|progress|meter)\b/.test(html)
    ? [element, ...element.querySelectorAll("input,select,textarea,progress,meter")]
    : [];
  const values = (fields as Partial<HTMLInputElement>[]).map(({ checked, indeterminate, value }) => [
    checked,
    indeterminate,
    value,
  ]);
  return [element.textContent, html.match(STATE_ATTRIBUTES), values].join();
}

/** Lets a diff leave out exactly what the snapshot before it left out, unless that has changed. */
export class Unread {
  readonly #before: WeakMap<Element, string> | undefined;
  readonly #now = new WeakMap<Element, string>();
  readonly #kind: string | undefined;

  constructor(kind: string | undefined, isDiff: boolean) {
    this.#kind = kind;
    this.#before = isDiff && kind !== undefined ? unreadFingerprints.get(kind) : undefined;
  }

  /** Undefined if there is nothing to compare with. */
  isAsBefore(element: Element): boolean | undefined {
    return this.#before && this.#before.get(element) === fingerprintOf(element);
  }

  wasLeftOut(element: Element): boolean {
    return this.#before?.has(element) === true;
  }

  add(element: Element): void {
    if (this.#kind !== undefined) this.#now.set(element, fingerprintOf(element));
  }

  remember(): void {
    if (this.#kind === undefined) return;
    unreadFingerprints.delete(this.#kind);
    unreadFingerprints.set(this.#kind, this.#now);
    if (unreadFingerprints.size > KINDS_REMEMBERED) unreadFingerprints.delete(unreadFingerprints.keys().next().value!);
  }
}
