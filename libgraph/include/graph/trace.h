/* A trace for people and for other tools. Every function takes a trace that is a run of `network`, and time linear in
 * what it writes. */
#ifndef GRAPH_TRACE_H
#define GRAPH_TRACE_H

#include "graph/evidence.h"

/* How the title of a file starts, within its first GRAPH_TITLE_REACH bytes. */
#define GRAPH_TITLE_MARK "Evidence: "
#define GRAPH_TITLE_REACH 256

/* All-zero is the whole trace. */
struct graph_trace_style {
    size_t first;         /* the steps before this one are left out; the others keep their numbers */
    bool folds;           /* a long stretch of hidden steps takes one line */
    bool partial;         /* the trace is only the start of an explanation, and says so */
    const bool *observed; /* unless NULL, by label: in a trace of more than a screenful, the others fold too */
};

/* An indented line for each step: its number, its real label and the components that moved. Other lines mark the start
 * of the cycle and a deadlock. The caller gives `*text` to graph_free. */
GRAPH_MUST_CHECK enum graph_status graph_trace_text(struct graph_context *context, const struct graph_network *network,
                                                    const struct graph_trace *trace,
                                                    const struct graph_trace_style *style, char **text);

/* The same as a sequence chart in SVG. Of a long trace it draws about `most` steps, from its start, its end and around
 * the start of its cycle, and a row that counts each stretch between them. */
GRAPH_MUST_CHECK enum graph_status graph_evidence_chart(struct graph_context *context,
                                                        const struct graph_network *network,
                                                        const struct graph_evidence *evidence, size_t most,
                                                        char **text);

enum graph_trace_format {
    GRAPH_TRACE_AUT,  /* a path or lasso in the real labels of its steps, as graph_trace_label has them */
    GRAPH_TRACE_TEXT, /* as graph_trace_text, with nothing folded */
    GRAPH_TRACE_SEQ,  /* see seq(5); the labels are those of GRAPH_TRACE_AUT */
    GRAPH_TRACE_SVG,  /* a sequence chart with a lane for each component */
    GRAPH_TRACE_FORMAT_COUNT,
};

/* By value, and then NULL. Each is also the extension of its files. */
extern const char *const graph_trace_format_names[];

/* The format of that name, or if `name` is NULL that of the path's extension; text for "-". */
GRAPH_MUST_CHECK enum graph_status graph_trace_find_format(struct graph_context *context, const char *name,
                                                           const char *path, enum graph_trace_format *format);

struct graph_evidence_file {
    const char *path;
    enum graph_trace_format format;
    const char *tau;   /* NULL: as the input spelt it, or else `i` or `tau`, whichever is no visible label */
    const char *title; /* what it is evidence of, for the formats that have room for that; may be NULL */
};

/* Writes a whole file or none; "-" is standard output. A partial trace says so, and GRAPH_TRACE_AUT writes the
 * subgraph if there is one. */
GRAPH_MUST_CHECK enum graph_status graph_evidence_write(struct graph_context *context,
                                                        const struct graph_network *network,
                                                        const struct graph_evidence *evidence,
                                                        const struct graph_evidence_file *file);

/* What its .aut file holds: "path", "path to a deadlock", "lasso", "partial path", "subgraph" or "subgraph of the
 * reduced graph". */
const char *graph_evidence_kind(const struct graph_evidence *evidence);

#endif
