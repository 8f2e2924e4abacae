// `toHaveScreenshot`: takes pictures until one is like the saved baseline.
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";
import { AssertionError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { checkValue } from "../../core/options.ts";
import type { Progress } from "../../core/progress.ts";
import { disposable } from "../../core/signal.ts";
import { describeType, plural, quote } from "../../core/text.ts";
import { callOn, type LocatorSpec } from "../../session/locator-spec.ts";
import { capturePicture } from "../../session/page-reads.ts";
import { PICTURE } from "../option-schemas.ts";
import type { ScreenshotAssertOptions } from "./types.ts";

const RULES = { ...PICTURE, threshold: "number", maxDiffPixels: "number", maxDiffPixelRatio: "number" } as const;
const PAGE_RULES = { ...RULES, clip: "object", fullPage: "boolean" } as const;
/** However short the timeout, there is time for one picture. */
const FIRST_PICTURE_MS = 10_000;

interface Difference {
  summary: string;
  picture: PNG;
}

async function readBaseline(host: Host, path: string): Promise<PNG | undefined> {
  const bytes = await host.readFile(path).catch((error: Error & { code?: string }) => {
    if (error.code !== "ENOENT") throw error;
  });
  try {
    return bytes ? PNG.sync.read(Buffer.from(bytes)) : undefined;
  } catch (error) {
    throw new Error(`toHaveScreenshot: ${quote(path)} is not a PNG picture`, { cause: error });
  }
}

function enlarged(picture: PNG, width: number, height: number): Buffer {
  const larger = new PNG({ width, height });
  PNG.bitblt(picture, larger, 0, 0, picture.width, picture.height, 0, 0);
  return larger.data;
}

/** The box around the pixels that pixelmatch has marked in red. */
function markedArea({ data, width, height }: PNG): string {
  const box = { left: width, top: height, right: 0, bottom: 0 };
  for (let index = 0; index < width * height; index++) {
    if (data[index * 4] !== 255 || data[index * 4 + 1] !== 0) continue;
    box.left = Math.min(box.left, index % width);
    box.right = Math.max(box.right, index % width);
    box.bottom = Math.floor(index / width);
    box.top = Math.min(box.top, box.bottom);
  }
  return `x ${box.left} to ${box.right}, y ${box.top} to ${box.bottom}`;
}

function compare(baseline: PNG, actual: PNG, options: ScreenshotAssertOptions): Difference | undefined {
  const { threshold = 0.1, maxDiffPixels, maxDiffPixelRatio } = options;
  const width = Math.max(baseline.width, actual.width);
  const height = Math.max(baseline.height, actual.height);
  const picture = new PNG({ width, height });
  const [before, now] = [baseline, actual].map((each) => enlarged(each, width, height));
  const count = pixelmatch(before!, now!, picture.data, width, height, { threshold });
  if (baseline.width !== actual.width || baseline.height !== actual.height)
    return {
      summary: `a size of ${actual.width}×${actual.height}, not ${baseline.width}×${baseline.height},`,
      picture,
    };
  const limits = [maxDiffPixels, maxDiffPixelRatio && maxDiffPixelRatio * width * height].filter(
    (limit) => limit !== undefined,
  );
  if (count <= (limits.length > 0 ? Math.min(...limits) : 0)) return undefined;
  return { summary: `${plural(count, "different pixel")}, within ${markedArea(picture)},`, picture };
}

export async function assertScreenshot(
  spec: LocatorSpec,
  [path, given = {}]: unknown[],
  negated: boolean,
  defaultTimeout: number,
): Promise<void> {
  if (typeof path !== "string" || !/\.png$/i.test(path)) {
    const got = typeof path === "string" ? quote(path) : describeType(path);
    throw new TypeError(`toHaveScreenshot takes the path of its baseline, such as "home.png", not ${got}`);
  }
  checkValue("toHaveScreenshot: the options", given, "object");
  const options: ScreenshotAssertOptions = { animations: "disabled", ...(given as object) };
  const { timeout = defaultTimeout } = options;
  // Above 1, any two pictures would be alike.
  for (const name of ["threshold", "maxDiffPixelRatio"] as const)
    if (options[name]! < 0 || options[name]! > 1) throw new RangeError(`toHaveScreenshot: ${name} is from 0 to 1`);
  const { host } = spec.tabs.session;
  const method = `${negated ? "not." : ""}toHaveScreenshot(${quote(path)})`;
  const rules = spec.steps.length === 0 && !spec.root ? PAGE_RULES : RULES;
  const untilFirst = { ...options, timeout: timeout && Math.max(timeout, FIRST_PICTURE_MS) };
  await callOn(spec, method, "read", [untilFirst, rules], async (progress, target) => {
    const baseline = await progress.race(readBaseline(host, path));
    if (!baseline && negated) throw new AssertionError(`${progress.title} has no baseline to differ from`);
    let previous: Buffer | undefined;
    let explain: Progress["explain"];
    // Each picture of an element sets an explanation of its own.
    using _explaining = disposable(() => (progress.explain = explain ?? progress.explain));
    await progress.retry(async (tries) => {
      const bytes = await capturePicture(progress, target, options);
      const isSteady = previous?.equals(bytes);
      previous = bytes;
      if (!baseline && isSteady) {
        const saved = await host.writeFile(path, bytes);
        throw new AssertionError(`${progress.title} had no baseline. This picture is now saved as it: ${saved}`);
      }
      if (!baseline) return { blocked: "had no baseline, and found no two pictures alike to save one" };
      if (isSteady) return { blocked: progress.status };
      const difference = compare(baseline, PNG.sync.read(bytes), options);
      if (Boolean(difference) === negated) return true;
      if (tries === 0) progress.restartDeadline(timeout);
      if (!difference) return { blocked: "kept finding no difference" };
      explain = async () => [
        `The picture now: ${await host.writeTemporaryFile("png", bytes)}`,
        `The difference, in red: ${await host.writeTemporaryFile("png", PNG.sync.write(difference.picture))}`,
        "If the change is meant, copy the former over the baseline.",
      ];
      return { blocked: `kept finding ${difference.summary}` };
    });
  });
}
