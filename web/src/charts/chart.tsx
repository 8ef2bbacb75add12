// A picture that answers to the mouse, to touch and to the keyboard.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { useCell } from "../cell";
import { theme } from "../theme";
import { type Mark, Marks } from "./marks";
import { draw, type Line, type Picture } from "./plot";

interface Props {
  /** Its identity decides when the canvas is drawn again. */
  picture: Picture;
  label: string;
  marks?: Mark[];
  /** Why there is no line, if there is none. */
  blank?: string;
  tooltip: (index: number) => ComponentChildren;
  /** What a screen reader says at an index. */
  spoken: (index: number) => string;
  /** `line` is the one nearest to the pointer. */
  onPick: (index: number, line?: Line) => void;
  onZoom?: (first: number, last: number) => void;
  /** Charts with the same key move their cursors together. */
  syncKey?: string;
}

const leastDrag = 8;

function nearestLine(plot: uPlot, { lines, unit }: Picture, index: number): Line | undefined {
  const distance = (line: Line) => {
    const reading = line.readings[index];
    if (!reading || index === line.fork) return Infinity;
    return Math.abs(plot.valToPos(reading.value / unit.size, "y") - (plot.cursor.top ?? 0));
  };
  return lines.filter((line) => line.readings[index]).sort((a, b) => distance(a) - distance(b))[0];
}

function steppedIndex(key: string, index: number, count: number): number | undefined {
  const steps = new Map([
    ["ArrowLeft", -1],
    ["ArrowRight", 1],
    ["PageUp", -10],
    ["PageDown", 10],
    ["Home", -count],
    ["End", count],
  ]);
  const step = steps.get(key);
  return step && Math.max(0, Math.min(count - 1, index + step));
}

function zoomToSelection(plot: uPlot, onZoom: Props["onZoom"]) {
  const { left, width } = plot.select;
  const [first, last] = [plot.posToIdx(left), plot.posToIdx(left + width)];
  plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  if (width >= leastDrag && last > first) onZoom?.(first, last);
}

/** uPlot knows only the mouse. The style `touch-action` leaves sideways moves to this. */
function selectByTouch(plot: uPlot) {
  let start = 0;
  const on = (type: `pointer${"down" | "move" | "up" | "cancel"}`, act: (x: number) => void) =>
    plot.over.addEventListener(type, (event) => {
      if (event.pointerType !== "touch" || !event.isPrimary) return;
      const { left, width } = plot.over.getBoundingClientRect();
      act(Math.max(0, Math.min(width, event.clientX - left)));
    });
  const select = (x: number, done: boolean) => {
    const height = plot.over.offsetHeight;
    plot.setSelect({ left: Math.min(start, x), width: Math.abs(x - start), top: 0, height }, done);
  };
  on("pointerdown", (x) => {
    start = x;
  });
  on("pointermove", (x) => select(x, false));
  on("pointerup", (x) => select(x, true));
  on("pointercancel", () => select(start, false));
}

export function Chart(props: Props) {
  const { picture, syncKey } = props;
  const holder = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const pressedAt = useRef(0);
  const touched = useRef<number | undefined>(undefined);
  /** The tick at which the keyboard left the cursor, which finds it again in the next picture. */
  const keyed = useRef<string | undefined>(undefined);
  const [drawn, setDrawn] = useState<{ plot: uPlot; picture: Picture }>();
  const [index, setIndex] = useState<number>();
  const [active, setActive] = useState(false);
  const themeName = useCell(theme);
  latest.current = props;

  useLayoutEffect(() => {
    const into = holder.current;
    if (!into) return undefined;
    const plot = draw(picture, into, {
      cursor: {
        y: false,
        points: { show: false },
        drag: {
          x: Boolean(latest.current.onZoom),
          setScale: false,
          dist: leastDrag,
          click: () => {}, // uPlot would swallow a click if the mouse slipped by a pixel
        },
        sync: syncKey
          ? { key: syncKey, filters: { pub: (type) => type === "mousemove" } }
          : undefined,
        move: (self, left, top) =>
          left < 0 ? [left, top] : [self.valToPos(picture.xs[self.posToIdx(left)] ?? 0, "x"), top],
      },
      hooks: {
        draw: [(self) => setDrawn({ plot: self, picture })],
        setCursor: [(self) => setIndex(self.cursor.idx ?? undefined)],
        setSelect: [(self) => zoomToSelection(self, latest.current.onZoom)],
      },
    });
    if (latest.current.onZoom) selectByTouch(plot);
    const observer = new ResizeObserver(() => {
      if (into.clientWidth && into.clientWidth !== plot.width)
        plot.setSize({ width: into.clientWidth, height: picture.height });
    });
    observer.observe(into);
    setIndex(undefined);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [picture, syncKey, themeName]);

  const plot = drawn?.picture === picture ? drawn.plot : undefined;
  const count = picture.xs.length;
  const pixelOf = (at: number) => plot?.valToPos(picture.xs[at] ?? 0, "x") ?? 0;
  const moveTo = (at: number) => {
    keyed.current = picture.tick(at);
    setActive(true);
    plot?.setCursor({ left: pixelOf(at), top: 0 });
  };

  useLayoutEffect(() => {
    const at = picture.xs.findIndex((_, i) => picture.tick(i) === keyed.current);
    if (plot && at >= 0) moveTo(at);
  }, [plot]);

  const rest = () => {
    keyed.current = undefined;
    setActive(false);
  };

  const zoomAround = (at: number) => {
    keyed.current = picture.tick(at);
    const reach = Math.ceil(count / 4);
    props.onZoom?.(Math.max(0, at - reach), Math.min(count - 1, at + reach));
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const next = steppedIndex(event.key, index ?? count - 1, count);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (next !== undefined) moveTo(next);
    else if (event.key === "Enter") props.onPick(index ?? count - 1);
    else if (event.key === "+") zoomAround(index ?? count - 1);
    else if (event.key === "Escape") rest();
    else return;
    event.preventDefault();
  };

  // A finger cannot hover, so its first tap shows the tooltip and its second picks.
  const onClick = (event: MouseEvent) => {
    const at = plot?.cursor.idx;
    if (!plot || at == null || !plot.over.contains(event.target as Node)) return;
    if (Math.abs(event.clientX - pressedAt.current) >= leastDrag) return;
    const firstTap = (event as PointerEvent).pointerType === "touch" && touched.current !== at;
    touched.current = at;
    if (!firstTap) props.onPick(at, nearestLine(plot, picture, at));
  };

  const showsTip = plot && active && index !== undefined && index < count;
  const tipAt = showsTip ? plot.over.offsetLeft + pixelOf(index) : 0;
  return (
    <div
      class="chart"
      role="slider"
      tabIndex={0}
      aria-label={props.label}
      aria-valuemin={0}
      aria-valuemax={count - 1}
      aria-valuenow={index ?? count - 1}
      aria-valuetext={props.spoken(Math.min(index ?? count, count - 1))}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => {
        pressedAt.current = event.clientX;
        keyed.current = undefined;
      }}
      onClick={onClick}
      onFocus={(event) => event.currentTarget.matches(":focus-visible") && moveTo(count - 1)}
      onBlur={rest}
      onMouseEnter={() => setActive(true)}
      onMouseLeave={() => setActive(false)}
    >
      <div ref={holder} class="canvas" style={{ height: `${picture.height}px` }} />
      {picture.lines.some((line) => line.readings.some(Boolean)) ? (
        <span class="unit">{picture.unit.name}</span>
      ) : (
        <p class="blank">{props.blank ?? "There is nothing to draw."}</p>
      )}
      {plot && <Marks plot={plot} picture={picture} marks={props.marks ?? []} />}
      {showsTip && <Tooltip at={tipAt}>{props.tooltip(index)}</Tooltip>}
    </div>
  );
}

/** Beside the cursor, on the side where it fits, and always within the window. */
function Tooltip({ at, children }: { at: number; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tip = box.current;
    const chart = tip?.parentElement?.getBoundingClientRect();
    if (!tip || !chart) return;
    const gap = 14;
    const most = document.documentElement.clientWidth - chart.left - tip.offsetWidth - 4;
    const wanted = at + gap <= most ? at + gap : at - gap - tip.offsetWidth;
    tip.style.left = `${Math.max(4 - chart.left, wanted)}px`;
  });
  return (
    <div ref={box} class="tooltip" role="tooltip">
      {children}
    </div>
  );
}
