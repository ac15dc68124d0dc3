/* The cache on disk: records by key, for any number of threads and processes. Nothing here fails the work: an entry
 * that cannot be read, or is not what was written under its key, is missing, and the first failed write is a warning.
 */
#ifndef BASE_STORE_H
#define BASE_STORE_H

#include "base/digest.h"
#include "base/record.h"

/* Whether the context has one. The next two need that. */
bool graph_has_store(const struct graph_context *context);

/* Gives a record to be read and finished, which is faulty if the entry is missing. */
struct graph_record graph_store_read(struct graph_context *context, const struct graph_digest *key);

/* Finishes a record, which replaces the entry unless it is faulty or too large for the store. */
void graph_store_write(struct graph_record *record, const struct graph_digest *key);

#endif
