// Every policy's figures at one point of the chart.
import type { Result, Trend } from "./api";
import { flatten, inUnit, type Metric, metrics, moment, percent } from "./format";
import type { Line } from "./lines";
import { PointTitle, PolicyName } from "./parts";

interface FiguresProps {
  trend: Trend;
  lines: Line[];
  index: number;
  onSelect: (index: number) => void;
}

interface Row {
  line: Line;
  result: Result;
}

interface Column {
  heading: string;
  hint?: string;
  text: (result: Result) => string | undefined;
}

/** One unit for the whole column, so that its numbers compare at a glance. */
function metricColumn(metric: Metric, rows: Row[]): Column {
  const unit = metric.unit(Math.min(...rows.map((row) => metric.of(row.result) ?? Infinity)));
  const text = (result: Result) => {
    const value = metric.of(result);
    return value === null ? undefined : inUnit(value, unit);
  };
  return { heading: metric.label, text };
}

/** Against the peer where there is one, since that is what a library has to beat. */
function speedUpColumn(rows: Row[]): Column[] {
  const timed = rows.filter((row) => row.result.status === "ok");
  const base = timed.find((row) => row.line.role === "peer") ?? timed[0];
  if (!base || timed.length < 2) return [];
  const time = (result: Result) => metrics.time.of(result) ?? NaN;
  const text = (result: Result) => `${(time(base.result) / time(result)).toFixed(2)}×`;
  return [{ heading: `vs ${base.line.policy}`, hint: `Speed-up over ${base.line.policy}`, text }];
}

function columnsFor(rows: Row[]): Column[] {
  const noise = ({ q1_ns, q3_ns, median_ns }: Result) =>
    q1_ns && q3_ns && median_ns ? percent((q3_ns - q1_ns) / median_ns) : undefined;
  const columns = [
    {
      ...metricColumn(metrics.time, rows),
      hint: "The median, or the mean if that is all there is",
    },
    metricColumn(metrics.bandwidth, rows),
    ...speedUpColumn(rows),
    { heading: "Noise", hint: "Interquartile range over median", text: noise },
    { heading: "Samples", text: (result: Result) => result.sample_count?.toLocaleString("en") },
  ];
  return columns.filter(
    (column, index) => index === 0 || rows.some((row) => column.text(row.result)),
  );
}

function Parameters({ parameters }: { parameters: object | undefined }) {
  const pairs = parameters ? flatten(parameters) : [];
  if (!pairs.length) return null;
  const algorithm = pairs.find(([name]) => name === "algorithm")?.[1];
  return (
    <details>
      <summary>{algorithm ?? "show"}</summary>
      <pre>{pairs.map(([name, value]) => `${name} = ${value}`).join("\n")}</pre>
    </details>
  );
}

function FigureRow({ row, columns, trend }: { row: Row; columns: Column[]; trend: Trend }) {
  const { line, result } = row;
  return (
    <tr>
      <th scope="row">
        <PolicyName line={line} />{" "}
        {line.role !== "candidate" && <span class="tag">{line.role}</span>}
      </th>
      {result.status === "ok" ? (
        columns.map((column) => (
          <td key={column.heading} class="number">
            {column.text(result)}
          </td>
        ))
      ) : (
        <td colSpan={columns.length} class={result.status === "skipped" ? "muted" : "bad"}>
          {result.message ? `${result.status}: ${result.message}` : result.status}
        </td>
      )}
      <td>
        <Parameters parameters={trend.policy_params[`${result.policy_params_id}`]} />
      </td>
    </tr>
  );
}

function Stepper({ trend, index, onSelect }: FiguresProps) {
  const last = trend.points.length - 1;
  if (!last) return null;
  return (
    <div class="controls">
      <button type="button" disabled={index === 0} onClick={() => onSelect(index - 1)}>
        ← Earlier
      </button>
      <button type="button" disabled={index === last} onClick={() => onSelect(index + 1)}>
        Later →
      </button>
    </div>
  );
}

export function Figures(props: FiguresProps) {
  const { trend, lines, index } = props;
  const point = trend.points[index];
  if (!point) return null;
  const rows = lines.flatMap((line) => {
    const result = line.results[index];
    return result ? [{ line, result }] : [];
  });
  const columns = columnsFor(rows);

  return (
    <section aria-label="Figures">
      <div class="heading">
        <div>
          <h2>
            <PointTitle point={point} />
          </h2>
          <p class="muted">
            {point.commit_time && `committed ${moment(point.commit_time)}, `}
            measured {moment(point.started_at)}
          </p>
        </div>
        <Stepper {...props} />
      </div>
      <div class="scrolls">
        <table class="figures">
          <thead>
            <tr>
              <th>Policy</th>
              {columns.map(({ heading, hint }) => (
                <th key={heading} class="number" title={hint}>
                  {heading}
                </th>
              ))}
              <th>{Object.keys(trend.policy_params).length > 0 && "Parameters"}</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <FigureRow key={row.line.policy} row={row} columns={columns} trend={trend} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
