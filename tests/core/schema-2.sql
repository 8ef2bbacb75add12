-- Version 2 of the database, as warpwatch 0.2.0 creates it. Later versions are migrated from it and
-- held to its views. This file never changes.
PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
PRAGMA application_id = 2002874992; PRAGMA user_version = 2;
CREATE TABLE git_commit (id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, parent_id INTEGER
    REFERENCES git_commit(id), time TEXT, subject TEXT) STRICT;
CREATE INDEX git_commit_by_prefix ON git_commit(sha COLLATE NOCASE);
CREATE INDEX git_commit_by_time ON git_commit(time);
CREATE TABLE device (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE state (id INTEGER PRIMARY KEY, benchmark TEXT NOT NULL, plain_name TEXT NOT NULL, axes
    TEXT NOT NULL, axis_order TEXT NOT NULL, UNIQUE (benchmark, axes, plain_name)) STRICT;
CREATE TABLE program_benchmark (plain_name TEXT NOT NULL, program TEXT NOT NULL, benchmark TEXT NOT
    NULL, shared INTEGER NOT NULL CHECK (shared IN (0, 1)), PRIMARY KEY (plain_name, program))
    STRICT, WITHOUT ROWID;
CREATE TABLE series (id INTEGER PRIMARY KEY, device_id INTEGER NOT NULL REFERENCES device(id),
    state_id INTEGER NOT NULL REFERENCES state(id), policy TEXT NOT NULL, metric TEXT NOT NULL, unit
    TEXT NOT NULL, stated_better TEXT NOT NULL, better TEXT NOT NULL, UNIQUE (device_id, state_id,
    policy, metric)) STRICT;
CREATE INDEX series_by_state ON series(state_id);
CREATE TABLE policy_params (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE kernel_list (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, fingerprint TEXT, json
    TEXT NOT NULL) STRICT;
CREATE TABLE machine_code (code_hash TEXT PRIMARY KEY, sm INTEGER NOT NULL, base64 TEXT NOT NULL)
    STRICT;
CREATE TABLE environment (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE run (id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, content_hash TEXT NOT NULL,
    outline_hash TEXT NOT NULL, started_at TEXT NOT NULL, commit_id INTEGER NOT NULL REFERENCES
    git_commit(id), commit_time TEXT, commit_subject TEXT, parent_id INTEGER REFERENCES
    git_commit(id), ancestor_count INTEGER NOT NULL, branch TEXT, pull_request TEXT, dirty INTEGER
    NOT NULL CHECK (dirty IN (0, 1)), device_id INTEGER NOT NULL REFERENCES device(id), device_kind
    TEXT, card TEXT, driver TEXT, environment_id INTEGER REFERENCES environment(id), shard_index
    INTEGER, shard_count INTEGER, shard_suite TEXT, shard_unfinished INTEGER NOT NULL CHECK
    (shard_unfinished IN (0, 1)), extra TEXT, default_branch TEXT, base_id INTEGER REFERENCES
    git_commit(id), commit_as_written TEXT, program TEXT, repository TEXT, root_sha TEXT, accepts
    TEXT, pushed_by TEXT, renamed_from TEXT, CHECK ((shard_index IS NULL) = (shard_count IS NULL)))
    STRICT;
CREATE INDEX run_by_commit ON run(commit_id);
CREATE INDEX run_by_device ON run(device_id, started_at);
CREATE INDEX run_by_start ON run(started_at);
CREATE TABLE result (series_id INTEGER NOT NULL REFERENCES series(id), run_id INTEGER NOT NULL
    REFERENCES run(id), position INTEGER, status TEXT NOT NULL CHECK (status = 'ok' OR status =
    'skipped' OR status = 'wrong' OR status = 'crashed' OR status = 'timeout'), message TEXT, role
    TEXT NOT NULL CHECK (role = 'candidate' OR role = 'alternative' OR role = 'peer' OR role =
    'ceiling'), policy_params_id INTEGER REFERENCES policy_params(id), code_hash TEXT, bytes INTEGER
    CHECK (bytes > 0), items INTEGER CHECK (items > 0), sm_clock_mhz REAL CHECK (sm_clock_mhz > 0),
    stop_reason TEXT, throttled_samples INTEGER CHECK (throttled_samples > 0), sample_count INTEGER
    CHECK (sample_count > 0), mean REAL, median REAL, min REAL, stddev REAL CHECK (stddev >= 0), q1
    REAL, q3 REAL, level REAL, spread REAL CHECK (spread >= 0), round_error REAL CHECK (round_error
    >= 0), extra TEXT, metrics TEXT, kernel_list_id INTEGER REFERENCES kernel_list(id), renamed_from
    TEXT, PRIMARY KEY (series_id, run_id), CHECK ((mean IS NOT NULL) = (status = 'ok'))) STRICT,
    WITHOUT ROWID;
CREATE UNIQUE INDEX result_by_run ON result(run_id, position);
CREATE INDEX result_not_ok ON result(run_id) WHERE status <> 'ok';
CREATE TABLE sample_set (run_id INTEGER NOT NULL, position INTEGER NOT NULL, rounds TEXT NOT NULL,
    PRIMARY KEY (run_id, position), FOREIGN KEY (run_id, position) REFERENCES result(run_id,
    position)) STRICT;
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE floor (pattern TEXT NOT NULL, fraction REAL NOT NULL CHECK (fraction >= 0),
    metric_pattern TEXT NOT NULL DEFAULT '*', PRIMARY KEY (pattern, metric_pattern)) STRICT;
CREATE TABLE metric_direction (pattern TEXT NOT NULL, metric_pattern TEXT NOT NULL, better TEXT NOT
    NULL CHECK (better IN ('lower', 'higher', 'none')), PRIMARY KEY (pattern, metric_pattern))
    STRICT;
CREATE TABLE excluded_run (run_id INTEGER PRIMARY KEY REFERENCES run(id), note TEXT) STRICT;
CREATE TABLE rename (id INTEGER PRIMARY KEY, kind TEXT NOT NULL CHECK (kind IN ('benchmark',
    'program', 'device', 'axis', 'added_axis')), old TEXT NOT NULL, new TEXT NOT NULL, benchmark
    TEXT NOT NULL, UNIQUE (kind, old, benchmark)) STRICT;
CREATE TABLE triage (change_id TEXT PRIMARY KEY REFERENCES change(id), state TEXT NOT NULL CHECK
    (state IN ('open', 'acknowledged', 'ignored')), note TEXT, link TEXT, triaged_at TEXT NOT NULL,
    seen_before REAL, seen_after REAL, seen_run_id INTEGER REFERENCES run(id) ON DELETE SET NULL,
    accepted INTEGER NOT NULL DEFAULT 0, triaged_by TEXT) STRICT;
CREATE TABLE announced_change (change_id TEXT PRIMARY KEY REFERENCES change(id)) STRICT, WITHOUT
    ROWID;
CREATE TABLE late_device (device_id INTEGER PRIMARY KEY REFERENCES device(id) ON DELETE CASCADE,
    last_run_at TEXT NOT NULL, told_at TEXT NOT NULL) STRICT;
CREATE TABLE notice (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
CREATE TABLE analysis (pending INTEGER NOT NULL CHECK (pending IN (0, 1)), series_bound INTEGER NOT
    NULL, version INTEGER NOT NULL, last_old_run INTEGER NOT NULL) STRICT;
INSERT INTO analysis VALUES (0, 0, 0, 0);
CREATE TABLE excluded_series (series_id INTEGER PRIMARY KEY REFERENCES series(id) ON DELETE CASCADE)
    STRICT;
CREATE TABLE analysis_queue (series_id INTEGER PRIMARY KEY REFERENCES series(id), since INTEGER)
    STRICT;
CREATE TABLE main_commit (commit_id INTEGER PRIMARY KEY REFERENCES git_commit(id), position INTEGER
    NOT NULL, piece INTEGER NOT NULL, depth INTEGER NOT NULL) STRICT;
CREATE INDEX main_commit_by_position ON main_commit(position);
CREATE TABLE main_run (run_id INTEGER PRIMARY KEY REFERENCES run(id), jumps INTEGER NOT NULL,
    compared INTEGER NOT NULL) STRICT;
CREATE TABLE series_flakiness (series_id INTEGER PRIMARY KEY REFERENCES series(id), commits INTEGER
    NOT NULL, jumps INTEGER NOT NULL, largest REAL, failures INTEGER NOT NULL) STRICT;
CREATE TABLE checkpoint (series_id INTEGER PRIMARY KEY REFERENCES series(id), start_id INTEGER NOT
    NULL REFERENCES git_commit(id), boundary_id INTEGER NOT NULL REFERENCES git_commit(id),
    settled_id INTEGER NOT NULL REFERENCES git_commit(id)) STRICT;
CREATE TABLE change (id TEXT PRIMARY KEY, series_id INTEGER NOT NULL REFERENCES series(id), kind
    TEXT NOT NULL CHECK (kind IN ('step', 'failure', 'outpaced', 'missing')), worse INTEGER NOT NULL
    CHECK (worse IN (0, 1)), confirmed INTEGER NOT NULL CHECK (confirmed IN (0, 1)), gradual INTEGER
    NOT NULL CHECK (gradual IN (0, 1)), previous_run_id INTEGER REFERENCES run(id), run_id INTEGER
    NOT NULL REFERENCES run(id), fixed_run_id INTEGER REFERENCES run(id), before REAL, after REAL,
    noise REAL, rival_id INTEGER REFERENCES series(id), new_card INTEGER NOT NULL CHECK (new_card IN
    (0, 1)), cause TEXT NOT NULL CHECK (cause IN ('policy', 'code', 'work', 'environment',
    'unknown')), policy_diff TEXT NOT NULL, environment_diff TEXT NOT NULL, withdrawn INTEGER NOT
    NULL CHECK (withdrawn IN (0, 1)), tail INTEGER NOT NULL DEFAULT 0 CHECK (tail IN (0, 1)),
    kernel_diff TEXT, work_diff TEXT NOT NULL DEFAULT '{}', pinned_run_id INTEGER, shown_run_id
    INTEGER AS (coalesce(pinned_run_id, run_id)), severity REAL AS (16 * (worse AND fixed_run_id IS
    NULL) + 8 * (kind <> 'outpaced') + 4 * worse + 2 * confirmed + (kind = 'failure') +
    coalesce(min(abs(after - before) / max(abs(after), abs(before)), 0.999999), 0)));
CREATE INDEX change_by_series ON change(series_id);
CREATE INDEX change_by_run ON change(run_id);
CREATE INDEX change_by_shown_run ON change(shown_run_id);
CREATE INDEX change_by_severity ON change(severity, run_id, id) WHERE NOT withdrawn;
CREATE INDEX change_unfixed ON change(run_id, kind, confirmed, id, worse, fixed_run_id, withdrawn)
    WHERE worse AND fixed_run_id IS NULL AND NOT withdrawn;
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES ('git_commit', 'sqlite_autoindex_git_commit_1', '2000 1'),
    ('git_commit', 'git_commit_by_prefix', '2000 1'), ('git_commit', 'git_commit_by_time',
    '2000 1'), ('device', 'sqlite_autoindex_device_1', '8 1'), ('state', 'sqlite_autoindex_state_1',
    '100 20 1 1'), ('program_benchmark', 'program_benchmark', '20 2 1'), ('series',
    'sqlite_autoindex_series_1', '2000 500 5 1 1'), ('series', 'series_by_state', '2000 20'),
    ('policy_params', 'sqlite_autoindex_policy_params_1', '200 1'), ('kernel_list',
    'sqlite_autoindex_kernel_list_1', '5000 1'), ('machine_code', 'sqlite_autoindex_machine_code_1',
    '5000 1'), ('environment', 'sqlite_autoindex_environment_1', '50 1'), ('run',
    'sqlite_autoindex_run_1', '4000 1'), ('run', 'run_by_commit', '4000 4'), ('run',
    'run_by_device', '4000 1000 1'), ('run', 'run_by_start', '4000 1'), ('result', 'result',
    '1000000 500 1'), ('result', 'result_by_run', '1000000 500 1'), ('result', 'result_not_ok',
    '5000 10'), ('sample_set', 'sqlite_autoindex_sample_set_1', '1000000 500 1'), ('main_commit',
    'main_commit_by_position', '2000 1'), ('main_run', NULL, '4000'), ('change',
    'sqlite_autoindex_change_1', '5000 1'), ('change', 'change_by_series', '5000 5'), ('change',
    'change_by_run', '5000 10'), ('change', 'change_by_shown_run', '5000 10'), ('change',
    'change_by_severity', '5000 1 1 1');
ANALYZE sqlite_schema;
CREATE VIEW results AS SELECT run.uid AS run_id, result.series_id, run.started_at, git_commit.sha AS
    commit_sha, git_commit.time AS commit_time, git_commit.subject AS commit_subject, run.branch,
    run.pull_request, run.dirty, run.id IN (SELECT run_id FROM excluded_run) AS excluded,
    main_commit.position AS main_position, device.name AS device, run.card, run.driver, (SELECT json
    FROM environment WHERE id = run.environment_id) AS environment, state.benchmark, state.axes,
    series.policy, (SELECT json FROM policy_params WHERE id = result.policy_params_id) AS
    policy_params, result.role, result.code_hash, result.status, result.message, iif(series.metric =
    'time', result.sample_count, NULL) AS sample_count, iif(series.metric = 'time', result.median,
    NULL) AS median_ns, iif(series.metric = 'time', result.mean, NULL) AS mean_ns, iif(series.metric
    = 'time', result.min, NULL) AS min_ns, iif(series.metric = 'time', result.stddev, NULL) AS
    stddev_ns, iif(series.metric = 'time', result.q1, NULL) AS q1_ns, iif(series.metric = 'time',
    result.q3, NULL) AS q3_ns, iif(series.metric = 'time', result.level, NULL) AS level_ns,
    result.sm_clock_mhz, result.stop_reason, result.throttled_samples, result.items, result.bytes,
    iif(series.metric = 'time', result.bytes * 1e9 / coalesce(result.median, result.mean), NULL) AS
    bytes_per_second, run.program, run.pushed_by, (SELECT json FROM kernel_list WHERE id =
    result.kernel_list_id) AS kernels FROM result JOIN series ON series.id = result.series_id JOIN
    state ON state.id = series.state_id JOIN device ON device.id = series.device_id JOIN run ON
    run.id = result.run_id JOIN git_commit ON git_commit.id = run.commit_id LEFT JOIN main_commit ON
    main_commit.commit_id = run.commit_id AND run.id IN (SELECT run_id FROM main_run) WHERE
    result.position IS NOT NULL;
CREATE VIEW metrics AS SELECT run.uid AS run_id, result.series_id, run.started_at, git_commit.sha AS
    commit_sha, git_commit.time AS commit_time, run.branch, run.pull_request, run.dirty, run.id IN
    (SELECT run_id FROM excluded_run) AS excluded, main_commit.position AS main_position,
    device.name AS device, state.benchmark, state.axes, series.policy, result.role, series.metric,
    series.unit, series.better, coalesce(result.median, result.mean) AS value, result.sample_count,
    result.mean, result.min, result.stddev, result.level FROM result JOIN series ON series.id =
    result.series_id JOIN state ON state.id = series.state_id JOIN device ON device.id =
    series.device_id JOIN run ON run.id = result.run_id JOIN git_commit ON git_commit.id =
    run.commit_id LEFT JOIN main_commit ON main_commit.commit_id = run.commit_id AND run.id IN
    (SELECT run_id FROM main_run) WHERE result.status = 'ok';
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
    series.policy, device.name AS device, coalesce(result.role, (SELECT role FROM result WHERE
    series_id = change.series_id ORDER BY run_id DESC LIMIT 1)) AS role, change.kind, git_commit.sha
    AS "commit", git_commit.sha AS commit_sha, git_commit.subject AS commit_subject, place.position
    AS main_position, previous_commit.sha AS previous_commit, iif(place.piece =
    previous_place.piece, place.depth - previous_place.depth, NULL) AS commit_count, change.gradual,
    iif(change.worse, 'slower', 'faster') AS direction, iif(change.before < 0, 1 - change.after /
    change.before, change.after / change.before - 1) AS change, iif(series.metric = 'time',
    change.before, NULL) AS before_ns, iif(series.metric = 'time', change.after, NULL) AS after_ns,
    change.noise, rival.policy AS better_policy, coalesce(result.status, 'missing') AS status,
    result.message, change.cause, change.policy_diff, change.environment_diff, iif(change.confirmed,
    'confirmed', 'provisional') AS confidence, CASE WHEN change.fixed_run_id IS NULL THEN
    coalesce(triage.state, 'open') WHEN EXISTS (SELECT 1 FROM result WHERE series_id =
    change.series_id AND run_id = change.fixed_run_id AND status = 'ok') THEN 'fixed' ELSE 'lapsed'
    END AS state, fixed_commit.sha AS fixed_commit, triage.note, triage.link, series.metric,
    series.unit, change.before, change.after, change.worse, triage.triaged_by, change.tail,
    change.series_id IN (SELECT series_id FROM series_flakiness) AS flaky, change.kernel_diff,
    change.work_diff FROM change JOIN series ON series.id = change.series_id JOIN state ON state.id
    = series.state_id JOIN device ON device.id = series.device_id JOIN run ON run.id =
    change.shown_run_id JOIN git_commit ON git_commit.id = run.commit_id JOIN main_commit AS place
    ON place.commit_id = run.commit_id LEFT JOIN result ON result.series_id = change.series_id AND
    result.run_id = change.run_id LEFT JOIN run AS previous_run ON previous_run.id =
    change.previous_run_id LEFT JOIN git_commit AS previous_commit ON previous_commit.id =
    iif(change.pinned_run_id IS NULL, previous_run.commit_id, git_commit.parent_id) LEFT JOIN
    main_commit AS previous_place ON previous_place.commit_id = previous_commit.id LEFT JOIN run AS
    fixed_run ON fixed_run.id = change.fixed_run_id LEFT JOIN git_commit AS fixed_commit ON
    fixed_commit.id = fixed_run.commit_id LEFT JOIN series AS rival ON rival.id = change.rival_id
    LEFT JOIN triage ON triage.change_id = change.id WHERE NOT change.withdrawn;
CREATE VIEW regressions AS SELECT * FROM changes WHERE direction = 'slower' AND state = 'open' AND
    confidence = 'confirmed' AND kind <> 'outpaced' AND role NOT IN ('peer', 'ceiling');
CREATE VIEW flaky AS SELECT series_flakiness.series_id, state.benchmark, state.axes, series.policy,
    device.name AS device, series.metric, series_flakiness.commits, series_flakiness.jumps,
    series_flakiness.largest AS largest_jump, series_flakiness.failures FROM series_flakiness JOIN
    series ON series.id = series_flakiness.series_id JOIN state ON state.id = series.state_id JOIN
    device ON device.id = series.device_id;
