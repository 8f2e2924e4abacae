import type { Progress } from "../core/progress.ts";
import type { Field } from "../injected/on-demand/lists/cards.ts";
import type { ListTraits, RecordsRead } from "../injected/on-demand/lists/records.ts";
import { refsOf } from "../query/on-demand.ts";
import type { Target } from "../query/resolve.ts";
import { Collection } from "./collection.ts";
import { type More, scanList } from "./pager.ts";
import { ListScan, type ReadItems } from "./scan.ts";

/** One row of a table, a list or a feed. */
export interface ListRecord {
  /** For `page.locator(ref)`. It is stale if the row has left the page, as in a virtualised or a paged list. */
  ref: number;
  /** All that the row shows, with `|` between its cells or lines. */
  text: string;
  /** Plain values by column header. For cards, by the best name that the markup gives, the same for the same place in each. */
  fields: Record<string, string>;
  links: { name: string; href: string }[];
  /** Some of its text is struck through. */
  struck?: true;
  /** Its depth in a tree, from 1. */
  level?: number;
  /** It is folded, so what lies under it is not among the rows. */
  collapsed?: true;
}

export interface RecordsOptions {
  /** The most rows to return. */
  limit?: number;
  /** Stops at the first row for which this is true. That row is the last one returned. */
  until?: (record: ListRecord) => unknown;
}

/** Gives each place a key of its own, the same in every row. */
function keyGiver(): (fields: Field[]) => ListRecord["fields"] {
  const byPlace = new Map<string, string>();
  const byShape = new Map<string, string>();
  const taken = new Set<string>();
  const newKey = (name: string): string => {
    let key = name;
    for (let copy = 2; taken.has(key); copy++) key = `${name} ${copy}`;
    taken.add(key);
    return key;
  };
  return (fields) => {
    const inRow = new Set(fields.map(({ place }) => byPlace.get(place)));
    const used = new Set<string>();
    const entries = fields.map(({ place, shape = place, name, value }) => {
      // A row in another style, such as an unread one, has other classes in the same place.
      const restyled = byShape.get(`${name} ${shape}`);
      let key = byPlace.get(place) ?? (inRow.has(restyled) ? undefined : restyled);
      if (key === undefined || used.has(key)) key = newKey(name);
      byPlace.set(place, key);
      if (restyled === undefined) byShape.set(`${name} ${shape}`, key);
      used.add(key);
      return [key, value] as const;
    });
    return Object.fromEntries(entries);
  };
}

/** `fields.Name` also works for a header that is drawn as "NAME", and is not listed twice. */
function withSpellings(fields: ListRecord["fields"], spellings: RecordsRead["spellings"]): ListRecord["fields"] {
  for (const [key, other] of spellings)
    if (Object.hasOwn(fields, key) && !Object.hasOwn(fields, other))
      Object.defineProperty(fields, other, { value: fields[key], writable: true, configurable: true });
  return fields;
}

/** An element that has since been given another row to show must not pass for the first, so that row's ref is never assigned. */
async function addRefs({ last, collection: { items }, tab, progress }: ListScan<ListRecord>): Promise<void> {
  const current = new Map(last?.world.isCurrent ? last.items.map(({ id, fingerprint }) => [id, fingerprint]) : []);
  const latest = new Map(items.map((item) => [item.id, item]));
  const shown = [...latest.values()].filter(({ id, fingerprint }) => current.get(id) === fingerprint);
  const ids = shown.map(({ id }) => id);
  const refs = await refsOf(last!.world, ids);
  shown.forEach(({ result }, at) => (result.ref = refs[at]!));
  const gone = items.filter(({ result }) => result.ref === 0);
  if (gone.length === 0) return;
  const { first } = await progress.race(tab.connection.send("Ego.reserveRefs", { tabId: tab.id, count: gone.length }));
  gone.forEach(({ result }, at) => (result.ref = first + at));
}

function hasContent({ text, links }: ListRecord): boolean {
  return /[^ |]/.test(text) || links.length > 0;
}

export async function records(
  progress: Progress,
  target: Target,
  options: RecordsOptions,
  more?: More,
): Promise<ListRecord[]> {
  const withKeys = keyGiver();
  let traits: ListTraits = {};
  const read: ReadItems<ListRecord> = async (world, matchIds, scrollerId) => {
    const found = JSON.parse(await world.call("lists.readRecords", matchIds, traits, scrollerId)) as RecordsRead;
    traits = found.traits;
    const toRecord = (row: RecordsRead["records"][number]): ListRecord => ({
      ref: 0,
      ...row,
      fields: withSpellings(withKeys(row.fields), found.spellings),
    });
    return [found.records.map(toRecord), found.list];
  };
  const scan = new ListScan(progress, target, read, new Collection(options, hasContent));
  await scanList(scan, more);
  await addRefs(scan);
  return scan.collection.results;
}
