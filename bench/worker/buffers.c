#include "bench/worker/buffers.h"

#include <stdlib.h>

#include "core/base/alloc.h"

enum {
    GUARD_BYTES = 4096,
    MAX_SHOWN_BYTES = 16,
};

static void *add_buffer(ww_state *state, const char *name, size_t bytes, bool is_output,
                        ww_err *err)
{
    ww_device *device = state->device;
    /* A size that has wrapped around is refused as too large, not wrapped again. */
    char *memory = ww_device_alloc(device, WW_MIN(bytes, SIZE_MAX / 2) + 2 * GUARD_BYTES, err);

    if (!memory) {
        ww_err_prefix(err, "the buffer '%s'", name);
        return NULL;
    }
    memory += GUARD_BYTES;
    unsigned char guard = (unsigned char)(0xc3 + 37 * state->buffers.count);
    *WW_PUSH(&state->buffers) =
        (ww_buffer){ww_strdup(name), memory, bytes, is_output, guard, state->trial};
    if (ww_device_fill(device, memory - GUARD_BYTES, guard, GUARD_BYTES, err) ||
        ww_device_fill(device, memory + bytes, guard, GUARD_BYTES, err))
        return NULL;
    return memory;
}

void *ww_state_input(ww_state *state, const char *name, const void *contents, size_t bytes,
                     ww_err *err)
{
    void *memory = add_buffer(state, name, bytes, false, err);

    if (memory && contents && ww_device_upload(state->device, memory, contents, bytes, err))
        return NULL;
    return memory;
}

void *ww_state_output(ww_state *state, const char *name, size_t bytes, ww_err *err)
{
    return add_buffer(state, name, bytes, true, err);
}

int ww_state_expect(ww_state *state, void *output, const void *items, size_t count,
                    size_t item_size, ww_err *err)
{
    ww_buffer *buffer = NULL;

    for (size_t i = 0; i < state->buffers.count; i++)
        if (state->buffers.at[i].memory == output && state->buffers.at[i].is_output)
            buffer = &state->buffers.at[i];
    if (!buffer)
        return WW_FAIL(err, "ww_state_expect needs a buffer from ww_state_output");
    if (!item_size || count > buffer->bytes / item_size)
        return WW_FAIL(err, "'%s' cannot hold %zu items of %zu bytes", buffer->name, count,
                       item_size);
    ww_device_free(state->device, buffer->expected);
    buffer->expected = ww_device_alloc(state->device, count * item_size, err);
    buffer->expected_count = count;
    buffer->item_size = item_size;
    if (!buffer->expected)
        return WW_FAIL_IN(err, "what is expected of '%s'", buffer->name);
    return ww_device_upload(state->device, buffer->expected, items, count * item_size, err);
}

int ww_buffers_remember_inputs(ww_state *state, ww_err *err)
{
    for (size_t i = 0; i < state->buffers.count; i++) {
        ww_buffer *buffer = &state->buffers.at[i];

        if (buffer->is_output || buffer->owner)
            continue;
        buffer->expected = ww_device_alloc(state->device, buffer->bytes, err);
        buffer->expected_count = buffer->bytes;
        buffer->item_size = 1;
        /* If there is no memory for the copy, the state is measured without this check. */
        if (buffer->expected ? state->device->ops->copy(state->device, buffer->expected,
                                                        buffer->memory, buffer->bytes, err)
                             : err->kind != WW_ERR_UNSUPPORTED)
            return -1;
    }
    return 0;
}

static bool is_visible(const ww_buffer *buffer, const ww_trial *trial)
{
    return !buffer->owner || buffer->owner == trial;
}

int ww_buffers_poison(ww_state *state, const ww_trial *trial, unsigned char poison, ww_err *err)
{
    for (size_t i = 0; i < state->buffers.count; i++) {
        const ww_buffer *buffer = &state->buffers.at[i];
        /* A ceiling writes only its own, and the others may be gigabytes. */
        bool is_used = trial->row->role == WW_ROLE_CEILING ? buffer->owner == trial
                                                           : is_visible(buffer, trial);

        if (buffer->is_output && is_used &&
            ww_device_fill(state->device, buffer->memory, poison, buffer->bytes, err))
            return -1;
    }
    return 0;
}

/* Appends an item's bytes as one little-endian number. */
static int show_item(ww_device *device, const char *item, size_t size, ww_buf *out, ww_err *err)
{
    unsigned char bytes[MAX_SHOWN_BYTES];

    size = WW_MIN(size, sizeof bytes);
    if (ww_device_download(device, bytes, item, size, err))
        return -1;
    ww_buf_puts(out, "0x");
    while (size--)
        ww_buf_printf(out, "%02x", bytes[size]);
    return 0;
}

/* These two append to `fault` what they find. */
static int verify_guards(ww_device *device, const ww_buffer *buffer, ww_buf *fault, ww_err *err)
{
    ww_comparison before = {buffer->memory - GUARD_BYTES, NULL, buffer->guard, GUARD_BYTES};
    ww_comparison after = {buffer->memory + buffer->bytes, NULL, buffer->guard, GUARD_BYTES};
    size_t below, above;

    if (device->ops->compare(device, &before, &below, err) ||
        device->ops->compare(device, &after, &above, err))
        return -1;
    if (below < GUARD_BYTES)
        ww_buf_printf(fault, "it wrote before the start of '%s', at byte -%zu", buffer->name,
                      GUARD_BYTES - below);
    else if (above < GUARD_BYTES)
        ww_buf_printf(fault, "it wrote past the end of '%s', at byte %zu", buffer->name,
                      buffer->bytes + above);
    return 0;
}

static int verify_contents(ww_device *device, const ww_buffer *buffer, unsigned char poison,
                           ww_buf *fault, ww_err *err)
{
    size_t size = buffer->item_size, used = buffer->expected_count * size, differs, touched;
    ww_comparison items = {buffer->memory, buffer->expected, 0, used};
    ww_comparison rest = {buffer->memory + used, NULL, poison, buffer->bytes - used};

    if (device->ops->compare(device, &items, &differs, err) ||
        device->ops->compare(device, &rest, &touched, err))
        return -1;
    if (differs < used) {
        size_t offset = differs - differs % size;

        ww_buf_printf(fault, "%s%s[%zu] is ",
                      buffer->is_output ? "" : "it changed its input: ", buffer->name,
                      offset / size);
        if (show_item(device, buffer->memory + offset, size, fault, err))
            return -1;
        ww_buf_puts(fault, ", not ");
        return show_item(device, (char *)buffer->expected + offset, size, fault, err);
    }
    if (touched < rest.bytes)
        ww_buf_printf(fault, "it wrote %s[%zu], after the %zu expected items", buffer->name,
                      (used + touched) / size, buffer->expected_count);
    return 0;
}

int ww_buffers_verify(ww_state *state, const ww_trial *trial, const unsigned char *poison,
                      bool *wrong, ww_err *err)
{
    ww_role role = trial->row->role;
    bool does_the_work = role == WW_ROLE_CANDIDATE || role == WW_ROLE_PEER;
    ww_buf fault = {0};
    int rc = 0;

    for (size_t i = 0; i < state->buffers.count && !rc && !fault.size; i++) {
        const ww_buffer *buffer = &state->buffers.at[i];

        if (!is_visible(buffer, trial))
            continue;
        rc = verify_guards(state->device, buffer, &fault, err);
        if (!rc && !fault.size && poison && buffer->expected &&
            (does_the_work || !buffer->is_output))
            rc = verify_contents(state->device, buffer, *poison, &fault, err);
    }
    *wrong = !rc && fault.size;
    if (*wrong)
        ww_err_set(err, WW_ERR_FAILED, "%s", fault.data);
    ww_buf_free(&fault);
    return rc;
}

void ww_buffers_free(ww_state *state, bool only_owned)
{
    size_t kept = 0;

    for (size_t i = 0; i < state->buffers.count; i++) {
        ww_buffer *buffer = &state->buffers.at[i];

        if (only_owned && !buffer->owner) {
            state->buffers.at[kept++] = *buffer;
            continue;
        }
        ww_device_free(state->device, buffer->memory - GUARD_BYTES);
        ww_device_free(state->device, buffer->expected);
        free(buffer->name);
    }
    state->buffers.count = kept;
}
