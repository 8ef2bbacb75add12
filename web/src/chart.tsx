// A trend chart. uPlot draws the lines; the marks and the tooltip are elements laid over it.
import { useEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import type { Change, Point } from "./api";
import { ChangeMark, changeText } from "./changes";
import { inUnit, moment } from "./format";
import { PointTitle, PolicyName } from "./parts";
import { createPlot, type PlotContent, plotSize } from "./plot";

interface ChartProps {
  content: PlotContent;
  changes: Change[];
  selected: number;
  onSelect: (index: number) => void;
}

/** Converts to CSS pixels from the corner of the chart. */
interface Geometry {
  x: (index: number) => number;
  y: (value: number) => number;
  top: number;
  width: number;
  height: number;
}

/** In pixels below the line, since a step and an outpaced default often share their commit. */
const markOffsets = { step: -15, failure: 0, outpaced: 15 };

function geometryOf(plot: uPlot): Geometry {
  const { offsetLeft, offsetTop, offsetHeight } = plot.over;
  return {
    x: (index) => offsetLeft + plot.valToPos(index, "x"),
    y: (value) => offsetTop + plot.valToPos(value, "y"),
    top: offsetTop,
    width: plot.width,
    height: offsetHeight,
  };
}

function useDarkScheme(): boolean {
  const [query] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [dark, setDark] = useState(query.matches);
  useEffect(() => {
    const follow = () => setDark(query.matches);
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, [query]);
  return dark;
}

function usePlot(content: PlotContent, onSelect: (index: number) => void) {
  const host = useRef<HTMLDivElement>(null);
  const select = useRef(onSelect);
  const [drawn, setDrawn] = useState<{ content: PlotContent; geometry: Geometry }>();
  const [hovered, setHovered] = useState<number | null>(null);
  const dark = useDarkScheme(); // a canvas does not follow CSS, so it is drawn again
  select.current = onSelect;

  useEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    const plot = createPlot(element, content, {
      draw: [(self) => setDrawn({ content, geometry: geometryOf(self) })],
      setCursor: [(self) => setHovered(self.cursor.idx ?? null)],
    });
    plot.over.addEventListener("click", (event) =>
      select.current(plot.posToIdx(event.clientX - plot.over.getBoundingClientRect().left)),
    );
    const observer = new ResizeObserver(() => plot.setSize(plotSize(element)));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [content, dark]);

  return { host, hovered, geometry: drawn?.content === content ? drawn.geometry : undefined };
}

function isAt(change: Change, point: Point): boolean {
  return point.on_main && point.commit === change.commit;
}

function Strips({ content, selected, geometry }: ChartProps & { geometry: Geometry }) {
  const { x, top, height } = geometry;
  const count = content.points.length;
  const firstOff = content.points.findIndex((point) => !point.on_main);
  const box = (left: number, width: number) => ({
    left: `${left}px`,
    width: `${width}px`,
    top: `${top}px`,
    height: `${height}px`,
  });
  return (
    <>
      {firstOff >= 0 && (
        <div class="strip" style={box(x(firstOff - 0.5), x(count) - x(firstOff))} />
      )}
      {count > 1 && <div class="selection" style={box(x(selected), 0)} />}
    </>
  );
}

function Marks({ content, changes, geometry }: ChartProps & { geometry: Geometry }) {
  const { points, lines, metric, unit } = content;
  const marks = changes.map((change) => {
    const index = points.findIndex((point) => isAt(change, point));
    const results = lines.find((line) => line.policy === change.policy)?.results;
    if (!results?.[index]) return null;
    // A failure has no value, so its mark goes where the line broke off.
    const values = results.slice(0, index + 1).map((result) => result && metric.of(result));
    const value = values.filter((one) => one !== null).at(-1);
    const y = value ? geometry.y(value / unit.size) : geometry.top + geometry.height / 2;
    const style = { left: `${geometry.x(index)}px`, top: `${y + markOffsets[change.kind]}px` };
    return (
      <span key={change.id} class="placed" style={style}>
        <ChangeMark change={change} />
      </span>
    );
  });
  return <>{marks}</>;
}

function Tooltip(props: ChartProps & { geometry: Geometry; index: number }) {
  const { content, changes, geometry, index } = props;
  const point = content.points[index];
  if (!point) return null;
  const x = geometry.x(index);
  const style =
    x < geometry.width / 2
      ? { left: `${x + 14}px`, maxWidth: `${geometry.width - x - 14}px` }
      : { right: `${geometry.width - x + 14}px`, maxWidth: `${x - 14}px` };
  const row = (line: (typeof content.lines)[number]) => {
    const result = line.results[index];
    const value = result ? content.metric.of(result) : null;
    return (
      result && (
        <div key={line.policy} class="row">
          <PolicyName line={line} />
          <span class="number">{value === null ? result.status : inUnit(value, content.unit)}</span>
        </div>
      )
    );
  };
  return (
    <div class="tooltip" role="tooltip" style={style}>
      <p>
        <PointTitle point={point} />
      </p>
      <p class="muted">measured {moment(point.started_at)}</p>
      {content.lines.map(row)}
      {changes
        .filter((change) => isAt(change, point))
        .map((change) => (
          <p key={change.id}>
            <ChangeMark change={change} /> {change.policy}: {changeText(change)}
          </p>
        ))}
    </div>
  );
}

export function Chart(props: ChartProps) {
  const { host, hovered, geometry } = usePlot(props.content, props.onSelect);
  const label = `${props.content.metric.label} of each policy by commit`;
  return (
    <div class="chart">
      {geometry && <Strips {...props} geometry={geometry} />}
      <div class="plot" ref={host} role="img" aria-label={label} />
      {geometry && <Marks {...props} geometry={geometry} />}
      {geometry && hovered !== null && <Tooltip {...props} geometry={geometry} index={hovered} />}
    </div>
  );
}
