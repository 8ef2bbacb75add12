// What differs in the kernels of two results, down to their instructions.
import { useState } from "preact/hooks";
import { useApi } from "../api/client";
import type { Diff, KernelDifference } from "../api/types";
import { Await } from "./basics";

const tones: Record<string, string> = { "+": "new", "-": "old", "@": "muted" };
const mostLines = 2000;

/** The server runs nvdisasm for this, so it is asked only once the reader opens it. */
function Instructions({ hashes }: { hashes: Diff[string] }) {
  const [open, setOpen] = useState(false);
  const answer = useApi(
    "instructions",
    open ? { old: `${hashes.old}`, new: `${hashes.new}` } : null,
  );
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>The difference in instructions</summary>
      {open && (
        <Await loaded={answer} what="the instructions">
          {({ summary, diff }) => (
            <>
              <p>{summary}</p>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls needs the focus */}
              <pre class="instructions scroll tall" tabIndex={0}>
                {diff?.slice(0, mostLines).map((line, index) => (
                  <div key={index} class={tones[line.charAt(0)]}>
                    {line}
                  </div>
                ))}
              </pre>
              {diff && diff.length > mostLines && (
                <p class="muted">
                  <code>warpwatch instructions</code> prints the rest.
                </p>
              )}
            </>
          )}
        </Await>
      )}
    </details>
  );
}

export function KernelDiff({ diff }: { diff: KernelDifference[] }) {
  return (
    <ul class="stack kernels" aria-label="Kernels that differ">
      {diff.map(({ kernel, summary, fields }) => (
        <li key={summary}>
          <b>{kernel}</b>
          {summary.slice(kernel.length)}
          {fields.code_hash && <Instructions hashes={fields.code_hash} />}
        </li>
      ))}
    </ul>
  );
}
