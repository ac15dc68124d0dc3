/* What the readers and the expander need of a batch. */
#ifndef LOGIC_PROPERTIES_H
#define LOGIC_PROPERTIES_H

#include "graph/logic.h"

void graph_property_release(struct graph_property *property);

/* Releases the properties from the `count`th on. */
void graph_properties_truncate(struct graph_properties *properties, size_t count);

/* Whether the input is to blame, and not a budget or an interrupt. */
static inline bool graph_is_forgivable(enum graph_status status)
{
    return status == GRAPH_BAD_INPUT || status == GRAPH_TOO_LARGE || status == GRAPH_SYSTEM_ERROR;
}

/* Appends a property whose fault is the present message. It takes the texts of `property`, whose name and place are
 * NULL if there was no memory for them. */
GRAPH_MUST_CHECK enum graph_status graph_append_fault(struct graph_context *context, struct graph_property property,
                                                      struct graph_properties *properties);

#endif
