// Every policy against the size of the problem, on a logarithmic axis.
import { useMemo } from "preact/hooks";
import type { Result } from "../api/types";
import { useSession } from "../session";
import { axisText, numberOf } from "../text/axes";
import { Chart } from "./chart";
import { type DisplayName, displaysOf, read } from "./displays";
import { type Line, type Picture, rangeOf } from "./plot";
import { type Policy, penFor } from "./policies";
import { Readings, readingText } from "./trend-chart";

interface Sized {
  size: string;
  results: Result[];
}

interface Props {
  axis: string;
  /** In order of size. */
  points: Sized[];
  policies: Policy[];
  display: DisplayName;
  over: string;
  onPick: (index: number) => void;
}

const valuesOf = (lines: Line[]) =>
  lines.flatMap((line) => line.readings.flatMap((r) => r?.value ?? []));

/** A ceiling far above everything else, as on a CPU, may leave the chart rather than flatten it. */
function framed(lines: Line[], policies: Policy[]): Line[] {
  const others = lines.filter((_, index) => policies[index]?.role !== "ceiling");
  const [all, rest] = [Math.max(...valuesOf(lines)), Math.max(0, ...valuesOf(others))];
  return rest && all > 4 * rest ? others : lines;
}

export function SizeChart({ axis, points, policies, display: name, over, onPick }: Props) {
  const known = useSession().project.policies;
  const display = displaysOf(over, points.flatMap(({ results }) => results)[0])[name];
  const picture = useMemo((): Picture => {
    const lines = policies.map(
      ({ policy, role }): Line => ({
        policy,
        pen: penFor(known, policy, role),
        readings: points.map(({ results }) => {
          const result = results.find((candidate) => candidate.policy === policy);
          return result && read(display, result, results);
        }),
      }),
    );
    // Times grow with the size, so only a logarithmic axis shows them all.
    const values = valuesOf(lines);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const logarithmic = name === "time" && least > 0 && most > 20 * least;
    return {
      xs: points.map(({ size }) => Math.log2(numberOf(size))),
      tick: (index) => axisText(points[index]?.size ?? ""),
      lines,
      unit: display.unit(logarithmic ? least : most),
      range: logarithmic ? [least / 1.5, most * 1.5] : rangeOf(framed(lines, policies), true),
      logarithmic,
      height: 300,
    };
  }, [JSON.stringify([points, policies]), name, over, known]);

  const place = (index: number) => `${axis}=${picture.tick(index)}`;
  const resultsAt = (index: number) => points[index]?.results ?? [];
  const unitAt = (index: number) =>
    picture.logarithmic ? display.unit(resultsAt(index)[0]?.value ?? 1) : picture.unit;
  return (
    <Chart
      picture={picture}
      label={`${display.label} of each policy, by ${axis}`}
      tooltip={(index) => (
        <div>
          <p class="subject">{place(index)}</p>
          <Readings
            results={resultsAt(index)}
            policies={policies}
            display={display}
            unit={unitAt(index)}
          />
        </div>
      )}
      spoken={(index) =>
        [
          place(index),
          ...resultsAt(index).map(
            (r, _, all) => `${r.policy} ${readingText(r, all, display, unitAt(index))}`,
          ),
        ].join("; ")
      }
      onPick={onPick}
    />
  );
}
