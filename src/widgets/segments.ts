// Fills a date or a time that is made of one small field for each of its parts.
import { changeInPage } from "../actions/forms.ts";
import { typeText } from "../actions/input.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { quote } from "../core/text.ts";
import type { Segment, SegmentKind } from "../injected/on-demand/widgets/segments.ts";
import type { PageElement } from "../tab/world.ts";
import { setValue, type Widget } from "./driver.ts";
import { ask, sendTo } from "./gestures.ts";

const DATE_AND_TIME =
  /^(?:(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d))?[T ]?(?:(?<hour>[01]?\d|2[0-3]):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d))?(?: ?(?<period>[ap])m)?)?$/i;
/** How many days there are depends on the month, and that on the year. */
const ORDER: SegmentKind[] = ["year", "month", "day", "hour", "minute", "second", "period"];

type Parts = Partial<Record<string, string>>;

/** With `hasPeriod`, the hour is one of twelve. */
export function partsOfTime(text: string, hasPeriod: boolean): Parts {
  const parts: Parts = { ...DATE_AND_TIME.exec(text)?.groups };
  if (parts.hour === undefined) return parts;
  const afternoon = parts.period?.toLowerCase() === "p" ? 12 : 0;
  const hour = parts.period ? (Number(parts.hour) % 12) + afternoon : Number(parts.hour);
  parts.hour = String(hasPeriod ? hour % 12 || 12 : hour).padStart(2, "0");
  return { ...parts, period: hour < 12 ? "a" : "p", second: parts.second ?? "00" };
}

/** What to type in each segment. Undefined if the text has other parts than the field. */
function partsOf(text: string, segments: Segment[]): Parts | undefined {
  const given: Parts = DATE_AND_TIME.exec(text)?.groups ?? {};
  const has = (kind: string): boolean => segments.some((each) => each.kind === kind);
  if (ORDER.some((kind) => kind !== "period" && given[kind] !== undefined && !has(kind))) return undefined;
  const parts = partsOfTime(text, has("period"));
  return segments.every(({ kind }) => parts[kind]) ? parts : undefined;
}

export async function fillSegments(field: PageElement, text: string): Promise<Blocked | undefined> {
  const { world, frame } = field;
  const readSegments = (): Promise<Segment[]> => ask(field, "readSegments");
  const segments = await readSegments();
  if (segments.length === 0)
    throw new Error(`${world.progress.title}: ${(await field.call("whyNotFillable")) as string}`);
  const wanted = partsOf(text, segments);
  if (!wanted) {
    const kinds = segments.map(({ kind }) => kind).join(", ");
    throw new Error(`${world.progress.title}: it has the parts ${kinds}. Give them as in "2027-02-23T14:30".`);
  }
  const isSamePart = (shown?: string, part?: string): boolean =>
    shown === part || Number(shown) === Number(part || NaN);
  const writePart = async (kind: SegmentKind, part: string): Promise<Blocked | undefined> => {
    const found = (await readSegments()).find((each) => each.kind === kind);
    if (!found) return undefined;
    const segment = world.element(found.id);
    const index = found.options?.findIndex((option) => isSamePart(option, part));
    // The part before takes its number as it is left.
    await segment.call("focusSegment");
    const outcome =
      index === undefined
        ? await sendTo(segment, () => typeText(world.progress, frame, part))
        : await changeInPage(segment, () => segment.call("selectOptions", [{ index }]));
    return isBlocked(outcome) ? outcome : undefined;
  };
  const widget: Widget<Parts> = {
    async read() {
      const now = await readSegments();
      return now.length > 0 ? Object.fromEntries(now.map((each) => [each.kind, each.text])) : undefined;
    },
    async write(parts) {
      for (const kind of ORDER) {
        const obstacle = parts[kind] && (await writePart(kind, parts[kind]));
        if (obstacle) return obstacle;
      }
      return undefined;
    },
    leave: () => ask(field, "leaveWidget"),
    isSame: (shown, parts) => segments.every(({ kind }) => isSamePart(shown[kind], parts[kind])),
    describe: (parts) => quote(segments.map(({ kind }) => `${kind} ${parts[kind] || "empty"}`).join(", ")),
  };
  return await setValue(field, widget, wanted);
}
