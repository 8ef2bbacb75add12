-- The warpwatch database: one SQLite file for each project, in WAL mode.
--
-- Query the views at the end of this file. Later versions keep their columns, but may change the
-- tables. The stock sqlite3 shell reads everything, from version 3.37 on. Durations are nanoseconds,
-- and moments are UTC text such as 2026-03-01T02:00:00Z. JSON is compact, with sorted keys, so equal
-- values are equal text. `PRAGMA application_id` marks the file as warpwatch's, and
-- `PRAGMA user_version` is the version of this schema.

-- A commit that a run measured or named as an ancestor. The runs' chains of ancestors join here into
-- one first-parent history, which never has a cycle.
CREATE TABLE git_commit (
    id        INTEGER PRIMARY KEY,
    sha       TEXT NOT NULL UNIQUE,              -- a hash, a name that a user gave, or 'unknown'
    parent_id INTEGER REFERENCES git_commit(id), -- NULL for a root, or if no run has named it
    time      TEXT,                              -- NULL until a run of this commit gives it
    subject   TEXT                               -- likewise
) STRICT;
CREATE INDEX git_commit_by_prefix ON git_commit(sha COLLATE NOCASE); -- for LIKE
CREATE INDEX git_commit_by_time ON git_commit(time);

-- A model of GPU or CPU. Its physical cards are told apart by run.card.
CREATE TABLE device (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

-- One benchmark with one value on each axis.
CREATE TABLE state (
    id         INTEGER PRIMARY KEY, -- in order of arrival, so values come as the suite lists them
    benchmark  TEXT NOT NULL, -- the name that users see: plain_name, or PROGRAM/plain_name
    plain_name TEXT NOT NULL, -- the benchmark's name in its run documents, after any rename
    axes       TEXT NOT NULL, -- a JSON object of strings
    axis_order TEXT NOT NULL, -- a JSON array of the axes' names, as its first result listed them
    UNIQUE (benchmark, axes, plain_name)
) STRICT;

-- One row for each benchmark that a program has measured, with the name that its results go under.
-- That is the plain name, so that a series continues when its program is renamed, until the name is
-- shared: two programs have measured it at one commit, or in alternation along one branch. From then
-- on the results of every program, the earlier ones too, go under PROGRAM/plain_name.
--
-- A program that has only been run with uncommitted changes never renames the main trend: where it
-- meets another at one commit, it alone gets the prefix. Excluded runs count for neither rule.
CREATE TABLE program_benchmark (
    plain_name TEXT NOT NULL,
    program    TEXT NOT NULL, -- as run.program
    benchmark  TEXT NOT NULL, -- as state.benchmark
    shared     INTEGER NOT NULL CHECK (shared IN (0, 1)), -- equal in all rows of one plain_name
    PRIMARY KEY (plain_name, program)
) STRICT, WITHOUT ROWID;

-- One metric of one state, policy name and device, along the commits.
CREATE TABLE series (
    id        INTEGER PRIMARY KEY,
    device_id INTEGER NOT NULL REFERENCES device(id),
    state_id  INTEGER NOT NULL REFERENCES state(id),
    policy    TEXT NOT NULL,
    metric    TEXT NOT NULL, -- 'time', or a key of a result's metrics
    unit      TEXT NOT NULL, -- of its first result; the later ones are converted to it
    -- Which direction is better: 'lower', 'higher' or 'none'. stated_better is what the newest run
    -- says. The analysis uses better, which is the same unless metric_direction overrides it.
    stated_better TEXT NOT NULL,
    better        TEXT NOT NULL,
    UNIQUE (device_id, state_id, policy, metric)
) STRICT;
CREATE INDEX series_by_state ON series(state_id);

-- Each distinct set of policy parameters is stored once, so equal ids mean equal parameters.
CREATE TABLE policy_params (
    id   INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- Each distinct list of what a result launched, once.
CREATE TABLE kernel_list (
    id          INTEGER PRIMARY KEY,
    hash        TEXT NOT NULL UNIQUE, -- of the JSON
    -- Equal for lists that launch the same code in the same way, whatever the kernels are called.
    -- NULL if the code of a kernel is unknown.
    fingerprint TEXT,
    json        TEXT NOT NULL
) STRICT;

-- The instructions of each kernel, once. The hash is a `code_hash` within kernel_list.json.
CREATE TABLE machine_code (
    code_hash TEXT PRIMARY KEY,
    sm        INTEGER NOT NULL, -- the architecture, such as 90
    base64    TEXT NOT NULL
) STRICT;

-- Each distinct environment (the toolkit and the libraries) is stored once.
CREATE TABLE environment (
    id   INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- One execution of a harness: one commit, one card. Together with its results it holds everything
-- in its run document. NULL stands for a key that the document left out.
CREATE TABLE run (
    id             INTEGER PRIMARY KEY,  -- in order of arrival
    uid            TEXT NOT NULL UNIQUE, -- the document's id, or else content_hash
    content_hash   TEXT NOT NULL,        -- of the document without its id
    -- This hash also leaves out the times, so that a pruned run is still recognised when its file is
    -- imported again.
    outline_hash   TEXT NOT NULL,
    started_at     TEXT NOT NULL,
    commit_id      INTEGER NOT NULL REFERENCES git_commit(id),
    commit_time    TEXT,
    commit_subject TEXT,
    -- The first of its ancestors, and how many it listed. A pull request may have been built as a
    -- merge onto this commit, so its history starts here and not at git_commit.parent_id.
    parent_id      INTEGER REFERENCES git_commit(id),
    ancestor_count INTEGER NOT NULL,
    branch         TEXT,
    pull_request   TEXT,                 -- its number or name; such a run is never in main's trend
    dirty          INTEGER NOT NULL CHECK (dirty IN (0, 1)), -- built with uncommitted changes
    device_id      INTEGER NOT NULL REFERENCES device(id),
    device_kind    TEXT,                 -- 'gpu' or 'cpu'
    card           TEXT,                 -- the UUID of the physical unit
    driver         TEXT,
    environment_id INTEGER REFERENCES environment(id),
    shard_index    INTEGER,              -- from 0
    shard_count    INTEGER,
    shard_suite    TEXT,                 -- equal for the shards of one suite
    shard_unfinished INTEGER NOT NULL CHECK (shard_unfinished IN (0, 1)), -- it ended early
    extra          TEXT,                 -- JSON: the keys that warpwatch does not know
    default_branch TEXT,                 -- the repository's, according to git or the CI
    base_id        INTEGER REFERENCES git_commit(id), -- its merge base with the target branch
    -- JSON: the keys of the document's commit that these tables cannot give back as they were
    -- written: base_commits, a sha or ancestors with a short hash, and an excluded run's ancestors.
    commit_as_written TEXT,
    program        TEXT,                 -- source.name, or else the file name in source.program
    repository     TEXT,                 -- its name, without the host and the owner
    root_sha       TEXT,                 -- the first commit of its history
    accepts        TEXT,                 -- JSON: the Warpwatch-Accept lines of its commits
    pushed_by      TEXT,                 -- the name of the token that it was pushed with
    renamed_from   TEXT,                 -- JSON: its own device and program, if a rename applies
    CHECK ((shard_index IS NULL) = (shard_count IS NULL))
) STRICT;
CREATE INDEX run_by_commit ON run(commit_id);
CREATE INDEX run_by_device ON run(device_id, started_at);
CREATE INDEX run_by_start ON run(started_at);

-- One series in one run, so a result has a row for each of its metrics. The row of its main metric,
-- which is the time if it has one, stands for the result as a whole. A result that is not 'ok' has
-- only that row. A rerun adds rows and changes none.
--
-- The statistics are in the series' unit. They are computed when the run is stored, so nothing later
-- needs the samples. They are NULL unless the status is 'ok', and a source that kept no samples may
-- have given only the mean.
CREATE TABLE result (
    series_id        INTEGER NOT NULL REFERENCES series(id),
    run_id           INTEGER NOT NULL REFERENCES run(id),
    position         INTEGER,          -- in the run, from 0; NULL except for the main metric
    -- These checks avoid IN, for which SQLite would build a table at every insert.
    status           TEXT NOT NULL CHECK (status = 'ok' OR status = 'skipped' OR status = 'wrong'
                                          OR status = 'crashed' OR status = 'timeout'),
    message          TEXT,             -- why it is not 'ok', or a caveat if it is
    role             TEXT NOT NULL CHECK (role = 'candidate' OR role = 'alternative'
                                          OR role = 'peer' OR role = 'ceiling'),
    policy_params_id INTEGER REFERENCES policy_params(id),
    code_hash        TEXT,             -- of the compiled code
    bytes            INTEGER CHECK (bytes > 0), -- read plus written by one launch
    items            INTEGER CHECK (items > 0), -- handled by one launch
    sm_clock_mhz     REAL CHECK (sm_clock_mhz > 0),
    stop_reason      TEXT,             -- the criterion that ended the sampling, or 'timeout'
    throttled_samples INTEGER CHECK (throttled_samples > 0), -- taken while the GPU was throttled
    sample_count     INTEGER CHECK (sample_count > 0),
    mean             REAL,
    median           REAL,
    min              REAL,
    stddev           REAL CHECK (stddev >= 0),
    q1               REAL,             -- the quartiles
    q3               REAL,
    -- What regression detection works on. The level is the mean of a round's samples without the
    -- worst tenth, and of several rounds the median; NULL if it never had samples. The other two
    -- are fractions of the value: the deviation of the samples, and the standard error of the
    -- level by its rounds. Each is NULL where there is only one.
    level            REAL,
    spread           REAL CHECK (spread >= 0),
    round_error      REAL CHECK (round_error >= 0),
    extra            TEXT,             -- JSON: the keys that warpwatch does not know
    metrics          TEXT,             -- JSON: that key of the result, as it was written
    kernel_list_id   INTEGER REFERENCES kernel_list(id),
    renamed_from     TEXT,             -- JSON: its own benchmark and axes, if a rename applies
    PRIMARY KEY (series_id, run_id),   -- series first: a trend is one range scan
    CHECK ((mean IS NOT NULL) = (status = 'ok'))
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX result_by_run ON result(run_id, position);
CREATE INDEX result_not_ok ON result(run_id) WHERE status <> 'ok';

-- The raw samples of a result that has any. They have their own table, so that a trend does not
-- read them and old ones can be deleted without touching anything else.
CREATE TABLE sample_set (
    run_id   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    rounds   TEXT NOT NULL, -- JSON, an array of times for each round: [[59104,59232],[58976]]
    PRIMARY KEY (run_id, position),
    FOREIGN KEY (run_id, position) REFERENCES result(run_id, position)
) STRICT;

-- The next tables hold what users have decided with the commands settings, runs, rename and triage.

CREATE TABLE setting (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- The smallest change that is reported for the benchmarks and metrics that match two patterns. The
-- longest metric pattern wins, and then the longest benchmark pattern, so '*' for both holds the
-- project's floor. Where none matches it is 0.01.
CREATE TABLE floor (
    pattern  TEXT NOT NULL, -- for the benchmark, as for GLOB
    fraction REAL NOT NULL CHECK (fraction >= 0),
    metric_pattern TEXT NOT NULL DEFAULT '*',
    PRIMARY KEY (pattern, metric_pattern)
) STRICT;

-- Overrides the direction that runs give to the metrics that match. The patterns work as in floor.
CREATE TABLE metric_direction (
    pattern        TEXT NOT NULL,
    metric_pattern TEXT NOT NULL,
    better         TEXT NOT NULL CHECK (better IN ('lower', 'higher', 'none')),
    PRIMARY KEY (pattern, metric_pattern)
) STRICT;

-- An excluded run stays stored, but its results, its ancestors and its device count for nothing.
CREATE TABLE excluded_run (
    run_id INTEGER PRIMARY KEY REFERENCES run(id),
    note   TEXT
) STRICT;

-- What `warpwatch rename` has joined. The rows apply in order, to the stored results and to those
-- that arrive later. Each result and run keeps what its document said in its column renamed_from.
CREATE TABLE rename (
    id        INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL CHECK (kind IN ('benchmark', 'program', 'device', 'axis', 'added_axis')),
    old       TEXT NOT NULL, -- for 'added_axis', the name of the axis
    new       TEXT NOT NULL, -- for 'added_axis', its value in the results that lack it
    benchmark TEXT NOT NULL, -- a pattern that limits the last two kinds; '*' for all benchmarks
    UNIQUE (kind, old, benchmark)
) STRICT;

CREATE TABLE triage (
    change_id  TEXT PRIMARY KEY REFERENCES change(id),
    state      TEXT NOT NULL CHECK (state IN ('open', 'acknowledged', 'ignored')),
    note       TEXT,
    link       TEXT,
    triaged_at TEXT NOT NULL,
    -- The change's values when its state was set. If it grows well beyond them, it is a new change.
    seen_before REAL,
    seen_after  REAL,
    -- Where it lay then. Later results can move it away, and back.
    seen_run_id INTEGER REFERENCES run(id) ON DELETE SET NULL,
    -- 1 if a commit's Warpwatch-Accept line made this row. Each analysis makes those anew.
    accepted   INTEGER NOT NULL DEFAULT 0,
    triaged_by TEXT -- the name of the token that it was last changed with, or that commit
) STRICT;

-- A regression that the webhook has handled: it was in a message, joined a group that had been,
-- or was too old to be news.
CREATE TABLE announced_change (
    change_id TEXT PRIMARY KEY REFERENCES change(id)
) STRICT, WITHOUT ROWID;

-- The last time that the webhook said that a device is late.
CREATE TABLE late_device (
    device_id   INTEGER PRIMARY KEY REFERENCES device(id) ON DELETE CASCADE,
    last_run_at TEXT NOT NULL, -- the start of the run after which it fell silent
    told_at     TEXT NOT NULL
) STRICT;

-- A message that waits until the webhook's receiver has taken it.
CREATE TABLE notice (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL -- JSON
) STRICT;

-- The analysis derives the remaining tables from those above. A harness only queues work for it,
-- which the warpwatch program does before it answers. They are current while analysis.pending is 0.

CREATE TABLE analysis (
    pending      INTEGER NOT NULL CHECK (pending IN (0, 1)),
    series_bound INTEGER NOT NULL, -- the number of main's judged series, rounded up to a power of 2
    version      INTEGER NOT NULL, -- of the method; a program with another judges everything again
    -- The runs up to this id were stored by 0.1.0, when no run said whether it chose a part of its
    -- suite. So none of them shows that a series is missing.
    last_old_run INTEGER NOT NULL
) STRICT;
INSERT INTO analysis VALUES (0, 0, 0, 0);

-- The series that only excluded runs have measured. They are neither counted nor listed.
CREATE TABLE excluded_series (
    series_id INTEGER PRIMARY KEY REFERENCES series(id) ON DELETE CASCADE
) STRICT;

-- The series that wait to be analysed.
CREATE TABLE analysis_queue (
    series_id INTEGER PRIMARY KEY REFERENCES series(id),
    since     INTEGER -- the first position on main that is affected; NULL if that is not known yet
) STRICT;

-- The commits of the main branch, measured or not. Commits that a force-push dropped are not here.
CREATE TABLE main_commit (
    commit_id INTEGER PRIMARY KEY REFERENCES git_commit(id),
    position  INTEGER NOT NULL, -- from 0, oldest first; it shifts when older commits become known
    -- Shallow clones leave the history in unconnected pieces. Within one piece, the difference of
    -- two depths is the number of commits between them.
    piece     INTEGER NOT NULL,
    depth     INTEGER NOT NULL
) STRICT;
CREATE INDEX main_commit_by_position ON main_commit(position);

-- The runs that make up the main trend. They are clean, not excluded, of a commit of main, and of no
-- pull request.
CREATE TABLE main_run (
    run_id INTEGER PRIMARY KEY REFERENCES run(id),
    -- How many of its results jumped since the device's previous commit, and how many could be
    -- compared. jumps is -1 while they wait to be counted again.
    jumps    INTEGER NOT NULL,
    compared INTEGER NOT NULL
) STRICT;

-- A series that has often jumped or failed, and come back, in its last 80 commits at most.
CREATE TABLE series_flakiness (
    series_id INTEGER PRIMARY KEY REFERENCES series(id),
    commits   INTEGER NOT NULL, -- how many were looked at
    jumps     INTEGER NOT NULL,
    largest   REAL,             -- of those jumps, as a fraction; NULL if there was none
    failures  INTEGER NOT NULL
) STRICT;

-- Where the analysis of a long series resumes. The changes before boundary_id were found from the
-- results up to settled_id, and are not looked for again unless one of those results changes.
CREATE TABLE checkpoint (
    series_id   INTEGER PRIMARY KEY REFERENCES series(id),
    start_id    INTEGER NOT NULL REFERENCES git_commit(id), -- the first commit to read again
    boundary_id INTEGER NOT NULL REFERENCES git_commit(id),
    settled_id  INTEGER NOT NULL REFERENCES git_commit(id)
) STRICT;

-- Something that happened to a series on the main branch. The view `changes` explains the columns.
CREATE TABLE change (
    id               TEXT PRIMARY KEY,
    series_id        INTEGER NOT NULL REFERENCES series(id),
    kind             TEXT NOT NULL CHECK (kind IN ('step', 'failure', 'outpaced', 'missing')),
    worse            INTEGER NOT NULL CHECK (worse IN (0, 1)),
    confirmed        INTEGER NOT NULL CHECK (confirmed IN (0, 1)),
    gradual          INTEGER NOT NULL CHECK (gradual IN (0, 1)),
    previous_run_id  INTEGER REFERENCES run(id), -- NULL if it was so from the start
    run_id           INTEGER NOT NULL REFERENCES run(id), -- for 'missing', it may lack the result
    fixed_run_id     INTEGER REFERENCES run(id), -- where it ended, whether fixed or lapsed
    before           REAL, -- in the series' unit
    after            REAL,
    noise            REAL,
    rival_id         INTEGER REFERENCES series(id),
    new_card         INTEGER NOT NULL CHECK (new_card IN (0, 1)), -- it had not measured the series
    cause            TEXT NOT NULL CHECK (cause IN ('policy', 'code', 'work', 'environment',
                                                    'unknown')),
    policy_diff      TEXT NOT NULL,
    environment_diff TEXT NOT NULL,
    -- Later results no longer support it. The row stays, so that the change has the same id and
    -- triage if it is found again.
    withdrawn        INTEGER NOT NULL CHECK (withdrawn IN (0, 1)),
    tail             INTEGER NOT NULL DEFAULT 0 CHECK (tail IN (0, 1)), -- in the slowest samples
    kernel_diff      TEXT,
    work_diff        TEXT NOT NULL DEFAULT '{}',
    -- A run of another device, which shows the same change at one commit of this one's range. The
    -- change is then reported at that commit.
    pinned_run_id    INTEGER,
    shown_run_id     INTEGER AS (coalesce(pinned_run_id, run_id)),
    -- Orders changes worst first. Each term outweighs all that follow it, so from 16 on the change
    -- is for the worse and not fixed. The last is its size, below 1.
    severity         REAL AS (16 * (worse AND fixed_run_id IS NULL) + 8 * (kind <> 'outpaced')
                              + 4 * worse + 2 * confirmed + (kind = 'failure')
                              + coalesce(min(abs(after - before)
                                             / max(abs(after), abs(before)), 0.999999), 0))
); -- not STRICT: with a generated column, SQLite 3.37 would refuse a whole number in a REAL column
CREATE INDEX change_by_series ON change(series_id);
CREATE INDEX change_by_run ON change(run_id);
CREATE INDEX change_by_shown_run ON change(shown_run_id);
CREATE INDEX change_by_severity ON change(severity, run_id, id) WHERE NOT withdrawn;
-- A covering index for counting the open changes.
CREATE INDEX change_unfixed ON change(run_id, kind, confirmed, id, worse, fixed_run_id, withdrawn)
    WHERE worse AND fixed_run_id IS NULL AND NOT withdrawn;

-- The proportions of a large project, for the query planner. Without them it takes all tables for
-- equally large, and reads every result to find those of one branch or policy. They are fixed, so
-- that a query has the same plan in every database. Each gives a count of rows, and then how many
-- share the index's first column, its first two, and so on. tests/server/test_views.c holds the
-- plans that depend on them.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('git_commit', 'sqlite_autoindex_git_commit_1', '2000 1'),
    ('git_commit', 'git_commit_by_prefix', '2000 1'),
    ('git_commit', 'git_commit_by_time', '2000 1'),
    ('device', 'sqlite_autoindex_device_1', '8 1'),
    ('state', 'sqlite_autoindex_state_1', '100 20 1 1'),
    ('program_benchmark', 'program_benchmark', '20 2 1'),
    ('series', 'sqlite_autoindex_series_1', '2000 500 5 1 1'),
    ('series', 'series_by_state', '2000 20'),
    ('policy_params', 'sqlite_autoindex_policy_params_1', '200 1'),
    ('kernel_list', 'sqlite_autoindex_kernel_list_1', '5000 1'),
    ('machine_code', 'sqlite_autoindex_machine_code_1', '5000 1'),
    ('environment', 'sqlite_autoindex_environment_1', '50 1'),
    ('run', 'sqlite_autoindex_run_1', '4000 1'),
    ('run', 'run_by_commit', '4000 4'),
    ('run', 'run_by_device', '4000 1000 1'),
    ('run', 'run_by_start', '4000 1'),
    ('result', 'result', '1000000 500 1'),
    ('result', 'result_by_run', '1000000 500 1'),
    ('result', 'result_not_ok', '5000 10'),
    ('sample_set', 'sqlite_autoindex_sample_set_1', '1000000 500 1'),
    ('main_commit', 'main_commit_by_position', '2000 1'),
    ('main_run', NULL, '4000'),
    ('change', 'sqlite_autoindex_change_1', '5000 1'),
    ('change', 'change_by_series', '5000 5'),
    ('change', 'change_by_run', '5000 10'),
    ('change', 'change_by_shown_run', '5000 10'),
    ('change', 'change_by_severity', '5000 1 1 1');
ANALYZE sqlite_schema;

-- The views. `warpwatch query --schema` and the dashboard show their comments: that of a column
-- follows its name, and a column without one means what it does in an earlier view.

-- One row for each result: a state under a policy in one run. The statistics are those of its time,
-- and are NULL unless it has one and the status is 'ok'. The view `metrics` has the other metrics.
CREATE VIEW results AS SELECT
    run.uid AS run_id,                    -- the run's id; with series_id it identifies a result
    result.series_id,                     -- equal for one state, policy and device
    run.started_at,                       -- when the run began, as 2026-03-01T02:00:00Z
    git_commit.sha AS commit_sha,         -- the commit that was measured
    git_commit.time AS commit_time,       -- when it was made
    git_commit.subject AS commit_subject, -- the first line of its message
    run.branch,                           -- the branch that was checked out
    run.pull_request,                     -- its number or name; NULL outside a pull request
    run.dirty,                            -- 1 if built with uncommitted changes
    run.id IN (SELECT run_id FROM excluded_run) AS excluded,
                                          -- 1 if `warpwatch runs exclude` set the run aside
    main_commit.position AS main_position,
                                          -- the order of commits along main, oldest first; NULL for
                                          -- a run outside the main trend
    device.name AS device,                -- the model of GPU or CPU
    run.card,                             -- the UUID of the physical unit
    run.driver,                           -- the driver's version
    (SELECT json FROM environment WHERE id = run.environment_id) AS environment,
                                          -- JSON: json_extract(environment, '$.toolkit')
    state.benchmark,                      -- the benchmark's name; PROGRAM/NAME where two programs
                                          -- have a benchmark of that name
    state.axes,                           -- JSON, whose values are text:
                                          -- CAST(json_extract(axes, '$.Elements') AS INTEGER)
    series.policy,                        -- the policy's name, such as 'default'
    (SELECT json FROM policy_params WHERE id = result.policy_params_id) AS policy_params,
                                          -- JSON: json_extract(policy_params, '$.algorithm')
    result.role,                          -- 'candidate', 'alternative', 'peer' or 'ceiling'
    result.code_hash,                     -- of the compiled code
    result.status,                        -- 'ok', 'skipped', 'wrong', 'crashed' or 'timeout'
    result.message,                       -- why it is not 'ok', or a caveat if it is
    iif(series.metric = 'time', result.sample_count, NULL) AS sample_count,
                                          -- how many launches were timed
    iif(series.metric = 'time', result.median, NULL) AS median_ns,
                                          -- NULL where an imported file gave only the mean
    iif(series.metric = 'time', result.mean, NULL) AS mean_ns,
                                          -- of the samples
    iif(series.metric = 'time', result.min, NULL) AS min_ns,
                                          -- the fastest sample
    iif(series.metric = 'time', result.stddev, NULL) AS stddev_ns,
                                          -- the samples' standard deviation
    iif(series.metric = 'time', result.q1, NULL) AS q1_ns,
                                          -- the first quartile
    iif(series.metric = 'time', result.q3, NULL) AS q3_ns,
                                          -- the third quartile
    iif(series.metric = 'time', result.level, NULL) AS level_ns,
                                          -- the trimmed mean that regression detection follows
    result.sm_clock_mhz,                  -- the GPU's clock while it was measured
    result.stop_reason,                   -- the criterion that ended the sampling, or 'timeout'
    result.throttled_samples,             -- how many were taken while the GPU was throttled
    result.items,                         -- handled by one launch
    result.bytes,                         -- read plus written by one launch
    iif(series.metric = 'time', result.bytes * 1e9 / coalesce(result.median, result.mean), NULL)
        AS bytes_per_second,
                                          -- by the median, or else the mean
    run.program,                          -- the name of the program that measured it, if known
    run.pushed_by,                        -- the name of the token that the run was pushed with
    (SELECT json FROM kernel_list WHERE id = result.kernel_list_id) AS kernels
                                          -- JSON, in launch order:
                                          -- json_extract(kernels, '$[0].registers')
FROM result
JOIN series ON series.id = result.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = result.run_id
JOIN git_commit ON git_commit.id = run.commit_id
LEFT JOIN main_commit ON main_commit.commit_id = run.commit_id
                     AND run.id IN (SELECT run_id FROM main_run)
WHERE result.position IS NOT NULL;

-- One row for each metric of each result that is 'ok', its time included.
CREATE VIEW metrics AS SELECT
    run.uid AS run_id,
    result.series_id,                     -- equal for one state, policy, device and metric
    run.started_at, git_commit.sha AS commit_sha, git_commit.time AS commit_time, run.branch,
    run.pull_request, run.dirty, run.id IN (SELECT run_id FROM excluded_run) AS excluded,
    main_commit.position AS main_position, device.name AS device, state.benchmark, state.axes,
    series.policy, result.role,
    series.metric,                        -- 'time', or a name such as 'peak_memory'
    series.unit,                          -- of the values; 'ns' for the time
    series.better,                        -- 'lower', 'higher', or 'none' if it is never judged
    coalesce(result.median, result.mean) AS value,
                                          -- the median, or else the mean
    result.sample_count,                  -- 1 for a single value
    result.mean,                          -- of the samples
    result.min,                           -- the smallest sample
    result.stddev,                        -- the samples' standard deviation
    result.level                          -- the trimmed mean that regression detection follows
FROM result
JOIN series ON series.id = result.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = result.run_id
JOIN git_commit ON git_commit.id = run.commit_id
LEFT JOIN main_commit ON main_commit.commit_id = run.commit_id
                     AND run.id IN (SELECT run_id FROM main_run)
WHERE result.status = 'ok';

-- One row for each series: its result at the newest commit of main that has one. For a series that
-- was never measured on main, it is that of the newest run that is not excluded.
CREATE VIEW latest AS SELECT results.*
FROM series
JOIN results ON results.series_id = series.id AND results.run_id = coalesce(
    (SELECT run.uid FROM main_commit
     CROSS JOIN run ON run.commit_id = main_commit.commit_id AND run.device_id = series.device_id
     CROSS JOIN main_run ON main_run.run_id = run.id
     CROSS JOIN result ON result.series_id = series.id AND result.run_id = run.id
     ORDER BY main_commit.position DESC, run.started_at DESC, run.uid DESC LIMIT 1),
    (SELECT run.uid FROM result CROSS JOIN run ON run.id = result.run_id
     WHERE result.series_id = series.id AND run.id NOT IN (SELECT run_id FROM excluded_run)
     ORDER BY run.started_at DESC, run.uid DESC LIMIT 1));

-- One row for each timed launch whose sample has not been pruned.
CREATE VIEW samples AS SELECT
    run.uid AS run_id, result.series_id, git_commit.sha AS commit_sha, device.name AS device,
    state.benchmark, state.axes, series.policy, result.status,
    round.key AS round,                   -- the worker process that took it, from 0
    sample.key AS sample,                 -- its place in the round, from 0
    sample.value * 1.0 AS time_ns         -- the time of the launch
FROM result
JOIN series ON series.id = result.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = result.run_id
JOIN git_commit ON git_commit.id = run.commit_id
JOIN sample_set ON sample_set.run_id = result.run_id AND sample_set.position = result.position
JOIN json_each(sample_set.rounds) AS round
JOIN json_each(round.value) AS sample;

-- One row for each change on the main branch, with the keys of `warpwatch changes --json`.
CREATE VIEW changes AS SELECT
    change.id,                            -- stays the same through re-analysis
    change.series_id, state.benchmark, state.axes, series.policy, device.name AS device,
    coalesce(result.role, (SELECT role FROM result WHERE series_id = change.series_id
                           ORDER BY run_id DESC LIMIT 1)) AS role,
    change.kind,                          -- 'step', 'failure', 'missing' or 'outpaced'
    git_commit.sha AS "commit",           -- commit_sha again; a word of SQL, so it needs quotes
    git_commit.sha AS commit_sha,         -- the first commit measured with the change, on this
                                          -- device or on one that narrows its range to one commit
    git_commit.subject AS commit_subject, place.position AS main_position,
    previous_commit.sha AS previous_commit,
                                          -- the last commit measured without it
    iif(place.piece = previous_place.piece, place.depth - previous_place.depth, NULL)
        AS commit_count,                  -- it came with one of this many commits, up to
                                          -- commit_sha; NULL where ancestry is unknown
    change.gradual,                       -- 1 if it built up over those commits
    iif(change.worse, 'slower', 'faster') AS direction,
                                          -- 'slower' or 'faster'; for any metric, worse or better
    iif(change.before < 0, 1 - change.after / change.before, change.after / change.before - 1)
        AS change,                        -- 0.05 is 5% more of the metric; NULL for a failure, and
                                          -- for a change from 0
    iif(series.metric = 'time', change.before, NULL) AS before_ns,
                                          -- for 'outpaced', the time of better_policy
    iif(series.metric = 'time', change.after, NULL) AS after_ns,
                                          -- NULL for a failure; both are NULL for other metrics
    change.noise,                         -- the deviation of one run, as a fraction
    rival.policy AS better_policy,        -- the policy that outpaces the default
    coalesce(result.status, 'missing') AS status,
                                          -- of the result at commit_sha; 'missing' if there is none
    result.message,
    change.cause,                         -- 'policy', 'code', 'work', 'environment' or 'unknown'
    change.policy_diff,                   -- JSON: {"lookahead.stages": {"old": 3, "new": 1}}
    change.environment_diff,              -- JSON, like policy_diff
    iif(change.confirmed, 'confirmed', 'provisional') AS confidence,
                                          -- 'confirmed' or 'provisional'
    CASE WHEN change.fixed_run_id IS NULL THEN coalesce(triage.state, 'open')
         WHEN EXISTS (SELECT 1 FROM result WHERE series_id = change.series_id
                      AND run_id = change.fixed_run_id AND status = 'ok') THEN 'fixed'
         ELSE 'lapsed' END AS state,      -- 'open', 'acknowledged', 'ignored', 'fixed', or 'lapsed'
                                          -- once its series is gone or fails in another way
    fixed_commit.sha AS fixed_commit,     -- the commit at which it was fixed, or lapsed
    triage.note,                          -- left by `warpwatch triage`
    triage.link,                          -- to an issue, left by `warpwatch triage`
    series.metric, series.unit,
    change.before,                        -- as before_ns, for any metric and in its unit
    change.after,                         -- as after_ns, likewise
    change.worse,                         -- 1 if the metric got worse, or the result failed
    triage.triaged_by,                    -- the name of the token that it was last triaged with
    change.tail,                          -- 1 if the slowest samples moved more than the level;
                                          -- before and after are then means
    change.series_id IN (SELECT series_id FROM series_flakiness) AS flaky,
                                          -- 1 if its series is in the view flaky
    change.kernel_diff,                   -- JSON: json_extract(kernel_diff, '$[0].summary'); '[]'
                                          -- if the kernels are the same, NULL if that is unknown
    change.work_diff                      -- JSON, like policy_diff, of bytes and items
FROM change
JOIN series ON series.id = change.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = change.shown_run_id
JOIN git_commit ON git_commit.id = run.commit_id
JOIN main_commit AS place ON place.commit_id = run.commit_id
LEFT JOIN result ON result.series_id = change.series_id AND result.run_id = change.run_id
LEFT JOIN run AS previous_run ON previous_run.id = change.previous_run_id
LEFT JOIN git_commit AS previous_commit ON previous_commit.id =
    iif(change.pinned_run_id IS NULL, previous_run.commit_id, git_commit.parent_id)
LEFT JOIN main_commit AS previous_place ON previous_place.commit_id = previous_commit.id
LEFT JOIN run AS fixed_run ON fixed_run.id = change.fixed_run_id
LEFT JOIN git_commit AS fixed_commit ON fixed_commit.id = fixed_run.commit_id
LEFT JOIN series AS rival ON rival.id = change.rival_id
LEFT JOIN triage ON triage.change_id = change.id
WHERE NOT change.withdrawn;

-- The slowdowns, failures and missing series that are confirmed and still open, without those of
-- peers and ceilings: what `warpwatch check` fails for. The rest are in `changes`.
CREATE VIEW regressions AS SELECT * FROM changes
WHERE direction = 'slower' AND state = 'open' AND confidence = 'confirmed' AND kind <> 'outpaced'
  AND role NOT IN ('peer', 'ceiling');

-- One row for each series that has often jumped or failed on main, and come back by itself.
CREATE VIEW flaky AS SELECT
    series_flakiness.series_id, state.benchmark, state.axes, series.policy, device.name AS device,
    series.metric,
    series_flakiness.commits,             -- how many of its newest commits were looked at
    series_flakiness.jumps,               -- how often it moved far beyond its noise and came back
    series_flakiness.largest AS largest_jump,
                                          -- as a fraction; NULL if there was none
    series_flakiness.failures             -- how often it failed and was ok again
FROM series_flakiness
JOIN series ON series.id = series_flakiness.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id;
