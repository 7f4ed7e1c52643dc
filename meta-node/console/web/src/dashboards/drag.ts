import { linkTo } from "../address";
import { inGrafanasWords, momentsOf, type Range } from "../range";
import { isoOf } from "../time";
import type { BoardData, Panel } from "./board";
import { chosen } from "./variables";

/** The address of the logs that went into a stretch of a chart. */
export function logsBehind(panel: Panel, data: BoardData, view: URLSearchParams, dragged: Range): string {
  const uses = (variable: string): boolean => panel.targets?.some(({ expr }) => expr.includes(`$${variable}`)) ?? false;
  // A variable that does not narrow the chart must not narrow its logs: GC lines, for one, have no collection.
  const valuesOf = (variable: string): string[] => (uses(variable) ? chosen(view, variable) : []);
  const clusters = valuesOf("cluster");
  // A ZooKeeper chart shows the ensembles of the chosen clusters, which log under their own names.
  const ensembles = clusters.length > 0 ? (data.panels[panel.id]?.series ?? []).flatMap(({ labels }) => labels.ensemble ?? []) : [];
  return linkTo("/logs", {
    ...inGrafanasWords(uses("__rate_interval") ? countedIn(dragged, data) : dragged),
    "var-cluster": [...new Set([...clusters, ...ensembles])],
    "var-host": valuesOf("host"),
    "var-collection": valuesOf("collection"),
  });
}

/** The time whose events a rate shows in a range. The line there runs between the points on either side, and each looks back. */
function countedIn(range: Range, { start_ms, step_ms, rate_lag_ms }: BoardData): Range {
  const [from, to] = momentsOf(range);
  const pointBefore = start_ms + Math.floor((from - start_ms) / step_ms) * step_ms;
  const pointAfter = start_ms + Math.ceil((to - start_ms) / step_ms) * step_ms;
  return { since: isoOf(pointBefore - rate_lag_ms), until: isoOf(pointAfter) };
}
