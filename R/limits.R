#' Limits
#'
#' Input past a limit is refused before anything is fitted.
#'
#' | What | At most |
#' |---|--:|
#' | Rows of a training table | 5,000,000 |
#' | Columns that a formula comes to, with one for each level | 10,000 |
#' | Variables in one interaction | 16 |
#' | Levels of a category | 1,000 |
#' | Classes of an outcome | 20 |
#' | Candidates of one learner: combinations of its own and its steps' settings | 10,000 |
#' | Outer splits | 10,000 |
#' | Memory of a fit or a study | 16 GB |
#' | Rows for [hardness()] and [interrogate()] | 200,000 |
#' | Variables for [explain_lime()] | 1,000 |
#'
#' @section Memory:
#' The memory is estimated from the table, the splits, the candidates' held-out predictions and the
#' size of the models. `options(prognos.memory = 64)` sets another limit, in GB. If the machine has
#' less than a job needs, the job stops with an error and R carries on.
#'
#' @section Time:
#' There is no limit on time: long jobs show their progress, and can be interrupted. Ten times the
#' rows take about ten times as long, but up to a hundred times for what compares every two rows:
#' kernel SVM, neighbours, dynamic selection, SMOTE, outliers and hardness.
#'
#' @name prognos-limits
NULL

most_rows <- 5e6
most_encoded_columns <- 10000
largest_term <- 16
most_levels <- 1000
most_classes <- 20
most_candidates <- 10000
most_splits <- 10000
most_hardness_rows <- 2e5
most_lime_variables <- 1000

#' @param n Number: how many there are.
#' @param most Number: the limit.
#' @param what String, in cli's markup: a clause with `%s` for `n`.
#' @param advice String, in cli's markup.
#' @returns `NULL`, invisibly.
#' @noRd
check_limit <- function(n, most, what, advice) {
  if (n > most) {
    stop_prognos(
      c(
        paste0(sprintf(what, format_count(n)), ", and the limit is ", format_count(most), "."),
        i = advice
      ),
      parent.frame()
    )
  }
}

#' @param n Number of columns.
#' @param what String: as for `check_limit()`.
#' @returns `NULL`, invisibly.
#' @noRd
check_width <- function(n, what = "{.arg formula} comes to %s columns") {
  check_limit(n, most_encoded_columns, what, "Use fewer variables or interactions, or pool levels.")
}

#' R takes minutes to expand a formula that is far too large, so its terms are counted first
#'
#' @param expr The right side of a formula.
#' @param n_dot Number: the columns that `.` stands for.
#' @returns `NULL`, invisibly.
#' @noRd
check_term_count <- function(expr, n_dot) {
  n <- count_terms(expr, n_dot)
  # A product such as `. * .` counts each term twice, and a few more.
  if (n > most_encoded_columns * if (any(c(":", "*") %in% all.names(expr))) 2.5 else 1) {
    check_width(n, "{.arg formula} has up to %s terms")
  }
}

#' @param expr The right side of a formula, or a part of it.
#' @inheritParams check_term_count
#' @returns A number: its terms, counting repeats and the products that are taken out.
#' @noRd
count_terms <- function(expr, n_dot) {
  added <- 0
  while (rlang::is_call(expr, c("+", "-"), 2)) {
    is_dropped <- rlang::is_call(expr, "-") && is.symbol(expr[[3]])
    added <- added + if (is_dropped) -1 else count_terms(expr[[3]], n_dot)
    expr <- expr[[2]]
  }
  if (!rlang::is_call(expr, c(":", "*", "^", "/", "%in%", "(", "+", "-"))) {
    return(max(added + if (identical(expr, quote(.))) n_dot else 1, 1))
  }
  sides <- vapply(as.list(expr)[-1], count_terms, 0, n_dot)
  power <- if (length(sides) == 2 && is.numeric(expr[[3]])) min(expr[[3]], sides[1], 99) else 1
  own <- switch(
    as.character(expr[[1]]),
    ":" = prod(sides),
    "*" = prod(sides + 1) - 1,
    "^" = sum(choose(sides[1], seq_len(max(power, 1, na.rm = TRUE)))),
    sum(sides)
  )
  max(added + own, 1)
}

#' @param plan A list, from `new_plan()`.
#' @param design A `prognos_design`, or for one fit a list with `inner` and `inner_repeats`.
#' @returns `NULL`, invisibly.
#' @noRd
check_job_size <- function(plan, design) {
  n_splits <- count_splits(design, plan$cohort)
  check_limit(n_splits, most_splits, "{.arg design} has %s outer splits", "Use fewer.")
  limit <- getOption("prognos.memory", 16)
  check_numbers(limit, 0, Inf, above = TRUE, several = FALSE, arg = "options(prognos.memory)")
  needs <- estimate_memory(plan, n_splits, design$inner, design$inner_repeats) / 1e9
  if (sum(needs) > limit) {
    stop_prognos(c(
      "This needs about {format_count(signif(sum(needs), 2))} GB of memory, and the limit is \\
       {limit}.",
      i = "Most is for {names(which.max(needs))}.",
      i = "If the machine has more, say how much in {.code options(prognos.memory)}."
    ))
  }
}

#' @inheritParams check_job_size
#' @param n_splits,inner,inner_repeats Numbers.
#' @returns Double vector of bytes, named by what takes them.
#' @noRd
estimate_memory <- function(plan, n_splits, inner, inner_repeats) {
  n <- as.double(length(plan$cohort$rows))
  width <- prediction_width(plan$cohort$outcome)
  total <- function(count) sum(vapply(plan$pipelines, count, 0))
  columns <- max(vapply(plan$pipelines, `[[`, 0, "n_parameters"))
  candidates <- total(function(own) as.double(own$core$search$trials %||% nrow(own$candidates)))
  # Each thread prepares a few copies of its training part. Results are made in C and copied to R.
  at_once <- min(plan$threads, (n_splits + 1) * max(inner * inner_repeats, 1))
  8 *
    c(
      "each thread's prepared table" = n * columns * (1 + 2 * at_once),
      "the candidates' predictions" = n *
        width *
        inner_repeats *
        candidates *
        min(n_splits + 1, at_once),
      "the splits and their predictions" = n *
        n_splits *
        (inner_repeats + 1) *
        (1 + width * (length(plan$pipelines) + 1)),
      "the models" = 2 * total(function(own) count_model_values(own, n, width))
    )
}

#' @param pipeline A list, from `new_pipeline()`.
#' @param n,width Numbers: the training rows, and the values of one prediction.
#' @returns A number: roughly how many doubles its largest model would hold.
#' @noRd
count_model_values <- function(pipeline, n, width) {
  copies <- unlist(lapply(pipeline$steps, function(step) setting_ends(step$settings$copies)))
  max(copies, 1) * model_size(pipeline$learner, n, pipeline$n_parameters, width)
}
