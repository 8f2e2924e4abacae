// Many fields work out their value only as they are left. Leaving also closes a list of suggestions and ends the editing
// of a cell, so a field that may have either is only watched, until a later step leaves it and then fails.
import { SHORT_TIMER_MS } from "../../core/shared/page-hooks.ts";
import { keepsText, lettersAndDigits } from "../../core/shared/same-text.ts";
import { quote } from "../../core/text.ts";
import { askHooks, listensFor } from "../ask-hooks.ts";
import { isSecret, type TextField } from "../dom/states.ts";
import { attribute, focusedElement, isElement, preview, rootOf, selfAndAncestors } from "../dom/tree.ts";
import { floats, isVisible } from "../dom/visibility.ts";
import { shared } from "../dom/world-globals.ts";

const SUGGESTING =
  ":is([role=combobox],[role=searchbox],[type=search],[aria-autocomplete],[aria-haspopup],[list],[role=combobox] *)";
const QUANTITIES = "[type=number],[role=spinbutton],[role=spinbutton] *,[inputmode=numeric],[inputmode=decimal]";
export const TAG_INPUT = /(\b|_|input)(tags?|tagify|chips?|tokens?|pills?)(\b|_|input|field)/i;
/** How much taller than a field the element around it may be, whose class opens its suggestions. */
const WRAPPER_PX = 100;
const MOST_CHANGES = 1000;
/** A longer timer is a debounce, after which the page searches or saves. */
export const DEFERRED_MS = 30;
export const DAYS = /^\d{4}-\d\d-\d\d(\D{1,5}\d{4}-\d\d-\d\d)?$/;
const LEAVING = /^(change|blur|focusout)$/;

/** Whether the page has set a timer in the last so many milliseconds, after which it may yet change a value. */
export function hasNewTimer(withinMs: number, shortestMs = 0): boolean {
  const since = performance.now() - withinMs;
  const { timers = [] } = askHooks("all-timers");
  return timers.some(
    ({ setAt, delay, repeatedAt }) =>
      setAt >= since && delay >= shortestMs && delay <= SHORT_TIMER_MS && repeatedAt === null,
  );
}

/** Lets a framework draw a change. A task would also let a navigation through, and lose the call's answer. */
export async function microtasks(): Promise<void> {
  for (let turns = 0; turns < 10; turns++) await Promise.resolve();
}

/** Whether it is styled as a field that makes a tag of any text. */
export function takesTags(field: Element): boolean {
  return selfAndAncestors(field, 6).some((each) => TAG_INPUT.test(`${attribute(each, "class")} ${each.ariaLabel}`));
}

/** The field that has the focus from a click on it or from being filled, and not from the page. */
let focusedByUs: Element | undefined;

/** The field that the script has last given a value. It `isLeft` from when we took its focus until the next click or focus. */
export const lastFilled = shared<{ field?: WeakRef<Element>; isLeft?: boolean }>("lastFilled", {});

export function beforeFocusing(field: Element): void {
  lastFilled.field = new WeakRef(field);
  if (focusedElement() !== field) focusedByUs = field;
}

function forgetLeaving(): void {
  lastFilled.isLeft = false;
}

export function rememberLeaving(field: Element): void {
  lastFilled.field = new WeakRef(field);
  lastFilled.isLeft = true;
  for (const type of ["pointerdown", "focusin"]) addEventListener(type, forgetLeaving, { capture: true, once: true });
}

/** An Enter right after `fillForm` or a picked day is meant for the field that was left. */
export function refocusLeftField(): void {
  if (lastFilled.isLeft && document.hasFocus()) (lastFilled.field?.deref() as HTMLElement | undefined)?.focus();
}

/** Unlike a modal, it may close when the focus leaves it. */
export function isPopover(element: Element): boolean {
  return floats(element) && element.clientWidth < innerWidth * 0.6 && !element.closest(":modal,[aria-modal=true]");
}

/** Follows a field from before it gets the focus, to tell whether leaving it would take anything from the next step. */
export class LeavingTrial {
  readonly #field: TextField;
  readonly #text: string;
  readonly #isFocusedByPage: boolean;
  readonly #changes: MutationRecord[] = [];
  readonly #observer = new MutationObserver((records) => {
    for (const record of records) this.#changes.push(record);
    // A fill that is cut short never ends its trial.
    if (this.#changes.length > MOST_CHANGES) this.end();
  });

  /** Undefined if the page does not listen for the field's being left, or if it is made to suggest. */
  static of(field: TextField, text: string): LeavingTrial | undefined {
    // A date picker may call itself a combobox.
    if (text === "" || (field.matches(SUGGESTING) && !DAYS.test(text))) return undefined;
    // A framework may listen at its root. Our hooks cannot see into a shadow tree.
    const isHeard =
      rootOf(field) !== document ||
      [...selfAndAncestors(field), document].some((each) => listensFor(each as Element, LEAVING));
    return isHeard ? new LeavingTrial(field, text) : undefined;
  }

  private constructor(field: TextField, text: string) {
    this.#field = field;
    this.#text = text;
    this.#isFocusedByPage = focusedElement() === field && focusedByUs !== field;
    const options = { subtree: true, childList: true, attributeFilter: ["class", "style", "hidden"] };
    for (const root of new Set([document, rootOf(field)])) this.#observer.observe(root, options);
  }

  /** The elements that the page has added or restyled since the last call. */
  #takeChanged(): Element[] {
    const records = [...this.#changes.splice(0), ...this.#observer.takeRecords()];
    const nodes = records.flatMap(({ type, target, addedNodes }) => (type === "childList" ? [...addedNodes] : target));
    return [...new Set(nodes)].filter(isElement);
  }

  #mayHaveSuggested(typedAt: number): boolean {
    const field = this.#field;
    const partsOf = (changed: Element): Element[] => {
      if (!changed.contains(field)) return [changed];
      const isWrapper = changed.clientHeight < field.clientHeight + WRAPPER_PX;
      return isWrapper ? [...changed.querySelectorAll("*")].filter(floats) : [];
    };
    const own = field.getBoundingClientRect();
    // What moves elsewhere, as a clock or the last field's tooltip does, is not for this one.
    const isOffer = (part: Element): boolean => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const isNear = left < own.right && right > own.left && Math.max(top - own.bottom, own.top - bottom) < WRAPPER_PX;
      const isShown = isNear && isVisible(part) && part.textContent.trim() !== "";
      return isShown && !part.closest("label,legend,[type=submit],[role=alert],[role=tooltip],[class*=tooltip i]");
    };
    const awaitsPause = /^text/.test(field.type) && hasNewTimer(performance.now() - typedAt, DEFERRED_MS);
    return awaitsPause || this.#takeChanged().flatMap(partsOf).some(isOffer);
  }

  /** For once the text is in. A request that the typing has sent, which only the caller sees, may be for suggestions. */
  whenToLeave(typedAt: number): "now" | "unlessSearching" | undefined {
    const field = this.#field;
    // The editor of a cell has the focus from the page, and no label.
    if (this.#isFocusedByPage && !field.labels?.length) return undefined;
    const hearsOnlyLeaving = listensFor(field, LEAVING) && !listensFor(field, /input$|^key/);
    const isPickedDay = DAYS.test(this.#text) && field.matches("[aria-haspopup]");
    if (hearsOnlyLeaving || isPickedDay || field.matches(QUANTITIES)) return "now";
    const isWords = /\p{L}/u.test(this.#text);
    if (isWords && (this.#isFocusedByPage || takesTags(field) || selfAndAncestors(field).some(isPopover)))
      return undefined;
    return this.#mayHaveSuggested(typedAt) ? undefined : "unlessSearching";
  }

  /** Whether the page has emptied the field into something new, such as a tag or a message. */
  hasMovedText(): boolean {
    const text = lettersAndDigits(this.#text);
    const isIt = (part: Element): boolean => text !== "" && lettersAndDigits(part.textContent) === text;
    const parts = (added: Element): Element[] => (added.contains(this.#field) ? [] : [added, ...added.children]);
    return this.#field.value === "" && this.#takeChanged().flatMap(parts).some(isIt);
  }

  end(): void {
    this.#observer.disconnect();
  }
}

/** The filled field that is being left just now. */
let leaving: { field: TextField; kept: string } | undefined;
let changed: { field: TextField; value: string; message: string } | undefined;
let watching: AbortController | undefined;

function checkLeftField(): void {
  if (!leaving) return;
  const { field, kept } = leaving;
  const { value } = field;
  leaving = undefined;
  if (!field.isConnected || keepsText(value, kept)) return;
  // The text may have become a tag, or have been completed by a suggestion.
  const hasMoved = value === "" && document.body.textContent.toLowerCase().includes(kept.toLowerCase());
  if (hasMoved || (/\p{L}/u.test(kept) && value.toLowerCase().includes(kept.toLowerCase()))) return;
  const change = isSecret(field) ? "its text" : `${quote(kept)} to ${quote(value)}`;
  const message = `the page changed ${change} as ${preview(field.labels?.[0] ?? field)} was left. Fill it anew, or repeat this step to go on with that.`;
  changed = { field, value, message };
}

/** Stops watching the field before, and starts with this one if it is given. */
export function watchLeaving(field?: TextField): void {
  watching?.abort();
  if (changed?.field === field) changed = undefined;
  if (!field || field.value === "" || field.matches(SUGGESTING)) return;
  const own = (watching = new AbortController());
  const options = { capture: true, signal: own.signal };
  const kept = field.value;
  const onLeave = (): void => {
    own.abort();
    if (field.value !== kept) return;
    leaving = { field, kept };
    setTimeout(checkLeftField);
    // From here on, a change is the answer to the click.
    addEventListener("pointerup", () => (leaving = undefined), { capture: true, once: true });
  };
  for (const type of ["change", "blur"]) field.addEventListener(type, onLeave, options);
  field.addEventListener("keydown", (event) => (event as KeyboardEvent).key === "Tab" || own.abort(), options);
}

/** Tells, once, of a filled field that the page has changed as it was left. */
export function takeChangedField(): string | undefined {
  checkLeftField();
  const message = changed?.field.isConnected && changed.field.value === changed.value ? changed.message : undefined;
  changed = undefined;
  return message;
}

export function throwIfFieldChanged(): void {
  const message = takeChangedField();
  if (message) throw new Error(`it was not done: ${message}`);
}
