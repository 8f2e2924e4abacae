// What a snapshot and a look share: their first lines and their budget.
import { descendants, membersOf, wordsOf } from "../../core/shared/outline.ts";
import { truncate } from "../../core/text.ts";
import { Tab } from "../../tab/tab.ts";
import { World } from "../../tab/world.ts";
import { shownUrl } from "../on-demand.ts";
import { fit } from "./fit.ts";
import { type Line, quoted, inert, formatLine, sizeOf } from "./format.ts";
import { type PageOutline, assignRefs } from "./read.ts";

export interface RawSnapshot {
  content: string;
  /** `backendNodeId` is the ref. */
  refs: { backendNodeId: number; role: string; name: string }[];
}

const MOST_ALERTS = 3;

export async function pageLine(world: World, outline: PageOutline, maxChars: number): Promise<string> {
  const { tab, parent } = world.frame;
  const title = parent ? await (await tab.mainFrame.world(world.progress)).call("title") : outline.title;
  const longest = Math.max(30, Math.min(200, Math.floor(maxChars / 6)));
  return `Page: ${quoted(truncate(title, longest))} ${inert(truncate(shownUrl(tab.url), longest))}`;
}

/** What the lines themselves cannot show. With `takesAlerts`, those that came and went are told, once. */
export function remarks(tab: Tab, outline: PageOutline, work: string | undefined, takesAlerts: boolean): string[] {
  const alerts = takesAlerts ? tab.model.alerts.splice(0) : [];
  if (alerts.length > 0)
    tab.connection.post("Ego.forgetAlerts", { tabId: tab.id, texts: alerts.map(({ text }) => text) });
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const shown =
    alerts.length > 0
      ? wordsIn([...descendants(outline.nodes)].flatMap(membersOf).map(wordsOf).join(" ")).join("")
      : "";
  // The label of its button may differ from the sign that is drawn on it.
  const gone = alerts.filter(({ text }) => !shown.includes(wordsIn(text).slice(0, 8).join("")));
  const earlier = gone.filter(({ time }) => time < (tab.session.writes.firstStepAt ?? 0));
  const told = [
    ...earlier.slice(-1).map(({ text }) => `alert ${quoted(text)} in an earlier call`),
    ...gone.slice(earlier.length).map(({ text }) => `alert ${quoted(text)}`),
  ];
  return [
    outline.isPdf && "This is a PDF. page.readPdf(page.url()) gives its text.",
    outline.collapsedMatches.length > 0 &&
      `It is inside what is collapsed; click that to open it: ${outline.collapsedMatches.map(quoted).join(", ")}`,
    work && `Still at work: ${inert(work.replace(`${URL.parse(tab.url)?.origin}/`, "/"))}.`,
    told.length > 0 && `Came and went: ${told.slice(-MOST_ALERTS).join(", ")}`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

export async function writeLines(
  outline: PageOutline,
  head: string[],
  lines: Line[],
  maxChars: number,
  waysToMore: string,
  isLook = false,
): Promise<RawSnapshot & { shown: Line[]; isCut: boolean }> {
  if (lines.some(({ node }) => membersOf(node).some(({ states }) => states?.partial)))
    head = [...head, "An editor marked [partial] draws only a part of its text; inputValue() gives all."];
  const headSize = head.join("\n").length;
  const hasUnread = lines.some(({ node }) => node.unread);
  let isCut = false;
  // A ref that has not been given yet may turn out longer than it was measured.
  for (let slack = 0; ;) {
    let shown = lines;
    let foot = hasUnread ? [`"…" marks what is left out. ${waysToMore}`] : [];
    const room = (): number => maxChars - headSize - slack - foot.reduce((size, line) => size + line.length + 1, 0);
    isCut ||= maxChars !== Infinity && sizeOf(lines) > room();
    if (isCut) {
      foot = [
        maxChars < 600
          ? "Cut: raise maxChars."
          : `Cut to ${maxChars} characters: "…" marks what is left out. ${waysToMore}`,
      ];
      shown = fit(lines, Math.max(0, room()), isLook);
    }
    const nodes = shown.flatMap(({ node }) => membersOf(node)).filter(({ id }) => id !== undefined);
    await assignRefs(outline, nodes);
    const content = [...head, ...shown.map(formatLine), ...foot].join("\n");
    if (content.length <= maxChars || shown.length === 0) {
      const refs = nodes.map(({ ref, role, name = "" }) => ({ backendNodeId: ref!, role, name }));
      return { content: truncate(content, maxChars), refs, shown, isCut };
    }
    slack += content.length - maxChars;
  }
}
