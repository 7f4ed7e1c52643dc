import type { VNode } from "preact";
import { changed, currentParams, here, linkTo, navigate, useTitle } from "../address";
import { get } from "../api";
import type { BoardData } from "../openapi";
import { grafanaParams } from "../range";
import { useLoaded } from "../useLoaded";
import type { OnDrag } from "../widgets/axes";
import { Failed, Loading } from "../widgets/States";
import { type Board, marksOf, type Panel } from "./board";
import { Controls, refreshChoices } from "./Controls";
import { logsBehind } from "./drag";
import { PanelFrame } from "./PanelFrame";

/** The tabs, and the board that `uid` names or else the first. */
export function Dashboards({ uid }: { uid?: string }): VNode {
  const list = useLoaded((signal) => get("dashboards", {}, signal), "once");
  const current = uid || list.value?.dashboards[0]?.uid;
  // The API's description leaves a board's JSON open, as the format is Grafana's.
  const board = useLoaded((signal) => get("dashboards/{uid}", { uid: current }, signal) as Promise<unknown> as Promise<Board>, current);
  const error = list.error ?? board.error;
  return (
    <>
      <nav class="tabs" aria-label="Dashboards">
        {list.value?.dashboards.map((listed) => (
          <a
            href={linkTo(`/dashboards/${listed.uid}`, currentParams())}
            title={listed.description}
            aria-current={listed.uid === current && "page"}
          >
            {listed.title}
          </a>
        ))}
      </nav>
      {error && (
        <section class="card">
          <Failed error={error} />
        </section>
      )}
      {current && board.value && !board.loading && <Dashboard key={current} uid={current} board={board.value} />}
    </>
  );
}

/** A board's view is the query of its address, in Grafana's own parameters: from, to, refresh and var-NAME. */
function Dashboard({ uid, board }: { uid: string; board: Board }): VNode {
  useTitle(board.title);
  const view = currentParams();
  for (const [name, value] of Object.entries({ ...board.time, refresh: board.refresh })) {
    if (!view.get(name)) view.set(name, value);
  }
  const refreshMs = view.get("to")?.startsWith("now") ? refreshChoices.get(view.get("refresh") ?? "") : undefined;
  const params = changed(view, { uid });
  const { value: data, error, loading } = useLoaded((signal) => get("dashboards/{uid}/data", params, signal), view.toString(), refreshMs);
  const loadTests = data ? marksOf(data).map(({ run }) => run) : [];
  const onDragIn =
    (panel: Panel, shown: BoardData): OnDrag =>
    (range, withShift) =>
      withShift ? navigate(here(grafanaParams(range))) : location.assign(logsBehind(panel, shown, view, range));
  return (
    <>
      <Controls board={board} data={data} view={view} refreshing={refreshMs !== undefined} />
      {error && (
        <section class="card">
          <Failed error={error} />
        </section>
      )}
      {!error && !data && (
        <section class="card">
          <Loading what="metrics" lines={16} />
        </section>
      )}
      {loadTests.length > 0 && <p class="marks">Shaded: load tests {loadTests.join(", ")}</p>}
      {data && (
        <div class="board" aria-busy={loading}>
          {board.panels.map((panel) =>
            panel.type === "row" ? <h2>{panel.title}</h2> : <PanelFrame panel={panel} data={data} onDrag={onDragIn(panel, data)} />,
          )}
        </div>
      )}
      {data && (
        <p class="foot">
          Drag across a chart for the logs behind it. A rate is drawn late, so its logs start earlier. With Shift, a drag zooms.
        </p>
      )}
    </>
  );
}
