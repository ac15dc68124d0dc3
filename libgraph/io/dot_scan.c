#include "io/dot_scan.h"

#include "base/text.h"

static char take(struct dot_scanner *scanner)
{
    scanner->line += *scanner->cursor == '\n';
    return *scanner->cursor++;
}

static enum graph_status keep(struct dot_scanner *scanner)
{
    return GRAPH_PUSH(scanner->reading.context, scanner->text, take(scanner));
}

static enum graph_status skip_blanks(struct dot_scanner *scanner)
{
    for (;;) {
        const char *start = scanner->cursor;
        const char *end = start + strspn(start, " \t\n\f\v");
        if (*start == '#' || strncmp(start, "//", 2) == 0) {
            end = strchrnul(start, '\n');
        } else if (strncmp(start, "/*", 2) == 0) {
            end = strstr(start + 2, "*/");
            if (!end) {
                scanner->reading.line = scanner->line;
                return graph_refuse(&scanner->reading, "the comment is not closed");
            }
            end += 2;
        }
        if (end == start)
            return GRAPH_OK;
        while (scanner->cursor < end)
            (void)take(scanner);
    }
}

static enum graph_status scan_quoted(struct dot_scanner *scanner)
{
    if (*scanner->cursor != '"')
        return graph_refuse(&scanner->reading, "a string in quotes belongs after +");

    for (scanner->cursor++; *scanner->cursor != '"';) {
        const char *next = scanner->cursor;
        if (!*next)
            return graph_refuse(&scanner->reading, "the string lacks its closing quote");
        bool escapes = *next == '\\' && next[1] && strchr("\"\\\n", next[1]);
        scanner->cursor += escapes;
        if (escapes && next[1] == '\n')
            (void)take(scanner);
        else
            GRAPH_TRY(keep(scanner));
    }
    scanner->cursor++;
    return skip_blanks(scanner);
}

static enum graph_status scan_string(struct dot_scanner *scanner)
{
    GRAPH_TRY(scan_quoted(scanner));
    while (*scanner->cursor == '+') {
        scanner->cursor++;
        GRAPH_TRY(skip_blanks(scanner));
        GRAPH_TRY(scan_quoted(scanner));
    }
    return GRAPH_OK;
}

static enum graph_status scan_html(struct dot_scanner *scanner)
{
    size_t depth = 0;
    do {
        if (!*scanner->cursor)
            return graph_refuse(&scanner->reading, "the < is not closed");
        depth += *scanner->cursor == '<';
        depth -= *scanner->cursor == '>';
        GRAPH_TRY(keep(scanner));
    } while (depth);
    return GRAPH_OK;
}

static bool is_in_word(unsigned char byte)
{
    unsigned lower = byte | 0x20U;
    return byte >= 0x80 || (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' || byte == '.';
}

static enum graph_status scan_token(struct dot_scanner *scanner)
{
    const char *start = scanner->cursor;
    scanner->token = (unsigned char)*start;
    if (*start == '"' || *start == '<') {
        scanner->token = *start == '"' ? DOT_STRING : DOT_HTML;
        return *start == '"' ? scan_string(scanner) : scan_html(scanner);
    }

    if (*start)
        GRAPH_TRY(keep(scanner));
    if (*start == '-' && start[1] == '>') {
        scanner->token = DOT_ARROW;
        return keep(scanner);
    }
    if (is_in_word((unsigned char)*start) || (*start == '-' && strspn(start + 1, GRAPH_DIGITS "."))) {
        scanner->token = DOT_WORD;
        while (is_in_word((unsigned char)*scanner->cursor))
            GRAPH_TRY(keep(scanner));
    }
    return GRAPH_OK;
}

enum graph_status graph_dot_scan(struct dot_scanner *scanner)
{
    GRAPH_TRY(skip_blanks(scanner));
    scanner->reading.line = scanner->line;
    scanner->text.count = 0;
    GRAPH_TRY(scan_token(scanner));
    return GRAPH_PUSH(scanner->reading.context, scanner->text, 0);
}
