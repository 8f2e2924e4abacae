import { checkOptions, checkValue } from "../core/options.ts";
import { describeType, INSPECT } from "../core/text.ts";
import { type Cookie, type CookieFilter, CookieJar, type NewCookie, toCookieParam } from "../network/cookies.ts";
import { CHROME_PERMISSIONS } from "../network/permissions.ts";
import { type Credentials, CREDENTIALS } from "../network/router.ts";
import type { ExportOptions, StorageState } from "../network/storage-state.ts";
import { geolocationSetup, offlineSetup } from "../session/emulation.ts";
import { type EventWait, Listeners } from "../session/listeners.ts";
import { SPEC } from "../session/locator-spec.ts";
import { setLasting } from "../session/page-setup.ts";
import { setCredentials } from "../session/routes.ts";
import { CONTEXT_SPACE, type TabSet } from "../session/tab-set.ts";
import type { SpaceView } from "../tab/tab.ts";
import type { Browser } from "./browser.ts";
import { CDPSession } from "./cdp-session.ts";
import { Clock } from "./clock.ts";
import { LISTENERS } from "./emitter.ts";
import { create } from "./factory.ts";
import { APIRequestContext } from "./network/api-request.ts";
import { CONTEXT_EVENTS, type ContextEvents, eventSource } from "./page/events.ts";
import type { Frame } from "./page/frame.ts";
import type { Page } from "./page/page.ts";
import { TabControls } from "./tab-controls.ts";
import { TABS } from "./tab-part.ts";
import { Tracing } from "./tracing.ts";

/** A task space as Playwright's `BrowserContext`. Its routes, headers and offline mode reach no other space. */
export class BrowserContext extends TabControls<ContextEvents> {
  /** HTTP requests with the browser's cookies. */
  readonly request = new APIRequestContext(this[TABS]);
  /** Records the steps of its scripts, for Playwright's trace viewer. */
  readonly tracing = new Tracing(this[TABS]);
  /** Fakes the time in all its pages. */
  readonly clock = new Clock(this[TABS]);

  constructor(tabs: TabSet) {
    super(tabs, new Listeners(tabs.session, CONTEXT_EVENTS, eventSource(tabs)));
  }

  /** Its tabs. The current one is the global `page`. */
  pages(): Page[] {
    return this[TABS].all.map((tab) => create.page(this[TABS].pageOf(tab)));
  }

  /** Opens a blank tab. The global `page` stays where it is. */
  async newPage(): Promise<Page> {
    const tabs = this[TABS];
    return await tabs.inSpace("context.newPage", {}, async (_, { id }) =>
      create.page(tabs.fixedTo(await tabs.session.openTab(id))),
    );
  }

  /** The global `browser`. */
  browser(): Browser {
    return create.browser(this[TABS].session);
  }

  /** Saves its HARs and closes its tabs. The space and its `state` stay, unless `browser.newContext` made it. */
  async close(options?: { reason?: string }): Promise<void> {
    checkOptions("context.close", options, { reason: "string" });
    const { session } = this[TABS];
    const ownSpaceId = await this[TABS].inSpace("context.close", {}, async (_, { id, name }) => {
      if (name.startsWith(CONTEXT_SPACE)) return id;
      await session.saveHars(await session.connection.send("Ego.stopHar", { spaceId: id }));
      for (const tab of this[TABS].all) await session.closeTab(tab);
      return undefined;
    });
    // A call within a space fails when that closes.
    if (ownSpaceId !== undefined) await session.closeSpace(ownSpaceId);
  }

  /** Whether its space has been closed. */
  isClosed(): boolean {
    const { session, spaceId } = this[TABS];
    return spaceId !== undefined && !session.spaces.has(spaceId);
  }

  /** None: Chrome no longer has them. */
  backgroundPages(): Page[] {
    return [];
  }

  /**
   * Waits for an event of any of its tabs, such as `page` for a new one.
   * @example const [tab] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Terms").click()]);
   */
  async waitForEvent<E extends keyof ContextEvents>(
    event: E,
    wait?: EventWait<ContextEvents[E]>,
  ): Promise<ContextEvents[E]> {
    return await this[LISTENERS].waitFor(event, wait, (options, work) =>
      this[TABS].inSpace("context.waitForEvent", options, work),
    );
  }

  /** All cookies, or those that would be sent to some URLs. */
  async cookies(urls?: string | readonly string[]): Promise<Cookie[]> {
    return await this.#withJar("cookies", (jar) => jar.read(urls));
  }

  /**
   * Adds cookies. They reach every space of the profile, unless this one is isolated.
   * @example await page.context().addCookies([{ name: "theme", value: "dark", url: page.url() }]);
   */
  async addCookies(cookies: readonly NewCookie[]): Promise<void> {
    const title = "context.addCookies";
    if (!Array.isArray(cookies)) throw new TypeError(`${title} takes an array, not ${describeType(cookies)}`);
    const params = cookies.map((cookie: NewCookie, index) => toCookieParam(`${title}: cookies[${index}]`, cookie));
    await this.#withJar("addCookies", (jar) => jar.add(title, params));
  }

  /**
   * Removes cookies. It needs a filter unless the space is isolated, since the profile's logins are shared.
   * @example await page.context().clearCookies({ domain: "example.com" });
   */
  async clearCookies(filter: CookieFilter = {}): Promise<void> {
    checkOptions("context.clearCookies", filter, { name: "any", domain: "any", path: "any" });
    await this.#withJar("clearCookies", (jar, { isolated }) => {
      if (isolated || Object.values(filter).some((value) => value !== undefined)) return jar.clear(filter);
      throw new Error(
        "context.clearCookies needs a filter, such as { domain }: these cookies hold the logins of every space. " +
          "taskSpaces.new(name, { isolated: true }) starts with none.",
      );
    });
  }

  /**
   * The cookies and storage of the sites that this space has used, in Playwright's format. With `path` it is also saved.
   * @example await page.context().storageState({ path: "login.json" });
   */
  async storageState(options?: ExportOptions): Promise<StorageState> {
    checkOptions("context.storageState", options, { path: "string", all: "boolean", indexedDB: "boolean" });
    return await this[TABS].inSpace("context.storageState", { timeout: 60_000 }, async (_, space) =>
      (await import("../network/storage-state.ts")).exportState(this[TABS].session, space, options),
    );
  }

  /**
   * Adds the cookies and storage of a storage state, or of its file. A malformed one changes nothing.
   * @example await page.context().setStorageState(await page.context().storageState());
   */
  async setStorageState(state: string | StorageState): Promise<void> {
    await this[TABS].inSpace("context.setStorageState", { timeout: 60_000 }, async (progress, space) =>
      (await import("../network/storage-state.ts")).importState(progress, this[TABS].session, space, state),
    );
  }

  /**
   * Grants permissions, to one origin or to all. Like cookies, they are the profile's. They add up until the browser stops.
   * @example await page.context().grantPermissions(["geolocation", "clipboard-read"]);
   */
  async grantPermissions(permissions: readonly string[], options?: { origin?: string }): Promise<void> {
    const title = "context.grantPermissions";
    checkOptions(title, options, { origin: "string" });
    for (const name of permissions) checkValue(`${title}: each permission`, name, Object.keys(CHROME_PERMISSIONS));
    const origin = options?.origin && new URL(options.origin).origin;
    const grant = { origin, permissions: permissions.map((name) => CHROME_PERMISSIONS[name]!) };
    await this[TABS].inSpace(title, {}, (_, { id }) =>
      this[TABS].session.connection.send("Ego.grantPermissions", { spaceId: id, ...grant }),
    );
  }

  /** Takes all permissions back. */
  async clearPermissions(): Promise<void> {
    await this[TABS].inSpace("context.clearPermissions", {}, (_, { id }) =>
      this[TABS].session.connection.send("Ego.clearPermissions", { spaceId: id }),
    );
  }

  /**
   * Sets the position that its pages get, once they have the permission. Null makes it unavailable.
   * @example await page.context().setGeolocation({ latitude: 59.91, longitude: 10.75 });
   */
  async setGeolocation(position: { latitude: number; longitude: number; accuracy?: number } | null): Promise<void> {
    await setLasting(this[TABS], "setGeolocation", geolocationSetup("context.setGeolocation", position));
  }

  /** Takes its tabs off the network, or back on. It lasts between calls. */
  async setOffline(offline: boolean): Promise<void> {
    checkValue("context.setOffline: its argument", offline, "boolean");
    await setLasting(this[TABS], "setOffline", offlineSetup(offline));
  }

  /** Answers HTTP authentication, until the script ends. */
  async setHTTPCredentials(credentials: Credentials | null): Promise<void> {
    checkOptions("context.setHTTPCredentials", credentials ?? undefined, CREDENTIALS);
    await setCredentials(this[TABS], credentials);
  }

  /** The raw protocol of a page, with its events. */
  async newCDPSession(page: Page | Frame): Promise<CDPSession> {
    if (!page?.[SPEC]) throw new TypeError(`context.newCDPSession takes a page, not ${describeType(page)}`);
    return new CDPSession(page[SPEC].tabs);
  }

  toJSON(): object {
    return { pages: this.pages() };
  }

  [INSPECT](): string {
    return `BrowserContext ${JSON.stringify(this)}`;
  }

  #withJar<T>(method: string, use: (jar: CookieJar, space: SpaceView) => Promise<T>): Promise<T> {
    return this[TABS].inSpace(`context.${method}`, {}, (_, space) =>
      use(new CookieJar(this[TABS].session.connection, space), space),
    );
  }
}
