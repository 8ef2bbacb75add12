// Any two commits.
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { after, useApi } from "../api/client";
import type { ListedCommit } from "../api/types";
import { Await, Notice, Panel } from "../parts/basics";
import { Comparison } from "../parts/comparison";
import { ForgeLink } from "../parts/names";
import { closeSeries, PickedSeries } from "../parts/pair";
import { useTitle } from "../session";
import { age, shortCommit } from "../text/format";
import { go, type View } from "../view";

const mostChoices = 20;

type Side = "base" | "commit";
const labels = { base: "Base", commit: "New" };

const describe = ({ subject, branch, on_main }: ListedCommit) =>
  [subject, !on_main && `(${branch})`].filter(Boolean).join(" ");

/** The server says which commits a name can mean. Only if that is one is it taken unasked. */
function useNamed(name: string | undefined) {
  const loaded = useApi("commits", name ? { name, limit: mostChoices } : null);
  const commits = loaded.stale ? undefined : loaded.data?.commits;
  return { loaded, commits, only: commits?.length === 1 ? commits[0] : undefined };
}

function CommitField(props: { side: Side; value: string; onInput: (value: string) => void }) {
  const { side, value, onInput } = props;
  const list = useId();
  const { only } = useNamed(value.trim());
  const found = useApi("commits", { search: value, limit: mostChoices });
  return (
    <div class="field grow">
      <label for={`${list}-input`}>{labels[side]}</label>
      <input
        id={`${list}-input`}
        list={list}
        value={value}
        required
        spellcheck={false}
        autocomplete="off"
        placeholder="hash, branch or #pull-request"
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <datalist id={list}>
        {found.data?.commits.map((commit) => (
          <option key={commit.commit} value={shortCommit(commit.commit)}>
            {describe(commit)}
          </option>
        ))}
      </datalist>
      <span>{(only && describe(only)) || "\u00a0"}</span>
    </div>
  );
}

function Form({ view, base, commit }: { view: View; base: string; commit: string }) {
  const [from, setFrom] = useState(shortCommit(base));
  const [to, setTo] = useState(shortCommit(commit));
  // What was not edited keeps its whole hash.
  const meant = (typed: string) =>
    [base, commit].find((sha) => shortCommit(sha) === typed) ?? typed.trim();
  const submit = (event: Event) => {
    event.preventDefault();
    go(view.with({ base: meant(from), commit: meant(to) }));
  };
  return (
    <form class="controls two-commits" onSubmit={submit}>
      <CommitField side="base" value={from} onInput={setFrom} />
      <CommitField side="commit" value={to} onInput={setTo} />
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

/** For a name that means several commits, or none. Then those that mention it are offered. */
function Choice({ view, side, named }: { view: View; side: Side; named?: ListedCommit[] }) {
  const name = view.get(side);
  const similar = useApi(
    "commits",
    named?.length === 0 ? { search: name, limit: mostChoices } : null,
  );
  if (!named || named.length === 1) return null;
  const choices = named.length ? named : (similar.data?.commits ?? []);
  return (
    <Panel title={`Which commit is “${name}”?`}>
      <p>
        {named.length
          ? "Several commits fit that name."
          : "No measured commit, branch or pull request has that name."}
        {!named.length && choices.length > 0 && " These commits mention it."}
      </p>
      <ul class="links">
        {choices.map((commit) => (
          <li key={commit.commit}>
            <a href={view.with({ [side]: commit.commit })}>
              <code>{shortCommit(commit.commit)}</code> {describe(commit)}{" "}
              <span class="muted">{age(commit.time)}</span>
            </a>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/**
 * What the URL leaves out becomes the newest commit, and the measured one of main before it. Names
 * in the URL become hashes, so that a link goes on showing the same comparison.
 */
export function Compare({ view }: { view: View }) {
  const newest = useApi("commits", view.get("commit") ? null : { limit: 1 });
  const [from, to] = [useNamed(view.get("base")), useNamed(view.get("commit"))];
  const sha = (view.get("commit") ? to.only : newest.data?.commits[0])?.commit;
  const commit = useApi("commit", sha ? { commit: sha } : null);
  const previous = commit.stale ? undefined : (commit.data?.base ?? undefined);
  const base = view.get("base") ? from.only?.commit : previous;
  const unclear = [from, to].some(({ commits, only }) => commits && !only);
  const { series } = view;
  useTitle("Compare");
  useLayoutEffect(() => {
    if (base && sha) go(view.with({ base, commit: sha }), "replaceState");
  }, [base, sha, view]);

  const names = { base: view.get("base") ?? "", commit: view.get("commit") ?? sha ?? "" };
  const loaded = after(newest, after(from.loaded, after(to.loaded, commit)));
  return (
    <>
      <h1 class="unseen">Compare two commits</h1>
      <Form key={JSON.stringify(names)} view={view} {...names} />
      <Choice view={view} side="base" named={from.commits} />
      <Choice view={view} side="commit" named={to.commits} />
      {!unclear && (
        <Await loaded={loaded.stale ? { ...loaded, data: undefined } : loaded} what="the commits">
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
      )}
    </>
  );
}
