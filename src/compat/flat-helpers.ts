// The flat helpers of the original's older scripts, in terms of the API. Their times are seconds.
import { keyNamed, MODIFIER_BITS } from "../actions/key-layout.ts";
import type { Browser, OpenOptions } from "../api/browser.ts";
import type { Page } from "../api/page/page.ts";
import type { SpaceTarget, TaskSpaces } from "../api/task-spaces.ts";
import { delay } from "../core/duration.ts";
import { TimeoutError } from "../core/errors.ts";
import { needsOwnProcess } from "../core/needs-caller.ts";
import { checkOptions, checkValue, type OptionRules } from "../core/options.ts";
import { parseSelector } from "../core/selectors/selector-parser.ts";
import type { Box } from "../core/shared/geometry.ts";
import { runCall } from "../session/instrumentation.ts";
import { SPEC } from "../session/locator-spec.ts";
import type { LoadState } from "../tab/navigation.ts";
import { networkWork, settle } from "../tab/settle.ts";
import type { InputFiles } from "../widgets/uploads.ts";
import type { Fetch } from "./fetch.ts";
import type { FLAT_NAMES } from "./flat-names.ts";
import type { MouseTarget, MouseWithTargets } from "./mouse.ts";
import { scrollBy, scrollToBottomUntil, wheel } from "./scrolling.ts";
import { Site } from "./site.ts";
import type { Tasks } from "./task/tasks.ts";
import type { Workspace } from "./workspace.ts";

export type FlatHelpers = Record<(typeof FLAT_NAMES)[number], (...args: never[]) => unknown>;

type Seconds = { timeout?: number; settle?: number };
type ClickOptions = { button?: "left" | "right" | "middle"; clickCount?: number; clicks?: number; label?: string };

const SUSPECT_SECONDS = 100;

function milliseconds(what: string, seconds: number | undefined): number | undefined {
  if (seconds === undefined) return undefined;
  checkValue(`${what}, in seconds,`, seconds, "number");
  // To the API, 0 is no limit.
  return Math.max(1, Math.round(seconds * 1000));
}

function firstOf(selector: string): string {
  const isCss = typeof selector === "string" && parseSelector(selector).every(({ kind }) => kind === "css");
  return isCss ? `${selector} >> nth=0` : selector;
}

function firstTarget(target: MouseTarget): MouseTarget {
  if (typeof target === "string") return firstOf(target);
  return target && "selector" in target ? { ...target, selector: firstOf(target.selector) } : target;
}

async function inTime(waiting: Promise<unknown>): Promise<boolean> {
  try {
    await waiting;
    return true;
  } catch (error) {
    if (error instanceof TimeoutError) return false;
    throw error;
  }
}

export function flatHelpers(
  page: Page,
  browser: Browser,
  spaces: TaskSpaces,
  fetch: Fetch,
  workspace: Workspace | undefined,
): FlatHelpers {
  const { session } = page[SPEC].tabs;
  const { host } = session;
  let loadedTasks: Promise<Tasks> | undefined;
  const tasks = (): Promise<Tasks> =>
    (loadedTasks ??= import("./task/tasks.ts").then(({ Tasks }) => new Tasks(session, spaces)));

  const mouse = (): MouseWithTargets => page.mouse as unknown as MouseWithTargets;

  function site(name: string): Site {
    if (!workspace) throw needsOwnProcess(name, session.welcome.isConfined);
    return new Site(page, workspace);
  }

  const waitForState = (title: string, state: LoadState, rules?: OptionRules) => (options?: Seconds) => {
    checkOptions(title, options, { timeout: "number", ...rules });
    return inTime(page.waitForLoadState(state, { timeout: milliseconds(`${title}: timeout`, options?.timeout) }));
  };

  /** To Playwright, a document that has been idle once stays so. */
  function requestsEnd(options?: Seconds): Promise<void> {
    const timeout = milliseconds("waitForNetworkIdle: timeout", options?.timeout);
    return runCall("waitForNetworkIdle", [], () =>
      page[SPEC].tabs.onTab("waitForNetworkIdle", "navigation", { timeout }, async (progress, tab) => {
        while (networkWork(tab)) await settle(progress, tab);
      }),
    );
  }

  /** An element is clicked as a locator, which checks at the last moment that nothing has come between. */
  function click(given: MouseTarget, options?: ClickOptions): Promise<void> {
    const target = firstTarget(given);
    checkOptions("click", options, { button: "any", clickCount: "number", clicks: "number", label: "any" });
    const style = { button: options?.button, clickCount: options?.clickCount ?? options?.clicks };
    return typeof target === "string" ? page.locator(target).click(style) : mouse().click(target, style);
  }

  async function wait(seconds = 1): Promise<void> {
    const duration = milliseconds("wait: the time", seconds)!;
    if (seconds >= SUSPECT_SECONDS)
      host.note(`wait(${seconds}) waits ${seconds} seconds; page.waitForTimeout() takes milliseconds`);
    await delay(duration);
  }

  return {
    taskSpace: async (...args: Parameters<Tasks["open"]>) => await (await tasks()).open(...args),
    profiles: async () => (await tasks()).profiles(),
    listTaskSpaces: spaces.list.bind(spaces),
    newTaskSpace: spaces.new.bind(spaces),
    switchTaskSpace: spaces.switch.bind(spaces),
    useOrCreateTaskSpace: spaces.useOrCreate.bind(spaces),
    claimTaskSpace: async (space: SpaceTarget) => await (await tasks()).claim(space),
    completeTaskSpace: spaces.complete.bind(spaces),
    handOffTaskSpace: spaces.handOff.bind(spaces),
    takeOverTaskSpace: async (space?: SpaceTarget) => await (await tasks()).takeOver(space),
    waitForAgentControl: spaces.waitForAgentControl.bind(spaces),

    listTabs: browser.listTabs.bind(browser),
    currentTab: browser.currentTab.bind(browser),
    switchTab: browser.switchTab.bind(browser),
    closeTab: browser.closeTab.bind(browser),
    ensureRealTab: browser.ensureRealTab.bind(browser),
    iframeTarget: browser.iframeTarget.bind(browser),
    openOrReuseTab: (url: string, options?: OpenOptions) =>
      browser.openOrReuseTab(url, {
        ...options,
        timeout: milliseconds("openOrReuseTab: timeout", options?.timeout),
        settle: milliseconds("openOrReuseTab: settle", options?.settle),
      }),

    async gotoAndWait(url: string, options?: Seconds & { wait?: boolean }) {
      checkOptions("gotoAndWait", options, { timeout: "number", settle: "number", wait: "boolean" });
      const timeout = milliseconds("gotoAndWait: timeout", options?.timeout);
      const waits = options?.wait !== false;
      const arrived = await inTime(page.goto(url, { timeout, waitUntil: waits ? "load" : "commit" }));
      if (options?.settle) await wait(options.settle);
      return { loaded: waits && arrived };
    },
    gotoUrl: async (url: string) => void (await page.goto(url, { waitUntil: "commit" })),

    pageInfo: () => page.info(),
    drainEvents: () => page.drainEvents(),
    elementCenter: (selector: string) => page.elementCenter(firstOf(selector)),
    snapshotText: (options?: never) => page.snapshot(options),
    snapshot: (options?: never) => page.snapshotRaw(options),
    snapshotRaw: (options?: never) => page.snapshotRaw(options),
    js: page.evaluate.bind(page),
    serverFetch: (...args: Parameters<Fetch["server"]>) => fetch.server(...args),
    browserFetch: (...args: Parameters<Fetch["browser"]>) => fetch.browser(...args),
    async captureScreenshot(path?: string, options?: { full?: boolean; clip?: Box }) {
      checkOptions("captureScreenshot", options, { full: "boolean", clip: "object", raw: "boolean" });
      return (await page.screenshot({ path: path ?? undefined, fullPage: options?.full, clip: options?.clip })).path;
    },

    click,
    doubleClick: (target: MouseTarget, options?: ClickOptions) => click(target, { ...options, clickCount: 2 }),
    hover: (target: MouseTarget, options?: object) => mouse().move(firstTarget(target), options),
    dragMouse(targets: MouseTarget[], { delayMs, ...options }: { delayMs?: number } = {}) {
      return page.mouse.drag(Array.isArray(targets) ? targets.map(firstTarget) : targets, {
        delay: delayMs,
        ...options,
      });
    },

    fillInput(selector: string, text: string, options?: Seconds & { clearFirst?: boolean }) {
      checkOptions("fillInput", options, { timeout: "number", clearFirst: "boolean", label: "any" });
      const timeout = milliseconds("fillInput: timeout", options?.timeout || undefined);
      const passedOn = { timeout, clearFirst: options?.clearFirst };
      return page.locator(firstOf(selector)).fill(text, passedOn);
    },
    typeText: (text: string) => page.keyboard.insertText(text),
    uploadFile: (selector: string, files: InputFiles) => page.locator(firstOf(selector)).setInputFiles(files),
    pressKey(key: string, mask = 0) {
      checkValue("pressKey: the key", key, "string");
      checkValue("pressKey: the mask (Alt 1, Control 2, Meta 4, Shift 8)", mask, "number");
      const held = Object.entries(MODIFIER_BITS).flatMap(([name, bit]) => (mask & bit ? name : []));
      return page.keyboard.press([...held, key].join("+"));
    },
    async dispatchKey(selector: string, name = "Enter", event = "keypress") {
      const { key, code, keyCode } = keyNamed(name);
      const element = page.locator(firstOf(selector));
      await element.focus();
      await element.dispatchEvent(event, { key, code, keyCode, which: keyCode });
    },

    scroll: wheel.bind(null, page),
    scrollBy: scrollBy.bind(null, page),
    scrollToBottomUntil: scrollToBottomUntil.bind(null, page),

    wait,
    waitForLoad: waitForState("waitForLoad", "load"),
    waitForNetworkIdle: async (options?: Seconds) =>
      (await waitForState("waitForNetworkIdle", "networkidle", { idleMs: "number" })(options)) &&
      (await inTime(requestsEnd(options))),
    waitForElement(selector: string, options?: Seconds & { visible?: boolean }) {
      checkOptions("waitForElement", options, { timeout: "number", visible: "boolean" });
      const timeout = milliseconds("waitForElement: timeout", options?.timeout);
      const state = options?.visible ? "visible" : "attached";
      return inTime(page.locator(firstOf(selector)).waitFor({ state, timeout }));
    },

    siteSkills: (url?: string) => site("siteSkills").skills(url),
    siteSkillsForUrl: (url: string) => site("siteSkillsForUrl").skillsForUrl(url),
    learnContext: (url?: string) => site("learnContext").learnContext(url),
    runSiteTool: (...args: Parameters<Site["runTool"]>) => site("runSiteTool").runTool(...args),
    runSiteBrowserTool: (...args: Parameters<Site["runBrowserTool"]>) =>
      site("runSiteBrowserTool").runBrowserTool(...args),
  };
}
