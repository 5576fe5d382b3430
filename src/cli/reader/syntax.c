#include "syntax.h"

#include <string.h>

// The no-break space, also as Windows-1252 has it; the narrow one; the figure space; and the thin
// space, which typesetters use in the same way.
size_t no_break_space_size(Text *text, size_t at) {
    static const char *const spaces[] = {"\xC2\xA0",     "\xA0",         "\xE2\x80\xAF",
                                         "\xE2\x80\x87", "\xE2\x80\x89", NULL};
    return text_peek(text, at) < 0x80 ? 0 : text_match_size(text, at, spaces);
}

size_t blank_size(Text *text, size_t at) {
    int32_t c = text_peek(text, at);
    if (c < 0x80)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f' ? 1 : 0;
    // A BOM in mid-file is where two files were joined, so it parts two numbers.
    return text_matches(text, at, "\xEF\xBB\xBF") ? 3 : no_break_space_size(text, at);
}

bool starts_comment(Text *text, size_t at) {
    // The usual errors of spreadsheets, and those of old C libraries, as in 1.#INF.
    static const char *const errors[] = {
        "#N/A",    "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
        "#ERROR!", "#NV",     "#WERT!",  "#INF",  "#IND",   "#QNAN", "#SNAN",  NULL};
    if (text_peek(text, at) != '#')
        return false;
    size_t size = text_match_size(text, at, errors);
    return size == 0 || is_ascii_letter(text_peek(text, at + size));
}

// Other errors differ from language to language, but share a shape. Each is a word in capitals, and
// most end in ! or ? or are short like N/A. A column that is too narrow shows ####.
bool has_error_shape(const char *word, int32_t before, int32_t after) {
    bool is_between = is_separator(after) && after == before;
    if (word[strspn(word, "#")] == '\0')
        return is_between ||
               (word[1] && (is_separator(after) || (is_separator(before) && ends_line(after))));
    for (const uint8_t *c = (const uint8_t *)word; *c; c++)
        if ((*c >= 'a' && *c <= 'z') || *c == 0xD1 || (*c == 0xD0 && c[1] >= 0xB0)) // Cyrillic too
            return false;
    bool is_marked = strpbrk(word, "!?") || (strchr(word, '/') && strlen(word) <= 8);
    return (is_ascii_letter(word[1]) || (uint8_t)word[1] >= 0x80) && (is_marked || is_between);
}

bool ends_cell(Text *text, size_t at) {
    int32_t c = text_peek(text, at);
    return ends_line(c) || c == ',' || c == ';' || closes_bracket(c) || blank_size(text, at) > 0 ||
           starts_comment(text, at);
}

bool is_tight_comma(Text *text, size_t at) {
    if (text_peek(text, at) != ',')
        return false;
    int32_t next = text_peek(text, at + 1);
    return is_digit(next) || next == ',' || !ends_cell(text, at + 1);
}

size_t find_cell_end(Text *text, size_t at, int32_t quote) {
    size_t limit = at + CELL_LIMIT;
    for (; at < limit; at++) {
        int32_t c = text_peek(text, at);
        if (is_digit(c) || c == '-') // nearly every byte, so it is settled first
            continue;
        if (ends_cell(text, at) || (quote && c == quote && ends_cell(text, at + 1)))
            break;
    }
    return at;
}
