import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ignore } from "../../core/errors.ts";
import type { Size } from "../../core/shared/geometry.ts";
import { confinedError } from "../../system/file-fence.ts";

/** A WebM file that ffmpeg makes of JPEG frames. Chrome sends one only on a change, so each is repeated until the next. */
export class WebmFile {
  readonly path: string;
  readonly #fps: number;
  readonly #ffmpeg: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #started = performance.now();
  #shown: Uint8Array | undefined;
  #count = 0;

  constructor(title: string, path: string, { width, height }: Size, fps: number) {
    this.path = resolve(path);
    this.#fps = fps;
    const fit = `scale=${width}:${height}:force_original_aspect_ratio=decrease,pad=${width}:${height}:-1:-1:gray`;
    const args = [
      ...`-loglevel error -f image2pipe -c:v mjpeg -framerate ${fps} -probesize 32 -i pipe:0 -vf ${fit}`.split(" "),
      ..."-an -c:v libvpx -pix_fmt yuv420p -crf 8 -b:v 2M -deadline realtime -speed 8 -f webm -y".split(" "),
      `file:${this.path}`,
    ];
    try {
      this.#ffmpeg = new Deno.Command("ffmpeg", { args, stdin: "piped", stdout: "null", stderr: "piped" }).spawn();
    } catch (error) {
      if (error instanceof Deno.errors.NotCapable)
        throw confinedError("a .webm file needs ffmpeg, and a script starts no program. Record an .mp4");
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      const advice = "Record an .mp4, or install it: apt-get install ffmpeg, or brew install ffmpeg";
      throw new Error(`${title} needs ffmpeg on PATH. ${advice}`, { cause: error });
    }
    this.#ffmpeg.unref();
    this.#input = this.#ffmpeg.stdin.getWriter();
    try {
      // ffmpeg opens the file only once it has a frame, too late to tell of a bad path.
      mkdirSync(dirname(this.path), { recursive: true });
      Deno.openSync(this.path, { create: true, write: true }).close();
    } catch (error) {
      this.#input.close().catch(ignore);
      throw error;
    }
  }

  /** Whether ffmpeg has yet to take in frames that it was given. */
  get isBehind(): boolean {
    return (this.#input.desiredSize ?? 0) <= 0;
  }

  /** Brings the video up to now, and shows `next` from here on. It resolves once ffmpeg has taken that in. */
  async advance(next = this.#shown): Promise<void> {
    const frame = this.#shown ?? next;
    this.#shown = next;
    const due = ((performance.now() - this.#started) / 1000) * this.#fps;
    const writes: Promise<void>[] = [];
    for (; frame && this.#count < due; this.#count++) writes.push(this.#input.write(frame));
    // If ffmpeg has ended, `finish` says why.
    await Promise.all(writes).catch(ignore);
  }

  /** Gives its absolute path. */
  async finish(): Promise<string> {
    this.#ffmpeg.ref();
    const ended = Promise.all([this.#ffmpeg.status, new Response(this.#ffmpeg.stderr).text()]);
    await this.advance();
    // The last picture stays long enough to be seen.
    for (let count = 0; this.#shown && count < this.#fps / 2; count++) this.#input.write(this.#shown).catch(ignore);
    await this.#input.close().catch(ignore);
    const [{ success }, complaint] = await ended;
    if (!this.#shown) throw new Error(`The page drew nothing, so ${this.path} is not a video`);
    if (!success) throw new Error(`ffmpeg could not write ${this.path}: ${complaint.trim().slice(-500)}`);
    return this.path;
  }
}
