// Writes public calls in the format of Playwright's trace viewer.
import { resultWithin } from "../../core/duration.ts";
import type { Size } from "../../core/shared/geometry.ts";
import { DEFAULT_VIEWPORT } from "../../protocol/messages.ts";
import type { Tab, TabOwner } from "../../tab/tab.ts";
import { settingOf } from "../emulation.ts";
import type { ApiCall } from "../instrumentation.ts";

export interface TraceSettings {
  screenshots: boolean;
  title?: string;
}

/** What the step log and traces need of a session. */
export interface RecordedSession extends TabOwner {
  readonly spaceId: number | undefined;
  readonly currentTab: Tab | undefined;
}

const PICTURE_PATIENCE_MS = 1500;
/** These change what the page shows, so a picture follows each. */
const SHOWS_CHANGE =
  /\.(goto|reload|goBack|goForward|setContent|openOrReuseTab|(dbl)?click|tap|hover|fill|clear|press\w*|type|paste|(un)?check|set(Checked|InputFiles)|selectOption|drag\w*|wheel|look|settle|waitFor\w*)$|^expect\./;

export function headerLine({ title }: TraceSettings): string {
  const now = Date.now();
  const options = { viewport: DEFAULT_VIEWPORT };
  return JSON.stringify({
    version: 8,
    type: "context-options",
    origin: "library",
    browserName: "chromium",
    platform: Deno.build.os,
    sdkLanguage: "javascript",
    wallTime: now,
    monotonicTime: now,
    title,
    options,
  });
}

async function pictureLine(tab: Tab, timestamp: number): Promise<string[]> {
  if (tab.dialog || tab.closed || !tab.sessionId) return [];
  const shot = await resultWithin(
    tab.send("Page.captureScreenshot", { format: "jpeg", quality: 60 }),
    PICTURE_PATIENCE_MS,
  );
  const size = settingOf<Size>({ tab, session: tab.session, spaceId: tab.spaceId }, "viewport") ?? DEFAULT_VIEWPORT;
  const frame = {
    type: "screencast-frame",
    pageId: `page@${tab.id}`,
    ...size,
    timestamp,
    frameSwapWallTime: timestamp,
  };
  return shot ? [JSON.stringify({ ...frame, data: shot.data })] : [];
}

export async function traceCall(
  session: RecordedSession,
  spaceId: number,
  { screenshots }: TraceSettings,
  call: ApiCall,
): Promise<void> {
  const { name, startedAt, outcome, progress, line } = call;
  const tab = call.tab ?? session.currentTab;
  const callId = `call@${crypto.randomUUID().slice(0, 13)}`;
  const endTime = Date.now();
  const params = { ...(progress?.element && { element: progress.element.description }), ...(line && { line }) };
  // The viewer reads braces in a title as the names of parameters.
  const title = call.code.replaceAll("{", "｛").replaceAll("}", "｝");
  const error = outcome!.ok ? undefined : { name: (outcome!.error as Error)?.name, message: call.loggedError };
  const events = [
    {
      type: "before",
      callId,
      startTime: startedAt,
      title,
      class: name.split(".")[0],
      method: name.split(".").at(-1),
      params,
      pageId: tab && `page@${tab.id}`,
    },
    { type: "after", callId, endTime, error },
  ];
  const picture = screenshots && tab && (error || SHOWS_CHANGE.test(name)) ? await pictureLine(tab, endTime) : [];
  session.connection.post("Ego.trace", {
    spaceId,
    lines: [...events.map((event) => JSON.stringify(event)), ...picture],
  });
}
