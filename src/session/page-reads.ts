// The calls that read a whole page or element. Their code is loaded when they are first used.
import type { CaptureOptions, SavedFile } from "../actions/capture.ts";
import { checkOptions, type OptionRules, WAIT_RULES } from "../core/options.ts";
import type { Progress, WaitOptions } from "../core/progress.ts";
import type { Size } from "../core/shared/geometry.ts";
import { describeType } from "../core/text.ts";
import type { CollectOptions } from "../lists/collection.ts";
import type { More } from "../lists/pager.ts";
import type { ListRecord, RecordsOptions } from "../lists/records.ts";
import type { AriaJson, AriaOptions } from "../query/aria.ts";
import type { MarkdownOptions } from "../query/markdown.ts";
import { type Target, withElement } from "../query/resolve.ts";
import type { LookOptions } from "../query/snapshot/look.ts";
import type { RawSnapshot } from "../query/snapshot/print.ts";
import type { SnapshotOptions } from "../query/snapshot/snapshot.ts";
import { checkSize, deviceMetrics, settingOf } from "./emulation.ts";
import { callOn, type LocatorSpec, specOf, targetIn, titleOf } from "./locator-spec.ts";
import type { ReadPdfOptions } from "./read-pdf.ts";
import { TabSet } from "./tab-set.ts";

const SNAPSHOT = {
  boxes: "boolean",
  diff: "boolean",
  find: "any",
  interactive: "boolean",
  maxChars: "number",
  scope: ["full_page", "only_within_viewport"],
} as const;
const MARKDOWN = { maxChars: "number", section: "any", from: "any" } as const;
const ARIA = { boxes: "boolean", depth: "number", mode: ["default", "ai"] } as const;
const RECORDS = { limit: "number", until: "function", more: "any" } as const;
/** A long list takes far longer than an action. */
const LIST_TIMEOUT_MS = 120_000;
const AUDIT_TIMEOUT_MS = 60_000;
const MOST_AUDIT_SIZES = 10;

export interface AuditOptions {
  /** The viewports to look for overflow in: 390 by 844 and the current one by default. */
  sizes?: Size[];
}

export function takeSnapshot(
  spec: LocatorSpec,
  method: string,
  options?: SnapshotOptions & WaitOptions,
): Promise<RawSnapshot> {
  return callOn(spec, method, "read", [options, SNAPSHOT], async (progress, target) =>
    (await import("../query/snapshot/snapshot.ts")).snapshot(progress, target, options),
  );
}

export function readMarkdown(spec: LocatorSpec, options?: MarkdownOptions & WaitOptions): Promise<string> {
  return callOn(spec, "markdown", "read", [options, MARKDOWN], async (progress, target) => {
    const { tab } = target.frame;
    const isPdf = target.steps.length === 0 && (await target.frame.call(progress, "contentType")) === "application/pdf";
    if (!isPdf) return await (await import("../query/markdown.ts")).markdown(progress, target, options);
    if (options?.section ?? options?.from)
      throw new TypeError(`${progress.title}: a PDF has no sections. Use page.readPdf(page.url(), { pages })`);
    return await (await import("./read-pdf.ts")).readPdf(progress, spec.tabs.session, tab, tab.url, options);
  });
}

export function ariaSnapshot(spec: LocatorSpec, options?: AriaOptions & WaitOptions): Promise<string> {
  return callOn(spec, "ariaSnapshot", "read", [options, ARIA], async (progress, target) => {
    const { readAria, toYaml } = await import("../query/aria.ts");
    return toYaml(await readAria(progress, target, options));
  });
}

export function ariaSnapshotJSON(spec: LocatorSpec, options?: AriaOptions & WaitOptions): Promise<AriaJson[]> {
  return callOn(spec, "ariaSnapshotJSON", "read", [options, ARIA], async (progress, target) =>
    (await import("../query/aria.ts")).readAria(progress, target, options),
  );
}

/** `more` is a locator to click for further items, or `true` for the list's own control. */
function scanList<T>(
  spec: LocatorSpec,
  method: string,
  [options, rules]: [(WaitOptions & { limit?: number; more?: unknown }) | undefined, OptionRules],
  scan: (progress: Progress, target: Target, more?: More) => Promise<T>,
): Promise<T> {
  return callOn(spec, method, "read", [options, rules], async (progress, target) => {
    if (!((options?.limit ?? 0) >= 0)) throw new TypeError(`${progress.title}: limit must be 0 or more`);
    const given = options?.more ?? false;
    const more =
      typeof given === "boolean"
        ? given || undefined
        : targetIn(target.frame.tab, specOf(given, `${progress.title}: more, unless it is true,`));
    // A locator that matches nothing fails as soon as it would in an action.
    await withElement(progress, { ...target, steps: [...target.steps, { kind: "nth", index: 0 }] }, async () => true);
    progress.restartDeadline(options?.timeout ?? LIST_TIMEOUT_MS);
    progress.explain = undefined;
    return await scan(progress, target, more);
  });
}

export async function collect<R>(
  spec: LocatorSpec,
  fn: unknown,
  options?: CollectOptions<R> & WaitOptions,
): Promise<R[]> {
  if (fn !== undefined && typeof fn !== "function")
    throw new TypeError(
      `${titleOf(spec, "collect")} takes a function of an element and then options, not ${describeType(fn)}`,
    );
  return await scanList(spec, "collect", [options, { ...RECORDS, key: "function" }], async (progress, target, more) =>
    (await import("../lists/collect.ts")).collect(progress, target, fn, options ?? {}, more),
  );
}

export function readRecords(spec: LocatorSpec, options?: RecordsOptions & WaitOptions): Promise<ListRecord[]> {
  return scanList(spec, "records", [options, RECORDS], async (progress, target, more) =>
    (await import("../lists/records.ts")).records(progress, target, options ?? {}, more),
  );
}

export function takeLook(spec: LocatorSpec, options?: LookOptions & WaitOptions): Promise<string> {
  return callOn(spec, "look", "read", [options, { maxChars: "number" }], async (progress, target) =>
    (await import("../query/snapshot/look.ts")).look(progress, target, options),
  );
}

export async function takeAudit(tabs: TabSet, options?: AuditOptions & WaitOptions): Promise<string> {
  const title = "page.audit";
  checkOptions(title, options, { sizes: "object", ...WAIT_RULES });
  const { sizes } = options ?? {};
  if (sizes && !(Array.isArray(sizes) && sizes.length > 0 && sizes.length <= MOST_AUDIT_SIZES))
    throw new TypeError(
      `${title}: sizes is an array of 1 to ${MOST_AUDIT_SIZES} sizes, such as [{ width: 390, height: 844 }]`,
    );
  for (const size of sizes ?? []) checkSize(`${title}: each size`, size);
  const wanted = sizes?.map(({ width, height }) => ({ width, height }));
  return await tabs.onTab(title, "read", { timeout: AUDIT_TIMEOUT_MS, ...options }, async (progress, tab) => {
    const viewport = settingOf<Size>(tabs, "viewport");
    const metrics = viewport ? deviceMetrics(viewport, settingOf(tabs, "context")) : undefined;
    return await (await import("../audit/audit.ts")).audit(progress, tab, wanted, metrics);
  });
}

/** `source` may have a `path()`, as a download has. */
export function readPdf(tabs: TabSet, source: unknown, options?: ReadPdfOptions & WaitOptions): Promise<string> {
  checkOptions("page.readPdf", options, { pages: "any", maxChars: "number", ...WAIT_RULES });
  return tabs.inSpace("page.readPdf", { timeout: LIST_TIMEOUT_MS, ...options }, async (progress) => {
    const { path } = (source ?? {}) as { path?: unknown };
    const given: unknown = typeof path === "function" ? await path.call(source) : source;
    return await (await import("./read-pdf.ts")).readPdf(progress, tabs.session, tabs.tab, given, options);
  });
}

export function normalizeLocator(spec: LocatorSpec): Promise<LocatorSpec> {
  return callOn(spec, "normalize", "read", [undefined], (progress, target) =>
    withElement(progress, target, async ({ world, id }) => {
      const [found] = await (
        await import("../query/diagnosis/suggest.ts")
      ).suggestLocators(world, [id], { prefersTestId: true });
      progress.throwIfAborted();
      return { tabs: spec.tabs, steps: found!.steps, label: found!.code };
    }),
  );
}

export async function capturePicture(
  progress: Progress,
  target: Target,
  { mask = [], ...options }: CaptureOptions & { mask?: object[] },
): Promise<Buffer> {
  const { tab } = target.frame;
  const masks = [mask].flat().map((each) => targetIn(tab, specOf(each, `${progress.title}: each mask`)));
  const element = target.root || target.steps.length > 0 ? target : undefined;
  return await (await import("../actions/capture.ts")).takePicture(progress, tab, { element, masks }, options);
}

export async function takeScreenshot(
  progress: Progress,
  target: Target,
  options: CaptureOptions & { mask?: object[] } = {},
): Promise<SavedFile> {
  const bytes = await capturePicture(progress, target, options);
  return await (await import("../actions/capture.ts")).savePicture(progress.title, target.frame.tab, bytes, options);
}

/** The viewport's size (`w`, `h`), its scroll offset (`sx`, `sy`) and the page's size (`pw`, `ph`). */
export type PageInfo =
  | ({ url: string; title: string } & Record<"w" | "h" | "sx" | "sy" | "pw" | "ph", number>)
  | { dialog: { type: string; message: string; defaultValue: string } };

export function readInfo(tabs: TabSet): Promise<PageInfo> {
  const { dialog } = tabs.tab ?? {};
  return tabs.onTab<PageInfo>("page.info", dialog ? "aside" : "read", {}, async (progress, tab) => {
    if (dialog) return { dialog: { type: dialog.type, message: dialog.message, defaultValue: dialog.defaultValue } };
    return await tab.mainFrame.inWorld(progress, "isolated", async (world) => {
      const [title, { w, h, sx, sy, pw, ph, offset }] = await Promise.all([world.call("title"), world.call("metrics")]);
      return { url: tab.url, title, w, h, sx: sx + offset.x, sy: sy + offset.y, pw, ph };
    });
  });
}
