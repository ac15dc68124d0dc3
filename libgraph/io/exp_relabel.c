/* EXP's hide, cut, rename and prio. */
#include "io/exp_parser.h"

struct form {
    const char *keyword;
    enum graph_relabelling_kind kind;
    enum graph_rule_file_kind file;
    const char *const *extensions;
};

static const struct form forms[] = {
    {"hide", GRAPH_RELABEL_HIDE, GRAPH_HIDE_FILE, (const char *const[]){".hid", ".hide", ".HID", ".HIDE", NULL}},
    {"cut", GRAPH_RELABEL_CUT, GRAPH_CUT_FILE, (const char *const[]){".cut", ".CUT", NULL}},
    {"rename", GRAPH_RELABEL_RENAME, GRAPH_RENAME_FILE,
     (const char *const[]){".ren", ".rename", ".REN", ".RENAME", NULL}},
    {0},
};

struct mode {
    const char *keyword;
    enum graph_match match;
    bool selects; /* it goes with hide and cut */
    bool renames;
};

static const struct mode modes[] = {
    {"gate", GRAPH_MATCH_GATE, true, true},          {"total", GRAPH_MATCH_TOTAL, true, true},
    {"partial", GRAPH_MATCH_PARTIAL, true, false},   {"single", GRAPH_MATCH_PARTIAL, false, true},
    {"multiple", GRAPH_MATCH_MULTIPLE, false, true}, {0},
};

static const struct mode *find_mode(const struct exp_parser *parser)
{
    for (const struct mode *mode = modes; mode->keyword; mode++)
        if (graph_exp_sees(parser, 0, mode->keyword))
            return mode;
    return NULL;
}

static const struct form *find_form(const struct exp_parser *parser)
{
    size_t ahead = find_mode(parser) != NULL;
    for (const struct form *form = forms; form->keyword; form++)
        if (graph_exp_sees(parser, ahead, form->keyword))
            return form;
    return NULL;
}

bool graph_exp_sees_relabelling(const struct exp_parser *parser)
{
    return find_form(parser) != NULL;
}

static bool sees_list_end(const struct exp_parser *parser)
{
    return graph_exp_sees(parser, 0, "in") || graph_exp_sees(parser, 0, ">") || graph_exp_sees(parser, 0, "all");
}

static enum graph_status parse_list(struct exp_parser *parser, bool renames, bool *all_but)
{
    *all_but = !renames && graph_exp_accept(parser, "all");
    if (*all_but)
        GRAPH_TRY(graph_exp_expect(parser, "but"));

    for (bool more = renames || !sees_list_end(parser); more; more = graph_exp_accept(parser, ",")) {
        struct exp_pattern pattern = {.place = graph_exp_place(parser)};
        GRAPH_TRY(graph_exp_label(parser, &pattern.text));
        if (renames) {
            GRAPH_TRY(graph_exp_expect(parser, "->"));
            GRAPH_TRY(graph_exp_label(parser, &pattern.replacement));
        }
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->patterns, pattern));
    }
    return GRAPH_OK;
}

static enum graph_status parse_patterns(struct exp_parser *parser, const struct form *form, bool *all_but)
{
    bool renames = form->kind == GRAPH_RELABEL_RENAME;
    if (graph_exp_accept(parser, "using"))
        return graph_exp_read_patterns(parser, form->file, form->extensions, all_but);
    return parse_list(parser, renames, all_but);
}

/* Applies the patterns from `first` up, which it pops, to the top network. */
static enum graph_status apply(struct exp_parser *parser, struct graph_relabelling job, size_t first,
                               struct exp_place place)
{
    const struct exp_pattern *patterns = parser->patterns.items;
    size_t count = parser->patterns.count - first;
    const char **texts = NULL;
    GRAPH_TRY(GRAPH_NEW(parser->context, texts, 2 * count));
    for (size_t i = 0; i < count; i++) {
        texts[i] = patterns[first + i].text;
        texts[count + i] = patterns[first + i].replacement;
    }
    job.selection.patterns.texts = texts;
    job.selection.patterns.count = count;
    job.replacements = texts + count;

    size_t top = parser->networks.count - 1;
    struct graph_network *result = NULL;
    uint32_t culprit = GRAPH_NONE;
    enum graph_status status =
        graph_apply_relabelling(parser->context, parser->networks.items[top], &job, &culprit, &result);
    graph_free(texts);
    GRAPH_TRY(graph_exp_at(parser, culprit == GRAPH_NONE ? place : patterns[first + culprit].place, status));

    parser->patterns.count = first;
    graph_exp_reduce(parser, top, result);
    return GRAPH_OK;
}

enum graph_status graph_exp_relabelling(struct exp_parser *parser, bool in_par)
{
    struct exp_place place = graph_exp_place(parser);
    const struct mode *mode = find_mode(parser);
    const struct form *form = find_form(parser);
    if (mode && !(form->kind == GRAPH_RELABEL_RENAME ? mode->renames : mode->selects))
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "the modes of `%s` are gate, total%s", form->keyword,
                              form->kind == GRAPH_RELABEL_RENAME ? ", single and multiple" : " and partial");
    if (mode)
        graph_exp_advance(parser);
    graph_exp_advance(parser);

    struct graph_relabelling job = {.kind = form->kind, .tau = {parser->tau[0], parser->tau[1]}};
    job.selection.patterns.match = mode ? mode->match : GRAPH_MATCH_GATE;
    bool needs_end = mode || form->kind != GRAPH_RELABEL_HIDE || graph_exp_sees(parser, 0, "using") ||
                     graph_exp_sees(parser, 0, "all");
    size_t first = parser->patterns.count;
    bool infix = false;
    GRAPH_TRY(parse_patterns(parser, form, &job.selection.all_but));
    GRAPH_TRY(graph_exp_expect(parser, "in"));
    GRAPH_TRY(graph_exp_behaviour(parser, &infix));

    if (needs_end || (graph_exp_sees(parser, 0, "end") && graph_exp_sees(parser, 1, form->keyword))) {
        GRAPH_TRY(graph_exp_expect(parser, "end"));
        GRAPH_TRY(graph_exp_expect(parser, form->keyword));
    } else if (in_par && infix) {
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT,
                              "it is unclear how far this `hide` reaches inside `par`; close it with `end hide`");
    }
    return apply(parser, job, first, place);
}

/* Nothing parts two chains: one ends at a list that no `>` follows. */
static enum graph_status parse_chain(struct exp_parser *parser)
{
    for (size_t count = 0; count == 0 || graph_exp_accept(parser, ">"); count++) {
        struct exp_level level = {.starts_chain = count == 0};
        size_t first = parser->patterns.count;
        GRAPH_TRY(parse_list(parser, false, &level.all_but));
        level.count = parser->patterns.count - first;
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->levels, level));
        if (count == 0 && !graph_exp_sees(parser, 0, ">"))
            return graph_exp_unexpected(parser, "`>`");
    }
    return GRAPH_OK;
}

/* Applies the levels from `first_level` up and the patterns from `first` up, which it pops, to the top network. */
static enum graph_status prioritize(struct exp_parser *parser, enum graph_match match, size_t first_level, size_t first)
{
    struct graph_context *context = parser->context;
    size_t count = parser->levels.count - first_level;
    const char **texts = graph_allocate(context, parser->patterns.count - first, sizeof *texts);
    struct graph_selection *levels = graph_allocate(context, count, sizeof *levels);
    struct graph_priority_chain *chains = graph_allocate(context, count, sizeof *chains);
    enum graph_status status = texts && levels && chains ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;

    struct graph_priorities job = {chains, 0, {parser->tau[0], parser->tau[1]}};
    for (size_t i = 0, used = 0; status == GRAPH_OK && i < count; i++) {
        const struct exp_level *level = &parser->levels.items[first_level + i];
        levels[i] = (struct graph_selection){{texts + used, level->count, match}, level->all_but};
        for (size_t end = used + level->count; used < end; used++)
            texts[used] = parser->patterns.items[first + used].text;
        if (level->starts_chain)
            chains[job.count++].levels = &levels[i];
        chains[job.count - 1].count++;
    }

    size_t top = parser->networks.count - 1;
    struct graph_network *result = NULL;
    if (status == GRAPH_OK)
        status = graph_apply_priorities(context, parser->networks.items[top], &job, &result);
    if (status == GRAPH_OK)
        graph_exp_reduce(parser, top, result);
    parser->levels.count = first_level;
    parser->patterns.count = first;
    graph_free(texts);
    graph_free(levels);
    graph_free(chains);
    return status;
}

enum graph_status graph_exp_prio(struct exp_parser *parser)
{
    struct exp_place place = graph_exp_place(parser);
    const struct mode *mode = find_mode(parser);
    if (mode ? !mode->selects : !graph_exp_sees(parser, 0, "prio"))
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "the modes of `prio` are gate, total and partial");
    if (mode)
        graph_exp_advance(parser);
    graph_exp_advance(parser);

    size_t first_level = parser->levels.count;
    size_t first = parser->patterns.count;
    do
        GRAPH_TRY(parse_chain(parser));
    while (!graph_exp_accept(parser, "in"));

    bool infix = false;
    GRAPH_TRY(graph_exp_behaviour(parser, &infix));
    GRAPH_TRY(graph_exp_expect(parser, "end"));
    GRAPH_TRY(graph_exp_expect(parser, "prio"));
    return graph_exp_at(parser, place, prioritize(parser, mode ? mode->match : GRAPH_MATCH_GATE, first_level, first));
}
