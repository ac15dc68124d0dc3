/* --cut, --hide, --keep, --rename and --using, from left to right in stages.
 *
 * A stage is one --using, a run of --rename, whose rules apply at once, or a run of the other three. Those cut first,
 * since a label that is already hidden could no longer be cut. */
#include "tool.h"

struct stage {
    size_t first[WORD_ROLE_COUNT]; /* by role: where its words start among the request's */
    size_t count[WORD_ROLE_COUNT];
};

static bool selects(enum word_role role)
{
    return role == WORD_CUT || role == WORD_HIDE || role == WORD_KEEP;
}

/* Moves on to the stage that starts at `*word`. All-zero stands before the first. */
static bool next_stage(const struct request *request, size_t *word, struct stage *stage)
{
    bool selecting = false;
    bool renaming = false;
    for (size_t role = 0; role < WORD_ROLE_COUNT; role++) {
        stage->first[role] += stage->count[role];
        stage->count[role] = 0;
    }

    for (; *word < request->word_count; ++*word) {
        enum word_role role = request->words[*word].role;
        if (stage->count[WORD_RULE_FILE] || ((selecting || renaming) && role == WORD_RULE_FILE))
            break;
        if ((selecting && role == WORD_RENAME) || (renaming && selects(role)))
            break;
        selecting |= selects(role);
        renaming |= role == WORD_RENAME;
        stage->count[role]++;
    }
    return selecting || renaming || stage->count[WORD_RULE_FILE];
}

static struct graph_patterns patterns_of(const struct tool *tool, const struct stage *stage, enum word_role role)
{
    const char *const *texts = tool->request.texts[role].items + stage->first[role];
    return (struct graph_patterns){texts, stage->count[role], GRAPH_MATCH_USER};
}

/* The place of the first `=` that no backslash escapes, or else of the end. */
static size_t find_equals(const char *rule)
{
    size_t place = 0;
    while (rule[place] && rule[place] != '=')
        place += rule[place] == '\\' && rule[place + 1] ? 2 : 1;
    return place;
}

static char *copy_pattern(struct graph_context *context, const char *rule, size_t length)
{
    char *pattern = graph_allocate(context, length + 1, 1);
    for (size_t from = 0, to = 0; pattern && from < length; from++)
        if (from + 1 == length || rule[from] != '\\' || rule[from + 1] != '=')
            pattern[to++] = rule[from];
    return pattern;
}

enum graph_status tool_check_relabelling(struct tool *tool)
{
    const struct request *request = &tool->request;
    for (size_t i = 0; i < request->texts[WORD_RENAME].count; i++) {
        const char *rule = request->texts[WORD_RENAME].items[i];
        size_t place = find_equals(rule);
        if (place == 0 || !rule[place] || !rule[place + 1])
            return graph_fail(tool->context, GRAPH_BAD_INPUT, "--rename takes PATTERN=TEXT, not '%s'", rule);
    }

    if (request->match != MATCH_TOTAL && !request->sync && !request->texts[WORD_RULE_FILE].count)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--match is for the patterns of a file, and none is given");

    struct stage stage = {0};
    for (size_t word = 0; next_stage(request, &word, &stage);)
        if (stage.first[WORD_KEEP] && stage.count[WORD_KEEP])
            return graph_fail(tool->context, GRAPH_BAD_INPUT,
                              "--keep stands both before and after a --rename or --using; put them all on one side");
    return GRAPH_OK;
}

/* `texts` has room for the patterns, and then their replacements. */
static enum graph_status split_and_rename(struct tool *tool, struct graph_patterns rules, const char **texts)
{
    for (size_t i = 0; i < rules.count; i++) {
        size_t place = find_equals(rules.texts[i]);
        texts[rules.count + i] = rules.texts[i] + place + 1;
        texts[i] = copy_pattern(tool->context, rules.texts[i], place);
        if (!texts[i])
            return GRAPH_OUT_OF_MEMORY;
    }

    struct graph_network *renamed = NULL;
    rules.texts = texts;
    GRAPH_TRY(graph_rename(tool->context, tool->models[0], &rules, texts + rules.count, &renamed));
    tool_replace(tool, renamed);
    return GRAPH_OK;
}

static enum graph_status rename_labels(struct tool *tool, struct graph_patterns rules)
{
    const char **texts = NULL;
    GRAPH_TRY(GRAPH_NEW(tool->context, texts, 2 * rules.count));
    enum graph_status status = split_and_rename(tool, rules, texts);

    for (size_t i = 0; i < rules.count; i++)
        graph_free((void *)texts[i]);
    graph_free((void *)texts);
    return status;
}

static enum graph_status use_file(struct tool *tool, const char *path, enum graph_rule_file_kind kind)
{
    static const enum graph_match matches[] = {[MATCH_TOTAL] = GRAPH_MATCH_TOTAL,
                                               [MATCH_GATE] = GRAPH_MATCH_GATE,
                                               [MATCH_PARTIAL] = GRAPH_MATCH_PARTIAL,
                                               [MATCH_SINGLE] = GRAPH_MATCH_PARTIAL,
                                               [MATCH_MULTIPLE] = GRAPH_MATCH_MULTIPLE};
    enum graph_match match = matches[tool->request.match];
    const struct graph_network *models[] = {tool->models[0], tool->models[1]};
    struct graph_rule_file *file = NULL;
    GRAPH_TRY(graph_rule_file_read(tool->context, path, kind, &file));

    struct graph_network *result = NULL;
    enum graph_status status = kind == GRAPH_SYNC_FILE
                                   ? graph_rule_file_par(tool->context, models, 2, file, match, &result)
                                   : graph_rule_file_apply(tool->context, models[0], file, match, true, &result);
    if (status == GRAPH_OK)
        tool_replace(tool, result);
    graph_rule_file_free(file);
    return status;
}

enum graph_status tool_synchronize(struct tool *tool)
{
    return use_file(tool, tool->request.sync, GRAPH_SYNC_FILE);
}

static enum graph_status apply(struct tool *tool, const struct stage *stage, enum word_role role)
{
    struct graph_selection selection = {patterns_of(tool, stage, role), role == WORD_KEEP};
    struct graph_network *result = NULL;
    if (selection.patterns.count == 0)
        return GRAPH_OK;
    if (role == WORD_RULE_FILE)
        return use_file(tool, selection.patterns.texts[0], GRAPH_ANY_RULE_FILE);
    if (role == WORD_RENAME)
        return rename_labels(tool, selection.patterns);

    if (role == WORD_CUT)
        GRAPH_TRY(graph_cut(tool->context, tool->models[0], &selection, &result));
    else
        GRAPH_TRY(graph_hide(tool->context, tool->models[0], &selection, true, &result));
    tool_replace(tool, result);
    return GRAPH_OK;
}

enum graph_status tool_relabel(struct tool *tool)
{
    static const enum word_role order[] = {WORD_CUT, WORD_HIDE, WORD_KEEP, WORD_RENAME, WORD_RULE_FILE};
    struct stage stage = {0};
    for (size_t word = 0; next_stage(&tool->request, &word, &stage);)
        for (size_t i = 0; i < sizeof order / sizeof *order; i++)
            GRAPH_TRY(apply(tool, &stage, order[i]));
    return GRAPH_OK;
}
