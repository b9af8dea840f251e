# Lets the lime package explain a model of ours, as a regression on its risk.

library(lime)
.S3method("model_type", "prognos_model", function(x, ...) "regression")
.S3method("predict_model", "prognos_model", function(x, newdata, ...) {
  data.frame(Response = suppressWarnings(predict(x, newdata))[[2]])
})
