// Splits a card into fields, each with the best name that the markup gives.
import { normalize } from "../../../core/text.ts";
import { attribute, isElement } from "../../dom/tree.ts";
import { drawnChildren, isDrawn } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { isDecoration } from "../letters.ts";
import { siblingKind } from "../snapshot/repeated-rows.ts";
import { iconName } from "../unlabelled-hints.ts";
import { controlText, isRestyledToggle, labelOf, linesOf } from "./text.ts";

export interface Field {
  /** The same for the same place in each row. */
  place: string;
  /** That place by tags alone, which a row's style does not change. */
  shape?: string;
  name: string;
  value: string;
}

const NUMBER = /[-−]?\d[\d.,\u00a0\u202f]*[kmb]?\b/gi;
const UTILITY_CLASS =
  /[:[\]/\d]|^(css|sc|jsx|svelte|ng|js|is|has|tw|gt|d|[mp][trblxyse]?|[wh]|gap|bg|text|font|flex|items|justify|align|border|rounded|col|row|float|leading|tracking|overflow|min|max|space|shadow|Mui\w+|ant)-|^(flex|grid|block|inline|row|col|muted|small|bold|left|right|item|ui|btn|button|link|icon|inner|wrapper|container|content|truncate|relative|absolute|active|selected|odd|even|text|(un)?read|highlight(ed)?|done|completed|strong|dim(med)?)$/;
const NAMING_ATTRIBUTES = ["itemprop", "data-field", "data-label", "data-testid", "data-test", "name"];
const TAG_NAMES = new Map([
  ...["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, "title"] as const),
  ...Object.entries({ a: "link", img: "image", button: "button", address: "address", del: "old", s: "old" }),
]);

function className(element: Element): string | undefined {
  const names = [...element.classList].map(
    (name) => /^[A-Za-z]+_([a-zA-Z]+)__[\w-]{5}$|^_([a-zA-Z]+)_\w+$/.exec(name)?.slice(1).join("") ?? name,
  );
  return names
    .find((name) => !UTILITY_CLASS.test(name) && !/^[a-z]{1,3}[A-Z][a-zA-Z]?[A-Z]/.test(name))
    ?.replace(/^.*__|--.*$/g, "");
}

/** A `dt`, or the first half of one of several like pairs, if it is styled or written as a label. */
function isCaption(element: Element, card: Element): boolean {
  const pair = element.parentElement;
  if (element.localName === "dt") return true;
  if (element === card || pair === card || pair?.childElementCount !== 2) return false;
  if (element !== pair.firstElementChild || element.firstElementChild) return false;
  const isOneOfSeveral = [pair.previousElementSibling, pair.nextElementSibling].some(
    (other) => other?.childElementCount === 2 && siblingKind(other) === siblingKind(pair),
  );
  const isLabel = /label|title|key/i.test(element.classList.value) || /^[^:]{1,30}:\s*$/.test(element.textContent);
  return isOneOfSeveral && isLabel && !ownText(pair);
}

function statedName(element: Element, card: Element): string | undefined {
  const before = element.previousElementSibling;
  const term = before && isCaption(before, card) ? before.textContent : undefined;
  const name = term ?? NAMING_ATTRIBUTES.map((each) => attribute(element, each)).find(Boolean);
  return name ? normalize(name).replace(/:$|[-_]\d+$/, "") : undefined;
}

/** "1,234 likes" is exact where the text says "1.2K", and an icon says what the number beside it counts. */
function countOf(element: Element, text: string): Field | undefined {
  const isNumber = /^[^\p{L}]*\d[\d.,\s]*[kmb%]?$/iu.test(text);
  const icon = isNumber ? element.querySelector("svg,i,img,[role=img],[class*=icon]") : null;
  const label = labelOf(element) || (icon && (labelOf(icon) || iconName(icon)));
  if (!label || (text && !isNumber && /\p{L}/u.test(text))) return undefined;
  const numbers = label.match(NUMBER) ?? [];
  const words = normalize(label.replace(NUMBER, "").replace(/[:.,]/g, " "));
  const own = numbers.length === 0 && isNumber ? text.match(NUMBER)!.join("") : undefined;
  const value = numbers.length === 1 ? numbers[0].replace(/[.,]$/, "") : own;
  if (!value || !words || words.split(" ").length > 3) return undefined;
  return { place: words.toLowerCase().replace(/(ies|y|s)\b/g, ""), name: words, value };
}

/** Where an element is in its card. One that is all of its parent's content has the parent's `field`. */
interface Position {
  path: string;
  shape: string;
  field?: { place: string; shape: string; name?: string };
  isInText?: boolean;
}

export function fieldsOfCard(card: Element): Field[] {
  const fields: Field[] = [];
  const visit = (element: Element, { path, shape, field: inherited, isInText }: Position): void => {
    const style = getComputedStyle(element);
    const isHidden = (!isDrawn(element, style) || style.visibility !== "visible") && !isRestyledToggle(element);
    if (isHidden || (isDecoration(element) && !labelOf(element)) || isCaption(element, card)) return;
    if (element !== card && element.role === "treeitem") return;
    const stated = element === card ? undefined : statedName(element, card);
    const tagName = TAG_NAMES.get(element.localName);
    const name = stated ?? (element === card ? undefined : className(element)) ?? inherited?.name ?? tagName;
    const isWrapper = !stated && !className(element) && inherited !== undefined;
    const at = isWrapper ? inherited : { place: stated ? `=${stated}` : path, shape };
    const add = (key: string, value: string): void =>
      void fields.push({ place: at.place, shape: at.shape, name: key, value });
    const datetime = attribute(element, "datetime");
    if (datetime && !element.matches("del,ins")) return add(stated ?? className(element) ?? "time", datetime);
    const state = element === card ? undefined : controlText(element);
    if (state !== undefined && (!isInText || className(element))) return add(name ?? "text", state);
    const children = drawnChildren(element, style).filter(isElement);
    const holdsText =
      /[\p{L}\p{N}\p{Sc}★☆✓✔✗]/u.test(ownText(element)) || state !== undefined || element.matches("math,dd");
    const isShort = element !== card && element.textContent.length < 30;
    const isSmall = isShort && element.querySelectorAll("a,button,[aria-label]").length <= 1;
    const text = holdsText || isSmall ? normalize(element.textContent) : "…";
    const count = (holdsText || isSmall) && countOf(element, text);
    if (count) return void fields.push(count);
    const label = /\p{L}/u.test(text) || text === "…" ? "" : labelOf(element);
    if (label && state === undefined && !element.querySelector("input,[aria-checked]"))
      return add(name ?? "label", label);
    if (holdsText && !isInText) add(name ?? "text", linesOf(element).join(" "));
    const counts = new Map<string, number>();
    for (const [order, child] of children.entries()) {
      const kind = siblingKind(child);
      const own = className(child);
      // Like siblings that have a name, such as tags, share one field, unless they are the columns of a row.
      const isColumn = element === card && !getComputedStyle(child).display.startsWith("inline");
      const index = (own && !isColumn) || child.localName === "li" ? 0 : (counts.get(own ?? kind) ?? 0);
      counts.set(own ?? kind, index + 1);
      const isAll = (): boolean => normalize(child.textContent) === normalize(element.textContent);
      const isOnlyPart = !holdsText && (children.length === 1 || child.localName === "li" || isAll());
      const field = { ...at, name: name === "link" ? undefined : name };
      visit(child, {
        path: `${path}>${own ?? kind}${index}`,
        shape: `${shape}>${order}`,
        field: isOnlyPart && element !== card ? field : undefined,
        isInText: (isInText || holdsText) && !own && !statedName(child, card),
      });
    }
  };
  visit(card, { path: "", shape: "" });
  return [...Map.groupBy(fields, ({ place }) => place).values()].map((like) => ({
    ...like[0]!,
    value: [...new Set(like.map(({ value }) => value))].join(", "),
  }));
}
