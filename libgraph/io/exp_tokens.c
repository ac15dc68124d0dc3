/* The tokens of EXP, and the parser's way through them. */
#include "io/exp_parser.h"

#include "base/text.h"

#define BLANKS " \t\n\f\v"
#define ESCAPES "abfrtv\\'\"?"
#define ESCAPED "\a\b\f\r\t\v\\'\"?"

static const char *const symbols[] = {"|||", "||", "|[", "]|", "->", "(", ")", ",", "*", "#", "_", ">", NULL};
static const char *const reserved[] = {"all", "cut", "end", "hide", "in", "par", "prio", "rename", "using", NULL};

struct scanner {
    struct graph_context *context;
    const char *path;
    const char *at;
    char *out;
    uint32_t line;
};

static enum graph_status refuse(const struct scanner *scanner, const char *fault)
{
    return graph_fail(scanner->context, GRAPH_BAD_INPUT, "%s:%u: %s", scanner->path, scanner->line, fault);
}

static enum graph_status skip_blanks(struct scanner *scanner)
{
    for (;;) {
        const char *end = scanner->at + strspn(scanner->at, BLANKS);
        if (strncmp(scanner->at, "--", 2) == 0) {
            end += strcspn(end, "\n");
        } else if (strncmp(scanner->at, "(*", 2) == 0) {
            if (!(end = strstr(end + 2, "*)")))
                return refuse(scanner, "this comment is never closed");
            end += 2;
        }

        if (end == scanner->at)
            return GRAPH_OK;
        while (scanner->at < end)
            scanner->line += *scanner->at++ == '\n';
    }
}

/* Any other backslash stays, for the regular expression. */
static enum graph_status scan_string(struct scanner *scanner)
{
    const char *at = scanner->at + 1;
    for (; *at != '"'; at++) {
        if (*at == '\n' || *at == 0)
            return refuse(scanner, "this string is not closed on its line");
        const char *escape = *at == '\\' && at[1] ? strchr(ESCAPES, at[1]) : NULL;
        *scanner->out++ = *(escape ? &ESCAPED[escape - ESCAPES] : at);
        at += escape != NULL;
    }
    scanner->at = at + 1;
    return GRAPH_OK;
}

static size_t symbol_length(const char *text)
{
    for (const char *const *symbol = symbols; *symbol; symbol++)
        if (**symbol == *text && strncmp(text, *symbol, strlen(*symbol)) == 0)
            return strlen(*symbol);
    return 0;
}

static enum graph_status scan_token(struct scanner *scanner, enum exp_kind *kind)
{
    const char *at = scanner->at;
    *kind = *at == 0 ? EXP_END : EXP_STRING;
    if (*at == 0 || *at == '"')
        return *at ? scan_string(scanner) : GRAPH_OK;

    size_t length = symbol_length(at);
    *kind = EXP_SYMBOL;
    if (length == 0) {
        *kind = strchr(GRAPH_LETTERS, *at) ? EXP_WORD : EXP_NUMBER;
        length = strspn(at, *kind == EXP_WORD ? GRAPH_LETTERS GRAPH_DIGITS "_." : GRAPH_DIGITS);
    }

    if (length == 0 && (*at <= ' ' || *at > '~'))
        return refuse(scanner, "a character outside quotes is not printable ASCII; it may be a no-break space, a "
                               "typographic quote or a control code");
    if (length == 0)
        return graph_fail(scanner->context, GRAPH_BAD_INPUT,
                          "%s:%u: unexpected `%c`; a label or file name with that character needs double quotes",
                          scanner->path, scanner->line, *at);
    scanner->out = mempcpy(scanner->out, at, length);
    scanner->at += length;
    return GRAPH_OK;
}

/* Escapes and character classes keep their case, and so their meaning in a pattern. */
static void capitalize(const char *text, char *capitals)
{
    bool in_class = false;
    for (size_t i = 0; text[i]; i++) {
        in_class = text[i] == ':' ? i > 0 && text[i - 1] == '[' : in_class;
        bool raised = text[i] >= 'a' && text[i] <= 'z' && !in_class && (i == 0 || text[i - 1] != '\\');
        capitals[i] = (char)(raised ? text[i] - 'a' + 'A' : text[i]);
    }
}

enum graph_status graph_exp_scan(struct graph_context *context, struct exp_file *file)
{
    size_t size = 2 * strlen(file->contents) + 1;
    GRAPH_TRY(GRAPH_NEW(context, file->texts, size));
    GRAPH_TRY(GRAPH_NEW(context, file->capitals, size));

    struct scanner scanner = {context, file->path, file->contents, file->texts, 1};
    for (struct exp_token token = {.kind = EXP_WORD, .line = 1}; token.kind != EXP_END; scanner.out++) {
        GRAPH_TRY(skip_blanks(&scanner));
        token.line = *scanner.at ? scanner.line : token.line;
        token.text = (uint32_t)(scanner.out - file->texts);
        GRAPH_TRY(scan_token(&scanner, &token.kind));
        capitalize(file->texts + token.text, file->capitals + token.text);
        GRAPH_TRY(GRAPH_PUSH(context, file->tokens, token));
    }
    return GRAPH_OK;
}

static struct exp_cursor *cursor_of(const struct exp_parser *parser)
{
    return &parser->cursors.items[parser->cursors.count - 1];
}

static const struct exp_token *peek(const struct exp_parser *parser, size_t ahead)
{
    const struct exp_cursor *cursor = cursor_of(parser);
    size_t last = cursor->file->tokens.count - 1;
    return &cursor->file->tokens.items[cursor->next + ahead < last ? cursor->next + ahead : last];
}

enum exp_kind graph_exp_kind(const struct exp_parser *parser, size_t ahead)
{
    return peek(parser, ahead)->kind;
}

const char *graph_exp_text(const struct exp_parser *parser, size_t ahead)
{
    return cursor_of(parser)->file->texts + peek(parser, ahead)->text;
}

bool graph_exp_sees(const struct exp_parser *parser, size_t ahead, const char *text)
{
    return graph_exp_kind(parser, ahead) != EXP_STRING && strcmp(graph_exp_text(parser, ahead), text) == 0;
}

struct exp_place graph_exp_place(const struct exp_parser *parser)
{
    return (struct exp_place){cursor_of(parser)->file->path, peek(parser, 0)->line};
}

void graph_exp_advance(struct exp_parser *parser)
{
    cursor_of(parser)->next++;
    while (parser->cursors.count > 1 && graph_exp_kind(parser, 0) == EXP_END) {
        cursor_of(parser)->file->open = false;
        parser->cursors.count--;
    }
}

bool graph_exp_accept(struct exp_parser *parser, const char *text)
{
    bool seen = graph_exp_sees(parser, 0, text);
    if (seen)
        graph_exp_advance(parser);
    return seen;
}

enum graph_status graph_exp_at(const struct exp_parser *parser, struct exp_place place, enum graph_status status)
{
    if (status == GRAPH_OK || status == GRAPH_CANCELLED || status == GRAPH_TIMEOUT)
        return status;
    return graph_fail(parser->context, status, "%s:%zu: %s", place.path, place.line, graph_message(parser->context));
}

enum graph_status graph_exp_unexpected(const struct exp_parser *parser, const char *wanted)
{
    enum exp_kind kind = graph_exp_kind(parser, 0);
    const char *quote = kind == EXP_END ? "" : kind == EXP_STRING ? "\"" : "`";
    return graph_exp_fail(parser, graph_exp_place(parser), GRAPH_BAD_INPUT, "expected %s, and found %s%.80s%s", wanted,
                          quote, kind == EXP_END ? "the end of the file" : graph_exp_text(parser, 0), quote);
}

enum graph_status graph_exp_expect(struct exp_parser *parser, const char *text)
{
    if (graph_exp_accept(parser, text))
        return GRAPH_OK;

    char *wanted = graph_format(parser->context, "`%s`", text);
    GRAPH_TRY(graph_exp_keep(parser, wanted));
    return graph_exp_unexpected(parser, wanted);
}

bool graph_exp_sees_name(const struct exp_parser *parser)
{
    if (graph_exp_kind(parser, 0) != EXP_WORD)
        return graph_exp_kind(parser, 0) == EXP_STRING;
    for (const char *const *word = reserved; *word; word++)
        if (graph_exp_sees(parser, 0, *word))
            return false;
    return true;
}

enum graph_status graph_exp_label(struct exp_parser *parser, const char **label)
{
    if (!graph_exp_sees_name(parser))
        return graph_exp_unexpected(parser, "a label");

    const struct exp_cursor *cursor = cursor_of(parser);
    *label = graph_exp_text(parser, 0);
    if (cursor->capitals && strcmp(*label, "tau") != 0) {
        *label = cursor->file->capitals + peek(parser, 0)->text;
        *label = strcmp(*label, "I") == 0 ? "i" : strcmp(*label, "EXIT") == 0 ? "exit" : *label;
    }
    graph_exp_advance(parser);
    return GRAPH_OK;
}
