/* How the graph behind an outcome was composed, as plain data. */
#ifndef GRAPH_TREE_H
#define GRAPH_TREE_H

#include "graph/memory.h"

#define GRAPH_MAX_TREE_NODES 400

/* The root has the name of a method, a leaf that of its component, and a merge the empty one. */
struct graph_tree_node {
    uint64_t states;     /* before reduction; for the root those that the method built or met, which may be none */
    uint32_t reduced;    /* the states after reduction; 0 if there was none */
    uint32_t components; /* under it; more than its children have, if some of them were left out */
    uint32_t parent;     /* an earlier node; 0 for the root itself */
    uint32_t name;       /* its offset among the names */
};

/* One block with no pointer in it, which graph_free releases: the nodes level by level from the root, with siblings
 * side by side, and then their terminated names. Past GRAPH_MAX_TREE_NODES the deepest nodes are left out. */
struct graph_tree {
    uint32_t size; /* of the whole block, in bytes */
    uint32_t count;
    struct graph_tree_node nodes[];
};

static inline const char *graph_tree_name(const struct graph_tree *tree, size_t node)
{
    return (const char *)(tree->nodes + tree->count) + tree->nodes[node].name;
}

/* Whether `size` bytes, aligned as a tree, are one. For those that come from a file. */
bool graph_tree_is_sound(const struct graph_tree *tree, size_t size);

#endif
