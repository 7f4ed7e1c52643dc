import { count, counted } from "../figures";
import type { LedgerCounts } from "../openapi";

/** A healthy pipeline always has some events under way. */
const maxHealthyPending = 1000;

/** What keeps the logs from being complete, in words. */
export function shortfalls(ledger: LedgerCounts & { silent?: number }): string[] {
  const { missing, shed, rejected, pending, silent = 0 } = ledger;
  return [
    missing > 0 && `${count(missing)} missing`,
    shed > 0 && `${count(shed)} shed`,
    rejected > 0 && `${count(rejected)} rejected`,
    pending > maxHealthyPending && `${count(pending)} on their way`,
    silent > 0 && `${counted(silent, "node")} silent`,
  ].filter((lack) => lack !== false);
}
