#' @rdname discover_rules
#' @export
tidy.prognos_rule_tests <- function(x, what = "rules", ...) {
  check_no_dots(...)
  check_choice(what, c("rules", "balance", "pairs"))
  if (what == "rules") x$table else x[[what]]
}

#' @param x A result of `discover_rules()`.
#' @returns A string: how far to trust it.
#' @noRd
rule_caveat <- function(x) {
  paste(
    c(
      if (x$settings$is_exploratory) {
        "Exploratory: the rules were tested on the rows that chose them, which flatters them."
      },
      "These are associations among matched patients, not effects."
    ),
    collapse = " "
  )
}

#' @param table A data frame of tested rules.
#' @returns Character vector such as "2.1 (1.3 to 3.4)".
#' @noRd
format_odds <- function(table) {
  text <- sprintf("%.3g (%.3g to %.3g)", table$odds_ratio, table$conf.low, table$conf.high)
  replace(text, is.na(table$odds_ratio), "-")
}

#' @inheritParams rule_caveat
#' @returns Named character vector, for `print_fields()`.
#' @noRd
describe_rule_tests <- function(x) {
  adjustment <- c(holm = "Holm's", BH = "Benjamini and Hochberg's", none = "no")[[
    x$settings$adjust
  ]]
  c(
    Rules = x$origin,
    Tests = sprintf(
      "in pairs matched among %s, with %s adjustment",
      count_of(x$n_tested, "patient"),
      adjustment
    ),
    Seed = x$settings$seed
  )
}

#' @inheritParams format_odds
#' @param level A number: that of the intervals.
#' @returns Named list of character vectors.
#' @noRd
rule_cells <- function(table, level) {
  known <- function(text, value) replace(text, is.na(value), "-")
  risks <- sprintf("%.0f%% v %.0f%%", 100 * table$risk_exposed, 100 * table$risk_unexposed)
  c(
    if (!all(is.na(table$importance))) list(importance = sprintf("%.3f", table$importance)),
    rlang::set_names(list(format_odds(table)), sprintf("odds ratio (%s)", as_percent(level))),
    list(
      risks = known(risks, table$risk_difference),
      pairs = format_count(table$pairs),
      "adj. p" = known(format_p(table$adj.p.value), table$adj.p.value),
      status = table$status
    )
  )
}

#' @export
print.prognos_rule_tests <- function(x, ...) {
  table <- utils::head(x$table, 20)
  settings <- x$settings
  writeLines(paste0(
    if (settings$is_exploratory) "Exploratory rules" else "Rules",
    " for the ",
    x$title
  ))
  if (nrow(table) == 0) {
    writeLines("No usable rule: the learner found none that improves its predictions.")
    return(invisible(x))
  }
  print_fields(describe_rule_tests(x))
  writeLines("")
  number <- as.character(seq_len(nrow(table)))
  print_fields(rlang::set_names(printable_code(table$rule), number))
  writeLines("")
  print_table(c(list(rule = number), rule_cells(table, settings$level)))
  notes <- strsplit(table$note, "; ", fixed = TRUE)
  by_note <- split(rep(number, lengths(notes)), unlist(notes) %||% character())
  writeLines(c(
    if (nrow(x$table) > 20) sprintf("... and %d more: see tidy().", nrow(x$table) - 20),
    "",
    strwrap(
      sprintf("%s: %s.", upper_first(names(by_note)), vapply(by_note, toString, "")),
      exdent = 2
    ),
    strwrap(rule_caveat(x))
  ))
  invisible(x)
}

#' Plot tested rules
#'
#' @param object A result of [discover_rules()] or [test_rules()].
#' @param type String: `"forest"`, the odds ratios; or `"balance"`, how alike the groups are before
#'   and after matching, for the 15 covariates that differed most.
#' @param rules `NULL`, or a vector of whole numbers: the rules to show, as they are printed.
#'   Otherwise the first 30, or for balance 4.
#' @param ... Must be empty.
#' @returns A ggplot.
#' @examplesIf rlang::is_installed("MASS")
#' tested <- test_rules(c("smoke == 1", "lwt <= 110"), low ~ . - bwt, MASS::birthwt, seed = 1)
#' autoplot(tested, "balance")
#' @export
autoplot.prognos_rule_tests <- function(object, type = "forest", ..., rules = NULL) {
  check_no_dots(...)
  is_forest <- check_choice(type, c("forest", "balance")) == "forest"
  table <- object$table
  if (!is.null(rules)) {
    table <- table[check_numbers(rules, 1, nrow(table), whole = TRUE), ]
    blank <- rules[is.na(object$table$odds_ratio[rules])]
    if (length(blank) > 0) {
      stop_prognos("Rule {blank[1]} could not be assessed, so leave it out of {.arg rules}.")
    }
  }
  table <- table[!is.na(table$odds_ratio), ]
  table <- utils::head(
    table,
    if (!is.null(rules)) {
      Inf
    } else if (is_forest) {
      30
    } else {
      4
    }
  )
  if (nrow(table) == 0) {
    stop_prognos("There is nothing to plot: no rule could be assessed.")
  }
  plot <- if (is_forest) plot_odds(table) else plot_balance(object$balance, unique(table$rule))
  plot +
    ggplot2::labs(caption = paste(strwrap(rule_caveat(object), 80), collapse = "\n")) +
    theme_prognos()
}

#' @param table A data frame of assessed rules.
#' @returns A ggplot.
#' @noRd
plot_odds <- function(table) {
  table$y <- rev(seq_len(nrow(table)))
  statuses <- c("risk", "protective", "vague")
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$odds_ratio, .data$y, colour = .data$status, shape = .data$status)
  ) +
    ggplot2::geom_vline(xintercept = 1, colour = "grey55") +
    ggplot2::geom_pointrange(ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high)) +
    ggplot2::scale_x_log10("Odds ratio in the matched sample") +
    ggplot2::scale_y_continuous(
      NULL,
      table$y,
      labels = printable_code(table$rule),
      sec.axis = ggplot2::dup_axis(labels = format_odds(table))
    ) +
    ggplot2::scale_colour_manual(values = c(direction_colours, "grey50"), limits = statuses) +
    ggplot2::scale_shape_manual(values = c(16, 15, 1), limits = statuses)
}

#' @param balance A data frame: the rules' balance.
#' @param rules Character vector: those to show.
#' @returns A ggplot.
#' @noRd
plot_balance <- function(balance, rules) {
  balance <- balance[balance$rule %in% rules & is.finite(balance$before + balance$after), ]
  if (nrow(balance) == 0) {
    stop_prognos("There is nothing to plot: these rules leave no other variable to match on.")
  }
  sizes <- sort(tapply(abs(balance$before), balance$covariate, max), decreasing = TRUE)
  shown <- rev(utils::head(names(sizes), 15))
  balance <- balance[balance$covariate %in% shown, ]
  times <- c("before matching", "after")
  table <- new_frame(list(
    rule = factor(balance$rule, rules, printable_code(rules)),
    covariate = factor(balance$covariate, shown, as_plain_text(shown)),
    difference = c(balance$before, balance$after),
    time = factor(rep(times, each = nrow(balance)), times)
  ))
  ggplot2::ggplot(
    table,
    ggplot2::aes(.data$difference, .data$covariate, colour = .data$time, shape = .data$time)
  ) +
    ggplot2::geom_vline(xintercept = c(-0.1, 0.1), linetype = "dashed", colour = "grey55") +
    ggplot2::geom_point() +
    ggplot2::scale_colour_manual(values = direction_colours) +
    ggplot2::scale_shape_manual(values = c(1, 16)) +
    ggplot2::facet_wrap("rule", labeller = ggplot2::label_wrap_gen(35)) +
    ggplot2::labs(x = "Standardised difference", y = NULL)
}
