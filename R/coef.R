#' The equation of a regression model
#'
#' Coefficients of [learner_glm()], [learner_enet()], [learner_lda()] and [learner_hurdle()], on the
#' original scale of the variables, with any calibration and [recalibrate()] folded in. Multiply
#' each term by its coefficient and add: that is the log odds of the event, the number, or for a
#' Poisson model the log of the mean.
#'
#' * A category's term is named as `sex = male` or `grade >= 3`, and is 1 where that holds and
#'   otherwise 0. A term that others explain, such as an unpenalised model's first level, has a
#'   coefficient of 0.
#' * A date is its days since 1970.
#' * A spline adds terms such as `pmax(age - 40, 0)^3`.
#' * With several classes there is a column for each; its probability is the exponential of its sum,
#'   over the total of those.
#' * A hurdle model has the columns `passing` (log odds) and `excess` (log rate). With `p` and `r`
#'   those on their own scales, the mean is `hurdle + p * r / (1 - exp(-r))`.
#'
#' A missing value is first filled as in training; the attribute `"fill"` has those values, unless
#' they come from matching or follow binning.
#'
#' @param object A `prognos_model`, or a `prognos_study` for its final model.
#' @param ... Must be empty.
#' @returns A named numeric vector, or a matrix with a row for each term.
#' @examplesIf rlang::is_installed("MASS")
#' coef(fit_model(type ~ glu + bmi, MASS::Pima.tr, learner_glm()))
#' @export
coef.prognos_model <- function(object, ...) {
  check_no_dots(...)
  check_saved(object)
  if (!object$learner$is_regression || length(object$fit$members) != 1) {
    stop_prognos(c(
      "This model has no single equation: it is \\
       {if (object$learner$is_regression) 'a mean of several' else 'not a regression'}.",
      i = if (object$learner$is_regression) {
        "Fit it with {.code copies = 1} in every step."
      } else {
        "From a study, take one with {.code final_model(study, \"glm\")}."
      }
    ))
  }
  member <- object$fit$members[[1]]
  states <- step_states(object)
  fits <- if (is.null(member$fit$passing)) list(member$fit) else member$fit[c("passing", "excess")]
  beta <- do.call(
    cbind,
    lapply(fits, function(fit) {
      rbind(fit$intercept, matrix(fit$coefficients, ncol = length(fit$intercept)))
    })
  )
  for (line in list(object$fit$calibrator, object$update)) {
    beta <- beta * (line$slope %||% 1)
    beta[1, ] <- beta[1, ] + (line$intercept %||% 0)
  }

  columns <- c(list(c("(Intercept)" = 1)), expand_columns(object, member$fit))
  terms <- unlist(lapply(columns, names))
  equation <- rowsum(
    beta[rep(seq_along(columns), lengths(columns)), , drop = FALSE] * unlist(columns),
    terms,
    reorder = FALSE
  )
  colnames(equation) <- if (length(fits) > 1) {
    names(fits)
  } else if (ncol(beta) > 1) {
    object$outcome$levels
  }
  structure(
    if (ncol(equation) == 1) equation[, 1] else equation,
    fill = describe_fill(object$variables, states),
    class = c("prognos_coef", class(drop(equation)))
  )
}

#' @rdname coef.prognos_model
#' @export
coef.prognos_study <- function(object, ...) {
  stats::coef(final_model(object), ...)
}

#' @export
print.prognos_coef <- function(x, ...) {
  print(structure(x, fill = NULL, class = NULL), ...)
  invisible(x)
}

#' @param model A `prognos_model` of a regression.
#' @returns An integer: its coefficients, without intercepts.
#' @noRd
count_parameters <- function(model) {
  fit <- model$fit$members[[1]]$fit
  length(fit$coefficients %||% fit$passing$coefficients) / max(length(fit$intercept), 1)
}

#' @param variables List of a model's variables.
#' @param states Named list of its steps' states.
#' @returns Named list: the value that fills each variable's gaps.
#' @noRd
describe_fill <- function(variables, states) {
  impute <- states$impute
  if (
    is.null(impute$fill) || isTRUE(match("bin", names(states)) < match("impute", names(states)))
  ) {
    return(NULL)
  }
  ids <- impute$inputs[impute$inputs < gap_flag]
  fill <- vapply(
    ids,
    function(id) to_original(impute$fill[impute$inputs == id], id, states, "impute"),
    0
  )
  variables <- variables_by_id(variables, ids)
  rlang::set_names(Map(restore_column, fill, variables), variable_names(variables))
}

#' @param id Integer: a variable.
#' @inheritParams describe_fill
#' @param before String: a step.
#' @returns A list: the `centre` and `spread` that the variable was scaled by before that step.
#' @noRd
scaling_of <- function(id, states, before) {
  at <- if (isTRUE(match("scale", names(states)) < match(before, names(states)))) {
    match(id, states$scale$inputs)
  }
  if (isTRUE(states$scale$spread[at] > 0)) {
    list(centre = states$scale$centre[at], spread = states$scale$spread[at])
  } else {
    list(centre = 0, spread = 1)
  }
}

#' @param value Number, as that step saw it.
#' @inheritParams scaling_of
#' @returns A number, on the variable's own scale.
#' @noRd
to_original <- function(value, id, states, before) {
  scaling <- scaling_of(id, states, before)
  value * scaling$spread + scaling$centre
}

#' @param entry Named integers: a factor of src/prep/encode.c.
#' @param variable The variable that it is of, a list.
#' @inheritParams describe_fill
#' @returns A list: it is `(name - centre) / spread`.
#' @noRd
describe_factor <- function(entry, variable, states) {
  id <- entry[["id"]]
  if (entry[["test"]] == 0) {
    return(c(list(name = variable$name, id = id, test = 0), scaling_of(id, states, "encode")))
  }
  cut <- NA_real_
  name <- if (id >= gap_flag) {
    variable$name
  } else if (is.null(variable$levels)) {
    earlier <- sum(states$bin$n_cuts[seq_len(match(id, states$bin$inputs) - 1)])
    cut <- c(-Inf, states$bin$cuts[earlier + seq_len(entry[["level"]])])[entry[["level"]] + 1]
    cut <- to_original(cut, id, states, "bin")
    sprintf("(%s > %.10g)", variable$name, cut)
  } else {
    paste(variable$name, c("=", ">=")[entry[["test"]]], variable$levels[entry[["level"]] + 1])
  }
  c(list(name = name, cut = cut, centre = 0, spread = 1), as.list(entry[c("id", "test", "level")]))
}

#' @param model A `prognos_model` of one learner.
#' @returns Named list: the states of its first member's steps.
#' @noRd
step_states <- function(model) {
  steps <- model$fit$members[[1]]$steps
  rlang::set_names(steps, vapply(steps, `[[`, "", "step"))
}

#' @inheritParams step_states
#' @returns List with, for each encoded column, a list of its factors from `describe_factor()`.
#' @noRd
column_pieces <- function(model) {
  states <- step_states(model)
  factors <- matrix(states$encode$factors, 4, dimnames = list(c("column", "test", "level", "id")))
  owner <- factor(
    rep(seq_along(states$encode$n_factors), states$encode$n_factors),
    seq_along(states$encode$n_factors)
  )
  variables <- variables_by_id(model$variables, factors["id", ])
  pieces <- lapply(seq_len(ncol(factors)), function(k) {
    describe_factor(factors[, k], variables[[k]], states)
  })
  unname(split(pieces, owner))
}

#' Write each column that the regression saw as a sum of terms on the original scale
#'
#' @inheritParams count_parameters
#' @param fit A list: the learner's model.
#' @returns List with, for each column, a named numeric vector: the terms and their multipliers.
#' @noRd
expand_columns <- function(model, fit) {
  by_column <- column_pieces(model)
  knots <- split(
    fit$knots %||% numeric(),
    factor(rep(seq_along(fit$n_knots), fit$n_knots %||% 0), seq_along(by_column))
  )
  c(
    lapply(by_column, expand_product),
    unlist(Map(expand_spline, by_column, knots), recursive = FALSE)
  )
}

#' @param pieces List of the factors of a product, each `(name - centre) / spread`.
#' @returns Named numeric vector: its terms and their multipliers.
#' @noRd
expand_product <- function(pieces) {
  terms <- c(1)
  labels <- ""
  for (piece in pieces) {
    is_shifted <- piece$centre != 0
    terms <- c(terms, if (is_shifted) -piece$centre * terms) / piece$spread
    labels <- c(
      paste0(labels, ifelse(nzchar(labels), " * ", ""), piece$name),
      if (is_shifted) labels
    )
  }
  rlang::set_names(terms, ifelse(nzchar(labels), labels, "(Intercept)"))
}

#' @inheritParams expand_product
#' @param knots Numeric vector: the column's knots, on its own scale.
#' @returns List with a named numeric vector for each of the spline's further columns.
#' @noRd
expand_spline <- function(pieces, knots) {
  n <- length(knots)
  lapply(seq_len(max(n - 2, 0)), function(k) {
    piece <- pieces[[1]]
    used <- knots[c(k, n - 1, n)]
    weights <- c(used[3] - used[2], used[1] - used[3], used[2] - used[1]) / (used[3] - used[2])
    at <- used * piece$spread + piece$centre
    labels <- sprintf("pmax(%s %s %.10g, 0)^3", piece$name, ifelse(at < 0, "+", "-"), abs(at))
    rlang::set_names(weights / (diff(range(knots))^2 * piece$spread^3), labels)
  })
}
