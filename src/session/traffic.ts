import { settlesWithin } from "../core/duration.ts";
import type { Progress } from "../core/progress.ts";
import { truncate, quote } from "../core/text.ts";
import { type Header, headerList } from "../protocol/headers.ts";
import type { ResponseBody } from "../network/response-body.ts";
import { STREAM_TYPES } from "../protocol/page-work.ts";
import type { Exchange } from "../tab/network.ts";
import type { Tab } from "../tab/tab.ts";
import { startCall } from "./instrumentation.ts";
import type { TabSet } from "./tab-set.ts";

/** The headers that went over the wire come in an event of their own, and never for an answer from a cache or a route. */
const WIRE_HEADERS_PATIENCE_MS = 200;

/** One exchange, as its request and response both see it. */
export class Traffic {
  readonly tabs: TabSet;
  readonly tab: Tab;
  readonly exchange: Exchange;

  constructor(tabs: TabSet, tab: Tab, exchange: Exchange) {
    this.tabs = tabs;
    this.tab = tab;
    this.exchange = exchange;
  }

  get hop(): number {
    return this.exchange.chain.hops.indexOf(this.exchange);
  }

  /** Gives a test of whether the request is no longer open. Chrome reports no end for one whose document has gone. */
  async #watchEnd(): Promise<() => boolean> {
    const { id, isTracked } = this.exchange;
    // A listener hears of a request just before the tab's model does.
    await Promise.resolve();
    const wasOpen = isTracked ?? this.tab.model.inFlight.has(id);
    return () => wasOpen && !this.tab.model.inFlight.has(id);
  }

  /** Runs once `isReady`, which a navigation away can keep from ever being so. */
  async when<T>(title: string, isReady: () => unknown, work: (progress: Progress) => Promise<T> | T): Promise<T> {
    const { progress } = startCall(title);
    using _guard = isReady() && this.tab.closed ? undefined : this.tab.guard(progress, "aside");
    progress.status = `got no answer for ${truncate(this.exchange.request.url, 200)}`;
    const isClosed = await this.#watchEnd();
    await progress.until(this.tab.events, () => isReady() || isClosed());
    return await work(progress);
  }

  /** A large body may take any time while it keeps coming. A stream has the time of a navigation to end in. */
  async body(): Promise<ResponseBody> {
    const { tab, tabs, exchange } = this;
    const isStream = STREAM_TYPES.test(exchange.response!.mimeType);
    const silenceMs = tabs.timeoutFor("read");
    const endsAt = Date.now() + (isStream ? tabs.timeoutFor("navigation") || Infinity : Infinity);
    const { progress } = startCall("response.body", { timeout: silenceMs });
    const isClosed = await this.#watchEnd();
    const { bodySoFar, readResponseBody } = await import("../network/response-body.ts");
    using _guard = tab.closed ? undefined : tab.guard(progress, "aside");
    using _flowing = tab.events.listen(({ method, params }) => {
      if (method === "Network.dataReceived" && params.requestId === exchange.id && Date.now() + silenceMs < endsAt)
        progress.restartDeadline(silenceMs);
    });
    progress.status = `found the stream ${truncate(exchange.request.url, 200)} still open: it did not end`;
    progress.explain = async () => [`So far: ${quote(await bodySoFar(tab, exchange), 1000)}`];
    await progress.until(tab.events, () => exchange.end ?? isClosed());
    progress.liftDeadline();
    return await progress.race(readResponseBody(tab, exchange));
  }

  wireHeaders(kind: "sentHeaders" | "receivedHeaders", otherwise: Record<string, string>): Promise<Header[]> {
    const find = (): Record<string, string> | undefined => this.exchange.chain[kind][this.hop];
    return this.when(
      `${kind === "sentHeaders" ? "request" : "response"}.allHeaders`,
      () => true,
      async (progress) => {
        if (!this.exchange.end) await settlesWithin(progress.until(this.tab.events, find), WIRE_HEADERS_PATIENCE_MS);
        return headerList(find() ?? otherwise);
      },
    );
  }
}
