/* Parallel composition by lists. A key is what an entry covers: a gate, or one label.
 *
 * The keys are taken one at a time. The entries of a key that have the same degree, and are all in the common list or
 * all in operands' lists, form a group, and each group is one more way to take the labels of that key. */
#include "base/intern.h"
#include "network/operator_par.h"

#include "lts/anatomy.h"

#include <stdlib.h>

struct entry {
    uint32_t key;
    uint32_t degree;
    uint32_t operand;
};

/* What one list says of the key at hand. */
enum listing {
    UNLISTED,
    BLOCKED, /* only with degree 0 */
    LISTED,
};

struct party {
    enum listing listing;
    bool in_group;
    uint32_t last_key; /* one more than the last key that it was seen to have */
};

struct lists {
    struct graph_par par;
    const struct graph_sync *sync;
    struct graph_interner keys;
    struct graph_buckets labels; /* by key */
    GRAPH_VECTOR(struct entry) entries;
    struct party *parties; /* by operand */
    enum listing common;
    uint32_t *candidates; /* ports; this and the next two have room for one of each operand */
    uint32_t *picks;      /* indices of candidates */
    uint32_t *picked;     /* their ports */
};

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->key != b->key)
        return compare_numbers(a->key, b->key);
    return a->degree != b->degree ? compare_numbers(a->degree, b->degree) : compare_numbers(a->operand, b->operand);
}

static enum graph_status add_entry(struct lists *lists, const struct graph_sync_entry *given)
{
    struct graph_context *context = lists->par.context;
    GRAPH_TRY(graph_par_check_entry(&lists->par, given->text, lists->sync->by_label));
    if (graph_label_has_gate(given->text, lists->sync->termination))
        return graph_fail(context, GRAPH_BAD_INPUT, "\"%s\" cannot be listed: all operands always synchronize on it",
                          lists->sync->termination);
    if (given->operand != GRAPH_NONE && given->operand >= lists->par.count)
        return graph_fail(context, GRAPH_BAD_INPUT, "\"%.200s\" is in the list of an operand that does not exist",
                          given->text);

    struct entry entry = {.degree = given->degree, .operand = given->operand};
    size_t length = strlen(given->text);
    char *text = graph_copy_text(context, given->text, length);
    enum graph_status status = text ? graph_label_sort_parts(context, text, length) : GRAPH_OUT_OF_MEMORY;
    if (status == GRAPH_OK)
        status = graph_intern(context, &lists->keys, text, length, &entry.key);
    graph_free(text);
    GRAPH_TRY(status);
    return GRAPH_PUSH(context, lists->entries, entry);
}

static enum graph_status index_keys(struct lists *lists)
{
    struct graph_context *context = lists->par.context;
    const struct graph_labels *labels = lists->par.labels;
    for (uint32_t label = 1, key = 0; label < graph_labels_count(labels); label++) {
        const char *text = graph_labels_text(labels, label);
        size_t length = lists->sync->by_label ? graph_labels_length(labels, label) : graph_label_gate_length(text);
        GRAPH_TRY(graph_intern(context, &lists->keys, text, length, &key));
        GRAPH_TRY(GRAPH_PUSH(context, lists->labels.pairs, graph_pair(key, label)));
    }

    for (size_t i = 0; i < lists->sync->count; i++)
        GRAPH_TRY(add_entry(lists, &lists->sync->entries[i]));
    if (lists->entries.count > 0)
        qsort(lists->entries.items, lists->entries.count, sizeof(struct entry), compare_entries);
    return graph_buckets_close(context, &lists->labels, graph_interner_count(&lists->keys));
}

static struct party *party_of(const struct lists *lists, uint32_t port)
{
    return &lists->parties[lists->par.ports.items[port].operand];
}

/* Joins every `degree` of the candidates. */
static enum graph_status join_subsets(struct lists *lists, uint32_t count, uint32_t degree, uint32_t label)
{
    if (degree > count)
        return GRAPH_OK;

    double subsets = 1;
    for (uint32_t i = 0; i < degree && i < count - degree && subsets <= GRAPH_MAX_MOVES; i++)
        subsets = subsets * (count - i) / (i + 1);
    GRAPH_TRY(graph_par_check_room(&lists->par, lists->candidates[0], subsets * degree));

    uint32_t *picks = lists->picks;
    picks[0] = 0;
    for (uint32_t fixed = 1; fixed > 0;) {
        for (uint32_t i = fixed; i < degree; i++)
            picks[i] = picks[i - 1] + 1;
        for (uint32_t i = 0; i < degree; i++)
            lists->picked[i] = lists->candidates[picks[i]];
        GRAPH_TRY(graph_par_join(&lists->par, lists->picked, degree, label));

        for (fixed = degree; fixed > 0 && ++picks[fixed - 1] > count - degree + fixed - 1;)
            fixed--;
    }
    return GRAPH_OK;
}

/* Lets any `degree` of the group's operands, or of all if `common`, take the label. */
static enum graph_status join_group(struct lists *lists, bool common, uint32_t degree, uint32_t label)
{
    const struct graph_par *par = &lists->par;
    uint32_t count = 0;
    for (size_t i = 0; i < graph_buckets_size(&par->holders, label); i++) {
        uint32_t port = graph_buckets_at(&par->holders, label, i);
        const struct party *party = party_of(lists, port);
        if ((common || party->in_group) && party->listing != BLOCKED && graph_buckets_size(&par->rules, port) > 0)
            lists->candidates[count++] = port;
    }
    return join_subsets(lists, count, degree, label);
}

static void warn(const struct lists *lists, uint32_t key, const char *fault, uint32_t number, const char *rest)
{
    const char *place = lists->sync->place;
    graph_report(lists->par.context, GRAPH_EVENT_WARNING, "%s%s\"%.200s\" is listed, but %s %u %s", place ? place : "",
                 place ? ": " : "", (const char *)graph_interner_key(&lists->keys, key), fault, number, rest);
}

/* Takes a group of `size` entries, which has `members` operands. */
static void check_group(const struct lists *lists, const struct entry *group, size_t size, uint32_t members,
                        uint32_t owners)
{
    bool common = group->operand == GRAPH_NONE;
    if (group->degree != GRAPH_DEGREE_ALL && group->degree > (common ? owners : members)) {
        warn(lists, group->key, "fewer than", group->degree, "operands can take part");
        return;
    }

    size_t concerned = !common ? size : group->degree == GRAPH_DEGREE_ALL && owners < members ? members : 0;
    for (size_t i = 0; i < concerned; i++) {
        uint32_t operand = common ? (uint32_t)i : group[i].operand;
        if (lists->parties[operand].last_key != group->key + 1) {
            warn(lists, group->key, "operand", operand + 1, "never does it");
            return;
        }
    }
}

/* Marks the operands that have a label of the key, and counts them. */
static uint32_t mark_owners(struct lists *lists, uint32_t key)
{
    uint32_t owners = 0;
    for (size_t i = 0; i < graph_buckets_size(&lists->labels, key); i++) {
        uint32_t label = graph_buckets_at(&lists->labels, key, i);
        for (size_t h = 0; h < graph_buckets_size(&lists->par.holders, label); h++) {
            struct party *party = party_of(lists, graph_buckets_at(&lists->par.holders, label, h));
            owners += party->last_key != key + 1;
            party->last_key = key + 1;
        }
    }
    return owners;
}

static enum graph_status take_group(struct lists *lists, const struct entry *group, size_t size, uint32_t owners)
{
    bool common = group->operand == GRAPH_NONE;
    uint32_t members = common ? lists->par.count : 0;
    for (size_t i = 0; !common && i < size; i++) {
        members += !lists->parties[group[i].operand].in_group;
        lists->parties[group[i].operand].in_group = true;
    }
    if (!lists->sync->quiet)
        check_group(lists, group, size, members, owners);

    uint32_t degree = group->degree == GRAPH_DEGREE_ALL ? members : group->degree;
    bool open = degree > 0 && (lists->common != BLOCKED || lists->sync->all);
    for (size_t i = 0; open && i < graph_buckets_size(&lists->labels, group->key); i++)
        GRAPH_TRY(join_group(lists, common, degree, graph_buckets_at(&lists->labels, group->key, i)));

    for (size_t i = 0; !common && i < size; i++)
        lists->parties[group[i].operand].in_group = false;
    return GRAPH_OK;
}

/* What happens to a label apart from the entries. */
static enum graph_status take_unlisted(struct lists *lists, uint32_t label)
{
    struct graph_par *par = &lists->par;
    const char *text = graph_labels_text(par->labels, label);
    if (graph_label_has_gate(text, lists->sync->termination) || (lists->sync->all && !graph_label_is_delay(text)))
        return join_group(lists, true, par->count, label);

    for (size_t i = 0; lists->common == UNLISTED && i < graph_buckets_size(&par->holders, label); i++) {
        uint32_t port = graph_buckets_at(&par->holders, label, i);
        if (party_of(lists, port)->listing == UNLISTED)
            GRAPH_TRY(graph_par_join(par, &port, 1, label));
    }
    return GRAPH_OK;
}

static enum listing *listing_of(struct lists *lists, const struct entry *entry)
{
    return entry->operand == GRAPH_NONE ? &lists->common : &lists->parties[entry->operand].listing;
}

static bool same_group(const struct entry *a, const struct entry *b)
{
    return a->degree == b->degree && (a->operand == GRAPH_NONE) == (b->operand == GRAPH_NONE);
}

/* The key's entries are first .. end, by ascending degree. */
static enum graph_status take_key(struct lists *lists, uint32_t key, size_t first, size_t end)
{
    const struct entry *entries = lists->entries.items;
    for (size_t i = first; i < end; i++)
        *listing_of(lists, &entries[i]) = entries[i].degree == 0 ? BLOCKED : LISTED;

    uint32_t owners = mark_owners(lists, key);
    for (size_t start = first, stop = first; start < end; start = stop) {
        while (stop < end && same_group(&entries[start], &entries[stop]))
            stop++;
        GRAPH_TRY(take_group(lists, &entries[start], stop - start, owners));
    }
    for (size_t i = 0; i < graph_buckets_size(&lists->labels, key); i++)
        GRAPH_TRY(take_unlisted(lists, graph_buckets_at(&lists->labels, key, i)));

    for (size_t i = first; i < end; i++)
        *listing_of(lists, &entries[i]) = UNLISTED;
    return GRAPH_OK;
}

static enum graph_status take_keys(struct lists *lists)
{
    struct graph_context *context = lists->par.context;
    GRAPH_TRY(index_keys(lists));
    GRAPH_TRY(GRAPH_NEW(context, lists->parties, lists->par.count));
    GRAPH_TRY(GRAPH_NEW(context, lists->candidates, lists->par.count));
    GRAPH_TRY(GRAPH_NEW(context, lists->picks, lists->par.count));
    GRAPH_TRY(GRAPH_NEW(context, lists->picked, lists->par.count));

    size_t end = 0;
    for (uint32_t key = 0; key < graph_interner_count(&lists->keys); key++) {
        size_t first = end;
        while (end < lists->entries.count && lists->entries.items[end].key == key)
            end++;
        GRAPH_TRY(take_key(lists, key, first, end));
    }
    return GRAPH_OK;
}

enum graph_status graph_par_lists(struct graph_context *context, const struct graph_network *const *operands,
                                  size_t count, const struct graph_sync *sync, struct graph_network **result)
{
    struct lists lists = {.sync = sync};
    enum graph_status status = graph_par_start(context, &lists.par, operands, count, true);
    if (status == GRAPH_OK)
        status = take_keys(&lists);

    graph_interner_release(&lists.keys);
    graph_buckets_release(&lists.labels);
    GRAPH_FREE_ALL(lists.entries.items, lists.parties, lists.candidates, lists.picks, lists.picked);
    return graph_par_finish(&lists.par, status, result);
}
