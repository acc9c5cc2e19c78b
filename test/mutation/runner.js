// A Stryker test runner that starts no process per mutant. It evaluates a test file's bundle afresh for each one,
// so no state carries over, and a mutant in code that runs at import needs no special treatment.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { declareClassPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { DryRunStatus, MutantRunStatus, TestStatus } from "@stryker-mutator/api/test-runner";
import { allow, hasLooped, processorMs, stryker } from "./loops.js";
import { assertions } from "./tap-shim.js";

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

/** How long each test takes with no mutant. */
const USUAL = "usual.json";

/** A test that takes longer is run only for mutants of the file that it mirrors. */
const QUICK_MS = 100;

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
    const usualMs = {};
    for (const { file, load } of this.suites) {
      const began = performance.now();
      stryker.currentTestId = file;
      for (const { id, title, body } of load()) {
        const started = performance.now();
        const used = processorMs();
        const result = { id, name: title, fileName: file, status: TestStatus.Success };
        stryker.currentTestId = id;
        try {
          await body(assertions);
        } catch (error) {
          Object.assign(result, { status: TestStatus.Failed, failureMessage: String(error?.stack) });
        }
        usualMs[id] = processorMs() - used;
        results.push({ ...result, timeSpentMs: performance.now() - started });
      }
      const timeSpentMs = performance.now() - began;
      results.push({ id: file, name: file, fileName: file, status: TestStatus.Success, timeSpentMs });
    }
    stryker.currentTestId = undefined;
    // Other processes of this runner have no dry run of their own.
    writeFileSync(USUAL, JSON.stringify(usualMs));
    return { status: DryRunStatus.Complete, tests: results, mutantCoverage: stryker.mutantCoverage };
  }

  async mutantRun({ activeMutant, sandboxFileName, testFilter, hitLimit }) {
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    this.usualMs ??= JSON.parse(readFileSync(USUAL, "utf8"));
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
        allow(0);
        const isWorthRunning = ({ id }) =>
          (wanted.has(file) || wanted.has(id)) &&
          (this.usualMs[id] <= QUICK_MS || distance(file, source) === 0);
        for (const { id, body } of load().filter(isWorthRunning)) {
          running = id;
          nrOfTests++;
          allow(this.usualMs[id]);
          await body(assertions);
        }
      }
    } catch (error) {
      if (hasLooped() || stryker.hitCount > hitLimit)
        return { status: MutantRunStatus.Timeout, reason: "It loops" };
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
