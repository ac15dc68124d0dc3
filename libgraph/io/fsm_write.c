/* Writing mCRL2's FSM. It has no escapes: a label with a quote is refused, and in a name or a value, which only
 * describe, another character stands in. A variable without a value has the empty one. */
#include "base/text.h"
#include "io/format.h"
#include "io/lines.h"

#include <inttypes.h>
#include <stdio.h>

#define LETTERS GRAPH_LETTERS "_"
#define IN_NAME LETTERS GRAPH_DIGITS "'"
#define IN_SORT IN_NAME "(),#-> "

/* mCRL2 reads only an identifier. */
static enum graph_status write_name(struct graph_output *output, const char *name)
{
    if (strspn(name, LETTERS) == 0)
        GRAPH_TRY(graph_output_print(output, "_"));
    for (; *name; name++)
        GRAPH_TRY(graph_output_write(output, strchr(IN_NAME, *name) ? name : "_", 1));
    return GRAPH_OK;
}

static enum graph_status write_value(struct graph_output *output, const char *text)
{
    GRAPH_TRY(graph_output_print(output, " \""));
    for (const char *end = text + strlen(text); text < end;) {
        size_t size = graph_character_length(text, (size_t)(end - text));
        const char *shown = size == 0 ? "?" : strchr("\"\r\n", *text) ? "'" : text;
        size += size == 0;
        GRAPH_TRY(graph_output_write(output, shown, size));
        text += size;
    }
    return graph_output_print(output, "\"");
}

static enum graph_status write_parameter(struct graph_output *output, const struct graph_lts *lts, uint32_t variable)
{
    const struct graph_valuation *valuation = lts->valuation;
    bool has_gap = false;
    for (uint32_t state = 0; state < lts->state_count && !has_gap; state++)
        has_gap = graph_valuation_get(valuation, state, variable) == GRAPH_NONE;

    uint32_t count = graph_valuation_value_count(valuation, variable);
    const char *sort = graph_valuation_sort(valuation, variable);
    bool is_plain = strspn(sort, LETTERS) && !sort[strspn(sort, IN_SORT)];
    GRAPH_TRY(write_name(output, graph_valuation_name(valuation, variable)));
    GRAPH_TRY(graph_output_print(output, "(%" PRIu32 ") %s", count + has_gap, is_plain ? sort : "Value"));
    for (uint32_t value = 0; value < count; value++)
        GRAPH_TRY(write_value(output, graph_valuation_text(valuation, variable, value)));
    return graph_output_print(output, "%s\n", has_gap ? " \"\"" : "");
}

static enum graph_status write_values(struct graph_output *output, const struct graph_lts *lts, uint32_t state)
{
    uint32_t count = graph_valuation_variable_count(lts->valuation);
    for (uint32_t variable = 0; variable < count; variable++) {
        uint32_t value = graph_valuation_get(lts->valuation, state, variable);
        if (value == GRAPH_NONE)
            value = graph_valuation_value_count(lts->valuation, variable);
        GRAPH_TRY(graph_output_print(output, "%" PRIu32 "%c", value, variable + 1 < count ? ' ' : '\n'));
    }
    return count ? GRAPH_OK : graph_output_print(output, "0\n");
}

static bool mentions_last_state(const struct graph_lts *lts)
{
    uint32_t last = lts->state_count - 1;
    bool found = last == lts->initial || lts->offsets[last] < lts->offsets[last + 1];
    for (size_t i = lts->transition_count; !found && i-- > 0;)
        found = lts->targets[i] == last;
    return found;
}

/* Only a parameter lets the states be listed, so one without values keeps those that nothing else mentions. */
static enum graph_status write_states(const struct graph_writing *writing, const struct graph_lts *lts)
{
    uint32_t count = graph_valuation_variable_count(lts->valuation);
    bool lists = count || !mentions_last_state(lts);
    for (uint32_t variable = 0; variable < count; variable++)
        GRAPH_TRY(write_parameter(writing->output, lts, variable));
    GRAPH_TRY(graph_output_print(writing->output, "%s---\n", lists && !count ? "state(0) Value\n" : ""));

    for (uint32_t state = 0; lists && state < lts->state_count; state++) {
        if ((uint16_t)state == 0)
            GRAPH_TRY(graph_poll(writing->context, "states written", state));
        GRAPH_TRY(write_values(writing->output, lts, state));
    }
    return GRAPH_OK;
}

static void spell(const char *label, size_t length, struct graph_bytes *bytes)
{
    graph_append(bytes, " \"", 2);
    graph_append(bytes, label, length);
    graph_append(bytes, "\"\n", 2);
}

enum graph_status graph_fsm_write(const struct graph_writing *writing)
{
    const struct graph_lts *lts = graph_network_as_lts(writing->network);
    const char *tau = writing->tau_is_chosen ? writing->tau : "tau";
    GRAPH_TRY(graph_check_labels(writing, tau, "fsm", false));
    GRAPH_TRY(write_states(writing, lts));

    char footer[sizeof "---\n4294967295\n"] = "";
    if (lts->initial)
        (void)snprintf(footer, sizeof footer, "---\n%" PRIu32 "\n", lts->initial + 1);
    struct graph_lines lines = {"---\n", footer, .middle = " ", .spell = spell, .tau = tau, .first_state = 1};
    return graph_write_lines(writing->context, writing->output, lts, &lines);
}
