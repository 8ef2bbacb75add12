import type { Measure } from "../api/types";
import { type MetricName, metricsOver } from "../charts/metrics";
import { go, type View } from "../view";
import { Segments } from "./basics";

/** Shows nothing where there is no choice. */
export function MetricPicker(props: {
  view: View;
  value: MetricName;
  offered: MetricName[];
  measure?: Measure;
}) {
  const { view, value, offered, measure } = props;
  if (offered.length < 2) return null;
  return (
    <Segments
      label="Show"
      value={value}
      options={offered.map((name) => [name, metricsOver("", measure)[name].label])}
      onChange={(metric) => go(view.with({ metric }))}
    />
  );
}
