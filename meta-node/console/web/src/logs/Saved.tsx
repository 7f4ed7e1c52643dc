import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { changed, currentParams } from "../address";
import { call, failureOf, get } from "../api";
import { useLoaded } from "../useLoaded";
import { Icon } from "../widgets/Icon";
import { Menu } from "../widgets/Menu";
import { currentScope, rescope } from "./view";

/** `q` is the query as it is typed. */
export function Saved({ q }: { q: string }): VNode {
  return (
    <Menu label="Saved">
      <SavedList q={q} />
    </Menu>
  );
}

function SavedList({ q }: { q: string }): VNode {
  const [changes, setChanges] = useState(0);
  const [name, setName] = useState("");
  const [toDelete, setToDelete] = useState<string>();
  const [changeError, setChangeError] = useState<string>();
  const { value, error } = useLoaded((signal) => get("searches", {}, signal), String(changes));
  const change = (request: Promise<Response>): void =>
    void request.then(
      () => {
        setChanges((made) => made + 1);
        setName("");
        setChangeError(undefined);
      },
      (failure: unknown) => setChangeError(failureOf(failure).message),
    );
  const save = (event: Event): void => {
    event.preventDefault();
    // The page then shows what was saved.
    if (q !== currentScope().q) rescope({ q });
    const view = changed(currentParams(), { open: undefined, around: undefined, at: undefined }).toString();
    const body = JSON.stringify({ name: name.trim(), view });
    change(call("searches", {}, { method: "POST", headers: { "Content-Type": "application/json" }, body }));
  };
  return (
    <div class="saved">
      {value?.searches.length === 0 && <p class="dim">Nothing is saved yet. What you save, everyone sees.</p>}
      {value?.searches.map((search) => (
        <p key={search.name} class="entry">
          <a href={`/?${search.view}`}>{search.name}</a>
          {toDelete === search.name ? (
            <button class="link bad" onClick={() => change(call("searches", { name: search.name }, { method: "DELETE" }))}>
              Delete for everyone
            </button>
          ) : (
            <button class="icon" aria-label={`Delete ${search.name}`} onClick={() => setToDelete(search.name)}>
              <Icon name="close" />
            </button>
          )}
        </p>
      ))}
      {(changeError ?? error) && (
        <p class="bad" role="alert">
          {changeError ?? error?.message}
        </p>
      )}
      <form onSubmit={save}>
        <input
          class="control"
          aria-label="Name"
          placeholder="Name this search"
          required
          maxLength={100}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button class="control">{value?.searches.some((search) => search.name === name.trim()) ? "Replace" : "Save"}</button>
      </form>
    </div>
  );
}
