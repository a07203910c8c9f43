# What R knows of each family; its density and moves are in src/mixture/.
# * `noun`: a component's name in print.
# * `features`: from data to the matrix whose rows the C family reads.
# * `prior`: from a fit to the C family's prior.
# * `log_constant`: the part of each row's log probability that C drops.
# * `sizes`: what a row's expected counts are a multiple of.
# * `random`: counts for each of `sizes`, from a row of a component's values.
# * `is_vector`: whether an observation is one number.
# * `value_names`, `figure`: for a fit, the names of a component's values, and
#   the plot of them.
# * `key`: the slice of draws by which components are put in order, and whether
#   that order is `decreasing`.
mixture_families <- list(
  poisson = list(
    noun = "Poisson",
    features = function(data) cbind(data$x, data$exposure),
    prior = function(fit) {
      rates <- pmax(fit$data$x, 1) / fit$data$exposure
      fit$options$prior_lambda %||% c(1, 1 / max(rates[fit$data$weights > 0]))
    },
    log_constant = function(data) c(data$x * log(data$exposure) - lfactorial(data$x)),
    sizes = function(data) data$exposure,
    random = function(sizes, rates) stats::rpois(length(rates), rates * sizes),
    is_vector = TRUE,
    value_names = function(fit) "lambda",
    figure = function(fit) plot_rates(fit),
    key = function(fit) 1,
    decreasing = FALSE
  ),
  multinomial = list(
    noun = "multinomial",
    features = function(data) data$x,
    prior = function(fit) rep_len(fit$options$prior_theta, ncol(fit$data$x)),
    log_constant = function(data) {
      lfactorial(rowSums(data$x)) - rowSums(lfactorial(data$x))
    },
    sizes = function(data) rowSums(data$x),
    random = function(sizes, theta) random_multinomials(sizes, theta),
    is_vector = FALSE,
    value_names = function(fit) category_names(fit),
    figure = function(fit) plot_categories(fit),
    key = function(fit) slice_count(fit),
    decreasing = TRUE
  )
)

family_of <- function(fit) {
  mixture_families[[fit$data$family]]
}
