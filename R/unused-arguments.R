# An argument that would be accepted and then have no effect is refused.

#' Refuse the caller's arguments that do not apply, unless they have their default values
#'
#' @param args Character vector: the arguments' names.
#' @param applies Flag: do they have an effect?
#' @param when String of cli markup, without users' text: when they would.
#' @param frame Environment: the call that has them.
#' @returns `NULL`, invisibly.
#' @noRd
check_applies <- function(args, applies, when, frame = parent.frame()) {
  for (arg in args[!applies]) {
    default <- eval(formals(rlang::frame_fn(frame))[[arg]], frame)
    if (!isTRUE(all.equal(default, frame[[arg]], check.attributes = FALSE))) {
      stop_prognos(c(paste0("{.arg {arg}} has an effect only ", when, "."), i = "Leave it out."))
    }
  }
}

#' Refuse names on the settings of a learner or a step, which is the caller
#'
#' @param except Character vector: its arguments that may have names.
#' @inheritParams check_applies
#' @returns `NULL`, invisibly.
#' @noRd
check_unnamed_settings <- function(except = NULL, frame = parent.frame()) {
  args <- names(formals(rlang::frame_fn(frame)))
  given <- mget(setdiff(args, c("variables", "force", except)), frame)
  for (arg in names(Filter(is.atomic, given))) {
    check_unnamed(given[[arg]], arg)
  }
}

#' @param x A setting's values.
#' @param arg String: its name.
#' @returns `NULL`, invisibly.
#' @noRd
check_unnamed <- function(x, arg) {
  if (!is_range(x) && has_foreign_names(x, arg)) {
    stop_prognos(c(
      "{.arg {arg}} cannot be set by name, so {.val {setdiff(names(x), c('', arg))}} would be \\
       ignored.",
      i = "Without names it is one setting for all the variables: \\
           {.code {arg} = {as_code(unname(x))}}."
    ))
  }
}

#' Refuse one value that is named as if it were for a part of what it applies to
#'
#' @param x The value.
#' @param parts Character vector: the parts' names.
#' @param noun String: what they are.
#' @param arg String: the argument's name.
#' @returns `NULL`, invisibly.
#' @noRd
check_for_all <- function(x, parts, noun, arg = rlang::caller_arg(x)) {
  if (length(parts) > 1 && any(names(x) %in% parts)) {
    stop_prognos(c(
      "{.arg {arg}} applies to every {noun}, and cannot be set for {.val {names(x)}} alone.",
      i = "For all of them, give {.code {arg} = {as_code(unname(x)[1])}}."
    ))
  }
}

#' @param x A vector.
#' @param wanted Character vector: what its values are, in order.
#' @inheritParams check_for_all
#' @returns `x`, in that order if it has names.
#' @noRd
order_by_names <- function(x, wanted, arg = rlang::caller_arg(x)) {
  if (is.null(names(x)) || identical(names(x), wanted)) {
    return(x)
  }
  if (!setequal(names(x), wanted) || anyDuplicated(names(x)) || length(x) != length(wanted)) {
    stop_prognos(c(
      "{.arg {arg}} has the names {.val {names(x)}}, but its values are for {.val {wanted}}.",
      i = "Give it those names, or none and that order."
    ))
  }
  x[wanted]
}

#' Refuse a `prep` or a `search` that no learner uses
#'
#' @param plan A list, from `new_plan()`: one that the user asked for, not a part of a study's.
#' @returns `NULL`, invisibly.
#' @noRd
check_plan_is_used <- function(plan) {
  if (length(plan$prep) > 0 && !any(vapply(plan$learners, inherits_field, NA, "prep"))) {
    stop_prognos(c(
      "{.arg prep} would not be used: every learner has its own, which takes its place.",
      i = "Leave it out, or add its steps to the learners' own."
    ))
  }
  if (identical(plan$search, search_grid())) {
    return(invisible())
  }
  settings <- unlist(
    recursive = FALSE,
    lapply(plan$pipelines, function(pipeline) {
      do.call(c, lapply(c(list(pipeline$learner), pipeline$steps), `[[`, "settings"))
    })
  )
  is_grid <- is.null(plan$search$trials)
  if (!any(if (is_grid) vapply(settings, is_range, NA) else is_tuned(settings))) {
    stop_prognos(c(
      "{.arg search} would not be used: no setting \\
       {if (is_grid) 'is a `tune_range()`' else 'has several values'}.",
      i = "Leave it out."
    ))
  }
}

#' @param learner A `prognos_learner`.
#' @param field String: `"prep"` or `"variables"`.
#' @returns A flag: does it, or a member at any depth, take that from outside?
#' @noRd
inherits_field <- function(learner, field) {
  is_prepared <- is.null(learner$members) || (field == "variables" && learner$takes != "nothing")
  is.null(learner[[field]]) &&
    (is_prepared || any(vapply(learner$members, inherits_field, NA, field)))
}

#' Refuse steps or variables for a learner's members, if they all have their own
#'
#' @param learner A `prognos_learner`, without them.
#' @inheritParams learner_glm
#' @returns `NULL`, invisibly.
#' @noRd
check_inherited <- function(learner, prep, variables) {
  for (field in c("prep", "variables")[c(length(prep), length(variables)) > 0]) {
    if (!inherits_field(learner, field)) {
      stop_prognos(c(
        "{.arg {field}} would not be used: each learner inside has its own in its place.",
        i = "Leave it out."
      ))
    }
  }
}
