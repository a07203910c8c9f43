# Writes src/Makevars, since portable make cannot list files by itself.

wrap <- function(name, pattern, suffix) {
  files <- sort(list.files("src", pattern, recursive = TRUE), method = "radix")
  lines <- strwrap(paste(sub(pattern, suffix, files), collapse = " "), 74)
  paste0(name, " = \\\n", paste0("  ", lines, collapse = " \\\n"), "\n")
}

writeLines(
  c(
    "# Written by `make generate`.",
    "PKG_CPPFLAGS = -I.",
    "PKG_CFLAGS = -pthread $(C_VISIBILITY)",
    "PKG_LIBS = -pthread\n",
    wrap("OBJECTS", "\\.c$", ".o"),
    wrap("HEADERS", "\\.h$", ".h"),
    "all: $(SHLIB)\n",
    "$(OBJECTS): $(HEADERS)"
  ),
  "src/Makevars"
)
