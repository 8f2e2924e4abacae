// Screenshots and PDFs.
import { Buffer } from "node:buffer";
import { isBlocked, NOT_VISIBLE } from "../core/blocked.ts";
import { settlesWithin } from "../core/duration.ts";
import { ignore } from "../core/errors.ts";
import { Progress } from "../core/progress.ts";
import type { Box } from "../core/shared/geometry.ts";
import { INSPECT } from "../core/text.ts";
import type { Mark } from "../injected/overlay.ts";
import { readTarget, type Target, withElement, withMatches } from "../query/resolve.ts";
import { settle } from "../tab/settle.ts";
import type { Tab } from "../tab/tab.ts";
import { World } from "../tab/world.ts";
import { boxInTab } from "./pointer.ts";

export interface CaptureOptions {
  animations?: "disabled" | "allow";
  caret?: "hide" | "initial";
  /** Draws each ref of a snapshot on the picture. */
  annotate?: boolean;
  clip?: Box;
  fullPage?: boolean;
  maskColor?: string;
  omitBackground?: boolean;
  /** Where to save it; a temporary file by default. */
  path?: string;
  quality?: number;
  /** CSS pixels by default. */
  scale?: "css" | "device";
  /** A style sheet that applies while the picture is taken. */
  style?: string;
  type?: "png" | "jpeg" | "webp";
}

/** A Buffer that knows where it was saved, and prints as that path. */
export type SavedFile = Buffer & { path: string };

/** Models reject larger images. */
const LARGEST_SIDE = 8000;
const FRAMES_PATIENCE_MS = 2000;

async function save({ session: { host } }: Tab, bytes: Buffer, extension: string, path?: string): Promise<SavedFile> {
  const absolute = await (path === undefined ? host.writeTemporaryFile(extension, bytes) : host.writeFile(path, bytes));
  const asPath = { value: () => absolute };
  return Object.defineProperties(bytes, {
    path: { value: absolute },
    [INSPECT]: asPath,
    toJSON: asPath,
    [Symbol.toPrimitive]: asPath,
  }) as SavedFile;
}

function formatOf(title: string, { type, path, quality }: CaptureOptions): NonNullable<CaptureOptions["type"]> {
  const extension =
    path === undefined ? "png" : (/\.(\w+)$/.exec(path)?.[1] ?? "").toLowerCase().replace("jpg", "jpeg");
  const format = type ?? extension;
  if (format !== "png" && format !== "jpeg" && format !== "webp")
    throw new TypeError(`${title}: the path must end in .png, .jpg or .webp`);
  if (quality !== undefined && (format === "png" || !(quality >= 0 && quality <= 100))) {
    throw new TypeError(`${title}: quality is from 0 to 100, and is unsupported for png`);
  }
  return format;
}

async function elementBox(progress: Progress, target: Target): Promise<Box> {
  return await withElement<Box>(progress, target, async (element) => {
    const obstacle = await element.call("reveal");
    const box = obstacle ?? (await element.call("boundingBox"));
    if (isBlocked(box)) return box;
    return box?.width && box.height ? await boxInTab(progress, element.frame, box) : NOT_VISIBLE;
  });
}

async function maskMarks(progress: Progress, masks: Target[], fill = "#f0f"): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const mask of masks) {
    await withMatches(progress, mask, "all", async ({ world, ids }) => {
      for (const id of ids) {
        const inFrame = await world.element(id).call("boundingBox");
        const box = inFrame && !isBlocked(inFrame) ? await boxInTab(progress, world.frame, inFrame) : undefined;
        if (box && !isBlocked(box)) marks.push({ ...box, fill });
      }
    });
  }
  return marks;
}

function intersect(a: Box, b: Box): Box {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

function wholePixels({ x, y, width, height }: Box): Box {
  const left = Math.floor(x + 1e-3);
  const top = Math.floor(y + 1e-3);
  return { x: left, y: top, width: Math.ceil(x + width - 1e-3) - left, height: Math.ceil(y + height - 1e-3) - top };
}

/** In every frame, and before an element is waited for to come to rest. */
async function stopAnimations(progress: Progress, tab: Tab): Promise<AsyncDisposable> {
  const inEachFrame = (during: Progress, call: (world: World) => Promise<unknown>): Promise<unknown> =>
    settlesWithin(Promise.allSettled(tab.frames().map((frame) => frame.world(during).then(call))), FRAMES_PATIENCE_MS);
  await progress.race(
    inEachFrame(progress, async (world) => {
      await world.call("showOverlay", "animations", { marks: [], finishAnimations: true });
      // An animation that the compositor runs stops only with the next frame.
      await world.call("nextFrame");
    }),
  );
  return {
    [Symbol.asyncDispose]: async () =>
      void (await inEachFrame(new Progress(progress.title, 0), (world) => world.call("hideOverlay", "animations"))),
  };
}

/** Has lazy content load, and inner scrollers show all that they hold, until it is disposed. */
async function unfoldContent(world: World, elementId?: number): Promise<AsyncDisposable> {
  const { progress, frame } = world;
  const foldBack = (): Promise<unknown> => world.untimed.call("capture.foldBack");
  try {
    const { hasChanged, isPartial } = await world.call("capture.unfold", elementId ?? null);
    if (isPartial) frame.tab.note(`${progress.title}: it scrolls, and the picture has only the part that it shows`);
    if (hasChanged)
      await settle(progress, frame.tab, { limitMs: FRAMES_PATIENCE_MS, staleAfterMs: FRAMES_PATIENCE_MS });
  } catch (error) {
    foldBack().catch(ignore);
    throw error;
  }
  return { [Symbol.asyncDispose]: async () => void (await settlesWithin(foldBack(), FRAMES_PATIENCE_MS)) };
}

/** Takes a screenshot without saving it. */
export async function takePicture(
  progress: Progress,
  tab: Tab,
  { element, masks }: { element?: Target; masks: Target[] },
  options: CaptureOptions,
): Promise<Buffer> {
  const { title } = progress;
  const format = formatOf(title, options);
  await using _still = options.animations === "disabled" ? await stopAnimations(progress, tab) : undefined;
  // An element that is not visible yet has nothing to unfold.
  if (element) await elementBox(progress, element);
  await using _unfolded =
    element || options.fullPage
      ? await readTarget(progress, element ?? { frame: tab.mainFrame, steps: [] }, unfoldContent)
      : undefined;
  const box = element && (await elementBox(progress, element));
  const marks = await maskMarks(progress, masks, options.maskColor);
  if (options.annotate)
    marks.push(...(await (await import("./annotate.ts")).refMarks(progress, tab, options.fullPage === true)));

  const capture = async (world: World): Promise<string> => {
    const { w, h, sx, sy, pw, ph, dpr, offset } = await world.call("metrics");
    const viewport = { x: sx + offset.x, y: sy + offset.y, width: w, height: h };
    const whole = options.fullPage ? { x: 0, y: 0, width: pw, height: ph } : viewport;
    const wanted = box ?? options.clip;
    // Chrome takes the clip in document coordinates.
    const start = box ? { x: sx, y: sy } : whole;
    let clip = wanted ? { ...wanted, x: wanted.x + start.x, y: wanted.y + start.y } : whole;
    clip = wholePixels(box ? clip : intersect(clip, whole));
    if (!(clip.width > 0 && clip.height > 0))
      throw new Error(`${title}: Clipped area is either empty or outside the resulting image`);
    if (Math.max(clip.width, clip.height) > LARGEST_SIDE) {
      tab.note(
        `the screenshot is ${clip.width}×${clip.height}; models reject images over ${LARGEST_SIDE} px a side, so use clip`,
      );
    }
    const inView = intersect(clip, wholePixels(viewport));
    const captureBeyondViewport = inView.width < clip.width || inView.height < clip.height;
    const { style, caret, omitBackground, quality, scale } = options;
    try {
      await world.call("showOverlay", "screenshot", { marks, style, hideCaret: caret !== "initial" });
      if (omitBackground)
        await world.send("Emulation.setDefaultBackgroundColorOverride", { color: { r: 0, g: 0, b: 0, a: 0 } });
      const request = {
        format,
        quality,
        captureBeyondViewport,
        clip: { ...clip, scale: scale === "device" ? 1 : 1 / dpr },
      };
      return (await world.send("Page.captureScreenshot", request)).data;
    } finally {
      const tidying = world.untimed.call("hideOverlay", "screenshot").catch(ignore);
      if (omitBackground) tab.send("Emulation.setDefaultBackgroundColorOverride", {}).catch(ignore);
      await progress.race(tidying);
    }
  };
  const data = await tab.withInput(progress, () => tab.mainFrame.inWorld(progress, "isolated", capture));
  return Buffer.from(data, "base64");
}

export function savePicture(title: string, tab: Tab, bytes: Buffer, options: CaptureOptions): Promise<SavedFile> {
  return save(tab, bytes, formatOf(title, options), options.path);
}

type Length = string | number;

export interface PdfOptions {
  displayHeaderFooter?: boolean;
  footerTemplate?: string;
  /** Letter, Legal, Tabloid, Ledger or A0 to A6. */
  format?: string;
  headerTemplate?: string;
  height?: Length;
  landscape?: boolean;
  margin?: { top?: Length; right?: Length; bottom?: Length; left?: Length };
  outline?: boolean;
  pageRanges?: string;
  path?: string;
  preferCSSPageSize?: boolean;
  printBackground?: boolean;
  scale?: number;
  tagged?: boolean;
  width?: Length;
}

const PAPER_INCHES: Record<string, number[]> = {
  letter: [8.5, 11],
  legal: [8.5, 14],
  tabloid: [11, 17],
  ledger: [17, 11],
  a0: [33.1, 46.8],
  a1: [23.4, 33.1],
  a2: [16.54, 23.4],
  a3: [11.7, 16.54],
  a4: [8.27, 11.7],
  a5: [5.83, 8.27],
  a6: [4.13, 5.83],
};
const UNITS_PER_INCH: Record<string, number> = { px: 96, in: 1, cm: 2.54, mm: 25.4 };

function inches(length: Length | undefined, otherwise: number): number {
  if (length === undefined) return otherwise;
  const [, amount, unit = "px"] = /^([\d.]+)\s*(px|in|cm|mm)?$/.exec(String(length)) ?? [];
  if (amount === undefined) throw new TypeError(`pdf: ${JSON.stringify(length)} is not a length in px, in, cm or mm`);
  return Number(amount) / UNITS_PER_INCH[unit]!;
}

export async function pdf(progress: Progress, tab: Tab, options: PdfOptions): Promise<SavedFile> {
  const { format, width, height, margin = {}, outline, tagged = false, path, ...passedOn } = options;
  const paper = format === undefined ? [inches(width, 8.5), inches(height, 11)] : PAPER_INCHES[format.toLowerCase()];
  if (!paper)
    throw new TypeError(`pdf: unknown paper format "${format}". It takes: ${Object.keys(PAPER_INCHES).join(", ")}`);
  const { data } = await progress.race(
    tab.send("Page.printToPDF", {
      ...passedOn,
      paperWidth: paper[0],
      paperHeight: paper[1],
      marginTop: inches(margin.top, 0),
      marginRight: inches(margin.right, 0),
      marginBottom: inches(margin.bottom, 0),
      marginLeft: inches(margin.left, 0),
      generateDocumentOutline: outline,
      generateTaggedPDF: tagged,
    }),
  );
  return await save(tab, Buffer.from(data, "base64"), "pdf", path);
}
