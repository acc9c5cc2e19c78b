import type { FleetEvent } from "../../../mod.ts";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import type { Handler } from "../call.ts";
import { eventText } from "../text/events.ts";
import { frontierText } from "../text/frontier.ts";
import { reportText } from "../text/report.ts";
import { runText } from "../text/run.ts";
import { fit } from "../text/table.ts";

/** The demo reads no config. */
const READY_LABEL = "ready-for-agent";

/** The story is clearer without the short waits and the links. */
const isNews = (event: FleetEvent) =>
  event.type === "action"
    ? event.result.op === "issue_create"
    : event.type === "queue"
      ? event.full
      : event.type !== "wait";

/** `fleetgate demo`. */
export const demo: Handler = async ({ out }) => {
  const { playDemo } = await import("../../sandbox/demo.ts").catch((error) => {
    throw new FleetgateError(
      "missing-package",
      `The demo needs the sandbox's two optional packages: ${messageOf(error)}`,
      "npm install graphql@16 @octokit/graphql-schema",
      {},
      { cause: error },
    );
  });
  const { cyan, dim } = out.colors;
  const lines = [dim("The real fleetgate, with scripted agents, on a stand-in GitHub and a fast clock.")];
  const tell = (at: number, who: string, what: string) =>
    lines.push(fit(`${dim(`${new Date(at).toISOString().slice(11, 19)} ${who}`)} ${what}`, out));
  const heading = (caption: string, command?: string) => [
    "",
    dim(`# ${caption}`),
    cyan(`$ fleetgate ${command}`),
  ];
  const { frontier, run, report } = await playDemo({
    scene: (caption, command) => lines.push(...heading(caption, command)),
    frontier: (frontier) => lines.push(...frontierText(frontier, out, READY_LABEL)),
    aside: tell,
    event(at, host, event, now) {
      if (event.type !== "transition" && isNews(event)) tell(at, host, eventText(event, now));
    },
  });
  const text = () => [
    ...lines,
    "",
    ...runText(run, out, READY_LABEL),
    ...heading("In the morning, any host can tell what happened.", "report"),
    ...reportText(report, out),
  ];
  return { json: { ...frontier, run, report }, text };
};
