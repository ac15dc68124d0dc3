/* Sets of words that go by their numbers in an interner, so that equal sets have equal numbers. A large one shares most
 * of its room with the sets that it was united from. */
#ifndef CHECK_TRIES_H
#define CHECK_TRIES_H

#include "base/intern.h"
#include "base/sort.h"

/* A set on its way to a number. The caller sets the first two fields and the rest to zero, and frees the vectors. */
struct graph_trie_draft {
    struct graph_context *context;
    struct graph_interner *sets;
    struct graph_words words; /* scrambled */
    struct graph_words large; /* the sets that are not spelt out in those */
};

GRAPH_MUST_CHECK static inline enum graph_status graph_trie_add(struct graph_trie_draft *draft, uint64_t word)
{
    /* An odd factor loses nothing, and spreads the top bits. */
    return GRAPH_PUSH(draft->context, draft->words, word * 0x9e3779b97f4a7c15U);
}

GRAPH_MUST_CHECK enum graph_status graph_trie_add_set(struct graph_trie_draft *draft, uint32_t set);

/* Numbers the draft, and leaves it empty. Adding a word to a large set takes logarithmic time and room. */
GRAPH_MUST_CHECK enum graph_status graph_trie_finish(struct graph_trie_draft *draft, uint32_t *set);

#endif
