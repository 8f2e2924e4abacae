// Ties the public classes together, and sends their calls through the instrumentation.
import { INSPECT } from "../core/text.ts";
import { instrument } from "../session/instrumentation.ts";
import type { Session } from "../session/session.ts";
import type { TabSet } from "../session/tab-set.ts";
import type { TabFrame } from "../tab/frame.ts";
import { Browser } from "./browser.ts";
import { CDPSession } from "./cdp-session.ts";
import { Clock } from "./clock.ts";
import { BrowserContext } from "./context.ts";
import { Emitter } from "./emitter.ts";
import { create } from "./factory.ts";
import { FrameLocator } from "./locator/frame-locator.ts";
import { ElementHandle, HandleBase, JSHandle } from "./locator/handles.ts";
import { Locator } from "./locator/locator.ts";
import { SelectorQueries } from "./locator/selector-queries.ts";
import { APIRequestContext, APIResponse } from "./network/api-request.ts";
import { Request } from "./network/request.ts";
import { Response } from "./network/response.ts";
import { Route } from "./network/route.ts";
import { WebSocket } from "./network/web-socket.ts";
import { ConsoleMessage } from "./page/console-message.ts";
import { Dialog } from "./page/dialog.ts";
import { Download } from "./page/download.ts";
import { FileChooser } from "./page/file-chooser.ts";
import { FrameBase } from "./page/frame-base.ts";
import { Frame } from "./page/frame.ts";
import { Keyboard, Mouse, Touchscreen } from "./page/input.ts";
import { PageActivity } from "./page/page-activity.ts";
import { Page } from "./page/page.ts";
import { Screencast } from "./page/screencast.ts";
import { selectorActions } from "./page/selector-actions.ts";
import { WebStorage } from "./page/web-storage.ts";
import { WebMCP } from "./page/webmcp.ts";
import { Worker } from "./page/worker.ts";
import { Secret } from "./secret.ts";
import { TabControls } from "./tab-controls.ts";
import { TaskSpaces } from "./task-spaces.ts";
import { Tracing } from "./tracing.ts";
import { withUnsupported } from "./unsupported.ts";

/** Each class whose calls reach the browser. */
export const CLASSES = {
  Page,
  Locator,
  Browser,
  TaskSpaces,
  BrowserContext,
  Frame,
  FrameLocator,
  ElementHandle,
  JSHandle,
  Keyboard,
  Mouse,
  Touchscreen,
  Request,
  Response,
  Route,
  Dialog,
  Download,
  FileChooser,
  APIRequestContext,
  WebSocket,
  WebStorage,
  WebMCP,
  Screencast,
  Tracing,
  CDPSession,
  Clock,
  Worker,
};
/** What an instance is called in logs, unless that is its class's name with a small first letter. */
const VARIABLES: Record<string, string> = {
  BrowserContext: "context",
  JSHandle: "jsHandle",
  Request: "pageRequest",
  APIRequestContext: "request",
  WebMCP: "webmcp",
  CDPSession: "cdpSession",
};
/** `kindOf` tells these by their names, since the build shortens those of the classes themselves. */
const NAMED = { Page, Locator, Browser, TaskSpaces, Frame, FrameLocator, ElementHandle, JSHandle };
const PRINTED_AS_JSON = [
  Locator,
  Frame,
  Request,
  Response,
  APIResponse,
  Dialog,
  Download,
  ConsoleMessage,
  Worker,
  Secret,
];

function printAsJson(this: { toJSON(): unknown }): unknown {
  return this.toJSON();
}

const pages = new WeakMap<TabSet, Page>();
const contexts = new WeakMap<TabSet, BrowserContext>();
const browsers = new WeakMap<Session, Browser>();
const frames = new WeakMap<TabSet, Map<TabFrame | undefined, Frame>>();

/** Copies the members that a prototype does not have yet. */
export function addMembers(target: object, ...sources: object[]): void {
  for (const source of sources)
    for (const key of Reflect.ownKeys(source).filter((each) => !Object.hasOwn(target, each)))
      Object.defineProperty(target, key, Object.getOwnPropertyDescriptor(source, key)!);
}

export function defineApi(): void {
  Object.assign(create, {
    page: (tabs) => pages.getOrInsertComputed(tabs, () => new Page(tabs)),
    context: ({ context }) => contexts.getOrInsertComputed(context, () => new BrowserContext(context)),
    browser: (session) => browsers.getOrInsertComputed(session, () => new Browser(session)),
    frame(tabs, given) {
      const frame = given === tabs.tab?.mainFrame ? undefined : given;
      const known = frames.getOrInsert(tabs, new Map<TabFrame | undefined, Frame>());
      return known.getOrInsertComputed(frame, () => new Frame({ tabs, frame, steps: [], label: "frame" }));
    },
    locator: (spec) => new Locator(spec),
    frameLocator: (iframe) => new FrameLocator(iframe),
    handle: (tabs, handle) => (handle.isElement ? create.element(tabs, handle) : new JSHandle(tabs, handle)),
    worker: (tabs, tab, state) => Worker.of(tabs, tab, state),
    element: (tabs, root) => new ElementHandle({ tabs, frame: root.frame, root, steps: [], label: "elementHandle" }),
  } satisfies typeof create);
  addMembers(FrameBase.prototype, selectorActions);
  addMembers(Page.prototype, PageActivity.prototype, TabControls.prototype, Emitter.prototype);
  addMembers(ElementHandle.prototype, SelectorQueries.prototype, HandleBase.prototype);
  for (const [type, { prototype }] of Object.entries(CLASSES)) {
    instrument(VARIABLES[type] ?? type[0]!.toLowerCase() + type.slice(1), prototype);
    withUnsupported(type, prototype);
  }
  for (const [value, { prototype }] of Object.entries(NAMED))
    Object.defineProperty(prototype, Symbol.toStringTag, { value });
  for (const { prototype } of PRINTED_AS_JSON) Object.defineProperty(prototype, INSPECT, { value: printAsJson });
}
