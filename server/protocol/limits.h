/* The server's limits (docs/server.md). */
#ifndef WW_SERVER_PROTOCOL_LIMITS_H
#define WW_SERVER_PROTOCOL_LIMITS_H

enum {
    WW_MAX_CONNECTIONS = 256,  /* a browser keeps six open */
    WW_SPARE_CONNECTIONS = 32, /* these get a 503; libmicrohttpd silently closes any more */
    WW_LINGER_SECONDS = 10,    /* for the rest of a large body that has been refused */

    /* Of a body. */
    WW_RUNS_MEGABYTES = 64,
    WW_OTHER_MEGABYTES = 1,
    WW_MAX_NESTING = 64,
    /* Its values in memory, as a multiple of its limit. Samples take about 9 times their text. */
    WW_PARSED_FACTOR = 12,
    WW_ANONYMOUS_PARSED_FACTOR = 5, /* 10,000 results with kernels and 256 samples take 4.4 */

    /* Of judging runs that are not stored, without the token. */
    WW_ANONYMOUS_MAX_RUNS = 256,
    WW_ANONYMOUS_MAX_SERIES = 100000, /* each takes about 3 kB on its way to the report */
    WW_ANONYMOUS_CPU_SECONDS = 20,
    WW_ANONYMOUS_PAGE_MEGABYTES = 128,

    WW_MAX_RUN_IDS = 10000, /* of one job, in a request to judge it */

    WW_DEFAULT_PAGE = 100, /* entries of a list */
    WW_MAX_PAGE = 1000,
    WW_USUAL_PULL_REQUESTS = 20, /* fewer, since each is judged */
    WW_MAX_PULL_REQUESTS = 100,
};

/* These are settings of a server, so that tests can lower them. */
typedef struct {
    int idle_seconds;        /* before a silent connection is closed */
    int queue_seconds;       /* that a read waits behind other requests */
    int upload_seconds;      /* for a body without the token */
    int megabytes_under_way; /* of all the bodies and replies without the token together */
    int drain_seconds;       /* for the requests in flight when the server is stopped */
} ww_server_limits;

#define WW_USUAL_LIMITS                                                                            \
    ((ww_server_limits){.idle_seconds = 60,                                                        \
                        .queue_seconds = 30,                                                       \
                        .upload_seconds = 300,                                                     \
                        .megabytes_under_way = 1024,                                               \
                        .drain_seconds = 60})

#endif
