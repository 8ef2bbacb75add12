#include "server/service/routes/router.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/base/json.h"
#include "server/judge/analysis/analyse.h"
#include "server/service/routes/body.h"
#include "server/store/renames.h"

extern const ww_embedded ww_dashboard_files[];
extern const ww_route ww_status_routes[], ww_run_routes[], ww_change_routes[], ww_report_routes[],
    ww_query_routes[], ww_project_routes[], ww_browse_routes[];

static const ww_route *const tables[] = {
    ww_status_routes, ww_run_routes,     ww_change_routes, ww_report_routes,
    ww_query_routes,  ww_project_routes, ww_browse_routes,
};

const ww_route *ww_route_at(size_t index)
{
    for (size_t i = 0; i < WW_COUNT(tables); i++)
        for (const ww_route *route = tables[i]; route->path; route++)
            if (!index--)
                return route;
    return NULL;
}

static const ww_route *find(const char *method, const char *path)
{
    const ww_route *route;

    for (size_t i = 0; (route = ww_route_at(i)); i++)
        if (!strcmp(route->path, path) && !strcmp(route->method, method))
            break;
    return route;
}

static int refuse_route(ww_exchange *exchange, ww_err *err)
{
    const char *path = exchange->path;
    bool gets = find("GET", path), posts = find("POST", path);
    const ww_route *route;
    ww_strings known = {0};

    exchange->allowed_methods = !posts ? "GET, HEAD" : gets ? "GET, HEAD, POST" : "POST";
    if (gets || posts)
        return WW_REFUSE(err, MHD_HTTP_METHOD_NOT_ALLOWED, "'%s' takes %s, not %.20s", path,
                         exchange->allowed_methods, exchange->method);
    for (size_t i = 0; (route = ww_route_at(i)); i++)
        ww_strings_add_once(&known, route->path);
    ww_err_unknown(err, "route", path, &known);
    ww_strings_free(&known);
    return MHD_HTTP_NOT_FOUND;
}

static int find_endpoint(ww_exchange *exchange, ww_err *err)
{
    const ww_route *route = find(exchange->method, exchange->path);

    if (!route)
        return refuse_route(exchange, err);
    size_t megabytes = route->takes_runs               ? WW_RUNS_MEGABYTES
                       : strcmp(route->method, "POST") ? 0
                                                       : WW_OTHER_MEGABYTES;
    exchange->endpoint = (ww_endpoint){route, route->needs, route->parameters, megabytes << 20};
    return 0;
}

static int call_with_database(const ww_route *route, ww_request *request, ww_err *err)
{
    /* So that links with an old name keep working. */
    if (ww_db_follow_renames(request->db, request->query, err))
        return -1;
    if (route->database == WW_CONNECTION)
        return route->handle(request, err);
    if (ww_begin_analysed_read(request->db, err))
        return -1;
    return ww_db_end(request->db, route->handle(request, err), err);
}

static int call(const ww_route *route, ww_request *request, ww_err *err)
{
    if (route->database == WW_NO_DATABASE)
        return route->handle(request, err);
    request->db = ww_db_open(request->service->db_path, WW_DB_EXISTING, err);
    if (request->db && *request->client->name)
        ww_db_set_author(request->db, request->client->name);
    int rc = request->db ? call_with_database(route, request, err) : -1;
    ww_db_close(request->db);
    return rc;
}

static int spool_answer(const ww_request *request, ww_err *err)
{
    ww_buf text = {0};

    /* No timing is known to more digits than 15, and 17 print 0.1 as 0.10000000000000001. */
    ww_json_print(request->answer, JSON_COMPACT | JSON_REAL_PRECISION(request->exact ? 17 : 15),
                  &text);
    ww_buf_puts(&text, "\n");
    int rc = ww_spool_add(request->reply, text.data, text.size, err) ? ww_spool_failure(err) : 0;
    ww_buf_free(&text);
    return rc;
}

/* Leaves nothing in memory but the spooled reply. */
static int work(const ww_service *service, ww_exchange *exchange, ww_err *err)
{
    const ww_route *route = exchange->endpoint.route;
    ww_request request = {service, &exchange->client, exchange->query, .answer = json_object(),
                          .reply = &exchange->reply};
    size_t memory =
        exchange->endpoint.body_limit *
        (ww_may_write(&exchange->client) ? WW_PARSED_FACTOR : WW_ANONYMOUS_PARSED_FACTOR);
    int rc = memory ? ww_body_parse(&exchange->body, memory, &request.body, err) : 0;

    if (!rc)
        rc = call(route, &request, err);
    if (!rc && !request.reply->size)
        rc = spool_answer(&request, err);
    exchange->created = request.created;
    json_decref(request.body);
    json_decref(request.answer);
    /* Otherwise the process would stay as large as its largest request made it. */
    if (route->work != WW_WORK_BROWSING)
        malloc_trim(0);
    return rc;
}

/* Only a few requests are worked on at once, which bounds the server's memory. A write waits for as
 * long as it takes, and a health check does not wait at all. */
static int answer(void *context, ww_exchange *exchange, ww_err *err)
{
    ww_service *service = context;
    const ww_route *route = exchange->endpoint.route;
    sem_t *slots = &service->slots[route->work][ww_may_write(&exchange->client)];
    int seconds = service->http.limits.queue_seconds;
    struct timespec deadline = ww_deadline(seconds);

    if (route->needs == WW_RIGHT_NONE)
        return work(service, exchange, err);
    if (TEMP_FAILURE_RETRY(route->work == WW_WORK_WRITING ? sem_wait(slots)
                                                          : sem_timedwait(slots, &deadline)))
        return WW_REFUSE(err, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server is busy: other requests kept this one waiting for %d s",
                         seconds);
    int rc = work(service, exchange, err);
    sem_post(slots);
    return rc;
}

ww_server *ww_service_start(ww_service *service, const ww_listener *listener, ww_err *err)
{
    static const unsigned at_once[WW_WORK_COUNT] = {
        [WW_WORK_BROWSING] = 4,
        [WW_WORK_WRITING] = 1,
        [WW_WORK_REPORTING] = 1,
        [WW_WORK_QUERYING] = 2,
    };

    for (size_t i = 0; i < WW_WORK_COUNT; i++)
        for (size_t j = 0; j < WW_COUNT(service->slots[i]); j++)
            sem_init(&service->slots[i][j], 0, at_once[i]);
    return ww_server_start(&service->http,
                           (ww_http_handler){ww_dashboard_files, find_endpoint, answer, service},
                           listener, err);
}
