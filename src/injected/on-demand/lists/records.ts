// Reads the rows that a list has drawn now, for `records`.
import { elementOf, idOf } from "../../dom/registry.ts";
import { isRendered, isVisible } from "../../dom/visibility.ts";
import { isStruck } from "../inline-marks.ts";
import { siblingKind } from "../snapshot/repeated-rows.ts";
import { type Field, fieldsOfCard } from "./cards.ts";
import { ancestry, cellsOf, lines, rowIndexOf, TABLE_ROWS, tableOf } from "./cells.ts";
import { type GridRow, GridSweep } from "./grid-sweep.ts";
import { findHeaders, spellings } from "./headers.ts";
import { findRecordRows, MATCHES, RUNS_OF } from "./rows.ts";
import { type ListState, placeItems } from "./scan.ts";
import { type Findings, type Link, linesOf } from "./text.ts";

type States = { struck?: true; level?: number; collapsed?: true };
type RawRecord = States & { text: string; fields: Field[]; links: Link[] };

/** What earlier looks have found out about the list. */
export interface ListTraits {
  kind?: string;
  hasVirtualColumns?: boolean;
}

const EXPANDERS =
  "[aria-expanded=false]:not([aria-haspopup]:not([aria-haspopup=false]),[role=combobox],[data-toggle=dropdown],[data-bs-toggle=dropdown]),details:not([open])";

function statesOf(row: Element, struck: string[]): States {
  const depth = row.role === "treeitem" ? ancestry(row).filter(({ role }) => role === "treeitem").length : 0;
  const level = Number(row.ariaLevel) || depth;
  const expander = row.ariaExpanded === null ? row.querySelector(EXPANDERS) : null;
  const isCollapsed = row.matches(EXPANDERS) || (expander !== null && isVisible(expander));
  return {
    ...((struck.length > 0 || isStruck(getComputedStyle(row))) && { struck: true }),
    ...(level > 0 && { level }),
    ...(isCollapsed && { collapsed: true }),
  };
}

function recordOf(row: Element, parts: string[], fields: Field[], { struck, links }: Findings): RawRecord {
  // In a row's text, an old price must not pass for the price.
  let text = parts.join(" | ");
  for (const price of new Set(struck))
    if (/\p{Sc}/u.test(price) && !/\p{L}{3}/u.test(price)) text = text.replace(price, () => `~~${price}~~`);
  return { text, fields, links, ...statesOf(row, struck) };
}

function toRecord({ element, cells: byColumn }: GridRow): RawRecord {
  const ordered = [...byColumn].sort(([a], [b]) => a - b);
  const cells = ordered.map(([, cell]) => cell);
  const fields = ordered.flatMap(([order, { column, header, text, datetime }]): Field[] => {
    const name = header || `column ${column}`;
    const own = { place: `${order} ${header}`, shape: "cell", name, value: text };
    return datetime ? [own, { place: `${order} datetime`, name: `${name} datetime`, value: datetime }] : [own];
  });
  const struck = cells.flatMap((cell) => cell.struck);
  const links = cells.flatMap((cell) => cell.links);
  const texts = cells.map(({ text }) => text);
  return recordOf(element, texts, fields, { struck, links });
}

/** A card may be several elements: a heading and its text, or one or more terms and their descriptions. */
function cardRecord(card: Element): RawRecord {
  const found = { struck: [], links: [] };
  const parts = lines.get(card);
  const texts = (parts ?? [card]).flatMap((part) => linesOf(part, found));
  const groups = Map.groupBy(parts ?? [], (part) => (card.localName === "dt" ? part.localName : siblingKind(part)));
  const fields = [...groups].flatMap(([kind, like]): Field[] => {
    const name = like[0] === card ? ({ dt: "term" }[kind] ?? "title") : { dd: "description" }[kind];
    const value = like.flatMap((part) => linesOf(part)).join(name === "term" ? ", " : " ");
    const own = !name && like.length === 1 ? fieldsOfCard(like[0]!) : [{ place: "", name: name ?? "text", value }];
    return own.map((field) => ({ ...field, place: kind + field.place }));
  });
  return recordOf(card, texts, parts ? fields : fieldsOfCard(card), found);
}

export interface RecordsRead {
  records: RawRecord[];
  traits: ListTraits;
  list: ListState;
  spellings: [key: string, other: string][];
}

/**
 * Gives a `RecordsRead` as JSON, which Chrome sends several times faster than an object. The rows are read and placed
 * in one task, so that the page cannot redraw them in between.
 */
export async function readRecords(matchIds: number[], traits: ListTraits, scrollerId?: number): Promise<string> {
  const { rows, kind } = findRecordRows(matchIds, traits.kind);
  const isStale = matchIds.some((id) => !elementOf(id).isConnected);
  const middle = rows[rows.length >> 1];
  const grid = middle && tableOf(middle);
  const current = (): Element[] => {
    if (kind !== MATCHES) return findRecordRows(matchIds, kind).rows;
    if (!grid || rows.every(({ isConnected }) => isConnected)) return rows;
    const indexes = new Set(rows.map(rowIndexOf));
    return [...grid.querySelectorAll(TABLE_ROWS)].filter((row) => isRendered(row) && indexes.has(rowIndexOf(row)));
  };
  const areRuns = kind?.startsWith(RUNS_OF);
  const hasCells = rows.length > 0 && [middle!, rows.at(-1)!, rows[0]!].some((row) => cellsOf(row).length > 0);
  const sweep = !areRuns && (hasCells || findHeaders(rows).length > 0) ? new GridSweep(rows, current) : undefined;
  const hasVirtualColumns = traits.hasVirtualColumns !== false && (await sweep?.sweep());
  const gridRows = sweep && [...sweep.rows.values()];
  const records = gridRows?.map(toRecord) ?? rows.map(cardRecord);
  const list = placeItems((gridRows?.map(({ element }) => element) ?? rows).map(idOf), scrollerId);
  list.items.forEach((item, at) => (item.position = gridRows?.[at]!.position));
  list.isSelection &&= kind === MATCHES;
  list.isWhole &&= !isStale;
  const found = { kind, hasVirtualColumns: traits.hasVirtualColumns ?? hasVirtualColumns };
  return JSON.stringify({ records, list, traits: found, spellings: [...spellings] } satisfies RecordsRead);
}
