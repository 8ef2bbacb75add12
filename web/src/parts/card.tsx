// The changes of one commit and cause, as one card.
import type { ComponentChildren } from "preact";
import type { Change, Group } from "../api/types";
import { Sparkline } from "../charts/sparkline";
import { evidence, rangeText } from "../text/causes";
import { counted, isUntimed, quantity, whole, wordsFor } from "../text/format";
import { linkTo } from "../view";
import { Ago, ChangeSize, Origin, SeriesDetails, Standing, StateName } from "./names";

function tally(group: Group): string {
  if (group.outpaced) return `${counted(group.count, "default")} outpaced`;
  const words = wordsFor(!group.other_metrics);
  const parts = [
    group.failures > group.missing && `${whole(group.failures - group.missing)} failing`,
    group.missing && `${whole(group.missing)} missing`,
    group.slower && `${whole(group.slower)} ${words.slower}`,
    group.faster && `${whole(group.faster)} ${words.faster}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function toneOf(group: Group): string {
  if (!group.open) return "settled";
  if (group.outpaced) return "outpaced";
  return group.failures || group.slower ? "slower" : "faster";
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
  const why = evidence(change);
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
          {why && <code>{why}</code>}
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
  // One device that measured the commit before is enough to name this one.
  const ranges = group.changes.map(rangeText);
  return (
    <article class={`card ${toneOf(group)} ${group.confirmed ? "" : "provisional"}`}>
      <header>
        <h3>
          <Origin {...group} range={ranges.every(Boolean) ? ranges[0] : undefined} />
        </h3>
        <Ago time={group.time} />
      </header>
      <p class="facts">
        <b class="tally">{tally(group)}</b>
        {!group.confirmed && <span class="chip provisional">provisional</span>}
        <Cause {...group} />
        {group.devices.length > 1 && <span class="muted">on {group.devices.length} devices</span>}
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
