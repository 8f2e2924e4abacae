// Reads a checkbox, a radio button or a switch that is drawn with plain elements and declares no state.
import { meets } from "../../core/shared/geometry.ts";
import { ligatureOf } from "../aria/icons.ts";
import { isNativeToggle } from "./states.ts";
import { attribute, classesOf } from "./tree.ts";
import { isPainted, isVisible } from "./visibility.ts";
import { generatedText } from "./visible-text.ts";

export interface DrawnToggle {
  type: "checkbox" | "radio" | "switch";
  checked: boolean;
}

const MOST_PARTS = 8;
const LARGEST_BOX_PX = 24;
const WIDEST_SWITCH_PX = 80;
const ON_CLASS =
  /(?<!(?:not|un|non|in|no)[-_]?)(?:^|[\s_-])(?:checked|selected|active|on|ticked|chosen|enabled)(?=$|\s|_)/i;
const BOX_CLASS = /check|tick|radio|(?:^|[\s_-])(?:box|cb)(?:$|\s)/i;
const OFF_ICON =
  /☐|check[-_]?box[-_](outline[-_])?blank|radio\w*[-_](unchecked|blank)|toggle[-_]off|\b(fa|bi|lucide)-square(-o)?(\s|$)/;
const ON_ICON = /[☑☒]|check_box|checkbox-marked|check2?-square|square-check|radio\w*[-_](checked|marked)|toggle[-_]on/;

function classOf(element: Element): string {
  return classesOf(element).replace(/([a-z])([A-Z])/g, "$1-$2");
}

/** The channels of a colour, as it looks on white. */
export function onWhite(colour: string): number[] {
  const [red = 255, green = 255, blue = 255, alpha = 1] = colour.startsWith("rgb")
    ? colour.match(/[\d.]+/g)!.map(Number)
    : [];
  return [red, green, blue].map((channel) => 255 - (255 - channel) * alpha);
}

function isColoured(colour: string): boolean {
  const channels = onWhite(colour);
  return Math.max(...channels) - Math.min(...channels) > 60;
}

function statedState(element: Element): boolean | undefined {
  if (isNativeToggle(element)) return element.checked;
  const stated = attribute(element, "aria-checked") ?? attribute(element, "data-checked");
  if (stated !== null) return stated !== "false";
  const state = attribute(element, "data-state") ?? "";
  return /^(checked|unchecked|on|off)$/.test(state) ? /^(checked|on)$/.test(state) : undefined;
}

/** How far the middle of a switch's knob is from the left of its track. The knob may be a pseudo-element. */
function knobOffset(track: Element, { left, width, height }: DOMRect): number | undefined {
  const isKnob = (size: number): boolean => size >= height * 0.5 && size <= width * 0.7;
  for (const child of track.children) {
    const box = child.getBoundingClientRect();
    if (isKnob(box.width) && Math.abs(box.width - box.height) < 3) return box.left + box.width / 2 - left;
  }
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(track, pseudo);
    const size = parseFloat(style.width);
    if (style.content === "none" || !isKnob(size)) continue;
    const shifts = [style.left, style.marginLeft, style.translate].map((each) => parseFloat(each) || 0);
    return shifts.reduce((sum, shift) => sum + shift, size / 2 + new DOMMatrix(style.transform).e);
  }
  return undefined;
}

function switchState(part: Element, box: DOMRect): boolean | undefined {
  const isTrack = box.width <= WIDEST_SWITCH_PX && box.width >= box.height * 1.5 && box.width <= box.height * 3;
  if (!isTrack || box.height === 0 || part.textContent.trim()) return undefined;
  const style = getComputedStyle(part);
  const offset = knobOffset(part, box);
  if (offset !== undefined && parseFloat(style.borderTopLeftRadius) >= box.height / 3)
    return offset > box.width / 2 === (style.direction === "ltr");
  return /switch|toggle/i.test(classOf(part)) && !part.querySelector("svg,img,i") ? false : undefined;
}

function boxState(part: Element, { width, height }: DOMRect, standsByWords: boolean): boolean | undefined {
  if (width < 8 || width > LARGEST_BOX_PX || Math.abs(width - height) > 2 || /[\p{L}\p{N}]/u.test(part.textContent))
    return undefined;
  const style = getComputedStyle(part);
  if (!(parseFloat(style.borderLeftWidth) > 0 && parseFloat(style.borderTopWidth) > 0)) return undefined;
  const isNamed = BOX_CLASS.test(classOf(part));
  if (!isNamed && !standsByWords) return undefined;
  const hasTick =
    (part.firstElementChild
      ? isPainted(part.firstElementChild)
      : /[✓✔×✕●]/.test(part.textContent + generatedText(part, "::before") + generatedText(part, "::after"))) &&
    style.color !== "rgba(0, 0, 0, 0)";
  // A coloured square that is not called a box is as likely a swatch.
  if (!hasTick && isColoured(style.backgroundColor)) return isNamed || undefined;
  return hasTick;
}

/** The real checkbox or radio button that an element without words is drawn for, right after it. */
export function toggleBefore(element: Element): HTMLInputElement | undefined {
  const input = element.previousElementSibling;
  if (!input || !isNativeToggle(input) || element.textContent.trim() !== "") return undefined;
  return meets(input.getBoundingClientRect(), element.getBoundingClientRect()) ? input : undefined;
}

export function drawnToggle(element: Element): DrawnToggle | undefined {
  const inner = element.querySelectorAll("*");
  if (inner.length > MOST_PARTS) return undefined;
  // A real control inside has its own line, and its own state.
  if (
    inner
      .values()
      .some((each) => each.matches("input,select,button,a[href],[role=checkbox],[role=switch]") && isVisible(each))
  )
    return undefined;
  const parts = [element, ...inner];
  const markup = parts.map((part) => `${classOf(part)} ${attribute(part, "type") ?? ""}`).join(" ");
  const type = /radio/i.test(markup) ? "radio" : "checkbox";
  const stated = toggleBefore(element)?.checked ?? parts.map(statedState).find((state) => state !== undefined);
  if (stated !== undefined) return { type, checked: stated };

  const shown = parts.filter((part) => part.checkVisibility());
  const icons = [element.textContent.trim()[0], ...shown.map((part) => ligatureOf(part) ?? classOf(part))].join(" ");
  if (OFF_ICON.test(icons)) return { type, checked: false };
  if (ON_ICON.test(icons)) return { type, checked: true };
  // A switch may hold a "label-on" and a "label-off" in either state.
  const classes = markup.split(" ");
  const isOfPair = (name: string): boolean => /[-_]on$/i.test(name) && classes.includes(`${name.slice(0, -1)}ff`);
  const isMarked = ON_CLASS.test(classes.filter((name) => !isOfPair(name)).join(" "));
  const hasWords = /\p{L}/u.test(element.textContent);
  for (const part of shown) {
    if (!(part instanceof HTMLElement) || part.localName === "img" || (part === element && hasWords)) continue;
    const box = part.getBoundingClientRect();
    const isOn = switchState(part, box);
    if (isOn !== undefined) return { type: "switch", checked: isOn || isMarked };
    // A box that sticks out of its element is a handle or a port.
    const { left, right } = element.getBoundingClientRect();
    const isTicked = boxState(part, box, hasWords && box.left >= left - 1 && box.right <= right + 1);
    if (isTicked !== undefined) return { type, checked: isTicked || isMarked };
  }
  return undefined;
}
