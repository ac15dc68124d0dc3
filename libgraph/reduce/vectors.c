/* A short row fits into one vector, so it is signed without a branch that depends on it. The plain loop spends most of
 * its time on mispredicting where a row ends, and which of its steps are inert or duplicates. */
#include "reduce/vectors.h"

#ifdef __x86_64__

#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512cd,avx512bw,avx512dq,avx512vl,bmi2,popcnt")))
#define INLINE static inline __attribute__((always_inline)) TARGET

typedef uint64_t words8 __attribute__((vector_size(64)));

bool graph_has_vectors(void)
{
    return __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}

/* Gathers are slow on some processors whatever their mask, and half of one is often enough. */
INLINE __m512i gather(const void *table, __m512i indices, __mmask16 lanes)
{
    if (lanes <= UINT8_MAX)
        return _mm512_zextsi256_si512(_mm256_mmask_i32gather_epi32(_mm256_setzero_si256(), (__mmask8)lanes,
                                                                   _mm512_castsi512_si256(indices), table, 4));
    return _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes, indices, table, 4);
}

INLINE __mmask16 test_bits(const uint64_t *set, __m512i numbers, __mmask16 lanes)
{
    __m512i words = gather(set, _mm512_srli_epi32(numbers, 5), lanes);
    return _mm512_test_epi32_mask(words, _mm512_rolv_epi32(_mm512_set1_epi32(1), numbers));
}

INLINE __m512i load_labels(const struct graph_lts *lts, size_t first, __mmask16 lanes)
{
    const void *labels = lts->packed_labels + (first << lts->label_shift);
    if (lts->label_shift == 0)
        return _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(lanes, labels));
    if (lts->label_shift == 1)
        return _mm512_cvtepu16_epi32(_mm256_maskz_loadu_epi16(lanes, labels));
    return _mm512_maskz_loadu_epi32(lanes, labels);
}

/* The entries of eight lanes, from `first` on. */
INLINE __m512i pair_up(__m512i labels, __m512i blocks, int first)
{
    __m512i zip = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return _mm512_permutex2var_epi32(blocks, _mm512_add_epi32(zip, _mm512_set1_epi32(first)), labels);
}

INLINE __m512i hashes_of(__m512i entries, uint64_t seed)
{
    words8 words = (words8)entries ^ seed;
    GRAPH_SCRAMBLE(words);
    return (__m512i)words;
}

INLINE uint64_t sum_of(__m512i low, __m512i high, unsigned lanes)
{
    words8 sums = (words8)_mm512_maskz_mov_epi64((__mmask8)lanes, low) +
                  (words8)_mm512_maskz_mov_epi64((__mmask8)(lanes >> 8), high);
    sums += __builtin_shufflevector(sums, sums, 4, 5, 6, 7, 4, 5, 6, 7);
    sums += __builtin_shufflevector(sums, sums, 2, 3, 2, 3, 2, 3, 2, 3);
    return sums[0] + sums[1];
}

INLINE unsigned store_entries(uint64_t *place, __m512i entries, unsigned lanes)
{
    _mm512_storeu_si512(place, _mm512_maskz_compress_epi64((__mmask8)lanes, entries));
    return (unsigned)__builtin_popcount(lanes & UINT8_MAX);
}

/* Where the next weak entries and inert successors go. */
struct cursor {
    uint64_t *entries;
    uint32_t *inert;
};

/* `weak` and `strong` are those of the partition, as constants. */
INLINE void sign_row(const struct graph_partition *partition, struct graph_signature *record, struct cursor *cursor,
                     bool weak, bool strong)
{
    const struct graph_lts *lts = partition->lts;
    uint32_t state = graph_order_state(record->state);
    uint32_t first = lts->offsets[state];
    __mmask16 row = (__mmask16)((1U << (lts->offsets[state + 1] - first)) - 1);
    record->block = partition->block[state];

    __m512i targets = _mm512_maskz_loadu_epi32(row, lts->targets + first);
    __m512i labels = load_labels(lts, first, row);
    __m512i blocks = gather(partition->block, targets, row);
    unsigned distinct = _mm512_mask_testn_epi32_mask(row, _mm512_conflict_epi32(labels), _mm512_conflict_epi32(blocks));
    unsigned strong_lanes = !weak ? distinct : strong ? distinct & test_bits(partition->strong_bits, labels, row) : 0;

    __m512i entries[] = {pair_up(labels, blocks, 0), pair_up(labels, blocks, 8)};
    __m512i hashes[] = {hashes_of(entries[0], partition->seed), hashes_of(entries[1], partition->seed)};
    record->strong_hash = strong ? sum_of(hashes[0], hashes[1], strong_lanes) & partition->hash_mask : 0;
    if (!weak)
        return;

    __mmask16 inert = _mm512_mask_cmpeq_epi32_mask(_mm512_mask_testn_epi32_mask(row, labels, labels), blocks,
                                                   _mm512_set1_epi32((int)record->block));
    __mmask16 onward = _mm512_mask_cmpneq_epi32_mask(inert, targets, _mm512_set1_epi32((int)state));
    _mm512_storeu_si512(cursor->inert, _mm512_maskz_compress_epi32(onward, targets));
    cursor->inert += record->inert_count = (uint32_t)__builtin_popcount(onward);

    unsigned weak_lanes = distinct & ~strong_lanes & ~(unsigned)inert;
    uint32_t count = store_entries(cursor->entries, entries[0], weak_lanes);
    count += store_entries(cursor->entries + count, entries[1], weak_lanes >> 8);
    record->weak_hash = sum_of(hashes[0], hashes[1], weak_lanes);
    if (inert != onward && partition->equivalence.divergence) {
        cursor->entries[count++] = GRAPH_DIVERGES;
        record->weak_hash += graph_entry_hash(partition, GRAPH_DIVERGES);
    }
    cursor->entries += record->entry_count = count;
}

INLINE size_t sign_rows(const struct graph_partition *partition, struct graph_signatures *signatures, size_t next,
                        bool weak, bool strong)
{
    const uint32_t *offsets = partition->lts->offsets;
    struct graph_signature *records = signatures->records.items;
    size_t count = signatures->records.count;
    struct cursor cursor = {signatures->entries.items + signatures->entries.count,
                            signatures->inert.items + signatures->inert.count};

    uint64_t work = 0;
    for (; next < count; next++) {
        uint32_t state = graph_order_state(records[next].state);
        if (offsets[state + 1] - offsets[state] >= GRAPH_SHORT_ROW)
            break;
        work += offsets[state + 1] - offsets[state];
        graph_prefetch_rows(partition, &records[next], count - next);
        sign_row(partition, &records[next], &cursor, weak, strong);
    }

    signatures->work += work;
    signatures->entries.count = (size_t)(cursor.entries - signatures->entries.items);
    signatures->inert.count = (size_t)(cursor.inert - signatures->inert.items);
    return next;
}

TARGET size_t graph_sign_short_rows(const struct graph_partition *partition, struct graph_signatures *signatures,
                                    size_t first)
{
    if (!partition->weak)
        return sign_rows(partition, signatures, first, false, true);
    if (!partition->strong)
        return sign_rows(partition, signatures, first, true, false);
    return sign_rows(partition, signatures, first, true, true);
}

#else

bool graph_has_vectors(void)
{
    return false;
}

size_t graph_sign_short_rows(const struct graph_partition *partition, struct graph_signatures *signatures, size_t first)
{
    (void)partition;
    (void)signatures;
    return first;
}

#endif
