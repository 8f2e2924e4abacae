// Starts the recording of a HAR, and answers requests from one.
import { MASK } from "../../core/addresses.ts";
import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { checkOptions, checkValue } from "../../core/options.ts";
import { describeType, isRegExp, quote, truncate } from "../../core/text.ts";
import { urlSource } from "../../core/url-match.ts";
import { fulfillment } from "../../network/fulfill.ts";
import { headerObject } from "../../protocol/headers.ts";
import type { PausedRequest } from "../../network/paused-request.ts";
import { type HarContent, type HarEntry, NOT_RECORDED } from "../../protocol/har.ts";
import type { Scope } from "../../protocol/messages.ts";
import { decodeText } from "../../system/text-file.ts";
import { addRoute } from "../routes.ts";
import type { TabSet } from "../tab-set.ts";

export interface HarOptions {
  /** `omit` leaves the bodies out. Otherwise they are in the HAR itself. */
  content?: "omit" | "embed" | "attach";
  /** Taken and ignored. */
  mode?: "full" | "minimal";
  /** Only requests that match are recorded. */
  urlFilter?: string | RegExp;
}

export interface RouteFromHarOptions {
  /** Only requests that match are answered, or recorded. */
  url?: string | RegExp;
  /** A request that the file lacks is aborted, unless this is `fallback`. */
  notFound?: "abort" | "fallback";
  /** Records the file anew. It is written when the script ends, or the context closes. */
  update?: boolean;
  /** These two are taken and ignored. */
  updateContent?: "embed" | "attach";
  updateMode?: "full" | "minimal";
}

type ReadFile = (name: string) => Promise<Uint8Array>;

const MODES = ["full", "minimal"];
const MOST_NOTES = 3;

/** Says whether it is new: a space has one recording of each name. */
export async function startHar(
  title: string,
  tabs: TabSet,
  recording: { scope: Scope; name: string; path: string; private?: boolean },
  options: HarOptions = {},
): Promise<boolean> {
  checkValue(`${title}: the path`, recording.path, "string");
  checkOptions(title, options, { content: ["omit", "embed", "attach"], mode: MODES, urlFilter: "any" });
  const { urlFilter: pattern, content } = options;
  if (pattern !== undefined && typeof pattern !== "string" && !isRegExp(pattern))
    throw new TypeError(`${title}: the URL filter must be a glob or a RegExp, not ${describeType(pattern)}`);
  const urlFilter = pattern ? urlSource(pattern, tabs.baseURL) : undefined;
  const request = { ...recording, urlFilter, omitsContent: content === "omit" };
  return (await tabs.session.connection.send("Ego.startHar", request)).isNew;
}

async function readHar(title: string, host: Host, path: string): Promise<{ entries: HarEntry[]; readFile: ReadFile }> {
  const bytes = await host.readFile(path);
  try {
    const files = path.endsWith(".zip") ? await (await import("./zip.ts")).unzip(bytes) : undefined;
    const readFile: ReadFile = async (name) => {
      if (!files && !name.includes("/")) return await host.readFile(path.replace(/[^/]*$/, () => name));
      if (!files?.has(name))
        throw new Error(`${title}: ${quote(path)} names the file ${quote(name)}, which is not with it`);
      return await files.get(name)!();
    };
    const har = files ? await readFile(files.keys().find((name) => name.endsWith(".har")) ?? "har.har") : bytes;
    const { entries } = (JSON.parse(decodeText(har, path)) as { log?: { entries?: HarEntry[] } }).log ?? {};
    if (!entries?.every?.(({ request, response }) => request.url && response.headers && response.content))
      throw new Error("it has no list of requests and responses");
    return { entries, readFile };
  } catch (error) {
    throw new Error(`${title}: ${quote(path)} is not a HAR file: ${messageOf(error)}`, { cause: error });
  }
}

async function bytesOf({ text = "", encoding, _file }: HarContent, readFile: ReadFile): Promise<Buffer> {
  return _file ? Buffer.from(await readFile(_file)) : Buffer.from(text, encoding === "base64" ? "base64" : "utf8");
}

/** What was masked in the recording may be anything now. */
function fitsRecorded(text: string, recorded: string): boolean {
  if (!recorded.includes(MASK)) return text === recorded;
  return new RegExp(
    `^${recorded
      .split(MASK)
      .map((part) => RegExp.escape(part))
      .join(".*?")}$`,
    "s",
  ).test(text);
}

/** A form's boundary is new each time. */
function withoutBoundary(body: Buffer): string {
  return body.toString().replace(/-{4,}WebKitFormBoundary\w+/g, "");
}

/** Of the entries with the request's method, URL and body, the first that leaves least to a mask and has most of its headers. */
async function findEntry(
  entries: HarEntry[],
  readFile: ReadFile,
  { exchange }: PausedRequest,
): Promise<HarEntry | undefined> {
  const { method, url, headers, postDataEntries = [] } = exchange.request;
  const body = withoutBoundary(Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64"))));
  const sent = new Set(Object.entries(headers).map(([name, value]) => `${name.toLowerCase()} ${value}`));
  let best: { entry: HarEntry; score: number } | undefined;
  for (const entry of entries) {
    const { request, response } = entry;
    if (request.method !== method || !fitsRecorded(url, request.url)) continue;
    if (response.status > 0 && response.content.comment === NOT_RECORDED) continue;
    if (body && request.postData && !fitsRecorded(body, withoutBoundary(await bytesOf(request.postData, readFile))))
      continue;
    const shared = request.headers.filter(({ name, value }) => sent.has(`${name.toLowerCase()} ${value}`));
    const score = response.status > 0 ? request.url.replaceAll(MASK, "").length * 1000 + shared.length : -1;
    if (!best || score > best.score) best = { entry, score };
  }
  return best?.entry;
}

export async function routeFromHar(
  title: string,
  tabs: TabSet,
  scope: Scope,
  path: string,
  options: RouteFromHarOptions,
): Promise<void> {
  checkValue(`${title}: the path`, path, "string");
  checkOptions(title, options, {
    url: "any",
    notFound: ["abort", "fallback"],
    update: "boolean",
    updateContent: ["embed", "attach"],
    updateMode: MODES,
  });
  const { session, spaceId } = tabs;
  const { host, connection } = session;
  if (options.update) {
    const name = crypto.randomUUID();
    // The global page may yet move to another tab.
    const recorded = tabs === session.currentPage ? { spaceId: spaceId! } : scope;
    await startHar(title, tabs, { scope: recorded, name, path, private: true }, { urlFilter: options.url });
    session.endings.add(async () => {
      if (session.spaces.has(spaceId!))
        await session.saveHars(await connection.send("Ego.stopHar", { spaceId: spaceId!, name }));
    });
    return;
  }
  const { entries, readFile } = await readHar(title, host, path);
  let misses = 0;
  const run = async (paused: PausedRequest, decide: (isHandled: boolean) => void): Promise<void> => {
    const { response } = (await findEntry(entries, readFile, paused)) ?? {};
    if (!response && options.notFound === "fallback") return decide(false);
    const { method, url } = paused.exchange.request;
    if (!response && ++misses <= MOST_NOTES)
      host.note(`${method} ${truncate(url, 200)} was aborted: ${quote(path)} lacks it`);
    decide(true);
    if (!response || response.status <= 0) return await paused.send("Fetch.failRequest", { errorReason: "Failed" });
    const { status, content } = response;
    const headers = headerObject(response.headers.filter(({ name, value }) => value !== MASK && !name.startsWith(":")));
    // Text in a HAR has been decoded, whatever charset it came in.
    const contentType =
      content.encoding || content._file ? undefined : headers["content-type"]?.replace(/(charset=)[^;]+/i, "$1utf-8");
    // A page sends its token back in a header, where only Latin-1 is allowed.
    const body = await bytesOf({ ...content, text: content.text?.replaceAll(`"${MASK}"`, '"***"') }, readFile);
    await paused.fulfill(await fulfillment(title, host, { status, headers, contentType, body }));
  };
  await addRoute(tabs, { pattern: options.url ?? "", handler: run, run, timesLeft: Infinity, takesRedirects: true });
}
