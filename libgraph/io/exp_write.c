/* Writing a network as one `label par using`, with a vector for each rule and an .aut file for each distinct component.
 *
 * Only the vectors see a component's labels, so one that would not read back as it is goes by an alias in both places.
 * Aliases start with a word that no label holds. That word also serves as the entry of a vector that never fires,
 * which keeps its result in the alphabet. A result that is spelt like the internal action is written as a multi-action
 * with that word, and hiding the word leaves the visible label. */
#include "base/intern.h"
#include "graph/text.h"
#include "io/companions.h"
#include "io/exp.h"
#include "lts/labels.h"
#include "lts/relabel.h"
#include "lts/tidy.h"
#include "lts/weight.h"

#define ALIAS "alias"
#define NAME_CHARACTERS GRAPH_LETTERS GRAPH_DIGITS
#define MAX_NAME_PART 80
#define IDLE_ENTRY "_ * "

/* A distinct LTS. */
struct part {
    const struct graph_lts *lts;
    size_t first;                /* the first component that has it */
    bool *aliased;               /* by label */
    struct graph_labels *labels; /* as they are written, with the same numbers */
    char *path;
};

struct writer {
    struct graph_context *context;
    const struct graph_writing *writing;
    const struct graph_network *network;
    const char *tau;
    char *alias;
    GRAPH_VECTOR(struct part) parts;
    uint32_t *part_of;           /* by component */
    struct graph_interner seen;  /* the addresses of the parts' LTSs */
    struct graph_interner names; /* that their files start with */
    bool *produced;              /* by label of the network: a rule has that result */
    size_t vector_count;
};

static bool looks_internal(const struct writer *writer, const char *text)
{
    return graph_is_usual_tau(text) || strcmp(text, writer->tau) == 0;
}

/* Unless the options choose it, the spelling is one that a reader takes unasked. */
static const char *choose_tau(const struct graph_writing *writing)
{
    if (writing->tau_is_chosen || (writing->tau && graph_is_usual_tau(writing->tau)))
        return writing->tau;
    return graph_labels_has(writing->network->labels, "i") ? "tau" : "i";
}

/* The most underscores that follow ALIAS in a label, if that is more than `most`. */
static size_t longest_tail(const struct graph_labels *labels, size_t most)
{
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        for (const char *at = graph_labels_text(labels, label); (at = strstr(at, ALIAS));) {
            at += strlen(ALIAS);
            most = strspn(at, "_") > most ? strspn(at, "_") : most;
        }
    }
    return most;
}

static enum graph_status find_parts(struct writer *writer)
{
    const struct graph_network *network = writer->network;
    size_t tail = longest_tail(network->labels, 0);
    GRAPH_TRY(GRAPH_NEW(writer->context, writer->part_of, network->components.count));
    for (size_t i = 0; i < network->components.count; i++) {
        struct part part = {.lts = network->components.items[i].lts, .first = i};
        uintptr_t address = (uintptr_t)part.lts;
        GRAPH_TRY(graph_intern(writer->context, &writer->seen, &address, sizeof address, &writer->part_of[i]));
        if (writer->part_of[i] < writer->parts.count)
            continue;
        GRAPH_TRY(GRAPH_PUSH(writer->context, writer->parts, part));
        GRAPH_TRY(GRAPH_NEW(writer->context, writer->parts.items[writer->part_of[i]].aliased, part.lts->label_count));
        tail = longest_tail(part.lts->labels, tail);
    }

    GRAPH_TRY(GRAPH_NEW(writer->context, writer->alias, sizeof ALIAS + tail + 1));
    memset(mempcpy(writer->alias, ALIAS, strlen(ALIAS)), '_', tail + 1);
    return GRAPH_OK;
}

static struct part *part_of(const struct writer *writer, size_t component)
{
    return &writer->parts.items[writer->part_of[component]];
}

/* A reader lets a delay that is in no vector interleave, and refuses two in one vector. So a delay keeps its name only
 * if each component that has it takes it alone. */
static enum graph_status alias_delays(struct writer *writer)
{
    const struct graph_network *network = writer->network;
    struct graph_interner alone = {0};
    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; status == GRAPH_OK && i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        for (uint32_t m = 0, number = 0; status == GRAPH_OK && m < rule->count; m++) {
            const struct graph_move *move = &network->moves.items[rule->first + m];
            struct part *part = part_of(writer, move->component);
            if (!graph_label_is_delay(graph_labels_text(part->lts->labels, move->label)))
                continue;
            part->aliased[move->label] |= rule->count > 1;
            status = graph_intern(writer->context, &alone, move, sizeof *move, &number);
        }
    }

    for (struct graph_move move = {0}; move.component < network->components.count; move.component++) {
        struct part *part = part_of(writer, move.component);
        for (move.label = 1; move.label < part->lts->label_count; move.label++)
            part->aliased[move.label] |= graph_label_is_delay(graph_labels_text(part->lts->labels, move.label)) &&
                                         graph_interner_find(&alone, &move, sizeof move) == GRAPH_NONE;
    }
    graph_interner_release(&alone);
    return status;
}

static enum graph_status spell_labels(struct writer *writer, struct part *part)
{
    GRAPH_TRY(graph_labels_new(writer->context, &part->labels));
    for (uint32_t label = 1, number = 0; label < part->lts->label_count; label++) {
        const char *text = graph_labels_text(part->lts->labels, label);
        size_t length = graph_labels_length(part->lts->labels, label);
        if (!part->aliased[label] && !looks_internal(writer, text) && graph_is_text(text, length) &&
            !strpbrk(text, "\r\n")) {
            GRAPH_TRY(graph_labels_intern(writer->context, part->labels, text, length, &number));
            continue;
        }

        char *alias = graph_format(writer->context, "%s%u", writer->alias, label);
        enum graph_status status =
            alias ? graph_labels_intern(writer->context, part->labels, alias, strlen(alias), &number)
                  : GRAPH_OUT_OF_MEMORY;
        graph_free(alias);
        GRAPH_TRY(status);
    }
    return GRAPH_OK;
}

static bool gives_a_weight(const struct writer *writer, const struct part *part, uint32_t label)
{
    const struct graph_network *network = writer->network;
    for (const struct graph_rule *rule = network->rules.items; rule < network->rules.items + network->rules.count;
         rule++)
        for (const struct graph_move *move = network->moves.items + rule->first;
             move < network->moves.items + rule->first + rule->count; move++)
            if (move->label == label && part_of(writer, move->component) == part &&
                graph_label_weight(graph_labels_text(network->labels, rule->result)).kind != GRAPH_NO_WEIGHT)
                return true;
    return false;
}

/* Equal transitions with a weight add up, but under an alias they would be read as duplicates. */
static enum graph_status refuse_lost_weights(struct writer *writer, const struct part *part)
{
    if (!graph_labels_have_weights(part->lts->labels) || !graph_labels_have_weights(writer->network->labels))
        return GRAPH_OK;

    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_lts_sorted(writer->context, part->lts, &lts));
    uint32_t lost = GRAPH_TAU;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i + 1 < lts->offsets[state + 1]; i++) {
            uint32_t label = graph_lts_label(lts, i);
            if (part->aliased[label] && label == graph_lts_label(lts, i + 1) &&
                lts->targets[i] == lts->targets[i + 1] && gives_a_weight(writer, part, label))
                lost = label;
        }
    }
    graph_lts_free(lts);

    if (lost == GRAPH_TAU)
        return GRAPH_OK;
    return graph_fail(writer->context, GRAPH_BAD_INPUT,
                      "an .exp file cannot hold equal transitions \"%.100s\" that are synchronized; use .ltz",
                      graph_labels_text(part->lts->labels, lost));
}

static enum graph_status write_graph(struct writer *writer, struct part *part, const char *stem)
{
    GRAPH_TRY(refuse_lost_weights(writer, part));
    struct graph_context *context = writer->context;
    struct graph_lts *lts = NULL;
    struct graph_network *network = NULL;
    struct graph_writing writing = {.context = context, .tau = writer->tau, .tau_is_chosen = true};
    enum graph_status status = graph_lts_relabel(context, part->lts, NULL, part->lts->label_count, &lts);
    if (status == GRAPH_OK) {
        lts->labels = graph_labels_share(part->labels);
        status = graph_network_from_lts(context, lts, "", &network);
    }
    writing.network = network;
    if (status == GRAPH_OK)
        status = graph_companion_write(writer->writing->companions, writing, stem, &part->path);

    graph_network_free(network);
    graph_lts_free(lts);
    return status;
}

/* The output's folder, then its name less the extension and the component's name, in harmless characters. */
static char *make_stem(struct writer *writer, const struct part *part)
{
    const char *path = graph_output_name(writer->writing->output);
    const char *base = basename(path);
    size_t length = strcspn(base, ".") < MAX_NAME_PART ? strcspn(base, ".") : MAX_NAME_PART;
    char *stem = graph_format(writer->context, "%.*s_%.*s", (int)((size_t)(base - path) + length), path, MAX_NAME_PART,
                              writer->network->components.items[part->first].name);
    for (char *at = stem ? stem + (base - path) : NULL; at && *at; at++)
        *at = (char)(strchr(NAME_CHARACTERS, *at) ? *at : '_');
    return stem;
}

/* Namesakes are told apart by their numbers, which spares each a search past all the others. */
static enum graph_status write_part(struct writer *writer, struct part *part)
{
    GRAPH_TRY(graph_poll(writer->context, "writing components", part->first));
    GRAPH_TRY(spell_labels(writer, part));

    char *stem = make_stem(writer, part);
    uint32_t known = graph_interner_count(&writer->names);
    uint32_t name = 0;
    enum graph_status status =
        stem ? graph_intern(writer->context, &writer->names, stem, strlen(stem), &name) : GRAPH_OUT_OF_MEMORY;
    char *numbered = status == GRAPH_OK ? graph_format(writer->context, "%s_%zu", stem, part->first + 1) : NULL;
    if (status == GRAPH_OK)
        status = numbered ? write_graph(writer, part, name < known ? numbered : stem) : GRAPH_OUT_OF_MEMORY;
    graph_free(numbered);
    graph_free(stem);
    return status;
}

static enum graph_status put(const struct writer *writer, const char *text)
{
    return graph_output_write(writer->writing->output, text, strlen(text));
}

/* The string of `text`, in a multi-action with the alias if `disguised`. */
static enum graph_status put_string(const struct writer *writer, const char *text, bool disguised)
{
    GRAPH_TRY(put(writer, "\""));
    while (*text) {
        size_t plain = strcspn(text, "\"\\\r");
        GRAPH_TRY(graph_output_write(writer->writing->output, text, plain));
        text += plain;
        if (*text)
            GRAPH_TRY(put(writer, (char[]){'\\', (char)(*text == '\r' ? 'r' : *text), 0}));
        text += *text != 0;
    }
    return disguised ? graph_output_print(writer->writing->output, "|%s\"", writer->alias) : put(writer, "\"");
}

/* Without `moves` it never fires. */
static enum graph_status put_vector(struct writer *writer, const struct graph_move *moves, size_t count,
                                    uint32_t result)
{
    GRAPH_TRY(graph_poll(writer->context, "writing vectors", writer->vector_count));
    GRAPH_TRY(put(writer, writer->vector_count++ ? ",\n  " : "\n  "));
    for (size_t component = 0, m = 0; component < writer->network->components.count; component++) {
        GRAPH_TRY(put(writer, component ? " * " : ""));
        if (m < count && moves[m].component == component)
            GRAPH_TRY(
                put_string(writer, graph_labels_text(part_of(writer, component)->labels, moves[m++].label), false));
        else
            GRAPH_TRY(count == 0 && component == 0 ? put_string(writer, writer->alias, false) : put(writer, "_"));
    }

    const char *text = result == GRAPH_TAU ? writer->tau : graph_labels_text(writer->network->labels, result);
    GRAPH_TRY(put(writer, " -> "));
    writer->produced[result] = true;
    return put_string(writer, text, result != GRAPH_TAU && looks_internal(writer, text));
}

static enum graph_status put_expression(struct writer *writer)
{
    const struct graph_network *network = writer->network;
    bool disguises = graph_labels_has(network->labels, "i") || graph_labels_has(network->labels, "tau");
    if (disguises)
        GRAPH_TRY(graph_output_print(writer->writing->output, "total hide \"%s\" in\n", writer->alias));
    GRAPH_TRY(put(writer, "label par using"));

    GRAPH_TRY(GRAPH_NEW(writer->context, writer->produced, graph_labels_count(network->labels)));
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        GRAPH_TRY(put_vector(writer, network->moves.items + rule->first, rule->count, rule->result));
    }
    for (uint32_t label = 1; label < graph_labels_count(network->labels); label++)
        if (!writer->produced[label])
            GRAPH_TRY(put_vector(writer, NULL, 0, label));
    if (writer->vector_count == 0)
        GRAPH_TRY(put_vector(writer, NULL, 0, GRAPH_TAU));

    for (size_t i = 0; i < network->components.count; i++) {
        GRAPH_TRY(put(writer, i ? "\n|| " : "\nin\n   "));
        GRAPH_TRY(put_string(writer, basename(part_of(writer, i)->path), false));
    }
    return put(writer, disguises ? "\nend par\nend hide\n" : "\nend par\n");
}

static enum graph_status check_size(const struct writer *writer, double size)
{
    if (size <= GRAPH_MAX_TEXT_SIZE)
        return GRAPH_OK;
    return graph_fail(writer->context, GRAPH_TOO_LARGE,
                      "%s: the vectors would take more than the %zu bytes that an .exp may have; write .ltz",
                      graph_output_name(writer->writing->output), GRAPH_MAX_TEXT_SIZE);
}

static enum graph_status admit(const struct writer *writer)
{
    const struct graph_network *network = writer->network;
    const char *name = graph_output_name(writer->writing->output);
    if (network->components.count == 0)
        return graph_fail(writer->context, GRAPH_BAD_INPUT, "%s: an .exp needs at least one component", name);
    if (!graph_is_usual_tau(writer->tau) && graph_labels_has(network->labels, writer->tau))
        return graph_fail(writer->context, GRAPH_BAD_INPUT,
                          "%s: the visible label `%.80s` would read back as the internal action; choose another --tau",
                          name, writer->tau);

    for (uint32_t label = 1; label < graph_labels_count(network->labels); label++) {
        const char *text = graph_labels_text(network->labels, label);
        size_t line = strcspn(text, "\n");
        if (line < graph_labels_length(network->labels, label))
            return graph_fail(writer->context, GRAPH_BAD_INPUT,
                              "%s: .exp cannot hold the label \"%.*s...\", which is not one line; write .ltz", name,
                              (int)(line < MAX_NAME_PART ? line : MAX_NAME_PART), text);
    }
    return check_size(writer, (double)network->rules.count * (double)(network->components.count * strlen(IDLE_ENTRY)));
}

static enum graph_status write_all(struct writer *writer)
{
    GRAPH_TRY(admit(writer));
    GRAPH_TRY(find_parts(writer));
    GRAPH_TRY(alias_delays(writer));
    for (size_t i = 0; i < writer->parts.count; i++)
        GRAPH_TRY(write_part(writer, &writer->parts.items[i]));
    GRAPH_TRY(put_expression(writer));
    return check_size(writer, (double)graph_output_size(writer->writing->output));
}

enum graph_status graph_exp_write(const struct graph_writing *writing)
{
    struct writer writer = {
        .context = writing->context, .writing = writing, .network = writing->network, .tau = choose_tau(writing)};
    enum graph_status status = write_all(&writer);

    for (size_t i = 0; i < writer.parts.count; i++) {
        graph_free(writer.parts.items[i].aliased);
        graph_labels_free(writer.parts.items[i].labels);
        graph_free(writer.parts.items[i].path);
    }
    GRAPH_FREE_ALL(writer.parts.items, writer.part_of, writer.alias, writer.produced);
    graph_interner_release(&writer.seen);
    graph_interner_release(&writer.names);
    return status;
}
