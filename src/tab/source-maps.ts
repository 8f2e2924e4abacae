// Follows source maps from the places in a page's stacks to the places in its source.
import { Buffer } from "node:buffer";
import type { TraceMap } from "@jridgewell/trace-mapping";
import { settlesWithin } from "../core/duration.ts";
import { ignore } from "../core/errors.ts";
import type { MappedScript } from "../protocol/keeper-commands.ts";
import { type Place, placesOf, STACK_PLACE } from "../protocol/stacks.ts";
import type { CdpEvent } from "../protocol/types.ts";
import { readStream } from "./stream.ts";
import type { Tab } from "./tab.ts";

export interface SourcePlace extends Place {
  /** The line's text, if the map has it. */
  code?: string;
  isLibrary?: boolean;
}

const PATIENCE_MS = 4000;
const LIBRARY = /\/node_modules\/|\/@vite\/|\/@react-refresh|^webpack:\/\/[^/]*\/webpack\//;

const keyOf = ({ url, line, column }: Place): string => `${url}:${line}:${column}`;

async function readMap(tab: Tab, script: MappedScript, url: URL): Promise<string> {
  const { host, welcome } = tab.session;
  if (url.protocol === "data:") {
    const data = url.href.slice(url.href.indexOf(",") + 1);
    return /^[^,]*;base64,/.test(url.href) ? Buffer.from(data, "base64").toString() : decodeURIComponent(data);
  }
  if (url.protocol === "file:" && script.url.startsWith("file:") && tab.url.startsWith("file:"))
    return new TextDecoder().decode(await host.readFile(decodeURIComponent(url.pathname)));
  if (!/^https?:$/.test(url.protocol)) throw new Error("The source map is not on the web");
  const options = { disableCache: true, includeCredentials: true };
  const loading = tab.send("Network.loadNetworkResource", { url: url.href, frameId: tab.mainFrame.id, options });
  const stream = (await loading.catch(ignore))?.resource.stream;
  if (stream) return String(await readStream(tab, stream));
  // Chrome holds that request to the page's Content Security Policy.
  const isOwn = !welcome.remote && url.origin === URL.parse(tab.url)?.origin;
  if ((await loading.catch(ignore)) || !isOwn) throw new Error("The source map could not be loaded");
  const request = { url: url.href, method: "GET", headers: [], spaceId: tab.spaceId };
  return new TextDecoder().decode((await host.http(request, AbortSignal.timeout(PATIENCE_MS))).body);
}

async function loadMap(tab: Tab, script: MappedScript): Promise<TraceMap> {
  const { AnyMap } = await import("@jridgewell/trace-mapping");
  const base = /^(https?|file):/.test(script.url) ? script.url : tab.url;
  const url = URL.parse(script.sourceMapURL) ?? new URL(script.sourceMapURL, base);
  const json = (await readMap(tab, script, url)).replace(/^\)\]\}'.*/, "");
  return new AnyMap(json, url.protocol === "data:" ? base : url.href);
}

/** The places of some errors and console messages in the source. A place with no map stays as it is. */
export class SourcePlaces {
  readonly #tab: Tab;
  readonly #found = new Map<string, SourcePlace>();
  readonly #maps = new Map<MappedScript, Promise<TraceMap | void>>();

  private constructor(tab: Tab) {
    this.#tab = tab;
  }

  static async ofEvents(tab: Tab, events: CdpEvent[]): Promise<SourcePlaces> {
    const groups = events.map((event) => ({ sessionId: event.sessionId, places: placesOf(event) }));
    return await SourcePlaces.of(tab, groups);
  }

  static async of(tab: Tab, groups: { sessionId?: string; places: Place[] }[]): Promise<SourcePlaces> {
    const found = new SourcePlaces(tab);
    const bySession = Map.groupBy(groups, ({ sessionId }) => sessionId);
    const following = [...bySession].map(([sessionId, own]) => found.#follow(sessionId, own));
    await settlesWithin(Promise.allSettled(following), PATIENCE_MS);
    return found;
  }

  async #follow(sessionId: string | undefined, groups: { places: Place[] }[]): Promise<void> {
    const places = groups.flatMap((each) => each.places);
    const tab = this.#tab;
    if (places.length === 0 || !sessionId || tab.dialog) return;
    const urls = [...new Set(places.map(({ url }) => url))];
    const scripts = await tab.connection.send("Ego.findMappedScripts", { tabId: tab.id, sessionId, urls });
    if (scripts.length === 0) return;
    const { isIgnored, originalPositionFor, sourceContentFor } = await import("@jridgewell/trace-mapping");
    const newestFirst = scripts.sort((a, b) => Number(b.scriptId) - Number(a.scriptId));
    const following = [...new Map(places.map((place) => [keyOf(place), place]))].map(async ([key, place]) => {
      const script = newestFirst.find(
        ({ url, scriptId, startLine, endLine }) =>
          url === place.url &&
          (place.scriptId ? scriptId === place.scriptId : place.line > startLine && place.line <= endLine + 1),
      );
      const map = script && (await this.#maps.getOrInsertComputed(script, () => loadMap(tab, script).catch(ignore)));
      if (!map) return;
      const { source, line, column } = originalPositionFor(map, {
        line: place.line - script.startLine,
        column: place.column - 1,
      });
      if (source === null) return;
      const code = sourceContentFor(map, source)?.split("\n", line)[line - 1]?.trim();
      const isLibrary = isIgnored(map, source) || LIBRARY.test(source) || LIBRARY.test(place.url);
      this.#found.set(key, { url: source, line, column: column + 1, code, isLibrary });
    });
    await Promise.allSettled(following);
  }

  /** A stack, or any text with one in it, with the places in the source. */
  inStack(text: string): string {
    return text.replace(STACK_PLACE, (whole, start: string, url: string, line: string, column: string) => {
      const found = this.#found.get(`${url}:${line}:${column}`);
      return found ? start + keyOf(found) : whole;
    });
  }

  /** The first of the places that is in the app's own code, or else the first. */
  own(places: Place[]): SourcePlace | undefined {
    const all = places.map(
      (place) => this.#found.get(keyOf(place)) ?? { ...place, isLibrary: LIBRARY.test(place.url) },
    );
    return all.find(({ isLibrary }) => !isLibrary) ?? all[0];
  }
}

/** Such as `src/App.jsx:16`. */
export function describePlace({ url, line }: Place, pageUrl: string): string {
  const origin = `${URL.parse(pageUrl)?.origin}/`;
  const path = url.startsWith(origin) ? url.slice(origin.length) : url.replace(/^webpack[\w-]*:\/\/[^/]*\/(\.\/)?/, "");
  return `${path.split(/[?#]/)[0] || "/"}:${line}`;
}
