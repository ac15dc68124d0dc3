/* The sources of components: from what the library recorded of a model, or from the valuation of a stored network. */
#include "sources.h"

#define FINAL_NAME "is_final"
#define FINAL_SORT "Final"
#define LIBRARY_NAME "is_resource"
#define LIBRARY_SORT "Resource"

const char *const svl_abstraction_names[] = {"none", "variables", "guards", NULL};

enum graph_status svl_mark_library(struct graph_context *context, struct graph_valuation **valuation)
{
    uint32_t variable = 0;
    if (!*valuation)
        GRAPH_TRY(graph_valuation_new(context, valuation));
    return graph_valuation_add_variable(context, *valuation, LIBRARY_NAME, LIBRARY_SORT, &variable);
}

enum graph_status svl_mark_final(struct graph_context *context, struct graph_valuation **valuation, const bool *final,
                                 uint32_t state_count)
{
    uint32_t variable = 0;
    if (!*valuation)
        GRAPH_TRY(graph_valuation_new(context, valuation));
    GRAPH_TRY(graph_valuation_add_variable(context, *valuation, FINAL_NAME, FINAL_SORT, &variable));
    for (uint32_t state = 0; state < state_count; state++) {
        const char *text = final[state] ? "true" : "false";
        uint32_t value = 0;
        GRAPH_TRY(graph_valuation_intern(context, *valuation, variable, text, strlen(text), &value));
        GRAPH_TRY(graph_valuation_set(context, *valuation, state, variable, value));
    }
    return GRAPH_OK;
}

/* Makes an entry own its texts. After a failure it owns those that it still has. */
static enum graph_status own_texts(struct graph_context *context, char **name, char **place)
{
    bool failed = false;
    if (*name)
        failed = !(*name = graph_format(context, "%s", *name));
    if (*place)
        failed = !(*place = graph_format(context, "%s", *place)) || failed;
    return failed ? GRAPH_OUT_OF_MEMORY : GRAPH_OK;
}

enum graph_status svl_add_mode(struct graph_context *context, struct graph_source *source, struct graph_mode mode)
{
    GRAPH_TRY(GRAPH_PUSH(context, source->modes, mode));
    struct graph_mode *added = &source->modes.items[source->modes.count - 1];
    return own_texts(context, &added->name, &added->place);
}

enum graph_status svl_add_passage(struct graph_context *context, struct graph_source *source,
                                  struct graph_passage passage)
{
    GRAPH_TRY(GRAPH_PUSH(context, source->passages, passage));
    struct graph_passage *added = &source->passages.items[source->passages.count - 1];
    return own_texts(context, &added->name, &added->place);
}

static bool is_marked(const struct graph_valuation *valuation, uint32_t state, uint32_t mark)
{
    uint32_t value = graph_valuation_get(valuation, state, mark);
    return value != GRAPH_NONE && strcmp(graph_valuation_text(valuation, mark, value), "true") == 0;
}

static bool ends_with(const struct graph_valuation *valuation, const char *name, const char *sort)
{
    uint32_t count = graph_valuation_variable_count(valuation);
    return count > 0 && strcmp(graph_valuation_name(valuation, count - 1), name) == 0 &&
           strcmp(graph_valuation_sort(valuation, count - 1), sort) == 0;
}

/* The modes are the values of the first variable, if that is a control state; otherwise there is one. */
static enum graph_status recover_source(struct graph_context *context, struct graph_lts *lts)
{
    const struct graph_valuation *valuation = lts->valuation;
    uint32_t mark = graph_valuation_variable_count(valuation) - 1;
    bool named = strcmp(graph_valuation_name(valuation, 0), "state") == 0;
    for (uint32_t state = 0; state < lts->state_count; state++)
        named = named && graph_valuation_get(valuation, state, 0) != GRAPH_NONE;

    GRAPH_TRY(graph_source_new(context, &lts->source));
    struct graph_source *source = lts->source;
    source->library = ends_with(valuation, LIBRARY_NAME, LIBRARY_SORT);
    for (uint32_t value = 0; value < (named ? graph_valuation_value_count(valuation, 0) : 1); value++) {
        const char *name = named ? graph_valuation_text(valuation, 0, value) : "running";
        GRAPH_TRY(svl_add_mode(context, source, (struct graph_mode){.name = (char *)name}));
    }
    for (uint32_t state = 0; state < lts->state_count; state++) {
        uint32_t mode = named ? graph_valuation_get(valuation, state, 0) : 0;
        GRAPH_TRY(GRAPH_PUSH(context, source->mode_of, mode));
        if (is_marked(valuation, state, mark))
            source->modes.items[mode].final = true;
        else
            GRAPH_TRY(GRAPH_PUSH(context, source->restless, state));
    }
    return GRAPH_OK;
}

enum graph_status svl_recover_sources(struct graph_context *context, struct graph_network *network)
{
    for (size_t i = 0; i < network->components.count; i++) {
        struct graph_lts *lts = network->components.items[i].lts;
        if (!lts->source && (ends_with(lts->valuation, FINAL_NAME, FINAL_SORT) ||
                             ends_with(lts->valuation, LIBRARY_NAME, LIBRARY_SORT)))
            GRAPH_TRY(recover_source(context, lts));
    }
    return GRAPH_OK;
}

/* Pops a position in a Lua list, or nil, which gives GRAPH_NONE. */
static uint32_t pop_index(lua_State *lua)
{
    uint32_t index = (uint32_t)lua_tointeger(lua, -1) - 1;
    lua_pop(lua, 1);
    return index;
}

static void read_mode(lua_State *lua, struct graph_source *source)
{
    struct graph_mode mode = {
        .name = (char *)svl_text_field(lua, -1, "name"),
        .place = (char *)svl_text_field(lua, -1, "place"),
        .final = svl_flag_field(lua, -1, "final"),
    };
    svl_try(lua, svl_add_mode(svl_runtime(lua)->context, source, mode));
}

static void read_passage(lua_State *lua, struct graph_source *source)
{
    static const char *const kinds[] = {"command", "assignment", "variable", NULL};
    struct graph_passage passage = {
        .kind = (enum graph_passage_kind)svl_choice_field(lua, -1, "kind", kinds),
        .name = (char *)svl_text_field(lua, -1, "name"),
        .place = (char *)svl_text_field(lua, -1, "place"),
        .intended = svl_flag_field(lua, -1, "intended"),
        .passive = svl_flag_field(lua, -1, "passive"),
    };
    lua_getfield(lua, -1, "mode");
    passage.mode = pop_index(lua);
    lua_getfield(lua, -1, "command");
    passage.command = pop_index(lua);
    svl_try(lua, svl_add_passage(svl_runtime(lua)->context, source, passage));
}

static void read_mode_of(lua_State *lua, struct graph_source *source)
{
    svl_try(lua, GRAPH_PUSH(svl_runtime(lua)->context, source->mode_of, (uint32_t)lua_tointeger(lua, -1) - 1));
}

static void read_restless(lua_State *lua, struct graph_source *source)
{
    svl_try(lua, GRAPH_PUSH(svl_runtime(lua)->context, source->restless, (uint32_t)lua_tointeger(lua, -1) - 1));
}

/* Reads each item of a list in the table on top of the stack. */
static void read_list(lua_State *lua, const char *key, struct graph_source *source,
                      void (*read)(lua_State *, struct graph_source *))
{
    lua_getfield(lua, -1, key);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        read(lua, source);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}

void svl_attach_source(lua_State *lua, struct graph_lts *lts, const struct graph_transition *transitions, size_t count)
{
    struct graph_context *context = svl_runtime(lua)->context;
    svl_try(lua, graph_source_new(context, &lts->source));
    struct graph_source *source = lts->source;
    source->abstract = svl_flag_field(lua, -1, "abstract");
    read_list(lua, "modes", source, read_mode);
    read_list(lua, "passages", source, read_passage);
    read_list(lua, "mode_of", source, read_mode_of);
    read_list(lua, "restless", source, read_restless);

    lua_getfield(lua, -1, "steps");
    for (size_t step = 0; step < count; step++) {
        lua_rawgeti(lua, -1, (lua_Integer)step + 1);
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
            struct graph_use use = {transitions[step], pop_index(lua)};
            svl_try(lua, GRAPH_PUSH(context, source->uses, use));
        }
        lua_pop(lua, 2);
    }
    lua_pop(lua, 1);
}

/* Makes a passage passive if it runs in no transition of its component, and the set at index 2 has its key. */
static void excuse_passages(lua_State *lua, struct graph_source *source)
{
    bool *runs = svl_push_array(lua, source->passages.count, sizeof *runs);
    for (size_t i = 0; i < source->uses.count; i++)
        runs[source->uses.items[i].passage] = true;
    for (size_t i = 0; i < source->passages.count; i++) {
        struct graph_passage *passage = &source->passages.items[i];
        if (runs[i] || !passage->place)
            continue;
        const char *key = lua_pushfstring(lua, "%s %s", passage->place, passage->name ? passage->name : "");
        passage->passive = passage->passive || svl_flag_field(lua, 2, key);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static int core_excuse(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    for (size_t i = 0; i < network->components.count; i++)
        if (network->components.items[i].lts->source)
            excuse_passages(lua, network->components.items[i].lts->source);
    return 0;
}

static int core_unused_parameter(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    struct graph_audit *found = runtime->found;
    struct graph_fault fault = {.kind = GRAPH_UNUSED_PARAMETER, .component = GRAPH_NONE};
    fault.subject = (char *)luaL_checkstring(lua, 1);
    fault.place = (char *)luaL_checkstring(lua, 2);
    for (size_t i = 0; i < found->faults.count; i++)
        if (strcmp(found->faults.items[i].subject, fault.subject) == 0 &&
            strcmp(found->faults.items[i].place, fault.place) == 0)
            return 0;

    fault.text = (char *)lua_pushfstring(lua, "the parameter %s is never used", fault.subject);
    svl_try(lua, graph_audit_add(runtime->context, found, &fault));
    return 0;
}

static int core_audit(lua_State *lua)
{
    const struct svl_runtime *runtime = svl_runtime(lua);
    lua_pushstring(lua, runtime->found ? svl_abstraction_names[runtime->abstraction] : NULL);
    return 1;
}

const luaL_Reg svl_source_functions[] = {
    {"audit", core_audit},
    {"excuse", core_excuse},
    {"unused_parameter", core_unused_parameter},
    {NULL, NULL},
};
