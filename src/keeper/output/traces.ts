// Holds each space's trace between calls, in a file that only lasts until the trace is stopped.
import { LIMITS } from "../../core/limits.ts";
import type { Params, Result } from "../../protocol/types.ts";
import { pathExists, removeIfPresent } from "../../system/os.ts";
import type { Spaces } from "../spaces.ts";

export function handleTrace(spaces: Spaces, { spaceId, action, lines = [] }: Params<"Ego.trace">): Result<"Ego.trace"> {
  const path = `${spaces.pathOf(spaces.get(spaceId), "trace")}.jsonl`;
  // A picture was masked as it was taken.
  const masked = (line: string): string =>
    line.startsWith('{"type":"screencast-frame"') ? line : spaces.mask().inJson(line, { keepsNumbers: true });
  if (action === "start") Deno.writeTextFileSync(path, "", { mode: 0o600 });
  if (!pathExists(path)) return {};
  const isCut = Deno.statSync(path).size > LIMITS.traceBytes;
  if (!isCut) Deno.writeTextFileSync(path, lines.map((line) => `${masked(line)}\n`).join(""), { append: true });
  if (action === "stop") removeIfPresent(path);
  return action === "read" ? { data: Deno.readTextFileSync(path), isCut } : {};
}
