import { formatDuration, settlesWithin } from "../core/duration.ts";
import { ignore, TimeoutError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { Progress, WaitOptions } from "../core/progress.ts";
import { disposable } from "../core/signal.ts";
import { heldError, type Scope, type Setup } from "../protocol/messages.ts";
import type { TabFrame } from "../tab/frame.ts";
import { completeUrl } from "../tab/navigation.ts";
import { BUSY_ADVICE, type CallKind, explainOutage, type SpaceView, type Tab } from "../tab/tab.ts";
import { checkBranch } from "./branches.ts";
import { calls, startCall } from "./instrumentation.ts";
import type { LocatorSpec } from "./locator-spec.ts";
import type { Session } from "./session.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
const DEFAULT_NAVIGATION_TIMEOUT_MS = 30_000;
const PING_INTERVAL_MS = 250;
const MAY_LEAD_TO_CHANGE = /\.(waitFor|waitForTimeout|evaluate\w*|goto|reload|waitForAgentControl)$|^(request|fetch)\./;
/** Input that is no click, key press or choice. The next action does not wait for what it sets off. */
const LIGHT_INPUT = /\.(fill|clear|insertText|hover|move|wheel|focus|blur|selectText|scrollIntoViewIfNeeded)$/;

/** The tabs that a page or a context stands for. Its calls, listeners, routes and settings go through this. */
export class TabSet {
  static readonly #pages = new WeakMap<Tab, TabSet>();
  static readonly #contexts: TabSet[] = [];

  readonly session: Session;
  readonly kind: "page" | "context";
  readonly timeouts: { action?: number; navigation?: number } = {};
  /** The page was opened with options of its own, and its space closes with it. */
  ownsSpace = false;
  /** Gives what runs before each try of an action, while there are locator handlers. */
  beforeTry: ((progress: Progress) => () => Promise<void>) | undefined;
  /** Absent for a context, and for the global `page`, which follows the current tab. */
  readonly #fixed: Tab | undefined;
  readonly #kept = new Map<string, Promise<unknown>>();
  #spaceId: number | undefined;

  private constructor(session: Session, kind: TabSet["kind"], fixed?: Tab, spaceId?: number) {
    this.session = session;
    this.kind = kind;
    this.#fixed = fixed;
    this.#spaceId = fixed?.spaceId ?? spaceId;
  }

  static following(session: Session): TabSet {
    return new TabSet(session, "page");
  }

  /** The page that stays with one tab. */
  fixedTo(tab: Tab): TabSet {
    return TabSet.#pages.getOrInsertComputed(tab, () => new TabSet(this.session, "page", tab));
  }

  /** The page that one of its tabs is. The global page stands for the current tab, so that `other !== page` works. */
  pageOf(tab: Tab): TabSet {
    if (this.kind === "page") return this;
    return tab === this.session.currentTab ? this.session.currentPage : this.fixedTo(tab);
  }

  /** The context of its space. Before a space is selected, that takes the first one that the script comes to. */
  get context(): TabSet {
    return this.contextOf(this.spaceId);
  }

  contextOf(spaceId: number | undefined): TabSet {
    const known = TabSet.#contexts.find((each) => each.spaceId === spaceId);
    if (!known) TabSet.#contexts.push(new TabSet(this.session, "context", undefined, spaceId));
    return known ?? TabSet.#contexts.at(-1)!;
  }

  /** A page's tab. */
  get tab(): Tab | undefined {
    return this.#fixed ?? this.session.currentTab;
  }

  get all(): Tab[] {
    return this.kind === "page" ? [this.tab ?? []].flat() : this.session.tabsOf(this.spaceId);
  }

  get isClosed(): boolean {
    return this.#fixed ? this.#fixed.closed !== undefined : this.session.hasLostTab;
  }

  get spaceId(): number | undefined {
    if (this.kind === "context") this.#spaceId ??= this.session.spaceId;
    return this.#spaceId ?? this.session.spaceId;
  }

  get baseURL(): string | undefined {
    return (this.session.spaces.get(this.spaceId!)?.settings.context as { baseURL?: string } | undefined)?.baseURL;
  }

  /** A URL from the script, which may be relative to `baseURL` or else to the frame's address. */
  completeUrl(url: unknown, title: string, frame = this.tab?.mainFrame): string {
    const { baseURL } = this;
    const isRelative = baseURL && typeof url === "string" && !/^\s*[\w.+-]+:/.test(url);
    return completeUrl((isRelative && URL.parse(url, baseURL)) || url, frame?.state.url ?? "about:blank", title);
  }

  timeoutFor(kind: CallKind): number {
    const own = this.timeouts;
    const shared = this.context.timeouts;
    return kind === "navigation"
      ? (own.navigation ?? own.action ?? shared.navigation ?? shared.action ?? DEFAULT_NAVIGATION_TIMEOUT_MS)
      : (own.action ?? shared.action ?? DEFAULT_TIMEOUT_MS);
  }

  /** Whether the script has chosen how long an action may take. */
  get hasOwnTimeout(): boolean {
    return (this.timeouts.action ?? this.context.timeouts.action) !== undefined;
  }

  /** Whether another branch of the script is sleeping or running code in a page, after which it may change that. */
  isScriptAtWork(except: Progress): boolean {
    // Its handler may send the page a message at any time.
    if (this.session.router.hasRoutedSocket) return true;
    return [...calls.pending].some(
      ({ name, progress, tab }) =>
        progress !== except && MAY_LEAD_TO_CHANGE.test(name) && (!tab?.temporary || tab === this.tab),
    );
  }

  /** For a member that answers at once: throws if the page's tab is not the one that the script left there. */
  checkUsable(title: string): void {
    const { session, tab } = this;
    if (!this.#fixed) checkBranch(title, "tab");
    if (!tab && this.isClosed) throw session.lostTabError(title);
    if (tab && !tab.closed) session.tabChanges.check(title, tab);
  }

  /** Does a public call's work on the page's tab, or on `fixed`, once that can take it. */
  async onTab<T>(
    title: string,
    kind: CallKind,
    options: (WaitOptions & { replacesPage?: boolean; spec?: LocatorSpec }) | undefined,
    work: (progress: Progress, tab: Tab) => Promise<T>,
    fixed = this.#fixed,
  ): Promise<T> {
    const { timeout = this.timeoutFor(kind), signal, replacesPage } = options ?? {};
    const call = startCall(title, { timeout, signal });
    const { progress } = call;
    progress.explain = async () => [(await explainOutage(this.session.connection)) ?? []].flat();
    const tab = fixed ?? this.session.useTab() ?? (await progress.race(this.session.ensureTab(title, replacesPage)));
    if (!fixed) checkBranch(title, "tab");
    call.tab = tab;
    call.kind = kind;
    call.spec = options?.spec;
    this.session.tabChanges.beforeCall(call, tab, kind, replacesPage);
    using _guard = tab.guard(progress, kind);
    progress.explain = async () => [(await tab.explainSilence()) ?? []].flat();
    progress.evidence = () => tab.evidence.describe();
    await tab.ready(progress, kind, replacesPage);
    if (kind === "input") this.session.tabChanges.beforeInput(title, tab);
    if (kind === "input" && tab.lastStep.isUnderWay) await tab.lastStep.finish(progress);
    const recording = calls.beforeWork?.(call, tab);
    if (recording) await progress.excluding(recording);
    if (kind === "input" || replacesPage) this.session.writes.onStep(title);
    if (kind !== "input") return await work(progress, tab);
    using _step = tab.lastStep.begin(!LIGHT_INPUT.test(call.name));
    return await work(progress, tab);
  }

  /** Does the work of a public call that needs the space, but no page. */
  async inSpace<T>(
    title: string,
    options: WaitOptions | undefined,
    work: (progress: Progress, space: SpaceView) => Promise<T>,
  ): Promise<T> {
    const { session } = this;
    const page = this.kind === "page" ? this : session.currentPage;
    const { timeout = page.timeoutFor("aside"), signal } = options ?? {};
    const { progress } = startCall(title, { timeout, signal });
    progress.explain = async () => [(await explainOutage(session.connection)) ?? []].flat();
    if (this.spaceId === session.spaceId) await progress.race(session.ensureSpace());
    if (this === session.currentPage) checkBranch(title, "space");
    const usableSpace = (): SpaceView => {
      const space = session.spaces.get(this.spaceId!);
      if (!space) throw new Error(`${title} failed: its task space has been closed`);
      const held = heldError(space, session.welcome.isConfined);
      if (held) throw held;
      return space;
    };
    const watch = progress.until(session.changed, () => void usableSpace());
    try {
      return await progress.race(Promise.race([watch as Promise<never>, work(progress, usableSpace())]));
    } finally {
      watch.catch(ignore);
      progress.abort(new Error(`${title} is over`));
    }
  }

  /** Does the work of a public call that sets something up for this page or context. */
  configure<T>(method: string, work: (progress: Progress, scope: Scope) => Promise<T>): Promise<T> {
    const title = `${this.kind}.${method}`;
    return this.kind === "page"
      ? this.onTab(title, "aside", {}, (progress, { id }) => progress.race(work(progress, { tabId: id })))
      : this.inSpace(title, {}, (progress, { id }) => work(progress, { spaceId: id }));
  }

  /** Applies a setup to every tab that is ever in the set, until the script ends. It resolves for those in it now. */
  keep(setup: Setup): Promise<unknown> {
    return this.#kept.getOrInsertComputed(setup.key, () => {
      const applied: Promise<void>[] = [];
      this.followScopes((scope) => {
        applied.push(this.session.setUp(scope, { ...setup, private: true }));
        applied.at(-1)!.catch(ignore);
      });
      return Promise.allSettled(applied);
    });
  }

  /** Attaches to each tab as it joins the set, and undoes that when it leaves. */
  followTabs(attach: (tab: Tab) => Disposable): Disposable {
    return this.#follow(() => this.all, attach);
  }

  /** The same for what the keeper knows the set by: a tab's id, or a space's. */
  followScopes(attach: (scope: Scope) => Disposable | void): Disposable {
    if (this.kind === "page")
      return this.#follow(
        () => this.all,
        ({ id }) => attach({ tabId: id }),
      );
    if (this.spaceId === undefined) this.session.ensureSpace().catch(ignore);
    return this.#follow(
      () => [this.spaceId ?? []].flat(),
      (spaceId) => attach({ spaceId }),
    );
  }

  /** From here on the call may take minutes, as long as the page keeps answering. */
  whileAnswering(progress: Progress, { tab, state }: TabFrame): Disposable {
    const limit = this.timeoutFor("read");
    progress.restartDeadline(limit === 0 ? 0 : Math.max(limit, LIMITS.untimedCallMs));
    let isOver = limit === 0;
    const over = Promise.withResolvers<void>();
    const check = async (): Promise<void> => {
      const hasAnswered = await settlesWithin(Promise.race([tab.ping(state.sessionId), over.promise]), limit);
      if (isOver) return;
      if (hasAnswered || tab.dialog) return void timer.refresh();
      const reason = (await tab.explainSilence(state.sessionId)) ?? BUSY_ADVICE;
      progress.abort(new TimeoutError(`${progress.title} got no answer in ${formatDuration(limit)}\n${reason}`));
    };
    const timer = setTimeout(() => isOver || void check(), PING_INTERVAL_MS);
    return disposable(() => {
      isOver = true;
      over.resolve();
      clearTimeout(timer);
    });
  }

  #follow<K>(current: () => K[], attach: (key: K) => Disposable | void): Disposable {
    const { session } = this;
    const attached = new Map<K, Disposable | void>();
    const update = (wanted = current()): void => {
      for (const [key, attachment] of attached) {
        if (wanted.includes(key)) continue;
        attached.delete(key);
        attachment?.[Symbol.dispose]();
      }
      for (const key of wanted) if (!attached.has(key)) attached.set(key, attach(key));
    };
    const subscriptions = [session.moved.listen(() => update()), session.tabAdded.listen(() => update())];
    update();
    return disposable(() => {
      for (const subscription of subscriptions) subscription[Symbol.dispose]();
      update([]);
    });
  }
}

/** How the name of a space that `browser.newContext` has made starts. */
export const CONTEXT_SPACE = "newContext ";
