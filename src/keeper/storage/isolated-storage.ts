import type { Connection } from "../../cdp/connection.ts";
import { webOrigin } from "../../core/addresses.ts";
import { setLatest } from "../../core/collections.ts";
import { ignore, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Database, OriginStorage } from "../../core/shared/origin-storage.ts";
import { quote } from "../../core/text.ts";
import type { StorageReading } from "../../injected/storage/index.ts";
import type { CdpEvent, Protocol } from "../../protocol/types.ts";
import { VersionedFile } from "../../system/versioned-file.ts";
import type { Space } from "../space.ts";
import type { Spaces } from "../spaces.ts";
import type { SharedSession } from "../tabs/sessions.ts";
import type { TabRecord } from "../tabs/tab-record.ts";
import type { SiteStorage } from "./site-storage.ts";

type SavedItems = { origins: [origin: string, items: [name: string, value: string][]][] };
type SavedDatabases = { origins: [origin: string, databases: Database[]][] };

/** A page often writes several items in a row. */
const SAVE_DELAY_MS = 300;

/** What is known of one space's storage. */
class SpaceStorage {
  readonly stored = new Map<string, OriginStorage>();
  /** An origin that was not restored is empty in the browser, which must not replace what is stored. */
  unrestored = new Set<string>();
  /** The origins that may have changed, and whether their databases may have too. */
  readonly changed = new Map<string, boolean>();
  readonly noted = new Set<string>();
  /** The last write failed, so `stored` is ahead of the files. */
  isUnwritten = false;
  saving: Promise<void> = Promise.resolve();
  timer: NodeJS.Timeout | undefined;
}

/** Keeps the `localStorage` and IndexedDB of isolated spaces as they change. Chrome holds them in memory only. */
export class IsolatedStorage {
  readonly #connection: Connection;
  readonly #sites: SiteStorage;
  readonly #spaces: Spaces;
  readonly #storages = new WeakMap<Space, SpaceStorage>();
  /** The origin that each tab showed last. */
  readonly #shown = new WeakMap<TabRecord, string | undefined>();

  constructor(connection: Connection, sites: SiteStorage, spaces: Spaces) {
    this.#connection = connection;
    this.#sites = sites;
    this.#spaces = spaces;
  }

  /** Fills a space's new browser context. */
  async restore(space: Space): Promise<void> {
    const storage = new SpaceStorage();
    const report = (text: string): void => space.note(text);
    const entryOf = (origin: string): OriginStorage =>
      storage.stored.getOrInsertComputed(origin, () => ({ origin, localStorage: [] }));
    for (const [origin, items] of this.#itemsFile(space).read(report)?.origins ?? [])
      entryOf(origin).localStorage = items.map(([name, value]) => ({ name, value }));
    for (const [origin, databases] of this.#databasesFile(space).read(report)?.origins ?? [])
      entryOf(origin).indexedDB = databases;
    const failures = await this.#sites.write(space, [...storage.stored.values()]);
    for (const [origin, { message }] of failures) report(`the storage of ${origin} could not be restored: ${message}`);
    storage.unrestored = new Set(failures.keys());
    this.#storages.set(space, storage);
  }

  /** Chrome's events miss what a page writes just before it leaves, as login pages do, so leaving counts as a change. */
  handle({ tab, id: sessionId, isTop }: SharedSession, { method, params }: CdpEvent): void {
    if (!tab.space.savesStorage || tab.isHidden) return;
    if (method === "Page.frameNavigated") {
      const origin = webOrigin(params.frame.url);
      if (isTop && origin)
        this.#connection.post("Storage.trackIndexedDBForStorageKey", { storageKey: `${origin}/` }, sessionId);
      if (params.frame.parentId) return;
      this.onLeaving(tab);
      this.#shown.set(tab, origin);
    } else if (method.startsWith("DOMStorage.")) {
      const { isLocalStorage, storageKey = "" } = (params as Protocol.DOMStorage.DomStorageItemsClearedEvent).storageId;
      // The key of a frame inside another site names that site too.
      if (isLocalStorage && !storageKey.includes("^")) this.markChanged(tab.space, webOrigin(storageKey), false);
    } else if (method === "Storage.indexedDBContentUpdated" || method === "Storage.indexedDBListUpdated") {
      this.markChanged(tab.space, webOrigin(params.storageKey), true);
    }
  }

  onLeaving(tab: TabRecord): void {
    this.markChanged(tab.space, this.#shown.get(tab), true);
  }

  markChanged(space: Space, origin: string | undefined, withDatabases: boolean): void {
    const storage = this.#storages.get(space);
    if (!storage || !origin) return;
    storage.changed.set(origin, withDatabases || storage.changed.get(origin) === true);
    storage.timer ??= setTimeout(
      () => void this.save(space).catch((error) => this.#noteOnce(space, messageOf(error))),
      SAVE_DELAY_MS,
    ).unref();
  }

  /** Resolves once all that has changed so far is on disk. */
  save(space: Space): Promise<void> {
    const storage = this.#storages.get(space);
    if (!storage) return Promise.resolve();
    return (storage.saving = storage.saving.catch(ignore).then(() => this.#saveChanged(space, storage)));
  }

  async #saveChanged(space: Space, storage: SpaceStorage): Promise<void> {
    clearTimeout(storage.timer);
    storage.timer = undefined;
    const changed = [...storage.changed];
    storage.changed.clear();
    if (changed.length === 0 || space.isClosed || this.#connection.isClosed) return;
    const withDatabases = changed.some(([, databases]) => databases);
    try {
      const origins = changed.map(([origin]) => origin);
      const readings = await this.#sites.read(space, origins, withDatabases);
      if (space.isClosed) return;
      const before = JSON.stringify([...storage.stored.values()]);
      for (const reading of readings.values()) if (!(reading instanceof Error)) this.#take(space, storage, reading);
      if (before !== JSON.stringify([...storage.stored.values()]) || storage.isUnwritten) this.#write(space, storage);
      const [origin, failure] = [...readings].find(([, reading]) => reading instanceof Error) ?? [];
      if (failure) throw new Error(`The latest storage of ${origin} could not be saved: ${messageOf(failure)}`);
    } catch (error) {
      if (space.isClosed || this.#connection.isClosed) return;
      for (const [origin, databases] of changed) storage.changed.set(origin, databases);
      throw error;
    }
  }

  #take(
    space: Space,
    { stored, unrestored }: SpaceStorage,
    { origin, localStorage, indexedDB = stored.get(origin)?.indexedDB, skipped }: StorageReading,
  ): void {
    for (const { name, reason } of skipped)
      this.#noteOnce(space, `the IndexedDB ${quote(name)} of ${origin} will not outlast the browser: ${reason}`);
    const isEmpty = localStorage.length === 0 && !indexedDB?.length;
    if (isEmpty && unrestored.has(origin)) return;
    if (isEmpty) return void stored.delete(origin);
    const oldest = setLatest(stored, origin, { origin, localStorage, indexedDB }, LIMITS.origins);
    if (!oldest) return;
    this.#noteOnce(
      space,
      `the storage of ${oldest} will not outlast the browser: a space keeps that of ${LIMITS.origins} origins`,
    );
  }

  #write(space: Space, storage: SpaceStorage): void {
    const all = [...storage.stored.values()];
    storage.isUnwritten = true;
    this.#itemsFile(space).write({
      origins: all.map(({ origin, localStorage }) => [origin, localStorage.map(({ name, value }) => [name, value])]),
    });
    const origins = all.flatMap(({ origin, indexedDB }): SavedDatabases["origins"] =>
      indexedDB?.length ? [[origin, indexedDB]] : [],
    );
    if (origins.length > 0) this.#databasesFile(space).write({ origins });
    else this.#databasesFile(space).remove();
    storage.isUnwritten = false;
  }

  #noteOnce(space: Space, text: string): void {
    const noted = this.#storages.get(space)?.noted;
    if (noted && !noted.has(text)) space.note(text);
    noted?.add(text);
  }

  #itemsFile(space: Space): VersionedFile<SavedItems> {
    return new VersionedFile(`${this.#spaces.pathOf(space, "local-storage")}.json`, 1, ({ origins }) =>
      origins.every(([origin, items]) => URL.canParse(origin) && items.every((item) => item.length === 2)),
    );
  }

  #databasesFile(space: Space): VersionedFile<SavedDatabases> {
    return new VersionedFile(`${this.#spaces.pathOf(space, "indexed-db")}.json`, 1, ({ origins }) =>
      origins.every(
        ([origin, databases]) => URL.canParse(origin) && databases.every(({ stores }) => Array.isArray(stores)),
      ),
    );
  }
}
