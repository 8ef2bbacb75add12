// Every series at two commits, as `warpwatch compare` judges them.
import { useMemo } from "preact/hooks";
import { after, useApi } from "../api/client";
import type { Change, Commit, Report, Run } from "../api/types";
import { Icon } from "../charts/marks";
import { differences, machineFacts } from "../text/fields";
import { quantity, shortCommit, signed, whole } from "../text/format";
import { go, seriesEdits, type View } from "../view";
import { Await, Heads, Panel, Search, Segments, Table } from "./basics";
import { SeriesCell, Standing } from "./names";
import { DiffTable } from "./pair";
import { Summary } from "./summary";
import { isFromZero, keyOf, matches, type Row, rowsOf, verdicts } from "./verdicts";

const usualRows = 25;
const mostChanges = 1000;

function Verdict({ row }: { row: Row }) {
  const text = row.change == null ? (isFromZero(row) ? "from 0" : row.verdict) : signed(row.change);
  const shape = row.verdict === "failed" ? "failure" : row.verdict;
  if (shape !== "failure" && shape !== "slower" && shape !== "faster" && shape !== "outpaced")
    return <span class="muted">{text}</span>;
  return (
    <span class={`size ${shape}`}>
      <Icon shape={shape} provisional={row.found?.confidence === "provisional"} /> {text}
    </span>
  );
}

function SeriesRow({ row, view }: { row: Row; view: View }) {
  return (
    <tr>
      <SeriesCell
        series={row}
        href={
          row.verdict === "missing" ? undefined : view.with({ ...seriesEdits(row), run: undefined })
        }
      />
      <td class="number">
        <Verdict row={row} />
      </td>
      <td class="number">{quantity(row.before, row.unit)}</td>
      <td class="number">{quantity(row.after, row.unit)}</td>
      <td class="wide why">
        {row.found && <Standing change={row.found} />} {row.found?.note && <q>{row.found.note}</q>}{" "}
        {row.remark}
      </td>
    </tr>
  );
}

export function SeriesTable({
  report,
  stored,
  view,
}: {
  report: Report;
  stored?: Change[];
  view: View;
}) {
  const all = useMemo(() => rowsOf(report, stored), [report, stored]);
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
            <SeriesRow key={row.verdict + keyOf(row)} row={row} view={view} />
          ))}
        </tbody>
      </Table>
      {!rows.length && <p class="muted">No series matches.</p>}
      {rows.length > most && (
        <a class="button more" href={view.with({ rows: 4 * most })}>
          Show more of the {whole(rows.length)} rows
        </a>
      )}
    </>
  );
}

interface Props {
  base: string;
  commit: Commit;
  view: View;
}

/** For each device that measured both commits, where anything differs. */
function Environments({ base: name, commit }: Omit<Props, "view">) {
  const { data: base, stale } = useApi("commit", { commit: name });
  if (!base || stale) return null;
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

/** Exactly two commits. */
export function Comparison({ base, commit, view }: Props) {
  const report = useApi("compare", { base, commit: commit.commit });
  return (
    <>
      <Summary report={report.stale ? undefined : report.data} view={view} />
      <Environments base={base} commit={commit} />
      <Panel title={`Every series against ${shortCommit(base)}`}>
        <Await loaded={report} what="the comparison">
          {(data) => <SeriesTable report={data} view={view} />}
        </Await>
      </Panel>
    </>
  );
}

/** As the commit's changes were found: a series that `base` lacks uses its last result before it. */
export function SincePrevious({ base, commit, view }: Props) {
  const onMain = commit.runs.some((run) => run.on_main);
  const changes = useApi("changes", onMain ? { commit: commit.commit, limit: mostChanges } : null);
  const report = useApi("compare", { base, commit: commit.commit, base_match: "nearest" });
  const stored = changes.data?.more ? undefined : changes.data?.changes;
  return (
    <>
      <Environments base={base} commit={commit} />
      <Panel title="Every series against its previous result on main">
        <Await loaded={after(changes, report)} what="the comparison">
          {(data) => <SeriesTable report={data} stored={stored} view={view} />}
        </Await>
      </Panel>
    </>
  );
}
