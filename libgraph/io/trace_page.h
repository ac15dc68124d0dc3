/* What the writers of traces share: a page of text that remembers its first failure, so that they need not ask. */
#ifndef IO_TRACE_PAGE_H
#define IO_TRACE_PAGE_H

#include "base/text.h"
#include "graph/output.h"
#include "graph/trace.h"

#define GRAPH_CYCLE_WORDS "then for ever:"
#define GRAPH_SEQ_RESERVED "\"\r\n\1\2" /* no label has these; the last two enclose a comment */

struct graph_page {
    struct graph_context *context;
    const struct graph_network *network;
    const struct graph_trace *trace;
    struct graph_trace_style style;
    const char *title;           /* may be NULL */
    struct graph_output *output; /* NULL: it all goes to `text` */
    bool markup;                 /* names are escaped for XML */

    struct graph_text text;
    char **names;           /* by component; see graph_page_name_components */
    uint32_t *final_states; /* by component; see graph_page_find_deadlock */
    size_t *numbers;        /* for a chart of an excerpt: by step, and for the end, its place in the whole trace */
    enum graph_status status;
};

void graph_page_release(struct graph_page *page);

/* Releases the page, and hands over its text unless it has failed. */
GRAPH_MUST_CHECK enum graph_status graph_page_take_text(struct graph_page *page, char **text);

/* Fills in `names`. Components of one name get their positions added, as in `cell#2`. */
GRAPH_MUST_CHECK enum graph_status graph_page_name_components(struct graph_page *page);

void graph_page_text(struct graph_page *page, const char *text);
void graph_page_blanks(struct graph_page *page, size_t count);

/* For a short text: numbers and fixed words, and no name. */
GRAPH_PRINTF(2) void graph_page_print(struct graph_page *page, const char *format, ...);

/* Writes a label or name so that it stays text, with \xNN for a control character or a byte that is not UTF-8. Past
 * `most` columns it ends in an ellipsis. Gives its columns, and with a NULL page only counts them. */
size_t graph_page_name(struct graph_page *page, const char *name, size_t most);

/* Likewise a step's real label, and whether it is hidden. */
size_t graph_page_label(struct graph_page *page, const struct graph_page *source, size_t step, size_t most);

/* The columns of the widest label that is shown, when each is cut at `most`. */
size_t graph_page_label_width(const struct graph_page *page, size_t most);

/* Writes variables as `x=1, y=2`, between `open` and `close` if there are any. Gives the columns, as graph_page_name.
 */
size_t graph_page_changes(struct graph_page *page, struct graph_changes changes, const char *open, const char *close);

/* Fills in `final_states` if the trace ends in a deadlock. */
GRAPH_MUST_CHECK enum graph_status graph_page_find_deadlock(struct graph_page *page);

/* Writes a component's name and all its variables in the deadlock, and gives the columns: 0 if there are none. */
size_t graph_page_final_state(struct graph_page *page, const struct graph_page *source, uint32_t component);

/* The title as a line, if there is one. */
void graph_page_title(struct graph_page *page);

/* Whether the cycle starts with this step. */
bool graph_page_starts_cycle(const struct graph_page *page, size_t step);

/* What there is to say after the last step, or NULL. */
const char *graph_page_ending(const struct graph_page *page);

GRAPH_MUST_CHECK enum graph_status graph_page_list(struct graph_page *page);
GRAPH_MUST_CHECK enum graph_status graph_page_chart(struct graph_page *page);

#endif
