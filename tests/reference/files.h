/* Scratch files for the tests of formats, and the exact equality that a round trip keeps. */
#ifndef REFERENCE_FILES_H
#define REFERENCE_FILES_H

#include "graph/graph.h"

/* cmocka's group setup and teardown: the tests run in an empty folder, and `*state` is a context of three threads. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* The number of entries in that folder. */
size_t scratch_count(void);

/* Removes a folder with all that is in it, and gives 0 if that worked. */
int remove_tree(const char *path);

void save_bytes(const char *path, const void *bytes, size_t size);

/* Terminated; the caller calls free. */
char *load_bytes(const char *path, size_t *size);

/* Whether all numbers, texts and orders are the same. */
bool identical_lts(const struct graph_lts *one, const struct graph_lts *other);
bool identical_networks(const struct graph_network *one, const struct graph_network *other);

#endif
