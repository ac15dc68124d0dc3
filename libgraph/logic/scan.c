#include "logic/scan.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SHOWN_AROUND 100 /* the bytes of a line that a message shows on each side of the place */
#define COMPLAINT_SIZE 512
#define BLANKS " \t\r\f\v"

/* One that starts with another comes before it. */
static const struct symbol {
    const char *text;
    enum graph_token_kind kind;
} symbols[] = {
    {"(", TOKEN_OPEN},        {")", TOKEN_CLOSE},    {"<->", TOKEN_IFF},     {"<=>", TOKEN_IFF},
    {"->", TOKEN_IMPLIES},    {"=>", TOKEN_IMPLIES}, {"==>", TOKEN_IMPLIES}, {"[]", TOKEN_ALWAYS},
    {"<>", TOKEN_EVENTUALLY}, {"&&", TOKEN_AND},     {"&", TOKEN_AND},       {"/\\", TOKEN_AND},
    {"||", TOKEN_OR},         {"|", TOKEN_OR},       {"\\/", TOKEN_OR},      {"!", TOKEN_NOT},
    {"~", TOKEN_NOT},         {"[", TOKEN_OPEN},     {"<", TOKEN_OPEN},      {"]", TOKEN_CLOSE},
    {">", TOKEN_CLOSE},
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_upper(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_wide(char byte)
{
    return (unsigned char)byte >= 0x80;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

bool graph_is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || is_upper(byte) || is_digit(byte) || byte == '_';
}

const char *graph_after_blanks(const char *place)
{
    return place + strspn(place, BLANKS);
}

/* The end of `#12:`, or NULL. With a blank after `#` it must fill its line, or else it starts a comment. */
static const char *number_end(const char *place)
{
    if (*place != '#')
        return NULL;

    const char *digits = graph_after_blanks(place + 1);
    const char *colon = graph_after_blanks(digits + strspn(digits, GRAPH_DIGITS));
    if (!is_digit(*digits) || *colon != ':')
        return NULL;

    char next = *graph_after_blanks(colon + 1);
    return digits == place + 1 || next == '\n' || !next ? colon + 1 : NULL;
}

/* The end of the parentheses that open at `place`, or `place` if its line ends first. */
static const char *parentheses_end(const char *place)
{
    size_t depth = 0;
    for (const char *end = place; *end && *end != '\n'; end++) {
        const char *quoted = *end == '"' || *end == '\'' ? graph_quoted_end(end) : NULL;
        depth += *end == '(';
        if (*end == ')' && --depth == 0)
            return end + 1;
        end = quoted ? quoted - 1 : end;
    }
    return place;
}

/* The end of `name:` or `name(parameters):`, or NULL. */
static const char *name_end(const char *place)
{
    const char *end = place;
    while (graph_is_word_byte(*end) || is_wide(*end) || (end > place && (*end == '-' || *end == '.')))
        end++;

    const char *colon = graph_after_blanks(end);
    if (end > place && *colon == '(')
        colon = graph_after_blanks(parentheses_end(colon));
    return end > place && *colon == ':' ? colon + 1 : NULL;
}

const char *graph_heading_end(const char *place)
{
    return *place == '#' ? number_end(place) : name_end(place);
}

const char *graph_word_end(const char *place)
{
    while (graph_is_word_byte(*place))
        place++;
    return place;
}

const char *graph_quoted_end(const char *place)
{
    for (const char *end = place + 1; *end && *end != '\n'; end++) {
        if (*end == *place)
            return end + 1;
        if (*end == '\\' && (end[1] == *place || end[1] == '\\'))
            end++;
    }
    return NULL;
}

static enum graph_token_kind classify(const char *place, bool starts_line, const char **end)
{
    *end = starts_line ? number_end(place) : NULL;
    if (*end)
        return TOKEN_NUMBER;
    *end = starts_line ? name_end(place) : NULL;
    if (*end)
        return TOKEN_NAME;
    *end = *place == '"' || *place == '\'' ? graph_quoted_end(place) : NULL;
    if (*end)
        return TOKEN_QUOTED;

    *end = place;
    if (graph_is_word_byte(*place) && !is_digit(*place)) {
        *end = graph_word_end(place);
        return TOKEN_WORD;
    }
    for (const struct symbol *symbol = symbols; symbol < symbols + sizeof symbols / sizeof *symbols; symbol++) {
        if (*place == *symbol->text && strncmp(place, symbol->text, strlen(symbol->text)) == 0) {
            *end += strlen(symbol->text);
            return symbol->kind;
        }
    }
    *end += *place != '\0';
    return *place ? TOKEN_OTHER : TOKEN_END;
}

void graph_scan_from(struct graph_scanner *scanner, const char *place)
{
    bool starts_line = place == scanner->text;
    scanner->previous_end = place;
    for (;;) {
        place = graph_after_blanks(place);
        if (*place == '\n') {
            starts_line = true;
            place++;
        } else if ((*place == '#' && !(starts_line && number_end(place))) || graph_at_dashes(place)) {
            place += strcspn(place, "\n");
        } else {
            break;
        }
    }

    scanner->token = (struct graph_token){.start = place, .starts_line = starts_line};
    scanner->token.kind = classify(place, starts_line, &scanner->token.end);
}

bool graph_scanner_at(const struct graph_scanner *scanner, const char *word)
{
    const struct graph_token *token = &scanner->token;
    if (token->kind != TOKEN_WORD || (size_t)(token->end - token->start) != strlen(word))
        return false;

    for (const char *byte = token->start; *word; byte++, word++)
        if ((is_upper(*byte) ? *byte - 'A' + 'a' : *byte) != *word)
            return false;
    return true;
}

size_t graph_line_at(struct graph_scanner *scanner, const char *place)
{
    size_t offset = (size_t)(place - scanner->text);
    if (offset < scanner->counted)
        scanner->counted = scanner->newlines = 0;
    while (scanner->counted < offset)
        scanner->newlines += scanner->text[scanner->counted++] == '\n';
    return scanner->newlines + 1;
}

/* Copies the part of its line around `place`, and gives the column of the place in the copy. */
static int show_line(const char *line, const char *place, char *shown)
{
    const char *start = place - line > SHOWN_AROUND ? place - SHOWN_AROUND : line;
    const char *end = place + strcspn(place, "\r\n");
    if (end - place > SHOWN_AROUND)
        end = place + SHOWN_AROUND;
    while (start < place && continues_character(*start))
        start++;
    while (end > place && continues_character(*end))
        end--;

    int column = 0;
    for (const char *byte = start; byte < end; byte++) {
        *shown++ = (char)((unsigned char)*byte < ' ' ? ' ' : *byte);
        column += byte < place && !continues_character(*byte);
    }
    *shown = '\0';
    return column;
}

void graph_point_at(const struct graph_scanner *scanner, const char *place, const char *format, ...)
{
    char complaint[COMPLAINT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);

    struct graph_scanner counter = *scanner;
    size_t number = graph_line_at(&counter, place);
    const char *newline = memrchr(scanner->text, '\n', (size_t)(place - scanner->text));
    char shown[2 * SHOWN_AROUND + 1];
    int column = show_line(newline ? newline + 1 : scanner->text, place, shown);
    graph_set_message(scanner->context, "%s:%zu: %s\n    %s\n    %*s^", scanner->file, number, complaint, shown, column,
                      "");
}

void graph_point_expected(const struct graph_scanner *scanner, const char *what)
{
    const struct graph_token *token = &scanner->token;
    char first = *token->start;
    if (token->kind == TOKEN_END || token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER)
        graph_point_at(scanner, scanner->previous_end, "expected %s, but the formula ends here", what);
    else if (token->kind == TOKEN_OTHER && (first == '"' || first == '\''))
        graph_point_at(scanner, token->start, "this quote is not closed on its line");
    else if (is_wide(first))
        graph_point_at(scanner, token->start, "expected %s; only a quoted label may hold more than ASCII", what);
    else if (token->kind == TOKEN_NOT || first == '?' || is_digit(first))
        graph_point_at(scanner, token->start, "expected %s; a label such as \"put !1\" needs its quotes", what);
    else
        graph_point_at(scanner, token->start, "expected %s", what);
}
