import t from "tap";
import ts from "typescript";

const FILE = "test/types/usage.ts";

t.test("right uses of actions and errors compile, and wrong ones do not", async (t) => {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const program = ts.createProgram([FILE], { ...options, types: [] });
  // Only this file is checked, which is what keeps it quick.
  const file = program.getSourceFile(FILE);
  const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  t.equal(ts.formatDiagnostics(faults, ts.createCompilerHost(options)), "");
});
