import { createManualClock, createSandbox } from "../../lib/sandbox/mod.ts";

/** A sandbox on a manual clock with the repository acme/shop, and short ways to ask it things. */
export function setup(options = {}) {
  const clock = createManualClock();
  const github = createSandbox({ clock, ...options });
  const repo = github.addRepo("acme/shop");
  const send = (path, { token = github.token, origin = "https://api.github.com", ...init } = {}) =>
    github.fetch(origin + path, { headers: { authorization: `token ${token}` }, ...init });
  const post = (query, { variables, ...init } = {}) =>
    send("/graphql", { method: "POST", body: JSON.stringify({ query, variables }), ...init });
  const graphql = async (query, init) => (await post(query, init)).json();
  const read = async (fields, init) => {
    const { data, errors } = await graphql(inRepo(fields), init);
    if (errors) throw new Error(errors[0].message);
    return data.repository;
  };
  /** Sends a line such as `POST /issues` to acme/shop, and gives the reply's body with its status as `code`. */
  const rest = async (line, body, init) => {
    const [method, path] = line.split(" ");
    const response = await send(`/repos/acme/shop${path}`, { method, body: JSON.stringify(body), ...init });
    return Object.assign(JSON.parse((await response.text()) || "{}"), { code: response.status });
  };
  return { clock, github, repo, send, rest, post, graphql, read };
}

/** A query for some fields of acme/shop. */
export function inRepo(fields) {
  return `query Read { repository(owner: "acme", name: "shop") { ${fields} } }`;
}

/** The numbers in a connection or a REST listing. */
export function numbers(listing) {
  return (listing.nodes ?? listing).map(({ number }) => number);
}
