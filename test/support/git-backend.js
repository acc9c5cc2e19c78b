import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { buffer } from "node:stream/consumers";
import { REPO, scratch } from "./world.js";

export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_TERMINAL_PROMPT: "0",
  GIT_AUTHOR_NAME: "Ada",
  GIT_AUTHOR_EMAIL: "ada@example.com",
  GIT_COMMITTER_NAME: "Ada",
  GIT_COMMITTER_EMAIL: "ada@example.com",
};

/**
 * Serves a real repository with `git http-backend` on a loopback port. Requests that are not
 * git's go to the sandbox `github`. `git(args, input)` runs git in the repository, and
 * gives its output as text; `bytes` gives it whole. With `needsToken`, git must send the sandbox's token.
 * Between `down()` and `up()` git's connections are dropped, those with a push under way included.
 */
export async function serveGit(github, { needsToken = false } = {}) {
  const root = scratch();
  const folder = join(root, `${REPO}.git`);
  execFileSync("git", ["init", "-q", "--bare", "--initial-branch=main", folder], { env: GIT_ENV });
  const git = (args, input) => execFileSync("git", args, { cwd: folder, env: GIT_ENV, input });
  const run = (args, input) => `${git(args, input)}`.trim();
  run(["update-ref", "HEAD", run(["commit-tree", "-m", "Start", run(["mktree"], "")])]);

  async function backend({ method, headers }, { pathname, search }, body) {
    if (needsToken && headers.authorization !== `Basic ${btoa(`x-access-token:${github.token}`)}`)
      return new Response("", { status: 401, headers: { "www-authenticate": 'Basic realm="GitHub"' } });
    const env = {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"] ?? "",
      REMOTE_USER: "fleet",
      REQUEST_METHOD: method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: headers["content-type"] ?? "",
    };
    const child = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    // It reads nothing of a request that it refuses.
    child.stdin.on("error", () => {}).end(body);
    const output = await buffer(child.stdout);
    const end = output.indexOf("\r\n\r\n");
    const fields = new Headers(`${output.subarray(0, end)}`.split("\r\n").map((line) => line.split(": ")));
    const status = Number.parseInt(fields.get("status") ?? "200", 10);
    return new Response(output.subarray(end + 4), { status, headers: fields });
  }

  let isDown = false;
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, `http://${headers.host}`);
    const body = await buffer(request).catch(() => undefined);
    // Its sender was killed halfway.
    if (!body) return;
    const isGit = url.pathname.includes(".git/");
    if (isGit && isDown) return response.destroy();
    const reply = isGit
      ? await backend(request, url, body)
      : await github.fetch(url, { method, headers, body: `${body}`, redirect: "manual" });
    if (isGit && isDown) return response.destroy();
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    response.end(new Uint8Array(await reply.arrayBuffer()));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  const down = () => (isDown = true);
  const up = () => (isDown = false);
  return { url: `http://127.0.0.1:${server.address().port}`, close, down, up, git: run, bytes: git };
}
