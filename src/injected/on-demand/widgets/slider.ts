import { meets } from "../../../core/shared/geometry.ts";
import { elementOf, idOf } from "../../dom/registry.ts";
import { attribute, selfAndAncestors } from "../../dom/tree.ts";
import { shownElements } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";
import { handlesOfRange, SLIDERS } from "../../input/fields.ts";
import { announceChange } from "../../input/forms.ts";
import { layerOf } from "../popups.ts";

const HANDLES = "[tabindex='0'],[class*=handle i],[class*=thumb i],[class*=knob i],[class*=btn i],[class*=button i]";
const TOOLTIP_PX = 50;
const UNBOUNDED = Number.MAX_VALUE;

export interface Slider {
  value: number;
  min: number;
  max: number;
  isVertical: boolean;
  trackLength: number;
  /** What takes the focus, and is dragged. */
  handleId: number;
}

/** The number that floats over a handle while that is pointed at. It may be anywhere in the document. */
function tooltipOf(handle: Element): string {
  const { left, right, top, bottom } = handle.getBoundingClientRect();
  const reach = { left, right, top: top - TOOLTIP_PX, bottom: bottom + TOOLTIP_PX };
  const isTooltip = (each: Element): boolean =>
    /^-?\d+(\.\d+)?%?$/.test(ownText(each)) && meets(each.getBoundingClientRect(), reach) && !!layerOf(each, handle, 5);
  const [tooltip, other] = shownElements().filter(isTooltip);
  return tooltip && !other ? ownText(tooltip) : "";
}

/** One without a role has its number in a tooltip, or else in a hidden input. Its range is found by dragging. */
function readDrawnSlider(part: Element): Slider {
  const slider = selfAndAncestors(part, 4).find((each) => each.clientWidth > 60) ?? part;
  const handle = shownElements(slider).find((each) => each.matches(HANDLES) && each.clientWidth < 60) ?? slider;
  const numbers = slider.textContent.match(/-?\d+(\.\d+)?/g);
  const value = parseFloat(
    numbers?.length === 1 ? numbers[0] : (slider.querySelector("input")?.value ?? tooltipOf(handle)),
  );
  const trackLength = slider.clientWidth;
  return { value, min: -UNBOUNDED, max: UNBOUNDED, isVertical: false, trackLength, handleId: idOf(handle) };
}

export function readSlider(id: number): Slider {
  const slider = elementOf(id);
  const number = (name: string, otherwise: number): number =>
    Number(attribute(slider, `aria-value${name}`) ?? otherwise);
  if (slider instanceof HTMLInputElement) {
    const min = Number(slider.min);
    const max = Number(slider.max || 100);
    // The input may be there only for screen readers, inside the handle that takes the keys.
    const handle = slider.matches("[tabindex='0']>[tabindex='-1']") ? slider.parentElement! : slider;
    return { value: slider.valueAsNumber, min, max, isVertical: false, trackLength: 0, handleId: idOf(handle) };
  }
  const isUnstated = slider.matches("[role=slider]:not([aria-valuenow],[aria-valuetext],[aria-valuetext] *)");
  if (isUnstated || !slider.matches(SLIDERS)) return readDrawnSlider(slider);
  const isVertical = slider.closest("[aria-orientation]")?.ariaOrientation === "vertical";
  const lengths = [...selfAndAncestors(slider, 4)].map(
    (each) => each.getBoundingClientRect()[isVertical ? "height" : "width"],
  );
  const bounds = slider.role === "slider" ? [0, 100] : [-UNBOUNDED, UNBOUNDED];
  const handle = slider.hasAttribute("tabindex") ? null : slider.querySelector("[tabindex],button");
  return {
    handleId: idOf(handle ?? slider),
    value: number("now", parseFloat(slider.closest("[aria-valuetext]")?.ariaValueText ?? slider.textContent) || 0),
    min: number("min", bounds[0]!),
    max: number("max", bounds[1]!),
    isVertical,
    trackLength: slider.role === "slider" ? (lengths.find((length) => length > 60) ?? 0) : 0,
  };
}

export function readHandles(id: number): number[] {
  return handlesOfRange(elementOf(id)).map(idOf);
}

/** Sets a native slider one step from a value, so that a real key can make the last. Any other is left alone. */
export function setSliderBeside(id: number, value: number): void {
  const slider = elementOf(id);
  if (!(slider instanceof HTMLInputElement) || slider.readOnly || slider.valueAsNumber === value) return;
  slider.valueAsNumber = value;
  if (value > Number(slider.min)) slider.stepDown();
  else slider.stepUp();
  announceChange(slider);
}
