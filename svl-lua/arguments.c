/* Lua's lists and records, to and from the library's arrays and options. */
#include "runtime.h"

void *svl_push_array(lua_State *lua, size_t count, size_t size)
{
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    return memset(lua_newuserdatauv(lua, count * size, 0), 0, count * size);
}

static const char *pop_text(lua_State *lua)
{
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    lua_pop(lua, 1);
    return text;
}

const char **svl_to_texts(lua_State *lua, int index, size_t *count)
{
    index = lua_absindex(lua, index);
    *count = lua_rawlen(lua, index);
    const char **texts = (const char **)svl_push_array(lua, *count, sizeof *texts);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        texts[i] = pop_text(lua);
    }
    return texts;
}

struct graph_patterns svl_to_patterns(lua_State *lua, int index)
{
    struct graph_patterns patterns = {.match = GRAPH_MATCH_USER};
    patterns.texts = svl_to_texts(lua, index, &patterns.count);
    return patterns;
}

const char *svl_text_field(lua_State *lua, int index, const char *key)
{
    lua_getfield(lua, index, key);
    return pop_text(lua);
}

bool svl_flag_field(lua_State *lua, int index, const char *key)
{
    lua_getfield(lua, index, key);
    bool flag = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return flag;
}

int svl_choice_field(lua_State *lua, int index, const char *key, const char *const *names)
{
    const char *text = svl_text_field(lua, index, key);
    if (!text)
        return 0;
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], text) == 0)
            return i;

    const char *known = names[0];
    for (int i = 1; names[i]; i++)
        known = lua_pushfstring(lua, "%s, %s", known, names[i]);
    svl_fail(lua, "%s cannot be '%s'; it is one of: %s", key, text, known);
}

enum graph_strategy svl_strategy_field(lua_State *lua, int index)
{
    return (enum graph_strategy)svl_choice_field(lua, index, "strategy", graph_strategy_names);
}

struct graph_property_options svl_reading_fields(lua_State *lua, int index)
{
    return (struct graph_property_options){
        .logic = (enum graph_logic)svl_choice_field(lua, index, "logic", graph_logic_names),
        .traces = (enum graph_traces)svl_choice_field(lua, index, "traces", graph_traces_names),
    };
}

void svl_set_text(lua_State *lua, const char *key, const char *text)
{
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

void svl_set_integer(lua_State *lua, const char *key, uint64_t value)
{
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, key);
}

void svl_set_flag(lua_State *lua, const char *key, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

void svl_push_texts(lua_State *lua, const char *const *texts, size_t count)
{
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(lua, texts[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void svl_push_labels(lua_State *lua, const struct graph_labels *labels)
{
    lua_newtable(lua);
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        lua_pushstring(lua, graph_labels_text(labels, label));
        lua_rawseti(lua, -2, label);
    }
}
