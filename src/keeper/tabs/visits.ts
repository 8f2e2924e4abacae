// Records the sites that a tab visits, and tells of the visits that go wrong.
import type { Browser } from "../../chrome/browser.ts";
import { hostOf, webOrigin } from "../../core/addresses.ts";
import { truncate } from "../../core/text.ts";
import type { TabModel } from "../../protocol/tab-model.ts";
import type { CdpEvent } from "../../protocol/types.ts";
import type { TabRecord } from "./tab-record.ts";

const BROWSERS_OWN = /^(https?|about|blob|data|file|filesystem|javascript|view-source|devtools|chrome[\w-]*):$/;
const notedSchemes = new WeakMap<TabRecord, Set<string>>();

/** Such a link changes nothing on the page, which a script would take for a click that missed. */
function noteAppLink({ attachment }: Browser, tab: TabRecord, url: string): void {
  const scheme = URL.parse(url)?.protocol;
  if (!scheme || BROWSERS_OWN.test(scheme)) return;
  const noted = notedSchemes.getOrInsert(tab, new Set<string>());
  if (noted.has(scheme)) return;
  noted.add(scheme);
  // chrome/app-links.ts keeps only a browser that we have started on Linux from asking.
  const outcome =
    attachment || Deno.build.os !== "linux"
      ? "; if Chrome asks whether to open it, the tab takes no input until the user answers or it goes to another site"
      : ", which is not opened";
  tab.space.note(`the page followed a link to an app (${truncate(scheme, 40)})${outcome}`);
}

/** It has to see an event before the model does, which forgets a request as it ends. */
export function trackVisit(
  browser: Browser,
  tab: TabRecord,
  { mainFrame, inFlight }: TabModel,
  { method, params }: CdpEvent,
): void {
  const { space } = tab;
  if (method === "Page.frameNavigated") {
    const origin = webOrigin(params.frame.url);
    if (origin) space[params.frame.parentId ? "frameOrigins" : "origins"].add(origin);
  } else if (method === "Network.requestWillBeSent") {
    space.hosts.add(hostOf(params.request.url));
    if (params.type === "Document") noteAppLink(browser, tab, params.request.url);
  } else if (method === "Network.responseReceived" && params.type === "Document" && params.frameId === mainFrame.id) {
    const { url, status } = params.response;
    const isWaitedOut = tab.temporary && (status === 429 || status === 503);
    if (status >= 400 && !isWaitedOut && !space.isHeld) space.noteErrorPage(url, status);
  } else if (method === "Network.loadingFailed" && params.type === "Document" && !params.canceled) {
    const request = inFlight.get(params.requestId);
    // A script that navigates gets an error; only the page's own navigations need a note.
    if (request?.frameId === mainFrame.id && mainFrame.requestedUrl)
      space.note(`navigation to ${request.url} failed: ${params.errorText}`);
  }
}
