// Small pieces that several parts of the page use.
import type { ComponentChildren } from "preact";
import type { Loaded, Point } from "./api";
import { shortCommit, whyOffMain } from "./format";
import type { Line } from "./lines";
import { go, linkTo, type View } from "./view";

export function Link({ to, children }: { to: View; children: ComponentChildren }) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
    scrollTo({ top: 0 });
  };
  return (
    <a href={linkTo(to)} onClick={follow}>
      {children}
    </a>
  );
}

export function Failure({ what, loaded }: { what: string; loaded: Loaded<unknown> }) {
  if (!loaded.error) return null;
  return (
    <p class="notice failure" role="alert">
      Cannot load {what}: {loaded.error}.{" "}
      <button type="button" onClick={loaded.retry}>
        Try again
      </button>
    </p>
  );
}

/** Stands in for what has not arrived. */
export function Pending(props: { what: string; loaded: Loaded<unknown> }) {
  return props.loaded.error ? <Failure {...props} /> : <p class="muted">Loading…</p>;
}

export function PolicyName({ line }: { line: Line }) {
  return (
    <span class="policy">
      <svg viewBox="0 0 20 8" aria-hidden="true" style={{ stroke: `var(${line.color})` }}>
        <path d="M0 4h20" stroke-width={line.broad ? 5 : 2.5} stroke-dasharray={line.dash.join()} />
      </svg>
      {line.policy}
    </span>
  );
}

export function PointTitle({ point }: { point: Point }) {
  return (
    <>
      <code title={point.commit}>{shortCommit(point.commit)}</code> {point.subject}{" "}
      {!point.on_main && <span class="tag">{whyOffMain(point)}</span>}
    </>
  );
}
