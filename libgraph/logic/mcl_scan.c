/* The tokens of MCL, and messages that point at one. */
#include "logic/mcl_tokens.h"

#include "logic/scan.h"

#include <stdio.h>

#define COMPLAINT_SIZE 512
#define MESSAGE_SIZE 2048
#define BLANKS " \t\r\n\f\v"
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const long_symbols[] = {"...", "<<", ">>", "[[", "]]", "-|", ":="};

static const char *const keywords[] = {"true", "false", "not", "and", "or",    "xor",       "implies", "equ",
                                       "mu",   "nu",    "nil", "tau", "macro", "end_macro", "library", "end_library"};

static const struct construct {
    const char *word;
    const char *name;
} constructs[] = {
    {"exists", "the quantifier `exists`"},
    {"forall", "the quantifier `forall`"},
    {"where", "the guard `where`"},
    {"let", "the binding `let`"},
    {"if", "the conditional `if`"},
    {"case", "the selection `case`"},
    {"choice", "the choice of a value `choice`"},
    {"while", "the loop `while`"},
    {"repeat", "the loop `repeat`"},
    {"for", "the loop `for`"},
    {"loop", "the loop `loop`"},
    {"prob", "the probabilistic operator `prob`"},
};

bool graph_mcl_is_name(const struct graph_mcl_token *token)
{
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (graph_mcl_is(token, keywords[i]))
            return false;
    return token->kind == MCL_WORD;
}

const char *graph_mcl_data_construct(const struct graph_mcl_token *token)
{
    for (size_t i = 0; i < COUNT(constructs); i++)
        if (graph_mcl_is(token, constructs[i].word))
            return constructs[i].name;
    return NULL;
}

const struct graph_mcl_file *graph_mcl_file_at(const struct graph_mcl_input *input, const char *place)
{
    const struct graph_mcl_file *file = &input->files.items[input->files.count - 1];
    while (file > input->files.items &&
           ((uintptr_t)place < (uintptr_t)file->source.start || (uintptr_t)place > (uintptr_t)file->source.end))
        file--;
    return file;
}

static void point_at(const struct graph_mcl_input *input, const char *place, const char *complaint)
{
    const struct graph_formula_text *source = &graph_mcl_file_at(input, place)->source;
    struct graph_scanner scanner = {.context = input->context, .file = source->file, .text = source->text};
    graph_point_at(&scanner, place, "%s", complaint);
}

void graph_mcl_point(const struct graph_mcl_input *input, const struct graph_mcl_token *token, const char *format, ...)
{
    char complaint[COMPLAINT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);

    point_at(input, token->start, complaint);
    if (!token->caller)
        return;

    char first[MESSAGE_SIZE];
    (void)snprintf(first, sizeof first, "%s", graph_message(input->context));
    point_at(input, token->caller, "in the expansion of this call");
    graph_set_message(input->context, "%s\n%s", first, graph_message(input->context));
}

void graph_mcl_point_expected(const struct graph_mcl_input *input, const struct graph_mcl_token *token,
                              const char *what)
{
    const char *construct = graph_mcl_data_construct(token);
    if (token->kind == MCL_END)
        graph_mcl_point(input, token, "expected %s, but the text ends here", what);
    else if (construct)
        graph_mcl_point(input, token, "%s is not supported: Hone reads MCL without data", construct);
    else if (graph_mcl_is(token, ":") || graph_mcl_is(token, ":="))
        graph_mcl_point(input, token, "a typed variable is not supported: Hone reads MCL without data");
    else if ((unsigned char)*token->start >= 0x80)
        graph_mcl_point(input, token, "expected %s; only a quoted label may hold more than ASCII", what);
    else
        graph_mcl_point(input, token, "expected %s", what);
}

enum graph_status graph_mcl_push(struct graph_mcl_input *input, struct graph_mcl_tokens *tokens,
                                 struct graph_mcl_token token)
{
    if (++input->token_count > GRAPH_MCL_MAX_TOKENS)
        return graph_mcl_fail(input, GRAPH_TOO_LARGE, &token,
                              "reading the formula and expanding its macros is past the limit of %d tokens",
                              GRAPH_MCL_MAX_TOKENS);
    return GRAPH_PUSH(input->context, *tokens, token);
}

static bool starts_with(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static bool is_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

/* Stops at a comment only if that is not closed. */
static const char *skip_blanks(const char *at, const char *end)
{
    for (;;) {
        while (at < end && strchr(BLANKS, *at))
            at++;
        const char *close = starts_with(at, end, "(*") ? memmem(at + 2, (size_t)(end - at - 2), "*)", 2) : NULL;
        if (!close)
            return at;
        at = close + 2;
    }
}

static const char *number_end(const char *at, const char *end)
{
    while (is_digit(at, end))
        at++;
    if (at < end && *at == '.' && is_digit(at + 1, end))
        for (at++; is_digit(at, end);)
            at++;
    return at;
}

static const char *file_end(const char *at, const char *end)
{
    while (at < end && !strchr(BLANKS ",", *at) && !starts_with(at, end, "(*"))
        at++;
    return at;
}

/* Gives the end of the token that starts at `at`. */
static const char *classify(const char *at, const char *end, bool lists_files, enum graph_mcl_kind *kind)
{
    if (*at == '"' || *at == '\'') {
        *kind = *at == '"' ? MCL_STRING : MCL_REGEXP;
        const char *closed = graph_quoted_end(at);
        return closed && closed <= end ? closed : NULL;
    }
    if (lists_files && *at != ',' && !starts_with(at, end, "end_library")) {
        *kind = MCL_FILE;
        return file_end(at, end);
    }
    if (is_digit(at, end)) {
        *kind = MCL_NUMBER;
        return number_end(at, end);
    }
    if (graph_is_word_byte(*at)) {
        *kind = MCL_WORD;
        while (at < end && graph_is_word_byte(*at))
            at++;
        return at;
    }

    *kind = MCL_SYMBOL;
    for (size_t i = 0; i < COUNT(long_symbols); i++)
        if (starts_with(at, end, long_symbols[i]))
            return at + strlen(long_symbols[i]);
    return at + 1;
}

enum graph_status graph_mcl_scan(struct graph_mcl_input *input, const struct graph_mcl_file *file,
                                 struct graph_mcl_tokens *tokens)
{
    const char *end = file->source.end;
    const char *at = file->source.start;
    bool lists_files = false;
    for (const char *start; (start = skip_blanks(at, end)) < end;) {
        struct graph_mcl_token token = {.start = start, .built_in = file->built_in};
        if (starts_with(start, end, "(*"))
            return graph_mcl_fail(input, GRAPH_BAD_INPUT, &token, "this comment is not closed");
        at = classify(start, end, lists_files, &token.kind);
        if (!at)
            return graph_mcl_fail(input, GRAPH_BAD_INPUT, &token, "this quote is not closed on its line");

        token.length = (uint32_t)(at - start);
        if (token.kind == MCL_WORD)
            lists_files = graph_mcl_is(&token, "library");
        GRAPH_TRY(graph_mcl_push(input, tokens, token));
    }
    return graph_mcl_push(input, tokens, (struct graph_mcl_token){.start = at, .kind = MCL_END});
}
