/* Rows are not sorted, so a filter drops their duplicate entries, and only a row that it is in doubt about is sorted.
 */
#include "reduce/signature.h"

#include "reduce/vectors.h"

#define INLINE static inline __attribute__((always_inline))

void graph_signatures_release(struct graph_signatures *signatures)
{
    graph_free(signatures->records.items);
    graph_free(signatures->entries.items);
    graph_free(signatures->inert.items);
}

/* Sums the hashes afresh, and keeps only the weak entries. */
static void separate(const struct graph_partition *partition, struct graph_filtered *row,
                     struct graph_signature *record)
{
    size_t count = row->doubt ? graph_sort_unique(row->entries, row->count) : row->count;
    record->strong_hash = record->weak_hash = 0;
    record->entry_count = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t entry = row->entries[i];
        if (entry != GRAPH_DIVERGES && graph_is_strong(partition, graph_pair_high(entry))) {
            record->strong_hash += graph_entry_hash(partition, entry);
        } else {
            record->weak_hash += graph_entry_hash(partition, entry);
            row->entries[record->entry_count++] = entry;
        }
    }
}

/* `weak` and `strong` are those of the partition, as constants. */
INLINE enum graph_status sign_state(const struct graph_partition *partition, struct graph_filter *filter,
                                    struct graph_signatures *signatures, struct graph_signature *record, bool weak,
                                    bool strong)
{
    const struct graph_lts *lts = partition->lts;
    const uint32_t *block = partition->block;
    uint32_t state = graph_order_state(record->state);
    uint32_t own = block[state];
    uint32_t *inert = weak ? signatures->inert.items + signatures->inert.count : NULL;
    struct graph_filtered row = {.entries = signatures->entries.items + signatures->entries.count,
                                 .base = filter->base};
    uint32_t inert_count = 0;
    uint64_t sum = 0;
    bool loops = false;

    for (uint32_t i = lts->offsets[state], end = lts->offsets[state + 1]; i < end; i++) {
        uint32_t label = graph_lts_label(lts, i);
        uint32_t target = lts->targets[i];
        uint64_t entry = graph_pair(label, block[target]);
        if (weak && entry == graph_pair(GRAPH_TAU, own)) {
            inert[inert_count] = target;
            inert_count += target != state;
            loops |= target == state;
            if (!strong || !partition->equivalence.strong[GRAPH_TAU])
                continue;
        }

        if (graph_is_weighted(partition, label))
            continue;

        uint64_t hash = graph_entry_hash(partition, entry);
        if (graph_filter_add(filter, &row, entry, hash))
            sum += hash;
    }
    if (partition->weights)
        GRAPH_TRY(graph_lump(partition->weights, lts, block, state, row.entries + row.count, &row.count));
    if (loops && partition->equivalence.divergence) {
        row.entries[row.count++] = GRAPH_DIVERGES;
        sum += graph_entry_hash(partition, GRAPH_DIVERGES);
    }

    filter->base = row.base + row.count;
    record->block = own;
    record->strong_hash = weak ? 0 : sum;
    record->weak_hash = sum;
    record->entry_count = row.count;
    record->inert_count = inert_count;
    if (row.doubt || (weak && strong) || partition->weights)
        separate(partition, &row, record);

    record->strong_hash &= partition->hash_mask;
    if (weak) {
        signatures->entries.count += record->entry_count;
        signatures->inert.count += inert_count;
    }
    return GRAPH_OK;
}

INLINE enum graph_status sign_records(const struct graph_partition *partition, struct graph_filter *filter,
                                      struct graph_signatures *signatures, bool weak, bool strong)
{
    const uint32_t *offsets = partition->lts->offsets;
    size_t count = signatures->records.count;

    for (size_t i = 0; i < count; i++) {
        if (partition->vectors) {
            size_t room = (weak ? count - i : 0) * GRAPH_SHORT_ROW + GRAPH_SHORT_ROW;
            GRAPH_TRY(GRAPH_RESERVE(partition->context, signatures->entries, signatures->entries.count + room));
            GRAPH_TRY(GRAPH_RESERVE(partition->context, signatures->inert, signatures->inert.count + room));
            if ((i = graph_sign_short_rows(partition, signatures, i)) == count)
                break;
        }

        struct graph_signature *record = &signatures->records.items[i];
        graph_prefetch_rows(partition, record, count - i);
        uint32_t state = graph_order_state(record->state);
        size_t degree = offsets[state + 1] - offsets[state];
        signatures->work += degree;
        GRAPH_TRY(GRAPH_RESERVE(partition->context, signatures->entries, signatures->entries.count + degree + 1));
        if (weak)
            GRAPH_TRY(GRAPH_RESERVE(partition->context, signatures->inert, signatures->inert.count + degree + 1));
        GRAPH_TRY(sign_state(partition, filter, signatures, record, weak, strong));
    }
    return GRAPH_OK;
}

static size_t select_states(const struct graph_sign_task *task, struct graph_signature *records)
{
    size_t count = 0;
    for (size_t position = task->first; task->order && position < task->end; position++) {
        records[count].state = task->order[position];
        count += !task->dirty || graph_bit(task->dirty, graph_order_state(task->order[position]));
    }

    for (size_t state = task->first; !task->order && state < task->end; state = (state | 63) + 1) {
        uint64_t bits = task->dirty[state / 64] >> state % 64;
        bits &= task->end - state < 64 ? ((uint64_t)1 << (task->end - state)) - 1 : UINT64_MAX;
        for (; bits; bits &= bits - 1)
            records[count++].state = (uint32_t)state + (uint32_t)__builtin_ctzll(bits);
    }
    return count;
}

enum graph_status graph_sign(const struct graph_partition *partition, const struct graph_sign_task *task,
                             struct graph_filter *filter, struct graph_signatures *signatures)
{
    GRAPH_TRY(GRAPH_RESERVE(partition->context, signatures->records, task->end - task->first));
    signatures->records.count = select_states(task, signatures->records.items);
    signatures->work = signatures->records.count;
    signatures->entries.count = 0;
    signatures->inert.count = 0;

    if (!partition->weak)
        return sign_records(partition, filter, signatures, false, true);
    if (!partition->strong)
        return sign_records(partition, filter, signatures, true, false);
    return sign_records(partition, filter, signatures, true, true);
}
