// Takes a browser from a Selenium Grid, and gives it back.
import { settlesWithin } from "../core/duration.ts";
import { ignore, describeFetchFailure, BrowserUnavailableError } from "../core/errors.ts";
import { truncate, normalize } from "../core/text.ts";
import type { NetworkSettings } from "../core/host.ts";
import type { LaunchOptions } from "../protocol/messages.ts";
import { fetchOnce } from "../system/http-client.ts";
import { attach, parseHeaders } from "./attach.ts";
import type { Browser } from "./browser.ts";
import { chromeFlags } from "./flags.ts";

/** A little longer than Selenium keeps a request in its queue by default, so that the grid's own reason is heard. */
const START_LIMIT_MS = 330_000;
const WAITING_NOTE_MS = 10_000;
/** A grid counts only WebDriver's own commands as use, and ends a session that has had none for a while. */
const KEEP_ALIVE_MS = 3000;
const SESSION_ENDED =
  "The grid has ended the browser's session. The next call takes a new browser, with the spaces and logins.";

interface Answer<T> {
  status: number;
  value: Partial<T> & { error?: string; message?: string };
}

class Grid {
  readonly url: URL;
  readonly headers: string[];
  readonly #network: NetworkSettings;

  constructor({ grid, cdpHeaders = [], proxy }: LaunchOptions, caCerts: string[] | undefined) {
    this.url = new URL(grid!);
    const login =
      this.url.username &&
      `Authorization: Basic ${btoa(decodeURIComponent(`${this.url.username}:${this.url.password}`))}`;
    this.headers = [...(login ? [login] : []), ...cdpHeaders];
    this.url.username = this.url.password = "";
    this.#network = { proxy: proxy?.isAmbient ? proxy : undefined, caCerts };
  }

  async send<T>(method: string, path: string, body?: object, signal = AbortSignal.timeout(10_000)): Promise<Answer<T>> {
    const headers = { ...parseHeaders(this.headers), "content-type": "application/json; charset=utf-8" };
    const url = `${this.url.href.replace(/\/$/, "")}${path}`;
    const response = await fetchOnce(this.#network, url, { method, headers, body: JSON.stringify(body), signal });
    const answer = (await response.json().catch(ignore)) as Partial<Answer<T>> | undefined;
    return { status: response.status, value: answer?.value ?? {} };
  }
}

/** How a start that may take minutes says so, and is called off. */
export interface Waiting {
  note: (text: string) => void;
  signal: AbortSignal;
}

async function startSession(
  grid: Grid,
  options: LaunchOptions,
  { note, signal }: Waiting,
): Promise<{ path: string; address: string }> {
  const ours = chromeFlags("", { ...options, proxy: options.proxy?.isAmbient ? undefined : options.proxy }, "en-US");
  const args = ours.filter((flag) => !/^--(remote-debugging-pipe|no-startup-window|user-data-dir)/.test(flag));
  const alwaysMatch = { browserName: "chrome", unhandledPromptBehavior: "ignore", "goog:chromeOptions": { args } };
  // It is asked even if it is full, since a grid that scales on demand goes by the requests in its queue.
  const asking = grid.send<{ sessionId: string; capabilities: Record<string, string> }>(
    "POST",
    "/session",
    { capabilities: { alwaysMatch } },
    AbortSignal.any([signal, AbortSignal.timeout(START_LIMIT_MS)]),
  );
  while (!(await settlesWithin(asking, WAITING_NOTE_MS)))
    note(`waiting for a browser from the grid at ${grid.url.origin}, which is full or is starting one`);
  const { status, value } = await asking;
  if (!value.sessionId) {
    const said = truncate(normalize(value.message?.split(/\n(Host|Build) info/)[0] ?? ""), 400);
    const reason = /request timed out/i.test(said) ? "it is full, or has no Chrome" : `it refused with ${status}`;
    throw new Error(said ? `${reason}: ${said}` : reason);
  }
  const path = `/session/${value.sessionId}`;
  const named = URL.parse(value.capabilities?.["se:cdp"] ?? "");
  // A node often names itself by an address that only the grid can reach, and the grid passes the connection on.
  const isPassedOn = !named || named.pathname.endsWith(`${path}/se/cdp`);
  return {
    path,
    address: isPassedOn
      ? `${grid.url.href.replace(/^http/, "ws").replace(/\/(wd\/hub\/?)?$/, "")}${path}/se/cdp`
      : named.href,
  };
}

export async function takeFromGrid(
  options: LaunchOptions,
  caCerts: string[] | undefined,
  waiting: Waiting,
): Promise<Browser> {
  const grid = new Grid(options, caCerts);
  const { path, address } = await startSession(grid, options, waiting).catch((error: unknown) => {
    if (waiting.signal.aborted) throw new BrowserUnavailableError("The wait for a browser from the grid was stopped");
    const reason =
      (error as Error).name === "TimeoutError"
        ? "it did not answer in time, and may be full"
        : describeFetchFailure(error);
    throw new BrowserUnavailableError(`The grid at ${grid.url.origin} gave no browser: ${reason}`);
  });
  const giveBack = (): Promise<unknown> => grid.send("DELETE", path).catch(ignore);
  const headers = new URL(address).hostname === grid.url.hostname ? grid.headers : undefined;
  const browser = await attach(address, ignore, { headers, caCerts }).catch(async (error: unknown) => {
    await giveBack();
    throw error;
  });
  browser.connection.closeReason = SESSION_ENDED;
  const keepAlive = async (): Promise<void> => {
    if ((await grid.send("GET", `${path}/timeouts`)).status === 404) browser.connection.abandon(SESSION_ENDED);
  };
  const timer = setInterval(() => void keepAlive().catch(ignore), KEEP_ALIVE_MS).unref();
  const close = async (): Promise<void> => {
    clearInterval(timer);
    await Promise.all([browser.close(), giveBack()]);
  };
  return { ...browser, keepsProfile: true, isTemporary: true, close };
}
