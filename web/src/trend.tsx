// One state on one device: its chart, and the figures of the chosen point.
import { useMemo } from "preact/hooks";
import { type Change, type Changes, type Point, type State, type Trend, useApi } from "./api";
import { Chart } from "./chart";
import { Figures } from "./figures";
import { axesText, counted, type Metric, metrics } from "./format";
import { type Line, linesFor } from "./lines";
import { Failure, Pending, PolicyName } from "./parts";
import type { PlotContent } from "./plot";
import { go, type View } from "./view";

const mostMarks = "1000";

function selectedIndex(points: Point[], key: string | undefined): number {
  const chosen = points.findIndex((point) => point.key === key);
  if (chosen >= 0) return chosen;
  // Main's tip, not a late rerun of an old commit, unless a run outside main is newer.
  const tip = points.filter((point) => point.on_main).length - 1;
  const newestOff = points.at(-1)?.started_at ?? "";
  return newestOff >= (points[tip]?.started_at ?? "") ? points.length - 1 : tip;
}

function contentOf(points: Point[], lines: Line[], metric: Metric): PlotContent {
  const largest = lines
    .flatMap((line) => line.results)
    .reduce((most, result) => Math.max(most, (result && metric.of(result)) ?? 0), 0);
  return { points, lines, metric, unit: metric.unit(largest) };
}

function Legend({ lines, view }: { lines: Line[]; view: View }) {
  const button = (line: Line) => {
    const shown = !view.hidden.includes(line.policy);
    const others = view.hidden.filter((policy) => policy !== line.policy);
    const toggle = () => go({ ...view, hidden: shown ? [...others, line.policy] : others });
    return (
      <button key={line.policy} type="button" aria-pressed={shown} onClick={toggle}>
        <PolicyName line={line} />
      </button>
    );
  };
  return <div class="legend">{lines.map(button)}</div>;
}

function MetricSwitch({ view }: { view: View }) {
  const button = (metric: View["metric"]) => (
    <button
      type="button"
      aria-pressed={view.metric === metric}
      onClick={() => go({ ...view, metric })}
    >
      {metrics[metric].label}
    </button>
  );
  return (
    <div class="controls switch">
      {button("time")}
      {button("bandwidth")}
    </div>
  );
}

function Caption({ trend }: { trend: Trend }) {
  const onMain = trend.points.filter((point) => point.on_main).length;
  const offMain = trend.points.length - onMain;
  const older = trend.older_commits ? ` (${trend.older_commits} older are left out)` : "";
  return (
    <p class="muted">
      {onMain
        ? `${counted(onMain, "commit")} of the main branch, in order of ancestry${older}. `
        : "A trend starts with the first clean run on the main branch. "}
      {offMain > 0 && `Shaded: ${counted(offMain, "run")} outside that trend.`}
    </p>
  );
}

interface LoadedTrendProps {
  trend: Trend;
  changes: Change[];
  state: State;
  view: View;
}

function LoadedTrend({ trend, changes, state, view }: LoadedTrendProps) {
  const lines = useMemo(() => linesFor(trend.series), [trend]);
  const hasBandwidth = lines.some((line) => line.results.some((one) => one?.bytes_per_second));
  const metric = metrics[hasBandwidth ? view.metric : "time"];
  const hidden = JSON.stringify(view.hidden); // by value, so that choosing a point redraws nothing
  const content = useMemo(() => {
    const shown = lines.filter((line) => !JSON.parse(hidden).includes(line.policy));
    return contentOf(trend.points, shown, metric);
  }, [trend, lines, hidden, metric]);
  const selected = selectedIndex(trend.points, view.at);
  const select = (index: number) => go({ ...view, at: trend.points[index]?.key }, "replaceState");

  return (
    <>
      <section aria-label="Trend">
        <div class="heading">
          <h2>
            {state.benchmark} <span class="muted">{axesText(state.axes)}</span>
          </h2>
          {hasBandwidth && <MetricSwitch view={view} />}
        </div>
        <Legend lines={lines} view={view} />
        <Chart content={content} changes={changes} selected={selected} onSelect={select} />
        <Caption trend={trend} />
      </section>
      <Figures trend={trend} lines={lines} index={selected} onSelect={select} />
    </>
  );
}

export function TrendPanel({ device, state, view }: { device: string; state: State; view: View }) {
  const query = { device, benchmark: state.benchmark, axes: JSON.stringify(state.axes) };
  const trend = useApi<Trend>("trend", query);
  const marks = useApi<Changes>("changes", { ...query, limit: mostMarks });
  const loading = trend.loading || marks.loading;
  const changes = loading ? [] : (marks.data?.changes ?? []);

  if (!trend.data) return <Pending what="the trend" loaded={trend} />;
  return (
    <div aria-busy={loading}>
      <Failure what="the chart's marks" loaded={marks} />
      <LoadedTrend trend={trend.data} changes={changes} state={state} view={view} />
    </div>
  );
}
