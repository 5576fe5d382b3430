#include "titles.h"

#include <ctype.h>
#include <string.h>

#include "syntax.h"

// What a header has outside its quotes.
typedef struct Separators {
    uint64_t count[256];   // of each byte
    bool has_column_comma; // not as in "Monday, May 5" or "All 1,000 of them"
    bool has_column_semicolon, has_tab;
} Separators;

static bool is_binary(int32_t c) {
    return (c >= 0 && c < '\t') || (c > '\r' && c < ' ');
}

// Wide, Arabic, Persian and Devanagari digits are not read, but neither are they a title.
static bool is_foreign_digit(Text *text, size_t at) {
    static const struct {
        const char *prefix;
        int32_t zero; // the last byte of the digit 0
    } scripts[] = {{"\xEF\xBC", 0x90}, {"\xD9", 0xA0}, {"\xDB", 0xB0}, {"\xE0\xA5", 0xA6}};
    for (size_t i = 0; i < sizeof scripts / sizeof scripts[0]; i++) {
        if (text_matches(text, at, scripts[i].prefix)) {
            int32_t digit = text_peek(text, at + strlen(scripts[i].prefix)) - scripts[i].zero;
            return digit >= 0 && digit <= 9;
        }
    }
    return false;
}

// Whether the cell is this word, in any letter case, and not the start of a phrase.
static bool is_word(Text *text, size_t at, const char *word) {
    for (; *word; word++, at++)
        if (tolower(text_peek(text, at)) != *word)
            return false;
    if (text_peek(text, at) == ' ')
        return !is_ascii_letter(text_peek(text, at + 1));
    return ends_cell(text, at) || is_quote(text_peek(text, at));
}

// A row that starts with one of these is data with a hole in it. Skipping it would lose the rest.
static bool is_missing_value(Text *text, size_t at) {
    static const char *const words[] = {"nan", "inf", "infinity", "null", "none", "na", "n/a"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        if (is_word(text, at, words[i]))
            return true;
    return false;
}

// A letter must come before any digit, so 12abc and $5 are mistakes and not titles. A line with
// neither is a title if it has something to skip, as ===== does.
bool is_title(Text *text) {
    bool has_symbols = false;
    for (size_t at = 0; at < TEXT_LOOKAHEAD;) {
        int32_t c = text_peek(text, at);
        if (ends_line(c) || starts_comment(text, at))
            return has_symbols;
        if (is_digit(c) || is_foreign_digit(text, at) || is_binary(c) || c == '#')
            return false;
        if (is_letter(c))
            return !is_missing_value(text, at);
        if (!ends_cell(text, at) && !is_quote(c) && !opens_bracket(c))
            has_symbols = true;
        size_t blank = blank_size(text, at);
        at += blank > 0 ? blank : 1;
    }
    return false;
}

// The last title is the header, so each one replaces what the one before it showed.
static void learn_separators(Evidence *evidence, const Separators *separators) {
    int32_t declared = evidence->declared_separator;
    evidence->semicolons_separate = declared ? declared == ';' : separators->has_column_semicolon;
    evidence->tabs_separate = declared ? declared == '\t' : separators->has_tab;
    evidence->is_comma_table = !declared && separators->has_column_comma && !separators->has_tab;
    evidence->separator = evidence->tabs_separate ? '\t' : ',';
    if (evidence->semicolons_separate)
        evidence->separator = ';';
    evidence->table_width = separators->count[evidence->separator];
    evidence->title_is_one_word = separators->count[' '] == 0;
}

bool take_title(Text *text, Excerpt *title, Evidence *evidence) {
    while (blank_size(text, 0) > 0)
        text_skip(text, blank_size(text, 0));
    size_t at = text_peek(text, 0) == '"' ? 1 : 0;
    int32_t declared = text_matches(text, at, "sep=") ? text_peek(text, at + 4) : 0; // Excel's way
    if (!evidence->declared_separator)
        evidence->declared_separator = declared;

    Separators separators = {.has_tab = false};
    bool is_quoted = false;
    int32_t previous = 0;
    for (int32_t c = text_peek(text, 0); !ends_line(c); c = text_peek(text, 0)) {
        excerpt_append(title, (uint8_t)c);
        if (is_binary(c))
            return false;
        if (c == '"')
            is_quoted = !is_quoted;
        if (!is_quoted) {
            int32_t next = text_peek(text, 1);
            separators.count[c]++;
            separators.has_column_comma |=
                c == ',' && next != ' ' && !(is_digit(previous) && is_digit(next));
            separators.has_column_semicolon |= c == ';' && next != ' ';
            separators.has_tab |= c == '\t' && !ends_cell(text, 1);
        }
        previous = c;
        text_skip(text, 1);
    }
    learn_separators(evidence, &separators);
    if (declared) // such a line has no columns
        evidence->separator = 0;
    return true;
}
