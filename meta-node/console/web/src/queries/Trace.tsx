import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { currentParams, here, linkTo, navigate, useTitle } from "../address";
import { get } from "../api";
import { counted } from "../figures";
import { termFor } from "../logs/view";
import { rangeOf, rangeParams } from "../range";
import { useShortcuts } from "../shortcuts";
import { useLoaded } from "../useLoaded";
import { RangePicker } from "../widgets/RangePicker";
import { Empty, Failed, Loading } from "../widgets/States";
import { Waterfall } from "./Waterfall";

const maxShown = 50;

export function Trace(): VNode {
  const params = currentParams();
  const id = params.get("id") ?? "";
  const range = rangeOf(params) ?? { since: "", until: "" };
  const [typed, setTyped] = useState(id);
  const [run, setRun] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => setTyped(id), [id]);
  useTitle(`Trace ${id}`);
  const search = (): void => (typed.trim() === id ? setRun(run + 1) : navigate(here({ id: typed.trim() })));
  useShortcuts({ "/": () => input.current?.select(), r: search });
  const key = id ? JSON.stringify([id, range, run]) : undefined;
  const { value, error, loading } = useLoaded((signal) => get("trace", { id, ...rangeParams(range) }, signal), key);
  const requests = id ? value?.requests : undefined;
  return (
    <>
      <div class="toolbar" role="search">
        <div class="query">
          <input
            ref={input}
            class="control"
            type="search"
            aria-label="Request id"
            placeholder="A request's rid, or its trace id"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && search()}
          />
        </div>
        <RangePicker range={range} onChange={(chosen) => navigate(here(rangeParams(chosen)))} />
        <button class="control primary" onClick={search}>
          Trace
        </button>
        {id && (
          <a class="control" href={linkTo("/", { q: `${termFor("rid", id)} OR ${termFor("trace_id", id)}`, ...rangeParams(range) })}>
            Log lines
          </a>
        )}
      </div>
      {!id && (
        <section class="card">
          <Empty title="Follow one request across its shards">
            <p class="dim">
              Paste what its line has as <code>rid=</code> or <code>t:</code>, or open the line in the logs.
            </p>
          </Empty>
        </section>
      )}
      {error && (
        <section class="card">
          <Failed error={error} />
        </section>
      )}
      {id && !error && !requests && (
        <section class="card">
          <Loading what="the request" />
        </section>
      )}
      {requests?.length === 0 && (
        <section class="card">
          <Empty title="No line has this id">
            {range.since && (
              <p class="actions">
                <a class="control" href={here({ since: undefined, until: undefined })}>
                  Search all time
                </a>
              </p>
            )}
          </Empty>
        </section>
      )}
      <div class="stacked" aria-busy={loading}>
        {requests && requests.length > maxShown && (
          <p class="card banner warn">
            These are the last {maxShown} of {counted(requests.length, "request")} with this id. Narrow the time range for others.
          </p>
        )}
        {requests?.slice(-maxShown).map((request) => (
          <Waterfall request={request} />
        ))}
      </div>
    </>
  );
}
