/* Commits form a forest, since shallow clones tell only pieces of the history. In each tree, main
 * is the chain that leads to one tip; the chains are then merged by time. */
#include "server/judge/analysis/main_line.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

/* How firmly a run says that its commit is main's. In each tree the firmest claims count. */
typedef enum {
    CLAIM_NONE,
    CLAIM_NO_BRANCH, /* a detached checkout, or an imported file */
    CLAIM_MASTER,
    CLAIM_MAIN,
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

/* Some CI systems give a branch by its full reference, and some by its remote's. */
static bool is_branch(const char *given, const char *name)
{
    static const char *const prefixes[] = {"", "refs/heads/", "refs/remotes/origin/", "origin/"};

    for (size_t i = 0; i < WW_COUNT(prefixes); i++)
        if (ww_starts_with(given, prefixes[i]) && !strcmp(given + strlen(prefixes[i]), name))
            return true;
    return false;
}

static claim claim_of(const ww_stored_run *run, const char *main_branch)
{
    if (!ww_run_may_join_main(run))
        return CLAIM_NONE;
    if (!run->branch)
        return CLAIM_NO_BRANCH;
    if (is_branch(run->branch, main_branch ? main_branch : "main"))
        return CLAIM_MAIN;
    return !main_branch && is_branch(run->branch, "master") ? CLAIM_MASTER : CLAIM_NONE;
}

static void note_claims(const ww_history *history, const char *main_branch, node *nodes)
{
    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count;
         run++) {
        claim made = claim_of(run, main_branch);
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

    note_claims(history, main_branch, nodes);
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

ww_merge_base ww_find_merge_base(const ww_history *history, int64_t commit)
{
    ww_merge_base base = {commit};

    for (; base.commit && history->commits[base.commit].main.position == WW_OFF_MAIN;
         base.distance++)
        base.commit = history->commits[base.commit].parent;
    return base;
}

int64_t ww_commits_between(const ww_history *history, int64_t older, int64_t newer)
{
    const ww_main_place *from = &history->commits[older].main, *to = &history->commits[newer].main;

    if (from->position == WW_OFF_MAIN || to->position < from->position || from->piece != to->piece)
        return -1;
    return to->depth - from->depth;
}
