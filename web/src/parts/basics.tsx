// The small pieces that every page is made of.
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { type Loaded, Outage, outages, refresh } from "../api/client";
import { useCell } from "../cell";

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: PanelProps) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Notice({ children }: { children: ComponentChildren }) {
  return (
    <p class="notice" role="status">
      {children}
    </p>
  );
}

export function Problem({ children }: { children: ComponentChildren }) {
  return (
    <p class="notice problem" role="alert">
      {children}
    </p>
  );
}

interface AwaitProps<T> {
  loaded: Loaded<T>;
  /** Completes "Cannot load". */
  what: string;
  children: (data: T) => ComponentChildren;
}

/** What was there stays, dimmed, until the next answer is in. A refresh that fails leaves it too. */
export function Await<T>({ loaded, what, children }: AwaitProps<T>) {
  const { data, error, stale } = loaded;
  const usable = data !== undefined && !(error && stale);
  return (
    <div class="await" aria-busy={stale && !error}>
      {error instanceof Outage && !usable && <p class="muted">Cannot load {what}.</p>}
      {error && !(error instanceof Outage) && (
        <Problem>
          Cannot load {what}: {error.message}
        </Problem>
      )}
      {usable ? children(data) : !error && <p class="loading">Loading {what}…</p>}
    </div>
  );
}

/** One message for the whole page, however many of its requests have failed. */
export function OutageBanner() {
  const [outage] = useCell(outages);
  if (!outage) return null;
  return (
    <div class="outage">
      <Problem>
        This page is not up to date: {outage.message}.{" "}
        <button type="button" onClick={refresh}>
          Try again
        </button>
      </Problem>
    </div>
  );
}

export type Option = readonly [value: string, label: string];

interface ChoiceProps {
  label: string;
  value: string;
  options: readonly Option[];
  onChange: (value: string) => void;
}

export const asOption = (value: string): Option => [value, value];

/** A value that came with a link is shown even if it is not on offer. */
export function Select({ label, value, options, onChange }: ChoiceProps) {
  const id = useId();
  const all = options.some(([known]) => known === value) ? options : [asOption(value), ...options];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([known, text]) => (
          <option key={known} value={known}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments({ label, value, options, onChange }: ChoiceProps) {
  return (
    <fieldset class="field segments">
      <legend>{label}</legend>
      {options.map(([known, text]) => (
        <button
          key={known}
          type="button"
          aria-pressed={known === value}
          onClick={() => onChange(known)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

const typingPause = 200;

/** Reports what was typed after a pause. The key / jumps to it. */
export function Search(props: { value: string; hint: string; onChange: (value: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const latest = useRef(props);
  latest.current = props;
  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(() => {
      latest.current.onChange(typed);
      setTyped((now) => (now === typed ? undefined : now));
    }, typingPause);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label class="field search">
      <span>Search</span>
      <input
        type="search"
        placeholder={props.hint}
        value={typed ?? props.value}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </label>
  );
}

/** Scrolls sideways where it must, also by keyboard. A tall one scrolls under its head. */
export function Table({
  label,
  tall,
  children,
}: {
  label: string;
  tall?: boolean;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls needs the focus
    <section class={tall ? "scroll tall" : "scroll"} tabIndex={0} aria-label={`Table of ${label}`}>
      <table>{children}</table>
    </section>
  );
}

/** A name that begins with ">" heads a column of numbers. */
export function Heads({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name) => (
          <th key={name} scope="col" class={name.startsWith(">") ? "number" : undefined}>
            {name.replace(/^>/, "")}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function Commands({ text }: { text: string }) {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState<string>();
  // The clipboard is only for pages that came over TLS or from localhost.
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      if (block.current) getSelection()?.selectAllChildren(block.current);
    }
  };
  return (
    <div class="commands">
      <pre ref={block}>
        {text.split("\n").map((line) => (
          <span>
            {line.split(" ").map((word, index) => [index > 0 && " ", <span>{word}</span>])}
          </span>
        ))}
      </pre>
      <button type="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
