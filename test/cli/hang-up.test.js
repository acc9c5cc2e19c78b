import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { start } from "../support/cli.js";
import { DELIVER, prepare, RUNTIMES } from "../support/job.js";
import { needs } from "../support/programs.js";
import { READY } from "../support/world.js";

async function until(holds) {
  while (!holds()) await sleep(20);
}

for (const [name, [program, ...args]] of Object.entries(RUNTIMES)) {
  // `script` gives the shell a real terminal, which goes when `script` is killed.
  for (const [how, wrap, outcome] of [
    ["under nohup, a Run outlives its terminal", (run) => `nohup ${run}`, "delivered"],
    ["a Run that is sent no hang-up outlives its terminal", (run) => `setsid -w ${run}`, "delivered"],
    ["a Run on a terminal that closes gives its Claim back", (run) => run, "released"],
  ]) {
    t.test(
      `on ${name}, ${how}`,
      process.platform === "linux" ? needs("script") : { skip: true },
      async (t) => {
        const { cli, agent, saw, out, shown } = await prepare(t);
        const work = agent(`touch $OUT/started; until [ -e $OUT/gone ]; do sleep 0.1; done; ${DELIVER}`);
        const run = wrap([program, ...args, "run", "--", work].join(" "));
        // The leader passes the hang-up on, as a login shell does; the inner shell stays to report the status.
        const inner = agent(
          `trap : HUP; status=0; ${run} || status=$?; echo $status > $OUT/s; mv $OUT/s $OUT/status`,
        );
        const terminal = start("script", ["-qc", `${inner}; true`, "/dev/null"], {
          cwd: cli.cwd,
          env: cli.env,
        });
        await until(() => fs.existsSync(join(out, "started")));
        terminal.child.kill("SIGKILL");
        await terminal;
        await sleep(300);
        if (outcome === "delivered") fs.writeFileSync(join(out, "gone"), "");
        await until(() => fs.existsSync(join(out, "status")));
        t.same(
          [saw("status"), shown(1).includes(READY)],
          outcome === "delivered" ? ["0", false] : ["129", true],
        );
      },
    );
  }
}
