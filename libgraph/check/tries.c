/* A small set is its sorted words. A larger one is a fork: the sets of its words without and with the next bit, from
 * the top. So its shape follows from its words alone, and no recursion is deeper than a word has bits. */
#include "check/tries.h"

#include <string.h>

#define SMALL_SET 128
#define TOP_BIT ((uint64_t)1 << 63)

/* Its size is that of no list of words. */
struct fork {
    uint32_t halves[2];
    uint32_t zero;
};

static bool is_fork(const struct graph_trie_draft *draft, uint32_t set)
{
    return graph_interner_size(draft->sets, set) == sizeof(struct fork);
}

static size_t copy_words(const struct graph_trie_draft *draft, uint32_t set, uint64_t *words)
{
    size_t size = graph_interner_size(draft->sets, set);
    memcpy(words, graph_interner_key(draft->sets, set), size);
    return size / sizeof *words;
}

static enum graph_status build(struct graph_trie_draft *draft, const uint64_t *words, size_t count, uint64_t bit,
                               uint32_t *set);

/* The words are sorted, and alike above `bit`. */
static enum graph_status divide(struct graph_trie_draft *draft, const uint64_t *words, size_t count, uint64_t bit,
                                struct fork *fork)
{
    size_t lower = 0;
    while (lower < count && !(words[lower] & bit))
        lower++;
    GRAPH_TRY(build(draft, words, lower, bit / 2, &fork->halves[0]));
    return build(draft, words + lower, count - lower, bit / 2, &fork->halves[1]);
}

static enum graph_status build(struct graph_trie_draft *draft, const uint64_t *words, size_t count, uint64_t bit,
                               uint32_t *set)
{
    if (count <= SMALL_SET)
        return graph_intern(draft->context, draft->sets, words, count * sizeof *words, set);

    struct fork fork = {0};
    GRAPH_TRY(divide(draft, words, count, bit, &fork));
    return graph_intern(draft->context, draft->sets, &fork, sizeof fork, set);
}

static enum graph_status unite(struct graph_trie_draft *draft, uint32_t one, uint32_t other, uint64_t bit,
                               uint32_t *set)
{
    *set = one;
    if (one == other)
        return GRAPH_OK;

    uint64_t words[2 * SMALL_SET];
    if (!is_fork(draft, one) && !is_fork(draft, other)) {
        size_t count = copy_words(draft, one, words);
        count += copy_words(draft, other, words + count);
        return build(draft, words, graph_sort_unique(words, count), bit, set);
    }

    struct fork forks[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        uint32_t whole = side ? other : one;
        if (is_fork(draft, whole))
            memcpy(&forks[side], graph_interner_key(draft->sets, whole), sizeof *forks);
        else
            GRAPH_TRY(divide(draft, words, copy_words(draft, whole, words), bit, &forks[side]));
    }
    for (size_t half = 0; half < 2; half++) {
        uint32_t *united = &forks[0].halves[half];
        if (graph_interner_size(draft->sets, forks[1].halves[half]) > 0)
            GRAPH_TRY(unite(draft, *united, forks[1].halves[half], bit / 2, united));
    }
    return graph_intern(draft->context, draft->sets, forks, sizeof *forks, set);
}

enum graph_status graph_trie_add_set(struct graph_trie_draft *draft, uint32_t set)
{
    if (is_fork(draft, set))
        return GRAPH_PUSH(draft->context, draft->large, set);
    return graph_words_append(draft->context, &draft->words, graph_interner_key(draft->sets, set),
                              graph_interner_size(draft->sets, set) / sizeof(uint64_t));
}

enum graph_status graph_trie_finish(struct graph_trie_draft *draft, uint32_t *set)
{
    size_t count = graph_sort_unique(draft->words.items, draft->words.count);
    size_t large = graph_sort_unique(draft->large.items, draft->large.count);
    draft->words.count = draft->large.count = 0;
    GRAPH_TRY(build(draft, draft->words.items, count, TOP_BIT, set));
    for (size_t i = 0; i < large; i++)
        GRAPH_TRY(unite(draft, (uint32_t)draft->large.items[i], *set, TOP_BIT, set));
    return GRAPH_OK;
}
