import { consoleText } from "../../protocol/console-text.ts";
import { placesOf } from "../../protocol/stacks.ts";
import type { CdpEvent, Protocol } from "../../protocol/types.ts";
import type { TabSet } from "../../session/tab-set.ts";
import { describeRemote, Handle } from "../../tab/handle.ts";
import type { SourcePlaces } from "../../tab/source-maps.ts";
import type { Tab } from "../../tab/tab.ts";
import { describeException } from "../../tab/world.ts";
import { create } from "../factory.ts";
import type { ElementHandle, JSHandle } from "../locator/handles.ts";
import type { Page } from "./page.ts";
import type { Worker } from "./worker.ts";

interface ConsoleEntry {
  type: string;
  text: string;
  /** What it prints as, beside its type. */
  shown: () => { text: string; at?: string };
  timestamp: number;
  worker?: Worker;
  where?: { url?: string; lineNumber?: number; columnNumber?: number };
  args: () => (JSHandle | ElementHandle)[];
}

/** A line of the page's console. It prints as in DevTools, with `%s` filled in and the values of objects. */
export class ConsoleMessage {
  readonly #page: Page;
  readonly #entry: ConsoleEntry;

  constructor(page: Page, entry: ConsoleEntry) {
    this.#page = page;
    this.#entry = entry;
  }

  /** `log`, `error`, `warning` and the like. */
  type(): string {
    return this.#entry.type;
  }

  /** Its values as text. */
  text(): string {
    return this.#entry.text;
  }

  /** Handles to its values, while their document lasts. */
  args(): (JSHandle | ElementHandle)[] {
    return this.#entry.args();
  }

  /** Where it was logged. Lines and columns count from 0. */
  location(): { url: string; line: number; column: number; lineNumber: number; columnNumber: number } {
    const { url = "", lineNumber = 0, columnNumber = 0 } = this.#entry.where ?? {};
    return { url, line: lineNumber, column: columnNumber, lineNumber, columnNumber };
  }

  /** Milliseconds since 1970. */
  timestamp(): number {
    return this.#entry.timestamp;
  }

  /** The page that logged it. */
  page(): Page {
    return this.#page;
  }

  /** The worker that logged it, if that still runs. */
  worker(): Worker | null {
    return this.#entry.worker ?? null;
  }

  toString(): string {
    return this.text();
  }

  toJSON(): { type: string; text: string; at?: string } {
    return { type: this.type(), ...this.#entry.shown() };
  }
}

export function consoleMessageOf(
  tabs: TabSet,
  tab: Tab,
  event: CdpEvent,
  sources?: SourcePlaces,
): ConsoleMessage | undefined {
  const { method, params, sessionId } = event;
  const shown: ConsoleEntry["shown"] = () => {
    const text = consoleText(event);
    const place = sources?.own(placesOf(event));
    return { text: sources?.inStack(text) ?? text, ...(place && { at: `${place.url}:${place.line}` }) };
  };
  if (method === "Log.entryAdded") {
    const { level, text, timestamp, url, lineNumber } = params.entry;
    // A worker tells of its own messages too.
    if (url?.endsWith("/favicon.ico") || params.entry.source === "worker") return undefined;
    const entry = { type: level, text, shown, timestamp, where: { url, lineNumber }, args: () => [] };
    return new ConsoleMessage(create.page(tabs), entry);
  }
  if (method !== "Runtime.consoleAPICalled") return undefined;
  const { type, args, timestamp, stackTrace, executionContextId } = params;
  const toHandle = (remote: Protocol.Runtime.RemoteObject): JSHandle | ElementHandle => {
    const frame = tab.frameOfContext(executionContextId, sessionId);
    const context = frame?.state.main ?? { id: executionContextId, uniqueId: "", sessionId: sessionId ?? "" };
    return create.handle(tabs, Handle.ofValue({ frame: frame ?? tab.mainFrame, context }, remote));
  };
  const text = args.map(describeRemote).join(" ");
  const worker = tab.model.workers.get(sessionId ?? "");
  return new ConsoleMessage(create.page(tabs), {
    type,
    text,
    shown,
    timestamp,
    worker: worker && create.worker(tabs, tab, worker),
    where: stackTrace?.callFrames[0],
    args: () => args.map(toHandle),
  });
}

export function pageErrorOf({ method, params }: CdpEvent, sources?: SourcePlaces): Error | undefined {
  if (method !== "Runtime.exceptionThrown") return undefined;
  const { exception } = params.exceptionDetails;
  // Chrome keeps back the error itself when its script is of another origin.
  const text = describeException(params.exceptionDetails).replace(exception ? /^/ : /^Uncaught (\(in promise\) )?/, "");
  const isError = exception ? exception.subtype === "error" : /^(\w*Error\b|[A-Z]\w*: )/.test(text);
  const [, name = "", message = text] = (isError && /^(\w+)(?:: |$)([^]*)/.exec(text)) || [];
  const ownName = exception?.preview?.properties.find((property) => property.name === "name")?.value;
  const stack = exception?.subtype === "error" ? (exception.description ?? text) : text;
  return Object.defineProperties(new Error(message), {
    name: { value: ownName ?? name, writable: true },
    stack: { value: sources?.inStack(stack) ?? stack, writable: true },
  });
}
