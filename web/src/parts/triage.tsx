// Acknowledging, ignoring and reopening: one change, or all of a commit's.
import { useState } from "preact/hooks";
import { post, refresh } from "../api/client";
import type { Change } from "../api/types";
import { useSession } from "../session";
import { isWebLink } from "../text/forge";
import { counted, shortCommit } from "../text/format";
import { Commands, Notice, Panel, Problem } from "./basics";
import { TokenForm } from "./token";

type Props = { change: Change; commit?: undefined } | { commit: string; change?: undefined };

const actions = [
  ["acknowledged", "Acknowledge"],
  ["ignored", "Ignore"],
  ["open", "Reopen"],
] as const;

function Form({ change, commit }: Props) {
  const [note, setNote] = useState(change?.note ?? "");
  const [link, setLink] = useState(change?.link ?? "");
  const [outcome, setOutcome] = useState<{ status?: string; error?: string }>({});

  const send = (state: (typeof actions)[number][0]) => {
    // A commit's changes keep the notes that they have, unless a new one is given.
    const body = change
      ? { state, ids: [change.id], note, link }
      : { state, commit, note: note || undefined, link: link || undefined };
    setOutcome({ status: "Saving…" });
    post("triage", body).then(
      ({ changes }) => {
        setOutcome({ status: `Marked ${counted(changes.length, "change")} as ${state}.` });
        refresh();
      },
      (error: Error) => setOutcome({ error: error.message }),
    );
  };

  return (
    <div class="stack">
      <label class="field">
        <span>Note</span>
        <input value={note} onInput={(event) => setNote(event.currentTarget.value)} />
      </label>
      <label class="field">
        <span>Link</span>
        <input
          type="url"
          placeholder="https://"
          value={link}
          onInput={(event) => setLink(event.currentTarget.value)}
        />
      </label>
      <div class="controls">
        {actions.map(([state, label]) => (
          <button key={state} type="button" onClick={() => send(state)}>
            {state === change?.state ? "Save note" : label}
          </button>
        ))}
      </div>
      {outcome.status && <Notice>{outcome.status}</Notice>}
      {outcome.error && <Problem>Cannot save it: {outcome.error}</Problem>}
    </div>
  );
}

export function Triage(props: Props) {
  const { server } = useSession();
  const { change, commit } = props;
  const target = change ? change.id.slice(0, 8) : `--commit ${shortCommit(commit)}`;
  return (
    <Panel title={change ? "Triage" : "Triage all its changes"}>
      {change?.note && <blockquote>{change.note}</blockquote>}
      {change?.link && (
        <p>
          {isWebLink(change.link) ? (
            <a href={change.link} target="_blank" rel="noreferrer">
              {change.link}
            </a>
          ) : (
            change.link
          )}
        </p>
      )}
      {server.access === "write" ? (
        <Form {...props} />
      ) : server.writable ? (
        <>
          <p class="muted">Acknowledging or ignoring needs the server's token.</p>
          <TokenForm wanted="write" />
        </>
      ) : (
        <>
          <p class="muted">
            This server has no token, so it is read-only. Beside the database, run:
          </p>
          <Commands text={`warpwatch triage acknowledge ${target}`} />
        </>
      )}
    </Panel>
  );
}
