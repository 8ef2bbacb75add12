// How two commits differ as a whole, as `warpwatch summary` says it.
import type { Report } from "../api/types";
import { rangeText } from "../text/causes";
import { counted, signed } from "../text/format";
import { linkTo, type View } from "../view";
import { Heads, Panel, Table } from "./basics";
import { ChangeSize, Origin, StateName } from "./names";

const usualRows = 10;

/** A smaller mean is given no colour. */
const leastColoured = 0.01;

type Benchmark = NonNullable<Report["benchmarks"]>[number];

function tone({ metric, change }: Benchmark): string {
  if (metric !== "time" || Math.abs(change) < leastColoured) return "muted";
  return change > 0 ? "size slower" : "size faster";
}

function Benchmarks({ benchmarks, view }: { benchmarks: Benchmark[]; view: View }) {
  const most = view.count("benchmarks", usualRows, Infinity);
  return (
    <>
      <Table label="benchmarks">
        <Heads names={["Benchmark", "Device", ">Geometric mean", ">Series", ">Their range"]} />
        <tbody>
          {benchmarks.slice(0, most).map((row) => (
            <tr key={JSON.stringify([row.benchmark, row.device, row.metric])}>
              <td class="wide">
                <a
                  class="plain"
                  href={linkTo("trends", { device: row.device, benchmark: row.benchmark })}
                >
                  {row.benchmark}
                </a>
                {row.metric !== "time" && <span class="muted"> {row.metric}</span>}
              </td>
              <td class="muted">{row.device}</td>
              <td class="number">
                <span class={tone(row)}>{signed(row.change)}</span>
              </td>
              <td class="number">{row.series_count}</td>
              <td class="number muted">
                {row.series_count > 1 && `${signed(row.least)} to ${signed(row.most)}`}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {benchmarks.length > most && (
        <a class="button more" href={view.with({ benchmarks: benchmarks.length })}>
          Show all {benchmarks.length} benchmarks
        </a>
      )}
    </>
  );
}

function LargestChanges({ changes }: { changes: NonNullable<Report["largest_changes"]> }) {
  return (
    <Table label="the largest changes">
      <Heads names={["Series", ">Change", "Cause", "Commit"]} />
      <tbody>
        {changes.map((change) => (
          <tr key={change.id}>
            <td class="wide">
              <a class="plain" href={linkTo("change", { id: change.id })}>
                <StateName {...change} />
              </a>{" "}
              <span class="muted">
                {change.metric !== "time" && `${change.metric} `}on {change.device}
                {change.series_count > 1 &&
                  `, and ${counted(change.series_count - 1, "more series", "more series")}`}
              </span>
            </td>
            <td class="number">
              <ChangeSize change={change} />
            </td>
            <td>{change.cause}</td>
            <td class="wide">
              <Origin
                commit={change.commit}
                subject={change.commit_subject}
                range={rangeText(change)}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function Summary({ report, view }: { report?: Report; view: View }) {
  const { benchmarks = [], largest_changes: changes = [] } = report ?? {};
  return (
    <>
      {benchmarks.length > 0 && (
        <Panel title="Summary">
          <Benchmarks benchmarks={benchmarks} view={view} />
        </Panel>
      )}
      {changes.length > 0 && (
        <Panel title="Largest confirmed changes on main">
          <LargestChanges changes={changes} />
        </Panel>
      )}
    </>
  );
}
