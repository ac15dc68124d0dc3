/* Small graphs are identified by their content, so pieces that come out equal share all that is made from them. */
#include "verify/cache.h"

#include "base/hash.h"

#define COMPONENT_IDENTITY ((uint64_t)1 << 63) /* with its number; pieces get small numbers */
#define SMALL_GRAPH 4096                       /* states and transitions */
#define MOST_BYTES ((size_t)256 << 20)
#define BUDGET_SHARE 8

size_t graph_cache_room(const struct graph_context *context)
{
    size_t share = graph_memory_limit(context) / BUDGET_SHARE;
    return share < MOST_BYTES ? share : MOST_BYTES;
}

void graph_cache_init(struct graph_cache *cache)
{
    *cache = (struct graph_cache){0};
    pthread_mutex_init(&cache->lock, NULL);
}

static void forget(struct graph_cache *cache)
{
    for (size_t i = 0; i < cache->pieces.count; i++)
        graph_lts_free(cache->pieces.items[i].lts);
    graph_free(cache->pieces.items);
    memset(&cache->pieces, 0, sizeof cache->pieces);

    cache->first_identity += 2 * (uint64_t)graph_interner_count(&cache->contents);
    graph_interner_release(&cache->keys);
    graph_interner_release(&cache->contents);
    cache->bytes = 0;
}

void graph_cache_clear(struct graph_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    forget(cache);
    pthread_mutex_unlock(&cache->lock);
}

void graph_cache_release(struct graph_cache *cache)
{
    forget(cache);
    for (size_t i = 0; i < cache->components.count; i++)
        graph_lts_free(cache->components.items[i].lts);
    graph_free(cache->components.items);
    graph_free(cache->firsts.items);
    graph_interner_release(&cache->addresses);
    graph_interner_release(&cache->digests);
    pthread_mutex_destroy(&cache->lock);
}

/* For graphs of equal sizes. */
static bool same_rows(const struct graph_lts *left, const struct graph_lts *right)
{
    for (uint32_t i = 0; i < left->transition_count; i++)
        if (left->targets[i] != right->targets[i] || graph_lts_label(left, i) != graph_lts_label(right, i))
            return false;
    return memcmp(left->offsets, right->offsets, left->state_count * sizeof *left->offsets) == 0;
}

static enum graph_status add_component(struct graph_context *context, struct graph_cache *cache,
                                       const struct graph_lts *lts, uint32_t *number)
{
    uint64_t digest[] = {
        lts->state_count,
        lts->transition_count,
        lts->label_count,
        lts->initial,
        graph_hash_bytes(lts->offsets, lts->state_count * sizeof *lts->offsets),
        graph_hash_bytes(lts->targets, lts->transition_count * sizeof *lts->targets),
        graph_hash_bytes(lts->packed_labels, (size_t)lts->transition_count << lts->label_shift),
    };
    uint32_t kind = 0;
    uintptr_t address = (uintptr_t)lts;
    GRAPH_TRY(GRAPH_RESERVE(context, cache->components, cache->components.count + 1));
    GRAPH_TRY(GRAPH_RESERVE(context, cache->firsts, cache->firsts.count + 1));
    GRAPH_TRY(graph_intern(context, &cache->digests, digest, sizeof digest, &kind));
    if (kind == cache->firsts.count)
        cache->firsts.items[cache->firsts.count++] = GRAPH_NONE;
    GRAPH_TRY(graph_intern(context, &cache->addresses, &address, sizeof address, number));

    uint32_t *first = &cache->firsts.items[kind];
    bool repeats = *first != GRAPH_NONE && same_rows(cache->components.items[*first].lts, lts);
    *first = repeats ? *first : *number;
    cache->components.items[cache->components.count++] =
        (struct graph_known){graph_lts_share(lts), COMPONENT_IDENTITY | *first};
    return GRAPH_OK;
}

enum graph_status graph_cache_identify(struct graph_context *context, struct graph_cache *cache,
                                       const struct graph_lts *lts, uint64_t *identity)
{
    uintptr_t address = (uintptr_t)lts;
    pthread_mutex_lock(&cache->lock);
    uint32_t number = graph_interner_find(&cache->addresses, &address, sizeof address);
    enum graph_status status = number == GRAPH_NONE ? add_component(context, cache, lts, &number) : GRAPH_OK;
    if (status == GRAPH_OK)
        *identity = cache->components.items[number].identity;
    pthread_mutex_unlock(&cache->lock);
    return status;
}

struct graph_piece graph_cache_find(struct graph_cache *cache, const struct graph_numbers *key)
{
    pthread_mutex_lock(&cache->lock);
    uint32_t number = graph_interner_find(&cache->keys, key->items, key->count * sizeof *key->items);
    struct graph_piece piece = number == GRAPH_NONE ? (struct graph_piece){0} : cache->pieces.items[number];
    graph_lts_share(piece.lts);
    pthread_mutex_unlock(&cache->lock);
    return piece;
}

static size_t words_in(const struct graph_lts *lts)
{
    return lts ? 3 + (size_t)lts->state_count + 2 * (size_t)lts->transition_count : 0;
}

static enum graph_status identify(struct graph_context *context, struct graph_cache *cache, struct graph_piece *piece)
{
    const struct graph_lts *lts = piece->lts;
    if (graph_lts_size(lts) > SMALL_GRAPH) {
        piece->identity = 2 * cache->large_identities++ + 1;
        return GRAPH_OK;
    }

    uint32_t content[3 + 2 * SMALL_GRAPH];
    content[0] = lts->state_count;
    content[1] = lts->label_count;
    content[2] = lts->initial;
    uint32_t *next = mempcpy(content + 3, lts->offsets + 1, lts->state_count * sizeof *content);
    next = mempcpy(next, lts->targets, lts->transition_count * sizeof *content);
    for (uint32_t i = 0; i < lts->transition_count; i++)
        next[i] = graph_lts_label(lts, i);

    uint32_t number = 0;
    GRAPH_TRY(graph_intern(context, &cache->contents, content, words_in(lts) * sizeof *content, &number));
    piece->identity = cache->first_identity + 2 * (uint64_t)number;
    return GRAPH_OK;
}

static enum graph_status store(struct graph_context *context, struct graph_cache *cache,
                               const struct graph_numbers *key, struct graph_piece *piece)
{
    size_t limit = graph_cache_room(context);
    size_t bytes = (key->count + words_in(piece->lts)) * sizeof(uint32_t) + 2 * sizeof *piece->lts;
    if (cache->bytes + bytes > limit && bytes <= limit / 2)
        forget(cache);
    if (piece->lts)
        GRAPH_TRY(identify(context, cache, piece));
    if (bytes > limit / 2)
        return GRAPH_OK;

    uint32_t number = 0;
    GRAPH_TRY(GRAPH_RESERVE(context, cache->pieces, cache->pieces.count + 1));
    GRAPH_TRY(graph_intern(context, &cache->keys, key->items, key->count * sizeof *key->items, &number));
    if (number == cache->pieces.count)
        cache->pieces.items[cache->pieces.count++] = (struct graph_piece){0};

    /* Another thread may have come first. */
    struct graph_piece *stored = &cache->pieces.items[number];
    if (stored->lts) {
        piece->identity = stored->identity;
    } else if (piece->lts || piece->size > stored->size) {
        *stored = *piece;
        graph_lts_share(piece->lts);
        cache->bytes += bytes;
    }
    return GRAPH_OK;
}

enum graph_status graph_cache_store(struct graph_context *context, struct graph_cache *cache,
                                    const struct graph_numbers *key, struct graph_piece *piece)
{
    pthread_mutex_lock(&cache->lock);
    enum graph_status status = store(context, cache, key, piece);
    pthread_mutex_unlock(&cache->lock);
    return status;
}
