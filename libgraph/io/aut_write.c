/* Writing .aut, in the dialect that every tool reads: no blanks, and each label in quotes. */
#include "io/format.h"
#include "io/lines.h"

#include <inttypes.h>
#include <stdio.h>

static void spell(const char *label, size_t length, struct graph_bytes *bytes)
{
    graph_append(bytes, ",\"", 2);
    graph_append(bytes, label, length);
    graph_append(bytes, "\",", 2);
}

enum graph_status graph_aut_write(const struct graph_writing *writing)
{
    const struct graph_lts *lts = graph_network_as_lts(writing->network);
    const char *tau = writing->tau ? writing->tau : GRAPH_DEFAULT_TAU;
    GRAPH_TRY(graph_check_labels(writing, tau, "aut", true));

    char header[sizeof "des (4294967295,4294967295,4294967295)\n"];
    (void)snprintf(header, sizeof header, "des (%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")\n", lts->initial,
                   lts->transition_count, lts->state_count);
    struct graph_lines lines = {header, "", '(', .ending = ")\n", .spell = spell, .tau = tau, .gzip = writing->gzip};
    return graph_write_lines(writing->context, writing->output, lts, &lines);
}
