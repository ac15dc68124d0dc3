#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CHUNK_SIZE 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum graph_status graph_text_append(struct graph_context *context, struct graph_text *text, const char *bytes,
                                    size_t length)
{
    GRAPH_TRY(GRAPH_RESERVE(context, *text, text->count + length + 1));
    memcpy(text->items + text->count, bytes, length);
    text->count += length;
    text->items[text->count] = 0;
    return GRAPH_OK;
}

char *graph_trim(char *text, const char *blanks)
{
    for (size_t length = strlen(text); length > 0 && strchr(blanks, text[length - 1]);)
        text[--length] = 0;
    return text + strspn(text, blanks);
}

size_t graph_character_length(const char *text, size_t length)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (unsigned char)text[0];
    if (first < 0x80)
        return first != 0;

    size_t size = (size_t)__builtin_clz(~(first << 24));
    if (size < 2 || size > 4 || size > length)
        return 0;

    uint32_t code = first & 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    }
    return code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

bool graph_is_text(const char *text, size_t length)
{
    for (size_t i = 0, size = 0; i < length; i += size)
        if ((size = graph_character_length(text + i, length - i)) == 0)
            return false;
    return true;
}

size_t graph_byte_order_mark(const char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
}

static bool starts_pair(const char *text, const char *one, const char *other)
{
    return strncmp(text, one, 2) == 0 || strncmp(text, other, 2) == 0;
}

/* Quotes count inside a comment too, since what seems to open one may stand in another that runs to its line's end. */
size_t graph_plain_spaces(char *text)
{
    if (!strstr(text, GRAPH_NO_BREAK_SPACE))
        return strlen(text);

    char *kept = text;
    char quote = 0;
    bool in_comment = false;
    for (const char *at = text; *at; at++) {
        if (!quote && strncmp(at, GRAPH_NO_BREAK_SPACE, strlen(GRAPH_NO_BREAK_SPACE)) == 0) {
            at += strlen(GRAPH_NO_BREAK_SPACE) - 1;
            *kept++ = ' ';
            continue;
        }

        if (quote && *at == '\\' && at[1])
            *kept++ = *at++;
        else if (*at == quote || *at == '\n')
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (!quote && starts_pair(at, "(*", "/*"))
            in_comment = true;

        if (in_comment && starts_pair(at, "*)", "*/")) {
            in_comment = false;
            quote = 0;
        }
        *kept++ = *at;
    }
    *kept = 0;
    return (size_t)(kept - text);
}

static enum graph_status too_large(struct graph_context *context, const char *path)
{
    return graph_fail(context, GRAPH_TOO_LARGE, "%s: the file is past the limit of %zu MB", path,
                      GRAPH_MAX_TEXT_SIZE >> 20);
}

/* Stops early at a zero byte, which no text has. It leaves room for a terminator. */
static enum graph_status read_all(struct graph_context *context, const char *path, FILE *file,
                                  struct graph_text *contents)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) == 0 && (size_t)facts.st_size > GRAPH_MAX_TEXT_SIZE)
        return too_large(context, path);

    for (;;) {
        GRAPH_TRY(graph_poll(context, NULL, 0));
        GRAPH_TRY(GRAPH_RESERVE(context, *contents, contents->count + CHUNK_SIZE + 1));
        char *chunk = contents->items + contents->count;
        size_t size = fread(chunk, 1, CHUNK_SIZE, file);
        if (ferror(file))
            return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));

        contents->count += size;
        if (contents->count > GRAPH_MAX_TEXT_SIZE)
            return too_large(context, path);
        if (size < CHUNK_SIZE || memchr(chunk, 0, size))
            return GRAPH_OK;
    }
}

static bool starts_with(const struct graph_text *contents, const char *mark)
{
    return contents->count >= strlen(mark) && memcmp(contents->items, mark, strlen(mark)) == 0;
}

static bool is_utf16(const struct graph_text *contents)
{
    const char *bytes = contents->items;
    if (starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff"))
        return true;
    return contents->count >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

static enum graph_status normalize(struct graph_context *context, const char *path, struct graph_text *contents)
{
    if (is_utf16(contents))
        return graph_fail(context, GRAPH_BAD_INPUT, "%s:1: the file is in UTF-16; save it as UTF-8", path);

    char *bytes = contents->items;
    size_t kept = 0;
    size_t line = 1;
    bytes[contents->count] = 0;
    for (size_t i = graph_byte_order_mark(bytes); i < contents->count; i++) {
        char byte = bytes[i];
        if (byte == 0)
            return graph_fail(context, GRAPH_BAD_INPUT, "%s:%zu: the file has a zero byte, so it is not text", path,
                              line);
        if (byte == '\r') {
            i += bytes[i + 1] == '\n';
            byte = '\n';
        }
        line += byte == '\n';
        bytes[kept++] = byte;
    }

    bytes[kept] = 0;
    contents->count = kept;
    return GRAPH_OK;
}

enum graph_status graph_read_lines(struct graph_context *context, const char *path, char **text, size_t *length)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    FILE *file = standard ? stdin : fopen(path, "rbe");
    if (!file)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));

    struct graph_text contents = {0};
    enum graph_status status = read_all(context, name, file, &contents);
    if (!standard)
        (void)fclose(file);
    if (status == GRAPH_OK)
        status = normalize(context, name, &contents);

    if (status == GRAPH_OK) {
        *text = contents.items;
        *length = contents.count;
    } else {
        graph_free(contents.items);
    }
    return status;
}

enum graph_status graph_read_text(struct graph_context *context, const char *path, char **text, size_t *length)
{
    GRAPH_TRY(graph_read_lines(context, path, text, length));
    *length = graph_plain_spaces(*text);
    return GRAPH_OK;
}
