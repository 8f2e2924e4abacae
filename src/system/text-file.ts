// Reads the files that users write or save for us.
import { messageOf } from "../core/errors.ts";
import { megabytes } from "../core/limits.ts";
import { attempt } from "./os.ts";

/** Opening a pipe waits for a writer, and a device may never end. */
export function checkRegular(path: string): Deno.FileInfo {
  const info = Deno.statSync(path);
  if (info.isFile || info.isDirectory) return info;
  throw Object.assign(new TypeError("it is a device, a pipe or a socket, not a file"), { code: "EINVAL" });
}

export function readWholeFile(path: string, limit: number): Uint8Array {
  const checkSize = (size: number): void => {
    if (size > limit)
      throw Object.assign(new RangeError(`it is over the limit of ${megabytes(limit)}`), { code: "EFBIG" });
  };
  const stated = checkRegular(path).size;
  checkSize(stated);
  using file = Deno.openSync(path);
  // A file may be longer than it says: one that grows, or one of /proc.
  let bytes = new Uint8Array(stated + 4096);
  let size = 0;
  for (let count; (count = file.readSync(bytes.subarray(size)));) {
    size += count;
    checkSize(size);
    if (size === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(size * 2));
  }
  return bytes.subarray(0, size);
}

/** A BOM is dropped. `name` stands for the file in an error. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  // UTF-16 without a BOM can be valid UTF-8.
  if (text !== undefined && bytes[0] !== 0 && bytes[1] !== 0) return text;
  throw new TypeError(`${name} is not UTF-8 text; it may be UTF-16 or Windows-1252. Save it as UTF-8.`);
}

export function unreadableFile(path: string, cause: unknown): Error {
  const { code } = cause as { code?: string };
  const reason = code === "ENOENT" ? "no such file" : messageOf(cause);
  return Object.assign(new Error(`${path} cannot be read: ${reason}`), { code, path });
}

/** A body by the charset that its content type declares. */
export function decodeBody(bytes: Uint8Array, contentType: string | null | undefined): string {
  return new TextDecoder(
    /;\s*charset="?([\w.:-]+)/i.exec(contentType ?? "")?.[1]?.replace(/^(binary|utf-?8.+|none|null)$/i, "utf-8"),
  ).decode(bytes);
}

export function readText(path: string): string {
  let bytes: Uint8Array;
  try {
    bytes = Deno.readFileSync(path);
  } catch (error) {
    throw unreadableFile(path, error);
  }
  return decodeText(bytes, path);
}
