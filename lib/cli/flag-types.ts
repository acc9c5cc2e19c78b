/** `dry-run` as `dryRun`. */
type Camel<Name> = Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<Camel<Tail>>}` : Name;

/** The key under which the parser puts a flag such as `-j, --jobs <N>` or `--no-proxy`. */
type KeyOf<Flag> = Flag extends `${string}--${infer Long}`
  ? Camel<Long extends `${infer Name} ${string}` ? Name : Long extends `no-${infer Name}` ? Name : Long>
  : never;

type ValueOf<Flag> = Flag extends `${string}...>`
  ? readonly string[]
  : Flag extends `${string}>`
    ? string
    : boolean;

type FlagOf<Row> =
  | (Row extends { readonly flags: infer Flags } ? keyof Flags : never)
  | (Row extends { readonly required: infer Flags } ? keyof Flags : never);

/**
 * What the parser makes of the flags in some rows of the table of commands. The `--signal` of `lanes` is left out,
 * as flags are handed to methods whose `signal` is an AbortSignal.
 */
export type FlagsIn<Row> = {
  readonly [Flag in FlagOf<Row> as Exclude<KeyOf<Flag>, "signal">]?: ValueOf<Flag>;
};
