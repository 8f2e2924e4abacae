import type { Progress } from "../core/progress.ts";
import { decodeText } from "../system/text-file.ts";
import { evaluateHandle } from "../tab/evaluate.ts";
import type { TabFrame } from "../tab/frame.ts";
import type { Handle } from "../tab/handle.ts";

export interface TagOptions {
  content?: string;
  path?: string;
  url?: string;
}

/** Runs in the page. */
function appendTag({
  isScript,
  content,
  url,
  type,
}: TagOptions & { isScript: boolean; type?: string }): Promise<Element> {
  return new Promise((resolve, reject) => {
    const styleTag = url ? "link" : "style";
    const tag: HTMLElement = document.createElement(isScript ? "script" : styleTag);
    if (type) tag.setAttribute("type", type);
    if (url && !isScript) tag.setAttribute("rel", "stylesheet");
    if (url) tag.setAttribute(isScript ? "src" : "href", url);
    else tag.textContent = content!;
    tag.onload = () => resolve(tag);
    tag.onerror = () => reject(new Error(`Failed to load ${url ?? "it"}`));
    const onViolation = ({ blockedURI }: SecurityPolicyViolationEvent): void =>
      void (blockedURI === "inline" && reject(new Error("The page's Content Security Policy refused it")));
    tag.addEventListener("securitypolicyviolation", onViolation);
    (document.head ?? document.documentElement).append(tag);
    // An inline script has no load event, and a refusal is reported one task later.
    if (isScript && !url) setTimeout(() => resolve(tag), 5);
  });
}

export async function addTag(
  progress: Progress,
  frame: TabFrame,
  isScript: boolean,
  options: TagOptions & { type?: string },
): Promise<Handle> {
  const { path, url, type } = options;
  const content = options.content ?? (path && decodeText(await frame.tab.session.host.readFile(path), path));
  if ((url ?? content) === undefined) throw new TypeError(`${progress.title} needs a url, a path or content`);
  return await frame.inWorld(progress, "main", (world) =>
    evaluateHandle(world, appendTag, [{ isScript, content, url, type }]),
  );
}
