"""Draws two estimators' decision regions with scikit-learn, into boundary.png."""

from matplotlib import pyplot
from sklearn.datasets import make_moons
from sklearn.inspection import DecisionBoundaryDisplay

import novikoff

X, y = make_moons(300, noise=0.2, random_state=0)
figure, panels = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
models = (novikoff.PocketPerceptron(), novikoff.KernelPerceptron())
for model, panel in zip(models, panels, strict=True):
    model.fit(X, y)
    DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict", alpha=0.2, ax=panel)
    for label, marker in enumerate("^o"):
        panel.scatter(*X[y == label].T, marker=marker, s=14)
    panel.set_title(f"{type(model).__name__}: {model.score(X, y):.0%} right")
figure.savefig("boundary.png")
