// Read-only SQL, with the schema at hand.
import { useEffect, useRef, useState } from "preact/hooks";
import { post, useApi } from "../api/client";
import type { Rows } from "../api/types";
import { saveDraft, useDraft } from "../draft";
import { Await, Notice, Panel, Problem, Select, Table } from "../parts/basics";
import { SqlEditor } from "../parts/sql-editor";
import { useTitle } from "../session";
import { csvOf } from "../text/csv";
import { counted, whole } from "../text/format";
import { go, linkTo, type View } from "../view";

const recipes = RECIPES;
const rowsAtOnce = 200;

interface Outcome {
  rows?: Rows;
  error?: string;
  ms?: number;
}

/** JavaScript would round an integer past 2^53, so one that may be that large stays text. */
function parseExactly(json: string): unknown {
  const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  const quoted = (token: string) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token);
  return JSON.parse(json.replace(stringOrNumber, quoted));
}

/** Runs the query in the URL. A new `attempt` runs it again. */
function useQuery(sql: string, attempt: number): Outcome | undefined {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => {
    setOutcome(undefined);
    if (!sql) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    const start = performance.now();
    post("query", { sql }, { signal, parse: parseExactly }).then(
      (rows) => signal.aborted || setOutcome({ rows, ms: performance.now() - start }),
      (error: Error) => signal.aborted || setOutcome({ error: error.message }),
    );
    return () => controller.abort();
  }, [sql, attempt]);
  return outcome;
}

function download(rows: Rows) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csvOf(rows)], { type: "text/csv" }));
  link.download = "warpwatch.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

function Value({ value }: { value: Rows["rows"][number][number] }) {
  if (value === null) return <td class="muted">NULL</td>;
  if (typeof value !== "number")
    return <td class={value.length > 48 ? "wide long" : "unbroken"}>{value}</td>;
  return <td class="number">{Number.isInteger(value) ? value : Number(value.toPrecision(7))}</td>;
}

function Results({ rows: answer, ms }: { rows: Rows; ms: number }) {
  const { columns, rows, truncated } = answer;
  const [most, setMost] = useState(rowsAtOnce);
  const numeric = (column: number) => rows.some((row) => typeof row[column] === "number");
  return (
    <Panel
      title={`${counted(rows.length, "row")} in ${whole(Math.round(ms))} ms`}
      aside={
        <button type="button" onClick={() => download(answer)}>
          Download CSV
        </button>
      }
    >
      {truncated && (
        <Notice>
          The query has more rows than one answer holds. Narrow it, or page with OFFSET.
        </Notice>
      )}
      <Table label="rows" tall>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th scope="col" class={numeric(column) ? "number" : undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, most).map((row) => (
            <tr>
              {row.map((value) => (
                <Value value={value} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {rows.length > most && (
        <button type="button" class="more" onClick={() => setMost(5 * most)}>
          Show more
        </button>
      )}
    </Panel>
  );
}

/** A click on a column types its name. */
function SchemaList({ type }: { type: (name: string) => void }) {
  const schema = useApi("schema", {});
  const plain = (comment: string) => comment.replaceAll("`", "");
  return (
    <Panel title="Schema">
      <Await loaded={schema} what="the schema">
        {({ views }) => (
          <div class="schema">
            {views.map(({ name, description, columns }) => (
              <details key={name} name="view">
                <summary>
                  <code>{name}</code>
                  <span>{plain(description)}</span>
                </summary>
                {columns.map((column) => (
                  <p key={column.name}>
                    <button
                      type="button"
                      onClick={() => type(column.name === "commit" ? '"commit"' : column.name)}
                    >
                      {column.name}
                    </button>{" "}
                    {plain(column.description)}
                  </p>
                ))}
              </details>
            ))}
          </div>
        )}
      </Await>
    </Panel>
  );
}

/** The query is the URL's fragment, which no server or proxy sees or limits. */
export function Sql({ view }: { view: View }) {
  const sql = view.fragment;
  const [draft, setText] = useDraft(`sql ${sql}`);
  const text = draft ?? (sql || (recipes[0]?.sql ?? ""));
  const [attempt, setAttempt] = useState(0);
  const area = useRef<HTMLTextAreaElement>(null);
  const outcome = useQuery(sql, attempt);
  useTitle("SQL");

  // Back returns to this entry of the history. It keeps its draft, unless that is what now runs.
  const run = (query: string) => {
    if (query === sql || (sql && query === draft)) setText(undefined);
    saveDraft(`sql ${query}`, undefined);
    if (query === sql) setAttempt(attempt + 1);
    else go(`${linkTo("sql")}#${encodeURIComponent(query)}`);
  };
  const type = (name: string) => {
    const field = area.current;
    if (!field) return;
    field.setRangeText(name, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    setText(field.value);
  };

  return (
    <div class="with-side narrow">
      <h1 class="unseen">SQL</h1>
      <div class="stack">
        <Panel title="Query">
          <SqlEditor area={area} text={text} onInput={setText} onRun={() => run(text)} />
          <div class="controls">
            <button type="button" class="primary" onClick={() => run(text)}>
              Run
            </button>
            <span class="hint grow">Ctrl+Enter runs the query, which can only read.</span>
            <Select
              label="Examples"
              value={recipes.find((recipe) => recipe.sql === text)?.sql ?? ""}
              options={[
                ["", "Choose one…"],
                ...recipes.map(({ sql, title }) => [sql, title] as const),
              ]}
              onChange={(example) => example && run(example)}
            />
          </div>
        </Panel>
        {sql && !outcome && <p class="loading">Running…</p>}
        {outcome?.error && <Problem>The query failed: {outcome.error}</Problem>}
        {outcome?.rows && <Results rows={outcome.rows} ms={outcome.ms ?? 0} />}
      </div>
      <div class="side-panels">
        <SchemaList type={type} />
      </div>
    </div>
  );
}
