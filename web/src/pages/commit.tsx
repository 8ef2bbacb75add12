// One commit: what it changed, what ran at it, and every series against its last result.
import { useApi } from "../api/client";
import type { Commit, Run } from "../api/types";
import { Await, Heads, Notice, Panel, Table } from "../parts/basics";
import { Card } from "../parts/card";
import { SincePrevious } from "../parts/comparison";
import { CommitLink, ForgeLink, SeriesCell } from "../parts/names";
import { closeSeries, PickedSeries } from "../parts/pair";
import { Triage } from "../parts/triage";
import { useTitle } from "../session";
import { flatten } from "../text/fields";
import { moment, none, shortCommit, statusText, whole } from "../text/format";
import { linkTo, seriesEdits, type View } from "../view";

/** Five causes, each with and without outpaced defaults. */
const mostGroups = 10;
const [usualMembers, mostMembers] = [8, 400];

function Heading({ commit, view }: { commit: Commit; view: View }) {
  const { base, next, on_main } = commit;
  const to = (sha: string) => view.with({ commit: sha, run: undefined, members: undefined });
  return (
    <div class="heading">
      <div>
        <h1>
          <code>{shortCommit(commit.commit)}</code> {commit.subject}
        </h1>
        <p class="facts">
          <span class="chip">{on_main ? "on main" : "not on main"}</span>
          {commit.time && <span>{moment(commit.time)}</span>}
          {base && (
            <span>
              {on_main ? "previous measured commit:" : "left main at"} <CommitLink commit={base} />
            </span>
          )}
        </p>
      </div>
      <div class="controls">
        {on_main && base && (
          <a class="button" href={to(base)}>
            ← Previous
          </a>
        )}
        {next && (
          <a class="button" href={to(next)}>
            Next →
          </a>
        )}
        <a
          class="button"
          href={linkTo("compare", { base: base ?? undefined, commit: commit.commit })}
        >
          Compare…
        </a>
        <ForgeLink commit={commit.commit} />
        {base && <ForgeLink commit={commit.commit} base={base} />}
      </div>
    </div>
  );
}

function Changes({ commit, view }: { commit: Commit; view: View }) {
  const members = view.count("members", usualMembers, mostMembers);
  const groups = useApi("change-groups", { commit: commit.commit, members, limit: mostGroups });
  const more = (count: number) =>
    members < mostMembers ? (
      <a href={view.with({ members: Math.min(mostMembers, 8 * members) })}>
        Show more of the {whole(count)} changes
      </a>
    ) : (
      `These are the worst ${members} of ${whole(count)}; the table below has all.`
    );
  return (
    <Await loaded={groups} what="the changes">
      {(data) =>
        data.groups.length ? (
          <div class="with-side narrow">
            <section class="stack" aria-label="Changes">
              <h2 class="unseen">Changes</h2>
              {data.groups.map((group) => (
                <Card
                  key={`${group.cause} ${group.outpaced}`}
                  group={group}
                  more={more(group.count)}
                />
              ))}
            </section>
            <div class="side-panels">
              <Triage key={commit.commit} commit={commit} />
            </div>
          </div>
        ) : (
          <Notice>No change was found at this commit.</Notice>
        )
      }
    </Await>
  );
}

function Failures({ commit, view }: { commit: Commit; view: View }) {
  return (
    <Panel title="Results that failed">
      <Table label="failures">
        <Heads names={["Series", "Status"]} />
        <tbody>
          {commit.failures.map((failure) => {
            const href = view.with({ ...seriesEdits(failure), run: failure.run });
            return (
              <tr key={href}>
                <SeriesCell series={failure} href={href} />
                <td class="wide">{statusText(failure)}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Panel>
  );
}

function remarksOf(run: Run): string {
  const remarks = [
    run.pull_request ? `pull request ${run.pull_request}` : run.branch,
    run.dirty && "uncommitted changes",
    run.shard_count && `shard ${run.shard_index}/${run.shard_count}`,
    run.excluded && "excluded",
  ];
  return remarks.filter(Boolean).join(", ") || none;
}

function Runs({ commit }: { commit: Commit }) {
  return (
    <Panel title="Runs">
      <Table label="runs">
        <Heads names={["Device", "Started", ">Results", "Checkout", "Environment", "Run"]} />
        <tbody>
          {commit.runs.map((run) => (
            <tr key={run.id}>
              <td class="unbroken">
                <a href={linkTo("policies", { device: run.device, commit: commit.commit })}>
                  {run.device}
                </a>
              </td>
              <td class="unbroken">{moment(run.started_at)}</td>
              <td class="number">{whole(run.result_count)}</td>
              <td>{remarksOf(run)}</td>
              <td class="wide muted">
                {flatten({ ...run.environment, driver: run.driver })
                  .map((field) => field.join(" "))
                  .join(", ") || none}
              </td>
              <td title={run.card ?? undefined}>
                <code>{shortCommit(run.id)}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function Details({ commit, view }: { commit: Commit; view: View }) {
  const { series } = view;
  const run = commit.runs.find((candidate) => candidate.id === view.get("run"));
  // Uncommitted changes are best seen against the commit that they were made to.
  const ownBase =
    run?.dirty && commit.runs.some((other) => !other.dirty && other.device === run.device);
  const base = ownBase ? commit.commit : (commit.base ?? undefined);
  const measured = commit.runs.some((candidate) => !candidate.excluded);
  return (
    <>
      <Heading commit={commit} view={view} />
      {series && (
        <PickedSeries
          series={series}
          commit={commit.commit}
          base={base}
          baseMatch={ownBase ? "exact" : "nearest"}
          run={run?.id}
          closed={view.with(closeSeries)}
        />
      )}
      {!measured && <Notice>This commit has no run, or all of its runs are excluded.</Notice>}
      {measured && commit.on_main && <Changes commit={commit} view={view} />}
      {commit.failures.length > 0 && <Failures commit={commit} view={view} />}
      {measured && commit.base && <SincePrevious base={commit.base} commit={commit} view={view} />}
      {commit.runs.length > 0 && <Runs commit={commit} />}
    </>
  );
}

export function CommitPage({ view }: { view: View }) {
  const commit = useApi("commit", {
    commit: view.get("commit") ?? "",
    device: view.get("device"),
  });
  useTitle(`Commit ${shortCommit(view.get("commit") ?? "")}`);
  return (
    <Await loaded={commit} what="the commit">
      {(data) => <Details commit={data} view={view} />}
    </Await>
  );
}
