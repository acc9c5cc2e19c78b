// A Stryker test runner that starts no process per mutant. It evaluates a test file's bundle afresh for each one,
// so no state carries over, and a mutant in code that runs at import needs no special treatment.
import { readFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { declareClassPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { DryRunStatus, MutantRunStatus, TestStatus } from "@stryker-mutator/api/test-runner";
import { assertions } from "./tap-shim.js";

/** What the instrumented source reads and writes. */
globalThis.__stryker__ ??= {};
const stryker = globalThis.__stryker__;

/** Tests that take seconds, too long to repeat for each surviving mutant. Leaving one out can only lower the score. */
const SLOW = new Set([
  "an awkward body is read correctly or refused",
  "a full-length checklist with nested items is read",
  "each limit is exact, and its error names the line and the limit",
  "changing the character at an offset ticks that criterion alone",
  "passages are the source with blanks, and never overlap",
  "CRLF and a byte order mark change only offsets",
  "a published body reads as its file did, whatever its line ends",
]);

/** A file's own id stands for loading it. A mutant reached while it loads may change any of its tests. */
const idOf = (file, index) => `${file}#${index}`;

async function compile({ file, packages, code }) {
  const modules = new Map();
  for (const name of packages.filter((name) => name !== "tap")) {
    const module = await import(name);
    // esbuild takes what `require` returns for the default export, and its properties for the named ones.
    modules.set(name, typeof module.default === "function" ? module.default : module);
  }
  const evaluate = compileFunction(code, ["require", "testUrl"], { filename: file });
  function load() {
    const tests = [];
    const test = (title, ...rest) =>
      rest[0].todo || tests.push({ id: idOf(file, tests.length), title, body: rest.at(-1) });
    evaluate((name) => modules.get(name) ?? { ...assertions, test }, pathToFileURL(file).href);
    return tests.filter(({ title }) => !SLOW.has(title));
  }
  return { file, load };
}

/** The tests that mirror a source file are the likeliest to kill its mutants, so they go first. */
function distance(file, source) {
  const mirror = source.replace(/^lib/, "test").replace(/\.ts$/, "");
  if (dirname(file) !== dirname(mirror)) return 2;
  return basename(file).startsWith(basename(mirror)) ? 0 : 1;
}

class InProcessRunner {
  capabilities() {
    return { reloadEnvironment: true };
  }

  async init() {
    this.suites = await Promise.all(JSON.parse(readFileSync("bundles.json", "utf8")).map(compile));
  }

  async dryRun() {
    const results = [];
    for (const { file, load } of this.suites) {
      const began = performance.now();
      stryker.currentTestId = file;
      for (const { id, title, body } of load()) {
        const started = performance.now();
        const result = { id, name: title, fileName: file, status: TestStatus.Success };
        stryker.currentTestId = id;
        try {
          await body(assertions);
        } catch (error) {
          Object.assign(result, { status: TestStatus.Failed, failureMessage: String(error?.stack) });
        }
        results.push({ ...result, timeSpentMs: performance.now() - started });
      }
      const timeSpentMs = performance.now() - began;
      results.push({ id: file, name: file, fileName: file, status: TestStatus.Success, timeSpentMs });
    }
    stryker.currentTestId = undefined;
    return { status: DryRunStatus.Complete, tests: results, mutantCoverage: stryker.mutantCoverage };
  }

  async mutantRun({ activeMutant, sandboxFileName, testFilter, hitLimit }) {
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    const source = relative(".", sandboxFileName).replaceAll("\\", "/");
    const wanted = new Set(testFilter);
    const suites = this.suites
      .filter(({ file }) => testFilter.some((id) => id.startsWith(file)))
      .sort((a, b) => distance(a.file, source) - distance(b.file, source));

    let nrOfTests = 0;
    let running;
    try {
      for (const { file, load } of suites) {
        running = file;
        for (const { id, body } of load().filter(({ id }) => wanted.has(file) || wanted.has(id))) {
          running = id;
          nrOfTests++;
          await body(assertions);
        }
      }
    } catch (error) {
      if (stryker.hitCount > hitLimit)
        return { status: MutantRunStatus.Timeout, reason: "Hit limit reached" };
      return {
        status: MutantRunStatus.Killed,
        killedBy: [running],
        failureMessage: String(error),
        nrOfTests,
      };
    }
    return { status: MutantRunStatus.Survived, nrOfTests };
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, "in-process", InProcessRunner)];
