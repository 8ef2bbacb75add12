// One state along the commits.
import { useMemo } from "preact/hooks";
import type { Point, Result, State } from "../api/types";
import { PolicyName } from "../parts/names";
import { day, inUnit, moment, noiseText, shortCommit, statusText, type Unit } from "../text/format";
import { go, linkTo, stateEdits } from "../view";
import { Chart } from "./chart";
import { type Display, read } from "./displays";
import { Icon, type Mark } from "./marks";
import type { Line, Picture } from "./plot";
import type { Policy } from "./policies";
import { type Measured, measurementsOf, type Slot, type Track } from "./timeline";

interface Props {
  state: State & { device: string };
  label: string;
  slots: Slot<Point>[];
  track: Track;
  /** Those that are shown. */
  policies: Policy[];
  lines: Line[];
  marks: Mark[];
  display: Display;
  range: [number, number];
  height: number;
  onZoom?: (from: string, to: string) => void;
  syncKey?: string;
}

const mostTickLength = 12;
const mostNotes = 6;
const mostReadings = 12;

function tickOf({ main, branch }: Slot<Point> = {}): string {
  const point = main ?? branch;
  if (!point) return "";
  const name = point.commit === "unknown" ? "no commit" : shortCommit(point.commit);
  const cut = name.length > mostTickLength ? `${name.slice(0, mostTickLength - 1)}…` : name;
  return `${cut}\n${day(point.commit_time ?? point.started_at)}`;
}

function blankText(track: Track): string | undefined {
  const results = measurementsOf(track).flatMap((measured) => measured.results);
  const last = results.at(-1);
  if (!last) return "It was not measured at these commits.";
  if (results.some(({ status }) => status === "ok")) return undefined;
  return `It has no value at these commits (${statusText(last)}).`;
}

export function readingText(
  result: Result,
  beside: Result[],
  display: Display,
  unit: Unit,
): string {
  return result.status === "ok"
    ? inUnit(read(display, result, beside)?.value, unit)
    : result.status;
}

/** A row for each of the policies that was measured. */
export function Readings(props: {
  results: Result[];
  policies: Policy[];
  display: Display;
  unit: Unit;
}) {
  const { results, policies, display, unit } = props;
  const rows = policies.flatMap(({ policy }) => results.filter((r) => r.policy === policy));
  return (
    <table>
      <tbody>
        {rows.slice(0, mostReadings).map((result) => (
          <tr key={result.policy}>
            <td>
              <PolicyName {...result} />
            </td>
            <td class="number">{readingText(result, results, display, unit)}</td>
            <td class="number muted">
              {result.low != null && result.value !== 0 && `noise ${noiseText(result)}`}
            </td>
          </tr>
        ))}
        {rows.length > mostReadings && (
          <tr>
            <td class="muted">and {rows.length - mostReadings} more</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

export function TrendChart(props: Props) {
  const { state, slots, track, lines, marks, display, range, height, policies } = props;
  const picture = useMemo<Picture>(
    () => ({
      xs: slots.map((_, index) => index),
      tick: (index) => tickOf(slots[index]),
      unit: display.unit(Math.max(range[1], -range[0])),
      lines,
      range,
      height,
    }),
    [slots, lines, display, range, height],
  );
  const { unit } = picture;

  const section = ({ point, results }: Measured, index: number) => (
    <div>
      <p class="subject">
        <code>{shortCommit(point.commit)}</code> {point.subject}
      </p>
      <p class="muted">
        {!point.on_main && <b>{track.trend.branch} · </b>}measured {moment(point.started_at)}
      </p>
      <Readings results={results} policies={policies} display={display} unit={unit} />
      {marks
        .filter((mark) => mark.index === index && Boolean(mark.overlay) !== point.on_main)
        .slice(0, mostNotes)
        .map((mark) => (
          <p key={mark.text} class="note">
            <Icon {...mark} /> <span>{mark.text}</span>
          </p>
        ))}
    </div>
  );

  const tooltip = (index: number) => {
    const { main, branch } = track.slots[index] ?? {};
    if (!main && !branch) return <p class="muted">Not measured at this commit</p>;
    return [main && section(main, index), branch && section(branch, index)];
  };

  const spoken = (index: number) => {
    const measured = track.slots[index]?.main ?? track.slots[index]?.branch;
    if (!measured) return "not measured";
    const { point, results } = measured;
    return [
      `${shortCommit(point.commit)} ${point.subject ?? ""}`,
      ...results.map((result) => `${result.policy} ${readingText(result, results, display, unit)}`),
      ...marks.filter((mark) => mark.index === index).map((mark) => mark.text),
    ].join("; ");
  };

  const open = (index: number, line?: Line) => {
    const { main, branch } = track.slots[index] ?? {};
    const measured = line?.overlay ? (branch ?? main) : (main ?? branch);
    if (!measured) return;
    const { point, results } = measured;
    const first = policies.find(({ policy }) => results.some((r) => r.policy === policy));
    const policy = (line ?? first)?.policy;
    const run = point.on_main ? undefined : point.run;
    go(
      linkTo("commit", {
        commit: point.commit,
        ...stateEdits({ ...state, metric: track.trend.metric }),
        policy,
        run,
      }),
    );
  };

  const zoom = (first: number, last: number) => {
    const commits = slots.slice(first, last + 1).flatMap(({ main }) => main?.commit ?? []);
    const [from, to] = [commits[0], commits.at(-1)];
    if (from && to) props.onZoom?.(from, to);
  };

  return (
    <Chart
      picture={picture}
      label={props.label}
      marks={marks}
      blank={blankText(track)}
      tooltip={tooltip}
      spoken={spoken}
      onPick={open}
      onZoom={props.onZoom && zoom}
      syncKey={props.syncKey}
    />
  );
}
