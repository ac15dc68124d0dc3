#include "page_sheet.h"

#include <inttypes.h>
#include <stdio.h>

#define SHORT_TEXT 512
#define LONGEST_JOB_NAME 200

const char *const sheet_classes[STANDING_COUNT] = {[STANDING_HOLDS] = "holds",
                                                   [STANDING_FAILS] = "fails",
                                                   [STANDING_ERROR] = "error",
                                                   [STANDING_UNDECIDED] = "undecided"};

static void put(struct sheet *sheet, const char *bytes, size_t size)
{
    if (sheet->status == GRAPH_OK)
        sheet->status = graph_output_write(sheet->output, bytes, size);
}

void sheet_markup(struct sheet *sheet, const char *markup)
{
    put(sheet, markup, strlen(markup));
}

void sheet_print(struct sheet *sheet, const char *format, ...)
{
    char text[SHORT_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sheet_markup(sheet, text);
}

static bool is_control(const unsigned char *bytes)
{
    return (bytes[0] < ' ' && bytes[0] != '\n' && bytes[0] != '\t') || bytes[0] == 0x7f ||
           (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

static void put_escaped(struct sheet *sheet, const char *text, size_t length)
{
    length = text ? strnlen(text, length) : 0;
    for (size_t at = 0, size = 0; at < length; at += size) {
        size = graph_character_length(text + at, length - at);
        if (size == 0 || is_control((const unsigned char *)text + at)) {
            sheet_print(sheet, "\\x%02x", (unsigned char)text[at]);
            size = 1;
        } else if (strchr("<>&\"'", text[at])) {
            sheet_print(sheet, "&#%d;", text[at]);
        } else {
            put(sheet, text + at, size);
        }
    }
}

void sheet_text(struct sheet *sheet, const char *text, size_t most)
{
    bool cut = text && strnlen(text, most + 1) > most;
    while (cut && most > 0 && ((unsigned char)text[most] & 0xc0) == 0x80)
        most--;
    put_escaped(sheet, text, most);
    sheet_markup(sheet, cut ? "&hellip;" : "");
}

void sheet_image_source(struct sheet *sheet, const char *svg)
{
    sheet_markup(sheet, "data:image/svg+xml,");
    for (; *svg; svg++) {
        unsigned char byte = (unsigned char)*svg;
        if (byte < ' ' || byte >= 0x7f || strchr("%#&'<", byte))
            put(sheet, (char[]){'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]}, 3);
        else
            put(sheet, svg, 1);
    }
}

void sheet_number(struct sheet *sheet, uint64_t number)
{
    uint64_t unit = 1;
    while (number / unit >= 1000)
        unit *= 1000;
    sheet_print(sheet, "%" PRIu64, number / unit);
    for (unit /= 1000; unit > 0; unit /= 1000)
        sheet_print(sheet, ",%03" PRIu64, number / unit % 1000);
}

void sheet_count(struct sheet *sheet, uint64_t number, const char *one, const char *many)
{
    sheet_number(sheet, number);
    sheet_print(sheet, " %s", number == 1 ? one : many);
}

void sheet_seconds(struct sheet *sheet, double seconds)
{
    enum {
        MINUTE = 60,
        HOUR = 60 * MINUTE
    };
    if (seconds >= 2 * HOUR)
        sheet_print(sheet, "%.1f h", seconds / HOUR);
    else if (seconds >= 2 * MINUTE)
        sheet_print(sheet, "%.1f min", seconds / MINUTE);
    else
        sheet_print(sheet, "%.3f s", seconds);
}

void sheet_job_name(struct sheet *sheet, size_t job)
{
    const struct job_record *record = &sheet->results->jobs.items[job];
    sheet_text(sheet, record->name && *record->name ? record->name : record->model, LONGEST_JOB_NAME);
}
