// Tells consent banners, offers and tours from a page's own dialogs, and finds the controls that get rid of them.

import * as words from "./words.ts";
import { normalize, truncate } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { checkedState, isDisabled } from "../../dom/states.ts";
import { attribute, flatContains } from "../../dom/tree.ts";
import { elementOver, isOnScreen, isVisible } from "../../dom/visibility.ts";
import { innerTexts } from "../../dom/visible-text.ts";
import { labelTexts } from "../../selectors/text-engine.ts";
import { findModal } from "../modal.ts";
import { FIELDS } from "../names/text-runs.ts";
import { iconName } from "../unlabelled-hints.ts";
import { DIALOGS, findLayers } from "./layers.ts";

export interface OverlayButton {
  id: number;
  label: string;
}

export interface Overlay {
  id: number;
  kind: "consent" | "offer" | "toast";
  /** The start of its text. */
  text: string;
  decline?: OverlayButton;
  settings?: OverlayButton;
  save?: OverlayButton;
  close?: OverlayButton;
}

export interface OverlaySearch {
  /** The document is in a frame that is itself an overlay. */
  isInOverlay: boolean;
  /** Only a consent banner or a toast that is in an action's way: as a modal, or by covering the element `targetId`. */
  isForAction?: boolean;
  targetId?: number;
}

const BUTTONS = "button,a,summary,[role=button],input[type=button],input[type=submit],[onclick],[tabindex='0']";
const TOGGLES = "input[type=checkbox],[role=switch],[role=checkbox]";
const ALERTS = "[role=alert],[role=alertdialog]";
const TOASTS = "[role=alert],[role=status],:is([class*=toast i],[class*=snackbar i]):has(button)";
const LONGEST_TOAST = 200;
const LONGEST_LABEL = 70;
const LONGEST_OFFER = 800;
const MOST_ELEMENTS = 1500;

function textOf(element: Element, cache: DomCache): string {
  return normalize(
    innerTexts([element])[0] || (element.shadowRoot || element instanceof HTMLInputElement ? cache.text(element) : ""),
  );
}

function markupOf(element: Element): string {
  return ["id", "class", "data-testid", "data-action"].map((name) => attribute(element, name) ?? "").join(" ");
}

class Layer {
  readonly element: Element;
  readonly text: string;
  readonly #cache = new DomCache(true);
  readonly #labels = new Map<Element, string>();

  constructor(element: Element) {
    this.element = element;
    this.text = textOf(element, this.#cache);
    const isPointed = (each: Element | null): boolean => !!each && getComputedStyle(each).cursor === "pointer";
    const all = this.#cache.queryAll(element, "*").slice(0, MOST_ELEMENTS);
    const buttons = all.filter(
      (each) =>
        (each.matches(BUTTONS) || (isPointed(each) && !isPointed(each.parentElement))) &&
        !each.matches(`label,${FIELDS}`) &&
        isVisible(each),
    );
    for (const button of buttons) {
      const label = textOf(button, this.#cache);
      const stated = normalize(attribute(button, "aria-label") ?? attribute(button, "title") ?? "");
      const isWrapper = buttons.some((other) => other !== button && button.contains(other));
      if (label.length <= LONGEST_LABEL && !isWrapper && !isDisabled(button))
        this.#labels.set(button, label.length > 1 ? label : stated || label);
    }
  }

  #find(test: (label: string, button: Element) => boolean): OverlayButton | undefined {
    // A link that leads to another page is a policy, or an offer.
    const staysHere = (button: Element): boolean => !/^(?!#|javascript:|\?)./.test(attribute(button, "href") ?? "");
    const [button, label] = [...this.#labels].find(([each, text]) => staysHere(each) && test(text, each)) ?? [];
    return button && { id: idOf(button), label: label || "×" };
  }

  #close(): OverlayButton | undefined {
    const isCross = (button: Element): boolean =>
      /close|dismiss|[-_]x-(button|btn)|(^|\s)(x|x-lg|x-?mark|times)$/i.test(
        `${markupOf(button)} ${iconName(button) ?? ""}`,
      );
    return this.#find((label, button) => words.CLOSES.test(label) || (!/[\p{L}\p{N}]/u.test(label) && isCross(button)));
  }

  get #fields(): Element[] {
    return this.#cache
      .queryAll(this.element, FIELDS)
      .filter((each) => isVisible(each) && checkedState(each) === undefined);
  }

  asConsent(): Overlay | undefined {
    const prose = [...this.#labels].reduce(
      (text, [button, label]) => (button.localName === "a" ? text.replace(label, "") : text),
      this.text,
    );
    const isAbout = words.ABOUT_COOKIES.test(prose) && (!words.ENGLISH.test(prose) || words.ABOUT_PRIVACY.test(prose));
    const isNamed = words.CONSENT_MARKUP.test(markupOf(this.element)) && floatsOrIsFrame(this.element);
    // A form that mentions cookies in its small print is no banner.
    const isForm = (): boolean => this.#fields.some((each) => each.matches("textarea,input:not([type=search])"));
    if (!(isAbout || isNamed) || this.#labels.size === 0 || isForm()) return undefined;
    const mayDecline = (label: string): boolean =>
      !words.PAYS.test(label) && !(words.ACCEPTS.test(label) && words.ALL.test(label));
    const decline =
      this.#find((label) => words.DECLINES.test(label) && mayDecline(label)) ??
      this.#find(
        (label, button) =>
          /reject|decline|deny|refuse/i.test(markupOf(button)) && mayDecline(label) && !words.ACCEPTS.test(label),
      );
    // To save choices that cannot be read and cleared could be to accept them.
    const canBeCleared =
      this.#cache.queryAll(this.element, TOGGLES).length > 0 &&
      this.#cache.queryAll(this.element, "[type=radio],[role=radio]").length === 0;
    const save = this.#find((label) => canBeCleared && words.SAVES.test(label) && !words.ALL.test(label));
    const settings = this.#find(
      (label) => words.OPENS_SETTINGS.test(label) && !words.SAVES.test(label) && !words.ACCEPTS.test(label),
    );
    const close = words.CLOSING_ACCEPTS.test(this.text) ? undefined : this.#close();
    const closeAccepts = close && /accept|agree/i.test(markupOf(elementOf(close.id)));
    return {
      id: idOf(this.element),
      kind: "consent",
      text: truncate(this.text, 60),
      decline,
      save,
      settings,
      close: closeAccepts ? undefined : close,
    };
  }

  /** Its text is told at length, since it may be the answer to an earlier step. */
  asToast(): Overlay | undefined {
    const close = this.#fields.length === 0 ? this.#close() : undefined;
    return close && { id: idOf(this.element), kind: "toast", text: truncate(this.text, LONGEST_TOAST), close };
  }

  asOffer(isBox: boolean): Overlay | undefined {
    const { element, text } = this;
    const turnDown = this.#find((label) => words.TURNS_DOWN.test(label));
    const close = this.#close() ?? turnDown;
    const isMessage = element.matches(`${ALERTS},[role=status]`) || element.querySelector(`${ALERTS},table`);
    if (!close || text.length > LONGEST_OFFER || isMessage) return undefined;
    const isOther = (label: string): boolean =>
      !words.CLOSES.test(label) && !words.TURNS_DOWN.test(label) && /\p{L}/u.test(label);
    const buttons = [...this.#labels].filter(([button]) => idOf(button) !== close.id && !button.matches("a[href]"));
    const others = buttons.map(([, label]) => label).filter(isOther);
    const fields = this.#fields as HTMLInputElement[];
    const asksForEmail =
      fields.length <= 2 &&
      fields.every(({ value }) => !value) &&
      fields.some((field) => /mail|\w@\w/i.test(field.outerHTML));
    const isPitch =
      words.OFFER.test(`${text} ${markupOf(element)}`) ||
      turnDown !== undefined ||
      others.some((label) => words.TOUR_STEP.test(label));
    const isWork = fields.length > 0 && !(asksForEmail && isPitch);
    const isQuestion =
      others.some((label) => words.ANSWERS_NO.test(label)) ||
      others.filter((label) => !words.TOUR_STEP.test(label)).length > 1 ||
      (!isPitch && /[?？]/.test(text));
    if (isWork || isQuestion || !(isBox || isPitch)) return undefined;
    return { id: idOf(element), kind: "offer", text: truncate(text, 60), close };
  }
}

function floatsOrIsFrame(element: Element): boolean {
  return element.matches(`body,${DIALOGS}`) || /fixed|sticky|absolute/.test(getComputedStyle(element).position);
}

function isInTheWay(layer: Element, targetId: number | undefined, modal: Element | undefined): boolean {
  const isModal = !!modal && (flatContains(modal, layer) || flatContains(layer, modal));
  if (targetId === undefined) return isModal;
  const target = elementOf(targetId);
  const cover = elementOver(target);
  if (!isVisible(target) || flatContains(layer, target) || flatContains(target, cover)) return false;
  // A backdrop is often a sibling of its banner.
  const isBackdrop =
    !!cover &&
    !flatContains(cover, target) &&
    cover.textContent.trim() === "" &&
    (!modal || modal.textContent.trim() === "");
  return isModal || isBackdrop || flatContains(layer, cover);
}

function toastOver(target: Element): Overlay | undefined {
  const toast = elementOver(target)?.closest(TOASTS);
  const isToast = toast && !flatContains(toast, target) && !toast.matches(DIALOGS) && !toast.querySelector(DIALOGS);
  return isToast ? new Layer(toast).asToast() : undefined;
}

/** The overlays of this document, consent banners first, and the frames that may hold more. */
export function findOverlays({ isInOverlay, isForAction, targetId }: OverlaySearch): {
  overlays: Overlay[];
  frames: { id: number; isOverlay: boolean }[];
} {
  if (!document.body) return { overlays: [], frames: [] };
  const modal = findModal();
  if (isForAction && !isInOverlay && targetId === undefined && !modal) return { overlays: [], frames: [] };
  const layers = findLayers().filter((layer) => isInOverlay || !isForAction || isInTheWay(layer, targetId, modal));
  if (isInOverlay) layers.push(document.body);
  const overlays: Overlay[] = [];
  for (const element of layers) {
    if (overlays.some(({ id }) => flatContains(element, elementOf(id)))) continue;
    const layer = new Layer(element);
    const isBox = element.matches(DIALOGS) || (!!modal && flatContains(modal, element));
    const overlay = layer.asConsent() ?? (isForAction ? undefined : layer.asOffer(isBox));
    if (overlay) overlays.push(overlay);
  }
  const toast = overlays.length === 0 && targetId !== undefined && toastOver(elementOf(targetId));
  if (toast) overlays.push(toast);
  const frames = new DomCache(true).queryAll(document, "iframe,frame").filter(isOnScreen);
  return {
    overlays: overlays.sort((a, b) => a.kind.localeCompare(b.kind)),
    frames: frames.map((frame) => ({ id: idOf(frame), isOverlay: layers.some((layer) => flatContains(layer, frame)) })),
  };
}

/** A box that goes on to its next step, or to its settings, has other text. */
export function isGone({ id, kind, text }: Overlay): boolean {
  const element = elementOf(id);
  const isShown = element === document.body || isOnScreen(element);
  const length = kind === "toast" ? LONGEST_TOAST : 60;
  return !element.isConnected || !isShown || truncate(textOf(element, new DomCache(true)), length) !== text;
}

/** The purposes that are still allowed, and can be turned off. */
export function tickedOptions(id: number): number[] {
  const cache = new DomCache(true);
  const objects = (toggle: Element): boolean => words.DECLINES.test(labelTexts(cache, toggle).join(" "));
  const toggles = cache.queryAll(elementOf(id), TOGGLES).filter((toggle) => !objects(toggle));
  return toggles.filter((toggle) => checkedState(toggle) !== false && !isDisabled(toggle)).map(idOf);
}
