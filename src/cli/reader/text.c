#include "text.h"

#include <string.h>

// Stands for broken UTF-16, and for each half of a character beyond 16 bits, such as an emoji. It
// is part of no number, so in a cell it is refused and not passed over.
enum { REPLACEMENT_CHARACTER = 0xFFFD };

static void append_utf_8(Text *text, uint32_t character) {
    const uint32_t first_byte_marks[] = {0x00, 0xC0, 0xE0};
    uint32_t more = character >= 0x80; // bytes after the first, with six bits each
    if (character >= 0x800)
        more = 2;
    text->window[text->end++] = (uint8_t)(first_byte_marks[more] | character >> (6 * more));
    while (more-- > 0)
        text->window[text->end++] = (uint8_t)(0x80 | (character >> (6 * more) & 0x3F));
}

// Returns how many raw bytes it used. A character that is cut in two stays for the next read.
static size_t decode_utf_16(Text *text) {
    size_t used = 0;
    for (; used + 2 <= text->raw_size; used += 2) {
        uint32_t first = text->raw[used];
        uint32_t second = text->raw[used + 1];
        uint32_t unit = text->encoding == UTF_16_BIG ? first << 8 | second : second << 8 | first;
        append_utf_8(text, unit >= 0xD800 && unit < 0xE000 ? REPLACEMENT_CHARACTER : unit);
    }
    if (text->ended && used < text->raw_size) {
        append_utf_8(text, REPLACEMENT_CHARACTER);
        used = text->raw_size;
    }
    return used;
}

// UTF-16 is known by its byte order mark (BOM), which is then decoded like any other character.
static Encoding detect_encoding(const Text *text) {
    if (text->raw_size < 2)
        return text->ended || text->raw[0] < 0xFE ? UTF_8 : NOT_YET_KNOWN;
    if (memcmp(text->raw, "\xFF\xFE", 2) == 0)
        return UTF_16_LITTLE;
    return memcmp(text->raw, "\xFE\xFF", 2) == 0 ? UTF_16_BIG : UTF_8;
}

static void decode(Text *text) {
    if (text->encoding == NOT_YET_KNOWN)
        text->encoding = detect_encoding(text);
    if (text->encoding == UTF_8) {
        memcpy(text->window + text->end, text->raw, text->raw_size);
        text->end += text->raw_size;
        text->raw_size = 0;
    } else if (text->encoding != NOT_YET_KNOWN) {
        size_t used = decode_utf_16(text);
        text->raw_size -= used;
        memmove(text->raw, text->raw + used, text->raw_size);
    }
}

static void read_more(Text *text) {
    text->end -= text->next;
    memmove(text->window, text->window + text->next, text->end);
    text->next = 0;

    int32_t room = TEXT_READ_SIZE - (int32_t)text->raw_size;
    int32_t size = text->source.read(text->source.context, text->raw + text->raw_size, room);
    text->ended = size <= 0;
    text->failed = size < 0;
    if (!text->failed) {
        text->raw_size += (size_t)size;
        decode(text);
    }
}

int32_t text_wait_for(Text *text, size_t at) {
    while (text->next + at >= text->end && !text->ended)
        read_more(text);
    return text->next + at < text->end ? text->window[text->next + at] : TEXT_END;
}

bool text_matches(Text *text, size_t at, const char *bytes) {
    for (size_t i = 0; bytes[i]; i++)
        if (text_peek(text, at + i) != (uint8_t)bytes[i])
            return false;
    return true;
}

size_t text_match_size(Text *text, size_t at, const char *const *list) {
    while (*list && !text_matches(text, at, *list))
        list++;
    return *list ? strlen(*list) : 0;
}
