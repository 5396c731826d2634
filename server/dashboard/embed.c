/* Runs during the build: `embed FOLDER FILE...` prints the table that assets.h declares. A file is
 * named by its path below the last FOLDER in that path, or else by its base name. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_LINE = 24 };

static const uint64_t fnv_basis = 0xcbf29ce484222325U, fnv_prime = 0x100000001b3U;

static const char *name_of(const char *path, const char *folder)
{
    const char *name = strrchr(path, '/');
    name = name ? name + 1 : path;
    for (const char *at = strstr(path, folder); at; at = strstr(at + 1, folder))
        name = at + strlen(folder);
    return name;
}

static bool print_asset(const char *path, const char *name)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    uint64_t hash = fnv_basis;
    size_t size = 0;
    printf("{\"%s\", (const unsigned char[]){", name);
    for (int byte = getc(file); byte != EOF; byte = getc(file)) {
        printf("%s%d,", size++ % BYTES_PER_LINE ? "" : "\n", byte);
        hash = (hash ^ (uint64_t)byte) * fnv_prime;
    }
    printf("0}, %zu, \"\\\"%016" PRIx64 "\\\"\"},\n", size, hash);
    const bool whole = !ferror(file);
    return fclose(file) == 0 && whole;
}

int main(int argc, char **argv)
{
    printf("#include \"server/dashboard/assets.h\"\nconst kg_asset kg_assets[] = {\n");
    for (int i = 2; i < argc; i++) {
        if (!print_asset(argv[i], name_of(argv[i], argv[1]))) {
            perror(argv[i]);
            return EXIT_FAILURE;
        }
    }
    printf("{0}};\n");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
