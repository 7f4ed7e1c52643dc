import type { VNode } from "preact";
import { apiAddress } from "../api";
import { count, counted } from "../figures";
import { Menu } from "../widgets/Menu";
import { paramsOf, type Scope } from "./view";

const maxExported = 1_000_000;

export function Export({ scope, total }: { scope: Scope; total?: number }): VNode {
  const link = (format: string, label: string): VNode => (
    <a href={apiAddress("logs/export", { ...paramsOf(scope), format })} download>
      {label}
    </a>
  );
  return (
    <Menu label="Export">
      {total !== undefined && total > maxExported ? (
        <p class="dim">
          An export takes {count(maxExported)} events. Narrow the search, or use <code>helio logs search --limit</code>.
        </p>
      ) : (
        <>
          <p class="dim">{total === undefined ? "All that match" : counted(total, "event")}, with times in UTC</p>
          {link("csv", "CSV")}
          {link("ndjson", "NDJSON")}
        </>
      )}
    </Menu>
  );
}
