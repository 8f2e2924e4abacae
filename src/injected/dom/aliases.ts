// Runs before all else in our isolated world.
// A form's fields shadow its properties by name: with <input name="parentNode">, a walk up the tree would never end.
// The build renames these properties in our code, and here each gets its new name on the DOM's prototypes.

const aliases = Object.entries(JSON.parse(DOM_ALIASES) as Record<string, string>);
for (const { prototype } of [Node, Element, Text, Document, DocumentFragment, ShadowRoot]) {
  for (const [name, alias] of aliases) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
    if (descriptor) Object.defineProperty(prototype, alias, descriptor);
  }
}

/* oxlint-disable typescript/unbound-method -- each is only tested for */
// Chrome has these only from version 145.
for (const prototype of [Map.prototype, WeakMap.prototype] as Map<unknown, unknown>[]) {
  prototype.getOrInsertComputed ??= function (key, create) {
    if (!this.has(key)) this.set(key, create(key));
    return this.get(key);
  };
  prototype.getOrInsert ??= function (key, value) {
    return this.getOrInsertComputed(key, () => value);
  };
}
