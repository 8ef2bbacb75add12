// States against policies, coloured by their speed over one of them.
import type { Result } from "../api/types";
import type { Display } from "../charts/displays";
import { read } from "../charts/displays";
import { Table } from "../parts/basics";
import { CommitLink, PolicyName } from "../parts/names";
import { axisText, axisValue } from "../text/axes";
import { flatten } from "../text/fields";
import {
  age,
  digits,
  hasFailed,
  inUnit,
  noiseText,
  none,
  signed,
  statusText,
  times,
  type Unit,
} from "../text/format";
import { go } from "../view";
import { type Contest, type Row, resultOf, speedUp, type Win, winOf } from "./contest";

interface Props extends Contest {
  axes: string[];
  display: Display;
  parameters: Record<string, object>;
  /** Of every cell, which then does not repeat it. Without it each row has its own. */
  unit?: Unit;
  /** Whether the chart beside it shows the row. */
  isCharted: (row: Row) => boolean;
  chartLink?: (row: Row) => string;
  /** Hears that a row was chosen for the chart. */
  onChart: () => void;
  trendLink: (row: Row) => string;
}

const mostOfATie = 0.05;
const separator = "\u00a0· ";

/** Each shade begins at this factor. */
const shades = [1.01, 1.1, 1.35, 2];

function shadeOf(ratio: number | undefined): string {
  const level = shades.filter((edge) => Math.max(ratio ?? 1, 1 / (ratio ?? 1)) >= edge).length;
  return level ? `${(ratio ?? 1) > 1 ? "quicker" : "slower"}-${level}` : "";
}

export function HeatKey({ reference, words }: Contest) {
  const ratios = [...shades.map((edge) => 1 / edge / 1.001).reverse(), 1, ...shades];
  return (
    <span class="heat-key">
      2× {words.slower}
      <span>
        {ratios.map((ratio) => (
          <i key={ratio} class={shadeOf(ratio)} />
        ))}
      </span>
      2× {words.faster} than {reference}
    </span>
  );
}

function Cell(props: Props & { row: Row; result?: Result }) {
  const { row, result, reference, display } = props;
  if (!result) return <td class="number muted">{none}</td>;
  if (result.status !== "ok")
    return (
      <td
        class={`number ${hasFailed(result.status) ? "size failure" : "muted"}`}
        title={statusText(result)}
      >
        {result.status}
      </td>
    );
  const ratio = speedUp(row, result.policy, reference);
  const value = (of: Result) => read(display, of, row.results)?.value;
  const unit = display.unit(Math.max(...row.results.map((other) => value(other) ?? 0)));
  const fields = flatten(props.parameters[result.params ?? ""]).map((field) => field.join(" = "));
  const relative = ratio ? `${times(ratio)} as ${props.words.fast} as ${reference}, ` : "";
  return (
    <td
      class={`number ${result.role === "ceiling" ? "muted" : shadeOf(ratio)}`}
      title={[`${relative}noise ${noiseText(result)}`, ...fields].join("\n")}
    >
      {props.unit ? digits(value(result), props.unit) : inUnit(value(result), unit)}
    </td>
  );
}

function marginText({ winner, margin, same, clear }: Win, reference: string): string {
  if (winner.policy === reference || margin === undefined) return none;
  if (same) return `is ${reference}`;
  if (clear) return signed(margin);
  return Math.abs(margin) < mostOfATie ? "a tie" : "too noisy";
}

function Winner({ row, reference }: { row: Row; reference: string }) {
  const win = winOf(row, reference);
  return (
    <>
      <td>{win ? <PolicyName {...win.winner} /> : none}</td>
      <td class={`number ${win?.clear ? "size outpaced" : "muted"}`}>
        {win ? marginText(win, reference) : none}
      </td>
    </>
  );
}

/** A name such as MinBufferSizeRatio is far wider than its values, unless it may wrap. */
const partsOf = (name: string) => name.replace(/([a-z_])([A-Z])/g, "$1\n$2").split("\n");

export function HeatMap(props: Props) {
  const { rows, axes, policies, reference, contested, chartLink, trendLink } = props;
  const onClick = (row: Row) => (event: MouseEvent) => {
    const link = (event.target as Element).closest("a");
    if (!chartLink || (link && link.getAttribute("href") !== chartLink(row))) return;
    if (!link) go(chartLink(row));
    props.onChart();
  };
  const valuesOf = (row: Row) => axes.map((name) => axisText(axisValue(row.axes, name) ?? none));
  const linked = (row: Row, text: string) =>
    chartLink ? (
      <a class="plain" href={chartLink(row)}>
        {text}
      </a>
    ) : (
      text
    );
  // A phone has one column for all the axes, which stays in view while the rest scrolls.
  const wholeState = axes.length ? "whole-state on-phone" : "whole-state";
  return (
    <Table label="states and policies" tall>
      <thead class="heat-head">
        <tr>
          <th scope="col" class={wholeState}>
            {axes.join(separator) || "State"}
          </th>
          {axes.map((name) => (
            <th key={name} scope="col" class="by-axis">
              {partsOf(name).map((word) => [word, <wbr />])}
            </th>
          ))}
          {contested && <th scope="col">Winner</th>}
          {contested && (
            <th scope="col" class="number">
              Margin
            </th>
          )}
          {policies.map((policy) => (
            <th key={policy.policy} scope="col" class="number">
              <PolicyName {...policy} />
            </th>
          ))}
          <th scope="col">
            <span class="unseen">Trend</span>
          </th>
        </tr>
      </thead>
      <tbody class={`heat ${chartLink ? "pickable" : ""}`}>
        {rows.map((row) => (
          <tr
            key={JSON.stringify(row.axes)}
            class={props.isCharted(row) ? "charted" : undefined}
            onClick={onClick(row)}
          >
            <th scope="row" class={wholeState}>
              {linked(row, valuesOf(row).join(separator) || "the only one")}
            </th>
            {valuesOf(row).map((text, index) => (
              <th key={axes[index]} scope="row" class="by-axis">
                {index ? text : linked(row, text)}
              </th>
            ))}
            {contested && <Winner row={row} reference={reference} />}
            {policies.map(({ policy }) => (
              <Cell key={policy} {...props} row={row} result={resultOf(row, policy)} />
            ))}
            <td class="number">
              {row.older_run && (
                <span class="muted" title={`Measured ${age(row.older_run.started_at)}`}>
                  from <CommitLink commit={row.older_run.commit} />{" "}
                </span>
              )}
              <a href={trendLink(row)}>trend</a>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
