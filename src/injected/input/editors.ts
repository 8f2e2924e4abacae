// Finds the element through which a code or rich-text editor takes its input.
import { DomCache } from "../dom/cache.ts";
import { flatParent, selfAndAncestors } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const FRAME_LEVELS = 8;

export function editingHost(element: Element): HTMLElement {
  let host = element as HTMLElement;
  while (host.isContentEditable && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

function isTiny(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= 4 || height <= 4;
}

export function editContextOf(
  element: Element,
): { text: string; updateSelection(start: number, end: number): void } | undefined {
  return (element as { editContext?: ReturnType<typeof editContextOf> | null }).editContext ?? undefined;
}

/** Such an editor draws its document itself, and hears keys through an element that cannot be seen. */
export function isInputProxy(element: Element): boolean {
  if (editContextOf(element)) return element.checkVisibility();
  if (
    !(element instanceof HTMLTextAreaElement) ||
    element.name ||
    !element.checkVisibility({ visibilityProperty: true })
  )
    return false;
  if (element.readOnly && element.ariaHidden === "true") return false;
  const { opacity, color } = getComputedStyle(element);
  const parent = flatParent(element)!;
  return (
    isTiny(element) ||
    opacity === "0" ||
    color === "rgba(0, 0, 0, 0)" ||
    (isTiny(parent) && getComputedStyle(parent).overflow === "hidden" && parent.clientWidth <= 4)
  );
}

/** The element in which the editor of an input proxy is drawn. */
export function editorFrame(proxy: Element): Element {
  const isRoomy = (each: Element): boolean => each.clientWidth >= 40 && each.clientHeight >= 12;
  if (
    editContextOf(proxy) &&
    isRoomy(proxy) &&
    proxy.textContent.trim() &&
    getComputedStyle(proxy).position === "static"
  )
    return proxy;
  return selfAndAncestors(flatParent(proxy)).find(isRoomy) ?? document.body;
}

export function isEditingHost(element: Element): boolean {
  return (element as HTMLElement).isContentEditable === true && editingHost(element) === element;
}

function editorsIn(root: Element): Element[] {
  const isShownHost = (each: Element): boolean => isEditingHost(each) && isVisible(each) && !isTiny(each);
  // Beside such a host, a hidden textarea only serves the clipboard.
  const isEditor = (each: Element): boolean =>
    isShownHost(each) || (isInputProxy(each) && ![...(each.parentElement?.children ?? [])].some(isShownHost));
  return [root, ...new DomCache(true).queryAll(root, "*")].filter(isEditor);
}

/** The editor that an element is, holds, or is a drawn part of. A hidden textarea stands for the one that has taken its place. */
export function editorOf(element: Element): Element | undefined {
  if (isInputProxy(element) || isEditingHost(element)) return element;
  if ((element as HTMLElement).isContentEditable || element.matches("input,select")) return undefined;
  if (element instanceof HTMLTextAreaElement) {
    if (isVisible(element) && !isTiny(element)) return undefined;
    const beside = [element.nextElementSibling, element.previousElementSibling].flatMap((each) =>
      each ? editorsIn(each) : [],
    );
    return beside.length === 1 ? beside[0] : undefined;
  }
  const inside = editorsIn(element);
  if (inside.length > 0) return inside.length === 1 ? inside[0] : undefined;
  for (const around of selfAndAncestors(element, FRAME_LEVELS)) {
    if (around === document.body) break;
    const proxy = [...around.querySelectorAll(":scope>*,:scope>*>textarea")].find(
      (each) => isInputProxy(each) && editorFrame(each) === around,
    );
    if (proxy) return proxy;
  }
  return undefined;
}
