/* Lua models and scripts, for the tools. */
#ifndef SVL_SVL_H
#define SVL_SVL_H

#include "graph/graph.h"

struct svl_load_options {
    struct graph_read_options read;
    const char *const *parameters; /* NAME=VALUE */
    size_t parameter_count;
    /* Unless NULL, by parameter: set for each one that the model declares, and the caller reports those that no model
     * did. If NULL, a parameter that the model does not declare is an error. */
    bool *used;
    bool is_timed; /* the context has a deadline, so a model may compute for any time between its steps */
};

/* Whether the path names a model in Lua. */
bool svl_is_model(const char *path);

/* Loads any model: a .lua file is run without `io`, `os` or native modules, under the context's budgets, and anything
 * else goes to graph_read. */
GRAPH_MUST_CHECK enum graph_status svl_load(struct graph_context *context, const char *path,
                                            const struct svl_load_options *options, struct graph_network **result);

struct svl_texts {
    char **items;
    size_t count;
    size_t capacity;
};

/* One model of a campaign, with its properties. It owns all that it points at. */
struct svl_job {
    char *name;                    /* no two jobs have one, and it does not depend on the working directory */
    char *model;                   /* its path; NULL if it has a network or a fault */
    struct graph_network *network; /* that the script built */
    struct svl_texts parameters;   /* NAME=VALUE */
    struct svl_texts files;        /* of properties */
    struct svl_texts formulas;     /* a name, then its formula, and so on */
    /* Each of these is zero where the command line is to say. */
    struct graph_property_options reading;
    enum graph_strategy strategy;
    double timeout;
    char *fault; /* unless NULL, why it cannot be run */
};

/* All-zero is empty. */
struct svl_jobs {
    struct svl_job *items;
    size_t count;
    size_t capacity;
};

/* Appends the jobs of a folder of problems, or those that a script returns, which gets the parameters. It loads none of
 * their models. On failure the jobs still need their release. */
GRAPH_MUST_CHECK enum graph_status svl_read_campaign(struct graph_context *context, const char *path,
                                                     const struct svl_load_options *options, struct svl_jobs *jobs);
void svl_jobs_release(struct svl_jobs *jobs);

enum svl_abstraction {
    SVL_EXACT,
    SVL_UNKNOWN_VARIABLES, /* a machine's variable may have any value whenever it is read */
    SVL_IGNORED_GUARDS,    /* and every condition may go either way */
};

/* By value, and then NULL: "none", "variables", "guards". */
extern const char *const svl_abstraction_names[];

struct svl_audit_options {
    struct svl_load_options load;
    enum svl_abstraction abstraction;
    struct graph_audit_options audit; /* its timeout bounds the run of a Lua model too */
};

/* Loads a model as svl_load does, but with the sources of its components, and audits it. `audit` starts empty. It and
 * the network need their release on failure too. */
GRAPH_MUST_CHECK enum graph_status svl_audit(struct graph_context *context, const char *path,
                                             const struct svl_audit_options *options, struct graph_network **network,
                                             struct graph_audit *audit);

enum svl_input {
    SVL_LINE,
    SVL_INTERRUPT,
    SVL_END,
};

struct svl_prompt {
    enum svl_input (*read)(void *data, const char *prompt, const char **line); /* the line lasts until the next call */
    void *data;
    bool forgives; /* an error leaves the exit code alone; otherwise it makes it 2 */
};

struct svl_script {
    const struct svl_prompt *prompt; /* unless NULL, it follows the script, and the path "-" is no script */
    const char *path;                /* "-" is standard input */
    const char *const *arguments;
    size_t argument_count;
    struct graph_read_options read;
    double timeout; /* seconds for each property; 0: none */
};

/* Runs a script with all of Lua, and prints its report on standard output. `*exit_code` is 0 if every property holds,
 * 1 if one does not, and otherwise 3. */
GRAPH_MUST_CHECK enum graph_status svl_run(struct graph_context *context, const struct svl_script *script,
                                           int *exit_code);

#endif
