# A layer that names points. Text has a size only once the device is known, so
# the names are placed as the plot is drawn.
name_points <- function(data, mapping) {
  geom <- ggplot2::ggproto(
    "GeomPointNames",
    ggplot2::Geom,
    required_aes = c("x", "y", "label"),
    draw_panel = function(data, panel_params, coord) {
      grid::gTree(
        points = coord$transform(data, panel_params),
        cl = "hmcfit_names"
      )
    }
  )
  ggplot2::layer(
    geom,
    "identity",
    data,
    mapping,
    "identity",
    inherit.aes = FALSE
  )
}

#' @importFrom grid makeContent
#' @export
makeContent.hmcfit_names <- function(x) {
  font <- grid::gpar(fontsize = 8.5)
  inches <- function(length) grid::convertWidth(length, "in", valueOnly = TRUE)
  panel <- c(
    inches(grid::unit(1, "npc")),
    grid::convertHeight(grid::unit(1, "npc"), "in", valueOnly = TRUE)
  )
  labels <- as.character(x$points$label)
  widths <- vapply(
    labels,
    function(label) {
      inches(grid::grobWidth(grid::textGrob(label, gp = font)))
    },
    0
  )
  at <- cbind(x$points$x * panel[1], x$points$y * panel[2])
  half <- cbind(widths / 2 + 0.025, 0.07)
  centres <- place_names(at, half, panel)
  edge <- pmin(pmax(at, centres - half), centres + half)
  grid::setChildren(
    x,
    grid::gList(
      grid::segmentsGrob(
        at[, 1],
        at[, 2],
        edge[, 1],
        edge[, 2],
        "in",
        gp = grid::gpar(col = "grey45", lwd = 0.6)
      ),
      grid::textGrob(
        labels,
        centres[, 1],
        centres[, 2],
        default.units = "in",
        gp = font
      )
    )
  )
}

# Gives each name in turn the nearest place that is inside the panel and clear
# of the points and of the names before it. `half` has half of each one's size.
place_names <- function(points, half, panel) {
  angle <- rep(seq(0, 2 * pi, length.out = 25)[-25], times = 40)
  reach <- rep(seq(0.04, 2, length.out = 40), each = 24)
  direction <- cbind(cos(angle), sin(angle))
  taken <- cbind(points, 0.035, 0.035)
  for (i in seq_len(nrow(points))) {
    edge <- pmax(pmin(2 * direction, 1), -1)
    x <- points[i, 1] + reach * direction[, 1] + half[i, 1] * edge[, 1]
    y <- points[i, 2] + reach * direction[, 2] + half[i, 2] * edge[, 2]
    clashes <- colSums(
      abs(outer(taken[, 1], x, `-`)) < taken[, 3] + half[i, 1] &
        abs(outer(taken[, 2], y, `-`)) < taken[, 4] + half[i, 2]
    )
    outside <- pmin(x, panel[1] - x) < half[i, 1] |
      pmin(y, panel[2] - y) < half[i, 2]
    best <- which.min(clashes + 100 * outside)
    taken <- rbind(taken, c(x[best], y[best], half[i, ]))
  }
  unname(taken[-seq_len(nrow(points)), 1:2, drop = FALSE])
}
