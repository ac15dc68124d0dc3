/* What the files of the binding share. Each model and each script runs in a Lua state of its own.
 *
 * The C functions form the module `svl.core` (svl/core.lua declares it). Only the library calls them, and it has
 * checked the user's arguments. A Lua error jumps past C cleanup, so all that they allocate belongs to a userdata. */
#ifndef SVL_RUNTIME_H
#define SVL_RUNTIME_H

#include "heap.h"
#include "svl.h"

#include <lauxlib.h>
#include <lua.h>

#define SVL_MESSAGE_SIZE 2048

struct svl_runtime {
    struct graph_context *context;
    const char *path;
    struct graph_read_options read;
    double timeout;      /* for each question and each loaded model; 0: none */
    unsigned depth;      /* 0 for a script; for a model, one more than what loaded it */
    size_t unseen_bytes; /* of the graphs made since the last full collection, which Lua takes for a few words each */
    struct graph_audit *found; /* unless NULL, the model is loaded for an audit */
    enum svl_abstraction abstraction;
    bool is_timed;       /* a deadline will end a model that loops for ever */
    unsigned idle_polls; /* since the model's last step, state or growth */
    int most_kilobytes;  /* that Lua has held at a poll */
    struct svl_heap heap;
    enum graph_status stopped;      /* unless GRAPH_OK, the run is over, whatever the program catches */
    char message[SVL_MESSAGE_SIZE]; /* why it stopped */
};

/* runtime.c */

/* Calls `body` in a new Lua state, with `data` as its one argument, a light userdata. */
GRAPH_MUST_CHECK enum graph_status svl_execute(struct svl_runtime *runtime, lua_CFunction body, void *data);

struct svl_runtime *svl_runtime(lua_State *lua);

/* Pops the userdata, light or full, that svl_runtime is to give. */
void svl_adopt_runtime(lua_State *lua);

/* Lets a run go on that an interrupt has stopped. */
void svl_resume(lua_State *lua);

/* Raises an error at the user's file and line. The format is lua_pushfstring's. */
_Noreturn void svl_fail(lua_State *lua, const char *format, ...);

/* Raises the context's message likewise, unless `status` is GRAPH_OK. Running out of a budget stops a model. */
void svl_try(lua_State *lua, enum graph_status status);

/* Whether the run is over. */
bool svl_has_stopped(struct svl_runtime *runtime);

/* A message handler: makes the error a text that names a file and line. */
int svl_locate_error(lua_State *lua);

/* A context that ends after the runtime's timeout, and its end, which hands on the message of a failure. */
struct graph_context *svl_begin_job(lua_State *lua);
void svl_end_job(lua_State *lua, struct graph_context *job, enum graph_status status);

/* Pushes a zeroed userdata whose metatable, `type`, calls `release` on collection and on closing. */
void *svl_push_object(lua_State *lua, size_t size, const char *type, lua_CFunction release);

/* svl.c */

/* Pushes the function that the file, or "-", compiles to. */
void svl_compile_file(lua_State *lua, const char *path);

/* Calls the function on top of the stack with the compiled file and the list of its arguments; it gives two results. */
void svl_run_file(lua_State *lua, const char *path, const char *const *arguments, size_t count);

/* On top of the stack is a complaint for each parameter that was not declared. Raises it, or marks the others used. */
void svl_heed_complaints(lua_State *lua, const struct svl_load_options *options);

/* prompt.c */

/* Runs the script, unless its path is "-", and then what the prompt reads. Gives false if an error is to count. */
bool svl_converse(lua_State *lua, const struct svl_script *script);

/* library.c */

/* Pushes a module of the embedded library. The first call must come before any of the user's code. */
void svl_push_module(lua_State *lua, const char *name);

/* arguments.c: what they return lives as long as the arguments and what they leave on the stack. */

void *svl_push_array(lua_State *lua, size_t count, size_t size);

/* A list of strings, in which anything else gives NULL. */
const char **svl_to_texts(lua_State *lua, int index, size_t *count);
struct graph_patterns svl_to_patterns(lua_State *lua, int index);

/* Fields of the table at `index`. A missing text is NULL, and a missing choice is the first of `names`. */
const char *svl_text_field(lua_State *lua, int index, const char *key);
bool svl_flag_field(lua_State *lua, int index, const char *key);
int svl_choice_field(lua_State *lua, int index, const char *key, const char *const *names);
enum graph_strategy svl_strategy_field(lua_State *lua, int index);
struct graph_property_options svl_reading_fields(lua_State *lua, int index); /* `logic` and `traces` */

/* Set a field of the table on top of the stack. */
void svl_set_text(lua_State *lua, const char *key, const char *text);
void svl_set_integer(lua_State *lua, const char *key, uint64_t value);
void svl_set_flag(lua_State *lua, const char *key, bool value);

/* Push a list of strings. That of labels leaves out the internal one. */
void svl_push_texts(lua_State *lua, const char *const *texts, size_t count);
void svl_push_labels(lua_State *lua, const struct graph_labels *labels);

/* networks.c */

/* Pushes a userdata that owns the network which the caller then stores in it. */
struct graph_network **svl_push_network(lua_State *lua);

/* Ends a function that tried to fill in such a userdata, now on top of the stack, and returns it to Lua. */
int svl_return_network(lua_State *lua, enum graph_status status);

/* The userdata at `index`, or NULL if that is no network. */
struct graph_network **svl_test_network(lua_State *lua, int index);
const struct graph_network *svl_to_network(lua_State *lua, int index);

/* Frees the graphs that are garbage, if they may outweigh Lua's own memory. Call it before work that needs room. */
void svl_collect(lua_State *lua);

/* gates.c */

/* Notes the gates of a machine, or else of a process whose alphabet has all that it lists. */
void svl_declare_gates(lua_State *lua, struct graph_network *network, bool is_machine);

/* evidence.c */

/* Pushes a userdata that takes `*evidence` over, which becomes NULL. */
void svl_push_evidence(lua_State *lua, struct graph_evidence **evidence);

/* The parts of `svl.core`. */
extern const luaL_Reg svl_contract_functions[];
extern const luaL_Reg svl_evidence_functions[];
extern const luaL_Reg svl_runtime_functions[];
extern const luaL_Reg svl_file_functions[];
extern const luaL_Reg svl_finding_functions[];
extern const luaL_Reg svl_gate_functions[];
extern const luaL_Reg svl_network_functions[];
extern const luaL_Reg svl_operator_functions[];
extern const luaL_Reg svl_process_functions[];
extern const luaL_Reg svl_question_functions[];
extern const luaL_Reg svl_rewiring_functions[];
extern const luaL_Reg svl_source_functions[];

#endif
