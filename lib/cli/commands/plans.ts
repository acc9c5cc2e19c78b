import { createFleet } from "../../adapters/fleet.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { mermaidOf } from "../../core/tickets/diagram.ts";
import type { Handler } from "../call.ts";
import { catchInterrupt } from "../interrupt.ts";
import { issueNumberOf } from "../issues.ts";
import { diagramText, publishText } from "../text/plans.ts";

/** `fleetgate publish`. */
export const publish: Handler = async ({ args: [dir = "."], flags, options, out }) => {
  const interrupt = catchInterrupt();
  try {
    const json = await createFleet({ ...options, signal: interrupt.signal }).publish(dir, flags);
    return { json, text: () => publishText(json, out) };
  } catch (error) {
    if (!interrupt.status || isFleetgateError(error)) throw error;
    const text = () => ["Interrupted. Publishing again finishes what is missing."];
    return { json: { stopped: "interrupted" }, text, exit: interrupt.status };
  } finally {
    interrupt.end();
  }
};

/** `fleetgate graph`. */
export const graph: Handler = async ({ args: [source], flags, options, out }) => {
  const fleet = createFleet(options);
  const diagram = await fleet.graph(source && (await issueNumberOf(source, fleet)));
  if (!flags.mermaid) return { json: diagram, text: () => diagramText(diagram, out) };
  const mermaid = mermaidOf(diagram);
  return { json: { ...diagram, mermaid }, text: () => ["```mermaid", mermaid, "```"] };
};
