// Reaches what an origin has stored in a space's browser context.
import storageSource from "inline:injected/storage/index.ts";
import type { Connection } from "../../cdp/connection.ts";
import { webOrigin } from "../../core/addresses.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { OriginStorage } from "../../core/shared/origin-storage.ts";
import type { StorageReading } from "../../injected/storage/index.ts";
import type { ContextState } from "../../protocol/tab-model.ts";
import type { Space } from "../space.ts";
import type { Targets } from "../tabs/targets.ts";

type StorageCalls = typeof import("../../injected/storage/index.ts");
type PageContext = Pick<ContextState, "sessionId"> & { uniqueId?: string };

/** An open page may be busy or show a dialog, and a hidden tab then does the work. */
const OPEN_PAGE_PATIENCE_MS = 1000;
const ORIGIN_LIMIT_MS = 20_000;

export class SiteStorage {
  readonly #connection: Connection;
  readonly #targets: Targets;

  constructor(connection: Connection, targets: Targets) {
    this.#connection = connection;
    this.#targets = targets;
  }

  /** Gives a reading or an error for each origin. It prefers an open page, since a tab of its own costs a process. */
  async read(space: Space, origins: string[], withDatabases: boolean): Promise<Map<string, StorageReading | Error>> {
    const results = new Map<string, StorageReading | Error>();
    const read = (context: PageContext, origin: string): Promise<StorageReading> =>
      callStorage(this.#connection, context, "readStorage", origin, withDatabases);
    await Promise.all(
      origins.map(async (origin) => {
        const context = openDocument(space, origin);
        if (!context) return;
        const reading = read(context, origin).then((result) => results.set(origin, result));
        await settlesWithin(reading, OPEN_PAGE_PATIENCE_MS);
      }),
    );
    const left = origins.filter((origin) => !results.has(origin));
    const visited = await this.#visit(space, left, read);
    return new Map(origins.map((origin) => [origin, visited.get(origin) ?? results.get(origin)!]));
  }

  /** Gives the error of each origin that could not be written. */
  async write(space: Space, given: OriginStorage[]): Promise<Map<string, Error>> {
    const byOrigin = new Map(given.map((each) => [each.origin, each]));
    const results = await this.#visit(space, [...byOrigin.keys()], (context, origin) =>
      callStorage(this.#connection, context, "writeStorage", byOrigin.get(origin)!),
    );
    return new Map([...results].filter((entry): entry is [string, Error] => entry[1] instanceof Error));
  }

  async #visit<T>(
    space: Space,
    origins: string[],
    work: (context: PageContext, origin: string) => Promise<T>,
  ): Promise<Map<string, T | Error>> {
    if (origins.length === 0) return new Map();
    const tab = await this.#targets.openHidden(space);
    const { sessionId } = tab.live!;
    const results = await visitOrigins(this.#connection, sessionId, origins, (origin) => work({ sessionId }, origin));
    this.#targets.close(tab).catch(ignore);
    return results;
  }
}

export async function callStorage<K extends keyof StorageCalls>(
  connection: Connection,
  { sessionId, uniqueId }: PageContext,
  name: K,
  ...args: Parameters<StorageCalls[K]>
): Promise<Awaited<ReturnType<StorageCalls[K]>>> {
  const expression = `${storageSource}.${name}(...JSON.parse(${JSON.stringify(JSON.stringify(args))})).then(JSON.stringify)`;
  const request = { expression, uniqueContextId: uniqueId, awaitPromise: true };
  const { result, exceptionDetails } = await connection.send("Runtime.evaluate", request, sessionId);
  if (exceptionDetails)
    throw new Error(exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text);
  return JSON.parse((result.value as string | undefined) ?? "null") as Awaited<ReturnType<StorageCalls[K]>>;
}

/** Opens each origin in a tab, as an empty page for which no server is asked. */
export async function visitOrigins<T>(
  connection: Connection,
  sessionId: string,
  origins: string[],
  work: (origin: string) => Promise<T>,
): Promise<Map<string, T | Error>> {
  const results = new Map<string, T | Error>();
  using _answering = connection.events.listen((event) => {
    if (event.method !== "Fetch.requestPaused" || event.sessionId !== sessionId) return;
    const answer = { requestId: event.params.requestId, responseCode: 200, body: btoa("<html></html>") };
    connection.post("Fetch.fulfillRequest", answer, sessionId);
  });
  // A site's service worker is bypassed only while this domain is on.
  connection.post("Network.enable", {}, sessionId);
  connection.post("Network.setBypassServiceWorker", { bypass: true }, sessionId);
  await connection.send("Fetch.enable", {}, sessionId);
  for (const origin of origins) {
    const visit = connection.send("Page.navigate", { url: `${origin}/` }, sessionId).then(() => work(origin));
    const isInTime = await settlesWithin(visit, ORIGIN_LIMIT_MS);
    results.set(origin, isInTime ? await visit.catch((error: Error) => error) : new Error("the page did not answer"));
  }
  return results;
}

/** A frame inside another site has storage of its own, so only a tab's top document will do. */
function openDocument({ shownTabs }: Space, origin: string): PageContext | undefined {
  const documents = shownTabs.flatMap(({ live, dialog }) => (live && !dialog ? live.model.mainFrame : []));
  return documents.find(({ url, isolated }) => isolated && webOrigin(url) === origin)?.isolated;
}
