// The bodies of a page's responses, as Chrome gives them out.
import { isUtf8 } from "node:buffer";
import { ProtocolError } from "../cdp/errors.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import type { Exchange } from "../tab/network.ts";
import { Tab } from "../tab/tab.ts";
import { headerOf } from "../protocol/headers.ts";
import { loadResource } from "../tab/stream.ts";

/** Chrome has already decoded a body that is text, and `isUtf8` is then set. */
export interface ResponseBody {
  bytes: Buffer;
  isUtf8?: boolean;
}

const WINDOWS_1252 = new TextDecoder("windows-1252").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));

/** Chrome reads an event stream as Windows-1252, although it is always UTF-8. */
function undoWindows1252(text: string): Buffer {
  const bytes = Array.from(text, (character) => WINDOWS_1252.indexOf(character));
  return bytes.includes(-1) || !isUtf8(Buffer.from(bytes)) ? Buffer.from(text) : Buffer.from(bytes);
}

/** What has come so far of a response that is still open. */
export async function bodySoFar(tab: Tab, { id, sessionId }: Exchange): Promise<string> {
  const { bufferedData } = await tab.send("Network.streamResourceContent", { requestId: id }, sessionId);
  return Buffer.from(bufferedData, "base64").toString();
}

export async function readResponseBody(tab: Tab, exchange: Exchange): Promise<ResponseBody> {
  const { id, sessionId, request, receivedBytes, end } = exchange;
  const { status, mimeType, headers } = exchange.response!;
  const length = headerOf(headers, "content-length");
  const unavailable = (why: string): Error => new Error(`response.body: ${why}: ${request.url}`);
  // For a PDF, Chrome would give the page of its viewer.
  if (exchange.isNavigation && mimeType === "application/pdf") return { bytes: await loadResource(tab, exchange) };
  if (end?.failure && status !== 204) throw unavailable(`it failed with ${end.failure}`);
  try {
    const { body, base64Encoded } = await tab.send("Network.getResponseBody", { requestId: id }, sessionId);
    // Chrome drops the bytes of an image or a font that it cannot decode.
    if (body === "" && receivedBytes + Number(length ?? 0) > 0 && request.method === "GET" && status === 200)
      return { bytes: await loadResource(tab, exchange) };
    if (base64Encoded) return { bytes: Buffer.from(body, "base64") };
    return { bytes: mimeType === "text/event-stream" ? undoWindows1252(body) : Buffer.from(body), isUtf8: true };
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    if (status === 204 || length === "0") return { bytes: Buffer.alloc(0) };
    if (receivedBytes <= LIMITS.pageResponseBytes * 0.95)
      throw unavailable("the browser no longer has it, as after a navigation");
    throw unavailable(
      `it is over the ${megabytes(LIMITS.pageResponseBytes)} that the browser keeps of a body; page.request.get() can fetch it again`,
    );
  }
}
