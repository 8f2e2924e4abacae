// Points and boxes, in CSS pixels.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function overlap(a: Edges, b: Edges): Edges {
  const { max, min } = Math;
  return {
    left: max(a.left, b.left),
    top: max(a.top, b.top),
    right: min(a.right, b.right),
    bottom: min(a.bottom, b.bottom),
  };
}

export function meets(box: Edges, view: Edges): boolean {
  const isOpen = view.right > view.left && view.bottom > view.top;
  return isOpen && box.bottom > view.top && box.top < view.bottom && box.right > view.left && box.left < view.right;
}

export function hasArea({ width, height }: DOMRect): boolean {
  return width > 0 && height > 0;
}
