#include "server/service/webhook/pacing.h"

#include "core/base/alloc.h"

enum {
    LONGEST_WAIT = 120,
    MESSAGES_PER_BURST = 3,
    QUIET_AFTER_BURST = 60,
    LONGEST_BURST_WAIT = 3600,
};

bool ww_pacing_tick(ww_pacing *pacing, bool written)
{
    pacing->quiet = written ? 0 : WW_MIN(pacing->quiet + 1, QUIET_AFTER_BURST);
    pacing->waiting += written || pacing->waiting;
    if (pacing->quiet == QUIET_AFTER_BURST)
        pacing->looks_with_news = 0;
    if (pacing->looks_with_news >= MESSAGES_PER_BURST)
        return pacing->waiting >= LONGEST_BURST_WAIT;
    return pacing->waiting && (pacing->quiet || pacing->waiting >= LONGEST_WAIT);
}

void ww_pacing_looked(ww_pacing *pacing, bool found_news)
{
    pacing->waiting = 0;
    pacing->looks_with_news += found_news;
}
