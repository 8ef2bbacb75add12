#include "server/store/lateness.h"

#include "core/base/json.h"
#include "core/db/sql_json.h"

#define LEAST_HOURS 36.0       /* a nightly job that has missed a night */
#define GRACE 1.5              /* times the usual pause */
#define NEWS_HOURS (60 * 24.0) /* a longer silence is that of an imported history */

enum {
    RECENT_PAUSES = 14
};

/* The last run is that of main's newest commit, so that pull requests and runs of old commits do
 * not hide that the nightly job has stopped. The usual pause is the second longest of the recent
 * ones between days with runs: weekends count, but a single outage does not. A history that is
 * pushed file by file moves the last run again and again, so a device is news once a day at most.
 */
static const char late_devices[] =
    "WITH last AS MATERIALIZED (SELECT device.id, name, (SELECT started_at FROM main_commit"
    "  CROSS JOIN run USING (commit_id) CROSS JOIN main_run ON run_id = run.id"
    "  WHERE +device_id = device.id ORDER BY position DESC, started_at DESC) AS at FROM device),"
    " silent AS MATERIALIZED (SELECT *, 24 * (julianday() - julianday(at)) AS hours,"
    "  (SELECT 24 * pause FROM (SELECT day - lag(day) OVER (ORDER BY day) AS pause"
    "    FROM (SELECT DISTINCT julianday(date(started_at)) AS day FROM run"
    "     CROSS JOIN main_run ON run_id = run.id WHERE device_id = last.id AND started_at <= at"
    "     ORDER BY started_at DESC LIMIT ?1 + 1))"
    "   ORDER BY pause DESC LIMIT 1 OFFSET 1) AS usual FROM last WHERE hours > ?2)"
    " SELECT name AS device, at AS last_run_at, round(hours) AS silent_hours, usual AS usual_hours,"
    " hours < ?4 AND NOT EXISTS (SELECT 1 FROM late_device WHERE device_id = id"
    "  AND (last_run_at = at OR julianday(told_at) + 1 > julianday())) AS 'is_news:bool'"
    " FROM silent WHERE hours > ?3 * coalesce(usual, 0) ORDER BY name";

json_t *ww_db_list_late_devices(ww_db *db, ww_err *err)
{
    return ww_sql_objects(db, late_devices,
                          WW_ARGS(ww_arg_int(RECENT_PAUSES), ww_arg_real(LEAST_HOURS),
                                  ww_arg_real(GRACE), ww_arg_real(NEWS_HOURS)),
                          err);
}

int ww_db_mark_late_device(ww_db *db, const json_t *late, ww_err *err)
{
    return ww_sql_run(db,
                      "REPLACE INTO late_device SELECT id, ?, strftime('%Y-%m-%dT%H:%M:%SZ')"
                      " FROM device WHERE name = ?",
                      WW_ARGS(ww_arg_text(ww_json_member(late, "last_run_at")),
                              ww_arg_text(ww_json_member(late, "device"))),
                      err);
}
