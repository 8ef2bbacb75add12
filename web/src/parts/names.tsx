// Policies, states, commits and changes, named alike on every page.
import type { ComponentChildren } from "preact";
import type { Event, Role, RunOfCommit, Series, State } from "../api/types";
import { glyphOf, Icon } from "../charts/marks";
import { penFor } from "../charts/policies";
import { useSession } from "../session";
import { axisEntries, axisText } from "../text/axes";
import { forgeLink } from "../text/forge";
import { age, changeText, moment, shortCommit, stateWord } from "../text/format";
import { linkTo } from "../view";

/** A long name wraps between its parts, such as those of a dotted path or a C++ template. */
export function Dotted({ name }: { name: string }) {
  return <span>{name.match(/<?[^,.:/<]*[,.:/]*/g)?.map((part) => [part, <wbr />])}</span>;
}

export function PolicyName({ policy, role }: { policy: string; role?: Role }) {
  const { color, dash, broad } = penFor(useSession().project.policies, policy, role);
  return (
    <span class="policy">
      <svg viewBox="0 0 18 8" aria-hidden="true">
        <path
          d="M0 4h18"
          style={{ stroke: `var(${color})` }}
          stroke-width={broad ? 5 : 3}
          stroke-dasharray={dash.map((length) => length * 0.7).join(" ") || undefined}
        />
      </svg>
      <Dotted name={policy} />
    </span>
  );
}

export function StateName({ benchmark, axes }: State) {
  return (
    <span class="state">
      <b>
        <Dotted name={benchmark} />
      </b>
      {axisEntries(axes).map(([name, value]) => [
        " ",
        <span key={name} class="axis-value">
          <span>{name}=</span>
          {axisText(value)}
        </span>,
      ])}
    </span>
  );
}

export function CommitLink({ commit, device }: { commit: string; device?: string }) {
  return (
    <a class="hash" href={linkTo("commit", { commit, device })}>
      {shortCommit(commit)}
    </a>
  );
}

/** Where a change came in. The last commit of a `range` is no likelier its cause than the others. */
export function Origin(props: {
  commit: string;
  subject: string | null;
  range?: string;
  device?: string;
}) {
  const { subject, range } = props;
  return (
    <>
      {range && <b>{range} </b>}
      <CommitLink {...props} /> {range ? <span class="aside">{subject}</span> : <b>{subject}</b>}
    </>
  );
}

export function Ago({ time }: { time: string }) {
  return (
    <time class="muted" dateTime={time} title={moment(time)}>
      {age(time)}
    </time>
  );
}

export function ForgeLink({ commit, base }: { commit: string; base?: string | null }) {
  const href = forgeLink(useSession().project.forge, commit, base);
  if (!href) return null;
  return (
    <a class="button" title="On the project's forge" href={href} target="_blank" rel="noreferrer">
      {base ? "Commit range" : "Commit"} ↗
    </a>
  );
}

export function ChangeSize({ change }: { change: Event }) {
  const glyph = glyphOf(change);
  return (
    <span class={`size ${glyph.settled ? "settled" : glyph.shape}`}>
      <Icon {...glyph} /> <span>{changeText(change)}</span>
    </span>
  );
}

/** Says only what is out of the ordinary, unless `always`. */
export function Standing({ change, always }: { change: Event; always?: boolean }) {
  const { confidence, state } = change;
  return (
    <>
      {(always || confidence === "provisional") && (
        <span class={`chip ${confidence}`}>{confidence}</span>
      )}{" "}
      {(always || state !== "open") && <span class="chip">{stateWord(change)}</span>}
    </>
  );
}

/** Completes "measured". */
export function Where({ run, device }: { run: RunOfCommit; device: string }) {
  if (run.commit === "unknown")
    return <a href={linkTo("commit", { commit: run.commit, device })}>outside a checkout</a>;
  return (
    <>
      at <CommitLink commit={run.commit} device={device} />
      {run.branch && ` (${run.branch})`}
    </>
  );
}

type Named = Pick<Series, "benchmark" | "device"> & Partial<Series> & { role?: Role };

/** The policy and the device, where the project has more than one. */
export function SeriesDetails(props: { series: Named; children?: ComponentChildren }) {
  const { device, policy, role } = props.series;
  const { devices, policies } = useSession().project;
  return (
    <span class="details">
      {policy && policies.length > 1 && <PolicyName policy={policy} role={role} />}
      {devices.length > 1 && <span>{device}</span>}
      {props.children}
    </span>
  );
}

/** The first cell of a table's row, for a series or a whole benchmark. */
export function SeriesCell({ series, href }: { series: Named; href?: string }) {
  const { metric = "time" } = series;
  return (
    <td class="wide">
      <span class="what">
        <a class="plain" href={href}>
          <StateName axes={{}} {...series} />
        </a>
        <SeriesDetails series={series}>
          {metric !== "time" && <span class="chip">{metric}</span>}
        </SeriesDetails>
      </span>
    </td>
  );
}
