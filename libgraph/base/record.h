/* The content of an entry of the store. One function describes a layout for both ways: a transfer appends to a record
 * that is being written, and takes from one that is being read. After a fault, every transfer does nothing. */
#ifndef BASE_RECORD_H
#define BASE_RECORD_H

#include "graph/memory.h"

/* With just its context set, it is empty and to be written. */
struct graph_record {
    struct graph_context *context;
    GRAPH_VECTOR(unsigned char) bytes;
    size_t next; /* to be read */
    bool reading;
    bool faulty; /* memory ran out, or what was read makes no sense */
};

void graph_transfer(struct graph_record *record, void *bytes, size_t size);

/* For a number, or a struct of them without padding. */
#define GRAPH_TRANSFER(record, value) graph_transfer(record, &(value), sizeof(value))

void graph_transfer_flag(struct graph_record *record, bool *flag);

/* Reading allocates the text, which may be NULL. */
void graph_transfer_text(struct graph_record *record, char **text);

/* `items` is the address of a pointer to `*count` items, which reading allocates. */
void graph_transfer_array(struct graph_record *record, void *items, size_t *count, size_t size);

#define GRAPH_TRANSFER_VECTOR(record, vector)                                                                          \
    (graph_transfer_array(record, &(vector).items, &(vector).count, sizeof *(vector).items),                           \
     (void)((record)->reading && ((vector).capacity = (vector).count)))

/* Makes the record faulty unless `condition` holds, and tells whether it is still sound. */
static inline bool graph_record_require(struct graph_record *record, bool condition)
{
    record->faulty |= !condition;
    return !record->faulty;
}

/* Releases the record, and tells whether it was read to its end without a fault. */
bool graph_record_finish(struct graph_record *record);

#endif
