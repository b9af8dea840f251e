#' @export
print.prognos_assessment <- function(x, ...) {
  scored <- x$scored
  writeLines(switch(
    x$summary,
    held_out = sprintf(
      "%s, with %g%% intervals",
      scored$title %||% performance_title(scored$study),
      100 * x$level
    ),
    mean_sd = "Mean (SD) over the outer splits; the SD is not a standard error",
    apparent = "Apparent performance, on the training rows; it flatters the models"
  ))
  predicted <- unlist(scored$predictions, use.names = FALSE)
  is_binary <- scored$outcome$type == "binary"
  clipped <- if (is_binary) sum(predicted < 1e-8 | predicted > 1 - 1e-8, na.rm = TRUE) else 0
  print_fields(c(
    describe_flow(scored$outcome, scored$flow, scored$group),
    Incomplete = if (isTRUE(scored$imputed > 0)) {
      paste("missing values in", count_of(scored$imputed, "row"))
    },
    Threshold = if (is_binary) describe_threshold(x),
    AUC = if (scored$outcome$type == "multiclass" && "auc" %in% x$table$metric) {
      "Hand and Till's mean over pairs of classes"
    },
    Smoother = if (any(x$table$metric %in% c("ici", "e50", "e90"))) smoother_title,
    Clipped = if (clipped > 0) {
      paste(count_of(clipped, "risk"), "of 0 or 1, only where a logarithm is needed")
    }
  ))
  subgroups <- x$table$subgroup %||% character(nrow(x$table))
  for (subgroup in unique(subgroups)) {
    rows <- x$table[subgroups == subgroup, ]
    writeLines(c("", if (!is.null(x$table$subgroup)) paste("Subgroup", as_plain_text(subgroup))))
    cells <- split(format_estimates(rows), factor(rows$learner, unique(rows$learner)))
    print_table(c(
      list(Metric = metric_titles(unique(rows$metric))),
      rlang::set_names(cells, as_plain_text(names(cells)))
    ))
    print_notes(rows)
  }
  invisible(x)
}

#' @param x A `prognos_assessment` of a binary outcome.
#' @returns A string.
#' @noRd
describe_threshold <- function(x) {
  if (is.numeric(x$threshold)) {
    return(paste("a risk of", x$threshold, "or more"))
  }
  if (is.null(x$scored$study)) {
    return(paste(
      x$threshold,
      "rule, chosen on other patients; on all of them:",
      format_thresholds(x)
    ))
  }
  paste(x$threshold, "rule, chosen on inner folds; for the final models:", format_thresholds(x))
}

#' @inheritParams describe_threshold
#' @returns A string: the threshold that each learner's rule gives for future use.
#' @noRd
format_thresholds <- function(x) {
  scored <- x$scored
  chosen <- vapply(
    names(scored$predictions),
    function(label) {
      if (is.null(scored$study$final$result[[label]])) {
        choose_threshold(scored$truth, scored$predictions[[label]], x$threshold)
      } else {
        inner_threshold(scored, label, 0, x$threshold)
      }
    },
    0
  )
  toString(paste(as_plain_text(names(chosen)), signif(chosen, 3)))
}

#' @param rows Data frame with `estimate`, and `conf.low` and `conf.high` or else `sd`.
#' @returns Character vector. Each metric gets three digits of its typical size.
#' @noRd
format_estimates <- function(rows) {
  size <- stats::ave(abs(rows$estimate), rows$metric %||% "", FUN = function(x) {
    stats::median(x, na.rm = TRUE)
  })
  digits <- pmax(0, pmin(2 - floor(log10(size)), 3), na.rm = TRUE)
  has_units <- rows$metric %in% c("mse", "rmse", "mae") & size > 0 & !is.na(size)
  digits[has_units] <- pmax(0, 2 - floor(log10(size[has_units])))
  digits[rows$metric %in% c("cal_intercept", "cal_slope", "oe_ratio")] <- 2
  show <- function(x) sprintf("%.*f", as.integer(digits), round(x, digits) + 0)
  spread <- if (is.null(rows$sd)) {
    ifelse(
      is.na(rows$conf.low),
      "",
      paste0(" (", show(rows$conf.low), ", ", show(rows$conf.high), ")")
    )
  } else {
    paste0(" (", show(rows$sd), ")")
  }
  ifelse(is.na(rows$estimate), "not estimable", paste0(show(rows$estimate), spread))
}

#' @param table A data frame, from `estimate_table()`.
#' @param key String: the column whose values are the printed rows.
#' @param metrics Character vector: the printed columns.
#' @returns `NULL`, invisibly.
#' @noRd
print_estimates <- function(table, key, metrics) {
  print_table(lapply(estimate_cells(table, key, metrics), as_plain_text))
  print_notes(table)
}

#' @inheritParams print_estimates
#' @returns Named list of character vectors: a row for each key, and a column for each metric.
#' @noRd
estimate_cells <- function(table, key, metrics) {
  cells <- split(format_estimates(table), factor(table$metric, metrics))
  rlang::set_names(
    c(list(unique(table[[key]])), cells),
    c(upper_first(key), metric_titles(metrics))
  )
}

#' @inheritParams print_estimates
#' @returns `NULL`, invisibly.
#' @noRd
print_notes <- function(table) {
  for (note in unique(stats::na.omit(table$note))) {
    writeLines(strwrap(
      paste0(toString(metric_titles(unique(table$metric[table$note %in% note]))), ": ", note, "."),
      exdent = 2
    ))
  }
}
