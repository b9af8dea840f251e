# Saves a model of every kind and a study, with what they predict, as the fixture of the current
# format. An existing fixture is a promise to users, and is never replaced. From the project's root:
#   Rscript tools/make-saved.R [label of a further fixture]

library(prognos)
for (helper in list.files("tests/testthat", "^helper", full.names = TRUE)) {
  source(helper)
}
name <- c("format", asNamespace("prognos")$format_version, commandArgs(trailingOnly = TRUE))
file <- sprintf("tests/testthat/fixtures/%s.rds", paste(name, collapse = "-"))
if (file.exists(file)) {
  stop(file, " exists", call. = FALSE)
}

patients <- simulated_mixed(12, seed = 5)
models <- every_model()
study <- quick_study(
  simulated_mixed(60),
  every_learner()[c("glm", "forest", "vote")],
  design = design_nested(3, 2, 1)
)
saved <- list(
  patients = patients,
  models = models,
  predictions = lapply(models, risks, patients),
  study = study,
  study_predictions = suppressWarnings(predict(study, patients)),
  held_out = augment(study),
  performance = tidy(study)
)
saveRDS(saved, file, compress = "xz")
