import type { Point } from "../../core/shared/geometry.ts";
import type { Blocked } from "../../core/blocked.ts";
import { askHooks } from "../ask-hooks.ts";
import { DomCache } from "../dom/cache.ts";
import { idOf } from "../dom/registry.ts";
import { controlOf } from "../dom/states.ts";
import { preview } from "../dom/tree.ts";
import { INERT } from "./actionability.ts";
import { listFields } from "./fields.ts";
import { announceChange } from "./forms.ts";

export interface FileContent {
  name: string;
  mimeType: string;
  base64: string;
}

/** The file input that an element is, labels or holds. Null if it has none, and so has to be clicked or dropped on. */
export function fileInput(element: Element): { id: number; multiple: boolean; takesFolder: boolean } | Blocked | null {
  const control = controlOf(element);
  if (control.matches("input:not([type=file],[type=button],[readonly]),textarea,select"))
    throw new Error(`${preview(control)} is not an <input type=file>`);
  const all = control.matches("input") ? [control] : new DomCache(true).queryAll(element, "input[type=file i]");
  // A drop zone may have a second one, for folders.
  const inputs = all.length > 1 ? all.filter((each) => !each.hasAttribute("webkitdirectory")) : all;
  if (inputs.length > 1) throw new Error(`it holds several file inputs. Name one of ${listFields(inputs)}`);
  const [input] = inputs;
  if (!(input instanceof HTMLInputElement) || input.type !== "file") return null;
  return input.closest("[inert]")
    ? INERT
    : { id: idOf(input), multiple: input.multiple, takesFolder: input.webkitdirectory };
}

function toFileList(files: FileContent[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, mimeType, base64 } of files)
    transfer.items.add(new File([Uint8Array.fromBase64(base64)], name, { type: mimeType }));
  return transfer;
}

export function setFiles(input: Element, files: FileContent[]): null {
  (input as HTMLInputElement).files = toFileList(files).files;
  announceChange(input);
  return null;
}

/** The files as the page first saw them. Its handler often empties the input again. */
let received: File[] | undefined;
const filesOf = (input: Element): File[] => [...(input as HTMLInputElement).files!];

export function watchUpload(input: Element): null {
  const note = (): void => void (received ??= filesOf(input));
  received = undefined;
  for (const target of [window, input]) target.addEventListener("input", note, { capture: true, once: true });
  return null;
}

export function uploadedFiles(element: Element): { name: string; size: number }[] {
  return (received ?? filesOf(element)).map(({ name, size }) => ({ name, size }));
}

/** Says whether the page accepted it. */
export function drop(element: Element, { x, y }: Point, files: FileContent[], data: Record<string, string>): boolean {
  const dataTransfer = toFileList(files);
  for (const [type, text] of Object.entries(data)) dataTransfer.setData(type, text);
  const init = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y, dataTransfer };
  const isTaken = (type: string): boolean => !element.dispatchEvent(new DragEvent(type, init));
  isTaken("dragenter");
  const accepts = isTaken("dragover");
  isTaken(accepts ? "drop" : "dragleave");
  return accepts;
}

/** Many pages accept a drop anywhere, only to keep the browser from opening the file. So this says whether it looked at the files. */
export function dropFiles(element: Element, point: Point, files: FileContent[]): boolean {
  askHooks("drops");
  return drop(element, point, files, {}) && askHooks("drops").hasReadDrop !== false;
}
