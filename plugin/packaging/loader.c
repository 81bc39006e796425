/* The affopt.so on the library path. It hands over to the build for the GCC that loaded it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The start of GCC's struct plugin_gcc_version, and its default_plugin_dir_name(). Both are the
   same in every release, and GCC's own headers compile only as C++. */
struct gcc_version {
    const char *basever;
};
const char *default_plugin_dir_name(void);

typedef int init_function(void *arguments, struct gcc_version *version);

int plugin_is_GPL_compatible;
init_function plugin_init;

/* The last COUNT components of PATH. */
static const char *path_tail(const char *path, int count)
{
    const char *tail = path + strlen(path);
    while (tail > path && (tail[-1] != '/' || --count > 0))
        tail--;
    return tail;
}

/* The folder that holds this file, once links are followed. */
static const char *home_folder(char buffer[PATH_MAX])
{
    static const char anchor;
    Dl_info self;
    return dladdr(&anchor, &self) && realpath(self.dli_fname, buffer) ? dirname(buffer) : "";
}

/* The running GCC's TARGET/VERSION: its plugin folder ends in TARGET/VERSION/plugin. */
static const char *gcc_id(char buffer[PATH_MAX])
{
    snprintf(buffer, PATH_MAX, "%s", default_plugin_dir_name());
    return path_tail(dirname(buffer), 2);
}

/* A build that was installed under another prefix is found by its link in the plugin folder. */
static void find_build(const char *home, const char *id, char *path, size_t size)
{
    snprintf(path, size, "%s/%s/affopt.so", home, id);
    if (access(path, F_OK) != 0)
        snprintf(path, size, "%s/affopt.so", default_plugin_dir_name());
}

static void print_installed_versions(const char *home)
{
    char pattern[2 * PATH_MAX];
    glob_t builds = {0};
    snprintf(pattern, sizeof pattern, "%s/*/*/affopt.so", home);
    glob(pattern, 0, NULL, &builds);
    for (size_t i = 0; i < builds.gl_pathc; i++) {
        const char *build = dirname(builds.gl_pathv[i]);
        fprintf(stderr, "%s %s", i ? "," : "; it is installed for", path_tail(build, 2));
    }
    globfree(&builds);
}

int plugin_init(void *arguments, struct gcc_version *version)
{
    char home_buffer[PATH_MAX], id_buffer[PATH_MAX], path[3 * PATH_MAX];
    const char *home = home_folder(home_buffer), *id = gcc_id(id_buffer);
    find_build(home, id, path, sizeof path);

    void *build = dlopen(path, RTLD_NOW);
    init_function *init = build ? (init_function *)dlsym(build, "plugin_init") : NULL;
    if (init)
        return init(arguments, version);

    fprintf(stderr, "note: affopt has no usable build for GCC %s (%s)", version->basever, id);
    if (access(path, F_OK) == 0)
        fprintf(stderr, " (%s)", dlerror());
    print_installed_versions(home);
    fputs("; compiling without it; run 'make install CC=...' in affopt, naming this compiler's "
          "gcc, native or cross\n",
          stderr);
    return 0;
}
