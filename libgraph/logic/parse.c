/* One grammar for CTL and LTL, by precedence climbing. The parser notes where it first met an operator of each logic,
 * which settles the logic or shows where the two were mixed. Only the first fault is reported. */
#include "logic/parse.h"

#include <string.h>

#define CHAIN_LEVELS 64

/* Binary operators, loosest first. */
enum binding {
    BINDS_NOT_AT_ALL,
    BINDS_IFF,
    BINDS_IMPLIES,
    BINDS_OR,
    BINDS_AND,
    BINDS_UNTIL,
    BINDS_UNARY,
};

struct parser {
    struct graph_scanner *scanner;
    struct graph_maker maker;
    unsigned depth;
    size_t ltl_operators;
    bool in_action;     /* inside a modality, where no word is a temporal operator */
    bool in_quantifier; /* directly inside A(...) or E(...), whose until binds loosest */
    const char *first_ctl;
    const char *first_ltl;
    const char *first_atom; /* outside the modalities */
};

static bool failed(const struct parser *parser)
{
    return parser->maker.status != GRAPH_OK;
}

static uint32_t fail_at(struct parser *parser, const char *place, const char *complaint)
{
    if (!failed(parser))
        parser->maker.status = graph_fail_at(parser->scanner, GRAPH_BAD_INPUT, place, "%s", complaint);
    return 0;
}

static uint32_t fail_expected(struct parser *parser, const char *what)
{
    if (!failed(parser))
        parser->maker.status = graph_fail_expected(parser->scanner, what);
    return 0;
}

static void check_limit(struct parser *parser, size_t count, int limit, const char *what)
{
    if (count > (size_t)limit && !failed(parser))
        parser->maker.status = graph_fail_at(parser->scanner, GRAPH_TOO_LARGE, parser->scanner->previous_end,
                                             "a formula has at most %d %s", limit, what);
}

static uint32_t make(struct parser *parser, enum graph_term_kind kind, uint32_t left, uint32_t right)
{
    uint32_t term = graph_make_term(&parser->maker, kind, left, right);
    check_limit(parser, graph_term(parser->maker.formula, term)->height, GRAPH_MAX_NESTING, "levels of nesting");
    check_limit(parser, term, GRAPH_MAX_TERMS, "different subformulas");
    return term;
}

static void note(const struct parser *parser, const char **first)
{
    if (!*first)
        *first = parser->scanner->token.start;
}

static void note_ltl(struct parser *parser)
{
    note(parser, &parser->first_ltl);
    check_limit(parser, ++parser->ltl_operators, GRAPH_MAX_LTL_OPERATORS, "temporal operators of LTL");
}

/* The term that the present token makes if it is U, W or R, and otherwise TERM_TRUE. */
static enum graph_term_kind until_kind(const struct graph_token *token)
{
    if (token->kind != TOKEN_WORD || token->end != token->start + 1)
        return TERM_TRUE;
    if (*token->start == 'W')
        return TERM_WEAK_UNTIL;
    if (*token->start == 'R')
        return TERM_RELEASE;
    return *token->start == 'U' ? TERM_UNTIL : TERM_TRUE;
}

static enum binding binding(const struct parser *parser)
{
    const struct graph_scanner *scanner = parser->scanner;
    enum graph_token_kind kind = scanner->token.kind;
    if (failed(parser))
        return BINDS_NOT_AT_ALL;
    if (kind == TOKEN_IFF || graph_scanner_at(scanner, "iff"))
        return BINDS_IFF;
    if (kind == TOKEN_IMPLIES || graph_scanner_at(scanner, "implies"))
        return BINDS_IMPLIES;
    if (kind == TOKEN_OR || graph_scanner_at(scanner, "or"))
        return BINDS_OR;
    if (kind == TOKEN_AND || graph_scanner_at(scanner, "and"))
        return BINDS_AND;
    if (until_kind(&scanner->token) != TERM_TRUE && !parser->in_action && !parser->in_quantifier)
        return BINDS_UNTIL;
    return BINDS_NOT_AT_ALL;
}

/* The first letter of a run of unary temporal operators, such as G, GF, AGEF or [], and otherwise 0. */
static char temporal_letter(const struct graph_token *token)
{
    if (token->kind == TOKEN_ALWAYS || token->kind == TOKEN_EVENTUALLY)
        return token->kind == TOKEN_ALWAYS ? 'G' : 'F';
    if (token->kind != TOKEN_WORD)
        return 0;

    for (const char *letter = token->start; letter < token->end; letter++) {
        letter += *letter == 'A' || *letter == 'E';
        if (letter == token->end || !strchr("GFX", *letter))
            return 0;
    }
    return *token->start;
}

static bool at_path_letter(const struct graph_token *token)
{
    char letter = temporal_letter(token);
    return letter == 'G' || letter == 'F' || letter == 'X';
}

static bool at_bracket(const struct graph_token *token)
{
    return token->kind == TOKEN_OPEN && *token->start != '<';
}

/* A lone A or E is an action, unless a path formula follows. */
static bool at_quantifier(const struct graph_scanner *scanner)
{
    const struct graph_token *token = &scanner->token;
    if (token->kind != TOKEN_WORD || (*token->start != 'A' && *token->start != 'E'))
        return false;
    if (token->end > token->start + 1)
        return temporal_letter(token) != 0;

    struct graph_scanner ahead = *scanner;
    graph_scan(&ahead);
    return at_bracket(&ahead.token) || at_path_letter(&ahead.token);
}

static void take_letter(struct graph_scanner *scanner)
{
    graph_scan_from(scanner, scanner->token.kind == TOKEN_WORD ? scanner->token.start + 1 : scanner->token.end);
}

static uint32_t parse(struct parser *parser, enum binding loosest);

static uint32_t parse_nested(struct parser *parser, enum binding loosest)
{
    check_limit(parser, ++parser->depth, GRAPH_MAX_NESTING, "levels of nesting");
    uint32_t term = parse(parser, loosest);
    parser->depth--;
    return term;
}

/* G, F or X and its operand. */
static uint32_t parse_unary_path(struct parser *parser)
{
    const char *place = parser->scanner->token.start;
    char letter = temporal_letter(&parser->scanner->token);
    take_letter(parser->scanner);
    if (parser->scanner->token.kind == TOKEN_CLOSE || parser->scanner->token.kind == TOKEN_IMPLIES)
        return fail_at(parser, place, "this operator lacks its operand; if it is the name of an action, quote it");

    uint32_t operand = parse_nested(parser, BINDS_UNARY);
    if (letter == 'X')
        return make(parser, TERM_NEXT, operand, 0);
    return letter == 'F' ? make(parser, TERM_UNTIL, TERM_TRUE, operand)
                         : make(parser, TERM_RELEASE, TERM_FALSE, operand);
}

static uint32_t parse_binary_path(struct parser *parser)
{
    uint32_t left = parse_nested(parser, BINDS_IFF);
    enum graph_term_kind kind = until_kind(&parser->scanner->token);
    if (kind == TERM_TRUE)
        return fail_expected(parser, "U, W or R");

    graph_scan(parser->scanner);
    return make(parser, kind, left, parse_nested(parser, BINDS_IFF));
}

/* Reads from an opening bracket through its partner. */
static uint32_t parse_enclosed(struct parser *parser, bool is_path)
{
    const struct graph_token *token = &parser->scanner->token;
    const char *closer = *token->start == '(' ? "`)`" : *token->start == '[' ? "`]`" : "`>`";
    bool in_quantifier = parser->in_quantifier;
    graph_scan(parser->scanner);

    uint32_t term = 0;
    parser->in_quantifier = is_path;
    if (is_path)
        term = at_path_letter(token) ? parse_unary_path(parser) : parse_binary_path(parser);
    else
        term = parse_nested(parser, BINDS_IFF);
    parser->in_quantifier = in_quantifier;

    if (failed(parser) || *token->start != closer[1])
        return fail_expected(parser, closer);
    graph_scan(parser->scanner);
    return term;
}

static uint32_t parse_quantifier(struct parser *parser)
{
    bool all = *parser->scanner->token.start == 'A';
    note(parser, &parser->first_ctl);
    take_letter(parser->scanner);

    uint32_t path = at_bracket(&parser->scanner->token) ? parse_enclosed(parser, true) : parse_unary_path(parser);
    const struct graph_term *term = graph_term(parser->maker.formula, path);
    if (term->kind == TERM_NEXT)
        return make(parser, all ? TERM_BOX : TERM_DIAMOND, term->left, TERM_TRUE);
    return make(parser, all ? TERM_ALL : TERM_SOME, path, 0);
}

static uint32_t parse_modality(struct parser *parser)
{
    enum graph_term_kind kind = *parser->scanner->token.start == '[' ? TERM_BOX : TERM_DIAMOND;
    note(parser, &parser->first_ctl);

    parser->in_action = true;
    uint32_t action = parse_enclosed(parser, false);
    parser->in_action = false;
    return make(parser, kind, parse_nested(parser, BINDS_UNARY), action);
}

static uint32_t parse_unary(struct parser *parser)
{
    struct graph_scanner *scanner = parser->scanner;
    const struct graph_token *token = &scanner->token;
    if (token->kind == TOKEN_NOT || graph_scanner_at(scanner, "not")) {
        graph_scan(scanner);
        return make(parser, TERM_NOT, parse_nested(parser, BINDS_UNARY), 0);
    }
    if (graph_scanner_at(scanner, "true") || graph_scanner_at(scanner, "false")) {
        uint32_t term = graph_scanner_at(scanner, "true") ? TERM_TRUE : TERM_FALSE;
        graph_scan(scanner);
        return term;
    }
    if (*token->start == '(')
        return parse_enclosed(parser, false);

    if (!parser->in_action) {
        if (token->kind == TOKEN_OPEN)
            return parse_modality(parser);
        if (at_quantifier(scanner))
            return parse_quantifier(parser);
        if (at_path_letter(token)) {
            note_ltl(parser);
            return parse_unary_path(parser);
        }
        note(parser, &parser->first_atom);
    }

    if (token->kind != TOKEN_WORD && token->kind != TOKEN_QUOTED)
        return fail_expected(parser, parser->in_action ? "an action" : "a formula");
    return graph_parse_atom(scanner, &parser->maker);
}

/* A run of `and` or of `or` becomes a balanced tree, so that its length is no nesting. As in a binary counter,
 * `trees` holds one tree for each set bit of `count`. */
static uint32_t parse_chain(struct parser *parser, enum binding level, uint32_t first)
{
    enum graph_term_kind kind = level == BINDS_AND ? TERM_AND : TERM_OR;
    uint32_t trees[CHAIN_LEVELS] = {first};
    size_t top = 0;
    for (uint64_t count = 2; binding(parser) == level; count++) {
        graph_scan(parser->scanner);
        trees[++top] = parse_nested(parser, level + 1);
        for (uint64_t carry = count; carry % 2 == 0; carry /= 2, top--)
            trees[top - 1] = make(parser, kind, trees[top - 1], trees[top]);
    }

    for (; top > 0; top--)
        trees[top - 1] = make(parser, kind, trees[top - 1], trees[top]);
    return trees[0];
}

static uint32_t parse(struct parser *parser, enum binding loosest)
{
    uint32_t left = failed(parser) ? 0 : parse_unary(parser);
    for (enum binding level = binding(parser); level >= loosest; level = binding(parser)) {
        if (level == BINDS_AND || level == BINDS_OR) {
            left = parse_chain(parser, level, left);
            continue;
        }

        enum graph_term_kind kind = level == BINDS_IFF ? TERM_IFF : TERM_OR;
        if (level == BINDS_IMPLIES)
            left = make(parser, TERM_NOT, left, 0);
        if (level == BINDS_UNTIL) {
            kind = until_kind(&parser->scanner->token);
            note_ltl(parser);
        }
        graph_scan(parser->scanner);
        left = make(parser, kind, left, parse_nested(parser, level));
    }
    return left;
}

static enum graph_logic settle_logic(struct parser *parser, enum graph_logic logic)
{
    if (logic == GRAPH_LOGIC_AUTO)
        logic = parser->first_ctl || !(parser->first_ltl || parser->first_atom) ? GRAPH_LOGIC_CTL : GRAPH_LOGIC_LTL;

    if (logic == GRAPH_LOGIC_LTL && parser->first_ctl)
        fail_at(parser, parser->first_ctl, "this is CTL, but --logic or the file's extension asks for LTL");
    if (logic == GRAPH_LOGIC_CTL && parser->first_ltl)
        fail_at(parser, parser->first_ltl, "in CTL, this operator needs its own A or E, as in AG p or E(p U q)");
    if (logic == GRAPH_LOGIC_CTL && parser->first_atom)
        fail_at(parser, parser->first_atom,
                "in CTL, an action stands in a modality: <a>true says that a is possible, and [a]p that p follows it");
    return logic;
}

uint32_t graph_parse_action(struct graph_scanner *scanner, struct graph_maker *maker)
{
    struct parser parser = {.scanner = scanner, .maker = *maker, .in_action = true};
    uint32_t term = parse(&parser, BINDS_IFF);
    *maker = parser.maker;
    return term;
}

static enum graph_status add_fairness(struct parser *parser, struct graph_setting *setting, enum graph_logic logic,
                                      const char *start)
{
    struct graph_scanner *scanner = parser->scanner;
    bool assumes = graph_scanner_at(scanner, "assuming");
    if ((assumes || setting->assumes) && logic != GRAPH_LOGIC_LTL)
        return graph_refuse_fairness(scanner, setting, start);
    if (assumes && (setting->heading || setting->by_lines) && scanner->token.start[-1] == '\n')
        fail_at(parser, scanner->token.start,
                "indent this if it is for the property above, or put it first if it is for the whole file");

    struct graph_scanner top = setting->top;
    top.context = scanner->context;
    if (setting->assumes)
        graph_parse_fairness(&top, setting, &parser->maker);
    if (assumes)
        graph_parse_fairness(scanner, setting, &parser->maker);
    return parser->maker.status;
}

enum graph_status graph_parse_formula(struct graph_scanner *scanner, struct graph_setting *setting,
                                      enum graph_logic *logic, struct graph_formula **result)
{
    const char *start = scanner->token.start;
    struct parser parser = {.scanner = scanner};
    enum graph_status status = graph_maker_init(scanner->context, &parser.maker);
    if (status == GRAPH_OK) {
        uint32_t term = parse(&parser, BINDS_IFF);
        if (*logic == GRAPH_LOGIC_AUTO && !parser.first_ctl &&
            (setting->assumes || graph_scanner_at(scanner, "assuming")))
            *logic = GRAPH_LOGIC_LTL;
        *logic = settle_logic(&parser, *logic);
        status = failed(&parser) ? parser.maker.status : graph_lower(&parser.maker, term, *logic);
    }
    if (status == GRAPH_OK)
        status = add_fairness(&parser, setting, *logic, start);

    if (status == GRAPH_OK) {
        *result = parser.maker.formula;
        parser.maker.formula = NULL;
    }
    graph_maker_release(&parser.maker);
    return status;
}
