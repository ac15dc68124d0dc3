#include "escape.h"

#include "graph/text.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

/* The bytes of the character that starts here, or 0 if it is a control, a separator of lines, or not allowed in XML. */
static size_t printable_length(const char *text)
{
    static const char *const unfit[] = {"\xe2\x80\xa8", "\xe2\x80\xa9", "\xef\xbf\xbe", "\xef\xbf\xbf"};
    const unsigned char *bytes = (const unsigned char *)text;
    if (*bytes >= ' ' && *bytes <= '~')
        return 1;

    size_t length = *bytes > 0x7f ? graph_character_length(text, strnlen(text, MB_LEN_MAX)) : 0;
    for (size_t i = 0; length == 3 && i < sizeof unfit / sizeof *unfit; i++)
        if (memcmp(text, unfit[i], length) == 0)
            return 0;
    return length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0 ? 0 : length;
}

#define MOST_SPECIAL 8

/* By style: the characters that have a spelling of their own. */
static const struct {
    const char *characters;
    const char *spellings[MOST_SPECIAL];
} specials[] = {
    [ESCAPE_NAME] = {"", {NULL}},
    [ESCAPE_SENTENCE] = {"\n\t", {" ", "\t"}},
    [ESCAPE_INDENTED] = {"\n\t", {"\n  ", "\t"}},
    [ESCAPE_CSV] = {"\"\n\r\t", {"\"\"", "\n", "\r", "\t"}},
    [ESCAPE_JSON] = {"\"\\\n\r\t<", {"\\\"", "\\\\", "\\n", "\\r", "\\t", "\\u003c"}},
    [ESCAPE_XML] = {"&<>\n\r\t", {"&amp;", "&lt;", "&gt;", "\n", "&#13;", "\t"}},
    [ESCAPE_ATTRIBUTE] = {"&<>\"\n\r\t", {"&amp;", "&lt;", "&gt;", "&quot;", "&#10;", "&#13;", "&#9;"}},
};

void escape_print_part(FILE *stream, enum escape_style style, const char *text, size_t size)
{
    const char *characters = specials[style].characters;
    for (const char *end = text + size; text < end;) {
        const char *plain = text;
        for (size_t length; text < end && (length = printable_length(text)) && !strchr(characters, *text);)
            text += length;
        fwrite(plain, 1, (size_t)(text - plain), stream);
        if (text >= end)
            break;

        const char *special = strchr(characters, *text);
        if (!special)
            fprintf(stream, "%sx%02X", style == ESCAPE_JSON ? "\\\\" : "\\", (unsigned char)*text);
        else if (style != ESCAPE_INDENTED || text[1])
            fputs(specials[style].spellings[special - characters], stream);
        text++;
    }
}

void escape_print(FILE *stream, enum escape_style style, const char *text)
{
    if (text)
        escape_print_part(stream, style, text, strlen(text));
}

size_t escape_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        size_t length = printable_length(text);
        width += length ? 1 : strlen("\\xNN");
        text += length ? length : 1;
    }
    return width;
}
