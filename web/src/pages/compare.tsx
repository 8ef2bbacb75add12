// Any two commits.
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { get, useApi } from "../api/client";
import { Await, Notice } from "../parts/basics";
import { Comparison } from "../parts/comparison";
import { ForgeLink } from "../parts/names";
import { closeSeries, PickedSeries } from "../parts/pair";
import { useTitle } from "../session";
import { shortCommit } from "../text/format";
import { go, type View } from "../view";

const mostSuggestions = 50;

/** The newest commit that the words find. A hash, or what finds none, is for the server to judge. */
async function lookUp(search: string): Promise<string> {
  const answer = await get("commits", { search }).catch(() => undefined);
  const found = answer?.commits.map(({ commit }) => commit) ?? [];
  return found.some((commit) => commit.startsWith(search)) ? search : (found[0] ?? search);
}

/** Takes a hash, a branch, or words of a subject. */
function CommitField(props: { label: string; value: string; onInput: (value: string) => void }) {
  const { label, value, onInput } = props;
  const list = useId();
  const found = useApi("commits", { search: value, limit: mostSuggestions });
  const commits = found.data?.commits ?? [];
  const named = commits.find(({ commit }) => value && commit.startsWith(value));
  return (
    <div class="field grow">
      <label for={`${list}-input`}>{label}</label>
      <input
        id={`${list}-input`}
        list={list}
        value={value}
        required
        spellcheck={false}
        autocomplete="off"
        placeholder="hash, branch or words of the subject"
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <datalist id={list}>
        {commits.map(({ commit, subject, branch, on_main }) => (
          <option key={commit} value={shortCommit(commit)}>
            {on_main ? subject : `${subject ?? ""} (${branch})`}
          </option>
        ))}
      </datalist>
      <span>{named?.subject ?? "\u00a0"}</span>
    </div>
  );
}

function Form({ view, base, commit }: { view: View; base: string; commit: string }) {
  const [from, setFrom] = useState(shortCommit(base));
  const [to, setTo] = useState(shortCommit(commit));
  // What was not edited keeps its whole hash.
  const meant = async (typed: string) =>
    [base, commit].find((sha) => shortCommit(sha) === typed) ?? (await lookUp(typed.trim()));
  const submit = async (event: Event) => {
    event.preventDefault();
    go(view.with({ base: await meant(from), commit: await meant(to) }));
  };
  return (
    <form class="controls two-commits" onSubmit={submit}>
      <CommitField label="Base" value={from} onInput={setFrom} />
      <CommitField label="New" value={to} onInput={setTo} />
      <div class="controls">
        <button type="submit" class="primary">
          Compare
        </button>
        <a class="button" href={view.with({ base: commit, commit: base })}>
          Swap
        </a>
        {base && commit && <ForgeLink commit={commit} base={base} />}
      </div>
    </form>
  );
}

/** What the URL leaves out becomes the newest commit, and the measured one of main before it. */
export function Compare({ view }: { view: View }) {
  const newest = useApi("commits", view.get("commit") ? null : { limit: 1 });
  const name = view.get("commit") ?? newest.data?.commits[0]?.commit;
  const commit = useApi("commit", name ? { commit: name } : null);
  const base = view.get("base") ?? (commit.stale ? undefined : (commit.data?.base ?? undefined));
  const { series } = view;
  useTitle("Compare");
  useLayoutEffect(() => {
    if (base && name) go(view.with({ base, commit: name }), "replaceState");
  }, [base, name]);

  return (
    <>
      <h1 class="unseen">Compare two commits</h1>
      <Form key={`${base} ${name}`} view={view} base={base ?? ""} commit={name ?? ""} />
      <Await
        loaded={newest.error ? { ...commit, error: newest.error, retry: newest.retry } : commit}
        what="the commit"
      >
        {(data) =>
          base ? (
            <>
              {series && (
                <PickedSeries
                  series={series}
                  commit={data.commit}
                  base={base}
                  closed={view.with(closeSeries)}
                />
              )}
              <Comparison base={base} commit={data} view={view} />
            </>
          ) : (
            <Notice>Choose a base: main has no measured commit before this one.</Notice>
          )
        }
      </Await>
    </>
  );
}
