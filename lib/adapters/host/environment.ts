import { delimiter } from "node:path";
import process from "node:process";
import { FleetgateError } from "../../core/errors.ts";
import { canonicalHost, isEnterpriseServer, splitHost } from "../../core/hosts.ts";
import { isStandIn } from "../../core/proxy/destinations.ts";
import { outerProxyOf } from "./outer-proxy.ts";

/** Where a fleet runs. */
export interface Host {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The GitHub server that a fleet talks to. */
export interface Server {
  /** The host that people browse and git reaches, with its port if it has one. */
  readonly name: string;
  /** The REST root. */
  readonly apiUrl: string;
  /** The variable that chose it. None means github.com. */
  readonly namedBy?: "GH_REPO" | "GH_HOST" | "GITHUB_API_URL";
  /** Whether `GITHUB_API_URL` names another server, to which the other variables of Actions then belong. */
  readonly overrulesActions: boolean;
}

/** The variables that hold a token for github.com. */
export const CLOUD_TOKENS = ["GH_TOKEN", "GITHUB_TOKEN"] as const;
const ENTERPRISE_TOKENS = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"] as const;

/** Every variable that may hold a token, for one server or another. */
export const TOKEN_VARIABLES: readonly string[] = [...CLOUD_TOKENS, ...ENTERPRISE_TOKENS];

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/** Where programs are looked for when there is no PATH. */
const BARE_PATH = "/usr/bin:/bin";

/** `env`, with `folder` first on its PATH. */
export const withOnPath = (env: Host["env"], folder: string): Host["env"] => ({
  ...env,
  PATH: `${folder}${delimiter}${env.PATH || BARE_PATH}`,
});

/** Whether the server is a stand-in, which takes gh's calls for github.com. */
export const playsGitHub = ({ name, apiUrl, namedBy }: Server): boolean =>
  namedBy === "GITHUB_API_URL" && isStandIn(name, apiUrl);

/** Settles the server: that of `GH_REPO=HOST/OWNER/REPO`, else `GH_HOST`, else `GITHUB_API_URL`, else github.com. */
export function findServer(host: Host): Server {
  const { env } = host;
  const apiUrl = outerProxyOf(host)?.apiUrl ?? env.GITHUB_API_URL;
  const actions = apiUrl ? serverAt(apiUrl) : undefined;
  const repoHost = splitHost(env.GH_REPO ?? "").host;
  const chosen = repoHost ?? env.GH_HOST;
  if (!chosen) {
    return actions
      ? { ...actions, namedBy: "GITHUB_API_URL", overrulesActions: false }
      : { name: "github.com", apiUrl: apiUrlOf("github.com"), overrulesActions: false };
  }
  const namedBy = repoHost ? "GH_REPO" : "GH_HOST";
  if (/[/\\@?#\s]/.test(chosen) || !URL.canParse(`https://${chosen}`)) {
    throw new FleetgateError(
      "invalid-config",
      `${namedBy} does not name a server`,
      `Write it like github.example.com${repoHost ? "/OWNER/REPO" : ""}, with no https:// before it.`,
    );
  }
  const name = canonicalHost(new URL(`https://${chosen}`).host);
  return actions?.name === name
    ? { ...actions, namedBy, overrulesActions: false }
    : { name, apiUrl: apiUrlOf(name), namedBy, overrulesActions: actions !== undefined };
}

/** The server whose REST root is `url`. */
function serverAt(url: string): Pick<Server, "name" | "apiUrl"> {
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url)) {
    throw new FleetgateError(
      "invalid-config",
      "GITHUB_API_URL does not name a server",
      "Write it like https://github.example.com/api/v3.",
    );
  }
  const apiUrl = url.replace(/\/+$/, "");
  const { host } = new URL(apiUrl);
  return { name: canonicalHost(apiUrl.endsWith("/api/v3") ? host : host.replace(/^api\./, "")), apiUrl };
}

function apiUrlOf(name: string): string {
  if (isEnterpriseServer(name)) return `https://${name}/api/v3`;
  return `${name === "github.localhost" ? "http" : "https"}://api.${name}`;
}

/** The REST root, by the same conventions as `gh`. */
export const findApiUrl = (host: Host): string => findServer(host).apiUrl;

/** The variables whose token may be sent to `server`, in the order in which they are tried. */
export function tokenVariablesOf({ name, namedBy }: Server): readonly string[] {
  if (!isEnterpriseServer(name)) return CLOUD_TOKENS;
  if (namedBy !== "GITHUB_API_URL") return ENTERPRISE_TOKENS;
  // A runner of Enterprise Server has its own token in GITHUB_TOKEN. A stand-in on loopback is nobody's enterprise.
  return LOOPBACK.test(name) ? CLOUD_TOKENS : [...ENTERPRISE_TOKENS, ...CLOUD_TOKENS];
}

/** `given`, else the environment's token for the server, else a Proxy's placeholder, else the one that `gh` has for it. */
export function findToken(host: Host, given?: string): string {
  const server = findServer(host);
  const variables = tokenVariablesOf(server);
  const token = (
    given ||
    variables.map((variable) => host.env[variable]).find(Boolean) ||
    outerProxyOf(host)?.placeholder ||
    outputOf(withoutTokens(host), "gh", "auth", "token", "--hostname", server.name)
  ).trim();
  if (token === "") {
    const other = TOKEN_VARIABLES.find((variable) => host.env[variable] && !variables.includes(variable));
    const login = server.name === "github.com" ? "gh auth login" : `gh auth login --hostname ${server.name}`;
    throw new FleetgateError(
      "no-token",
      `No GitHub token was found${other ? ` for ${server.name}: ${other} is for other servers` : ""}`,
      `Set ${variables[0]}, or run "${login}". To look around without one: fleetgate demo`,
    );
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new FleetgateError(
      "no-token",
      "The token holds a space or a character that no token has",
      "Copy it again.",
    );
  }
  return token;
}

/** Leaves `gh` only its stored logins, so that it cannot hand back a variable that was passed over. */
function withoutTokens({ cwd, env }: Host): Host {
  return {
    cwd,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !TOKEN_VARIABLES.includes(name))),
  };
}

/** What a command prints, or nothing if it is absent or fails. */
export function outputOf({ cwd, env }: Host, command: string, ...args: string[]): string {
  // Loaded only now, as most calls have their token and repository from the environment.
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  try {
    return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  } catch {
    return "";
  }
}
