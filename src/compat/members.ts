// The members that the original has beside Playwright's, on `page` and `browser`.
import { Browser, type TabInfo } from "../api/browser.ts";
import type { Page } from "../api/page/page.ts";
import { checkValue } from "../core/options.ts";
import type { WaitOptions } from "../core/progress.ts";
import type { Point } from "../core/shared/geometry.ts";
import type { RawSnapshot } from "../query/snapshot/print.ts";
import type { SnapshotOptions } from "../query/snapshot/snapshot.ts";
import { SPEC } from "../session/locator-spec.ts";
import { takeSnapshot } from "../session/page-reads.ts";
import { pointOf } from "./mouse.ts";

/* oxlint-disable typescript/no-empty-object-type -- these merge with the classes of the same name */
declare module "../api/page/page.ts" {
  interface Page extends OriginalPage {}
}

declare module "../api/browser.ts" {
  interface Browser extends OriginalBrowser {}
}

export class OriginalPage {
  /** A snapshot, with its refs as a list. */
  async snapshotRaw(options?: SnapshotOptions & WaitOptions): Promise<RawSnapshot> {
    return await takeSnapshot((this as OriginalPage as Page)[SPEC], "snapshotRaw", options);
  }

  /**
   * The middle of an element in the viewport, once it is scrolled into view.
   * @example console.log(await page.elementCenter("h1"));
   */
  async elementCenter(selector: string): Promise<Point> {
    return await (this as OriginalPage as Page)[SPEC].tabs.onTab("page.elementCenter", "read", {}, (progress, tab) =>
      pointOf(progress, tab, { selector }, true),
    );
  }

  /**
   * The raw CDP events since the last call: those of `Page`, and of each domain that the script has enabled.
   * @example await cdp("Network.enable"); await page.reload(); console.log((await page.drainEvents()).length);
   */
  async drainEvents(): Promise<{ method: string; params: unknown }[]> {
    const { tabs } = (this as OriginalPage as Page)[SPEC];
    return await tabs.onTab("page.drainEvents", "aside", {}, async (_, tab) => tabs.session.eventLog.drain(tab));
  }
}

export class OriginalBrowser {
  /** The current tab if it shows a site, else the first tab that does, which becomes current, else null. */
  async ensureRealTab(): Promise<TabInfo | null> {
    const browser = this as OriginalBrowser as Browser;
    const tabs = await browser.listTabs({ includeChrome: false });
    const tab = tabs.find(({ active }) => active) ?? tabs[0];
    if (!tab) return null;
    await browser.switchTab(tab);
    return { ...tab, active: true };
  }

  /** The `targetId` of a cross-process frame whose URL has this part, or null. Locators reach frames without it. */
  async iframeTarget(urlPart: string): Promise<string | null> {
    checkValue("browser.iframeTarget: its argument", urlPart, "string");
    const tabs = Browser.tabsOf(this as OriginalBrowser as Browser);
    return await tabs.inSpace("browser.iframeTarget", { timeout: tabs.timeoutFor("navigation") }, async () => {
      const frames = tabs.session.currentTabFirst.flatMap((tab) => tab.frames());
      const found = frames.find(
        ({ parent, state }) => parent && parent.state.sessionId !== state.sessionId && state.url.includes(urlPart),
      );
      return found?.id ?? null;
    });
  }
}
