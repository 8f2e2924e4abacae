// Finds the way to a link in a site's closed menus.
import { normalize } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { idOf } from "../../dom/registry.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { shownElements } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { isLinkToPage, MENUS } from "../menu-links.ts";
import { findModal } from "../modal.ts";

/** A click on one of these does no more than open something. */
const TOGGLES =
  "summary,[aria-expanded=false],[aria-haspopup=true],[aria-haspopup=menu],[data-toggle],[data-bs-toggle],a:is([href='#'],[href^=javascript i],:not([href]))";
const FOLDED = "[aria-expanded=false]:not([aria-haspopup])";
const ARROW = /\b(expand|caret|chevron)/i;
const WRAPPER_LEVELS = 3;

type Link = HTMLAnchorElement | HTMLAreaElement;

export interface MenuOpener {
  id: number;
  name: string;
  takesClick: boolean;
}

function isCalled(element: Element | null, name: string): boolean {
  const wanted = normalize(name).toLowerCase();
  const text = element && withoutIcons(normalize(element.textContent), element).toLowerCase();
  // An icon may repeat the words for screen readers.
  return text === wanted || text === wanted + wanted || text === `${wanted} ${wanted}`;
}

function menuLinks(name: string, menu?: string): Link[] {
  const isInMenu = (link: Element): boolean =>
    menu === undefined || selfAndAncestors(link).some((each) => isCalled(each.previousElementSibling, menu));
  return [...document.links]
    .filter((link) => isCalled(link, name))
    .filter(isLinkToPage)
    .filter(isInMenu);
}

/** One in a submenu of a submenu is not meant while there is a nearer one. */
function leastNested(links: Link[]): Link[] {
  const depthOf = (link: Element): number => [...selfAndAncestors(link)].filter((each) => each.matches("ul,ol")).length;
  const least = Math.min(...links.map(depthOf));
  return links.filter((link) => depthOf(link) === least);
}

/** The entry on show that leads to a hidden link. */
function openerOf(link: Element, shown: Set<Element>): MenuOpener | undefined {
  const path = [...selfAndAncestors(link)];
  const outermostHidden = path.findIndex((each) => shown.has(each)) - 1;
  const around = path.slice(Math.max(0, outermostHidden - WRAPPER_LEVELS), outermostHidden + WRAPPER_LEVELS);
  const entry = around.flatMap((each) => each.previousElementSibling ?? []).find((each) => shown.has(each));
  // A side bar need not call itself one.
  if (!entry || !(entry.closest(MENUS) ?? entry.matches(`:is(${FOLDED},:has(>${FOLDED})):not(main *,[role=main] *)`)))
    return undefined;
  const arrow = [...entry.querySelectorAll(":scope>button")].find((each) => ARROW.test(each.outerHTML));
  const opener = entry.matches(TOGGLES) ? entry : (entry.querySelector(`:scope>:is(${TOGGLES})`) ?? arrow ?? entry);
  const takesClick = (opener === arrow || opener.matches(TOGGLES)) && opener.ariaExpanded !== "true";
  const name = withoutIcons(drawnText(opener), opener) || withoutIcons(drawnText(entry), entry);
  return { id: idOf(opener), name, takesClick };
}

/** What has to be opened next on the way to the link, or to each link if they lead to different pages. */
export function menusTo(name: string, menu?: string): MenuOpener[] {
  const all = menuLinks(name, menu);
  if (all.length === 0 || findModal()) return [];
  const shown = new Set(shownElements());
  if (all.some((link) => shown.has(link))) return [];
  const byPage = Map.groupBy(leastNested(all), ({ href }) => href);
  const openers = [...byPage.values()].map((links) => links.map((link) => openerOf(link, shown)).find(Boolean));
  return openers.every((each) => each !== undefined) ? openers : [];
}
