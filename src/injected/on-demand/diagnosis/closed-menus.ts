// Finds the way to a link in a site's closed menus.
import { normalize } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { idOf } from "../../dom/registry.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { shownElements } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { isMenuLink, MENUS } from "../menu-links.ts";
import { findModal } from "../modal.ts";

/** A click on one of these does no more than open something. */
const TOGGLES =
  "summary,[aria-expanded=false],[aria-haspopup=true],[aria-haspopup=menu],[data-toggle],[data-bs-toggle],a:is([href='#'],[href^=javascript i],:not([href]))";
const WRAPPER_LEVELS = 3;

export interface MenuOpener {
  id: number;
  name: string;
  takesClick: boolean;
}

function isCalled(element: Element | null, name: string): boolean {
  return (
    !!element && withoutIcons(normalize(element.textContent), element).toLowerCase() === normalize(name).toLowerCase()
  );
}

function menuLinks(name: string, menu?: string): HTMLAnchorElement[] {
  const isInMenu = (link: Element): boolean =>
    menu === undefined || selfAndAncestors(link).some((each) => isCalled(each.previousElementSibling, menu));
  return [...document.links]
    .filter((link) => isCalled(link, name))
    .filter(isMenuLink)
    .filter(isInMenu);
}

/** One in a submenu of a submenu is not meant while there is a nearer one. */
function leastNested(links: HTMLAnchorElement[]): HTMLAnchorElement[] {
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
  if (!entry?.closest(MENUS)) return undefined;
  const opener = entry.matches(TOGGLES) ? entry : (entry.querySelector(`:scope>:is(${TOGGLES})`) ?? entry);
  const takesClick = opener.matches(TOGGLES) && opener.ariaExpanded !== "true";
  return { id: idOf(opener), name: withoutIcons(drawnText(opener), opener), takesClick };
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
