import { INSPECT } from "../../core/text.ts";
import { type LocatorSpec, narrow, SPEC } from "../../session/locator-spec.ts";
import { create } from "../factory.ts";
import { LocatorSource } from "./locator-source.ts";
import type { Locator } from "./locator.ts";

function isAnyFrame({ steps }: LocatorSpec): boolean {
  return steps.at(-1)?.kind === "anyFrame";
}

/** The inside of an iframe, found anew for each call. */
export class FrameLocator extends LocatorSource {
  readonly #iframe: LocatorSpec;

  constructor(iframe: LocatorSpec) {
    super(isAnyFrame(iframe) ? iframe : narrow(iframe, "contentFrame", [], [{ kind: "frame" }]));
    this.#iframe = iframe;
  }

  /** The `<iframe>` element itself. */
  owner(): Locator {
    if (isAnyFrame(this.#iframe)) throw new Error("frameLocator() without a selector stands for no single iframe");
    return create.locator(this.#iframe);
  }

  /** The first of the matching iframes. */
  first(): FrameLocator {
    return this.owner().first().contentFrame();
  }

  /** The last of the matching iframes. */
  last(): FrameLocator {
    return this.owner().last().contentFrame();
  }

  /** One of the matching iframes, counted from 0. */
  nth(index: number): FrameLocator {
    return this.owner().nth(index).contentFrame();
  }

  [INSPECT](): string {
    return this[SPEC].label;
  }
}
