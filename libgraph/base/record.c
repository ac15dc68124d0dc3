#include "base/record.h"

#include <string.h>

void graph_transfer(struct graph_record *record, void *bytes, size_t size)
{
    if (record->faulty || size == 0)
        return;

    size_t end = record->bytes.count;
    if (record->reading && graph_record_require(record, size <= end - record->next)) {
        memcpy(bytes, record->bytes.items + record->next, size);
        record->next += size;
    } else if (!record->reading &&
               graph_record_require(record, GRAPH_RESERVE(record->context, record->bytes, end + size) == GRAPH_OK)) {
        memcpy(record->bytes.items + end, bytes, size);
        record->bytes.count += size;
    }
}

void graph_transfer_flag(struct graph_record *record, bool *flag)
{
    unsigned char byte = *flag;
    GRAPH_TRANSFER(record, byte);
    if (record->reading)
        *flag = byte != 0;
}

void graph_transfer_array(struct graph_record *record, void *items, size_t *count, size_t size)
{
    uint64_t length = *count;
    void *block = NULL;
    GRAPH_TRANSFER(record, length);
    if (!record->reading) {
        memcpy(&block, items, sizeof block);
    } else if (length > 0 && graph_record_require(record, length <= (record->bytes.count - record->next) / size)) {
        block = graph_allocate(record->context, length, size);
        memcpy(items, &block, sizeof block);
        *count = graph_record_require(record, block != NULL) ? length : 0;
    }
    if (block)
        graph_transfer(record, block, length * size);
}

void graph_transfer_text(struct graph_record *record, char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    graph_transfer_array(record, text, &size, 1);
    graph_record_require(record, size == 0 || (*text)[size - 1] == 0);
}

bool graph_record_finish(struct graph_record *record)
{
    graph_free(record->bytes.items);
    record->bytes.items = NULL;
    return record->reading && graph_record_require(record, record->next == record->bytes.count);
}
