/* Commits form a forest, since shallow clones tell only pieces of the history. In each tree, main
 * is the chain that leads to one tip; the chains are then merged by time. */
#include "server/judge/analysis/main_line.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"

/* How firmly a run says that its commit is main's. In each tree the firmest claims count. */
typedef enum {
    CLAIM_NONE,
    CLAIM_NO_BRANCH, /* a detached checkout, or an imported file */
    CLAIM_MASTER,
    CLAIM_MAIN,    /* or a branch that was the default when it was measured */
    CLAIM_DEFAULT, /* the setting's branch, or else the repository's default one */
} claim;

typedef struct {
    claim claim;
    const char *first_run; /* the start of the earliest run that makes the claim */
    claim claim_above;     /* the firmest among its descendants */
    int64_t root;
    int64_t tip; /* for a root: that of its tree */
} node;

/* A commit on the chain to a tip, with all that orders it. */
typedef struct {
    int64_t commit, root, depth;
    const char *time; /* never later than that of a descendant */
    const char *tip_run, *tip_sha;
} chain_link;

typedef struct {
    chain_link *at;
    size_t count;
} chain_links;

bool ww_run_may_join_main(const ww_stored_run *run)
{
    return run->commit && !run->dirty && !run->pull_request && !run->excluded;
}

/* Some CI systems give a branch by its full reference, and some by its remote's. Where people type
 * it, it may have capitals or spaces around it. */
static bool is_branch(const char *given, const char *name)
{
    static const char *const prefixes[] = {"", "refs/heads/", "refs/remotes/origin/", "origin/"};
    char *bare = ww_trimmed(given, strlen(given));
    bool same = false;

    for (size_t i = 0; i < WW_COUNT(prefixes) && !same; i++)
        same = ww_starts_with(bare, prefixes[i]) && !strcasecmp(bare + strlen(prefixes[i]), name);
    free(bare);
    return same;
}

/* The names of main; NULL for what is not known. */
typedef struct {
    const char *chosen;     /* by the setting */
    const char *by_default; /* the repository's default, as the newest run on that branch knew it */
} main_names;

static main_names names_of(const ww_history *history, const char *main_branch)
{
    const ww_stored_run *newest = NULL;

    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count; run++)
        if (ww_run_may_join_main(run) && run->branch && run->default_branch &&
            (!newest || strcmp(run->started_at, newest->started_at) >= 0) &&
            is_branch(run->branch, run->default_branch))
            newest = run;
    return (main_names){main_branch, newest ? newest->default_branch : NULL};
}

static claim claim_of(const ww_stored_run *run, main_names names)
{
    if (!ww_run_may_join_main(run))
        return CLAIM_NONE;
    /* A run that knew the default branch, and names no branch, was not found on it. */
    if (!run->branch)
        return names.by_default && run->default_branch ? CLAIM_NONE : CLAIM_NO_BRANCH;
    if (names.chosen)
        return is_branch(run->branch, names.chosen) ? CLAIM_DEFAULT : CLAIM_NONE;
    if (names.by_default && is_branch(run->branch, names.by_default))
        return CLAIM_DEFAULT;
    if (names.by_default && run->default_branch)
        return is_branch(run->branch, run->default_branch) ? CLAIM_MAIN : CLAIM_NONE;
    return is_branch(run->branch, "main")     ? CLAIM_MAIN
           : is_branch(run->branch, "master") ? CLAIM_MASTER
                                              : CLAIM_NONE;
}

static void note_claims(const ww_history *history, main_names names, node *nodes)
{
    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count;
         run++) {
        claim made = claim_of(run, names);
        node *commit = &nodes[run->commit];

        if (made > commit->claim ||
            (made && made == commit->claim && strcmp(run->started_at, commit->first_run) < 0)) {
            commit->claim = made;
            commit->first_run = run->started_at;
        }
        for (int64_t id = history->commits[run->commit].parent; id && nodes[id].claim_above < made;
             id = history->commits[id].parent)
            nodes[id].claim_above = made;
    }
}

static int64_t find_root(const ww_history *history, node *nodes, int64_t commit)
{
    int64_t top = commit;

    while (!nodes[top].root && history->commits[top].parent)
        top = history->commits[top].parent;
    int64_t root = nodes[top].root ? nodes[top].root : top;
    for (int64_t id = commit; id && !nodes[id].root; id = history->commits[id].parent)
        nodes[id].root = root;
    return root;
}

/* Two tips mean a force-push, and the one that was first measured later is what it left. Rerunning
 * an old job does not bring a dropped commit back. */
static bool is_better_tip(const ww_history *history, const node *nodes, int64_t id, int64_t other)
{
    const ww_stored_commit *a = &history->commits[id], *b = &history->commits[other];

    if (nodes[id].claim != nodes[other].claim)
        return nodes[id].claim > nodes[other].claim;
    int order = strcmp(nodes[id].first_run, nodes[other].first_run);
    if (!order)
        order = strcmp(a->time ? a->time : "", b->time ? b->time : "");
    return (order ? order : strcmp(a->sha, b->sha)) > 0;
}

static void choose_tips(const ww_history *history, node *nodes)
{
    for (int64_t id = 1; id < history->commit_count; id++) {
        if (nodes[id].claim <= nodes[id].claim_above)
            continue;
        node *root = &nodes[find_root(history, nodes, id)];
        if (!root->tip || is_better_tip(history, nodes, id, root->tip))
            root->tip = id;
    }
}

static void add_chain(const ww_history *history, const node *nodes, int64_t root, chain_links *line)
{
    int64_t tip = nodes[root].tip, depth = 0;
    const char *time = NULL;

    for (int64_t id = tip; id; id = history->commits[id].parent)
        depth++;
    for (int64_t id = tip; id; id = history->commits[id].parent) {
        const char *own =
            history->commits[id].time ? history->commits[id].time : nodes[id].first_run;

        if (own && (!time || strcmp(own, time) < 0))
            time = own;
        *WW_PUSH(line) =
            (chain_link){id, root, --depth, time, nodes[tip].first_run, history->commits[tip].sha};
    }
}

static int oldest_first(const void *left, const void *right)
{
    const chain_link *a = left, *b = right;
    int order = strcmp(a->time, b->time);

    if (!order)
        order = strcmp(a->tip_run, b->tip_run);
    if (!order)
        order = strcmp(a->tip_sha, b->tip_sha);
    return order ? order : (a->depth > b->depth) - (a->depth < b->depth);
}

ww_main_place *ww_order_main(const ww_history *history, const char *main_branch)
{
    ww_main_place *places = ww_alloc((size_t)history->commit_count, sizeof *places);
    node *nodes = ww_alloc((size_t)history->commit_count, sizeof *nodes);
    chain_links line = {0};

    note_claims(history, names_of(history, main_branch), nodes);
    choose_tips(history, nodes);
    for (int64_t id = 0; id < history->commit_count; id++) {
        places[id].position = WW_OFF_MAIN;
        if (nodes[id].tip)
            add_chain(history, nodes, id, &line);
    }
    if (line.count)
        qsort(line.at, line.count, sizeof *line.at, oldest_first);
    for (size_t i = 0; i < line.count; i++)
        places[line.at[i].commit] = (ww_main_place){(int64_t)i, line.at[i].root, line.at[i].depth};
    free(line.at);
    free(nodes);
    return places;
}

ww_ids ww_find_dropped_runs(const ww_history *history, const char *main_branch)
{
    ww_main_place *places = ww_order_main(history, main_branch);
    main_names names = names_of(history, main_branch);
    const char *first_named = NULL;
    ww_ids dropped = {0};

    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count; run++)
        if (claim_of(run, names) > CLAIM_NO_BRANCH &&
            (!first_named || strcmp(run->started_at, first_named) < 0))
            first_named = run->started_at;
    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *run = &history->runs[id];
        claim made = claim_of(run, names);
        /* A run without a branch was taken for main's only until some run named that branch. */
        bool counted = made > CLAIM_NO_BRANCH ||
                       (made && (!first_named || strcmp(run->started_at, first_named) < 0));

        if (counted && places[run->commit].position == WW_OFF_MAIN)
            *WW_PUSH(&dropped) = id;
    }
    free(places);
    return dropped;
}

ww_fork_point ww_find_fork_point(const ww_history *history, int64_t commit)
{
    ww_fork_point fork = {commit};

    for (; fork.commit && history->commits[fork.commit].main.position == WW_OFF_MAIN;
         fork.distance++)
        fork.commit = history->commits[fork.commit].parent;
    return fork;
}

/* Whether the commit was measured on the device of `pull`, as part of the branch that this pull
 * request goes to. Without a merge base, the commits of its own branch lie on the way there. */
static bool is_measured_target(const ww_history *history, int64_t commit, const ww_stored_run *pull)
{
    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count; run++)
        if (run->commit == commit && run->device == pull->device && ww_run_may_join_main(run) &&
            (pull->base || (run->branch && pull->branch && strcmp(run->branch, pull->branch))))
            return true;
    return false;
}

int64_t ww_find_base(const ww_history *history, const ww_stored_run *run)
{
    const ww_stored_commit *commits = history->commits;

    for (int64_t id = run->base ? run->base : run->parent;
         run->pull_request && id && commits[id].main.position == WW_OFF_MAIN;
         id = commits[id].parent)
        if (is_measured_target(history, id, run))
            return id;
    int64_t forked =
        ww_find_fork_point(history, run->pull_request ? run->parent : run->commit).commit;
    int64_t merged = ww_find_fork_point(history, run->base).commit;
    return commits[merged].main.position > commits[forked].main.position ? merged : forked;
}

int64_t ww_commits_between(const ww_history *history, int64_t older, int64_t newer)
{
    const ww_main_place *from = &history->commits[older].main, *to = &history->commits[newer].main;

    if (from->position == WW_OFF_MAIN || to->position < from->position || from->piece != to->piece)
        return -1;
    return to->depth - from->depth;
}
