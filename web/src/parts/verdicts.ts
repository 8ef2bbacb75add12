// A report as the rows of one table.
import type { Change, Report } from "../api/types";
import { axesText, axisEntries, naturalOrder } from "../text/axes";
import { whyText } from "../text/causes";
import { changeText, quantity } from "../text/format";

/** Worst first. */
export const verdicts = [
  "failed",
  "slower",
  "outpaced",
  "faster",
  "same",
  "not judged",
  "missing",
  "skipped",
] as const;

export interface Row extends Omit<Report["series"][number], "verdict"> {
  verdict: (typeof verdicts)[number];
  /** What was found in the series, if anything was. */
  found?: Change;
  remark?: string;
}

export const keyOf = ({ device, benchmark, axes, policy, metric }: Omit<Row, "verdict">) =>
  JSON.stringify([device, benchmark, Object.entries(axes).sort(), policy, metric]);

export const isFromZero = ({ before, after }: Row) => before === 0 && Boolean(after);

function rowOf(change: Change): Row {
  const { device, benchmark, axes, policy, metric, unit, before, after } = change;
  const row = { device, benchmark, axes, policy, metric, unit, after, found: change };
  if (change.kind === "outpaced") {
    const remark = `${changeText(change)}, which ${metric === "time" ? "takes" : "has"} ${quantity(before, unit)}`;
    return { ...row, verdict: "outpaced", remark };
  }
  return {
    ...row,
    before,
    change: change.change,
    verdict:
      change.kind === "step" ? change.direction : change.kind === "failure" ? "failed" : "missing",
    remark: change.message ?? whyText(change),
  };
}

function unchangedRow(series: Report["series"][number], overruled: boolean): Row {
  const { verdict = "same" } = series;
  if (overruled && (verdict === "slower" || verdict === "faster"))
    return { ...series, verdict: "same", remark: "main's history shows no step at this commit" };
  return { ...series, verdict };
}

/**
 * `stored` is all the changes that main's history has at the commit. They replace the report's own,
 * which were judged without the later commits. An outpaced default gets a row beside its series'.
 */
export function rowsOf(report: Report, stored?: Change[]): Row[] {
  const changed = (stored ?? report.changes).map(rowOf);
  const taken = new Set(changed.filter(({ verdict }) => verdict !== "outpaced").map(keyOf));
  const others: Row[] = [
    ...report.series.map((series) => unchangedRow(series, stored !== undefined)),
    ...report.unchanged.map(
      (s): Row => ({
        ...s,
        verdict: "same",
        remark: "not timed, since its kernels did not change",
      }),
    ),
    ...report.not_judged.map((s): Row => ({ ...s, verdict: "not judged", remark: s.reason })),
    ...report.missing.map(
      (s): Row => ({ ...s, verdict: "missing", remark: "it was measured before, but not here" }),
    ),
    ...report.skipped.map((s): Row => ({ ...s, verdict: "skipped", remark: s.reason })),
  ];
  const rank = (row: Row) => verdicts.indexOf(row.verdict);
  const size = (row: Row) => (isFromZero(row) ? Number.MAX_VALUE : Math.abs(row.change ?? 0));
  const name = (row: Row) =>
    [row.device, row.benchmark, axisEntries(row.axes), row.policy].join(" ");
  return [...changed, ...others.filter((row) => !taken.has(keyOf(row)))].sort(
    (a, b) => rank(a) - rank(b) || size(b) - size(a) || naturalOrder(name(a), name(b)),
  );
}

export function matches(row: Row, search: string): boolean {
  const written = Object.entries(row.axes).map((pair) => pair.join("="));
  const text = [
    row.benchmark,
    axesText(row.axes),
    ...written,
    row.policy,
    row.device,
    row.metric,
  ].join(" ");
  return search
    .toLowerCase()
    .split(" ")
    .every((word) => text.toLowerCase().includes(word));
}
