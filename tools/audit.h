/* A run of lts-audit, and its reports: see hone-reports(5). */
#ifndef TOOLS_AUDIT_H
#define TOOLS_AUDIT_H

#include "report.h"

/* The findings with one cause, which is the first of them. */
struct group {
    const struct graph_fault *faults;
    size_t count;
    bool fails;           /* one of them is not harmless */
    struct record record; /* its `evidence`, `file`, `trace` and `chart` */
    bool saved[GRAPH_TRACE_FORMAT_COUNT];
};

struct findings {
    struct results results; /* with one job, which has no records */
    const struct graph_network *network;
    enum svl_abstraction abstraction;
    struct graph_audit audit;
    GRAPH_VECTOR(struct group) groups; /* those that fail come first */
};

struct census {
    size_t findings; /* that are not harmless */
    size_t possible; /* of those */
    size_t harmless;
    struct tally tally; /* of groups, open questions, and an error or interrupt */
    enum tool_exit status;
};

/* audit.c: audits the operand and sets the exit code. */
GRAPH_MUST_CHECK enum graph_status audit_run(struct tool *tool);

/* audit_text.c */

struct census findings_count(const struct findings *findings);

/* NULL for the whole system. */
const char *findings_component(const struct findings *findings, const struct graph_fault *fault);

/* A line for each, for free(3); NULL without memory. */
char *findings_list(const struct findings *findings, const struct graph_fault *faults, size_t count);

/* The closing count, without the end of its line. */
void findings_print_sum(FILE *stream, const struct findings *findings);

void findings_write_text(FILE *stream, const struct findings *findings, enum report_show show);

/* audit_tables.c and audit_page.c: the two parts of a document. */
void findings_print(FILE *stream, const void *subject, enum report_format format, enum report_show show);
GRAPH_MUST_CHECK enum graph_status findings_draw(const void *subject, struct graph_output *output);

#endif
