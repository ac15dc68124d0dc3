#include "io/reading.h"

#include "base/text.h"
#include "graph/pattern.h"

#include <inttypes.h>

void graph_set_message_at(const struct graph_reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *why = graph_format_list(reading->context, format, arguments);
    va_end(arguments);
    if (why)
        graph_set_message(reading->context, "%s:%" PRIu64 ": %s", reading->name, reading->line, why);
    graph_free(why);
}

static enum graph_status check_label(const struct graph_reading *reading, const char *text, size_t length)
{
    if (length > GRAPH_MAX_LABEL_LENGTH) {
        graph_set_message_at(reading, "the label has %zu bytes, and the limit is %d", length, GRAPH_MAX_LABEL_LENGTH);
        return GRAPH_TOO_LARGE;
    }
    if (!graph_is_text(text, length))
        return graph_refuse(reading, "the label is not UTF-8 text");
    if (memchr(text, '\n', length))
        return graph_refuse(reading, "the label has several lines");
    if (memchr(text, '\r', length))
        return graph_refuse(reading, "a carriage return stands without a line feed");
    return GRAPH_OK;
}

enum graph_status graph_read_label(struct graph_reading *reading, struct graph_labels *labels, char *text,
                                   size_t length, uint32_t *label)
{
    GRAPH_TRY(check_label(reading, text, length));
    const char *usual = strcmp(text, "i") == 0 ? "i" : strcmp(text, "tau") == 0 ? "tau" : NULL;
    if (usual && !reading->tau) {
        reading->tau = usual;
        reading->tau_line = reading->line;
    }

    *label = GRAPH_TAU;
    if (reading->tau && strcmp(text, reading->tau) == 0)
        return GRAPH_OK;
    if (usual && reading->tau_line)
        return graph_refuse(reading,
                            "both `%s` and, on line %" PRIu64 ", `%s` could be the internal action: "
                            "choose with --tau=tau or --tau=i",
                            usual, reading->tau_line, reading->tau);

    GRAPH_TRY(graph_label_sort_parts(reading->context, text, length));
    if (reading->tau && strcmp(text, reading->tau) == 0)
        return GRAPH_OK;
    return graph_labels_intern(reading->context, labels, text, length, label);
}

enum graph_status graph_finish_network(const struct graph_reading *reading, struct graph_network *network,
                                       struct graph_network **result)
{
    if (reading->tau && !(network->tau = graph_copy_string(reading->context, reading->tau))) {
        graph_network_free(network);
        return GRAPH_OUT_OF_MEMORY;
    }
    *result = network;
    return GRAPH_OK;
}

enum graph_status graph_sketch_to_lts(struct graph_context *context, const struct graph_sketch *sketch,
                                      struct graph_lts **result)
{
    GRAPH_TRY(graph_lts_from_transitions(context, sketch->state_count, graph_labels_count(sketch->labels),
                                         sketch->transitions.items, sketch->transitions.count, result));
    (*result)->initial = sketch->initial;
    (*result)->labels = graph_labels_share(sketch->labels);
    (*result)->valuation = graph_valuation_share(sketch->valuation);
    return GRAPH_OK;
}

enum graph_status graph_sketch_to_network(const struct graph_reading *reading, const struct graph_sketch *sketch,
                                          struct graph_network **result)
{
    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_sketch_to_lts(reading->context, sketch, &lts));

    struct graph_network *network = NULL;
    char *name = graph_file_stem(reading->context, reading->name);
    enum graph_status status =
        name ? graph_network_from_lts(reading->context, lts, name, &network) : GRAPH_OUT_OF_MEMORY;
    graph_free(name);
    graph_lts_free(lts);
    return status == GRAPH_OK ? graph_finish_network(reading, network, result) : status;
}

void graph_sketch_release(struct graph_sketch *sketch)
{
    graph_free(sketch->transitions.items);
    graph_labels_free(sketch->labels);
    graph_valuation_free(sketch->valuation);
    *sketch = (struct graph_sketch){0};
}
