import { isLocalSite } from "../../core/addresses.ts";
import { plural, truncate } from "../../core/text.ts";
import type { News } from "../../protocol/page-news.ts";
import type { Tab } from "../../tab/tab.ts";
import { shownUrl } from "../on-demand.ts";
import { inert } from "./format.ts";

const MOST_ITEMS = 5;
const MOST_ERRORS = 2;
const LONGEST_URL = 80;
/** Many applications read by POST. Such a request is only counted. */
const QUERY = /(\/(search|query|count|metrics|paginate)|s\/filter)$/i;

/** Puts the errors of one's own app at their places in the source. Another site's maps are not worth a look's time. */
export async function followSourceMaps(tab: Tab): Promise<void> {
  const stacks = tab.model.news.items.flatMap(({ stack }) => stack ?? []);
  if (stacks.length === 0 || !isLocalSite(tab.url)) return;
  const sources = await (await import("../../tab/source-maps.ts")).SourcePlaces.of(tab, stacks);
  for (const stack of stacks) stack.places = [sources.own(stack.places) ?? []].flat();
}

function describe({ method, url, outcome = "no answer yet", stack }: News, origin: string): string {
  const [place] = stack?.places ?? [];
  const file = /^[^?#]*\/([^/?#]{1,60})(?:$|[?#])/.exec(place?.url ?? "")?.[1];
  if (url === undefined) return file ? `${outcome} (${file}:${place!.line})` : `${outcome} (in the page)`;
  const address = url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  return `${method} ${truncate(shownUrl(address), LONGEST_URL)} ${outcome}`;
}

/** The line of a look on what the steps have sent and raised. What it tells is not told again. */
export function takeNews(tab: Tab, earlierErrors: string[] = []): string | undefined {
  const { items } = tab.model.news;
  if (items.length === 0) return undefined;
  const isAwaited = (key: string): boolean =>
    tab.model.inFlight.has(key) && tab.model.work.isWork(tab.model.inFlight.get(key)!);
  // One that has no answer yet is told again when it has.
  const keys = items.filter(({ key, outcome }) => outcome !== undefined || !isAwaited(key)).map(({ key }) => key);
  tab.model.news.forget(keys);
  tab.connection.post("Ego.forgetAlerts", { tabId: tab.id, texts: keys });
  const origin = URL.parse(tab.url)?.origin ?? "";
  // A site may raise the same errors on each of its pages, and the first of them often causes the others.
  const errors = items.filter(({ stack }) => stack);
  const fresh = errors.filter(({ key }) => !earlierErrors.includes(key));
  const listed = items.filter((item) => !item.stack || fresh.slice(0, MOST_ERRORS).includes(item));
  const withCause = (item: News): string =>
    [describe(item, origin), item.sentAt && tab.session.writes.causeOf(item.key, item.sentAt)]
      .filter(Boolean)
      .join(" ");
  const groups = [...Map.groupBy(listed, withCause)];
  // If there is no room for all, what went wrong stays.
  const wentWell = ([, [first]]: (typeof groups)[number]): number => Number(Number(first!.outcome) < 400);
  const byNeed = groups.toReversed().sort((a, b) => wentWell(a) - wentWell(b));
  const isQuery = ([, [first]]: (typeof groups)[number]): boolean =>
    Number(first!.outcome) === 200 && QUERY.test(first!.url ?? "");
  const kept = new Set(byNeed.filter((group) => !isQuery(group)).slice(0, MOST_ITEMS));
  const told = groups
    .filter((group) => kept.has(group))
    .map(([text, { length }]) => (length > 1 ? `${text} (${length} times)` : text));
  if (fresh.length > MOST_ERRORS) told.push(plural(fresh.length - MOST_ERRORS, "more error"));
  if (errors.length > fresh.length) told.push(`${plural(errors.length - fresh.length, "error")} as before`);
  const queries = groups.filter(isQuery).length;
  if (queries > 0) told.push(plural(queries, "search request"));
  if (groups.length > kept.size + queries) told.push(plural(groups.length - kept.size - queries, "other"));
  return `Since the last look: ${inert(told.join("; "))}`;
}
