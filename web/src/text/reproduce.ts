// The one command that measures a pair of results again. It stops at the first error, and builds in
// temporary worktrees, so that the reader's checkout stays as it is.
import type { Change, FullResult, Pair, State } from "../api/types";
import { type Invocation, invocationOf, isShellLine } from "./invocation";
import { commandLine, quoted } from "./shell";

export const usualBuild = "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build -j";

export interface Recipe extends Invocation {
  /** A line for the shell, run at the top of a worktree. */
  program: string;
  /** Whether `program` is only a guess at where the build puts it. */
  guessed: boolean;
  /** The options of the earlier result, if they were others. */
  oldOptions?: string[];
  explanation: string;
  command: (build: string, program: string) => string;
}

/**
 * A program outside the worktrees would be the same one at both commits, and no change would ever
 * show. So its path is taken to begin at its innermost build folder.
 */
function withinWorktree(path: string): string {
  if (/^(?!\/|~|\.\.\/).*\//.test(path)) return path;
  return /.*\/([^/]*build[^/]*\/.*)/.exec(path)?.[1] ?? `build/${path.split("/").pop()}`;
}

function locate(invocation: Invocation, result: FullResult) {
  const { program, words } = invocation;
  if (!program) return { program: "BENCHMARK", words, guessed: true };
  if (isShellLine(result)) return { program, words, guessed: false };
  const inside = withinWorktree(program);
  // Other files of that checkout, such as its tunings, must come from each commit too.
  const top = program.endsWith(`/${inside}`) ? program.slice(0, -inside.length) : "";
  const relative = (word: string) =>
    top.length > 1 && word.replace(/^--[^=]*=/, "").startsWith(top) ? word.replace(top, "") : word;
  return { program: quoted(inside), words: words.map(relative), guessed: inside !== program };
}

const isCommitted = ({ commit, dirty }: FullResult) => commit !== "unknown" && !dirty;
const hashOf = ({ commit }: FullResult) =>
  quoted(commit.replace(/^([0-9a-f]{12})[0-9a-f]+$/, "$1"));

type Way = Pick<Recipe, "explanation" | "command">;

function measureOnce(result: FullResult, words: string[]): Way {
  const measure = (build: string, program: string) =>
    `sh -c ${quoted(build)} && ${program} ${commandLine(...words)}`.trim();
  if (!isCommitted(result))
    return { explanation: "This builds and measures your checkout as it is.", command: measure };
  const open = `tree=$(mktemp -d) && git worktree add --detach "$tree" ${hashOf(result)}`;
  const close = `trap 'git worktree remove --force "$tree"' EXIT`;
  return {
    explanation: "This builds the commit in a temporary worktree and measures it.",
    command: (build, program) =>
      `(${open} && ${close} && (cd "$tree" && ${measure(build, program)}))`,
  };
}

function compare(before: FullResult, after: FullResult, { reshaping, words }: Invocation): Way {
  // That makes a commit of the edits without touching them or the list of stashes.
  const edited = after.dirty ? '"$(git stash create)"' : hashOf(after);
  const sides = after.dirty ? "the commit and your uncommitted changes" : "both commits";
  return {
    explanation: `This builds ${sides} in temporary worktrees and compares them.`,
    command: (build, program) =>
      `warpwatch ab ${commandLine(...reshaping, "--build", build)} --commits ${hashOf(before)} ` +
      `${edited} ${commandLine(program, ...afterDashes(words))}`,
  };
}

function bisect(change: Change, url: string, { reshaping, words }: Invocation): Way {
  const search = change.commit_count === 1 ? "" : ", and then finds the commit that made it";
  const start = ["warpwatch", "bisect", "--url", url, ...reshaping, change.id.slice(0, 12)];
  return {
    explanation: `This builds both commits in temporary worktrees and confirms the change${search}.`,
    command: (build, program) => commandLine(...start, build, program, ...afterDashes(words)),
  };
}

const afterDashes = (words: string[]) => (words.length ? ["--", ...words] : []);

/** With a `change`, the command asks the server at `url` about it. */
export function recipeFor(state: State, pair: Pair, url: string, change?: Change): Recipe {
  const { before, after } = pair;
  const rival = before && before.policy !== after.policy ? before : undefined;
  const recorded = invocationOf(state, after, rival);
  const invocation = { ...recorded, ...locate(recorded, after) };
  if (
    !before ||
    rival ||
    change?.kind === "missing" ||
    !isCommitted(before) ||
    after.commit === "unknown"
  )
    return { ...invocation, ...measureOnce(after, invocation.words) };
  const { options } = invocationOf(state, before);
  return {
    ...invocation,
    oldOptions: options.join("\0") === recorded.options.join("\0") ? undefined : options,
    ...(change ? bisect(change, url, invocation) : compare(before, after, invocation)),
  };
}
