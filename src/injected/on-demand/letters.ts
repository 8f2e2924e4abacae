// Compares texts by what they say, whatever their spacing, case and added dates.
import { attribute, isElement } from "../dom/tree.ts";
import { isHiddenFromAria } from "../dom/visibility.ts";

export const DATETIME = / \[datetime=([^\]]*)\]/;

export function withoutDatetime(text: string): string {
  return text.replace(DATETIME, "");
}

export function letters(text: string): string {
  return withoutDatetime(text)
    .replace(/[\s\ufdd0\ufdd1]+/g, "")
    .toLowerCase();
}

const CONTROLS = "a[href],button,input,select,textarea,iframe";

/** Something hidden from screen readers that has no words, or only those that stand beside it. */
export function isDecoration(element: Element): boolean {
  if (attribute(element, "aria-hidden") !== "true") return false;
  if (element.matches(CONTROLS) || element.querySelector(CONTROLS)) return false;
  const text = letters(element.textContent);
  if (!/[\p{L}\p{N}]/u.test(text) || /icons|symbols/i.test(getComputedStyle(element).fontFamily.split(",")[0]!))
    return true;
  const beside = [
    element.previousSibling,
    element.nextSibling,
    element.previousElementSibling,
    element.nextElementSibling,
  ];
  return beside.some(
    (each) => each && !(isElement(each) && isHiddenFromAria(each)) && letters(each.textContent ?? "").includes(text),
  );
}
