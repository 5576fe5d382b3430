#include "syntax.h"

#include <string.h>

size_t no_break_space_size(Text *text, size_t at) {
    static const char *const spaces[] = {
        "\xC2\xA0",     // no-break space
        "\xA0",         // the same in Windows-1252
        "\xE2\x80\xAF", // narrow no-break space
        "\xE2\x80\x87", // figure space
        "\xE2\x80\x89", // thin space, which typesetters use in the same way
    };
    if (text_peek(text, at) < 0x80)
        return 0;
    for (size_t i = 0; i < sizeof spaces / sizeof spaces[0]; i++)
        if (text_matches(text, at, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

size_t blank_size(Text *text, size_t at) {
    int32_t c = text_peek(text, at);
    if (c < 0x80)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f' ? 1 : 0;
    // A BOM in mid-file is where two files were joined, so it parts two numbers.
    return text_matches(text, at, "\xEF\xBB\xBF") ? 3 : no_break_space_size(text, at);
}

// A spreadsheet's error starts with # too. As a comment it would hide the rest of its row.
bool starts_comment(Text *text, size_t at) {
    static const char *const errors[] = {
        "#N/A",   "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?", "#NUM!", "#NULL!", "#SPILL!",
        "#CALC!", "#ERROR!", "#NV",     "#WERT!", "#INF",   "#IND",  "#QNAN",
    };
    if (text_peek(text, at) != '#')
        return false;
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++)
        if (text_matches(text, at, errors[i]) &&
            !is_ascii_letter(text_peek(text, at + strlen(errors[i]))))
            return false;
    return true;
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
