import { runInThisContext } from "node:vm";
import { webOrigin } from "../core/addresses.ts";
import { kindOf, messageOf } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import type { Progress } from "../core/progress.ts";
import { describeType, escapePageText, normalize, plural, printable, quote, truncate } from "../core/text.ts";
import { fetchWithCookies } from "../network/http-client.ts";
import type { PdfDocument } from "../pdf/index.ts";
import { checkMaxChars } from "../query/on-demand.ts";
import { evaluate } from "../tab/evaluate.ts";
import type { Tab } from "../tab/tab.ts";
import type { Session } from "./session.ts";

export interface ReadPdfOptions {
  /** Which pages, counted from 1: `2`, `[1, 3]` or `"1-3, 7-"`. All by default. */
  pages?: number | number[] | string;
  /** The most characters in the whole result: 20,000 by default, or `Infinity`. */
  maxChars?: number;
}

type Reader = typeof import("../pdf/index.ts");

let reader: Promise<Reader> | undefined;

async function loadReader(host: Host): Promise<Reader> {
  return runInThisContext(new TextDecoder().decode(await host.readLibrary("pdf-reader"))) as Reader;
}

function pageNumbers(title: string, pages: ReadPdfOptions["pages"] = "1-", count: number): number[] {
  const numbers = String(pages)
    .split(",")
    .flatMap((part) => {
      const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(part) ?? [];
      const from = Number(first);
      const to = dash ? Math.min(Number(last || count), count) : Number(first);
      if (!(from >= 1 && from <= to && to <= count))
        throw new RangeError(`${title}: it has ${plural(count, "page")}, and ${quote(part.trim())} names none of them`);
      return Array.from({ length: to - from + 1 }, (_, index) => from + index);
    });
  return [...new Set(numbers)];
}

async function open(title: string, host: Host, bytes: Uint8Array): Promise<PdfDocument> {
  if (bytes.length > LIMITS.fileBytes)
    throw new RangeError(`${title}: the PDF is over the limit of ${megabytes(LIMITS.fileBytes)}`);
  const start = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  if (!start.includes("%PDF-"))
    throw new Error(
      `${title}: it is not a PDF. ${start ? `It starts with ${quote(normalize(start), 80)}` : "It is empty."}`,
    );
  // pdf.js takes the buffer over, and refuses a Buffer.
  return await (await (reader ??= loadReader(host))).openPdf(new Uint8Array(bytes)).catch((error: Error) => {
    throw new Error(
      `${title}: ${error.name === "PasswordException" ? "the PDF is encrypted, and needs a password" : `the PDF is broken: ${error.message}`}`,
    );
  });
}

export async function readPdf(
  progress: Progress,
  session: Session,
  tab: Tab | undefined,
  source: unknown,
  options: ReadPdfOptions = {},
): Promise<string> {
  const { title } = progress;
  const maxChars = checkMaxChars(progress, options.maxChars);
  const pdf = await progress.race(open(title, session.host, await pdfBytes(progress, session, tab, source)));
  const numbers = pageNumbers(title, options.pages, pdf.pageCount);
  let result = "";
  let hasText = false;
  for (const number of numbers) {
    progress.status = `was reading page ${number} of ${pdf.pageCount}`;
    const text = await progress.race(pdf.text(number).catch((error: Error) => error));
    hasText ||= typeof text === "string" && text !== "";
    if (typeof text !== "string" && numbers.length === 1)
      throw new Error(`${title}: the PDF is broken: ${text.message}`);
    const shown =
      typeof text === "string"
        ? escapePageText(printable(text)) || "(This page has no text. It may be a scan.)"
        : `(This page is broken: ${text.message})`;
    result += `${result && "\n\n"}--- Page ${number} of ${pdf.pageCount} ---\n${shown}`;
    if (result.length <= maxChars) continue;
    const note = `\n\n… Cut to ${maxChars} characters in page ${number} of ${pdf.pageCount}. Use a larger maxChars, or { pages: "${number}-" }.`;
    return maxChars > note.length + 20 ? truncate(result, maxChars - note.length) + note : truncate(result, maxChars);
  }
  if (!hasText)
    throw new Error(
      `${title}: the PDF has no text${options.pages === undefined ? "" : " on those pages"}. It is scanned or holds only pictures, and would need OCR.`,
    );
  return result;
}

/** Takes a URL, a path or bytes. A path of the page's site counts as a URL if there is no such file. */
async function pdfBytes(
  progress: Progress,
  session: Session,
  tab: Tab | undefined,
  source: unknown,
): Promise<Uint8Array> {
  const { title } = progress;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (kindOf(source) === "ArrayBuffer") return new Uint8Array(source as ArrayBuffer);
  if (typeof source !== "string" && !(source instanceof URL))
    throw new TypeError(`${title} takes a URL, a path, bytes or a download, not ${describeType(source)}`);
  const given = String(source);
  if (given.startsWith("file:")) return await session.host.readFile(decodeURIComponent(new URL(given).pathname));
  if (tab && /^(blob|data):/.test(given)) {
    const read = async (url: string): Promise<ArrayBuffer> => await (await fetch(url)).arrayBuffer();
    return new Uint8Array(
      (await tab.mainFrame.inWorld(progress, "isolated", (world) => evaluate(world, read, [given]))) as ArrayBuffer,
    );
  }
  const url = URL.parse(given, tab?.url);
  const download = async (): Promise<Uint8Array> =>
    (
      await fetchWithCookies(progress, session, session.spaces.get(tab?.spaceId ?? session.spaceId!)!, url!.href, {
        failOnStatusCode: true,
      })
    ).body;
  if (/^https?:/i.test(given) && url) return await download();
  return await session.host.readFile(given).catch(async (error: unknown) => {
    const isThere = /^(EFBIG|EINVAL)$/.test((error as { code?: string }).code ?? "");
    if (isThere || !url || !webOrigin(url.href)) throw error;
    return await download().catch((failure: unknown) =>
      Promise.reject(new Error(`${messageOf(error)}. As a URL: ${messageOf(failure).split("\n")[0]}`)),
    );
  });
}
