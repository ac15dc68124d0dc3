#include "logic/outline.h"

#include "base/text.h"

#include <string.h>

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

/* Whether the `#` at the present place joins strings of MCL, and so starts no comment. */
static bool joins_strings(const struct graph_outline *outline)
{
    const char *next = graph_after_blanks(outline->start + 1);
    if (outline->in_macro)
        return !outline->starts_line || is_quote(*next);
    if (is_quote(*next))
        return is_quote(outline->last) || (outline->last == ')' && !outline->starts_line);
    return is_quote(outline->last) && !outline->starts_line && (*next == '\n' || *graph_word_end(next) == '(');
}

static enum graph_piece classify(const struct graph_outline *outline, const char **end)
{
    const char *place = outline->start;
    *end = outline->starts_line && !outline->in_macro ? graph_heading_end(place) : NULL;
    if (*end)
        return PIECE_HEADING;

    if (*place == '%' || (*place == '#' && !joins_strings(outline)) || graph_at_dashes(place)) {
        *end = place + strcspn(place, "\n");
        return *place == '%' ? PIECE_DIALECT_COMMENT : PIECE_COMMENT;
    }
    if (place[0] == '(' && place[1] == '*') {
        const char *close = strstr(place + 2, "*)");
        *end = close ? close + 2 : place + strlen(place);
        return PIECE_DIALECT_COMMENT;
    }

    /* A name of mCRL2 may end in primes. */
    bool is_prime = *place == '\'' && outline->piece == PIECE_WORD && (!place[1] || strchr("'()<>]*+.|& \n", place[1]));
    *end = is_quote(*place) && !is_prime ? graph_quoted_end(place) : NULL;
    if (*end)
        return PIECE_QUOTED;
    *end = graph_word_end(place);
    if (*end > place)
        return PIECE_WORD;

    *end = place + (*place != '\0');
    if (!*place)
        return PIECE_END;
    return *place == '\n' || graph_after_blanks(place) > place ? PIECE_BLANK : PIECE_BYTE;
}

enum graph_piece graph_outline_next(struct graph_outline *outline)
{
    if (outline->piece >= PIECE_HEADING) {
        outline->last = outline->end[-1];
        outline->starts_line = false;
    } else if (outline->piece == PIECE_BLANK && *outline->start == '\n') {
        outline->starts_line = true;
    }

    outline->start = outline->end;
    outline->end = graph_after_blanks(outline->start);
    outline->piece = outline->end > outline->start ? PIECE_BLANK : classify(outline, &outline->end);
    return outline->piece;
}

bool graph_outline_at(const struct graph_outline *outline, const char *word)
{
    return graph_span_is((struct graph_span){outline->start, (size_t)(outline->end - outline->start)}, word);
}

/* Whether the present piece starts a clause: `word`, and then one of two others. */
static bool at_clause(const struct graph_outline *outline, const char *word, const char *one, const char *other)
{
    struct graph_scanner scanner = {.token = {.kind = TOKEN_WORD, .start = outline->start, .end = outline->end}};
    if (outline->piece != PIECE_WORD || !graph_scanner_at(&scanner, word))
        return false;
    graph_scan(&scanner);
    return graph_scanner_at(&scanner, one) || graph_scanner_at(&scanner, other);
}

const char *graph_formula_end(const char *start, bool before_assumptions)
{
    const char *end = start;
    for (struct graph_outline outline = {.end = start}; graph_outline_next(&outline) != PIECE_END;) {
        if (outline.piece == PIECE_HEADING || at_clause(&outline, "expect", "true", "false") ||
            (before_assumptions && at_clause(&outline, "assuming", "weak", "strong")))
            break;
        if (outline.piece > PIECE_COMMENT)
            end = outline.end;
    }
    return end;
}

const char *graph_section_end(const char *start)
{
    const char *end = start;
    for (struct graph_outline outline = {.end = start};
         graph_outline_next(&outline) != PIECE_END && outline.piece != PIECE_HEADING;)
        if (outline.piece > PIECE_COMMENT)
            end = outline.end;
    return end;
}

static void follow_macros(struct graph_outline *outline)
{
    if (graph_outline_at(outline, "macro") || graph_outline_at(outline, "end_macro"))
        outline->in_macro = *outline->start == 'm';
}

const char *graph_definitions_end(const char *start)
{
    const char *end = start;
    const char *closer = NULL;
    for (struct graph_outline outline = {.end = start}; graph_outline_next(&outline) != PIECE_END;) {
        follow_macros(&outline);
        if (closer && graph_outline_at(&outline, closer)) {
            closer = NULL;
            end = outline.end;
        } else if (!closer && outline.piece >= PIECE_HEADING) {
            if (!outline.in_macro && !graph_outline_at(&outline, "library"))
                break;
            closer = outline.in_macro ? "end_macro" : "end_library";
        }
    }
    return end;
}

void graph_blank_comments(char *text)
{
    for (struct graph_outline outline = {.end = text}; graph_outline_next(&outline) != PIECE_END;) {
        follow_macros(&outline);
        if (outline.piece == PIECE_COMMENT)
            memset(text + (outline.start - text), ' ', (size_t)(outline.end - outline.start));
    }
}
