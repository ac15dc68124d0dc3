/* The ways to name actions: put, put(d1), link[2], "put !1", 'put|get' and tau. */
#include "logic/parse.h"

#include "graph/pattern.h"

#include <string.h>

/* Copies a quoted text less its quotes. A pattern keeps the backslashes that its own syntax needs. */
static void unquote(const struct graph_token *token, char *text)
{
    char quote = *token->start;
    for (const char *byte = token->start + 1; byte < token->end - 1; byte++) {
        if (*byte == '\\' && (byte[1] == quote || byte[1] == '\\')) {
            if (quote == '\'' && byte[1] == '\\')
                *text++ = '\\';
            byte++;
        }
        *text++ = *byte;
    }
}

/* A faulty pattern is found here, where its place is known. */
static enum graph_status check_pattern(const struct graph_scanner *scanner, const char *text)
{
    struct graph_labels *none = NULL;
    GRAPH_TRY(graph_labels_new(scanner->context, &none));

    bool selected = false;
    struct graph_patterns patterns = {&text, 1, GRAPH_MATCH_USER};
    enum graph_status status = graph_patterns_select(scanner->context, &patterns, none, true, &selected);
    if (status != GRAPH_OK)
        graph_point_at(scanner, scanner->token.start, "%s", graph_message(scanner->context));
    graph_labels_free(none);
    return status;
}

/* Extends the present word over indices such as `[2]`. No formula has a modality straight after an action. */
static void take_indices(struct graph_token *token)
{
    while (*token->end == '[') {
        const char *start = graph_after_blanks(token->end + 1);
        const char *end = graph_word_end(start + (*start == '-'));
        if (end == start || *graph_after_blanks(end) != ']')
            return;
        token->end = graph_after_blanks(end) + 1;
    }
}

/* Extends the present word over its arguments. They hold no operator, lest a mistyped `g(a -> b)` pass for a label. */
static enum graph_status take_arguments(struct graph_scanner *scanner)
{
    const char *end = scanner->token.end;
    size_t depth = 0;
    do {
        if (!graph_is_word_byte(*end) && !(*end && strchr("(), \t.-", *end)))
            return graph_fail_at(scanner, GRAPH_BAD_INPUT, scanner->token.start,
                                 "this is neither an operator nor a plain label such as put(d1, 2), or put(d1, _) "
                                 "for any value; quote any other label");
        depth += *end == '(';
        depth -= *end++ == ')';
    } while (depth > 0);

    scanner->token.end = end;
    return GRAPH_OK;
}

static enum graph_status read_text(struct graph_scanner *scanner, enum graph_term_kind kind, char **text)
{
    const struct graph_token *token = &scanner->token;
    if (kind == TERM_CALL)
        GRAPH_TRY(take_arguments(scanner));
    if (token->end - token->start > GRAPH_MAX_LABEL_LENGTH + 2)
        return graph_fail_at(scanner, GRAPH_TOO_LARGE, token->start, "a label has at most %d bytes",
                             GRAPH_MAX_LABEL_LENGTH);
    GRAPH_TRY(GRAPH_NEW(scanner->context, *text, (size_t)(token->end - token->start) + 1));

    if (token->kind == TOKEN_WORD) {
        char *end = *text;
        for (const char *byte = token->start; byte < token->end; byte++)
            if (*byte != ' ' && *byte != '\t')
                *end++ = *byte;
        return GRAPH_OK;
    }

    unquote(token, *text);
    if (kind == TERM_PATTERN)
        return check_pattern(scanner, *text);
    return graph_label_sort_parts(scanner->context, *text, strlen(*text));
}

uint32_t graph_parse_atom(struct graph_scanner *scanner, struct graph_maker *maker)
{
    struct graph_token *token = &scanner->token;
    if (token->kind == TOKEN_WORD)
        take_indices(token);
    enum graph_term_kind kind = *token->end == '(' ? TERM_CALL : TERM_GATE;
    if (token->kind == TOKEN_QUOTED)
        kind = *token->start == '"' ? TERM_LABEL : TERM_PATTERN;

    char *text = NULL;
    uint32_t term = 0;
    maker->status = read_text(scanner, kind, &text);
    if (maker->status == GRAPH_OK && kind == TERM_GATE && strcmp(text, "tau") == 0)
        term = graph_make_term(maker, TERM_TAU, 0, 0);
    else if (maker->status == GRAPH_OK)
        term = graph_make_atom(maker, kind, text, strlen(text));

    graph_free(text);
    graph_scan(scanner);
    return term;
}
