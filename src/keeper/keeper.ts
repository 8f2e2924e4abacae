import type { Transport } from "../cdp/transport.ts";
import { isMacApp, MAC_APP_WARNING } from "../chrome/find.ts";
import { describeOldBrowser } from "../chrome/launch.ts";
import { delay, holdsWithin, settlesWithin } from "../core/duration.ts";
import { BrowserUnavailableError, ignore, messageOf, UsageError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { Signal } from "../core/signal.ts";
import { canServe, type LaunchOptions } from "../protocol/messages.ts";
import type { Message, Params, Result } from "../protocol/types.ts";
import { Client } from "./client.ts";
import { commandHandlers, type Handlers } from "./commands.ts";
import { checkConfined } from "./guards/confinement.ts";
import { Secrets } from "./guards/secrets.ts";
import { withAllowList, readCaCerts, openBrowser, launchConflict } from "./launch-options.ts";
import { Runners, type SpawnRunner, startedBeforeKeeper } from "./runners.ts";
import { Services } from "./services.ts";
import { Spaces } from "./spaces.ts";
import { exitStateFile, exitStateFilesIn, saveExitState } from "./storage/exit-state.ts";
import { reconsiderDialog } from "./tabs/dialogs.ts";

export interface KeeperOptions {
  /** The profile's folder. */
  folder: string;
  downloadsFolder: string;
  /** Where downloads are recorded as this profile's. */
  ownFilesLog?: string;
  installFolder?: string;
  /** The profile whose secrets it holds, if that is another. */
  secretsFolder?: string;
  launch: LaunchOptions;
  idleMs: number;
}

type Running = Services & { handlers: Handlers };

/** Logins are saved as they change, so little is left for the end. */
const LAST_SAVE_MS = 5000;
/** How long a build that cannot share this keeper waits for it to be free. */
const UPGRADE_WAIT_MS = 3000;
/** A browser that neither answers nor exits in this time is frozen, which the script's own calls will say. */
const BROWSER_EXIT_MS = 3000;
const TIDY_DELAY_MS = 500;
const TIDY_INTERVAL_MS = 30_000;

/** Owns the browser connection for one profile, and serves clients from any transport. It runs no user code. */
export class Keeper {
  /** It has begun to end and takes no more clients. */
  readonly ending = new Signal();
  /** The browser is gone, and everything is saved. */
  readonly ended = new Signal();

  readonly runners: Runners;
  readonly #options: KeeperOptions;
  readonly #clients = new Set<Client>();
  readonly #clientLeft = new Signal();
  readonly #starting: Promise<Running>;
  readonly #cancelStart = new AbortController();
  readonly #notes: string[] = [];
  readonly #secrets: Secrets;
  /** What the browser runs with. */
  #launch: LaunchOptions;
  #running: Running | undefined;
  #stopping: Promise<void> | undefined;
  /** Settles once a launched browser has answered, or exited, since the latest client connected. */
  #browserCheck: Promise<unknown> = Promise.resolve();
  /** All is saved. What happens to tabs while the browser closes is not kept. */
  #isSealed = false;
  #idleTimer: NodeJS.Timeout | undefined;
  #tidyTimer: NodeJS.Timeout | undefined;

  constructor(options: KeeperOptions, spawnRunner?: SpawnRunner) {
    this.runners = new Runners(spawnRunner);
    this.#options = options;
    this.#launch = options.launch;
    this.#secrets = new Secrets(options.secretsFolder ?? options.folder, this.#note);
    this.#secrets.reload();
    this.#secrets.maskChanged.listen(() => {
      for (const client of this.#clients) if (client.masksOutput) this.#shareMask(client);
      this.#running?.spaces.changed();
    });
    this.#starting = this.#start();
    // Each client that waits is told of a failure; the keeper ends when the last one has left.
    this.#starting.catch(ignore);
    this.#restartIdleTimer();
  }

  accept(transport: Transport): void {
    const client = new Client(transport);
    this.#clients.add(client);
    // A killed browser's pipe stays open for a while, and a script that has been welcomed cannot be run again.
    // Asked this early, a live one answers while the script is still on its way to a runner.
    const browser = this.#running?.browser;
    if (browser?.process) this.#browserCheck = browser.connection.send("Browser.getVersion").catch(ignore);
    transport.start({
      message: (message) => void this.#serve(client, message).catch((error) => client.fail(message.id, error)),
      closed: () => this.#onClientClosed(client),
    });
  }

  /** `cause` completes "reopened after …". */
  stop(cause: string): Promise<void> {
    return (this.#stopping ??= this.#stop(cause));
  }

  readonly #note = (text: string): void => {
    const reader = [...this.#clients].findLast((client) => client.greeted && !client.person);
    if (reader) reader.note(text);
    else if (!this.#notes.includes(text) && this.#notes.length < LIMITS.pendingNotes) this.#notes.push(text);
  };

  /** From here on, the client is told of each change too. */
  #shareMask(client: Client): void {
    client.masksOutput = true;
    const { values } = this.#secrets.mask;
    if (values.secrets.length + values.passwords.length > 0) client.emit({ method: "Ego.typedValues", params: values });
  }

  async #start(): Promise<Running> {
    const { folder } = this.#options;
    const options = (this.#launch = withAllowList(folder, this.#options.launch));
    const network = { proxy: options.proxy, caCerts: readCaCerts(options), allowDomains: options.allowDomains };
    const secrets = this.#secrets;
    const spaces = new Spaces(folder, this.#note, () => secrets.mask);
    for (const path of exitStateFilesIn(folder)) saveExitState(path, spaces);
    const browser = await openBrowser(options, this.#options, network.caCerts, {
      note: (text) => this.#clients.forEach((client) => client.greeted && client.note(text)),
      signal: this.#cancelStart.signal,
    });
    const warning = describeOldBrowser(browser.version);
    if (warning) this.#note(warning);
    if (!browser.headed && isMacApp(browser.process?.executable ?? "")) this.#note(MAC_APP_WARNING);
    const { connection } = browser;
    const services = new Services(browser, this.#options, { spaces, secrets, network });
    const { targets, authenticator, proxy, downloads, permissions, logins } = services;
    if (!browser.attachment)
      connection.closeReason = "The browser exited. The next call starts it again and reopens the tabs.";
    connection.closed.listen(() => void this.stop(browser.attachment ? "a lost connection" : "a crash of the browser"));
    connection.events.listen((event) => {
      if (this.#isSealed || authenticator.handle(event) || proxy.routeOwnedEvent(event)) return;
      targets.handle(event);
      downloads.handle(event);
    });
    downloads.enable();
    if (browser.keepsProfile) permissions.allowCopying();
    try {
      await Promise.all([targets.start(), logins.start(), authenticator.update()]);
    } catch (error) {
      await browser.close();
      throw new BrowserUnavailableError(`The browser could not be set up: ${messageOf(error)}`);
    }
    if (spaces.restartedAfter && browser.keepsProfile) {
      this.#note(`the browser was restarted after ${spaces.restartedAfter}; each tab is reloaded when it is next used`);
    }
    setInterval(() => this.#tidy(), TIDY_INTERVAL_MS).unref();
    return (this.#running = Object.assign(services, { handlers: commandHandlers(services, this.runners) }));
  }

  async #serve(client: Client, message: Message): Promise<void> {
    const { id, method = "", params } = message;
    client.messages++;
    if (client.fence) checkConfined(message, client, client.greeted ? this.#running : undefined);
    if (method === "Ego.ping") return client.reply(id, {});
    if (method === "Ego.stop") return await this.stop("`ego-browser stop`");
    // `stop` asks this first, and must not wait for a browser to start.
    if (method === "Ego.finishDownloads" && !this.#running) return client.reply(id, { result: { lost: [] } });
    if (method === "Ego.runnerReady") client.isRunner = true;
    if ((method === "Ego.run" || method === "Ego.hello") && !client.isRunner) this.#shareMask(client);
    if (method === "Ego.run") return client.reply(id, { result: await this.runners.run(client, params as never) });
    if (method === "Ego.answerRunner")
      return client.reply(id, { result: this.runners.answer(client, params as never) });
    if (method === "Ego.runnerReady")
      return client.reply(id, { result: this.runners.onReady(client, (params as { pid: number }).pid) });
    if (method === "Ego.hello") return client.reply(id, { result: await this.#greet(client, params as never) });
    const { proxy, handlers } = this.#running ?? (await this.#starting);
    if (!method.startsWith("Ego.")) return await proxy.forward(client, message);
    if (!Object.hasOwn(handlers, method)) throw new Error(`The keeper does not know ${method}`);
    client.reply(id, { result: await handlers[method as keyof Handlers](params as never, client) });
  }

  async #greet(client: Client, hello: Params<"Ego.hello">): Promise<Result<"Ego.hello">> {
    const canServeIt = canServe(hello);
    // A watch page or an MCP server may be days older than this keeper, and must not undo the upgrade.
    // In the compiled form, an upgrade makes this keeper's own confined runners newer than it is.
    const isShared = canServeIt && (hello.person || client.fence || startedBeforeKeeper(hello));
    if (hello.build !== BUILD_ID && !isShared && (await this.#makeWay(canServeIt))) return { replaced: true };
    client.build = hello.build;
    client.folder = hello.folder;
    client.workspace = hello.workspace;
    client.greeted = true;
    client.person = hello.person === true;
    const { browser, spaces, lifecycle } = await this.#starting;
    await settlesWithin(this.#browserCheck, BROWSER_EXIT_MS);
    if (this.#stopping) return { replaced: true };
    const conflict = launchConflict(this.#launch, hello.launch, browser.process?.executable);
    if (conflict)
      throw new UsageError(`This profile ${conflict}. Run \`ego-browser stop\` first, or use another --profile.`);
    this.runners.onGreeted(client);
    if (!client.person) for (const text of this.#notes.splice(0)) client.note(text);
    const space = hello.space === undefined ? undefined : spaces.find({ name: hello.space });
    if (space) lifecycle.introduce(space, client);
    const { attachment } = browser;
    return {
      clientId: client.id,
      build: BUILD_ID,
      browserVersion: browser.version,
      attached: Boolean(attachment),
      isHeadless: !browser.headed,
      isMac: browser.isMac,
      remote: attachment?.remote ?? false,
      allowDomains: this.#launch.allowDomains,
      isConfined: client.fence !== undefined,
      secretNames: this.#secrets.reload(),
      exitStateFile: exitStateFile(this.#options.folder, client.id),
      spaceId: space?.id,
    };
  }

  /** Stops for another build, but not while a script runs, a person holds a space or a download runs. */
  async #makeWay(canServeIt: boolean): Promise<boolean> {
    const isInUse = (): boolean => [...this.#clients].some((client) => client.greeted);
    if (isInUse() && !canServeIt) await holdsWithin(this.#clientLeft, () => !isInUse(), UPGRADE_WAIT_MS);
    if (isInUse() || this.#isNeeded()) {
      if (canServeIt) return false;
      const user = isInUse() ? "a script, a REPL or a watch page" : "a person who holds a space, or a download";
      throw new BrowserUnavailableError(
        `Another version of ego-browser has this profile, and is in use by ${user}. Try again when that is over, or ` +
          "use another --profile. `ego-browser stop` ends it now.",
      );
    }
    void this.stop("an update of ego-browser");
    return true;
  }

  #isNeeded(): boolean {
    const { spaces, downloads } = this.#running ?? {};
    const isHeldByPerson = spaces?.all.some(
      ({ ownership, personal, tabs }) => ownership !== "agent" && !personal && tabs.some((tab) => tab.live),
    );
    return Boolean(isHeldByPerson || downloads?.isBusy);
  }

  #onClientClosed(client: Client): void {
    client.gone = true;
    this.#clients.delete(client);
    for (const space of client.followed) {
      space.followers.delete(client);
      if (space.waiting.delete(client)) space.announce();
    }
    this.#clientLeft.emit();
    this.runners.onClientClosed(client);
    if (client.greeted) this.#restartIdleTimer();
    if (!this.#running) {
      this.#starting.catch(() => (this.#clients.size === 0 ? this.stop("a failed launch") : undefined)).catch(ignore);
      return;
    }
    const { proxy, browser, spaces, logins, steps, targets } = this.#running;
    const hasExited = saveExitState(exitStateFile(this.#options.folder, client.id), spaces);
    const wasKilled = !hasExited && !client.isFinished;
    if (wasKilled && proxy.actions.onKilled(client)) spaces.changed();
    if (!client.person) steps.onScriptEnded(client, wasKilled && !this.#stopping);
    proxy.release(client);
    targets.closeTemporary(client);
    for (const space of client.used) logins.saveSoon(space);
    for (const space of client.followed) for (const tab of space.tabs) reconsiderDialog(browser.connection, tab);
    if (client.greeted && !this.#tidyTimer) this.#tidyTimer = setTimeout(() => this.#tidy(), TIDY_DELAY_MS).unref();
  }

  /** Housekeeping, kept out of the way of calls. */
  #tidy(): void {
    this.#tidyTimer = undefined;
    if (!this.#running || this.#stopping) return;
    const { browser, sessions } = this.#running;
    for (const { id, tab } of sessions.shared.values()) {
      // Chrome keeps each object that a page logs for as long as a session might ask about it.
      if (tab.space.followers.size === 0)
        browser.connection.post("Runtime.releaseObjectGroup", { objectGroup: "console" }, id);
    }
  }

  #restartIdleTimer(idleSince = Date.now()): void {
    const { idleMs, folder } = this.#options;
    // No later call can come back to the profile of a confined --once.
    const isPrivate = /\/\.once-[^/]*$/.test(folder);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => {
      if ([...this.#clients].some((client) => !this.runners.isSpare(client)) || this.#isNeeded())
        this.#restartIdleTimer();
      else if (!isPrivate && this.#wouldLoseEntries() && Date.now() + idleMs <= idleSince + LIMITS.unsentEntriesMs)
        this.#restartIdleTimer(idleSince);
      else void this.stop("an idle exit");
    }, idleMs).unref();
  }

  /** The tabs of an attached browser stay open without us, but for those of isolated spaces. */
  #wouldLoseEntries(): boolean {
    const tabs = this.#running?.spaces.tabs() ?? [];
    return tabs.some((tab) => tab.hasEntries && (!this.#launch.cdp || tab.space.isolated));
  }

  async #stop(cause: string): Promise<void> {
    this.ending.emit();
    this.#cancelStart.abort();
    const lost = this.#running?.browser.connection;
    let reason = `The browser is gone, after ${cause}. The next call starts it again and reopens the tabs.`;
    if (this.#launch.cdp) reason = `The browser is detached, after ${cause}. The next call with --cdp attaches again.`;
    if (this.#launch.grid && lost?.isClosed) reason = lost.closeReason;
    const isCrash = lost?.isClosed === true;
    for (const client of this.#clients) client.emit({ method: "Ego.closing", params: { reason, isCrash } });
    const running = await this.#starting.catch(ignore);
    if (running) {
      const { browser, logins, spaces, targets } = running;
      if (browser.connection.isClosed && !browser.attachment) targets.vanished.reinstate(spaces);
      const saving = logins
        .save(spaces.all)
        .catch((error) => this.#clients.forEach((client) => client.note(messageOf(error))));
      await settlesWithin(Promise.all([saving, targets.refreshTitles()]), LAST_SAVE_MS);
      this.#isSealed = true;
      running.steps.save();
      try {
        running.spaces.seal(cause);
      } catch (error) {
        for (const client of this.#clients) client.note(messageOf(error));
      }
      await running.browser.close();
    }
    // Those who waited for a start that failed hear why, or they would try another.
    if (!running) await delay(1);
    // A script in a runner goes on without the browser, as one in the calling process does.
    for (const client of this.#clients) if (client.greeted) client.close();
    this.ended.emit();
  }
}
