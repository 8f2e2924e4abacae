// The links by which a site leads to its pages.
export const MENUS = "nav,header,aside,[role=navigation],[role=menubar],[class*=nav i],[id*=nav i],[class*=sidebar i]";
/** Such a link only leads to a page. */
export const PLAIN_LINKS =
  "a[href]:not([href=''],[href='#'],[href^=javascript i],[onclick],[data-method],[data-turbo-method],[download])";
const ROWS_OF_DATA = "[role=row],table:has(>*>tr>th) tr";

/** One in a row of data may do something to that row. */
export function isLinkToPage(element: Element): boolean {
  return element.matches(PLAIN_LINKS) && !element.closest(ROWS_OF_DATA);
}

export function isMenuLink(element: Element): element is HTMLAnchorElement {
  return isLinkToPage(element) && !!element.parentElement?.closest(MENUS);
}
