// The zip files of traces and HARs.
import { configure, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js";
import { LIMITS, megabytes } from "../../core/limits.ts";

configure({ useWebWorkers: false, useCompressionStream: true });

export async function zip(files: [name: string, bytes: Uint8Array][]): Promise<Uint8Array> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { level: 0 });
  for (const [name, bytes] of files) await writer.add(name, new Uint8ArrayReader(bytes));
  return await writer.close();
}

/** Gives a way to read each file, by its name. */
export async function unzip(bytes: Uint8Array): Promise<Map<string, () => Promise<Uint8Array>>> {
  const files = (await new ZipReader(new Uint8ArrayReader(bytes)).getEntries()).filter((entry) => !entry.directory);
  if (files.some(({ uncompressedSize }) => uncompressedSize > LIMITS.fileBytes))
    throw new RangeError(`a file in it is over the limit of ${megabytes(LIMITS.fileBytes)}`);
  return new Map(files.map((file) => [file.filename, () => file.getData(new Uint8ArrayWriter())]));
}

/** Packs a trace's lines. Each picture moves out of its line, into a file. */
export function zipTrace(text: string): Promise<Uint8Array> {
  const pictures: [string, Uint8Array][] = [];
  const lines: string[] = [];
  for (const line of text.split("\n").filter(Boolean)) {
    const { data, ...event } = JSON.parse(line) as { data?: string };
    const sha1 = data && `frame-${lines.length}.jpeg`;
    if (data) pictures.push([`resources/${sha1}`, Uint8Array.fromBase64(data)]);
    lines.push(JSON.stringify({ ...event, sha1 }));
  }
  return zip([...pictures, ["trace.trace", new TextEncoder().encode(`${lines.join("\n")}\n`)]]);
}
