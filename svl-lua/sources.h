/* What a model tells an audit about its components. */
#ifndef SVL_SOURCES_H
#define SVL_SOURCES_H

#include "runtime.h"

#include "graph/source.h"

/* Adds the variable that says which states are final, so that a stored network keeps that. */
GRAPH_MUST_CHECK enum graph_status svl_mark_final(struct graph_context *context, struct graph_valuation **valuation,
                                                  const bool *final, uint32_t state_count);

/* Adds the variable, without values, that says that the component is a resource. */
GRAPH_MUST_CHECK enum graph_status svl_mark_library(struct graph_context *context, struct graph_valuation **valuation);

/* Gives each component that has one of those, and no source, one with just modes. No other thread may
 * hold them. */
GRAPH_MUST_CHECK enum graph_status svl_recover_sources(struct graph_context *context, struct graph_network *network);

/* Gives an unshared LTS the svl.Description on top of the stack, whose steps are these transitions. */
void svl_attach_source(lua_State *lua, struct graph_lts *lts, const struct graph_transition *transitions, size_t count);

/* Append to a source, and copy the texts. */
GRAPH_MUST_CHECK enum graph_status svl_add_mode(struct graph_context *context, struct graph_source *source,
                                                struct graph_mode mode);
GRAPH_MUST_CHECK enum graph_status svl_add_passage(struct graph_context *context, struct graph_source *source,
                                                   struct graph_passage passage);

#endif
