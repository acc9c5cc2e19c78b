import type { Call } from "../../shell/context.ts";
import { PAGE } from "./paging.ts";
import type { Transport } from "./transport.ts";

/** How to read a REST listing. */
interface Listing<Item> {
  /** The field of a reply that holds its items, if the reply is not the list itself. */
  readonly field?: string;
  /** Whether the last item of a page makes further pages needless. */
  readonly enough?: (last: Item) => boolean;
}

/** The items on every page of a REST listing. `path` must have a query. */
export async function everyPage<Item>(
  transport: Transport,
  call: Call,
  path: string,
  { field, enough }: Listing<Item> = {},
): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const reply = await transport.get<Item[] & Record<string, Item[]>>(
      call,
      `${path}&per_page=${PAGE}&page=${page}`,
    );
    const batch = field ? (reply[field] ?? []) : reply;
    items.push(...batch);
    if (batch.length < PAGE || enough?.(batch.at(-1) as Item)) return items;
  }
}
