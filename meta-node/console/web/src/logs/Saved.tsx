import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { changed, currentParams } from "../address";
import { call, failureOf, get } from "../api";
import { Icon } from "../parts/Icon";
import { Menu } from "../parts/Menu";
import { useLoaded } from "../useLoaded";
import { currentScope, rescope } from "./view";

/** `q` is the query as it is typed. */
export function Saved({ q }: { q: string }): VNode {
  return <Menu label="Saved"><Shelf q={q} /></Menu>;
}

function Shelf({ q }: { q: string }): VNode {
  const [changes, setChanges] = useState(0);
  const [name, setName] = useState("");
  const [doomed, setDoomed] = useState<string>();
  const [fault, setFault] = useState<string>();
  const { value, error } = useLoaded((signal) => get<{ searches: { name: string; view: string }[] }>("searches", {}, signal), String(changes));
  const change = (request: Promise<Response>): void =>
    void request.then(
      () => {
        setChanges((made) => made + 1);
        setName("");
        setFault(undefined);
      },
      (failure: unknown) => setFault(failureOf(failure).message),
    );
  const save = (event: Event): void => {
    event.preventDefault();
    // The page then shows what was saved.
    if (q !== currentScope().q) rescope({ q });
    const view = changed(currentParams(), { open: undefined, around: undefined, at: undefined }).toString();
    change(call("searches", {}, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ name: name.trim(), view }) }));
  };
  return (
    <div class="saved">
      {value?.searches.length === 0 && <p class="dim">Nothing is saved yet. What you save, everyone sees.</p>}
      {value?.searches.map((search) => (
        <p key={search.name} class="entry">
          <a href={`/?${search.view}`}>{search.name}</a>
          {doomed === search.name ? (
            <button class="link bad" onClick={() => change(call("searches", { name: search.name }, { method: "DELETE" }))}>Delete for everyone</button>
          ) : (
            <button class="icon" aria-label={`Delete ${search.name}`} onClick={() => setDoomed(search.name)}><Icon name="close" /></button>
          )}
        </p>
      ))}
      {(fault ?? error) && <p class="bad" role="alert">{fault ?? error?.message}</p>}
      <form onSubmit={save}>
        <input class="control" aria-label="Name" placeholder="Name this search" required maxLength={100} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        <button class="control">{value?.searches.some((search) => search.name === name.trim()) ? "Replace" : "Save"}</button>
      </form>
    </div>
  );
}
