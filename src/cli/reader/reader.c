#include "reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "comments.h"
#include "number.h"
#include "syntax.h"
#include "titles.h"

enum { MOST_QUOTED = 20 }; // titles, and likewise doubtful comments
enum { LONG_CELL_EXCERPT = 32 };

static const char NOT_A_NUMBER[] = "is not a whole decimal number";
static const char NOT_TEXT[] = "has a NUL byte or another control character: save the numbers as "
                               "text or CSV, in UTF-8 or in UTF-16 with a BOM";

void reader_start(Reader *reader, Source source, Origin origin) {
    *reader =
        (Reader){.origin = origin, .line = 1, .evidence.previous = '\n', .text.source = source};
}

// ------------------------------------------------------------------------------------------------
// Refusing
// ------------------------------------------------------------------------------------------------

static void blame(Reader *reader, Excerpt culprit, const char *problem) {
    reader->problem = problem;
    reader->culprit = culprit;
}

// Blames the next `size` bytes.
static void refuse(Reader *reader, size_t size, const char *problem) {
    blame(reader, (Excerpt){.line = reader->line}, problem);
    for (size_t at = 0; at < size; at++)
        excerpt_append(&reader->culprit, (uint8_t)text_peek(&reader->text, at));
}

static void refuse_unclosed(Reader *reader, int32_t opener, uint64_t line) {
    Excerpt culprit = {.line = line, .size = 1, .bytes = {(uint8_t)opener}};
    blame(reader, culprit, "is opened and not closed: is the input cut short?");
}

static void refuse_cell(Reader *reader, const Number *number) {
    const char *problem = NOT_A_NUMBER;
    if (memchr(text_bytes(&reader->text), '\0', number->size))
        problem = NOT_TEXT;
    else if (number->kind != NOT_NUMERIC && number->size == CELL_LIMIT)
        problem = "is too long for a number";
    else if (number->kind == FRACTIONAL)
        problem = "is not a whole decimal number: it has a fraction";
    else if (number->kind == OUT_OF_RANGE)
        problem = "is out of range: a square fits in 32 bits only from -46340 to 46340";
    bool is_endless = number->size == CELL_LIMIT;
    refuse(reader, is_endless ? LONG_CELL_EXCERPT : number->size, problem);
    reader->culprit.is_cut_short = is_endless;
}

bool reader_found_text(const Reader *reader) {
    return reader->problem == NOT_A_NUMBER;
}

void reader_print_problem(const Reader *reader) {
    fputs("vksquare: ", stderr);
    if (reader->origin == FROM_FILE)
        fprintf(stderr, "line %" PRIu64 ": ", reader->culprit.line);
    excerpt_print(&reader->culprit);
    fprintf(stderr, " %s\n", reader->problem);
}

// ------------------------------------------------------------------------------------------------
// What stands between the numbers
// ------------------------------------------------------------------------------------------------

static bool is_at_title(Reader *reader) {
    bool starts_line = reader->evidence.previous == '\n' || reader->evidence.previous == '\r';
    return !reader->has_number && starts_line && reader->depth == 0 &&
           reader->origin == FROM_FILE && is_title(&reader->text);
}

static void note_skipped(const Excerpt *excerpt, const char *as) {
    fprintf(stderr, "vksquare: line %" PRIu64 ": skipped ", excerpt->line);
    excerpt_print(excerpt);
    fprintf(stderr, " as %s\n", as);
}

static void skip_title(Reader *reader) {
    Excerpt title = {.line = reader->line};
    if (!take_title(&reader->text, &title, &reader->evidence)) {
        blame(reader, title, NOT_TEXT);
        return;
    }
    reader->evidence.previous = title.bytes[0];
    if (++reader->title_count == 1)
        reader->first_title = title;
    if (reader->title_count <= MOST_QUOTED)
        note_skipped(&title, "a title or header");
    else if (reader->title_count == MOST_QUOTED + 1)
        fprintf(stderr, "vksquare: line %" PRIu64 ": skipping all text down to the first number\n",
                title.line);
}

// A CR is a line break at once. Waiting to see whether an LF follows would hold up the answer.
static void end_line(Reader *reader, int32_t c) {
    Evidence *evidence = &reader->evidence;
    if (evidence->quote)
        refuse_unclosed(reader, evidence->quote, reader->line);
    if (c == '\r' || reader->evidence.previous != '\r')
        reader->line++;
    if (evidence->is_comma_table && evidence->row_width > evidence->table_width)
        evidence->table_width = evidence->row_width;
    reader->line_has_cell = false;
    evidence->row_width = 0;
    evidence->row_fits_with_commas = evidence->row_fits_with_spaces = false;
    evidence->row_has_digit_comma = false;
}

static void end_input(Reader *reader) {
    if (reader->evidence.quote) {
        refuse_unclosed(reader, reader->evidence.quote, reader->line);
    } else if (reader->depth > 0) {
        refuse_unclosed(reader, reader->open_brackets[0], reader->outermost_bracket_line);
    } else if (reader->title_count > 0 && !reader->has_number) {
        blame(reader, reader->first_title,
              "is not a whole decimal number, and no line starts with one");
    }
}

static void note_separator(Reader *reader, int32_t c) {
    Evidence *evidence = &reader->evidence;
    reader->line_has_cell |= c != '\t'; // a tab may only indent
    evidence->row_width += c == evidence->separator && !evidence->quote;
    evidence->commas_separate |= !evidence->quote && is_tight_comma(&reader->text, 0);
    evidence->semicolons_separate |= c == ';';
    if (c == ';' && evidence->row_has_digit_comma)
        refuse(reader, 1,
               "is ambiguous after a comma between digits, which may then be a decimal one. "
               "Separate the numbers with commas or with semicolons, not both");
    // A tab that indents a line, or follows a comma, says nothing about the style.
    if (c == '\t' && is_digit(evidence->previous) && !ends_cell(&reader->text, 1))
        evidence->tabs_separate = true;
}

static bool brackets_match(int32_t opener, int32_t closer) {
    return closer == strchr("[](){}", opener)[1];
}

static void note_bracket(Reader *reader, int32_t c) {
    if (opens_bracket(c) && reader->depth == DEEPEST_NESTING) {
        refuse(reader, 1, "is nested too deeply");
    } else if (opens_bracket(c)) {
        if (reader->depth == 0)
            reader->outermost_bracket_line = reader->line;
        reader->open_brackets[reader->depth++] = (uint8_t)c;
    } else if (reader->depth > 0 && brackets_match(reader->open_brackets[reader->depth - 1], c)) {
        reader->depth--;
        reader->evidence.row_has_digit_comma = false; // "[1,2];" ends a statement
    } else {
        refuse(reader, 1, "has no opening bracket to match: a list must stand by itself");
    }
    // Round brackets prove nothing: accountants write a negative number as (12,345).
    reader->evidence.in_list = memchr(reader->open_brackets, '[', reader->depth) != NULL;
}

// Returns false for a quote that neither opens nor closes a cell, as in "1""2".
static bool note_quote(Reader *reader, int32_t c) {
    Evidence *evidence = &reader->evidence;
    if (evidence->quote && !(c == evidence->quote && ends_cell(&reader->text, 1)))
        return false;
    evidence->quote = evidence->quote ? 0 : c;
    evidence->quote_has_number = false;
    return true;
}

static void note_doubtful_comment(Reader *reader, const Excerpt *word) {
    if (++reader->doubtful_comments <= MOST_QUOTED)
        note_skipped(word, "the start of a comment, though it could be a spreadsheet's error");
    else if (reader->doubtful_comments == MOST_QUOTED + 1)
        fprintf(stderr, "vksquare: line %" PRIu64 ": skipping all further comments of that kind\n",
                word->line);
}

static void skip_comment(Reader *reader) {
    Text *text = &reader->text;
    int32_t quote = reader->evidence.quote;
    if (reader->origin == FROM_ARGUMENTS || quote) {
        refuse(reader, find_cell_end(text, 1, quote), NOT_A_NUMBER);
        return;
    }
    Place place = {.before = reader->evidence.previous,
                   .after_cell = reader->line_has_cell,
                   .above_numbers = !reader->has_number};
    Excerpt word = {.line = reader->line};
    CommentKind kind = take_comment(text, place, &word);
    if (kind == ERROR_CELL)
        blame(reader, word, NOT_A_NUMBER);
    else if (kind == DOUBTFUL_COMMENT)
        note_doubtful_comment(reader, &word);
}

// Takes one separator, bracket, quote or comment. Returns false if a cell starts here.
static bool skip_punctuation(Reader *reader, int32_t c) {
    size_t size = 1;
    if (c == '\n' || c == '\r') {
        end_line(reader, c);
    } else if (is_separator(c)) {
        note_separator(reader, c);
    } else if (opens_bracket(c) || closes_bracket(c)) {
        note_bracket(reader, c);
    } else if (is_quote(c)) {
        if (!note_quote(reader, c))
            return false;
    } else if (c == '#') {
        skip_comment(reader);
        size = 0;
    } else {
        size = blank_size(&reader->text, 0);
        if (size == 0)
            return false;
    }
    text_skip(&reader->text, size);
    reader->evidence.previous = c;
    return true;
}

// Returns false if no cell is left to read.
static bool skip_to_cell(Reader *reader) {
    while (!reader->problem) {
        int32_t c = text_peek(&reader->text, 0);
        if (c == TEXT_END) {
            end_input(reader);
            return false;
        }
        bool starts_number = c >= '-' && c <= '9'; // one test, so a CPU need not guess each sign
        if (is_at_title(reader))
            skip_title(reader);
        else if (starts_number || !skip_punctuation(reader, c))
            return true;
    }
    return false;
}

// ------------------------------------------------------------------------------------------------
// The numbers
// ------------------------------------------------------------------------------------------------

static void parse_cell(Text *text, int32_t quote, Number *number) {
    if (parse_short_integer(text_bytes(text), text->end - text->next, number)) {
        int32_t next = text_peek(text, number->size);
        if (next == '\n' || next == '\r' || next == ',' || next == ' ')
            return;
    }
    size_t size = find_cell_end(text, 0, quote);
    parse_number(text_bytes(text), size, number);
}

static bool read_cell(Reader *reader, int32_t *value) {
    Text *text = &reader->text;
    Evidence *evidence = &reader->evidence;
    Number number;
    parse_cell(text, evidence->quote, &number);
    size_t size = number.size;

    const char *earlier_doubt = evidence->doubt;
    bool is_numeric = number.kind != NOT_NUMERIC && size < CELL_LIMIT;
    const char *ambiguity = is_numeric ? find_ambiguity(evidence, text, &number) : NULL;
    if (ambiguity)
        refuse(reader, ambiguous_size(evidence, text, &number), ambiguity);
    else if (!is_numeric || number.kind != WHOLE)
        refuse_cell(reader, &number);
    else if (evidence->quote && ends_line(text_peek(text, size)))
        refuse_unclosed(reader, evidence->quote, reader->line);
    if (reader->problem)
        return false;
    if (evidence->doubt != earlier_doubt)
        fprintf(stderr,
                "vksquare: line %" PRIu64
                ": the row has more numbers than its header has columns, and %s\n",
                reader->line, evidence->doubt);

    text_skip(text, size);
    evidence->previous = '0';
    reader->has_number = reader->line_has_cell = true;
    *value = number.value;
    return true;
}

bool reader_next(Reader *reader, int32_t *value) {
    bool found = skip_to_cell(reader) && read_cell(reader, value);
    if (!reader->text.failed)
        return found;
    reader->problem = NULL; // the failure may have cut the cell short, so it proves nothing
    return false;
}
