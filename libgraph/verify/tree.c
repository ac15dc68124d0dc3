/* The composition tree, read from a journal. A merge of one part only reduces that part further, and gets no node. */
#include "verify/journal.h"

#define LONGEST_NAME 4096 /* so that the size of a tree fits its field */

/* A tree of these nodes, whose `name` is ignored in favour of `names`. NULL means GRAPH_OUT_OF_MEMORY. */
static struct graph_tree *new_tree(struct graph_context *context, const struct graph_tree_node *nodes,
                                   const char *const *names, size_t count)
{
    size_t size = sizeof(struct graph_tree) + count * sizeof *nodes;
    for (size_t i = 0; i < count; i++)
        size += strnlen(names[i], LONGEST_NAME) + 1;
    struct graph_tree *tree = graph_allocate(context, size, 1);
    if (!tree)
        return NULL;

    tree->size = (uint32_t)size;
    tree->count = (uint32_t)count;
    for (size_t i = 0, offset = 0; i < count; i++) {
        size_t length = strnlen(names[i], LONGEST_NAME);
        tree->nodes[i] = nodes[i];
        tree->nodes[i].name = (uint32_t)offset;
        memcpy((char *)(tree->nodes + count) + offset, names[i], length);
        offset += length + 1;
    }
    return tree;
}

bool graph_tree_is_sound(const struct graph_tree *tree, size_t size)
{
    if (size < sizeof *tree || tree->size != size || tree->count == 0 || tree->count > GRAPH_MAX_TREE_NODES)
        return false;

    size_t names = sizeof *tree + tree->count * sizeof *tree->nodes;
    bool sound = names < size && ((const char *)tree)[size - 1] == '\0' && tree->nodes[0].parent == 0;
    for (uint32_t i = 0; sound && i < tree->count; i++)
        sound = tree->nodes[i].name < size - names &&
                (i == 0 || (tree->nodes[i].parent < i && tree->nodes[i].parent >= tree->nodes[i - 1].parent));
    return sound;
}

/* By node of the journal. */
struct origin {
    uint32_t first; /* the component or the merge of several parts that it is a reduction of, or is */
    uint32_t components;
    bool merged; /* into a later node */
};

struct outline {
    const struct graph_network *network;
    const struct graph_merge *merges;
    size_t count;
    struct graph_tree_node nodes[GRAPH_MAX_TREE_NODES];
    const char *names[GRAPH_MAX_TREE_NODES];
    const struct graph_merge *sources[GRAPH_MAX_TREE_NODES]; /* NULL but for a merge */
    struct origin origins[];
};

/* Gives the number of nodes in the journal, but for the last product and for a merge that failed. */
static uint32_t find_origins(struct outline *outline, size_t merge_count)
{
    struct origin *origins = outline->origins;
    uint32_t count = 0;
    for (; count < outline->network->components.count; count++)
        origins[count] = (struct origin){count, 1, false};

    for (size_t i = 0; i < merge_count && outline->merges[i].reduced_states > 0; i++, count++) {
        const struct graph_merge *merge = &outline->merges[i];
        size_t parts = merge->inside->components.count;
        origins[count].first = parts == 1 ? origins[merge->nodes[0]].first : count;
        for (size_t part = 0; part < parts; part++) {
            origins[merge->nodes[part]].merged = true;
            origins[count].components += origins[merge->nodes[part]].components;
        }
    }
    return count;
}

static void add_node(struct outline *outline, uint32_t parent, uint32_t node)
{
    if (outline->count == GRAPH_MAX_TREE_NODES)
        return;

    size_t leaves = outline->network->components.count;
    uint32_t first = outline->origins[node].first;
    const struct graph_component *leaf = first < leaves ? &outline->network->components.items[first] : NULL;
    outline->names[outline->count] = leaf ? leaf->name : "";
    outline->sources[outline->count] = leaf ? NULL : &outline->merges[first - leaves];
    outline->nodes[outline->count++] = (struct graph_tree_node){
        .states = leaf ? leaf->lts->state_count : outline->merges[first - leaves].states,
        .reduced = node < leaves ? 0 : outline->merges[node - leaves].reduced_states,
        .components = outline->origins[node].components,
        .parent = parent,
    };
}

void graph_journal_outline(struct graph_context *context, const struct graph_lifting *lifting, const char *method,
                           uint64_t states, struct graph_tree **tree)
{
    const struct graph_journal *journal = lifting->journal;
    size_t leaves = lifting->network->components.count;
    graph_free(*tree);
    *tree = NULL;
    struct outline *outline =
        graph_allocate(context, sizeof *outline + (leaves + journal->merges.count) * sizeof *outline->origins, 1);
    if (!outline)
        return;

    outline->network = lifting->network;
    outline->merges = journal->merges.items;
    outline->names[0] = method;
    outline->nodes[outline->count++] = (struct graph_tree_node){.states = states, .components = (uint32_t)leaves};
    for (uint32_t node = 0, count = find_origins(outline, journal->merges.count); node < count; node++)
        if (!outline->origins[node].merged)
            add_node(outline, 0, node);

    for (uint32_t parent = 1; parent < outline->count; parent++) {
        const struct graph_merge *merge = outline->sources[parent];
        for (size_t part = 0; merge && part < merge->inside->components.count; part++)
            add_node(outline, parent, merge->nodes[part]);
    }
    *tree = new_tree(context, outline->nodes, outline->names, outline->count);
    graph_free(outline);
}
