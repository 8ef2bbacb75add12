-- Version 1 of the database without its rows, which rows-1.sql has. Later versions are migrated
-- from it and held to its views. This file never changes.
PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
PRAGMA application_id = 2002874992; PRAGMA user_version = 1;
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
INSERT INTO sqlite_stat1 VALUES
    ('git_commit', 'sqlite_autoindex_git_commit_1', '2000 1'),
    ('git_commit', 'git_commit_by_prefix', '2000 1'),
    ('git_commit', 'git_commit_by_time', '2000 1'),
    ('device', 'sqlite_autoindex_device_1', '8 1'),
    ('state', 'sqlite_autoindex_state_1', '100 20 1'),
    ('series', 'sqlite_autoindex_series_1', '2000 500 5 1'),
    ('series', 'series_by_state', '2000 20'),
    ('policy_params', 'sqlite_autoindex_policy_params_1', '200 1'),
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
    ('change', 'change_by_severity', '5000 1 1 1');
ANALYZE sqlite_schema;
CREATE VIEW results AS SELECT run.uid AS run_id, result.series_id, run.started_at, git_commit.sha AS
    commit_sha, git_commit.time AS commit_time, git_commit.subject AS commit_subject, run.branch,
    run.pull_request, run.dirty, run.id IN (SELECT run_id FROM excluded_run) AS excluded,
    main_commit.position AS main_position, device.name AS device, run.card, run.driver, (SELECT json
    FROM environment WHERE id = run.environment_id) AS environment, state.benchmark, state.axes,
    series.policy, (SELECT json FROM policy_params WHERE id = result.policy_params_id) AS
    policy_params, result.role, result.code_hash, result.status, result.message,
    result.sample_count, result.median_ns, result.mean_ns, result.min_ns, result.stddev_ns,
    result.q1_ns, result.q3_ns, result.level_ns, result.sm_clock_mhz, result.stop_reason,
    result.throttled_samples, result.items, result.bytes, result.bytes * 1e9 /
    coalesce(result.median_ns, result.mean_ns) AS bytes_per_second FROM result JOIN series ON
    series.id = result.series_id JOIN state ON state.id = series.state_id JOIN device ON device.id =
    series.device_id JOIN run ON run.id = result.run_id JOIN git_commit ON git_commit.id =
    run.commit_id LEFT JOIN main_commit ON main_commit.commit_id = run.commit_id AND run.id IN
    (SELECT run_id FROM main_run);
CREATE VIEW latest AS SELECT results.* FROM series JOIN results ON results.series_id = series.id AND
    results.run_id = coalesce((SELECT run.uid FROM main_commit CROSS JOIN run ON run.commit_id =
    main_commit.commit_id AND run.device_id = series.device_id CROSS JOIN main_run ON
    main_run.run_id = run.id CROSS JOIN result ON result.series_id = series.id AND result.run_id =
    run.id ORDER BY main_commit.position DESC, run.started_at DESC, run.uid DESC LIMIT 1), (SELECT
    run.uid FROM result CROSS JOIN run ON run.id = result.run_id WHERE result.series_id = series.id
    AND run.id NOT IN (SELECT run_id FROM excluded_run) ORDER BY run.started_at DESC, run.uid DESC
    LIMIT 1));
CREATE VIEW samples AS SELECT run.uid AS run_id, result.series_id, git_commit.sha AS commit_sha,
    device.name AS device, state.benchmark, state.axes, series.policy, result.status, round.key AS
    round, sample.key AS sample, sample.value * 1.0 AS time_ns FROM result JOIN series ON series.id
    = result.series_id JOIN state ON state.id = series.state_id JOIN device ON device.id =
    series.device_id JOIN run ON run.id = result.run_id JOIN git_commit ON git_commit.id =
    run.commit_id JOIN sample_set ON sample_set.run_id = result.run_id AND sample_set.position =
    result.position JOIN json_each(sample_set.rounds) AS round JOIN json_each(round.value) AS
    sample;
CREATE VIEW changes AS SELECT change.id, change.series_id, state.benchmark, state.axes,
    series.policy, device.name AS device, result.role, change.kind, git_commit.sha AS "commit",
    git_commit.sha AS commit_sha, git_commit.subject AS commit_subject, place.position AS
    main_position, previous_commit.sha AS previous_commit, iif(place.piece = previous_place.piece,
    place.depth - previous_place.depth, NULL) AS commit_count, change.gradual, iif(change.slower,
    'slower', 'faster') AS direction, change.after_ns / change.before_ns - 1 AS change,
    change.before_ns, change.after_ns, change.noise, rival.policy AS better_policy, result.status,
    result.message, change.cause, change.policy_diff, change.environment_diff, iif(change.confirmed,
    'confirmed', 'provisional') AS confidence, iif(change.fixed_run_id IS NULL,
    coalesce(triage.state, 'open'), 'fixed') AS state, fixed_commit.sha AS fixed_commit,
    triage.note, triage.link FROM change JOIN series ON series.id = change.series_id JOIN state ON
    state.id = series.state_id JOIN device ON device.id = series.device_id JOIN result ON
    result.series_id = change.series_id AND result.run_id = change.run_id JOIN run ON run.id =
    change.run_id JOIN git_commit ON git_commit.id = run.commit_id JOIN main_commit AS place ON
    place.commit_id = run.commit_id LEFT JOIN run AS previous_run ON previous_run.id =
    change.previous_run_id LEFT JOIN git_commit AS previous_commit ON previous_commit.id =
    previous_run.commit_id LEFT JOIN main_commit AS previous_place ON previous_place.commit_id =
    previous_run.commit_id LEFT JOIN run AS fixed_run ON fixed_run.id = change.fixed_run_id LEFT
    JOIN git_commit AS fixed_commit ON fixed_commit.id = fixed_run.commit_id LEFT JOIN series AS
    rival ON rival.id = change.rival_id LEFT JOIN triage ON triage.change_id = change.id WHERE NOT
    change.withdrawn;
CREATE VIEW regressions AS SELECT * FROM changes WHERE direction = 'slower' AND state = 'open' AND
    confidence = 'confirmed' AND kind <> 'outpaced' AND role NOT IN ('peer', 'ceiling');
