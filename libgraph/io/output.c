/* A file made with O_TMPFILE has no name until it is whole, so not even a kill leaves it behind. Where the file system
 * has no such files it gets a hidden name, which any failure or cancellation removes. */
#include "graph/output.h"

#include "base/text.h"
#include "graph/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUFFER_SIZE 16384
#define MAX_LINKS 40
#define DESCRIPTORS "/proc/self/fd"
#define NEW_FILE_MODE 0666
#define PERMISSIONS 0777

struct graph_output {
    struct graph_context *context;
    char *name;
    char *destination; /* NULL when writing directly */
    char *temporary;   /* the name that the file has meanwhile, if any */
    int descriptor;
    uint64_t size;
    size_t buffered;
    char buffer[BUFFER_SIZE];
};

static enum graph_status fail(const struct graph_output *output)
{
    return graph_fail(output->context, GRAPH_SYSTEM_ERROR, "%s: cannot write: %s", output->name, strerror(errno));
}

/* Sets the destination to the end of a chain of links, which need not exist, or to NULL for an open descriptor. */
static enum graph_status follow_links(struct graph_output *output)
{
    output->destination = graph_copy_string(output->context, output->name);
    for (int links = 0; output->destination && links < MAX_LINKS; links++) {
        char *path = output->destination;
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return GRAPH_OK;

        struct stat link;
        struct stat descriptors;
        if (lstat(path, &link) == 0 && stat(DESCRIPTORS, &descriptors) == 0 && link.st_dev == descriptors.st_dev) {
            graph_free(path);
            output->destination = NULL;
            return GRAPH_OK;
        }

        int kept = target[0] == '/' ? 0 : graph_folder_length(path);
        output->destination = graph_format(output->context, "%.*s%.*s", kept, path, (int)length, target);
        graph_free(path);
    }
    errno = ELOOP;
    return output->destination ? fail(output) : GRAPH_OUT_OF_MEMORY;
}

/* Makes `path` the file's name, and makes the file if there is none yet. */
static bool claim(struct graph_output *output, const char *path)
{
    if (output->descriptor < 0) {
        output->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        return output->descriptor >= 0;
    }

    char link[sizeof DESCRIPTORS "/2147483647"];
    (void)snprintf(link, sizeof link, DESCRIPTORS "/%d", output->descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static enum graph_status claim_temporary(struct graph_output *output)
{
    for (unsigned attempt = 0;; attempt++) {
        char *path = graph_format(output->context, "%.*s.hone-%d-%u", graph_folder_length(output->destination),
                                  output->destination, (int)getpid(), attempt);
        if (!path)
            return GRAPH_OUT_OF_MEMORY;
        if (claim(output, path)) {
            output->temporary = path;
            return GRAPH_OK;
        }

        enum graph_status status = errno == EEXIST ? GRAPH_OK : fail(output);
        graph_free(path);
        GRAPH_TRY(status);
    }
}

static enum graph_status open_temporary(struct graph_output *output)
{
    char *folder =
        graph_format(output->context, "%.*s.", graph_folder_length(output->destination), output->destination);
    if (!folder)
        return GRAPH_OUT_OF_MEMORY;
    if (access(DESCRIPTORS, X_OK) == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    graph_free(folder);
    return output->descriptor < 0 ? claim_temporary(output) : GRAPH_OK;
}

static enum graph_status open_path(struct graph_output *output)
{
    struct stat old;
    bool exists = stat(output->name, &old) == 0;
    if (exists ? access(output->name, W_OK) != 0 : errno != ENOENT)
        return fail(output);
    if (!exists || S_ISREG(old.st_mode))
        GRAPH_TRY(follow_links(output));

    if (!output->destination) {
        output->descriptor = open(output->name, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
        return output->descriptor < 0 ? fail(output) : GRAPH_OK;
    }

    GRAPH_TRY(open_temporary(output));
    if (exists) {
        /* Only root may give a file away, and some file systems have neither owners nor permissions. */
        if (fchown(output->descriptor, old.st_uid, old.st_gid) != 0)
            (void)!fchown(output->descriptor, (uid_t)-1, old.st_gid);
        (void)fchmod(output->descriptor, old.st_mode & PERMISSIONS);
    }
    return GRAPH_OK;
}

static enum graph_status open_standard(struct graph_output *output)
{
    (void)fflush(stdout);
    output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return output->descriptor < 0 ? fail(output) : GRAPH_OK;
}

enum graph_status graph_output_open(struct graph_context *context, const char *path, struct graph_output **result)
{
    struct graph_output *output = NULL;
    GRAPH_TRY(GRAPH_NEW(context, output, 1));
    bool standard = strcmp(path, "-") == 0;
    output->context = context;
    output->descriptor = -1;
    output->name = graph_copy_string(context, standard ? "standard output" : path);

    enum graph_status status = GRAPH_OUT_OF_MEMORY;
    if (output->name)
        status = standard ? open_standard(output) : open_path(output);
    if (status == GRAPH_OK)
        *result = output;
    else
        (void)!graph_output_close(output, status);
    return status;
}

static enum graph_status write_all(struct graph_output *output, const char *bytes, size_t size)
{
    while (size > 0) {
        GRAPH_TRY(graph_poll(output->context, NULL, 0));
        ssize_t written = write(output->descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return fail(output);
        }
    }
    return GRAPH_OK;
}

/* A library may not change what a signal does, but a thread may hold back and discard those that it causes. */
static enum graph_status write_quietly(struct graph_output *output, const char *bytes, size_t size)
{
    sigset_t caused;
    sigset_t former;
    sigemptyset(&caused);
    sigaddset(&caused, SIGPIPE);
    sigaddset(&caused, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &caused, &former);

    enum graph_status status = write_all(output, bytes, size);
    if (status != GRAPH_OK)
        (void)sigtimedwait(&caused, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return status;
}

static enum graph_status flush(struct graph_output *output)
{
    size_t size = output->buffered;
    output->buffered = 0;
    return size ? write_quietly(output, output->buffer, size) : GRAPH_OK;
}

enum graph_status graph_output_write(struct graph_output *output, const void *bytes, size_t size)
{
    output->size += size;
    if (size > BUFFER_SIZE - output->buffered)
        GRAPH_TRY(flush(output));
    if (size >= BUFFER_SIZE)
        return write_quietly(output, bytes, size);

    if (size)
        memcpy(output->buffer + output->buffered, bytes, size);
    output->buffered += size;
    return GRAPH_OK;
}

enum graph_status graph_output_print(struct graph_output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = graph_format_list(output->context, format, arguments);
    va_end(arguments);

    enum graph_status status = text ? graph_output_write(output, text, strlen(text)) : GRAPH_OUT_OF_MEMORY;
    graph_free(text);
    return status;
}

const char *graph_output_name(const struct graph_output *output)
{
    return output->name;
}

uint64_t graph_output_size(const struct graph_output *output)
{
    return output->size;
}

static enum graph_status finish(struct graph_output *output)
{
    GRAPH_TRY(flush(output));

    /* A network file system reports a failed write when any descriptor of the file is closed. */
    int copy = dup(output->descriptor);
    if (copy >= 0 && close(copy) != 0)
        return fail(output);

    if (!output->destination || (!output->temporary && claim(output, output->destination)))
        return GRAPH_OK;
    if (!output->temporary)
        GRAPH_TRY(claim_temporary(output));
    return rename(output->temporary, output->destination) == 0 ? GRAPH_OK : fail(output);
}

enum graph_status graph_output_close(struct graph_output *output, enum graph_status status)
{
    if (status == GRAPH_OK)
        status = finish(output);
    if (status != GRAPH_OK && output->temporary)
        (void)unlink(output->temporary);
    if (output->descriptor >= 0)
        (void)close(output->descriptor);

    GRAPH_FREE_ALL(output->name, output->destination, output->temporary, output);
    return status;
}
