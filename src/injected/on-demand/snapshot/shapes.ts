// What is only drawn: the shapes of an SVG, swatches and handles.
import { truncate } from "../../../core/text.ts";
import { shadowOf } from "../../dom/tree.ts";
import { generatedText } from "../../dom/visible-text.ts";
import type { States } from "./properties.ts";

const SVG_SHAPES = "rect,circle,ellipse,path,polygon,polyline,line,image,use";
/** A smaller drawing is an icon. */
const ICON_PX = 40;

function hex(colour: string): string | undefined {
  const [, channels] = /^rgba?\((.*)\)$/.exec(colour) ?? [];
  const [red, green, blue, alpha] = channels?.split(",").map(Number) ?? [];
  if (colour === "none" || alpha === 0) return undefined;
  return channels
    ? `#${[red!, green!, blue!].map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`
    : truncate(colour, 40);
}

/** Its colours, if it shows nothing but those. */
export function shapeOf(element: Element, style: CSSStyleDeclaration): States | undefined {
  const { width, height } = element.getBoundingClientRect();
  const drawing =
    element instanceof SVGElement && element.matches(SVG_SHAPES)
      ? element.ownerSVGElement!.getBoundingClientRect()
      : undefined;
  const isBlank =
    element instanceof HTMLElement &&
    !element.firstElementChild &&
    !element.textContent.trim() &&
    !element.matches("input,textarea,select,img,iframe,hr,td");
  if (
    drawing
      ? Math.max(drawing.width, drawing.height) < ICON_PX || width + height === 0
      : !isBlank || Math.min(width, height) < 3
  )
    return undefined;
  const colours = drawing
    ? { fill: element.localName === "line" ? undefined : hex(style.fill), stroke: hex(style.stroke) }
    : {
        fill: hex(style.backgroundColor),
        stroke: parseFloat(style.borderTopWidth) > 0 ? hex(style.borderTopColor) : undefined,
      };
  const stated = Object.entries(colours).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return stated.length > 0 ? { ...(drawing && { type: element.localName }), ...Object.fromEntries(stated) } : undefined;
}

/** Whether an element without words shows anything at all. */
export function isPainted(element: Element): boolean {
  return [element, ...element.querySelectorAll("*")].slice(0, 6).some((each) => {
    const { backgroundColor, backgroundImage, maskImage, borderTopWidth, opacity } = getComputedStyle(each);
    const hasGlyph = (["::before", "::after"] as const).some((pseudo) => generatedText(each, pseudo) !== "");
    const hasFill =
      hex(backgroundColor) !== undefined ||
      backgroundImage !== "none" ||
      maskImage !== "none" ||
      parseFloat(borderTopWidth) > 0;
    const isPicture = each.matches("img,canvas") || each instanceof SVGElement;
    return opacity !== "0" && (hasFill || hasGlyph || isPicture || !!shadowOf(each) || each.textContent.trim() !== "");
  });
}
