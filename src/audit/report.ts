// Writes an audit's report.
import { describeInteraction, FAULT_KINDS } from "../core/shared/findings.ts";
import { escapePageText, listSome, plural, printable, truncate } from "../core/text.ts";
import type { Comparison, Fault } from "./findings.ts";

const REPORT_BYTES = 2400;
const MOST_SUBJECTS = 3;
const BRIEF_LENGTH = 110;

interface Line {
  section: string;
  text: string;
  /** Its position among those of its section and kind. When there is no room, the last ones of each go first. */
  rank: number;
}

const inert = (text: string): string => escapePageText(printable(text));

function describe(faults: Fault[]): string {
  const { title, kind, time, conditions } = faults[0]!;
  const subjects = new Set(
    faults.flatMap(({ subject, ref }) => (subject ? inert(subject) + (ref ? ` [ref=${ref}]` : "") : [])),
  );
  const listed = listSome([...subjects], MOST_SUBJECTS, String, "; ");
  const cause = time === undefined || kind === "slow" ? undefined : conditions.interactions.at(-1);
  const after = cause ? `, after ${inert(describeInteraction(cause))}` : "";
  return `${inert(title)}${listed && (listed.startsWith("at ") ? " " : ": ")}${listed}${after}`;
}

/** Enough to know a fault that an earlier report has described. */
function name([{ title, subject }, ...others]: [Fault, ...Fault[]]): string {
  const text = subject && !subject.startsWith("at ") ? `${title}: ${subject}` : title;
  return inert(truncate(text, BRIEF_LENGTH)) + (others.some((each) => each.subject !== subject) ? " and others" : "");
}

function linesOf(section: string, faults: Fault[], write: (group: [Fault, ...Fault[]]) => string): Line[] {
  return FAULT_KINDS.flatMap((kind) => {
    const own = faults.filter((fault) => fault.kind === kind);
    const groups = [...Map.groupBy(own, ({ title, key }) => (kind === "slow" ? key : title)).values()];
    return groups.map((group, rank) => ({ section, text: write(group as [Fault]), rank }));
  });
}

export function writeReport(start: string, comparison: Comparison, isFirst: boolean, remarks: string[]): string {
  const { fresh, remaining, fixed, unchecked } = comparison;
  const reasonFor = (fault: Fault): string => inert(unchecked.find((each) => each.fault === fault)!.reason);
  const lines = [
    ...linesOf("New", fresh, describe),
    ...linesOf("Still there", remaining, describe),
    ...linesOf(
      "Not checked",
      unchecked.map(({ fault }) => fault),
      (group) => `${name(group)} (${reasonFor(group[0])})`,
    ),
    ...linesOf("Fixed", fixed, name),
  ];
  const sections = Map.groupBy(lines, ({ section }) => section);
  const counts = [...sections].map(([section, { length }]) =>
    isFirst ? plural(length, "fault") : `${length} ${section.toLowerCase()}`,
  );
  const isClean = fresh.length + remaining.length + unchecked.length === 0;
  const summary = [...counts, ...(isClean ? [fixed.length > 0 ? "no faults left" : "no faults"] : [])].join(", ");
  const head = [`${inert(start)}: ${summary}.`, ...remarks].join(" ");

  const write = (kept: Line[]): string => {
    const parts = [...sections].flatMap(([section, all]) => {
      const own = all.filter((line) => kept.includes(line)).map(({ text }) => `- ${text}`);
      const rest = own.length < all.length ? [`- … and ${all.length - own.length} more`] : [];
      return [...(isFirst ? [] : [`${section}:`]), ...own, ...rest];
    });
    return [head, ...parts].join("\n");
  };
  const weight = ({ rank, section }: Line): number => rank + (section === "Fixed" ? 1.5 : 0);
  const kept = lines.toSorted((a, b) => weight(a) - weight(b)).slice(0, 60);
  while (kept.length > 1 && new TextEncoder().encode(write(kept)).length > REPORT_BYTES) kept.pop();
  return write(kept);
}
