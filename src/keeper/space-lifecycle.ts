import { proxyRules } from "../chrome/flags.ts";
import { ignore } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { quote, truncate } from "../core/text.ts";
import type { HandOff } from "../protocol/messages.ts";
import type { Params, Protocol, Result } from "../protocol/types.ts";
import type { Client } from "./client.ts";
import type { Services } from "./services.ts";
import type { Space } from "./space.ts";
import { reconsiderDialog } from "./tabs/dialogs.ts";

/** Agents that pick no space meet in the default one. Between their calls, only the working folder tells them apart. */
function noteOtherProject(space: Space, client: Client): void {
  const { lastFolder } = space;
  const { folder } = client;
  if (space.name !== "default" || !folder || client.person) return;
  space.lastFolder = folder;
  if (!lastFolder || `${folder}/`.startsWith(`${lastFolder}/`) || `${lastFolder}/`.startsWith(`${folder}/`)) return;
  client.note(
    'task space "default" was last used from another folder, so its tab and its state may be another agent\'s; ' +
      'taskSpaces.useOrCreate("NAME") picks a space of your own',
  );
}

/** Creates and selects spaces, gives them their browser contexts, hands them over and closes them. */
export class SpaceLifecycle {
  readonly #services: Services;
  readonly #preparing = new WeakMap<Space, Promise<void>>();

  constructor(services: Services) {
    this.#services = services;
  }

  async select(params: Params<"Ego.selectSpace">, client: Client): Promise<Result<"Ego.selectSpace">> {
    const { spaces } = this.#services;
    const { space: name, mode: given, isolated, proxy } = params;
    const mode = given === "beside" ? "new" : given;
    this.#checkProxy(proxy);
    const newName = typeof name === "object" ? name.name : name;
    if (mode === "new" && spaces.all.some((each) => each.name === newName)) {
      throw new Error(
        `A task space named ${quote(String(newName))} exists already. taskSpaces.useOrCreate selects it.`,
      );
    }
    const creates = typeof newName === "string" && (mode === "new" || (mode === "useOrCreate" && !spaces.find(name)));
    const space = creates ? spaces.create(newName, isolated === true) : spaces.get(name, client);
    if (isolated !== undefined && isolated !== space.isolated) {
      throw new Error(`Task space ${quote(space.name)} exists already and is ${isolated ? "not " : ""}isolated`);
    }
    if (creates) space.proxy = proxy;
    if (creates && proxy) spaces.changed();
    if (proxy && JSON.stringify(proxy) !== JSON.stringify(space.proxy))
      throw new Error(
        `Task space ${quote(space.name)} exists already, ${space.proxy ? "with another" : "without a"} proxy`,
      );
    if (mode === "switch" && space.ownership === "user") space.checkAccess(client);
    if (mode === "claim") this.setOwnership(space, "agent");
    if (given === "beside") space.follow(client);
    else if (client.selected !== space) this.introduce(space, client);
    noteOtherProject(space, client);
    // The waiting notes are for a script.
    if (client.person) client.used.add(space);
    else if (space.deliverNotes(client)) spaces.changed();
    await this.ensureContext(space);
    return { ...space.info(), isNew: creates };
  }

  async close(space: Space, client: Client): Promise<Result<"Ego.closeSpace">> {
    const { browser, spaces, targets, hars, clipboard, authenticator } = this.#services;
    space.checkAccess(client);
    const recorded = await hars.stop(space);
    while (space.tabs.length > 0) await Promise.all(space.tabs.map((tab) => targets.close(tab)));
    spaces.remove(space);
    space.emit({ method: "Ego.spaceClosed", params: { spaceId: space.id } });
    const { browserContextId } = space;
    if (browserContextId)
      await browser.connection.send("Target.disposeBrowserContext", { browserContextId }).catch(ignore);
    clipboard.forget(space);
    await authenticator.update();
    return recorded;
  }

  /** Gives a client a space's tabs and `state`. */
  introduce(space: Space, client: Client): void {
    space.follow(client);
    client.selected = space;
    const entries = this.#services.spaces.readState(space);
    client.emit({ method: "Ego.state", params: { spaceId: space.id, entries } });
  }

  setOwnership(space: Space, ownership: Space["ownership"], handOff?: HandOff): void {
    const { browser, spaces, proxy, secrets } = this.#services;
    if (space.ownership === ownership && !handOff) return;
    space.ownership = ownership;
    proxy.onOwnershipChanged(space);
    space.handOff = handOff && {
      reason: handOff.reason && truncate(secrets.mask.inReport(handOff.reason), LIMITS.reasonLength),
    };
    space.announce();
    for (const tab of space.tabs) reconsiderDialog(browser.connection, tab, true);
    spaces.save();
  }

  /** An isolated space gets its browser context when it is first used. */
  ensureContext(space: Space): Promise<void> {
    return this.#preparing.getOrInsertComputed(space, () => this.#prepare(space));
  }

  /** The context options that are not commands for a tab. */
  async applyLasting({ setups, browserContextId }: Space): Promise<void> {
    const { permissions, authenticator } = this.#services;
    const granted = setups.get("permissions")?.value as Protocol.Browser.PermissionType[] | undefined;
    await Promise.all([
      granted?.length && permissions.grant(browserContextId, undefined, granted),
      authenticator.update(),
    ]);
  }

  #checkProxy(proxy: Space["proxy"]): void {
    if (!proxy) return;
    if (this.#services.network.allowDomains)
      throw new Error("--allow-domains cannot be enforced in a space with a proxy");
    proxyRules(proxy);
  }

  async #prepare(space: Space): Promise<void> {
    const { browser, downloads, permissions, logins } = this.#services;
    if (space.isolated) {
      this.#checkProxy(space.proxy);
      const created = await browser.connection.send("Target.createBrowserContext", {
        disposeOnDetach: true,
        ...(space.proxy && proxyRules(space.proxy)),
      });
      space.browserContextId = created.browserContextId;
      downloads.enable(space.browserContextId);
      permissions.allowCopying(space.browserContextId);
    }
    space.savesStorage ||= browser.isTemporary === true;
    if (space.savesStorage) await logins.restore(space);
    await this.applyLasting(space);
    if (space.isolated) space.announce();
  }
}
