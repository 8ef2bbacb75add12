// The stored pull requests with their verdicts, and the report on one of them.
import { useApi } from "../api/client";
import type { PullRequest, Report } from "../api/types";
import { Await, Commands, Heads, Notice, type Option, Panel, Select, Table } from "../parts/basics";
import { SeriesTable } from "../parts/comparison";
import { Ago, CommitLink } from "../parts/names";
import { closeSeries, PickedSeries } from "../parts/pair";
import { useTitle } from "../session";
import { counted, shortCommit } from "../text/format";
import { go, linkTo, type View } from "../view";

/** Each verdict costs the server a check. */
const pageSize = 20;

const outcomes = {
  regression: "Regression",
  pass: "Passes",
  nothing_to_compare: "Nothing to compare",
  incomplete: "Incomplete",
};
const outcomeOptions: Option[] = [["", "Any"], ...Object.entries(outcomes)];

const nameOf = (pull: string) => (/^\d+$/.test(pull) ? `#${pull}` : pull);

function Verdict({ verdict }: Pick<PullRequest, "verdict">) {
  if (!verdict) return <span class="muted">Judging…</span>;
  const failed = verdict.outcome === "regression";
  return (
    <span class={failed ? "size slower" : verdict.outcome === "pass" ? undefined : "muted"}>
      {failed ? counted(verdict.regression_count, "regression") : outcomes[verdict.outcome]}
    </span>
  );
}

function Row({ pull }: { pull: PullRequest }) {
  return (
    <tr>
      <td class="wide">
        <a href={linkTo("pulls", { pull_request: pull.pull_request })}>
          {nameOf(pull.pull_request)}
        </a>{" "}
        {pull.subject} {pull.branch && <span class="muted">({pull.branch})</span>}
      </td>
      <td>
        <Verdict verdict={pull.verdict} />
      </td>
      <td class="wide why">{pull.verdict?.words}</td>
      <td>
        <CommitLink commit={pull.commit} />
      </td>
      <td>
        <Ago time={pull.started_at} />
      </td>
    </tr>
  );
}

/** The list comes at once, and the verdicts when the server has them. */
function List({ view }: { view: View }) {
  const offset = view.count("offset", 0, Infinity);
  const page = { limit: pageSize, offset };
  const listed = useApi("pull-requests", { ...page, verdicts: "false" });
  const judged = useApi("pull-requests", listed.data ? page : null);
  const verdicts = judged.stale ? undefined : judged.data;
  const outcome = view.get("outcome") ?? "";
  return (
    <Await loaded={{ ...listed, error: listed.error ?? judged.error }} what="the pull requests">
      {({ pull_requests: all, more }) => {
        const pulls = (verdicts?.pull_requests ?? all).filter(
          ({ verdict }) => !outcome || !verdict || verdict.outcome === outcome,
        );
        if (!all.length && !offset)
          return (
            <Notice>
              No pull request is stored. A job for one appears here if it stores its runs, which
              needs a token.
            </Notice>
          );
        return (
          <Panel title="Pull requests">
            <div class="controls">
              <Select
                label="Verdict"
                value={outcome}
                options={outcomeOptions}
                onChange={(value) => go(view.with({ outcome: value }))}
              />
            </div>
            <Table label="pull requests">
              <Heads names={["Pull request", "Verdict", "Details", "Commit", "Measured"]} />
              <tbody>
                {pulls.map((pull) => (
                  <Row key={pull.pull_request} pull={pull} />
                ))}
              </tbody>
            </Table>
            {!pulls.length && <p class="muted">None on this page has that verdict.</p>}
            {more && (
              <a class="button more" href={view.with({ offset: offset + pageSize })}>
                Older pull requests
              </a>
            )}
          </Panel>
        );
      }}
    </Await>
  );
}

function Judged({ report, name, view }: { report: Report; name: string; view: View }) {
  const [commit, base] = [report.commit?.sha, report.base?.sha];
  const { series } = view;
  const against = base ? ` against ${shortCommit(base)}` : "";
  return (
    <>
      {series && commit && base && (
        <PickedSeries series={series} commit={commit} base={base} closed={view.with(closeSeries)} />
      )}
      {!!report.lines_to_accept?.length && (
        <Panel title="Slower on purpose?">
          <p>Say so in a commit message, with the reason after the size.</p>
          <Commands text={report.lines_to_accept.join("\n")} />
        </Panel>
      )}
      <Panel
        title={`Pull request ${nameOf(name)}${against}: ${outcomes[report.outcome].toLowerCase()}`}
        aside={
          commit && (
            <p>
              <CommitLink commit={commit} /> {report.commit?.subject}
            </p>
          )
        }
      >
        <SeriesTable report={report} view={view} />
      </Panel>
    </>
  );
}

export function Pulls({ view }: { view: View }) {
  const name = view.get("pull_request");
  const report = useApi("check", name ? { pull_request: name } : null);
  useTitle(name ? `Pull request ${nameOf(name)}` : "Pull requests");
  return (
    <>
      <h1 class="unseen">Pull requests</h1>
      {name ? (
        <Await loaded={report.stale ? { ...report, data: undefined } : report} what="the verdict">
          {(data) => <Judged report={data} name={name} view={view} />}
        </Await>
      ) : (
        <List view={view} />
      )}
    </>
  );
}
