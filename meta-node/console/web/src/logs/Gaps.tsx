import type { VNode } from "preact";
import { linkTo } from "../address";
import { get } from "../api";
import { shortfalls } from "../overview/ledger";
import { rangeParams, resolveRange } from "../range";
import { useLoaded } from "../useLoaded";
import type { Scope } from "./view";

/** A longer range would cost more to check than to search. */
const maxCheckedMs = 86_400_000;

/** Says when the results may be partial, because not all that was logged in the range is in the store. */
export function Gaps({ scope, search }: { scope: Scope; search?: string }): VNode | null {
  const [from, to] = resolveRange(scope);
  const range = rangeParams(scope);
  const isChecked = to - from <= maxCheckedMs;
  // The ledger does not depend on the query, so only another range loads it again.
  const { value } = useLoaded((signal) => get("logs/verify", range, signal), isChecked && search ? JSON.stringify(range) : undefined);
  const lacks = value && isChecked ? shortfalls(value) : [];
  if (lacks.length === 0) return null;
  return (
    <p class="banner warn">
      The logs of this range are not complete: {lacks.join(", ")}. <a href={linkTo("/overview", range)}>See which nodes</a>
    </p>
  );
}
