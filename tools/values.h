/* The values that options take. Each function gives false for a text that is no such value. */
#ifndef TOOLS_VALUES_H
#define TOOLS_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The place of `text` among `choices`, which end with NULL. */
bool value_parse_choice(const char *text, const char *const *choices, unsigned *choice);

/* From 1 to GRAPH_MAX_THREADS. */
bool value_parse_threads(const char *text, unsigned *threads);

/* A decimal number above 0. */
bool value_parse_seconds(const char *text, double *seconds);

/* A number of bytes above 0, such as 4096, 512M or 1.5GiB. */
bool value_parse_size(const char *text, size_t *size);

#define MOST_SHARDS 100000

/* All-zero is the whole. */
struct shard {
    uint32_t number; /* from 1 */
    uint32_t count;
};

/* K/N. */
bool value_parse_shard(const char *text, struct shard *shard);

/* Whether an operand has the form NAME=VALUE. */
bool value_is_parameter(const char *text);

#endif
