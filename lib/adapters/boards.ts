import { paceRepoOf } from "../core/repos.ts";
import { openBoard, type SharedBoard } from "../shell/board/board.ts";
import type { Call, Services } from "../shell/context.ts";
import { type SharedPace, sharePace } from "../shell/pace/fleet.ts";
import { knownRepo } from "./call.ts";
import type { Setup } from "./setup.ts";
import { createGitHubStore, type GitHubStoreOptions } from "./stores/github.ts";
import { scrubbed } from "./stores/scrubbed.ts";

/** The boards of the configured store, and the pace on each. */
export interface Boards extends Pick<Services, "boardOf"> {
  /** Nothing if the store holds the ledger itself, or the call has no repository to find a board in. */
  sharedPace(call: Call): SharedPace | undefined;
}

/** A board's key in its store. Any store but GitHub's may serve several servers. */
export const boardKeyOf = ({ config, server }: Pick<Setup, "config" | "server">): string =>
  config.store.startsWith("github") ? "board" : `board/${server}`;

/** Opens each board when it is first needed. A stop is told to all that are open, and to the fleet's own. */
export function openBoards(
  setup: Setup,
  git: Pick<GitHubStoreOptions, "fetch" | "tokens">,
  platform: Parameters<typeof openBoard>[0]["platform"],
): Boards {
  const { config, secrets } = setup;
  const services = { ...setup, platform };
  const [kind, elsewhere] = config.store.split(":");
  if (kind !== "github") {
    const board = openBoard(services, setup.local, boardKeyOf(setup));
    return { boardOf: () => board, sharedPace: () => undefined };
  }

  const paces = new Map<string, SharedPace>();
  function paceIn(repo: string): SharedPace {
    const open = (): SharedBoard =>
      openBoard(
        services,
        scrubbed(createGitHubStore({ ...setup, ...git, repo }), secrets),
        boardKeyOf(setup),
      );
    const pace = paces.get(repo.toLowerCase()) ?? sharePace(setup, config.pace, open());
    paces.set(repo.toLowerCase(), pace);
    return pace;
  }

  let toldOfNoRepo = false;
  /** Remembered, so that the calls that a program makes for one Job keep the pace of its Run. */
  const homes = new Map<string | undefined, string | undefined>();
  /** The repository whose board keeps the call's pace. */
  function homeOf(call: Call): string | undefined {
    if (elsewhere) return elsewhere;
    for (const repo of call.repos ?? []) homes.set(repo.toLowerCase(), paceRepoOf(call.repos));
    const own = knownRepo(call);
    return homes.get(own?.toLowerCase()) ?? (setup.host.env.FLEETGATE_PACE_REPO || own);
  }
  setup.brake.onPull(async () => {
    const call = setup.callOf();
    const home = homeOf(call);
    if (home) paceIn(home);
    await Promise.all([...paces.values()].map((pace) => pace.tell(call)));
  });

  return {
    boardOf: (repo) => paceIn(elsewhere ?? repo).board,
    sharedPace(call) {
      const home = homeOf(call);
      if (home) return paceIn(home);
      const message =
        "pacing by this host alone. The fleet's pace is kept in a repository, and none is named";
      if (!toldOfNoRepo) call.emit({ type: "notice", message });
      toldOfNoRepo = true;
      return undefined;
    },
  };
}
