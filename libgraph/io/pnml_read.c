/* The XML of PNML, through Expat. A table lists the elements that are understood; any other one could change what the
 * net means, so it is refused. A document type is refused too, and with it every entity. */
#include "base/text.h"
#include "io/format.h"
#include "io/pnml.h"

#include <expat.h>

#define CHUNK_SIZE 65536
#define MAX_DEPTH 1000
#define BLANKS " \t\r\n"
#define NAMESPACE_END ' '

enum element {
    DOCUMENT,
    PNML,
    NET,
    PAGE,
    PLACE,
    TRANSITION,
    ARC,
    ARC_TYPE,
    NAME,
    MARKING,
    WEIGHT,
    NAME_TEXT,
    MARKING_TEXT,
    WEIGHT_TEXT,
    TOOL,
    STRUCTURE,
    UNIT,
    PLACES,
    SKIPPED,
    UNKNOWN
};

#define IN(element) (1U << (element))
#define IN_NET (IN(NET) | IN(PAGE))
#define WITH_TEXT (IN(NAME_TEXT) | IN(MARKING_TEXT) | IN(WEIGHT_TEXT) | IN(PLACES))

static const struct {
    const char *tag; /* NULL: any */
    unsigned parents;
    enum element element;
} grammar[] = {
    {"pnml", IN(DOCUMENT), PNML},
    {NULL, IN(DOCUMENT), UNKNOWN},
    {NULL, IN(SKIPPED), SKIPPED},
    {"arc", IN_NET, ARC},
    {"inscription", IN(ARC), WEIGHT},
    {"text", IN(WEIGHT), WEIGHT_TEXT},
    {"transition", IN_NET, TRANSITION},
    {"name", IN(PLACE) | IN(TRANSITION), NAME},
    {"text", IN(NAME), NAME_TEXT},
    {"place", IN_NET, PLACE},
    {"initialMarking", IN(PLACE), MARKING},
    {"text", IN(MARKING), MARKING_TEXT},
    {"type", IN(ARC), ARC_TYPE},
    {"net", IN(PNML), NET},
    {"page", IN_NET, PAGE},
    {"toolspecific", IN_NET, TOOL},
    {"structure", IN(TOOL), STRUCTURE},
    {"unit", IN(STRUCTURE), UNIT},
    {"places", IN(UNIT), PLACES},
    {NULL, IN(TOOL) | IN(UNIT), SKIPPED},
    {"name", ~WITH_TEXT, SKIPPED},
    {"graphics", ~WITH_TEXT, SKIPPED},
    {"toolspecific", ~WITH_TEXT, SKIPPED},
    {NULL, ~0U, UNKNOWN},
};

struct reader {
    struct net net;
    XML_Parser parser;
    enum graph_status status;
    enum element open[MAX_DEPTH];
    size_t depth;
    struct graph_text text;
    uint32_t node; /* the place or transition that is open */
    uint32_t unit;
    bool has_net;
    bool has_number; /* the open marking or weight */
};

#define REFUSE(reader, ...) graph_refuse(&(reader)->net.reading, __VA_ARGS__)

/* Its value, or "". */
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return "";
}

static enum graph_status find_node(struct reader *reader, const char *id, uint32_t *node)
{
    struct net *net = &reader->net;
    if (!*id)
        return REFUSE(reader, "a place or a transition needs an id, and an arc a source and a target");
    GRAPH_TRY(graph_intern(net->reading.context, &net->ids, id, strlen(id), node));
    if (*node < net->nodes.count)
        return GRAPH_OK;
    return GRAPH_PUSH(net->reading.context, net->nodes,
                      (struct net_node){net->reading.line, NET_UNDECLARED, GRAPH_NONE, GRAPH_NONE, false});
}

static enum graph_status open_node(struct reader *reader, const char *id, enum net_kind kind)
{
    GRAPH_TRY(find_node(reader, id, &reader->node));
    struct net_node *node = &reader->net.nodes.items[reader->node];
    if (node->kind != NET_UNDECLARED)
        return REFUSE(reader, "the id `%s` is declared twice", id);
    node->kind = kind;
    node->line = reader->net.reading.line;
    return GRAPH_OK;
}

static enum graph_status check_arc_type(struct reader *reader, const char *type)
{
    return strcmp(type, "normal") == 0 ? GRAPH_OK : REFUSE(reader, "arcs of the type `%s` are not read", type);
}

static enum graph_status open_arc(struct reader *reader, const char **attributes)
{
    struct net_arc arc = {.line = reader->net.reading.line};
    if (*attribute(attributes, "type"))
        GRAPH_TRY(check_arc_type(reader, attribute(attributes, "type")));
    GRAPH_TRY(find_node(reader, attribute(attributes, "source"), &arc.source));
    GRAPH_TRY(find_node(reader, attribute(attributes, "target"), &arc.target));
    return GRAPH_PUSH(reader->net.reading.context, reader->net.arcs, arc);
}

static enum graph_status open_net(struct reader *reader, const char *type)
{
    if (reader->has_net)
        return REFUSE(reader, "the file has a second net");
    reader->has_net = true;
    if (!strcasestr(type, "ptnet"))
        return REFUSE(reader, "the net has the type `%s`, and only place/transition nets (ptnet) are read", type);
    return GRAPH_OK;
}

static enum graph_status open_unit(struct reader *reader, const char *id)
{
    uint32_t known = graph_interner_count(&reader->net.units);
    GRAPH_TRY(graph_intern(reader->net.reading.context, &reader->net.units, id, strlen(id), &reader->unit));
    return *id && reader->unit == known ? GRAPH_OK : REFUSE(reader, "a unit needs an id of its own");
}

static enum graph_status open_element(struct reader *reader, const char *tag, const char **attributes)
{
    size_t row = 0;
    enum element parent = reader->open[reader->depth];
    while (!(grammar[row].parents & IN(parent)) || (grammar[row].tag && strcmp(grammar[row].tag, tag) != 0))
        row++;

    enum element element = grammar[row].element;
    if (element == TOOL && strcmp(attribute(attributes, "tool"), "nupn") != 0)
        element = SKIPPED;
    if (++reader->depth == MAX_DEPTH)
        return REFUSE(reader, "elements are nested past the limit of %d", MAX_DEPTH);
    reader->open[reader->depth] = element;
    reader->text.count = 0;

    switch (element) {
    case NET:
        return open_net(reader, attribute(attributes, "type"));
    case PLACE:
    case TRANSITION:
        return open_node(reader, attribute(attributes, "id"), element == PLACE ? NET_PLACE : NET_TRANSITION);
    case ARC:
        return open_arc(reader, attributes);
    case ARC_TYPE:
        return check_arc_type(reader, attribute(attributes, "value"));
    case MARKING:
    case WEIGHT:
        reader->has_number = false;
        return GRAPH_OK;
    case UNIT:
        return open_unit(reader, attribute(attributes, "id"));
    case UNKNOWN:
        return REFUSE(reader, "the element <%s> has no meaning here in a place/transition net", tag);
    default:
        return GRAPH_OK;
    }
}

static enum graph_status list_places(struct reader *reader, char *text)
{
    for (char *rest = NULL, *id = strtok_r(text, BLANKS, &rest); id; id = strtok_r(NULL, BLANKS, &rest)) {
        uint32_t place = 0;
        GRAPH_TRY(find_node(reader, id, &place));
        if (reader->net.nodes.items[place].unit != GRAPH_NONE)
            return REFUSE(reader, "the units list the place `%s` twice", id);
        reader->net.nodes.items[place].unit = reader->unit;
    }
    return GRAPH_OK;
}

static enum graph_status close_element(struct reader *reader)
{
    struct net *net = &reader->net;
    enum element element = reader->open[reader->depth--];
    if ((element == MARKING || element == WEIGHT) && !reader->has_number)
        return REFUSE(reader, "a marking or an inscription needs its number in <text>");
    if (!(IN(element) & WITH_TEXT))
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_PUSH(net->reading.context, reader->text, 0));
    char *text = graph_trim(reader->text.items, BLANKS);
    if (element == PLACES)
        return list_places(reader, text);

    struct net_node *node = element == WEIGHT_TEXT ? NULL : &net->nodes.items[reader->node];
    if (element == NAME_TEXT)
        return *text ? graph_intern(net->reading.context, &net->texts, text, strlen(text), &node->name) : GRAPH_OK;

    reader->has_number = true;
    bool is_one = strcmp(text, "1") == 0;
    if (!node)
        return is_one ? GRAPH_OK : REFUSE(reader, "the arc has the weight `%.40s`; in a safe net that is 1", text);
    node->marked = is_one;
    if (!is_one && strcmp(text, "0") != 0)
        return REFUSE(reader, "the place starts with `%.40s` tokens; in a safe net that is 0 or 1", text);
    return GRAPH_OK;
}

/* Expat may call on for a while after it was told to stop. */
static bool is_running(struct reader *reader)
{
    if (reader->status != GRAPH_OK)
        (void)XML_StopParser(reader->parser, XML_FALSE);
    return reader->status == GRAPH_OK;
}

static void on_start(void *data, const char *name, const char **attributes)
{
    struct reader *reader = data;
    const char *namespace_end = strrchr(name, NAMESPACE_END);
    reader->net.reading.line = XML_GetCurrentLineNumber(reader->parser);
    if (is_running(reader))
        reader->status = open_element(reader, namespace_end ? namespace_end + 1 : name, attributes);
}

static void on_end(void *data, const char *name)
{
    (void)name;
    struct reader *reader = data;
    if (is_running(reader))
        reader->status = close_element(reader);
}

static void on_text(void *data, const char *text, int length)
{
    struct reader *reader = data;
    if (is_running(reader) && IN(reader->open[reader->depth]) & WITH_TEXT)
        reader->status = graph_text_append(reader->net.reading.context, &reader->text, text, (size_t)length);
}

static void on_doctype(void *data, const char *name, const char *system, const char *public, int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    struct reader *reader = data;
    reader->net.reading.line = XML_GetCurrentLineNumber(reader->parser);
    reader->status = REFUSE(reader, "PNML has no document type, and entities are not read");
    (void)XML_StopParser(reader->parser, XML_FALSE);
}

static enum graph_status parse(struct reader *reader, struct graph_input *input)
{
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);

    for (size_t size = CHUNK_SIZE; size == CHUNK_SIZE;) {
        void *buffer = XML_GetBuffer(reader->parser, CHUNK_SIZE);
        if (!buffer)
            return graph_fail(input->context, GRAPH_OUT_OF_MEMORY, "%s: out of memory", input->name);
        GRAPH_TRY(graph_poll(input->context, "arcs read", reader->net.arcs.count));
        GRAPH_TRY(graph_input_read(input, buffer, CHUNK_SIZE, &size));

        enum XML_Status parsed = XML_ParseBuffer(reader->parser, (int)size, size < CHUNK_SIZE);
        GRAPH_TRY(reader->status);
        reader->net.reading.line = XML_GetCurrentLineNumber(reader->parser);
        if (parsed != XML_STATUS_OK)
            return REFUSE(reader, "the XML is wrong: %s", XML_ErrorString(XML_GetErrorCode(reader->parser)));
    }
    return GRAPH_OK;
}

enum graph_status graph_pnml_read(struct graph_context *context, const char *path,
                                  const struct graph_read_options *options, struct graph_network **result)
{
    struct reader reader = {.net.reading = {context, path, .tau = options->tau}};
    reader.parser = XML_ParserCreateNS(NULL, NAMESPACE_END);
    if (!reader.parser)
        return graph_fail(context, GRAPH_OUT_OF_MEMORY, "%s: out of memory", path);

    struct graph_input input;
    enum graph_status status = graph_input_open(context, path, &input);
    if (status == GRAPH_OK)
        status = parse(&reader, &input);
    graph_input_close(&input);
    XML_ParserFree(reader.parser);
    if (status == GRAPH_OK)
        status = graph_net_to_network(&reader.net, result);

    graph_free(reader.text.items);
    graph_interner_release(&reader.net.ids);
    graph_interner_release(&reader.net.texts);
    graph_interner_release(&reader.net.units);
    graph_free(reader.net.nodes.items);
    graph_free(reader.net.arcs.items);
    return status;
}
