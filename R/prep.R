#' Steps that prepare each training part
#'
#' Steps are learned on a training part and applied unchanged to its held-out rows, and to new
#' patients. They run in the order given. What a learner needs and the list lacks is supplied:
#' imputation, then encoding of categories, then scaling for learners that measure distances. A
#' setting with several values is tuned along with the learner's.
#'
#' * `prep_impute()` fills a missing number with the training median or mean, an ordered category
#'   with its median level, and any other with its commonest level.
#' * `prep_scale()` gives each number a training mean of 0 and a standard deviation of 1.
#' * `prep_smote()` adds rows of each smaller class until the classes are equal, each between a real
#'   row and one of its `k` nearest in that class. New rows hold only values that occur in training.
#'   Oversampling inflates risks, so they are then recalibrated on real inner held-out rows: by
#'   intercept and slope, or by intercept alone if a class has under 50. It seldom improves a model,
#'   and is off unless you ask for it.
#'
#' @param method Character vector: `"median"`, `"mean"` or both.
#' @param k Numeric vector of whole numbers. Fewer are used if the class is too small.
#' @param copies Numeric vector of whole numbers: how many oversampled tables to make. The learner
#'   is fitted to each and its predictions are averaged, which evens out the randomness.
#' @returns A `prognos_step` object, for the `prep` list of a study or a learner.
#' @examples
#' learners <- list(plain = learner_glm(), smote = learner_glm(prep = list(prep_smote())))
#' run_study(type ~ ., MASS::Pima.tr2, learners, seed = 1)
#' @name prep
NULL

#' @rdname prep
#' @export
prep_impute <- function(method = "median") {
  method <- check_choice(method, c("median", "mean"), several = TRUE)
  new_step("impute", list(method = method), fills_gaps = TRUE)
}

#' @rdname prep
#' @export
prep_scale <- function() {
  new_step("scale")
}

#' @rdname prep
#' @export
prep_smote <- function(k = 5, copies = 1) {
  settings <- list(
    k = check_setting(k, 1, 1000, whole = TRUE),
    copies = check_setting(copies, 1, 100, whole = TRUE)
  )
  new_step("smote", settings, needs_complete = TRUE, needs_calibration = TRUE)
}

#' @param kind String: its name in src/prep/steps.c.
#' @param settings Named list of checked vectors.
#' @param fills_gaps Flag: is nothing missing after it?
#' @param needs_complete Flag: must nothing be missing before it?
#' @param needs_calibration Flag: does it distort risks?
#' @returns A `prognos_step`: a list.
#' @noRd
new_step <- function(
  kind,
  settings = list(),
  fills_gaps = FALSE,
  needs_complete = FALSE,
  needs_calibration = FALSE
) {
  structure(
    list(
      kind = kind,
      settings = settings,
      fills_gaps = fills_gaps,
      needs_complete = needs_complete,
      needs_calibration = needs_calibration
    ),
    class = "prognos_step"
  )
}

#' @export
print.prognos_step <- function(x, ...) {
  print_fields(c(Step = format_steps(list(x))))
  invisible(x)
}

#' @param steps List of steps.
#' @returns A string.
#' @noRd
format_steps <- function(steps) {
  if (length(steps) == 0) {
    return("only those that the learner needs")
  }
  toString(vapply(
    steps,
    function(step) {
      paste0(
        step$kind,
        if (length(step$settings) > 0) paste0(" (", format_settings(step$settings), ")")
      )
    },
    ""
  ))
}

#' @param steps List of steps.
#' @param field String: one of their flags.
#' @returns Logical vector.
#' @noRd
step_flags <- function(steps, field) {
  vapply(steps, `[[`, NA, field)
}

#' @param prep What the user gave as a list of steps.
#' @returns List of steps.
#' @noRd
check_prep <- function(prep) {
  prep <- unname(check_list_of(prep, "prognos_step", "a step such as `prep_smote()`"))
  kinds <- vapply(prep, `[[`, "", "kind")
  if (anyDuplicated(kinds)) {
    stop_prognos("{.arg prep} has {.fn {paste0('prep_', kinds[duplicated(kinds)][1])}} twice.")
  }
  filler <- which(step_flags(prep, "fills_gaps"))
  too_early <- which(step_flags(prep, "needs_complete") & seq_along(prep) < max(filler, 0))
  if (length(too_early) > 0) {
    stop_prognos(
      "{.fn {paste0('prep_', kinds[too_early[1]])}} needs complete rows, so it must come after \\
       {.fn prep_impute} in {.arg prep}."
    )
  }
  prep
}

#' @param steps List of steps.
#' @param outcome An outcome, a list.
#' @returns `NULL`, invisibly.
#' @noRd
check_steps_suit <- function(steps, outcome) {
  if (outcome$type == "numeric" && any(step_flags(steps, "needs_calibration"))) {
    stop_prognos("{.fn prep_smote} balances classes, but {.var {outcome$name}} is numeric.")
  }
}

#' @param prep List of steps.
#' @returns The list, with imputation as late as it can be if it had none.
#' @noRd
with_imputation <- function(prep) {
  if (any(step_flags(prep, "fills_gaps"))) {
    return(prep)
  }
  first_in_need <- min(which(step_flags(prep, "needs_complete")), length(prep) + 1)
  append(prep, list(prep_impute()), after = first_in_need - 1)
}
