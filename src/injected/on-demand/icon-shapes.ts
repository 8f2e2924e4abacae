// Names the few icons that are the same in every set by their outline, for a drawing whose markup says nothing.
type Point = [x: number, y: number];
type Stroke = [from: Point, to: Point];

const MOST_PARTS = 4;
const LONGEST_MARKUP = 700;
const POINTS_PER_PART = 36;
const STRIDE = 13;
/** How far the outline may be from a stroke, where the icon's longer side runs from -1 to 1. */
const TOLERANCE = 0.27;

const known = new Map<string, string | undefined>();

function through(...points: Point[]): Stroke[] {
  return points.slice(1).map((point, at) => [points[at]!, point]);
}

function dots(...points: Point[]): Stroke[] {
  return points.map((point) => [point, point]);
}

/** The icons that can have this half width and half height. */
function strokesFor(x: number, y: number): Record<string, Stroke[]> {
  const shorter = Math.min(x, y);
  const dot = 1 - shorter;
  if (shorter < TOLERANCE)
    return { more: x < y ? dots([0, -dot], [0, 0], [0, dot]) : dots([-dot, 0], [0, 0], [dot, 0]) };
  if (shorter > 0.9)
    return {
      plus: [...through([-1, 0], [1, 0]), ...through([0, -1], [0, 1])],
      close: [...through([-1, -1], [1, 1]), ...through([-1, 1], [1, -1])],
    };
  if (x < y)
    return { "chevron-left": through([x, -y], [-x, 0], [x, y]), "chevron-right": through([-x, -y], [x, 0], [-x, y]) };
  return { "chevron-down": through([-x, -y], [0, y], [x, -y]), "chevron-up": through([-x, y], [0, -y], [x, y]) };
}

function distance([x, y]: Point, [[x1, y1], [x2, y2]]: Stroke): number {
  const along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - x1 - share * (x2 - x1), y - y1 - share * (y2 - y1));
}

/** As it is on the screen, so also if it is turned. A point takes long to find, so they are found one by one, far apart. */
function* outlineOf(parts: SVGGeometryElement[]): Generator<DOMPoint> {
  for (const part of parts) {
    const length = part.getTotalLength();
    const toScreen = part.getScreenCTM()!;
    for (let at = 0; at < POINTS_PER_PART; at++)
      yield part
        .getPointAtLength((length * ((at * STRIDE) % POINTS_PER_PART)) / (POINTS_PER_PART - 1))
        .matrixTransform(toScreen);
  }
}

function recognise(parts: SVGGeometryElement[]): string | undefined {
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const spanOf = (edges: number[]): [middle: number, half: number] => {
    const least = Math.min(...edges);
    const half = (Math.max(...edges) - least) / 2;
    return [least + half, half];
  };
  const [middleX, halfWidth] = spanOf(boxes.flatMap(({ left, right }) => [left, right]));
  const [middleY, halfHeight] = spanOf(boxes.flatMap(({ top, bottom }) => [top, bottom]));
  const size = Math.max(halfWidth, halfHeight);
  if (!(size > 0)) return undefined;
  let candidates = Object.entries(strokesFor(halfWidth / size, halfHeight / size));
  const points: Point[] = [];
  for (const { x, y } of outlineOf(parts)) {
    const point: Point = [(x - middleX) / size, (y - middleY) / size];
    candidates = candidates.filter(([, strokes]) => strokes.some((stroke) => distance(point, stroke) <= TOLERANCE));
    if (candidates.length === 0) return undefined;
    points.push(point);
  }
  const isDrawn = ([[x1, y1], [x2, y2]]: Stroke): boolean =>
    [0.1, 0.3, 0.7, 0.9].every((share) =>
      points.some(([x, y]) => Math.hypot(x - x1 - share * (x2 - x1), y - y1 - share * (y2 - y1)) <= TOLERANCE),
    );
  return candidates.find(([, strokes]) => strokes.every(isDrawn))?.[0];
}

function isPainted(part: Element): part is SVGGeometryElement {
  const { fill, stroke } = getComputedStyle(part);
  return part instanceof SVGGeometryElement && (fill !== "none" || stroke !== "none") && part.checkVisibility();
}

export function shapeName(svg: Element): string | undefined {
  if (svg.childElementCount > MOST_PARTS || svg.innerHTML.length > LONGEST_MARKUP) return undefined;
  const parts = [...svg.querySelectorAll("*")].filter(isPainted);
  const { a = 0, b = 0 } = parts[0]?.getScreenCTM() ?? {};
  // Each row of a list has the same icons.
  const key = `${Math.sign(a)} ${Math.round(b * 10)} ${svg.innerHTML}`;
  return parts.length === 0 ? undefined : known.getOrInsertComputed(key, () => recognise(parts));
}
