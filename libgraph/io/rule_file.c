/* Files of patterns: a line that says what they are for, then one pattern or renaming on each line. */
#include "graph/rule_file.h"

#include "graph/text.h"
#include "lts/pattern_matcher.h"
#include "network/operator.h"

#include <strings.h>

#define BLANKS " \t"
#define ARROW "->"

static const char *const keywords[] = {"hide", "cut", "rename", "sync"};

static char *unquote(char *text)
{
    text = graph_trim(text, BLANKS);
    size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    text[length - 1] = 0;
    return text + 1;
}

static bool accept_word(const char **text, const char *word)
{
    size_t length = strcspn(*text, BLANKS);
    if (length != strlen(word) || strncasecmp(*text, word, length) != 0)
        return false;
    *text += length + strspn(*text + length, BLANKS);
    return true;
}

static bool is_header(const char *line, enum graph_rule_file_kind kind, bool *all_but)
{
    if (!accept_word(&line, keywords[kind]))
        return false;
    if (*line == 0 || kind == GRAPH_RENAME_FILE)
        return *line == 0;
    return *all_but = accept_word(&line, "all") && accept_word(&line, "but") && *line == 0;
}

/* The arrow after a quoted pattern is the first that follows a quote. */
static char *find_arrow(char *line)
{
    if (*line != '"')
        return strstr(line, ARROW);
    for (char *quote = strchr(line + 1, '"'); quote; quote = strchr(quote + 1, '"')) {
        char *after = quote + 1 + strspn(quote + 1, BLANKS);
        if (strncmp(after, ARROW, strlen(ARROW)) == 0)
            return after;
    }
    return NULL;
}

static enum graph_status take_header(struct graph_context *context, struct graph_rule_file *file, const char *line,
                                     size_t number)
{
    for (enum graph_rule_file_kind kind = 0; kind < GRAPH_ANY_RULE_FILE; kind++) {
        if ((file->kind == kind || file->kind == GRAPH_ANY_RULE_FILE) && is_header(line, kind, &file->all_but)) {
            file->kind = kind;
            return GRAPH_OK;
        }
    }

    if (file->kind == GRAPH_ANY_RULE_FILE)
        return graph_fail(context, GRAPH_BAD_INPUT,
                          "%s:%zu: expected the line `rename`, or `hide`, `cut` or `sync` with or without `all but`",
                          file->path, number);
    return graph_fail(context, GRAPH_BAD_INPUT, "%s:%zu: expected the line `%s`%s", file->path, number,
                      keywords[file->kind], file->kind == GRAPH_RENAME_FILE ? "" : ", with or without `all but`");
}

static enum graph_status take_pattern(struct graph_context *context, struct graph_rule_file *file, char *line,
                                      size_t number)
{
    if (file->kind == GRAPH_RENAME_FILE) {
        char *arrow = find_arrow(line);
        if (!arrow)
            return graph_fail(context, GRAPH_BAD_INPUT, "%s:%zu: expected PATTERN -> REPLACEMENT", file->path, number);
        *arrow = 0;
        file->replacements[file->count] = unquote(arrow + strlen(ARROW));
    }
    file->patterns[file->count] = unquote(line);
    file->lines[file->count++] = number;
    return GRAPH_OK;
}

static enum graph_status parse(struct graph_context *context, struct graph_rule_file *file)
{
    size_t length = 0;
    size_t line_count = 1;
    GRAPH_TRY(graph_read_text(context, file->path, &file->contents, &length));
    for (size_t i = 0; i < length; i++)
        line_count += file->contents[i] == '\n';
    GRAPH_TRY(GRAPH_NEW(context, file->patterns, line_count));
    GRAPH_TRY(GRAPH_NEW(context, file->replacements, line_count));
    GRAPH_TRY(GRAPH_NEW(context, file->lines, line_count));

    char *rest = file->contents;
    size_t number = 1;
    char *line = graph_trim(strsep(&rest, "\n"), BLANKS);
    for (; !*line && rest; number++)
        line = graph_trim(strsep(&rest, "\n"), BLANKS);
    GRAPH_TRY(take_header(context, file, line, number));

    for (number++; rest; number++) {
        line = graph_trim(strsep(&rest, "\n"), BLANKS);
        if (*line)
            GRAPH_TRY(take_pattern(context, file, line, number));
    }
    return GRAPH_OK;
}

enum graph_status graph_rule_file_read(struct graph_context *context, const char *path, enum graph_rule_file_kind kind,
                                       struct graph_rule_file **result)
{
    struct graph_rule_file *file = NULL;
    GRAPH_TRY(GRAPH_NEW(context, file, 1));
    file->kind = kind;
    file->path = graph_copy_string(context, path);

    enum graph_status status = file->path ? parse(context, file) : GRAPH_OUT_OF_MEMORY;
    if (status == GRAPH_OK)
        *result = file;
    else
        graph_rule_file_free(file);
    return status;
}

void graph_rule_file_free(struct graph_rule_file *file)
{
    if (!file)
        return;
    GRAPH_FREE_ALL((void *)file->patterns, (void *)file->replacements, file->lines, file->path, file->contents, file);
}

/* Passes `status` on, and puts the line of the pattern `culprit`, unless that is GRAPH_NONE, before its message. */
static enum graph_status blame(struct graph_context *context, const struct graph_rule_file *file, uint32_t culprit,
                               enum graph_status status)
{
    if (status == GRAPH_OK || culprit == GRAPH_NONE)
        return status;
    return graph_fail(context, status, "%s:%zu: %s", file->path, file->lines[culprit], graph_message(context));
}

enum graph_status graph_rule_file_apply(struct graph_context *context, const struct graph_network *network,
                                        const struct graph_rule_file *file, enum graph_match match, bool remember,
                                        struct graph_network **result)
{
    static const enum graph_relabelling_kind kinds[] = {GRAPH_RELABEL_HIDE, GRAPH_RELABEL_CUT, GRAPH_RELABEL_RENAME};
    if (file->kind == GRAPH_SYNC_FILE)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: a sync file composes models, and changes no label",
                          file->path);

    struct graph_relabelling job = {.kind = kinds[file->kind],
                                    .selection = {{file->patterns, file->count, match}, file->all_but},
                                    .replacements = file->replacements,
                                    .tau = {network->tau ? network->tau : "tau", GRAPH_CADP_TAU},
                                    .remember = remember};
    if (graph_labels_has(network->labels, GRAPH_CADP_TAU))
        job.tau[1] = NULL;

    uint32_t culprit = GRAPH_NONE;
    enum graph_status status = graph_apply_relabelling(context, network, &job, &culprit, result);
    return blame(context, file, culprit, status);
}

/* Makes an entry of each label that the file selects. `entries` has room for all labels. */
static enum graph_status list_labels(struct graph_context *context, const struct graph_rule_file *file,
                                     enum graph_match match, const struct graph_labels *labels,
                                     struct graph_sync_entry *entries, size_t *count)
{
    struct graph_matcher matcher;
    enum graph_status status =
        graph_matcher_init(context, &matcher, &(struct graph_patterns){file->patterns, file->count, match}, labels);
    for (uint32_t label = 1; status == GRAPH_OK && label < graph_labels_count(labels); label++) {
        const char *text = graph_labels_text(labels, label);
        bool selected = (graph_matcher_find(&matcher, label).extent != GRAPH_HIT_NONE) != file->all_but;
        if (selected && !graph_label_is_delay(text) && !graph_label_has_gate(text, GRAPH_CADP_EXIT))
            entries[(*count)++] = (struct graph_sync_entry){text, GRAPH_DEGREE_ALL, GRAPH_NONE};
        status = graph_poll(context, "matching labels", label);
    }

    status = blame(context, file, matcher.culprit, status);
    graph_matcher_release(&matcher);
    return status;
}

enum graph_status graph_rule_file_par(struct graph_context *context, const struct graph_network *const *operands,
                                      size_t count, const struct graph_rule_file *file, enum graph_match match,
                                      struct graph_network **result)
{
    if (file->kind != GRAPH_SYNC_FILE)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: this is a %s file, and a sync file is needed", file->path,
                          keywords[file->kind]);

    struct graph_labels *labels = NULL;
    enum graph_status status = graph_labels_new(context, &labels);
    for (size_t i = 0; status == GRAPH_OK && i < count; i++)
        status = graph_labels_add_all(context, labels, operands[i]->labels, NULL);

    struct graph_sync_entry *entries = NULL;
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, entries, graph_labels_count(labels));
    struct graph_sync sync = {.entries = entries, .by_label = true, .termination = GRAPH_CADP_EXIT, .quiet = true};
    if (status == GRAPH_OK)
        status = list_labels(context, file, match, labels, entries, &sync.count);
    if (status == GRAPH_OK)
        status = graph_par_lists(context, operands, count, &sync, result);

    graph_free(entries);
    graph_labels_free(labels);
    return status;
}
