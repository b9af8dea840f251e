# Draws the README's picture. From the project's root, with prognos installed:
#   Rscript tools/make-picture.R

library(prognos)
study <- run_study(type ~ ., MASS::Pima.tr2, seed = 1)
plots <- list(
  autoplot(calibration_curve(study, learners = "selected")),
  autoplot(explain_shap(study, MASS::Pima.te[1, ]), "waterfall")
)
png("man/figures/readme.png", width = 10, height = 3.8, units = "in", res = 100)
for (i in 1:2) {
  place <- grid::viewport(x = c(0.2, 0.7)[i], width = c(0.4, 0.6)[i])
  print(plots[[i]] + ggplot2::labs(caption = NULL), vp = place)
}
invisible(dev.off())
