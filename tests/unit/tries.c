/* Shared sets against plain tables of their members. */
#include "check/tries.h"
#include "reference/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define WORDS 1000
#define SETS 400

static void equal_sets_alone_have_equal_numbers(void **state)
{
    (void)state;
    static bool members[SETS][WORDS];
    uint32_t numbers[SETS];
    struct graph_context *context = graph_context_new(&(struct graph_settings){0});
    struct graph_interner sets = {0};
    struct graph_trie_draft draft = {.context = context, .sets = &sets};
    uint64_t seed = 1;

    for (uint32_t set = 0; set < SETS; set++) {
        for (uint32_t left = random_below(&seed, set % 16 ? 8 : 300); left > 0; left--) {
            uint32_t word = random_below(&seed, WORDS);
            members[set][word] = true;
            MUST(context, graph_trie_add(&draft, word));
        }
        for (uint32_t left = set ? random_below(&seed, 4) : 0; left > 0; left--) {
            uint32_t part = random_below(&seed, set);
            for (uint32_t word = 0; word < WORDS; word++)
                members[set][word] |= members[part][word];
            MUST(context, graph_trie_add_set(&draft, numbers[part]));
        }
        MUST(context, graph_trie_finish(&draft, &numbers[set]));

        uint32_t at_once = 0;
        for (uint32_t word = 0; word < WORDS; word++)
            if (members[set][word])
                MUST(context, graph_trie_add(&draft, word));
        MUST(context, graph_trie_finish(&draft, &at_once));
        assert_int_equal(numbers[set], at_once);
        for (uint32_t other = 0; other < set; other++)
            assert_int_equal(numbers[other] == at_once, memcmp(members[other], members[set], WORDS) == 0);
    }
    GRAPH_FREE_ALL(draft.words.items, draft.large.items);
    graph_interner_release(&sets);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_sets_alone_have_equal_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
