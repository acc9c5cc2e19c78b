// The real agents: the release of each, how it is pointed at a scripted model, and how that model speaks to it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const KEY = "made-up-key";

/**
 * By the name of its program. `configure` prepares a home and gives variables. `results` reads from a request
 * what its commands have printed so far. `reply` gives the events that ask for a command, or end the work.
 */
export const AGENTS = {
  claude: {
    release: "@anthropic-ai/claude-code@2.1.358",
    path: "/v1/messages",
    configure: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result"),
    reply(command, id) {
      const [block, delta] = command
        ? [
            { type: "tool_use", id, name: "Bash", input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ];
      const usage = { input_tokens: 1, output_tokens: 1 };
      return [
        {
          type: "message_start",
          message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
        },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: command ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },

  codex: {
    release: "@openai/codex@0.177.4",
    path: "/v1/responses",
    configure(url, home) {
      const settings = [
        'model = "scripted"',
        'model_provider = "scripted"',
        "[model_providers.scripted]",
        'name = "Scripted"',
        `base_url = "${url}/v1"`,
        'env_key = "SCRIPTED_API_KEY"',
        'wire_api = "responses"',
      ];
      mkdirSync(join(home, ".codex"));
      writeFileSync(join(home, ".codex/config.toml"), settings.join("\n"));
      return { SCRIPTED_API_KEY: KEY };
    },
    results: ({ input }) => input.filter(({ type }) => type === "function_call_output"),
    reply(cmd, id) {
      const item = cmd
        ? {
            type: "function_call",
            call_id: id,
            name: "exec_command",
            arguments: JSON.stringify({ cmd, yield_time_ms: 30_000 }),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
};
