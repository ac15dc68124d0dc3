/* An entry is a file named after its key. It is written under a random name and renamed, which is atomic on NFS too, so
 * no process waits for another. It starts with a checksum of its key and content. That makes harmless whatever a crash
 * or anything else does to it, and so nothing is flushed to the disk. */
#include "base/store.h"

#include "base/store_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_SIZE ((size_t)1 << 30)
#define LARGEST_SHARE 2 /* of the limit, for one entry */

struct header {
    uint64_t size; /* of the content */
    struct graph_digest checksum;
};

struct path {
    char text[sizeof STORE_UNFINISHED + STORE_NAME_SIZE];
};

static struct path path_of(const char *folder, const struct graph_digest *name)
{
    struct path path;
    char digits[STORE_DIGITS + 1] = {0};
    base16_encode_update(digits, sizeof name->bytes, name->bytes);
    (void)snprintf(path.text, sizeof path.text, "%s/%s" STORE_EXTENSION, folder, digits);
    return path;
}

static struct header header_of(const struct graph_record *record, const struct graph_digest *key)
{
    struct graph_hasher hasher;
    graph_hasher_init(&hasher, "entry");
    graph_hasher_bytes(&hasher, key, sizeof *key);
    GRAPH_HASHER_VECTOR(&hasher, record->bytes);
    return (struct header){record->bytes.count, graph_hasher_digest(&hasher)};
}

/* With the folders above it. */
static int open_folder(char *path)
{
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        (void)mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
}

enum graph_status graph_context_use_cache(struct graph_context *context, const char *path, size_t size)
{
    struct store *store = calloc(1, sizeof *store + strlen(path) + 1);
    if (!store)
        return graph_fail(context, GRAPH_OUT_OF_MEMORY, "out of memory");

    store->folder = open_folder(memcpy(store->path, path, strlen(path) + 1));
    if (store->folder < 0) {
        graph_set_message(context, "%s: cannot make this folder for the cache: %s", path, strerror(errno));
        free(store);
        return GRAPH_SYSTEM_ERROR;
    }

    store->limit = (size ? size : DEFAULT_SIZE) / STORE_BLOCK;
    pthread_mutex_init(&store->lock, NULL);
    graph_store_free(context->shared->store);
    context->shared->store = store;

    /* If these fail, so does the first write, which says why. */
    (void)mkdirat(store->folder, STORE_ENTRIES, 0777);
    (void)mkdirat(store->folder, STORE_UNFINISHED, 0777);
    graph_store_tidy(context);
    return GRAPH_OK;
}

void graph_store_free(struct store *store)
{
    if (!store)
        return;

    close(store->folder);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

bool graph_has_store(const struct graph_context *context)
{
    return context->shared->store != NULL;
}

static bool move_all(int file, bool reading, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)bytes + done;
        ssize_t moved = reading ? read(file, rest, size - done) : write(file, rest, size - done);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return false;
        done += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

static bool read_entry(int file, const struct graph_digest *key, struct graph_record *record)
{
    struct stat facts;
    struct header found;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || !move_all(file, true, &found, sizeof found) ||
        found.size != (uint64_t)facts.st_size - sizeof found ||
        GRAPH_RESERVE(record->context, record->bytes, found.size) != GRAPH_OK ||
        !move_all(file, true, record->bytes.items, found.size))
        return false;

    record->bytes.count = found.size;
    struct header wanted = header_of(record, key);
    return memcmp(&found, &wanted, sizeof found) == 0;
}

struct graph_record graph_store_read(struct graph_context *context, const struct graph_digest *key)
{
    struct graph_record record = {.context = context, .reading = true, .faulty = true};
    struct path path = path_of(STORE_ENTRIES, key);
    int file = openat(context->shared->store->folder, path.text, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return record;

    record.faulty = !read_entry(file, key, &record);
    if (!record.faulty)
        (void)futimens(file, NULL); /* the time of its last use */
    close(file);
    return record;
}

/* Gives 0, or the number of the error. */
static int write_entry(const struct store *store, const struct graph_record *record, const struct graph_digest *key)
{
    struct graph_digest name;
    if (getentropy(&name, sizeof name) != 0)
        return errno;

    struct path temporary = path_of(STORE_UNFINISHED, &name);
    int file = openat(store->folder, temporary.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;

    struct header header = header_of(record, key);
    struct path path = path_of(STORE_ENTRIES, key);
    bool whole =
        move_all(file, false, &header, sizeof header) && move_all(file, false, record->bytes.items, header.size);
    int error = whole ? 0 : errno;
    if (close(file) != 0 || (whole && renameat(store->folder, temporary.text, store->folder, path.text) != 0))
        error = errno;
    if (error)
        (void)unlinkat(store->folder, temporary.text, 0);
    return error;
}

void graph_store_write(struct graph_record *record, const struct graph_digest *key)
{
    struct store *store = record->context->shared->store;
    uint64_t blocks = graph_store_blocks(sizeof(struct header) + record->bytes.count);
    if (!record->faulty && blocks <= store->limit / LARGEST_SHARE) {
        int error = graph_store_make_room(record->context, blocks) ? write_entry(store, record, key) : errno;
        if (error && !atomic_exchange(&store->warned, true))
            graph_report(record->context, GRAPH_EVENT_WARNING, "%s: cannot write to the cache: %s", store->path,
                         strerror(error));
    }
    graph_record_finish(record);
}
