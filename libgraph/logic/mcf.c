/* mCRL2's modal formulas without data, by precedence climbing. Only the first fault is reported. */
#include "logic/dialects.h"

#include "base/text.h"
#include "graph/pattern.h"
#include "logic/regular.h"
#include "logic/scan.h"

#include <string.h>

/* Loosest first. Actions and state formulas have the same Boolean operators. */
enum level {
    LEVEL_NONE,
    LEVEL_IMPLIES,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_UNARY,
};

struct parser {
    struct graph_scanner scanner; /* for its messages: the tokens are those below */
    struct graph_syntax syntax;
    const char *token;
    size_t length; /* 0 at the end */
    const char *end;
    unsigned depth;
    bool in_action;
    struct graph_text label;
};

static const struct construct {
    const char *token;
    const char *name;
} beyond[] = {
    {"forall", "a quantifier"},         {"exists", "a quantifier"},         {"val", "a data expression"},
    {"inf", "a quantitative operator"}, {"sup", "a quantitative operator"}, {"sum", "a quantitative operator"},
    {"delay", "a timed operator"},      {"yaled", "a timed operator"},      {"@", "a timed operator"},
    {"cons", "a data specification"},   {"map", "a data specification"},    {"var", "a data specification"},
    {"eqn", "a data specification"},
};

static bool failed(const struct parser *parser)
{
    return parser->syntax.maker.status != GRAPH_OK;
}

static size_t place(const struct parser *parser)
{
    return (size_t)(parser->token - parser->scanner.text);
}

static void advance(struct parser *parser)
{
    const char *at = parser->scanner.previous_end = parser->token + parser->length;
    while (at < parser->end && *at && strchr(" \t\r\n\f\v%", *at))
        at += *at == '%' ? strcspn(at, "\r\n") : 1;

    const char *end = at;
    while (end < parser->end && (graph_is_word_byte(*end) || (*end == '\'' && end > at)))
        end++;
    if (end == at && at < parser->end)
        end += strncmp(at, "&&", 2) == 0 || strncmp(at, "||", 2) == 0 || strncmp(at, "=>", 2) == 0 ? 2 : 1;
    parser->token = at;
    parser->length = (size_t)(end - at);
}

static bool at(const struct parser *parser, const char *text)
{
    return !failed(parser) && parser->length == strlen(text) && memcmp(parser->token, text, parser->length) == 0;
}

static bool accept(struct parser *parser, const char *text)
{
    bool found = at(parser, text);
    if (found)
        advance(parser);
    return found;
}

static bool at_number(const struct parser *parser)
{
    return parser->length > 0 && strspn(parser->token, GRAPH_DIGITS) >= parser->length;
}

static const struct construct *construct_at(const struct parser *parser)
{
    for (const struct construct *row = beyond; row < beyond + sizeof beyond / sizeof *beyond; row++)
        if (at(parser, row->token))
            return row;
    return NULL;
}

static bool at_name(const struct parser *parser)
{
    return !failed(parser) && parser->length > 0 && graph_is_word_byte(*parser->token) &&
           (*parser->token < '0' || *parser->token > '9') && !construct_at(parser);
}

static uint32_t refuse(struct parser *parser, const char *where, const char *complaint)
{
    if (!failed(parser))
        parser->syntax.maker.status = graph_fail_at(&parser->scanner, GRAPH_BAD_INPUT, where, "%s", complaint);
    return 0;
}

static uint32_t expected(struct parser *parser, const char *what)
{
    const struct construct *construct = construct_at(parser);
    const struct graph_scanner *scanner = &parser->scanner;
    if (failed(parser))
        return 0;

    if (construct)
        graph_point_at(scanner, parser->token, "`%s` is %s, and only formulas without data are supported",
                       construct->token, construct->name);
    else if (parser->length == 0)
        graph_point_at(scanner, scanner->previous_end, "expected %s, but the formula ends here", what);
    else
        graph_point_at(scanner, parser->token, "expected %s", what);
    parser->syntax.maker.status = GRAPH_BAD_INPUT;
    return 0;
}

/* `quoted` is the token between backquotes. */
static void expect(struct parser *parser, const char *quoted)
{
    if (!accept(parser, (char[]){quoted[1], '\0'}))
        expected(parser, quoted);
}

/* Goes one level deeper, if it may; the whole formula is at depth 1. The caller comes back by decrementing it. */
static bool descend(struct parser *parser)
{
    if (parser->depth > GRAPH_MAX_NESTING && !failed(parser))
        parser->syntax.maker.status = graph_fail_at(&parser->scanner, GRAPH_TOO_LARGE, parser->token,
                                                    "a formula has at most %d levels of nesting", GRAPH_MAX_NESTING);
    parser->depth += !failed(parser);
    return !failed(parser);
}

/* Moves the present token to the label. */
static void keep(struct parser *parser)
{
    struct graph_maker *maker = &parser->syntax.maker;
    if (!failed(parser))
        maker->status = graph_text_append(maker->context, &parser->label, parser->token, parser->length);
    advance(parser);
}

static void read_values(struct parser *parser);

/* mCRL2 would compute any other expression, so comparing its text could give a wrong verdict. */
static void refuse_expression(struct parser *parser, const char *what)
{
    if (parser->length > 0 && !at_name(parser) && !construct_at(parser) && !strchr(",)]>", *parser->token))
        refuse(parser, parser->token, "this is a data expression, and only constant arguments are supported");
    expected(parser, what);
}

static void read_value(struct parser *parser)
{
    if (at(parser, "[")) {
        read_values(parser);
    } else if (at_name(parser)) {
        keep(parser);
        if (at(parser, "("))
            read_values(parser);
    } else {
        bool negative = at(parser, "-");
        if (negative)
            keep(parser);
        if (!at_number(parser) || (*parser->token == '0' && (negative || parser->length > 1)))
            refuse_expression(parser, "a constant");
        keep(parser);
    }
}

/* Arguments or a list, from its opening bracket on. */
static void read_values(struct parser *parser)
{
    bool is_list = at(parser, "[");
    if (!descend(parser))
        return;

    keep(parser);
    if (!is_list || !at(parser, "]"))
        for (read_value(parser); at(parser, ","); read_value(parser))
            keep(parser);
    if (!at(parser, is_list ? "]" : ")"))
        refuse_expression(parser, is_list ? "`,` or `]`" : "`,` or `)`");
    keep(parser);
    parser->depth--;
}

static uint32_t parse_multi_action(struct parser *parser)
{
    struct graph_maker *maker = &parser->syntax.maker;
    if (accept(parser, "tau"))
        return graph_make_term(maker, TERM_TAU, 0, 0);

    parser->label.count = 0;
    for (bool more = true; more;) {
        if (!at_name(parser) || at(parser, "tau") || at(parser, "true") || at(parser, "false"))
            return expected(parser, parser->label.count ? "the name of an action" : "an action");
        keep(parser);
        if (at(parser, "("))
            read_values(parser);
        more = at(parser, "|");
        if (more)
            keep(parser);
    }

    if (!failed(parser))
        maker->status = graph_label_sort_parts(maker->context, parser->label.items, parser->label.count);
    return graph_make_atom(maker, TERM_WHOLE, parser->label.items, parser->label.count);
}

static enum level level_at(const struct parser *parser)
{
    if (at(parser, "=>"))
        return LEVEL_IMPLIES;
    return at(parser, "||") ? LEVEL_OR : at(parser, "&&") ? LEVEL_AND : LEVEL_NONE;
}

static uint32_t parse_unary(struct parser *parser, enum level around);

/* Takes the operators of level `loosest` and tighter that follow `left`. */
static uint32_t parse_rest(struct parser *parser, uint32_t left, enum level loosest)
{
    for (enum level level = level_at(parser); level >= loosest && descend(parser); level = level_at(parser)) {
        size_t where = place(parser);
        advance(parser);
        if (level == LEVEL_IMPLIES)
            left = graph_syntax_add(&parser->syntax, SYNTAX_NOT, left, 0, where);

        uint32_t right = parse_rest(parser, parse_unary(parser, level), level == LEVEL_IMPLIES ? level : level + 1);
        left = graph_syntax_add(&parser->syntax, level == LEVEL_AND ? SYNTAX_AND : SYNTAX_OR, left, right, where);
        parser->depth--;
    }
    return left;
}

static uint32_t parse_boolean(struct parser *parser, enum level loosest)
{
    return parse_rest(parser, parse_unary(parser, loosest), loosest);
}

/* A `+` is a choice if an operand follows it. */
static bool at_postfix(const struct parser *parser)
{
    if (!at(parser, "+"))
        return at(parser, "*");

    struct parser ahead = *parser;
    advance(&ahead);
    return ahead.length == 0 || strchr("*+.)]>", *ahead.token);
}

static uint32_t parse_repetition(struct parser *parser)
{
    uint32_t item = parse_boolean(parser, LEVEL_IMPLIES);
    for (; at_postfix(parser); advance(parser))
        item = graph_syntax_add(&parser->syntax, at(parser, "*") ? SYNTAX_STAR : SYNTAX_PLUS, item, 0, place(parser));
    return item;
}

static uint32_t parse_regular(struct parser *parser, enum graph_syntax_kind kind)
{
    uint32_t left = GRAPH_NONE;
    do {
        size_t where = place(parser);
        uint32_t right = kind == SYNTAX_CHOICE ? parse_regular(parser, SYNTAX_SEQUENCE) : parse_repetition(parser);
        left = left == GRAPH_NONE ? right : graph_syntax_add(&parser->syntax, kind, left, right, where);
    } while (accept(parser, kind == SYNTAX_CHOICE ? "+" : "."));
    return left;
}

static bool occurs_since(const struct graph_syntax *syntax, size_t first, uint32_t fixpoint)
{
    for (size_t i = first; i < syntax->items.count; i++)
        if (syntax->items.items[i].kind == SYNTAX_VARIABLE && syntax->items.items[i].left == fixpoint)
            return true;
    return false;
}

/* By mCRL2's manual the body goes as far as it can, but its tools end it at an operator that is looser than the one
 * around the fixpoint. Only a later use of the variable tells which was meant. */
static uint32_t parse_fixpoint(struct parser *parser, enum level around)
{
    struct graph_syntax *syntax = &parser->syntax;
    enum graph_syntax_kind kind = at(parser, "mu") ? SYNTAX_LEAST : SYNTAX_GREATEST;
    size_t where = place(parser);
    advance(parser);
    if (!at_name(parser) || at(parser, "true") || at(parser, "false"))
        return expected(parser, "the name of a variable");

    const char *name = parser->token;
    size_t length = parser->length;
    bool shadows = graph_syntax_variable(syntax, name, length, where) != GRAPH_NONE;
    advance(parser);
    if (at(parser, "("))
        return refuse(parser, parser->token, "a fixpoint with parameters needs data, which is not supported");
    expect(parser, "`.`");

    graph_syntax_open(syntax, kind, name, length, where);
    uint32_t body = parse_boolean(parser, around);
    const char *disputed = level_at(parser) == LEVEL_NONE ? NULL : parser->token;
    size_t first = syntax->items.count;
    uint32_t fixpoint = graph_syntax_close(syntax, parse_rest(parser, body, LEVEL_IMPLIES));
    if (disputed && (shadows || !occurs_since(syntax, first, fixpoint)))
        return refuse(parser, disputed,
                      "mCRL2's tools end the fixpoint before this operator, but its manual does not; "
                      "write mu X. (A && B) or (mu X. A) && B");
    return fixpoint;
}

static uint32_t parse_variable(struct parser *parser)
{
    const char *name = parser->token;
    if (at_number(parser) || at(parser, "-"))
        return refuse(parser, name, "a quantitative formula needs data, which is not supported");
    if (!at_name(parser))
        return expected(parser, "a formula");

    uint32_t variable = graph_syntax_variable(&parser->syntax, name, parser->length, place(parser));
    if (variable == GRAPH_NONE)
        return refuse(parser, name, "no mu or nu binds this variable; an action stands in a modality, as in <a>true");
    advance(parser);
    if (at(parser, "("))
        return refuse(parser, parser->token, "a variable with arguments needs data, which is not supported");
    return variable;
}

static uint32_t parse_modality(struct parser *parser)
{
    bool box = at(parser, "[");
    size_t where = place(parser);
    advance(parser);

    parser->in_action = true;
    uint32_t regular = parse_regular(parser, SYNTAX_CHOICE);
    parser->in_action = false;
    expect(parser, box ? "`]`" : "`>`");
    uint32_t operand = parse_unary(parser, LEVEL_UNARY);
    return graph_syntax_add(&parser->syntax, box ? SYNTAX_BOX : SYNTAX_DIAMOND, regular, operand, where);
}

static uint32_t parse_operand(struct parser *parser, enum level around)
{
    size_t where = place(parser);
    if (accept(parser, "true"))
        return SYNTAX_TRUE;
    if (accept(parser, "false"))
        return SYNTAX_FALSE;
    if (accept(parser, "!"))
        return graph_syntax_add(&parser->syntax, SYNTAX_NOT, parse_unary(parser, LEVEL_UNARY), 0, where);
    if (accept(parser, "(")) {
        uint32_t item = parser->in_action ? parse_regular(parser, SYNTAX_CHOICE) : parse_boolean(parser, LEVEL_IMPLIES);
        expect(parser, "`)`");
        return item;
    }

    if (parser->in_action)
        return graph_syntax_add(&parser->syntax, SYNTAX_ACTION, parse_multi_action(parser), 0, where);
    if (at(parser, "[") || at(parser, "<"))
        return parse_modality(parser);
    return at(parser, "mu") || at(parser, "nu") ? parse_fixpoint(parser, around) : parse_variable(parser);
}

/* `around` is the level of the operator whose operand this starts. */
static uint32_t parse_unary(struct parser *parser, enum level around)
{
    if (!descend(parser))
        return 0;
    uint32_t item = parse_operand(parser, around);
    parser->depth--;
    return item;
}

/* Sorts and actions need no declaration here, so theirs say nothing. */
static bool skip_declarations(struct parser *parser)
{
    if (!at(parser, "sort") && !at(parser, "act"))
        return false;
    while (parser->length > 0 && !at(parser, "form") && !construct_at(parser))
        advance(parser);
    return true;
}

static uint32_t parse_file(struct parser *parser)
{
    advance(parser);
    if (skip_declarations(parser) && !at(parser, "form"))
        return expected(parser, "`form`");

    bool is_specification = accept(parser, "form");
    uint32_t root = parse_boolean(parser, LEVEL_IMPLIES);
    if (at(parser, "+") || at(parser, "*"))
        return refuse(parser, parser->token, "a quantitative formula needs data, which is not supported");
    if (is_specification) {
        expect(parser, "`;`");
        skip_declarations(parser);
    }
    return parser->length == 0 ? root : expected(parser, "the end of the formula");
}

enum graph_status graph_parse_mcf(struct graph_context *context, const struct graph_formula_text *source,
                                  struct graph_formula **result)
{
    struct parser parser = {.scanner = {.context = context, .file = source->file, .text = source->text},
                            .token = source->start,
                            .end = source->end};
    enum graph_status status = graph_syntax_init(context, &parser.syntax);
    if (status == GRAPH_OK)
        status = graph_syntax_finish(&parser.syntax, parse_file(&parser), result);

    /* The two constants have no place of their own. */
    const char *fault = source->text + parser.syntax.fault_place;
    if (parser.syntax.complaint)
        graph_point_at(&parser.scanner, fault < source->start ? source->start : fault, "%s", parser.syntax.complaint);
    graph_syntax_release(&parser.syntax);
    graph_free(parser.label.items);
    return status;
}
