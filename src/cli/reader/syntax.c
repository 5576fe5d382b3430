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
    static const char *const of_spreadsheets[] = {
        "#N/A",     "#DIV/0!",       "#VALUE!", "#REF!",     "#NAME?",    "#NUM!",  "#NULL!",
        "#SPILL!",  "#CALC!",        "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!",
        "#PYTHON!", "#GETTING_DATA", "#ERROR!", "#NV",       "#WERT!",    NULL};
    static const char *const of_old_c_libraries[] = {"#INF", "#IND", "#QNAN", "#SNAN", NULL};
    if (text_peek(text, at) != '#')
        return false;
    size_t size = text_match_size(text, at, of_old_c_libraries);
    if (size > 0) { // they pad theirs, as in 1.#INF00, and anything may be printed next
        int32_t c = text_peek(text, at + size);
        return is_letter(c) || (c >= '1' && c <= '9') || c == '_' || c == '=';
    }
    size = text_match_size(text, at, of_spreadsheets);
    return size == 0 || !(ends_word(text_peek(text, at + size)) || blank_size(text, at + size) > 0);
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
