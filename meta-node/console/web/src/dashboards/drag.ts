import { linkTo } from "../address";
import type { BoardData } from "../openapi";
import { grafanaParams, type Range, resolveRange } from "../range";
import { isoOf } from "../time";
import type { Panel } from "./board";
import { chosen } from "./variables";

/** The address of the logs behind a range that was dragged across a chart. */
export function logsBehind(panel: Panel, data: BoardData, view: URLSearchParams, dragged: Range): string {
  const uses = (variable: string): boolean => panel.targets?.some(({ expr }) => expr.includes(`$${variable}`)) ?? false;
  // A variable that does not narrow the chart must not narrow its logs: GC lines, for example, have no collection.
  const valuesOf = (variable: string): string[] => (uses(variable) ? chosen(view, variable) : []);
  const clusters = valuesOf("cluster");
  // A ZooKeeper chart shows the ensembles of the chosen clusters, which log under their own names.
  const ensembles = clusters.length > 0 ? (data.panels[panel.id]?.series ?? []).flatMap(({ labels }) => labels.ensemble ?? []) : [];
  return linkTo("/logs", {
    ...grafanaParams(uses("__rate_interval") ? widenForRate(dragged, data) : dragged),
    "var-cluster": [...new Set([...clusters, ...ensembles])],
    "var-host": valuesOf("host"),
    "var-collection": valuesOf("collection"),
  });
}

/** Widens a range to the events that a rate shows in it: out to the nearest points, and back by the rate's lag. */
function widenForRate(range: Range, { start_ms, step_ms, rate_lag_ms }: BoardData): Range {
  const [from, to] = resolveRange(range);
  const pointBefore = start_ms + Math.floor((from - start_ms) / step_ms) * step_ms;
  const pointAfter = start_ms + Math.ceil((to - start_ms) / step_ms) * step_ms;
  return { since: isoOf(pointBefore - rate_lag_ms), until: isoOf(pointAfter) };
}
