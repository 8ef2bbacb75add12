import type { Measure } from "../api/types";
import { type DisplayName, displaysOf } from "../charts/displays";
import { go, type View } from "../view";
import { asOption, Segments, Select } from "./basics";

/** Which metric is shown, and in what way. Either appears only where there is a choice. */
export function MetricPicker(props: {
  view: View;
  value: DisplayName;
  offered: DisplayName[];
  measure: Measure & { metrics: string[] };
}) {
  const { view, value, offered, measure } = props;
  return (
    <>
      {measure.metrics.length > 1 && (
        <Select
          label="Metric"
          value={measure.metric}
          options={measure.metrics.map(asOption)}
          onChange={(of) => go(view.with({ of }))}
        />
      )}
      {offered.length > 1 && (
        <Segments
          label="Show"
          value={value}
          options={offered.map((name) => [name, displaysOf("", measure)[name].label])}
          onChange={(display) => go(view.with({ metric: display }))}
        />
      )}
    </>
  );
}
