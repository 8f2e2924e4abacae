// Names a site's WebMCP tools and its site packs, once for each space.
import { hostOf } from "../../core/addresses.ts";
import { RecentSet } from "../../core/collections.ts";
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { quote } from "../../core/text.ts";
import type { CdpEvent } from "../../protocol/types.ts";
import { pathExists } from "../../system/os.ts";
import type { Space } from "../space.ts";
import type { TabRecord } from "./tab-record.ts";

/** A page registers its tools one by one, and they share a note. */
const GATHER_MS = 200;
const MOST_NAMED = 12;

function listNames(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const named = names.slice(0, MOST_NAMED).map((name) => quote(name, 60));
  return named.join(", ") + more;
}

export class SiteToolsNote {
  readonly #told = new WeakMap<Space, RecentSet>();
  readonly #gathered = new Map<string, { space: Space; host: string; isTop: boolean; names: Set<string> }>();
  #readingPacks = Promise.resolve();

  handle(tab: TabRecord, { method, params }: CdpEvent): void {
    if (tab.isHidden || tab.space.isHeld) return;
    if (method === "WebMCP.toolsAdded") for (const { frameId, name } of params.tools) this.#addTool(tab, frameId, name);
    if (method !== "Page.frameNavigated" || params.frame.parentId) return;
    // A confined script cannot use packs.
    const { workspace, fence } = tab.space.reader ?? {};
    if (!workspace || fence || !pathExists(`${workspace}/learnings`)) return;
    this.#readingPacks = this.#notePacks(tab.space, workspace, params.frame.url).catch((error) =>
      tab.space.note(`the site packs could not be read: ${messageOf(error)}`),
    );
  }

  /** Gives the notes that are being put together. */
  async flush(): Promise<void> {
    for (const { space, host, isTop, names } of this.#gathered.values()) {
      const owner = isTop ? "page" : "frame";
      space.note(
        `${isTop ? "" : "a frame of "}${host} offers the WebMCP tools ${listNames([...names])}; ` +
          `${owner}.webmcp.tools() describes them, and ${owner}.webmcp.callTool(name, input) calls one`,
      );
    }
    this.#gathered.clear();
    await this.#readingPacks;
  }

  #isNew(space: Space, key: string): boolean {
    const told = this.#told.getOrInsertComputed(space, () => new RecentSet(LIMITS.hosts));
    const isNew = !told.has(key);
    told.add(key);
    return isNew;
  }

  #addTool({ space, live }: TabRecord, frameId: string, name: string): void {
    const host = hostOf(live?.model.frames.get(frameId)?.url ?? "") || "the page";
    const isTop = frameId === live?.model.mainFrame.id;
    const key = `tools ${space.id} ${host} ${isTop}`;
    if (this.#isNew(space, key)) {
      this.#gathered.set(key, { space, host, isTop, names: new Set() });
      setTimeout(() => void this.flush(), GATHER_MS).unref();
    }
    this.#gathered.get(key)?.names.add(name);
  }

  async #notePacks(space: Space, workspace: string, url: string): Promise<void> {
    const { coversUrl, readPacks } = await import("../../system/site-packs.ts");
    for (const pack of readPacks(`${workspace}/learnings`).valid) {
      if (!coversUrl(pack, url) || !this.#isNew(space, `pack ${pack.path}`)) continue;
      const tools = Object.keys({ ...pack.nodeTools, ...pack.browserTools });
      space.note(
        `the site pack ${quote(pack.id)} is for ${hostOf(url)}${tools.length > 0 ? `, with the tools ${listNames(tools)}` : ""}; ` +
          "site.learnContext() gives its notes and describes its tools",
      );
    }
  }
}
