// What the markup tells of an element that has no words, or of a state that it does not declare.
import { normalize, truncate } from "../../core/text.ts";
import { ligatureOf } from "../aria/icons.ts";
import { domRole } from "../aria/roles.ts";
import { DomCache } from "../dom/cache.ts";
import { onWhite } from "../dom/drawn-toggle.ts";
import { attribute, classesOf, isElement } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { shapeName } from "./icon-shapes.ts";
import type { States } from "./snapshot/properties.ts";

const ICON_CLASS =
  /^(?:(?:(?:[a-z]+-)?icon|i|fa|bi|ti|pi|ri|mdi|lucide|octicon|codicon|anticon|glyphicon|feather)[-_]([a-z][\w-]*)|([a-z][\w-]*?)[-_]?icon)$/i;
/** An id that a library has counted out says nothing. */
const GENERATED = /^(ext-(gen|comp-)|ember|mui-|radix-|react-aria|headlessui-|yui_|gwt-uid-|:r|«r|_r_)/;
/** These only lay a control out, or are generated. */
const UTILITY_CLASS =
  /^-?([pm][xytrbl]?|[wh]|gap|size|(max|min)-[wh])-[\d[]|^(text|font|rounded|items|justify|shadow)(-|$)|^(inline-)?flex$|^css-|^e(?=.*\d)[a-z\d]{7,9}$|:/;
const LONGEST_HINT = 30;
const MOST_CHIPS = 30;
const ICON_STYLE =
  /^(solid|regular|light|brands|fw|lg|sm|xs|\dx|svg|button|btn|only|small|large|wrapper|container|modifier.*)$/i;
const MARKED_AS_SELECTED =
  /(?<!(?:not|un|non|in|no)[-_]?)(?:^|[\s_-])(?:selected|active|current|checked|chosen|on)(?=$|\s|_)/i;

function isOnOtherPictures(icon: Element, name: string): boolean {
  if (!/icon$/i.test(name) || !icon.querySelector("path")) return false;
  const [first, second] = document.getElementsByClassName(name);
  return [first, second].some((other) => other?.querySelector("path") && other.innerHTML !== icon.innerHTML);
}

/** The name of the picture in an icon: that of its sprite, its class, its ligature, its file or its shape. */
export function iconName(element: Element): string | undefined {
  const parts = [
    element,
    ...new DomCache(true)
      .queryAll(element, "*")
      .filter((each) => each.checkVisibility())
      .slice(0, 8),
  ];
  const nameOf = (each: Element): string | null | undefined => {
    if (each.localName === "use") return (attribute(each, "href") ?? attribute(each, "xlink:href"))?.split("#")[1];
    if (each.localName === "img") return /^(?!data:).*?([^/]+)\.\w+(\?|$)/.exec(attribute(each, "src") ?? "")?.[1];
    return (
      ligatureOf(each) ??
      attribute(each, "data-icon") ??
      (each.localName.endsWith("icon")
        ? (attribute(each, "name") ?? attribute(each, "icon") ?? attribute(each, "shape"))
        : undefined)
    );
  };
  // Of "ui-icon ui-icon-close", the first only names the library.
  const byClass = (each: Element): string | undefined =>
    [...each.classList, attribute(each, "data-testid") ?? ""]
      .filter((name) => !isOnOtherPictures(each, name))
      .sort((a, b) => Number(/icon$/i.test(a)) - Number(/icon$/i.test(b)))
      .map((name) => ICON_CLASS.exec(name)?.slice(1).join(""))
      .find(
        (name) =>
          name && !name.endsWith("_") && !ICON_STYLE.test(name) && !/^(oct|cod|ant|glyph|MuiSvg|ag|el|v|q)$/.test(name),
      );
  const name = parts.map(nameOf).find(Boolean) ?? parts.reverse().map(byClass).find(Boolean);
  // A spacer image has a name such as "s".
  if (name && (name.length > 1 || name === "x")) return truncate(name, 40);
  const [svg, other] = parts.filter(({ localName }) => localName === "svg");
  return svg && !other ? shapeName(svg) : undefined;
}

/** A library's prefix is the same on all controls, so the end of the first name tells more than its start. */
function shortHint(value: string): string {
  const first = value.split(" ")[0]!;
  return first.length > LONGEST_HINT ? `…${first.slice(1 - LONGEST_HINT).toWellFormed()}` : truncate(value, 40);
}

/** Of `tool tool-close`, the second says all. */
function tellingClasses({ classList }: Element): string {
  const all = [...classList].filter((name) => !UTILITY_CLASS.test(name));
  return all.filter((name) => !all.some((other) => other !== name && other.startsWith(name))).join(" ");
}

/** For a control without words: whatever in its markup tells what it is for. */
export function markupHints(element: Element): States {
  const icon = iconName(element);
  for (const each of icon ? [element] : [element, element.querySelector("[class],[id]")]) {
    for (const name of ["data-testid", "name", "id", ...(icon ? [] : ["class"])]) {
      const value = each && (name === "class" ? tellingClasses(each) : normalize(attribute(each, name) ?? ""));
      if (value && !(name !== "class" && GENERATED.test(value)))
        return { [name]: name === "class" ? shortHint(value) : truncate(value, 40), ...(icon && { icon }) };
    }
  }
  return icon ? { icon } : {};
}

/** One of several like elements has a class that calls it selected. The class may be on a wrapper. */
export function isSelectedByClass(element: Element): boolean {
  const isMarked = (each: Element): boolean =>
    MARKED_AS_SELECTED.test(classesOf(each)) ||
    each.matches("[data-selected=true],[data-active=true],[aria-selected=true],[aria-pressed=true]");
  // Some grids draw each row as a table of its own.
  const isLoneRow = element.localName === "tr" && element.matches(":only-child>:only-child");
  const { parentElement: parent } = (isLoneRow && element.closest("table")) || element;
  const wrapper = parent?.childElementCount === 1 && !domRole(parent) ? parent : undefined;
  const marked = [element, wrapper].find((each) => each && isMarked(each));
  if (!marked) return false;
  const siblings = [...marked.parentNode!.childNodes]
    .filter(isElement)
    .filter((each) => each.localName === marked.localName);
  // Every one of a row of chips may be chosen, while "active" on all of them means something else.
  if (siblings.length > 1 && /(^|[\s_-])(selected|checked)($|\s)/.test(classesOf(marked))) return true;
  return siblings.some((each) => !isMarked(each) && isVisible(each));
}

/** Of three or more chips in two colours, it has the strong one. */
export function isSelectedByColour(element: Element, style: CSSStyleDeclaration): boolean {
  const count = element.parentElement?.childElementCount ?? 0;
  if (count < 3 || count > MOST_CHIPS || !(parseFloat(style.borderTopLeftRadius) * 3 >= element.clientHeight))
    return false;
  const chips = [...element.parentElement!.children].filter(({ localName }) => localName === element.localName);
  const colours = new Set(chips.map((chip) => getComputedStyle(chip).backgroundColor));
  if (chips.length < 3 || colours.size !== 2) return false;
  const strength = (colour: string): number => Math.max(...onWhite(colour)) - Math.min(...onWhite(colour));
  colours.delete(style.backgroundColor);
  return strength(style.backgroundColor) > 80 && strength([...colours][0]!) < 30;
}
