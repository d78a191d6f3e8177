/* A host unloads the library, whose threads may still be at work. */
#include <dlfcn.h>
#include <stdio.h>

#include <realrank.h>

static int outlasts_closing(const char *path, int is_called) {
    void *library = dlopen(path, RTLD_NOW);
    realrank_status (*open_model)(const char *, realrank_model **, realrank_error **);
    *(void **)&open_model = dlsym(library, "realrank_model_open");
    if (is_called) open_model(NULL, NULL, NULL);
    dlclose(library);
    return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
}

int main(int count, char **arguments) {
    if (count != 2) return 1;
    for (int is_called = 0; is_called < 2; is_called++) {
        puts(outlasts_closing(arguments[1], is_called) ? "stays" : "goes");
    }
    return 0;
}
