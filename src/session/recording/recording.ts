import { delay, settlesWithin } from "../../core/duration.ts";
import { ignore } from "../../core/errors.ts";
import type { Progress } from "../../core/progress.ts";
import { confinedError } from "../../system/file-fence.ts";
import type { Tab } from "../../tab/tab.ts";
import type { Session } from "../session.ts";
import { Mp4File } from "./mp4-file.ts";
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

/** One run of `page.screencast`. It stays with its tab. */
export class Recording {
  readonly #session: Session;
  readonly #tab: Tab;
  readonly #file: WebmFile | Mp4File | undefined;
  readonly #frames: Disposable;
  readonly #ticking: NodeJS.Timeout;

  private constructor(
    session: Session,
    tab: Tab,
    file: WebmFile | Mp4File | undefined,
    onFrame: ScreencastOptions["onFrame"],
  ) {
    this.#session = session;
    this.#tab = tab;
    this.#file = file;
    const webm = file instanceof WebmFile ? file : undefined;
    // Pending writes hold the call open, so feeding an encoder that cannot keep up would never let it end.
    this.#ticking = setInterval(() => webm?.isBehind || void webm?.advance(), 1000).unref();
    this.#frames = tab.events.listen(({ method, params }) => {
      if (method !== "Page.screencastFrame") return;
      const { timestamp = Date.now() / 1000, deviceWidth, deviceHeight } = params.metadata;
      const data = Buffer.from(params.data, "base64");
      const frame = { data, timestamp: timestamp * 1000, viewportWidth: deviceWidth, viewportHeight: deviceHeight };
      // Chrome sends the next frame only after this acknowledgement, so it keeps the encoder's pace.
      void Promise.all([webm?.advance(data), Promise.resolve(frame).then(onFrame)]).then(() =>
        tab.connection.post("Page.screencastFrameAck", { sessionId: params.sessionId }, tab.sessionId ?? "asleep"),
      );
    });
    session.endings.add(this.#endWithScript);
    if (onFrame) session.holds.add(this);
  }

  static async start(progress: Progress, session: Session, tab: Tab, options: ScreencastOptions): Promise<Recording> {
    checkScreencast(progress.title, options);
    const { path, onFrame, quality = 90, fps = 25 } = options;
    const { w, h } = await tab.mainFrame.call(progress, "metrics");
    const scale = Math.min(1, DEFAULT_SIDE / Math.max(w, h));
    const wanted = options.size ?? { width: w * scale, height: h * scale };
    // The codec takes even sizes only.
    const width = Math.max(2, wanted.width & ~1);
    const height = Math.max(2, wanted.height & ~1);
    let file: WebmFile | Mp4File | undefined;
    if (path && /webm$/i.test(path) && session.welcome.isConfined)
      throw confinedError("a .webm file needs the program ffmpeg. Record to an .mp4 file.");
    if (path && /webm$/i.test(path)) file = new WebmFile(progress.title, path, { width, height }, fps);
    else if (path) {
      file = new Mp4File(session.host, tab, path);
      await file.start(progress.title, { maxWidth: width, maxHeight: height, frameRate: fps });
    }
    const recording = new Recording(session, tab, file, onFrame);
    try {
      const format = { format: "jpeg", quality, maxWidth: width, maxHeight: height } as const;
      if (onFrame || file instanceof WebmFile)
        await tab.mainFrame.inWorld(progress, "isolated", (world) => world.send("Page.startScreencast", format));
    } catch (error) {
      await recording.stop().catch(ignore);
      throw error;
    }
    return recording;
  }

  async stop(): Promise<void> {
    this.#session.endings.delete(this.#endWithScript);
    this.#session.holds.delete(this);
    clearInterval(this.#ticking);
    this.#frames[Symbol.dispose]();
    this.#tab.send("Page.stopScreencast").catch(ignore);
    const file = this.#file;
    if (!file) return;
    // What the script did last may not have been drawn yet.
    const last = this.#tab.dialog ? undefined : this.#tab.send("Page.captureScreenshot", { format: "jpeg" });
    const drawn = last?.then(async ({ data }) => {
      if (file instanceof WebmFile) void file.advance(Buffer.from(data, "base64"));
      else await delay(LAST_FRAME_SHOWN_MS);
    });
    if (drawn) await settlesWithin(drawn, LAST_FRAME_PATIENCE_MS);
    await file.finish();
  }

  readonly #endWithScript = async (): Promise<void> => {
    await this.stop();
    if (this.#file) this.#session.host.note(`the recording ended with the script, and is in ${this.#file.path}`);
  };
}
