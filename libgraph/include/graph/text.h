/* Text as people write it, the same in any locale. */
#ifndef GRAPH_TEXT_H
#define GRAPH_TEXT_H

#include "graph/memory.h"

#define GRAPH_MAX_TEXT_SIZE ((size_t)1 << 30)
#define GRAPH_NO_BREAK_SPACE "\xc2\xa0"

/* Cuts the trailing `blanks` off `text`, and returns what follows the leading ones. */
char *graph_trim(char *text, const char *blanks);

/* The length of the character that starts `text`, or 0 if that is a zero byte or not UTF-8. */
size_t graph_character_length(const char *text, size_t length);

/* The bytes that a UTF-8 byte-order mark takes at the start of `text`, which is terminated or has three bytes. */
size_t graph_byte_order_mark(const char *text);

/* Makes a space of each no-break space that is not in quotes, and gives the text's new length. A quote ends with its
 * line at the latest, or with the bracketed comment that it is in. */
size_t graph_plain_spaces(char *text);

/* The terminated contents of the file at `path`, which may be a pipe or "-"; the caller frees `*text`. A UTF-8
 * byte-order mark is dropped, and CRLF or a lone CR becomes LF. UTF-16, a zero byte or more than GRAPH_MAX_TEXT_SIZE is
 * refused. */
GRAPH_MUST_CHECK enum graph_status graph_read_lines(struct graph_context *context, const char *path, char **text,
                                                    size_t *length);

/* The same, after graph_plain_spaces. */
GRAPH_MUST_CHECK enum graph_status graph_read_text(struct graph_context *context, const char *path, char **text,
                                                   size_t *length);

#endif
