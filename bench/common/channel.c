#include "bench/common/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

void ww_channel_send(ww_channel *channel, json_t *message)
{
    ww_buf line = {0};
    ssize_t sent = 0;

    ww_json_print(message, JSON_COMPACT, &line);
    ww_buf_puts(&line, "\n");
    for (size_t done = 0; done < line.size && sent >= 0; done += (size_t)sent)
        sent =
            TEMP_FAILURE_RETRY(send(channel->fd, line.data + done, line.size - done, MSG_NOSIGNAL));
    ww_buf_free(&line);
    json_decref(message);
}

static json_t *take_line(ww_buf *unread, size_t length)
{
    json_t *message = json_loadb(unread->data, length, 0, NULL);

    unread->size -= length + 1;
    memmove(unread->data, unread->data + length + 1, unread->size + 1);
    return message;
}

ww_reception ww_channel_receive(ww_channel *channel, const struct timespec *timeout,
                                const sigset_t *blocked, json_t **message)
{
    const char *end;

    while (!(end = strchr(ww_buf_text(&channel->unread), '\n'))) {
        char piece[1 << 16];
        struct pollfd watched[] = {{channel->fd, POLLIN}, {channel->wake_fd, POLLIN}};
        int ready = ppoll(watched, channel->wake_fd ? 2 : 1, timeout, blocked);

        if (!watched[0].revents)
            return ready ? WW_INTERRUPTED : WW_TIMED_OUT;
        ssize_t got = TEMP_FAILURE_RETRY(read(channel->fd, piece, sizeof piece));
        if (got <= 0)
            return WW_CLOSED;
        ww_buf_add(&channel->unread, piece, (size_t)got);
    }
    *message = take_line(&channel->unread, (size_t)(end - channel->unread.data));
    return *message ? WW_RECEIVED : WW_CLOSED;
}

void ww_channel_close(ww_channel *channel)
{
    close(channel->fd);
    ww_buf_free(&channel->unread);
}
