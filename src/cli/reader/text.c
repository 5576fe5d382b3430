#include "text.h"

#include <string.h>

// Stands for broken UTF-16. It is part of no number, so the damage is refused and not passed over.
enum { REPLACEMENT_CHARACTER = 0xFFFD };

static void append_utf_8(Text *text, uint32_t character) {
    const uint32_t first_byte_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    uint32_t more = 0; // bytes after the first, with six bits each
    if (character >= 0x10000)
        more = 3;
    else if (character >= 0x800)
        more = 2;
    else if (character >= 0x80)
        more = 1;
    text->window[text->end++] = (uint8_t)(first_byte_marks[more] | character >> (6 * more));
    while (more-- > 0)
        text->window[text->end++] = (uint8_t)(0x80 | (character >> (6 * more) & 0x3F));
}

static uint32_t utf_16_unit(const Text *text, size_t at) {
    uint32_t first = text->raw[at];
    uint32_t second = text->raw[at + 1];
    return text->encoding == UTF_16_BIG ? first << 8 | second : second << 8 | first;
}

static bool is_high_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit < 0xDC00;
}

static bool is_low_surrogate(uint32_t unit) {
    return unit >= 0xDC00 && unit < 0xE000;
}

// Returns how many raw bytes it used. A character that is cut in two stays for the next read.
static size_t decode_utf_16(Text *text) {
    size_t used = 0;
    while (used + 2 <= text->raw_size) {
        uint32_t character = utf_16_unit(text, used);
        if (is_high_surrogate(character) && used + 4 > text->raw_size)
            break;
        used += 2;
        if (is_high_surrogate(character) && is_low_surrogate(utf_16_unit(text, used))) {
            character = 0x10000 + ((character & 0x3FF) << 10) + (utf_16_unit(text, used) & 0x3FF);
            used += 2;
        } else if (is_high_surrogate(character) || is_low_surrogate(character)) {
            character = REPLACEMENT_CHARACTER;
        }
        append_utf_8(text, character);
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
