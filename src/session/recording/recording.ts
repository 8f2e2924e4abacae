import { delay, settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { Progress } from "../../core/progress.ts";
import { confinedError } from "../../system/file-fence.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Session } from "../session.ts";
import { startMp4 } from "./mp4-file.ts";
import { WebmFile } from "./webm-file.ts";

export interface ScreencastOptions {
  /** An `.mp4` file, or a `.webm` file, which needs `ffmpeg` on PATH. */
  path?: string;
  /** Gets each frame as a JPEG. */
  onFrame?: (frame: { data: Buffer; timestamp: number; viewportWidth: number; viewportHeight: number }) => unknown;
  /** By default, the viewport scaled down to fit 800 pixels. */
  size?: { width: number; height: number };
  /** Of each JPEG frame, from 0 to 100; 90 by default. */
  quality?: number;
  /** 25 by default. */
  fps?: number;
}

const DEFAULT_SIDE = 800;
const LAST_FRAME_PATIENCE_MS = 3000;
const LAST_FRAME_SHOWN_MS = 250;

function checkScreencast(title: string, { path, onFrame, size, quality = 90, fps = 25 }: ScreencastOptions): void {
  const isWithin = (value: number, least: number, most: number): boolean =>
    Number.isInteger(value) && value >= least && value <= most;
  if (path === undefined ? !onFrame : !/\.(mp4|webm)$/i.test(path))
    throw new TypeError(`${title} needs a path that ends in .mp4 or .webm`);
  if (!isWithin(quality, 0, 100)) throw new TypeError(`${title}: quality is a whole number from 0 to 100`);
  if (!isWithin(fps, 1, 60)) throw new TypeError(`${title}: fps is a whole number from 1 to 60`);
  if (size && !(isWithin(size.width, 2, 8000) && isWithin(size.height, 2, 8000)))
    throw new TypeError(`${title}: size is { width, height }, each a whole number from 2 to 8000`);
}

export interface Recording {
  stop(): Promise<unknown>;
}

/** One run of `page.screencast`. It stays with its tab. */
export async function startRecording(
  progress: Progress,
  session: Session,
  tab: Tab,
  options: ScreencastOptions,
): Promise<Recording> {
  const { title } = progress;
  checkScreencast(title, options);
  const { path, onFrame, quality = 90, fps = 25 } = options;
  const { w, h } = await tab.mainFrame.call(progress, "metrics");
  const scale = Math.min(1, DEFAULT_SIDE / Math.max(w, h));
  const wanted = options.size ?? { width: w * scale, height: h * scale };
  // The codec takes even sizes only.
  const width = Math.max(2, wanted.width & ~1);
  const height = Math.max(2, wanted.height & ~1);
  const isWebm = path && /webm$/i.test(path);
  if (isWebm && session.welcome.isConfined)
    throw confinedError("a .webm file needs the program ffmpeg. Record to an .mp4 file.");
  const webm = isWebm ? new WebmFile(title, path, { width, height }, fps) : undefined;
  const bounds = { maxWidth: width, maxHeight: height };
  const file = path ? (webm ?? (await startMp4(title, tab, path, { ...bounds, frameRate: fps }))) : undefined;

  // Pending writes hold the call open, so feeding an encoder that cannot keep up would never let it end.
  const ticking = setInterval(() => webm?.isBehind || void webm?.advance(), 1000).unref();
  const frames = tab.events.listen(({ method, params }) => {
    if (method !== "Page.screencastFrame") return;
    const { timestamp = Date.now() / 1000, deviceWidth, deviceHeight } = params.metadata;
    const data = Buffer.from(params.data, "base64");
    const frame = { data, timestamp: timestamp * 1000, viewportWidth: deviceWidth, viewportHeight: deviceHeight };
    // Chrome sends the next frame only after this acknowledgement, so it keeps the encoder's pace.
    void Promise.all([webm?.advance(data), Promise.resolve(frame).then(onFrame)]).then(() =>
      tab.connection.post("Page.screencastFrameAck", { sessionId: params.sessionId }, tab.sessionId ?? "asleep"),
    );
  });

  /** Gives the file's path. */
  async function stop(): Promise<string | undefined> {
    session.endings.delete(endWithScript);
    session.holds.delete(frames);
    clearInterval(ticking);
    frames[Symbol.dispose]();
    tab.send("Page.stopScreencast").catch(ignore);
    if (!file) return undefined;
    // What the script did last may not have been drawn yet.
    const last = tab.dialog ? undefined : tab.send("Page.captureScreenshot", { format: "jpeg" });
    const drawn = last?.then(async ({ data }) => {
      if (webm) void webm.advance(Buffer.from(data, "base64"));
      else await delay(LAST_FRAME_SHOWN_MS);
    });
    if (drawn) await settlesWithin(drawn, LAST_FRAME_PATIENCE_MS);
    return await file.finish();
  }

  async function endWithScript(): Promise<void> {
    const saved = await stop();
    if (saved) session.host.note(`the recording ended with the script, and is in ${saved}`);
  }

  session.endings.add(endWithScript);
  if (onFrame) session.holds.add(frames);
  try {
    const format = { format: "jpeg", quality, ...bounds } as const;
    if (onFrame || webm)
      await tab.mainFrame.inWorld(progress, "isolated", (world) => world.send("Page.startScreencast", format));
  } catch (error) {
    await stop().catch(ignore);
    throw error;
  }
  return { stop };
}
