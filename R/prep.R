#' Steps that prepare each training part
#'
#' Steps are learned on a training part and applied unchanged to its held-out rows, and to new
#' patients. They run in the order given. What a learner needs and the list lacks is supplied:
#' imputation, as late as it can be, then encoding of categories, then scaling for learners that
#' measure distances. A setting with several values is tuned along with the learner's. See also
#' [prep_impute()] and the [selectors]. A step treats all the variables alike, so names on its
#' settings are refused, except in `bins`.
#'
#' * `prep_drop_missing()` keeps the variables of which more than the share `complete` is observed.
#' * `prep_scale()` gives each number a training mean of 0 and a standard deviation of 1
#'   (`"standard"`), or a training range of 0 to 1 (`"range"`).
#' * `prep_bin()` cuts each number at its training quantiles into an ordered category. This loses
#'   information; it is here for protocols that require it.
#' * `prep_outliers()` removes the training rows whose surroundings are much denser than their own:
#'   those that score over 1.5 interquartile ranges above the upper quartile. Held-out rows are
#'   always scored. Distances are on columns scaled from 0 to 1. The score is relative density
#'   (`"density"`, as in the AITIA paper, or with a `"gaussian"` kernel) or the local outlier factor
#'   (`"lof"`). A class that would lose half its rows loses none.
#' * `prep_smote()` adds rows of each smaller class until the classes are equal, each between a real
#'   row and one of its `k` nearest in that class. New rows hold only values that occur in training.
#'   Oversampling inflates risks, so they are then recalibrated on real inner held-out rows: by
#'   intercept and slope, or by intercept alone if a class has under 50. It seldom improves a model,
#'   and is off unless you ask for it.
#'
#' @param complete Numeric vector from 0 to 0.99.
#' @param force `NULL`, or a character vector of variables that every step keeps.
#' @param method Character vector: see above.
#' @param bins Numeric vector of whole numbers. Names mean variables: `c(age = 3)` cuts only `age`,
#'   and `list(age = 2:4)` tunes its bins.
#' @param k Numeric vector of whole numbers: neighbours. Fewer are used if there are too few rows.
#' @param copies Numeric vector of whole numbers: how many oversampled tables to make. The learner
#'   is fitted to each and its predictions are averaged, which evens out the randomness. If
#'   imputation or bagging makes copies too, the largest number serves for all.
#' @returns A `prognos_step` object, for the `prep` list of a study or a learner.
#' @examplesIf rlang::is_installed("MASS")
#' learners <- list(plain = learner_glm(), smote = learner_glm(prep = list(prep_smote())))
#' run_study(type ~ ., MASS::Pima.tr2, learners, seed = 1)
#' @name prep
NULL

#' @rdname prep
#' @export
prep_drop_missing <- function(complete = 0.7, force = NULL) {
  check_unnamed_settings()
  new_step("drop_missing", list(complete = check_setting(complete, 0, 0.99)), force = force)
}

#' @rdname prep
#' @export
prep_scale <- function(method = "standard") {
  check_unnamed_settings()
  new_step("scale", list(method = check_choice(method, c("standard", "range"), several = TRUE)))
}

#' @rdname prep
#' @export
prep_bin <- function(bins = 3) {
  check_bins <- function(bins) check_setting(bins, 2, 100, whole = TRUE)
  given <- check_by_variable(bins, "bins", check_bins)
  step <- new_step("bin", given$settings)
  step$named <- given$named
  class(step) <- c("prognos_bin", class(step))
  step
}

#' @export
locate_named.prognos_bin <- function(owner, cohort, ...) {
  positions <- find_named_numbers(owner, "bins", cohort$variables)
  for (setting in names(positions)) {
    n_values <- sum(!is.na(unique(cohort$columns[[positions[[setting]]]])))
    if (n_values <= setting_ends(owner$settings[[setting]])[1]) {
      stop_prognos(c(
        "{.arg bins} names {.var {owner$named[[setting]]}}, which has only {n_values} distinct \\
         value{?s}: no more than its bins.",
        i = "Leave it out of {.arg bins}."
      ))
    }
  }
  positions
}

#' @rdname prep
#' @export
prep_outliers <- function(k = 10, method = "density") {
  check_unnamed_settings()
  settings <- list(
    k = check_setting(k, 1, 100, whole = TRUE),
    method = check_choice(method, c("density", "gaussian", "lof"), several = TRUE)
  )
  new_step("outliers", settings, needs_complete = TRUE)
}

#' @rdname prep
#' @export
prep_smote <- function(k = 5, copies = 1) {
  check_unnamed_settings()
  settings <- list(
    k = check_setting(k, 1, 1000, whole = TRUE),
    copies = check_setting(copies, 1, 100, whole = TRUE)
  )
  new_step("smote", settings, needs_complete = TRUE, needs_calibration = TRUE, needs_classes = TRUE)
}

#' Impute missing values inside each training part
#'
#' * `"median"` and `"mean"` fill a number with that statistic of the training part, an ordered
#'   category with its median level, and any other with its commonest level.
#' * `"class_median"`, as in the AITIA paper, gives a training row the median of its own class. A
#'   held-out or new patient, whose class must not be known, gets the overall median. This writes
#'   the outcome into the training rows, so it usually predicts worse, and no selector but
#'   [select_sets()] may follow it.
#' * `"pmm"` is chained predictive mean matching, as in mice: a gap takes the observed value of one
#'   of the `donors` whose predicted value is nearest. The outcome is not used, so a new patient is
#'   completed in the same way, and gets the same answer alone as in a batch. Each regression reads
#'   up to 40 of the most correlated columns. The model holds the donors' values.
#'
#' @param method Character vector: see above.
#' @param copies Whole number. With `"pmm"`, more than 1 is multiple imputation: the learner is
#'   fitted to each completed table, and its predictions are averaged.
#' @param indicators Logical flag: add a predictor that marks the gaps of each variable that has
#'   any?
#' @param donors,sweeps Whole numbers, for `"pmm"`: the nearest donors to draw from, and the passes
#'   over the variables.
#' @inherit prep return
#' @examplesIf rlang::is_installed("MASS")
#' fit_model(type ~ ., MASS::Pima.tr2, learner_glm(), prep_impute("pmm", copies = 5), seed = 1)
#' @export
prep_impute <- function(method = "median", copies = 1, indicators = FALSE, donors = 5, sweeps = 5) {
  check_unnamed_settings()
  method <- check_choice(method, c("median", "mean", "class_median", "pmm"), several = TRUE)
  matching <- list(
    copies = check_count(copies, 1, 100),
    donors = check_count(donors, 1, 50),
    sweeps = check_count(sweeps, 1, 100)
  )
  if (copies > 1 && !"pmm" %in% method) {
    stop_prognos(
      "{.arg copies} above 1 need {.code method = \"pmm\"}: the other methods have one answer."
    )
  }
  check_applies(c("donors", "sweeps"), "pmm" %in% method, "with {.code method = \"pmm\"}")
  new_step(
    "impute",
    c(list(method = method), if ("pmm" %in% method) matching),
    fills_gaps = TRUE,
    needs_classes = "class_median" %in% method,
    writes_outcome = "class_median" %in% method,
    before = if (check_flag(indicators)) new_step("flag_missing")
  )
}
