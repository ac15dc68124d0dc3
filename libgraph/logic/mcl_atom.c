/* The ways to name actions in MCL: tau, PUT, "PUT !1", 'PUT !.*' and {PUT ?any}. */
#include "logic/mcl_parser.h"

#include "logic/offers.h"
#include "lts/pattern_regex.h"

static enum graph_status append(struct graph_mcl_parser *parser, const char *text, size_t length)
{
    if (parser->text.count + length > GRAPH_MAX_LABEL_LENGTH)
        return graph_mcl_fail(&parser->input, GRAPH_TOO_LARGE, parser->token, "an action has at most %d bytes",
                              GRAPH_MAX_LABEL_LENGTH);
    return graph_text_append(parser->input.context, &parser->text, text, length);
}

static enum graph_status append_text(struct graph_mcl_parser *parser, const char *text)
{
    return append(parser, text, strlen(text));
}

static enum graph_status take_token(struct graph_mcl_parser *parser)
{
    GRAPH_TRY(append(parser, parser->token->start, parser->token->length));
    parser->token++;
    return GRAPH_OK;
}

static bool is_quoted(const struct graph_mcl_token *token)
{
    return token->kind == MCL_STRING || token->kind == MCL_REGEXP;
}

/* A string stands for itself in a regular expression too. */
static enum graph_status take_quoted(struct graph_mcl_parser *parser, bool in_regexp)
{
    const struct graph_mcl_token *token = parser->token;
    if (!is_quoted(token))
        return graph_mcl_expected(&parser->input, token, "a string or a regular expression");

    const char *end = token->start + token->length - 1;
    for (const char *byte = token->start + 1; byte < end; byte++) {
        byte += *byte == '\\' && byte + 1 < end && byte[1] == *token->start;
        if (in_regexp && token->kind == MCL_STRING && strchr(GRAPH_BASIC_SPECIALS, *byte))
            GRAPH_TRY(append_text(parser, "\\"));
        GRAPH_TRY(append(parser, byte, 1));
    }
    parser->token++;
    return GRAPH_OK;
}

static enum graph_status read_concatenation(struct graph_mcl_parser *parser, enum graph_term_kind *kind)
{
    struct graph_context *context = parser->input.context;
    const struct graph_mcl_token *first = parser->token;
    const struct graph_mcl_token *part = first;
    while (part->kind == MCL_STRING && graph_mcl_is(part + 1, "#"))
        part += 2;
    *kind = part->kind == MCL_REGEXP ? TERM_REGEXP : TERM_LABEL;

    do
        GRAPH_TRY(take_quoted(parser, *kind == TERM_REGEXP));
    while (graph_mcl_accept(parser, "#"));
    if (*kind == TERM_LABEL)
        return graph_label_sort_parts(context, parser->text.items, parser->text.count);

    regex_t *regex = NULL;
    enum graph_status status = graph_regex_new(context, parser->text.items, false, &regex);
    if (status != GRAPH_OK)
        return graph_mcl_fail(&parser->input, status, first, "%s", graph_message(context));
    graph_regex_free(regex);
    return GRAPH_OK;
}

/* Says why the present token cannot stand among offers. */
static enum graph_status refuse_offer(const struct graph_mcl_parser *parser, const char *expected)
{
    static const char *const operators[] = {"(", "+",   "-",   "*",  "/",   "%",   "^",  "<",   ">",       "=",
                                            "#", "div", "mod", "of", "not", "and", "or", "xor", "implies", "equ"};
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (graph_mcl_is(parser->token, operators[i]))
            return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, parser->token,
                                  "an expression in an offer is not supported: Hone reads MCL without data");
    return graph_mcl_expected(&parser->input, parser->token, expected);
}

static enum graph_status take_constant(struct graph_mcl_parser *parser)
{
    if (graph_mcl_is(parser->token, "-") && parser->token[1].kind == MCL_NUMBER)
        GRAPH_TRY(take_token(parser));

    const struct graph_mcl_token *token = parser->token;
    bool word = token->kind == MCL_WORD && !graph_mcl_is(token, "not") && !graph_mcl_is(token, "any");
    bool character = token->kind == MCL_REGEXP && token->length == strlen("'c'");
    if (word || character || token->kind == MCL_NUMBER || token->kind == MCL_STRING)
        return take_token(parser);
    return refuse_offer(parser, "a constant");
}

/* What follows `?`. */
static enum graph_status take_pattern(struct graph_mcl_parser *parser)
{
    size_t start = parser->text.count;
    bool any = false;
    do {
        GRAPH_TRY(append_text(parser, parser->text.count == start ? "!" : "|"));
        if (graph_mcl_accept(parser, "any"))
            any = true;
        else
            GRAPH_TRY(take_constant(parser));
    } while (graph_mcl_accept(parser, "|"));

    if (!any)
        return GRAPH_OK;
    parser->text.count = start;
    return append_text(parser, GRAPH_ANY_OFFER);
}

static enum graph_status take_offer(struct graph_mcl_parser *parser, bool first)
{
    if (graph_mcl_accept(parser, "?"))
        return take_pattern(parser);

    GRAPH_TRY(append_text(parser, "!"));
    if (graph_mcl_accept(parser, "!"))
        return take_constant(parser);
    if (!first)
        return refuse_offer(parser, "`!`, `?`, `...` or `}`");
    if (graph_mcl_accept(parser, "tau"))
        return append_text(parser, GRAPH_MCL_TAU);
    return parser->token->kind == MCL_WORD ? take_token(parser) : refuse_offer(parser, "a gate, `!`, `?` or `...`");
}

/* Writes the pattern as offers.h has it. */
static enum graph_status read_offers(struct graph_mcl_parser *parser)
{
    bool first = true;
    bool has_gap = false;
    GRAPH_TRY(take_token(parser));
    do {
        if (!first || has_gap)
            GRAPH_TRY(append_text(parser, " "));
        bool gap = graph_mcl_is(parser->token, GRAPH_ANY_OFFERS);
        if (gap && has_gap)
            return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, parser->token, "an action has at most one `...`");

        GRAPH_TRY(gap ? take_token(parser) : take_offer(parser, first));
        has_gap |= gap;
        first &= gap;
    } while (!graph_mcl_is(parser->token, "}"));
    return take_token(parser);
}

/* A keyword of the data part is a gate where nothing can belong to it, as in <loop>true. */
static bool is_gate(const struct graph_mcl_token *token)
{
    if (!graph_mcl_is_name(token))
        return false;
    return !graph_mcl_data_construct(token) || (token[1].kind == MCL_SYMBOL && strchr(">]).|*+?", *token[1].start));
}

static enum graph_status read_text(struct graph_mcl_parser *parser, enum graph_term_kind *kind)
{
    const struct graph_mcl_token *token = parser->token;
    if (is_quoted(token))
        return read_concatenation(parser, kind);
    if (graph_mcl_is(token, "{")) {
        *kind = TERM_OFFERS;
        return read_offers(parser);
    }
    if (graph_mcl_accept(parser, "tau"))
        return append_text(parser, GRAPH_MCL_TAU);

    if (!is_gate(token))
        return graph_mcl_expected(&parser->input, token, "an action");
    if (graph_mcl_is(token + 1, "(") || graph_mcl_is(token + 1, "!"))
        return graph_mcl_fail(&parser->input, GRAPH_BAD_INPUT, token,
                              "no macro %.*s is defined here, and a label with offers needs its quotes",
                              graph_mcl_shown(token), token->start);
    return take_token(parser);
}

enum graph_status graph_mcl_parse_atom(struct graph_mcl_parser *parser, uint32_t *term)
{
    struct graph_maker *maker = &parser->syntax.maker;
    enum graph_term_kind kind = TERM_LABEL;
    parser->text.count = 0;
    GRAPH_TRY(append_text(parser, ""));
    GRAPH_TRY(read_text(parser, &kind));

    if (kind == TERM_LABEL && strcmp(parser->text.items, GRAPH_MCL_TAU) == 0)
        *term = graph_make_term(maker, TERM_TAU, 0, 0);
    else
        *term = graph_make_atom(maker, kind, parser->text.items, parser->text.count);
    return maker->status;
}
