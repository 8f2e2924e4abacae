// Writes what a document shows as plain HTML, with nothing hidden in it and its shadow trees in their places.
import { normalize, protectSpaces } from "../../../core/text.ts";
import { DomCache } from "../../dom/cache.ts";
import { holdsCredential } from "../../dom/credentials.ts";
import { idOf, ids } from "../../dom/registry.ts";
import { attribute, checkDepth, isElement } from "../../dom/tree.ts";
import { collapsedBy, drawnChildren, isDrawn, isHiddenCopy } from "../../dom/visibility.ts";
import { generatedWords, isMasked } from "../../dom/visible-text.ts";
import { codeOfEditor, type DrawnCode, findDrawnEditors, isCode, isEditorTrim } from "../code.ts";
import { collapsedTitles } from "../collapsed.ts";
import { formulaOf } from "../formulas.ts";
import { edgesOf, isStruck } from "../inline-marks.ts";
import { isDecoration } from "../letters.ts";
import { pdfAddress } from "../snapshot/describe.ts";
import { cellPadder } from "../table-spans.ts";
import { isSiteMenu } from "./site-menus.ts";

export interface Readable {
  /** HTML, and between its parts the number of each iframe. */
  parts: (string | number)[];
  isCut: boolean;
  /** The headings that come after the cut. */
  headingsLeft: string[];
  /** The titles of the sections whose text is left out. */
  collapsed: string[];
  hasMenus: boolean;
}

export interface ReadableRequest {
  rootId?: number;
  /** It stops once it has more than this many characters of text. */
  budget?: number;
  skipsMenus: boolean;
}

const KEPT = /^(h[1-6]|p|ul|ol|li|blockquote|pre|code|em|i|strong|b|hr|br)$/;
const ROLE_TAGS: Record<string, string> = {
  list: "ul",
  listitem: "li",
  table: "table",
  grid: "table",
  treegrid: "table",
  row: "tr",
  cell: "td",
  gridcell: "td",
  rowheader: "td",
  columnheader: "td",
};

interface Context {
  depth?: number;
  collapsed?: Element;
  /** In a table of data. */
  inTable?: boolean;
  inCell?: boolean;
  inPre?: boolean;
  inHeading?: boolean;
  isStruck?: boolean;
}

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function tagOf(element: Element): string {
  const role = attribute(element, "role") ?? "";
  if (role === "heading") return `h${Math.max(1, Math.min(6, Number(attribute(element, "aria-level")) | 0 || 2))}`;
  if (Object.hasOwn(ROLE_TAGS, role)) return ROLE_TAGS[role]!;
  return element.localName === "th" ? "td" : element.localName;
}

/** A table that only lays a page out reads better as its content. */
function holdsData(table: Element): boolean {
  if (!(table instanceof HTMLTableElement)) return true;
  if (/^(none|presentation)$/.test(attribute(table, "role") ?? "") || table.querySelector("table,h1,h2")) return false;
  return table.querySelector("th") !== null || [...table.rows].some((row) => row.cells.length > 1);
}

function addressOf(element: Element, name: string): string | undefined {
  const value = attribute(element, name);
  const url = value && value !== "#" ? URL.parse(value, document.baseURI) : null;
  if (!url || /^(data|javascript|blob):/.test(url.protocol)) return undefined;
  url.password = "";
  return escape(url.href);
}

function numberingOf(element: Element, { listStyleType }: CSSStyleDeclaration): string {
  if (element instanceof HTMLLIElement) {
    const value = element.hasAttribute("value") ? ` value="${element.value}"` : "";
    return /^(lower|upper)-(alpha|latin|roman)$/.test(listStyleType) ? `${value} type="${listStyleType}"` : value;
  }
  if (!(element instanceof HTMLOListElement)) return "";
  const { reversed, start } = element;
  const first = reversed && !element.hasAttribute("start") ? element.querySelectorAll(":scope>li").length : start;
  return ` start="${first}"${reversed ? " reversed" : ""}`;
}

/** The words of an icon or a drawing, such as the tick in a table of plans. */
function pictureLabel(element: Element): string | undefined {
  if (element.localName === "svg")
    return attribute(element, "aria-label") ?? element.querySelector(":scope>title")?.textContent;
  const label = attribute(element, "aria-label") ?? attribute(element, "title");
  const isPicture =
    label && (attribute(element, "role") === "img" || (element.matches("i,span") && !element.hasChildNodes()));
  return isPicture ? label : undefined;
}

/** What keeps the text of a box apart from the text around it. */
function boxEdges(display: string, { inHeading }: Context): [before: string, after: string] {
  return inHeading || display.startsWith("inline") || display === "table-cell" ? [" ", " "] : ["<div>", "</div>"];
}

class Writer {
  readonly #parts: (string | number)[] = [];
  readonly #generated = generatedWords();
  readonly #paddingOf = cellPadder();
  readonly #editors = findDrawnEditors(new DomCache(true));
  readonly #hidden: Element[] = [];
  readonly #skipsMenus: boolean;
  #html = "";
  #left: number;
  #hasMenus = false;
  #lastWritten: Element | undefined;

  constructor({ budget = Infinity, skipsMenus }: ReadableRequest) {
    this.#left = budget;
    this.#skipsMenus = skipsMenus;
  }

  write(root: Element | undefined): Readable {
    if (root) this.#element(root, {});
    // Each text is struck by itself, and two strokes that touch are no Markdown.
    const parts = [...this.#parts, this.#html].map((part) =>
      typeof part === "string" ? part.replaceAll("</del><del>", "") : part,
    );
    const isCut = this.#left < 0;
    const headingsLeft = isCut && root ? this.#headingsLeft(root) : [];
    return { parts, isCut, headingsLeft, collapsed: collapsedTitles(this.#hidden), hasMenus: this.#hasMenus };
  }

  #headingsLeft(root: Element): string[] {
    const isLeft = (heading: Element): boolean =>
      (this.#lastWritten!.compareDocumentPosition(heading) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0 &&
      heading.checkVisibility() &&
      !heading.closest("nav,[role=navigation]");
    return [...root.querySelectorAll("h1,h2,h3,h4,h5,h6,[role=heading]")]
      .filter(isLeft)
      .map((heading) => normalize(heading.textContent));
  }

  #text(text: string, keepsBreaks = false, isStruck = false): void {
    this.#left -= text.replace(/\s+/g, "").length;
    const html = keepsBreaks ? escape(text).replaceAll("\n", "<br>") : escape(text);
    this.#html += isStruck ? `<del>${html}</del>` : html;
  }

  /** Markdown's escapes would spoil a formula. */
  #verbatim(text: string): void {
    this.#left -= text.length;
    if (text) this.#html += `<var>${escape(text)}</var>`;
  }

  #editor({ lines, isPartial }: DrawnCode): void {
    this.#html += "<pre><code>";
    this.#text(lines.join("\n"));
    this.#html += `</code></pre>${isPartial ? "<p>(The editor draws only this part. inputValue() gives all of it.)</p>" : ""}`;
  }

  #element(element: Element, outer: Context): void {
    const style = getComputedStyle(element);
    if (!isDrawn(element, style)) return void this.#hidden.push(element);
    if (outer.depth && !outer.inTable && isSiteMenu(element)) {
      this.#hasMenus = true;
      if (this.#skipsMenus) return;
    }
    this.#lastWritten = element;
    const formula = formulaOf(element);
    if (formula !== undefined) return this.#verbatim(formula);
    if (isDecoration(element) || isEditorTrim(element) || isHiddenCopy(element)) return;
    const code = style.visibility === "visible" ? codeOfEditor(element, style, this.#editors) : undefined;
    if (code) return this.#editor(code);
    // A caption has been written before its table.
    if (element.localName === "caption" && outer.inTable && !outer.inCell) return;
    checkDepth(outer.depth ?? 0);
    const context = {
      ...outer,
      depth: (outer.depth ?? 0) + 1,
      collapsed: collapsedBy(element, style, outer.collapsed),
    };
    const isShown = style.visibility === "visible" && !context.collapsed;
    if (context.collapsed === element || element.localName === "details") this.#hidden.push(element);
    if (isShown) this.#embedded(element);
    const [open, close] = this.#tags(element, style, context, isShown);
    const [before, after] = isShown ? edgesOf(element, style) : ["", ""];
    context.isStruck ||= (element.localName === "del" || isStruck(style)) && !context.inPre;
    this.#html += before + open;
    const hasText = isShown && !isMasked(style);
    const keepsBreaks = !context.inPre && style.getPropertyValue("white-space-collapse") !== "collapse";
    const shown = keepsBreaks && isCode(element, style) ? protectSpaces : String;
    if (hasText) this.#text(this.#generated(element, "::before"));
    for (const child of drawnChildren(element, style)) {
      if (this.#left < 0) break;
      if (isElement(child)) this.#element(child, context);
      else if (hasText && child.nodeType === Node.TEXT_NODE)
        this.#text(shown(child.nodeValue!), keepsBreaks, context.isStruck);
    }
    if (hasText) this.#text(this.#generated(element, "::after"));
    this.#html += close + after;
  }

  /** What an element shows that is not among its children. What has been typed is not content. */
  #embedded(element: Element): void {
    const pdf = pdfAddress(element);
    if (pdf) this.#html += `<p><a href="${escape(pdf)}">Embedded PDF, for page.readPdf()</a></p>`;
    else if (element.matches("iframe,frame")) {
      if (element.clientWidth === 0 || element.clientHeight === 0) return;
      this.#parts.push(this.#html, idOf(element));
      this.#html = "";
    } else if (element instanceof HTMLImageElement && element.alt.trim()) {
      const source = addressOf(element, "src");
      if (source) this.#html += `<img alt="${escape(element.alt)}" src="${source}">`;
      else this.#text(` ${element.alt} `);
    } else if (element instanceof HTMLSelectElement) {
      this.#text(` ${[...element.selectedOptions].map(({ label }) => label).join(", ")} `);
    } else if (element instanceof HTMLInputElement) {
      if (element.indeterminate) this.#text(" ▣ ");
      else if (/^(checkbox|radio)$/.test(element.type)) this.#text(element.checked ? " ☑ " : " ☐ ");
      else if (/^(button|submit|reset)$/.test(element.type) || (element.readOnly && !holdsCredential(element)))
        this.#text(` ${element.value} `);
    } else {
      const label = pictureLabel(element);
      if (label) this.#text(` ${label} `);
    }
  }

  /** It also notes in the context what the element's children are inside of. */
  #tags(element: Element, style: CSSStyleDeclaration, context: Context, isShown: boolean): [string, string] {
    const { display } = style;
    const tag = tagOf(element);
    const { inTable, inCell } = context;
    if (tag === "table" && !inTable && holdsData(element)) {
      context.inTable = true;
      const caption = element instanceof HTMLTableElement && element.caption;
      if (caption) this.#element(caption, { collapsed: context.collapsed });
      return ["<table>", "</table>"];
    }
    if (inTable && !inCell) return this.#tableTags(element, tag, context);
    const href = tag === "a" && isShown && addressOf(element, "href");
    const isInline = /^(inline|contents|ruby.*)$/.test(display);
    const [before, after] = isInline ? ["", ""] : boxEdges(display, context);
    if (href) return [`${before}<a href="${href}">`, `</a>${after}`];
    // A heading is one line, whatever boxes it holds.
    if (context.inHeading && /^(p|br|h[1-6]|ul|ol|li)$/.test(tag)) return [" ", " "];
    context.inHeading ||= /^h[1-6]$/.test(tag);
    if (!KEPT.test(tag) || (context.inPre && tag !== "br"))
      return context.inPre && !isInline ? ["", "\n"] : [before, after];
    if (tag === "br" || tag === "hr") {
      const lineBreak = context.inPre ? "\n" : `<${tag}>`;
      return [isShown ? lineBreak : "", ""];
    }
    if (tag === "pre" && inCell) return ["", ""];
    if (tag === "pre") {
      context.inPre = true;
      return ["<pre><code>", "</code></pre>"];
    }
    const isPhrase = /^(code|em|i|strong|b)$/.test(tag);
    return isPhrase
      ? [`${before}<${tag}>`, `</${tag}>${after}`]
      : [`<${tag}${numberingOf(element, style)}>`, `</${tag}>`];
  }

  #tableTags(element: Element, tag: string, context: Context): [string, string] {
    if (tag === "tr") return ["<tr>", "</tr>"];
    if (tag !== "td") return ["", ""];
    context.inCell = true;
    const [before, after] = this.#paddingOf(element).map((count) => "<td></td>".repeat(count));
    return [`${before}<td>`, `</td>${after}`];
  }
}

export function readableHtml(request: ReadableRequest): Readable {
  const { rootId } = request;
  return new Writer(request).write(
    rootId === undefined ? (document.documentElement ?? undefined) : ids.element(rootId),
  );
}
