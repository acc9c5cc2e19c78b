import { passwordsIn, TOKEN_MASK } from "../../core/secrets.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { type Host, TOKEN_VARIABLES } from "./environment.ts";

/** The last is the name that the docs and the Relay give to the secret in Actions. */
const TOKENS = [...TOKEN_VARIABLES, "FLEETGATE_TOKEN"];
const ADDRESSES = ["FLEETGATE_STORE", "http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"];

/** Adds a GitHub token to `secrets`. */
export function addToken(secrets: Secrets, token: string): void {
  secrets.add(token, TOKEN_MASK);
}

/** Adds the passwords in the address of a store or a proxy to `secrets`. */
export function addPasswords(secrets: Secrets, address: string): void {
  for (const password of passwordsIn(address)) secrets.add(password);
}

/** Adds those of the environment to `secrets`, whether or not the fleet uses them. */
export function addVariables(secrets: Secrets, env: Host["env"]): void {
  for (const name of TOKENS) addToken(secrets, env[name] ?? "");
  for (const name of ADDRESSES) addPasswords(secrets, env[name] ?? "");
  secrets.add(env.FLEETGATE_APP_KEY ?? "");
}
