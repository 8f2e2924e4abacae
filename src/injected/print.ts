// A page often changes or closes right after `print()`, so it is copied at that moment, as HTML that needs no scripts.
import type { PageCopy } from "../core/shared/page-signal.ts";
import { askHooks } from "./ask-hooks.ts";
import { isElement } from "./dom/tree.ts";

const LEFT_OUT = "script,noscript,base,meta[http-equiv]";
const IMPORT_RULES = /@import\s*(url\([^)]*\)|"[^"]*"|'[^']*')[^;]*;/g;

function cssOf(rules: Iterable<CSSRule>): string {
  return [...rules].map(({ cssText }) => cssText).join("\n");
}

/** The element's own text, unless a script has changed its rules: rules lose some shorthands as they are written out. */
function currentCss({ sheet, textContent }: HTMLStyleElement): string {
  if (!sheet) return textContent;
  const parsed = new CSSStyleSheet();
  parsed.replaceSync(textContent.replace(IMPORT_RULES, ""));
  const own = [...sheet.cssRules].filter((rule) => !(rule instanceof CSSImportRule));
  return cssOf(own) === cssOf(parsed.cssRules) ? textContent : cssOf(sheet.cssRules);
}

/** Undefined for a picture that has not loaded, or that holds another site's. */
function dataUrlOf(source: HTMLCanvasElement | HTMLImageElement): string | undefined {
  try {
    if (source instanceof HTMLCanvasElement) return source.toDataURL();
    if (source.naturalWidth === 0) return undefined;
    const canvas = Object.assign(document.createElement("canvas"), {
      width: source.naturalWidth,
      height: source.naturalHeight,
    });
    canvas.getContext("2d")!.drawImage(source, 0, 0);
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}

/** Undefined for a frame of another origin, which is loaded again from its address. */
function copyOfFrame({ contentDocument }: HTMLIFrameElement): PageCopy | undefined {
  const globals = contentDocument?.defaultView as unknown as Record<string, { copyPage(): PageCopy }> | undefined;
  return globals?.[`ego${BUILD_ID}`]?.copyPage();
}

class Copier {
  readonly customElements = new Set<string>();
  readonly inert = document.implementation.createHTMLDocument();

  /** With what its markup lacks: the state of fields, drawings, rules that scripts have changed, frames and shadow trees. */
  copy(element: Element): Element {
    const copy = element instanceof HTMLCanvasElement ? this.#imageFor(element) : this.inert.importNode(element);
    const shadowRoot = element.shadowRoot ?? (askHooks("shadowRoot", element).root as ShadowRoot | undefined);
    if (shadowRoot) {
      const template = Object.assign(this.inert.createElement("template"), { shadowRootMode: "open" });
      this.#copyChildren(shadowRoot, template.content);
      template.content.append(...this.styleElements(shadowRoot.adoptedStyleSheets));
      copy.append(template);
    }
    if (element instanceof HTMLTextAreaElement) copy.textContent = element.value;
    else if (element instanceof HTMLStyleElement) copy.textContent = currentCss(element);
    else if (!(element instanceof HTMLCanvasElement)) this.#copyChildren(element, copy);
    this.#copyState(element, copy);
    return copy;
  }

  styleElements(sheets: CSSStyleSheet[]): Element[] {
    return sheets
      .filter(({ disabled }) => !disabled)
      .map(({ cssRules }) => Object.assign(this.inert.createElement("style"), { textContent: cssOf(cssRules) }));
  }

  #copyChildren(source: Node, parent: ParentNode): void {
    for (const child of source.childNodes) {
      if (!isElement(child)) parent.append(this.inert.importNode(child));
      else if (!child.matches(LEFT_OUT) && !(child as Partial<LinkStyle>).sheet?.disabled)
        parent.append(this.copy(child));
    }
  }

  #imageFor(canvas: HTMLCanvasElement): Element {
    const image = this.inert.createElement("img");
    for (const attribute of canvas.attributes) image.setAttributeNode(this.inert.importNode(attribute));
    image.src = dataUrlOf(canvas) ?? "";
    return image;
  }

  #copyState(element: Element, copy: Element): void {
    copy.removeAttribute("loading");
    if (element.matches(":popover-open")) copy.removeAttribute("popover");
    if (element.localName.includes("-") && element.matches(":defined")) this.customElements.add(element.localName);
    if (element instanceof HTMLInputElement) {
      copy.setAttribute("value", element.value);
      copy.toggleAttribute("checked", element.checked);
    } else if (element instanceof HTMLOptionElement) {
      copy.toggleAttribute("selected", element.selected);
    } else if (element instanceof HTMLImageElement && element.currentSrc.startsWith("blob:")) {
      // The page may revoke the address as soon as it has printed.
      copy.setAttribute("src", dataUrlOf(element) ?? element.currentSrc);
    } else if (element instanceof HTMLIFrameElement) {
      const frame = copyOfFrame(element);
      if (frame) copy.setAttribute("srcdoc", frame.html);
      for (const name of frame?.customElements ?? []) this.customElements.add(name);
    }
  }
}

export function copyPage(): PageCopy {
  const copier = new Copier();
  const root = copier.copy(document.documentElement);
  const base = Object.assign(copier.inert.createElement("base"), { href: document.baseURI });
  (root.querySelector("head") ?? root).prepend(base);
  root.append(...copier.styleElements(document.adoptedStyleSheets));
  return {
    html: (document.compatMode === "CSS1Compat" ? "<!doctype html>" : "") + root.outerHTML,
    // A blank window or frame that was written into has its opener's origin.
    url: /^(https?|file):/.test(location.href) ? location.href : `${origin}/`,
    title: document.title,
    customElements: [...copier.customElements],
  };
}
