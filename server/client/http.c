#include "server/client/http.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

enum {
    CONNECT_SECONDS = 20,
    MAX_REPLY = 512 << 20, /* bytes */
};

/* NULL if it has none. Free it with curl_free. */
static char *part_of(const char *url, CURLUPart part)
{
    CURLU *parsed = curl_url();
    char *text = NULL;

    if (!curl_url_set(parsed, CURLUPART_URL, url, 0)) {
        curl_url_set(parsed, CURLUPART_USER, NULL, 0);
        curl_url_set(parsed, CURLUPART_PASSWORD, NULL, 0);
        curl_url_set(parsed, CURLUPART_QUERY, NULL, 0);
        curl_url_get(parsed, part, &text, 0);
    }
    curl_url_cleanup(parsed);
    return text;
}

static bool has_scheme(const char *url, const char *scheme)
{
    return !strncasecmp(url, scheme, strlen(scheme));
}

int ww_url_check(const char *url, ww_err *err)
{
    char *host = part_of(url, CURLUPART_HOST);
    bool valid = host && (has_scheme(url, "http://") || has_scheme(url, "https://"));

    curl_free(host);
    return valid ? 0 : WW_FAIL(err, "expected a URL that begins with http:// or https://");
}

char *ww_url_public(const char *url)
{
    char *plain = part_of(url, CURLUPART_URL), *copy = ww_strdup(plain ? plain : "");

    curl_free(plain);
    return copy;
}

static bool is_loopback(const char *url)
{
    char *host = part_of(url, CURLUPART_HOST);
    unsigned char address[4];
    bool loopback = host && (!strcasecmp(host, "localhost") || !strcmp(host, "[::1]") ||
                             (inet_pton(AF_INET, host, address) == 1 && address[0] == 127));

    curl_free(host);
    return loopback;
}

bool ww_url_is_exposed(const char *url)
{
    return !has_scheme(url, "https://") && !is_loopback(url);
}

void ww_url_add_parameter(ww_buf *url, const char *name, const char *value)
{
    if (!value)
        return;
    char *escaped = curl_easy_escape(NULL, value, 0);
    ww_buf_printf(url, "%c%s=%s", strchr(ww_buf_text(url), '?') ? '&' : '?', name, escaped);
    curl_free(escaped);
}

static size_t take_piece(char *piece, size_t one, size_t size, void *context)
{
    ww_buf *body = context;

    (void)one;
    if (body->size + size > MAX_REPLY)
        return 0;
    ww_buf_add(body, piece, size);
    return size;
}

static int should_give_up(void *flag, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                          curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return flag && *(atomic_bool *)flag;
}

static struct curl_slist *headers_of(const ww_http_request *request)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Accept: application/json");

    if (request->json)
        headers = curl_slist_append(headers, "Content-Type: application/json");
    if (request->token) {
        char *line = ww_format("Authorization: Bearer %s", request->token);

        headers = curl_slist_append(headers, line);
        free(line);
    }
    return headers;
}

static void configure(CURL *curl, const ww_http_request *request)
{
    const char *authorities = ww_getenv("CURL_CA_BUNDLE");

    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "warpwatch/" WW_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)request->silent_seconds);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_give_up);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request->give_up);
    if (authorities) /* as the curl program does, for a company's own certificates */
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (is_loopback(request->url)) /* $http_proxy would get the token */
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    if (request->json) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->json->size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, ww_buf_text(request->json));
    }
}

static void read_status(CURL *curl, ww_http_reply *reply)
{
    long status = 0;
    char *location = NULL;
    curl_off_t retry_after = 0;

    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    reply->status = (int)status;
    reply->location = ww_strdup(location);
    reply->retry_after = (int)WW_MAX(0, WW_MIN(retry_after, 86400));
    reply->is_transient = status == 408 || status == 429 || (status >= 500 && status != 501);
}

static bool is_lasting(CURLcode code)
{
    return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
           code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_URL_MALFORMAT ||
           code == CURLE_WRITE_ERROR;
}

int ww_http_send(const ww_http_request *request, ww_http_reply *reply, ww_err *err)
{
    char cause[CURL_ERROR_SIZE] = "";

    *reply = (ww_http_reply){0};
    if (ww_url_check(request->url, err))
        return -1;
    CURL *curl = curl_easy_init();
    struct curl_slist *headers = headers_of(request);
    configure(curl, request);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_piece);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply->body);
    CURLcode code = curl_easy_perform(curl);
    if (code)
        reply->is_transient = !is_lasting(code);
    else
        read_status(curl, reply);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return code ? WW_FAIL(err, "%s", *cause ? cause : curl_easy_strerror(code)) : 0;
}

void ww_http_reply_free(ww_http_reply *reply)
{
    ww_buf_free(&reply->body);
    free(reply->location);
    *reply = (ww_http_reply){0};
}
