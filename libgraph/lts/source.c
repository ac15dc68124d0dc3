#include "graph/source.h"

enum graph_status graph_source_new(struct graph_context *context, struct graph_source **result)
{
    GRAPH_TRY(GRAPH_NEW(context, *result, 1));
    (*result)->references = 1;
    return GRAPH_OK;
}

struct graph_source *graph_source_share(const struct graph_source *source)
{
    struct graph_source *shared = (struct graph_source *)source;
    if (shared)
        shared->references++;
    return shared;
}

void graph_source_free(struct graph_source *source)
{
    if (!source || --source->references > 0)
        return;

    for (size_t i = 0; i < source->modes.count; i++) {
        graph_free(source->modes.items[i].name);
        graph_free(source->modes.items[i].place);
    }
    for (size_t i = 0; i < source->passages.count; i++) {
        graph_free(source->passages.items[i].name);
        graph_free(source->passages.items[i].place);
    }
    GRAPH_FREE_ALL(source->modes.items, source->mode_of.items, source->restless.items, source->passages.items,
                   source->uses.items, source);
}
