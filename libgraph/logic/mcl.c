/* The formulas of MCL, by recursive descent over the expanded tokens: see mcl(5).
 *
 * In a weak modality each action A becomes tau* . A, and the whole is followed by tau*. */
#include "logic/mcl_parser.h"

#include "graph/labels.h"

#include <assert.h>

#define MAX_COUNT 1000
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* What was read. An action may still be the operand of a Boolean operator, and no other regular formula may. */
struct value {
    uint32_t item;
    enum {
        VALUE_STATE,
        VALUE_ACTION,
        VALUE_REGULAR
    } sort;
};

typedef enum graph_status parse_function(struct graph_mcl_parser *parser, struct value *value);

static const struct connective {
    const char *word;
    unsigned level; /* higher binds tighter */
    enum graph_syntax_kind kind;
    bool negates_left;
} connectives[] = {
    {"equ", 1, SYNTAX_IFF, false}, {"implies", 2, SYNTAX_OR, true}, {"or", 3, SYNTAX_OR, false},
    {"xor", 3, SYNTAX_IFF, true},  {"and", 4, SYNTAX_AND, false},
};

static const struct modality {
    const char *open;
    const char *close;
    const char *expected;
    enum graph_syntax_kind kind;
    bool weak;
} modalities[] = {
    {"<", ">", "an operator or `>`", SYNTAX_DIAMOND, false},
    {"[", "]", "an operator or `]`", SYNTAX_BOX, false},
    {"<<", ">>", "an operator or `>>`", SYNTAX_DIAMOND, true},
    {"[[", "]]", "an operator or `]]`", SYNTAX_BOX, true},
};

static parse_function parse_regular;
static parse_function parse_state;
static parse_function parse_state_operand;

static size_t place_of(const struct graph_mcl_parser *parser, const struct graph_mcl_token *token)
{
    return (size_t)(token - parser->input.tokens.items);
}

/* Its place is the token that was passed last. */
static uint32_t add(struct graph_mcl_parser *parser, enum graph_syntax_kind kind, uint32_t left, uint32_t right)
{
    return graph_syntax_add(&parser->syntax, kind, left, right, place_of(parser, parser->token - 1));
}

static enum graph_status expect(struct graph_mcl_parser *parser, const char *text, const char *what)
{
    return graph_mcl_accept(parser, text) ? GRAPH_OK : graph_mcl_expected(&parser->input, parser->token, what);
}

static enum graph_status refuse(const struct graph_mcl_parser *parser, const struct graph_mcl_token *token,
                                const char *complaint)
{
    return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, token, "%s", complaint);
}

static enum graph_status refuse_data(const struct graph_mcl_parser *parser, const char *construct)
{
    return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, parser->token,
                          "%s is not supported: Hone reads MCL without data", construct);
}

/* Every cycle of calls passes here. */
static enum graph_status descend(struct graph_mcl_parser *parser, parse_function *parse, struct value *value)
{
    if (parser->depth == GRAPH_MAX_NESTING)
        return graph_mcl_fail(&parser->input, GRAPH_TOO_LARGE, parser->token,
                              "a formula has at most %d levels of nesting", GRAPH_MAX_NESTING);

    parser->depth++;
    GRAPH_TRY(parse(parser, value));
    parser->depth--;
    return parser->syntax.maker.status;
}

static enum graph_status admit_operand(const struct graph_mcl_parser *parser, const struct graph_mcl_token *word,
                                       struct value operand)
{
    if (operand.sort == VALUE_REGULAR)
        return refuse(parser, word, "this operator takes single actions, not regular formulas");
    return GRAPH_OK;
}

/* Reads operands and the connectives above `level` between them. */
static enum graph_status parse_connected(struct graph_mcl_parser *parser, parse_function *parse_operand, unsigned level,
                                         struct value *value)
{
    GRAPH_TRY(parse_operand(parser, value));
    for (;;) {
        const struct connective *connective = connectives;
        while (connective < connectives + COUNT(connectives) && !graph_mcl_is(parser->token, connective->word))
            connective++;
        if (connective == connectives + COUNT(connectives) || connective->level <= level)
            return GRAPH_OK;

        const struct graph_mcl_token *word = parser->token++;
        struct value right = {0};
        GRAPH_TRY(admit_operand(parser, word, *value));
        GRAPH_TRY(parse_connected(parser, parse_operand, connective->level, &right));
        GRAPH_TRY(admit_operand(parser, word, right));
        uint32_t left = connective->negates_left ? add(parser, SYNTAX_NOT, value->item, 0) : value->item;
        value->item = add(parser, connective->kind, left, right.item);
    }
}

/* Reads what actions and state formulas have in common, if that comes next. `value` has its sort already. */
static enum graph_status parse_common(struct graph_mcl_parser *parser, parse_function *parse_operand,
                                      parse_function *parse_whole, struct value *value)
{
    const struct graph_mcl_token *token = parser->token;
    if (graph_mcl_accept(parser, "true")) {
        value->item = SYNTAX_TRUE;
    } else if (graph_mcl_accept(parser, "false")) {
        value->item = SYNTAX_FALSE;
    } else if (graph_mcl_accept(parser, "not")) {
        GRAPH_TRY(descend(parser, parse_operand, value));
        GRAPH_TRY(admit_operand(parser, token, *value));
        value->item = add(parser, SYNTAX_NOT, value->item, 0);
    } else if (graph_mcl_accept(parser, "(")) {
        GRAPH_TRY(descend(parser, parse_whole, value));
        return expect(parser, ")", "an operator or `)`");
    }
    return GRAPH_OK;
}

static enum graph_status parse_action_operand(struct graph_mcl_parser *parser, struct value *value)
{
    const struct graph_mcl_token *token = parser->token;
    value->sort = VALUE_ACTION;
    GRAPH_TRY(parse_common(parser, parse_action_operand, parse_regular, value));
    if (parser->token > token)
        return GRAPH_OK;
    if (graph_mcl_accept(parser, "nil")) {
        *value = (struct value){add(parser, SYNTAX_NIL, 0, 0), VALUE_REGULAR};
        return GRAPH_OK;
    }

    uint32_t term = 0;
    GRAPH_TRY(graph_mcl_parse_atom(parser, &term));
    value->item = add(parser, SYNTAX_ACTION, term, 0);
    return GRAPH_OK;
}

static uint32_t add_tau(struct graph_mcl_parser *parser)
{
    return add(parser, SYNTAX_ACTION, graph_make_term(&parser->syntax.maker, TERM_TAU, 0, 0), 0);
}

static uint32_t as_regular(struct graph_mcl_parser *parser, struct value value)
{
    if (!parser->weak || value.sort == VALUE_REGULAR)
        return value.item;
    return add(parser, SYNTAX_SEQUENCE, add(parser, SYNTAX_STAR, add_tau(parser), 0), value.item);
}

/* Internal steps may follow a weak star anyway, and so spelt it needs no strong action. */
static uint32_t add_star(struct graph_mcl_parser *parser, struct value value)
{
    bool absorbs = parser->weak && value.sort == VALUE_ACTION;
    return add(parser, SYNTAX_STAR, absorbs ? add(parser, SYNTAX_OR, value.item, add_tau(parser)) : value.item, 0);
}

/* A sequence of `count` copies, in as many items as the count has bits. */
static uint32_t add_copies(struct graph_mcl_parser *parser, uint32_t item, unsigned count)
{
    if (count <= 1)
        return count ? item : add(parser, SYNTAX_NIL, 0, 0);

    uint32_t half = add_copies(parser, item, count / 2);
    uint32_t even = add(parser, SYNTAX_SEQUENCE, half, half);
    return count % 2 ? add(parser, SYNTAX_SEQUENCE, even, item) : even;
}

static enum graph_status parse_count(struct graph_mcl_parser *parser, unsigned *count)
{
    const struct graph_mcl_token *token = parser->token;
    if (token->kind == MCL_WORD || graph_mcl_is(token, "(") ||
        (token->kind == MCL_NUMBER && token[1].length == 1 && strchr("+-*/", *token[1].start)))
        return refuse_data(parser, "an expression in a counter");
    if (token->kind != MCL_NUMBER || memchr(token->start, '.', token->length))
        return graph_mcl_expected(&parser->input, token, "a whole number");

    *count = 0;
    for (uint32_t i = 0; i < token->length && *count <= MAX_COUNT; i++)
        *count = 10 * *count + (unsigned)(token->start[i] - '0');
    if (*count > MAX_COUNT)
        return graph_mcl_fail(&parser->input, GRAPH_TOO_LARGE, token, "a counter is at most %d", MAX_COUNT);
    parser->token++;
    return GRAPH_OK;
}

/* What follows `{`, up to `}`. */
static enum graph_status parse_counter(struct graph_mcl_parser *parser, struct value value, uint32_t *result)
{
    uint32_t once = as_regular(parser, value);
    uint32_t optional = add(parser, SYNTAX_OPTION, once, 0);
    bool fewer = graph_mcl_accept(parser, "<");
    unsigned count = 0;
    GRAPH_TRY(parse_count(parser, &count));
    if (fewer) {
        *result = count ? add_copies(parser, optional, count - 1) : SYNTAX_FALSE;
        return GRAPH_OK;
    }

    *result = add_copies(parser, once, count);
    if (!graph_mcl_accept(parser, "...") && !graph_mcl_accept(parser, ","))
        return GRAPH_OK;
    if (graph_mcl_is(parser->token, "}")) {
        *result = add(parser, SYNTAX_SEQUENCE, *result, add_star(parser, value));
        return GRAPH_OK;
    }

    unsigned most = 0;
    GRAPH_TRY(parse_count(parser, &most));
    if (most < count)
        return refuse(parser, parser->token - 1, "the upper bound of this counter is below its lower bound");
    *result = add(parser, SYNTAX_SEQUENCE, *result, add_copies(parser, optional, most - count));
    return GRAPH_OK;
}

static enum graph_status parse_repetition(struct graph_mcl_parser *parser, struct value *value)
{
    GRAPH_TRY(parse_connected(parser, parse_action_operand, 0, value));
    for (;; value->sort = VALUE_REGULAR) {
        if (graph_mcl_accept(parser, "*")) {
            value->item = add_star(parser, *value);
        } else if (graph_mcl_accept(parser, "+")) {
            value->item = add(parser, SYNTAX_PLUS, as_regular(parser, *value), 0);
        } else if (graph_mcl_accept(parser, "?")) {
            value->item = add(parser, SYNTAX_OPTION, as_regular(parser, *value), 0);
        } else if (graph_mcl_accept(parser, "{")) {
            GRAPH_TRY(parse_counter(parser, *value, &value->item));
            GRAPH_TRY(expect(parser, "}", "`}`"));
        } else {
            return GRAPH_OK;
        }
    }
}

static enum graph_status parse_run(struct graph_mcl_parser *parser, parse_function *parse_operand,
                                   enum graph_syntax_kind kind, struct value *value)
{
    GRAPH_TRY(parse_operand(parser, value));
    while (graph_mcl_accept(parser, kind == SYNTAX_SEQUENCE ? "." : "|")) {
        struct value right = {0};
        GRAPH_TRY(parse_operand(parser, &right));
        uint32_t left = as_regular(parser, *value);
        *value = (struct value){add(parser, kind, left, as_regular(parser, right)), VALUE_REGULAR};
    }
    return GRAPH_OK;
}

static enum graph_status parse_sequence(struct graph_mcl_parser *parser, struct value *value)
{
    return parse_run(parser, parse_repetition, SYNTAX_SEQUENCE, value);
}

static enum graph_status parse_regular(struct graph_mcl_parser *parser, struct value *value)
{
    return parse_run(parser, parse_sequence, SYNTAX_CHOICE, value);
}

/* What follows the opening bracket. */
static enum graph_status parse_modality(struct graph_mcl_parser *parser, const struct modality *modality,
                                        struct value *value)
{
    struct value regular = {0};
    parser->weak = modality->weak;
    GRAPH_TRY(parse_regular(parser, &regular));
    GRAPH_TRY(expect(parser, modality->close, modality->expected));
    uint32_t way = as_regular(parser, regular);

    bool box = modality->kind == SYNTAX_BOX;
    if (graph_mcl_accept(parser, box ? "-|" : "@")) {
        uint32_t loop = add(parser, SYNTAX_LOOP, way, 0);
        value->item = box ? add(parser, SYNTAX_NOT, loop, 0) : loop;
        return GRAPH_OK;
    }

    if (modality->weak)
        way = add(parser, SYNTAX_SEQUENCE, way, add(parser, SYNTAX_STAR, add_tau(parser), 0));
    GRAPH_TRY(descend(parser, parse_state_operand, value));
    value->item = add(parser, modality->kind, way, value->item);
    return GRAPH_OK;
}

/* What follows `@` in its obsolete form. */
static enum graph_status parse_loop(struct graph_mcl_parser *parser, struct value *value)
{
    struct value regular = {0};
    parser->weak = false;
    GRAPH_TRY(expect(parser, "(", "`(`; looping is written <R> @, and its negation [R] -|"));
    GRAPH_TRY(parse_regular(parser, &regular));
    value->item = add(parser, SYNTAX_LOOP, regular.item, 0);
    return expect(parser, ")", "an operator or `)`");
}

/* The standard libraries use X and Y. Under names that no user can write, these capture nothing in an argument. */
static struct graph_binding variable_named(const struct graph_mcl_token *token)
{
    if (!token->built_in)
        return (struct graph_binding){.name = token->start, .length = token->length};
    assert(graph_mcl_is(token, "X") || graph_mcl_is(token, "Y"));
    return (struct graph_binding){.name = *token->start == 'X' ? "1" : "2", .length = 1};
}

static bool is_name(const struct graph_mcl_token *token)
{
    return graph_mcl_is_name(token) && !graph_mcl_data_construct(token);
}

/* What follows `mu` or `nu`. */
static enum graph_status parse_fixpoint(struct graph_mcl_parser *parser, enum graph_syntax_kind kind,
                                        struct value *value)
{
    const struct graph_mcl_token *token = parser->token;
    if (!is_name(token))
        return graph_mcl_expected(&parser->input, token, "the name of a variable");
    if (graph_mcl_is(++parser->token, "("))
        return refuse_data(parser, "a fixpoint with parameters");
    GRAPH_TRY(expect(parser, ".", "`.`"));

    struct graph_binding variable = variable_named(token);
    graph_syntax_open(&parser->syntax, kind, variable.name, variable.length, place_of(parser, token));
    GRAPH_TRY(descend(parser, parse_state_operand, value));
    value->item = graph_syntax_close(&parser->syntax, value->item);
    return GRAPH_OK;
}

static enum graph_status parse_variable(struct graph_mcl_parser *parser, struct value *value)
{
    const struct graph_mcl_token *token = parser->token;
    if (token->kind == MCL_NUMBER)
        return refuse_data(parser, "an expression");
    if (token->kind == MCL_STRING || token->kind == MCL_REGEXP || graph_mcl_is(token, "{") ||
        graph_mcl_is(token, "tau"))
        return refuse(parser, token, "expected a state formula; an action stands in a modality, as in <\"a\"> true");
    if (!is_name(token))
        return graph_mcl_expected(&parser->input, token, "a state formula");
    if (graph_mcl_is(token + 1, "("))
        return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, token,
                              "no macro %.*s is defined here; a library is included as in `library standard.mcl "
                              "end_library`",
                              graph_mcl_shown(token), token->start);

    struct graph_binding variable = variable_named(token);
    value->item = graph_syntax_variable(&parser->syntax, variable.name, variable.length, place_of(parser, token));
    if (value->item == GRAPH_NONE)
        return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, token,
                              "the variable %.*s is not bound; the body of `mu` or `nu` needs parentheses if it has a "
                              "binary operator",
                              graph_mcl_shown(token), token->start);
    parser->token++;
    return GRAPH_OK;
}

static enum graph_status parse_state_operand(struct graph_mcl_parser *parser, struct value *value)
{
    const struct graph_mcl_token *token = parser->token;
    value->sort = VALUE_STATE;
    GRAPH_TRY(parse_common(parser, parse_state_operand, parse_state, value));
    if (parser->token > token)
        return GRAPH_OK;

    for (const struct modality *modality = modalities; modality < modalities + COUNT(modalities); modality++)
        if (graph_mcl_accept(parser, modality->open))
            return parse_modality(parser, modality, value);
    if (graph_mcl_accept(parser, "mu") || graph_mcl_accept(parser, "nu"))
        return parse_fixpoint(parser, *token->start == 'm' ? SYNTAX_LEAST : SYNTAX_GREATEST, value);
    return graph_mcl_accept(parser, "@") ? parse_loop(parser, value) : parse_variable(parser, value);
}

static enum graph_status parse_state(struct graph_mcl_parser *parser, struct value *value)
{
    return parse_connected(parser, parse_state_operand, 0, value);
}

static enum graph_status parse_source(struct graph_mcl_parser *parser, const struct graph_formula_text *source,
                                      struct graph_formula **result)
{
    struct graph_syntax *syntax = &parser->syntax;
    GRAPH_TRY(graph_syntax_init(parser->input.context, syntax));
    GRAPH_TRY(graph_mcl_expand(&parser->input, source));

    struct value root = {0};
    parser->token = parser->input.tokens.items;
    GRAPH_TRY(parse_state(parser, &root));
    if (parser->token->kind != MCL_END)
        return graph_mcl_expected(&parser->input, parser->token, "an operator, or the end of the formula");

    enum graph_status status = graph_syntax_finish(syntax, root.item, result);
    if (status != GRAPH_OK && syntax->complaint)
        graph_mcl_point(&parser->input, &parser->input.tokens.items[syntax->fault_place], "%s", syntax->complaint);
    return status;
}

enum graph_status graph_parse_mcl(struct graph_context *context, const struct graph_formula_text *source,
                                  struct graph_formula **result)
{
    struct graph_mcl_parser parser = {.input.context = context};
    enum graph_status status = parse_source(&parser, source, result);
    graph_syntax_release(&parser.syntax);
    graph_mcl_release(&parser.input);
    graph_free(parser.text.items);
    return status;
}
