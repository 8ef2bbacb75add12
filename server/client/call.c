#include "server/client/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "server/client/http.h"
#include "server/protocol/token.h"

#define FIRST_PAUSE_SECONDS 0.5
#define LONGEST_PAUSE_SECONDS 60.0

enum {
    SILENT_SECONDS = 600, /* a push may have to wait for an import */
};

int ww_remote_set(ww_remote *remote, const char *url, const char *token, ww_err *err)
{
    char *base = remote->url = ww_trimmed(url, strlen(url));

    base[strcspn(base, "?#")] = '\0'; /* as copied from a page of the dashboard */
    if (ww_url_check(base, err))
        return WW_FAIL_IN(err, "$WARPWATCH_URL or --url");
    for (size_t length = strlen(base); base[length - 1] == '/';)
        base[--length] = '\0';
    return ww_token_clean(token, &remote->token, err);
}

void ww_remote_free(ww_remote *remote)
{
    free(remote->url);
    free(remote->token);
    remote->url = remote->token = NULL;
}

/* A proxy's error may quote the request, token included. Masking a short token everywhere would
 * reveal it through the gaps in ordinary words, so it is masked only within a header. */
static char *without_token(const char *text, const char *token)
{
    enum {
        LONGER_THAN_WORDS = 12
    };
    ww_buf clean = {0};

    if (!token)
        return ww_strdup(text);
    char *secret = ww_format("%s%s", strlen(token) < LONGER_THAN_WORDS ? "Bearer " : "", token);
    for (const char *found; (found = strstr(text, secret)); text = found + strlen(secret))
        ww_buf_printf(&clean, "%.*s[token]", (int)(found - text), text);
    ww_buf_puts(&clean, text);
    free(secret);
    return ww_buf_take(&clean);
}

/* NULL where the body is not a warpwatch server's. The caller frees it. */
static char *reason_of(const ww_remote *remote, const ww_http_reply *reply, const json_t *answer)
{
    const char *error = ww_json_member(answer, "error");

    if (!reply->location)
        return error ? without_token(error, remote->token) : NULL;
    char *target = ww_url_public(reply->location), *clean = without_token(target, remote->token);
    char *reason = ww_format("it redirects to '%s', and warpwatch follows no redirect; give --url "
                             "the server's final address",
                             clean);
    free(target);
    free(clean);
    return reason;
}

static void explain(const ww_remote *remote, const ww_http_reply *reply, const json_t *answer,
                    ww_err *err)
{
    char *url = ww_url_public(remote->url), *reason = reason_of(remote, reply, answer);
    int status = reply->status;

    if (!status)
        ww_err_prefix(err, "cannot reach '%s'", url);
    else if (reason && status == 404 && !ww_starts_with(reason, "unknown route"))
        ww_err_set(err, WW_ERR_NOT_FOUND, "%s", reason);
    else if (reason && (status == 400 || status == 409))
        ww_err_set(err, status == 409 ? WW_ERR_CONFLICT : WW_ERR_FAILED, "%s", reason);
    else if (reason)
        ww_err_set(err, WW_ERR_FAILED, "'%s' answered %d: %s", url, status, reason);
    else
        ww_err_set(err, WW_ERR_FAILED, "'%s' answered %d, but not as warpwatch does; %s", url,
                   status,
                   status == 413   ? "raise the limit on bodies of the proxy in front of it"
                   : status >= 500 ? "is the server behind the proxy running?"
                                   : "check the URL and any proxy");
    free(reason);
    free(url);
}

/* Exponential backoff with jitter, so that jobs that failed together do not retry together. */
static double pause_before(int retry, const ww_http_reply *reply)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    double share = 0.5 + ww_random_fraction(&(ww_random){(uint64_t)now.tv_nsec}) / 2;
    double own = share * fmin(ldexp(FIRST_PAUSE_SECONDS, retry), LONGEST_PAUSE_SECONDS);
    return fmax(own, fmin(reply->retry_after, LONGEST_PAUSE_SECONDS));
}

/* A login page also has status 200, and must not be taken for an acknowledgement. */
static json_t *try_once(const ww_remote *remote, const ww_http_request *request,
                        ww_http_reply *reply, ww_err *err)
{
    json_t *answer =
        ww_http_send(request, reply, err)
            ? NULL
            : json_loadb(ww_buf_text(&reply->body), reply->body.size, JSON_ALLOW_NUL, NULL);

    if ((reply->status == 200 || reply->status == 201) && json_is_object(answer))
        return answer;
    explain(remote, reply, answer, err);
    json_decref(answer);
    return NULL;
}

json_t *ww_remote_call(const ww_remote *remote, const char *route, const char *const *parameters,
                       const ww_buf *body, ww_err *err)
{
    json_t *answer = NULL;
    ww_buf url = {0};
    bool again = true;

    ww_buf_printf(&url, "%s/api/v1/%s", remote->url, route);
    for (; parameters && *parameters; parameters += 2)
        ww_url_add_parameter(&url, parameters[0], parameters[1]);
    for (int retry = 0; again; retry++) {
        ww_http_reply reply;

        answer = try_once(remote, &(ww_http_request){url.data, remote->token, body, SILENT_SECONDS},
                          &reply, err);
        again = reply.is_transient && retry < remote->retries;
        if (again) {
            double seconds = pause_before(retry, &reply);

            remote->say("%s; trying again in %.1f s", err->message, seconds);
            usleep((useconds_t)(seconds * 1e6));
        }
        ww_http_reply_free(&reply);
    }
    ww_buf_free(&url);
    return answer;
}
