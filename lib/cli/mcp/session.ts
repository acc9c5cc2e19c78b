import type { CallToolResult, RequestId, ServerContext } from "@modelcontextprotocol/server";
import picocolors from "picocolors";
import type { Claim, FleetEvent, Next } from "../../../mod.ts";
import { createFleet } from "../../adapters/fleet.ts";
import { once } from "../../shell/once.ts";
import type { Answer, CommandCall } from "../call.ts";
import { describeFailure } from "../failure.ts";
import { processSecrets } from "../secrets.ts";
import { eventText } from "../text/events.ts";
import { inert, type Terminal } from "../text/terminal.ts";
import { createClientClaims } from "./claims.ts";
import { type Given, typedOf } from "./inputs.ts";
import { createCallProgress } from "./progress.ts";
import type { Tool } from "./tools.ts";

/**
 * A cancellation that comes this soon after its answer has crossed it, so the client never read the answer.
 * A later one means nothing: some clients send it for a call that they have long since had answered.
 */
const CROSSING_MS = 2000;

type Request = ServerContext["mcpReq"];

/** All that the server does for its one client. */
export interface Session {
  /** Runs a tool's command. A failure is a result too. */
  call(tool: Tool, given: Given, request: Request): Promise<CallToolResult>;
  /** Hears of each cancellation, even of a call that has been answered. */
  cancelled(id: RequestId): void;
  /** Waits for the calls that were cut short, and gives the client's Claims back. */
  end(): Promise<void>;
}

/** Creates a {@link Session}. `warn` tells the client something between its calls. */
export function createSession({ options, err }: CommandCall, warn: (message: string) => void): Session {
  // Made at the first call, so that a fault in the config reaches the client as a tool's error.
  const fleet = once(() => createFleet(options));
  const claims = createClientClaims(warn);
  /** Each call under way, with the Claim that it names. */
  const running = new Map<Promise<unknown>, unknown>();
  const justMade = new Map<RequestId, { claim: string; at: number }>();
  // The text of a result is plain and never cut. Whatever a command prints by itself goes to stderr.
  const out: Terminal = { ...err, columns: undefined, colors: picocolors.createColors(false) };

  function adopt(claim: Claim, repo: string, { id, signal }: Request): void {
    claims.keep(claim, repo);
    if (signal.aborted) claims.giveBack(claim.id);
    else justMade.set(id, { claim: claim.id, at: performance.now() });
  }

  async function answerOf(tool: Tool, given: Given, request: Request): Promise<Answer> {
    const typed = typedOf(tool, given);
    const claim = given.claim as string | undefined;
    const repo = typed.flags.repo ?? claims.repoOf(claim) ?? options.repo;
    const handler = await tool.load();
    const shared = fleet();
    const progress = createCallProgress(request);
    function onEvent(event: FleetEvent): void {
      if (event.type !== "transition") progress.tell(eventText(event, Date.now()));
    }
    const run = () =>
      handler({
        ...typed,
        command: [],
        flags: { ...typed.flags, repo },
        fleet: shared,
        options: { repo, onEvent, signal: request.signal },
        out,
        err,
      }).finally(progress.end);

    const answer = await (tool.settles && !typed.flags.dryRun ? claims.settle(claim, run) : run());
    const next = tool.name === "next" ? (answer.json as Next) : undefined;
    if (next?.claim) adopt(next.claim, next.ticket.repo, request);
    return answer;
  }

  function resultOf(answer: Answer | undefined, thrown: unknown): CallToolResult {
    const failure = thrown === undefined ? undefined : describeFailure(thrown, answer?.json as object);
    const lost = claims.takeLosses();
    const lines = [
      ...lost.flatMap(({ message, fix }) => [inert(`${message}. ${fix}`), ""]),
      ...(answer?.text() ?? []),
      ...(failure?.text(out) ?? []),
    ];
    const json = { ...(lost.length > 0 && { lostClaims: lost }), ...((failure ?? answer)?.json as object) };
    return processSecrets().scrub({
      content: [{ type: "text", text: lines.join("\n") }],
      // This is what makes a Claim its id.
      structuredContent: JSON.parse(JSON.stringify(json)),
      isError: failure !== undefined,
    });
  }

  async function perform(tool: Tool, given: Given, request: Request): Promise<CallToolResult> {
    const [answer, thrown] = await answerOf(tool, given, request).then(
      (answer) => [answer, answer.error] as const,
      (thrown: unknown) => [undefined, thrown] as const,
    );
    // A cancelled call's result is never sent, so it must not carry the news of a loss away.
    return request.signal.aborted ? { content: [] } : resultOf(answer, thrown);
  }

  return {
    call(tool, given, request) {
      const result = perform(tool, given, request).finally(() => running.delete(result));
      running.set(result, given.claim);
      return result;
    },
    cancelled(id) {
      const made = justMade.get(id);
      if (made && performance.now() - made.at < CROSSING_MS) claims.giveBack(made.claim);
    },
    async end() {
      // The client leaves little time, so only a Claim whose pull request may be on its way waits for its call.
      await Promise.allSettled([claims.leave([...running.values()]), ...running.keys()]);
      await claims.leave();
    },
  };
}
