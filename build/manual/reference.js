// The reference as data: the `Manual` of src/manual/manual.ts.
import ts from "typescript";
import * as source from "./source.js";

const { checker } = source;
/** Classes in the order in which they are looked up and listed. The others follow by name. */
const FIRST = ["globals", "Page", "Locator", "Browser", "TaskSpaces", "Keyboard", "Mouse", "BrowserContext"];
const VARIABLES = { globals: "", BrowserContext: "context", APIRequestContext: "apiRequest", Assertions: "expect(x)" };
const FLAT_DOC =
  "The globals of the original ego-browser's older scripts. Their times are seconds, their waits give false on a " +
  "timeout, and a CSS selector takes the first match. New scripts are better off with `page`.";

export const globalsSymbol = source.exportOf("src/manual/script-globals.ts", "ScriptGlobals");

const declaredType = (symbol) => checker.getDeclaredTypeOfSymbol(symbol);

/** A class, or an interface that stands for one, as opposed to a type of plain data. */
export function isClass(symbol) {
  if (symbol.flags & ts.SymbolFlags.Class) return true;
  return symbol.flags & ts.SymbolFlags.Interface && source.publicMembers(declaredType(symbol)).some(source.isMethod);
}

function fieldsOf(symbol) {
  const type = declaredType(symbol);
  const parts = type.isIntersection() ? type.types : [type];
  const isRecord = (part) =>
    part.flags & ts.TypeFlags.Object &&
    part.getCallSignatures().length === 0 &&
    checker.getIndexInfosOfType(part).length === 0 &&
    !checker.isArrayLikeType(part);
  if (!parts.every(isRecord)) return undefined;
  const fields = source.publicMembers(type);
  return fields.every((field) => !field.declarations || source.isOurs(field)) ? fields : undefined;
}

function describeMember(member, reach) {
  const signatures = source.signaturesOf(member);
  const named = [...new Set(signatures.flatMap((signature) => signature.named))];
  named.forEach(reach);
  const types = named.filter((symbol) => !isClass(symbol)).map(({ name }) => name);
  const examples = source.tagsOf(member, "example");
  const result = /: (?:Promise<)?(\w+)(?: \| null)?>?$/.exec(signatures[0].text)?.[1];
  return {
    name: member.name,
    signatures: signatures.map(({ text }) => text),
    doc: source.docOf(member),
    examples: examples.length > 0 ? examples : undefined,
    types: types.length > 0 ? types : undefined,
    gives: named.find((symbol) => symbol.name === result && isClass(symbol))?.name,
  };
}

function describeType(symbol, reach) {
  const doc = source.docOf(symbol);
  const fields = fieldsOf(symbol)?.map((field) => describeMember(field, reach));
  if (fields) return { doc, fields, types: [...new Set(fields.flatMap(({ types }) => types ?? []))] };
  const [declaration] = symbol.declarations;
  const { text, named } = declaration.type
    ? source.written(declaration.type)
    : { text: source.oneLine(declaration).replace(/^.*?interface \w+ /, ""), named: [...source.namedIn(declaration)] };
  named.forEach(reach);
  return { doc, definition: text, types: named.filter((each) => !isClass(each)).map(({ name }) => name) };
}

/** The flat helpers are the properties of the object that `flatHelpers` returns. */
function flatHelpers() {
  const { body } = source.exportOf("src/compat/flat-helpers.ts", "flatHelpers").valueDeclaration;
  const returned = checker.getTypeAtLocation(body.statements.findLast(ts.isReturnStatement).expression);
  return returned.getProperties().map((helper) => ({
    name: helper.name,
    signatures: checker
      .getTypeOfSymbol(helper)
      .getCallSignatures()
      .map((signature) => checker.signatureToString(signature).replaceAll(" | undefined", "").replace(/; }/g, " }")),
    doc: source.docOf(helper) || "A flat helper: any time that it takes is in seconds.",
  }));
}

function advice() {
  const unsupported = Object.entries(source.constantOf("src/api/unsupported.ts", "UNSUPPORTED")).flatMap(
    ([type, members]) => Object.entries(members).map(([name, text]) => [`${type}.${name.replace(".", "")}`, text]),
  );
  return { ...Object.fromEntries(unsupported), ...source.constantOf("src/script/hints.ts", "ADVICE") };
}

export function readReference() {
  const classes = {};
  const members = {};
  const types = {};
  const reached = new Map();
  const reach = (symbol) => {
    if ((reached.get(symbol.name) ?? symbol) !== symbol) throw new Error(`Two public types are named ${symbol.name}`);
    reached.set(symbol.name, symbol);
  };
  reach(globalsSymbol);
  for (const symbol of reached.values()) {
    if (!isClass(symbol)) {
      types[symbol.name] = describeType(symbol, reach);
      continue;
    }
    const name = symbol === globalsSymbol ? "globals" : symbol.name;
    const keys = source.publicMembers(declaredType(symbol)).map((member) => {
      const key = `${member.declarations[0].parent.name.text}.${member.name}`;
      members[key] ??= describeMember(member, reach);
      return key;
    });
    // A generic base such as `Emitter<ContextEvents>` names the events.
    for (const clause of symbol.declarations[0].heritageClauses ?? [])
      for (const argument of clause.types.flatMap((base) => base.typeArguments ?? []))
        source.namedIn(argument).forEach(reach);
    const variable = VARIABLES[name] ?? name.replace(/^[A-Z]+(?=[A-Z][a-z])|^./, (start) => start.toLowerCase());
    classes[name] = { variable, doc: source.docOf(symbol), members: keys };
  }
  const rank = (name) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const sorted = (object) =>
    Object.fromEntries(Object.entries(object).sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1)));
  const flat = { variable: "", doc: FLAT_DOC, members: [] };
  for (const helper of flatHelpers()) {
    flat.members.push(`flat.${helper.name}`);
    members[`flat.${helper.name}`] = helper;
  }
  return { classes: { ...sorted(classes), flat }, members: sorted(members), types: sorted(types), advice: advice() };
}
