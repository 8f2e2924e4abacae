// Reads one document, as it is drawn, into an outline.
import { type Edges, hasArea, meets, overlap } from "../../../core/shared/geometry.ts";
import { descendants, type OutlineNode, type Placement, TOGGLE } from "../../../core/shared/outline.ts";
import { normalize, protectSpaces, restoreSpaces, truncate } from "../../../core/text.ts";
import { labelOfIcon, ligatureOf } from "../../aria/icons.ts";
import { domRole } from "../../aria/roles.ts";
import { elementOf } from "../../dom/registry.ts";
import { invitesPointer } from "../../dom/states.ts";
import { attribute, checkDepth, flatParent, isElement, selfAndAncestors } from "../../dom/tree.ts";
import { drawnChildren, isDrawn, isHiddenCopy, isVisible, viewport } from "../../dom/visibility.ts";
import { generatedWords, isMasked } from "../../dom/visible-text.ts";
import { editorFrame, isInputProxy } from "../../input/editors.ts";
import { codeOfEditor, type DrawnCode, isCode, isEditorTrim } from "../code.ts";
import { formulaOf } from "../formulas.ts";
import { edgesOf } from "../inline-marks.ts";
import { isDecoration } from "../letters.ts";
import { cellPadder } from "../table-spans.ts";
import { type Context, contextAround, contextIn, isInView } from "./context.ts";
import {
  describe,
  describeAreas,
  describeEditor,
  describeHiddenFileInput,
  describeOptions,
  type Describing,
  hiddenToggleOf,
  isNeedless,
} from "./describe.ts";
import { GridOrder } from "./grid-order.ts";
import { Lines } from "./lines.ts";
import { isParked } from "./parked.ts";
import { findRepeats, type Unread } from "./repeated-rows.ts";
import { LONGEST_NAME, simplify, withoutRepeatedLabels } from "./simplify.ts";
import { groupOfChoices, nameUnnamed } from "./unnamed.ts";

export interface WalkOptions {
  /** Characters to read before repeated elements that are out of view are only counted. */
  budget: number;
  /** Only controls count against the budget. */
  interactive: boolean;
  onlyInView: boolean;
  skipsParked?: boolean;
  /** Whether a search can pass over a repeated element. */
  lacksMatch?: (element: Element) => boolean;
  /** The part of the viewport that shows in the tab. */
  view: Edges;
  /** Set if each ref is to have its box. */
  placement?: Placement;
}

const HEADINGS = "h1,h2,h3,[role=heading]";
const FILE_INPUT = "input[type=file i]";
const LONGEST_UPLOAD_LABEL = 30;
/** About what a line costs beside its words. */
const LINE_COST = 8;
const TALLEST_LINE_PX = 60;
const NEW_ROWS_FACTOR = 10;

function isOneLine({ clientWidth, clientHeight }: Element): boolean {
  return clientHeight < TALLEST_LINE_PX && clientWidth > clientHeight * 8;
}

export class Walk {
  /** The elements that were read and have no ref, but would need one if they had a listener. */
  readonly plain: Element[] = [];
  /** The elements whose content was not read because it is hidden. */
  readonly hidden: Element[] = [];
  readonly #page: Describing;
  readonly #options: WalkOptions;
  readonly #unread: Unread;
  readonly #aroundFocus: Set<Element>;
  readonly #generated = generatedWords();
  readonly #paddingOf = cellPadder();
  readonly #gridOrder = new GridOrder();
  readonly #range = document.createRange();
  /** Measuring is a good part of the work, and of no use when all is shown. */
  readonly #needsView: boolean;
  #root!: Element;
  #spent = 0;
  #spentOnOutline = 0;

  constructor(page: Describing, options: WalkOptions, unread: Unread) {
    this.#page = page;
    this.#options = options;
    this.#unread = unread;
    this.#needsView = options.onlyInView || options.budget !== Infinity;
    this.#aroundFocus = new Set(selfAndAncestors(page.focused));
  }

  read(root: Element): OutlineNode[] {
    const lines = new Lines();
    this.#root = root;
    this.#element(root, lines, contextAround(root, this.#options.view));
    const nodes = withoutRepeatedLabels(lines.endLine().nodes);
    for (const node of descendants(nodes)) {
      if (node.text) node.text = restoreSpaces(node.text);
      if (node.name) node.name = restoreSpaces(node.name);
      if (this.#options.placement && node.id !== undefined) this.#addBox(node, this.#options.placement);
    }
    return nodes;
  }

  #element(element: Element, lines: Lines, outer: Context, isAlike = false): void {
    checkDepth(outer.depth);
    if (element === this.#page.modal && element !== this.#root) return;
    const style = getComputedStyle(element);
    if (!isDrawn(element, style) || (this.#options.skipsParked && outer.depth > 0 && isParked(element, style))) {
      this.hidden.push(element);
      return this.#hiddenFileInputs(element, lines);
    }
    const formula = formulaOf(element);
    if (formula !== undefined) return this.#write(formula, isInView(element, outer), lines);
    if (this.#isDecoration(element, style, outer)) return this.#hiddenFileInputs(element, lines);
    if (element.localName === "br") return void lines.endLine();

    const view = style.position === "fixed" ? this.#options.view : outer.view;
    const context = contextIn(element, style, outer, view);
    const grid = this.#gridOrder.gridOfSplit(element);
    if (grid) context.view = overlap(this.#options.view, grid.getBoundingClientRect());
    if (context.collapsed === element || element.localName === "details") this.hidden.push(element);
    const isShown = style.visibility === "visible" && !context.collapsed;
    if (!isShown && element.matches(FILE_INPUT)) return this.#hiddenFileInputs(element, lines);
    const isHiddenInput = element.localName === "input" && !isVisible(element);
    if (isHiddenInput && this.#page.names.cache.labels(element).some(hiddenToggleOf)) return;
    const { display } = style;
    const code = isShown ? codeOfEditor(element, style, this.#page.editors) : undefined;
    // An input proxy with no frame of its own stands for its editor, although it has no size.
    const proxy = [this.#page.editors.get(element)].find((each) => isShown || (each === element && !outer.collapsed));
    let node: OutlineNode | undefined;
    if (proxy) node = describeEditor(proxy, this.#page);
    else if (isShown) node = describe(element, style, { ...context, hasPointer: outer.hasPointer }, this.#page);
    if (node && code) return this.#editor(element, node, code, lines, context);
    if (node?.id === undefined) this.plain.push(element);
    if (!node && isAlike && display !== "inline" && !outer.hasPointer && !outer.inRow)
      node = { role: "item", classes: attribute(element, "class") ?? undefined };
    if (node && context.isRaised) node.isRaised = true;
    if (node) context.inRow = node.role === "row";
    if (node && /^(button|link|checkbox|radio|switch)$/.test(node.role)) context.inControl = true;
    const isInlineLink = node?.id !== undefined && display === "inline" && /^(link|clickable)$/.test(node.role);
    if (isInlineLink && isCode(element, style)) {
      const name = node!.name ?? truncate(normalize(element.textContent), LONGEST_NAME);
      lines.defer({ ...node!, name, inView: isInView(element, context) });
      node = undefined;
    }
    if (node?.id !== undefined) context.control = element;
    if (node?.id !== undefined && element.localName !== "label") context.isLabel = false;

    if (!node) {
      const separate = (): void => {
        if (display.startsWith("inline-")) lines.write(" ");
        else if (display !== "inline" && display !== "contents" && !display.startsWith("ruby")) lines.endLine();
      };
      const [before, after] = isShown && !context.isLabel ? edgesOf(element, style) : ["", ""];
      separate();
      // A superscript mark whose number is out of view would be a line of its own.
      if (!this.#options.onlyInView || before !== "^" || isInView(element, context)) lines.write(before);
      const start = lines.nodes.length;
      this.#content(element, style, lines, context, isShown);
      lines.write(after);
      separate();
      const mayGroup = !display.startsWith("inline") && element !== this.#root && element !== document.body;
      const group = mayGroup && groupOfChoices(this.#page.names, element, lines.nodes, start);
      if (group) lines.nodes.splice(start, Infinity, group);
      return;
    }

    const inner = new Lines();
    this.#content(element, style, inner, context, isShown);
    const hasOptions = element.matches("select,input[list]");
    const wantsAll = element === this.#root || this.#options.budget === Infinity;
    if (hasOptions) inner.add(describeOptions(element, node.role === "listbox", wantsAll));
    if (element instanceof HTMLImageElement && element.useMap) inner.add(describeAreas(element, this.#page));
    const content = inner.endLine().nodes;
    node.inView =
      content.some(({ inView }) => inView) || (this.#needsView && meets(element.getBoundingClientRect(), view));
    if (hasOptions) for (const option of content) option.inView = node.inView;
    if (this.#options.onlyInView && !node.inView) return;
    if (node.role === "iframe") {
      const box = element.getBoundingClientRect();
      if (!hasArea(box)) return;
      const { left, top, right, bottom } = overlap(box, view);
      node.view = { left: left - box.left, top: top - box.top, right: right - box.left, bottom: bottom - box.top };
    }
    if (isNeedless(node, element, style, content)) return lines.add(content);
    nameUnnamed(node, element, content);
    const isPlainBox = /^(item|list)$/.test(node.role) && !node.name && node.id === undefined;
    const group = isPlainBox && groupOfChoices(this.#page.names, element, content);
    const nodes = group ? [group] : simplify(node, content, !!outer.inRow, () => isOneLine(element));
    if (outer.inRow) {
      const [before, after] = this.#paddingOf(element);
      const empty = (length: number): OutlineNode[] =>
        Array.from({ length }, () => ({ role: "cell", inView: node.inView }));
      nodes.unshift(...empty(before));
      if (element.nextElementSibling) nodes.push(...empty(after));
    }
    if (nodes.length > 0 || display !== "inline") lines.add(nodes);
    if (node.id !== undefined) this.#spent += LINE_COST * 2 + (node.url?.length ?? 0);
    if (node.id !== undefined && (this.#options.interactive || content.length === 0))
      this.#spent += node.name?.length ?? 0;
  }

  /** An icon that takes clicks is no decoration. */
  #isDecoration(element: Element, style: CSSStyleDeclaration, { hasPointer, inControl, control }: Context): boolean {
    if (element === this.#root) return false;
    if (isEditorTrim(element) || isHiddenCopy(element)) return true;
    const takesClicks = (): boolean => this.#page.listening.has(element) || (!hasPointer && invitesPointer(style));
    const ligature = control && (ligatureOf(element) ?? (inControl && labelOfIcon(element)));
    if (
      ligature &&
      (inControl || !element.hasAttribute("onclick")) &&
      !takesClicks() &&
      (/\p{L}/u.test(control.textContent.replace(ligature, "")) || TOGGLE.test(control.role ?? ""))
    )
      return true;
    if (!isDecoration(element) || (this.#page.showsShapes && !inControl)) return false;
    return inControl || !takesClicks();
  }

  #content(element: Element, style: CSSStyleDeclaration, lines: Lines, context: Context, isShown: boolean): void {
    const children = this.#gridOrder.contentOf(element, drawnChildren(element, style));
    const repeats = findRepeats(children);
    const hasText = isShown && !context.isLabel;
    let inCode: boolean | undefined;
    const writeGenerated = (pseudo: "::before" | "::after"): void => {
      const text = hasText && this.#generated(element, pseudo);
      if (text) this.#write(text, isInView(element, context), lines);
    };
    writeGenerated("::before");
    for (const child of children) {
      if (!isElement(child)) {
        if (hasText && child.nodeType === Node.TEXT_NODE)
          this.#text(child, style, lines, context, (inCode ??= isCode(element, style)));
      } else if (!repeats?.repeated.has(child)) this.#element(child, lines, context, repeats?.alike.has(child));
      else if (!this.#skip(child, lines, context)) {
        const start = lines.nodes.length;
        this.#element(child, lines, context, true);
        for (const node of lines.nodes.slice(start)) node.repeated = true;
      }
    }
    writeGenerated("::after");
    const datetime = hasText && !element.matches("del,ins") && attribute(element, "datetime");
    if (datetime && !element.textContent.includes(datetime))
      this.#write(` [datetime=${truncate(datetime.replace(/[[\]]/g, ""), 40)}]`, isInView(element, context), lines);
  }

  /** The text without its gutter, and the controls that the editor has open. */
  #editor(frame: Element, node: OutlineNode, code: DrawnCode, lines: Lines, context: Context): void {
    const inView = isInView(frame, context);
    if (this.#options.onlyInView && !inView) return;
    const inner = new Lines();
    const texts = code.lines.join("") ? code.lines : [];
    inner.add(texts.map((line) => ({ role: "text", text: protectSpaces(line), inView, isCode: true })));
    const controls = [...frame.querySelectorAll("input,button,[role=button],[role=dialog],[role=listbox]")];
    for (const control of controls)
      if (
        isInView(control, context) &&
        !control.closest("[aria-hidden=true]") &&
        !/\bfold/i.test(control.ariaLabel ?? "") &&
        !controls.some((other) => other !== control && other.contains(control))
      )
        this.#element(control, inner, context);
    this.#spent += code.lines.join().length;
    const states = { ...node.states, ...(code.isPartial && { partial: true as const }) };
    lines.add([{ ...node, states, inView, children: inner.nodes }]);
  }

  #addBox(node: OutlineNode, { x, y, scale }: Placement): void {
    const element = elementOf(node.id!);
    const drawn = isInputProxy(element) ? editorFrame(element) : element;
    const { left, top, width, height } = drawn.getBoundingClientRect();
    const box = [x + left * scale, y + top * scale, width * scale, height * scale].map(Math.round).join();
    if (width + height > 0) node.states = { box, ...node.states };
  }

  #text(text: Node, style: CSSStyleDeclaration, lines: Lines, { view }: Context, inCode: boolean): void {
    const value = text.nodeValue!;
    const keepsBreaks = value.includes("\n") && style.getPropertyValue("white-space-collapse") !== "collapse";
    if (!inCode && !/\S/.test(value)) return void (keepsBreaks ? lines.endLine() : lines.write(" "));
    if (isMasked(style)) return;
    if (this.#needsView) this.#range.selectNodeContents(text);
    const inView = this.#needsView && meets(this.#range.getBoundingClientRect(), view);
    (keepsBreaks ? value.split("\n") : [value]).forEach((line, index) => {
      if (index > 0) lines[inCode ? "endLineOfCode" : "endLine"]();
      this.#write(inCode ? protectSpaces(line) : line, inView, lines, inCode);
    });
  }

  #write(text: string, inView: boolean, lines: Lines, isCode = false): void {
    if (this.#options.onlyInView && !inView) return;
    lines.write(text, inView, isCode);
    if (!this.#options.interactive) this.#spent += text.trim().length + 3;
  }

  /** Counts a repeated element instead of reading it, if it can be spared. Its headings are still read. */
  #skip(element: Element, lines: Lines, context: Context): boolean {
    const { budget, onlyInView, interactive } = this.#options;
    // The quick tests below would see only one part of such a row.
    if (this.#gridOrder.gridOfSplit(element)) return false;
    if (this.#options.lacksMatch?.(element)) {
      lines.endLine();
      return true;
    }
    // A diff reads all that is new, up to a point.
    const isAsBefore =
      this.#spent > budget * NEW_ROWS_FACTOR && !this.#unread.wasLeftOut(element)
        ? undefined
        : this.#unread.isAsBefore(element);
    if (!onlyInView && (!(isAsBefore ?? this.#spent > budget) || this.#aroundFocus.has(element))) return false;
    const box = element.getBoundingClientRect();
    if (!hasArea(box) || ((onlyInView || !isAsBefore) && meets(box, context.view))) return false;
    if (onlyInView) return true;
    if (element.matches(HEADINGS) && this.#spentOnOutline < budget) {
      this.#spentOnOutline += element.textContent.length + LINE_COST * 3;
      return false;
    }
    if (!interactive && this.#spentOnOutline < budget && element.firstElementChild && element.localName !== "tr") {
      for (const heading of element.querySelectorAll(HEADINGS)) {
        this.#spentOnOutline += heading.textContent.length + LINE_COST * 3;
        this.#element(heading, lines, context);
      }
    }
    this.#unread.add(element);
    const role = domRole(element) ?? "item";
    const last = lines.endLine().nodes.at(-1);
    if (last?.unread && last.role === role) last.unread++;
    else lines.add([{ role, unread: 1 }]);
    return true;
  }

  #hiddenFileInputs(element: Element, lines: Lines): void {
    const inputs = element.matches(FILE_INPUT) ? [element] : [...element.querySelectorAll(FILE_INPUT)];
    // With more words, it is a closed panel, whose input is of no use until that is opened.
    if (inputs.length === 0 || normalize(element.textContent).length > LONGEST_UPLOAD_LABEL) return;
    const box = flatParent(element)?.getBoundingClientRect();
    const inView = box !== undefined && meets(box, viewport());
    if (this.#options.onlyInView && !inView) return;
    lines.add(inputs.map((input) => ({ ...describeHiddenFileInput(input, this.#page), inView })));
  }
}
