// Icons that are written as text: emoji, the private characters of an icon font, and its ligatures.
import { normalize } from "../../core/text.ts";

const GLYPHS = String.raw`(?:(?![©®™])[\p{Extended_Pictographic}■-◿☰⌄⌃⋮⋯]|\p{Emoji_Modifier}|\u200d|\ufe0f|\s)+`;
const OUTER_GLYPHS = new RegExp(`^${GLYPHS}|(?<=[^\\s\\p{Extended_Pictographic}])${GLYPHS}$`, "gu");
const MOST_PARTS = 12;

/** An icon font draws its pictures with private characters, which say nothing. */
export function withoutGlyphs(text: string): string {
  return /\p{Co}/u.test(text) ? normalize(text.replace(/\p{Co}/gu, "")) : text;
}

/** The word that an icon font turns into a picture, if the element holds one. */
export function ligatureOf(element: Element): string | undefined {
  if (element.firstElementChild) return undefined;
  // A style sheet may write the word from an attribute.
  const word = /^[a-z\d_]{2,}$/.exec(element.textContent.trim() || (element.getAttribute("data-icon") ?? ""))?.[0];
  if (!word) return undefined;
  const isIconFont =
    element.matches("[class*=material-icons],[class*=material-symbols]") ||
    /icons|symbols/i.test(getComputedStyle(element).fontFamily.split(",")[0]!);
  return isIconFont ? word : undefined;
}

/** Some libraries label an icon with the name of its picture, such as "caret-down". */
export function labelOfIcon(element: Element): string | undefined {
  const label = element.role === "img" ? (element.ariaLabel ?? "") : "";
  return /^[a-z]+([-_][a-z]+)*$/.test(label) && /icon/i.test(element.classList.value) ? label : undefined;
}

/** A name without the icons around its words. One that has no words stays as it is. */
export function withoutIcons(name: string, element?: Element): string {
  // An icon font's character counts as content, which keeps the title out of the accessible name.
  let words = withoutGlyphs(name) || (name && normalize(element?.getAttribute("title") ?? ""));
  const hasParts = element?.firstElementChild && !element.hasAttribute("aria-label");
  for (const part of hasParts ? element.querySelectorAll("*").values().take(MOST_PARTS) : []) {
    // An icon's `alt` often repeats the words after it.
    const alt = part.localName === "img" ? normalize(part.getAttribute("alt") ?? "") : "";
    const after = words.slice(alt.length).trimStart();
    if (alt && words.startsWith(alt) && after.startsWith(alt)) words = after;
    const ligature = ligatureOf(part) ?? labelOfIcon(part);
    if (!ligature) continue;
    const rest = words.startsWith(ligature)
      ? words.slice(ligature.length)
      : words.replace(new RegExp(`${ligature}$| ${ligature}(?= )`), "");
    if (/\p{L}/u.test(rest)) words = rest.trim();
  }
  return /[^ -~]/.test(words) && /\p{L}/u.test(words) ? words.replace(OUTER_GLYPHS, "") : words;
}
