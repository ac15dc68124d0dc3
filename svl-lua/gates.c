/* The gates that a model declares, which are all that a formula may name. */
#include "runtime.h"

static int release_gates(lua_State *lua)
{
    struct graph_labels **gates = (struct graph_labels **)lua_touserdata(lua, 1);
    graph_labels_free(*gates);
    *gates = NULL;
    return 0;
}

/* All machines of a Lua state share one table of gates. It may grow while it is shared, since nothing else runs while
 * Lua declares a gate. */
static struct graph_labels *machine_gates(lua_State *lua)
{
    if (lua_getfield(lua, LUA_REGISTRYINDEX, "svl.declared") == LUA_TNIL) {
        lua_pop(lua, 1);
        void *made = svl_push_object(lua, sizeof(struct graph_labels *), "svl.gates", release_gates);
        svl_try(lua, graph_labels_new(svl_runtime(lua)->context, (struct graph_labels **)made));
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, "svl.declared");
    }
    struct graph_labels *gates = *(struct graph_labels **)lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return gates;
}

static int core_declare_gate(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 1);
    svl_try(lua, graph_gates_declare(svl_runtime(lua)->context, machine_gates(lua), name));
    return 0;
}

void svl_declare_gates(lua_State *lua, struct graph_network *network, bool is_machine)
{
    if (is_machine) {
        network->gates.declared = graph_labels_share(machine_gates(lua));
        return;
    }

    struct graph_context *context = svl_runtime(lua)->context;
    svl_try(lua, graph_labels_new(context, &network->gates.declared));
    for (uint32_t label = 1; label < graph_labels_count(network->labels); label++)
        svl_try(lua, graph_gates_declare(context, network->gates.declared, graph_labels_text(network->labels, label)));
}

const luaL_Reg svl_gate_functions[] = {
    {"declare_gate", core_declare_gate},
    {NULL, NULL},
};
