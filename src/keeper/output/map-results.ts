// The results that `browser.map` keeps for `resume`. Each is appended as a line, so a kill loses at most that line.
import { LIMITS, megabytes } from "../../core/limits.ts";
import { quote } from "../../core/text.ts";
import type { MapResult } from "../../protocol/messages.ts";
import { pathExists, succeeds } from "../../system/os.ts";

/** A line without a result says that the job was finished at that time. */
type Line = { version: number; time: number } & Partial<MapResult>;

function pathOf(folder: string, name: string): string {
  return `${folder}/${new TextEncoder().encode(name).toHex()}.jsonl`;
}

export function readResults(folder: string, name: string): MapResult[] {
  const path = pathOf(folder, name);
  const lines: Line[] = [];
  for (const text of pathExists(path) ? Deno.readTextFileSync(path).split("\n") : [])
    succeeds(() => lines.push(JSON.parse(text) as Line));
  if (lines.some(({ version }) => version > 1))
    throw new Error(`The results of ${quote(name)} are of a newer ego-browser. Give resume another name.`);
  const last = lines.at(-1);
  // The same job, run again another day, wants that day's pages.
  if (last && last.item === undefined && Date.now() - last.time > LIMITS.finishedResultsMs) {
    Deno.removeSync(path);
    return [];
  }
  return lines.filter((line): line is Line & MapResult => typeof line.value === "string");
}

export function addResult(folder: string, name: string, result?: MapResult): void {
  const path = pathOf(folder, name);
  // The line break comes first, so that a line which was cut short does not spoil this one.
  const line = `\n${JSON.stringify({ time: Date.now(), ...result, version: 1 })}`;
  const size = (pathExists(path) ? Deno.statSync(path).size : 0) + new Blob([line]).size;
  if (result && size > LIMITS.resumeBytes)
    throw new Error(
      `resume keeps up to ${megabytes(LIMITS.resumeBytes)}. Save large results to files, and return less`,
    );
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 });
}
