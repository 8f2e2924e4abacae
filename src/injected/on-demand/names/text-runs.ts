// Lists the texts and the fields that stand beside an element, the nearest first.
import { normalize } from "../../../core/text.ts";
import { ligatureOf, withoutIcons } from "../../aria/icons.ts";
import { drawnToggle } from "../../dom/drawn-toggle.ts";
import { invitesPointer } from "../../dom/states.ts";
import { attribute, flatChildren, flatParent, isElement } from "../../dom/tree.ts";
import { isDrawn, isVisible } from "../../dom/visibility.ts";
import { isMasked, wordRects } from "../../dom/visible-text.ts";

/** Text that reads as one line or paragraph. */
export interface TextRun {
  text: string;
  /** The element around its first words. */
  holder: Element;
  box: DOMRect;
  /** All of it is one link. */
  isLink?: boolean;
}

export const FIELDS =
  "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,[contenteditable]:not([contenteditable=false])," +
  "[role=textbox],[role=searchbox],[role=combobox],[role=checkbox],[role=radio],[role=switch],[role=slider],[role=spinbutton]";
const BUTTONS = "button,summary,[role=button],[role=tab],[role=alert],[role=option],[role^=menuitem],nav";
const SPARE_PX = 30;
const TALLEST_CHIP_PX = 40;
const MOST_NODES = 80;
const REMOVER = /[-_](close|clear|remove|delete)( |$)/i;
const ARROW = /chevron|caret|arrow[-_]?(down|drop)|angle-down|expand[-_]more|[▾▼▿▽⌄⏷]/i;

/** Whether it is drawn as a closed dropdown, whose text is its value and not its name. */
export function looksLikeDropdown(element: Element): boolean {
  if (element.childElementCount > 5) return false;
  if (/^(listbox|dialog|tree)$/.test(attribute(element, "aria-haspopup") ?? "")) return true;
  const classes = attribute(element, "class") ?? "";
  if (/item|option|link|chip( |$)/i.test(classes) || element.getElementsByTagName("*").length > 12) return false;
  if (REMOVER.test(classes) && element.clientWidth < TALLEST_CHIP_PX) return false;
  if (/(^|[\s_-])(select(?!-(none|all|text))|dropdown|picker|combo(box)?)($|[\s_-])/i.test(classes)) return true;
  const style = getComputedStyle(element);
  const hasBorder = parseFloat(style.borderLeftWidth) > 0 && parseFloat(style.borderBottomWidth) > 0;
  if (element.clientHeight >= 60) return false;
  if (hasBorder && ARROW.test(element.innerHTML)) return true;
  // Unlike a button, a field has room to spare after its text. Unlike a menu's entry, it has no others like it.
  const hasLike = [element.previousElementSibling, element.nextElementSibling].some(
    (each) => each && invitesPointer(getComputedStyle(each)),
  );
  const endsInIcon =
    element.childNodes.length > 1 &&
    element.lastElementChild?.matches("svg,i") &&
    style.backgroundColor !== "rgba(0, 0, 0, 0)";
  const words = hasBorder || endsInIcon ? wordRects(element).find(Boolean) : undefined;
  const { left, right } = element.getBoundingClientRect();
  return !!words && !hasLike && right - words.right > words.left - left + SPARE_PX;
}

/** A label may open its field's menu or help, and still looks like text. */
export function isLabelButton(element: Element): boolean {
  if (!element.matches(":is(button,[role=button]):is([class*=label i]>*,[class*=label i]>*>*):not(label *)"))
    return false;
  const { backgroundColor, borderBottomWidth } = getComputedStyle(element);
  const isBare = backgroundColor === "rgba(0, 0, 0, 0)" && parseFloat(borderBottomWidth) === 0;
  const label = element.parentElement!.closest("[class*=label i]")!;
  return (
    isBare && /\p{L}/u.test(element.textContent) && normalize(label.textContent) === normalize(element.textContent)
  );
}

/** A chosen value that stands before its field, with a control that removes it. */
function isChip(element: Element, style: CSSStyleDeclaration): boolean {
  const isRounded = parseFloat(style.borderTopLeftRadius) > 0 && parseFloat(style.borderTopRightRadius) > 0;
  if (!isRounded || style.backgroundColor === "rgba(0, 0, 0, 0)" || element.querySelector(FIELDS)) return false;
  const hasRemover = element.querySelector("button,[role=button],a,svg,i") || /[×✕✖]/.test(element.textContent);
  return !!hasRemover && element.getBoundingClientRect().height < TALLEST_CHIP_PX;
}

function toRun(texts: { node: Text; holder: Element }[]): TextRun | undefined {
  const worded = texts.filter(({ node }) => /\S/.test(node.data));
  const text = withoutIcons(normalize(texts.map(({ node }) => node.data).join("")));
  const links = new Set(worded.map(({ holder }) => holder.closest("a[href]")));
  if (!/\p{L}/u.test(text) || (links.size > 1 && !links.has(null))) return undefined;
  const range = document.createRange();
  range.selectNodeContents(worded[0]!.node);
  const last = worded.at(-1)!.node;
  if (last.getRootNode() === worded[0]!.node.getRootNode()) range.setEnd(last, last.length);
  return { text, holder: worded[0]!.holder, box: range.getBoundingClientRect(), isLink: !links.has(null) };
}

/** What is in the siblings on one side of an element. `takesClickable` counts text that has a pointer cursor of its own. */
export function neighboursOf(
  element: Element,
  side: "before" | "after",
  takesClickable: boolean,
): (TextRun | Element)[] {
  const parent = flatParent(element);
  const found: (TextRun | Element)[] = [];
  let texts: { node: Text; holder: Element }[] = [];
  let left = MOST_NODES;
  const endRun = (): void => {
    const run = texts.length > 0 && toRun(side === "before" ? texts.reverse() : texts);
    if (run) found.push(run);
    texts = [];
  };
  const visit = (node: Node, holder: Element): void => {
    if (left-- <= 0) return;
    if (node instanceof Text) texts.push({ node, holder });
    if (!isElement(node)) return;
    const style = getComputedStyle(node);
    if (!isDrawn(node, style) || style.visibility !== "visible" || ligatureOf(node)) return;
    const isClickable =
      (invitesPointer(style) && !invitesPointer(getComputedStyle(holder)) && !node.matches("a[href],label")) ||
      node.matches("[onclick],[draggable=true],[tabindex='0']");
    const isField =
      node.matches(FIELDS) ||
      (node instanceof HTMLLabelElement && (node.control ?? (!takesClickable && drawnToggle(node)))) ||
      (isClickable && (looksLikeDropdown(node) || node.querySelector("[role=slider]")));
    const isControl = (node.matches(BUTTONS) || (isClickable && !takesClickable)) && !isLabelButton(node);
    const isSkipped = isField || isMasked(style) || isChip(node, style) || isControl;
    const breaks = isSkipped || node.localName === "br" || !/^(inline|contents)$/.test(style.display);
    if (breaks) endRun();
    // A control on a line of its own parts a text from the field below, as another field does.
    const fillsLine =
      isSkipped && holder === parent && style.display === "block" && node.clientWidth * 2 > holder.clientWidth;
    if ((isField || fillsLine) && isVisible(node)) found.push(node);
    const children = isSkipped ? [] : flatChildren(node);
    for (const child of side === "before" ? children.reverse() : children) visit(child, node);
    if (breaks) endRun();
  };

  const step = (node: Node): Node | null => (side === "before" ? node.previousSibling : node.nextSibling);
  for (let node = step(element); parent && node && left > 0; node = step(node)) {
    if (isElement(node) && node.querySelector(FIELDS)) endRun();
    const start = found.length;
    visit(node, parent);
    // The texts in another field's wrapper are that field's caption and help.
    const fields = found.slice(start).filter((each) => each instanceof Element);
    if (fields.length > 0 && fields[0] !== node) found.splice(start, Infinity, ...fields);
  }
  endRun();
  return found;
}
