#include "graph/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CHUNK_SIZE 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct contents {
    char *items;
    size_t count;
    size_t capacity;
};

size_t graph_byte_order_mark(const char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
}

size_t graph_plain_spaces(char *text)
{
    if (!strstr(text, GRAPH_NO_BREAK_SPACE))
        return strlen(text);

    char *kept = text;
    char quote = 0;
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
                                  struct contents *contents)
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

static bool starts_with(const struct contents *contents, const char *mark)
{
    return contents->count >= strlen(mark) && memcmp(contents->items, mark, strlen(mark)) == 0;
}

static bool is_utf16(const struct contents *contents)
{
    const char *bytes = contents->items;
    if (starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff"))
        return true;
    return contents->count >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

static enum graph_status normalize(struct graph_context *context, const char *path, struct contents *contents)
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
    contents->count = graph_plain_spaces(bytes);
    return GRAPH_OK;
}

enum graph_status graph_read_text(struct graph_context *context, const char *path, char **text, size_t *length)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    FILE *file = standard ? stdin : fopen(path, "rbe");
    if (!file)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));

    struct contents contents = {0};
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
