// HTTP requests that the host sends as the browser's user: with its cookies, and through redirects.
import { parseSetCookie } from "set-cookie-parser";
import { kindOf, messageOf, remedyFor } from "../core/errors.ts";
import type { HttpResponse } from "../core/host.ts";
import type { Progress, WaitOptions } from "../core/progress.ts";
import { disposable } from "../core/signal.ts";
import { escapePageText, isJson, truncate } from "../core/text.ts";
import { isCredentialHeader } from "../protocol/messages.ts";
import type { Protocol } from "../protocol/types.ts";
import type { SpaceView, TabOwner } from "../tab/tab.ts";
import { CookieJar, isOnDomain } from "./cookies.ts";
import { checkHeaders, type Header } from "../protocol/headers.ts";
import { MOST_REDIRECTS, redirectOf } from "./redirect.ts";
import type { Credentials } from "./router.ts";

type Fields = Record<string, string | number | boolean>;

export interface FetchOptions extends WaitOptions {
  /** Text, bytes, or a value to send as JSON. */
  data?: unknown;
  failOnStatusCode?: boolean;
  form?: Fields | FormData;
  headers?: Record<string, string | undefined>;
  ignoreHTTPSErrors?: boolean;
  maxRedirects?: number;
  maxRetries?: number;
  method?: string;
  multipart?:
    FormData | Record<string, string | number | boolean | { name: string; mimeType: string; buffer: Uint8Array }>;
  params?: Fields | URLSearchParams | string;
}

export interface Fetched {
  url: string;
  status: number;
  statusText: string;
  headers: Header[];
  body: Buffer;
}

function toFormData(fields: NonNullable<FetchOptions["multipart"]>): FormData {
  if (kindOf(fields) === "FormData") return fields as FormData;
  const form = new FormData();
  for (const [name, value] of Object.entries(fields as Exclude<typeof fields, FormData>)) {
    if (typeof value !== "object") form.append(name, String(value));
    else form.append(name, new Blob([new Uint8Array(value.buffer)], { type: value.mimeType }), value.name);
  }
  return form;
}

function bodyOf({ data, form, multipart }: FetchOptions, headers: Headers): BodyInit | undefined {
  if ([data, form, multipart].filter((each) => each !== undefined).length > 1)
    throw new TypeError("Only one of 'data', 'form' or 'multipart' can be specified");
  if (form && !headers.has("content-type")) headers.set("content-type", "application/x-www-form-urlencoded");
  if (form) return new URLSearchParams(form as Record<string, string>);
  if (multipart) return toFormData(multipart);
  if (data === undefined) return undefined;
  const wantsJson = headers.get("content-type") === "application/json";
  const isRaw = typeof data === "string" ? !wantsJson || isJson(data) : ArrayBuffer.isView(data);
  if (!headers.has("content-type"))
    headers.set("content-type", isRaw ? "application/octet-stream" : "application/json");
  return isRaw ? (data as BodyInit) : JSON.stringify(data);
}

/** The bytes of any kind of body. A form's content type, which holds its boundary, is added to the headers. */
export async function encodeBody(body: BodyInit | null | undefined, headers: Headers): Promise<Uint8Array | undefined> {
  if (body === undefined || body === null) return undefined;
  const encoded = new Response(body);
  const type = encoded.headers.get("content-type");
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return await encoded.bytes();
}

function cookiesSetBy(headers: Headers, url: URL): Protocol.Network.CookieParam[] {
  return parseSetCookie(headers.getSetCookie(), { decodeValues: false }).flatMap((cookie) => {
    const { name, value, secure, httpOnly, maxAge, expires } = cookie;
    const domain = cookie.domain ? `.${cookie.domain.replace(/^\./, "").toLowerCase()}` : undefined;
    // With `url`, Chrome checks that the server may speak for the domain.
    if (domain && !isOnDomain(url.hostname, domain)) return [];
    const path = cookie.path?.startsWith("/") ? cookie.path : url.pathname.replace(/\/[^/]*$/, "") || "/";
    const sameSite = (["Strict", "Lax", "None"] as const).find(
      (each) => each.toLowerCase() === cookie.sameSite?.toLowerCase(),
    );
    const end = maxAge !== undefined ? Date.now() + maxAge * 1000 : expires?.getTime();
    const seconds = end === undefined || Number.isNaN(end) ? undefined : Math.max(1, end / 1000);
    // Chrome cuts the origin down to its site.
    const partitionKey = cookie.partitioned ? { topLevelSite: url.origin, hasCrossSiteAncestor: false } : undefined;
    return { url: url.href, name, value, domain, path, secure, httpOnly, sameSite, expires: seconds, partitionKey };
  });
}

export async function fetchWithCookies(
  progress: Progress,
  { connection, host, writes, welcome }: TabOwner,
  space: SpaceView,
  href: string,
  options: FetchOptions & { credentials?: Credentials | null },
): Promise<Fetched> {
  const { title } = progress;
  const emulated = (space.settings.context ?? {}) as {
    userAgent?: string;
    locale?: string;
    ignoreHTTPSErrors?: boolean;
  };
  const credentials = options.credentials ?? (space.settings.httpCredentials as Credentials | undefined);
  const {
    params,
    ignoreHTTPSErrors = emulated.ignoreHTTPSErrors,
    maxRedirects = MOST_REDIRECTS,
    maxRetries = 0,
  } = options;
  const jar = new CookieJar(connection, space);
  const stop = new AbortController();
  using _stopping = disposable(() => stop.abort());
  const [{ userAgent }, network] = await Promise.all([
    connection.send("Browser.getVersion"),
    welcome.isConfined ? undefined : connection.send("Ego.networkSettings", { spaceId: space.id }),
  ]);
  const shared = space.settings.headers as Record<string, string> | undefined;
  const own = checkHeaders(title, options.headers ?? {});
  const headers = new Headers({
    "user-agent": emulated.userAgent ?? userAgent,
    ...(emulated.locale && { "accept-language": emulated.locale }),
    ...shared,
    ...own,
  });
  for (const name of ["host", "content-length"]) headers.delete(name);
  let url = new URL(href);
  for (const [name, value] of new URLSearchParams(params as string | undefined)) url.searchParams.append(name, value);
  const lasting = Object.keys(shared ?? {}).filter((name) => isCredentialHeader(name) && !(name in own));
  /** The lasting credentials of a setup that the current host is not to get. */
  const withheldOf = async (sends: string[]): Promise<string[]> => {
    const request = { spaceId: space.id, hosts: [url.hostname], sends };
    return (await progress.race(connection.send("Ego.rememberHosts", request))).withheld;
  };
  let { method = "GET" } = options;
  let body = await encodeBody(bodyOf(options, headers), headers);
  let hasOwnCookie = headers.has("cookie");

  const send = async (retriesLeft: number): Promise<HttpResponse> => {
    try {
      return await host.http(
        { url: url.href, method, headers: [...headers], body, spaceId: space.id, ignoreHTTPSErrors, network },
        stop.signal,
      );
    } catch (error) {
      const reason = messageOf(error);
      if (retriesLeft > 0 && /reset|connection closed/i.test(reason)) return await send(retriesLeft - 1);
      const remedy =
        remedyFor(reason) +
        (remedyFor(reason) && ignoreHTTPSErrors ? " Through a proxy, only --ca-cert works for requests." : "");
      throw new Error(`${title}: ${reason}: ${truncate(url.href, 300)}${remedy}`, { cause: error });
    }
  };

  for (let redirects = 0; ; redirects++) {
    const [withheld, stored] = await Promise.all([
      withheldOf(lasting.length > 0 ? ["headers"] : []),
      jar.headerFor(url),
    ]);
    for (const name of lasting)
      if (withheld.includes(name) && headers.get(name) === shared![name]) headers.delete(name);
    const cookie = (hasOwnCookie && headers.get("cookie")) || stored;
    if (cookie) headers.set("cookie", cookie);
    else headers.delete("cookie");
    const write = writes.add(method, url.href);
    const noted = { spaceId: space.id, id: crypto.randomUUID(), method, url: url.href };
    connection.post("Ego.noteRequest", noted);
    progress.status = `got no whole response from ${truncate(url.href, 200)}`;
    const response = await progress.race(send(maxRetries));
    write.outcome = response.status;
    if (method !== "GET") connection.post("Ego.noteRequest", { ...noted, status: response.status });
    const received = new Headers(response.headers);
    await Promise.allSettled(cookiesSetBy(received, url).map((each) => jar.write([each])));
    const { status, statusText } = response;
    const isChallenge = status === 401 && /^basic/i.test(received.get("www-authenticate") ?? "");
    if (
      isChallenge &&
      credentials &&
      !headers.has("authorization") &&
      (credentials.origin ?? url.origin) === url.origin &&
      (options.credentials || (await withheldOf(["httpCredentials"])).length === 0)
    ) {
      const login = Buffer.from(`${credentials.username}:${credentials.password}`);
      headers.set("authorization", `Basic ${login.toString("base64")}`);
      continue;
    }
    const next = maxRedirects === 0 ? undefined : redirectOf({ url: url.href, method, body }, headers, response);
    if (!next) {
      const content = Buffer.from(response.body);
      if (options.failOnStatusCode && status >= 400)
        throw new Error(
          `${title}: ${status} ${statusText} from ${url.href}\n${escapePageText(truncate(content.toString(), 500))}`,
        );
      const list = response.headers.map(([name, value]) => ({ name, value }));
      return { url: url.href, status, statusText, headers: list, body: content };
    }
    if (redirects >= maxRedirects) throw new Error(`${title}: Max redirect count exceeded at ${url.href}`);
    if (!/^https?:/.test(next.url))
      throw new Error(`${title}: ${url.href} redirects to a ${new URL(next.url).protocol} URL`);
    url = new URL(next.url);
    method = next.method;
    body = next.body;
    hasOwnCookie = false;
  }
}
