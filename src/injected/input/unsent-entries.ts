// Tells the keeper whether the document has entries that a reload would lose. In doubt an entry counts as unsent: that
// only keeps the browser open for longer, while the opposite lets a form be sent with its defaults.
import { isTextField } from "../dom/states.ts";
import { signal } from "../signals.ts";

interface Entry {
  /** The field was empty after the edit, as when a default was deleted. */
  isBlank: boolean;
  /** The latest click or Enter since the edit, and the latest submit of its form. */
  confirmedAt?: number;
  submittedAt?: number;
  /** A request has followed that click or Enter. */
  mayBeSent?: boolean;
}

/** Custom controls fire no `input` event. */
const CHOICES = "[role=option],[role=checkbox],[role=radio],[role=switch]";
const CHECK_MS = 500;
/** A request that starts later than this after a click or a submit does not carry the entries. */
const REQUEST_MS = 2000;

const entries = new Map<Element, Entry>();
let watching: { timer: ReturnType<typeof setInterval>; requests: PerformanceObserver } | undefined;

function isBlank(field: Element): boolean {
  if (isTextField(field)) return field.value === "";
  return field instanceof HTMLElement && field.isContentEditable && field.textContent.trim() === "";
}

/** A field that is gone without a request may be an earlier step of a wizard, which the page holds in memory. */
function isUnsent(field: Element, entry: Entry): boolean {
  if (!field.isConnected) return !entry.mayBeSent;
  return !isBlank(field) || (entry.isBlank && Boolean((field as HTMLInputElement).defaultValue));
}

function onRequests(list: PerformanceObserverEntryList): void {
  for (const { initiatorType, responseStatus, startTime } of list.getEntries() as PerformanceResourceTiming[]) {
    if (!/^(fetch|xmlhttprequest)$/.test(initiatorType) || responseStatus < 200 || responseStatus >= 400) continue;
    const follows = (time = Infinity): boolean => startTime >= time && startTime < time + REQUEST_MS;
    for (const [field, entry] of entries) {
      entry.mayBeSent ||= follows(entry.confirmedAt);
      if (follows(entry.submittedAt)) entries.delete(field);
    }
  }
  update();
}

function update(): void {
  const hasEntries = entries.entries().some(([field, entry]) => isUnsent(field, entry));
  if (hasEntries === (watching !== undefined)) return;
  signal({ hasEntries });
  if (watching) {
    clearInterval(watching.timer);
    watching.requests.disconnect();
    watching = undefined;
    entries.clear();
  } else {
    watching = { timer: setInterval(update, CHECK_MS), requests: new PerformanceObserver(onRequests) };
    watching.requests.observe({ type: "resource" });
  }
}

function add(field: Element, isEmptied = false): void {
  entries.set(field, { isBlank: isEmptied });
  update();
}

function onEdit(event: Event): void {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLElement)) return;
  if (event.type === "input") return add(field, isBlank(field));
  // An editor takes keys and pastes over, and changes its text itself a moment later.
  if (field.isContentEditable) setTimeout(() => add(field));
}

function onConfirm(event: Event): void {
  if (event instanceof KeyboardEvent && event.key !== "Enter") return;
  for (const entry of entries.values()) entry.confirmedAt = event.timeStamp;
  const [target] = event.composedPath();
  const choice = event.type === "click" && target instanceof Element && target.closest(CHOICES);
  if (choice) add(choice);
}

function onForm({ type, target, timeStamp }: Event): void {
  for (const [field, entry] of entries) {
    if (((field as HTMLInputElement).form ?? field.closest("form")) !== target) continue;
    if (type === "submit") entry.submittedAt = timeStamp;
    else entries.delete(field);
  }
  update();
}

export function listenForEntries(): void {
  entries.clear();
  update();
  for (const type of ["input", "beforeinput", "paste"]) addEventListener(type, onEdit, true);
  for (const type of ["click", "keydown"]) addEventListener(type, onConfirm, true);
  for (const type of ["submit", "reset"]) addEventListener(type, onForm, true);
}
