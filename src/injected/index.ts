// Runs in an isolated world of every document, where the page's changes to built-ins do not reach.
import * as calls from "./calls.ts";
import { watchAlerts } from "./alerts.ts";
import { watchPasswordFields } from "./dom/states.ts";
import { forgetHistory, keepHistory } from "./history.ts";
import { listenToHooks } from "./hooks.ts";
import { listenToTyping } from "./input/actionability.ts";
import { listenToClipboard } from "./input/clipboard.ts";
import { listenToKeys } from "./input/focus-guard.ts";
import { areScriptsEnabled, listenToPointer } from "./input/hit-target.ts";
import { listenForLongText } from "./input/long-text.ts";
import { listenForRejectedInput } from "./input/rejected-input.ts";
import { listenForEntries } from "./input/unsent-entries.ts";
import { listenForWall } from "./walls.ts";

let awaitsLoad = false;

/** `document.open()` removes all listeners, so this runs again after it. */
function listen(): void {
  listenToPointer();
  listenToTyping();
  listenForRejectedInput();
  listenToKeys();
  listenForEntries();
  listenForLongText();
  listenToClipboard();
  listenToHooks();
  listenForWall();
  watchAlerts();
  keepHistory();
}

function write(html: string): void {
  document.open();
  forgetHistory();
  listen();
  // A written document is "complete" before its images have loaded.
  awaitsLoad = areScriptsEnabled();
  addEventListener("load", () => (awaitsLoad = false), { once: true });
  document.write(html);
  document.close();
}

function hasLoaded(state: string): boolean {
  return (document.readyState === "complete" && !awaitsLoad) || (state !== "load" && document.readyState !== "loading");
}

const api = { ...calls, write, hasLoaded };

export type InjectedApi = typeof api;

// The name differs between builds, so a script never calls into another build's code.
Object.assign(globalThis, { [`ego${BUILD_ID}`]: api });
listen();
watchPasswordFields();
