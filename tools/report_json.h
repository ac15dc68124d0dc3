/* The JSON report. One table for each kind of object drives both writing and reading. */
#ifndef TOOLS_REPORT_JSON_H
#define TOOLS_REPORT_JSON_H

#include "record.h"

#include <stdio.h>

#define REPORT_MARK "hone-report"
#define REPORT_VERSION 1

enum member_kind {
    MEMBER_NAME, /* a text that is never null */
    MEMBER_TEXT,
    MEMBER_FLAG,
    MEMBER_CHOICE,
    MEMBER_SECONDS,
    MEMBER_UINT32,
    MEMBER_UINT64,
    MEMBER_SIZE,
};

struct member {
    const char *key; /* NULL ends a table */
    size_t offset;
    const char *const *choices;
    enum member_kind kind;
    bool is_optional; /* the first choice is null */
};

extern const struct member results_members[];
extern const struct member job_members[];
extern const struct member record_members[];

/* NULL is null. */
void json_print_string(FILE *stream, const char *text);

void results_write_json(FILE *stream, const struct results *results);

/* Fills empty results, which need their release on failure too. Only lts-campaign links this. */
GRAPH_MUST_CHECK enum graph_status results_read_json(struct graph_context *context, const char *path,
                                                     struct results *results);

#endif
