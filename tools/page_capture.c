/* What the page needs of an outcome, as texts that outlast it. An empty one stands for what was left out. */
#include "record.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define CHART_STEPS 100
#define LARGEST_CHART (512 * 1024)
#define MOST_KEPT (16 * 1024 * 1024) /* bytes of each kind, in one run */
#define MEMORY_SHARE 32

static atomic_size_t kept_charts;
static atomic_size_t kept_trees;

static bool has_room(const struct graph_context *context, const atomic_size_t *kept)
{
    return *kept < MOST_KEPT && *kept < graph_memory_limit(context) / MEMORY_SHARE;
}

/* Takes NULL for a text that there was no room for. */
static enum graph_status keep(struct graph_context *context, const char *text, atomic_size_t *kept, char **field)
{
    size_t length = text ? strlen(text) : 0;
    *kept += length;
    *field = graph_copy_text(context, text ? text : "", length);
    return *field ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status capture_chart(struct graph_context *context, const struct graph_network *network,
                                       const struct graph_evidence *evidence, struct record *record)
{
    char *chart = NULL;
    bool drawn = has_room(context, &kept_charts) &&
                 graph_evidence_chart(context, network, evidence, CHART_STEPS, &chart) == GRAPH_OK;
    enum graph_status status =
        keep(context, drawn && strlen(chart) <= LARGEST_CHART ? chart : NULL, &kept_charts, &record->chart);
    graph_free(chart);
    return status;
}

/* A line for each node: its parent, components, states and reduced states, and its name. */
static void print_tree(FILE *stream, const struct graph_tree *tree)
{
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct graph_tree_node *node = &tree->nodes[i];
        fprintf(stream, "%" PRIu32 " %" PRIu32 " %" PRIu64 " %" PRIu32 " ", node->parent, node->components,
                node->states, node->reduced);
        for (const char *name = graph_tree_name(tree, i); *name; name++)
            fputs(*name == '\n' ? "\\x0a" : (char[]){*name, '\0'}, stream);
        fputc('\n', stream);
    }
}

static enum graph_status capture_tree(struct graph_context *context, const struct graph_tree *tree,
                                      struct record *record)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = has_room(context, &kept_trees) ? open_memstream(&text, &size) : NULL;
    if (stream)
        print_tree(stream, tree);
    enum graph_status status = keep(context, stream && fclose(stream) == 0 ? text : NULL, &kept_trees, &record->tree);
    free(text);
    return status;
}

enum graph_status page_capture(struct graph_context *context, const struct graph_network *network,
                               const struct graph_outcome *outcome, struct record *record)
{
    if (outcome->evidence && outcome->evidence->trace.steps.count > 0)
        GRAPH_TRY(capture_chart(context, network, outcome->evidence, record));
    return outcome->tree ? capture_tree(context, outcome->tree, record) : GRAPH_OK;
}
