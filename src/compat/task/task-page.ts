// A task's page: a `Page` of its own for the tab, with the members in which the original differs put over Playwright's.
import { create } from "../../api/factory.ts";
import type { Locator } from "../../api/locator/locator.ts";
import type { Download } from "../../api/page/download.ts";
import { Page } from "../../api/page/page.ts";
import { kindOf } from "../../core/errors.ts";
import { checkOptions, checkValue } from "../../core/options.ts";
import type { WaitOptions } from "../../core/progress.ts";
import { describeType, INSPECT } from "../../core/text.ts";
import type { ElementState } from "../../query/resolve.ts";
import type { SnapshotOptions } from "../../query/snapshot/snapshot.ts";
import { isAsyncFunction } from "../../session/instrumentation.ts";
import { SPEC } from "../../session/locator-spec.ts";
import type { Session } from "../../session/session.ts";
import type { Tab } from "../../tab/tab.ts";
import { locate, type Search } from "./frame-search.ts";
import { labelOf, type Labels } from "./labels.ts";
import { type Receipt, withReceipt } from "./receipt.ts";
import { pageFetch, sendCommand } from "./requests.ts";

export type TaskPage = Page & { readonly label: string | undefined };

/** What the adapter does not know goes on to the locator's method, which checks it. */
type ActionOptions = WaitOptions & { label?: string; strict?: boolean; force?: boolean };
type DragOptions = ActionOptions & Parameters<Locator["dragTo"]>[1] & { button?: "left" | "right" | "middle" };
type TaskSnapshotOptions = Omit<SnapshotOptions, "scope"> & {
  scope?: SnapshotOptions["scope"] | "subtree";
  root?: string;
};

const pages = new WeakMap<Tab, TaskPage>();

function without<T extends object>(title: string, options: T | undefined, ...names: string[]): T {
  if (options !== undefined && kindOf(options) !== "Object")
    throw new TypeError(`${title}: options must be an object, not ${describeType(options)}`);
  return Object.fromEntries(Object.entries(options ?? {}).filter(([name]) => !names.includes(name))) as T;
}

/** As in the original, the page that was last used is the one that a person is shown. */
function makeCurrent(session: Session, tab: Tab): void {
  if (!tab.closed && session.spaces.get(tab.spaceId)?.ownership === "agent") session.setCurrentTab(tab);
}

function selectorActions(session: Session, tab: Tab, page: Page): object {
  /** Finds the element, and gives the options that are left for the action. One timeout covers both. */
  async function find<O extends ActionOptions>(
    method: string,
    selector: string,
    given: O | undefined,
    takesHidden = false,
  ): Promise<[Locator, O]> {
    const options = without(`page.${method}`, given, "label", "strict");
    const { signal, timeout = page[SPEC].tabs.timeoutFor("input") } = options;
    const takesUnusable = method === "waitFor" || options.force;
    const search: Search = { signal, timeout, takesHidden, takesUnusable, strict: given?.strict };
    const started = Date.now();
    makeCurrent(session, tab);
    const locator = await locate(page[SPEC], method, selector, search);
    // An element that was there at once leaves the timeout a round number, for the message.
    const waited = Math.floor((Date.now() - started) / 250) * 250;
    return [locator, { ...options, timeout: timeout && Math.max(timeout - waited, 250) }];
  }

  const act = async <O extends ActionOptions>(
    method: string,
    selector: string,
    given: O | undefined,
    action: (locator: Locator, options: O) => Promise<unknown>,
  ): Promise<Receipt> => {
    const [locator, options] = await find(method, selector, given, method === "setInputFiles");
    return await withReceipt(session, tab, () => action(locator, options));
  };
  const simple = (method: "click" | "dblclick" | "hover" | "focus") => (selector: string, given?: ActionOptions) =>
    act(method, selector, given, (locator, options) => locator[method](options));

  async function drag(source: Locator, target: Locator, { button = "left", ...options }: DragOptions): Promise<void> {
    checkValue('page.dragAndDrop: option "button"', button, ["left", "right", "middle"]);
    if (button === "left") return await source.dragTo(target, options);
    const { sourcePosition, targetPosition, ...shared } = options;
    await source.hover({ ...shared, position: sourcePosition });
    await page.mouse.down({ button });
    await target.hover({ ...shared, position: targetPosition }).finally(() => page.mouse.up({ button }));
  }

  return {
    click: simple("click"),
    dblclick: simple("dblclick"),
    hover: simple("hover"),
    focus: simple("focus"),
    press: (selector: string, key: string, given?: ActionOptions) =>
      act("press", selector, given, (locator, options) => locator.press(key, options)),
    setInputFiles: (selector: string, files: string[], given?: ActionOptions) =>
      act("setInputFiles", selector, given, (locator, options) => locator.setInputFiles(files, options)),
    fill: (selector: string, text: string, given?: ActionOptions) =>
      act("fill", selector, given, (locator, options) => locator.fill(text, options)),
    async dragAndDrop(source: string, target: string, given?: DragOptions) {
      const [destination] = await find("dragAndDrop", target, given);
      return await act("dragAndDrop", source, given, (locator, options) => drag(locator, destination, options));
    },
    async selectOption(selector: string, values: string[], given?: ActionOptions) {
      const [locator, options] = await find("selectOption", selector, given, true);
      return await locator.selectOption(values, options);
    },
    async waitForSelector(selector: string, given?: ActionOptions & { state?: ElementState }) {
      const { state = "visible" } = given ?? {};
      if (state === "hidden" || state === "detached") {
        const waits = page.frames().map((frame) =>
          frame.waitForSelector(selector, given).catch((error: unknown) => {
            if (!frame.isDetached() || tab.closed) throw error;
          }),
        );
        await Promise.all(waits);
        return null;
      }
      const [locator, options] = await find("waitFor", selector, given, state === "attached");
      const first = given?.strict ? locator : locator.first();
      await first.waitFor(options);
      return await first.elementHandle({ timeout: options.timeout });
    },
  };
}

/** Has some methods of an object give a receipt. */
function addReceipts<T extends object>(session: Session, tab: Tab, owner: T, ...names: (keyof T)[]): T {
  for (const name of names) {
    const method = (owner[name] as (...args: unknown[]) => Promise<unknown>).bind(owner);
    Object.assign(owner, { [name]: (...args: unknown[]) => withReceipt(session, tab, () => method(...args)) });
  }
  return owner;
}

function otherMembers(session: Session, tab: Tab, page: Page): object {
  const { tabs } = page[SPEC];
  const describe = (): object => ({ ...labelOf(tab), spaceId: tab.spaceId, ...page.toJSON() });
  return {
    goto: (...args: Parameters<Page["goto"]>) => {
      makeCurrent(session, tab);
      return page.goto(...args);
    },
    async acceptDialog(text?: string) {
      const dialog = await page.dialog();
      await dialog?.accept(text);
      return dialog !== null;
    },
    async dismissDialog() {
      const dialog = await page.dialog();
      await dialog?.dismiss();
      return dialog !== null;
    },
    async snapshot(given?: TaskSnapshotOptions) {
      const { scope, root, ...options } = without("page.snapshot", given, "includeActionMarks", "includeStableLocator");
      checkOptions(
        "page.snapshot",
        { scope, root },
        { scope: ["only_within_viewport", "full_page", "subtree"], root: "string" },
      );
      if ((scope === "subtree") !== (root !== undefined))
        throw new TypeError('page.snapshot: scope "subtree" and a root, such as "@12", go together');
      if (scope === "subtree") return await page.locator(root!).snapshot(options);
      return await page.snapshot({ ...options, scope: scope ?? (options.find ? undefined : "only_within_viewport") });
    },
    screenshot: async (options?: object) => (await page.screenshot(without("page.screenshot", options, "raw"))).path,
    async waitForFunction(...args: Parameters<Page["waitForFunction"]>) {
      await page.waitForFunction(...args);
      return true;
    },
    async waitForEvent(...[event, wait]: Parameters<Page["waitForEvent"]>) {
      const value = await page.waitForEvent(event, wait);
      if (event === "popup") return taskPage(session, (value as Page)[SPEC].tabs.tab!);
      return event === "download" ? Object.assign(value as Download, { page: () => taskPage(session, tab) }) : value;
    },
    waitForFileChooser: async (options?: WaitOptions) =>
      addReceipts(session, tab, await page.waitForEvent("filechooser", options), "setFiles"),
    events: () => page.drainEvents(),
    cdp: sendCommand.bind(null, tabs),
    fetch: pageFetch.bind(null, tabs),
    toJSON: describe,
    [INSPECT]: () => `Page ${JSON.stringify(describe())}`,
  };
}

export function taskPage(session: Session, tab: Tab): TaskPage {
  return pages.getOrInsertComputed(tab, () => {
    const tabs = session.currentPage.fixedTo(tab);
    const own = new Page(tabs);
    const plain = create.page(tabs);
    addReceipts(session, tab, own.mouse, "click");
    addReceipts(session, tab, own.keyboard, "press", "paste");
    Object.assign(own, selectorActions(session, tab, plain), otherMembers(session, tab, plain), {
      spaceId: tab.spaceId,
    });
    return Object.defineProperties(own, {
      label: { get: () => labelOf(tab).label },
      openedBy: { get: () => labelOf(tab).openedBy },
    }) as TaskPage;
  });
}

const OWN_METHODS = ["acceptDialog", "dismissDialog", "waitForFileChooser", "events", "cdp", "fetch"];

/** The page of a label. For one that no tab has, a stand-in that looks again at each use, and fails if there is none. */
export function pageWithLabel(session: Session, labels: Labels, spaceId: number, label: string): TaskPage {
  const known = labels.find(label);
  if (known) return taskPage(session, known);
  const member = (name: string): unknown => {
    const page = taskPage(session, labels.get(label, `page.${name}`));
    const value: unknown = Reflect.get(page, name);
    return typeof value === "function" ? value.bind(page) : value;
  };
  return new Proxy({ label, spaceId } as unknown as TaskPage, {
    get(own, name) {
      if (typeof name === "symbol" || name in own || /^(then|toJSON)$/.test(name))
        return Reflect.get(own, name) as unknown;
      const isAsync =
        OWN_METHODS.includes(name) || isAsyncFunction(Object.getOwnPropertyDescriptor(Page.prototype, name)?.value);
      return isAsync
        ? async (...args: unknown[]) => await (member(name) as (...args: unknown[]) => unknown)(...args)
        : member(name);
    },
  });
}
