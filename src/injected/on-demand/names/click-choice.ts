// Decides between the controls that have the name of a click, where one of them is plainly meant.
import { meets } from "../../../core/shared/geometry.ts";
import { FIELD, type OutlineNode } from "../../../core/shared/outline.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { floatsApartFrom } from "../../dom/visibility.ts";
import { lastFilled } from "../../input/leaving.ts";
import { isMenuLink, PLAIN_LINKS } from "../menu-links.ts";
import { formOf } from "./form-choice.ts";

const POPUPS = "[role=menu],[role=listbox],[class*=popover i],[class*=popup i],[class*=dropdown i]";

export interface Match {
  node: OutlineNode;
  element: Element;
  rank: number;
}

/** Whether a checkbox only has its name from a link on its line, as the one that selects a row does. */
function isNamedAfter(box: Match, link: Match): boolean {
  const hasItsName = box.node.caption ?? (link.node.name && box.node.name?.includes(link.node.name));
  if (!hasItsName || !/^(link|clickable|treeitem)$/.test(link.node.role)) return false;
  const { top, bottom } = box.element.getBoundingClientRect();
  const line = { left: -Infinity, top, right: Infinity, bottom };
  return link.rank <= box.rank && !link.node.caption && meets(link.element.getBoundingClientRect(), line);
}

/** A page with a form often also has a link to itself, named as the form's button is. */
function withoutLinksLikeSubmit(found: Match[]): Match[] {
  const field = lastFilled.field?.deref();
  const form = field?.isConnected && formOf(field);
  // Only the button that Enter would press is plainly meant. Another may delete something.
  const submit = found.find(
    ({ element }) => form && element.matches(":is(button,[type=submit]):default") && formOf(element) === form,
  );
  return found.filter(({ node, rank }) => node.role !== "link" || rank !== submit?.rank);
}

/** After a click that opens a menu, a name means the entry in it, and not its namesake in the page. */
function inOpenedMenu(found: Match[]): Match[] {
  const clicked = lastFilled.field?.deref();
  if (!clicked?.closest("[aria-haspopup]:not([aria-haspopup=false])")) return found;
  const isInMenu = ({ element }: Match): boolean =>
    selfAndAncestors(element).some((each) => each.matches(POPUPS) && floatsApartFrom(each, clicked));
  const ranks = new Set(found.filter(isInMenu).map(({ rank }) => rank));
  return found.filter((each) => !ranks.has(each.rank) || isInMenu(each));
}

/** A page often repeats a link of the site's menu, and both lead to the same place. */
function withoutCopyInMenu(found: Match[]): Match[] {
  const best = Math.min(...found.map(({ rank }) => rank));
  const [first, second, third] = found.filter(({ rank }) => rank === best);
  const addressOf = (match?: Match): unknown =>
    match?.element.matches(PLAIN_LINKS) && (match.element as HTMLAnchorElement).href;
  const isSame = !third && addressOf(first) && addressOf(first) === addressOf(second);
  const copy = isSame ? [first!, second!].find(({ element }) => isMenuLink(element)) : undefined;
  return found.filter((each) => each !== copy);
}

/** A label may take clicks for its field, or be the title of the menu that has the link. */
function withoutLabels(found: Match[]): Match[] {
  const isLabel = ({ node, element }: Match): boolean =>
    node.role === "clickable" && element.localName === "label" && !node.states?.type;
  const isMeant = ({ node, element }: Match): boolean => FIELD.test(node.role) || isMenuLink(element);
  return found.filter((each) => !isLabel(each) || !found.some((other) => other.rank <= each.rank && isMeant(other)));
}

export function meantByClick(found: Match[]): Match[] {
  const isRowBox = (each: Match): boolean =>
    each.node.role === "checkbox" && found.some((other) => isNamedAfter(each, other));
  return withoutCopyInMenu(
    inOpenedMenu(withoutLinksLikeSubmit(withoutLabels(found).filter((each) => !isRowBox(each)))),
  );
}
