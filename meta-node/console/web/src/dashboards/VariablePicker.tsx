import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { toggled } from "../lists";
import { useDismiss } from "../widgets/useDismiss";

const minChoicesForFilter = 10;

interface Props {
  label: string;
  choices: string[];
  /** None means all. */
  values: string[];
  /** Whether any of the board's queries has this variable. */
  used: boolean;
  onChange: (values: string[]) => void;
}

export function VariablePicker({ label, choices, values, used, onChange }: Props): VNode {
  const holder = useDismiss<HTMLDetailsElement>((details) => details.removeAttribute("open"));
  const [filter, setFilter] = useState("");

  // A link can choose a value that has no series in this time range. It is listed, so that it can be taken off.
  const listed = [...new Set([...choices, ...values])];
  return (
    <details ref={holder} class={used ? "picker" : "picker unused"} aria-label={label}>
      <summary class="control drop" title={used ? values.join(", ") : "This narrows only the links to the logs on this board"}>
        <span class="dim">{label}</span> {values.length > 2 ? `${values.length} chosen` : values.join(", ") || "All"}
      </summary>
      <div class="popup">
        {(listed.length >= minChoicesForFilter || filter) && (
          <input
            class="control"
            type="search"
            aria-label="Filter"
            placeholder="Filter"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
        <label>
          <input type="checkbox" checked={values.length === 0} disabled={values.length === 0} onChange={() => onChange([])} /> All
        </label>
        {listed
          .filter((value) => value.toLowerCase().includes(filter.toLowerCase()))
          .map((value) => (
            <label key={value}>
              <input type="checkbox" checked={values.includes(value)} onChange={() => onChange(toggled(values, value))} /> {value}
            </label>
          ))}
      </div>
    </details>
  );
}
