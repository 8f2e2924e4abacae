// Tells the keeper what the page copies, and puts content of our own on the clipboard.
import type { ClipboardContent } from "../../core/shared/page-hooks.ts";
import { isSecret, isTextField } from "../dom/states.ts";
import { focusedElement } from "../dom/tree.ts";
import { signal } from "../signals.ts";

let writing: ClipboardContent | undefined;

function selectedText(): string {
  const field = focusedElement();
  return field && isTextField(field) && field.selectionStart !== null
    ? field.value.slice(field.selectionStart, field.selectionEnd!)
    : String(getSelection());
}

/** The page's own handlers may put something else there than the selection. */
function afterCopy({ clipboardData, defaultPrevented, isTrusted }: ClipboardEvent): void {
  if (isTrusted && defaultPrevented && clipboardData)
    signal({
      copied: { text: clipboardData.getData("text/plain"), html: clipboardData.getData("text/html") || undefined },
    });
}

function onCopy(event: ClipboardEvent): void {
  if (!event.isTrusted) return;
  if (!writing) {
    const field = focusedElement();
    signal({ copied: { text: field && isSecret(field) ? "" : selectedText() } });
    return addEventListener(event.type as "copy", afterCopy, { once: true });
  }
  // This listener is the first, so the page never hears of our own copy.
  event.stopImmediatePropagation();
  event.preventDefault();
  event.clipboardData!.setData("text/plain", writing.text);
  if (writing.html !== undefined) event.clipboardData!.setData("text/html", writing.html);
  writing = undefined;
}

function onBeforeCopy(event: Event): void {
  if (writing) event.stopImmediatePropagation();
}

function onPaste({ isTrusted }: Event): void {
  if (isTrusted) signal({ pasted: true });
}

/** Takes the next paste for itself and reports its content as copied, which is the only way to read the clipboard unasked. */
export function reportNextPaste(): void {
  const options = { capture: true, signal: AbortSignal.timeout(200) };
  const take = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    afterCopy(event);
  };
  addEventListener("paste", take, { ...options, once: true });
}

/** On Linux a middle click pastes whatever was last selected in any tab, also in an isolated space. */
function refuseSelectionPaste({ button, isTrusted }: MouseEvent): void {
  if (button !== 1 || !isTrusted) return;
  const refuse = (event: Event): void => {
    event.preventDefault();
    return event.stopImmediatePropagation();
  };
  addEventListener("paste", refuse, { capture: true, once: true, signal: AbortSignal.timeout(0) });
}

export function listenToClipboard(): void {
  addEventListener("pointerup", refuseSelectionPaste, true);
  for (const type of ["copy", "cut"] as const) addEventListener(type, onCopy, true);
  addEventListener("beforecopy", onBeforeCopy, true);
  addEventListener("paste", onPaste, true);
}

/** It needs a user gesture, and works on any page, with no permission. Says whether it worked. */
export function writeClipboard(content: ClipboardContent): boolean {
  listenToClipboard();
  writing = content;
  document.execCommand("copy");
  const isWritten = writing === undefined;
  writing = undefined;
  return isWritten;
}
