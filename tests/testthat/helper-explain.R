# Shapley values by their definition, as a matrix of players by outputs.
enumerate_shapley <- function(worth, n) {
  coalitions <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), n)))
  worths <- matrix(apply(coalitions, 1, worth), ncol = 2^n)
  values <- sapply(seq_len(n), function(j) {
    without <- which(!coalitions[, j])
    gains <- worths[, without + 2^(j - 1), drop = FALSE] - worths[, without, drop = FALSE]
    gains %*% (1 / n / choose(n - 1, rowSums(coalitions[without, , drop = FALSE])))
  })
  t(matrix(values, ncol = n))
}

brute_force_shap <- function(model, patient, background, players, scale = identity) {
  worth <- function(is_in) {
    own <- unlist(players[is_in])
    background[own] <- patient[rep(1, nrow(background)), own, drop = FALSE]
    colMeans(scale(matrix(risks(model, background), nrow(background))))
  }
  c(enumerate_shapley(worth, length(players)))
}

quiet_shap <- function(...) tidy(suppressWarnings(explain_shap(...), classes = "prognos_warning"))

expect_adds_up <- function(table, predicted, within = 1e-12) {
  key <- paste(table$.row, table$.class)
  totals <- rowsum(table$contribution, key, reorder = FALSE) + table$baseline[!duplicated(key)]
  expect_near(c(totals), c(t(predicted)), within)
}

expect_draws <- function(plot) {
  expect_gt(sum(vapply(ggplot2::ggplot_build(plot)$data, nrow, 0L)), 0)
}
