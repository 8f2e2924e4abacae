import toolsSource from "inline:injected/webmcp.ts";
import { ignore } from "../../core/errors.ts";
import { checkValue } from "../../core/options.ts";
import type { Progress, WaitOptions } from "../../core/progress.ts";
import { didYouMean } from "../../core/similarity.ts";
import { quote, truncate } from "../../core/text.ts";
import type { PageTool } from "../../injected/webmcp.ts";
import type { Protocol } from "../../protocol/types.ts";
import { callOn, type LocatorSpec } from "../../session/locator-spec.ts";
import type { TabFrame } from "../../tab/frame.ts";

export interface WebMCPTool {
  name: string;
  description: string;
  /** JSON Schema. */
  inputSchema?: unknown;
  annotations?: { readOnly?: boolean; untrustedContent?: boolean; consequential?: boolean };
}

async function toolsOf(progress: Progress, frame: TabFrame): Promise<PageTool[]> {
  const read = `function(){return ${toolsSource}.readTools()}`;
  const tools = await frame.inWorld(progress, "isolated", (world) =>
    world.callFunction(read, [], { returnByValue: true }),
  );
  if (tools.value) return tools.value as PageTool[];
  throw new Error(`${progress.title}: this browser has no WebMCP. Chrome needs --enable-features=WebMCP.`);
}

async function invoke(
  progress: Progress,
  frame: TabFrame,
  { tool: { name }, needsSubmit }: PageTool,
  input: object,
): Promise<unknown> {
  const { tab, id: frameId } = frame;
  const { sessionId, loaderId } = frame.state;
  const answers = new Map<string, Protocol.WebMCP.ToolRespondedEvent>();
  using _listening = tab.events.listen(({ method, params }) => {
    if (method === "WebMCP.toolResponded") answers.set(params.invocationId, params);
  });
  tab.session.writes.onEvaluate(tab);
  const { invocationId } = await progress.race(
    tab.send("WebMCP.invokeTool", { frameId, toolName: name, input }, sessionId),
  );
  progress.status = needsSubmit
    ? "filled in the tool's form, which the site leaves to the user to submit, and nobody did"
    : "got no answer from the tool";
  const answer = await progress
    .until(tab.events, () => answers.get(invocationId))
    .catch((error: unknown) => {
      if (!needsSubmit) tab.send("WebMCP.cancelInvocation", { invocationId }, sessionId).catch(ignore);
      throw error;
    });
  const { status, exception, errorText } = answer;
  const output: unknown = answer.output;
  // For a tool that has left its page, Chrome gives the next page's structured data, which is mostly an empty list.
  if (status === "Completed" && frame.state.loaderId !== loaderId && JSON.stringify(output) === "[]") return null;
  // Chrome makes text of a result that is no object, also of a missing one.
  if (status === "Completed") return output === "undefined" ? undefined : output;
  const reason = exception?.description?.split("\n    at ")[0] ?? (errorText || String(exception?.value ?? status));
  throw new Error(`${progress.title}: the tool ${quote(name)} failed: ${truncate(reason, 1000)}`);
}

/** The tools that a frame offers to agents through WebMCP. Their names, descriptions and results are the page's text. */
export class WebMCP {
  readonly #spec: LocatorSpec;

  constructor(spec: LocatorSpec) {
    this.#spec = { ...spec, label: `${spec.label}.webmcp` };
  }

  /**
   * The tools that the frame has now.
   * @example console.log(await page.webmcp.tools());
   */
  async tools(options?: WaitOptions): Promise<WebMCPTool[]> {
    const tools = await callOn(this.#spec, "tools", "read", [options], (progress, { frame }) =>
      toolsOf(progress, frame),
    );
    return tools.map(({ tool }) => tool);
  }

  /**
   * Calls a tool, and gives what it returns. It fails if the tool throws.
   * @example
   * // no-run
   * console.log(await page.webmcp.callTool("search", { query: "pears" }));
   */
  async callTool(name: string, input: object = {}, options?: WaitOptions): Promise<unknown> {
    checkValue("webmcp.callTool: the name", name, "string");
    checkValue("webmcp.callTool: the input", input, "object");
    return await callOn(this.#spec, "callTool", "input", [options], async (progress, { frame }) => {
      const tools = await toolsOf(progress, frame);
      const tool = tools.find((each) => each.tool.name === name);
      if (tool) return await invoke(progress, frame, tool, input);
      const names = tools.map((each) => each.tool.name);
      throw new Error(
        `${progress.title}: the tool ${quote(name)} is not registered in this frame.${didYouMean(name, names)} ` +
          `It has: ${truncate(names.join(", "), 1000) || "none"}`,
      );
    });
  }
}
