// Changes: their marks, their wording, and a device's list of them.
import { useState } from "preact/hooks";
import { type Change, type Changes, useApi } from "./api";
import { axesText, percent, shortCommit, valueText } from "./format";
import { Link, Pending } from "./parts";
import type { View } from "./view";

const pageSize = 25;

// Told apart by shape as well as by colour.
const shapes = {
  slower: "M7 1.5 13 12H1z",
  faster: "M7 12.5 1 2h12z",
  failure: "M3 1 7 5l4-4 2 2-4 4 4 4-2 2-4-4-4 4-2-2 4-4-4-4z",
  outpaced: "M7 1l6 6-6 6-6-6z",
};

export function changeText(change: Change): string {
  const size = `${percent(change.change ?? 0)} ${change.direction}`;
  if (change.kind === "failure") return `fails: ${change.status}`;
  return change.kind === "outpaced" ? `${size} than ${change.better_policy}` : size;
}

export function ChangeMark({ change }: { change: Change }) {
  const shape = change.kind === "step" ? change.direction : change.kind;
  return (
    <svg class={`mark ${shape} ${change.confidence} ${change.state}`} viewBox="0 0 14 14">
      <title>{`${changeText(change)}, ${change.confidence}`}</title>
      <path d={shapes[shape]} />
    </svg>
  );
}

function Cause({ change }: { change: Change }) {
  const lines = [change.policy_diff, change.environment_diff]
    .flatMap((diff) => Object.entries(diff))
    .map(([field, values]) => `${field}: ${valueText(values.old)} → ${valueText(values.new)}`);
  if (!lines.length) return <>{change.cause}</>;
  return (
    <details>
      <summary>{change.cause}</summary>
      <pre>{lines.join("\n")}</pre>
    </details>
  );
}

function ChangeRow({ change, view }: { change: Change; view: View }) {
  const { benchmark, axes, policy, commit } = change;
  const hidden = view.hidden.filter((other) => other !== policy);
  return (
    <tr>
      <td class="what">
        <ChangeMark change={change} /> {changeText(change)}
      </td>
      <td class="series">
        <Link to={{ ...view, benchmark, axes, hidden, at: commit }}>
          {benchmark} {axesText(axes)}
        </Link>
      </td>
      <td>{policy}</td>
      <td>
        <code title={commit}>{shortCommit(commit)}</code>
      </td>
      <td class="cause">
        <Cause change={change} />
      </td>
      <td class="muted">
        {change.state}, {change.confidence}
      </td>
    </tr>
  );
}

function ChangeTable({ changes, view }: { changes: Change[]; view: View }) {
  return (
    <table class="changes">
      <thead>
        <tr>
          {["Change", "Benchmark", "Policy", "Commit", "Cause", "State"].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {changes.map((change) => (
          <ChangeRow key={change.id} change={change} view={view} />
        ))}
      </tbody>
    </table>
  );
}

export function ChangeList({ device, view }: { device: string; view: View }) {
  const [offset, setOffset] = useState(0);
  const loaded = useApi<Changes>("changes", { device, limit: `${pageSize}`, offset: `${offset}` });
  const { changes, more } = loaded.data ?? { changes: [], more: false };
  const end = offset + changes.length;

  return (
    <section aria-label="Changes" aria-busy={loaded.loading}>
      <div class="heading">
        <h2>Changes on {device}</h2>
        {(more || offset > 0) && (
          <div class="controls">
            <span class="muted">
              {offset + 1}–{end}
            </span>
            <button type="button" disabled={!offset} onClick={() => setOffset(offset - pageSize)}>
              Previous
            </button>
            <button type="button" disabled={!more} onClick={() => setOffset(end)}>
              Next
            </button>
          </div>
        )}
      </div>
      {!loaded.data ? (
        <Pending what="the changes" loaded={loaded} />
      ) : changes.length ? (
        <ChangeTable changes={changes} view={view} />
      ) : (
        <p class="muted">
          None found. Finding a slowdown takes clean runs of at least two commits.
        </p>
      )}
    </section>
  );
}
