import t from "tap";
import {
  canonicalHost,
  gitRootOf,
  isEnterpriseServer,
  splitHost,
  uploadsRootOf,
} from "../../lib/core/hosts.ts";

t.test(
  "only GitHub's own domains lose their subdomains, and all others are Enterprise Servers",
  async (t) => {
    for (const [host, name] of [
      ["github.com", "github.com"],
      ["SSH.GitHub.com", "github.com"],
      ["api.github.localhost", "github.localhost"],
      ["api.acme.ghe.com", "acme.ghe.com"],
    ]) {
      t.same([canonicalHost(host), isEnterpriseServer(name)], [name, false], host);
    }
    for (const host of [
      "github.company.test",
      "notgithub.com",
      "github.com.test",
      "api.corp.test",
      "ghe.com",
    ]) {
      t.same([canonicalHost(host.toUpperCase()), isEnterpriseServer(host)], [host, true], host);
    }
  },
);

t.test("a host is the first of exactly three parts", async (t) => {
  t.strictSame(splitHost("git.corp.test/acme/shop"), { host: "git.corp.test", repo: "acme/shop" });
  for (const repo of ["", "acme/shop", "acme/shop/", "/acme/shop", "https://acme", "a/b/c/d"]) {
    t.strictSame(splitHost(repo), { repo }, repo);
  }
});

t.test("git is served beside the API", async (t) => {
  t.equal(gitRootOf("https://api.github.com"), "https://github.com");
  t.equal(gitRootOf("https://api.example.com/api/v3"), "https://api.example.com");
  t.equal(gitRootOf("https://example.com/api/v3/api/v3"), "https://example.com/api/v3");
  t.equal(gitRootOf("http://127.0.0.1:8080"), "http://127.0.0.1:8080");
});

t.test("uploads have a host of their own, except on Enterprise Server", async (t) => {
  t.equal(uploadsRootOf("https://api.acme.ghe.com"), "https://uploads.acme.ghe.com");
  t.equal(uploadsRootOf("https://api.example.com/api/v3"), "https://api.example.com/api/uploads");
  t.equal(uploadsRootOf("http://127.0.0.1:8080"), "http://127.0.0.1:8080/api/uploads");
});
