// Decides how a field takes text, and does the page's part of filling a plain one.
import { type Blocked, LOST_FOCUS } from "../../core/blocked.ts";
import { formatOfDay, inStatedFormat, ISO_DATE, ISO_DAY_AND_TIME, ISO_MONTH } from "../../core/shared/date-format.ts";
import { keepsText, NUMBER_RANGE } from "../../core/shared/same-text.ts";
import { quote } from "../../core/text.ts";
import { askHooks, listensFor } from "../ask-hooks.ts";
import { idOf } from "../dom/registry.ts";
import { controlOf, isReadOnly, isSecret, isTextField, type TextField } from "../dom/states.ts";
import { preview, rootOf, selfAndAncestors } from "../dom/tree.ts";
import { isConcealed, isVisible } from "../dom/visibility.ts";
import { visibleText } from "../dom/visible-text.ts";
import { signal } from "../signals.ts";
import { afterTimers, DISABLED, listenToTyping, nextFrame } from "./actionability.ts";
import { editingHost, editorFrame, isEditingHost, isInputProxy } from "./editors.ts";
import {
  DRAWN_SLIDERS,
  DROPDOWNS,
  fieldOf,
  fieldsIn,
  fieldText,
  handlesOfRange,
  keptText,
  rowOfBoxes,
  SLIDERS,
  whyNotFillable,
} from "./fields.ts";
import { endFocusGuard } from "./focus-guard.ts";
import {
  announceChange,
  focusMiss,
  guardField,
  hasFocus,
  type Identity,
  identityOf,
  selectContents,
  standInFor,
  unusable,
} from "./forms.ts";
import { areScriptsEnabled } from "./hit-target.ts";
import {
  beforeFocusing,
  DAYS,
  DEFERRED_MS,
  hasNewTimer,
  LeavingTrial,
  microtasks,
  rememberLeaving,
  watchLeaving,
} from "./leaving.ts";

/** What takes text in a way of its own. */
export type WidgetKind =
  | "editor"
  | "calendar"
  | "month"
  | "dayAndTime"
  | "time"
  | "dropdown"
  | "slider"
  | "segments"
  | "boxes"
  | "cell"
  | "frame";

export interface FillOptions {
  force?: boolean;
  /** It has turned out to be no widget. */
  isPlain?: boolean;
  /** Leaves any field, and for good. */
  leaves?: boolean;
}

export interface WidgetPlan {
  widget: WidgetKind;
  id: number;
}

export interface TypingPlan {
  /** Some fields notice only keys. One that takes no typing has been given its value already, with this `outcome`. */
  by: "insertion" | "keys" | "assignment";
  id: number;
  text: string;
  outcome?: FillOutcome;
}

export interface FillOutcome {
  id: number;
  before: string;
  wanted: string;
  value: string;
  isSecret: boolean;
  /** A password has no format, so any change to it is a loss. */
  isExact: boolean;
  /** The page has had its `change` event. */
  wasLeft: boolean;
  hasNewTimer: boolean;
  identity?: Identity;
  /** What it has turned out to need. */
  retry?: "editor" | "boxes" | "keys";
  /** It has yet to be left, by `leaveFilled`. */
  toLeave?: "now" | "unlessSearching";
}

const TYPED_INPUTS = /^(text|email|number|password|search|tel|url)$/;
/** These take no typing, so their value is assigned. */
const ASSIGNED_INPUTS: Record<string, string> = {
  color: "#1a2b3c",
  date: "2030-12-31",
  time: "23:59",
  "datetime-local": "2030-12-31T23:59",
  month: "2030-12",
  week: "2030-W52",
  range: "a step within its range",
};
const READ_ONLY: Blocked = { blocked: "found it read-only: it did not become editable" };
const TIME = /^([\d./-]+ )?\d\d?:\d\d(:\d\d)?( ?[ap]m)?$/i;
const PICKERS = "[aria-haspopup],[role=combobox],[class*=picker i],[class*=date-editor]";
/** To click one of these would do more than make it a field. */
const NO_CELLS =
  "a[href],button,input,select,textarea,summary,label,[role=button],[role=link],[aria-haspopup],[role=listbox]";
const TALLEST_CELL_PX = 200;

interface Filling extends FillOptions {
  field: Element;
  /** The field that has handed the focus to this one, and that is shown again once this one is left. */
  face?: Element;
  before: string;
  wanted: string;
  trial?: LeavingTrial;
  typed?: Event;
  typedAt?: number;
}

let filling: Filling | undefined;

function outcomeOf({ field, before, wanted }: Filling, changedAt?: number): FillOutcome {
  return {
    id: idOf(field),
    before,
    wanted,
    value: changedAt === undefined ? fieldText(field, wanted) : keptText(field, wanted),
    isSecret: isSecret(field),
    isExact: field.matches("[type=password]") && /\p{L}/u.test(wanted),
    wasLeft: changedAt !== undefined,
    hasNewTimer: changedAt !== undefined && hasNewTimer(performance.now() - changedAt),
    identity: changedAt === undefined ? undefined : identityOf(field),
  };
}

async function assign(input: HTMLInputElement, text: string): Promise<TypingPlan> {
  const before = input.value;
  const wanted = input.type === "color" ? text.trim().toLowerCase() : text.trim();
  input.focus();
  input.value = wanted;
  if (input.value !== wanted) {
    input.value = before;
    throw new Error(`Malformed value ${quote(text)}: input[type=${input.type}] takes ${ASSIGNED_INPUTS[input.type]}`);
  }
  const changedAt = performance.now();
  announceChange(input);
  await microtasks();
  return { by: "assignment", id: idOf(input), text, outcome: outcomeOf({ field: input, before, wanted }, changedAt) };
}

/** A label often leads to the first part of a date or a time, which cannot take the whole of one. */
function groupOfSegment(element: Element, text: string): Element | undefined {
  if (!/^\d{4}-\d\d-\d|^\d\d?:\d\d/.test(text) || !element.matches("[role=spinbutton],input[type=number]"))
    return undefined;
  if (!isTextField(element)) return element.closest("[role=group]") ?? undefined;
  // An input that takes a whole time has no greatest number.
  const group = selfAndAncestors(element.matches("[aria-valuemax],[max]") ? element : undefined, 4).find(
    (each) => fieldsIn(each).length > 1,
  );
  const period = group?.nextElementSibling?.querySelector("option");
  return /^a\.?m\.?$/i.test(period?.label ?? "") ? group!.parentElement! : group;
}

/** A page that draws a slider over a concealed input often takes its value only at the end of a drag or a key. */
function isDrawnOverRange(field: Element): boolean {
  if (!field.matches("input[type=range]:not([step=any])")) return false;
  return selfAndAncestors(field, 2).some(isConcealed) || (field.checkVisibility() && !isVisible(field));
}

function isTimePicker(field: Element, text: string): boolean {
  if (!TIME.test(text)) return false;
  const showsTime = field instanceof HTMLInputElement && field.readOnly && TIME.test(field.value);
  return showsTime || field.closest(PICKERS) !== null;
}

function widgetOf(field: Element, text: string): WidgetKind | undefined {
  if (isInputProxy(field)) return "editor";
  if (field.localName === "iframe") return "frame";
  if (NUMBER_RANGE.test(text) && !isTyped(field) && handlesOfRange(field).length > 0) return "slider";
  if ((!isTextField(field) && field.matches(SLIDERS)) || isDrawnOverRange(field)) return "slider";
  if (isEditingHost(field)) return "editor";
  const isInput = field instanceof HTMLInputElement;
  if (!isInput && field.matches("textarea,select,:read-write")) return undefined;
  const isCell = !field.closest(NO_CELLS) && !field.querySelector(NO_CELLS) && field.clientHeight < TALLEST_CELL_PX;
  if (isCell && field.matches("td,[role=gridcell],[role=cell],td *,[role=gridcell] *")) return "cell";
  const takesAnyText = isInput && /^(text|search|tel|button)$/.test(field.type);
  if ((!isInput || takesAnyText) && DAYS.test(text)) return "calendar";
  const isChoice = field.matches(`:is(${DROPDOWNS}):not(:read-write)`);
  const inner = isInput ? [] : fieldsIn(field);
  const isPlain = isInput ? !field.readOnly : isCell;
  const mayBePicker = (isInput ? takesAnyText : inner.length < 2) && (!isPlain || field.closest(PICKERS) !== null);
  if (mayBePicker && ISO_MONTH.test(text)) return "month";
  if (mayBePicker && ISO_DAY_AND_TIME.test(text)) return "dayAndTime";
  if (takesAnyText && isTyped(field) && !isChoice && isTimePicker(field, text)) return "time";
  if (field.matches(DRAWN_SLIDERS) && !Number.isNaN(parseFloat(text))) return "slider";
  if (/\d:\d\d/.test(text) && inner.length > 1) return "segments";
  if (text !== "" && isChoice) return "dropdown";
  return isCell && inner.length === 0 ? "cell" : undefined;
}

export function dateAsAsked(field: Element, text: string): string | undefined {
  if (!(field instanceof HTMLInputElement) || !ISO_DATE.test(text)) return undefined;
  const around = [field.labels, field.ariaLabelledByElements, field.ariaDescribedByElements];
  const texts = around.flatMap((elements) => [...(elements ?? [])].map(visibleText));
  const stated = inStatedFormat(text, [field.placeholder, field.title, field.ariaLabel ?? "", ...texts]);
  return stated ?? inStatedFormat(text, [formatOfDay(field.value) ?? ""]);
}

function followsOnlyKeys(field: Element): boolean {
  const hears = (types: RegExp): boolean => listensFor(field, types);
  // With `keydown` alone, it mostly waits for Enter.
  return hears(/^key/) && !hears(/input$/) && (hears(/^key(up|press)$/) || hears(/^(blur|focusout)$/));
}

/** What the page has put off since then for a frame or a moment, as a mask may. Each waits for one such thing. */
function deferredWork(since: number): (() => Promise<unknown>)[] {
  const { frameAskedAt = -Infinity, briefTimersDueAt = 0 } = askHooks("timers");
  const dueInMs = briefTimersDueAt - performance.now();
  const hasTimer = briefTimersDueAt >= since && dueInMs < DEFERRED_MS && hasNewTimer(performance.now() - since);
  return [
    ...(frameAskedAt >= since ? [nextFrame] : []),
    ...(hasTimer ? [() => afterTimers(Math.max(0, dueInMs) + 1)] : []),
  ];
}

/** Saves the round trip of `endFill`, if that would have nothing to do. */
function confirmFill(): void {
  const { field, wanted, force, leaves, trial } = filling!;
  if (!field.isConnected || !isTextField(field) || fieldText(field) !== wanted || leaves || trial) return;
  if (!force && deferredWork(filling!.typedAt ?? Infinity).length > 0) return;
  watchLeaving(force ? undefined : field);
  signal({ filled: true });
}

function noteTyping(event: Event): void {
  if (filling) Object.assign(filling, { typed: event, typedAt: performance.now() });
}

function prepareTyping(field: Element, text: string, options: FillOptions): TypingPlan | Blocked {
  const box = field.getBoundingClientRect();
  const focusedBefore = rootOf(field).activeElement;
  const isInput = field instanceof HTMLInputElement;
  const wanted = isInput && field.type === "number" ? text.trim() : (dateAsAsked(field, text) ?? text);
  filling?.trial?.end();
  const trial = isTextField(field) && !options.force ? LeavingTrial.of(field, wanted) : undefined;
  selectContents(field, true);
  const aimAt = (target: Element): void => {
    if (target !== field) (target as TextField).select();
    filling = {
      ...options,
      field: target,
      before: fieldText(target),
      wanted,
      trial: target === field ? trial : undefined,
    };
    editingHost(target).addEventListener("beforeinput", noteTyping, { once: true, capture: true });
  };
  const target = standInFor(field, box, focusedBefore) ?? field;
  const miss = focusMiss(target);
  if (miss || target !== field) trial?.end();
  if (miss) return miss;
  watchLeaving();
  aimAt(target);
  guardField(target, aimAt);
  listenToTyping();
  // Added last, and at the top, it runs after the page's own handlers have had their say.
  removeEventListener("input", confirmFill);
  addEventListener("input", confirmFill, { once: true });
  return { by: isInput && followsOnlyKeys(field) ? "keys" : "insertion", id: idOf(target), text: wanted };
}

/** A field may show its number formatted, and hand the focus to another input a moment after it has got it. */
async function prepareNumber(field: TextField, text: string, options: FillOptions): Promise<TypingPlan | Blocked> {
  const box = field.getBoundingClientRect();
  const focusedBefore = rootOf(field).activeElement;
  const focusedAt = performance.now();
  selectContents(field, true);
  for (const wait of deferredWork(focusedAt)) await wait();
  const plan = prepareTyping(standInFor(field, box, focusedBefore) ?? field, text, options);
  if (filling && "by" in plan) filling.face = field;
  return plan;
}

function isTyped(field: Element): boolean {
  if (field instanceof HTMLInputElement) return TYPED_INPUTS.test(field.type);
  return isTextField(field) || (field as HTMLElement).isContentEditable;
}

/** Gets a field ready for the text to be typed, or assigns the value, or names its widget. */
export function beginFill(
  element: Element,
  text: string,
  options: FillOptions,
): Blocked | WidgetPlan | TypingPlan | Promise<TypingPlan | Blocked> {
  const { force, isPlain } = options;
  const field = groupOfSegment(element, text) ?? fieldOf(element);
  const widget = isPlain || (force && isTimePicker(field, text)) ? undefined : widgetOf(field, text);
  const isAssigned = field instanceof HTMLInputElement && Object.hasOwn(ASSIGNED_INPUTS, field.type);
  if (!isAssigned && !isTyped(field) && !widget) throw new Error(whyNotFillable(field));
  if (field.matches("input[type=number]") && Number.isNaN(Number(text)))
    throw new Error(`Cannot type ${quote(text)} into input[type=number]`);
  let named = field === controlOf(element) ? element : field;
  // A slider's handle may be drawn by a pseudo-element alone.
  if (widget === "slider" && field.checkVisibility()) named = selfAndAncestors(field, 3).find(isVisible) ?? named;
  const obstacle =
    unusable(isInputProxy(field) ? editorFrame(field) : named, force) ??
    (!force && field.matches(":disabled") ? DISABLED : undefined);
  if (obstacle) return obstacle;
  // The input of a calendar, a dropdown or a slider is often read-only, since its value is picked.
  const isPicked =
    /calendar|month|dayAndTime/.test(widget ?? "") ||
    (/dropdown|slider|time/.test(widget ?? "") && field.ariaReadOnly !== "true");
  if (isReadOnly(field) && !isPicked) return READ_ONLY;
  beforeFocusing(field);
  if (widget) return { widget, id: idOf(field) };
  if (isAssigned) return assign(field, text);
  const isNumber = field.role === "spinbutton" && isTextField(field);
  return isNumber ? prepareNumber(field, text, options) : prepareTyping(field, text, options);
}

function whatItNeeds({ field, before, wanted, typed }: Filling): FillOutcome["retry"] {
  if (field instanceof HTMLTextAreaElement) return typed?.defaultPrevented ? "editor" : undefined;
  if (!(field instanceof HTMLInputElement)) return undefined;
  if (field.value.length <= 1 && wanted.length > 1 && rowOfBoxes(field).length >= 3) return "boxes";
  // A field for amounts may keep its own account of the selection, and so garble inserted text.
  return (field.value === before || field.inputMode === "decimal") && wanted !== "" ? "keys" : undefined;
}

export async function endFill(): Promise<Blocked | FillOutcome> {
  const current = filling!;
  const { field, before, wanted, typed, force, leaves, trial } = current;
  try {
    if (endFocusGuard() === "focusLost") return LOST_FOCUS;
    for (const wait of force ? [] : deferredWork(current.typedAt ?? Infinity)) await wait();
    if (!keepsText(fieldText(field, wanted), wanted, before)) {
      if (!typed && areScriptsEnabled() && !hasFocus(field)) return LOST_FOCUS;
      return { ...outcomeOf(current), retry: field.isConnected ? whatItNeeds(current) : undefined };
    }
    if (!isTextField(field)) return outcomeOf(current);
    watchLeaving(force ? undefined : field);
    const toLeave = leaves ? "now" : trial?.whenToLeave(current.typedAt ?? 0);
    return { ...outcomeOf(current), toLeave: hasFocus(field) ? toLeave : undefined };
  } finally {
    trial?.end();
  }
}

/** Leaves the field that has just been filled, and gives it the focus again, since the script's next key is meant for it. */
export async function leaveFilled(element: Element): Promise<FillOutcome> {
  const current = filling!;
  const { before, wanted, leaves } = current;
  const field = element as TextField;
  const leftAt = performance.now();
  const trial = LeavingTrial.of(field, wanted);
  watchLeaving();
  if (leaves) rememberLeaving(field);
  field.blur();
  await microtasks();
  for (const wait of deferredWork(leftAt)) await wait();
  const outcome = outcomeOf(current, leftAt);
  const hasMoved = trial?.hasMovedText();
  trial?.end();
  if (!leaves && !rootOf(field).activeElement?.matches(":read-write")) {
    const { face = field } = current;
    ((isVisible(field) ? field : face) as HTMLElement).focus();
    await microtasks();
    // Some fields show the application's own value only as they get the focus.
    if (keepsText(outcome.value, wanted, before)) outcome.value = keptText(field, wanted);
    watchLeaving(field);
  }
  return hasMoved ? { ...outcome, value: wanted, wasLeft: false } : outcome;
}

/** For text that the keeper enters. */
export function focusField(element: Element, force?: boolean): Blocked | null {
  const field = fieldOf(element);
  if (!isTyped(field) || !(isTextField(field) || isEditingHost(field)))
    throw new Error(`${preview(field)} is not a field for text`);
  return unusable(field, force) ?? (isReadOnly(field) ? READ_ONLY : (selectContents(field, true) ?? focusMiss(field)));
}
