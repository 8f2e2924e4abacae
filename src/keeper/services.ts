import type { Browser } from "../chrome/browser.ts";
import type { NetworkSettings } from "../core/host.ts";
import { type PageSignal, SIGNAL_BINDING } from "../core/shared/page-signal.ts";
import { TAB_CRASHED } from "../protocol/steps.ts";
import type { CdpEvent } from "../protocol/types.ts";
import { CdpProxy } from "./cdp-proxy.ts";
import { Authenticator } from "./guards/authenticator.ts";
import { noteBlockedHost } from "./guards/interception.ts";
import { GrantedPermissions } from "./guards/permissions.ts";
import type { Secrets } from "./guards/secrets.ts";
import type { KeeperOptions } from "./keeper.ts";
import { Downloads } from "./output/downloads.ts";
import { Hars } from "./output/hars.ts";
import { StepLog } from "./output/step-log.ts";
import { SpaceLifecycle } from "./space-lifecycle.ts";
import type { Spaces } from "./spaces.ts";
import { Logins } from "./storage/logins.ts";
import { SharedClipboard } from "./tabs/clipboard.ts";
import { Sessions, type SharedSession } from "./tabs/sessions.ts";
import { SiteToolsNote } from "./tabs/site-tools-note.ts";
import { Targets } from "./tabs/targets.ts";
import { WallNotes } from "./tabs/wall-notes.ts";

/** What a keeper has before its browser is up. */
type Profile = Pick<Services, "spaces" | "secrets" | "network">;

/** The parts of a keeper whose browser is up. */
export class Services {
  readonly browser: Browser;
  readonly spaces: Spaces;
  readonly secrets: Secrets;
  readonly network: NetworkSettings;
  readonly sessions: Sessions;
  readonly targets: Targets;
  readonly permissions: GrantedPermissions;
  readonly clipboard: SharedClipboard;
  readonly proxy: CdpProxy;
  readonly authenticator: Authenticator;
  readonly downloads: Downloads;
  readonly logins: Logins;
  readonly steps: StepLog;
  readonly walls: WallNotes;
  readonly hars: Hars;
  readonly siteTools = new SiteToolsNote();
  readonly lifecycle: SpaceLifecycle = new SpaceLifecycle(this);

  constructor(browser: Browser, options: KeeperOptions, { spaces, secrets, network }: Profile) {
    const { connection } = browser;
    this.browser = browser;
    this.spaces = spaces;
    this.secrets = secrets;
    this.network = network;
    this.sessions = new Sessions(connection);
    this.targets = new Targets(browser, this.sessions, spaces);
    this.permissions = new GrantedPermissions(connection);
    this.clipboard = new SharedClipboard(browser, this.permissions);
    this.proxy = new CdpProxy(this);
    this.authenticator = new Authenticator(connection, spaces, network.proxy);
    this.downloads = new Downloads(browser, spaces, this.targets, options);
    this.logins = new Logins(browser, spaces, this.targets);
    this.steps = new StepLog(spaces);
    this.walls = new WallNotes(browser);
    this.targets.crashed.listen((tab) => this.steps.addEvent(tab.space, TAB_CRASHED, `It showed ${tab.shortUrl}`));
    this.targets.tabEvents.listen(({ shared, event }) => this.#onTabEvent(shared, event));
    this.hars = new Hars(connection, this.targets, secrets);
  }

  #onTabEvent(shared: SharedSession, event: CdpEvent): void {
    const { tab } = shared;
    this.sessions.interception.handle(shared, event);
    this.proxy.actions.handle(tab, event);
    this.siteTools.handle(tab, event);
    this.walls.handle(tab, event);
    if (this.network.allowDomains) noteBlockedHost(tab.space, this.network.allowDomains, event);
    if (event.method !== "Runtime.bindingCalled" || event.params.name !== SIGNAL_BINDING) return;
    const signal = JSON.parse(event.params.payload) as PageSignal;
    this.clipboard.handle(shared, signal);
    if (signal.hasEntries !== undefined) {
      tab.setHasEntries(shared.id, event.params.executionContextId, signal.hasEntries);
      this.spaces.changed();
    }
    if (signal.hasWall) this.walls.check(tab);
    if (signal.printed) this.downloads.print(tab, signal.printed);
  }
}
