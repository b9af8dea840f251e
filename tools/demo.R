# Installs prognos and what it needs, runs a study and writes its report, study.html.
# From the project's root:
#   Rscript tools/demo.R

source("tools/setup.R")
install_missing(rbind(declared_packages("Imports"), list("MASS", "0.0")))
install_prognos()
library(prognos)

# Diabetes in 300 women of Pima heritage, a third of whom lack a measurement.
study <- run_study(type ~ ., MASS::Pima.tr2, seed = 1)
print(study)
cat("\nThree new patients\n")
print(predict(study, MASS::Pima.te[1:3, ]))

report <- write_report(study, "study.html", overwrite = TRUE)
cat("\nThe study's report is in", normalizePath(report), "\n")
