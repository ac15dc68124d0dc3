/* What a format gives to the table in formats.c. */
#ifndef IO_FORMAT_H
#define IO_FORMAT_H

#include "graph/io.h"
#include "graph/output.h"
#include "io/input.h"

struct graph_writing {
    struct graph_context *context;
    struct graph_output *output;
    const struct graph_network *network; /* just an LTS, unless the format holds networks */
    const char *tau;                     /* the spelling to use; NULL if nothing gave one */
    bool tau_is_chosen;                  /* it comes from the options */
    bool gzip;
    struct graph_companions *companions; /* the files that were made beside the output */
    bool must_be_legible;                /* a drawing refuses what is too large for that */
};

#define GRAPH_DEFAULT_TAU "i"
#define GRAPH_LTZ_FIRST_BYTE 0x89 /* which starts no text */

GRAPH_MUST_CHECK enum graph_status graph_aut_read(struct graph_input *input, const char *component,
                                                  const struct graph_read_options *options,
                                                  struct graph_network **result);
GRAPH_MUST_CHECK enum graph_status graph_ltz_read(struct graph_input *input, const struct graph_read_options *options,
                                                  struct graph_network **result);

typedef enum graph_status graph_format_reader(struct graph_context *context, const char *path,
                                              const struct graph_read_options *options, struct graph_network **result);

GRAPH_MUST_CHECK graph_format_reader graph_pnml_read;
GRAPH_MUST_CHECK graph_format_reader graph_dot_read;
GRAPH_MUST_CHECK graph_format_reader graph_fsm_read;
GRAPH_MUST_CHECK graph_format_reader graph_seq_read;

/* Whether the path has the extension of this format. */
bool graph_is_format(const char *path, const char *format);

/* Reads SEQ without a model, and with the internal action spelt as in a graph. */
struct graph_reading;
struct graph_sequences;
GRAPH_MUST_CHECK enum graph_status graph_sequences_parse(struct graph_reading *reading, struct graph_sequences *result);

/* Refuses labels that would not read back from a format without escapes, in which the internal action is spelt as
 * `tau` says. `holds_quotes` is whether a label may have a double quote in it. */
GRAPH_MUST_CHECK enum graph_status graph_check_labels(const struct graph_writing *writing, const char *tau,
                                                      const char *format, bool holds_quotes);

GRAPH_MUST_CHECK enum graph_status graph_fsm_write(const struct graph_writing *writing);
GRAPH_MUST_CHECK enum graph_status graph_seq_write(const struct graph_writing *writing);
GRAPH_MUST_CHECK enum graph_status graph_svg_write(const struct graph_writing *writing);
GRAPH_MUST_CHECK enum graph_status graph_aut_write(const struct graph_writing *writing);
GRAPH_MUST_CHECK enum graph_status graph_ltz_write(const struct graph_writing *writing);
GRAPH_MUST_CHECK enum graph_status graph_dot_write(const struct graph_writing *writing);

#endif
