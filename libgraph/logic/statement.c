/* Without a stated logic, what is CTL or LTL is read as that. Anything else that has the signs of a fixpoint logic is
 * read as both MCL and mCRL2's logic, and is accepted if it has just one meaning. */
#include "logic/statement.h"

#include "logic/outline.h"

#include <string.h>

struct signs {
    bool fixpoint; /* of either dialect */
    bool temporal; /* of CTL or LTL */
    bool mcl;
    bool mcf;
};

/* A formula of a dialect, from the scanner's token. */
struct passage {
    const struct graph_scanner *scanner;
    const struct graph_setting *setting;
    const char *end;
};

static bool at_any(const struct graph_outline *outline, const char *const *words)
{
    while (*words && !graph_outline_at(outline, *words))
        words++;
    return *words != NULL;
}

static struct signs find_signs(const char *start, const char *end)
{
    static const char *const fixpoint[] = {"*", "+", ".", "@", "{", "mu", "nu", "equ", "xor", "form", NULL};
    static const char *const temporal[] = {"G", "F", "U", "GF", "FG", "AG", "AF", "AX", "EG", "EF", "EX", NULL};
    static const char *const mcl[] = {"@", "{", "not", "and", "or", "implies", "equ", "xor", "nil", NULL};
    static const char *const mcf[] = {"&", "=", "!", "form", "forall", "exists", "val", NULL};

    struct signs signs = {0};
    for (struct graph_outline outline = {.end = start}; outline.end < end && graph_outline_next(&outline);) {
        const char *place = outline.start;
        signs.fixpoint |= at_any(&outline, fixpoint) || !strncmp(place, "<<", 2) || !strncmp(place, "[[", 2) ||
                          !strncmp(place, "-|", 2) || (*place == '?' && place[1] && strchr(">]", place[1]));
        signs.temporal |= at_any(&outline, temporal) || !strncmp(place, "->", 2);
        signs.mcl |= at_any(&outline, mcl) || outline.piece == PIECE_QUOTED;
        signs.mcf |= at_any(&outline, mcf) || !strncmp(place, "||", 2);
    }
    return signs;
}

/* Takes `text`, which is NULL if there was no memory for it, and reads it from `offset` on. */
static enum graph_status parse_copy(const struct graph_scanner *scanner, enum graph_logic logic, char *text,
                                    size_t offset, struct graph_formula **result)
{
    if (!text)
        return GRAPH_OUT_OF_MEMORY;

    graph_blank_comments(text + offset);
    struct graph_formula_text source = {scanner->file, text, text + offset, text + strlen(text)};
    enum graph_status status = graph_parse_dialect(scanner->context, logic, &source, result);
    graph_free(text);
    return status;
}

/* Costs nothing for the rest of the file, but a message has the wrong line. */
static enum graph_status try_dialect(const struct passage *passage, enum graph_logic logic,
                                     struct graph_formula **result)
{
    const struct graph_setting *setting = passage->setting;
    const char *start = passage->scanner->token.start;
    bool defines = setting->definitions_end && logic == GRAPH_LOGIC_MCL;
    const char *top = defines ? setting->top.token.start : "";
    size_t top_length = defines ? (size_t)(setting->definitions_end - top) : 0;
    size_t length = (size_t)(passage->end - start);

    char *text = NULL;
    GRAPH_TRY(GRAPH_NEW(passage->scanner->context, text, top_length + length + 2));
    memcpy(text, top, top_length);
    text[top_length] = ' ';
    memcpy(text + top_length + 1, start, length);
    return parse_copy(passage->scanner, logic, text, 0, result);
}

/* After a failure it reads the formula again in its place, for the sake of the message. */
static enum graph_status read_dialect(const struct passage *passage, enum graph_logic logic,
                                      struct graph_formula **result)
{
    const struct graph_scanner *scanner = passage->scanner;
    const struct graph_setting *setting = passage->setting;
    enum graph_status status = try_dialect(passage, logic, result);
    if ((status != GRAPH_BAD_INPUT && status != GRAPH_TOO_LARGE) || scanner->is_excerpt)
        return status;

    char *text = graph_copy_text(scanner->context, scanner->text, (size_t)(passage->end - scanner->text));
    size_t offset = (size_t)(scanner->token.start - scanner->text);
    if (text && setting->definitions_end && logic == GRAPH_LOGIC_MCL) {
        for (size_t i = (size_t)(setting->definitions_end - setting->top.text); i < offset; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
        offset = (size_t)(setting->top.token.start - setting->top.text);
    }
    return parse_copy(scanner, logic, text, offset, result);
}

/* The only action that both dialects can spell is a bare name, which is a whole label to both. */
static enum graph_term_kind meaning(const struct graph_term *term)
{
    return term->kind == TERM_WHOLE ? TERM_LABEL : term->kind;
}

static bool same_term(const struct graph_formula *one, uint32_t first, const struct graph_formula *other,
                      uint32_t second)
{
    const struct graph_term *left = graph_term(one, first);
    const struct graph_term *right = graph_term(other, second);
    if (meaning(left) != meaning(right) || left->kind <= TERM_TAU)
        return left->kind == right->kind;
    if (left->kind < TERM_NOT)
        return !strcmp(graph_interner_key(&one->texts, left->left), graph_interner_key(&other->texts, right->left));
    return same_term(one, left->left, other, right->left) && same_term(one, left->right, other, right->right);
}

static bool same_formula(const struct graph_formula *one, const struct graph_formula *other)
{
    bool same = one->root == other->root && one->nodes.count == other->nodes.count &&
                one->actions.count == other->actions.count &&
                !memcmp(one->nodes.items, other->nodes.items, one->nodes.count * sizeof *one->nodes.items);
    for (size_t i = 0; same && i < one->actions.count; i++)
        same = same_term(one, one->actions.items[i], other, other->actions.items[i]);
    return same;
}

/* Gives the property this reading too, if there is one. Fails if it has another already. */
static enum graph_status add_reading(const struct passage *passage, enum graph_logic logic,
                                     struct graph_property *property)
{
    struct graph_formula *formula = NULL;
    enum graph_status status = try_dialect(passage, logic, &formula);
    if (status == GRAPH_TOO_LARGE)
        return read_dialect(passage, logic, &formula);
    if (status != GRAPH_OK)
        return status == GRAPH_BAD_INPUT ? GRAPH_OK : status;

    /* What both LTL and MCL accept is made of calls of macros. */
    if (!property->formula || property->logic == GRAPH_LOGIC_LTL) {
        graph_formula_free(property->formula);
        property->formula = formula;
        property->logic = logic;
        return GRAPH_OK;
    }

    bool same = same_formula(property->formula, formula);
    graph_formula_free(formula);
    if (same)
        return GRAPH_OK;

    const char *one = graph_logic_names[property->logic];
    const char *other = graph_logic_names[logic];
    return graph_fail_at(
        passage->scanner, GRAPH_BAD_INPUT, passage->scanner->token.start,
        "this may mean one thing in %s and another in %s; put `%s:` or `%s:` before it, or use --logic", one, other,
        one, other);
}

/* Reads CTL or LTL, and fails unless the property may end there. */
static enum graph_status read_temporal(struct graph_scanner *scanner, struct graph_setting *setting,
                                       struct graph_property *property)
{
    GRAPH_TRY(graph_parse_formula(scanner, setting, &property->logic, &property->formula));
    const struct graph_token *token = &scanner->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER ||
        graph_scanner_at(scanner, "expect") || (token->starts_line && setting->by_lines))
        return GRAPH_OK;

    graph_formula_free(property->formula);
    property->formula = NULL;
    return graph_fail_expected(
        scanner, token->starts_line && setting->heading ? setting->heading : "an operator, or the end of the formula");
}

static enum graph_status finish_dialect(struct graph_scanner *scanner, const struct passage *passage)
{
    graph_scan_from(scanner, passage->end);
    if (!passage->setting->assumes && !graph_scanner_at(scanner, "assuming"))
        return GRAPH_OK;
    return graph_refuse_fairness(scanner, passage->setting, passage->scanner->token.start);
}

static enum graph_status read_any(struct graph_scanner *scanner, struct graph_setting *setting,
                                  struct graph_property *property)
{
    const struct graph_scanner first = *scanner;
    enum graph_status status = read_temporal(scanner, setting, property);
    bool defines = setting->definitions_end != NULL;
    if (status != GRAPH_BAD_INPUT && (status != GRAPH_OK || !defines))
        return status;

    struct passage passage = {&first, setting, graph_formula_end(first.token.start, true)};
    struct signs signs = find_signs(first.token.start, passage.end);
    if (!signs.fixpoint && !defines)
        return status;

    GRAPH_TRY(add_reading(&passage, GRAPH_LOGIC_MCL, property));
    if (status != GRAPH_OK && signs.fixpoint)
        GRAPH_TRY(add_reading(&passage, GRAPH_LOGIC_MCF, property));
    if (property->formula)
        return property->logic >= GRAPH_LOGIC_MCL ? finish_dialect(scanner, &passage) : GRAPH_OK;

    /* It is in no logic, so the message comes from the one that it looks most like. */
    *scanner = first;
    property->logic = GRAPH_LOGIC_AUTO;
    if (signs.temporal && !(defines && signs.fixpoint))
        return read_temporal(scanner, setting, property);
    bool is_mcl = signs.mcl || (defines && !signs.mcf);
    return read_dialect(&passage, is_mcl ? GRAPH_LOGIC_MCL : GRAPH_LOGIC_MCF, &property->formula);
}

enum graph_logic graph_marker(const struct graph_scanner *scanner)
{
    struct graph_scanner word = *scanner;
    word.token = (struct graph_token){TOKEN_WORD, scanner->token.start, graph_word_end(scanner->token.start), false};
    for (enum graph_logic logic = GRAPH_LOGIC_CTL; graph_logic_names[logic]; logic++)
        if (graph_scanner_at(&word, graph_logic_names[logic]) && *graph_after_blanks(word.token.end) == ':')
            return logic;
    return GRAPH_LOGIC_AUTO;
}

enum graph_status graph_parse_statement(struct graph_scanner *scanner, struct graph_setting *setting,
                                        struct graph_property *property)
{
    property->logic = graph_marker(scanner);
    if (property->logic == GRAPH_LOGIC_AUTO)
        property->logic = setting->logic;
    else
        graph_scan_from(scanner, strchr(scanner->token.start, ':') + 1);

    enum graph_token_kind kind = scanner->token.kind;
    if (kind == TOKEN_END || kind == TOKEN_NAME || kind == TOKEN_NUMBER)
        return graph_fail_expected(scanner, "a formula");
    if (property->logic == GRAPH_LOGIC_AUTO)
        return read_any(scanner, setting, property);
    if (property->logic < GRAPH_LOGIC_MCL)
        return read_temporal(scanner, setting, property);

    const struct graph_scanner first = *scanner;
    struct passage passage = {&first, setting, graph_formula_end(first.token.start, true)};
    GRAPH_TRY(read_dialect(&passage, property->logic, &property->formula));
    return finish_dialect(scanner, &passage);
}

enum graph_status graph_parse_dialect(struct graph_context *context, enum graph_logic logic,
                                      const struct graph_formula_text *source, struct graph_formula **result)
{
    return (logic == GRAPH_LOGIC_MCL ? graph_parse_mcl : graph_parse_mcf)(context, source, result);
}
