// The choice of device, benchmark and axis values.
import type { State } from "./api";
import { axisText } from "./format";
import { axisValue, distinct, nearestState } from "./states";
import { go, type View } from "./view";

interface SelectProps<T> {
  label: string;
  value: T;
  options: T[];
  text?: (option: T) => string;
  onPick: (option: T) => void;
}

export function Select<T>({ label, value, options, text = String, onPick }: SelectProps<T>) {
  return (
    <label>
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.indexOf(value)}
        onChange={(event) => onPick(options[event.currentTarget.selectedIndex] as T)}
      >
        {options.map((option, index) => (
          <option key={option} value={index}>
            {text(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function StatePickers(props: { view: View; state: State; states: State[] }) {
  const { view, state, states } = props;
  const siblings = states.filter((other) => other.benchmark === state.benchmark);
  const pickAmong = (choices: State[]) =>
    go({ ...view, ...nearestState(choices, state.axes), at: undefined });

  const axisPicker = (name: string) => {
    const values = siblings.map((other) => axisValue(other.axes, name));
    const given = distinct(values.filter((value) => value !== undefined));
    return (
      <Select
        key={name}
        label={name}
        value={axisValue(state.axes, name)}
        options={values.includes(undefined) ? [undefined, ...given] : given}
        text={(value) => (value === undefined ? "(none)" : axisText(value))}
        onPick={(value) => pickAmong(siblings.filter((_, index) => values[index] === value))}
      />
    );
  };

  return (
    <>
      <Select
        label="Benchmark"
        value={state.benchmark}
        options={distinct(states.map((other) => other.benchmark))}
        onPick={(benchmark) => pickAmong(states.filter((other) => other.benchmark === benchmark))}
      />
      {distinct(siblings.flatMap((other) => Object.keys(other.axes))).map(axisPicker)}
    </>
  );
}
