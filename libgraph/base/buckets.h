/* Numbers that are grouped by a key. */
#ifndef BASE_BUCKETS_H
#define BASE_BUCKETS_H

#include "base/sort.h"

/* Distinct numbers by key, in ascending order. It is filled with pairs of a key and a number, and then closed. */
struct graph_buckets {
    struct graph_words pairs;
    size_t *first; /* the numbers of a key are at first[key] .. first[key + 1] */
};

GRAPH_MUST_CHECK enum graph_status graph_buckets_close(struct graph_context *context, struct graph_buckets *buckets,
                                                       size_t key_count);
void graph_buckets_release(struct graph_buckets *buckets);

static inline size_t graph_buckets_size(const struct graph_buckets *buckets, uint32_t key)
{
    return buckets->first[key + 1] - buckets->first[key];
}

static inline uint32_t graph_buckets_at(const struct graph_buckets *buckets, uint32_t key, size_t index)
{
    return graph_pair_low(buckets->pairs.items[buckets->first[key] + index]);
}

#endif
