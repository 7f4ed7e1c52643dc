import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../api";
import type { LogEvent } from "../openapi";
import { useShortcuts } from "../shortcuts";
import { useLoaded } from "../useLoaded";
import { suggest, type Suggestion } from "./completion";

interface Props {
  text: string;
  seen: LogEvent[];
  invalid: boolean;
  onInput: (text: string) => void;
  onSubmit: () => void;
}

export function QueryInput({ text, seen, invalid, onInput, onSubmit }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  const fields = useLoaded((signal) => get("logs/fields", {}, signal), "once").value?.fields;
  /** The text before the caret, while someone is typing. */
  const [before, setBefore] = useState<string>();
  const [chosen, setChosen] = useState(-1);
  const [caret, setCaret] = useState<{ at: number }>();
  const found = useLoaded((signal) => suggest(before ?? "", fields ?? [], seen, signal), fields && before);
  const offered = found.loading ? [] : (found.value ?? []);
  useShortcuts({ "/": () => input.current?.select() });
  useLayoutEffect(() => caret && input.current?.setSelectionRange(caret.at, caret.at), [caret]);

  const complete = (typed: string | undefined): void => {
    setBefore(typed);
    setChosen(-1);
  };
  const take = (suggestion: Suggestion): void => {
    onInput(suggestion.before + text.slice(before?.length).replace(/^[^\s)]*\s*/, ""));
    setCaret({ at: suggestion.before.length });
    complete(suggestion.before);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const taken = { Enter: offered[chosen], Tab: event.shiftKey ? undefined : offered[Math.max(chosen, 0)] }[event.key];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // The arrows cycle through the suggestions and -1, which stands for none.
    const choices = offered.length + 1;
    if (taken) take(taken);
    else if (step && offered.length > 0) setChosen(((chosen + 1 + step + choices) % choices) - 1);
    else if (event.key === "Escape" && offered.length > 0) complete(undefined);
    else if (event.key === "ArrowDown") document.querySelector<HTMLElement>(".row")?.focus();
    else if (event.key === "Enter") {
      complete(undefined);
      onSubmit();
    } else {
      if (/^(Arrow|Home|End)/.test(event.key)) complete(undefined);
      return;
    }
    event.preventDefault();
  };

  return (
    <div class="anchor query">
      <input
        ref={input}
        class="control"
        type="search"
        aria-label="Search logs"
        aria-autocomplete="list"
        aria-controls="suggestions"
        aria-activedescendant={offered[chosen] && `suggestion-${chosen}`}
        aria-invalid={invalid}
        placeholder='Search, or paste a log line:   level:ERROR   "undefined field"   qtime>500   -kind:admin'
        spellcheck={false}
        autocomplete="off"
        value={text}
        onInput={({ currentTarget: { value, selectionStart }, inputType }) => {
          onInput(value);
          complete(inputType === "insertFromPaste" ? undefined : value.slice(0, selectionStart ?? undefined));
        }}
        onKeyDown={onKeyDown}
        onBlur={() => complete(undefined)}
        onClick={() => complete(undefined)}
      />
      <div id="suggestions" class="popup suggestions" role="listbox" aria-label="Suggestions" hidden={offered.length === 0}>
        {offered.map((suggestion, i) => (
          <div
            id={`suggestion-${i}`}
            role="option"
            aria-selected={i === chosen}
            onMouseDown={(event) => {
              event.preventDefault();
              take(suggestion);
            }}
          >
            <code>{suggestion.label}</code> <span class="dim">{suggestion.note}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
