// Opens a site's menus on the way to a link that a click has named, as a person would.
import { isBlocked } from "../core/blocked.ts";
import type { Progress } from "../core/progress.ts";
import { quote } from "../core/text.ts";
import type { MenuOpener } from "../injected/on-demand/diagnosis/closed-menus.ts";
import { findOne, type Target } from "../query/find.ts";
import { networkWork, settle } from "../tab/settle.ts";
import { clickAction, HOVER, type PointerAction, tryPointer } from "./pointer.ts";

const MOST_LEVELS = 3;
const OPENING_MS = 1500;

/** Says whether it has tried. It waits for a page at rest, on which the name may yet appear by itself. */
export async function openMenusTo(progress: Progress, target: Target): Promise<boolean> {
  const { frame, steps } = target;
  const [step, other] = steps;
  if (step?.kind !== "control" || other || target.root) return false;
  const { name, within } = step;
  if (!("text" in name) || (within && !("text" in within))) return false;
  const world = await frame.world(progress);
  const next = async (): Promise<MenuOpener | undefined> => {
    const menus = await world.call("diagnosis.menusTo", name.text, within?.text);
    return menus.length === 1 ? menus[0] : undefined;
  };
  if (networkWork(frame.tab) || (await world.call("pendingWork")) || !isBlocked(await findOne(progress, target)))
    return false;
  const opens = async ({ id }: MenuOpener, action: PointerAction): Promise<boolean> => {
    const point = await frame.tab.withInput(progress, () => tryPointer(world.element(id), action, {}, 0));
    if (isBlocked(point)) return false;
    await settle(progress, frame.tab, { limitMs: OPENING_MS, staleAfterMs: OPENING_MS });
    return (await next())?.id !== id;
  };
  const opened: string[] = [];
  for (let menu = await next(); menu && opened.length < MOST_LEVELS; menu = await next()) {
    if (!(await opens(menu, HOVER)) && !(menu.takesClick && (await opens(menu, clickAction({}))))) return true;
    opened.push(menu.name);
  }
  if (opened.length > 0) frame.tab.note(`${progress.title} first opened the menu ${quote(opened.join(" > "))}`);
  return opened.length > 0;
}
