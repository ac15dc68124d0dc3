#include "tool.h"

static const struct syntax syntax = {
    .name = "lts-compose",
    .operands = "[MODEL | --sync FILE A B] [NAME=VALUE...]",
    .summary = "Writes the product of a network, reduced on the way if -e, --for or -f is given.",
    .example = "lts-compose --keep 'put|get' -e branching protocol.lua -o service.aut",
    .groups = OPTIONS_RELABEL | OPTIONS_SYNC | OPTIONS_FOR | OPTIONS_FORMULA | OPTIONS_REDUCE | OPTIONS_RELATION |
              OPTIONS_OUTPUT,
    .most_operands = 2,
};

static enum graph_status compose(struct tool *tool)
{
    enum graph_strategy strategy = (enum graph_strategy)tool->request.strategy;
    const struct graph_relation *relation = tool_chosen_relation(tool);
    struct graph_network *result = NULL;

    if (tool->properties.count)
        GRAPH_TRY(graph_minimize_for(tool->context, tool->models[0], &tool->properties, relation, strategy, &result));
    else if (relation)
        GRAPH_TRY(graph_minimize(tool->context, tool->models[0], relation, strategy, &result));
    else
        return tool_product(tool);

    tool_replace(tool, result);
    return GRAPH_OK;
}

static enum graph_status run(struct tool *tool)
{
    const struct request *request = &tool->request;
    const struct texts *operands = &request->texts[WORD_OPERAND];
    if (request->sync && operands->count < 2)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--sync needs two models");
    if (!request->sync && operands->count == 2)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "unexpected operand '%s': a second model needs --sync",
                          operands->items[1]);

    if (request->texts[WORD_PROPERTY_FILE].count || request->texts[WORD_FORMULA].count)
        GRAPH_TRY(tool_read_properties(tool));
    else if (request->logic != GRAPH_LOGIC_AUTO || request->traces != GRAPH_TRACES_DEFAULT)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--logic and --traces need --for or -f");
    else if (request->strategy != GRAPH_STRATEGY_DEFAULT && request->strategy != GRAPH_STRATEGY_FLAT &&
             !request->relation)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--strategy %s needs -e, --for or -f",
                          graph_strategy_names[request->strategy]);

    GRAPH_TRY(tool_load(tool, request->sync ? 2 : 1));
    if (request->sync)
        GRAPH_TRY(tool_synchronize(tool));
    GRAPH_TRY(tool_relabel(tool));
    if (tool->properties.count)
        GRAPH_TRY(graph_properties_expand(tool->context, tool->models[0], false, &tool->properties));
    GRAPH_TRY(compose(tool));
    return tool_write(tool);
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
