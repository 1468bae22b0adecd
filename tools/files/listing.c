/* Searches folders by their lists of names. Most searches are for a file that is not there, once
 * for each script of a folder, so the lists of large folders are kept until those change. */
#include "tools/base/string_pool.h"
#include "tools/files/folder.h"
#include "tools/files/system.h"

#include <dirent.h>
#include <pthread.h>
#include <unistd.h>

enum { MIN_NAMES_TO_KEEP = 32, MAX_KEPT = 16 };

typedef struct {
    char *folder;
    file_stamp stamp;
    text_buffer bytes; /* in which the names lie */
    string_list names; /* sorted, ignoring case, if they are enough to be kept */
    string_pool suffixes_held, suffixes_lacked;
} listing;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over these three */
static listing kept[MAX_KEPT], passing;
static size_t next_to_replace;

static void listing_free(listing *self) {
    free(self->folder);
    free(self->bytes.bytes);
    free((void *)self->names.items);
    pool_free(&self->suffixes_held);
    pool_free(&self->suffixes_lacked);
    *self = (listing){0};
}

static void read_names(listing *self) {
    DIR *stream = opendir(self->folder);
    for (const struct dirent *entry; stream && (entry = readdir(stream));) {
        text_add_bytes(&self->bytes, entry->d_name, strlen(entry->d_name) + 1);
    }
    if (stream) {
        closedir(stream);
    }
    for (size_t at = 0; at < self->bytes.length; at += strlen(self->bytes.bytes + at) + 1) {
        LIST_ADD(self->names, self->bytes.bytes + at);
    }
    if (self->names.count >= MIN_NAMES_TO_KEEP) {
        LIST_SORT(self->names, order_by_name);
    }
}

/* Takes the lock, which release_listing gives back. */
static listing *take_listing(const char *folder) {
    folder = *folder ? folder : ".";
    file_stamp stamp = stamp_of(folder);
    pthread_mutex_lock(&lock);
    listing *place = FIND_ROW(each, kept, each->folder && strcmp(each->folder, folder) == 0);
    if (place && same_stamp(place->stamp, stamp)) {
        return place;
    }
    listing made = {copy_text(folder), stamp};
    read_names(&made);
    if (!place) {
        place =
            made.names.count < MIN_NAMES_TO_KEEP ? &passing : &kept[next_to_replace++ % MAX_KEPT];
    }
    listing_free(place);
    *place = made;
    return place;
}

static void release_listing(listing *const *taken) {
    (void)taken;
    pthread_mutex_unlock(&lock);
}

void keep_listing(const char *folder, file_stamp before) {
    pthread_mutex_lock(&lock);
    for (listing *each = kept; each < kept + MAX_KEPT; each++) {
        if (each->folder && same_stamp(each->stamp, before) && same_file(each->folder, folder)) {
            each->stamp = stamp_of(folder);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* A name of the list that equals `name` but for case, and at best in case too; or NULL. */
static const char *find_spelling(const listing *self, const char *name) {
    const string_list *names = &self->names;
    if (names->count < MIN_NAMES_TO_KEEP) {
        char **exact = FIND(each, *names, strcmp(*each, name) == 0);
        char **alike = exact ? exact : FIND(each, *names, same_name(*each, name));
        return alike ? *alike : NULL;
    }
    char **found = (char **)bsearch((const void *)&name, (void *)names->items, names->count,
                                    sizeof name, order_by_name);
    while (found && found > names->items && same_name(found[-1], name)) {
        found--;
    }
    for (char **each = found; each && each < names->items + names->count && same_name(*each, name);
         each++) {
        found = strcmp(*each, name) == 0 ? each : found;
    }
    return found ? *found : NULL;
}

static char *find_entry(const char *folder, const char *name) {
    SCOPED char *path = path_join(folder, name);
    if (access(path, F_OK) == 0 || held_file(path) || list_held(path, NULL)) {
        return copy_text(path);
    }
    SCOPED_BY(string_list_free) string_list held = {0};
    list_held(folder, &held);
    char **match = FIND(each, held, same_name(path_basename(*each), name));
    if (match) {
        return copy_text(*match);
    }
    SCOPED_BY(release_listing) listing *on_disk = take_listing(folder);
    const char *spelling = find_spelling(on_disk, name);
    return spelling ? path_join(folder, spelling) : NULL;
}

char *folder_find(const char *folder, const char *name) {
    char *found = copy_text(folder);
    for (const char *rest = name; found && rest;) {
        size_t length = strcspn(rest, "/");
        SCOPED char *part = copy_bytes(rest, length);
        SCOPED char *above = found;
        found = find_entry(above, part);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return found;
}

/* What the disk does not list is held in memory, under the name that was asked for. */
static bool spells_entry(const char *folder, const char *name) {
    SCOPED_BY(release_listing) listing *on_disk = take_listing(folder);
    const char *spelling = find_spelling(on_disk, name);
    return !spelling || strcmp(spelling, name) == 0;
}

bool folder_spells(const char *folder, const char *name) {
    size_t length = strcspn(name, "/");
    SCOPED char *first = copy_bytes(name, length);
    SCOPED char *path = path_join(folder, first);
    return spells_entry(folder, first) && (!name[length] || folder_spells(path, name + length + 1));
}

bool folder_holds(const char *folder, const char *suffix) {
    if (!folder) {
        return false;
    }
    SCOPED_BY(string_list_free) string_list held = {0};
    list_held(folder, &held);
    SCOPED_BY(release_listing) listing *on_disk = take_listing(folder);
    if (pool_find(&on_disk->suffixes_held, suffix) < 0 &&
        pool_find(&on_disk->suffixes_lacked, suffix) < 0) {
        bool is_held = FIND(name, on_disk->names, **name != '.' && has_suffix(*name, suffix));
        pool_add(is_held ? &on_disk->suffixes_held : &on_disk->suffixes_lacked, suffix);
    }
    return pool_find(&on_disk->suffixes_held, suffix) >= 0 ||
           FIND(path, held, has_suffix(*path, suffix));
}
