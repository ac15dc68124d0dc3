/* A line is put together from pieces that were spelt beforehand, by copies of a fixed size that may run past its end.
 */
#include "io/lines.h"

#include "base/parallel.h"
#include "lts/rows.h"

#define BLOCK_SIZE ((size_t)1 << 18) /* about */
#define COPY_SIZE 32
#define NUMBERS_SIZE 21 /* the opening and two numbers at most */
#define EIGHT_DIGITS 100000000U

struct writer {
    struct graph_context *context;
    const struct graph_lts *lts;
    const struct graph_lines *lines;
    struct graph_bytes pieces; /* the piece of each label, and then the fixed one */
    size_t *starts;
    size_t longest_line;
    size_t block_lines;
    size_t block_count;
};

/* One digit in each byte, the most significant first. The divisions are multiplications, in all lanes at once. */
static inline uint64_t spread_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

static inline unsigned char *put_number(unsigned char *cursor, uint32_t number)
{
    bool is_long = number >= EIGHT_DIGITS;
    if (is_long) {
        if (number >= 10 * EIGHT_DIGITS)
            *cursor++ = (unsigned char)('0' + number / (10 * EIGHT_DIGITS));
        *cursor++ = (unsigned char)('0' + number / EIGHT_DIGITS % 10);
        number %= EIGHT_DIGITS;
    }

    uint64_t digits = spread_digits(number);
    unsigned zeros = is_long ? 0 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x3030303030303030U) >> 8 * zeros;
    memcpy(cursor, &digits, sizeof digits);
    return cursor + sizeof digits - zeros;
}

static inline unsigned char *put_piece(unsigned char *cursor, const unsigned char *pieces, const size_t *start)
{
    size_t size = start[1] - start[0];
    const unsigned char *piece = pieces + start[0];
    memcpy(cursor, piece, COPY_SIZE);
    if (size > COPY_SIZE)
        memcpy(cursor, piece, size);
    return cursor + size;
}

static unsigned char *put_lines(const struct writer *writer, size_t first, size_t end, unsigned char *cursor)
{
    const struct graph_lts *lts = writer->lts;
    const unsigned char *pieces = writer->pieces.items;
    const size_t *fixed = &writer->starts[lts->label_count];
    bool label_first = !writer->lines->middle;
    unsigned char opening = (unsigned char)writer->lines->opening;
    uint32_t first_state = writer->lines->first_state;

    uint32_t source = graph_row_of(lts, first);
    for (size_t i = first; i < end; i++) {
        source += lts->offsets[source + 1] <= i;
        while (lts->offsets[source + 1] <= i)
            source++;

        const size_t *label = &writer->starts[graph_lts_label(lts, i)];
        uint32_t target = lts->targets[i];
        *cursor = opening;
        cursor += opening != 0;
        cursor = put_piece(put_number(cursor, source + first_state), pieces, label_first ? label : fixed);
        cursor = put_piece(put_number(cursor, target + first_state), pieces, label_first ? fixed : label);
    }
    return cursor;
}

static enum graph_status make_block(void *data, size_t block, unsigned worker, struct graph_bytes *bytes)
{
    (void)worker;
    const struct writer *writer = data;
    const char *header = block == 0 ? writer->lines->header : "";
    const char *footer = block + 1 == writer->block_count ? writer->lines->footer : "";
    size_t first = block * writer->block_lines;
    size_t end = graph_slice_end(block, writer->block_lines, writer->lts->transition_count);
    size_t room = strlen(header) + (end - first) * writer->longest_line + strlen(footer) + COPY_SIZE;
    GRAPH_TRY(GRAPH_RESERVE(writer->context, *bytes, room));

    graph_append(bytes, header, strlen(header));
    bytes->count = (size_t)(put_lines(writer, first, end, bytes->items + bytes->count) - bytes->items);
    graph_append(bytes, footer, strlen(footer));
    return GRAPH_OK;
}

static enum graph_status spell_pieces(struct writer *writer)
{
    const struct graph_lts *lts = writer->lts;
    const struct graph_lines *lines = writer->lines;
    struct graph_bytes *pieces = &writer->pieces;
    GRAPH_TRY(GRAPH_NEW(writer->context, writer->starts, (size_t)lts->label_count + 2));

    size_t longest = 0;
    for (uint32_t label = 0; label < lts->label_count; label++) {
        const char *text = label == GRAPH_TAU ? lines->tau : graph_labels_text(lts->labels, label);
        size_t length = label == GRAPH_TAU ? strlen(text) : graph_labels_length(lts->labels, label);
        GRAPH_TRY(GRAPH_RESERVE(writer->context, *pieces, pieces->count + GRAPH_SPELLING_GROWTH * (length + 1)));
        lines->spell(text, length, pieces);
        writer->starts[label + 1] = pieces->count;
        if (pieces->count - writer->starts[label] > longest)
            longest = pieces->count - writer->starts[label];
    }

    const char *fixed = lines->middle ? lines->middle : lines->ending;
    GRAPH_TRY(GRAPH_RESERVE(writer->context, *pieces, pieces->count + strlen(fixed) + COPY_SIZE));
    graph_append(pieces, fixed, strlen(fixed));
    writer->starts[lts->label_count + 1] = pieces->count;
    writer->longest_line = NUMBERS_SIZE + longest + strlen(fixed);
    return GRAPH_OK;
}

enum graph_status graph_write_lines(struct graph_context *context, struct graph_output *output,
                                    const struct graph_lts *lts, const struct graph_lines *lines)
{
    enum {
        LEAST_LINES = 64
    };
    struct writer writer = {.context = context, .lts = lts, .lines = lines};
    enum graph_status status = spell_pieces(&writer);
    if (status == GRAPH_OK) {
        writer.block_lines = BLOCK_SIZE / writer.longest_line + LEAST_LINES;
        writer.block_count = lts->transition_count ? graph_slice_count(lts->transition_count, writer.block_lines) : 1;
        struct graph_blocks blocks = {writer.block_count, make_block, .data = &writer, .gzip = lines->gzip};
        status = graph_write_blocks(context, output, &blocks);
    }

    graph_free(writer.pieces.items);
    graph_free(writer.starts);
    return status;
}
