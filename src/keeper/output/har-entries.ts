// Writes recorded requests as the entries of a HAR, without their secrets.
import { isUtf8 } from "node:buffer";
import { decodeParameter, MASK, withoutPasswords } from "../../core/addresses.ts";
import { SecretMask, type TypedValues } from "../../core/secret-mask.ts";
import { isJson } from "../../core/text.ts";
import { type HarContent, type HarEntry, NOT_RECORDED } from "../../protocol/har.ts";
import { type Header, headerList } from "../../protocol/headers.ts";
import { isCredentialHeader } from "../../protocol/messages.ts";
import type { Protocol } from "../../protocol/types.ts";

export interface RecordedRequest {
  sent: Protocol.Network.RequestWillBeSentEvent;
  postData?: Buffer;
  response?: Protocol.Network.Response;
  body?: Buffer;
  end?: { timestamp: number; failure?: string };
}

/** To mask a shorter value wherever it stands would garble ordinary words and numbers. */
const SHORTEST_TOKEN = 8;
const MOST_TOKENS = 10;
/** A token that only says where a list goes on is none: without it, the pages of the list could not be told apart. */
const PRIVATE_NAME = String.raw`[\w.-]{0,30}(?:passw(?:or)?d|passphrase|secret|jwt|session[_-]?id|(?:api|private|secret)[_-]?key|(?<!(?:page|next|continuation)[_-]?)token)`;
/** In each of these three, the group is what comes before the value. */
const PRIVATE_FIELD = new RegExp(String.raw`("${PRIVATE_NAME}"\s*:\s*")(?:\\.|[^"\\])+`, "gi");
const PRIVATE_PART = new RegExp(String.raw`(; name="${PRIVATE_NAME}"\r\n\r\n)[^\r]+`, "gi");
const PRIVATE_PARAMETER = new RegExp(String.raw`([?&#]${PRIVATE_NAME}=)[^\s&#"'<\\]+`, "gi");
const JSON_STRING_OR_MASK = new RegExp(
  String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.-])[\d.-]*${MASK}[\d.${MASK}]*`,
  "g",
);
/** What is named like a token and looks like one is masked wherever else it stands too. */
const TOKEN = /^(?=.*\d)[\w.~+/=%-]{16,4000}$/;

function holdsCredential(name: string): boolean {
  return isCredentialHeader(name.toLowerCase()) && !/^(:|access-control-)|-authenticate$/i.test(name);
}

/** The cookies, tokens and keys in some headers. A page or a server may repeat them in a URL or a body. */
export function credentialsIn(headers: Protocol.Network.Headers): string[] {
  const longEnough = (text: string): boolean => text.length >= SHORTEST_TOKEN;
  return headerList(headers).flatMap(({ name, value }) => {
    if (!holdsCredential(name)) return [];
    if (!/cookie$/i.test(name)) return [value.replace(/^\w+ /, ""), value].find(longEnough) ?? [];
    const cookies = value.split(";", /^set-/i.test(name) ? 1 : undefined).map((cookie) => cookie.trim());
    // A short value is known only with its name.
    return cookies.flatMap((cookie) => {
      const content = cookie.replace(/^[^=]*=/, "");
      if (content === "") return [];
      return longEnough(content) ? content : cookie;
    });
  });
}

/** Where a body may have values that are known by their names. In code, such a name is followed by more code. */
function privatePatterns(mimeType: string): RegExp[] {
  if (/script|css/.test(mimeType)) return [];
  return [PRIVATE_FIELD, PRIVATE_PART, ...(/json|urlencoded/.test(mimeType) ? [PRIVATE_PARAMETER] : [])];
}

function maskNamed(text: string, patterns: RegExp[]): string {
  return patterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** The tokens that a response hands out. Those of a long list are data, and to look for each would take long. */
export function tokensIn({ response, body }: RecordedRequest): string[] {
  const text = body && isUtf8(body) ? body.toString() : "";
  const matches = privatePatterns(response?.mimeType ?? "").flatMap((pattern) => [...text.matchAll(pattern)]);
  const tokens = matches.map(([whole, name]) => whole.slice(name!.length)).filter((value) => TOKEN.test(value));
  return tokens.slice(0, MOST_TOKENS);
}

export function harMask({ secrets, passwords }: TypedValues, credentials: Iterable<string>): (text: string) => string {
  const typed = new SecretMask({ secrets: [...secrets, ...passwords] });
  const forms = [...credentials].flatMap((each) => [
    each,
    decodeParameter(each),
    encodeURIComponent(each.toWellFormed()),
  ]);
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((each) => RegExp.escape(each)).join("|") || "(?!)", "g");
  return (text) => typed.inOutput(text).replace(pattern, MASK);
}

/** A form with a file is no UTF-8, and may have a password among its bytes. Only such a body is spoilt by being read as text. */
function maskBytes(bytes: Buffer, mask: (text: string) => string): Buffer {
  const text = bytes.toString();
  const masked = mask(text);
  return masked === text ? bytes : Buffer.from(masked);
}

export function toEntry(
  { sent, postData, response, body, end }: RecordedRequest,
  mask: (text: string) => string,
): HarEntry {
  const maskUrl = (url: string): string => maskNamed(withoutPasswords(mask(url)), [PRIVATE_PARAMETER]);
  const headersOf = (headers: Protocol.Network.Headers = {}): Header[] =>
    headerList(headers).map(({ name, value }) => ({ name, value: holdsCredential(name) ? MASK : maskUrl(value) }));
  const headerOf = (headers: Header[], name: string): string =>
    headers.find((each) => each.name.toLowerCase() === name)?.value ?? "";
  const contentOf = (bytes: Buffer | undefined, mimeType: string): HarContent => {
    if (!bytes) return { mimeType, comment: NOT_RECORDED };
    const maskBody = (text: string): string => mask(maskNamed(text, privatePatterns(mimeType)));
    if (!isUtf8(bytes)) return { mimeType, encoding: "base64", text: maskBytes(bytes, maskBody).toString("base64") };
    const text = bytes.toString();
    if (mimeType.includes("x-www-form-urlencoded")) return { mimeType, text: maskUrl(`?${text}`).slice(1) };
    const masked = maskBody(text);
    if (masked === text || !isJson(text)) return { mimeType, text: masked };
    // A number that is masked becomes a string, so that the page can still read the rest.
    return { mimeType, text: masked.replace(JSON_STRING_OR_MASK, (each) => (each[0] === '"' ? each : `"${MASK}"`)) };
  };

  const url = maskUrl(sent.request.url);
  const sentHeaders = headersOf(sent.request.headers);
  const headers = headersOf(response?.headers);
  const message = { httpVersion: response?.protocol?.toUpperCase() ?? "", cookies: [], headersSize: -1, bodySize: -1 };
  const time = Math.max(0, ((end?.timestamp ?? 0) - sent.timestamp) * 1000);
  const wait = Math.min(time, response?.timing?.receiveHeadersEnd ?? time);
  return {
    startedDateTime: new Date(sent.wallTime * 1000).toISOString(),
    time,
    request: {
      ...message,
      method: sent.request.method,
      url,
      headers: sentHeaders,
      queryString: [...(URL.parse(url)?.searchParams ?? [])].map(([name, value]) => ({ name, value })),
      postData: postData && contentOf(postData, headerOf(sentHeaders, "content-type")),
    },
    response: {
      ...message,
      status: response?.status ?? -1,
      statusText: response?.statusText ?? "",
      headers,
      content: { size: body?.length ?? -1, ...contentOf(body, headerOf(headers, "content-type") || "x-unknown") },
      redirectURL: headerOf(headers, "location"),
      _failureText: end?.failure,
    },
    cache: {},
    timings: { send: 0, wait, receive: time - wait },
  };
}
