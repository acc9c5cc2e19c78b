import { createFleet } from "../../adapters/fleet.ts";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import type { Handler } from "../call.ts";
import { explanationText } from "../text/explanation.ts";
import { frontierText } from "../text/frontier.ts";

export const demo: Handler = async ({ out }) => {
  const { createDemoProject } = await import("../../sandbox/demo-project.ts").catch((error) => {
    throw new FleetgateError(
      "missing-package",
      `The demo needs the sandbox's two optional packages: ${messageOf(error)}`,
      "npm install graphql@16 @octokit/graphql-schema",
    );
  });
  const { options, deepest } = createDemoProject();
  const fleet = createFleet(options);
  const [json, explanation] = [await fleet.frontier(), await fleet.explain(deepest)];
  const prompt = (command: string) => ["", out.colors.cyan(`$ fleetgate ${command}`)];
  const text = () => [
    out.colors.dim(`The real client, reading ${options.repo} from a stand-in GitHub.`),
    ...prompt("frontier"),
    ...frontierText(json, out),
    ...prompt(`explain ${deepest}`),
    ...explanationText(explanation, out),
  ];
  return { json, text };
};
