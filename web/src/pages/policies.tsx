// Which policy wins where, from a single commit's results.
import { useRef } from "preact/hooks";
import { stateQuery, useApi } from "../api/client";
import type { Policies as Answer, Axes } from "../api/types";
import {
  costOf,
  type DisplayName,
  displaysOf,
  offeredDisplays,
  read,
  usualReference,
} from "../charts/displays";
import { distinctPolicies, type Policy } from "../charts/policies";
import { SizeChart } from "../charts/size-chart";
import { Await, asOption, Heads, Notice, type Option, Panel, Select, Table } from "../parts/basics";
import { MetricPicker } from "../parts/metric-picker";
import { PolicyName, Where } from "../parts/names";
import { type Subject, WithSubject } from "../parts/subject";
import { Legend } from "../parts/trend-panels";
import { useTitle } from "../session";
import {
  axesText,
  axisText,
  axisValue,
  axisValues,
  sameAxes,
  sizeAxes,
  without,
} from "../text/axes";
import { age, counted, none, times, type Words, whole, wordsFor } from "../text/format";
import { go, linkTo, stateEdits, type View } from "../view";
import {
  clearWinnerOf,
  fewPolicies,
  geometricMean,
  type Row,
  ranked,
  resultOf,
  speedUp,
  winOf,
  worthCharting,
} from "./contest";
import { HeatKey, HeatMap } from "./heat-map";
import { leadsText } from "./leads";

const usualRows = 150;

interface Contest {
  view: View;
  rows: Row[];
  policies: Policy[];
  reference: string;
  /** Whether there are candidates whose values can be ranked. */
  contested: boolean;
  words: Words;
  trendLink: (row: Row) => string;
}

/** By each axis in turn. The size comes last, so that the rows of one chart lie together. */
function arranged(rows: Row[], size: string | undefined): { rows: Row[]; axes: string[] } {
  const axes = [...axisValues(rows)].sort(([a], [b]) => Number(a === size) - Number(b === size));
  const places = (row: Row) =>
    axes.map(([name, all]) => all.indexOf(axisValue(row.axes, name) ?? ""));
  const keyed = rows.map((row) => ({ row, places: places(row) }));
  keyed.sort((a, b) =>
    a.places.reduce((order, place, i) => order || place - (b.places[i] ?? 0), 0),
  );
  return { rows: keyed.map(({ row }) => row), axes: axes.map(([name]) => name) };
}

function conclusion({ rows, reference, contested, words }: Contest): string {
  const wins = rows.map((row) => winOf(row, reference));
  const outpaced = wins.filter((win) => win?.clear && (win.margin ?? 0) > 0).length;
  if (!contested)
    return "There is no winner, since fewer than two of these policies are candidates.";
  const judged = rows.filter((row) => resultOf(row, reference)?.value != null).length;
  if (!judged) return `${reference} has no ${words.time} in any state.`;
  const verdict = outpaced
    ? `A candidate beats ${reference} in ${whole(outpaced)} of ${counted(rows.length, "state")}.`
    : `No candidate clearly beats ${reference}.`;
  const untimed = rows.length - judged;
  return untimed
    ? `${verdict} In ${counted(untimed, "state")} ${reference} has no ${words.time}.`
    : verdict;
}

function Summary(contest: Contest) {
  const { rows, policies, reference, contested, words } = contest;
  const winners = rows.map(clearWinnerOf);
  return (
    <Panel title={`${words.speed} over ${reference}`}>
      <Table label="speeds" tall>
        <Heads names={["Policy", ">Geomean", ">Worst", ">Best", contested ? ">Wins" : ">Role"]} />
        <tbody>
          {policies.map(({ policy, role }) => {
            const ratios = rows.flatMap((row) => speedUp(row, policy, reference) ?? []);
            const figure = (of: (values: number[]) => number) => (
              <td class="number">{ratios.length ? times(of(ratios)) : none}</td>
            );
            const won = winners.filter((winner) => winner === policy).length;
            return (
              <tr key={policy}>
                <th scope="row">
                  <PolicyName policy={policy} role={role} />
                  {ratios.length > 0 && ratios.length < rows.length && (
                    <p class="hint">
                      in {whole(ratios.length)} of {counted(rows.length, "state")}
                    </p>
                  )}
                </th>
                {figure(geometricMean)}
                {figure((values) => Math.min(...values))}
                {figure((values) => Math.max(...values))}
                <td class="number muted">
                  {role !== "candidate" || !contested ? role : won ? whole(won) : none}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      <p>{conclusion(contest)}</p>
    </Panel>
  );
}

function BySize(
  props: Contest & { size: string; sizes: string[]; display: DisplayName; choice: boolean },
) {
  const { view, rows, size, sizes, display, reference, trendLink } = props;
  const policies = worthCharting(props.policies, rows, reference);
  const points = rows.map(({ axes, results }) => ({ size: axisValue(axes, size) ?? "", results }));
  const others = axesText(without(rows[0]?.axes ?? {}, size));
  const hidden = view.all("hide");
  const leads =
    props.contested &&
    leadsText(
      rows,
      points.map((point) => axisText(point.size)),
      policies,
      props.words,
    );
  return (
    <Panel
      title={`${displaysOf(reference, rows.flatMap((row) => row.results)[0])[display].label} against ${size}`}
      aside={
        sizes.length > 1 && (
          <Select
            label="Size axis"
            value={size}
            options={sizes.map(asOption)}
            onChange={(value) => go(view.with({ size: value }))}
          />
        )
      }
    >
      {others && (
        <p class="muted">
          At {others}.{props.choice && " Choose a row of the table to chart another."}
        </p>
      )}
      <SizeChart
        axis={size}
        points={points}
        policies={policies.filter(({ policy }) => !hidden.includes(policy))}
        display={display}
        over={reference}
        onPick={(index) => rows[index] && go(trendLink(rows[index]))}
      />
      <div class="legend">
        <Legend view={view} policies={policies} />
      </div>
      {policies.length < props.policies.length && (
        <p class="hint">Of the candidates, only the winners are drawn.</p>
      )}
      {leads && <p>{leads}</p>}
    </Panel>
  );
}

/** The rows that differ only in size from the one that was picked, or else from the first. */
function chartedRows(rows: Row[], size: string, picked: string | undefined): Row[] {
  const sized = rows.filter((row) => axisValue(row.axes, size) !== undefined);
  const model = sized.find((row) => axesText(row.axes) === picked) ?? sized[0];
  return sized.filter(
    (row) => model && sameAxes(without(row.axes, size), without(model.axes, size)),
  );
}

function Results({ view, subject, answer }: { view: View; subject: Subject; answer: Answer }) {
  const sizes = sizeAxes(answer.states).map(([name]) => name);
  const size = sizes.find((name) => name === view.get("size")) ?? sizes[0];
  const { rows, axes } = arranged(answer.states, size);
  const all = rows.flatMap((row) => row.results);
  const named = distinctPolicies(all);
  const timed = distinctPolicies(all.filter(({ value }) => value !== null));
  const isNamed = (name?: string) => named.some(({ policy }) => policy === name);
  const reference =
    [view.get("over"), "default"].find(isNamed) ?? usualReference(timed.length ? timed : named);
  const policies = ranked(named, rows, reference);
  const offered = offeredDisplays(rows.map((row) => row.results));
  const picked = offered.find((name) => name === view.get("metric"));
  const display = picked ?? (offered.includes("bandwidth") ? "bandwidth" : "time");
  const displays = displaysOf(reference, answer);
  const charted = size === undefined ? [] : chartedRows(rows, size, view.get("row"));
  const choice = charted.length > 0 && charted.length < rows.length;
  const sweep = policies.length > fewPolicies; // its table needs the whole width
  const most = view.count("rows", usualRows, Infinity);
  const rates = rows.flatMap(({ results }) =>
    results.map((r) => read(displays.bandwidth, r, results)?.value ?? 0),
  );
  const unit =
    display === "bandwidth"
      ? displays.bandwidth.unit(rates.reduce((a, b) => Math.max(a, b)))
      : undefined;
  const { device, benchmark } = subject;
  const trendLink = (row: Row) =>
    linkTo("trends", stateEdits({ device, benchmark, axes: row.axes, metric: answer.metric }));
  // Ratios mean nothing for a metric that is not judged, or that is 0 for some policy.
  const comparable = policies.length > 1 && all.every((one) => one.value === null || costOf(one));
  const contested = comparable && policies.filter(({ role }) => role === "candidate").length > 1;
  const words = wordsFor(answer.metric === "time");
  const contest = { view, rows, policies, reference, contested, words, trendLink };
  const older = rows.filter((row) => row.older_run).length;
  // On a narrow screen the chart lies above the table, out of sight.
  const chart = useRef<HTMLDivElement>(null);
  const showChart = () => chart.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  const set = (name: string) => (value: string) => go(view.with({ [name]: value }));

  return (
    <div class={sweep ? "stack" : "with-side"}>
      <div ref={chart} class={sweep ? "columns" : "stack side-panels"}>
        {size !== undefined && (
          <BySize
            {...contest}
            rows={charted}
            size={size}
            sizes={sizes}
            display={display}
            choice={choice}
          />
        )}
        {comparable && <Summary {...contest} />}
      </div>
      <Panel
        title={`${displays[display].label} of ${counted(rows.length, "state")}${unit ? `, in ${unit.name}` : ""}`}
        aside={comparable && <HeatKey {...contest} />}
      >
        <div class="controls">
          <MetricPicker view={view} value={display} offered={offered} measure={answer} />
          {policies.length > 1 && (
            <Select
              label="Relative to"
              value={reference}
              options={policies.map(({ policy }) => asOption(policy))}
              onChange={set("over")}
            />
          )}
        </div>
        {older > 0 && (
          <p class="hint">
            The newest run lacks {counted(older, "state")}. Each shows its last results, with the
            commit that they are from.
          </p>
        )}
        {rows.length > most && (
          <p class="hint">
            These are the first {whole(most)} states.{" "}
            <a href={view.with({ rows: rows.length })}>Show all {whole(rows.length)}</a>
          </p>
        )}
        {policies.length === 1 && (
          <p class="hint">
            There is only one policy. If these results were imported and one of their axes names the
            variants, import them with <code>--policy-axis NAME</code> to see which wins.
          </p>
        )}
        {answer.more && <Notice>There are more states; choose axis values to reach them.</Notice>}
        <HeatMap
          {...contest}
          rows={rows.slice(0, most)}
          axes={axes}
          display={displays[display]}
          unit={unit}
          parameters={answer.policy_params}
          isCharted={(row) => choice && charted.includes(row)}
          chartLink={choice ? (row) => view.with({ row: axesText(row.axes) }) : undefined}
          onChart={showChart}
        />
      </Panel>
    </div>
  );
}

function PoliciesOfSubject({ view, subject }: { view: View; subject: Subject }) {
  const { axes } = view;
  const commit = view.get("commit");
  const answer = useApi("policies", {
    ...stateQuery({ ...subject, axes, metric: view.get("of") }),
    commit,
  });
  const run = answer.data?.run;
  const pick = (name: string, value: string): Axes =>
    value ? { ...axes, [name]: value } : without(axes, name);
  useTitle(`Policies of ${subject.benchmark}`);
  return (
    <>
      <div class="controls">
        {subject.devicePicker}
        {subject.benchmarkPicker}
        {[...axisValues(subject.states)].map(
          ([name, values]) =>
            values.length > 1 && (
              <Select
                key={name}
                label={name}
                value={axisValue(axes, name) ?? ""}
                options={[["", "All"], ...values.map((value): Option => [value, axisText(value)])]}
                onChange={(value) => go(view.with({ axes: pick(name, value) }))}
              />
            ),
        )}
        {run && (
          <p class="muted provenance">
            Measured {age(run.started_at)} <Where run={run} device={subject.device} />{" "}
            {commit && <a href={view.with({ commit: undefined })}>Show the newest</a>}
          </p>
        )}
      </div>
      <Await loaded={answer} what="the policies">
        {(data) =>
          data.states.length ? (
            <Results view={view} subject={subject} answer={data} />
          ) : (
            <Notice>
              There are no results for {subject.benchmark} {axesText(axes)} on {subject.device}
              {(commit || data.run) && " at this commit"}.
            </Notice>
          )
        }
      </Await>
    </>
  );
}

export function Policies({ view }: { view: View }) {
  return (
    <>
      <h1 class="unseen">Policies</h1>
      <WithSubject view={view}>
        {(subject) => <PoliciesOfSubject view={view} subject={subject} />}
      </WithSubject>
    </>
  );
}
