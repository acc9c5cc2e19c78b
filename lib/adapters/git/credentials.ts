// Gives git the fleet's current token, which is then in no variable and no file. The helper is git's own
// `credential-cache`, and this process answers on its socket in the place of the cache's daemon.
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { gitRootOf } from "../../core/hosts.ts";
import type { Host } from "../host/environment.ts";
import { quoted } from "../host/shell-words.ts";
import { makeSocketFolder } from "../host/socket-folder.ts";
import type { TokenSource } from "../tokens/source.ts";
import { GIT_USER } from "./remote.ts";

/** A credential helper for the fleet's server, and for no other. */
export interface GitCredentials {
  /** `env`, with the helper added to the settings that it has for git. */
  addTo(env: Host["env"]): Host["env"];
  close(): void;
}

/** What {@link GitCredentials} are made from. */
export interface CredentialNeeds {
  readonly apiUrl: string;
  readonly tokens: TokenSource;
  /** Asked before each use. While it holds, git gets no token, and gives up. */
  readonly isWithheld?: () => Promise<boolean>;
}

function withGitSetting(env: Host["env"], key: string, value: string): Host["env"] {
  const index = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    ...env,
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: value,
  };
}

async function answer({ tokens, isWithheld }: CredentialNeeds, request: string): Promise<string> {
  if (/^action=get$/m.test(request))
    return (await isWithheld?.()) ? "quit=1\n" : `username=${GIT_USER}\npassword=${await tokens.current()}\n`;
  // Git erases a password that the server rejected.
  const rejected = /^password=(.+)$/m.exec(request)?.[1];
  if (rejected) await tokens.refresh(rejected);
  return "";
}

/** Starts to answer git. */
export async function serveCredentials(needs: CredentialNeeds): Promise<GitCredentials> {
  const folder = await makeSocketFolder();
  const socketPath = join(folder, "git");
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let request = "";
    socket.on("error", () => {});
    socket.on("data", (chunk) => {
      request += chunk;
    });
    // With no token to give, git says that it has no credentials.
    socket.on("end", async () => socket.end(await answer(needs, request).catch(() => "")));
  });
  await once(server.listen(socketPath), "listening");

  const key = `credential.${gitRootOf(needs.apiUrl)}.helper`;
  // Once this process is gone, `store` would start a real daemon, which would keep the token.
  const helper = `!f() { test "$1" = store || git credential-cache --socket ${quoted(socketPath)} "$1"; }; f`;
  return {
    // The empty value drops the user's helpers, which would give the placeholder, or save the token.
    addTo: (env) => withGitSetting(withGitSetting(env, key, ""), key, helper),
    close() {
      server.close();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
