/* Macros and libraries. A call is replaced by the tokens of the macro's body, with those of the arguments in place of
 * the parameters, and the result is expanded in turn. No parentheses are added.
 *
 * A name means the last macro that was defined before the name was written, so a later definition changes no earlier
 * one. Only if there is none does it mean the last one defined so far. */
#include "logic/mcl_tokens.h"

#include "graph/labels.h"

#define MAX_PARAMETERS 100

struct macro {
    const struct graph_mcl_token *parameters; /* with a comma after each but the last */
    size_t arity;
    const struct graph_mcl_token *body;
    const struct graph_mcl_token *end;
    uint32_t former; /* the one of the same name before it, or GRAPH_NONE */
};

struct expander {
    struct graph_mcl_input *input;
    struct graph_mcl_tokens scanned[GRAPH_MCL_MAX_FILES + 1]; /* by file */
    GRAPH_VECTOR(struct macro) macros;
    struct graph_interner names;
    struct graph_numbers latest; /* by name: a macro */
    unsigned depth;
};

struct call {
    const struct graph_mcl_token *name;
    size_t arity;
    struct graph_numbers bounds; /* the offsets from the name of `(`, of each `,` and of `)` */
};

static bool is_directive(const struct graph_mcl_token *token)
{
    return graph_mcl_is(token, "macro") || graph_mcl_is(token, "library");
}

static uint32_t latest_named(const struct expander *expander, const struct graph_mcl_token *token)
{
    uint32_t name =
        token->kind == MCL_WORD ? graph_interner_find(&expander->names, token->start, token->length) : GRAPH_NONE;
    return name == GRAPH_NONE ? name : expander->latest.items[name];
}

static const struct macro *resolve(const struct expander *expander, const struct call *call)
{
    const struct macro *last = NULL;
    for (uint32_t number = latest_named(expander, call->name); number != GRAPH_NONE;) {
        const struct macro *macro = &expander->macros.items[number];
        if (macro->arity == call->arity && number < call->name->macros)
            return macro;
        if (macro->arity == call->arity && !last)
            last = macro;
        number = macro->former;
    }
    return last;
}

/* The arity if the token is no parameter. */
static size_t find_parameter(const struct macro *macro, const struct graph_mcl_token *token)
{
    size_t index = 0;
    while (index < macro->arity && !graph_mcl_same(&macro->parameters[2 * index], token))
        index++;
    return index;
}

static enum graph_status read_arguments(struct graph_mcl_input *input, struct call *call,
                                        const struct graph_mcl_token *end)
{
    size_t depth = 0;
    for (const struct graph_mcl_token *token = call->name + 1; token < end; token++) {
        bool opens = graph_mcl_is(token, "(") || graph_mcl_is(token, "{");
        bool closes = graph_mcl_is(token, ")") || graph_mcl_is(token, "}");
        depth += opens;
        if (depth == 1 && (opens || closes || graph_mcl_is(token, ","))) {
            call->arity += !opens && !(closes && token == call->name + 2);
            GRAPH_TRY(GRAPH_PUSH(input->context, call->bounds, (uint32_t)(token - call->name)));
        }
        depth -= closes;
        if (depth == 0)
            return graph_mcl_is(token, ")") ? GRAPH_OK : graph_mcl_expected(input, token, "`)`");
    }
    return graph_mcl_fail(input, GRAPH_BAD_INPUT, call->name + 1, "this parenthesis is not closed");
}

static enum graph_status substitute(struct expander *expander, const struct call *call, struct graph_mcl_tokens *result)
{
    struct graph_mcl_input *input = expander->input;
    const struct graph_mcl_token *name = call->name;
    const struct macro *macro = resolve(expander, call);
    if (!macro)
        return graph_mcl_fail(input, GRAPH_BAD_INPUT, name, "no macro %.*s takes %zu argument%s", graph_mcl_shown(name),
                              name->start, call->arity, call->arity == 1 ? "" : "s");
    if (expander->depth == GRAPH_MAX_NESTING)
        return graph_mcl_fail(input, GRAPH_TOO_LARGE, name,
                              "calls of macros are nested more than %d deep; a macro cannot call itself",
                              GRAPH_MAX_NESTING);

    for (const struct graph_mcl_token *token = macro->body; token < macro->end; token++) {
        size_t index = find_parameter(macro, token);
        if (index < macro->arity) {
            for (uint32_t offset = call->bounds.items[index] + 1; offset < call->bounds.items[index + 1]; offset++)
                GRAPH_TRY(graph_mcl_push(input, result, name[offset]));
        } else {
            struct graph_mcl_token copy = *token;
            copy.caller = name->caller ? name->caller : name->start;
            GRAPH_TRY(graph_mcl_push(input, result, copy));
        }
    }
    return graph_poll(input->context, NULL, 0);
}

static enum graph_status expand(struct expander *expander, const struct graph_mcl_token *token,
                                const struct graph_mcl_token *end);

/* Moves `*token` from the name to the closing parenthesis. */
static enum graph_status expand_call(struct expander *expander, const struct graph_mcl_token **token,
                                     const struct graph_mcl_token *end)
{
    struct call call = {.name = *token};
    struct graph_mcl_tokens body = {0};
    enum graph_status status = read_arguments(expander->input, &call, end);
    if (status == GRAPH_OK)
        status = substitute(expander, &call, &body);
    if (status == GRAPH_OK)
        *token += call.bounds.items[call.bounds.count - 1];

    expander->depth++;
    if (status == GRAPH_OK && body.count > 0)
        status = expand(expander, body.items, body.items + body.count);
    expander->depth--;
    graph_free(call.bounds.items);
    graph_free(body.items);
    return status;
}

static enum graph_status expand(struct expander *expander, const struct graph_mcl_token *token,
                                const struct graph_mcl_token *end)
{
    for (; token < end; token++) {
        if (token + 1 < end && graph_mcl_is(token + 1, "(") && latest_named(expander, token) != GRAPH_NONE)
            GRAPH_TRY(expand_call(expander, &token, end));
        else
            GRAPH_TRY(GRAPH_PUSH(expander->input->context, expander->input->tokens, *token));
    }
    return GRAPH_OK;
}

/* Moves to the next token that starts a directive or ends the file, or else to `closer`. */
static struct graph_mcl_token *take_text(const struct expander *expander, struct graph_mcl_token *token,
                                         const char *closer)
{
    for (; token->kind != MCL_END && !is_directive(token) && !(closer && graph_mcl_is(token, closer)); token++)
        token->macros = (uint32_t)expander->macros.count;
    return token;
}

/* Sets `body`, if the parameters are followed by `) =`. */
static enum graph_status read_parameters(const struct graph_mcl_input *input, struct macro *macro)
{
    const struct graph_mcl_token *token = macro->parameters;
    for (bool more = !graph_mcl_is(token, ")"); more; token += more) {
        if (!graph_mcl_is_name(token))
            return graph_mcl_expected(input, token, "the name of a parameter");
        if (find_parameter(macro, token) < macro->arity)
            return graph_mcl_fail(input, GRAPH_BAD_INPUT, token, "the macro has a parameter of this name already");
        if (++macro->arity > MAX_PARAMETERS)
            return graph_mcl_fail(input, GRAPH_TOO_LARGE, token, "a macro has at most %d parameters", MAX_PARAMETERS);
        more = graph_mcl_is(++token, ",");
    }

    if (!graph_mcl_is(token, ")"))
        return graph_mcl_expected(input, token, "`,` or `)`");
    if (!graph_mcl_is(token + 1, "="))
        return graph_mcl_expected(input, token + 1, "`=`");
    macro->body = token + 2;
    return GRAPH_OK;
}

/* Moves `*token` from `macro` past `end_macro`. */
static enum graph_status define(struct expander *expander, struct graph_mcl_token **token)
{
    struct graph_mcl_input *input = expander->input;
    struct graph_mcl_token *name = *token + 1;
    if (!graph_mcl_is_name(name))
        return graph_mcl_expected(input, name, "the name of a macro");
    if (!graph_mcl_is(name + 1, "("))
        return graph_mcl_expected(input, name + 1, "`(`");

    struct macro macro = {.parameters = name + 2, .former = latest_named(expander, name)};
    GRAPH_TRY(read_parameters(input, &macro));
    struct graph_mcl_token *end = take_text(expander, name, "end_macro");
    if (!graph_mcl_is(end, "end_macro"))
        return graph_mcl_fail(input, GRAPH_BAD_INPUT, *token, "this macro lacks its `end_macro`");
    macro.end = end;
    *token = end + 1;

    uint32_t number = 0;
    GRAPH_TRY(graph_intern(input->context, &expander->names, name->start, name->length, &number));
    if (number == expander->latest.count)
        GRAPH_TRY(GRAPH_PUSH(input->context, expander->latest, 0));
    expander->latest.items[number] = (uint32_t)expander->macros.count;
    return GRAPH_PUSH(input->context, expander->macros, macro);
}

static enum graph_status read_last_file(struct expander *expander);

/* Moves `*token` from `library` past `end_library`. */
static enum graph_status include(struct expander *expander, struct graph_mcl_token **token)
{
    struct graph_mcl_input *input = expander->input;
    do {
        if ((++*token)->kind != MCL_FILE)
            return graph_mcl_expected(input, *token, "the name of a file, without quotes");

        size_t count = input->files.count;
        GRAPH_TRY(graph_mcl_open_library(input, *token));
        if (input->files.count > count)
            GRAPH_TRY(read_last_file(expander));
    } while (graph_mcl_is(++*token, ","));

    if (!graph_mcl_is(*token, "end_library"))
        return graph_mcl_expected(input, *token, "`,` or `end_library`");
    ++*token;
    return GRAPH_OK;
}

static enum graph_status read_last_file(struct expander *expander)
{
    struct graph_mcl_input *input = expander->input;
    size_t file = input->files.count - 1;
    GRAPH_TRY(graph_mcl_scan(input, &input->files.items[file], &expander->scanned[file]));

    for (struct graph_mcl_token *token = expander->scanned[file].items;;) {
        const struct graph_mcl_token *start = token;
        token = take_text(expander, token, NULL);
        GRAPH_TRY(expand(expander, start, token));
        if (token->kind == MCL_END)
            return file == 0 ? GRAPH_PUSH(input->context, input->tokens, *token) : GRAPH_OK;
        GRAPH_TRY(graph_mcl_is(token, "macro") ? define(expander, &token) : include(expander, &token));
    }
}

enum graph_status graph_mcl_expand(struct graph_mcl_input *input, const struct graph_formula_text *source)
{
    GRAPH_TRY(GRAPH_PUSH(input->context, input->files, (struct graph_mcl_file){.source = *source}));
    struct expander expander = {.input = input};
    enum graph_status status = read_last_file(&expander);

    for (size_t i = 0; i < input->files.count; i++)
        graph_free(expander.scanned[i].items);
    graph_free(expander.macros.items);
    graph_interner_release(&expander.names);
    graph_free(expander.latest.items);
    return status;
}
