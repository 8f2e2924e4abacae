import { Buffer } from "node:buffer";
import { lookup } from "mrmime";
import { changeInPage } from "../actions/forms.ts";
import { HOVER, type PointerOptions, tryPointer } from "../actions/pointer.ts";
import { ignoreContextLost } from "../cdp/errors.ts";
import { type Blocked, isBlocked } from "../core/blocked.ts";
import { messageOf } from "../core/errors.ts";
import type { FileInfo, Host } from "../core/host.ts";
import { LIMITS, megabytes } from "../core/limits.ts";
import type { Progress } from "../core/progress.ts";
import { describeType, quote } from "../core/text.ts";
import type { FileContent } from "../injected/input/uploads.ts";
import type { Protocol } from "../protocol/types.ts";
import { type Target, withElement } from "../query/resolve.ts";
import type { Exchange } from "../tab/network.ts";
import { maybeSameSite } from "../tab/step-work.ts";
import { PageElement } from "../tab/world.ts";
import { confirmValue, type Reading } from "./driver.ts";
import { clickOn, pollWhileBusy } from "./gestures.ts";

export interface FilePayload {
  name: string;
  mimeType: string;
  buffer: Uint8Array;
}

export type InputFiles = string | FilePayload | readonly (string | FilePayload)[];

type Upload = FileInfo | FilePayload;

function nameOf(upload: Upload): string {
  return "path" in upload ? upload.path.split("/").at(-1)! : upload.name;
}

export function contentTypeOf(path: string): string {
  return lookup(path) ?? "application/octet-stream";
}

/** Fails at once for a file that cannot be read: Chrome would attach it all the same. */
function checkUploads(title: string, host: Host, files: InputFiles): Promise<Upload[]> {
  return Promise.all(
    [files].flat().map(async (file) => {
      if (typeof file === "string") {
        return await host.inspectFile(file).catch((error: unknown) => {
          const { code, path } = error as { code?: string; path?: string };
          throw new Error(`${title}: ${code === "ENOENT" ? `ENOENT: no such file: ${path}` : messageOf(error)}`);
        });
      }
      if (typeof file?.name === "string" && ArrayBuffer.isView(file.buffer)) return file;
      throw new TypeError(`${title} takes paths or { name, mimeType, buffer }, not ${describeType(file)}`);
    }),
  );
}

async function contentsOf(title: string, host: Host, uploads: Upload[]): Promise<FileContent[]> {
  const size = uploads.reduce((sum, upload) => sum + ("path" in upload ? upload.size : upload.buffer.byteLength), 0);
  if (size > LIMITS.uploadBytes) {
    throw new Error(
      `${title}: ${megabytes(size)} is over the limit of ${megabytes(LIMITS.uploadBytes)} for files that are sent as content`,
    );
  }
  return await Promise.all(
    uploads.map(async (upload) => {
      if ("path" in upload && upload.isFolder)
        throw new Error(`${title}: a folder can be given only by path, to a browser that we launched`);
      const name = nameOf(upload);
      const bytes = "path" in upload ? await host.readFile(upload.path) : upload.buffer;
      const mimeType = ("mimeType" in upload && upload.mimeType) || contentTypeOf(name);
      return { name, mimeType, base64: Buffer.from(bytes).toString("base64") };
    }),
  );
}

export async function setInputFiles(progress: Progress, target: Target, files: InputFiles): Promise<void> {
  const { title } = progress;
  const { host, welcome } = target.frame.tab.session;
  const uploads = await checkUploads(title, host, files);
  const paths = uploads.flatMap((upload) => ("path" in upload ? upload.path : []));
  // An attached browser may share no disk with us, even behind a local port.
  const byPath = paths.length > 0 && paths.length === uploads.length && !welcome.attached;
  const contents = byPath ? [] : await contentsOf(title, host, uploads);
  const give = async (element: PageElement): Promise<PageElement | Blocked | null | undefined> => {
    let owner: PageElement | undefined = element;
    if (!(await element.call("fileInput"))) {
      if (uploads.length === 0) throw new Error(`${title}: it has no file input that could be emptied`);
      owner = await openChooser(element);
    }
    if (!owner) return await dropOnZone(element, await contentsOf(title, host, uploads));
    const input = (await owner.call("fileInput"))!;
    if (isBlocked(input)) return input;
    if (uploads.length > 1 && !input.multiple)
      throw new Error(`${title}: Non-multiple file input can only accept single file`);
    if (uploads.some((upload) => ("path" in upload && upload.isFolder) !== input.takesFolder))
      throw new Error(`${title}: this input takes ${input.takesFolder ? "a folder" : "files, not a folder"}`);
    const field = owner.world.element(input.id);
    return await changeInPage(field, async () => {
      await field.call("watchUpload");
      if (byPath)
        await field.world.send("DOM.setFileInputFiles", { files: paths, backendNodeId: await field.backendNodeId() });
      else await field.call("setFiles", contents);
      await confirmArrival(field, uploads).catch(ignoreContextLost);
      return field;
    });
  };
  const attempt = async (element: PageElement): Promise<Blocked | undefined> => {
    const since = Date.now();
    let hasFailed = false;
    using _listening = element.frame.tab.network.events.listen(
      ({ exchange }) => (hasFailed ||= isFailedUpload(exchange, element.frame.state.url)),
    );
    await element.world.call("widgets.beginUpload");
    const input = await give(element);
    if (isBlocked(input)) return input;
    const widget = uploadWidget(element, input, uploads.map(nameOf), () => hasFailed);
    if (uploads.length > 0) await confirmValue(element, widget, true, { before: undefined, since });
    return undefined;
  };
  await withElement(progress, target, attempt, { withInput: true });
}

/** A report to another site may fail at any time. A file goes there only by PUT or in a form. */
function isFailedUpload({ request, response, end }: Exchange, pageUrl: string): boolean {
  const hasFailed = response ? response.status >= 400 : end?.failure && end.failure !== "net::ERR_ABORTED";
  if (!hasFailed || !/^(POST|PUT|PATCH)$/.test(request.method)) return false;
  const isForm = Object.values(request.headers).some((value) => /^multipart\//i.test(value));
  return request.method !== "POST" || isForm || maybeSameSite(request.url, pageUrl);
}

/** Its value is whether the page has the files. Many pages empty the input either way, and only list what they took. */
function uploadWidget(
  element: PageElement,
  input: PageElement | null | undefined,
  names: string[],
  hasFailed: () => boolean,
): Reading<boolean> {
  const { world } = element;
  let reason = "";
  return {
    async read() {
      const inputId = input?.world === world ? input.id : undefined;
      const { isHeld, isListed, complaint } = await world.call("widgets.readUpload", names, inputId);
      reason = complaint ? `: ${quote(complaint, 200)}` : "";
      if (complaint || hasFailed()) return false;
      return isHeld || isListed || undefined;
    },
    isSame: (shown) => shown,
    describe: String,
    explain: () => `the page refused ${names.map((name) => quote(name)).join(", ")}${reason}`,
  };
}

/** Clicks, and gives the input of the file chooser that this opens, if it does. */
async function openChooser(button: PageElement): Promise<PageElement | undefined> {
  const { world, frame } = button;
  let opened: Protocol.Page.FileChooserOpenedEvent | undefined;
  using _listening = frame.tab.events.listen(
    ({ method, params }) => method === "Page.fileChooserOpened" && (opened = params),
  );
  await world.send("Page.setInterceptFileChooserDialog", { enabled: true });
  await clickOn(button);
  await pollWhileBusy(button, async () => opened, Boolean);
  if (opened?.backendNodeId === undefined) return undefined;
  const home = await frame.tab.frame(opened.frameId).world(world.progress);
  // The page may hold no reference to an input that it has made for the occasion. This one lasts until the script ends.
  await home.resolveNode(opened.backendNodeId);
  return await PageElement.adopt(home, opened.backendNodeId);
}

async function dropOnZone(zone: PageElement, contents: FileContent[]): Promise<Blocked | null> {
  const { world, frame } = zone;
  const point = await tryPointer(zone, HOVER, { trial: true }, 0);
  if (isBlocked(point)) return point;
  const isRead = await changeInPage(zone, () => zone.call("dropFiles", point, contents));
  if (isRead !== false || !frame.state.isolated) return null;
  throw new Error(
    `${world.progress.title}: it is not an <input type=file>, a click on it opened no file chooser, and it took no drop`,
  );
}

/** Chrome reports success also for a file that it could not open. */
async function confirmArrival(field: PageElement, uploads: Upload[]): Promise<null> {
  const { progress } = field.world;
  const isFolder = uploads.some((upload) => "path" in upload && upload.isFolder);
  const sizes = uploads.map((upload) => ("path" in upload ? upload.size : upload.buffer.byteLength));
  // Chrome lists a folder in the background.
  for (progress.status = "gave the folder, but the page got no file from it,"; ; await progress.sleep(10)) {
    const files = await field.call("uploadedFiles");
    if (isBlocked(files) || (isFolder ? files.length > 0 : files.map(({ size }) => size).join() === sizes.join()))
      return null;
    if (isFolder) continue;
    const got = files.map(({ name, size }) => `${quote(name)} of ${size} bytes`).join(", ") || "no file";
    throw new Error(
      `${progress.title}: the page got ${got}. The browser may not be allowed to read the path; pass { name, mimeType, buffer } instead.`,
    );
  }
}

/** Drops files or data on the target, as if they were dragged in from outside the browser. */
export async function drop(
  progress: Progress,
  target: Target,
  { files = [], data = {} }: { files?: InputFiles; data?: Record<string, string> },
  options: PointerOptions,
): Promise<void> {
  const { host } = target.frame.tab.session;
  const contents = await contentsOf(progress.title, host, await checkUploads(progress.title, host, files));
  if (contents.length === 0 && Object.keys(data).length === 0)
    throw new TypeError(`${progress.title} needs files or data`);
  const accepted = await withElement(
    progress,
    target,
    async (element, tries) => {
      const point = await tryPointer(element, HOVER, { ...options, trial: true }, tries);
      return isBlocked(point) ? point : await changeInPage(element, () => element.call("drop", point, contents, data));
    },
    { withInput: true },
  );
  if (accepted === false)
    throw new Error(`${progress.title}: the element did not accept the drop (no dragover handler took it)`);
}
