import type { VNode } from "preact";
import { capitalized } from "../figures";
import type { BoardData, Series } from "../openapi";
import type { OnDrag } from "../widgets/axes";
import { colourOf, fieldOf, type Panel, wordFor } from "./board";
import { Chart } from "./Chart";
import { format } from "./format";
import { Table } from "./Table";

interface Props {
  panel: Panel;
  data: BoardData;
  onDrag: OnDrag;
}

export function PanelFrame(props: Props): VNode {
  const { panel } = props;
  return (
    <section class={`panel ${panel.type}`} style={{ "--width": String(panel.gridPos.w) }} aria-label={panel.title}>
      <h3 tabIndex={0} aria-describedby={`about-${panel.id}`}>
        {panel.title}
      </h3>
      <p class="about" id={`about-${panel.id}`} role="tooltip">
        {panel.description}
      </p>
      <Content {...props} />
    </section>
  );
}

function Content({ panel, data, onDrag }: Props): VNode {
  const { series = [], error } = data.panels[panel.id] ?? {};
  if (error)
    return (
      <p class="empty failed" role="alert">
        {capitalized(error)}
      </p>
    );
  // A limit's line alone is not data.
  const measured = series.filter(({ ref_id }) => !fieldOf(panel, ref_id)["custom.lineStyle"]);
  if (!measured[0]) return <p class="empty">No data</p>;
  switch (panel.type) {
    case "stat":
      return <Stat panel={panel} series={measured[0]} />;
    case "table":
      return <Table panel={panel} series={series} />;
    case "timeseries":
      if (measured.every(({ values }) => values.every((value) => value === null))) return <p class="empty">Idle in this time range</p>;
      return <Chart panel={panel} series={series} data={data} onDrag={onDrag} />;
    default:
      return (
        <p class="empty failed" role="alert">
          The console cannot draw a {panel.type} panel. Open this board in Grafana.
        </p>
      );
  }
}

function Stat({ panel, series }: { panel: Panel; series: Series }): VNode {
  const field = fieldOf(panel, series.ref_id);
  const value = series.values[0] ?? null;
  return (
    <p class={value === null ? "value dim" : `value in-${colourOf(field, value)}`}>{wordFor(field, value) ?? format(value, field.unit)}</p>
  );
}
