/** The servers that GitHub runs itself, with any subdomain such as `api.` or `ssh.`. */
const CLOUD = /(?:^|\.)(github\.com|github\.localhost|[^.]+\.ghe\.com)$/;

/** One spelling for a server's name: `SSH.github.com` is `github.com`. */
export function canonicalHost(host: string): string {
  const name = host.toLowerCase();
  return CLOUD.exec(name)?.[1] ?? name;
}

/** Whether the server of this canonical name is run by someone other than GitHub. */
export const isEnterpriseServer = (name: string): boolean => !CLOUD.test(name);

/** Splits gh's `[HOST/]OWNER/REPO`. Text of any other shape is left whole in `repo`. */
export function splitHost(text: string): { host?: string; repo: string } {
  const [host, ...rest] = text.split("/");
  return host && !text.includes(",") && rest.length === 2 && rest.every(Boolean)
    ? { host, repo: rest.join("/") }
    : { repo: text };
}

/** Where the GitHub whose API is at `apiUrl` serves git. */
export function gitRootOf(apiUrl: string): string {
  return apiUrl.endsWith("/api/v3") ? apiUrl.replace(/\/api\/v3$/, "") : apiUrl.replace("//api.", "//");
}

/** Where Enterprise Server takes uploads, and so does a Proxy. */
export const UPLOADS_PATH = "/api/uploads";

/** Where the server at `apiUrl` takes uploads, such as a release's files. */
export function uploadsRootOf(apiUrl: string): string {
  const hasOwnHost = apiUrl.includes("//api.") && !apiUrl.endsWith("/api/v3");
  return hasOwnHost ? apiUrl.replace("//api.", "//uploads.") : `${gitRootOf(apiUrl)}${UPLOADS_PATH}`;
}
