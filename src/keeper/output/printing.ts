// Makes the PDF of a page that has called `print()`.
import type { Connection } from "../../cdp/connection.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { PageCopy, PageSignal } from "../../core/shared/page-signal.ts";
import type { Space } from "../space.ts";
import { callInFrame } from "../tabs/injected-calls.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import type { Targets } from "../tabs/targets.ts";

const LOAD_PATIENCE_MS = 10_000;
const PRINT_PATIENCE_MS = 120_000;
/** A page that is busy, or shows a dialog, is not waited for. */
const PAGE_PATIENCE_MS = 2000;

export type PrintedPage = NonNullable<PageSignal["printed"]>;

async function printSession(connection: Connection, sessionId: string): Promise<Uint8Array> {
  const printing = connection.send("Page.printToPDF", { preferCSSPageSize: true }, sessionId);
  if (!(await settlesWithin(printing, PRINT_PATIENCE_MS))) throw new Error("the browser did not finish the PDF");
  return Uint8Array.fromBase64((await printing).data);
}

/** No copy is as true as the page itself, so that is printed if it is still as it was. A frame cannot be printed alone. */
async function printIfUnchanged(
  connection: Connection,
  { live }: TabRecord,
  { html, listens }: PrintedPage,
): Promise<Uint8Array | undefined> {
  if (!live || listens) return undefined;
  const isUnchanged = async (): Promise<boolean> => {
    const current = callInFrame(connection, live.model.mainFrame, "copyPage().html");
    return (await settlesWithin(current, PAGE_PATIENCE_MS)) && (await current) === html;
  };
  if (!(await isUnchanged())) return undefined;
  const pdf = printSession(connection, live.sessionId);
  if (!(await settlesWithin(pdf, LOAD_PATIENCE_MS))) return undefined;
  return (await isUnchanged()) ? await pdf : undefined;
}

/** Defines each name as an element that does nothing, in a window and in its frames of the same origin. */
const DEFINE_ELEMENTS = `function define(view, names) {
  for (const name of names) try { view.customElements.define(name, class extends view.HTMLElement {}); } catch {}
  for (let index = 0; index < view.length; index++) define(view[index], names);
}`;

/** Draws a copy of a page in a hidden tab, at its own address so that its pictures and styles load, and with no scripts. */
async function printCopy(
  connection: Connection,
  targets: Targets,
  space: Space,
  { html, url: given, customElements }: PageCopy,
): Promise<Uint8Array> {
  const url = /^(https?|file):/.test(given) ? given : "http://print.invalid/";
  const tab = await targets.openHidden(space);
  const { sessionId } = tab.live!;
  const { promise: loaded, resolve } = Promise.withResolvers<void>();
  using _listening = connection.events.listen(({ method, params, sessionId: from }) => {
    if (from !== sessionId) return;
    if (method === "Page.loadEventFired" && tab.live?.model.mainFrame.navigations) resolve();
    if (method !== "Fetch.requestPaused") return;
    const responseHeaders = [
      { name: "content-type", value: "text/html; charset=utf-8" },
      { name: "content-security-policy", value: "script-src 'none'" },
    ];
    const body = new TextEncoder().encode(html).toBase64();
    const answer = { requestId: params.requestId, responseCode: 200, responseHeaders, body };
    connection.post("Fetch.fulfillRequest", answer, sessionId);
    connection.post("Fetch.disable", undefined, sessionId);
  });
  try {
    connection.post("Network.setBypassServiceWorker", { bypass: true }, sessionId);
    await connection.send("Fetch.enable", {}, sessionId);
    await connection.send("Page.navigate", { url }, sessionId);
    await settlesWithin(loaded, LOAD_PATIENCE_MS);
    const expression = `(${DEFINE_ELEMENTS})(window, ${JSON.stringify(customElements)})`;
    if (customElements.length > 0) await connection.send("Runtime.evaluate", { expression }, sessionId);
    return await printSession(connection, sessionId);
  } finally {
    targets.close(tab).catch(ignore);
  }
}

export async function printPage(
  connection: Connection,
  targets: Targets,
  tab: TabRecord,
  page: PrintedPage,
): Promise<Uint8Array> {
  // The page may close or leave at any point, and the copy is there for that.
  const direct = await printIfUnchanged(connection, tab, page).catch(ignore);
  return direct ?? (await printCopy(connection, targets, tab.space, page));
}
