// The code that reads whole pages. It is injected only into documents that are read, beside the code of ../index.ts.
// Whatever a feature's module exports can be called as "feature.name".
import * as overlays from "./overlays/index.ts";
import * as aria from "./aria.ts";
import * as audit from "./audit/index.ts";
import * as capture from "./capture/index.ts";
import * as diagnosis from "./diagnosis/index.ts";
import * as lists from "./lists/index.ts";
import * as markdown from "./markdown/readable-html.ts";
import * as snapshot from "./snapshot/index.ts";
import * as targets from "./targets.ts";
import * as widgets from "./widgets/index.ts";

const features = { aria, audit, capture, diagnosis, lists, markdown, overlays, snapshot, targets, widgets };

type Features = typeof features;
type Named<F extends string, T> = { [Name in keyof T & string]: [`${F}.${Name}`, T[Name]] }[keyof T & string];
/** The full name of a call, and its function. */
type Call = { [F in keyof Features]: Named<F, Features[F]> }[keyof Features];
export type OnDemandApi = { [Each in Call as Each[0]]: Each[1] };

const api: Record<string, unknown> = {};
for (const [feature, calls] of Object.entries(features))
  for (const [name, call] of Object.entries(calls)) api[`${feature}.${name}`] = call;

Object.assign(globalThis, { [`ego${BUILD_ID}onDemand`]: api });
