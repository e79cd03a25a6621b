// How the layer comes between PoCL and a kernel's work-group function.
//
// Just before a launch runs, its driver asks PoCL's main library for that function. The layer takes
// over the driver's import, and swaps the result for an entry that leads to run_group.

#include "layer.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#define LOOKUP "pocl_check_kernel_dlhandle_cache"

enum { page_size = 4096, entry_size = 32 };

// The start of a command to run a kernel, which is the same in every version.
struct command {
    void *hash;
    group_function function;
    cl_kernel kernel;
};

// The arguments and the result differ between versions, and are only passed on.
static word (*pocl_lookup)(struct command *, word, word, word);

static struct entries {
    struct entries *older;
    unsigned char *code;
    size_t size;
} *_Atomic all_entries;

// make_entries gives each launch a function that calls run_group with the launch as a sixth argument.
bool make_entries(struct launch *launches, size_t count) {
    size_t size = count * entry_size;
    unsigned char *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) return false;
    for (size_t i = 0; i < count; i++) {
        struct __attribute__((packed)) {
            unsigned char load_r9[2];
            struct launch *launch;
            unsigned char load_rax[2];
            void *target;
            unsigned char jump_rax[2];
        } entry = {{0x49, 0xb9}, &launches[i], {0x48, 0xb8}, run_group, {0xff, 0xe0}};
        launches[i].entry = memcpy(code + i * entry_size, &entry, sizeof entry);
    }
    if (mprotect(code, size, PROT_READ | PROT_EXEC)) {
        munmap(code, size);
        return false;
    }
    struct entries *entries = malloc(sizeof *entries);
    *entries = (struct entries){all_entries, code, size};
    all_entries = entries;
    return true;
}

static bool is_entry(group_function function) {
    for (struct entries *entries = all_entries; entries; entries = entries->older) {
        if ((word)function - (word)entries->code < entries->size) return true;
    }
    return false;
}

static word lookup(struct command *command, word second, word third, word fourth) {
    group_function before = command->function;
    word result = pocl_lookup(command, second, third, fourth);
    if (!command->function) return result;
    struct launch *launch = start_launch(command->kernel, (word *)command);
    if (launch) {
        consult(launch->kernel);
        launch->is_in_order = launch->kernel->mode == run_debug_in_order;
        launch->plain = command->function;
        command->function = launch->entry;
    } else if (is_entry(before)) { // PoCL 3.1 asks twice
        command->function = before;
    }
    return result;
}

// What the loader made of a library.
struct library {
    const Elf64_Sym *symbols;
    const char *names;
    const Elf64_Rela *relocations[2];
    size_t sizes[2];
    word read_only_start, read_only_end;
};

static struct library read_library(const struct dl_phdr_info *loaded) {
    struct library library = {0};
    for (const Elf64_Phdr *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
        word start = loaded->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO) {
            library.read_only_start = start & -page_size;
            library.read_only_end = (start + segment->p_memsz) & -page_size;
        }
        for (const Elf64_Dyn *tag = (void *)start; segment->p_type == PT_DYNAMIC && tag->d_tag != DT_NULL; tag++) {
            void *pointer = (void *)tag->d_un.d_ptr;
            if (tag->d_tag == DT_SYMTAB) library.symbols = pointer;
            if (tag->d_tag == DT_STRTAB) library.names = pointer;
            if (tag->d_tag == DT_JMPREL) library.relocations[0] = pointer;
            if (tag->d_tag == DT_PLTRELSZ) library.sizes[0] = tag->d_un.d_val;
            if (tag->d_tag == DT_RELA) library.relocations[1] = pointer;
            if (tag->d_tag == DT_RELASZ) library.sizes[1] = tag->d_un.d_val;
        }
    }
    return library;
}

static void replace_import(const struct library *library, void **slot) {
    void *page = (void *)((word)slot & -page_size);
    bool is_read_only = library->read_only_start <= (word)slot && (word)slot < library->read_only_end;
    if (*slot == lookup || (is_read_only && mprotect(page, page_size, PROT_READ | PROT_WRITE))) return;
    *slot = lookup;
    if (is_read_only) mprotect(page, page_size, PROT_READ);
}

static int hook_library(struct dl_phdr_info *loaded, size_t size, void *unused) {
    if (!strstr(loaded->dlpi_name, "libpocl")) return 0;
    struct library library = read_library(loaded);
    for (int table = 0; table < 2; table++) {
        for (size_t i = 0; i < library.sizes[table] / sizeof(Elf64_Rela); i++) {
            const Elf64_Rela *relocation = &library.relocations[table][i];
            const char *name = library.names + library.symbols[ELF64_R_SYM(relocation->r_info)].st_name;
            if (!strcmp(name, LOOKUP)) replace_import(&library, (void **)(loaded->dlpi_addr + relocation->r_offset));
        }
    }
    return 0;
}

// hook_pocl comes before a build. By then PoCL has loaded all its drivers, if the program uses it.
void hook_pocl(void) {
    static pthread_mutex_t hooking = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&hooking);
    void *pocl = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD);
    if (pocl) pocl_lookup = dlsym(pocl, LOOKUP);
    if (pocl_lookup) dl_iterate_phdr(hook_library, NULL);
    pthread_mutex_unlock(&hooking);
}
