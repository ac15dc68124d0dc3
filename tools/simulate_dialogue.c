/* Stepping by commands. A wrong command gets a message on a terminal, and ends a script. */
#include "simulate.h"

#include "graph/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define PAGE 15 /* the choices, or the steps, that are shown unasked */

struct dialogue {
    struct tool *tool;
    struct graph_simulator *simulator;
    struct dice *dice;
    FILE *screen;
    bool is_live; /* someone types the commands */
    bool is_over;
    char *filter;    /* what the labels of the present list contain; NULL lists all */
    bool is_literal; /* they are just that */
    size_t listed;   /* the choices that it has gone past */
};

struct command {
    const char *name;
    const char *argument;
    const char *help;
    enum graph_status (*run)(struct dialogue *dialogue, const char *argument);
};

static const struct graph_trace *trace_of(const struct dialogue *dialogue)
{
    return graph_simulator_trace(dialogue->simulator);
}

/* Prints the steps from `first` up to `end`, and nothing of the ending. */
static enum graph_status print_steps(struct dialogue *dialogue, struct graph_trace trace, size_t first, size_t end)
{
    char *text = NULL;
    trace.steps.count = end;
    trace.ending = GRAPH_ENDS_OPEN;
    tool_clear_progress(dialogue->tool);
    GRAPH_TRY(graph_trace_text(dialogue->tool->context, dialogue->tool->models[0], &trace,
                               &(struct graph_trace_style){.first = first}, &text));
    fputs(text, dialogue->screen);
    graph_free(text);
    return GRAPH_OK;
}

/* Whether a choice goes by that name: its real label, or `tau` or `i` if the model shows no label for it. */
static bool is_named(const struct dialogue *dialogue, const struct graph_trace *choices, size_t choice,
                     const char *name)
{
    const struct graph_network *model = dialogue->tool->models[0];
    const char *label = graph_trace_label(model, choices, choice);
    if (label && strcmp(label, name) == 0)
        return true;
    return choices->steps.items[choice].label == GRAPH_TAU && (strcmp(name, "tau") == 0 || strcmp(name, "i") == 0) &&
           !graph_labels_has(model->labels, name);
}

static bool is_listed(const struct dialogue *dialogue, const struct graph_trace *choices, size_t choice)
{
    if (!dialogue->filter || is_named(dialogue, choices, choice, dialogue->filter))
        return true;
    const char *label = graph_trace_label(dialogue->tool->models[0], choices, choice);
    return !dialogue->is_literal && label && strstr(label, dialogue->filter);
}

/* Goes on with the present list. Neighbours are printed together, so that they line up. */
static enum graph_status list_more(struct dialogue *dialogue, size_t room)
{
    const struct graph_trace *choices = NULL;
    GRAPH_TRY(graph_simulator_choices(dialogue->simulator, &choices));
    size_t count = choices->steps.count;
    size_t shown = 0;

    while (dialogue->listed < count && shown < room) {
        size_t first = dialogue->listed;
        for (; dialogue->listed < count && shown < room && is_listed(dialogue, choices, dialogue->listed); shown++)
            dialogue->listed++;
        if (dialogue->listed > first)
            GRAPH_TRY(print_steps(dialogue, *choices, first, dialogue->listed));
        else
            dialogue->listed++;
    }

    size_t left = 0;
    for (size_t i = dialogue->listed; i < count; i++)
        left += is_listed(dialogue, choices, i);
    if (left)
        fprintf(dialogue->screen, "  ... and %zu more: `more` goes on, and `list TEXT` searches\n", left);
    else if (!shown)
        fputs(count ? "  no other choice\n" : "deadlock: nothing can move\n", dialogue->screen);
    return GRAPH_OK;
}

static enum graph_status start_list(struct dialogue *dialogue, const char *filter, bool is_literal, size_t room)
{
    graph_free(dialogue->filter);
    dialogue->filter = NULL;
    dialogue->is_literal = is_literal;
    dialogue->listed = 0;
    if (filter && !(dialogue->filter = graph_copy_text(dialogue->tool->context, filter, strlen(filter))))
        return GRAPH_OUT_OF_MEMORY;

    if (trace_of(dialogue)->ending != GRAPH_ENDS_STUCK)
        fprintf(dialogue->screen, "choices for step %zu:\n", trace_of(dialogue)->steps.count + 1);
    return list_more(dialogue, room);
}

/* Shows the steps from `first` on, which were just taken, and the new choices. */
static enum graph_status arrive(struct dialogue *dialogue, size_t first)
{
    size_t count = trace_of(dialogue)->steps.count;
    if (count > first + PAGE)
        fprintf(dialogue->screen, "took %zu steps, and last:\n", count - first);
    else if (count > first)
        fputs("took:\n", dialogue->screen);
    if (count > first)
        GRAPH_TRY(print_steps(dialogue, *trace_of(dialogue), count > first + PAGE ? count - PAGE : first, count));
    return start_list(dialogue, NULL, false, PAGE);
}

static enum graph_status take(struct dialogue *dialogue, size_t choice)
{
    GRAPH_TRY(graph_simulator_take(dialogue->simulator, choice));
    return arrive(dialogue, trace_of(dialogue)->steps.count - 1);
}

static enum graph_status take_number(struct dialogue *dialogue, const char *text)
{
    const struct graph_trace *choices = NULL;
    uint64_t number = 0;
    GRAPH_TRY(graph_simulator_choices(dialogue->simulator, &choices));
    if (simulate_parse_number(text, choices->steps.count, &number) && number > 0)
        return take(dialogue, number - 1);
    if (choices->steps.count == 0)
        return graph_fail(dialogue->tool->context, GRAPH_REFUSED, "there is no choice in a deadlock");
    return graph_fail(dialogue->tool->context, GRAPH_REFUSED, "there is no choice %s: they go from 1 to %zu", text,
                      choices->steps.count);
}

static enum graph_status take_label(struct dialogue *dialogue, char *name)
{
    const struct graph_trace *choices = NULL;
    GRAPH_TRY(graph_label_sort_parts(dialogue->tool->context, name, strlen(name)));
    GRAPH_TRY(graph_simulator_choices(dialogue->simulator, &choices));
    size_t count = 0;
    size_t last = 0;
    for (size_t i = 0; i < choices->steps.count; i++) {
        if (is_named(dialogue, choices, i, name)) {
            count++;
            last = i;
        }
    }

    if (count == 1)
        return take(dialogue, last);
    if (count == 0)
        return graph_fail(dialogue->tool->context, GRAPH_REFUSED,
                          "'%s' is neither a possible label nor a command; try `list` or `help`", name);
    GRAPH_TRY(start_list(dialogue, name, true, PAGE));
    return graph_fail(dialogue->tool->context, GRAPH_BAD_INPUT, "%zu choices have the label '%s'; take one by number",
                      count, name);
}

static size_t room_of(const struct dialogue *dialogue)
{
    return dialogue->is_live ? PAGE : SIZE_MAX;
}

static enum graph_status run_list(struct dialogue *dialogue, const char *text)
{
    return start_list(dialogue, *text ? text : NULL, false, room_of(dialogue));
}

static enum graph_status run_more(struct dialogue *dialogue, const char *unused)
{
    (void)unused;
    return list_more(dialogue, room_of(dialogue));
}

static enum graph_status read_count(struct dialogue *dialogue, const char *text, size_t most, uint64_t *count)
{
    if (!*text || simulate_parse_number(text, most, count))
        return GRAPH_OK;
    return graph_fail(dialogue->tool->context, GRAPH_BAD_INPUT, "'%s' is not a number of steps up to %zu", text, most);
}

static enum graph_status run_random(struct dialogue *dialogue, const char *text)
{
    size_t first = trace_of(dialogue)->steps.count;
    uint64_t count = 1;
    GRAPH_TRY(read_count(dialogue, text, GRAPH_MAX_TRACE_STEPS - first, &count));
    GRAPH_TRY(simulate_walk(dialogue->tool, dialogue->simulator, dialogue->dice, count));
    return arrive(dialogue, first);
}

static enum graph_status go_back(struct dialogue *dialogue, size_t count)
{
    GRAPH_TRY(graph_simulator_undo(dialogue->simulator, count));
    if (trace_of(dialogue)->steps.count == 0)
        fputs("in the initial state\n", dialogue->screen);
    return start_list(dialogue, NULL, false, PAGE);
}

static enum graph_status run_undo(struct dialogue *dialogue, const char *text)
{
    uint64_t count = 1;
    GRAPH_TRY(read_count(dialogue, text, GRAPH_MAX_TRACE_STEPS, &count));
    return go_back(dialogue, count);
}

static enum graph_status run_reset(struct dialogue *dialogue, const char *unused)
{
    (void)unused;
    return go_back(dialogue, SIZE_MAX);
}

static void print_state(FILE *screen, const struct graph_lts *lts, uint32_t state)
{
    struct graph_changes all = {.valuation = lts->valuation, .source = GRAPH_NONE, .target = state};
    bool any = false;
    fprintf(screen, ": state %u", state);
    for (; graph_changes_next(&all); any = true) {
        fputs(any ? ", " : " {", screen);
        simulate_print_name(screen, all.name);
        fputc('=', screen);
        simulate_print_name(screen, all.text);
    }
    fputs(any ? "}\n" : "\n", screen);
}

static enum graph_status run_state(struct dialogue *dialogue, const char *text)
{
    const struct graph_network *model = dialogue->tool->models[0];
    for (uint32_t i = 0; i < model->components.count; i++) {
        if (!strstr(model->components.items[i].name, text))
            continue;
        fprintf(dialogue->screen, "  #%u ", i + 1);
        simulate_print_name(dialogue->screen, model->components.items[i].name);
        print_state(dialogue->screen, model->components.items[i].lts, graph_simulator_state(dialogue->simulator, i));
    }
    return GRAPH_OK;
}

static enum graph_status run_trace(struct dialogue *dialogue, const char *text)
{
    size_t end = trace_of(dialogue)->steps.count;
    uint64_t count = end;
    GRAPH_TRY(read_count(dialogue, text, GRAPH_MAX_TRACE_STEPS, &count));
    return print_steps(dialogue, *trace_of(dialogue), count < end ? end - count : 0, end);
}

static enum graph_status run_save(struct dialogue *dialogue, const char *path)
{
    if (!*path)
        return graph_fail(dialogue->tool->context, GRAPH_BAD_INPUT, "save needs a file: .txt, .aut, .seq or .svg");
    GRAPH_TRY(simulate_save(dialogue->tool, trace_of(dialogue), path, NULL));
    fprintf(dialogue->screen, "saved %s\n", path);
    return GRAPH_OK;
}

static enum graph_status run_quit(struct dialogue *dialogue, const char *unused)
{
    (void)unused;
    dialogue->is_over = true;
    return GRAPH_OK;
}

static enum graph_status run_help(struct dialogue *dialogue, const char *unused);

static const struct command commands[] = {
    {"list", "[TEXT]", "show the choices, or those whose label contains TEXT", run_list},
    {"more", "", "show the next choices of a long list", run_more},
    {"random", "[N]", "take one step, or N, at random", run_random},
    {"undo", "[N]", "take back one step, or N", run_undo},
    {"reset", "", "go back to the initial state", run_reset},
    {"state", "[TEXT]", "show the state of each component, or of those whose name contains TEXT", run_state},
    {"trace", "[N]", "show the steps so far, or the last N", run_trace},
    {"save", "FILE", "write them as .txt, .aut, .seq or .svg", run_save},
    {"help", "", "show this", run_help},
    {"quit", "", "end, as Ctrl-D does", run_quit},
    {0},
};

static enum graph_status run_help(struct dialogue *dialogue, const char *unused)
{
    (void)unused;
    fputs("  NUMBER         take that choice\n"
          "  LABEL          take the choice with that label; \"LABEL\" if it looks like a command\n",
          dialogue->screen);
    for (const struct command *command = commands; command->name; command++)
        fprintf(dialogue->screen, "  %-6s %-7s %s\n", command->name, command->argument, command->help);
    return GRAPH_OK;
}

static enum graph_status obey(struct dialogue *dialogue, char *line)
{
    size_t length = strlen(line);
    if (!*line || *line == '#')
        return GRAPH_OK;
    if (strspn(line, "0123456789") == length)
        return take_number(dialogue, line);
    if (length > 1 && *line == '"' && line[length - 1] == '"') {
        line[length - 1] = 0;
        return take_label(dialogue, line + 1);
    }

    size_t word = strcspn(line, BLANKS);
    const char *argument = line + word + strspn(line + word, BLANKS);
    for (const struct command *command = commands; command->name; command++)
        if (strlen(command->name) == word && strncmp(command->name, line, word) == 0 &&
            (*command->argument || !*argument))
            return command->run(dialogue, argument);
    return take_label(dialogue, line);
}

/* GRAPH_REFUSED stands for a step that the model cannot take. */
static enum graph_status answer(struct dialogue *dialogue, char *line, size_t number)
{
    struct tool *tool = dialogue->tool;
    if (!dialogue->is_live && *line)
        fprintf(dialogue->screen, "> %s\n", line);
    enum graph_status status = obey(dialogue, line);
    if (status != GRAPH_BAD_INPUT && status != GRAPH_REFUSED && status != GRAPH_SYSTEM_ERROR)
        return status;

    (void)fflush(dialogue->screen);
    if (dialogue->is_live) {
        fprintf(stderr, "%s\n", graph_message(tool->context));
        return GRAPH_OK;
    }
    fprintf(stderr, "%s: standard input:%zu: %s\n", tool->syntax->name, number, graph_message(tool->context));
    tool->exit_code = status == GRAPH_REFUSED ? TOOL_DOES_NOT_HOLD : TOOL_ERROR;
    dialogue->is_over = true;
    return GRAPH_OK;
}

/* What getline gives is several lines where they end in a lone CR. Leaves `*number` at the last of them. */
static enum graph_status answer_lines(struct dialogue *dialogue, char *text, size_t *number)
{
    text += graph_byte_order_mark(text);
    for (;; ++*number) {
        char *line = strsep(&text, "\r");
        graph_plain_spaces(line);
        GRAPH_TRY(answer(dialogue, graph_trim(line, BLANKS), *number));
        if (dialogue->is_over || !text || !*text || *text == '\n')
            return GRAPH_OK;
    }
}

static enum graph_status answer_all(struct dialogue *dialogue, FILE *input, char **line)
{
    size_t capacity = 0;
    for (size_t number = 1; !dialogue->is_over; number++) {
        fputs(dialogue->is_live ? "> " : "", dialogue->screen);
        (void)fflush(dialogue->screen); /* a program may wait for the answer too */
        ssize_t length = getline(line, &capacity, input);
        int error = errno;
        GRAPH_TRY(graph_poll(dialogue->tool->context, NULL, 0));
        if (length < 0 && !feof(input))
            return graph_fail(dialogue->tool->context, GRAPH_SYSTEM_ERROR, "cannot read a command: %s",
                              strerror(error));

        if (length < 0) {
            fputs(dialogue->is_live ? "\n" : "", dialogue->screen);
            break;
        }
        if (strlen(*line) < (size_t)length)
            return graph_fail(dialogue->tool->context, GRAPH_BAD_INPUT,
                              "standard input:%zu: a command has a zero byte, as in UTF-16, so it is not text in UTF-8",
                              number);
        GRAPH_TRY(answer_lines(dialogue, *line, &number));
    }
    return GRAPH_OK;
}

enum graph_status simulate_converse(struct tool *tool, struct graph_simulator *simulator, struct dice *dice,
                                    FILE *input)
{
    struct dialogue dialogue = {tool, simulator, dice, .is_live = isatty(fileno(input))};
    bool aside = simulate_fills_output(tool) || (dialogue.is_live && !isatty(STDOUT_FILENO));
    dialogue.screen = aside ? stderr : stdout;
    if (dialogue.is_live)
        fputs("Type the number or the label of a choice, or `help`.\n", dialogue.screen);

    char *line = NULL;
    enum graph_status status = arrive(&dialogue, 0);
    if (status == GRAPH_OK)
        status = answer_all(&dialogue, input, &line);
    free(line);
    graph_free(dialogue.filter);
    if (status != GRAPH_OK || tool->exit_code != TOOL_HOLDS)
        return status;

    if (!aside && !tool->request.output)
        puts("trace:");
    return simulate_write(tool, trace_of(&dialogue));
}
