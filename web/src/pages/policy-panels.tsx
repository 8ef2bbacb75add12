// Beside the heat map: each policy's speed over all states, and a chart by size.
import { type DisplayName, displaysOf } from "../charts/displays";
import { SizeChart } from "../charts/size-chart";
import { asOption, Heads, Panel, Select, Table } from "../parts/basics";
import { PolicyName } from "../parts/names";
import { Legend } from "../parts/trend-panels";
import { axesText, axisText, axisValue, without } from "../text/axes";
import { counted, none, times, whole } from "../text/format";
import { go, type View } from "../view";
import {
  type Contest,
  clearWinnerOf,
  geometricMean,
  type Row,
  resultOf,
  speedUp,
  winOf,
  worthCharting,
} from "./contest";
import { leadsText } from "./leads";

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

export function Summary(contest: Contest) {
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

interface BySizeProps extends Contest {
  view: View;
  size: string;
  sizes: string[];
  display: DisplayName;
  /** Whether the table has other rows to chart. */
  choice: boolean;
  trendLink: (row: Row) => string;
}

export function BySize(props: BySizeProps) {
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
      title={`${displaysOf(reference, props.measure)[display].label} against ${size}`}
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
