// The page's part in entering a secret. The keeper calls it, and no script sees the text.
import { isTextField } from "../dom/states.ts";
import { focusedElement } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { nextFrame } from "./actionability.ts";
import { rowOfBoxes } from "./fields.ts";
import { selectContents } from "./forms.ts";

const SECURITY = "-webkit-text-security";

/** Has the field draw discs, in every kind of picture, until it is emptied. */
function hide(field: Element): void {
  const { style } = field as HTMLElement;
  if (style.getPropertyValue(SECURITY)) return;
  style.setProperty(SECURITY, "disc", "important");
  const stop = new AbortController();
  const showIfEmpty = (): void => {
    if (valueOf(field) !== "") return;
    style.removeProperty(SECURITY);
    stop.abort();
  };
  field.addEventListener("input", showIfEmpty, { signal: stop.signal });
}

function valueOf(field: Element): string {
  return isTextField(field) ? field.value : field.textContent;
}

function focusedField(): Element | undefined {
  return [focusedElement()].find((each) => each?.matches(":read-write"));
}

export function hasFocusedField(): boolean {
  return document.hasFocus() && focusedField() !== undefined;
}

/** Types one character, with the key events that some fields go by. */
export async function typeSecret(character: string): Promise<boolean> {
  const field = focusedField();
  if (!field) return false;
  const keyCode = character.toUpperCase().charCodeAt(0);
  const send = (type: string, target = field): boolean =>
    target.dispatchEvent(
      new KeyboardEvent(type, {
        key: character,
        keyCode,
        which: keyCode,
        bubbles: true,
        cancelable: true,
        composed: true,
      }),
    );
  const before = valueOf(field);
  hide(field);
  const isHandled = !send("keydown") || !send("keypress");
  if (!isHandled) document.execCommand("insertText", false, character);
  send("keyup", focusedField());
  await nextFrame();
  return isHandled || !field.isConnected || valueOf(field) !== before || before === character;
}

/** Replaces the field's text, or fills the row of boxes that it starts. */
export async function fillSecret(text: string): Promise<boolean> {
  const field = focusedField();
  if (!field) return false;
  const row =
    field instanceof HTMLInputElement && (field.maxLength === 1 || field.clientWidth < 80) ? rowOfBoxes(field) : [];
  if (row.length >= 3) {
    for (const [index, character] of row.length === text.length ? [...text].entries() : []) {
      if (selectContents(row[index]!, true) ?? !(await typeSecret(character))) return false;
    }
    return row.length === text.length && row.every((box, index) => !isVisible(box) || box.value === text[index]);
  }
  hide(field);
  selectContents(field, true);
  document.execCommand("insertText", false, text);
  const essence = (value: string): string => value.replace(/[\s\-/()]/g, "");
  // A field for a card or a phone adds its own spaces and dashes.
  return !field.isConnected || essence(valueOf(field)) === essence(text);
}
