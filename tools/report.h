/* The reports of hone-reports(5). Text and CSV can also be printed piece by piece, as outcomes come. */
#ifndef TOOLS_REPORT_H
#define TOOLS_REPORT_H

#include "folder.h"
#include "record.h"

#include <stdio.h>

/* What must be kept for the reports, other than text on standard output. */
struct report_needs {
    bool traces;
    bool pictures;
};

/* Fails unless each file of --report has a known extension, can be written, and is no input. */
GRAPH_MUST_CHECK enum graph_status report_find_needs(const struct tool *tool, const struct input_files *inputs,
                                                     struct report_needs *needs);

/* What can be reported: `draw` writes its HTML page, and `print` the other formats. */
struct document {
    const void *subject;
    void (*print)(FILE *stream, const void *subject, enum report_format format, enum report_show show);
    enum graph_status (*draw)(const void *subject, struct graph_output *output);
};

struct document results_document(const struct results *results);

/* Writes each file of --report whole or not at all, also after an interrupt. Says why and gives false if one fails. */
bool report_write_files(const struct tool *tool, struct document document);

/* The same for the report of --format, on standard output. */
bool report_print(const struct tool *tool, struct document document);

/* Repeats an error of the report on standard error, unless its text goes there too. The names may be NULL. */
void report_complain(const struct tool *tool, const char *job, const char *property, const char *message);

enum tool_exit report_exit_code(const struct tally *tally);

/* Where the lines of a job go. */
struct text_layout {
    FILE *stream;
    const char *job; /* NULL: there is no such column */
    size_t job_width;
    size_t name_width;
};

/* The layout of no job yet, and then that of one. */
struct text_layout text_start(FILE *stream, const struct results *results);
struct text_layout text_for_job(struct text_layout layout, const struct results *results, const struct job_record *job);

bool text_shows_trace(enum report_show show, const struct record *record);

/* Its line and its explanation. */
void text_print_record(const struct text_layout *layout, const struct record *record);
void text_print_trace(FILE *stream, const char *trace);
/* `saved` says by format which other files there are, unless it is NULL. */
void text_print_files(FILE *stream, const struct record *record, const bool *saved);
void text_print_job_error(const struct text_layout *layout, const struct job_record *job);
void text_print_end(FILE *stream, const struct results *results);
void text_write(FILE *stream, const struct results *results, enum report_show show);

void csv_print_field(FILE *stream, const char *before, const char *text);
void csv_print_header(FILE *stream, const struct results *results);
void csv_print_record(FILE *stream, const struct results *results, const struct job_record *job,
                      const struct record *record);
/* A row, if the job failed or was never loaded. */
void csv_print_job_end(FILE *stream, const struct results *results, const struct job_record *job);
void csv_write(FILE *stream, const struct results *results);

#define JUNIT_PROLOGUE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

void junit_open_group(FILE *stream, const char *tag, const char *name, const struct tally *tally);
void junit_open_case(FILE *stream, const char *job, const char *name, double seconds);
void junit_open_fault(FILE *stream, const char *element, const char *type, const char *message);
/* Nothing without a text. */
void junit_print_line(FILE *stream, const char *title, const char *text);
/* A whole case that is an error. */
void junit_print_trouble(FILE *stream, const char *job, const char *name, const char *type, const char *message);
void junit_write(FILE *stream, const struct results *results);

#endif
