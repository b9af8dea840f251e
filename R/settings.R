most_candidates <- 10000

#' Grid search
#'
#' Tries every combination of the settings that were given several values, in a learner and in its
#' steps, up to 10,000 for a learner. The best mean over the inner folds wins; of equals, the first.
#'
#' @returns A `prognos_search` object, for [run_study()] and [fit_model()].
#' @examples
#' fit_model(am ~ wt + hp, mtcars, learner_knn(k = c(3, 5, 7)), search = search_grid(), seed = 1)
#' @export
search_grid <- function() {
  structure(list(kind = "grid"), class = "prognos_search")
}

#' @export
print.prognos_search <- function(x, ...) {
  writeLines("Grid search")
  invisible(x)
}

#' Every combination of settings, the first changing fastest
#'
#' @param settings Named list of vectors.
#' @param unused Named list of expressions: when each of these settings has no effect.
#' @returns A data frame, with `NA` for a setting without effect. With no settings it has one row.
#' @noRd
settings_grid <- function(settings, unused = NULL) {
  if (length(settings) == 0) {
    return(list2DF(nrow = 1L))
  }
  grid <- expand.grid(settings, KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
  if (length(unused) == 0) {
    return(grid)
  }
  for (name in intersect(names(unused), names(grid))) {
    grid[[name]][eval(unused[[name]], grid, baseenv())] <- NA
  }
  new_frame(as.list(unique(grid)))
}

#' @param grid A data frame.
#' @returns List with a named list for each row.
#' @noRd
grid_rows <- function(grid) {
  if (length(grid) == 0) rep(list(list()), nrow(grid)) else .mapply(list, grid, NULL)
}

#' Every combination of rows, one from each grid, the first grid changing fastest
#'
#' @param sizes Integer vector: the grids' numbers of rows.
#' @returns List with an integer vector for each grid: its row in each combination.
#' @noRd
crossed_rows <- function(sizes) {
  each <- cumprod(c(1, sizes))
  lapply(seq_along(sizes), function(i) rep(seq_len(sizes[i]), each = each[i], length.out = prod(sizes)))
}
