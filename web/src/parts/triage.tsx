// Acknowledging, ignoring and reopening: one change, or all of a commit's.
import { useRef, useState } from "preact/hooks";
import { Conflict, post, refresh } from "../api/client";
import type { Api, Change, Commit, Note } from "../api/types";
import { useDraft } from "../draft";
import { useSession } from "../session";
import { isWebLink } from "../text/forge";
import { counted, shortCommit } from "../text/format";
import { commandLine } from "../text/shell";
import { Commands, Notice, Panel, Problem } from "./basics";
import { TokenForm } from "./token";

type Props = { change: Change; commit?: undefined } | { commit: Commit; change?: undefined };
type Action = Api["post"]["triage"]["input"]["state"];

const actions = [
  ["acknowledged", "Acknowledge"],
  ["ignored", "Ignore"],
  ["open", "Reopen"],
] as const;

function notesOf({ change, commit }: Props): Note[] {
  if (commit) return commit.notes;
  return change.note || change.link ? [{ note: change.note, link: change.link, count: 1 }] : [];
}

/** By what the server answered, since a fixed change stays fixed whatever was asked. */
function outcomeText(action: Action, changes: Change[]): string {
  if (action === "unchanged") return `Saved for ${counted(changes.length, "change")}.`;
  const marked = changes.filter(({ state }) => state === action).length;
  const fixed = changes.length - marked;
  return [
    marked && `Marked ${counted(marked, "change")} as ${action}.`,
    fixed &&
      `${counted(fixed, "change is", "changes are")} fixed or lapsed, which triage does not alter.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function Form(props: Props) {
  const { change, commit } = props;
  const id = change?.id ?? commit?.commit;
  const [note, setNote] = useDraft(`note ${id}`);
  const [link, setLink] = useDraft(`link ${id}`);
  const [outcome, setOutcome] = useState<{ status?: string; error?: string }>({});
  const edited = note !== undefined || link !== undefined;
  // An edit replaces what was on the page when it began, and nothing that has arrived since.
  const seen = useRef<Note[] | undefined>(undefined);
  if (!edited) seen.current = notesOf(props);

  const send = async (state: Action) => {
    const shown = (seen.current ?? notesOf(props)).flatMap((old) => [old.note, old.link]);
    const replaces = ["", ...shown.filter((text) => text !== null)];
    const target = change ? { ids: [change.id] } : { commit: id };
    setOutcome({ status: "Saving…" });
    try {
      const { changes } = await post("triage", { ...target, state, note, link, replaces });
      setOutcome({ status: outcomeText(state, changes) });
      setNote(undefined);
      setLink(undefined);
    } catch (error) {
      const conflict = "someone has just written the note above. Save again to replace it.";
      if (error instanceof Conflict) seen.current = undefined;
      setOutcome({ error: error instanceof Conflict ? conflict : (error as Error).message });
    }
    refresh();
  };

  // A commit's fields start empty, so emptying one again is no edit and must remove nothing.
  const edit = (set: typeof setNote, old?: string | null) => (event: Event) => {
    const { value } = event.currentTarget as HTMLInputElement;
    set(value === (old ?? "") ? undefined : value);
  };
  const offered = actions.filter(([state]) => change?.state !== state && !change?.fixed_commit);

  return (
    <div class="stack">
      <label class="field">
        <span>Note</span>
        <input value={note ?? change?.note ?? ""} onInput={edit(setNote, change?.note)} />
      </label>
      <label class="field">
        <span>Link</span>
        <input
          type="url"
          placeholder="https://"
          value={link ?? change?.link ?? ""}
          onInput={edit(setLink, change?.link)}
        />
      </label>
      {Boolean(commit?.notes.length) && (
        <p class="hint">A new note or link replaces those above. An empty field keeps them.</p>
      )}
      <div class="controls">
        {offered.map(([state, label]) => (
          <button key={state} type="button" onClick={() => send(state)}>
            {label}
          </button>
        ))}
        <button type="button" disabled={!edited} onClick={() => send("unchanged")}>
          Save note
        </button>
      </div>
      {outcome.status && <Notice>{outcome.status}</Notice>}
      {outcome.error && <Problem>Cannot save it: {outcome.error}</Problem>}
    </div>
  );
}

function Quote({ note, link, count }: Omit<Note, "count"> & { count?: number }) {
  return (
    <blockquote>
      {note && <p>{note}</p>}
      {link && (
        <p>
          {isWebLink(link) ? (
            <a href={link} target="_blank" rel="noreferrer">
              {link}
            </a>
          ) : (
            link
          )}
        </p>
      )}
      {count && <p class="hint">on {counted(count, "change")}</p>}
    </blockquote>
  );
}

export function Triage(props: Props) {
  const { server, project } = useSession();
  const { change, commit } = props;
  const target = change ? [change.id.slice(0, 8)] : ["--commit", shortCommit(commit.commit)];
  const command = ["warpwatch", "triage", "acknowledge", "--db", project.database, ...target];
  return (
    <Panel title={change ? "Triage" : "Triage all its changes"}>
      {notesOf(props).map(({ note, link, count }) => (
        <Quote key={`${note} ${link}`} note={note} link={link} count={commit && count} />
      ))}
      {change?.triaged_by && <p class="muted">By {change.triaged_by}.</p>}
      {server.rights.includes("triage") ? (
        <Form {...props} />
      ) : server.writable ? (
        <>
          <p class="muted">Acknowledging or ignoring needs a token with the right to triage.</p>
          <TokenForm wanted="triage" />
        </>
      ) : (
        <>
          <p class="muted">
            This server has no token, so it is read-only. In the folder of its database, run:
          </p>
          <Commands text={commandLine(...command)} />
        </>
      )}
    </Panel>
  );
}
