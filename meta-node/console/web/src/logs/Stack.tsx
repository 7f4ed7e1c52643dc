import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { highlighted } from "./highlight";

const framesShown = 3;
const frame = /^\s+(at |\.\.\. \d+ )/;

/** Every exception of a trace, each with its first frames, and the others folded. */
export function Stack({ text, words }: { text: string; words?: RegExp }): VNode {
  const runs: { isFrames: boolean; lines: string[] }[] = [];
  for (const line of text.trimEnd().split("\n")) {
    const isFrames = frame.test(line);
    if (runs.at(-1)?.isFrames !== isFrames) runs.push({ isFrames, lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  return (
    <pre class="stack">
      {runs.map(({ isFrames, lines }) =>
        isFrames ? <Frames lines={lines} words={words} /> : <div>{highlighted(lines.join("\n"), words)}</div>,
      )}
    </pre>
  );
}

function Frames({ lines, words }: { lines: string[]; words?: RegExp }): VNode {
  const [unfolded, setUnfolded] = useState(lines.length <= framesShown + 1);
  return (
    <div class="dim">
      {highlighted((unfolded ? lines : lines.slice(0, framesShown)).join("\n"), words)}
      {!unfolded && (
        <button class="link" onClick={() => setUnfolded(true)}>
          {lines.length - framesShown} more frames
        </button>
      )}
    </div>
  );
}
