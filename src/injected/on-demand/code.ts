// Code, in which white space counts, and the editors that draw it.
import { DomCache } from "../dom/cache.ts";
import { attribute, flatChildren, isElement } from "../dom/tree.ts";
import { isPainted, textRect } from "../dom/visibility.ts";
import { isMonospace, keepsSpaces } from "../dom/visible-text.ts";
import { editContextOf, editorFrame, isEditingHost, isInputProxy } from "../input/editors.ts";
import { editableText, isPartlyDrawn } from "./widgets/editor.ts";

export function isCode(element: Element, style: CSSStyleDeclaration): boolean {
  return keepsSpaces(style) && (isMonospace(style) || element.closest("pre,code") !== null);
}

/** The editors that hear keys through an unseen element, by the element in which each is drawn. */
export function findDrawnEditors(cache: DomCache): Map<Element, Element> {
  const proxies = cache.queryAll(document, "textarea,[role=textbox],[tabindex='0']").filter(isInputProxy);
  const frameOf = (proxy: Element): Element =>
    [editorFrame(proxy)].find((frame) => !frame.matches("body,main,form")) ?? proxy;
  return new Map(proxies.map((proxy) => [frameOf(proxy), proxy]));
}

/** The line numbers beside an editable, and a field that an editor keeps only for an input method. */
export function isEditorTrim(element: Element): boolean {
  if (attribute(element, "aria-hidden") !== "true") return false;
  if (element instanceof HTMLTextAreaElement) return element.readOnly && element.tabIndex < 0;
  return (
    [element.nextElementSibling, element.previousElementSibling].some((each) => each && isEditingHost(each)) &&
    /\d/.test(element.textContent) &&
    !/\p{L}/u.test(element.textContent)
  );
}

export interface DrawnCode {
  lines: string[];
  isPartial: boolean;
}

interface Piece {
  text: string;
  box: DOMRect;
}

function piecesIn(element: Element, frame: Element, found: Piece[] = []): Piece[] {
  const isControl =
    element !== frame &&
    element.matches(
      "button,input,textarea,[role=button],[role=dialog],[role=listbox],[role=alert],[role=status],[role=tooltip],[aria-live]",
    );
  if (isControl || !isPainted(element) || (element !== frame && editContextOf(element))) return found;
  for (const child of flatChildren(element)) {
    if (isElement(child)) piecesIn(child, frame, found);
    else if (child instanceof Text && textRect(child).height > 0)
      found.push({ text: child.data.replace(/[\u200b\u200c]/g, ""), box: textRect(child) });
  }
  return found;
}

/** Such an editor puts each line in its place by coordinates, so the order in the document says nothing. */
function drawnCode(frame: Element): DrawnCode {
  const edges = frame.getBoundingClientRect();
  const rows: Piece[][] = [];
  const middle = ({ box }: Piece): number => box.top + box.height / 2;
  const pieces = piecesIn(frame, frame).filter(({ box }) => box.right > edges.left - 5000);
  for (const piece of pieces.sort((a, b) => middle(a) - middle(b))) {
    if (rows.length > 0 && middle(piece) - middle(rows.at(-1)![0]!) < piece.box.height / 2) rows.at(-1)!.push(piece);
    else rows.push([piece]);
  }
  for (const row of rows) row.sort((a, b) => a.box.left - b.box.left);
  const isNumbered = ([first, second]: Piece[]): boolean =>
    /^\s*\d+$/.test(first!.text) && (!second || second.box.left - first!.box.right > 2);
  const numbers = rows.filter(isNumbered).map(([first]) => Number(first!.text));
  const hasGutter =
    numbers.length * 3 >= rows.length && numbers.every((number, index) => index === 0 || number > numbers[index - 1]!);
  const lines: string[] = [];
  for (const row of rows) {
    const text = row
      .slice(hasGutter && isNumbered(row) ? 1 : 0)
      .map((piece) => piece.text)
      .join("")
      .replaceAll("\xa0", " ");
    // A row without a number goes on from a line that is wrapped.
    if (hasGutter && !isNumbered(row) && lines.length > 0) lines[lines.length - 1] += text.trimStart();
    else lines.push(text);
  }
  const first = rows[0]?.[0]!.box;
  const last = rows.at(-1)?.[0]!.box;
  const isTaller = [...frame.querySelectorAll("div")].some(
    (each) => each.offsetHeight > edges.height + (last?.height ?? 0),
  );
  const isCut = !!last && isTaller && (last.bottom > edges.bottom - last.height * 1.5 || first!.top < edges.top - 2);
  return { lines, isPartial: isCut || (hasGutter && numbers.some((number, index) => number !== index + 1)) };
}

/** What a code editor shows, if the element is one. */
export function codeOfEditor(
  element: Element,
  style: CSSStyleDeclaration,
  editors: Map<Element, Element>,
): DrawnCode | undefined {
  const proxy = editors.get(element);
  if (proxy === element && element.clientWidth < 40)
    return { lines: editContextOf(proxy)?.text.split("\n") ?? [], isPartial: false };
  if (proxy) return drawnCode(element);
  if (!element.hasAttribute("contenteditable") || !isEditingHost(element) || !isCode(element, style)) return undefined;
  return { lines: editableText(element).split("\n"), isPartial: isPartlyDrawn(element) };
}
