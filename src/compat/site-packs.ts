import { basename, join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { checkValue } from "../core/options.ts";
import { didYouMean } from "../core/similarity.ts";
import { quote } from "../core/text.ts";
import { coversUrl, type Pack, packHostOf, type PackTool, pathInside, readPacks } from "../system/site-packs.ts";
import { readText } from "../system/text-file.ts";
import { loadUserModule } from "./user-module.ts";
import type { Workspace } from "./workspace.ts";

export interface PackKnowledge {
  exists: boolean;
  siteId: string | null;
  siteName: string | null;
  domain: string;
  knowledge: { siteId: string; fileName: string; content: string }[];
  tools: ({ siteId: string; toolName: string; toolType: ToolType } & Omit<PackTool, "path" | "callable">)[];
}

const TOOL_TYPES = ["node", "browser"] as const;
type ToolType = (typeof TOOL_TYPES)[number];

/** The workspace's site packs, as they are on disk now. */
export class Packs {
  readonly #workspace: Workspace;
  readonly #root: string;
  readonly #valid: Pack[];
  readonly #broken: Map<string, string>;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#root = join(workspace.folder, "learnings");
    const { valid, broken } = readPacks(this.#root);
    this.#valid = valid;
    this.#broken = broken;
  }

  forUrl(url: string): Pack[] {
    checkValue("site: the URL", url, "string");
    for (const problem of this.#broken.values()) this.#workspace.note(problem);
    return this.#valid.filter((pack) => coversUrl(pack, url));
  }

  knowledge(url: string): PackKnowledge {
    const packs = this.forUrl(url);
    const notesOf = ({ id: siteId, notes }: Pack): PackKnowledge["knowledge"] =>
      notes.flatMap((path) => {
        try {
          return { siteId, fileName: basename(path), content: readText(path) };
        } catch (error) {
          this.#workspace.note(`site pack ${quote(siteId)} lacks a note: ${messageOf(error)}`);
          return [];
        }
      });
    const toolsOf = (pack: Pack): PackKnowledge["tools"] =>
      TOOL_TYPES.flatMap((toolType) =>
        Object.entries(pack[`${toolType}Tools`]).map(([toolName, { description = "", args = {}, returns }]) => {
          return { siteId: pack.id, toolName, toolType, description, args, returns };
        }),
      );
    return {
      exists: packs.length > 0,
      siteId: packs[0]?.id ?? null,
      siteName: packs[0]?.name ?? null,
      domain: packHostOf(url),
      knowledge: packs.flatMap(notesOf),
      tools: packs.flatMap(toolsOf),
    };
  }

  async runNodeTool(id: string, name: string, args: object): Promise<unknown> {
    const { path, callable } = this.#tool(id, "node", name);
    checkValue(`site pack ${quote(id)}: nodeTools.${name}.callable`, callable, "string");
    const exported = await loadUserModule(this.#workspace, path);
    const tool = exported[callable!];
    if (typeof tool !== "function") {
      const names = Object.keys(exported).join(", ") || "nothing";
      throw new Error(`${path} exports no function ${quote(callable!)}. It exports: ${names}`);
    }
    return await (tool as (globals: object, args: object) => unknown)(this.#workspace.globals, args);
  }

  /** A function to run in the page. */
  browserTool(id: string, name: string): (args: object) => unknown {
    const { path } = this.#tool(id, "browser", name);
    const refusal = JSON.stringify(`${path} must hold one function expression`);
    const body = `const __tool = ${readText(path)}\n;if (typeof __tool !== "function") throw new TypeError(${refusal}); return __tool(arguments[0])`;
    try {
      // oxlint-disable-next-line typescript/no-implied-eval -- It is only compiled here, to name a broken file.
      return new Function(body) as (args: object) => unknown;
    } catch (error) {
      throw new SyntaxError(`${path} must hold one function expression: ${messageOf(error)}`, { cause: error });
    }
  }

  #tool(id: string, type: ToolType, name: string): PackTool {
    for (const value of [id, name]) checkValue("site: each of a pack's id and a tool's name", value, "string");
    const pack = this.#valid.find((each) => each.id === id);
    if (!pack) {
      const known = `${this.#root} has: ${this.#valid.map((each) => each.id).join(", ") || "no packs"}`;
      throw new Error(
        this.#broken.get(id) ?? [`site pack not found: ${quote(id)}`, known, ...this.#broken.values()].join("\n"),
      );
    }
    const tools = pack[`${type}Tools`];
    if (!Object.hasOwn(tools, name)) {
      const [otherTools, otherCall] =
        type === "node" ? [pack.browserTools, "runBrowserTool"] : [pack.nodeTools, "runTool"];
      const names = Object.keys(tools);
      const advice = Object.hasOwn(otherTools, name) ? ` Use site.${otherCall}.` : didYouMean(name, names);
      throw new Error(
        `site pack ${quote(id)} has no ${type} tool ${quote(name)}.${advice} It has: ${names.join(", ") || "none"}`,
      );
    }
    const path = pathInside(pack.path, tools[name]!.path, `site pack ${quote(id)}: ${type}Tools.${name}.path`);
    return { ...tools[name], path };
  }
}
