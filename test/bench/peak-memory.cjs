// Preloaded into a measured process, to say on stderr how many kilobytes it held at most.
process.on("exit", () => process.stderr.write(String(process.resourceUsage().maxRSS)));
