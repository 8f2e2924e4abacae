// What a page has made of the files that it was given.
import { normalize } from "../../../core/text.ts";
import { onWhite } from "../../dom/drawn-toggle.ts";
import { elementOf } from "../../dom/registry.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { shownElements } from "../../dom/visibility.ts";
import { ownText } from "../../dom/visible-text.ts";

/** These only ever turn a result into an error. */
const REFUSING =
  /too (large|big|many|small)|exceeds|\b(not|n['’]t) (be )?(allowed|supported|accepted|permitted|valid|upload)|only .* (allowed|supported|accepted)|unsupported|invalid|rejected|refused|failed|\bmust be|zu groß|nicht (erlaubt|unterstützt|zulässig)|ungültig|fehlgeschlagen|trop (volumineu|grand|lourd)|(non|pas) (autoris|pris en charge|valide|consentit)|demasiado grande|no (se )?(permit|admit|válid)|troppo grande|muito grande|não (é )?(permitid|suportad)|te groot|niet toegestaan|слишком|недопустим|не поддерж|过大|太大|超过|不支持|失败|大きすぎ|できません|너무 큽|않습니다/i;
const ABOUT_FILES =
  /file|upload|attach|\d ?[KMG]i?[Bo]\b|datei|fichier|archivo|arquivo|bestand|файл|文件|ファイル|파일/i;

let textsBefore = new WeakMap<Element, string>();

export function beginUpload(): void {
  textsBefore = new WeakMap(shownElements().map((each) => [each, ownText(each)]));
}

/** By its colour or its class, since its words may be in any language. */
function toneOf(element: Element): "good" | "bad" | "alert" | undefined {
  const around = selfAndAncestors(element, 4).toArray();
  const has = (selector: string): boolean => around.some((each) => each.matches(selector));
  const [red = 0, green = 0, blue = 0] = onWhite(getComputedStyle(element).color);
  if (has("[class*=error i],[class*=danger i],[class*=reject i]") || (red > 150 && red > 2 * Math.max(green, blue)))
    return "bad";
  if (has("[class*=success i],[class*=info i],[role=status]") || green > 1.5 * Math.max(red, blue)) return "good";
  return has("[role=alert]") ? "alert" : undefined;
}

export function readUpload(
  names: string[],
  inputId?: number,
): { isHeld: boolean; isListed: boolean; complaint?: string } {
  const shown = shownElements().filter((each) => /\p{L}{2}/u.test(ownText(each)));
  const appeared = shown.filter((each) => textsBefore.get(each) !== ownText(each));
  const isHeld = inputId !== undefined && elementOf<HTMLInputElement>(inputId).files!.length > 0;
  const mentions = (element: Element, name: string): boolean => element.textContent.includes(name);
  const wordsOf = (element: Element): string => names.reduce((text, name) => text.replace(name, ""), ownText(element));
  const isBad = (element: Element): boolean =>
    toneOf(element) === "bad" || (appeared.includes(element) && REFUSING.test(wordsOf(element)));
  const isCalm = (element: Element): boolean => !isBad(element) && toneOf(element) !== "alert";
  const isListed = names.every((name) => shown.some((each) => mentions(each, name) && isCalm(each)));
  // While the page has the files, a message that names none of them may be about another field.
  const isAboutFiles = (element: Element): boolean =>
    !(isHeld || isListed) ||
    (isBad(element) && names.some((name) => mentions(element.parentElement!, name))) ||
    (REFUSING.test(wordsOf(element)) && ABOUT_FILES.test(wordsOf(element)));
  const complaint = appeared.find((each) => !isCalm(each) && !each.closest("button,a") && isAboutFiles(each));
  return { isHeld, isListed, complaint: complaint && normalize(complaint.textContent) };
}
