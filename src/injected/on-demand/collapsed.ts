// Tells a section that is folded away, and can be opened, from whatever else a page keeps hidden.
import { normalize, truncate } from "../../core/text.ts";
import { withoutIcons } from "../aria/icons.ts";
import { holdsNoText } from "../dom/cache.ts";
import { attribute, rootOf } from "../dom/tree.ts";
import { floats, isVisible } from "../dom/visibility.ts";

const POPUPS =
  "dialog,template,[popover],[role$=dialog],[role=menu],[role=listbox],[role=tooltip],[role=alert],[role=status]";
const CLOSED = "[aria-expanded=false]:not([role=combobox],[aria-haspopup]:not([aria-haspopup=false]))";
const LONGEST_TITLE = 150;

/** The control that opens an element which is hidden, if that is a section with words in it. */
export function openerOf(panel: Element): Element | undefined {
  if (panel.matches("details:not([open])")) return panel.querySelector(":scope>summary") ?? undefined;
  if (holdsNoText(panel) || panel.matches(POPUPS) || panel.parentElement?.localName === "details") return undefined;
  if (!/[\p{L}\p{N}]/u.test(panel.textContent) || floats(panel)) return undefined;
  const id = CSS.escape(attribute(panel, "id") ?? "");
  const before = panel.previousElementSibling;
  const stated = [
    id
      ? rootOf(panel).querySelector(
          `${CLOSED}:is([aria-controls~="${id}"],[href="#${id}"],[data-target="#${id}"],[data-bs-target="#${id}"])`,
        )
      : null,
    before?.matches(CLOSED) ? before : before?.querySelector(`:scope>${CLOSED}:only-child`),
  ].find((each) => each && isVisible(each));
  if (stated) return stated;
  if (!before || before.textContent.length > LONGEST_TITLE || !/\p{L}/u.test(before.textContent) || !isVisible(before))
    return undefined;
  // What is hidden after a plain button or a link is more often its message.
  const isNamed = /accordion|collaps|expand|faq/i.test(`${attribute(before, "class")} ${attribute(panel, "class")}`);
  const isHeader =
    !before.matches("button,a,label,input,select") &&
    !(before.hasAttribute("class") && attribute(before, "class") === attribute(panel, "class")) &&
    (before.hasAttribute("onclick") ||
      (getComputedStyle(before).cursor === "pointer" && getComputedStyle(panel).cursor !== "pointer"));
  return isHeader || (isNamed && before.matches("button,a")) ? before : undefined;
}

export function isCollapsedHeader(element: Element): boolean {
  const panel = element.nextElementSibling;
  return (
    !!panel &&
    !panel.matches("a,button,input") &&
    panel.clientHeight === 0 &&
    !isVisible(panel) &&
    openerOf(panel) === element
  );
}

/** The titles of the sections among some hidden elements. */
export function collapsedTitles(hidden: Element[]): string[] {
  const titles = hidden
    .flatMap((panel) => openerOf(panel) ?? [])
    .map((opener) => normalize(opener.textContent) || opener.ariaLabel);
  return [...new Set(titles)].flatMap((title) => (title ? truncate(withoutIcons(title), 60) : []));
}
