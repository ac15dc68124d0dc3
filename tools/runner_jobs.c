/* Loading a job. Several are loaded at once, so each touches only its own slot and record. */
#include "runner.h"

#define NAME_SIZE 32

static enum graph_status copy(struct graph_context *context, const char *text, char **result)
{
    *result = text ? graph_copy_text(context, text, strlen(text)) : NULL;
    return text && !*result ? GRAPH_OUT_OF_MEMORY : GRAPH_OK;
}

static struct texts parameters_of(const struct slot *slot)
{
    if (!slot->source)
        return slot->runner->tool->request.texts[WORD_PARAMETER];
    return (struct texts){(const char **)slot->source->parameters.items, slot->source->parameters.count};
}

static double timeout_of(const struct slot *slot)
{
    return slot->source && slot->source->timeout != 0 ? slot->source->timeout : slot->runner->tool->request.timeout;
}

enum graph_status slot_describe(struct graph_context *context, struct slot *slot)
{
    const char *operand = tool_model_path(slot->runner->tool, 0);
    struct texts parameters = parameters_of(slot);
    GRAPH_TRY(copy(context, slot->source ? slot->source->name : operand, &slot->record->name));
    GRAPH_TRY(copy(context, slot->source ? slot->source->model : operand, &slot->record->model));
    return job_record_set_parameters(context, slot->record, parameters.items, parameters.count);
}

enum graph_status slot_read_properties(struct graph_context *context, const struct slot *slot,
                                       struct graph_properties *properties)
{
    const struct request *request = &slot->runner->tool->request;
    const struct svl_job *job = slot->source;
    struct graph_property_options options = {
        .logic = job->reading.logic ? job->reading.logic : (enum graph_logic)request->logic,
        .traces = job->reading.traces ? job->reading.traces : (enum graph_traces)request->traces,
        .forgives = true,
    };
    if (job->fault)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s", job->fault);

    for (size_t i = 0; i < job->files.count; i++)
        GRAPH_TRY(graph_properties_read(context, job->files.items[i], &options, properties));
    for (size_t i = 0; i + 1 < job->formulas.count; i += 2)
        GRAPH_TRY(
            graph_properties_parse(context, job->formulas.items[i], job->formulas.items[i + 1], &options, properties));
    for (size_t i = 0; i < request->texts[WORD_FORMULA].count; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "all.%zu", i + 1);
        GRAPH_TRY(graph_properties_parse(context, name, request->texts[WORD_FORMULA].items[i], &options, properties));
    }

    if (properties->count == 0)
        return graph_fail(context, GRAPH_BAD_INPUT, "the job has no property");
    return graph_properties_settle_names(context, properties, job->files.count > 1);
}

static const struct graph_network *network_of(const struct slot *slot)
{
    if (!slot->source)
        return slot->runner->tool->models[0];
    return slot->source->network ? slot->source->network : slot->network;
}

static enum graph_status read_inputs(struct graph_context *context, struct slot *slot)
{
    struct tool *tool = slot->runner->tool;
    if (!slot->source) {
        GRAPH_TRY(tool_read_properties(tool));
        slot->properties = tool->properties;
        tool->properties = (struct graph_properties){0};
        return tool_load(tool, 1);
    }

    struct svl_load_options options = tool_load_options(tool, parameters_of(slot), timeout_of(slot));
    GRAPH_TRY(slot_read_properties(context, slot, &slot->properties));
    if (slot->source->network)
        return GRAPH_OK;
    return tool_load_within(context, timeout_of(slot), slot->source->model, &options, &slot->network);
}

static enum graph_status make_records(struct graph_context *context, struct slot *slot)
{
    struct job_record *job = slot->record;
    size_t count = 0;
    for (size_t i = 0; i < slot->properties.count; i++)
        count += shards_include(slot, i);
    GRAPH_TRY(GRAPH_NEW(context, slot->share.items, count));
    GRAPH_TRY(GRAPH_NEW(context, slot->decided, count));
    GRAPH_TRY(GRAPH_NEW(context, job->records.items, count));
    slot->share.capacity = job->records.capacity = count;

    for (size_t i = 0; i < slot->properties.count; i++) {
        const struct graph_property *property = &slot->properties.items[i];
        if (!shards_include(slot, i))
            continue;

        struct record *record = &job->records.items[job->records.count++];
        slot->share.items[slot->share.count++] = *property;
        *record = (struct record){
            .index = i, .logic = property->logic, .traces = property->traces, .expected = property->expected};
        GRAPH_TRY(copy(context, property->name, &record->name));
        GRAPH_TRY(copy(context, property->text, &record->formula));
        GRAPH_TRY(copy(context, property->place, &record->place));
    }
    return GRAPH_OK;
}

static enum graph_status load(struct graph_context *context, struct slot *slot)
{
    const struct runner *runner = slot->runner;
    GRAPH_TRY(read_inputs(context, slot));
    GRAPH_TRY(graph_properties_expand(context, network_of(slot), runner->tool->request.as_is, &slot->properties));
    slot->record->property_count = slot->properties.count;
    GRAPH_TRY(make_records(context, slot));

    slot->folder = runner->folder;
    slot->folder.network = network_of(slot);
    if (slot->source && runner->folder.path) {
        slot->folder.path = slot->folder_path = folder_of_job(context, &runner->folder, slot->source->name);
        if (!slot->folder_path)
            return GRAPH_OUT_OF_MEMORY;
    }
    GRAPH_TRY(folder_prepare(context, &slot->folder, &slot->share));
    return runner->results.shard ? shards_mark_job(context, slot) : GRAPH_OK;
}

enum graph_status slot_load(struct graph_context *context, struct slot *slot)
{
    enum graph_status status = load(context, slot);
    if (status != GRAPH_OK) {
        struct job_record *job = slot->record;
        while (job->records.count)
            record_release(&job->records.items[--job->records.count]);
        graph_free(job->records.items);
        job->records.items = NULL;
        slot_unload(slot);
    }
    return status;
}

void slot_unload(struct slot *slot)
{
    graph_network_free(slot->network);
    graph_properties_release(&slot->properties);
    graph_free(slot->share.items);
    graph_free(slot->folder_path);
    graph_free(slot->decided);
    slot->network = NULL;
    slot->share = (struct graph_properties){0};
    slot->folder_path = NULL;
    slot->decided = NULL;
}

struct graph_job slot_job(struct slot *slot)
{
    const struct tool *tool = slot->runner->tool;
    const struct svl_job *source = slot->source;
    return (struct graph_job){
        .name = source ? source->name : NULL,
        .network = network_of(slot),
        .properties = &slot->share,
        .options =
            {
                .evidence = slot->runner->wish,
                .explain = tool->request.explain,
                .tree = slot->runner->keeps_pictures,
                .strategy = source && source->strategy ? source->strategy : (enum graph_strategy)tool->request.strategy,
                .relation = tool_chosen_relation(tool),
                .timeout = timeout_of(slot),
                .as_is = tool->request.as_is,
                .decided = outcomes_take,
                .decided_data = slot,
            },
        .forgives = source != NULL,
    };
}
