/* The calls on files that differ between Windows and POSIX. */
#include "tools/files/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32

#include <windows.h>

char *system_resolve(const char *path) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    char resolved[4 * MAX_PATH];
    DWORD length = GetFinalPathNameByHandleA(file, resolved, sizeof resolved, 0);
    CloseHandle(file);
    return length > 0 && length < sizeof resolved ? copy_text(resolved) : _fullpath(NULL, path, 0);
}

/* The C library's stat() refuses a folder that is written with a final separator. */
bool system_is_folder(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

file_stamp stamp_of(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &data)) {
        return (file_stamp){0};
    }
    FILETIME written = data.ftLastWriteTime;
    return (file_stamp){(long long)data.nFileSizeHigh << 32 | data.nFileSizeLow,
                        (long long)written.dwHighDateTime << 32 | written.dwLowDateTime};
}

bool system_is_stream(const char *path) {
    char full[4 * MAX_PATH];
    return _fullpath(full, path, sizeof full) && has_prefix(full, "\\\\.\\");
}

bool system_make_folder(const char *path) {
    return mkdir(path) == 0;
}

bool system_move_over(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

size_t system_decode_utf16(char *wide, size_t units, bool is_big_endian, char *out, size_t room) {
    if (is_big_endian) {
        _swab(wide, wide, (int)(units * sizeof(wchar_t)));
    }
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, (const wchar_t *)(void *)wide, (int)units, out,
                                       (int)room, NULL, NULL);
}

#else

#include <iconv.h>

char *system_resolve(const char *path) {
    return realpath(path, NULL);
}

bool system_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

file_stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (file_stamp){0};
    }
    return (file_stamp){status.st_size,
                        status.st_mtim.tv_sec * 1000000LL + status.st_mtim.tv_nsec / 1000};
}

/* A name for a standard stream may lead to an ordinary file, which someone else is writing. */
bool system_is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || has_prefix(path, "/dev/std") ||
                                        has_prefix(path, "/dev/fd/") || has_prefix(path, "/proc/"));
}

bool system_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool system_move_over(const char *from, const char *to) {
    struct stat replaced;
    if (stat(to, &replaced) == 0) {
        chmod(from, replaced.st_mode & 0777);
    }
    return rename(from, to) == 0;
}

/* glibc has UCS-2 built in, while UTF-16 is a module that a static program cannot safely load. They
 * differ only in such signs as emoji, which the game cannot show. Those become question marks. */
size_t system_decode_utf16(char *wide, size_t units, bool is_big_endian, char *out, size_t room) {
    iconv_t decoder = iconv_open("UTF-8", is_big_endian ? "UCS-2BE" : "UCS-2LE");
    if ((intptr_t)decoder == -1) {
        out_of_memory();
    }
    char *end = out;
    for (size_t left = 2 * units; iconv(decoder, &wide, &left, &end, &room) == (size_t)-1;) {
        *end++ = '?';
        room--;
        wide += 2;
        left -= 2;
    }
    iconv_close(decoder);
    return (size_t)(end - out);
}

#endif

FILE *system_create_new(const char *path) {
#ifdef _WIN32
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666);
#else
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
#endif
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}
