import { once } from "node:events";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN } from "./cli.js";

/** The SDK's own client, connected to the built CLI on a host of a served world. */
export async function connect(t, { cwd, env }, { program = [process.execPath], args = [], ...options } = {}) {
  const [command, ...before] = program;
  const transport = new StdioClientTransport({
    command,
    args: [...before, BIN, "mcp", ...args],
    cwd,
    env,
    stderr: "pipe",
  });
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const heard = { stderr: "", logs: [], errors: [] };
  transport.stderr.on("data", (text) => (heard.stderr += text));
  client.setNotificationHandler("notifications/message", ({ params }) => heard.logs.push(params.data));
  client.onerror = (error) => heard.errors.push(error.message);
  await client.connect(transport);
  t.teardown(() => client.close());

  async function call(name, input, options) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: input },
      options,
    );
    return { text: content[0].text, json: structuredContent, isError };
  }
  /** Resolves once the server, and whatever it has started, has ended. */
  const ended = once(transport.stderr, "end");
  return { client, transport, call, heard, ended };
}

/** Resolves once `test` holds. The test's own time-out bounds it. */
export async function until(test) {
  while (!test()) await setTimeout(10);
}
