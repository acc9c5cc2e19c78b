/**
 * The whole environment for a real gh that must talk to the sandbox at `url` and nothing else.
 * gh uses plain HTTP only for `github.localhost`, and reaches that name through the sandbox as its proxy.
 */
export function ghEnv(url, token, configDir) {
  return {
    PATH: process.env.PATH,
    HOME: configDir,
    GH_CONFIG_DIR: configDir,
    GH_HOST: "github.localhost",
    GH_TOKEN: token,
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    GH_TELEMETRY: "0",
    GH_NO_UPDATE_NOTIFIER: "1",
  };
}
