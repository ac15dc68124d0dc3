/* A few words are sorted without a branch to mispredict, and many are first split on their highest differing bits
 * (American flag sort: McIlroy, Bostic, McIlroy, Computing Systems 6, 1993). */
#include "base/sort.h"

#include "base/bits.h"

#define FEW 24
#define MAX_DIGIT_BITS 8

static void sort_few(uint64_t *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t rising = words[i];
        for (size_t j = 0; j < i; j++) {
            uint64_t word = words[j];
            words[j] = word < rising ? word : rising;
            rising = word < rising ? rising : word;
        }
        words[i] = rising;
    }
}

/* Each level uses up bits of the key, so the recursion is at most 32 deep. */
void graph_sort(uint64_t *words, size_t count) // NOLINT(misc-no-recursion)
{
    if (count <= FEW) {
        sort_few(words, count);
        return;
    }

    uint64_t differing = 0;
    bool ascending = true;
    for (size_t i = 1; i < count; i++) {
        differing |= words[i] ^ words[0];
        ascending &= words[i - 1] <= words[i];
    }
    if (ascending)
        return;

    unsigned top = 64 - (unsigned)__builtin_clzll(differing);
    unsigned bits = graph_bit_width(count) - 2 < MAX_DIGIT_BITS ? graph_bit_width(count) - 2 : MAX_DIGIT_BITS;
    unsigned shift = top > bits ? top - bits : 0;
    size_t mask = ((size_t)1 << bits) - 1;

    size_t next[1 << MAX_DIGIT_BITS];
    size_t end[1 << MAX_DIGIT_BITS];
    for (size_t digit = 0; digit <= mask; digit++)
        end[digit] = 0;
    for (size_t i = 0; i < count; i++)
        end[words[i] >> shift & mask]++;
    for (size_t digit = 0, start = 0; digit <= mask; start = end[digit++]) {
        next[digit] = start;
        end[digit] += start;
    }

    for (size_t digit = 0, start = 0; digit <= mask; start = end[digit++]) {
        while (next[digit] < end[digit]) {
            uint64_t word = words[next[digit]];
            size_t place = next[word >> shift & mask]++;
            if ((word >> shift & mask) != digit)
                words[next[digit]] = words[place];
            words[place] = word;
        }
        graph_sort(words + start, end[digit] - start);
    }
}

size_t graph_sort_unique(uint64_t *words, size_t count)
{
    if (count < 2)
        return count;
    graph_sort(words, count);

    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        words[kept] = words[i];
        kept += words[i] != words[kept - 1];
    }
    return kept;
}
