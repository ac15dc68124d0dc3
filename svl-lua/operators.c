/* The operators that make networks from networks. */
#include "runtime.h"

/* The mode that the options at `index` name; the library has checked that it suits the operator. */
static enum graph_match to_match(lua_State *lua, int index)
{
    static const char *const names[] = {"pattern", "gate", "total", "partial", "multiple", NULL};
    return lua_istable(lua, index) ? (enum graph_match)svl_choice_field(lua, index, "match", names) : GRAPH_MATCH_USER;
}

/* From the arguments after the network: patterns, all_but and options. */
static struct graph_selection to_selection(lua_State *lua)
{
    lua_settop(lua, 4);
    struct graph_selection selection = {.patterns = svl_to_patterns(lua, 2), .all_but = lua_toboolean(lua, 3)};
    selection.patterns.match = to_match(lua, 4);
    return selection;
}

/* In a model, hiding is part of the definition. */
static bool remembers_hiding(lua_State *lua)
{
    return svl_runtime(lua)->depth == 0;
}

static int core_hide(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_selection selection = to_selection(lua);
    bool remember = remembers_hiding(lua);
    return svl_return_network(lua, graph_hide(runtime->context, network, &selection, remember, svl_push_network(lua)));
}

static int core_cut(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_selection selection = to_selection(lua);
    return svl_return_network(lua, graph_cut(svl_runtime(lua)->context, network, &selection, svl_push_network(lua)));
}

static int core_rename(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_patterns patterns = to_selection(lua).patterns;
    const char *const *replacements = svl_to_patterns(lua, 3).texts;
    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_rename(svl_runtime(lua)->context, network, &patterns, replacements, result));
}

static int core_relabel_using(lua_State *lua)
{
    static const char *const kinds[] = {"hide", "cut", "rename", NULL};
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_network *network = svl_to_network(lua, 1);
    enum graph_rule_file_kind kind = (enum graph_rule_file_kind)luaL_checkoption(lua, 2, NULL, kinds);
    enum graph_match match = to_match(lua, 4);
    struct graph_network **result = svl_push_network(lua);

    struct graph_rule_file *file = NULL;
    svl_try(lua, graph_rule_file_read(context, luaL_checkstring(lua, 3), kind, &file));
    enum graph_status status = graph_rule_file_apply(context, network, file, match, remembers_hiding(lua), result);
    graph_rule_file_free(file);
    return svl_return_network(lua, status);
}

/* Reads the chain on top of the stack, and leaves its arrays above it. */
static struct graph_priority_chain to_chain(lua_State *lua, enum graph_match match)
{
    int chain = lua_gettop(lua);
    size_t count = lua_rawlen(lua, chain);
    struct graph_selection *levels = svl_push_array(lua, count, sizeof *levels);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, chain, (lua_Integer)i + 1);
        levels[i].all_but = svl_flag_field(lua, -1, "all_but");
        levels[i].patterns = svl_to_patterns(lua, -1);
        levels[i].patterns.match = match;
    }
    return (struct graph_priority_chain){levels, count};
}

static int core_prio(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    size_t count = lua_rawlen(lua, 2);
    struct graph_priority_chain *chains = svl_push_array(lua, count, sizeof *chains);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, 2, (lua_Integer)i + 1);
        chains[i] = to_chain(lua, to_match(lua, 3));
    }
    return svl_return_network(lua,
                              graph_prio(svl_runtime(lua)->context, network, chains, count, svl_push_network(lua)));
}

static const struct graph_network *const *to_operands(lua_State *lua, size_t *count)
{
    *count = lua_rawlen(lua, 1);
    const struct graph_network **operands = (const struct graph_network **)svl_push_array(lua, *count, sizeof(void *));
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        operands[i] = svl_to_network(lua, -1);
        lua_pop(lua, 1);
    }
    return operands;
}

static int core_par_shared(lua_State *lua)
{
    size_t count = 0;
    const struct graph_network *const *operands = to_operands(lua, &count);
    return svl_return_network(lua, graph_par_shared(svl_runtime(lua)->context, operands, count, svl_push_network(lua)));
}

static uint32_t number_field(lua_State *lua, const char *key, uint32_t missing)
{
    uint32_t number = lua_getfield(lua, -1, key) == LUA_TNIL ? missing : (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static int core_par_lists(lua_State *lua)
{
    size_t count = 0;
    const struct graph_network *const *operands = to_operands(lua, &count);
    struct graph_sync sync = {
        .count = lua_rawlen(lua, 2),
        .termination = svl_text_field(lua, 3, "termination"),
        .all = svl_flag_field(lua, 3, "all"),
        .by_label = svl_flag_field(lua, 3, "by_label"),
    };

    struct graph_sync_entry *entries = svl_push_array(lua, sync.count, sizeof *entries);
    for (size_t i = 0; i < sync.count; i++) {
        lua_rawgeti(lua, 2, (lua_Integer)i + 1);
        entries[i].text = svl_text_field(lua, -1, "text");
        entries[i].degree = number_field(lua, "degree", GRAPH_DEGREE_ALL);
        entries[i].operand = number_field(lua, "operand", GRAPH_NONE);
        lua_pop(lua, 1);
    }
    sync.entries = entries;

    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_par_lists(svl_runtime(lua)->context, operands, count, &sync, result));
}

static int core_par_vectors(lua_State *lua)
{
    size_t count = 0;
    const struct graph_network *const *operands = to_operands(lua, &count);
    size_t text_count = 0;
    const char **texts = svl_to_texts(lua, 2, &text_count);
    struct graph_sync_vectors sync = {
        .count = text_count / (count + 1),
        .by_label = svl_flag_field(lua, 3, "by_label"),
    };

    struct graph_sync_vector *vectors = svl_push_array(lua, sync.count, sizeof *vectors);
    for (size_t i = 0; i < sync.count; i++, texts += count + 1)
        vectors[i] = (struct graph_sync_vector){.entries = texts, .result = texts[count]};
    sync.vectors = vectors;

    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_par_vectors(svl_runtime(lua)->context, operands, count, &sync, result));
}

const luaL_Reg svl_operator_functions[] = {
    {"hide", core_hide},
    {"cut", core_cut},
    {"rename", core_rename},
    {"relabel_using", core_relabel_using},
    {"prio", core_prio},
    {"par_shared", core_par_shared},
    {"par_lists", core_par_lists},
    {"par_vectors", core_par_vectors},
    {NULL, NULL},
};
