import { splitOutside } from "../../../core/selectors/selector-scanner.ts";
import { listensFor } from "../../ask-hooks.ts";
import { elementOf, idOf, ids } from "../../dom/registry.ts";
import { preview, rootOf, selfAndAncestors } from "../../dom/tree.ts";
import { isVisible } from "../../dom/visibility.ts";

/** Why an element cannot be seen, in a sentence. */
export function whatHides(id: number): string | undefined {
  const element = ids.element(id);
  if (!element) return undefined;
  if (element.matches("svg title")) return 'It is the title of a shape. Add .locator("..") for the shape.';
  if (element.parentElement?.closest("canvas"))
    return "It only describes what a <canvas> has drawn now, and nothing reveals it. For all of the data, use the page's own export.";
  const outermostFirst = selfAndAncestors(element).toArray().reverse();
  for (const each of outermostFirst) {
    const parent = each.parentElement;
    if (parent?.matches("details:not([open])") && each.localName !== "summary") {
      const summary = parent.querySelector(":scope>summary");
      return `It is in a closed <details>. Click ${summary ? preview(summary) : "its summary"} first.`;
    }
    const { display, visibility } = getComputedStyle(each);
    const isInvisible = visibility !== "visible" && getComputedStyle(element).visibility !== "visible";
    if (display !== "none" && !isInvisible) continue;
    const style = display === "none" ? "display: none" : `visibility: ${visibility}`;
    if (each === element) return `It has ${style}.`;
    return `It is inside ${preview(each)}, which has ${style}. Open that first, by a click or a hover.`;
  }
  return element.checkVisibility() && !isVisible(element) ? "Its box has no width or no height." : undefined;
}

function* hoverRules(rules: CSSRuleList): Generator<CSSStyleRule> {
  for (const rule of rules) {
    if (!(rule instanceof CSSStyleRule)) yield* "cssRules" in rule ? hoverRules(rule.cssRules as CSSRuleList) : [];
    else if (rule.selectorText.includes(":hover") && (rule.style.display || rule.style.visibility)) yield rule;
  }
}

function revealerByStyle(hidden: Element[]): Element | undefined {
  for (const sheet of [...rootOf(hidden[0]!).styleSheets, ...rootOf(hidden[0]!).adoptedStyleSheets]) {
    try {
      for (const selector of hoverRules(sheet.cssRules).flatMap(({ selectorText }) =>
        splitOutside(selectorText, ","),
      )) {
        const shown = hidden.find(
          (each) => selector.includes(":hover") && each.matches(selector.replaceAll(":hover", "")),
        );
        // In `:is(.group:hover *)`, what is hovered is named within the brackets.
        const subject = selector.split(":hover")[0]!.replace(/^.*?:is\(/, "");
        const revealer =
          shown && (shown.closest(subject) ?? [shown.previousElementSibling].find((each) => each?.matches(subject)));
        if (revealer && isVisible(revealer)) return revealer;
      }
    } catch {
      // A sheet of another origin cannot be read, and not every selector can be cut.
    }
  }
  return undefined;
}

/** The element to hover over so that a hidden one shows, if a style rule or a listener tells of one. */
export function whatReveals(id: number): number | null {
  const around = selfAndAncestors(elementOf(id)).toArray();
  const hidden = around.filter((each) => !each.checkVisibility({ visibilityProperty: true }));
  if (hidden.length === 0) return null;
  const listens = (each: Element): boolean =>
    isVisible(each) &&
    each !== document.body &&
    listensFor(each, /^mouse(enter|over)$/) &&
    !listensFor(each, /^keypress$/);
  const revealer = revealerByStyle(hidden) ?? around.slice(hidden.length, hidden.length + 2).find(listens);
  return revealer ? idOf(revealer) : null;
}
