#include "ambiguity.h"

#include "syntax.h"

// The largest 64-bit number has six groups after its first. A longer run can only be a list.
enum { MOST_GROUPS = 6 };

static const char THOUSANDS_COMMA[] =
    "is ambiguous: write 1000 for one number, and \"1, 2\" for two. The comma may group "
    "thousands; in a table, a header such as a,b and no quotes show that it does not";
static const char WIDE_ROW[] = "is ambiguous: its row has more cells than the header, so a comma "
                               "may group thousands. Write 1000 for 1,000, or name every column";
static const char DECIMAL_COMMA[] = "is ambiguous: the comma may be a decimal one. Write 1 for "
                                    "1,00, and \"1, 2\" for two numbers";
static const char COMMA_AMONG_SEMICOLONS[] =
    "is ambiguous: where semicolons separate, a comma may be a decimal one or group thousands. "
    "Write 1 or 1000 for one number, and \"1;2\" for two";
static const char THOUSANDS_SPACE[] = "is ambiguous: the space may group thousands. Write 1000 for "
                                      "one number, and \"1, 2\" for two";
static const char THOUSANDS_POINT[] =
    "is ambiguous: the point may group thousands. Write 1000 or 1 for 1.000";

static bool is_padded(const Number *number) {
    return number->starts_with_zero && number->digits > 1;
}

// As 12 does in 12,345.
static bool could_lead_groups(const Number *number) {
    return number->digits >= 1 && number->digits <= 3 && !number->starts_with_zero;
}

static bool is_group(Text *text, size_t at) {
    return is_digit(text_peek(text, at)) && is_digit(text_peek(text, at + 1)) &&
           is_digit(text_peek(text, at + 2)) && !is_digit(text_peek(text, at + 3));
}

// A joint is what could hold the groups of one number together: `joint` is its first byte.
// Returns its size if it stands here, or 0.
static size_t joint_size(Text *text, size_t at, int32_t joint) {
    if (text_peek(text, at) != joint)
        return 0;
    return joint == ',' || joint == ' ' ? 1 : no_break_space_size(text, at);
}

// Where the groups after the number end. It stops after one more than MOST_GROUPS.
static size_t find_groups_end(Text *text, const Number *number, int32_t *count) {
    int32_t joint = text_peek(text, number->size);
    size_t end = number->size;
    for (*count = 0; *count <= MOST_GROUPS; ++*count) {
        size_t size = joint_size(text, end, joint);
        if (size == 0 || !is_group(text, end + size))
            break;
        end += size + 3;
    }
    return end;
}

// Whether the groups go on as no single number could: for too long, or as 12,345,7 does.
static bool groups_are_a_list(const Evidence *evidence, Text *text, const Number *number) {
    int32_t count;
    size_t end = find_groups_end(text, number, &count);
    if (count > MOST_GROUPS)
        return true;
    end = find_cell_end(text, end, evidence->quote); // past any decimals
    int32_t joint = text_peek(text, number->size);
    if (joint == ',')
        return is_tight_comma(text, end);
    size_t size = joint_size(text, end, joint);
    return size > 0 && is_digit(text_peek(text, end + size));
}

// The 000 of "1 000" is a number of its own only in a list that is padded to one width, such as
// 001 100 002.
static bool is_padded_list(const Evidence *evidence, Text *text, const Number *number) {
    if (number->digits == 3 && evidence->pads_with_zeros && !evidence->quote)
        return true;
    int32_t count;
    find_groups_end(text, number, &count);
    return count > MOST_GROUPS;
}

// Whether the row fits under its header if each `joint` between digits starts another cell. Empty
// cells at the end of the row do not count: many programs put a comma after every number.
static bool row_fits_table(Evidence *evidence, Text *text, int32_t joint) {
    bool *fits = joint == ',' ? &evidence->row_fits_with_commas : &evidence->row_fits_with_spaces;
    uint64_t width = evidence->row_width + (joint == ' '); // a space is behind us, a comma ahead
    for (size_t at = 1; at < TEXT_LOOKAHEAD && !*fits; at++) {
        int32_t c = text_peek(text, at);
        if (ends_line(c) || c == '#')
            break;
        width += c == evidence->separator || (c == joint && is_digit(text_peek(text, at - 1)) &&
                                              is_digit(text_peek(text, at + 1)));
        if (is_digit(c) && width > evidence->table_width)
            return false;
    }
    *fits = true;
    return true;
}

// A list under a title can look the same as a table, so a row that is too wide is only questioned.
// The look ahead does not reach the end of a long row, but any joint in the last column is too
// many.
static void question_row(Evidence *evidence, Text *text, int32_t joint, const char *doubt) {
    if (evidence->separator && !evidence->doubt && !evidence->in_list &&
        (evidence->row_width >= evidence->table_width || !row_fits_table(evidence, text, joint)))
        evidence->doubt = doubt;
}

// Whether what came before shows that this comma parts two cells.
static bool comma_is_known_to_separate(const Evidence *evidence, bool zero_follows) {
    if (evidence->quote) // quotes are how a CSV file keeps a comma inside one cell
        return evidence->previous == ',' && !zero_follows;
    if (evidence->declared_separator == ',')
        return true;
    // Neither JSON nor a plain column writes 0 as 000, so they are no evidence for 1,000.
    return (evidence->commas_separate || evidence->in_list) && !zero_follows;
}

static const char *check_thousands_comma(Evidence *evidence, Text *text, const Number *number) {
    size_t second = number->size + 1;
    if (evidence->is_comma_table && !evidence->quote)
        return is_group(text, second) && !row_fits_table(evidence, text, ',') ? WIDE_ROW : NULL;
    bool zero_follows = text_peek(text, second) == '0';
    if (comma_is_known_to_separate(evidence, zero_follows) || !is_group(text, second))
        return NULL;
    bool is_list = zero_follows ? is_padded_list(evidence, text, number)
                                : groups_are_a_list(evidence, text, number);
    return is_list ? NULL : THOUSANDS_COMMA;
}

// The 00 of 12,00 and the 25E+03 of 1,25E+03: nobody writes a number of its own like that.
static bool looks_like_decimals(Text *text, size_t at, size_t end) {
    if (text_peek(text, at) == '0' && is_digit(text_peek(text, at + 1)))
        return true;
    while (at < end && is_digit(text_peek(text, at)))
        at++;
    return text_matches(text, at, "E+");
}

// A number has one decimal comma at most, so only a pair such as 1,5 is in doubt.
static const char *check_decimal_comma(const Evidence *evidence, Text *text, const Number *number) {
    size_t second = number->size + 1;
    size_t end = find_cell_end(text, second, evidence->quote);
    if (evidence->quote)
        return is_tight_comma(text, end) ? NULL : DECIMAL_COMMA;
    if (text_peek(text, end) == ';' || text_matches(text, end, " ;"))
        return COMMA_AMONG_SEMICOLONS;
    if (evidence->in_list || evidence->declared_separator == ',')
        return NULL;

    bool tab_follows = text_peek(text, end) == '\t' && !ends_cell(text, end + 1);
    bool style_is_known = evidence->commas_separate || evidence->is_comma_table ||
                          evidence->pads_with_zeros || is_padded(number);
    bool in_doubt = evidence->tabs_separate || tab_follows ||
                    (!style_is_known && looks_like_decimals(text, second, end));
    return in_doubt && !is_tight_comma(text, end) ? DECIMAL_COMMA : NULL;
}

static const char *check_comma(Evidence *evidence, Text *text, const Number *number) {
    if (!is_digit(text_peek(text, number->size + 1)))
        return NULL;
    if (evidence->semicolons_separate)
        return COMMA_AMONG_SEMICOLONS;
    evidence->row_has_digit_comma = true;
    if (number->has_point || number->has_exponent)
        return NULL;
    const char *problem = NULL;
    if (could_lead_groups(number))
        problem = check_thousands_comma(evidence, text, number);
    if (!problem && evidence->previous != ',')
        problem = check_decimal_comma(evidence, text, number);

    // Among other commas any may be at fault. By themselves they must make one number, as those of
    // 12,50 and 1,23,456 do.
    size_t second = number->size + 1;
    bool could_end_number =
        evidence->previous != ',' || (number->digits == 2 && is_group(text, second));
    if (evidence->is_comma_table ||
        (could_end_number && !is_tight_comma(text, find_cell_end(text, second, 0))))
        question_row(evidence, text, ',', "the comma may be a decimal one, or group thousands");
    return problem;
}

// "5 100" is a list, unless the space is of a kind that is made for holding a number together, or
// stands inside a quoted cell.
static const char *check_space(Evidence *evidence, Text *text, const Number *number) {
    size_t no_break_size = no_break_space_size(text, number->size);
    size_t second = number->size + (no_break_size > 0 ? no_break_size : 1);
    if (!number->has_point && !number->has_exponent && could_lead_groups(number)) {
        bool binds = (no_break_size > 0 && !evidence->no_break_spaces_separate) ||
                     (evidence->quote && !evidence->quote_has_number);
        if (text_peek(text, second) == '0') {
            if (is_group(text, second) && !is_padded_list(evidence, text, number))
                return THOUSANDS_SPACE;
        } else if (binds && is_group(text, second) && !groups_are_a_list(evidence, text, number)) {
            return THOUSANDS_SPACE;
        }
        // Under a title with no columns, 3 5 100 and 100 200 are lists.
        bool is_alone =
            evidence->title_is_one_word && ends_line(evidence->previous) && number->digits < 3;
        evidence->may_be_group =
            (evidence->table_width > 0 || is_alone) && is_digit(text_peek(text, second));
    }
    if (no_break_size > 0 && is_digit(text_peek(text, second)))
        evidence->no_break_spaces_separate = true;
    return NULL;
}

static bool point_is_ambiguous(const Evidence *evidence, const Number *number) {
    bool is_json = evidence->in_list && !evidence->quote;
    return number->decimals == 3 && !number->has_exponent && could_lead_groups(number) &&
           !evidence->points_are_decimal && !is_json;
}

const char *find_ambiguity(Evidence *evidence, Text *text, const Number *number) {
    if (point_is_ambiguous(evidence, number))
        return THOUSANDS_POINT;
    const char *problem = NULL;
    int32_t next = text_peek(text, number->size);
    // Asked at the 234 of "1 234", so that the 1 need not wait for its answer.
    if (evidence->may_be_group && number->digits == 3 &&
        !(next == ' ' && groups_are_a_list(evidence, text, number)))
        question_row(evidence, text, ' ', "the space may group thousands");
    evidence->may_be_group = false;
    if (next == ',')
        problem = check_comma(evidence, text, number);
    else if (next == ' ' || (next >= 0x80 && no_break_space_size(text, number->size) > 0))
        problem = check_space(evidence, text, number);
    if (problem)
        return problem;

    evidence->points_are_decimal |= number->decimals > 0;
    evidence->pads_with_zeros |= is_padded(number);
    evidence->quote_has_number = true;
    return NULL;
}

size_t ambiguous_size(const Evidence *evidence, Text *text, const Number *number) {
    if (point_is_ambiguous(evidence, number))
        return number->size;
    int32_t count;
    size_t end = find_groups_end(text, number, &count);
    return find_cell_end(text, count > 0 ? end : number->size + 1, evidence->quote);
}
