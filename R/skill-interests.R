find_interests <- function(data) {
  list(users = matrix(1, 1, length(data$users)), problems = matrix(1, 1, length(data$problems)))
}
user_interests <- function(data, mix) matrix(1, 1, length(data$users))
