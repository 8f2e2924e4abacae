import { megabytes, LIMITS } from "../core/limits.ts";
import { checkOptions } from "../core/options.ts";
import type { HarOptions } from "../session/recording/har.ts";
import { TabPart, TABS } from "./tab-part.ts";
import { type Undoable, undoable } from "./undoable.ts";

export interface TracingOptions {
  /** A picture after each step that may change the page. True by default. */
  screenshots?: boolean;
  /** What the viewer calls the trace. */
  title?: string;
  /** Taken and ignored: a trace has no copies of the DOM, and no sources. */
  snapshots?: boolean;
  sources?: boolean;
  name?: string;
}

/** Records the steps of a space's scripts, across calls, for Playwright's trace viewer. */
export class Tracing extends TabPart {
  /**
   * Starts a trace. It goes on in later calls, until `stop`.
   * @example await page.context().tracing.start(); await page.reload(); await page.context().tracing.stop({ path: "trace.zip" });
   */
  async start(options?: TracingOptions): Promise<void> {
    checkOptions("tracing.start", options, {
      screenshots: "boolean",
      snapshots: "boolean",
      sources: "boolean",
      title: "string",
      name: "string",
    });
    const { session } = this[TABS];
    const value = { screenshots: options?.screenshots ?? true, title: options?.title ?? options?.name };
    await this[TABS].inSpace("tracing.start", {}, async ({ title }, { id: spaceId, settings }) => {
      if (settings.tracing) throw new Error(`${title}: Tracing has been already started`);
      const { headerLine } = await import("../session/recording/tracer.ts");
      await session.connection.send("Ego.trace", { spaceId, action: "start", lines: [headerLine(value)] });
      await session.setUp({ spaceId }, { key: "tracing", commands: [], value });
    });
  }

  /** Ends the trace, and saves it as a zip. Without a path, it is dropped. */
  async stop(options?: { path?: string }): Promise<void> {
    checkOptions("tracing.stop", options, { path: "string" });
    const { session } = this[TABS];
    await this[TABS].inSpace("tracing.stop", { timeout: 60_000 }, async ({ title }, { id: spaceId, settings }) => {
      if (!settings.tracing) throw new Error(`${title}: Must start tracing before stopping`);
      const { data = "", isCut } = await session.connection.send("Ego.trace", { spaceId, action: "read" });
      // It is kept until it is saved, so that a bad path loses nothing.
      if (options?.path !== undefined)
        await session.host.writeFile(options.path, await (await import("../session/recording/zip.ts")).zipTrace(data));
      if (isCut)
        session.host.note(`the trace lacks its last steps: it reached the limit of ${megabytes(LIMITS.traceBytes)}`);
      await Promise.all([
        session.connection.send("Ego.trace", { spaceId, action: "stop" }),
        session.setUp({ spaceId }, { key: "tracing", commands: [], value: false }),
      ]);
    });
  }

  /**
   * Records the requests of the space's pages, in later calls too, until `stopHar`. Secrets, typed passwords, cookies
   * and tokens are masked.
   * @example await page.context().tracing.startHar("run.har"); await page.reload(); await page.context().tracing.stopHar();
   */
  async startHar(path: string, options?: HarOptions): Promise<Undoable> {
    await this[TABS].inSpace("tracing.startHar", {}, async ({ title }, { id: spaceId }) => {
      const { startHar } = await import("../session/recording/har.ts");
      if (!(await startHar(title, this[TABS], { scope: { spaceId }, name: "tracing", path }, options)))
        throw new Error(`${title}: HAR recording has already been started. stopHar() ends it.`);
    });
    return undoable(() => this.stopHar());
  }

  /** Saves the HAR at the path that `startHar` was given. */
  async stopHar(): Promise<void> {
    const { session } = this[TABS];
    await this[TABS].inSpace("tracing.stopHar", { timeout: 60_000 }, async ({ title }, { id: spaceId }) => {
      const hars = await session.connection.send("Ego.stopHar", { spaceId, name: "tracing" });
      if (hars.length === 0)
        throw new Error(
          `${title}: HAR recording has not been started in this space, or was lost when the browser stopped`,
        );
      await session.saveHars(hars);
    });
  }
}
