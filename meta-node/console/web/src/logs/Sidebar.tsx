import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { get } from "../api";
import { count, percent, shortClass, shortCount, shortNode } from "../figures";
import { toggled } from "../lists";
import type { CountedField, Values as TopValues } from "../openapi";
import { useLoaded } from "../useLoaded";
import { Icon } from "../widgets/Icon";
import { Loading } from "../widgets/States";
import { bandOf } from "./levels";
import { addFilter, paramsOf, type Scope, termFor } from "./view";

const openAtFirst: CountedField[] = ["level", "cluster", "node", "collection", "kind", "exception"];
const fields: CountedField[] = [...openAtFirst, "root_cause", "logger", "path", "status", "host", "core", "shard", "origin"];
const shortened: Record<string, (value: string) => string> = {
  node: shortNode,
  exception: shortClass,
  root_cause: shortClass,
  logger: shortClass,
};
const foldedValues = 5;
const maxValues = 30;

/** The commonest values among the events found. `search` changes with the search, and is undefined while that is under way. */
export function Sidebar({ scope, search }: { scope: Scope; search?: string }): VNode {
  const [open, setOpen] = useState(openAtFirst);
  const { value, error, loading } = useLoaded(
    async (signal) =>
      open.length > 0 ? get("logs/values", { ...paramsOf(scope), field: open, limit: String(maxValues) }, signal) : undefined,
    search && `${search} ${open.join()}`,
  );
  return (
    <aside class="card sidebar" aria-label="Top values" aria-busy={loading}>
      {error && <p class="bad">{error.message}</p>}
      {fields.map((field) => (
        <div key={field} role="group" aria-label={field}>
          <button class="field" aria-expanded={open.includes(field)} onClick={() => setOpen(toggled(open, field))}>
            <Icon name="right" />
            {field}
          </button>
          {open.includes(field) &&
            !error &&
            (value?.fields[field] ? <Values field={field} top={value} /> : <Loading what={field} lines={2} />)}
        </div>
      ))}
    </aside>
  );
}

function Values({ field, top }: { field: string; top: TopValues }): VNode {
  const [all, setAll] = useState(false);
  const values = top.fields[field] ?? [];
  return (
    <>
      {values.length === 0 && <p class="dim none">None</p>}
      {values.slice(0, all ? maxValues : foldedValues).map(({ value, count: events }) => (
        <p key={value} class={`top-value ${field === "level" ? bandOf(value) : ""}`} style={{ "--share": String(events / top.total) }}>
          <button
            title={`${value}\n${count(events)}, or ${percent(events / top.total)}. Click for only these`}
            onClick={() => addFilter(termFor(field, value))}
          >
            <span>{shortened[field]?.(value) ?? value}</span> <span class="dim">{shortCount(events)}</span>
          </button>
          <button class="icon" aria-label={`Not ${value}`} title="Not this value" onClick={() => addFilter(`-${termFor(field, value)}`)}>
            <Icon name="minus" />
          </button>
        </p>
      ))}
      {top.incomplete?.includes(field) && <p class="dim none">Too many values to rank them all. Narrow the search.</p>}
      {values.length > foldedValues && (
        <button class="link none" onClick={() => setAll(!all)}>
          {all ? "Fewer" : "More"}
        </button>
      )}
    </>
  );
}
