// Every series at two commits, as `warpwatch compare` judges them.
import { useMemo } from "preact/hooks";
import { useApi } from "../api/client";
import type { Commit, Report, Run, Series } from "../api/types";
import { Icon } from "../charts/marks";
import { axesText, axisEntries, naturalOrder } from "../text/axes";
import { differences, machineFacts } from "../text/fields";
import { duration, shortCommit, signed, whole } from "../text/format";
import { go, seriesEdits, type View } from "../view";
import { Await, Heads, Panel, Search, Segments, Table } from "./basics";
import { evidence } from "./card";
import { SeriesDetails, StateName } from "./names";
import { DiffTable } from "./pair";

const verdicts = [
  "failed",
  "slower",
  "faster",
  "same",
  "not judged",
  "missing",
  "skipped",
] as const;
const usualRows = 25;

interface Row extends Omit<Report["series"][number], "verdict"> {
  verdict: (typeof verdicts)[number];
  provisional?: boolean;
  remark?: string;
}

const keyOf = ({ device, benchmark, axes, policy }: Series) =>
  JSON.stringify([device, benchmark, axes, policy]);

/** Worst first. */
function rowsOf(report: Report): Row[] {
  const steps = report.changes.filter(({ kind }) => kind !== "outpaced");
  const changes = new Map(steps.map((change) => [keyOf(change), change]));
  const rows: Row[] = [
    ...report.series.map((series) => {
      const change = changes.get(keyOf(series));
      const remark = change && (change.message ?? (evidence(change) || `cause: ${change.cause}`));
      return {
        ...series,
        verdict: series.verdict ?? "same",
        remark,
        provisional: change?.confidence === "provisional",
      };
    }),
    ...report.not_judged.map((s): Row => ({ ...s, verdict: "not judged", remark: s.reason })),
    ...report.missing.map(
      (s): Row => ({ ...s, verdict: "missing", remark: "only the base has it" }),
    ),
    ...report.skipped.map((s): Row => ({ ...s, verdict: "skipped", remark: s.reason })),
  ];
  const rank = (row: Row) => verdicts.indexOf(row.verdict);
  const size = (row: Row) => Math.abs(row.change ?? 0);
  const name = (row: Row) =>
    [row.device, row.benchmark, axisEntries(row.axes), row.policy].join(" ");
  return rows.sort(
    (a, b) => rank(a) - rank(b) || size(b) - size(a) || naturalOrder(name(a), name(b)),
  );
}

function matches(row: Row, search: string): boolean {
  const written = Object.entries(row.axes).map((pair) => pair.join("="));
  const text = [row.benchmark, axesText(row.axes), ...written, row.policy, row.device].join(" ");
  return search
    .toLowerCase()
    .split(" ")
    .every((word) => text.toLowerCase().includes(word));
}

function Verdict({ row }: { row: Row }) {
  const text = row.change == null ? row.verdict : signed(row.change);
  const shape = row.verdict === "failed" ? "failure" : row.verdict;
  if (shape !== "failure" && shape !== "slower" && shape !== "faster")
    return <span class="muted">{text}</span>;
  return (
    <span class={`size ${shape}`}>
      <Icon shape={shape} provisional={row.provisional} /> {text}
    </span>
  );
}

function SeriesRow({ row, view }: { row: Row; view: View }) {
  return (
    <tr>
      <td class="wide">
        <span class="what">
          {row.verdict === "missing" ? (
            <StateName {...row} />
          ) : (
            <a class="plain" href={view.with({ ...seriesEdits(row), run: undefined })}>
              <StateName {...row} />
            </a>
          )}
          <SeriesDetails series={row} />
        </span>
      </td>
      <td class="number">
        <Verdict row={row} />
      </td>
      <td class="number">{duration(row.before_ns ?? null)}</td>
      <td class="number">{duration(row.after_ns ?? null)}</td>
      <td class="wide muted">
        {row.provisional && <span class="chip provisional">provisional</span>} {row.remark}
      </td>
    </tr>
  );
}

function SeriesTable({ report, view }: { report: Report; view: View }) {
  const all = useMemo(() => rowsOf(report), [report]);
  const [search, verdict] = [view.get("search") ?? "", view.oneOf("verdict", ["", ...verdicts])];
  const found = useMemo(() => all.filter((row) => matches(row, search)), [all, search]);
  const having = (wanted: string) => found.filter((row) => !wanted || row.verdict === wanted);
  const offered = ["", ...verdicts].filter(
    (name) => !name || name === verdict || having(name).length,
  );
  const rows = having(verdict);
  const most = view.count("rows", usualRows, Infinity);
  return (
    <>
      <div class="controls">
        <Search
          value={search}
          hint="benchmark, axis, policy or device"
          onChange={(value) => go(view.with({ search: value }), "replaceState")}
        />
        <Segments
          label="Verdict"
          value={verdict}
          options={offered.map((name) => [name, `${name || "all"} ${whole(having(name).length)}`])}
          onChange={(value) => go(view.with({ verdict: value, rows: undefined }))}
        />
      </div>
      <Table label="series">
        <Heads names={["Series", ">Change", ">Before", ">After", "Why"]} />
        <tbody>
          {rows.slice(0, most).map((row) => (
            <SeriesRow key={keyOf(row)} row={row} view={view} />
          ))}
        </tbody>
      </Table>
      {!rows.length && <p class="muted">No series matches.</p>}
      {rows.length > most && (
        <a class="button more" href={view.with({ rows: 4 * most })}>
          Show more of the {whole(rows.length)}
        </a>
      )}
    </>
  );
}

/** For each device that measured both commits, where anything differs. */
function Environments({ base, commit }: { base: Commit; commit: Commit }) {
  const newest = ({ runs }: Commit, device: string): Run | undefined =>
    runs.find((run) => run.device === device && !run.excluded);
  const devices = [...new Set(commit.runs.map((run) => run.device))];
  const diffs = devices.flatMap((device) => {
    const [before, after] = [newest(base, device), newest(commit, device)];
    const diff = before && after ? differences(machineFacts(before), machineFacts(after)) : {};
    return Object.keys(diff).length ? [{ device, diff }] : [];
  });
  if (!diffs.length) return null;
  return (
    <Panel title="The environment differs">
      {diffs.map(({ device, diff }) => (
        <DiffTable key={device} label={device} diff={diff} names={["Before", "After"]} />
      ))}
    </Panel>
  );
}

export function Comparison({ base, commit, view }: { base: string; commit: Commit; view: View }) {
  const before = useApi("commit", { commit: base });
  const report = useApi("compare", { base, commit: commit.commit });
  return (
    <>
      {before.data && !before.stale && <Environments base={before.data} commit={commit} />}
      <Panel title={`Every series against ${shortCommit(base)}`}>
        <Await loaded={report} what="the comparison">
          {(data) => <SeriesTable report={data} view={view} />}
        </Await>
      </Panel>
    </>
  );
}
