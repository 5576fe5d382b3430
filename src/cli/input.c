// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's own names
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64 // or a 32-bit program cannot open a file of over 2 GiB
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "input.h"

#include <errno.h>
#include <fcntl.h>

#ifdef _WIN32

#include <io.h>
#include <windows.h>

// In text mode a 0x1A byte would end the input without a word, and UTF-16 would be mangled.
Input input_standard(void) {
    Input input = {.descriptor = 0};
    _setmode(input.descriptor, _O_BINARY);
    return input;
}

Input input_open(const char *path) {
    Input input = {.descriptor = _open(path, _O_RDONLY | _O_BINARY)};
    input.error = input.descriptor < 0 ? errno : 0;
    return input;
}

void input_close(const Input *input) {
    _close(input->descriptor);
}

int32_t input_read(Input *input, uint8_t *bytes, int32_t capacity) {
    input->last_size = _read(input->descriptor, bytes, (uint32_t)capacity);
    input->error = input->last_size < 0 ? errno : 0;
    return input->last_size;
}

static HANDLE handle_of(const Input *input) {
    return (HANDLE)_get_osfhandle(input->descriptor);
}

// A console cannot be asked, so it always counts as paused.
bool input_has_paused(const Input *input) {
    return GetFileType(handle_of(input)) != FILE_TYPE_DISK && !input_has_unread_bytes(input);
}

bool input_has_unread_bytes(const Input *input) {
    if (GetFileType(handle_of(input)) == FILE_TYPE_DISK)
        return _filelengthi64(input->descriptor) > _telli64(input->descriptor);
    DWORD waiting = 0;
    return PeekNamedPipe(handle_of(input), NULL, 0, NULL, &waiting, NULL) && waiting > 0;
}

#else

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 4096, BLOCK_PATIENCE_MS = 20, FOR_EVER = -1 };

Input input_standard(void) {
    Input input = {.descriptor = STDIN_FILENO};
    // If it is closed, the next file that a driver opens takes its number and would be read.
    input.error = fcntl(input.descriptor, F_GETFD) < 0 ? errno : 0;
    return input;
}

Input input_open(const char *path) {
    Input input = {.descriptor = open(path, O_RDONLY)};
    input.error = input.descriptor < 0 ? errno : 0;
    return input;
}

void input_close(const Input *input) {
    close(input->descriptor);
}

static bool becomes_readable(const Input *input, int32_t milliseconds) {
    struct pollfd request = {.fd = input->descriptor, .events = POLLIN};
    return poll(&request, 1, milliseconds) > 0;
}

int32_t input_read(Input *input, uint8_t *bytes, int32_t capacity) {
    while (input->error == 0) {
        input->last_size = (int32_t)read(input->descriptor, bytes, (size_t)capacity);
        if (input->last_size >= 0)
            return input->last_size;
        if (errno == EAGAIN) // whoever shares the pipe or terminal has made it non-blocking
            becomes_readable(input, FOR_EVER);
        else if (errno != EINTR)
            input->error = errno;
    }
    return -1;
}

// A writer that sends whole blocks is most likely filling the next one. Giving it a moment saves a
// trip to the device for each block.
bool input_has_paused(const Input *input) {
    return !becomes_readable(input, input->last_size >= BLOCK_SIZE ? BLOCK_PATIENCE_MS : 0);
}

bool input_has_unread_bytes(const Input *input) {
    struct stat status;
    if (input->error != 0 || fstat(input->descriptor, &status) != 0 || S_ISCHR(status.st_mode))
        return false; // what is typed ahead on a terminal is meant for the shell
    if (S_ISREG(status.st_mode))
        return status.st_size > lseek(input->descriptor, 0, SEEK_CUR);
    int waiting = 0;
    return ioctl(input->descriptor, FIONREAD, &waiting) == 0 && waiting > 0;
}

#endif
