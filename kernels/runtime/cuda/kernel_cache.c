#include "kernels/runtime/cuda/kernel_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/text.h"

enum {
    MAX_ENTRY_BYTES = 64 << 20,
    USUAL_MEGABYTES = 512,
    ENTRIES_PER_EVICTION = 64, /* that one process writes; listing the folder takes time */
};

/* `operand` follows the word "include". Within quotes too, a relative name can only be that of an
 * embedded file or of the toolkit's, since NVRTC is told not to search the working folder. */
static bool is_known_file(const char *operand)
{
    char *name = ww_strndup(operand + 1, strcspn(operand + 1, "\">\n"));
    bool known = (*operand == '"' || *operand == '<') && *name != '/' && !strstr(name, "..");

    free(name);
    return known;
}

/* The embedded files and the toolkit's are part of an entry's name. Any other could change unseen.
 */
static bool includes_only_known_files(const char *source)
{
    for (const char *at = strchr(source, '#'); at; at = strchr(at, '#')) {
        at += 1 + strspn(at + 1, " \t");
        if (!ww_starts_with(at, "include"))
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if (!*at || !is_known_file(at))
            return false;
    }
    return true;
}

/* NULL where there is no folder for a cache, or the source includes a file that may change. */
static char *entry_path(const char *source, int compute_capability)
{
    static const char *const places[][2] = {
        {"WARPWATCH_CACHE", ""}, {"XDG_CACHE_HOME", "/warpwatch"}, {"HOME", "/.cache/warpwatch"}};
    ww_hash hash = {0};
    char name[WW_HASH_TEXT_SIZE];

    if (!includes_only_known_files(source))
        return NULL;
    ww_nvrtc_fingerprint(source, compute_capability, &hash);
    ww_hash_text(&hash, name);
    for (size_t i = 0; i < WW_COUNT(places); i++)
        if (ww_getenv(places[i][0]))
            return ww_format("%s%s/%s.cubin", ww_getenv(places[i][0]), places[i][1], name);
    return NULL;
}

static bool read_entry(const char *path, ww_buf *cubin)
{
    ww_buf entry = {0};
    ww_hash checksum = {0};
    ww_err ignored;

    if (!ww_file_read(path, MAX_ENTRY_BYTES, &entry, &ignored) && entry.size > sizeof checksum) {
        size_t size = entry.size - sizeof checksum;

        ww_hash_add(&checksum, entry.data, size);
        if (!memcmp(entry.data + size, &checksum.state, sizeof checksum))
            ww_buf_add(cubin, entry.data, size);
    }
    ww_buf_free(&entry);
    return cubin->size;
}

typedef struct {
    char *name;
    struct stat info;
} stored_entry;

static int most_recent_first(const void *left, const void *right)
{
    const struct timespec *a = &((const stored_entry *)left)->info.st_mtim;
    const struct timespec *b = &((const stored_entry *)right)->info.st_mtim;

    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? 1 : -1;
    return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

/* The folder may be the user's, and hold other cubins too. */
static bool is_entry_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");

    return digits == WW_HASH_TEXT_SIZE - 1 && !strcmp(name + digits, ".cubin");
}

static double size_limit(void)
{
    const char *text = ww_getenv("WARPWATCH_CACHE_MB");
    double megabytes;

    return (text && ww_parse_real(text, &megabytes) ? megabytes : USUAL_MEGABYTES) * (1 << 20);
}

/* Removes the entries that were used longest ago, until the rest are within the limit. */
static void evict_beside(const char *path)
{
    char *folder_path = ww_strndup(path, (size_t)(strrchr(path, '/') - path));
    DIR *folder = opendir(folder_path);
    double bytes_left = size_limit();
    struct {
        stored_entry *at;
        size_t count;
    } all = {0};
    struct stat info;

    free(folder_path);
    if (!folder)
        return;
    for (const struct dirent *file; (file = readdir(folder));)
        if (is_entry_name(file->d_name) && !fstatat(dirfd(folder), file->d_name, &info, 0))
            *WW_PUSH(&all) = (stored_entry){ww_strdup(file->d_name), info};
    if (all.count)
        qsort(all.at, all.count, sizeof *all.at, most_recent_first);
    for (size_t i = 0; i < all.count; i++) {
        if ((bytes_left -= (double)all.at[i].info.st_size) < 0)
            unlinkat(dirfd(folder), all.at[i].name, 0);
        free(all.at[i].name);
    }
    free(all.at);
    closedir(folder);
}

static void write_entry(const char *path, const ww_buf *cubin)
{
    static atomic_uint written;
    ww_buf entry = {0};
    ww_hash checksum = {0};
    ww_err ignored;

    ww_hash_add(&checksum, cubin->data, cubin->size);
    ww_buf_add(&entry, cubin->data, cubin->size);
    ww_buf_add(&entry, &checksum, sizeof checksum);
    if (!ww_make_parents(path, &ignored))
        ww_file_write(path, entry.data, entry.size, &ignored);
    if (written++ % ENTRIES_PER_EVICTION == 0)
        evict_beside(path);
    ww_buf_free(&entry);
}

int ww_cached_cubin(const char *source, int compute_capability, ww_buf *cubin, ww_err *err)
{
    if (!ww_nvrtc_version(err))
        return -1;
    char *path = entry_path(source, compute_capability);
    int rc = 0;

    if (path && read_entry(path, cubin)) {
        utimensat(AT_FDCWD, path, NULL, 0); /* its time is that of its last use */
    } else {
        rc = ww_nvrtc_compile(source, compute_capability, cubin, err);
        if (!rc && path)
            write_entry(path, cubin);
    }
    free(path);
    return rc;
}
