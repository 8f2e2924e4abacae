// Finds the way to a link in a site's closed menus.
import { normalize } from "../../../core/text.ts";
import { withoutIcons } from "../../aria/icons.ts";
import { idOf } from "../../dom/registry.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { shownElements } from "../../dom/visibility.ts";
import { drawnText } from "../../dom/visible-text.ts";
import { findModal } from "../modal.ts";

const MENUS = "nav,header,aside,[role=navigation],[role=menubar],[class*=nav i],[id*=nav i],[class*=sidebar i]";
/** Such a link only leads to a page. */
const PLAIN_LINKS =
  "a[href]:not([href=''],[href='#'],[href^=javascript i],[onclick],[data-method],[data-turbo-method],[download])";
/** A click on one of these does no more than open something. */
const TOGGLES =
  "summary,[aria-expanded=false],[aria-haspopup=true],[aria-haspopup=menu],[data-toggle],[data-bs-toggle],a:is([href='#'],[href^=javascript i],:not([href]))";
const ROWS_OF_DATA = "[role=row],table:has(>*>tr>th) tr";
const WRAPPER_LEVELS = 3;

export interface MenuOpener {
  id: number;
  name: string;
  takesClick: boolean;
}

/** What has to be opened next on the way to the link, outermost first. Null if it is on show, or there is no such link. */
export function nextMenuTo(name: string): MenuOpener | null {
  const isNamed = (link: Element): boolean =>
    withoutIcons(normalize(link.textContent), link).toLowerCase() === normalize(name).toLowerCase();
  const links = [...document.querySelectorAll<HTMLAnchorElement>(PLAIN_LINKS)].filter(
    (link) => link.parentElement!.closest(MENUS) && isNamed(link) && !link.closest(ROWS_OF_DATA),
  );
  if (links.length === 0 || findModal()) return null;
  const shown = new Set(shownElements());
  const depthOf = (link: Element): number => [...selfAndAncestors(link)].filter((each) => each.matches("ul,ol")).length;
  // Of namesakes that lead to different pages, one in a submenu of a submenu is not meant.
  const least = Math.min(...links.map(depthOf));
  const nearest = links.filter((link) => depthOf(link) === least);
  if (links.some((link) => shown.has(link)) || new Set(nearest.map(({ href }) => href)).size > 1) return null;
  for (const link of nearest) {
    const path = [...selfAndAncestors(link)];
    const outermostHidden = path.findIndex((each) => shown.has(each)) - 1;
    const before = path.slice(Math.max(0, outermostHidden - WRAPPER_LEVELS), outermostHidden + WRAPPER_LEVELS);
    const entry = before.flatMap((each) => each.previousElementSibling ?? []).find((each) => shown.has(each));
    if (!entry || !entry.closest(MENUS)) continue;
    const opener = entry.matches(TOGGLES) ? entry : (entry.querySelector(`:scope>:is(${TOGGLES})`) ?? entry);
    const takesClick = opener.matches(TOGGLES) && opener.ariaExpanded !== "true";
    return { id: idOf(opener), name: withoutIcons(drawnText(opener), opener), takesClick };
  }
  return null;
}
