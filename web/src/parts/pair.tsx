// Two results side by side: what differs, their samples, and how to measure them again.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Query, stateQuery, useApi } from "../api/client";
import type { Change, Diff, FullResult, Pair, Series, State } from "../api/types";
import { Distributions, type Side } from "../charts/distributions";
import { diffEntries, flatten, isOneSided, machineFacts, valueText } from "../text/fields";
import {
  bandwidth,
  duration,
  moment,
  noiseText,
  none,
  quantity,
  shortCommit,
  signed,
  statusText,
  whole,
} from "../text/format";
import { linkTo, stateEdits } from "../view";
import { Await, Heads, Panel, Table } from "./basics";
import { KernelDiff } from "./kernels";
import { Dotted, PolicyName, StateName } from "./names";
import { Reproduce } from "./reproduce";

function sidesOf({ before, after }: Pair): Side[] {
  if (!before) return [{ name: shortCommit(after.commit), result: after }];
  const rivals = before.policy !== after.policy;
  return [
    { name: rivals ? before.policy : "Before", result: before },
    { name: rivals ? after.policy : "After", result: after },
  ];
}

interface DiffProps {
  label: string;
  diff: Diff;
  names: string[];
}

export function DiffTable({ label, diff, names }: DiffProps) {
  return (
    <Table label={label}>
      <Heads names={[label, ...names]} />
      <tbody class="fields">
        {diffEntries(diff).map(([name, field]) => (
          <tr key={name}>
            <th scope="row">
              <Dotted name={name} />
            </th>
            <td>
              <span class={field.old == null ? "muted" : "old"}>{valueText(field.old)}</span>
            </td>
            <td>
              <span class={field.new == null ? "muted" : "new"}>{valueText(field.new)}</span>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

const mostOneSided = 6;

/** Another algorithm has other fields altogether, which would bury the one that says so. */
function PolicyDiff({ diff, names }: Omit<DiffProps, "label">) {
  const entries = diffEntries(diff);
  const shared = entries.filter(([, field]) => !isOneSided(field));
  const others = entries.slice(shared.length);
  if (!shared.length || others.length <= mostOneSided)
    return <DiffTable label="Policy field" diff={diff} names={names} />;
  return (
    <>
      <DiffTable label="Policy field" diff={Object.fromEntries(shared)} names={names} />
      <details>
        <summary>{others.length} fields that only one of them has</summary>
        <DiffTable label="Field" diff={Object.fromEntries(others)} names={names} />
      </details>
    </>
  );
}

function Fields({ summary, value }: { summary: string; value: unknown }) {
  const fields = flatten(value);
  if (!fields.length) return null;
  return (
    <details>
      <summary>{summary}</summary>
      <dl class="fields">
        {fields.map(([name, text]) => [
          <dt key={name}>{name}</dt>,
          <dd key={`${name}=`}>{text}</dd>,
        ])}
      </dl>
    </details>
  );
}

function sameness(what: string, before: unknown, after: unknown): string {
  if (before == null || after == null)
    return `${what} ${before == null && after == null ? "not recorded" : "recorded on one side only"}`;
  return `${what} ${JSON.stringify(before) === JSON.stringify(after) ? "the same" : "different"}`;
}

/** For two results with no kernel that is known to differ. */
function codeText(before: FullResult, after: FullResult, sameKernels: boolean): string {
  const otherHash = before.code_hash && after.code_hash && before.code_hash !== after.code_hash;
  if (sameKernels && !otherHash) return "The device code did not change";
  return sameness("The compiled code is", before.code_hash, after.code_hash);
}

function Differences({ pair }: { pair: Pair }) {
  const { before, after, policy_diff, kernel_diff, work_diff, environment_diff } = pair;
  const names = sidesOf(pair).map((side) => side.name);
  const [policy, work, environment] = [policy_diff, work_diff, environment_diff].map(
    (d) => Object.keys(d).length,
  );
  const others = before && [
    !policy && sameness("The policy's parameters are", before.policy_params, after.policy_params),
    !kernel_diff?.length && codeText(before, after, kernel_diff !== null),
    !environment &&
      (flatten(machineFacts(after)).length
        ? "The recorded environment is the same"
        : "The environment is not recorded"),
  ];
  return (
    <Panel title={before ? "What differs" : "How it ran"}>
      {Boolean(policy) && <PolicyDiff diff={policy_diff} names={names} />}
      {Boolean(work) && <DiffTable label="Work" diff={work_diff} names={names} />}
      {kernel_diff && kernel_diff.length > 0 && <KernelDiff diff={kernel_diff} />}
      {Boolean(environment) && (
        <DiffTable label="Environment" diff={environment_diff} names={names} />
      )}
      <p class="muted">
        {others
          ? `${others.filter(Boolean).join(". ")}.`
          : "There is no earlier result to compare with."}
      </p>
      <Fields summary={`All parameters of ${after.policy}`} value={after.policy_params} />
      <Fields summary="All that it launches" value={after.kernels && { ...after.kernels }} />
      <Fields summary="The whole environment" value={machineFacts(after)} />
    </Panel>
  );
}

const figures: [string, (result: FullResult) => string][] = [
  [
    "Commit",
    ({ commit, dirty }) => `${shortCommit(commit)}${dirty ? " (uncommitted changes)" : ""}`,
  ],
  ["Measured", ({ started_at }) => moment(started_at)],
  ["Status", statusText],
  ["Value", ({ metric, value, unit }) => (metric === "time" ? none : quantity(value, unit))],
  ["Median", ({ median_ns }) => duration(median_ns)],
  ["Mean", ({ median_ns, time_ns }) => duration(median_ns ? null : time_ns)],
  ["Fastest", ({ min_ns }) => duration(min_ns)],
  ["Noise", noiseText],
  ["Bandwidth", bandwidth],
  ["Samples", ({ sample_count }) => (sample_count ? whole(sample_count) : none)],
  ["Throttled", ({ throttled_samples }) => (throttled_samples ? whole(throttled_samples) : none)],
];

function Samples({ pair }: { pair: Pair }) {
  const sides = sidesOf(pair);
  const tells = (text: string) => text !== none && text !== "ok";
  const rows = figures.filter(([, text]) => sides.some(({ result }) => tells(text(result))));
  return (
    <Panel title="Samples">
      <Distributions sides={sides} />
      <Table label="figures">
        <Heads names={["Figure", ...sides.map(({ name }) => name)]} />
        <tbody>
          {rows.map(([label, text]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {sides.map(({ name, result }) => (
                <td key={name}>{text(result)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

/** `children` go below the samples. */
export function PairPanels(props: {
  state: State;
  pair: Pair;
  change?: Change;
  children?: ComponentChildren;
}) {
  const { state, pair, change, children } = props;
  return (
    <div class="columns">
      <div class="stack">
        <Differences pair={pair} />
        <Reproduce state={state} pair={pair} change={change} />
      </div>
      <div class="stack">
        <Samples pair={pair} />
        {children}
      </div>
    </div>
  );
}

interface Props {
  series: Series;
  commit: string;
  base?: string;
  baseMatch?: Query<"pair">["base_match"];
  run?: string;
  /** The link to the same page without the series. */
  closed: string;
}

export const closeSeries = {
  benchmark: undefined,
  axes: {},
  policy: undefined,
  run: undefined,
  of: undefined,
};

/** The one series that a reader picked, above the rest of a commit or a comparison. */
export function PickedSeries({ series, commit, base, baseMatch, run, closed }: Props) {
  const pair = useApi("pair", {
    ...stateQuery(series),
    policy: series.policy,
    commit,
    base,
    base_match: baseMatch,
    run,
  });
  const { before, after } = pair.data ?? {};
  // It may have been picked in a table far below.
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (section.current && section.current.getBoundingClientRect().top < 0) scrollTo(0, 0);
    section.current?.focus({ preventScroll: true });
  }, [JSON.stringify(series)]);
  return (
    <section ref={section} tabIndex={-1} class="picked stack" aria-label="The chosen series">
      <div class="heading">
        <div>
          <h2>
            <StateName {...series} />
          </h2>
          <p class="facts">
            <PolicyName policy={series.policy} role={after?.role} /> <span>{series.device}</span>
            {!pair.stale && before?.value && after?.value && before.unit === after.unit ? (
              <span>
                <b>
                  {signed((after.value - before.value) / Math.abs(before.value))} in {after.metric}
                </b>{" "}
                between these two runs
              </span>
            ) : null}
          </p>
        </div>
        <div class="controls">
          <a class="button" href={linkTo("trends", { ...stateEdits(series), around: commit })}>
            Trend
          </a>
          <a class="button" href={closed}>
            Close
          </a>
        </div>
      </div>
      <Await loaded={pair} what="the series">
        {(data) => <PairPanels state={series} pair={data} />}
      </Await>
    </section>
  );
}
