-- The warpwatch database: one SQLite file for each project, in WAL mode.
--
-- Query the views at the end of this file: their columns stay, while the tables may change between
-- versions. Everything reads in the stock sqlite3 shell, from 3.37 on. Durations are nanoseconds,
-- and moments are UTC text such as 2026-03-01T02:00:00Z. JSON is compact, with sorted keys, so equal
-- values are equal text. `PRAGMA application_id` marks the file as warpwatch's, and
-- `PRAGMA user_version` is the version of this schema.

-- A commit that a run measured or named as an ancestor. The runs' chains of ancestors join here into
-- one first-parent history, which never has a cycle.
CREATE TABLE git_commit (
    id        INTEGER PRIMARY KEY,
    sha       TEXT NOT NULL UNIQUE,              -- or any name that a user gave, or 'unknown'
    parent_id INTEGER REFERENCES git_commit(id), -- NULL for a root, and where no run has told
    time      TEXT,                              -- NULL until a run of this very commit tells
    subject   TEXT                               -- likewise
) STRICT;

-- A model of GPU or CPU. Its physical cards are told apart by run.card.
CREATE TABLE device (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

-- One benchmark with one value on each axis.
CREATE TABLE state (
    id        INTEGER PRIMARY KEY,
    benchmark TEXT NOT NULL,
    axes      TEXT NOT NULL, -- a JSON object of strings
    UNIQUE (benchmark, axes)
) STRICT;

-- The results of one state, policy name and device, along the commits.
CREATE TABLE series (
    id        INTEGER PRIMARY KEY,
    device_id INTEGER NOT NULL REFERENCES device(id),
    state_id  INTEGER NOT NULL REFERENCES state(id),
    policy    TEXT NOT NULL,
    UNIQUE (device_id, state_id, policy)
) STRICT;

-- Each distinct set of policy parameters, once: results have the same parameters if the ids agree.
CREATE TABLE policy_params (
    id   INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- Each distinct environment (toolkit, libraries), once.
CREATE TABLE environment (
    id   INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- One execution of a harness: one commit, one card. With its results it holds all that its run
-- document said; NULL is something that the document left out.
CREATE TABLE run (
    id             INTEGER PRIMARY KEY,  -- in order of arrival
    uid            TEXT NOT NULL UNIQUE, -- the document's id, or else content_hash
    content_hash   TEXT NOT NULL,        -- of the document without its id
    started_at     TEXT NOT NULL,
    commit_id      INTEGER NOT NULL REFERENCES git_commit(id),
    commit_time    TEXT,
    commit_subject TEXT,
    -- The first of its ancestors, and how many it listed. For a pull request, history starts here
    -- and not at git_commit.parent_id: what was built may be a merge onto this commit.
    parent_id      INTEGER REFERENCES git_commit(id),
    ancestor_count INTEGER NOT NULL,
    branch         TEXT,
    pull_request   TEXT,                 -- its number or name; such a run is never main's
    dirty          INTEGER NOT NULL CHECK (dirty IN (0, 1)), -- built with uncommitted changes
    device_id      INTEGER NOT NULL REFERENCES device(id),
    device_kind    TEXT,                 -- 'gpu' or 'cpu'
    card           TEXT,                 -- the UUID of the physical unit
    driver         TEXT,
    environment_id INTEGER REFERENCES environment(id),
    shard_index    INTEGER,              -- from 0
    shard_count    INTEGER,
    extra          TEXT,                 -- JSON: the keys that warpwatch does not know
    CHECK ((shard_index IS NULL) = (shard_count IS NULL))
) STRICT;
CREATE INDEX run_by_commit ON run(commit_id);
CREATE INDEX run_by_device ON run(device_id, started_at);

-- One series in one run. A rerun adds rows and changes none. The statistics are computed when the
-- run is stored, so nothing later needs the samples. They are NULL unless the status is 'ok', and
-- a source that kept no samples may have given only the mean.
CREATE TABLE result (
    series_id        INTEGER NOT NULL REFERENCES series(id),
    run_id           INTEGER NOT NULL REFERENCES run(id),
    position         INTEGER NOT NULL, -- in the run, from 0
    status           TEXT NOT NULL
                     CHECK (status IN ('ok', 'skipped', 'wrong', 'crashed', 'timeout')),
    message          TEXT,             -- why it is not 'ok'
    role             TEXT NOT NULL CHECK (role IN ('candidate', 'alternative', 'peer', 'ceiling')),
    policy_params_id INTEGER REFERENCES policy_params(id),
    code_hash        TEXT,             -- of the compiled code
    bytes            INTEGER CHECK (bytes > 0), -- read plus written by one launch
    sm_clock_mhz     REAL CHECK (sm_clock_mhz > 0),
    sample_count     INTEGER CHECK (sample_count > 0),
    mean_ns          REAL CHECK (mean_ns > 0),
    median_ns        REAL CHECK (median_ns > 0),
    min_ns           REAL CHECK (min_ns > 0),
    stddev_ns        REAL CHECK (stddev_ns >= 0),
    q1_ns            REAL CHECK (q1_ns > 0), -- the quartiles
    q3_ns            REAL CHECK (q3_ns > 0),
    extra            TEXT,             -- JSON: the keys that warpwatch does not know
    PRIMARY KEY (series_id, run_id),   -- series first: a trend is one range scan
    CHECK ((mean_ns IS NOT NULL) = (status = 'ok'))
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX result_by_run ON result(run_id, position);

-- The raw samples of a result that has any. They lie apart, in order of arrival, so that a trend
-- does not read them and old ones can be deleted without touching anything else.
CREATE TABLE sample_set (
    run_id   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    rounds   TEXT NOT NULL, -- JSON, an array of times for each round: [[59104,59232],[58976]]
    PRIMARY KEY (run_id, position),
    FOREIGN KEY (run_id, position) REFERENCES result(run_id, position)
) STRICT;

-- The series whose results or history changed since they were last analysed. The harness only adds
-- to it; the warpwatch program works it off before it answers.
CREATE TABLE analysis_queue (
    series_id INTEGER PRIMARY KEY REFERENCES series(id)
) STRICT;

-- One row for each result. run_id and series_id together identify it.
CREATE VIEW results AS
SELECT run.uid AS run_id, result.series_id, run.started_at,
       git_commit.sha AS commit_sha, git_commit.time AS commit_time,
       git_commit.subject AS commit_subject, run.branch, run.pull_request, run.dirty,
       device.name AS device, run.card, run.driver, environment.json AS environment,
       state.benchmark, state.axes, series.policy, policy_params.json AS policy_params,
       result.role, result.code_hash, result.status, result.message, result.sample_count,
       result.median_ns, result.mean_ns, result.min_ns, result.stddev_ns, result.q1_ns,
       result.q3_ns, result.sm_clock_mhz, result.bytes,
       result.bytes * 1e9 / coalesce(result.median_ns, result.mean_ns) AS bytes_per_second
FROM result
JOIN series ON series.id = result.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = result.run_id
JOIN git_commit ON git_commit.id = run.commit_id
LEFT JOIN environment ON environment.id = run.environment_id
LEFT JOIN policy_params ON policy_params.id = result.policy_params_id;

-- One row for each sample. Rounds, and the samples within a round, count from 0.
CREATE VIEW samples AS
SELECT run.uid AS run_id, result.series_id, git_commit.sha AS commit_sha, device.name AS device,
       state.benchmark, state.axes, series.policy, result.status,
       round.key AS round, sample.key AS sample, sample.value * 1.0 AS time_ns
FROM result
JOIN series ON series.id = result.series_id
JOIN state ON state.id = series.state_id
JOIN device ON device.id = series.device_id
JOIN run ON run.id = result.run_id
JOIN git_commit ON git_commit.id = run.commit_id
JOIN sample_set ON sample_set.run_id = result.run_id AND sample_set.position = result.position
JOIN json_each(sample_set.rounds) AS round
JOIN json_each(round.value) AS sample;
