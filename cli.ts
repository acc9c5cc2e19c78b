#!/usr/bin/env node
import process from "node:process";
import { main } from "./lib/cli/main.ts";

main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
