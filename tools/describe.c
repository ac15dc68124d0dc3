#include "describe.h"

#include <inttypes.h>
#include <stdio.h>

#define KEY_WIDTH 22
#define MAX_LISTED 40 /* texts in one list, unless it is JSON */

/* One object, a fact a line. */
struct sheet {
    bool json;
    size_t facts;
    size_t listed; /* in the open list */
};

struct sizes {
    uint32_t labels; /* those that some transition has, the internal action too */
    uint32_t internal_transitions;
    uint32_t deadlocks;
};

/* A JSON string. A byte that is no part of UTF-8 stands for its character in Latin-1. */
static void print_quoted(const char *text)
{
    putchar('"');
    const unsigned char *end = (const unsigned char *)strchr(text, 0);
    for (const unsigned char *next = (const unsigned char *)text; next < end;) {
        size_t length = graph_character_length((const char *)next, (size_t)(end - next));
        if (length > 1)
            fwrite(next, 1, length, stdout);
        else if (*next == '"' || *next == '\\')
            printf("\\%c", *next);
        else if (*next < ' ' || *next > '~')
            printf("\\u%04x", *next);
        else
            putchar(*next);
        next += length ? length : 1;
    }
    putchar('"');
}

static void print_key(struct sheet *sheet, const char *key)
{
    if (sheet->json) {
        printf("%s\n  \"%s\": ", sheet->facts++ ? "," : "{", key);
        return;
    }

    if (sheet->facts++)
        putchar('\n');
    for (const char *next = key; *next; next++)
        putchar(*next == '_' ? ' ' : *next);
    printf("%*s", KEY_WIDTH - (int)strlen(key), "");
}

static void print_number(struct sheet *sheet, const char *key, uint64_t number)
{
    print_key(sheet, key);
    printf("%" PRIu64, number);
}

static void print_word(struct sheet *sheet, const char *key, const char *word)
{
    print_key(sheet, key);
    printf(sheet->json ? "\"%s\"" : "%s", word);
}

static void open_list(struct sheet *sheet, const char *key)
{
    print_key(sheet, key);
    sheet->listed = 0;
    if (sheet->json)
        putchar('[');
}

static void add_to_list(struct sheet *sheet, const char *text)
{
    if (sheet->listed++ >= MAX_LISTED && !sheet->json)
        return;
    if (sheet->listed > 1)
        printf(", ");
    print_quoted(text);
}

static void close_list(const struct sheet *sheet)
{
    if (sheet->json)
        putchar(']');
    else if (sheet->listed == 0)
        printf("none");
    else if (sheet->listed > MAX_LISTED)
        printf(" and %zu more", sheet->listed - MAX_LISTED);
}

static void print_labels(struct sheet *sheet, const char *key, const struct graph_labels *labels)
{
    open_list(sheet, key);
    for (uint32_t label = 1; labels && label < graph_labels_count(labels); label++)
        add_to_list(sheet, graph_labels_text(labels, label));
    close_list(sheet);
}

static void print_labels_and_history(struct sheet *sheet, const struct graph_network *network)
{
    print_labels(sheet, "alphabet", network->labels);
    if (sheet->json || network->history.hidden)
        print_labels(sheet, "hidden", network->history.hidden);

    if (sheet->json || network->history.relations) {
        open_list(sheet, "reduced_by");
        for (unsigned kind = 0; kind < GRAPH_RELATION_COUNT; kind++)
            if (network->history.relations >> kind & 1)
                add_to_list(sheet, graph_relation_names[kind]);
        close_list(sheet);
    }
    printf(sheet->json ? "\n}\n" : "\n");
}

static uint32_t count_deadlocks(const struct graph_lts *lts)
{
    uint32_t count = 0;
    for (uint32_t state = 0; state < lts->state_count; state++)
        count += lts->offsets[state] == lts->offsets[state + 1];
    return count;
}

static enum graph_status measure(struct graph_context *context, const struct graph_lts *lts, struct sizes *sizes)
{
    uint32_t *uses = NULL;
    GRAPH_TRY(GRAPH_NEW(context, uses, lts->label_count));
    for (size_t transition = 0; transition < lts->transition_count; transition++)
        sizes->labels += uses[graph_lts_label(lts, transition)]++ == 0;

    sizes->internal_transitions = uses[GRAPH_TAU];
    sizes->deadlocks = count_deadlocks(lts);
    graph_free(uses);
    return GRAPH_OK;
}

static enum graph_status describe_lts(struct tool *tool, struct sheet *sheet, const struct graph_lts *lts,
                                      const struct sizes *sizes)
{
    struct graph_lts *reachable = NULL;
    GRAPH_TRY(graph_lts_reachable(tool->context, lts, &reachable));
    tool_clear_progress(tool);

    print_word(sheet, "kind", "lts");
    print_number(sheet, "states", lts->state_count);
    print_number(sheet, "transitions", lts->transition_count);
    print_number(sheet, "internal_transitions", sizes->internal_transitions);
    print_number(sheet, "labels", sizes->labels);
    print_number(sheet, "deadlocks", sizes->deadlocks);
    if (sheet->json || reachable->state_count != lts->state_count) {
        print_number(sheet, "reachable_states", reachable->state_count);
        print_number(sheet, "reachable_deadlocks", count_deadlocks(reachable));
    }
    graph_lts_free(reachable);
    return GRAPH_OK;
}

static void print_components(struct sheet *sheet, const struct graph_network *network, const struct sizes *sizes)
{
    print_key(sheet, "components");
    if (!sheet->json)
        printf("%zu\n%12s %12s %8s %10s  name", network->components.count, "states", "transitions", "labels",
               "deadlocks");

    for (size_t i = 0; i < network->components.count; i++) {
        const struct graph_lts *lts = network->components.items[i].lts;
        if (sheet->json)
            putchar(i ? ',' : '[');
        printf(sheet->json ? "\n    {\"states\": %" PRIu32 ", \"transitions\": %" PRIu32 ", \"labels\": %" PRIu32
                             ", \"deadlocks\": %" PRIu32 ", \"name\": "
                           : "\n%12" PRIu32 " %12" PRIu32 " %8" PRIu32 " %10" PRIu32 "  ",
               lts->state_count, lts->transition_count, sizes[i].labels, sizes[i].deadlocks);
        print_quoted(network->components.items[i].name);
        if (sheet->json)
            putchar('}');
    }
    if (sheet->json)
        printf("\n  ]");
}

static enum graph_status describe_network(struct tool *tool, struct sheet *sheet, const struct sizes *sizes)
{
    const struct graph_network *network = tool->models[0];
    char *states = NULL;
    if (tool->request.count)
        GRAPH_TRY(graph_count_states(tool->context, network, &states));
    tool_clear_progress(tool);

    print_word(sheet, "kind", "network");
    if (states) {
        print_key(sheet, "states");
        printf("%s", states);
    }
    graph_free(states);
    print_components(sheet, network, sizes);
    print_number(sheet, "rules", network->rules.count);
    return GRAPH_OK;
}

/* `sizes` has room for each component. */
static enum graph_status measure_and_print(struct tool *tool, struct sizes *sizes)
{
    const struct graph_network *network = tool->models[0];
    const struct graph_lts *lts = graph_network_as_lts(network);
    struct sheet sheet = {.json = tool->request.json};

    for (size_t i = 0; i < network->components.count; i++)
        GRAPH_TRY(measure(tool->context, network->components.items[i].lts, &sizes[i]));
    GRAPH_TRY(lts ? describe_lts(tool, &sheet, lts, sizes) : describe_network(tool, &sheet, sizes));
    print_labels_and_history(&sheet, network);
    return GRAPH_OK;
}

enum graph_status describe(struct tool *tool)
{
    struct sizes *sizes = NULL;
    GRAPH_TRY(GRAPH_NEW(tool->context, sizes, tool->models[0]->components.count));
    enum graph_status status = measure_and_print(tool, sizes);
    graph_free(sizes);
    return status;
}
