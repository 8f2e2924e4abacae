// The faults in a tab's journal: uncaught errors, console errors and failed requests.
import { resultWithin } from "../core/duration.ts";
import type { Progress } from "../core/progress.ts";
import { type Finding, withoutNumbers } from "../core/shared/findings.ts";
import { normalize, truncate } from "../core/text.ts";
import { consoleText, describeThrown } from "../protocol/console-text.ts";
import { placesOf } from "../protocol/stacks.ts";
import type { CdpEvent } from "../protocol/types.ts";
import { readMessages } from "../tab/console-objects.ts";
import { type Exchange, failureOf, NetworkLog } from "../tab/network.ts";
import { describePlace, type SourcePlaces } from "../tab/source-maps.ts";
import type { Tab } from "../tab/tab.ts";

const LONGEST_MESSAGE = 200;
const BODY_PATIENCE_MS = 500;

/** Without the query, which may hold a token or the time. */
function addressOf(url: string, tab: Tab): string {
  const { origin, pathname } = URL.parse(url) ?? { origin: "", pathname: url };
  return truncate(origin === URL.parse(tab.url)?.origin ? pathname : origin + pathname, 100);
}

function requestFinding(request: string, outcome: string | number, time: number): Finding {
  return { kind: "request", key: request, title: `Failed request: ${request} ${outcome}`, time };
}

/** What the server said about a failure, unless that is a whole page. */
async function answerTo(tab: Tab, { id, sessionId, response, end }: Exchange): Promise<string | undefined> {
  if (!end || !/json|^text\/plain/.test(response?.mimeType ?? "")) return undefined;
  const reading = tab.send("Network.getResponseBody", { requestId: id }, sessionId);
  const { body, base64Encoded } = (await resultWithin(reading, BODY_PATIENCE_MS)) ?? {};
  return (!base64Encoded && body && truncate(normalize(body.slice(0, 1000)), 100)) || undefined;
}

function messageFinding(tab: Tab, event: CdpEvent, sources: SourcePlaces): Finding {
  const { method, params } = event;
  const isThrown = method === "Runtime.exceptionThrown";
  const whole = isThrown ? describeThrown(params.exceptionDetails) : consoleText(event);
  const text = truncate(normalize(whole.replace(/\n\s+at .*|^Uncaught /g, "")), LONGEST_MESSAGE);
  const place = sources.own(placesOf(event));
  const code = place?.code && !place.isLibrary ? ` \`${truncate(place.code, 80)}\`` : "";
  return {
    kind: isThrown ? "error" : "console",
    // A minifier gives other short names in each build.
    key: withoutNumbers(text).replace(/(?<![\w'"$])[\w$]{1,2}(?=[. ])/g, ""),
    title: `${isThrown ? "Uncaught" : "Console error:"} ${text}`,
    stopsCode: isThrown || (method === "Log.entryAdded" && /script/i.test(text)),
    subject: place && !(place.isLibrary && !isThrown) ? `at ${describePlace(place, tab.url)}${code}` : undefined,
    time: method === "Log.entryAdded" ? params.entry.timestamp : (params as { timestamp: number }).timestamp,
  };
}

/** An answer that came from no server, no cache and no service worker was made by a route. */
function isMocked({ response }: Exchange): boolean {
  return !!response && !response.remoteIPAddress && !response.fromDiskCache && !response.fromServiceWorker;
}

/** `succeeded` has the URLs of requests; `unanswered` and `mocked` have the keys that their findings would have. */
export async function loggedFaults(
  progress: Progress,
  tab: Tab,
): Promise<{ findings: Finding[]; succeeded: string[]; unanswered: string[]; mocked: string[]; wasHeld: boolean }> {
  const read = (kind: "faults" | "requests"): Promise<CdpEvent[]> =>
    progress.race(tab.connection.send("Ego.readJournal", { tabId: tab.id, kind, sinceNavigation: true }));
  const [faults, traffic] = await Promise.all([read("faults"), read("requests")]);
  const log = new NetworkLog();
  for (const event of traffic) log.apply(event);
  const exchanges = log.all();
  const keyOf = ({ request }: Exchange): string => `${request.method} ${addressOf(request.url, tab)}`;
  const failures = exchanges.filter(failureOf).map(async (exchange): Promise<Finding> => {
    const { method, url } = exchange.request;
    return {
      ...requestFinding(keyOf(exchange), failureOf(exchange)!, exchange.startedAt),
      subject: await answerTo(tab, exchange),
      stopsCode: exchange.type === "Script" || exchange.type === "Document",
      // A write that succeeds may have had other content.
      conditions: method === "GET" ? { request: url } : {},
    };
  });
  const findings = await progress.race(Promise.all(failures));

  const messages: CdpEvent[] = [];
  for (const event of faults) {
    const entry = event.method === "Log.entryAdded" ? event.params.entry : undefined;
    if (entry?.source !== "network" || !entry.networkRequestId) messages.push(event);
    // The journal has only the latest requests, and a development server sends hundreds of modules.
    else if (!log.latest(entry.networkRequestId)) {
      const outcome = /\b\d{3}\b|net::\w+/.exec(entry.text)?.[0] ?? "";
      findings.push(requestFinding(addressOf(entry.url ?? "", tab), outcome, entry.timestamp));
    }
  }
  const sources = await progress.race(readMessages(tab, messages));
  return {
    findings: [...findings, ...messages.map((event) => messageFinding(tab, event, sources))],
    // While a person holds the space, the journal keeps no errors, and no headers of a request.
    wasHeld: exchanges.some(
      ({ type, request }) =>
        type === "Document" && request.url.startsWith("http") && Object.keys(request.headers).length === 0,
    ),
    succeeded: exchanges.flatMap((each) => (each.response && !failureOf(each) ? each.request.url : [])),
    mocked: exchanges.filter((each) => each.request.url.startsWith("http") && isMocked(each)).map(keyOf),
    unanswered: exchanges.flatMap((each) => (each.response || failureOf(each) ? [] : keyOf(each))),
  };
}
