/* A batch of properties: their storage, their faults and their names. */
#include "logic/properties.h"

#include "logic/parameters.h"

const char *const graph_logic_names[] = {"auto", "ctl", "ltl", "mcl", "mcf", NULL};
const char *const graph_traces_names[] = {"default", "infinite", "maximal", NULL};
const char *const graph_verdict_names[] = {"unknown", "false", "true", NULL};

void graph_origin_free(struct graph_origin *origin)
{
    if (!origin || --origin->references > 0)
        return;
    graph_free(origin->file);
    graph_free(origin->text);
    graph_free(origin);
}

void graph_property_release(struct graph_property *property)
{
    if (property->template)
        graph_origin_free(property->template->origin);
    GRAPH_FREE_ALL(property->template, property->name, property->stem, property->place, property->text,
                   property->fault);
    graph_formula_free(property->formula);
}

void graph_properties_truncate(struct graph_properties *properties, size_t count)
{
    while (properties->count > count)
        graph_property_release(&properties->items[--properties->count]);
}

void graph_properties_release(struct graph_properties *properties)
{
    graph_properties_truncate(properties, 0);
    graph_free(properties->items);
    *properties = (struct graph_properties){0};
}

enum graph_status graph_append_fault(struct graph_context *context, struct graph_property property,
                                     struct graph_properties *properties)
{
    enum graph_status status = GRAPH_OUT_OF_MEMORY;
    property.is_forgiven = true;
    property.fault = graph_copy_string(context, graph_message(context));
    if (property.name && property.place && property.fault)
        status = GRAPH_PUSH(context, *properties, property);
    if (status != GRAPH_OK)
        graph_property_release(&property);
    return status;
}

enum graph_status graph_properties_require_expanded(struct graph_context *context,
                                                    const struct graph_properties *properties)
{
    for (size_t i = 0; i < properties->count; i++)
        if (properties->items[i].template)
            return graph_fail(context, GRAPH_BAD_INPUT, "%s: property %s needs graph_properties_expand first",
                              properties->items[i].place, properties->items[i].name);
    return GRAPH_OK;
}

/* Makes the present message the fault of a property, and gives it a name of its own for reports and files. */
static enum graph_status set_apart(struct graph_context *context, struct graph_property *property, size_t index)
{
    struct graph_property old = {
        .name = property->name, .fault = property->fault, .formula = property->formula, .template = property->template};
    property->fault = graph_copy_string(context, graph_message(context));
    property->name = graph_format(context, "%s#%zu", old.name, index + 1);
    property->formula = NULL;
    property->template = NULL;
    graph_property_release(&old);
    return property->fault && property->name ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status settle_name(struct graph_context *context, struct graph_properties *properties, size_t index,
                                     bool qualify, struct graph_interner *names)
{
    struct graph_property *property = &properties->items[index];
    if (qualify && property->stem) {
        char *name = graph_format(context, "%s.%s", property->stem, property->name);
        if (!name)
            return GRAPH_OUT_OF_MEMORY;
        graph_free(property->name);
        property->name = name;
    }

    uint32_t first = 0;
    GRAPH_TRY(graph_intern(context, names, property->name, strlen(property->name), &first));
    if (first == index)
        return GRAPH_OK;

    graph_set_message(context, "%s: the property at %s is already named %s", property->place,
                      properties->items[first].place, property->name);
    if (!property->is_forgiven)
        return GRAPH_BAD_INPUT;
    GRAPH_TRY(set_apart(context, property, index));
    GRAPH_TRY(graph_intern(context, names, property->name, strlen(property->name), &first));
    return first == index ? GRAPH_OK : GRAPH_BAD_INPUT;
}

enum graph_status graph_properties_settle_names(struct graph_context *context, struct graph_properties *properties,
                                                bool qualify)
{
    struct graph_interner names = {0};
    enum graph_status status = GRAPH_OK;
    for (size_t index = 0; index < properties->count && status == GRAPH_OK; index++)
        status = settle_name(context, properties, index, qualify, &names);
    graph_interner_release(&names);
    return status;
}
