"""Times a scikit-learn model for learners.R: prints the median seconds of its fit and of its
prediction, and writes the predictions."""

import sys
import time

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier


def timed(run):
    seconds = []
    while sum(seconds) < 0.5:
        start = time.perf_counter()
        value = run()
        seconds.append(time.perf_counter() - start)
    print(np.median(seconds))
    return value


model, width = eval(sys.argv[1]), int(sys.argv[5])
train = np.fromfile(sys.argv[2]).reshape(width + 1, -1).T
x, y = np.ascontiguousarray(train[:, :width]), train[:, width].copy()
test = np.ascontiguousarray(np.fromfile(sys.argv[3]).reshape(width, -1).T)
np.random.seed(1)
timed(lambda: model.fit(x, y))
timed(lambda: getattr(model, "predict_proba", model.predict)(test)).tofile(sys.argv[4])
