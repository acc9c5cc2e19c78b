import { readdirSync, readFileSync } from "node:fs";
import t from "tap";
import ts from "typescript";
import manifest from "../package.json" with { type: "json" };

const parse = (path) => ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);

t.test("the public values", async (t) => {
  t.same(Object.keys(await import("fleetgate")), [
    "EXIT",
    "FleetgateError",
    "checkTicket",
    "createFleet",
    "createMemoryStore",
    "isFleetgateError",
    "mermaidOf",
    "pacedOctokit",
    "parseCriteria",
    "readBlockedBy",
    "strokePacing",
  ]);
  t.same(Object.keys(await import("fleetgate/sandbox")), [
    "RATE_LIMITS",
    "createManualClock",
    "createSandbox",
    "relayRunner",
  ]);
});

t.test("the public types", async (t) => {
  const types = parse("mod.ts").statements.flatMap(({ isTypeOnly, exportClause }) =>
    exportClause.elements.filter((element) => isTypeOnly || element.isTypeOnly).map(({ name }) => name.text),
  );
  t.same(types.sort(), [
    "Action",
    "ActionResult",
    "Announcement",
    "CallOptions",
    "ChainLink",
    "CheckReport",
    "CheckSource",
    "CheckedFile",
    "Claim",
    "ClaimReport",
    "Clock",
    "ConfigInput",
    "Diagram",
    "DoctorCheck",
    "DoctorOptions",
    "DoctorReport",
    "ErrorCode",
    "ErrorDetails",
    "Explanation",
    "Finding",
    "Fleet",
    "FleetEvent",
    "FleetOptions",
    "FleetProxy",
    "FleetSettings",
    "Frontier",
    "FrontierReport",
    "Gate",
    "GateOptions",
    "Grading",
    "GuardReport",
    "InitOptions",
    "InitReport",
    "Job",
    "JobOutcome",
    "JobReport",
    "LandReport",
    "LaneOptions",
    "LaneReport",
    "Need",
    "Next",
    "NextOptions",
    "Note",
    "NoteOptions",
    "NoteReport",
    "OpenOptions",
    "Opened",
    "PaceStatus",
    "PauseOptions",
    "PauseReport",
    "Paused",
    "ProxyOptions",
    "PublishReport",
    "PublishedFile",
    "RankedTicket",
    "Reason",
    "Refusal",
    "RelayInstallOptions",
    "RelayInstallReport",
    "RelayOutcome",
    "ReleaseOptions",
    "RepoFailure",
    "RepoStatus",
    "Report",
    "ReportOptions",
    "ReposOption",
    "RunOptions",
    "RunReport",
    "Skipped",
    "Snapshot",
    "Status",
    "Store",
    "Stroke",
    "StrokePacing",
    "StrokeReport",
    "SweepReport",
    "Ticket",
    "TicketCheck",
    "TicketCriterion",
    "TicketReport",
    "TicketStatus",
  ]);
});

t.test("every export has a doc comment", async (t) => {
  const files = readdirSync("lib", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const bare = files.flatMap((name) =>
    parse(`lib/${name}`)
      .statements.filter(
        ({ modifiers, jsDoc }) => modifiers?.[0].kind === ts.SyntaxKind.ExportKeyword && !jsDoc,
      )
      .map((node) => `${name}: ${node.getText().slice(0, 40)}`),
  );
  t.same(bare, []);
});

t.test("the options' type has the keys of the config's schema", async (t) => {
  const declared = ({ members }) =>
    Object.fromEntries(
      members.map(({ name, type }) => [name.text, type.members?.map(({ name }) => name.text) ?? []]),
    );
  const {
    $schema: _,
    version: __,
    labels: ___,
    ...keys
  } = JSON.parse(readFileSync("fleetgate.schema.json", "utf8")).properties;
  const expected = Object.entries(keys).map(([key, { properties = {} }]) => [key, Object.keys(properties)]);
  t.same(declared(parse("lib/shell/config/input.ts").statements.at(-1)), {
    labels: [],
    ...Object.fromEntries(expected),
  });
});

t.equal(
  JSON.parse(readFileSync("deno.json", "utf8")).version,
  manifest.version,
  "both manifests have one version",
);
