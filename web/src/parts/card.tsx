// The changes of one commit and cause, as one card.
import type { ComponentChildren } from "preact";
import type { Change, Group } from "../api/types";
import { Sparkline } from "../charts/sparkline";
import { diffText } from "../text/fields";
import { age, counted, isUntimed, moment, quantity, shortCommit, whole } from "../text/format";
import { linkTo } from "../view";
import { ChangeSize, CommitLink, SeriesDetails, Standing, StateName } from "./names";

function tally(group: Group): string {
  if (group.outpaced) return `${counted(group.count, "default")} outpaced`;
  const [worse, better] = group.other_metrics ? ["worse", "better"] : ["slower", "faster"];
  const parts = [
    group.failures && `${whole(group.failures)} failing`,
    group.slower && `${whole(group.slower)} ${worse}`,
    group.faster && `${whole(group.faster)} ${better}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function toneOf(group: Group): string {
  if (!group.open) return "settled";
  if (group.outpaced) return "outpaced";
  return group.failures || group.slower ? "slower" : "faster";
}

/** If commits went unmeasured before the change, this says how many could be its cause. */
export function rangeText({ commit_count, previous_commit, gradual }: Change): string | undefined {
  if (!previous_commit || (commit_count === 1 && !gradual)) return undefined;
  const commits = `the ${commit_count ? `${whole(commit_count)} ` : ""}commits since ${shortCommit(previous_commit)}`;
  return gradual ? `it built up over ${commits}` : `it came with one of ${commits}`;
}

/** The difference that was taken as the cause. */
export function evidence({
  cause,
  policy_diff,
  kernel_diff,
  work_diff,
  environment_diff,
}: Change): string {
  if (cause === "policy") return diffText(policy_diff, 2);
  if (cause === "work") return diffText(work_diff, 2);
  if (cause === "environment") return diffText(environment_diff, 2);
  if (cause === "code") return kernel_diff?.[0]?.summary ?? "";
  return kernel_diff?.length === 0 ? "the device code did not change" : "";
}

/** A default may simply never have been the best, and then it needs no cause. */
export function Cause({ cause, outpaced }: Pick<Group, "cause" | "outpaced">) {
  return outpaced && cause === "unknown" ? null : <span class="chip">cause: {cause}</span>;
}

function valuesText({ kind, unit, ...change }: Change): string {
  const [before, after] = [quantity(change.before, unit), quantity(change.after, unit)];
  if (isUntimed({ kind })) return change.before === null ? "" : `was ${before}`;
  return kind === "step" ? `${before} → ${after}` : `${after} vs ${before}`;
}

function Member({ change }: { change: Group["changes"][number] }) {
  return (
    <li>
      <a href={linkTo("change", { id: change.id })}>
        <span class="what">
          <StateName {...change} />
          <SeriesDetails series={change}>
            {(change.role === "peer" || change.role === "ceiling") && (
              <span class="chip">{change.role}</span>
            )}
            <Standing change={change} />
            {change.flaky && <span class="chip">flaky</span>}
            {change.note && <q>{change.note}</q>}
          </SeriesDetails>
        </span>
        <Sparkline spark={change.spark} change={change} />
        <span class="how-much">
          <ChangeSize change={change} />
          <span class="muted">{valuesText(change)}</span>
        </span>
      </a>
    </li>
  );
}

/** `more` leads to the changes that the card leaves out. */
export function Card({ group, more }: { group: Group; more: ComponentChildren }) {
  const worst = group.changes[0];
  const why = worst && evidence(worst);
  // One device that measured the commit before is enough to name this one.
  const range = worst && group.changes.every(rangeText) && rangeText(worst);
  return (
    <article class={`card ${toneOf(group)} ${group.confirmed ? "" : "provisional"}`}>
      <header>
        <h3>
          <CommitLink commit={group.commit} /> {group.subject}
        </h3>
        <time class="muted" dateTime={group.time} title={moment(group.time)}>
          {age(group.time)}
        </time>
      </header>
      <p class="facts">
        <b class="tally">{tally(group)}</b>
        {!group.confirmed && <span class="chip provisional">provisional</span>}
        <Cause {...group} />
        {why && <code>{why}</code>}
        {group.devices.length > 1 && <span class="muted">on {group.devices.length} devices</span>}
        {range && <span class="muted">{range}</span>}
      </p>
      <ul>
        {group.changes.map((change) => (
          <Member key={change.id} change={change} />
        ))}
      </ul>
      {group.count > group.changes.length && <footer>{more}</footer>}
    </article>
  );
}
