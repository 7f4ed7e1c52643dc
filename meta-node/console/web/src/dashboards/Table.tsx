import type { VNode } from "preact";
import type { Series } from "../openapi";
import { colourOf, fieldOf, type Panel } from "./board";
import { format } from "./format";

interface Row {
  labels: Record<string, string>;
  values: Record<string, number | null | undefined>;
}

/** Joins the queries' series on the labels that all of them have, as Grafana's merge does. */
function merge(series: Series[], labels: string[]): Row[] {
  const shared = labels.filter((label) => series.every((one) => label in one.labels));
  const rows = new Map<string, Row>();
  for (const one of series) {
    const key = shared.map((label) => one.labels[label]).join("\n");
    const row = rows.get(key);
    rows.set(key, { labels: { ...row?.labels, ...one.labels }, values: { ...row?.values, [one.ref_id]: one.values[0] } });
  }
  return [...rows].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })).map(([, row]) => row);
}

export function Table({ panel, series }: { panel: Panel; series: Series[] }): VNode {
  const order = panel.transformations?.find(({ options }) => options.indexByName)?.options.indexByName ?? {};
  const labels = Object.entries(order)
    .filter(([name]) => !name.startsWith("Value #"))
    .sort(([, a], [, b]) => a - b)
    .map(([name]) => name);
  const columns = (panel.targets ?? []).map(({ refId }) => ({ refId, field: fieldOf(panel, refId) }));
  const sortBy = columns.find(({ field }) => field.displayName === panel.options?.sortBy?.[0]?.displayName)?.refId ?? "";
  const rows = merge(series, labels).sort((a, b) => (b.values[sortBy] ?? 0) - (a.values[sortBy] ?? 0));
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {labels.map((label) => (
              <th class="name">{label.replace("_", " ")}</th>
            ))}
            {columns.map(({ field }) => (
              <th>{field.displayName}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {labels.map((label) => (
                <td class="name">{row.labels[label]}</td>
              ))}
              {columns.map(({ refId, field }) => {
                const value = row.values[refId];
                return <td class={`in-${typeof value === "number" ? colourOf(field, value) : "text"}`}>{format(value, field.unit)}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
