import process from "node:process";
import pTimeout from "p-timeout";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { findToken, type Host } from "../host/environment.ts";
import type { Issuer } from "./source.ts";

/** Every request waits for the token, those that renew leases too. */
const TIMEOUT_MS = 30_000;
const TOO_SLOW = `it did not end within ${TIMEOUT_MS / 1000} s`;

/** A token, or a function that is asked for one at first and whenever GitHub rejects the last. */
export type TokenOption = string | (() => string | Promise<string>);

/** Whether the environment names an App, or tries to. */
export const namesApp = ({ env }: Host): boolean => Boolean(env.FLEETGATE_APP_ID || env.FLEETGATE_APP_KEY);

/** `host`, whose children run the token command in the same folder, though they start in a worktree. */
export function withTokenFolder(host: Host): Host {
  const { cwd, env } = host;
  if (!env.FLEETGATE_TOKEN_COMMAND || env.FLEETGATE_TOKEN_DIR) return host;
  return { ...host, env: { ...env, FLEETGATE_TOKEN_DIR: cwd } };
}

/** Runs `command` in a shell, and returns what it prints. What it says when it fails is not quoted, as it may hold a secret. */
function outputOfShell({ cwd, env }: Host, command: string): Promise<string> {
  // Loaded only now, as most calls have their token from the environment.
  const { exec } = process.getBuiltinModule("node:child_process");
  const options = { cwd: env.FLEETGATE_TOKEN_DIR || cwd, env, timeout: TIMEOUT_MS };
  return new Promise((resolve, reject) => {
    exec(command, options, (error, stdout) => {
      if (!error) return resolve(stdout);
      reject(new Error(error.killed ? TOO_SLOW : `it ended with status ${error.code ?? error.signal}`));
    }).stdin?.end();
  });
}

/** The issuer that calls `ask`. If that fails, no other token is tried: it would be another account's. */
function asking(host: Host, name: string, fix: string, ask: () => unknown): Issuer {
  return {
    async issue() {
      try {
        const token = await ask();
        if (typeof token !== "string" || token.trim() === "") throw new Error("it gave no token");
        return findToken(host, token);
      } catch (error) {
        throw new FleetgateError(
          "no-token",
          `${name} failed: ${messageOf(error)}`,
          fix,
          {},
          { cause: error },
        );
      }
    },
  };
}

/**
 * The first that there is of: `given`, `FLEETGATE_TOKEN_COMMAND`, the App, a token variable, and `gh`.
 * The config file has no say, since a checkout that someone else wrote must not get to run a program.
 */
export function chooseIssuer(host: Host, given: TokenOption | undefined, app: () => Issuer): Issuer {
  const command = host.env.FLEETGATE_TOKEN_COMMAND;
  if (typeof given === "function") {
    return asking(host, 'The "token" function', "Make it return a token, as a string.", () =>
      pTimeout(Promise.resolve(given()), { milliseconds: TIMEOUT_MS, message: TOO_SLOW }),
    );
  }
  if (!given && command) {
    const fix = "Run it yourself to see why. It must print a token and nothing else, and exit with 0.";
    return asking(host, "FLEETGATE_TOKEN_COMMAND", fix, () => outputOfShell(host, command));
  }
  return !given && namesApp(host) ? app() : { issue: async () => findToken(host, given) };
}
