import { BrowserUnavailableError, isError, SpaceHeldError } from "../core/errors.ts";
import type { Failure } from "../core/host.ts";
import { maskSecrets } from "../core/secrets.ts";
import { userFrames } from "../core/stack.ts";
import { printable, truncate } from "../core/text.ts";
import { calls, looks } from "../session/instrumentation.ts";
import { format } from "./console.ts";
import { hintFor } from "./hints.ts";
import type { Runtime } from "./runtime.ts";

/** With the line break that ends it, a report fits in 2 KB, apart from its look at the page. */
const REPORT_BYTES = 1990;
const LINE_LENGTH = 160;
const MOST_FRAMES = 3;

interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

function positionsOf(error: Error, runtime: Runtime): SourcePosition[] {
  if (error.name === "SyntaxError" && "line" in error && "column" in error) {
    return [{ file: [...runtime.sources.keys()].at(-1)!, line: Number(error.line), column: Number(error.column) }];
  }
  const positions = userFrames(error.stack).map((frame) => {
    const [, file, line, column] = /^\s+at (?:async )?(?:.*? \()?(.*):(\d+):(\d+)\)?$/.exec(frame)!;
    return { file: file!, line: Number(line), column: Number(column) };
  });
  return [...new Map(positions.map((position) => [`${position.file}:${position.line}`, position])).values()].slice(
    0,
    MOST_FRAMES,
  );
}

function lineAt({ file, line }: SourcePosition, runtime: Runtime): string | undefined {
  return runtime.sources.get(file)?.split(/\r?\n/)[line - 1];
}

function showPosition(position: SourcePosition, runtime: Runtime): string {
  const line = lineAt(position, runtime);
  const text = line && maskSecrets(line);
  if (text === undefined) return `  at ${position.file.replace(/^file:\/\//, "")}:${position.line}`;
  const start = text.length > LINE_LENGTH ? Math.max(0, position.column - LINE_LENGTH / 2) : 0;
  return `  ${position.line} | ${start > 0 ? "…" : ""}${truncate(text.slice(start).trim(), LINE_LENGTH)}`;
}

/** Cuts text to a size in bytes. */
function fit(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - 3)));
  return read === text.length ? text : `${text.slice(0, read)}…`;
}

/** The report of an uncaught error: what failed, on which line, what would help, and where the page is. */
export async function describeFailure(thrown: unknown, runtime: Runtime): Promise<Failure> {
  const error = isError(thrown) ? thrown : { name: "Uncaught", message: format(thrown), stack: "" };
  const { name, message } = { name: String(error.name), message: maskSecrets(String(error.message)) };
  const [headline, ...details] = printable(message.slice(0, 10_000).replaceAll("\r\n", "\n"))
    // The message may hold a page's text, which must not pass for a note or for a line of the report.
    .replace(/\n(?=\s*(\[ego\]|Page: |Hint: ))/g, "\\n")
    .split("\n");
  const cause = "cause" in error && isError(error.cause) ? error.cause.message : "";
  if (cause && !message.includes(cause))
    details.push(printable(`Caused by: ${maskSecrets(cause).replaceAll("\n", " ")}`));
  const positions = positionsOf(error, runtime);
  const own = positions.find(({ file }) => runtime.sources.has(file));
  const source = [...runtime.sources.values()].join("\n");
  const hint = hintFor({
    error,
    source,
    line: (own && lineAt(own, runtime)) ?? "",
    globals: runtime.globals,
    isRepl: runtime.sources.has("input-1"),
  });
  const look = await looks
    .get(error)?.()
    .catch(() => undefined);
  const position = look || error instanceof BrowserUnavailableError ? undefined : await runtime.session.describePage();

  const lines = (texts: (string | undefined)[]): string => printable(maskSecrets(texts.filter(Boolean).join("\n")));
  const code = fit(lines(positions.map((each) => showPosition(each, runtime))), 500);
  const end = fit(lines([hint && `Hint: ${hint}`, position && `Page: ${position}`]), 600);
  const writes = fit(lines(runtime.session.writes.describe()), 700);
  const { currentTab, connection, writes: log } = runtime.session;
  if (currentTab && writes) connection.post("Ego.forgetAlerts", { tabId: currentTab.id, texts: log.succeeded });
  const room = REPORT_BYTES - Buffer.byteLength(code + writes + end) - 4;
  const start = fit(printable(`${name}: ${headline}`), details.length > 0 ? Math.min(room, 600) : room);
  const middle = fit(details.join("\n"), room - Buffer.byteLength(start));
  const report = [start, code, middle, writes, end, look && maskSecrets(look)].filter(Boolean).join("\n");
  return { name, message, report, ...(error instanceof SpaceHeldError && { error_code: error.error_code }) };
}

/** The calls that are under way, with their lines. */
export function describePending(runtime: Runtime): string[] {
  for (const call of calls.pending) call.rememberSecrets();
  const waiting = [...calls.pending].filter(({ progress }) => progress).slice(0, 3);
  return waiting.map(({ progress, origin }) => {
    const [position] = positionsOf(origin, runtime);
    return `${progress!.title}, which ${progress!.status}${position ? `\n${showPosition(position, runtime)}` : ""}`;
  });
}
