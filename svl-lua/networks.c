/* Networks as Lua values, and the facts about them. */
#include "runtime.h"

#define NETWORK "svl.network"
#define LABEL_BYTES 32 /* a guess at a label's text and its place in the table */

static int release_network(lua_State *lua)
{
    struct graph_network **network = svl_test_network(lua, 1);
    graph_network_free(*network);
    *network = NULL;
    return 0;
}

void svl_collect(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    int kilobytes = lua_gc(lua, LUA_GCCOUNT);
    if (kilobytes >= 0 && runtime->unseen_bytes / 1024 > (size_t)kilobytes) {
        runtime->unseen_bytes = 0;
        lua_gc(lua, LUA_GCCOLLECT);
    }
}

struct graph_network **svl_push_network(lua_State *lua)
{
    svl_collect(lua);
    return (struct graph_network **)svl_push_object(lua, sizeof(struct graph_network *), NETWORK, release_network);
}

/* Roughly the bytes that go with the network. */
static size_t weigh(const struct graph_network *network)
{
    size_t bytes = network->rules.capacity * sizeof *network->rules.items +
                   network->moves.capacity * sizeof *network->moves.items +
                   (network->components.count + graph_labels_count(network->labels)) * LABEL_BYTES;
    for (size_t i = 0; i < network->components.count; i++)
        bytes += graph_lts_size(network->components.items[i].lts) * sizeof(uint32_t);
    return bytes;
}

int svl_return_network(lua_State *lua, enum graph_status status)
{
    svl_try(lua, status);
    svl_runtime(lua)->unseen_bytes += weigh(svl_to_network(lua, -1));
    return 1;
}

struct graph_network **svl_test_network(lua_State *lua, int index)
{
    return (struct graph_network **)luaL_testudata(lua, index, NETWORK);
}

const struct graph_network *svl_to_network(lua_State *lua, int index)
{
    struct graph_network **network = svl_test_network(lua, index);
    if (!network)
        svl_fail(lua, "expected a network, not a %s value; a method is called with a colon, as in model:hide(...)",
                 index > lua_gettop(lua) ? "nil" : luaL_typename(lua, index));
    if (!*network)
        svl_fail(lua, "this network was closed");
    return *network;
}

static int core_is_network(lua_State *lua)
{
    lua_pushboolean(lua, svl_test_network(lua, 1) != NULL);
    return 1;
}

static int core_network_metatable(lua_State *lua)
{
    svl_push_network(lua);
    return lua_getmetatable(lua, -1);
}

static int core_is_lts(lua_State *lua)
{
    lua_pushboolean(lua, graph_network_as_lts(svl_to_network(lua, 1)) != NULL);
    return 1;
}

static int core_changed_by(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    lua_pushstring(lua, graph_endings_changed_by(network, strcmp(luaL_checkstring(lua, 2), "deadlock") == 0));
    return 1;
}

static int core_labels(lua_State *lua)
{
    svl_push_labels(lua, svl_to_network(lua, 1)->labels);
    return 1;
}

static int core_components(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    lua_newtable(lua);
    for (size_t i = 0; i < network->components.count; i++) {
        const struct graph_component *component = &network->components.items[i];
        lua_newtable(lua);
        svl_set_text(lua, "name", component->name);
        svl_set_integer(lua, "states", component->lts->state_count);
        svl_set_integer(lua, "transitions", component->lts->transition_count);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* The moves of a rule, without those of machines that are only looked at: see svl/peers.lua. */
static uint32_t count_parties(const struct graph_network *network, const struct graph_rule *rule)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rule->count; i++) {
        const struct graph_move *move = &network->moves.items[rule->first + i];
        const struct graph_component *component = &network->components.items[move->component];
        const char *label = graph_labels_text(component->lts->labels, move->label);
        size_t length = strlen(component->name);
        count += strncmp(label, component->name, length) != 0 || strncmp(label + length, "_is in ", 7) != 0;
    }
    return count;
}

static int core_meetings(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    core_components(lua);
    for (size_t i = 0; i < network->components.count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        lua_newtable(lua);
        lua_setfield(lua, -2, "gates");
        lua_pop(lua, 1);
    }

    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        bool meets = count_parties(network, rule) > 1;
        for (uint32_t j = 0; j < rule->count; j++) {
            const struct graph_move *move = &network->moves.items[rule->first + j];
            const char *label = graph_labels_text(network->components.items[move->component].lts->labels, move->label);
            lua_rawgeti(lua, -1, (lua_Integer)move->component + 1);
            lua_getfield(lua, -1, "gates");
            lua_pushlstring(lua, label, graph_label_gate_length(label));
            lua_pushvalue(lua, -1);
            bool met_so_far = lua_rawget(lua, -3) == LUA_TNIL || lua_toboolean(lua, -1);
            lua_pop(lua, 1);
            lua_pushboolean(lua, met_so_far && meets);
            lua_rawset(lua, -3);
            lua_pop(lua, 2);
        }
    }
    return 1;
}

static int core_product(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    return svl_return_network(lua, graph_product(svl_runtime(lua)->context, network, svl_push_network(lua)));
}

static int core_size(lua_State *lua)
{
    core_product(lua);
    lua_toclose(lua, -1);
    const struct graph_lts *lts = svl_to_network(lua, -1)->components.items[0].lts;
    uint32_t deadlocks = 0;
    for (uint32_t state = 0; state < lts->state_count; state++)
        deadlocks += lts->offsets[state] == lts->offsets[state + 1];

    lua_pushinteger(lua, lts->state_count);
    lua_pushinteger(lua, lts->transition_count);
    lua_pushinteger(lua, deadlocks);
    return 3;
}

static int core_count_states(lua_State *lua)
{
    char *digits = NULL;
    luaL_Buffer text;
    svl_collect(lua);
    const struct graph_network *network = svl_to_network(lua, 1);

    /* Each component adds at most ten digits. The room comes first, since a Lua error would leak them. */
    luaL_buffinitsize(lua, &text, 10 * network->components.count + 1);
    svl_try(lua, graph_count_states(svl_runtime(lua)->context, network, &digits));
    luaL_addstring(&text, digits);
    graph_free(digits);
    luaL_pushresult(&text);
    return 1;
}

const luaL_Reg svl_network_functions[] = {
    {"is_network", core_is_network},
    {"network_metatable", core_network_metatable},
    {"is_lts", core_is_lts},
    {"changed_by", core_changed_by},
    {"labels", core_labels},
    {"components", core_components},
    {"meetings", core_meetings},
    {"product", core_product},
    {"size", core_size},
    {"count_states", core_count_states},
    {NULL, NULL},
};
