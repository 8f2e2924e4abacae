// The page's part in keeping secrets out of a picture. The keeper reads the texts, and says which to change.
import { isTextField } from "./dom/states.ts";
import { isElement, shadowOf } from "./dom/tree.ts";

type Holder = Text | HTMLInputElement | HTMLTextAreaElement;

const TEXT_SECURITY = "-webkit-text-security";

const undos: (() => void)[] = [];

export function textOf(holder: Holder): string {
  return holder instanceof Text ? holder.data : holder.value;
}

/** The text nodes and fields under a root, in document order. */
export function* textHolders(root: Node = document): Generator<Holder> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text && node.data.trim() && !node.parentElement?.matches("script,style,textarea")) yield node;
    if (!isElement(node)) continue;
    if (isTextField(node)) yield node;
    const shadow = shadowOf(node);
    if (shadow) yield* textHolders(shadow);
  }
}

export function pageTexts(): string[] {
  return [...textHolders()].map(textOf);
}

export function drawAsDiscs({ style }: HTMLElement): void {
  if (style.getPropertyValue(TEXT_SECURITY)) return;
  style.setProperty(TEXT_SECURITY, "disc", "important");
  undos.push(() => style.removeProperty(TEXT_SECURITY));
}

function replaceText(node: Text, masked: string): void {
  const { data } = node;
  node.data = masked;
  undos.push(() => {
    // What the page has written meanwhile stays.
    if (node.data === masked) node.data = data;
  });
}

export function maskTexts(changes: [text: string, masked: string][]): void {
  const maskedTexts = new Map(changes);
  for (const holder of textHolders()) {
    const text = textOf(holder);
    const masked = maskedTexts.get(text);
    if (masked === undefined) continue;
    // To change the text of a field or an editor would be to enter something, so these only get a style.
    if (!(holder instanceof Text)) drawAsDiscs(holder);
    else if (holder.parentElement?.isContentEditable)
      drawAsDiscs(holder.parentElement.closest("[contenteditable]") ?? document.body);
    else replaceText(holder, masked);
  }
}

export function restoreTexts(): void {
  for (const undo of undos.splice(0)) undo();
}
