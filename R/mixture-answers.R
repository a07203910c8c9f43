# Answers to items, for latent classes: `x` has the number of each answer among
# its item's `levels`, or NA.

most_answers <- 100

read_answers <- function(x, arg, levels = NULL) {
  if (
    any(!is.atomic(x) && !is.data.frame(x), length(dim(x)) > 2, length(x) == 0)
  ) {
    refuse(x, arg, "a table with a column for each item")
  }
  items <- as.list(
    if (is.null(dim(x))) list(plain_numbers(x)) else plain_columns(x)
  )
  if (
    !all(vapply(
      items,
      function(item) is.atomic(item) && is.null(dim(item)),
      NA
    ))
  ) {
    refuse(x, arg, "a table with one answer in each cell")
  }
  items <- lapply(items, function(item) {
    replace(item, as.character(item) %in% c("", "NaN"), NA)
  })
  names <- column_names(if (is.null(dim(x))) cbind(1) else x)
  levels <- levels %||% lapply(items, answer_levels)
  odd <- lengths(levels) < 2 | lengths(levels) > most_answers
  if (any(odd)) {
    fail(c(
      "{some_of(names[odd])} has {lengths(levels)[odd][1]} different
       answer{?s}.",
      i = "An item needs from 2 to {most_answers}. Leave it out."
    ))
  }
  codes <- Map(
    function(item, known, name) {
      code <- match(as.character(item), known)
      if (any(is.na(code) & !is.na(item))) {
        fail(
          "{.val {name}} has an answer that the fit has not seen:
           {some_of(as.character(item)[is.na(code) & !is.na(item)])}."
        )
      }
      code
    },
    items,
    levels,
    names
  )
  list(
    x = matrix(
      as.double(unlist(codes)),
      ncol = length(items),
      dimnames = list(NULL, colnames(x))
    ),
    levels = unname(levels)
  )
}

# The order must not depend on the locale.
answer_levels <- function(item) {
  if (is.factor(item)) {
    levels(droplevels(item))
  } else {
    unique(as.character(sort(
      unique(
        if (is.complex(item) || is.raw(item)) as.character(item) else item
      ),
      method = "radix"
    )))
  }
}

answers_table <- function(data) {
  items <- Map(
    function(code, levels) factor(levels[code], levels),
    asplit(data$x, 2),
    data$levels
  )
  list2DF(stats::setNames(items, column_names(data$x)))
}
