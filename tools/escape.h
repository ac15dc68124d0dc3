/* Any bytes as text of a report. What a format cannot hold, or what is not UTF-8, becomes \xNN. */
#ifndef TOOLS_ESCAPE_H
#define TOOLS_ESCAPE_H

#include <stdio.h>

enum escape_style {
    ESCAPE_NAME,      /* nothing in it ends a line or steers a terminal */
    ESCAPE_SENTENCE,  /* the same, but a line break becomes a space */
    ESCAPE_INDENTED,  /* the same, but a line break stays, and two spaces follow it */
    ESCAPE_CSV,       /* within a field */
    ESCAPE_JSON,      /* within a string */
    ESCAPE_XML,       /* within an element */
    ESCAPE_ATTRIBUTE, /* within double quotes, in XML */
};

/* Takes NULL for the empty text. */
void escape_print(FILE *stream, enum escape_style style, const char *text);

/* The same for the first `size` bytes, which end between two characters. */
void escape_print_part(FILE *stream, enum escape_style style, const char *text, size_t size);

/* The characters that ESCAPE_NAME prints. */
size_t escape_width(const char *text);

#endif
