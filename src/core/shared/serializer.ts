// Values as JSON, without the losses of JSON. This also runs inside pages, which replace built-ins
// and add `toJSON` to arrays, so it keeps to plain loops and syntax.

/** A primitive stands for itself; anything else is an array that starts with a tag. */
export type Encoded = null | boolean | number | string | [tag: string, ...content: unknown[]];

export interface EncodeRules {
  /** Sees each object, function and symbol first, and may stand in for it or throw. */
  special?: (value: unknown) => Encoded | undefined;
  /** Keeps the entries of a Map or Set. Playwright's `evaluate` turns both into `{}`. */
  collections?: boolean;
}

export const tagOf = (value: unknown): string => ({}).toString.call(value).slice(8, -1);

/** Numbers objects in the order in which they are met. Gives an object's number from the second time on. */
function objectNumbers(): (value: object) => number | undefined {
  const met: object[] = [];
  let numbers: WeakMap<object, number> | undefined;
  try {
    numbers = new WeakMap();
    if (numbers.set(met, 0).get(met) !== 0 || tagOf(numbers) !== "WeakMap") numbers = undefined;
  } catch {
    // The page has a `WeakMap` of its own. A search is slower, but needs no built-in.
    numbers = undefined;
  }
  return (value) => {
    if (numbers?.has(value)) return numbers.get(value);
    for (let index = 0; !numbers && index < met.length; index++) if (met[index] === value) return index;
    numbers?.set(value, met.length);
    met[met.length] = value;
    return undefined;
  };
}

export function encode(root: unknown, { special, collections }: EncodeRules = {}): Encoded {
  const numberOf = objectNumbers();

  function visit(value: unknown): Encoded {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      if (value === 0 && 1 / value < 0) return ["number", "-0"];
      return value - value === 0 ? value : ["number", `${value}`];
    }
    if (typeof value === "bigint") return ["bigint", `${value}`];
    if (value === undefined) return ["undefined"];
    return special?.(value) ?? (typeof value === "object" ? visitObject(value) : ["undefined"]);
  }

  function visitObject(value: object): Encoded {
    const tag = tagOf(value);
    if (tag === "Date") return ["date", visit((value as Date).getTime())];
    if (tag === "URL") return ["url", (value as URL).href];
    if (tag === "RegExp") return ["regexp", (value as RegExp).source, (value as RegExp).flags];
    if (tag === "Error" || tag === "DOMException") {
      const { name, message, stack } = value as Error;
      return ["error", `${name}`, `${message}`, `${stack ?? ""}`];
    }
    if (tag === "ArrayBuffer") return ["bytes", tag, new Uint8Array(value as ArrayBuffer).toBase64()];
    if (/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$|^DataView$/.test(tag)) {
      const { buffer, byteOffset, byteLength } = value as ArrayBufferView;
      return ["bytes", tag, new Uint8Array(buffer, byteOffset, byteLength).toBase64()];
    }

    const earlier = numberOf(value);
    if (earlier !== undefined) return ["seen", earlier];

    const isCollection = collections && (tag === "Map" || tag === "Set");
    const plainTag = tag === "Array" ? "array" : "object";
    const encoded: Encoded = [isCollection ? tag : plainTag];
    const add = (item: unknown): void => void (encoded[encoded.length] = visit(item));
    if (tag === "Array") {
      for (let index = 0; index < (value as unknown[]).length; index++) add((value as unknown[])[index]);
    } else if (isCollection) {
      (value as Map<unknown, unknown>).forEach((item, key) => {
        if (tag === "Map") add(key);
        add(item);
      });
    } else {
      const fields = value as Record<string, unknown>;
      for (const key in fields) {
        if (!{}.hasOwnProperty.call(fields, key)) continue;
        let item: unknown;
        try {
          item = fields[key];
        } catch {
          continue; // A getter that throws has no value to give.
        }
        add(key);
        add(item);
      }
      // A DOMRect and its kin keep their fields on the prototype.
      if (encoded.length === 1 && typeof fields.toJSON === "function") {
        try {
          return ["same", visit((fields.toJSON as () => unknown)())];
        } catch {
          return encoded;
        }
      }
    }
    return encoded;
  }

  return visit(root);
}

/** The inverse of `encode`. The tag `handle` stands for an entry of `handles`. */
export function decode(root: Encoded, handles: unknown[] = []): unknown {
  const seen: unknown[] = [];
  const remember = <T>(value: T): T => (seen[seen.length] = value);

  function visit(item: unknown): unknown {
    if (typeof item !== "object" || item === null) return item;
    const encoded = item as unknown[];
    const first = encoded[1] as string;
    const second = encoded[2] as string;
    switch (encoded[0]) {
      case "undefined":
        return undefined;
      case "number":
        return +first;
      case "bigint":
        return BigInt(first);
      case "date":
        return new Date(visit(first) as number);
      case "url":
        return new URL(first);
      case "regexp":
        return new RegExp(first, second);
      case "error":
        return Object.defineProperties(new Error(second), {
          name: { value: first, writable: true, configurable: true },
          stack: { value: encoded[3], writable: true, configurable: true },
        });
      case "bytes": {
        const views = globalThis as unknown as Record<string, new (buffer: ArrayBuffer) => unknown>;
        const { buffer } = Uint8Array.fromBase64(second);
        if (first === "Buffer") return (views.Buffer as unknown as { from(bytes: ArrayBuffer): unknown }).from(buffer);
        return first === "ArrayBuffer" ? buffer : new views[first]!(buffer);
      }
      case "handle":
        return handles[+first];
      case "seen":
        return seen[+first];
      case "same": {
        const slot = seen.length++;
        return (seen[slot] = visit(first));
      }
      case "array": {
        const array = remember<unknown[]>([]);
        for (let i = 1; i < encoded.length; i++) array[i - 1] = visit(encoded[i]);
        return array;
      }
      case "Set": {
        const set = remember(new Set());
        for (let i = 1; i < encoded.length; i++) set.add(visit(encoded[i]));
        return set;
      }
      case "Map": {
        const map = remember(new Map());
        for (let i = 1; i < encoded.length; i += 2) map.set(visit(encoded[i]), visit(encoded[i + 1]));
        return map;
      }
      default: {
        const object = remember<Record<string, unknown>>({});
        for (let i = 1; i < encoded.length; i += 2) {
          const key = encoded[i] as string;
          const value = visit(encoded[i + 1]);
          // Assigning to this key would change the prototype.
          if (key !== "__proto__") object[key] = value;
          else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
        }
        return object;
      }
    }
  }

  return visit(root);
}
