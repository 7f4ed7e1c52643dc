import type { VNode } from "preact";
import { currentParams, here } from "../address";
import { count, counted } from "../figures";

const limits = [50, 200, 1000] as const;

/** How many rows the address asks each table to have. */
export function currentLimit(): number {
  return limits.find((limit) => String(limit) === currentParams().get("limit")) ?? limits[0];
}

/** Says that a table is not whole, and how to see the rest. */
export function MoreRows({ shown, total, thing }: { shown: number; total: number; thing: string }): VNode | null {
  if (shown >= total) return null;
  const next = limits.find((limit) => limit > currentLimit());
  return (
    <p class="foot">
      The first {count(shown)} of {counted(total, thing)}.{" "}
      {next ? (
        <a href={here({ limit: String(next) })}>Show more</a>
      ) : (
        <>
          <code>helio digest --limit {total}</code> lists them all.
        </>
      )}
    </p>
  );
}
