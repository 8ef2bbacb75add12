#include "kernels/runtime/device/thread_pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"

typedef struct {
    ww_pool *pool;
    int number;
    pthread_t thread;
    sem_t go; /* one each, so that a small job wakes only the threads that it needs */
} helper;

struct ww_pool {
    helper *helpers;
    int helper_count;
    sem_t done;
    ww_pool_job job; /* NULL tells the helpers to end */
    void *context;
    int threads;
};

static void *help(void *argument)
{
    helper *self = argument;
    ww_pool *pool = self->pool;

    for (;;) {
        TEMP_FAILURE_RETRY(sem_wait(&self->go));
        if (!pool->job)
            return NULL;
        pool->job(pool->context, self->number, pool->threads);
        sem_post(&pool->done);
    }
}

ww_pool *ww_pool_start(int threads, ww_err *err)
{
    ww_pool *pool = ww_alloc(1, sizeof *pool);

    pool->helpers = ww_alloc((size_t)threads - 1, sizeof *pool->helpers);
    sem_init(&pool->done, 0, 0);
    for (; pool->helper_count < threads - 1; pool->helper_count++) {
        helper *next = &pool->helpers[pool->helper_count];

        *next = (helper){pool, pool->helper_count + 1};
        sem_init(&next->go, 0, 0);
        int error = pthread_create(&next->thread, NULL, help, next);
        if (error) {
            ww_err_set(err, WW_ERR_FAILED, "cannot start %d threads: %s", threads, strerror(error));
            ww_pool_stop(pool);
            return NULL;
        }
    }
    return pool;
}

void ww_pool_run(ww_pool *pool, int threads, ww_pool_job job, void *context)
{
    pool->job = job;
    pool->context = context;
    pool->threads = threads;
    for (int i = 0; i < threads - 1; i++)
        sem_post(&pool->helpers[i].go);
    job(context, 0, threads);
    for (int i = 0; i < threads - 1; i++)
        TEMP_FAILURE_RETRY(sem_wait(&pool->done));
}

void ww_pool_stop(ww_pool *pool)
{
    if (!pool)
        return;
    pool->job = NULL;
    for (int i = 0; i < pool->helper_count; i++) {
        sem_post(&pool->helpers[i].go);
        pthread_join(pool->helpers[i].thread, NULL);
        sem_destroy(&pool->helpers[i].go);
    }
    sem_destroy(&pool->done);
    free(pool->helpers);
    free(pool);
}
