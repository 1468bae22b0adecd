#include "tools/files/pk3.h"
#include "tools/files/reader.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <zip.h>

bool is_pk3_path(const char *path) {
    return ends_in_one_of(path, ".pk3 .zip .pk3dir .pk3dir/ .pk3dir\\");
}

static void add_entry(pk3_file *pk3, const char *stored_name, uint64_t size, size_t index) {
    SCOPED char *name = copy_text(stored_name);
    use_forward_slashes(name);
    if (*name && !has_suffix(name, "/") && !strstr(name, "..")) {
        LIST_ADD(pk3->entries, (pk3_entry){copy_text(name), size, index});
    }
}

static int compare_names(const void *a, const void *b) {
    return strcasecmp(((const pk3_entry *)a)->name, ((const pk3_entry *)b)->name);
}

static int compare_entries(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const pk3_entry *)a)->index < ((const pk3_entry *)b)->index ? -1 : 1;
}

/* Of several entries with one name, the game finds the one that was stored last. */
static pk3_file *sort_entries(pk3_file *pk3) {
    LIST_SORT(pk3->entries, compare_entries);
    pk3_entry *entries = pk3->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < pk3->entries.count; i++) {
        if (i + 1 < pk3->entries.count && compare_names(&entries[i], &entries[i + 1]) == 0) {
            free(entries[i].name);
        } else {
            entries[kept++] = entries[i];
        }
    }
    pk3->entries.count = kept;
    return pk3;
}

static pk3_file *new_pk3(const char *path) {
    pk3_file *pk3 = allocate(1, sizeof *pk3);
    pk3->path = copy_text(path);
    return pk3;
}

/* It takes the reader over. */
static pk3_file *open_zip(const char *path, const file_reader *reader, diagnostic_list *errors) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = reader->held
                               ? zip_source_buffer_create(reader->held, reader->size, 0, &cause)
                               : zip_source_filep_create(reader->stream, 0, -1, &cause);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!zip) {
        fail_at(
            errors, path, 0,
            "this .pk3 cannot be opened: it is not complete, is damaged, or is not a zip file (%s)",
            zip_error_strerror(&cause));
        zip_error_fini(&cause);
        zip_source_free(source);
        if (!source && reader->stream) {
            fclose(reader->stream);
        }
        return NULL;
    }
    pk3_file *pk3 = new_pk3(path);
    pk3->zip = zip;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t status;
        if (zip_stat_index(zip, i, ZIP_FL_ENC_RAW, &status) == 0) {
            add_entry(pk3, status.name, status.size, i);
        }
    }
    return sort_entries(pk3);
}

static pk3_file *open_folder(const char *path, diagnostic_list *errors) {
    pk3_file *pk3 = new_pk3(path);
    if (!folder_walk(path, &pk3->loose_files, errors)) {
        pk3_close(pk3);
        return NULL;
    }
    SCOPED char *prefix = path_join(path, "");
    for (size_t i = 0; i < pk3->loose_files.count; i++) {
        add_entry(pk3, pk3->loose_files.items[i] + strlen(prefix), 0, i);
    }
    return sort_entries(pk3);
}

pk3_file *pk3_open(const char *path, diagnostic_list *errors) {
    if (is_folder(path)) {
        return open_folder(path, errors);
    }
    file_reader reader;
    return reader_open(&reader, &(found_file){path, path}, SIZE_MAX, errors)
               ? open_zip(path, &reader, errors)
               : NULL;
}

void pk3_close(pk3_file *pk3) {
    if (!pk3) {
        return;
    }
    if (pk3->zip) {
        zip_discard(pk3->zip);
    }
    FOR_EACH (each, pk3->entries) {
        free(each->name);
    }
    free(pk3->entries.items);
    string_list_free(&pk3->loose_files);
    free(pk3->path);
    free(pk3);
}

const pk3_entry *pk3_find(const pk3_file *pk3, const char *name) {
    return pk3->entries.count == 0 ? NULL
                                   : bsearch(&(pk3_entry){.name = (char *)name}, pk3->entries.items,
                                             pk3->entries.count, sizeof(pk3_entry), compare_names);
}
