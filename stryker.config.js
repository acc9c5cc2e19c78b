// Mutation testing of lib/core: `npx stryker run`. The report is written to reports/mutation/.
export default {
  mutate: ["lib/core/**/*.ts"],
  ignorePatterns: ["/*", "!/lib", "/lib/*", "!/lib/core", "!/test", "!/package.json"],
  plugins: ["./test/mutation/runner.js"],
  buildCommand: "node test/mutation/bundle.js",
  testRunner: "in-process",
  coverageAnalysis: "perTest",
  disableTypeChecks: false,
  concurrency: 1,
  // The runner stops loops itself. A time-out counts as a kill, so a busy machine must cause none.
  timeoutMS: 30_000,
  timeoutFactor: 3,
  reporters: ["progress-append-only", "clear-text", "html", "json"],
  clearTextReporter: { reportTests: false, reportMutants: false },
  thresholds: { high: 95, low: 90, break: 90 },
};
