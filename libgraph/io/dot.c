/* Writing an LTS for Graphviz. In a quoted label Graphviz gives meaning to quotes, backslashes and HTML entities. */
#include "io/dot.h"
#include "graph/text.h"
#include "io/lines.h"

#include <inttypes.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#define LONGEST_STRING 4096 /* Graphviz limits a quoted string, but joins several with `+` */
#define LONGEST_VALUE 40
#define MOST_VARIABLES 8 /* that a state shows */
#define MOST_STATES 150
#define MOST_TRANSITIONS 400

static const char *escape(unsigned char byte)
{
    switch (byte) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '&':
        return "&amp;";
    case '\n':
        return "\\n";
    default:
        return byte < ' ' && byte != '\t' ? REPLACEMENT_CHARACTER : NULL;
    }
}

static void append_text(struct graph_bytes *bytes, const char *text)
{
    graph_append(bytes, text, strlen(text));
}

/* Appends one character, and gives its length in `text`. */
static size_t append_character(struct graph_bytes *bytes, const char *text, size_t length)
{
    size_t size = graph_character_length(text, length);
    const char *escaped = size ? escape((unsigned char)*text) : REPLACEMENT_CHARACTER;
    if (escaped)
        append_text(bytes, escaped);
    else
        graph_append(bytes, text, size);
    return size ? size : 1;
}

enum graph_status graph_dot_text(struct graph_output *output, const char *text, size_t length, size_t most)
{
    size_t done = 0;
    while (done < length && done < most) {
        unsigned char room[GRAPH_SPELLING_GROWTH];
        struct graph_bytes bytes = {room, 0, sizeof room};
        done += append_character(&bytes, text + done, length - done);
        GRAPH_TRY(graph_output_write(output, room, bytes.count));
    }
    return done < length ? graph_output_print(output, "...") : GRAPH_OK;
}

static void spell(const char *label, size_t length, struct graph_bytes *bytes)
{
    append_text(bytes, " [label=\"");
    for (size_t i = 0, string_start = bytes->count; i < length;) {
        if (bytes->count - string_start > LONGEST_STRING) {
            append_text(bytes, "\" + \"");
            string_start = bytes->count;
        }
        i += append_character(bytes, label + i, length - i);
    }
    append_text(bytes, "\"];\n");
}

/* The number of a state, and its values below. */
static enum graph_status write_values(struct graph_output *output, const struct graph_valuation *valuation,
                                      uint32_t state)
{
    GRAPH_TRY(graph_output_print(output, "\t%" PRIu32 " [label=\"%" PRIu32, state, state));
    for (uint32_t variable = 0, shown = 0; variable < graph_valuation_variable_count(valuation); variable++) {
        uint32_t value = graph_valuation_get(valuation, state, variable);
        if (value == GRAPH_NONE)
            continue;
        if (shown++ == MOST_VARIABLES)
            return graph_output_print(output, "\\n...\"];\n");

        const char *name = graph_valuation_name(valuation, variable);
        const char *text = graph_valuation_text(valuation, variable, value);
        GRAPH_TRY(graph_output_print(output, "\\n"));
        if (strcmp(name, "state") != 0) {
            GRAPH_TRY(graph_dot_text(output, name, strlen(name), LONGEST_VALUE));
            GRAPH_TRY(graph_output_print(output, " = "));
        }
        GRAPH_TRY(graph_dot_text(output, text, strlen(text), LONGEST_VALUE));
    }
    return graph_output_print(output, "\"];\n");
}

/* No edge may mention a state without successors. */
static enum graph_status write_nodes(const struct graph_writing *writing, const struct graph_lts *lts)
{
    bool named = graph_valuation_variable_count(lts->valuation) > 0;
    GRAPH_TRY(graph_output_print(
        writing->output,
        "digraph lts {\n\tnodesep=0.4; ranksep=0.3;\n\tnode [" GRAPH_DOT_FONT ", fontsize=11, width=0.35, height=0.35, "
        "fillcolor=\"#dce8f5\", %s];\n\tedge [" GRAPH_DOT_FONT ", fontsize=12, color=gray50, arrowsize=0.7];\n"
        "\t%" PRIu32 " [style=bold, peripheries=2];\n",
        named ? "shape=box, style=\"rounded,filled\"" : "shape=circle, style=filled, margin=0.02", lts->initial));
    for (uint32_t state = 0; state < lts->state_count; state++)
        if (named)
            GRAPH_TRY(write_values(writing->output, lts->valuation, state));
        else if (state != lts->initial && lts->offsets[state] == lts->offsets[state + 1])
            GRAPH_TRY(graph_output_print(writing->output, "\t%" PRIu32 ";\n", state));
    return GRAPH_OK;
}

enum graph_status graph_dot_write(const struct graph_writing *writing)
{
    const struct graph_lts *lts = graph_network_as_lts(writing->network);
    if (!lts)
        return graph_dot_architecture(writing);
    if (writing->must_be_legible && (lts->state_count > MOST_STATES || lts->transition_count > MOST_TRANSITIONS))
        return graph_fail(writing->context, GRAPH_TOO_LARGE,
                          "%" PRIu32 " states and %" PRIu32 " transitions are too many for a legible drawing, "
                          "whose limits are %d and %d; hide and minimize first, or write .dot",
                          lts->state_count, lts->transition_count, MOST_STATES, MOST_TRANSITIONS);

    const char *tau = writing->tau ? writing->tau : GRAPH_DEFAULT_TAU;
    if (graph_labels_has(lts->labels, tau))
        tau = "\xcf\x84"; /* the Greek letter */

    GRAPH_TRY(write_nodes(writing, lts));
    struct graph_lines lines = {"", "}\n", '\t', .middle = " -> ", .spell = spell, .tau = tau};
    return graph_write_lines(writing->context, writing->output, lts, &lines);
}
