import type { OptionRules } from "../core/options.ts";
import type { WaitOptions } from "../core/progress.ts";
import { truncate } from "../core/text.ts";
import type { TabSet } from "../session/tab-set.ts";
import { evaluate } from "../tab/evaluate.ts";

export interface ResponseHead {
  ok: boolean;
  status: number;
  statusText: string;
  url: string;
  headers: Record<string, string>;
}

const TEXT_OPTIONS = "cache credentials integrity method mode priority redirect referrer referrerPolicy".split(" ");
/** The options that all of the original's fetches take. */
export const FETCH_RULES: OptionRules = {
  ...Object.fromEntries(TEXT_OPTIONS.map((name) => [name, "string" as const])),
  headers: "object",
  keepalive: "boolean",
  timeout: "number",
};

type PageAnswer = [ResponseHead, ArrayBuffer] | string;

/**
 * Runs in the page's own world, so that a `fetch` which the site has wrapped adds what it usually adds. A failure is
 * given as text.
 */
async function requestInPage(url: string, init: RequestInit, timeout: number): Promise<PageAnswer> {
  try {
    const response = await fetch(url, { ...init, signal: timeout ? AbortSignal.timeout(timeout + 500) : undefined });
    const { ok, status, statusText } = response;
    const headers = Object.fromEntries(response.headers);
    return [{ ok, status, statusText, url: response.url, headers }, await response.arrayBuffer()];
  } catch (error) {
    return String(error);
  }
}

export function fetchInPage(
  tabs: TabSet,
  title: string,
  url: string,
  init: Omit<RequestInit, "body"> & { body?: unknown },
  wait: WaitOptions,
): Promise<[ResponseHead, Uint8Array]> {
  return tabs.onTab(title, "read", wait, async (progress, tab) => {
    progress.status = `got no whole response from ${truncate(url, 200)}`;
    const args = [url, { ...init, headers: [...new Headers(init.headers)] }, wait.timeout];
    const answer = (await tab.mainFrame.inWorld(progress, "main", (world) =>
      evaluate(world, requestInPage, args),
    )) as PageAnswer;
    if (typeof answer !== "string") return [answer[0], new Uint8Array(answer[1])];
    const isForeign = URL.parse(url, tab.url)?.origin !== URL.parse(tab.url)?.origin;
    const advice = `\nThe page is ${truncate(tab.url, 200)}, and another origin has to allow it (CORS). page.request.get() is not bound by that, and has the same cookies.`;
    throw new Error(`${title}: ${truncate(url, 300)} failed: ${answer}${isForeign ? advice : ""}`);
  });
}
