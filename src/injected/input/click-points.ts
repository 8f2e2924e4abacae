// Where on an element to aim.
import { hasArea, overlap, type Point } from "../../core/shared/geometry.ts";
import { flatChildren, isElement, selfAndAncestors } from "../dom/tree.ts";
import { imageOf, isVisible, textRect, viewport } from "../dom/visibility.ts";

export function isInViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/** The middle of each line box that is in the viewport: the middle of a wrapped link's whole box can miss it. */
export function pointsOn(element: Element, position?: Point): Point[] {
  if (position) {
    const { left, top } = element.getBoundingClientRect();
    return [{ x: left + element.clientLeft + position.x, y: top + element.clientTop + position.y }].filter(
      isInViewport,
    );
  }
  if (element instanceof HTMLAreaElement) return pointsOnArea(element).filter(isInViewport);
  const rects = ownRectsOf(element) ?? [...element.getClientRects()];
  return (rects.length > 0 ? rects : [textRect(element)]).flatMap((rect) => {
    const { left, top, right, bottom } = overlap(rect, viewport());
    return right > left && bottom > top && (right - left) * (bottom - top) > 0.99
      ? { x: (left + right) / 2, y: (top + bottom) / 2 }
      : [];
  });
}

const NESTING_ITEMS = "[role=treeitem],[role^=menuitem]";

/** The item of a tree or a menu that an element belongs to. */
export function nestingItemOf(element: Element | undefined): Element | undefined {
  return selfAndAncestors(element).find((each) => each.matches(NESTING_ITEMS));
}

/** An open item's box holds its children, so only its own words stand for it. */
function ownRectsOf(item: Element): DOMRect[] | undefined {
  if (!item.matches(NESTING_ITEMS) || !item.querySelectorAll(NESTING_ITEMS).values().some(isVisible)) return undefined;
  const texts = (node: Node): Node[] => {
    if (!isElement(node)) return [node];
    return node !== item && node.matches(NESTING_ITEMS) ? [] : flatChildren(node).flatMap(texts);
  };
  const rects = texts(item)
    .filter((node) => node.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}]/u.test(node.nodeValue!))
    .map(textRect)
    .filter(hasArea);
  const { x, y, width } = item.getBoundingClientRect();
  return [...rects, new DOMRect(x, y, width, 12)];
}

/** Its middle, and then a grid over it, since a polygon need not hold its own middle. */
function pointsOnArea(area: HTMLAreaElement): Point[] {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  const numbers = area.coords
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const polygon = numbers.length < 4 ? [0, 0, image.width, image.height] : numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : polygon;
  const along = (axis: number, share: number): number => {
    const values = corners.filter((_, index) => index % 2 === axis);
    return Math.min(...values) * (1 - share) + Math.max(...values) * share;
  };
  const shares = [0.5, 0.3, 0.7, 0.1, 0.9];
  return shares.flatMap((down) =>
    shares.map((across) => ({ x: image.x + along(0, across), y: image.y + along(1, down) })),
  );
}

/** How an element's transforms, and those around it, turn and scale it. */
function linearTransform(element: Element): DOMMatrix {
  let matrix = new DOMMatrix();
  for (const each of selfAndAncestors(element)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(each);
    const own = [
      /^\S+$/.test(rotate) && rotate !== "none" && `rotate(${rotate})`,
      scale !== "none" && `scale(${scale.split(" ").slice(0, 2).join()})`,
      transform !== "none" && transform,
      `scale(${zoom})`,
    ];
    matrix = new DOMMatrix(own.filter(Boolean).join(" ")).multiply(matrix);
  }
  return matrix;
}

/** Moves points from an iframe's viewport to this one. */
export function pointsFromFrame(iframe: Element, points: Point[]): Point[] {
  const { left, top } = iframe.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = iframe as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(iframe);
  const { a, b, c, d } = linearTransform(iframe);
  // The corner of the frame's own box lies at a fixed place in the upright box around it.
  const corner = {
    x: left - Math.min(0, a * offsetWidth) - Math.min(0, c * offsetHeight),
    y: top - Math.min(0, b * offsetWidth) - Math.min(0, d * offsetHeight),
  };
  return points.map((point) => {
    const x = point.x + clientLeft + parseFloat(paddingLeft);
    const y = point.y + clientTop + parseFloat(paddingTop);
    return { x: corner.x + a * x + c * y, y: corner.y + b * x + d * y };
  });
}
