// Gives the API's classes the original's members, arguments, options and selectors.
import { Browser } from "../api/browser.ts";
import { addMembers } from "../api/classes.ts";
import { create } from "../api/factory.ts";
import { ElementBase } from "../api/locator/element-base.ts";
import { FORCE } from "../api/option-schemas.ts";
import { FrameBase } from "../api/page/frame-base.ts";
import { Mouse } from "../api/page/input.ts";
import { Page } from "../api/page/page.ts";
import { checkValue } from "../core/options.ts";
import type { Step } from "../core/selectors/locator-steps.ts";
import { addedEngines, parseEngine } from "../core/selectors/selector-parser.ts";
import { quote } from "../core/text.ts";
import { callOn, ignoredOptions, SPEC, titleOf } from "../session/locator-spec.ts";
import type { Session } from "../session/session.ts";
import { listTabs } from "../tab/tab.ts";
import type { TabFrame } from "../tab/frame.ts";
import { append } from "./append.ts";
import { OriginalBrowser, OriginalPage } from "./members.ts";
import { acceptMouseTargets, OriginalMouse } from "./mouse.ts";

const IGNORED_OPTIONS = ["label", "includeActionMarks", "includeStableLocator", "raw", "idleMs"];

function parseLoc(body: string): Step {
  const [, form, rest = ""] = /^(css|role|href):(.+)$/s.exec(body) ?? [];
  if (!form) throw new SyntaxError("loc= takes css:…, role:… or href:…");
  return form === "href" ? { kind: "href", part: rest } : parseEngine(form, rest);
}

function frameOfTarget(session: Session, targetId: unknown): TabFrame | undefined {
  if (typeof targetId !== "string" || !/^[\dA-F]{32}$/.test(targetId)) return undefined;
  const [frame] = session.spaceTabs.flatMap((tab) =>
    tab.id === targetId ? tab.mainFrame : tab.frames().filter(({ id }) => id === targetId),
  );
  if (frame) return frame;
  throw new Error(`page.evaluate: tab not found in this space: ${quote(targetId)}\n${listTabs(session.spaceTabs)}`);
}

/* oxlint-disable typescript/unbound-method -- each is called with the `this` of its replacement */

/** After a string, `evaluate` takes the id of the tab or frame to run it in. */
function acceptTargetId(): void {
  const { evaluate } = FrameBase.prototype;
  FrameBase.prototype.evaluate = async function (this: FrameBase, fn, arg, ...tooMany) {
    const { tabs } = this[SPEC];
    const frame = typeof fn === "string" ? frameOfTarget(tabs.session, arg) : undefined;
    const source = frame ? create.frame(tabs.fixedTo(frame.tab), frame) : this;
    return await evaluate.bind(source)(fn, frame ? undefined : arg, ...tooMany);
  };
}

/** `fill(text, { clearFirst: false })` adds to what the field holds. */
function acceptClearFirst(): void {
  const { fill } = ElementBase.prototype;
  ElementBase.prototype.fill = async function (this: ElementBase, text, given) {
    if (typeof text !== "string" || !Object.hasOwn(given ?? {}, "clearFirst"))
      return await fill.call(this, text, given);
    const { clearFirst = true, ...options } = given as typeof given & { clearFirst?: boolean };
    checkValue(`${titleOf(this[SPEC], "fill")}: option "clearFirst"`, clearFirst, "boolean");
    if (clearFirst) return await fill.call(this, text, options);
    await callOn(this[SPEC], "fill", "input", [options, FORCE], (progress, target) =>
      append(progress, target, text, options.force),
    );
  };
}

/** Comes before `defineApi`, which wraps the members that are there by then. */
export function extendApi(): void {
  addMembers(Page.prototype, OriginalPage.prototype);
  addMembers(Browser.prototype, OriginalBrowser.prototype);
  addMembers(Mouse.prototype, OriginalMouse.prototype);
  acceptMouseTargets();
  acceptTargetId();
  acceptClearFirst();
  addedEngines.set("loc", parseLoc);
  for (const name of IGNORED_OPTIONS) ignoredOptions.add(name);
}
