// Reads a rating that only the colours or shapes of its stars tell.
const STAR = /^[★☆⭐✩✭✮✯♥♡]{1,2}$/u;
const STAR_CLASS = /(?<![a-z])stars?(?![a-z])|rating|(?<![a-z])rate(?![a-z])/i;
const UNLIT_CLASS = /empty|outline|border|(?<![a-z])(off|far|zero|regular|inactive|o)(?![a-z])/i;
const USUAL_STARS = 5;

function classesIn(star: Element): string {
  return [star, ...star.querySelectorAll("*")].map(({ classList }) => classList.value).join(" ");
}

function colourOf(star: Element): string {
  const shape = star.querySelector("path,polygon,use");
  if (shape) return getComputedStyle(shape).fill;
  const glyph = star.querySelector("*") ?? star;
  const pseudo = getComputedStyle(glyph, "::before");
  return (pseudo.content === "none" ? getComputedStyle(glyph) : pseudo).color;
}

function lookOf(star: Element): string {
  const picture = star.matches("img") ? star : star.querySelector("img,path,use");
  const source = ["src", "d", "href"].map((name) => picture?.getAttribute(name));
  const { opacity, backgroundImage, backgroundPosition } = getComputedStyle(star);
  const { content, fontWeight } = getComputedStyle(star, "::before");
  const marks = classesIn(star)
    .replace(/\d+|\S*focus\S*/g, "")
    .split(/\s+/)
    .filter(Boolean);
  const paint = [colourOf(star), opacity, backgroundImage, backgroundPosition, content, fontWeight];
  return [star.textContent.trim(), paint, marks, source].join();
}

function isUnlit(star: Element): boolean {
  const colour = colourOf(star);
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  const isGrey = Math.max(red, green, blue) - Math.min(red, green, blue) < 30 && (red > 110 || alpha < 0.5);
  const isPale = colour === "none" || (colour.startsWith("rgb") && isGrey);
  return isPale || /[☆✩♡]/u.test(star.textContent) || UNLIT_CLASS.test(classesIn(star));
}

/** A button that takes the rating away may stand among them. */
export function starsOf(row: Element): Element[] {
  return [...row.children].filter((each) => !/cancel|clear|reset/i.test(each.classList.value));
}

/** Such as "4/5". Undefined for an element that is no row of stars. */
export function ratingOf(element: Element): string | undefined {
  if (element.childElementCount === 0 || element.childElementCount > 11) return undefined;
  const stars = starsOf(element);
  const { length: count, 0: first } = stars;
  if (!first || count > 10) return undefined;
  const isNamed = STAR_CLASS.test(element.classList.value);
  if ((count < 3 && !isNamed) || /[\p{L}\d]/u.test(element.textContent)) return undefined;
  if (count < 3) {
    // Lit stars may lie over grey ones, and be cut off at the rating's width.
    const width = /^([\d.]+)%$/.exec(element.querySelector<HTMLElement>(":scope>[style*=width]")?.style.width ?? "");
    return width ? `${Math.round((Number(width[1]) * USUAL_STARS) / 10) / 10}/${USUAL_STARS}` : undefined;
  }
  const isStar = (each: Element): boolean =>
    each.localName === first.localName &&
    !each.matches("td,input") &&
    (STAR.test(each.textContent.trim()) ||
      (each.textContent.trim() === "" && (isNamed || STAR_CLASS.test(classesIn(each)))));
  if (!stars.every(isStar)) return undefined;
  const firstOther = stars.findIndex((each) => lookOf(each) !== lookOf(first));
  // A page may draw only the stars that are lit.
  if (firstOther === -1) return `${isUnlit(first) ? 0 : count}/${Math.max(count, USUAL_STARS)}`;
  // Each star may be made of two halves.
  const withHalf = stars.filter((each) => /half/i.test(classesIn(each)));
  const halves = withHalf.length === count ? [] : withHalf;
  const isReversed = isUnlit(first) && !isUnlit(stars.at(-1)!);
  const leading = halves.includes(first) ? 0 : firstOther;
  return `${(isReversed ? count - firstOther : leading) + halves.length / 2}/${count}`;
}
