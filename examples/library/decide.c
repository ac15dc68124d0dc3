/* Decides a file of properties on a model, with the installed libgraph:
 *
 *     cc decide.c $(pkg-config --cflags --libs libgraph) -o decide */
#include <graph/graph.h>

#include <stdio.h>

static enum graph_status decide(struct graph_context *context, const struct graph_network *network, const char *path,
                                struct graph_properties *properties)
{
    GRAPH_TRY(graph_properties_read(context, path, &(struct graph_property_options){0}, properties));
    GRAPH_TRY(graph_properties_settle_names(context, properties, false));
    GRAPH_TRY(graph_properties_expand(context, network, false, properties));

    struct graph_outcome *outcomes;
    GRAPH_TRY(graph_check(context, network, properties, &(struct graph_check_options){0}, &outcomes));
    for (size_t i = 0; i < properties->count; i++)
        printf("%s %s\n", properties->items[i].name, graph_verdict_names[outcomes[i].verdict]);

    graph_outcomes_free(outcomes, properties->count);
    return GRAPH_OK;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: decide MODEL PROPERTIES\n", stderr);
        return 2;
    }

    struct graph_context *context = graph_context_new(&(struct graph_settings){0});
    if (!context) {
        fputs("decide: out of memory\n", stderr);
        return 2;
    }

    struct graph_network *network = NULL;
    struct graph_properties properties = {0};
    enum graph_status status = graph_read(context, argv[1], &(struct graph_read_options){0}, &network);
    if (status == GRAPH_OK)
        status = decide(context, network, argv[2], &properties);
    if (status != GRAPH_OK)
        fprintf(stderr, "decide: %s\n", graph_message(context));

    graph_properties_release(&properties);
    graph_network_free(network);
    graph_context_free(context);
    return status == GRAPH_OK ? 0 : 2;
}
