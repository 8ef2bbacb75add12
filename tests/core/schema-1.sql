-- The tables and indexes of schema version 1, from which test_migration.c migrates. Once that
-- version is released, this file never changes.
CREATE TABLE git_commit (id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, parent_id INTEGER
    REFERENCES git_commit(id), time TEXT, subject TEXT) STRICT;
CREATE INDEX git_commit_by_prefix ON git_commit(sha COLLATE NOCASE);
CREATE INDEX git_commit_by_time ON git_commit(time);
CREATE TABLE device (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE state (id INTEGER PRIMARY KEY, benchmark TEXT NOT NULL, axes TEXT NOT NULL, axis_order
    TEXT NOT NULL, UNIQUE (benchmark, axes)) STRICT;
CREATE TABLE series (id INTEGER PRIMARY KEY, device_id INTEGER NOT NULL REFERENCES device(id),
    state_id INTEGER NOT NULL REFERENCES state(id), policy TEXT NOT NULL, UNIQUE (device_id,
    state_id, policy)) STRICT;
CREATE INDEX series_by_state ON series(state_id);
CREATE TABLE policy_params (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE environment (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE run (id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, content_hash TEXT NOT NULL,
    outline_hash TEXT NOT NULL, started_at TEXT NOT NULL, commit_id INTEGER NOT NULL REFERENCES
    git_commit(id), commit_time TEXT, commit_subject TEXT, parent_id INTEGER REFERENCES
    git_commit(id), ancestor_count INTEGER NOT NULL, branch TEXT, pull_request TEXT, dirty INTEGER
    NOT NULL CHECK (dirty IN (0, 1)), device_id INTEGER NOT NULL REFERENCES device(id), device_kind
    TEXT, card TEXT, driver TEXT, environment_id INTEGER REFERENCES environment(id), shard_index
    INTEGER, shard_count INTEGER, shard_suite TEXT, shard_unfinished INTEGER NOT NULL CHECK
    (shard_unfinished IN (0, 1)), extra TEXT, CHECK ((shard_index IS NULL) = (shard_count IS NULL)))
    STRICT;
CREATE INDEX run_by_commit ON run(commit_id);
CREATE INDEX run_by_device ON run(device_id, started_at);
CREATE INDEX run_by_start ON run(started_at);
CREATE TABLE result (series_id INTEGER NOT NULL REFERENCES series(id), run_id INTEGER NOT NULL
    REFERENCES run(id), position INTEGER NOT NULL, status TEXT NOT NULL CHECK (status = 'ok' OR
    status = 'skipped' OR status = 'wrong' OR status = 'crashed' OR status = 'timeout'), message
    TEXT, role TEXT NOT NULL CHECK (role = 'candidate' OR role = 'alternative' OR role = 'peer' OR
    role = 'ceiling'), policy_params_id INTEGER REFERENCES policy_params(id), code_hash TEXT, bytes
    INTEGER CHECK (bytes > 0), items INTEGER CHECK (items > 0), sm_clock_mhz REAL CHECK
    (sm_clock_mhz > 0), stop_reason TEXT, throttled_samples INTEGER CHECK (throttled_samples > 0),
    sample_count INTEGER CHECK (sample_count > 0), mean_ns REAL CHECK (mean_ns > 0), median_ns REAL
    CHECK (median_ns > 0), min_ns REAL CHECK (min_ns > 0), stddev_ns REAL CHECK (stddev_ns >= 0),
    q1_ns REAL CHECK (q1_ns > 0), q3_ns REAL CHECK (q3_ns > 0), level_ns REAL CHECK (level_ns > 0),
    spread REAL CHECK (spread >= 0), round_error REAL CHECK (round_error >= 0), extra TEXT, PRIMARY
    KEY (series_id, run_id), CHECK ((mean_ns IS NOT NULL) = (status = 'ok'))) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX result_by_run ON result(run_id, position);
CREATE INDEX result_not_ok ON result(run_id) WHERE status <> 'ok';
CREATE TABLE sample_set (run_id INTEGER NOT NULL, position INTEGER NOT NULL, rounds TEXT NOT NULL,
    PRIMARY KEY (run_id, position), FOREIGN KEY (run_id, position) REFERENCES result(run_id,
    position)) STRICT;
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE floor (pattern TEXT PRIMARY KEY, fraction REAL NOT NULL CHECK (fraction >= 0)) STRICT;
CREATE TABLE excluded_run (run_id INTEGER PRIMARY KEY REFERENCES run(id), note TEXT) STRICT;
CREATE TABLE triage (change_id TEXT PRIMARY KEY REFERENCES change(id), state TEXT NOT NULL CHECK
    (state IN ('open', 'acknowledged', 'ignored')), note TEXT, link TEXT, triaged_at TEXT NOT NULL)
    STRICT;
CREATE TABLE announced_change (change_id TEXT PRIMARY KEY REFERENCES change(id)) STRICT, WITHOUT
    ROWID;
CREATE TABLE notice (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
CREATE TABLE analysis (pending INTEGER NOT NULL CHECK (pending IN (0, 1)), series_bound INTEGER NOT
    NULL) STRICT;
INSERT INTO analysis VALUES (0, 0);
CREATE TABLE analysis_queue (series_id INTEGER PRIMARY KEY REFERENCES series(id), since INTEGER)
    STRICT;
CREATE TABLE main_commit (commit_id INTEGER PRIMARY KEY REFERENCES git_commit(id), position INTEGER
    NOT NULL, piece INTEGER NOT NULL, depth INTEGER NOT NULL) STRICT;
CREATE INDEX main_commit_by_position ON main_commit(position);
CREATE TABLE main_run (run_id INTEGER PRIMARY KEY REFERENCES run(id), movers INTEGER NOT NULL)
    STRICT;
CREATE TABLE checkpoint (series_id INTEGER PRIMARY KEY REFERENCES series(id), start_id INTEGER NOT
    NULL REFERENCES git_commit(id), seam_id INTEGER NOT NULL REFERENCES git_commit(id), settled_id
    INTEGER NOT NULL REFERENCES git_commit(id)) STRICT;
CREATE TABLE change (id TEXT PRIMARY KEY, series_id INTEGER NOT NULL REFERENCES series(id), kind
    TEXT NOT NULL CHECK (kind IN ('step', 'failure', 'outpaced')), slower INTEGER NOT NULL CHECK
    (slower IN (0, 1)), confirmed INTEGER NOT NULL CHECK (confirmed IN (0, 1)), gradual INTEGER NOT
    NULL CHECK (gradual IN (0, 1)), previous_run_id INTEGER REFERENCES run(id), run_id INTEGER NOT
    NULL REFERENCES run(id), fixed_run_id INTEGER REFERENCES run(id), before_ns REAL, after_ns REAL,
    noise REAL, rival_id INTEGER REFERENCES series(id), new_card INTEGER NOT NULL CHECK (new_card IN
    (0, 1)), cause TEXT NOT NULL CHECK (cause IN ('policy', 'code', 'environment', 'unknown')),
    policy_diff TEXT NOT NULL, environment_diff TEXT NOT NULL, withdrawn INTEGER NOT NULL CHECK
    (withdrawn IN (0, 1)), severity REAL AS (16 * (slower AND fixed_run_id IS NULL) + 8 * (kind <>
    'outpaced') + 4 * slower + 2 * confirmed + (kind = 'failure') + coalesce(abs(after_ns -
    before_ns) / max(after_ns, before_ns), 0))) STRICT;
CREATE INDEX change_by_series ON change(series_id);
CREATE INDEX change_by_run ON change(run_id);
CREATE INDEX change_by_severity ON change(severity, run_id, id) WHERE NOT withdrawn;
CREATE INDEX change_unfixed ON change(run_id, kind, confirmed, id, slower, fixed_run_id, withdrawn)
    WHERE slower AND fixed_run_id IS NULL AND NOT withdrawn;
ANALYZE sqlite_schema;
