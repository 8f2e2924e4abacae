// Names a wall as soon as a tab shows one. A page is asked only when something points to a wall.
import type { Browser } from "../../chrome/browser.ts";
import { settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { Refusal, Wall } from "../../injected/walls.ts";
import type { CdpEvent } from "../../protocol/types.ts";
import { nameWall, refusalOf, remedyFor } from "../../protocol/walls.ts";
import { callInFrame } from "./injected-calls.ts";
import type { TabRecord } from "./tab-record.ts";

const MOST_NOTES = 3;
/** A challenge may keep its page busy, which must not hold up the end of a script for long. */
const PATIENCE_MS = 1000;
const WALL_FRAME = /captcha|challenges\.cloudflare\.com|_Incapsula_Resource/;

export class WallNotes {
  readonly #browser: Browser;
  /** For each script, or for a tab while no script runs. A challenge reloads itself. */
  readonly #told = new WeakMap<object, Set<string>>();
  readonly #refusals = new WeakMap<TabRecord, Refusal & { loaderId: string }>();
  readonly #checks = new Set<Promise<unknown>>();

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  handle(tab: TabRecord, { method, params }: CdpEvent): void {
    if (method === "Network.responseReceived" && params.type === "Document" && params.frameId === tab.targetId) {
      const refusal = refusalOf(params.response);
      if (refusal) this.#refusals.set(tab, { ...refusal, loaderId: params.loaderId });
    }
    const isRefused = method === "Page.domContentEventFired" && this.#refusalOf(tab);
    const isWallFrame = method === "Page.frameNavigated" && params.frame.parentId && WALL_FRAME.test(params.frame.url);
    if (isRefused || isWallFrame) this.check(tab);
  }

  check(tab: TabRecord): void {
    // `browser.map` tells of the walls in its own tabs.
    if (!tab.live || tab.isHidden || tab.temporary) return;
    const { mainFrame } = tab.live.model;
    const refusal = this.#refusalOf(tab);
    const url = tab.shortUrl;
    const noting = callInFrame(this.#browser.connection, mainFrame, `findWall(${JSON.stringify(refusal ?? null)})`)
      .catch(ignore)
      .then((shown) => this.#note(tab, url, (shown as Wall | null) ?? refusal?.wall));
    const check: Promise<unknown> = settlesWithin(noting, PATIENCE_MS).then(() => this.#checks.delete(check));
    this.#checks.add(check);
  }

  async flush(): Promise<void> {
    await Promise.all(this.#checks);
  }

  #refusalOf(tab: TabRecord): Refusal | undefined {
    const refusal = this.#refusals.get(tab);
    return refusal?.loaderId === tab.live?.model.mainFrame.loaderId ? refusal : undefined;
  }

  #note(tab: TabRecord, url: string, wall: Wall | undefined): void {
    if (!wall || tab.space.isHeld) return;
    const told = this.#told.getOrInsert(tab.space.reader ?? tab, new Set<string>());
    const text = `the site answered with ${nameWall(wall)} in place of ${url}`;
    if (told.has(text) || told.size >= MOST_NOTES) return;
    told.add(text);
    const rest = told.size === MOST_NOTES ? " Further walls get no note." : "";
    const { headed, attachment } = this.#browser;
    tab.space.note(`${text}. ${remedyFor(wall, { isHeadless: !headed, attached: Boolean(attachment) })}${rest}`);
  }
}
