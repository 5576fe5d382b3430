// A libFuzzer target for the number reader. For any bytes:
// - how they are cut into reads, and whether they come as UTF-16, changes nothing;
// - a read that fails costs numbers, but changes none;
// - the numbers are those that a lax second reader, built on strtold, finds in the same places;
// - a plain list of integers is accepted;
// - no row under a header of two columns gives three numbers from two cells in silence;
// - no comment hides a cell that ends in ! or is all #, between two commas.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/cli/reader/reader.h"

enum { LONGEST_INPUT = 512, LONGEST_TEXT = TEXT_READ_SIZE + 2 * LONGEST_INPUT };

typedef struct Bytes {
    const uint8_t *next;
    size_t left;
    size_t piece_size;
    int32_t last_result; // 0 for an end, -1 for a failure
} Bytes;

typedef struct Outcome {
    int32_t numbers[LONGEST_INPUT];
    size_t count;
    uint64_t first_line; // of the first number
    const char *problem, *doubt;
    Excerpt culprit;
} Outcome;

static void require(bool condition) {
    if (!condition)
        abort();
}

static int32_t read_bytes(void *context, uint8_t *bytes, int32_t capacity) {
    Bytes *source = context;
    require(source->piece_size > 0); // no read may follow the last
    if (source->left == 0) {
        source->piece_size = 0;
        return source->last_result;
    }
    size_t size = source->left < source->piece_size ? source->left : source->piece_size;
    size = size < (size_t)capacity ? size : (size_t)capacity;
    memcpy(bytes, source->next, size);
    source->next += size;
    source->left -= size;
    return (int32_t)size;
}

static Outcome read_all(Bytes bytes, Origin origin) {
    Reader reader;
    reader_start(&reader, (Source){.read = read_bytes, .context = &bytes}, origin);
    Outcome outcome = {.count = 0};
    while (reader_next(&reader, &outcome.numbers[outcome.count]))
        if (++outcome.count == 1)
            outcome.first_line = reader.line;
    outcome.problem = reader.problem;
    outcome.doubt = reader.evidence.doubt;
    outcome.culprit = reader.culprit;
    return outcome;
}

static void require_prefix(const Outcome *part, const Outcome *whole) {
    require(part->count <= whole->count);
    require(memcmp(part->numbers, whole->numbers, part->count * sizeof(int32_t)) == 0);
}

static void require_same(const Outcome *expected, Bytes bytes) {
    Outcome found = read_all(bytes, FROM_FILE);
    require_prefix(&found, expected);
    require(found.count == expected->count && found.problem == expected->problem);
    require(found.doubt == expected->doubt);
    require(found.culprit.line == expected->culprit.line);
    require(memcmp(found.culprit.bytes, expected->culprit.bytes, EXCERPT_SIZE) == 0);
}

// A long comment puts the text across the end of the first read.
static void check_end_of_buffer(const uint8_t *data, size_t size, const Outcome *whole,
                                size_t cut) {
    uint8_t padded[LONGEST_TEXT];
    size_t padding = TEXT_READ_SIZE - cut;
    memset(padded, ' ', padding);
    padded[0] = '#';
    padded[padding - 1] = '\n';
    memcpy(padded + padding, data, size);
    Outcome expected = *whole;
    expected.culprit.line += expected.problem ? 1 : 0;
    require_same(&expected,
                 (Bytes){.next = padded, .left = padding + size, .piece_size = SIZE_MAX});
}

static void check_utf_16(const uint8_t *data, size_t size, const Outcome *whole,
                         size_t piece_size) {
    uint8_t wide[LONGEST_TEXT] = {0xFF, 0xFE};
    for (size_t i = 0; i < size; i++) {
        if (data[i] >= 0x80)
            return;
        wide[2 + 2 * i] = data[i];
    }
    require_same(whole, (Bytes){.next = wide, .left = 2 + 2 * size, .piece_size = piece_size});
}

static void replace_all(char *text, const char *old, char replacement) {
    for (char *at = strstr(text, old); at; at = strstr(at, old)) {
        const char *rest = at + strlen(old);
        *at = replacement;
        memmove(at + 1, rest, strlen(rest) + 1);
    }
}

// Leaves only cells and spaces: no titles, comments, punctuation or Unicode.
static void simplify(char *text, size_t size, uint64_t first_line) {
    uint64_t line = 1;
    bool in_comment = false;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (line < first_line || in_comment || (c && strchr("\t\n\v\f\r,;\"'[](){}", c)))
            text[i] = ' ';
        else if (!c)
            text[i] = '?';
        line += c == '\n' || (c == '\r' && text[i + 1] != '\n');
    }
    const char *blanks[] = {"\xEF\xBB\xBF", "\xE2\x80\xAF", "\xE2\x80\x87",
                            "\xE2\x80\x89", "\xC2\xA0",     "\xA0"};
    for (size_t i = 0; i < sizeof blanks / sizeof blanks[0]; i++)
        replace_all(text, blanks[i], ' ');
    replace_all(text, "\xE2\x88\x92", '-');
}

static void check_against_strtold(const uint8_t *data, size_t size, const Outcome *whole) {
    char text[LONGEST_INPUT + 1] = {0};
    memcpy(text, data, size);
    simplify(text, size, whole->first_line);
    char *next = text;
    for (size_t i = 0; i < whole->count; i++) {
        char *end;
        require(strtold(next, &end) == whole->numbers[i]);
        require(end > next && (*end == ' ' || *end == '\0'));
        next = end;
    }
    require(whole->problem || next[strspn(next, " ")] == '\0');
}

// Integers in range, with none after a comma or that starts with 0 after a space.
static bool is_plain_list(const uint8_t *data, size_t size) {
    char text[LONGEST_INPUT + 1] = {0};
    memcpy(text, data, size);
    if (strlen(text) < size || strstr(text, " 0"))
        return false;
    const char *separators = " \t\n\v\f\r;,";
    for (char *at = text + strspn(text, separators); *at; at += strspn(at, separators)) {
        char *end;
        int64_t value = strtoll(at, &end, 10);
        if (end != at + strcspn(at, separators) || end - at > 31 || value < -46340 || value > 46340)
            return false;
        if (at > text && at[-1] == ',' && *at != '-' && *at != '+')
            return false;
        at = end;
    }
    return true;
}

static Outcome read_text(const char *text) {
    Bytes bytes = {.next = (const uint8_t *)text, .left = strlen(text), .piece_size = SIZE_MAX};
    return read_all(bytes, FROM_FILE);
}

// Puts the input's first line in a table, if it has the shape of a split number or of an error.
static void check_as_a_cell(const uint8_t *data, size_t size) {
    char cell[32] = {0};
    char text[64];
    memcpy(cell, data, size < sizeof cell ? size : sizeof cell - 1);
    cell[strcspn(cell, "\r\n")] = '\0';
    size_t length = strlen(cell);
    size_t lead = strspn(cell, "0123456789");
    size_t rest = lead > 0 && cell[lead] ? strspn(cell + lead + 1, "0123456789") : 0;
    bool is_grouped = cell[lead] == ' ' && lead <= 3 && rest == 3 && cell[0] != '0';
    bool is_split = rest > 0 && lead + 1 + rest == length && (is_grouped || cell[lead] == ',');
    bool is_error =
        cell[0] == '#' &&
        (strspn(cell, "#") == length ||
         (strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ\xC2\xA1\xD0\x97") + 2 == length &&
          length > 2 && cell[length - 1] == '!'));
    snprintf(text, sizeof text, is_error ? "5,%s,7\n" : "a,b\n5000,%s\n", cell);
    if (is_split || is_error) {
        Outcome outcome = read_text(text);
        require(outcome.problem || (is_split && outcome.doubt));
    }
}

// The first byte says how to cut the rest.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || size > LONGEST_INPUT)
        return 0;
    size_t cut = *data++;
    size--;
    Bytes bytes = {.next = data, .left = size, .piece_size = SIZE_MAX};
    Outcome whole = read_all(bytes, FROM_FILE);
    Outcome as_arguments = read_all(bytes, FROM_ARGUMENTS);
    if (!as_arguments.problem)
        require_same(&as_arguments, bytes);

    bytes.piece_size = 1 + cut % 8;
    require_same(&whole, bytes);
    bytes.left = cut % size;
    bytes.last_result = -1;
    Outcome broken_off = read_all(bytes, FROM_FILE);
    require_prefix(&broken_off, &whole);
    if (data[0] >= 0xFE) // may be UTF-16, which the checks below do not read
        return 0;

    if (cut % 16 == 15)
        check_end_of_buffer(data, size, &whole, cut / 16);
    check_as_a_cell(data, size);
    check_utf_16(data, size, &whole, bytes.piece_size);
    if (whole.count > 0)
        check_against_strtold(data, size, &whole);
    require(!whole.problem || !is_plain_list(data, size));
    return 0;
}
