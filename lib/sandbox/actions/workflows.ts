import { canPush, type Visit } from "../model/access.ts";
import type { Repo } from "../model/records.ts";
import { fullLogin, issueToken, userNamed, type World } from "../model/world.ts";
import { Refusal, requirePush } from "../model/writes/rules.ts";
import { contextsOf } from "./contexts.ts";
import { readDefinition } from "./definition.ts";
import { admitRun } from "./lifecycle.ts";
import type { DispatchEvent, Runner, Workflow, WorkflowOptions, WorkflowRun } from "./records.ts";

const ACTIONS_BOT = "github-actions[bot]";
const MAX_TYPE = 100;
const MAX_KEYS = 10;
const TOO_MANY_BYTES = 65_535;

/** Installs a workflow, in place of any with the same file name. Throws, having changed nothing, on a bad file. */
export function installWorkflow(
  world: World,
  repo: Repo,
  path: string,
  yamlText: string,
  runner: Runner,
  { secrets = {}, vars = {}, startDelayMs = 5000 }: WorkflowOptions = {},
): void {
  const definition = readDefinition(path, yamlText);
  const bot = userNamed(world, ACTIONS_BOT);
  if (!canPush(bot, repo)) repo.collaborators.set(bot, "write");
  const file = path.slice(path.lastIndexOf("/") + 1);
  const id = repo.workflows.get(file)?.id ?? ++world.lastId;
  const token = issueToken(world, bot);
  repo.workflows.set(file, { ...definition, id, path, runner, token, secrets, vars, startDelayMs });
}

/** Sends a repository dispatch, which gives each workflow that listens to it a run. */
export function dispatch(visit: Visit, repo: Repo, type: string, payload: Record<string, unknown>): void {
  const { world, viewer } = visit;
  requirePush(visit, repo);
  checkDispatch(type, payload);
  const event: DispatchEvent = {
    action: type,
    client_payload: payload,
    sender: { login: fullLogin(viewer), type: viewer.type },
    repository: { full_name: repo.nameWithOwner },
  };
  for (const workflow of repo.workflows.values())
    if (workflow.listensTo(type)) admitRun(world, repo, newRun(world, workflow, event));
}

function checkDispatch(type: string, payload: object): void {
  const refuse = (why: string) => new Refusal(422, `Invalid request.\n\n${why}`);
  const length = [...type].length;
  const keys = Object.keys(payload).length;
  if (length === 0) throw refuse("At least 1 character is required; only 0 were supplied.");
  if (length > MAX_TYPE) throw refuse(`Only ${MAX_TYPE} characters are allowed; ${length} were supplied.`);
  if (keys > MAX_KEYS)
    throw refuse(`No more than ${MAX_KEYS} properties are allowed; ${keys} were supplied.`);
  if (new TextEncoder().encode(JSON.stringify(payload)).length >= TOO_MANY_BYTES)
    throw refuse("client_payload is too large.");
}

function newRun(world: World, workflow: Workflow, event: DispatchEvent): WorkflowRun {
  const contexts = contextsOf({ workflow, event });
  return {
    id: ++world.lastId,
    jobId: ++world.lastId,
    workflow,
    event,
    displayTitle: workflow.runName?.(contexts).trim() || event.action,
    group: workflow.group?.(contexts).toLowerCase() ?? "",
    status: "pending",
    conclusion: null,
    createdAt: world.clock.now(),
    startedAt: null,
    endedAt: null,
    annotations: [],
    log: [],
    exitCode: null,
  };
}
