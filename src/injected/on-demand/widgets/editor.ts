// Reads and selects the text of editors.
import { elementOf, idOf } from "../../dom/registry.ts";
import { controlOf, isSecret, isTextField } from "../../dom/states.ts";
import { attribute, flatChildren, focusedElement, isElement } from "../../dom/tree.ts";
import { isDrawn, isVisible, shownElements } from "../../dom/visibility.ts";
import { isMonospace, keepsSpaces, ownText } from "../../dom/visible-text.ts";
import { afterTimers } from "../../input/actionability.ts";
import { editContextOf, editingHost, editorFrame, isEditingHost, isInputProxy } from "../../input/editors.ts";
import { fieldOf } from "../../input/fields.ts";
import { hasFocus } from "../../input/forms.ts";
import { changesInAFrame } from "../../pending-work.ts";

/** Editors look at a new selection as seldom as every 100 ms. */
const SELECTION_THROTTLE_MS = 120;

interface MappedText {
  text: string;
  /** The text node and offset of each character. A line break between blocks has none. */
  places: ([Text, number] | undefined)[];
}

/** What a person takes for the text: a line for each block, without placeholders and the marks that hold a caret. */
function mapText(root: Element): MappedText {
  const mapped: MappedText = { text: "", places: [] };
  let breaks = 0;
  let isLineOpen = false;
  let space: [Text, number] | undefined;
  const put = (character: string, place?: [Text, number]): void => {
    mapped.text += character;
    mapped.places.push(place);
  };
  const openLine = (): void => {
    for (; breaks > 0; breaks--) put("\n");
    isLineOpen = true;
  };
  const endLine = (): void => {
    if (isLineOpen) breaks++;
    isLineOpen = false;
    space = undefined;
  };
  const visitText = (node: Text, isVerbatim: boolean): void => {
    for (let offset = 0; offset < node.length; offset++) {
      const character = node.data[offset]!;
      if (!isVerbatim && /[ \t\n]/.test(character)) {
        if (isLineOpen) space ??= [node, offset];
        continue;
      }
      openLine();
      if (space) put(" ", space);
      space = undefined;
      if (character === "\n") endLine();
      else if (!/[\ufeff\u200b]/.test(character)) put(character === "\xa0" ? " " : character, [node, offset]);
      else if (node.length === 1 && node.parentElement?.querySelector("br")) isLineOpen = false;
    }
  };
  const visit = (element: Element): void => {
    const style = getComputedStyle(element);
    const isPlaceholder =
      attribute(element, "contenteditable") === "false" &&
      (element.ariaHidden === "true" || style.pointerEvents === "none");
    if (element !== root && (!isDrawn(element, style) || isPlaceholder)) return;
    if (element.localName === "br") {
      openLine();
      return endLine();
    }
    const isBlock = !/^(inline|contents|ruby)/.test(style.display);
    if (isBlock) endLine();
    for (const child of flatChildren(element)) {
      if (isElement(child)) visit(child);
      else if (child instanceof Text) visitText(child, keepsSpaces(style));
    }
    if (isBlock) endLine();
  };
  visit(root);
  return mapped;
}

export function editableText(root: Element): string {
  return mapText(root).text;
}

/** An editor of long documents leaves out what is scrolled away or folded, and puts something uneditable in its place. */
export function isPartlyDrawn(host: Element): boolean {
  const isCode = isMonospace(getComputedStyle(host));
  return [
    ...host.querySelectorAll<HTMLElement>(
      "[contenteditable=false]:not([aria-hidden=true]),:scope>:empty:not(img,hr,br,video,iframe)",
    ),
  ].some((each) => (each.offsetHeight > 100 && !each.firstChild) || (isCode && each.contentEditable === "false"));
}

/** Null if the document is not all in the page, so that it has to be copied out. */
export function drawnText(id: number): string | null {
  const editor = elementOf(id);
  if (isInputProxy(editor)) return null;
  if (isTextField(editor)) return editor.value;
  return isPartlyDrawn(editor) ? null : editableText(editor);
}

/** What a copy would give now. The clipboard is not touched. */
export function copiedText(id: number): string {
  const editor = elementOf(id);
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true });
  const isHandled = !editor.dispatchEvent(event) && clipboardData.types.includes("text/plain");
  const own = isTextField(editor)
    ? editor.value.slice(editor.selectionStart!, editor.selectionEnd!)
    : (editContextOf(editor)?.text ?? "");
  return (isHandled ? clipboardData.getData("text/plain") : own).replace(/\r\n?/g, "\n");
}

/** For an editor that does not answer a copy: the texts of the parts that it draws. */
export function shownTexts(id: number): string[] {
  const frame = editorFrame(elementOf(id));
  return [...frame.children]
    .filter((each) => isVisible(each) && !isInputProxy(each))
    .map(editableText)
    .filter(Boolean);
}

let focusBefore: Element | undefined;

export function focusEditor(id: number): {
  isFocused: boolean;
  hadFocus: boolean;
  isProxy: boolean;
  isTerminal: boolean;
  /** The page takes itself to be on a Mac. */
  isMac: boolean;
  frameId: number;
} {
  const editor = elementOf<HTMLElement>(id);
  const isProxy = isInputProxy(editor);
  focusBefore = focusedElement();
  editor.focus({ preventScroll: true });
  if (document.designMode === "on" || editor === document.body) window.focus();
  const isFocused = hasFocus(editor) || document.designMode === "on";
  return {
    isFocused,
    hadFocus: focusBefore === editor,
    isProxy,
    isTerminal: isProxy && /^terminal\b/i.test(editor.ariaLabel ?? ""),
    isMac: /Macintosh|iPad|iPhone/.test(navigator.userAgent),
    frameId: idOf(isProxy ? editorFrame(editor) : editor),
  };
}

export function giveFocusBack(id: number): void {
  elementOf<HTMLElement>(id).blur();
  (focusBefore as HTMLElement | undefined)?.focus({ preventScroll: true });
}

/** A bare EditContext knows no shortcut for it. */
export function selectEditContext(id: number): void {
  const context = editContextOf(elementOf(id));
  context?.updateSelection(0, context.text.length);
}

/** The editor to which keys have to go to select in it, or else the text that can be selected directly. */
export function selectable(id: number): { editorId: number } | { text: string; id: number; isSecret: boolean } {
  const field = fieldOf(elementOf(id));
  if (isInputProxy(field) || (isEditingHost(field) && isPartlyDrawn(field))) return { editorId: idOf(field) };
  const target =
    isEditingHost(field) || (isTextField(field) && field === controlOf(elementOf(id))) ? field : elementOf(id);
  return {
    text: isTextField(target) ? target.value : editableText(target),
    id: idOf(target),
    isSecret: isSecret(target),
  };
}

/** Says whether that range is still the selection once the page has heard of it. */
export async function selectRange(id: number, start: number, end: number): Promise<boolean> {
  const element = elementOf(id);
  editingHost(element).focus();
  if (isTextField(element)) {
    element.setSelectionRange(start, end);
    return element.selectionStart === start && element.selectionEnd === end;
  }
  const places = mapText(element)
    .places.slice(start, end)
    .filter((place) => place !== undefined);
  const first = places[0];
  const last = places.at(-1);
  if (!first || !last) return false;
  const selection = getSelection()!;
  const select = (): string => {
    selection.setBaseAndExtent(...first, last[0], last[1] + 1);
    return String(selection);
  };
  // An editor puts its own selection back when it gets the focus, and takes in a new one only after a while.
  for (let tries = 0; tries < 3; tries++) {
    const wanted = select();
    first[0].parentElement?.scrollIntoView({ block: "nearest", behavior: "instant" });
    await changesInAFrame();
    // The editor may start its own timer from another, so ours starts a task later, and ends after it also under load.
    for (const delay of first[0].parentElement?.isContentEditable ? [0, SELECTION_THROTTLE_MS] : [0])
      await afterTimers(delay);
    if (String(selection) === wanted) return true;
  }
  return false;
}

/** Whether an editor that copies nothing shows more than line numbers and a line of placeholder. */
export function hidesItsText(id: number): boolean {
  const editor = elementOf(id);
  const frame = editorFrame(editor);
  const hasPlaceholder = editor.hasAttribute("placeholder") || frame.querySelector("[class*=placeholder i]") !== null;
  return (
    !hasPlaceholder &&
    shownElements(frame).some(
      (each) => /\p{L}/u.test(ownText(each)) && each.ariaHidden !== "true" && !each.closest("[aria-live],[role=alert]"),
    )
  );
}
