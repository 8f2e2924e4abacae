// Tells from a link's address whether it leads to another page of a list.
import { attribute } from "../../dom/tree.ts";

/** The names of an address's parts that tell where in a list a page begins. */
const PAGING = "(page|paged|p|pg|offset|ofs|start|skip|cursor|after)";
const PAGE_IN_PATH = new RegExp(`\\b${PAGING}[-_/=]?\\d`, "i");
const PAGE_IN_QUERY = /[?&](page|cursor|after|offset)=/i;
const LATER_PAGE = /[?&/](paged?[=/](?![01]\b)\d+|offset=[1-9]\d*|(cursor|_?next|page_?token)=[\w%-]{2,})/i;

/** Nothing can be relative to `about:blank`. */
function here(): URL {
  return new URL(URL.canParse("?", location.href) ? location.href : "http://page.invalid");
}

/** Undefined for a control that a script handles. */
export function addressOf(control: Element): URL | undefined {
  const href = control.localName === "a" ? attribute(control, "href") : null;
  if (!href || /^(javascript:|#[^/!]*$)/.test(href)) return undefined;
  return URL.parse(href, document.baseURI) ?? URL.parse(href, here()) ?? undefined;
}

function routeOf({ pathname, hash }: URL): string {
  return pathname + (/^#[/!]/.test(hash) ? hash.split("?")[0] : "");
}

export function isPageOfList(address: URL): boolean {
  const from = routeOf(here());
  const to = routeOf(address);
  const isFirstPage = PAGE_IN_PATH.test(from) && from.startsWith(to);
  return from === to || isFirstPage || PAGE_IN_PATH.test(to) || PAGE_IN_QUERY.test(address.search);
}

/** Whether it is this address with another number. That may be a page, or else a chapter. */
export function isRenumbered(address: URL): boolean {
  const stemOf = (url: URL): string =>
    routeOf(url)
      .replace(/(index)?\.\w+$|\d+/g, "")
      .replace(/[-_/]+$/, "");
  const to = routeOf(address);
  return /\d/.test(to) && !/chap|ch\d|sec|lesson|step/i.test(to) && stemOf(address).startsWith(stemOf(here()));
}

/** Whether it differs from the page's only by counting one page, or one page of rows, further. */
export function countsOn({ pathname, searchParams }: URL, rowCount: number): boolean {
  const pageIn = (path: string): number => Number(/[/_-](\d{1,4})(\/|\.\w+)?$/.exec(path)?.[1] ?? 1);
  if (pathname !== here().pathname) return pageIn(pathname) === pageIn(here().pathname) + 1;
  const now = here().searchParams;
  const changed = [...searchParams].filter(([name, value]) => now.get(name) !== value);
  // A link may also spell out the defaults, such as the size of a page.
  const meant = changed.filter(([name]) => changed.length === 1 || now.has(name) || RegExp(`^${PAGING}$`).test(name));
  if (meant.length !== 1) return false;
  const [name, value] = meant[0]!;
  const step = Number(value) - Number(now.get(name) ?? (value === "2" ? 1 : 0));
  return !/id$|sort|order|size|limit|cat|tab/i.test(name) && (step === rowCount || (step === 1 && value !== "1"));
}

/** Whether it is that of a page beyond the next. */
export function skipsPages(address: URL): boolean {
  const pageOf = ({ href }: URL): number => Number(/\bpage[=/](\d+)/.exec(href)?.[1] ?? 1);
  return pageOf(address) > pageOf(here()) + 1;
}

/** Whether the page's own address is that of a later page. It is another list's if a link other than `next` turns it. */
export function isOnLaterPage(next: URL | undefined): boolean {
  const placeIn = (address: URL | undefined): string | undefined => LATER_PAGE.exec(address?.href ?? "")?.[0];
  const place = placeIn(here());
  const turns = (link: Element): boolean => (placeIn(addressOf(link)) ?? place) !== place;
  return place !== undefined && (placeIn(next) !== undefined || ![...document.links].some(turns));
}
