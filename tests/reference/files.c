#include "reference/files.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[] = "/tmp/hone-test-XXXXXX";

static void require(bool condition, const char *path)
{
    if (!condition) {
        perror(path);
        abort();
    }
}

int scratch_enter(void **state)
{
    require(mkdtemp(scratch) && chdir(scratch) == 0, scratch);
    *state = graph_context_new(&(struct graph_settings){.threads = 3});
    return *state == NULL;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

int remove_tree(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int scratch_leave(void **state)
{
    graph_context_free(*state);
    return remove_tree(scratch);
}

size_t scratch_count(void)
{
    DIR *folder = opendir(scratch);
    require(folder, scratch);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

void save_bytes(const char *path, const void *bytes, size_t size)
{
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
}

char *load_bytes(const char *path, size_t *size)
{
    struct stat facts;
    require(stat(path, &facts) == 0, path);
    *size = (size_t)facts.st_size;
    char *bytes = calloc(*size + 1, 1);
    FILE *file = fopen(path, "rb");
    require(bytes && file && fread(bytes, 1, *size, file) == *size && fclose(file) == 0, path);
    return bytes;
}

static bool same_bytes(const void *one, const void *other, size_t size)
{
    return size == 0 || (one && other ? memcmp(one, other, size) == 0 : one == other);
}

static bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool same_labels(const struct graph_labels *one, const struct graph_labels *other)
{
    if (!one || !other)
        return one == other;
    bool same = graph_labels_count(one) == graph_labels_count(other);
    for (uint32_t label = 0; same && label < graph_labels_count(one); label++)
        same = same_text(graph_labels_text(one, label), graph_labels_text(other, label));
    return same;
}

bool identical_lts(const struct graph_lts *one, const struct graph_lts *other)
{
    bool same = one->state_count == other->state_count && one->transition_count == other->transition_count &&
                one->label_count == other->label_count && one->initial == other->initial &&
                same_labels(one->labels, other->labels) &&
                same_bytes(one->offsets, other->offsets, ((size_t)one->state_count + 1) * sizeof(uint32_t));
    for (size_t i = 0; same && i < one->transition_count; i++)
        same = one->targets[i] == other->targets[i] && graph_lts_label(one, i) == graph_lts_label(other, i);
    return same;
}

bool identical_networks(const struct graph_network *one, const struct graph_network *other)
{
    bool same = one->components.count == other->components.count && one->rules.count == other->rules.count &&
                one->moves.count == other->moves.count && same_labels(one->labels, other->labels) &&
                same_bytes(one->rules.items, other->rules.items, one->rules.count * sizeof(struct graph_rule)) &&
                same_bytes(one->moves.items, other->moves.items, one->moves.count * sizeof(struct graph_move)) &&
                same_text(one->tau, other->tau) && one->history.relations == other->history.relations &&
                same_labels(one->history.hidden, other->history.hidden) &&
                same_bytes(one->history.weak, other->history.weak, graph_labels_count(one->labels));
    for (size_t i = 0; same && i < one->components.count; i++)
        same = same_text(one->components.items[i].name, other->components.items[i].name) &&
               identical_lts(one->components.items[i].lts, other->components.items[i].lts);
    return same;
}
