/** A key's value at one moment. */
export interface Snapshot {
  readonly value: string | undefined;
  /** Opaque. Absent while the key is. */
  readonly version: string | undefined;
  /** The store's time, on which every expiry is judged. */
  readonly now: number;
}

/** Somewhere to keep small records that many workers change. */
export interface Store {
  /** Who shares it. */
  readonly reach: "process" | "host" | "fleet";
  /** How long to stand back after a lost swap, at first. */
  readonly backoffMs: number;
  /** How long a swap may take to show in another worker's reads. */
  readonly lagMs: number;
  /** The most bytes in a value, if there is a limit. */
  readonly capacity?: number;
  /** Where a key lives, for a person who must repair it. */
  locate(key: string): string;
  read(key: string): Promise<Snapshot>;
  /**
   * Replaces the value if it still has `version`, and returns the new version. Without one the swap may yet have
   * happened, as when a reply is lost. With `keepMs`, the store may forget the key after that long.
   */
  swap(key: string, version: string | undefined, value: string, keepMs?: number): Promise<string | undefined>;
}
