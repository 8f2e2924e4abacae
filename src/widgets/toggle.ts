// Checkboxes, switches and radio buttons.
import { clickAction, type PointerOptions, tryPointer } from "../actions/pointer.ts";
import { ignoreContextLost } from "../cdp/errors.ts";
import { type Blocked, isBlocked, NOT_VISIBLE } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import type { AxNode } from "../injected/aria/accessible-name.ts";
import type { Toggle } from "../injected/input/toggle.ts";
import { readAxNodes } from "../query/accessibility-tree.ts";
import { type Target, withElement } from "../query/resolve.ts";
import type { PageElement } from "../tab/world.ts";
import { confirmValue, hasSentRequest, type Reading, stillThere } from "./driver.ts";

export async function readToggle(element: PageElement): Promise<Toggle | Blocked> {
  const toggle = await element.call("checked");
  if (!("customId" in toggle)) return toggle;
  const control = element.world.element(toggle.customId);
  const [{ role = "", states }] = (await readAxNodes(element.world, [await control.backendNodeId()])) as [AxNode];
  const hasRole = /^(switch|(menuitem)?(checkbox|radio))$/.test(role);
  const isTold = hasRole && (await control.call("attribute", "role")) === null;
  const drawn = !isTold && (await element.world.call("widgets.readDrawnToggle", control.id));
  if (drawn) return { ...drawn, mixed: false };
  if (hasRole)
    return { checked: states.checked === true, mixed: states.checked === "mixed", isRadio: role === "radio" };
  const shown = await control.call("preview");
  if (isBlocked(shown)) return shown;
  // The tree knows nothing of what is hidden.
  if (role === "" && (await control.call("isVisible")) !== true) return NOT_VISIBLE;
  throw new Error(`Not a checkbox or radio button: ${shown}`);
}

/** Its value is the place of what is checked in its group, or -1. A checkbox is a group of one. */
function placeOf({ checked, group }: Toggle): number {
  return checked ? (group?.own ?? 0) : (group?.checked ?? -1);
}

function toggleWidget(element: PageElement, target: Target, options: PointerOptions): Reading<number> {
  const look = async (): Promise<Toggle | undefined> => {
    const current = await stillThere(element, target);
    const state = current && (await readToggle(current));
    return isBlocked(state) ? undefined : state;
  };
  return {
    read: () => look().then((state) => state && placeOf(state)),
    async restore(place) {
      const id = (await look())?.group?.ids[place];
      if (id !== undefined) await tryPointer(element.world.element(id), clickAction({}), { force: options.force }, 0);
    },
    isSame: (shown, wanted) => shown === wanted,
    describe: (place) => (place === -1 ? "no choice" : `choice ${place + 1} of its group`),
    explain: () => "Clicking the checkbox did not change its state, or the page changed it back",
  };
}

/** `successor` finds the control again if the page draws it anew. */
export async function setChecked(
  progress: Progress,
  target: Target,
  wanted: boolean,
  options: PointerOptions,
  successor = target,
): Promise<void> {
  const attempt = async (element: PageElement, tries: number): Promise<Blocked | undefined> => {
    const before = await readToggle(element);
    if (isBlocked(before)) return before;
    if (before.checked === wanted) return undefined;
    if (before.isRadio && !wanted)
      throw new Error(`${progress.title}: Cannot uncheck radio button; check another one of its group`);
    const since = Date.now();
    let point = await tryPointer(element, clickAction({}), options, tries);
    const coverId = isBlocked(point) && (await element.world.call("widgets.coverOf", element.id));
    if (coverId) point = await tryPointer(element.world.element(coverId), clickAction({}), options, tries);
    if (isBlocked(point)) return point;
    const { tab } = element.frame;
    if (options.trial || tab.dialog || tab.closed) return undefined;
    const isFinal =
      element.world.isCurrent &&
      (await element.call("isFinallyChecked", wanted, Date.now() - since).catch(ignoreContextLost));
    if (isFinal === true && !hasSentRequest(element, since)) return undefined;
    const change = { before: before.isRadio && !before.group ? undefined : placeOf(before), since };
    const place = wanted ? placeOf({ ...before, checked: true }) : -1;
    // The new document may have its group in another order.
    const read = async (control: PageElement): Promise<number | undefined> => {
      const now = await readToggle(control);
      if (isBlocked(now)) return undefined;
      return now.checked ? placeOf({ ...before, checked: true }) : -1;
    };
    const widget = { ...toggleWidget(element, successor, options), afterLoad: { identity: before.identity, read } };
    await confirmValue(element, widget, place, change);
    return undefined;
  };
  await withElement(progress, target, attempt, { first: () => ({ name: "checked", args: [] }), withInput: true });
}
