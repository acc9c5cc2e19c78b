// Writes the declarations that the package's exports can reach, and no others.
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";

const ENTRIES = ["mod.ts", "lib/sandbox/mod.ts"];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const isInstalled = (name) =>
  name.startsWith("node:") || name in dependencies || `@types/${name}` in dependencies;

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
const program = ts.createProgram(ENTRIES, options);

rmSync(options.outDir, { recursive: true, force: true });
const reached = new Set(ENTRIES);
for (const source of reached) {
  const { diagnostics } = program.emit(program.getSourceFile(source), (path, text) => {
    ts.sys.writeFile(path, text);
    for (const { fileName: name } of ts.preProcessFile(text).importedFiles) {
      if (name.startsWith(".")) reached.add(join(dirname(source), name));
      else if (!isInstalled(name))
        throw new Error(`The types of ${source} import ${name}, which an install does not bring`);
    }
  });
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}
