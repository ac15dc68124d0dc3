/* Evidence as a Lua value. Each function takes it after the network that it is of. */
#include "runtime.h"

#include <stdio.h>
#include <unistd.h>

#define EVIDENCE "svl.evidence"

struct held {
    struct graph_evidence *evidence;
    char *text; /* on its way into a Lua string */
};

static int release_evidence(lua_State *lua)
{
    struct held *held = lua_touserdata(lua, 1);
    graph_evidence_free(held->evidence);
    graph_free(held->text);
    *held = (struct held){0};
    return 0;
}

void svl_push_evidence(lua_State *lua, struct graph_evidence **evidence)
{
    struct held *held = svl_push_object(lua, sizeof *held, EVIDENCE, release_evidence);
    held->evidence = *evidence;
    *evidence = NULL;

    const struct graph_trace *trace = &held->evidence->trace;
    const struct graph_lts *subgraph = held->evidence->subgraph;
    svl_runtime(lua)->unseen_bytes += trace->steps.capacity * sizeof *trace->steps.items +
                                      trace->moves.capacity * sizeof *trace->moves.items +
                                      (subgraph ? graph_lts_size(subgraph) * sizeof(uint32_t) : 0);
}

static struct held *to_held(lua_State *lua)
{
    struct held *held = luaL_checkudata(lua, 2, EVIDENCE);
    if (!held->evidence)
        svl_fail(lua, "the evidence has been freed");
    return held;
}

static int core_evidence_facts(lua_State *lua)
{
    const struct graph_evidence *evidence = to_held(lua)->evidence;
    lua_newtable(lua);
    svl_set_text(lua, "kind", graph_evidence_kind(evidence));
    svl_set_integer(lua, "length", evidence->trace.steps.count);
    if (evidence->trace.ending == GRAPH_ENDS_IN_CYCLE)
        svl_set_integer(lua, "cycle", evidence->trace.cycle + 1);
    return 1;
}

/* Sets the field `changes`: for each move, the new values by name. */
static void set_changes(lua_State *lua, const struct graph_network *network, const struct graph_trace_move *moves,
                        uint32_t count)
{
    lua_newtable(lua);
    for (uint32_t move = 0; move < count; move++) {
        struct graph_changes changes = graph_move_changes(network, &moves[move]);
        lua_newtable(lua);
        while (graph_changes_next(&changes))
            svl_set_text(lua, changes.name, changes.text);
        lua_rawseti(lua, -2, move + 1);
    }
    lua_setfield(lua, -2, "changes");
}

static int core_evidence_steps(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    const struct graph_trace *trace = &to_held(lua)->evidence->trace;
    lua_newtable(lua);
    for (size_t i = 0; i < trace->steps.count; i++) {
        const struct graph_trace_step *step = &trace->steps.items[i];
        const char *label = graph_trace_label(network, trace, i);
        lua_newtable(lua);
        svl_set_text(lua, "label", label ? label : "tau");
        svl_set_flag(lua, "hidden", step->label == GRAPH_TAU);

        lua_newtable(lua);
        for (uint32_t move = 0; move < step->count; move++) {
            lua_pushstring(lua, network->components.items[trace->moves.items[step->first + move].component].name);
            lua_rawseti(lua, -2, move + 1);
        }
        lua_setfield(lua, -2, "components");
        set_changes(lua, network, trace->moves.items + step->first, step->count);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int core_evidence_text(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct held *held = to_held(lua);
    struct graph_trace_style style = {
        .folds = lua_toboolean(lua, 3) && isatty(STDOUT_FILENO),
        .partial = held->evidence->partial,
        .observed = held->evidence->observed,
    };

    graph_free(held->text);
    held->text = NULL;
    svl_try(lua, graph_trace_text(svl_runtime(lua)->context, network, &held->evidence->trace, &style, &held->text));
    lua_pushstring(lua, held->text);
    return 1;
}

static int core_evidence_save(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    const struct graph_network *network = svl_to_network(lua, 1);
    const struct graph_evidence *evidence = to_held(lua)->evidence;
    const char *tau = svl_text_field(lua, 4, "tau");
    struct graph_evidence_file file = {
        .path = luaL_checkstring(lua, 3),
        .tau = tau ? tau : runtime->read.tau,
        .title = svl_text_field(lua, 4, "title"),
    };

    svl_try(lua, graph_trace_find_format(runtime->context, svl_text_field(lua, 4, "format"), file.path, &file.format));
    (void)fflush(stdout);
    svl_try(lua, graph_evidence_write(runtime->context, network, evidence, &file));
    return 0;
}

const luaL_Reg svl_evidence_functions[] = {
    {"evidence_facts", core_evidence_facts},
    {"evidence_steps", core_evidence_steps},
    {"evidence_text", core_evidence_text},
    {"evidence_save", core_evidence_save},
    {NULL, NULL},
};
