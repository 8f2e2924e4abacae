import type { Browser } from "../../chrome/browser.ts";
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { OriginStorage } from "../../core/shared/origin-storage.ts";
import { quote } from "../../core/text.ts";
import { headerOf } from "../../protocol/headers.ts";
import type { Params, Result } from "../../protocol/types.ts";
import type { Client } from "../client.ts";
import type { Space } from "../space.ts";
import type { Spaces } from "../spaces.ts";
import type { Targets } from "../tabs/targets.ts";
import { SavedCookies } from "./cookie-store.ts";
import { IsolatedStorage } from "./isolated-storage.ts";
import { SiteStorage } from "./site-storage.ts";

/** Cookies that a page's own script sets have no event, so they are looked for this often. */
const POLL_MS = 5000;
const AFTER_SET_COOKIE_MS = 100;

/** Saves and restores each space's cookies and storage, and moves its storage in and out. */
export class Logins {
  readonly #sites: SiteStorage;
  readonly #storage: IsolatedStorage;
  readonly #browser: Browser;
  readonly #spaces: Spaces;
  readonly #cookies: SavedCookies;
  readonly #soon = new Set<Space>();

  constructor(browser: Browser, spaces: Spaces, targets: Targets) {
    this.#browser = browser;
    this.#spaces = spaces;
    this.#cookies = new SavedCookies(browser.connection, spaces);
    this.#sites = new SiteStorage(browser.connection, targets);
    this.#storage = new IsolatedStorage(browser.connection, this.#sites, spaces);
    targets.tabEvents.listen(({ shared, event }) => {
      this.#storage.handle(shared, event);
      if (event.method !== "Network.responseReceivedExtraInfo") return;
      if (headerOf(event.params.headers, "set-cookie") !== undefined) this.saveSoon(shared.tab.space);
    });
    targets.closed.listen((tab) => this.#storage.onLeaving(tab));
  }

  async start(): Promise<void> {
    if (this.#browser.keepsProfile) await this.#cookies.restore();
    const poll = (): void => {
      for (const space of this.#spaces.all) if (space.tabs.some((tab) => tab.live)) this.saveSoon(space);
    };
    setInterval(poll, POLL_MS).unref();
  }

  async restore(space: Space): Promise<void> {
    await Promise.all([space.isolated && this.#cookies.restore(space), this.#storage.restore(space)]);
    space.isRestored = true;
  }

  /** Resolves once the logins of these spaces are on disk. */
  async save(spaces: Iterable<Space>): Promise<void> {
    const { isolated = [], shared } = Object.groupBy(spaces, (space) => (space.isolated ? "isolated" : "shared"));
    await Promise.all([
      shared && this.#browser.keepsProfile && this.#cookies.save(),
      ...(shared ?? []).map((space) => this.#storage.save(space)),
      ...isolated
        .filter((space) => space.isRestored)
        .flatMap((space) => [this.#cookies.save(space), this.#storage.save(space)]),
    ] as Promise<void>[]);
  }

  saveSoon(space: Space): void {
    const save = (): void => {
      const spaces = [...this.#soon];
      this.#soon.clear();
      this.save(spaces).catch((error) => this.#spaces.report(messageOf(error)));
    };
    if (this.#soon.size === 0) setTimeout(save, AFTER_SET_COOKIE_MS).unref();
    this.#soon.add(space);
  }

  /** Unless `all` is set, a space that shares the profile's logins gives only those of the sites that it has used. */
  async export(
    space: Space,
    { all, indexedDB = false }: Params<"Ego.readStorage">,
    client: Client,
  ): Promise<Result<"Ego.readStorage">> {
    const lists = (all && !space.isolated ? this.#spaces.all.filter(({ isolated }) => !isolated) : [space]).flatMap(
      (each) => [each.origins, each.frameOrigins],
    );
    if (lists.some(({ hasDropped }) => hasDropped))
      client.note(
        `storageState has the storage of the latest ${LIMITS.origins} origins of pages and ${LIMITS.frameOrigins} of frames`,
      );
    const readings = await this.#sites.read(space, [...new Set(lists.flatMap((list) => [...list]))], indexedDB);
    const origins = [...readings].flatMap(([origin, reading]) => {
      if (reading instanceof Error) throw new Error(`The storage of ${origin} could not be read: ${reading.message}`);
      const { skipped, ...storage } = reading;
      for (const { name, reason } of skipped)
        client.note(`storageState lacks the IndexedDB ${quote(name)} of ${origin}: ${reason}`);
      return storage.localStorage.length > 0 || storage.indexedDB?.length ? storage : [];
    });
    return { origins, hosts: all || space.isolated ? undefined : [...space.hosts] };
  }

  async import(space: Space, origins: OriginStorage[]): Promise<void> {
    const [failure] = await this.#sites.write(space, origins);
    for (const { origin } of origins) {
      space.origins.add(origin);
      this.#storage.markChanged(space, origin, true);
    }
    this.#spaces.changed();
    if (failure) throw new Error(`The storage of ${failure[0]} could not be written: ${failure[1].message}`);
  }
}
