// The handlers of the `Ego.*` commands.
import { setLatest } from "../core/collections.ts";
import { settlesWithin } from "../core/duration.ts";
import { BrowserUnavailableError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { KeeperCommands } from "../protocol/keeper-commands.ts";
import { BROWSER_SILENT, type KeeperStatus, LOGINS_UNSAVED, type Scope } from "../protocol/messages.ts";
import { CONTROL_GIVEN, CONTROL_TAKEN } from "../protocol/steps.ts";
import type { Params, Result } from "../protocol/types.ts";
import type { Client } from "./client.ts";
import { withheldFrom } from "./guards/credential-hosts.ts";
import { noteAnsweredMocks } from "./guards/mocks.ts";
import { addResult, readResults } from "./output/map-results.ts";
import { handleTrace } from "./output/traces.ts";
import type { Runners } from "./runners.ts";
import type { Services } from "./services.ts";
import type { Space } from "./space.ts";
import { noteOpenDialogs } from "./tabs/dialogs.ts";
import { pingPage } from "./tabs/liveness.ts";
import { findMappedScripts } from "./tabs/source-map-urls.ts";
import type { TabRecord } from "./tabs/tab-record.ts";

/** How many refs can be given out before the tab has to be saved again. */
const REFS_AHEAD = 1000;
const SAVE_PATIENCE_MS = 2000;

type Served = Exclude<
  keyof KeeperCommands,
  "Ego.hello" | "Ego.ping" | "Ego.stop" | "Ego.run" | "Ego.answerRunner" | "Ego.runnerReady"
>;
export type Handlers = { [M in Served]: (params: Params<M>, client: Client) => Result<M> | Promise<Result<M>> };

/** Gives the text that was stored under a key. Past the limit, the oldest is forgotten. */
function swap(texts: Map<string, string>, key: string, text: string | undefined, limit: number): string | undefined {
  const previous = texts.get(key);
  if (text !== undefined) setLatest(texts, key, text, limit);
  return previous;
}

/** What the keeper does for each of its own commands. */
export function commandHandlers(services: Services, runners: Runners): Handlers {
  const { browser, spaces, lifecycle, sessions, targets, downloads, logins, permissions, clipboard, proxy } = services;
  const { secrets, network, steps, hars, siteTools, walls } = services;
  const { connection } = browser;
  const audits = new WeakMap<Space, Map<string, string>>();
  const resultsFolder = (spaceId: number): string => spaces.pathOf(spaces.get(spaceId), "results");

  async function usableSpace(spaceId: number, client: Client): Promise<Space> {
    const space = spaces.get(spaceId);
    space.checkAccess(client);
    await lifecycle.ensureContext(space);
    return space;
  }

  function usableTab(tabId: string, client: Client): TabRecord {
    const tab = spaces.tab(tabId);
    tab.space.checkAccess(client);
    return tab;
  }

  function scopeOf(scope: Scope): { owner: TabRecord | Space; space: Space } {
    const owner = "tabId" in scope ? spaces.tab(scope.tabId) : spaces.get(scope.spaceId);
    return { owner, space: "space" in owner ? owner.space : owner };
  }

  return {
    async "Ego.status"(): Promise<KeeperStatus> {
      const isAnswering = await targets.refreshTitles();
      const { process, version, headed, attachment } = browser;
      // What we started may be a distribution's wrapper script, with the browser as its child.
      const { processInfo } = process && isAnswering ? await connection.send("SystemInfo.getProcessInfo") : {};
      const pid = processInfo?.find(({ type }) => type === "browser")?.id ?? process?.pid ?? null;
      const executable = process?.executable ?? null;
      return {
        running: true,
        pid: Deno.pid,
        browser: { pid, version, executable, headed, attached: attachment?.address, silent: !isAnswering || undefined },
        spare: runners.spareStatus,
        spaces: spaces.all.map((space) => space.status(secrets.mask)),
      };
    },

    async "Ego.flush"({ isLast }, client) {
      if (isLast) proxy.releaseHeld(client);
      else proxy.actions.onReported(client);
      noteAnsweredMocks(client);
      noteOpenDialogs(client);
      const saving = logins.save(client.used);
      spaces.flush();
      while (!(await settlesWithin(saving, SAVE_PATIENCE_MS))) {
        if (!(await targets.refreshTitles()))
          throw new BrowserUnavailableError(`The latest cookies could not be saved. ${BROWSER_SILENT}`);
      }
      await Promise.all([saving, siteTools.flush(), walls.flush()]);
      client.isFinished ||= isLast === true;
      if (connection.isClosed && browser.keepsProfile && client.used.size > 0)
        throw new BrowserUnavailableError(LOGINS_UNSAVED);
    },
    "Ego.pingPage": (params) => pingPage(connection, params),
    "Ego.paste": async ({ tabId, content }, client) => ({
      hasArrived: await clipboard.paste(usableTab(tabId, client), content, browser.headed),
    }),
    "Ego.enterSecret": (params, client) => secrets.enter(connection, usableTab(params.tabId, client), params),
    "Ego.rememberPassword": ({ value }) => secrets.rememberPassword(value),
    "Ego.networkSettings": ({ spaceId }) => ({
      ...network,
      proxy: (spaceId === undefined ? undefined : spaces.get(spaceId).proxy) ?? network.proxy,
    }),
    "Ego.trace": (params) => handleTrace(spaces, params),
    "Ego.startHar"(params, client) {
      const { owner, space } = scopeOf(params.scope);
      space.checkAccess(client);
      return { isNew: hars.start(client, space, owner, params) };
    },
    "Ego.stopHar": async ({ spaceId, name }, client) => await hars.stop(await usableSpace(spaceId, client), name),
    "Ego.cancelDownload": ({ guid }) => downloads.cancel(guid),
    async "Ego.finishDownloads"(_, client) {
      if (downloads.isBusy) client.note(`waiting up to ${LIMITS.downloadWaitMs / 1000} s for a download to finish`);
      return { lost: await downloads.finish(LIMITS.downloadWaitMs) };
    },
    "Ego.releaseInput": ({ tabId, lease }, client) => spaces.tab(tabId).input.endLease(connection, client, lease),
    "Ego.addSteps": ({ spaceId, steps: added }, client) => steps.add(spaces.get(spaceId), added, client),
    "Ego.readSteps": ({ spaceId }) => steps.read(spaces.get(spaceId)),
    "Ego.listSpaces": () => spaces.all.map((space) => space.info()),
    "Ego.findSpace": ({ space }, client) => spaces.get(space, client).info(),
    "Ego.readStorage": async (params, client) =>
      await logins.export(await usableSpace(params.spaceId, client), params, client),
    "Ego.writeStorage": async ({ spaceId, origins }, client) =>
      await logins.import(await usableSpace(spaceId, client), origins),
    "Ego.rememberHosts"({ spaceId, hosts, sends = [] }) {
      const space = spaces.get(spaceId);
      for (const host of hosts) {
        if (!space.hosts.has(host)) spaces.changed();
        space.hosts.add(host);
      }
      return { withheld: sends.flatMap((key) => withheldFrom(space, space.setups.get(key), hosts)) };
    },
    "Ego.followSpace": ({ spaceId }, client) => spaces.get(spaceId).follow(client),
    "Ego.awaitControl"({ spaceId, isWaiting }, client) {
      const space = spaces.get(spaceId);
      space.waiting[isWaiting ? "add" : "delete"](client);
      space.announce();
    },
    "Ego.setOwnership"({ spaceId, ownership, handOff }, client) {
      const space = spaces.get(spaceId);
      if (client.person && (ownership === "agent") !== (space.ownership === "agent"))
        steps.addEvent(space, ownership === "agent" ? CONTROL_GIVEN : CONTROL_TAKEN);
      lifecycle.setOwnership(space, ownership, handOff);
    },
    "Ego.selectSpace": (params, client) => lifecycle.select(params, client),
    "Ego.closeSpace": ({ spaceId }, client) => lifecycle.close(spaces.get(spaceId), client),
    "Ego.saveState": ({ space, changes }) => spaces.mergeState(space, changes),

    "Ego.readResults": ({ spaceId, name }) => readResults(resultsFolder(spaceId), name),
    "Ego.addResult": ({ spaceId, name, result }) => addResult(resultsFolder(spaceId), name, result),

    async "Ego.openTab"({ spaceId, temporary }, client) {
      const space = await usableSpace(spaceId, client);
      const tab = await (temporary ? targets.openTemporary(space, client, temporary) : targets.open(space));
      return { tabId: tab.id };
    },

    async "Ego.wakeTab"({ tabId, blank }, client) {
      const tab = usableTab(tabId, client);
      await lifecycle.ensureContext(tab.space);
      await targets.wake(tab, blank);
    },

    "Ego.replacePage": ({ tabId }, client) => proxy.actions.onReplacing(client, usableTab(tabId, client)),

    "Ego.forgetLostEntries"({ tabId }, client) {
      usableTab(tabId, client).hasLostEntries = false;
      spaces.changed();
    },

    "Ego.noteRequest"({ spaceId, id, method, url, status }, client) {
      hars.onScriptsRequest(spaces.get(spaceId));
      if (method === "GET") return;
      if (status === undefined) proxy.actions.onRequest(client, spaces.get(spaceId), id, method, url);
      else proxy.actions.onAnswer(client, id, status);
    },

    async "Ego.closeTab"({ tabId }, client) {
      const tab = usableTab(tabId, client);
      proxy.actions.onReplacing(client, tab, true);
      await targets.close(tab, client.person);
    },

    async "Ego.listTabs"({ spaceId }, client) {
      await targets.refreshTitles();
      return spaces.get(spaceId).tabs.flatMap((tab) => (tab.isShownTo(client) ? tab.summary() : []));
    },

    "Ego.setCurrentTab"({ tabId }, client) {
      const { space, temporary } = usableTab(tabId, client);
      if (space.currentTabId === tabId || temporary) return;
      space.currentTabId = tabId;
      space.announce();
      spaces.changed();
    },

    "Ego.setOpenedUrl"({ tabId, opened }, client) {
      usableTab(tabId, client).opened = opened;
      spaces.changed();
    },

    async "Ego.setup"({ scope, setup }, client) {
      const { owner, space } = scopeOf(scope);
      space.checkAccess(client);
      await sessions.register(client, owner, setup);
      if (!setup.private) spaces.changed();
      if (/^(permissions|httpCredentials)$/.test(setup.key)) await lifecycle.applyLasting(space);
    },

    async "Ego.grantPermissions"({ spaceId, origin, permissions: added }, client) {
      await permissions.grant((await usableSpace(spaceId, client)).browserContextId, origin, added);
    },

    async "Ego.clearPermissions"({ spaceId }, client) {
      const space = await usableSpace(spaceId, client);
      if (space.setups.delete("permissions")) spaces.changed();
      await permissions.clear(space.browserContextId);
    },

    "Ego.listenForDialogs"({ scope, listening }, client) {
      // An open dialog stays with the script: a once-listener is removed before it answers.
      client.dialogScopes[listening ? "add" : "delete"](scopeOf(scope).owner);
    },

    "Ego.readJournal": ({ tabId, kind, sinceNavigation }, client) =>
      usableTab(tabId, client).journal.read(kind, sinceNavigation),
    "Ego.clearJournal": ({ tabId, kind }, client) => usableTab(tabId, client).journal.clear(kind),

    "Ego.reserveRefs"({ tabId, count }) {
      const tab = spaces.tab(tabId);
      const { space } = tab;
      // So that a ref that is used in the wrong tab fails, and does not act on another element.
      tab.nextRef = space.nextRef = Math.max(space.nextRef, ...space.tabs.map(({ nextRef }) => nextRef)) + count;
      if (tab.nextRef > tab.refCeiling) {
        tab.refCeiling = tab.nextRef + REFS_AHEAD;
        spaces.saveNow();
      }
      return { first: tab.nextRef - count };
    },

    "Ego.forgetAlerts"({ tabId, texts }) {
      spaces.tab(tabId).live?.model.forgetTold(texts);
    },
    "Ego.swapSnapshot"({ tabId, key, text, wantPrevious }) {
      const previous = swap(spaces.tab(tabId).snapshots, key, text, LIMITS.snapshotKinds);
      return wantPrevious ? { previous } : {};
    },
    "Ego.swapAudit"({ tabId, key, text }, client) {
      const own = audits.getOrInsert(usableTab(tabId, client).space, new Map<string, string>());
      return { previous: swap(own, key, text, LIMITS.auditedAddresses) };
    },
    async "Ego.findMappedScripts"({ tabId, sessionId, urls }, client) {
      const shared = sessions.of(usableTab(tabId, client)).find(({ id }) => id === sessionId);
      return shared ? await findMappedScripts(connection, sessions, shared.targetId, urls) : [];
    },
  };
}
