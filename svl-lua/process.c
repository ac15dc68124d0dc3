/* Explores a process breadth first. Lua gives the steps of one state at a time; states are stored as their codes.
 *
 * The graph depends only on the set of steps of each state, not on their order: new states are numbered in the order of
 * their values, and labels in the order of their texts. */
#include "naming.h"
#include "sources.h"

#include <stdlib.h>

#define POLL_STATES 1024
#define FIRST_GROWTH_CHECK (1U << 17) /* in states; then each time that they have doubled */
#define STATE_TEXT_SIZE 600

/* The arguments of core.explore, and what it adds to them. */
enum slot {
    NAME = 1,
    INITIAL,
    BEHAVIOUR,
    GATES,
    NAMES,
    BOUNDED,
    OBSERVER,
    ATOMS,
    EXPLORER,
    STEP,
};

/* A step of the current state, to a state that has no number yet. */
struct discovery {
    size_t transition;
    size_t code; /* where its target starts in the codec's bytes */
    size_t length;
};

/* A table of labels interns any bytes, from number 1, so two more of them number the codes. */
struct explorer {
    struct svl_runtime *runtime;
    struct svl_codec codec;
    struct graph_labels *states;
    struct svl_states named; /* the same */
    struct graph_valuation *valuation;
    struct graph_labels *actions;       /* a gate and its values */
    struct graph_numbers action_labels; /* by action */
    struct graph_labels *labels;
    GRAPH_VECTOR(struct graph_transition) transitions;
    GRAPH_VECTOR(struct discovery) discoveries;
    size_t kept_bytes; /* those of the codec's that the discoveries use */
    uint32_t current;
    bool exploring;
    char *label; /* room to spell one */
    struct graph_lts *lts;
    bool bounded;  /* by the model's word */
    bool observed; /* step tells the observer */
};

static int release_explorer(lua_State *lua)
{
    struct explorer *explorer = lua_touserdata(lua, 1);
    svl_codec_release(&explorer->codec);
    graph_labels_free(explorer->states);
    graph_labels_free(explorer->actions);
    graph_labels_free(explorer->labels);
    GRAPH_FREE_ALL(explorer->action_labels.items, explorer->transitions.items, explorer->discoveries.items,
                   explorer->label);
    graph_valuation_free(explorer->valuation);
    graph_lts_free(explorer->lts);
    *explorer = (struct explorer){0};
    return 0;
}

static const unsigned char *state_code(const struct explorer *explorer, uint32_t state)
{
    return (const unsigned char *)graph_labels_text(explorer->states, state + 1);
}

/* Encodes the values from `first` to `last` after the kept bytes. */
static const char *encode(lua_State *lua, struct explorer *explorer, int atoms, int first, int last, size_t *length)
{
    struct svl_codec *codec = &explorer->codec;
    codec->bytes.count = explorer->kept_bytes;
    for (int index = first; index <= last; index++)
        svl_encode(lua, codec, atoms, index);

    *length = codec->bytes.count - explorer->kept_bytes;
    if (*length > GRAPH_MAX_LABEL_LENGTH)
        svl_fail(lua, "a state or a label has grown past %d bytes", GRAPH_MAX_LABEL_LENGTH);
    return (const char *)codec->bytes.items + explorer->kept_bytes;
}

static uint32_t intern(lua_State *lua, struct explorer *explorer, struct graph_labels *table, const void *bytes,
                       size_t length)
{
    uint32_t number = 0;
    svl_try(lua, graph_labels_intern(explorer->codec.context, table, bytes, length, &number));
    return number;
}

/* The label of a new action, whose gate is the first argument of `step`. A guard after a machine's
 * gate goes to the end. */
static uint32_t spell_label(lua_State *lua, struct explorer *explorer, const unsigned char *code, int value_count)
{
    const char *gate = lua_tostring(lua, 1);
    const char *guard = explorer->named.names ? strchr(gate, ' ') : NULL;
    if (strcmp(gate, "tau") == 0) {
        if (value_count > 0)
            svl_fail(lua, "the internal action carries no values");
        return GRAPH_TAU;
    }
    if (graph_label_gate_length(gate) == 0)
        svl_fail(lua, "the step '%s' has no gate; an internal step is svl.tau", gate);

    if (!lua_isnil(lua, lua_upvalueindex(3)) && !guard) {
        lua_pushlstring(lua, gate, graph_label_gate_length(gate));
        if (lua_rawget(lua, lua_upvalueindex(3)) == LUA_TNIL)
            svl_fail(lua, "'%s' is not among the gates that the process declares", gate);
        lua_pop(lua, 1);
    }

    struct svl_text text = {.bytes = explorer->label, .size = GRAPH_MAX_LABEL_LENGTH + 1};
    for (int i = 0; i <= value_count; i++) {
        code = svl_describe(&explorer->codec, code, false, &text);
        if (guard && i == 0)
            text.length = (size_t)(guard - gate);
        if (value_count > 0)
            svl_append(&text, "%s", i == 0 ? "(" : i < value_count ? ", " : ")");
    }
    if (guard)
        svl_append(&text, "%s", guard);
    if (text.length >= text.size)
        svl_fail(lua, "a label is longer than %d bytes", GRAPH_MAX_LABEL_LENGTH);
    if (strpbrk(text.bytes, "\r\n"))
        svl_fail(lua, "a label cannot hold a line break or a zero byte");

    svl_try(lua, graph_label_sort_parts(explorer->codec.context, text.bytes, text.length));
    return intern(lua, explorer, explorer->labels, text.bytes, text.length);
}

static uint32_t find_label(lua_State *lua, struct explorer *explorer, int last)
{
    size_t length = 0;
    const char *code = encode(lua, explorer, lua_upvalueindex(2), 1, last, &length);
    uint32_t action = graph_labels_find(explorer->actions, code, length);
    if (action != GRAPH_NONE)
        return explorer->action_labels.items[action - 1];

    struct graph_numbers *labels = &explorer->action_labels;
    uint32_t label = spell_label(lua, explorer, (const unsigned char *)code, last - 1);
    svl_try(lua, GRAPH_RESERVE(explorer->codec.context, *labels, labels->count + 1));
    intern(lua, explorer, explorer->actions, code, length);
    labels->items[labels->count++] = label;
    return label;
}

/* step(gate, values..., target). Its upvalues are the explorer, the atoms, the declared gates and the
 * observer's `step`. */
static int step(lua_State *lua)
{
    struct explorer *explorer = lua_touserdata(lua, lua_upvalueindex(1));
    struct graph_context *context = explorer->codec.context;
    int count = lua_gettop(lua);
    if (!explorer->exploring)
        svl_fail(lua, "step is called after its process was explored");
    if (lua_type(lua, 1) != LUA_TSTRING)
        svl_fail(lua, "a step starts with its gate, a string, not a %s value", luaL_typename(lua, 1));
    if (!lua_istable(lua, count))
        svl_fail(lua, "the step '%s' must end with the next state, a table", lua_tostring(lua, 1));
    for (int index = 2; index < count; index++)
        if (lua_isnil(lua, index))
            svl_fail(lua, "value %d of the step '%s' is nil", index - 1, lua_tostring(lua, 1));

    explorer->runtime->idle_polls = 0;
    uint32_t label = find_label(lua, explorer, count - 1);
    struct discovery discovery = {.transition = explorer->transitions.count, .code = explorer->kept_bytes};
    const char *code = encode(lua, explorer, lua_upvalueindex(2), count, count, &discovery.length);
    uint32_t known = graph_labels_find(explorer->states, code, discovery.length);

    struct graph_transition transition = {.source = explorer->current, .label = label, .target = known - 1};
    svl_try(lua, GRAPH_RESERVE(context, explorer->discoveries, explorer->discoveries.count + 1));
    svl_try(lua, GRAPH_PUSH(context, explorer->transitions, transition));
    if (known == GRAPH_NONE) {
        explorer->discoveries.items[explorer->discoveries.count++] = discovery;
        explorer->kept_bytes += discovery.length;
    }
    if (explorer->observed) {
        lua_pushvalue(lua, lua_upvalueindex(4));
        lua_call(lua, 0, 0);
    }
    return 0;
}

static int compare_discoveries(const void *left, const void *right, void *data)
{
    const struct svl_codec *codec = data;
    const struct discovery *first = left;
    const struct discovery *second = right;
    return svl_compare_codes(codec, codec->bytes.items + first->code, codec->bytes.items + second->code, first->length);
}

static void number_discoveries(lua_State *lua, struct explorer *explorer)
{
    struct discovery *discoveries = explorer->discoveries.items;
    if (explorer->discoveries.count > 1)
        qsort_r(discoveries, explorer->discoveries.count, sizeof *discoveries, compare_discoveries, &explorer->codec);

    for (size_t i = 0; i < explorer->discoveries.count; i++) {
        const unsigned char *code = explorer->codec.bytes.items + discoveries[i].code;
        uint32_t target = intern(lua, explorer, explorer->states, code, discoveries[i].length) - 1;
        explorer->transitions.items[discoveries[i].transition].target = target;
    }
    explorer->discoveries.count = 0;
    explorer->kept_bytes = 0;
}

/* A machine needs none of this, since its types bound it. */
static void check_growth(lua_State *lua, const struct explorer *explorer)
{
    uint32_t count = explorer->current;
    if (explorer->named.names || explorer->bounded || count < FIRST_GROWTH_CHECK || (count & (count - 1)) != 0)
        return;

    svl_push_module(lua, "svl.growth");
    lua_pushvalue(lua, BEHAVIOUR);
    svl_decode(lua, ATOMS, state_code(explorer, 0));
    svl_decode(lua, ATOMS, state_code(explorer, count));
    lua_call(lua, 3, 0);
    lua_settop(lua, STEP);
}

/* Takes the slots. */
static int explore_states(lua_State *lua)
{
    struct explorer *explorer = lua_touserdata(lua, EXPLORER);
    for (; explorer->current < graph_labels_count(explorer->states) - 1; explorer->current++) {
        if (explorer->current % POLL_STATES == POLL_STATES - 1)
            svl_try(lua, graph_poll(explorer->codec.context, "states generated", explorer->current));
        check_growth(lua, explorer);

        explorer->runtime->idle_polls = 0;
        lua_pushvalue(lua, BEHAVIOUR);
        svl_decode(lua, ATOMS, state_code(explorer, explorer->current));
        lua_pushvalue(lua, STEP);
        lua_call(lua, 2, 0);
        number_discoveries(lua, explorer);
    }
    return 0;
}

/* Raises the error on top of the stack again, with the state that it happened in. */
static void fail_in_state(lua_State *lua, const struct explorer *explorer, int outcome)
{
    char state[STATE_TEXT_SIZE];
    struct svl_text text = {.bytes = state, .size = sizeof state};
    svl_describe_state(&explorer->named, explorer->current, &text);

    char message[SVL_MESSAGE_SIZE];
    struct svl_runtime *runtime = svl_runtime(lua);
    bool stopped = svl_has_stopped(runtime);
    if (!stopped && outcome == LUA_ERRMEM)
        lua_error(lua);

    struct svl_text whole = {.bytes = message, .size = sizeof message};
    svl_append(&whole, "%s\n  in process %s, in the state %s%s", stopped ? runtime->message : lua_tostring(lua, -1),
               lua_tostring(lua, NAME), state, text.length >= text.size ? "..." : "");
    if (stopped) {
        svl_append(&whole, "\n  after %u states", explorer->current);
        memcpy(runtime->message, message, sizeof message);
    }
    lua_pushstring(lua, message);
    lua_error(lua);
}

/* A declared gate that no step uses enters the alphabet bare, so that the process blocks it. */
static void add_unused_gates(lua_State *lua, struct explorer *explorer)
{
    for (uint32_t label = 1; label < graph_labels_count(explorer->labels); label++) {
        const char *text = graph_labels_text(explorer->labels, label);
        lua_pushlstring(lua, text, graph_label_gate_length(text));
        lua_pushnil(lua);
        lua_rawset(lua, GATES);
    }
    for (lua_pushnil(lua); lua_next(lua, GATES); lua_pop(lua, 1))
        intern(lua, explorer, explorer->labels, lua_tostring(lua, -2), lua_rawlen(lua, -2));
}

static int compare_labels(const void *left, const void *right, void *labels)
{
    return strcmp(graph_labels_text(labels, *(const uint32_t *)left),
                  graph_labels_text(labels, *(const uint32_t *)right));
}

/* Asks the observer about each state. */
static void mark_states(lua_State *lua, struct explorer *explorer)
{
    if (svl_flag_field(lua, OBSERVER, "library")) {
        svl_try(lua, svl_mark_library(explorer->codec.context, &explorer->valuation));
        return;
    }

    bool *final = svl_push_array(lua, explorer->current, sizeof *final);
    for (uint32_t state = 0; state < explorer->current; state++) {
        explorer->runtime->idle_polls = 0;
        lua_getfield(lua, OBSERVER, "final");
        svl_decode(lua, ATOMS, state_code(explorer, state));
        lua_call(lua, 1, 1);
        final[state] = lua_toboolean(lua, -1);
        lua_pop(lua, 1);
    }
    if (svl_flag_field(lua, OBSERVER, "marks"))
        svl_try(lua, svl_mark_final(explorer->codec.context, &explorer->valuation, final, explorer->current));
}

static void build_lts(lua_State *lua, struct explorer *explorer)
{
    struct graph_context *context = explorer->codec.context;
    uint32_t count = graph_labels_count(explorer->labels);
    uint32_t *order = svl_push_array(lua, count, sizeof *order);
    uint32_t *ranks = svl_push_array(lua, count, sizeof *ranks);
    for (uint32_t label = 0; label < count; label++)
        order[label] = label;
    qsort_r(order + 1, count - 1, sizeof *order, compare_labels, explorer->labels);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[order[rank]] = rank;

    struct graph_transition *transitions = explorer->transitions.items;
    for (size_t i = 0; i < explorer->transitions.count; i++)
        transitions[i].label = ranks[transitions[i].label];

    svl_try(lua, svl_name_states(&explorer->named, &explorer->valuation));
    if (lua_istable(lua, OBSERVER))
        mark_states(lua, explorer);
    graph_labels_free(explorer->states);
    explorer->states = NULL;
    svl_try(lua, graph_lts_from_transitions(context, explorer->current, count, transitions, explorer->transitions.count,
                                            &explorer->lts));
    svl_try(lua, graph_labels_new(context, &explorer->lts->labels));
    for (uint32_t rank = 1; rank < count; rank++)
        intern(lua, explorer, explorer->lts->labels, graph_labels_text(explorer->labels, order[rank]),
               graph_labels_length(explorer->labels, order[rank]));

    svl_try(lua, graph_lts_sort(context, explorer->lts));
    explorer->lts->reachable = true;
    explorer->lts->valuation = graph_valuation_share(explorer->valuation);
    if (lua_istable(lua, OBSERVER) && lua_getfield(lua, OBSERVER, "description") == LUA_TTABLE)
        svl_attach_source(lua, explorer->lts, transitions, explorer->transitions.count);
}

/* Fills the slots after the arguments, and numbers the initial state. */
static struct explorer *push_explorer(lua_State *lua)
{
    struct graph_context *context = svl_runtime(lua)->context;
    lua_settop(lua, OBSERVER);
    lua_newtable(lua);
    struct explorer *explorer = svl_push_object(lua, sizeof *explorer, "svl.explorer", release_explorer);
    lua_toclose(lua, EXPLORER);
    lua_pushvalue(lua, EXPLORER);
    lua_pushvalue(lua, ATOMS);
    lua_pushvalue(lua, GATES);
    if (lua_istable(lua, OBSERVER))
        lua_getfield(lua, OBSERVER, "step");
    else
        lua_pushnil(lua);
    explorer->observed = !lua_isnil(lua, -1);
    lua_pushcclosure(lua, step, 4);

    explorer->runtime = svl_runtime(lua);
    explorer->bounded = lua_toboolean(lua, BOUNDED);
    explorer->codec.context = context;
    svl_try(lua, graph_labels_new(context, &explorer->states));
    svl_try(lua, graph_labels_new(context, &explorer->actions));
    svl_try(lua, graph_labels_new(context, &explorer->labels));
    svl_try(lua, GRAPH_NEW(context, explorer->label, GRAPH_MAX_LABEL_LENGTH + 1));

    size_t length = 0;
    const char *code = encode(lua, explorer, ATOMS, INITIAL, INITIAL, &length);
    intern(lua, explorer, explorer->states, code, length);
    return explorer;
}

static int core_explore(lua_State *lua)
{
    svl_collect(lua);
    struct explorer *explorer = push_explorer(lua);
    explorer->named = (struct svl_states){.codec = &explorer->codec, .codes = explorer->states};
    if (!lua_isnil(lua, NAMES))
        explorer->named.names = svl_to_texts(lua, NAMES, &explorer->named.name_count);

    lua_pushcfunction(lua, svl_locate_error);
    int handler = lua_gettop(lua);
    lua_pushcfunction(lua, explore_states);
    for (int slot = NAME; slot <= STEP; slot++)
        lua_pushvalue(lua, slot);

    /* A loop that makes processes and drops them is idle, however many steps they have. */
    unsigned idle_polls = explorer->runtime->idle_polls + 1;
    explorer->exploring = true;
    int outcome = lua_pcall(lua, STEP, 0, handler);
    explorer->exploring = false;
    if (outcome != LUA_OK)
        fail_in_state(lua, explorer, outcome);

    if (!lua_isnil(lua, GATES))
        add_unused_gates(lua, explorer);
    build_lts(lua, explorer);
    explorer->runtime->idle_polls = idle_polls;

    struct graph_network **result = svl_push_network(lua);
    const char *name = lua_tostring(lua, NAME);
    svl_try(lua, graph_network_from_lts(explorer->codec.context, explorer->lts, name, result));
    if (!lua_isnil(lua, NAMES) || !lua_isnil(lua, GATES))
        svl_declare_gates(lua, *result, !lua_isnil(lua, NAMES));
    return svl_return_network(lua, GRAPH_OK);
}

const luaL_Reg svl_process_functions[] = {
    {"explore", core_explore},
    {NULL, NULL},
};
