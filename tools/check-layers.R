# Holds the code to the table in CONTRIBUTING.md. Each row names some files, and
# the other rows that those may use: by #include in C, and by name in R. No two
# files may include each other, directly or not.

rows <- grep("^\\| `(R|src)/", readLines("CONTRIBUTING.md"), value = TRUE)
cells <- lapply(strsplit(rows, "|", fixed = TRUE), trimws)
quoted <- function(text) {
  gsub("`", "", regmatches(text, gregexpr("`[^`]+`", text))[[1]])
}
layers <- vapply(cells, `[`, "", 3)
globs <- lapply(cells, function(row) quoted(row[2]))
allowed <- lapply(cells, function(row) strsplit(row[5], ", ")[[1]])

files <- c(
  list.files("R", full.names = TRUE),
  list.files("src", "\\.[ch]$", full.names = TRUE, recursive = TRUE)
)
layer_of <- setNames(rep(NA, length(files)), files)
for (row in seq_along(rows)) {
  layer_of[intersect(Sys.glob(globs[[row]]), files[is.na(layer_of)])] <- row
}

in_r <- files[startsWith(files, "R/")]
code <- lapply(in_r, parse, keep.source = FALSE)
defined <- lapply(code, function(own) {
  assigns <- Filter(function(call) is.call(call) && call[[1]] == "<-", own)
  vapply(assigns, function(call) deparse(call[[2]]), "")
})
home <- setNames(rep(in_r, lengths(defined)), unlist(defined))
uses <- setNames(
  lapply(code, function(own) {
    whole <- as.function(list(as.call(c(as.name("{"), as.list(own)))))
    names <- suppressWarnings(codetools::findGlobals(whole))
    unique(home[intersect(names, names(home))])
  }),
  in_r
)
for (file in setdiff(files, in_r)) {
  lines <- grep("^#include (\"|<R)", readLines(file), value = TRUE)
  own <- sub("^#include \"(.*)\".*", "src/\\1", lines)
  uses[[file]] <- unique(replace(own, own == lines, "src/ffi/ffi.h"))
}

faults <- sprintf("%s is in no row of the table.", files[is.na(layer_of)])
for (file in files[!is.na(layer_of)]) {
  own <- layer_of[[file]]
  wrong <- uses[[file]][
    !layers[layer_of[uses[[file]]]] %in% c(layers[own], allowed[[own]])
  ]
  faults <- c(faults, sprintf("%s may not use %s.", file, wrong))
}
for (row in seq_along(rows)) {
  later <- setdiff(allowed[[row]], c("nothing", layers[seq_len(row - 1)]))
  faults <- c(
    faults,
    sprintf("%s uses %s, which is not above it.", layers[row], later)
  )
}

# A file that is included by what it includes is never peeled off.
graph <- lapply(uses[setdiff(files, in_r)], function(own) own)
graph[["src/ffi/ffi.h"]] <- setdiff(graph[["src/ffi/ffi.h"]], "src/ffi/ffi.h")
for (file in grep("\\.c$", names(graph), value = TRUE)) {
  header <- sub("c$", "h", file)
  if (header %in% names(graph)) {
    graph[[header]] <- setdiff(c(graph[[header]], graph[[file]]), header)
  }
}
repeat {
  leaves <- !vapply(graph, function(own) any(own %in% names(graph)), NA)
  if (!any(leaves)) {
    break
  }
  graph <- graph[!leaves]
}
faults <- c(
  faults,
  sprintf("%s is in, or behind, a circle of includes.", names(graph))
)

writeLines(faults)
quit(status = length(faults) > 0)
