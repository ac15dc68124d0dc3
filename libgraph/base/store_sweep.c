/* Keeping the store within its limit without listing it in every run.
 *
 * A writer appends to a tally one byte for each block that it is about to take, so the tally's size is what all
 * processes have used. A sweep lists the entries, evicts the least recently used if it must, and corrects the tally.
 * Appends can get lost on NFS, so there is also a sweep whenever the tally passes a quarter of the limit. */
#include "base/store_folder.h"

#include "graph/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define TALLY "hone-tally"
#define SWEEPS 4              /* while the store fills */
#define FREED_SHARE 8         /* of the limit, by an eviction */
#define ABANDONED_SECONDS 600 /* since an unfinished file last grew; it allows for clocks that differ */

struct file {
    double used;
    uint64_t blocks;
    char name[STORE_NAME_SIZE];
};

static DIR *open_listing(const struct store *store, const char *name)
{
    int folder = openat(store->folder, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (folder >= 0 && !listing)
        close(folder);
    return listing;
}

static bool next_own_file(DIR *listing, struct file *file)
{
    for (const struct dirent *item; (item = readdir(listing));) {
        struct stat facts;
        if (strspn(item->d_name, "0123456789abcdef") != STORE_DIGITS ||
            strcmp(item->d_name + STORE_DIGITS, STORE_EXTENSION) != 0 ||
            fstatat(dirfd(listing), item->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode))
            continue;

        file->used = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
        file->blocks = graph_store_blocks((uint64_t)facts.st_size);
        memcpy(file->name, item->d_name, sizeof file->name);
        return true;
    }
    return false;
}

static int by_use(const void *left, const void *right)
{
    double difference = ((const struct file *)left)->used - ((const struct file *)right)->used;
    return (difference > 0) - (difference < 0);
}

/* Adds the entries that stay to `*blocks`. */
static void evict(struct graph_context *context, DIR *listing, uint64_t *blocks)
{
    GRAPH_VECTOR(struct file) files = {0};
    bool fits = true; /* short of memory, it evicts among those that it could hold */
    for (struct file file; next_own_file(listing, &file); *blocks += file.blocks)
        fits = fits && GRAPH_PUSH(context, files, file) == GRAPH_OK;

    uint64_t limit = context->shared->store->limit;
    uint64_t target = limit - limit / FREED_SHARE;
    if (*blocks > target && files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, by_use);
    for (size_t i = 0; *blocks > target && i < files.count; i++)
        if (unlinkat(dirfd(listing), files.items[i].name, 0) == 0 || errno == ENOENT)
            *blocks -= files.items[i].blocks;
    graph_free(files.items);
}

/* `coming` is in the tally, and not among the entries yet. */
static bool sweep(struct graph_context *context, int tally, off_t before, uint64_t coming)
{
    DIR *listing = open_listing(context->shared->store, STORE_ENTRIES);
    if (!listing)
        return false;

    uint64_t blocks = coming;
    evict(context, listing, &blocks);
    closedir(listing);

    off_t meanwhile = lseek(tally, 0, SEEK_END) - before;
    return ftruncate(tally, (off_t)blocks + (meanwhile > 0 ? meanwhile : 0)) == 0;
}

static bool count_in(struct graph_context *context, int tally, uint64_t blocks)
{
    static const char marks[STORE_BLOCK];
    for (uint64_t left = blocks; left > 0;) {
        ssize_t written = write(tally, marks, left < sizeof marks ? left : sizeof marks);
        if (written <= 0)
            return false;
        left -= (uint64_t)written;
    }

    off_t end = lseek(tally, 0, SEEK_END);
    uint64_t used = (uint64_t)end;
    uint64_t limit = context->shared->store->limit;
    uint64_t stage = limit / SWEEPS + 1;
    bool is_new = used <= blocks; /* or it was lost */
    bool is_due = is_new || used > limit || used / stage != (used - blocks) / stage;
    return end >= 0 && (!is_due || sweep(context, tally, end, blocks));
}

bool graph_store_make_room(struct graph_context *context, uint64_t blocks)
{
    struct store *store = context->shared->store;
    int tally = openat(store->folder, TALLY, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (tally < 0)
        return false;

    pthread_mutex_lock(&store->lock);
    bool counted = count_in(context, tally, blocks);
    int error = errno;
    pthread_mutex_unlock(&store->lock);
    close(tally);
    errno = error;
    return counted;
}

void graph_store_tidy(struct graph_context *context)
{
    (void)graph_store_make_room(context, 0);
    DIR *listing = open_listing(context->shared->store, STORE_UNFINISHED);
    if (!listing)
        return;

    for (struct file file; next_own_file(listing, &file);)
        if (file.used < (double)(time(NULL) - ABANDONED_SECONDS))
            (void)unlinkat(dirfd(listing), file.name, 0);
    closedir(listing);
}
