// How two commits differ as a whole, as `warpwatch summary` says it.
import type { Report } from "../api/types";
import { rangeText, whyText } from "../text/causes";
import { none, signed } from "../text/format";
import { linkTo, stateEdits, type View } from "../view";
import { Heads, Panel, Table } from "./basics";
import { ChangeSize, Origin, SeriesCell } from "./names";

const usualRows = 10;

/** A smaller mean is given no colour. */
const leastColoured = 0.01;

type Benchmark = NonNullable<Report["benchmarks"]>[number];

function tone({ change, worse }: Benchmark): string {
  if (Math.abs(change) < leastColoured) return "muted";
  return worse ? "size slower" : "size faster";
}

function Benchmarks({ benchmarks, view }: { benchmarks: Benchmark[]; view: View }) {
  const most = view.count("benchmarks", usualRows, Infinity);
  return (
    <>
      <Table label="benchmarks">
        <Heads names={["Benchmark", ">Geomean", ">Series", ">Their range"]} />
        <tbody>
          {benchmarks.slice(0, most).map((row) => (
            <tr key={JSON.stringify([row.benchmark, row.device, row.metric])}>
              <SeriesCell series={row} href={linkTo("trends", stateEdits({ ...row, axes: {} }))} />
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
      <Heads names={["Series", ">Change", ">More series", "Commit", "Why"]} />
      <tbody>
        {changes.map((change) => (
          <tr key={change.id}>
            <SeriesCell
              series={{ ...change, metric: undefined }}
              href={linkTo("change", { id: change.id })}
            />
            <td class="number">
              <ChangeSize change={change} />
            </td>
            <td class="number muted">{change.series_count - 1 || none}</td>
            <td class="wide">
              <Origin
                commit={change.commit}
                subject={change.commit_subject}
                range={rangeText(change)}
              />
            </td>
            <td class="wide why">{whyText(change)}</td>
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
