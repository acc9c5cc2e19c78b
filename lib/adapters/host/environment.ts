import process from "node:process";
import { FleetgateError } from "../../core/errors.ts";

/** Where a fleet runs. */
export interface Host {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The host that people browse. */
export const webHost = ({ env }: Host): string => env.GH_HOST?.toLowerCase() || "github.com";

/** The REST root, by the same conventions as `gh`. */
export function findApiUrl(host: Host): string {
  const name = webHost(host);
  const hosted = name === "github.com" || name.endsWith(".ghe.com");
  const derived =
    name === "github.localhost"
      ? `http://api.${name}`
      : hosted
        ? `https://api.${name}`
        : `https://${name}/api/v3`;
  const url = host.env.GITHUB_API_URL || derived;
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url) || name.includes("/")) {
    throw new FleetgateError(
      "invalid-config",
      "GITHUB_API_URL or GH_HOST does not name a server",
      "Write GITHUB_API_URL like https://github.example.com/api/v3, or GH_HOST like github.example.com.",
    );
  }
  return url.replace(/\/+$/, "");
}

/** `given`, else the environment's token, else that of `gh`. */
export function findToken(host: Host, given?: string): string {
  const { GH_TOKEN, GITHUB_TOKEN } = host.env;
  // Ask for this server's token, so that github.com's is never sent to another.
  const server = () => new URL(findApiUrl(host)).host.replace(/^api\./, "");
  const token = (
    given ||
    GH_TOKEN ||
    GITHUB_TOKEN ||
    outputOf(host, "gh", "auth", "token", "--hostname", server())
  ).trim();
  if (token === "") {
    throw new FleetgateError(
      "no-token",
      "No GitHub token was found",
      'Set GH_TOKEN, or run "gh auth login". To look around without one: fleetgate demo',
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
