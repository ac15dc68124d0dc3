#include "base/buckets.h"

enum graph_status graph_buckets_close(struct graph_context *context, struct graph_buckets *buckets, size_t key_count)
{
    GRAPH_TRY(GRAPH_NEW(context, buckets->first, key_count + 1));
    buckets->pairs.count = graph_sort_unique(buckets->pairs.items, buckets->pairs.count);

    for (size_t i = 0; i < buckets->pairs.count; i++)
        buckets->first[graph_pair_high(buckets->pairs.items[i]) + 1]++;
    for (size_t key = 0; key < key_count; key++)
        buckets->first[key + 1] += buckets->first[key];
    return GRAPH_OK;
}

void graph_buckets_release(struct graph_buckets *buckets)
{
    graph_free(buckets->pairs.items);
    graph_free(buckets->first);
}
