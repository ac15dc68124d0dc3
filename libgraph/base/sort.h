/* Sorting words, which is mostly asked of a handful at a time. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/bits.h"
#include "graph/memory.h"

struct graph_words {
    uint64_t *items;
    size_t count;
    size_t capacity;
};

/* Appends words that are not in the vector. */
GRAPH_MUST_CHECK static inline enum graph_status
graph_words_append(struct graph_context *context, struct graph_words *vector, const uint64_t *words, size_t count)
{
    GRAPH_TRY(GRAPH_RESERVE(context, *vector, vector->count + count));
    uint64_t *end = vector->items + vector->count;
    for (size_t i = 0; i < count; i++)
        end[i] = words[i];
    vector->count += count;
    return GRAPH_OK;
}

/* Sorts in place, in linear time and no memory. */
void graph_sort(uint64_t *words, size_t count);

/* Sorts in place, drops duplicates, and returns how many words are left. Takes linear time and no memory. */
size_t graph_sort_unique(uint64_t *words, size_t count);

static inline bool graph_sorted_holds(const uint64_t *sorted, size_t count, uint64_t word)
{
    while (count > 1) {
        sorted += sorted[count / 2] <= word ? count / 2 : 0;
        count -= count / 2;
    }
    return count && *sorted == word;
}

/* How many of the sorted words are below `word`. */
static inline size_t graph_words_below(const uint64_t *words, size_t count, uint64_t word)
{
    size_t first = 0;
    for (; count > 0; count /= 2)
        first += words[first + count / 2] < word ? (count + 1) / 2 : 0;
    return first;
}

/* The stretch of the sorted pairs whose high half is `high`. It borrows their words. */
static inline struct graph_words graph_pairs_with(struct graph_words pairs, uint32_t high)
{
    size_t first = graph_words_below(pairs.items, pairs.count, graph_pair(high, 0));
    size_t end = first;
    while (end < pairs.count && graph_pair_high(pairs.items[end]) == high)
        end++;
    return (struct graph_words){end > first ? pairs.items + first : NULL, end - first, 0};
}

/* Turns round the numbers from `first` up to `end`. */
static inline void graph_reverse_numbers(uint32_t *numbers, size_t first, size_t end)
{
    for (; first + 1 < end; first++, end--) {
        uint32_t kept = numbers[first];
        numbers[first] = numbers[end - 1];
        numbers[end - 1] = kept;
    }
}

#endif
