import type { VNode } from "preact";
import { here, linkTo, navigate } from "../address";
import type { BoardData } from "../openapi";
import { grafanaParams, rangeOf } from "../range";
import { RangePicker } from "../widgets/RangePicker";
import type { Board } from "./board";
import { VariablePicker } from "./VariablePicker";
import { chosen } from "./variables";

export const refreshChoices = new Map([
  ["10s", 10_000],
  ["30s", 30_000],
  ["1m", 60_000],
  ["5m", 300_000],
]);

interface Props {
  board: Board;
  data?: BoardData;
  /** The address's parameters, with the board's defaults for those that it lacks. */
  view: URLSearchParams;
  refreshing: boolean;
}

export function Controls({ board, data, view, refreshing }: Props): VNode {
  const queries = board.panels.flatMap((panel) => panel.targets ?? []);
  return (
    <div class="controls">
      {board.templating.list
        .filter(({ type }) => type === "query")
        .map(({ name, label }) => (
          <VariablePicker
            label={label ?? name}
            choices={data?.variables.find((variable) => variable.name === name)?.choices ?? []}
            values={chosen(view, name)}
            used={queries.some(({ expr }) => expr.includes(`$${name}`))}
            onChange={(values) => navigate(here({ [`var-${name}`]: values }))}
          />
        ))}
      <nav aria-label="Logs of this view">
        {board.links.map(({ title, url }) => url && <a href={linkTo(url.replace("${console:raw}", ""), view)}>{title}</a>)}
      </nav>
      <RangePicker bounded range={rangeOf(view) ?? { since: "", until: "" }} onChange={(range) => navigate(here(grafanaParams(range)))} />
      <select
        class="control"
        aria-label="Refresh"
        disabled={!view.get("to")?.startsWith("now")}
        value={refreshing ? (view.get("refresh") ?? "") : "off"}
        onChange={(event) => navigate(here({ refresh: event.currentTarget.value }))}
      >
        <option value="off">Paused</option>
        {[...refreshChoices.keys()].map((every) => (
          <option value={every}>Every {every}</option>
        ))}
      </select>
    </div>
  );
}
